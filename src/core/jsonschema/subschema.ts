import type { Json } from '../json.ts';

/** Serialized as `additionalProperties: false` in the strict variant, and omitted from the non-strict one. */
export const CLOSED_IF_STRICT = Symbol('closed if strict');

export type SchemaValue =
  Json | SubschemaUse | typeof CLOSED_IF_STRICT | readonly SchemaValue[] | Map<string, SchemaValue> | Keywords;

export interface Keywords {
  [keyword: string]: SchemaValue | undefined;
}

/** A subtree of the output schema, which may have several uses. */
export interface Subschema {
  body: Keywords;
  /** The field name of its first use, which becomes its key under `definitions` if it is shared. */
  name: string;
  useCount: number;
  /** The estimated cost for a validator to load it, in units of one simple subschema. Infinity during construction. */
  weight: number;
  /** True if it is recursive, which requires a `$ref`. */
  cyclic: boolean;
  /** True if it contains no other subschema and is identical in both variants. */
  isLeaf: boolean;
  /** The cached text of a leaf, indexed by indentation depth. */
  lines: string[] | undefined;
}

/** One use of a subschema. */
export class SubschemaUse {
  readonly description: string | undefined;
  readonly subschema: Subschema;

  constructor(description: string | undefined, subschema: Subschema) {
    this.description = description;
    this.subschema = subschema;
  }
}

/** Returns a schema that accepts every value, and has only `description`. */
export const createAnnotation = (description: string | undefined): SubschemaUse =>
  new SubschemaUse(description, {
    body: {},
    name: '',
    useCount: 1,
    weight: 1,
    cyclic: false,
    isLeaf: true,
    lines: undefined,
  });

/** A repeated subschema below this weight is inlined, which is easier to read and no slower to load. */
const MIN_SHARED_WEIGHT = 4;

export function isShared(subschema: Subschema): boolean {
  return subschema.cyclic || (subschema.useCount > 1 && subschema.weight >= MIN_SHARED_WEIGHT);
}

const CHARACTERS_PER_SUBSCHEMA = 200;

export function estimateWeight(output: SchemaValue | undefined): number {
  if (typeof output === 'string') return output.length / CHARACTERS_PER_SUBSCHEMA;
  if (typeof output !== 'object' || output === null) return 0;
  if (output instanceof SubschemaUse)
    return Math.min(output.subschema.weight, MIN_SHARED_WEIGHT) + estimateWeight(output.description);
  let weight = 0;
  if (output instanceof Map) {
    for (const field of output.values()) weight += estimateWeight(field);
    return weight;
  }
  if (Array.isArray(output)) {
    for (const item of output) weight += 0.1 + estimateWeight(item);
    return weight;
  }
  for (const key in output) weight += estimateWeight((output as Keywords)[key]);
  return weight + ('pattern' in output ? MIN_SHARED_WEIGHT : 1);
}
