/** Evaluates the CEL rules of a value, as `cel.Validator.validateExpressions` does. */

import { Optional } from '@marcbachmann/cel-js';
import type { Outcome, Program, Variables } from '../cel/evaluate/program.ts';
import { loadProgram } from '../cel/evaluate/program.ts';
import { CelValueConverter } from '../cel/evaluate/values.ts';
import type { FieldFinding, WarningCode } from '../finding.ts';
import type { Json } from '../json.ts';
import { LIMITS } from '../limits.ts';
import type { LinkedPath } from '../path.ts';
import { flattenLinkedPath } from '../path.ts';
import type { Rule, Shape } from '../shape/shape.ts';
import { getRuleMessage } from '../shape/shape.ts';
import { toSingleLine } from '../text.ts';

export interface RuleFailure {
  finding: FieldFinding;
  /** True if the failure is discarded when the value is unchanged. False for transition rules and evaluation errors. */
  ratchets: boolean;
}

/** Parses the `fieldPath` of a rule: `.a['b.c']` becomes `['a', 'b.c']`. */
export function parseFieldPath(fieldPath = ''): string[] {
  return Array.from(
    fieldPath.matchAll(/\.([^.[]+)|\['((?:\\.|[^'\\])*)'\]/g),
    ([, name, quoted = '']) => name ?? quoted.replace(/\\(.)/g, '$1'),
  );
}

/** Evaluates the rules of one manifest. They share a cache of converted values and a step budget. */
export class RuleRunner {
  readonly warnings: FieldFinding<WarningCode>[] = [];
  readonly values = new CelValueConverter();
  private stepCount = 0;

  /** Evaluates `shape.rules` on `value`. Omits failures caused by `priorFindings`, the findings within `value`. */
  run(
    shape: Shape,
    value: Json,
    old: Json | undefined,
    location: LinkedPath | undefined,
    priorFindings: FieldFinding[],
  ): RuleFailure[] {
    const failures: RuleFailure[] = [];
    const self = this.values.convertValue(value, shape);
    const hasOld = old !== undefined && old !== null;
    const oldSelf = hasOld ? this.values.convertValue(old, shape) : undefined;
    for (const rule of shape.rules) {
      // The exhausted step budget is already reported. Like the server, skip the remaining rules.
      if (this.stepCount > LIMITS.manifestSteps) break;
      const program = loadProgram(rule.rule);
      if (typeof program === 'string') {
        const message = `the rule ${toSingleLine(rule.rule).slice(0, 300)} was not run: ${program}`;
        this.warnings.push({ path: flattenLinkedPath(location), code: 'rule-not-run', message });
        continue;
      }
      if (program.usesOldSelf && !hasOld && !rule.optionalOldSelf) continue;
      const variables = {
        self,
        oldSelf: rule.optionalOldSelf ? (hasOld ? Optional.of(oldSelf) : Optional.none()) : oldSelf,
      };
      const { value: result, error } = this.evaluate(program, variables);
      if (result === true) continue;
      const rulePath = flattenLinkedPath(location);
      if (isCausedByPriorFinding(rule, error, priorFindings, rulePath.length)) continue;
      const message = error
        ? `${getRuleMessage(rule)} (evaluation error: ${error})`
        : this.formatMessage(rule, { self, oldSelf });
      const path = [...rulePath, ...parseFieldPath(error ? '' : rule.fieldPath)];
      const source = { rule: rule.rule, path: rulePath };
      failures.push({ finding: { path, code: 'rule', message, source }, ratchets: !error && !program.usesOldSelf });
    }
    return failures;
  }

  evaluate(program: Program, variables: Variables): Outcome {
    const limit = Math.min(LIMITS.evaluationSteps, LIMITS.manifestSteps - this.stepCount);
    const { result, steps } = program.run(variables, limit);
    if (steps <= limit) {
      this.stepCount += steps;
      return result;
    }
    this.stepCount = Infinity;
    return {
      error: `exceeded the limit of ${LIMITS.evaluationSteps} steps per rule or ${LIMITS.manifestSteps} per manifest`,
    };
  }

  /** Evaluates `messageExpression`, or else uses `message`. */
  private formatMessage(rule: Rule, variables: Variables): string {
    const program = rule.messageExpression ? loadProgram(rule.messageExpression) : undefined;
    const text = typeof program === 'object' ? this.evaluate(program, variables).value : undefined;
    return readEvaluatedMessage(text) ?? getRuleMessage(rule);
  }
}

const MAX_MESSAGE_LENGTH = 5 * 1024;

/** Returns `value`, the result of a `messageExpression`, unless it is not a string or is blank, overlong or multi-line. */
export function readEvaluatedMessage(value: unknown): string | undefined {
  const line = typeof value === 'string' ? value.trim() : '';
  return line !== '' && line.length <= MAX_MESSAGE_LENGTH && !line.includes('\n') ? line : undefined;
}

/** Returns true if `rule` references a field with a type finding, or raised `error` and references an invalid one. */
function isCausedByPriorFinding(
  { rule }: Rule,
  error: string | undefined,
  priorFindings: FieldFinding[],
  depth: number,
): boolean {
  const isRead = (step: string | number): boolean => typeof step === 'number' || rule.includes(step);
  return priorFindings.some(
    ({ code, path }) => (code === 'type' || (error && code !== 'rule')) && path.slice(depth).every(isRead),
  );
}
