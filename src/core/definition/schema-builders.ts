/** Schema builders for the CRDs that a controller generates from another object. */

import type { JsonObject } from '../json.ts';

export const STRING = { type: 'string' };
export const PRESERVE_UNKNOWN_FIELDS = { 'x-kubernetes-preserve-unknown-fields': true };

export const defineEnum = (...values: string[]): JsonObject => ({ ...STRING, enum: values });
export const defineList = (items: JsonObject): JsonObject => ({ type: 'array', items });
export const STRING_MAP = { type: 'object', additionalProperties: STRING };

/** Returns an object schema with the `required` and `optional` properties. */
export function defineObject(required: JsonObject, optional: JsonObject = {}): JsonObject {
  const names = Object.keys(required);
  return { type: 'object', properties: { ...required, ...optional }, required: names.length > 0 ? names : undefined };
}

export const defineMetadata = (maxLength: number): JsonObject => defineObject({}, { name: { ...STRING, maxLength } });

export const defineCrd = (metadata: JsonObject[string], spec: JsonObject): JsonObject => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata,
  spec,
});
