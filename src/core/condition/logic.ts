/**
 * Conditions on an unprocessed manifest value: the intermediate representation of CEL rules, junctors and formats.
 *
 *   "mode is 'On', and rate is set"    and(member('mode', among(['On']), false), member('rate', true, false))
 *
 * The builders simplify their result: `and(x, true)` is `x`, and two tests of the same field are merged.
 *
 * The logic is three-valued: `UNKNOWN` represents what JSON Schema cannot express. As in SQL, `not(UNKNOWN)` is
 * `UNKNOWN`, `and(false, UNKNOWN)` is false, and `or(true, UNKNOWN)` is true. `resolveUnknowns` eliminates it last.
 */

import { type Json, type JsonObject, toCanonicalJson } from '../json.ts';
import { LIMITS } from '../limits.ts';

export type Condition = boolean | Test;

/** The collection that `every` quantifies over. */
export type Members = 'items' | 'values' | 'keys';

type Operation =
  | { op: 'unknown' }
  | { op: 'and' | 'or' | 'one'; of: Test[] }
  | { op: 'not'; of: Test }
  | { op: 'values'; values: Json[]; negated: boolean }
  | { op: 'keyword'; schema: JsonObject; holds(value: Json): boolean }
  | { op: 'null'; of: Condition; otherwise: Condition; type: string | undefined }
  | { op: 'member'; name: string | number; of: Condition; otherwise: Condition }
  | { op: 'every'; over: Members; from: number; of: Condition };

export type Test = Operation & {
  /** Equal for structurally equal tests. */
  key: string;
  /** The approximate number of subschemas in its JSON Schema form. */
  size: number;
  /** True if it contains no unknown of either kind. */
  exact: boolean;
  /** True if it contains `UNKNOWN`. `UNKNOWN_IN_EDGE_CASE` is ignored. */
  hasUnknown: boolean;
  /** The cached result of `not`. */
  negation?: Condition;
};

export class ConditionTooLargeError extends Error {}

const getKey = (condition: Condition): string => (typeof condition === 'boolean' ? String(condition) : condition.key);

export const isSame = (a: Condition, b: Condition): boolean => getKey(a) === getKey(b);

export const isExact = (condition: Condition): boolean => typeof condition === 'boolean' || condition.exact;

export const hasUnknown = (condition: Condition): boolean => typeof condition !== 'boolean' && condition.hasUnknown;

/** `label` distinguishes the test from others with the same `parts`. Throws above `LIMITS.conditionSize`. */
function createTest(operation: Operation, label: string, parts: readonly Condition[] = []): Test {
  // A long pattern or value list adds to the size in proportion to its length.
  let size = 1 + Math.min(Math.floor(label.length / 100), 500);
  let exact = operation.op !== 'unknown';
  let hasUnknown = label === 'unknown';
  let key = `${label}(`;
  for (const part of parts) {
    key += `${getKey(part)},`;
    if (typeof part === 'boolean') continue;
    size += part.size;
    exact &&= part.exact;
    hasUnknown ||= part.hasUnknown;
  }
  if (size > LIMITS.conditionSize) throw new ConditionTooLargeError();
  // Every test has the same properties in the same order, which keeps property access monomorphic in V8.
  const { op, of, name, otherwise, type, values, negated, over, from, schema, holds } = operation as Record<
    string,
    unknown
  >;
  key += ')';
  return {
    op,
    of,
    name,
    otherwise,
    type,
    values,
    negated,
    over,
    from,
    schema,
    holds,
    key,
    size,
    exact,
    hasUnknown,
    negation: undefined,
  } as unknown as Test;
}

/** A condition that JSON Schema cannot express. */
export const UNKNOWN: Test = createTest({ op: 'unknown' }, 'unknown');

/**
 * An unknown that applies only to a manifest with a null map value or list item, or with a generated name.
 * A rule with no other unknown is reported as enforced.
 */
export const UNKNOWN_IN_EDGE_CASE: Test = createTest({ op: 'unknown' }, 'edge case');

/** A test for JSON Schema keywords without subschemas. `holds` must agree with a validator on `schema`. */
export function keyword(schema: JsonObject, holds: (value: Json) => boolean): Test {
  return createTest({ op: 'keyword', schema, holds }, JSON.stringify(schema));
}

/** Tests that the value is one of `values`, or none of them if `negated` is true. */
export function among(values: readonly Json[], negated = false): Condition {
  const distinct = new Map(values.map((value) => [toCanonicalJson(value), value]));
  if (distinct.size === 0) return negated;
  return createTest({ op: 'values', values: [...distinct.values()], negated }, `${negated}[${[...distinct.keys()]}]`);
}

/**
 * Tests `of` on a non-null value, and yields `otherwise` (a constant or an unknown) for null.
 * `type`, if given, is the type of every non-null value, which allows a shorter schema.
 */
export function unlessNull(of: Condition, otherwise: Condition, type?: string): Condition {
  return of === otherwise ? of : createTest({ op: 'null', of, otherwise, type }, 'null', [of, otherwise]);
}

/** Tests `of` on the field or item `name`, and yields `otherwise` (a constant or an unknown) if it is missing. */
export function member(name: string | number, of: Condition, otherwise: Condition): Condition {
  return of === otherwise
    ? of
    : createTest({ op: 'member', name, of, otherwise }, JSON.stringify(name), [of, otherwise]);
}

/** Tests `of` on all items, values or keys. `from` is the index of the first array item to test. */
export function every(over: Members, of: Condition, from = 0): Condition {
  return of === true || createTest({ op: 'every', over, from, of }, `${over}${from}`, [of]);
}

export function some(over: Members, of: Condition): Condition {
  return not(every(over, not(of)));
}

export function not(condition: Condition): Condition {
  if (typeof condition === 'boolean') return !condition;
  condition.negation ??= computeNegation(condition);
  return condition.negation;
}

function computeNegation(condition: Test): Condition {
  switch (condition.op) {
    case 'unknown':
      return condition;
    case 'not':
      return condition.of;
    case 'and':
      return any(condition.of.map(not));
    case 'or':
      return all(condition.of.map(not));
    case 'values':
      return among(condition.values, !condition.negated);
    case 'null':
      return unlessNull(not(condition.of), not(condition.otherwise), condition.type);
    case 'member':
      return member(condition.name, not(condition.of), not(condition.otherwise));
    default:
      return createTest({ op: 'not', of: condition }, 'not', [condition]);
  }
}

export const all = (conditions: readonly Condition[]): Condition => joinConditions('and', conditions);
export const any = (conditions: readonly Condition[]): Condition => joinConditions('or', conditions);
export const and = (...conditions: Condition[]): Condition => joinConditions('and', conditions);
export const or = (...conditions: Condition[]): Condition => joinConditions('or', conditions);

/** `condition ? then : otherwise`. */
export function choose(condition: Condition, then: Condition, otherwise: Condition): Condition {
  if (isSame(then, otherwise)) return then;
  return or(and(condition, then), and(not(condition), otherwise));
}

/** Terms of an `and` or `or` with the same merge key, such as two tests of one field, are merged into one. */
function getMergeKey(term: Test, op: 'and' | 'or'): string {
  if (term.op === 'member') return `${typeof term.name} ${term.name}`;
  if (term.op === 'every' && op === 'and') return `every ${term.over} ${term.from}`;
  return term.op === 'null' || term.op === 'values' ? term.op : term.key;
}

function joinConditions(op: 'and' | 'or', conditions: readonly Condition[]): Condition {
  const absorbingValue = op === 'or';
  let lastTerm: Condition = !absorbingValue;
  let count = 0;
  for (const condition of conditions) {
    if (condition === absorbingValue) return absorbingValue;
    if (typeof condition === 'boolean' || condition === lastTerm) continue;
    lastTerm = condition;
    count++;
  }
  if (count <= 1) return lastTerm;

  const groups = groupByMergeKey(op, conditions);
  const terms: Condition[] = [];
  for (const group of groups) terms.push(group.length === 1 ? group[0] : mergeTerms(op, group));
  const isFullyMerged = terms.length > 1 && !terms.includes(true) && !terms.includes(false);
  return isFullyMerged ? eliminateComplements(op, terms as Test[]) : joinConditions(op, terms);
}

function groupByMergeKey(op: 'and' | 'or', conditions: readonly Condition[]): Iterable<[Test, ...Test[]]> {
  const groups = new Map<string, [Test, ...Test[]]>();
  for (const condition of conditions) {
    if (typeof condition === 'boolean') continue;
    for (const term of condition.op === op ? condition.of : [condition]) {
      const name = getMergeKey(term, op);
      const group = groups.get(name);
      if (group) group.push(term);
      else groups.set(name, [term]);
    }
  }
  return groups.values();
}

/** Applies the complement laws: `a || (!a && b)` becomes `a || b`, and `a || !a` true. Dually for `&&`. */
function eliminateComplements(op: 'and' | 'or', terms: Test[]): Condition {
  const dual = op === 'or' ? 'and' : 'or';
  // Any other test has the same merge key as its negation, so `mergeTerms` has already handled it.
  if (!terms.some((term) => term.op === dual || term.op === 'not')) return createTest({ op, of: terms }, op, terms);
  const complementKeys = new Set<string>();
  for (const term of terms) if (term.exact && term.op !== dual) complementKeys.add(getKey(not(term)));
  for (const [index, term] of terms.entries()) {
    if (complementKeys.has(term.key)) return op === 'or';
    if (term.op !== dual) continue;
    const rest = term.of.filter((part) => !complementKeys.has(part.key));
    if (rest.length < term.of.length)
      return joinConditions(op, (terms as Condition[]).with(index, joinConditions(dual, rest)));
  }
  return createTest({ op, of: terms }, op, terms);
}

function mergeTerms(op: 'and' | 'or', group: [Test, ...Test[]]): Condition {
  const [first] = group;
  const joinParts = (part: 'of' | 'otherwise'): Condition => {
    const parts = (group as Extract<Test, { op: 'member' }>[]).map((term) => term[part]);
    return joinConditions(op, parts);
  };
  switch (first.op) {
    case 'member':
      return member(first.name, joinParts('of'), joinParts('otherwise'));
    case 'null':
      return unlessNull(joinParts('of'), joinParts('otherwise'), first.type);
    case 'every':
      return op === 'and' ? every(first.over, joinParts('of'), first.from) : first;
    case 'values':
      return mergeValueSets(op, group as Extract<Test, { op: 'values' }>[]);
    default:
      return first;
  }
}

/** Returns the intersection (`and`) or union (`or`) of `sets`, each of which may be a complement. */
function mergeValueSets(op: 'and' | 'or', sets: Extract<Test, { op: 'values' }>[]): Condition {
  const quantifier = op === 'and' ? 'every' : 'some';
  const members = sets.map(({ values, negated }) => ({ keys: new Set(values.map(toCanonicalJson)), negated }));
  const holds = (key: string): boolean => members[quantifier](({ keys, negated }) => keys.has(key) !== negated);
  // '' is not the canonical JSON of any value, so it represents the values that no set lists.
  const unlisted = holds('');
  const listed = sets.flatMap(({ values }) => values).filter((value) => holds(toCanonicalJson(value)) !== unlisted);
  return among(listed, unlisted);
}

export function exactlyOne(conditions: readonly Condition[]): Condition {
  const terms = conditions.filter((condition) => typeof condition !== 'boolean');
  const trueCount = conditions.filter((condition) => condition === true).length;
  if (trueCount > 0) return trueCount === 1 && not(any(terms));
  return terms.length <= 1 ? any(terms) : createTest({ op: 'one', of: terms }, 'one', terms);
}
