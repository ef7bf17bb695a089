/**
 * Compiles one CEL rule to a condition that JSON Schema can test, and reports how completely it is enforced.
 *
 *   self.replicas > 0             enforced:   replicas is set, and is above 0
 *   self.min <= self.max          partial:    min and max are set, since reading a missing field is an error
 *   self.name == oldSelf.name     not-on-create
 *
 * The API server's counterpart is `cel.Validator.Validate` in apiextensions-apiserver.
 */

import { resolveUnknowns } from '../../condition/approximation.ts';
import {
  type Condition,
  ConditionTooLargeError,
  hasUnknown,
  isExact,
  UNKNOWN,
  unlessNull,
} from '../../condition/logic.ts';
import { LIMITS } from '../../limits.ts';
import type { Rule, Shape } from '../../shape/shape.ts';
import { getSourceText, parseRule, usesVariable } from '../syntax.ts';
import { Compiler } from './compiler.ts';
import { createValue, NONE } from './value.ts';

/** `not-on-create` marks a transition rule, or a rule under a `status` that the API server discards on create. */
export type RuleStatus = 'enforced' | 'partial' | 'unenforced' | 'not-on-create';

export interface RuleReport {
  /** The path of the field that declares the rule, such as `spec.ports[]`. Empty for the root. */
  path: string;
  rule: string;
  status: RuleStatus;
  /** The reason that the rule is not fully enforced. */
  reason?: string;
}

export interface CompiledRule extends Pick<RuleReport, 'status' | 'reason'> {
  /** Equivalent to the rule, with `UNKNOWN` for the parts that JSON Schema cannot express. */
  condition: Condition;
}

const createUnenforcedRule = (reason: string): CompiledRule => ({ condition: UNKNOWN, status: 'unenforced', reason });

export function compileRule(
  { rule, optionalOldSelf }: Pick<Rule, 'rule' | 'optionalOldSelf'>,
  shape: Shape,
): CompiledRule {
  if (rule.length > LIMITS.ruleLength)
    return createUnenforcedRule(`longer than the limit of ${LIMITS.ruleLength} characters`);
  try {
    const tree = parseRule(rule);
    if (typeof tree === 'string') return createUnenforcedRule(`does not parse: ${tree}`);
    if (!optionalOldSelf && usesVariable(tree, 'oldSelf')) return { condition: true, status: 'not-on-create' };

    const self = createValue({ kind: 'subject', shape, path: 'self', optional: false, test: (condition) => condition });
    const compiler = new Compiler();
    const { whenTrue: condition } = compiler.compileCondition(tree, new Map(Object.entries({ self, oldSelf: NONE })));
    const upperBound = resolveUnknowns(condition);
    // Throws if adding the null guard that the schema may need would exceed `LIMITS.conditionSize`.
    unlessNull(upperBound, true);
    if (isExact(condition) || (!hasUnknown(condition) && upperBound !== true)) return { condition, status: 'enforced' };
    const reason = `JSON Schema cannot express ${getSourceText(compiler.firstInexactNode ?? tree)}`;
    return { condition, status: upperBound === true ? 'unenforced' : 'partial', reason };
  } catch (error) {
    // A long operator chain can overflow the stack (a RangeError), in the parser too.
    if (!(error instanceof ConditionTooLargeError || error instanceof RangeError)) throw error;
    return createUnenforcedRule(`compiles to more than the limit of ${LIMITS.conditionSize} tests`);
  }
}
