import { countBetween } from './count.ts';
import { all, and, any, type Condition, every, exactlyOne, member, not, unlessNull } from './logic.ts';

/**
 * Eliminates the unknowns from `condition`. Returns an over-approximation if `upper` is true, and otherwise an
 * under-approximation: `and(a, UNKNOWN)` becomes `a` or false, respectively. `not` inverts the direction.
 */
export function resolveUnknowns(condition: Condition, upper = true): Condition {
  if (typeof condition === 'boolean' || condition.exact) return condition;
  const resolveTerm = (part: Condition): Condition => resolveUnknowns(part, upper);
  switch (condition.op) {
    case 'and':
      return all(condition.of.map(resolveTerm));
    case 'or':
      return any(condition.of.map(resolveTerm));
    case 'not':
      return not(resolveUnknowns(condition.of, !upper));
    case 'one': {
      const upperBounds = condition.of.map((term) => resolveUnknowns(term, true));
      const lowerBounds = condition.of.map((term) => resolveUnknowns(term, false));
      return upper
        ? and(any(upperBounds), countBetween(lowerBounds, 0, 1))
        : and(any(lowerBounds), exactlyOne(upperBounds));
    }
    case 'null':
      return unlessNull(resolveTerm(condition.of), resolveTerm(condition.otherwise), condition.type);
    case 'member':
      return member(condition.name, resolveTerm(condition.of), resolveTerm(condition.otherwise));
    case 'every':
      return every(condition.over, resolveTerm(condition.of), condition.from);
    default:
      return upper;
  }
}
