/** Compiles CEL's binary operators on atoms. Unsupported operands yield undefined. */
import { type Bound, hasFactor, hasMaxSize, satisfiesBound } from '../../condition/keywords.ts';
import { among, and, any, type Condition, not, or, UNKNOWN } from '../../condition/logic.ts';
import { hasKeyCount, isEqualTo, isType } from '../../shape/observed.ts';
import { canHaveType, getItemShape, hasOnlyType, isMap } from '../../shape/shape.ts';
import { compileHas, countConditions } from './access.ts';
import { createLoopVariable, matchesEveryItem } from './quantifiers.ts';
import { isDecoded, matchesExactText } from './strings.ts';
import {
  ANY_VALUE,
  type Atom,
  type Constant,
  type Count,
  createBoolean,
  createConstant,
  createCount,
  createTotalBoolean,
  createValue,
  getConstant,
  getTruth,
  isDefined,
  mapCases,
  restrictValue,
  type Subject,
  type SymbolicValue,
} from './value.ts';

function getConstants(items: readonly SymbolicValue[]): Constant[] | undefined {
  const constants = items.map(getConstant).filter((value) => value !== undefined);
  return constants.length === items.length ? constants : undefined;
}

function compareSubject(subject: Subject, other: Atom): Condition | undefined {
  const { shape, test } = subject;
  if (isDecoded(shape)) return undefined;
  if (other.kind === 'constant') return other.value !== null && test(among([other.value]));
  if (other.kind === 'map' && other.keys.length === 0 && isMap(shape)) return test(hasKeyCount(shape, 0, 0));
  if (other.kind === 'list' && hasOnlyType(shape, 'array')) {
    const items = getConstants(other.items);
    if (items?.length === 0) return test(hasMaxSize('array', 0));
    // Equality of sets and map lists ignores item order.
    const isOrdered = items?.length === 1 || (shape.listType ?? 'atomic') === 'atomic';
    return items && isOrdered && !isDecoded(getItemShape(shape)) ? test(isEqualTo(shape, items)) : undefined;
  }
  if (other.kind !== 'subject') return undefined;
  if (other.path === subject.path) return true;
  const enumValues = hasOnlyType(shape, 'boolean') ? [true, false] : shape.enum;
  if (!enumValues || enumValues.length > 16 || enumValues.some((value) => typeof value === 'object')) return undefined;
  return any(enumValues.map((value) => and(test(among([value])), other.test(among([value])))));
}

function compareAtoms(left: Atom, right: Atom): Condition | undefined {
  const isNull = (atom: Atom): boolean => atom.kind === 'constant' && atom.value === null;
  if (left.kind === 'none' || right.kind === 'none')
    return isNull(left) || isNull(right) ? undefined : left.kind === right.kind;
  if (left.kind === 'subject') return compareSubject(left, right);
  if (left.kind === 'type' && right.kind === 'type') return left.name === right.name;
  if (left.kind === 'opaque' && right.kind === 'map' && right.keys.length === 0) return left.isEmpty;
  if (right.kind !== 'constant') return undefined;
  const { value } = right;
  if (left.kind === 'opaque' && typeof value === 'string')
    return value === '' ? left.isEmpty : and(not(left.isEmpty), left.equals?.(value) ?? UNKNOWN);
  if (left.kind === 'constant') return left.value === value;
  if (left.kind === 'nonzero' && value === 0) return false;
  if (left.kind === 'text' && typeof value === 'string') return matchesExactText(left, value);
  if (left.kind === 'count' && typeof value === 'number') return value >= 0 && left.between(value, value);
  return undefined;
}

export function compileEquals(left: Atom, right: Atom): SymbolicValue | undefined {
  const areEqual = compareAtoms(left, right) ?? compareAtoms(right, left);
  return areEqual === undefined ? undefined : createTotalBoolean(areEqual);
}

/** Compiles `low < high`, or `low <= high` if `orEqual` is true. */
export function compileLessThan(low: Atom, high: Atom, orEqual: boolean): SymbolicValue | undefined {
  const [limit, other, isUpper] = high.kind === 'constant' ? [high, low, true] : [low, high, false];
  if (limit.kind !== 'constant' || typeof limit.value !== 'number') return undefined;
  const { value } = limit;
  if (other.kind === 'constant' && typeof other.value === 'number') {
    return createTotalBoolean(other.value === value ? orEqual : other.value < value === isUpper);
  }
  if (other.kind === 'count') {
    if (!isUpper)
      return createTotalBoolean(other.between(orEqual ? Math.ceil(value) : Math.floor(value) + 1, Infinity));
    const max = orEqual ? Math.floor(value) : Math.ceil(value) - 1;
    return createTotalBoolean(max >= 0 && other.between(0, max));
  }
  if (other.kind !== 'subject' || !other.shape.types || !canHaveType(other.shape, 'integer')) return undefined;
  const testBound = (upper: boolean, inclusive: boolean): Condition => {
    const names: [Bound, Bound] = upper ? ['maximum', 'exclusiveMaximum'] : ['minimum', 'exclusiveMinimum'];
    return other.test(and(isType(other.shape, 'number'), satisfiesBound(names[inclusive ? 0 : 1], value)));
  };
  return createBoolean({ whenTrue: testBound(isUpper, orEqual), whenFalse: testBound(!isUpper, !orEqual) });
}

export function compileMembership(needle: Atom, haystack: Atom): SymbolicValue | undefined {
  if (haystack.kind === 'list' || haystack.kind === 'map') {
    const items = haystack.kind === 'list' ? haystack.items : haystack.keys;
    if (needle.kind === 'unknown') return undefined;
    const constants = getConstants(items);
    if (constants && needle.kind === 'subject' && !isDecoded(needle.shape))
      return createTotalBoolean(needle.test(among(constants)));
    let isComplete = true;
    const comparisons = items.map((item) =>
      mapCases(item, (atom) => {
        const areEqual = atom.kind === 'unknown' ? undefined : compileEquals(needle, atom);
        isComplete &&= areEqual !== undefined;
        return areEqual ?? [];
      }),
    );
    return isComplete ? createTotalBoolean(any(comparisons.map((value) => getTruth(value).whenTrue))) : undefined;
  }
  const list = haystack.kind === 'mapped' ? haystack.list : haystack;
  if (list.kind !== 'subject') return undefined;
  const { shape } = list;
  if (isMap(shape))
    return needle.kind === 'constant' && typeof needle.value === 'string' ? compileHas(list, needle.value) : undefined;
  if (!hasOnlyType(shape, 'array')) return undefined;
  // For a non-constant `needle`, the result is known only if the list is empty.
  if (needle.kind !== 'constant') return createTotalBoolean(and(not(list.test(hasMaxSize('array', 0))), UNKNOWN));
  const item: SymbolicValue =
    haystack.kind === 'mapped' ? haystack.itemResult : createLoopVariable(getItemShape(shape), 'item');
  const { whenTrue } = getTruth(mapCases(item, (atom) => compileEquals(needle, atom) ?? ANY_VALUE));
  return createTotalBoolean(not(matchesEveryItem(list, not(whenTrue))));
}

/**
 * Converts a value such as `has(self.a) ? 1 : 0` to a count of one condition. A sum of n such terms is then one count
 * of n conditions, instead of 2^n combinations of cases.
 */
export function asCount(value: SymbolicValue): SymbolicValue {
  const isBit = value.every(({ atom }) => atom.kind === 'constant' && (atom.value === 0 || atom.value === 1));
  if (!isBit || value.length < 2) return value;
  const caseOfOne = value.find(({ atom }) => atom.kind === 'constant' && atom.value === 1);
  return restrictValue(isDefined(value), createValue(countConditions([caseOfOne?.when ?? false])));
}

/** The largest `n` for which `a + b >= n` is expanded into every partition of `n` between `a` and `b`. */
const MAX_SUM = 8;

function addCounts(left: Count, right: Count): Count {
  if (left.terms && right.terms) return countConditions([...left.terms, ...right.terms]);
  return createCount((total) => {
    const testPartition = (leftCount: number): Condition =>
      and(left.between(leftCount, Infinity), right.between(total - leftCount, Infinity));
    if (total > MAX_SUM) return or(testPartition(0), testPartition(total), UNKNOWN);
    return any(Array.from({ length: total + 1 }, (_, leftCount) => testPartition(leftCount)));
  });
}

/** Nested loops can double a constant string or list at each level. Longer results are not compiled. */
const MAX_CONCATENATION_LENGTH = 1000;

const getLiteralLength = (atom: Atom): number =>
  atom.kind === 'list' ? atom.items.length : atom.kind === 'constant' ? String(atom.value).length : 0;

export function compileAddition(left: Atom, right: Atom): SymbolicValue | undefined {
  if (getLiteralLength(left) + getLiteralLength(right) > MAX_CONCATENATION_LENGTH) return undefined;
  if (left.kind === 'count' && right.kind === 'count') return createValue(addCounts(left, right));
  if (left.kind === 'list' && right.kind === 'list')
    return createValue({ kind: 'list', items: [...left.items, ...right.items] });
  if (left.kind === 'constant' && right.kind === 'count') return compileAddition(right, left);
  if (right.kind !== 'constant') return undefined;
  const { value } = right;
  if (left.kind === 'constant') {
    if (typeof left.value === 'string' && typeof value === 'string') return createConstant(left.value + value);
    return typeof left.value === 'number' && typeof value === 'number' ? createConstant(left.value + value) : undefined;
  }
  if (left.kind !== 'count' || typeof value !== 'number' || !Number.isInteger(value) || value < 0) return undefined;
  if (left.terms && value <= MAX_SUM)
    return createValue(countConditions([...left.terms, ...Array<Condition>(value).fill(true)]));
  return createValue({ kind: 'count', between: (min, max) => max >= value && left.between(min - value, max - value) });
}

/** Compiles `*` and `-` on constants, and `%` on an integer field, distinguishing only zero from nonzero. */
export function compileArithmetic(operator: string, left: Atom, right: Atom): SymbolicValue | undefined {
  if (right.kind !== 'constant' || typeof right.value !== 'number') return undefined;
  if (left.kind === 'constant' && typeof left.value === 'number' && (operator === '*' || operator === '-')) {
    const result = operator === '*' ? left.value * right.value : left.value - right.value;
    return Number.isSafeInteger(result) ? createConstant(result) : undefined;
  }
  if (operator !== '%' || right.value <= 0 || left.kind !== 'subject' || !hasOnlyType(left.shape, 'integer'))
    return undefined;
  const isDivisible = left.test(hasFactor(right.value));
  return [...restrictValue(isDivisible, createConstant(0)), ...createValue({ kind: 'nonzero' }, not(isDivisible))];
}
