/**
 * Converts kro's SimpleSchema to a CRD schema. A field is a nested mapping, or a type followed by markers:
 *
 *   ports: '[]integer | required=true maxItems=3'
 */

import { asList, getOwnProperty, isObject, type Json, type JsonObject } from '../json.ts';
import { LIMITS } from '../limits.ts';
import { SchemacatError } from '../problem.ts';
import { defineList, PRESERVE_UNKNOWN_FIELDS, STRING } from './schema-builders.ts';

export interface SimpleField {
  schema: JsonObject;
  isRequired: boolean;
}

const PREDEFINED_TYPES: Record<string, JsonObject> = {
  string: STRING,
  integer: { type: 'integer' },
  boolean: { type: 'boolean' },
  float: { type: 'number' },
  object: { type: 'object', ...PRESERVE_UNKNOWN_FIELDS },
};

function throwInvalid(path: string, message: string): never {
  throw new SchemacatError('invalid', `${path}: ${message}`);
}

/** Splits `text` at whitespace, except within double quotes, brackets and braces. */
function splitMarkers(text: string): string[] {
  const markers = [''];
  let depth = 0;
  for (const [token] of text.matchAll(/"(?:[^"\\]|\\.)*"?|./gs)) {
    depth += Number(token === '[' || token === '{') - Number(token === ']' || token === '}');
    if (depth === 0 && token.trim() === '') markers.push('');
    else markers[markers.length - 1] += token;
  }
  return markers.filter(Boolean);
}

/** Returns `field` with the markers in `text` applied. `path` locates them in error messages. */
export function applyMarkers(field: SimpleField, text: string, path: string): SimpleField {
  const schema = { ...field.schema };
  let { isRequired } = field;
  const append = (keyword: string, item: Json): void => {
    schema[keyword] = [...asList(schema[keyword]), item];
  };
  for (const marker of splitMarkers(text)) {
    const [, name, source = ''] =
      /^\s*([^=]+)=(.*)$/s.exec(marker) ?? throwInvalid(path, `${marker} is not name=value`);
    const isQuoted = /^".*"$/s.test(source);
    const value = isQuoted ? source.slice(1, -1).replace(/\\(["\\])/g, '$1') : source;
    const reject = (expected: string): never => throwInvalid(path, `${name} must be ${expected}, not ${source}`);
    // The spellings of Go's `strconv.ParseBool`.
    const parseBoolean = (): boolean =>
      /^(1|t|T|true|True|TRUE)$/.test(value) || (!/^(0|f|F|false|False|FALSE)$/.test(value) && reject('true or false'));
    const parseNumber = (digits = value): number => (digits && Number.isFinite(+digits) ? +digits : reject('a number'));
    const parseJson = (json: string): Json => {
      try {
        return JSON.parse(json);
      } catch {
        return reject('JSON');
      }
    };
    switch (name) {
      case 'required':
        isRequired ||= parseBoolean();
        break;
      case 'default': {
        const unquoted = isQuoted ? String(parseJson(source)) : source;
        if (schema.type === 'string') schema.default = unquoted;
        else if (schema.type === 'boolean') schema.default = parseBoolean();
        else
          schema.default = schema.type === 'integer' || schema.type === 'number' ? parseNumber() : parseJson(unquoted);
        break;
      }
      case 'enum':
        schema.enum = value.split(',').map((item) => (schema.type === 'integer' ? parseNumber(item) : item.trim()));
        break;
      case 'description':
      case 'pattern':
        schema[name] = value;
        break;
      case 'minimum':
      case 'maximum':
      case 'minLength':
      case 'maxLength':
      case 'minItems':
      case 'maxItems':
        schema[name] = parseNumber();
        break;
      case 'validation':
        append('x-kubernetes-validations', { rule: value });
        break;
      case 'immutable':
        if (parseBoolean())
          append('x-kubernetes-validations', { rule: 'self == oldSelf', message: 'field is immutable' });
        break;
      case 'uniqueItems':
        if (parseBoolean()) schema['x-kubernetes-list-type'] = 'set';
        break;
      case 'listType':
        schema['x-kubernetes-list-type'] = value;
        break;
      case 'listMapKey':
        append('x-kubernetes-list-map-keys', value);
        break;
      case 'selectable':
        break;
      default:
        throwInvalid(path, `unknown marker ${name}`);
    }
  }
  return { schema, isRequired };
}

/** `types` are the named types that `fields` may reference. `rootPath` locates `fields` in error messages. */
export function convertSimpleSchema(fields: Json, types: JsonObject, rootPath: string): JsonObject {
  const activeTypes = new Set<string>();
  let typeCount = 0;

  function convertType(name: string, path: string, depth: number): SimpleField {
    if (++typeCount > LIMITS.composedNodes || depth > LIMITS.schemaDepth) {
      const limits = `${LIMITS.composedNodes} subschemas or ${LIMITS.schemaDepth} levels`;
      throw new SchemacatError('limit', `${rootPath} expands past the limit of ${limits}`);
    }
    const [, collection, elementName = ''] = /^(\[\]|map\[string\])\s*(.*)$/s.exec(name) ?? [];
    if (collection) {
      const { schema } = convertType(elementName, path, depth + 1);
      return {
        schema: collection === '[]' ? defineList(schema) : { type: 'object', additionalProperties: schema },
        isRequired: false,
      };
    }
    const predefined = getOwnProperty(PREDEFINED_TYPES, name);
    if (predefined) return { schema: predefined, isRequired: false };
    const declaration = getOwnProperty(types, name) ?? throwInvalid(path, `unknown type ${JSON.stringify(name)}`);
    if (activeTypes.has(name)) throwInvalid(path, `the type ${name} references itself`);
    activeTypes.add(name);
    const field = convertField(declaration, path, depth + 1);
    activeTypes.delete(name);
    return field;
  }

  function convertField(declaration: Json | undefined, path: string, depth: number): SimpleField {
    if (typeof declaration === 'string') {
      const [type = '', ...markers] = declaration.split('|');
      return applyMarkers(convertType(type.trim(), path, depth), markers.join('|'), path);
    }
    if (!isObject(declaration)) throwInvalid(path, `must be a type or a mapping, not ${JSON.stringify(declaration)}`);
    const children = Object.entries(declaration).map(([name, child]) => ({
      name,
      ...convertField(child, `${path}.${name}`, depth + 1),
    }));
    const required = children.filter(({ isRequired }) => isRequired).map(({ name }) => name);
    // An object without required fields defaults to `{}` if that makes a field's default apply.
    const hasDefault = required.length === 0 && children.some(({ schema }) => schema.default !== undefined);
    const schema = {
      type: 'object',
      properties: Object.fromEntries(children.map((child) => [child.name, child.schema])),
      required: required.length > 0 ? required.sort() : undefined,
      default: hasDefault ? {} : undefined,
    };
    return { schema, isRequired: false };
  }

  return convertField(fields, rootPath, 0).schema;
}
