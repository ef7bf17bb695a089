import { asList, asObject, getField, getOwnProperty, type Json, type JsonObject } from '../json.ts';

/** Returns the requirements of a LabelSelector, with `matchLabels` as expressions. */
export function listRequirements(selector: Json | undefined): { key: string; operator: string; values: Json[] }[] {
  const labels = Object.entries(asObject(getField(selector, 'matchLabels')));
  const expressions = asList(getField(selector, 'matchExpressions')).map(asObject);
  return [
    ...labels.map(([key, value = null]) => ({ key, operator: 'In', values: [value] })),
    ...expressions.map(({ key, operator, values }) => ({
      key: String(key),
      operator: String(operator),
      values: asList(values),
    })),
  ];
}

/** An absent or empty `selector` matches any `labels`. A key for which `isUnknown` holds meets any requirement. */
export function matchesSelector(
  selector: Json | undefined,
  labels: JsonObject,
  isUnknown?: (key: string) => boolean,
): boolean {
  return listRequirements(selector).every(({ key, operator, values }) => {
    const label = getOwnProperty(labels, key);
    const isPresent = label !== undefined && (operator.endsWith('In') ? values.includes(label) : true);
    return isUnknown?.(key) || isPresent === (operator === 'In' || operator === 'Exists');
  });
}
