/** Compares the keywords of two schema nodes, excluding their subschemas. */

import type { Decoding } from '../core/definition/structural.ts';
import { getAllowedTypes, isTyped } from '../core/definition/structural.ts';
import { asList, type Json, type JsonObject, toCanonicalJson } from '../core/json.ts';
import { formatTruncatedList } from '../core/text.ts';
import { createChange, type LocalChange } from './change.ts';

type KeywordChanges = Generator<LocalChange>;

const formatValue = (value: Json | undefined): string =>
  value === undefined ? 'none' : toCanonicalJson(value).slice(0, 120);

function findMissingValues<T>(values: readonly T[], others: readonly T[], getKey: (value: T) => string): T[] {
  const keys = new Set(others.map(getKey));
  return values.filter((value) => !keys.has(getKey(value)));
}

function* compareTypes(oldNode: JsonObject, newNode: JsonObject): KeywordChanges {
  const [before, after] = [getAllowedTypes(oldNode), getAllowedTypes(newNode)];
  if (before.toSorted().join() === after.toSorted().join()) return;
  const isSubset = (types: readonly string[], others: readonly string[]): boolean =>
    others.length === 0 ||
    (types.length > 0 &&
      types.every((type) => others.includes(type) || (type === 'integer' && others.includes('number'))));
  const effect = isSubset(before, after) ? 'looser' : isSubset(after, before) ? 'stricter' : 'changed';
  const message = `type changed from ${before.join(' or ') || 'any'} to ${after.join(' or ') || 'any'}`;
  yield createChange('type', effect, message, effect !== 'looser');
}

function* compareEnums(oldNode: JsonObject, newNode: JsonObject): KeywordChanges {
  const [before, after] = [asList(oldNode.enum), asList(newNode.enum)];
  const formatValues = (values: Json[]): string => formatTruncatedList(values.map(formatValue), 10);
  const [removed, added] = [
    findMissingValues(before, after, toCanonicalJson),
    findMissingValues(after, before, toCanonicalJson),
  ];
  if (before.length === 0 && after.length > 0)
    yield createChange('enum', 'stricter', `now limited to ${formatValues(after)}`);
  else if (before.length > 0 && after.length === 0)
    yield createChange('enum', 'looser', 'no longer limited to an enum');
  else {
    if (removed.length > 0) yield createChange('enum', 'stricter', `enum no longer allows ${formatValues(removed)}`);
    if (added.length > 0) yield createChange('enum', 'looser', `enum now also allows ${formatValues(added)}`);
  }
}

const BOUNDS = [
  'minimum',
  'maximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'minProperties',
  'maxProperties',
];

function* compareBounds(oldNode: JsonObject, newNode: JsonObject): KeywordChanges {
  for (const keyword of BOUNDS) {
    const sign = keyword.startsWith('min') ? 1 : -1;
    const readBound = (node: JsonObject): { tightness: number; exclusive: boolean; text: string } => {
      const exclusive =
        keyword.endsWith('imum') && node[`exclusiveM${keyword.slice(1)}`] === true && node[keyword] !== undefined;
      const unset = sign > 0 && keyword !== 'minimum' ? 0 : -Infinity;
      const limit = node[keyword];
      return {
        tightness: typeof limit === 'number' ? sign * limit : unset,
        exclusive,
        text: formatValue(limit) + (exclusive ? ' (exclusive)' : ''),
      };
    };
    if (oldNode[keyword] === undefined && newNode[keyword] === undefined) continue;
    const [before, after] = [readBound(oldNode), readBound(newNode)];
    if (before.tightness === after.tightness && before.exclusive === after.exclusive) continue;
    const isNarrowed = after.tightness === before.tightness ? after.exclusive : after.tightness > before.tightness;
    const message = `${keyword} ${isNarrowed ? 'narrowed' : 'widened'} from ${before.text} to ${after.text}`;
    yield createChange('bound', isNarrowed ? 'stricter' : 'looser', message);
  }
}

/** The values of these keywords cannot be ordered by strictness, so any change except a removal may be breaking. */
const UNORDERED_KEYWORDS = [
  'pattern',
  'format',
  'multipleOf',
  'uniqueItems',
  'x-kubernetes-list-type',
  'x-kubernetes-list-map-keys',
];
/** Values of `UNORDERED_KEYWORDS` that impose no constraint. */
const NON_RESTRICTING_VALUES: readonly (Json | undefined)[] = [
  undefined,
  null,
  false,
  'atomic',
  'int64',
  'double',
  'password',
];

function* compareOtherKeywords(oldNode: JsonObject, newNode: JsonObject, decoding: Decoding): KeywordChanges {
  for (const keyword of UNORDERED_KEYWORDS) {
    const [before, after] = [oldNode[keyword], newNode[keyword]];
    if (before === after || toCanonicalJson(before ?? null) === toCanonicalJson(after ?? null)) continue;
    // In built-in kinds, list types only affect server-side apply.
    const isChecked = !isTyped(decoding) || !keyword.startsWith('x-kubernetes-list');
    const message = `${keyword} changed from ${formatValue(before)} to ${formatValue(after)}`;
    const [restricted, restricts] = [before, after].map(
      (value) => isChecked && !NON_RESTRICTING_VALUES.includes(value),
    );
    const effect = restricted === restricts ? 'changed' : restricts ? 'stricter' : 'looser';
    yield createChange('constraint', effect, message, restricts);
  }
  if (Boolean(oldNode['x-kubernetes-embedded-resource']) !== Boolean(newNode['x-kubernetes-embedded-resource'])) {
    yield newNode['x-kubernetes-embedded-resource']
      ? createChange('constraint', 'stricter', 'must now be a Kubernetes object')
      : createChange('constraint', 'looser', 'need no longer be a Kubernetes object');
  }
  // A breaking change of `nullable` or `default` is reported separately, as a rejected null or an ancestor's assertion.
  if (Boolean(oldNode.nullable) !== Boolean(newNode.nullable))
    yield createChange('constraint', 'changed', newNode.nullable ? 'now nullable' : 'no longer nullable');
  if (
    oldNode.default !== newNode.default &&
    toCanonicalJson(oldNode.default ?? null) !== toCanonicalJson(newNode.default ?? null)
  ) {
    const message = `default changed from ${formatValue(oldNode.default)} to ${formatValue(newNode.default)}`;
    yield createChange('default', 'changed', message);
  }
}

export function* compareKeywords(oldNode: JsonObject, newNode: JsonObject, decoding: Decoding): KeywordChanges {
  for (const compare of [compareTypes, compareEnums, compareBounds, compareOtherKeywords])
    yield* compare(oldNode, newNode, decoding);
}
