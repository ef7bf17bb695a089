/**
 * Compiles CEL comprehensions: `all`, `exists`, `exists_one`, `filter` and `map`.
 *
 * The body is compiled once, for a symbolic item, and quantifiers.ts quantifies the result over the list:
 *
 *   self.tags.all(t, t != 'old')              { items: { not: { const: 'old' } } }
 *   self.tags.exists(t, t == 'new')           { contains: { const: 'new' } }
 *   [has(self.a), has(self.b)].exists_one(x, x)    a list literal is unrolled: oneOf a, b
 */

import { UNIQUE_ITEMS } from '../../condition/keywords.ts';
import { all, and, any, type Condition, not, or, UNKNOWN } from '../../condition/logic.ts';
import { createShape, getItemShape, getUndeclaredFieldShape, hasOnlyType, isMap } from '../../shape/shape.ts';
import { type Expression, getSourceText } from '../syntax.ts';
import { countConditions } from './access.ts';
import {
  countMatchingItems,
  createLoopVariable,
  KEY,
  markScope,
  matchesEveryEntry,
  matchesEveryItem,
  OUTER,
  VALUE,
} from './quantifiers.ts';
import { matchesEverySegment } from './strings.ts';
import {
  ANY_VALUE,
  type Atom,
  type Count,
  createBoolean,
  createCount,
  createTotalBoolean,
  createValue,
  getTruth,
  isDefined,
  restrictValue,
  type Subject,
  type SymbolicValue,
  type Truth,
} from './value.ts';

/** Variables by name. In a loop over a map's keys, the source text `map[key]` is bound too. */
export type Scope = ReadonlyMap<string, SymbolicValue>;

export interface Comprehension {
  macro: string;
  range: Expression;
  variables: string[];
  body: Expression;
  scope: Scope;
  compileExpression(node: Expression, scope: Scope): SymbolicValue;
}

export const MACROS: ReadonlySet<string> = new Set(['all', 'exists', 'exists_one', 'existsOne', 'filter', 'map']);

const STRING_SHAPE = createShape({ types: ['string'] });

/** Creates the scope of a loop body, with the conditions of all inherited bindings marked `OUTER`. */
function createLoopScope(scope: Scope, variables: string[]): Map<string, SymbolicValue> {
  const markAsOuter = (value: SymbolicValue): SymbolicValue =>
    value.flatMap(({ when, atom }) => {
      const outer = markScope(OUTER, when);
      if (atom.kind === 'subject')
        return createValue({ ...atom, test: (condition) => markScope(OUTER, atom.test(condition)) }, outer);
      return atom.kind === 'constant' || atom.kind === 'none'
        ? createValue(atom, outer)
        : restrictValue(outer, ANY_VALUE);
    });
  return new Map([...omitShadowedBindings(scope, variables)].map(([name, value]) => [name, markAsOuter(value)]));
}

/** Copies `scope` without the bindings that `variables` shadow, including each `map[key]` that references one. */
export function omitShadowedBindings(scope: Scope, variables: string[]): Map<string, SymbolicValue> {
  return new Map(
    [...scope].filter(([name]) => !name.split(/\W+/).some((identifier) => variables.includes(identifier))),
  );
}

/** Returns the result of `filter` or `exists_one` for `size` matching items. `defined` holds if no item errors. */
function createCountResult(
  macro: string,
  size: Count,
  defined: Condition,
  list?: Subject,
  predicate?: Condition,
): SymbolicValue {
  return restrictValue(
    defined,
    macro === 'filter'
      ? createValue({ kind: 'filtered', size, list, predicate })
      : createTotalBoolean(size.between(1, 1)),
  );
}

/** `all` and `exists` absorb errors as `&&` and `||` do; the counting macros do not. */
function applyQuantifier(
  macro: string,
  forAll: (condition: Condition) => Condition,
  { whenTrue, whenFalse }: Truth,
): Truth {
  if (macro === 'all') return { whenTrue: forAll(whenTrue), whenFalse: not(forAll(not(whenFalse))) };
  return { whenTrue: not(forAll(not(whenTrue))), whenFalse: forAll(whenFalse) };
}

function compileLiteralLoop(
  items: SymbolicValue[],
  { macro, variables, body, scope, compileExpression }: Comprehension,
): SymbolicValue {
  const results = items.map((item) =>
    getTruth(compileExpression(body, omitShadowedBindings(scope, variables).set(variables[0] ?? '', item))),
  );
  const [trueConditions, falseConditions] = [
    results.map(({ whenTrue }) => whenTrue),
    results.map(({ whenFalse }) => whenFalse),
  ];
  if (macro === 'all') return createBoolean({ whenTrue: all(trueConditions), whenFalse: any(falseConditions) });
  if (macro === 'exists') return createBoolean({ whenTrue: any(trueConditions), whenFalse: all(falseConditions) });
  return createCountResult(
    macro,
    countConditions(trueConditions),
    all(results.map(({ whenTrue, whenFalse }) => or(whenTrue, whenFalse))),
  );
}

/**
 * `self.all(a, self.exists_one(b, a.name == b.name))` is the CRD idiom for unique names. JSON Schema cannot compare
 * items, but the rule implies `uniqueItems` if the predicate is reflexive, because a duplicate item then matches twice.
 * Returns that implied condition, or true if the comprehension does not have this form.
 */
function inferUniqueItems(
  list: Subject,
  { range, variables, body, compileExpression }: Comprehension,
  scope: Scope,
): Condition {
  if (body.op !== 'rcall' || !/^exists_?[oO]ne$/.test(body.args[0])) return true;
  const [, inner, [name, predicate, ...extraOperands]] = body.args;
  const item = scope.get(variables[0] ?? '');
  const isRangeShadowed = getSourceText(range)
    .split(/\W+/)
    .some((identifier) => variables.includes(identifier));
  if (
    getSourceText(inner) !== getSourceText(range) ||
    isRangeShadowed ||
    name?.op !== 'id' ||
    !predicate ||
    extraOperands.length ||
    !item
  ) {
    return true;
  }
  const { whenFalse } = getTruth(
    compileExpression(predicate, omitShadowedBindings(scope, [name.args]).set(name.args, item)),
  );
  return or(list.test(UNIQUE_ITEMS), and(not(matchesEveryItem(list, not(whenFalse))), UNKNOWN));
}

function compileListLoop(list: Subject, filter: Condition, comprehension: Comprehension): SymbolicValue {
  const { macro, variables, body, compileExpression } = comprehension;
  const scope = createLoopScope(comprehension.scope, variables);
  if (variables.length === 2) scope.set(variables[0] ?? '', ANY_VALUE);
  scope.set(variables.at(-1) ?? '', createLoopVariable(getItemShape(list.shape), `item ${body.pos}`));
  const itemResult = compileExpression(body, scope);
  if (macro === 'map')
    return createValue({ kind: 'mapped', list, itemResult }, matchesEveryItem(list, isDefined(itemResult)));
  const result = getTruth(itemResult);
  const forAll = (condition: Condition): Condition => matchesEveryItem(list, or(not(filter), condition));
  if (macro === 'all' || macro === 'exists') {
    const { whenTrue, whenFalse } = applyQuantifier(macro, forAll, result);
    const distinct = macro !== 'all' || filter !== true || inferUniqueItems(list, comprehension, scope);
    return createBoolean({ whenTrue: and(whenTrue, distinct), whenFalse });
  }
  const predicate = and(filter, result.whenTrue);
  return createCountResult(
    macro,
    countMatchingItems(list, predicate),
    forAll(or(result.whenTrue, result.whenFalse)),
    list,
    predicate,
  );
}

function compileMapLoop(
  map: Subject,
  { macro, range, variables, body, scope, compileExpression }: Comprehension,
): SymbolicValue | undefined {
  const values = getUndeclaredFieldShape(map.shape);
  const [key = '', entry = `${getSourceText(range)}[${key}]`] = variables;
  if (!values) return undefined;
  const inner = createLoopScope(scope, variables)
    .set(key, createLoopVariable(STRING_SHAPE, `key ${body.pos}`, KEY))
    .set(entry, createLoopVariable(values, `value ${body.pos}`, VALUE));
  return compileStringLoop(macro, getTruth(compileExpression(body, inner)), (condition) =>
    matchesEveryEntry(map, condition),
  );
}

function compileSegmentLoop(
  segments: Extract<Atom, { kind: 'segments' }>,
  comprehension: Comprehension,
): SymbolicValue {
  const { macro, variables, body, scope, compileExpression } = comprehension;
  const inner = createLoopScope(scope, variables).set(
    variables[0] ?? '',
    createLoopVariable(STRING_SHAPE, `segment ${body.pos}`),
  );
  return compileStringLoop(macro, getTruth(compileExpression(body, inner)), (condition) =>
    matchesEverySegment(segments, condition),
  );
}

/** Quantifies over map keys or `split` segments, for which JSON Schema can test "all" and "any" but not a count. */
function compileStringLoop(macro: string, result: Truth, forAll: (condition: Condition) => Condition): SymbolicValue {
  if (macro === 'all' || macro === 'exists') return createBoolean(applyQuantifier(macro, forAll, result));
  const atLeast = (count: number): Condition => and(not(forAll(not(result.whenTrue))), count === 1 || UNKNOWN);
  return createCountResult(macro, createCount(atLeast), forAll(or(result.whenTrue, result.whenFalse)));
}

export function compileComprehension(range: Atom, comprehension: Comprehension): SymbolicValue | undefined {
  if (comprehension.macro === 'map' && !(range.kind === 'subject' && hasOnlyType(range.shape, 'array')))
    return undefined;
  if (range.kind === 'list' && comprehension.variables.length === 1)
    return compileLiteralLoop(range.items, comprehension);
  if (range.kind === 'segments' && comprehension.variables.length === 1)
    return compileSegmentLoop(range, comprehension);
  if (range.kind === 'filtered' && range.list)
    return compileListLoop(range.list, range.predicate ?? true, comprehension);
  if (range.kind !== 'subject') return undefined;
  if (hasOnlyType(range.shape, 'array')) return compileListLoop(range, true, comprehension);
  return isMap(range.shape) ? compileMapLoop(range, comprehension) : undefined;
}
