/**
 * A symbolic value represents an expression over all manifests: a list of mutually exclusive cases, each guarded by a
 * condition on the manifest. If no guard holds, the expression evaluates to an error.
 *
 * `self.size > 1` has two cases:
 *
 *   size is set and size > 1     the constant true
 *   size is set and size <= 1    the constant false
 *
 * A manifest without `size` satisfies neither guard, so it fails the rule, as it does on the API server.
 */

import { among, and, any, type Condition, ConditionTooLargeError, not, UNKNOWN } from '../../condition/logic.ts';
import type { Shape } from '../../shape/shape.ts';

export type Constant = string | number | boolean | null;

/** A reference to a value in the manifest. */
export interface Subject {
  kind: 'subject';
  shape: Shape;
  /** Equal for subjects that refer to the same value. */
  path: string;
  /** True if selected with `.?`: selecting an absent field then yields `optional.none()` instead of an error. */
  optional: boolean;
  /** Returns the condition that the value is present and satisfies `condition`. */
  test(condition: Condition): Condition;
}

/** A string in the manifest, or one segment of its `split` result. */
export interface Text {
  kind: 'text';
  subject: Subject;
  /** `last` marks the final segment of a `split` with a limit, which may contain separators. */
  segment?: { separator: string; index: number; last: boolean };
  /** Set by `lowerAscii` and `upperAscii`. */
  letterCase?: 'lower' | 'upper';
}

/** A non-negative integer, such as a size. */
export interface Count {
  kind: 'count';
  /** Returns the condition that `min <= count <= max`. */
  between(min: number, max: number): Condition;
  /** If set, the count is the number of these conditions that hold. */
  terms?: Condition[];
}

/** The abstract value of an expression in one case. */
export type Atom =
  | Subject
  | Text
  | Count
  | { kind: 'constant'; value: Constant }
  | { kind: 'list'; items: SymbolicValue[] }
  | { kind: 'map'; keys: SymbolicValue[] }
  /** The result of `filter`: the items of `list` that satisfy `predicate`. Without `list`, only `size` is known. */
  | { kind: 'filtered'; size: Count; list?: Subject; predicate?: Condition }
  /** The result of `map`. `itemResult` is the value of the body for an arbitrary item. */
  | { kind: 'mapped'; list: Subject; itemResult: SymbolicValue }
  /** The result of `split`. */
  | { kind: 'segments'; subject: Subject; separator: string; limit: number }
  /** The result of `url`, `ip`, `cidr` or `quantity`. */
  | { kind: 'parsed'; type: string; subject: Subject }
  /** A string or map that supports only an emptiness test and, optionally, comparison with a string constant. */
  | { kind: 'opaque'; isEmpty: Condition; equals?(text: string): Condition }
  | { kind: 'type'; name: string }
  /** A nonzero result of `%`. */
  | { kind: 'nonzero' }
  /** `optional.none()`. */
  | { kind: 'none' }
  /** Any value. `present` marks an optional that is known to have a value. */
  | { kind: 'unknown'; present?: boolean };

export interface Case {
  when: Condition;
  atom: Atom;
}

export type SymbolicValue = readonly Case[];

/** The conditions under which an expression is true and false. If neither holds, it is an error. */
export interface Truth {
  whenTrue: Condition;
  whenFalse: Condition;
}

export const ERROR: SymbolicValue = [];
export const NONE: SymbolicValue = [{ when: true, atom: { kind: 'none' } }];
/** Any value, or an error. */
export const ANY_VALUE: SymbolicValue = [{ when: UNKNOWN, atom: { kind: 'unknown' } }];

const MAX_CASES = 64;

/** Creates a symbolic value with a single case. */
export const createValue = (atom: Atom, when: Condition = true): SymbolicValue =>
  when === false ? ERROR : [{ when, atom }];
export const createConstant = (value: Constant): SymbolicValue => createValue({ kind: 'constant', value });

export function createBoolean({ whenTrue, whenFalse }: Truth): SymbolicValue {
  return [
    ...createValue({ kind: 'constant', value: true }, whenTrue),
    ...createValue({ kind: 'constant', value: false }, whenFalse),
  ];
}

/** Creates a boolean that is never an error: true if `condition` holds, and false otherwise. */
export const createTotalBoolean = (condition: Condition): SymbolicValue =>
  createBoolean({ whenTrue: condition, whenFalse: not(condition) });

export function getTruth(value: SymbolicValue): Truth {
  const getConditionFor = (expected: boolean): Condition =>
    any(
      value.map(({ when, atom }) => {
        if (atom.kind === 'constant') return atom.value === expected && when;
        return and(when, atom.kind === 'subject' ? atom.test(among([expected])) : UNKNOWN);
      }),
    );
  return { whenTrue: getConditionFor(true), whenFalse: getConditionFor(false) };
}

/** Returns the condition that `value` is not an error. */
export const isDefined = (value: SymbolicValue): Condition => any(value.map(({ when }) => when));

/** Returns a value that equals `value` if `condition` holds, and is an error otherwise. */
export function restrictValue(condition: Condition, value: SymbolicValue): SymbolicValue {
  if (condition === true) return value;
  const cases: Case[] = [];
  for (const { when, atom } of value) {
    const conjunction = and(condition, when);
    if (conjunction !== false) cases.push({ when: conjunction, atom });
  }
  return cases;
}

/** Merges the cases of mutually exclusive `values`. */
export function mergeCases(values: readonly SymbolicValue[]): SymbolicValue {
  if (values.length === 1) return values[0] as SymbolicValue;
  const groups = new Map<unknown, { atom: Atom; conditions: Condition[] }>();
  for (const { when, atom } of ERROR.concat(...values)) {
    let key: unknown = atom;
    if (atom.kind === 'constant') key = JSON.stringify(atom.value);
    else if (atom.kind === 'none' || (atom.kind === 'unknown' && !atom.present)) key = atom.kind;
    const group = groups.get(key);
    if (group) group.conditions.push(when);
    else groups.set(key, { atom, conditions: [when] });
  }
  if (groups.size > MAX_CASES) throw new ConditionTooLargeError();
  return [...groups.values()].map(({ atom, conditions }) => ({ when: any(conditions), atom }));
}

/** Calls `apply` on each case of `value` and merges the results. Errors propagate. */
export function mapCases(value: SymbolicValue, apply: (atom: Atom) => SymbolicValue): SymbolicValue {
  return mergeCases(value.map(({ when, atom }) => restrictValue(when, apply(atom))));
}

/** Returns the constant that `value` equals for every manifest, or undefined. */
export function getConstant(value: SymbolicValue | undefined): Constant | undefined {
  const onlyCase = value?.length === 1 ? value[0] : undefined;
  return onlyCase?.when === true && onlyCase.atom.kind === 'constant' ? onlyCase.atom.value : undefined;
}

/** Creates a count from `atLeast(n)`, the condition `count >= n`. It is called only with a finite `n >= 1`. */
export function createCount(atLeast: (count: number) => Condition): Count {
  const isAtLeast = (count: number): Condition => count <= 0 || (count < Infinity && atLeast(count));
  return { kind: 'count', between: (min, max) => and(isAtLeast(min), not(isAtLeast(max + 1))) };
}
