/** Derives CEL types and size bounds from a CRD's schema. Follows `SchemaDeclType` in k8s.io/apiserver/pkg/cel. */

import { getProperties } from '../../definition/subschemas.ts';
import type { Json, JsonObject } from '../../json.ts';
import { asList, asObject, getOwnProperty, isObject } from '../../json.ts';
import { countUtf8Bytes } from '../../shape/full-formats.ts';
import { escapeFieldName, unescapeFieldName } from '../syntax.ts';
import type { Type } from './types.ts';
import { createType, STRING } from './types.ts';

export interface SchemaType extends Type {
  /** The length of the shortest JSON text of a value. */
  minJsonLength: number;
  /** The type of the items of a list, or of the values of a map. */
  element?: SchemaType;
  getField?(field: string): SchemaType | undefined;
}

export const MAX_REQUEST_BYTES = 3 * 1024 * 1024;

/** The size of a request without the quotes or brackets around one value. */
const MAX_CONTENT_BYTES = MAX_REQUEST_BYTES - 2;
const MAX_BYTES_PER_CHARACTER = 4;
const MAX_NAME_LENGTH = 253;

/** The releases from which `maxLength` bounds an int-or-string, and from which `metadata.name` is bounded. */
const BOUNDED_INT_OR_STRING_RELEASE = 34;
const BOUNDED_NAME_RELEASE = 37;

const createScalar = (name: string, minJsonLength: number, maxSize?: number): SchemaType => ({
  ...createType(name),
  minJsonLength,
  maxSize,
});

const SCALARS = new Map<Json | undefined, SchemaType>([
  ['boolean', createScalar('bool', 4)],
  ['integer', createScalar('int', 1)],
  ['number', createScalar('double', 1)],
]);

const STRING_FORMATS = new Map<Json | undefined, SchemaType>([
  ['duration', createScalar('duration', 3, 32)],
  ['date', createScalar('timestamp', 12, 12)],
  ['date-time', createScalar('timestamp', 21, 32)],
]);

/** Returns the value of a keyword such as `maxItems`, multiplied by `factor`. */
export const readBound = (bound: Json | undefined, factor = 1): number | undefined =>
  typeof bound === 'number' ? Math.max(bound, 0) * factor : undefined;

function deriveStringType(node: JsonObject): SchemaType {
  if (node.format === 'byte') return createScalar('bytes', 2, readBound(node.maxLength) ?? MAX_CONTENT_BYTES);
  const lengths = asList(node.enum).map((value) => (typeof value === 'string' ? countUtf8Bytes(value) : 0));
  const fallback = lengths.length > 0 ? lengths.reduce((a, b) => Math.max(a, b)) : MAX_CONTENT_BYTES;
  return (
    STRING_FORMATS.get(node.format) ??
    createScalar('string', 2, readBound(node.maxLength, MAX_BYTES_PER_CHARACTER) ?? fallback)
  );
}

/** Returns the properties of a resource. Unless it declares all four header fields, they replace its own. */
function getResourceProperties(node: JsonObject, release: number): JsonObject {
  const properties = getProperties(node);
  const { apiVersion, kind, metadata } = properties;
  const { name, generateName } = getProperties(asObject(metadata));
  if ([apiVersion, kind, name, generateName].every((field) => asObject(field).type === 'string')) return properties;
  const defineName = (declared: Json | undefined, limit: number): JsonObject => ({
    type: 'string',
    maxLength:
      release < BOUNDED_NAME_RELEASE ? null : Math.min(readBound(asObject(declared).maxLength) ?? limit, limit),
  });
  const names = {
    name: defineName(name, MAX_NAME_LENGTH),
    generateName: defineName(generateName, MAX_NAME_LENGTH - 1),
  };
  return {
    ...properties,
    apiVersion: { type: 'string' },
    kind: { type: 'string' },
    metadata: { type: 'object', properties: names },
  };
}

/** Fields are derived on first use, because a rule reads few of them. */
function deriveObjectType(node: JsonObject, release: number, path: string, isResource: boolean): SchemaType {
  const properties = isResource ? getResourceProperties(node, release) : getProperties(node);
  const fields = new Map<string, SchemaType | undefined>();
  const getProperty = (name: string): SchemaType | undefined =>
    fields.getOrInsertComputed(name, () =>
      deriveSchemaType(asObject(getOwnProperty(properties, name)), release, false, `${path}.${name}`),
    );
  let minJsonLength = 2;
  for (const name of new Set(asList(node.required).map(String))) {
    const hasDefault = (asObject(getOwnProperty(properties, name)).default ?? null) !== null;
    const type = hasDefault ? undefined : getProperty(name);
    // A member also has two quotes, a colon and a comma.
    if (type) minJsonLength += countUtf8Bytes(name) + type.minJsonLength + 4;
  }
  const getField = (field: string): SchemaType | undefined => {
    const name = unescapeFieldName(field);
    return escapeFieldName(name) === field ? getProperty(name) : undefined;
  };
  // Object types are nominal: two fields with equal schemas have different types.
  return { ...createType(`object(${path})`), minJsonLength, getField };
}

/** Returns undefined if `node`, or its items or values, has no type. Such a value is not accessible from CEL. */
export function deriveSchemaType(
  node: JsonObject,
  release: number,
  isRoot: boolean,
  path = 'self',
): SchemaType | undefined {
  if (node['x-kubernetes-int-or-string']) {
    const bound = release < BOUNDED_INT_OR_STRING_RELEASE ? null : node.maxLength;
    return createScalar('dyn', 1, readBound(bound, MAX_BYTES_PER_CHARACTER) ?? MAX_CONTENT_BYTES);
  }
  if (node.type === 'string') return deriveStringType(node);
  if (node.type === 'object' && !isObject(node.additionalProperties))
    return deriveObjectType(node, release, path, isRoot || node['x-kubernetes-embedded-resource'] === true);
  if (node.type !== 'array' && node.type !== 'object') return SCALARS.get(node.type);
  const isList = node.type === 'array';
  const element = deriveSchemaType(
    asObject(isList ? node.items : node.additionalProperties),
    release,
    false,
    `${path}[]`,
  );
  if (!element) return undefined;
  // An item is followed by a comma. The server counts 6 bytes for the key and the punctuation of a map entry.
  const maxCount = Math.floor(MAX_CONTENT_BYTES / (element.minJsonLength + (isList ? 1 : 6)));
  return {
    ...(isList ? createType('list', element) : createType('map', STRING, element)),
    element,
    minJsonLength: 2,
    maxSize: readBound(isList ? node.maxItems : node.maxProperties) ?? maxCount,
  };
}
