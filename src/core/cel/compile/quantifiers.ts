/**
 * Quantifies a condition on one list item or map entry over the whole collection.
 *
 * A loop body can reference the outer scope, but a subschema under `items` can test only the item. Each outer
 * condition is therefore hoisted out of the loop by case splitting:
 *
 *   self.ports.all(p, p.number > 0 || self.debug)
 *
 *   if debug is true:    every port passes
 *   otherwise:           every port has number > 0
 *
 * Conditions in a loop body apply to the item. `markScope` wraps a condition on any other value in a `member` test with
 * a negative index, which cannot collide with a real index and simplifies like any other `member` test. `splitOnOuter`
 * then eliminates the markers.
 */

import { hasMaxSize } from '../../condition/keywords.ts';
import {
  all,
  among,
  and,
  any,
  type Condition,
  choose,
  every,
  exactlyOne,
  isSame,
  member,
  not,
  or,
  some,
  type Test,
  UNKNOWN,
  UNKNOWN_IN_EDGE_CASE,
} from '../../condition/logic.ts';
import { isNullPruned, translateItemCondition, translateMapValueCondition } from '../../shape/observed.ts';
import { getUndeclaredFieldShape, type Shape } from '../../shape/shape.ts';
import { type Count, createCount, createValue, type Subject, type SymbolicValue } from './value.ts';

/** Marker indexes for conditions on the outer scope, on the key of a map entry, and on its value. */
export const OUTER = -1;
export const KEY = -2;
export const VALUE = -3;

type ScopeMarker = Extract<Test, { op: 'member' }>;

/** Marks `condition` with `index`, which is `OUTER`, `KEY` or `VALUE`. */
export function markScope(index: number, condition: Condition): Condition {
  return typeof condition === 'boolean' ? condition : member(index, condition, false);
}

/** Creates the variable for a list item, or for a map key or value if `index` is `KEY` or `VALUE`. */
export function createLoopVariable(shape: Shape, path: string, index?: number): SymbolicValue {
  const test = (condition: Condition): Condition => (index === undefined ? condition : markScope(index, condition));
  return createValue({ kind: 'subject', shape, path, optional: false, test });
}

/** Replaces each marker with `index` in `condition` by the result of `replacer`. */
function replaceMarkers(condition: Condition, index: number, replacer: (marker: ScopeMarker) => Condition): Condition {
  if (typeof condition === 'boolean') return condition;
  if (condition.op === 'member') return condition.name === index ? replacer(condition) : condition;
  if (condition.op === 'not') return not(replaceMarkers(condition.of, index, replacer));
  if (condition.op !== 'and' && condition.op !== 'or' && condition.op !== 'one') return condition;
  const terms = condition.of.map((term) => replaceMarkers(term, index, replacer));
  if (terms.every((term, termIndex) => term === condition.of[termIndex])) return condition;
  return { and: all, or: any, one: exactlyOne }[condition.op](terms);
}

function findMarker(condition: Condition, index: number): ScopeMarker | undefined {
  let first: ScopeMarker | undefined;
  replaceMarkers(condition, index, (marker) => {
    first ??= marker;
    return marker;
  });
  return first;
}

/** Each split doubles the schema size. Outer conditions beyond this count become `UNKNOWN`. */
const MAX_SPLITS = 4;

/** Case-splits on each `OUTER` marker in `condition`, so that `build` receives conditions on the item only. */
function splitOnOuter(condition: Condition, build: (inner: Condition) => Condition, splitCount = 0): Condition {
  const outer = findMarker(condition, OUTER)?.of;
  if (outer === undefined) return build(condition);
  const assume = (replacer: (marker: ScopeMarker) => Condition): Condition =>
    splitOnOuter(replaceMarkers(condition, OUTER, replacer), build, splitCount + 1);
  if (splitCount === MAX_SPLITS) return assume(() => UNKNOWN);
  // Two inexact conditions can have the same key but different truth values, so splitting on one is unsound.
  if (typeof outer !== 'boolean' && !outer.exact)
    return assume((marker) =>
      isSame(marker.of, outer) ? (outer.hasUnknown ? UNKNOWN : UNKNOWN_IN_EDGE_CASE) : marker,
    );
  const assumeOuter = (holds: boolean): Condition => assume((marker) => (isSame(marker.of, outer) ? holds : marker));
  return choose(outer, assumeOuter(true), assumeOuter(false));
}

export function matchesEveryItem(list: Subject, condition: Condition): Condition {
  return splitOnOuter(condition, (inner) =>
    list.test(every('items', translateItemCondition(list.shape, inner, UNKNOWN_IN_EDGE_CASE))),
  );
}

/** JSON Schema tests map keys and values independently, so a `condition` that relates them is partly unknown. */
export function matchesEveryEntry(map: Subject, condition: Condition): Condition {
  const values = getUndeclaredFieldShape(map.shape);
  if (!values) return UNKNOWN;
  return splitOnOuter(condition, (inner) => {
    const projectEntry = (index: number, other: number): Condition =>
      replaceMarkers(
        replaceMarkers(inner, other, () => UNKNOWN),
        index,
        (marker) => marker.of,
      );
    const [keyMarker, valueMarker] = [findMarker(inner, KEY), findMarker(inner, VALUE)];
    const hasNull = isNullPruned(values) && some('values', among([null]));
    const keys = !keyMarker || or(every('keys', projectEntry(KEY, VALUE)), and(hasNull, UNKNOWN_IN_EDGE_CASE));
    const rest =
      (keyMarker && !valueMarker) || translateMapValueCondition(values, projectEntry(VALUE, KEY), UNKNOWN_IN_EDGE_CASE);
    return map.test(and(keys, rest, !(keyMarker && valueMarker) || or(hasMaxSize('object', 0), UNKNOWN)));
  });
}

/**
 * Draft-07 has no `maxContains`, so "at most one item matches" is unrolled per index: if item 0 matches, no later item
 * does; if item 1 matches, no later item does; and so on. The result is exact if `maxItems` is at most this value.
 */
const MAX_EXACT_LIST_LENGTH = 8;
/** For longer lists, the number of leading indexes to unroll. A pair of matches after them is not detected. */
const LONG_LIST_INDEX_COUNT = 3;
/** Each unrolled index contains the predicate twice, so a larger predicate is unrolled for index 0 only. */
const MAX_UNROLLED_TEST_SIZE = 8;

const isShortList = (list: Subject): boolean => list.shape.maxItems <= MAX_EXACT_LIST_LENGTH;

function matchesAtMostOneItem(list: Subject, predicate: Condition): Condition {
  const isLarge = typeof predicate !== 'boolean' && predicate.size > MAX_UNROLLED_TEST_SIZE;
  const indexCount = isShortList(list) ? Math.max(list.shape.maxItems - 1, 0) : isLarge ? 1 : LONG_LIST_INDEX_COUNT;
  return splitOnOuter(predicate, (inner) => {
    const isNonMatching = not(translateItemCondition(list.shape, inner, UNKNOWN_IN_EDGE_CASE));
    const hasNoLaterMatch = (index: number): Condition =>
      or(member(index, isNonMatching, true), every('items', isNonMatching, index + 1));
    const rest =
      isShortList(list) || or(every('items', isNonMatching, indexCount), hasMaxSize('array', indexCount + 1), UNKNOWN);
    return list.test(all([...Array.from({ length: indexCount }, (_, index) => hasNoLaterMatch(index)), rest]));
  });
}

/** Returns the number of items of `list` that satisfy `predicate`. */
export function countMatchingItems(list: Subject, predicate: Condition): Count {
  return createCount((count) => {
    if (count === 1) return not(matchesEveryItem(list, not(predicate)));
    return and(
      not(matchesAtMostOneItem(list, predicate)),
      count === 2 || and(list.test(not(hasMaxSize('array', count - 1))), UNKNOWN),
    );
  });
}
