/** Kubernetes' list library, and cel-go's `ext.Lists` and `ext.Sets`. */

import { chargeSteps } from '../budget.ts';
import type { CelValue } from '../values.ts';
import { asNumber, getIdentity, isCelEqual } from '../values.ts';
import { Duration } from './durations.ts';
import type { Library } from './library.ts';
import { checkInt, createOrderingOperators, throwEvaluationError } from './library.ts';
import { Timestamp } from './timestamps.ts';

/** Maps `value` to a primitive that JavaScript's `<` orders as CEL does. */
function getSortKey(value: CelValue): number | bigint | string {
  if (value instanceof Timestamp) return value.instant.epochNanoseconds;
  if (value instanceof Duration) return value.nanoseconds;
  if (typeof value === 'boolean') return Number(value);
  if (value instanceof Uint8Array) return Array.from(value, (byte) => String.fromCharCode(byte)).join('');
  return typeof value === 'string'
    ? value
    : (asNumber(value) ?? throwEvaluationError('list items are not of a comparable type'));
}

function compareValues(a: CelValue, b: CelValue): number {
  const [x, y] = [getSortKey(a), getSortKey(b)];
  if ((typeof x === 'string') !== (typeof y === 'string')) throwEvaluationError('list items have different types');
  return x < y ? -1 : Number(x > y);
}

/** Charges one step per item and returns `list`. */
function chargePerItem<T>(list: T[]): T[] {
  chargeSteps(list.length);
  return list;
}

function addValues(a: CelValue, b: CelValue): CelValue {
  if (typeof a === 'bigint' && typeof b === 'bigint') return checkInt(a + b);
  if (typeof a === 'number' && typeof b === 'number') return a + b;
  return a instanceof Duration && b instanceof Duration
    ? new Duration(a.nanoseconds + b.nanoseconds)
    : throwEvaluationError('sum() requires all ints, all doubles or all durations');
}

const createExtremumFinder =
  (sign: number) =>
  (list: CelValue[]): CelValue =>
    list.length === 0
      ? throwEvaluationError('min() and max() require a non-empty list')
      : chargePerItem(list).reduce((best, item) => (compareValues(item, best) === sign ? item : best));

const getIdentities = (list: CelValue[]): string[] => chargePerItem(list).map(getIdentity);

function containsAll(list: CelValue[], expected: CelValue[]): boolean {
  const present = new Set(getIdentities(list));
  return getIdentities(expected).every((identity) => present.has(identity));
}

function hasIntersection(list: CelValue[], other: CelValue[]): boolean {
  const present = new Set(getIdentities(list));
  return getIdentities(other).some((identity) => present.has(identity));
}

function createRange(length: bigint): bigint[] {
  if (length < 0) throwEvaluationError('lists.range() length must not be negative');
  chargeSteps(Number(length));
  return Array.from({ length: Number(length) }, (_, index) => BigInt(index));
}

const flattenList = (list: CelValue[], depth = 1n): CelValue[] =>
  depth < 0 ? throwEvaluationError('flatten() depth must not be negative') : chargePerItem(list.flat(Number(depth)));

export const LISTS: Library = {
  operators: createOrderingOperators('bytes', compareValues),
  functions: {
    'list.isSorted(): bool': (list: CelValue[]) =>
      chargePerItem(list).every((item, index) => index === 0 || compareValues(list[index - 1], item) <= 0),
    'list.sum(): dyn': (list: CelValue[]) => (list.length === 0 ? 0n : chargePerItem(list).reduce(addValues)),
    'list.min(): dyn': createExtremumFinder(-1),
    'list.max(): dyn': createExtremumFinder(1),
    'list.indexOf(dyn): int': (list: CelValue[], needle: CelValue) =>
      BigInt(chargePerItem(list).findIndex((item) => isCelEqual(item, needle))),
    'list.lastIndexOf(dyn): int': (list: CelValue[], needle: CelValue) =>
      BigInt(chargePerItem(list).findLastIndex((item) => isCelEqual(item, needle))),
    'list.slice(int, int): dyn': (list: CelValue[], start: bigint, end: bigint) =>
      start >= 0 && start <= end && end <= list.length
        ? chargePerItem(list.slice(Number(start), Number(end)))
        : throwEvaluationError('slice() indexes out of range'),
    'list.flatten(): dyn': flattenList,
    'list.flatten(int): dyn': flattenList,
    'list.distinct(): dyn': (list: CelValue[]) => [
      ...new Map(chargePerItem(list).map((item) => [getIdentity(item), item])).values(),
    ],
    'list.reverse(): dyn': (list: CelValue[]) => chargePerItem(list).toReversed(),
    'list.sort(): dyn': (list: CelValue[]) => chargePerItem(list).toSorted(compareValues),
    '_sortedPairs(list): dyn': (pairs: CelValue[][]) =>
      pairs.toSorted(([a], [b]) => compareValues(a, b)).map(([, item]) => item),
    'lists_range(int): dyn': createRange,
    'sets_contains(list, list): bool': containsAll,
    'sets_equivalent(list, list): bool': (a: CelValue[], b: CelValue[]) => containsAll(a, b) && containsAll(b, a),
    'sets_intersects(list, list): bool': hasIntersection,
  },
};
