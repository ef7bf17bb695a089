/** States the keywords of a shape in English. */

import { UNIQUE_ITEMS } from '../condition/keywords.ts';
import { among, type Condition, isSame } from '../condition/logic.ts';
import { formatKeywordError, formatNotKeywordError } from '../error-messages.ts';
import type { Json } from '../json.ts';
import { hasConjunct } from '../server/checker.ts';
import { INT32, INT64 } from '../shape/formats.ts';
import { canHaveType, type Field, getItemShape, isUniqueList, type Shape } from '../shape/shape.ts';
import type { Layer } from './fields.ts';
import { formatYamlValue } from './yaml-value.ts';

/** A statement such as `unique by`, and the literals that complete it. */
export interface Constraint {
  text: string;
  values: string[];
}

const createConstraint = (text: string, ...values: string[]): Constraint => ({ text, values });

/** A keyword accepts each value of another type. */
const KEYWORD_TYPES = [
  [/^(pattern|m..Length)$/, 'string', 'a string'],
  [/^(.*imum|multipleOf)$/, 'number', 'a number'],
  [/^m..Items$/, 'array', 'a list'],
] as const;

/** Adds the condition of `keyword` to `statement` if `shape` has several types, or returns nothing if it has none of them. */
function addTypeCondition(statement: string, keyword: string, shape: Shape): string[] {
  const [, type, description] = KEYWORD_TYPES.find(([pattern]) => pattern.test(keyword)) ?? [];
  if (!type || !shape.types) return [statement];
  if (!canHaveType(shape, type === 'number' ? 'integer' : type)) return [];
  return [shape.types.length > 1 ? `if it is ${description}, ${statement}` : statement];
}

function describeKeyword({ schema, holds }: Extract<Condition, { op: 'keyword' }>, shape: Shape): string[] {
  const [keyword = '', argument] = Object.entries(schema)[0] ?? [];
  const implicitBounds: readonly unknown[] = shape.format === 'int32' ? INT32 : INT64;
  if (implicitBounds.includes(argument) || ['type', 'uniqueItems'].includes(keyword)) return [];
  const message = formatKeywordError(keyword, schema, null);
  // The pattern of a count or a percentage has a message about both of its types.
  if (keyword === 'pattern' && message.startsWith('must be an integer')) return [message];
  const allowsEmpty = keyword === 'pattern' && !shape.presence && message.startsWith('must be ') && holds('');
  return addTypeCondition(allowsEmpty ? `unless it is empty, ${message}` : message, keyword, shape);
}

/** Returns statements that `condition` implies for a value of `shape`. */
function describeCondition(condition: Condition, shape: Shape): string[] {
  if (typeof condition === 'boolean') return [];
  switch (condition.op) {
    case 'and':
      return condition.of.flatMap((term) => describeCondition(term, shape));
    case 'or': {
      // An empty name counts as absent. If any other alternative has no statement, the rest are not implied.
      const terms = condition.of.filter((term) => !isSame(term, among([''])));
      const alternatives = terms.map((term) => describeCondition(term, shape).join(', and '));
      return alternatives.every(Boolean) ? [alternatives.join(', or ')] : [];
    }
    case 'not': {
      if (condition.of.op !== 'keyword') return [];
      const { schema } = condition.of;
      return addTypeCondition(formatNotKeywordError(schema), Object.keys(schema)[0] ?? '', shape);
    }
    case 'keyword':
      return describeKeyword(condition, shape);
    default:
      return [];
  }
}

/** Describes one branch of a junctor, such as `has address, type is slack`. */
function describeBranch({ shape }: Field, depth = 0): string {
  if (depth > 4) return '…';
  const { anyOf = [], oneOf = [], allOf = [], not } = shape.junctors ?? {};
  const describeNested = (branch: Field): string => describeBranch(branch, depth + 1);
  const parts = [
    shape.required.size > 0 && `has ${[...shape.required].join(' and ')}`,
    shape.enum ? `is ${shape.enum.map(formatYamlValue).join(' or ')}` : shape.types && `is ${shape.types.join(' or ')}`,
    ...describeCondition(shape.constraints, shape),
    ...(shape.types
      ? []
      : Array.from(shape.fields, ([name, field]) => describeNested(field) && `${name} ${describeNested(field)}`)),
    ...allOf.map(describeNested),
    [...anyOf, ...oneOf].length > 0 && `(${[...anyOf, ...oneOf].map(describeNested).join(', or ')})`,
    not && `not (${describeNested(not)})`,
  ];
  return parts.filter(Boolean).join(', ');
}

function describeJunctors({ junctors }: Shape): Constraint[] {
  const { anyOf = [], oneOf = [], not } = junctors ?? {};
  return Object.entries({ 'exactly one of': oneOf, 'at least one of': anyOf, never: not ? [not] : [] })
    .filter(([, branches]) => branches.length > 0)
    .map(([text, branches]) =>
      createConstraint(text, ...branches.map((branch) => describeBranch(branch) || 'anything')),
    );
}

export function intersectEnums(conjuncts: Shape[]): Json[] | undefined {
  const [first, ...others] = conjuncts.flatMap((shape) => (shape.enum ? [shape.enum] : []));
  return first?.filter((value) =>
    others.every((other) => other.some((candidate) => formatYamlValue(candidate) === formatYamlValue(value))),
  );
}

/** Returns the constraints of a value, except its type, enum, format and default. */
export function listConstraints({ shape, conjuncts }: Layer): Constraint[] {
  const { minProperties, maxProperties, listKeys, keys } = shape;
  const statements = [
    ...new Set(conjuncts.flatMap(({ constraints }) => describeCondition(constraints, shape))),
    ...(keys ? describeCondition(keys.shape.constraints, keys.shape) : []).map((text) => `each key ${text}`),
    minProperties > 0 && formatKeywordError('minProperties', { minProperties }, null),
    maxProperties < Infinity && formatKeywordError('maxProperties', { maxProperties }, null),
  ];
  const item = getItemShape(shape);
  const isAlwaysSet = (names: string[]): boolean =>
    names.every((name) => item.required.has(name) || item.fields.get(name)?.shape.default !== undefined);
  const hasUniqueItems =
    shape.uniqueBy.length === 0 && (isUniqueList(shape) || hasConjunct(shape.constraints, UNIQUE_ITEMS));
  return [
    ...statements.map((text) => text !== false && createConstraint(text)),
    listKeys.length > 0
      ? createConstraint('keyed by', ...listKeys)
      : hasUniqueItems && createConstraint('unique items'),
    ...shape.uniqueBy.map((names) =>
      createConstraint(isAlwaysSet(names) ? 'unique by' : 'where set, unique by', ...names),
    ),
    ...conjuncts.flatMap(describeJunctors),
    shape.nullable && shape.decoding === 'pruned' && createConstraint('may be null'),
    shape.open && !shape.items && createConstraint('allows any fields'),
    shape.presence === 'discarded' && createConstraint('dropped on create'),
  ].filter((constraint) => constraint !== false);
}
