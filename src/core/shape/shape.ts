import type { JsonType } from '../condition/keywords.ts';
import type { Condition } from '../condition/logic.ts';
import type { BuiltInRule, ServerRules } from '../definition/openapi/server-rules.ts';
import { type Decoding, isTyped } from '../definition/structural.ts';
import type { Json, JsonObject } from '../json.ts';
import { toSingleLine } from '../text.ts';

/** One use of a shape. The description is stored here, so that fields with different descriptions can share a shape. */
export interface Field {
  description: string | undefined;
  shape: Shape;
  /** Set on a lazily parsed field, so that callers can rule out a default without parsing `shape`. */
  hasNoDefault?: boolean;
}

export interface Rule {
  rule: string;
  message: string | undefined;
  messageExpression: string | undefined;
  /** The relative path at which a violation is reported, such as `.ports` or `['a.b']`. */
  fieldPath: string | undefined;
  optionalOldSelf: boolean;
}

/** A condition with its error message. */
export interface Check {
  condition: Condition;
  message: string;
  /** The condition is true if this field is absent, so a validator can skip it in that case. */
  dependsOn?: string;
  /** Set if the condition bounds how many of a built-in type's fields are set. */
  union?: { members: string[]; min: number; max: number };
}

/** A check that JSON Schema cannot express. Only `validate` runs it. */
export interface ServerCheck {
  holds(value: Json): boolean;
  message: string;
}

export interface Junctors {
  allOf: Field[];
  anyOf: Field[];
  oneOf: Field[];
  not: Field | undefined;
}

/** A parsed node of an upstream schema. Equal subtrees share one shape, and `$ref`s can form cycles. */
export interface Shape {
  decoding: Decoding;
  /** Undefined if every type is allowed. */
  types: readonly JsonType[] | undefined;
  nullable: boolean;
  default: Json | undefined;
  /** A built-in kind's default that depends on other fields. Used only to validate updates. */
  computedDefault: ServerRules['computedDefault'];
  enum: readonly Json[] | undefined;
  format: string | undefined;
  /** Bounds, lengths, pattern and format: the constraints that pruning and defaulting do not affect. */
  constraints: Condition;
  minProperties: number;
  maxProperties: number;
  maxItems: number;
  listType: string | undefined;
  /** `x-kubernetes-list-map-keys`. */
  listKeys: readonly string[];
  /** For a built-in kind's list: the sets of fields whose combined values must be unique among the items. */
  uniqueBy: readonly string[][];

  /** Sorted by name. */
  fields: ReadonlyMap<string, Field>;
  required: ReadonlySet<string>;
  /** `additionalProperties`. */
  values: Field | boolean | undefined;
  /** `propertyNames`. Only built-in maps, such as labels, have it. */
  keys: Field | undefined;
  items: Field | undefined;
  /** True if undeclared keys are preserved. */
  open: boolean;
  junctors: Junctors | undefined;
  rules: readonly Rule[];
  builtInRules: readonly BuiltInRule[];
  checks: readonly Check[];
  serverChecks: readonly ServerCheck[];
  /** Keywords that are copied to the output schema unchanged. */
  annotations: JsonObject | undefined;

  /**
   * How the API server may change this field before it validates the parent: `discarded` on create,
   * `generated` if it is empty, or `omitted` if it is the zero value of its type.
   */
  presence: 'discarded' | 'generated' | 'omitted' | undefined;
  /** True if the type is checked during request decoding, which includes values inside a discarded field. */
  decodedEarly: boolean;
}

const NO_FIELDS: ReadonlyMap<string, Field> = new Map();
const NO_NAMES: ReadonlySet<string> = new Set();
const NONE: readonly never[] = [];

export function createShape(parts?: Partial<Shape>): Shape {
  const shape: Shape = {
    decoding: 'pruned',
    types: undefined,
    nullable: false,
    default: undefined,
    computedDefault: undefined,
    enum: undefined,
    format: undefined,
    constraints: true,
    minProperties: 0,
    maxProperties: Infinity,
    maxItems: Infinity,
    listType: undefined,
    listKeys: NONE,
    uniqueBy: NONE,
    fields: NO_FIELDS,
    required: NO_NAMES,
    values: undefined,
    keys: undefined,
    items: undefined,
    open: false,
    junctors: undefined,
    rules: NONE,
    builtInRules: NONE,
    checks: NONE,
    serverChecks: NONE,
    annotations: undefined,
    presence: undefined,
    decodedEarly: false,
  };
  return parts ? Object.assign(shape, parts) : shape;
}

/** The shape of an undeclared field that is preserved. It accepts every value. */
export const ANY_SHAPE: Shape = createShape({ decoding: 'verbatim', open: true });

/** The shape of a value under `additionalProperties: true`. It may have any type, but all nested keys are pruned. */
export const FIELDLESS_SHAPE: Shape = createShape({ nullable: true });
FIELDLESS_SHAPE.items = { description: undefined, shape: FIELDLESS_SHAPE };

export function canHaveType(shape: Shape, type: JsonType): boolean {
  const { types } = shape;
  return !types || types.includes(type) || (type === 'integer' && types.includes('number'));
}

export function hasOnlyType(shape: Shape, type: JsonType): boolean {
  return (
    shape.types?.every((allowedType) => allowedType === type || (type === 'number' && allowedType === 'integer')) ??
    false
  );
}

/** Returns the default that the API server substitutes for a missing or null value. */
export function getAppliedDefault(shape: Shape): Json | undefined {
  return shape.decoding === 'pruned' || shape.decoding === 'built-in' ? shape.default : undefined;
}

const ZERO_VALUES = { string: '', integer: 0, number: 0, boolean: false, object: {}, array: [], null: null };

/** Returns the Go zero value, to which a null list item or map value decodes. */
export const getZeroValue = ({ types }: Pick<Shape, 'types'>): Json => ZERO_VALUES[types?.[0] ?? 'null'];

/** Returns true if a null is neither pruned nor defaulted before validation. */
export function isNullRetained(shape: Shape): boolean {
  return shape.decoding === 'verbatim' || (shape.nullable && shape.decoding === 'pruned');
}

/** Returns the shape of an object's undeclared fields, or undefined if they are pruned. */
export function getUndeclaredFieldShape({ values, open, decoding }: Shape): Shape | undefined {
  if (typeof values === 'object') return values.shape;
  if (values === true) return decoding === 'pruned' ? FIELDLESS_SHAPE : ANY_SHAPE;
  return open && values === undefined ? ANY_SHAPE : undefined;
}

export function getFieldShape(shape: Shape, name: string): Shape | undefined {
  return shape.fields.get(name)?.shape ?? getUndeclaredFieldShape(shape);
}

export function getItemShape(shape: Shape): Shape {
  return shape.items?.shape ?? ANY_SHAPE;
}

export function getSingleType({ types }: Shape): JsonType | undefined {
  return types?.length === 1 ? types[0] : undefined;
}

/** Returns the required fields that a manifest must set, which excludes those that have a default. */
export function getRequiredFields(shape: Shape): string[] {
  return [...shape.required].filter((name) => {
    const field = shape.fields.get(name);
    return !field || getAppliedDefault(field.shape) === undefined;
  });
}

/** Returns true if items must be unique, by value or by key. In OpenAPI, list types only affect server-side apply. */
export function isUniqueList({ decoding, listType }: Shape): boolean {
  return !isTyped(decoding) && (listType === 'set' || listType === 'map');
}

/** Returns the single-line error message for a violation of the rule. */
export const getRuleMessage = ({ message, rule }: Rule): string => toSingleLine(message || rule);

/** Returns true for an object with an `additionalProperties` schema and no declared fields. */
export function isMap(shape: Shape): boolean {
  return hasOnlyType(shape, 'object') && typeof shape.values === 'object' && shape.fields.size === 0;
}
