import { formatKeywordError, formatNotKeywordError } from '../error-messages.ts';
import type { Json } from '../json.ts';
import { evaluateCondition } from './evaluation.ts';
import type { Condition } from './logic.ts';
import { among, isSame } from './logic.ts';

const NOT_ALLOWED = 'is not allowed';

/**
 * Returns the error messages for `value`, or [] unless `condition` is false. It must apply to the value itself,
 * like the constraints of a shape. The subcondition `except` is skipped, because the caller reports it.
 */
export function explainFailure(condition: Condition, value: Json, except?: Condition): string[] {
  if (condition === except || evaluateCondition(condition, value) !== false) return [];
  if (typeof condition === 'boolean') return [NOT_ALLOWED];
  switch (condition.op) {
    case 'and':
      return condition.of.flatMap((term) => explainFailure(term, value, except));
    case 'or': {
      // Omit the alternative that the value is the empty string.
      const terms = condition.of.filter((term) => !isSame(term, among([''])));
      return [[...new Set(terms.flatMap((term) => explainFailure(term, value).slice(0, 1)))].join(', or ')];
    }
    case 'keyword':
      return [formatKeywordError(Object.keys(condition.schema)[0] as string, condition.schema, value)];
    case 'values':
      return [
        condition.negated
          ? formatNotKeywordError({ enum: condition.values })
          : formatKeywordError('enum', { enum: condition.values }, value),
      ];
    case 'not':
      return [formatNotKeywordError(condition.of.op === 'keyword' ? condition.of.schema : undefined)];
    default:
      return [NOT_ALLOWED];
  }
}
