/** States the rules of a value, and passes each rule of a built-in type down to the field that it constrains. */

import { compileBuiltInRule } from '../cel/compile/built-in.ts';
import { compileRule, type RuleStatus } from '../cel/compile/rule.ts';
import type { BuiltInRule } from '../definition/openapi/server-rules.ts';
import { hasOnlyType, type Shape } from '../shape/shape.ts';

export interface FieldRule {
  /** True by itself of every valid value. For an upstream CEL rule it is the message, which may be absent. */
  statement: string | undefined;
  /** The source of an upstream CEL rule. */
  expression?: string;
  /** The fields of which the rule bounds how many are set. */
  members?: string[];
  /** Compiles the rule, so call it only for a rule that is displayed. */
  getStatus(): RuleStatus;
}

/** A rule of the values at `path`, relative to the current value. `*` is each list item or map value. */
export interface ScopedRule {
  path: readonly string[];
  /** `shape` is that of the values at `path`. */
  getStatement(shape: Shape): string;
  getStatus(): RuleStatus;
}

export function getBuiltInStatement(
  { statement, message, immutableExcept = [] }: Pick<BuiltInRule, 'statement' | 'message' | 'immutableExcept'>,
  shape: Shape,
): string {
  if (statement) return statement;
  if (immutableExcept.length > 0) return `${message}, except for ${immutableExcept.join(', ')}`;
  // The server drops such a field if it is false, so its rules apply only if it is true.
  return shape.presence === 'omitted' && hasOnlyType(shape, 'boolean') ? `if it is true, ${message}` : message;
}

export const listScopedRules = (shape: Shape): ScopedRule[] =>
  shape.builtInRules.map((rule) => ({
    path: rule.path,
    getStatement: (target) => getBuiltInStatement(rule, target),
    getStatus: () => (rule.oldSelf === 'required' ? 'not-on-create' : compileBuiltInRule(rule, shape).status),
  }));

export const selectFieldRules = (rules: readonly ScopedRule[], name: string): ScopedRule[] =>
  rules.filter(({ path }) => path[0] === name).map((rule) => ({ ...rule, path: rule.path.slice(1) }));

/** Returns the rules of a list's items or a map's values. A rule of one key gets that key as its condition. */
export const selectElementRules = (rules: readonly ScopedRule[]): ScopedRule[] =>
  rules.flatMap(({ path: [key, ...path], getStatement, getStatus }) => {
    const condition = key === '*' ? '' : `if its key is ${key}, `;
    return key === undefined
      ? []
      : { path, getStatement: (shape: Shape) => condition + getStatement(shape), getStatus };
  });

/** Returns the rules of a value that are not keywords. */
export function listRules({ shape, scopedRules }: { shape: Shape; scopedRules: readonly ScopedRule[] }): FieldRule[] {
  return [
    ...shape.checks.map(
      ({ message, union }): FieldRule => ({ statement: message, members: union?.members, getStatus: () => 'enforced' }),
    ),
    ...shape.serverChecks.map(({ message }): FieldRule => ({ statement: message, getStatus: () => 'unenforced' })),
    ...scopedRules
      .filter(({ path }) => path.length === 0)
      .map(({ getStatement, getStatus }) => ({ statement: getStatement(shape), getStatus })),
    ...shape.rules.map((rule) => ({
      statement: rule.message || undefined,
      expression: rule.rule.trim(),
      getStatus: () => compileRule(rule, shape).status,
    })),
  ];
}
