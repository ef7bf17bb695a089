/** Generates small values that satisfy the keywords of a shape. Rules are left to the search in example.ts. */

import { evaluateCondition } from '../../condition/evaluation.ts';
import type { Condition } from '../../condition/logic.ts';
import { asList, type Json, type JsonObject } from '../../json.ts';
import { matchesType } from '../../server/value-type.ts';
import {
  ANY_SHAPE,
  getFieldShape,
  getItemShape,
  getRequiredFields,
  hasOnlyType,
  isMap,
  type Shape,
} from '../../shape/shape.ts';
import { createPatternSample, MAX_SAMPLE_LENGTH } from './pattern-sample.ts';

/** Values of the common formats and grammars. The first that a field accepts is used. */
const STRINGS = [
  'example',
  'example.com',
  'example.com/example',
  'https://example.com',
  'ZXhhbXBsZQ==',
  '/example',
  'true',
  'user@example.com',
  '192.0.2.1',
  '192.0.2.0/24',
  '2001:db8::1',
  '2006-01-02T15:04:05Z',
  '2006-01-02T15:04:05.000000Z',
  '2006-01-02',
  '1',
  '1h',
  '1.0.0',
  'v1',
  '0 * * * *',
  '00000000-0000-4000-8000-000000000000',
];

/** The most values, at any depth, in the result of one call of `createValue`. */
const MAX_VALUES = 500;

/** Returns the arguments of `keywords` anywhere in the conjunctions and alternatives of `condition`. */
function listArguments(condition: Condition, ...keywords: string[]): Json[] {
  if (typeof condition === 'boolean') return [];
  if (condition.op === 'keyword') return keywords.flatMap((keyword) => asList(condition.schema[keyword]));
  return condition.op === 'and' || condition.op === 'or'
    ? condition.of.flatMap((term) => listArguments(term, ...keywords))
    : [];
}

const getMinSize = ({ constraints }: Shape, keyword: string): number =>
  Math.min(Math.max(1, ...listArguments(constraints, keyword).map(Number)), MAX_SAMPLE_LENGTH);

function* iterateCandidates(shape: Shape, hints: readonly Json[]): Generator<Json> {
  const { constraints, annotations } = shape;
  yield* hints.filter((hint) => !shape.enum || shape.enum.includes(hint));
  if (shape.default !== undefined) yield shape.default;
  if (shape.enum) return yield* shape.enum;
  yield* asList(annotations?.examples);
  const bounds = listArguments(constraints, 'minimum', 'exclusiveMinimum', 'multipleOf', 'maximum', 'exclusiveMaximum')
    .map(Number)
    .filter((bound) => Math.abs(bound) < 2 ** 31 - 1);
  if (shape.types) yield* [1, 0, 2, ...bounds.flatMap((bound) => [bound, bound + 1, bound - 1]), 0.5, true, false];
  yield* STRINGS;
  const minLength = getMinSize(shape, 'minLength');
  yield* ['a'.repeat(minLength), '1'.repeat(minLength)];
  for (const pattern of listArguments(constraints, 'pattern'))
    for (const repeatCount of [0, 1, minLength]) yield createPatternSample(String(pattern), repeatCount);
}

/** Yields the scalars that satisfy the keywords of `shape`, starting with those of `hints`. */
export const iterateScalars = (shape: Shape, hints: readonly Json[] = []): IteratorObject<Json> =>
  iterateCandidates(shape, hints).filter(
    (value) =>
      value !== null &&
      matchesType(shape, value) &&
      evaluateCondition(shape.constraints, value) !== false &&
      shape.serverChecks.every(({ holds }) => holds(value)),
  );

export const isCollection = (shape: Shape): boolean =>
  hasOnlyType(shape, 'array') || hasOnlyType(shape, 'object') || shape.fields.size > 0 || (!shape.types && shape.open);

/** An object has its required fields, and a list or a map has at least one entry. */
export function createValue(rootShape: Shape): Json {
  let valueCount = 0;
  /** `variant` makes the items of a list differ. */
  function createVariant(shape: Shape, variant: number): Json {
    if (++valueCount > MAX_VALUES) return null;
    if (shape.enum || !isCollection(shape))
      return (
        iterateScalars(shape)
          .take(variant + 1)
          .toArray()
          .at(-1) ?? null
      );
    if (hasOnlyType(shape, 'array')) {
      const length = Math.min(getMinSize(shape, 'minItems'), Math.max(0, shape.maxItems));
      return Array.from({ length }, (_, index) => createVariant(getItemShape(shape), index));
    }
    const keys = isMap(shape)
      ? iterateScalars(shape.keys?.shape ?? ANY_SHAPE, ['example', 'storage'])
          .take(1)
          .map(String)
      : [];
    const names = [...getRequiredFields(shape), ...keys];
    return Object.fromEntries(
      names.map((name) => [name, createVariant(getFieldShape(shape, name) ?? ANY_SHAPE, variant)]),
    ) as JsonObject;
  }
  return createVariant(rootShape, 0);
}
