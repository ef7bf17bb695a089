/**
 * Parses upstream schemas from JSON into shapes, as `NewStructural` does in Kubernetes. For example,
 *
 *   properties:
 *     from: { description: Sender.,   type: string, maxLength: 9 }
 *     to:   { description: Receiver., type: string, maxLength: 9 }
 *
 * yields an object shape whose two fields have separate descriptions and share one string shape. Equal subtrees are
 * interned as one shape, so later stages process them once. The interning key consists of a node's own keywords and
 * the numeric ID of each child.
 *
 * Only keywords that contain schemas are traversed, so a field may have any name, and `default` and `enum` remain data.
 */

import { SERVER_RULES, type ServerRules } from '../definition/openapi/server-rules.ts';
import { type Decoding, resolveComponent, type StructuralSchema } from '../definition/structural.ts';
import { asObject, isObject, type Json, type JsonObject } from '../json.ts';
import { LIMITS } from '../limits.ts';
import { SchemacatError } from '../problem.ts';
import { readServerRules } from './built-in.ts';
import { createMalformedSchemaError, getKeywordValue, readKeywords } from './keywords.ts';
import { asEmbeddedResource } from './resource.ts';
import { createShape, type Field, type Shape } from './shape.ts';

/** One instance exists per description and shape. `key` is its numeric ID, used in its parent's interning key. */
interface ParsedField extends Field {
  key: string;
  /** The fields that have the same shape and a different description. */
  fieldsByDescription: Map<string, ParsedField> | undefined;
}

interface Children {
  names: string[] | undefined;
  fields: ParsedField[];
  items: ParsedField | undefined;
  values: ParsedField | undefined;
  branches: Partial<Record<Junctor, ParsedField[]>> | undefined;
}

type Junctor = 'allOf' | 'anyOf' | 'oneOf' | 'not';

/** Nodes without subschemas recur across CRDs, so their shapes are cached between calls. */
const leafShapeCache = new Map<string, Shape>();
const MAX_CACHED_LEAVES = 4000;

/** Returns true if `node.anyOf` is the equivalent of `x-kubernetes-int-or-string` that generators emit beside it. */
function hasRedundantTypeUnion(node: JsonObject): boolean {
  return (
    node['x-kubernetes-int-or-string'] === true &&
    JSON.stringify(node.anyOf) === '[{"type":"integer"},{"type":"string"}]'
  );
}

/** Most generators emit sorted keys, and checking the order is faster than sorting. */
function getSortedKeys(object: JsonObject): string[] {
  const keys = Object.keys(object);
  for (let index = 1; index < keys.length; index++) {
    if ((keys[index - 1] as string) > (keys[index] as string)) return keys.sort();
  }
  return keys;
}

class ShapeParser {
  private readonly structure: StructuralSchema;
  private readonly decoding: Decoding;
  private readonly notes: string[];
  private readonly byContent = new Map<string, ParsedField>();
  private readonly byReference = new Map<string, ParsedField>();
  protected fieldCount = 0;

  constructor(structure: StructuralSchema, notes: string[]) {
    this.structure = structure;
    this.decoding = structure.decoding;
    this.notes = notes;
  }

  parse(node: Json | undefined, path: string, depth: number, inheritsOpen: boolean): ParsedField {
    if (node === null) return this.parse({}, path, depth, inheritsOpen);
    if (!isObject(node)) throw createMalformedSchemaError(path, 'a mapping', node);
    if (depth > LIMITS.schemaDepth) {
      throw new SchemacatError('limit', `the schema is deeper than the depth limit of ${LIMITS.schemaDepth} levels`);
    }
    let description: string | undefined;
    let children: Children | undefined;
    let key = '';
    for (const keyword in node) {
      const value = node[keyword];
      if (value === null || value === undefined) continue;
      if (keyword === 'description') {
        description = typeof value === 'string' ? value : getKeywordValue(node, keyword, 'a string', path);
      } else if (keyword === '$ref') {
        return this.parseReference(node, path, depth);
      } else if (containsSubschemas(keyword, value, node)) {
        children ??= { names: undefined, fields: [], items: undefined, values: undefined, branches: undefined };
        key += `${keyword}{${this.parseChildren(children, node, keyword, path, depth + 1, inheritsOpen)}}`;
      } else {
        key += typeof value === 'string' ? `${keyword}:${value.length}:${value}` : keyword + JSON.stringify(value);
      }
    }
    if (inheritsOpen) key += '+';

    let cached = this.byContent.get(key);
    if (!cached) {
      cached = this.createField(
        undefined,
        children
          ? this.buildShape(node, children, inheritsOpen, path)
          : this.getLeafShape(node, key, inheritsOpen, path),
      );
      this.byContent.set(key, cached);
    }
    return this.withDescription(cached, description);
  }

  protected parseField(node: Json | undefined, path: string, depth: number): ParsedField {
    return this.parse(node, path, depth, false);
  }

  private createField(description: string | undefined, shape: Shape): ParsedField {
    return { description, shape, key: `${this.fieldCount++};`, fieldsByDescription: undefined };
  }

  private withDescription(baseField: ParsedField, description: string | undefined): ParsedField {
    if (!description) return baseField;
    baseField.fieldsByDescription ??= new Map();
    let field = baseField.fieldsByDescription.get(description);
    if (!field) {
      field = this.createField(description, baseField.shape);
      baseField.fieldsByDescription.set(description, field);
    }
    return field;
  }

  private parseReference(node: JsonObject, path: string, depth: number): ParsedField {
    const reference = String(node.$ref);
    const target = resolveComponent(this.structure, reference);
    if (!target)
      throw createMalformedSchemaError(`${path}/$ref`, 'absent (a CRD cannot refer to other schemas)', node.$ref);
    let field = target.$ref ? this.parse(target, path, depth + 1, false) : this.byReference.get(reference);
    if (!field) {
      // Register an empty shape before parsing the target, so that a cyclic `$ref` resolves to it.
      field = this.createField(getKeywordValue(target, 'description', 'a string', path), createShape());
      this.byReference.set(reference, field);
      Object.assign(field.shape, this.parse(target, path, depth + 1, false).shape);
    }
    return this.withDescription(field, getKeywordValue(node, 'description', 'a string', path));
  }

  /** Parses the subschemas under `keyword` into `children`, and returns their part of the interning key. */
  private parseChildren(
    children: Children,
    node: JsonObject,
    keyword: string,
    path: string,
    depth: number,
    inheritsOpen: boolean,
  ): string {
    const value = node[keyword];
    if (keyword === 'properties') {
      if (!isObject(value)) throw createMalformedSchemaError(`${path}/properties`, 'a mapping', value);
      let key = '';
      children.names = getSortedKeys(value);
      for (const name of children.names) {
        const field = this.parseField(value[name], `${path}.${name}`, depth);
        children.fields.push(field);
        key += `${name.length}:${name}${field.key}`;
      }
      return key;
    }
    if (keyword === 'items') {
      // Items inherit `x-kubernetes-preserve-unknown-fields` from their array.
      children.items = this.parse(value, `${path}[]`, depth, inheritsOpen || node[PRESERVE_UNKNOWN_FIELDS] === true);
      return children.items.key;
    }
    if (keyword === 'additionalProperties') {
      children.values = this.parse(value, `${path}.*`, depth, false);
      return children.values.key;
    }
    const list = keyword === 'not' ? [value] : (getKeywordValue(node, keyword, 'a list', path) ?? []);
    const branches = list.map((branch, index) => this.parse(branch, `${path}/${keyword}/${index}`, depth, false));
    children.branches = { ...children.branches, [keyword]: branches };
    return branches.map(({ key }) => key).join('');
  }

  private getLeafShape(node: JsonObject, key: string, inheritsOpen: boolean, path: string): Shape {
    const cached = leafShapeCache.get(this.decoding + key);
    if (cached) return cached;
    const noteCount = this.notes.length;
    // Copied because V8's sliced strings would keep the text of the entire input file in memory.
    const [name, copy] = JSON.parse(JSON.stringify([this.decoding + key, { ...node, description: undefined }]));
    const shape = this.buildShape(copy, undefined, inheritsOpen, path);
    if (leafShapeCache.size === MAX_CACHED_LEAVES) leafShapeCache.clear();
    if (this.notes.length === noteCount && key.length < 2000) leafShapeCache.set(name, shape);
    return shape;
  }

  private buildShape(node: JsonObject, children: Children | undefined, inheritsOpen: boolean, path: string): Shape {
    const shape = createShape();
    shape.decoding = this.decoding;
    shape.open = inheritsOpen || this.decoding === 'verbatim' || node[PRESERVE_UNKNOWN_FIELDS] === true;
    readKeywords(shape, node, path, this.notes);
    shape.values = typeof node.additionalProperties === 'boolean' ? node.additionalProperties : children?.values;
    shape.items = children?.items;
    if (children?.names?.length) {
      const fields = new Map<string, Field>();
      for (const name of children.names) fields.set(name, children.fields[fields.size] as Field);
      shape.fields = fields;
    }
    if (children?.branches) {
      const { allOf = [], anyOf = [], oneOf = [], not } = children.branches;
      shape.junctors = { allOf, anyOf, oneOf, not: not?.[0] };
    }
    if (this.decoding === 'built-in' && node[SERVER_RULES]) readServerRules(shape, node[SERVER_RULES] as ServerRules);
    return node['x-kubernetes-embedded-resource'] === true ? asEmbeddedResource(shape) : shape;
  }
}

class LazyField implements ParsedField {
  readonly key: string;
  readonly fieldsByDescription = undefined;
  readonly hasNoDefault: boolean;
  private readonly parse: () => Field;
  private parsed: Field | undefined;

  constructor(key: string, node: JsonObject, parse: () => Field) {
    this.key = key;
    this.hasNoDefault = node.default === undefined && node.$ref === undefined;
    this.parse = parse;
  }

  get description(): string | undefined {
    this.parsed ??= this.parse();
    return this.parsed.description;
  }

  get shape(): Shape {
    this.parsed ??= this.parse();
    return this.parsed.shape;
  }
}

class LazyShapeParser extends ShapeParser {
  protected override parseField(node: Json | undefined, path: string, depth: number): ParsedField {
    return new LazyField(`${this.fieldCount++};`, asObject(node), () => super.parseField(node, path, depth));
  }
}

const PRESERVE_UNKNOWN_FIELDS = 'x-kubernetes-preserve-unknown-fields';

function containsSubschemas(keyword: string, value: Json, node: JsonObject): boolean {
  switch (keyword) {
    case 'properties':
    case 'not':
    case 'allOf':
    case 'oneOf':
      return true;
    case 'anyOf':
      return !hasRedundantTypeUnion(node);
    case 'additionalProperties':
      return typeof value !== 'boolean';
    case 'items':
      // The tuple form `items: [a, b]`, which only v1beta1 allowed, is not validated.
      return !Array.isArray(value);
    default:
      return false;
  }
}

/** Appends to `notes` each constraint that the shape does not enforce. */
export function parseShape(structure: StructuralSchema, notes: string[]): Field {
  return new ShapeParser(structure, notes).parse(structure.root, '', 0, false);
}

/**
 * Parses each field on first access, because a manifest uses few of its kind's fields. Equal objects are not interned,
 * and a malformed node throws only when accessed, so use this only for a schema that `parseShape` has accepted.
 */
export function parseShapeLazily(structure: StructuralSchema): Field {
  return new LazyShapeParser(structure, []).parse(structure.root, '', 0, false);
}
