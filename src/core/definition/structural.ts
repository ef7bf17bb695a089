import { asList, asObject, type Json, type JsonObject } from '../json.ts';
import { resolveRefChain } from '../pointer.ts';
import { COMPONENT_PREFIX } from './definition.ts';
import { getComponentKey } from './subschemas.ts';

/**
 * How the API server transforms a value before validating it.
 *
 * - `pruned`: drops unknown fields and nulls, then applies defaults, as for a custom resource.
 * - `verbatim`: no transformation.
 * - `typed`: decodes into a Go type. Unknown fields are dropped, null is the zero value, and `default` is an annotation.
 * - `built-in`: like `typed`, for a kind with rule tables. A null or empty field is absent, and defaults are applied.
 */
export type Decoding = 'pruned' | 'verbatim' | 'typed' | 'built-in';

/** Returns true for schemas from OpenAPI documents, whose formats and list types have Go's decoding semantics. */
export const isTyped = (decoding: Decoding): boolean => decoding === 'typed' || decoding === 'built-in';

/**
 * A schema with the keywords of a CRD's structural schema, plus `$ref`s of the form `#/components/<key>`.
 * CRDs and OpenAPI documents are both converted to it, so later stages are independent of the source format.
 */
export interface StructuralSchema {
  root: JsonObject;
  /** Returns the component with `key`, converting it on first access. */
  getComponent?(key: string): JsonObject | undefined;
  decoding: Decoding;
}

/** Returns the component that `reference` points to. */
export const resolveComponent = ({ getComponent }: StructuralSchema, reference: string): JsonObject | undefined =>
  reference.startsWith(COMPONENT_PREFIX) ? getComponent?.(getComponentKey(reference)) : undefined;

/** Returns `start`, or the final target of its `$ref` chain. */
export function resolveNode(structure: StructuralSchema, start: Json | undefined): JsonObject {
  return asObject(
    resolveRefChain({ node: start }, (reference) => ({ node: resolveComponent(structure, reference) })).node,
  );
}

/** Returns the types that `node` allows, or an empty list if it allows every type. */
export function getAllowedTypes(node: JsonObject): string[] {
  if (node['x-kubernetes-int-or-string']) return ['integer', 'string'];
  return asList(node.type || undefined).map(String);
}
