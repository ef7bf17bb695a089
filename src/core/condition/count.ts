import { LIMITS } from '../limits.ts';
import { all, and, any, type Condition, ConditionTooLargeError, exactlyOne, not, or } from './logic.ts';

/** Returns the condition that at least `min` and at most `max` of `conditions` hold. */
export function countBetween(conditions: readonly Condition[], min: number, max: number): Condition {
  const terms = conditions.filter((condition) => typeof condition !== 'boolean');
  if (terms.length > LIMITS.conditionSize) throw new ConditionTooLargeError();
  const trueCount = conditions.filter((condition) => condition === true).length;
  const [low, high] = [min - trueCount, max - trueCount];
  if (low === 1 && high === 1) return exactlyOne(terms);
  return low <= high && and(countAtLeast(terms, low), not(countAtLeast(terms, high + 1)));
}

function countAtLeast(terms: readonly Condition[], count: number): Condition {
  if (count <= 0 || count > terms.length) return count <= 0;
  if (count === 1) return any(terms);
  if (count === terms.length) return all(terms);
  if (count === 2) return and(any(terms), not(exactlyOne(terms)));
  const [first = false, ...rest] = terms;
  return or(and(first, countAtLeast(rest, count - 1)), countAtLeast(rest, count));
}
