/**
 * Compiles the rules of a built-in type. A rule applies to the values at a path, so it is first wrapped in that path:
 *
 *   ports.*.name    it != 'a'
 *
 *   !has(self.ports) || self.ports.all(key, each1, !has(each1.name) || [each1.name].all(it, it != 'a'))
 */

import { resolveUnknowns } from '../../condition/approximation.ts';
import type { BuiltInRule } from '../../definition/openapi/server-rules.ts';
import { formatPath } from '../../path.ts';
import { type Check, getFieldShape, type Shape } from '../../shape/shape.ts';
import { compileRule, type RuleStatus } from './rule.ts';

/** Returns CEL that applies `rule` to each value at `path` in `parent`, or undefined if `shape` has no such path. */
function wrapRuleInPath(shape: Shape | undefined, path: string[], parent: string, rule: string): string | undefined {
  const [segment, ...rest] = path;
  if (!shape || segment === undefined) return shape && `[${parent}].all(it, ${rule})`;
  const value = segment === '*' ? `each${rest.length}` : `${parent}.${segment}`;
  const body = wrapRuleInPath(shape.items?.shape ?? getFieldShape(shape, segment), rest, value, rule);
  return body && (segment === '*' ? `${parent}.all(key, ${value}, ${body})` : `(!has(${value}) || ${body})`);
}

/** Compiles the part that JSON Schema can express. Validators report the parent object, so `message` names the field. */
export function compileBuiltInRule(
  { rule, message, path, immutableExcept, isValidateOnly, oldSelf }: BuiltInRule,
  shape: Shape,
): Check & { status: RuleStatus } {
  const objectRule = immutableExcept || isValidateOnly ? undefined : wrapRuleInPath(shape, path, 'self', rule);
  const { condition, status } =
    objectRule === undefined
      ? ({ condition: true, status: immutableExcept ? 'not-on-create' : 'unenforced' } as const)
      : compileRule({ rule: objectRule, optionalOldSelf: oldSelf === 'optional' }, shape);
  const field = formatPath(path).replaceAll('["*"]', '[]');
  const dependsOn = shape.fields.get(path[0] ?? '')?.shape.default === undefined ? path[0] : undefined;
  return {
    condition: resolveUnknowns(condition),
    message: field ? `${field}: ${message}` : message,
    dependsOn,
    status,
  };
}

export const compileBuiltInRules = (shape: Shape): Check[] =>
  shape.builtInRules.map((rule) => compileBuiltInRule(rule, shape));
