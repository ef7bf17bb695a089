/**
 * The API server validates an object after pruning and defaulting, but a JSON Schema validator receives the raw
 * manifest. These functions convert a condition on the processed object to a condition on the raw manifest.
 *
 * For example, if `mode` has the default 'On', three manifests satisfy `mode == 'On'`:
 *
 *   { mode: 'On' }     unchanged
 *   { }                the API server applies the default (`defaulting.Default`)
 *   { mode: null }     it prunes the null (`PruneNonNullableNullsWithoutDefaults`) or replaces it with the default
 */

import { countBetween } from '../condition/count.ts';
import { evaluateCondition } from '../condition/evaluation.ts';
import { hasMaxSize, hasMinSize, isOfType, type JsonType } from '../condition/keywords.ts';
import {
  all,
  among,
  and,
  any,
  type Condition,
  choose,
  every,
  member,
  not,
  or,
  some,
  UNKNOWN,
  UNKNOWN_IN_EDGE_CASE,
  unlessNull,
} from '../condition/logic.ts';
import { getOwnProperty, isObject, type Json } from '../json.ts';
import {
  canHaveType,
  getAppliedDefault,
  getFieldShape,
  getItemShape,
  getSingleType,
  getUndeclaredFieldShape,
  getZeroValue,
  hasOnlyType,
  isNullRetained,
  type Shape,
} from './shape.ts';

/** The results, each a constant or unknown, for a value that is absent or null after pruning and defaulting. */
export interface Fallbacks {
  absent: Condition;
  null: Condition;
}

export function isType(shape: Shape, type: JsonType): Condition {
  if (hasOnlyType(shape, type)) return true;
  return (canHaveType(shape, type) || (type === 'number' && canHaveType(shape, 'integer'))) && isOfType(type);
}

/** Applies `condition` to values of `type`, and accepts values of every other type. */
export function guardByType(shape: Shape, type: JsonType, condition: Condition): Condition {
  return or(not(isType(shape, type)), condition);
}

/** Extends `condition` to a raw value that may be null. */
function translateValueCondition(shape: Shape, condition: Condition, fallbacks: Fallbacks): Condition {
  const value = getAppliedDefault(shape);
  const evaluateDefault = (): Condition =>
    value === undefined ? fallbacks.absent : evaluateCondition(condition, value);
  return unlessNull(condition, isNullRetained(shape) ? fallbacks.null : evaluateDefault(), getSingleType(shape));
}

/** Returns the condition that a non-null value is the zero value of its type. */
export function isZeroValue(shape: Shape): Condition {
  const type = getSingleType(shape);
  if (type === 'array' || type === 'object') return not(hasMinSize(type, 1));
  return among((shape.types ?? []).map((allowedType) => getZeroValue({ types: [allowedType] })));
}

/** Converts a condition on the field `name` to a condition on its `parent` object. */
export function translateFieldCondition(
  parent: Shape,
  name: string,
  condition: Condition,
  fallbacks: Fallbacks,
): Condition {
  const shape = getFieldShape(parent, name);
  if (!shape || shape.presence === 'discarded') return fallbacks.absent;
  const value = parent.fields.has(name) ? getAppliedDefault(shape) : undefined;
  let missing = value === undefined ? fallbacks.absent : evaluateCondition(condition, value);
  // An OpenAPI document does not specify whether a default is applied before validation.
  if (shape.decoding === 'typed' && shape.default !== undefined) {
    return member(name, unlessNull(condition, UNKNOWN_IN_EDGE_CASE), UNKNOWN_IN_EDGE_CASE);
  }
  if (shape.presence === 'generated') missing = typeof condition === 'boolean' ? condition : UNKNOWN_IN_EDGE_CASE;
  const isRequired = value === undefined && parent.required.has(name);
  if (shape.presence && !(isRequired && parent.decoding === 'built-in')) {
    const type = shape.decodedEarly ? undefined : getSingleType(shape);
    return member(name, unlessNull(choose(isZeroValue(shape), missing, condition), missing, type), missing);
  }
  // ObjectMeta is round-tripped through Go types, which drops empty maps and lists. That is not modelled.
  if (shape.decodedEarly && !hasOnlyType(shape, 'string') && name !== 'metadata') return UNKNOWN;

  const isAlwaysPresent = isRequired && (parent.decoding === 'pruned' || parent.decoding === 'built-in');
  if (!isAlwaysPresent) return member(name, translateValueCondition(shape, condition, fallbacks), missing);
  // A manifest without this field already fails `required`, so accepting it here is safe and shortens the schema.
  const present = isNullRetained(shape) ? unlessNull(condition, fallbacks.null) : condition;
  return typeof present === 'boolean' ? present : member(name, present, true);
}

/** Extends `condition` to a raw item of `list`. A null item is never pruned: it is retained, defaulted or rejected. */
export function translateItemCondition(list: Shape, condition: Condition, whenNull: Condition): Condition {
  const shape = getItemShape(list);
  if (shape.decoding === 'built-in')
    return unlessNull(condition, evaluateCondition(condition, getZeroValue(shape)), getSingleType(shape));
  const isNullRejected = shape.types && shape.decoding === 'pruned' && !shape.nullable && shape.default === undefined;
  return isNullRejected ? condition : translateValueCondition(shape, condition, { absent: whenNull, null: whenNull });
}

/** Returns true if the API server removes the null entries of a map whose values have the shape `values`. */
export function isNullPruned(values: Shape): boolean {
  return values.decoding !== 'built-in' && !isNullRetained(values) && getAppliedDefault(values) === undefined;
}

/** Returns the condition that an object has between `min` and `max` keys after pruning and defaulting. */
export function hasKeyCount(shape: Shape, min: number, max: number): Condition {
  if (min <= 0 && max === Infinity) return true;
  const names = [...shape.fields.keys()];
  const undeclared = getUndeclaredFieldShape(shape);
  const isPresent = (name: string): Condition =>
    translateFieldCondition(shape, name, true, { absent: false, null: true });
  const [atLeast, atMost] = [hasMinSize('object', min), hasMaxSize('object', max)];
  if (!undeclared) return countBetween(names.map(isPresent), min, max);

  const hasNull = isNullPruned(undeclared) && some('values', among([null]));
  if (names.length === 0) {
    // Pruning nulls only lowers the count: a raw count below `min` is invalid, but one above `max` may be valid.
    const hasValue = some('values', unlessNull(true, false));
    const satisfiesMinimum =
      min === 1 && hasNull ? hasValue : and(atLeast, min <= 0 || or(not(hasNull), and(hasValue, UNKNOWN_IN_EDGE_CASE)));
    return and(satisfiesMinimum, max === 0 && hasNull ? not(hasValue) : or(atMost, and(hasNull, UNKNOWN_IN_EDGE_CASE)));
  }
  // If no null is pruned, the count is the number of raw keys plus the number of missing fields that have defaults.
  const mayDrop = or(hasNull, ...names.map((name) => and(member(name, true, false), not(isPresent(name)))));
  const defaulted = names
    .map((name) => and(member(name, false, true), isPresent(name)))
    .filter((condition) => condition !== false);
  const counts = Array.from({ length: defaulted.length + 1 }, (_, added) =>
    and(
      countBetween(defaulted, added, added),
      hasMinSize('object', min - added),
      max >= added && hasMaxSize('object', max - added),
    ),
  );
  return choose(mayDrop, UNKNOWN_IN_EDGE_CASE, any(counts));
}

/** Returns true if pruning and defaulting change nothing inside a value of `shape`. */
export function isOpaque(shape: Shape): boolean {
  if (shape.decoding !== 'pruned') return true;
  const changesObjects = canHaveType(shape, 'object') && !(shape.open && shape.fields.size === 0 && !shape.values);
  const item = canHaveType(shape, 'array') ? shape.items?.shape : undefined;
  return !changesObjects && (!item || (item.default === undefined && isOpaque(item)));
}

/** Returns the condition that a non-null value equals `expected` after pruning and defaulting. */
export function isEqualTo(shape: Shape, expected: Json): Condition {
  if (expected === null) return false;
  if (typeof expected !== 'object' || isOpaque(shape)) return among([expected]);
  if (Array.isArray(expected)) {
    const matchesItem = (value: Json): Condition =>
      translateItemCondition(shape, isEqualTo(getItemShape(shape), value), value === null);
    const items = expected.map((value, index) => member(index, matchesItem(value), false));
    return and(isType(shape, 'array'), hasMaxSize('array', expected.length), all(items));
  }
  const fields = [...new Set([...shape.fields.keys(), ...Object.keys(expected)])].map((name) => {
    const value = isObject(expected) ? getOwnProperty(expected, name) : undefined;
    const child = getFieldShape(shape, name);
    const isEqual = value !== undefined && child !== undefined && isEqualTo(child, value);
    return translateFieldCondition(shape, name, isEqual, { absent: value === undefined, null: value === null });
  });
  const count = Object.keys(expected).length;
  return and(isType(shape, 'object'), all(fields), !getUndeclaredFieldShape(shape) || hasKeyCount(shape, 0, count));
}

/** Converts a condition on a map value to a condition on the map: every value must satisfy it. */
export function translateMapValueCondition(values: Shape, condition: Condition, whenNull: Condition): Condition {
  const absent = values.decoding === 'built-in' ? whenNull : true;
  return every('values', translateValueCondition(values, condition, { absent, null: whenNull }));
}
