import { asObject, isObject, type Json, type JsonObject } from '../json.ts';
import { COMPONENT_PREFIX } from './definition.ts';

export const getProperties = (node: JsonObject): JsonObject => asObject(node.properties);

/** The API server fills in a field that has a default, so a manifest may omit it even if it is required. */
export const hasDefault = (field: Json | undefined): boolean => isObject(field) && field.default !== undefined;

/** Returns a shallow copy of `node` with `map` applied to each direct subschema and the keyword that contains it. */
export function mapSubschemas(
  node: JsonObject,
  map: (schema: Json, keyword: string, name?: string) => Json,
): JsonObject {
  const copy = { ...node };
  for (const keyword of ['items', 'additionalProperties', 'not']) {
    const schema = node[keyword];
    if (isObject(schema)) copy[keyword] = map(schema, keyword);
  }
  for (const keyword of ['allOf', 'anyOf', 'oneOf']) {
    const schemas = node[keyword];
    if (Array.isArray(schemas)) copy[keyword] = schemas.map((schema) => map(schema, keyword));
  }
  if (isObject(node.properties)) {
    const entries = Object.entries(node.properties);
    copy.properties = Object.fromEntries(
      entries.map(([name, schema]) => [name, map(schema ?? null, 'properties', name)]),
    );
  }
  return copy;
}

/** Returns the `$ref` of `node`, or of its only `allOf` entry, which is how OpenAPI 3.0 adds a description to one. */
export function getReference(node: Json | undefined): string | undefined {
  if (!isObject(node)) return undefined;
  const target = Array.isArray(node.allOf) && node.allOf.length === 1 ? node.allOf[0] : node;
  return isObject(target) && typeof target.$ref === 'string' ? target.$ref : undefined;
}

export const getComponentKey = (reference: string): string => reference.slice(COMPONENT_PREFIX.length);
