/**
 * Proves that a new condition is true for every previously valid manifest.
 *
 * For example, a release adds the field `weight` and the rule `!has(self.weight) || has(self.size)`. No previously
 * valid manifest has `weight`, so the rule simplifies to `true || has(self.size)` and is not breaking.
 */

import { resolveUnknowns } from '../core/condition/approximation.ts';
import { evaluateCondition } from '../core/condition/evaluation.ts';
import type { Condition } from '../core/condition/logic.ts';
import { all, any, every, exactlyOne, isSame, member, not, or, unlessNull } from '../core/condition/logic.ts';
import { hasPlainEnum } from '../core/shape/content.ts';
import type { Shape } from '../core/shape/shape.ts';
import { getFieldShape, getItemShape, getUndeclaredFieldShape } from '../core/shape/shape.ts';

/** Simplifies `condition`, assuming that the value has only the fields and enum values that `oldShape` allows. */
function simplifyCondition(oldShape: Shape, condition: Condition): Condition {
  if (typeof condition === 'boolean') return condition;
  const simplifyTerms = (terms: Condition[]): Condition[] => terms.map((term) => simplifyCondition(oldShape, term));
  switch (condition.op) {
    case 'and':
      return all(simplifyTerms(condition.of));
    case 'or':
      return any(simplifyTerms(condition.of));
    case 'one':
      return exactlyOne(simplifyTerms(condition.of));
    case 'not':
      return not(simplifyCondition(oldShape, condition.of));
    case 'null':
      return unlessNull(simplifyCondition(oldShape, condition.of), condition.otherwise, condition.type);
    case 'member': {
      const { name, of, otherwise } = condition;
      const child = typeof name === 'number' ? getItemShape(oldShape) : getFieldShape(oldShape, name);
      return child ? member(name, simplifyCondition(child, of), otherwise) : otherwise;
    }
    case 'every': {
      const { over, of, from } = condition;
      const child =
        over === 'items'
          ? getItemShape(oldShape)
          : over === 'values' && oldShape.fields.size === 0 && getUndeclaredFieldShape(oldShape);
      return child ? every(over, simplifyCondition(child, of), from) : condition;
    }
    default: {
      const outcomes = new Set(
        hasPlainEnum(oldShape) ? oldShape.enum?.map((value) => evaluateCondition(condition, value)) : [],
      );
      return outcomes.size === 1 ? all([...outcomes]) : condition;
    }
  }
}

/** Returns true if `oldShape` and `assumptions` provably imply `condition`. False means only that no proof was found. */
export function isImplied(condition: Condition, oldShape: Shape, assumptions: readonly Condition[]): boolean {
  const conclusion = resolveUnknowns(simplifyCondition(oldShape, condition), false);
  const premises = assumptions.map((assumption) => resolveUnknowns(simplifyCondition(oldShape, assumption)));
  return premises.some((premise) => isSame(premise, conclusion)) || or(not(all(premises)), conclusion) === true;
}
