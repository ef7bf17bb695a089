import { containsJsonValue, getOwnProperty, isObject, type Json } from '../json.ts';
import { all, and, any, type Condition, exactlyOne, type Members, not, or } from './logic.ts';

function listMembers(value: Json, over: Members): Json[] {
  if (over === 'items') return Array.isArray(value) ? value : [];
  if (!isObject(value)) return [];
  return over === 'keys' ? Object.keys(value) : (Object.values(value) as Json[]);
}

/** Evaluates `condition` for a concrete `value`, such as a default. Returns true, false or an unknown. */
export function evaluateCondition(condition: Condition, value: Json): Condition {
  if (typeof condition === 'boolean') return condition;
  switch (condition.op) {
    case 'unknown':
      return condition;
    case 'and':
    case 'or': {
      // Short-circuits, because `validate` runs this for every value.
      const absorbingValue = condition.op === 'or';
      let result: Condition = !absorbingValue;
      for (const term of condition.of) {
        const outcome = evaluateCondition(term, value);
        if (outcome === absorbingValue) return outcome;
        if (typeof outcome !== 'boolean') result = absorbingValue ? or(result, outcome) : and(result, outcome);
      }
      return result;
    }
    case 'one': {
      const results = condition.of.map((term) => evaluateCondition(term, value));
      const one = exactlyOne(results);
      return typeof one === 'boolean' ? one : any(results.filter((result) => result !== true));
    }
    case 'not':
      return not(evaluateCondition(condition.of, value));
    case 'values':
      return containsJsonValue(condition.values, value) !== condition.negated;
    case 'keyword':
      return condition.holds(value);
    case 'null':
      return value === null ? condition.otherwise : evaluateCondition(condition.of, value);
    case 'member': {
      const memberValue =
        typeof value === 'object' && value
          ? getOwnProperty(value as Record<string, Json>, `${condition.name}`)
          : undefined;
      return memberValue === undefined ? condition.otherwise : evaluateCondition(condition.of, memberValue);
    }
    case 'every': {
      const members = listMembers(value, condition.over).slice(condition.from);
      return all(members.map((item) => evaluateCondition(condition.of, item)));
    }
  }
}
