/** Error messages for values that fail a JSON Schema keyword. */

import { asList, asObject, isObject, type Json, type JsonObject } from './json.ts';
import { suggestClosestName } from './suggest.ts';
import { formatCount, formatTruncatedList } from './text.ts';

const TYPE_DESCRIPTIONS: Record<string, string> = {
  array: 'a list',
  boolean: 'true or false',
  integer: 'an integer',
  null: 'null',
  number: 'a number',
  object: 'a mapping',
  string: 'a string',
};

function describeValue(value: Json): string {
  if (Array.isArray(value)) return 'a list';
  if (isObject(value)) return 'a mapping';
  // Only the type is shown: a string may be a secret, and findings are written to logs.
  return value === null ? 'null' : `a ${typeof value}`;
}

function formatTypeError(types: string[], value: Json): string {
  const expected = types.length > 1 ? types.filter((type) => type !== 'null') : types;
  const actual = typeof value === 'number' && expected.includes('integer') ? 'a fraction' : describeValue(value);
  const hint = expected.includes('string') && ['number', 'boolean'].includes(typeof value) ? '; put it in quotes' : '';
  return `must be ${expected.map((type) => TYPE_DESCRIPTIONS[type]).join(' or ')}, not ${actual}${hint}`;
}

function formatEnumError(allowed: Json[], value: Json): string {
  const members = allowed.filter((member) => allowed.length === 1 || member !== null);
  const hint = typeof value === 'string' && members.length > 1 ? suggestClosestName(value, members.map(String)) : '';
  const literals = members.map((member) => JSON.stringify(member));
  return `must be ${members.length > 1 ? 'one of ' : ''}${formatTruncatedList(literals, 30)}${hint}`;
}

const BOUNDS: Record<string, string> = {
  minimum: 'at least',
  maximum: 'at most',
  exclusiveMinimum: 'more than',
  exclusiveMaximum: 'less than',
};
const UNITS: Record<string, string> = { Length: 'character', Items: 'item', Properties: 'field' };

/** The message for a `value` that fails `keyword` of `schema`. */
export function formatKeywordError(keyword: string, schema: JsonObject, value: Json): string {
  const argument = schema[keyword];
  const [, bound, unit = ''] = /^(min|max)(Length|Items|Properties)$/.exec(keyword) ?? [];
  if (bound)
    return `must have ${bound === 'min' ? 'at least' : 'at most'} ${formatCount(Number(argument), UNITS[unit] ?? '')}`;
  if (keyword in BOUNDS) return `must be ${BOUNDS[keyword]} ${argument}`;
  switch (keyword) {
    case 'type':
      return formatTypeError(asList(argument).map(String), value);
    case 'enum':
      return formatEnumError(asList(argument), value);
    case 'const':
      return formatEnumError([argument ?? null], value);
    case 'pattern':
      return String(schema.patternErrorMessage ?? `must match ${argument}`);
    case 'multipleOf':
      return `must be a multiple of ${argument}`;
    default:
      return `does not satisfy the schema's \`${keyword}\``;
  }
}

/** The message for a value that fails `not: schema`. */
export function formatNotKeywordError(schema: Json | undefined): string {
  const {
    type,
    const: value,
    enum: values = value === undefined ? undefined : [value],
    pattern,
    ...rest
  } = asObject(schema);
  if (pattern)
    return rest.patternErrorMessage
      ? String(rest.patternErrorMessage).replace('must', 'must not')
      : `must not match ${pattern}`;
  if (Array.isArray(values)) return `must not be ${values.map((member) => JSON.stringify(member)).join(' or ')}`;
  return type && Object.keys(rest).length === 0
    ? `must not be ${TYPE_DESCRIPTIONS[String(type)]}`
    : "must not match the schema's `not`";
}
