import { asList, isObject, type Json, type JsonObject, toCanonicalJson } from '../../json.ts';
import { checkReferenceChain } from '../../pointer.ts';

/** Annotations do not affect validation, so two different values do not conflict when schemas are merged. */
export const isAnnotation = (keyword: string): boolean =>
  /^(description|title|default|examples?|deprecated|nullable|readOnly|externalDocs|summary|\$comment|x-.*)$/.test(
    keyword,
  );

export interface Composer {
  /** Returns the target schema of a `$ref`. */
  resolveReference(reference: string): JsonObject;
  /** Returns a reference to the intersection of both schemas. It is composed lazily, because they may be recursive. */
  intersectSchemas(first: Json, second: Json): JsonObject;
}

/**
 * Merges `allOf`, and a `$ref` with sibling keywords, into one node. OpenAPI composes types this way, so a field of
 * any part is a known field of the result. Conflicting keywords remain under `allOf`.
 */
export function composeSchema(node: JsonObject, { resolveReference, intersectSchemas }: Composer): JsonObject {
  const parts = new Set<JsonObject>();
  const collectParts = (part: Json | undefined, depth: number): void => {
    if (!isObject(part) || parts.has(part)) return;
    checkReferenceChain(depth);
    parts.add(part);
    if (typeof part.$ref === 'string') collectParts(resolveReference(part.$ref), depth + 1);
    if (Array.isArray(part.allOf)) for (const inner of part.allOf) collectParts(inner, depth + 1);
  };
  collectParts(node, 0);

  const keywords = new Map<string, Json | undefined>();
  const fields = new Map<string, Json>();
  const allOf: Json[] = [];
  const mergeSchemas = (existing: Json | undefined, added: Json): Json =>
    existing === undefined || toCanonicalJson(existing) === toCanonicalJson(added)
      ? added
      : intersectSchemas(existing, added);
  for (const part of parts) {
    for (const [keyword, value] of Object.entries(part)) {
      const existing = keywords.get(keyword);
      if (keyword === '$ref' || keyword === 'allOf' || value === undefined) continue;
      if (keyword === 'properties' && isObject(value)) {
        for (const [name, field] of Object.entries(value))
          fields.set(name, mergeSchemas(fields.get(name), field ?? null));
      } else if (existing === undefined) {
        keywords.set(keyword, value);
      } else if (keyword === 'required') {
        keywords.set(keyword, [existing, value].flatMap(asList));
      } else if (keyword === 'items' || (keyword === 'additionalProperties' && isObject(existing) && isObject(value))) {
        keywords.set(keyword, mergeSchemas(existing, value));
      } else if (!isAnnotation(keyword) && toCanonicalJson(existing) !== toCanonicalJson(value)) {
        allOf.push({ [keyword]: value });
      }
    }
  }
  if (fields.size > 0) keywords.set('properties', Object.fromEntries(fields));
  if (allOf.length > 0) keywords.set('allOf', allOf);
  return Object.fromEntries(keywords);
}
