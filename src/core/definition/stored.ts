/**
 * The catalog's storage format for definitions: minified JSON in which each repeated subtree is written once.
 *
 *   {"schema": {"a": X, "b": X}}    is stored as    {"schema": {"a": {"$same": 0}, "b": {"$same": 0}}, "repeated": [X]}
 *
 * An entry of `repeated` references only earlier entries.
 */

import { asObject, isObject, type Json, type JsonObject } from '../json.ts';
import { LIMITS } from '../limits.ts';
import { SchemacatError } from '../problem.ts';
import type { Definition } from './definition.ts';

const REFERENCE_KEY = '$same';

/** Subtrees with shorter JSON text stay inline, because a reference would save too little. */
const MIN_SHARED_LENGTH = 64;

/** A placeholder for a subtree in its parent's text. It is unambiguous because JSON always escapes NUL. */
const SUBTREE_MARKER = /\0(\d+)\0/g;

export function formatDefinition(definition: Definition): string {
  const ids = new Map<string, number>();
  const useCounts: number[] = [];
  let hasReservedKey = false;

  /** Returns the JSON text of a short value, or else a marker that is identical for equal subtrees. */
  function internSubtree(value: Json | undefined, isRoot = false): string {
    if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
    const parts: string[] = [];
    if (Array.isArray(value)) for (const item of value) parts.push(internSubtree(item));
    else
      for (const key in value)
        if (value[key] !== undefined) parts.push(`${JSON.stringify(key)}:${internSubtree(value[key])}`);
    hasReservedKey ||= REFERENCE_KEY in value;
    const text = Array.isArray(value) ? `[${parts.join(',')}]` : `{${parts.join(',')}}`;
    if (!isRoot && text.length < MIN_SHARED_LENGTH) return text;
    if (!ids.has(text)) {
      ids.set(text, useCounts.push(0) - 1);
      for (const [, id] of text.matchAll(SUBTREE_MARKER)) (useCounts[Number(id)] as number)++;
    }
    return `\0${ids.get(text)}\0`;
  }
  internSubtree(definition as unknown as JsonObject, true);
  if (hasReservedKey) return `${JSON.stringify(definition)}\n`;

  const repeated: string[] = [];
  const serialized: string[] = [];
  for (const [text, id] of ids) {
    const expanded = text.replace(SUBTREE_MARKER, (_, child) => serialized[child] as string);
    serialized[id] = (useCounts[id] as number) > 1 ? `{"${REFERENCE_KEY}":${repeated.push(expanded) - 1}}` : expanded;
  }
  const rootText = serialized.at(-1) as string;
  return repeated.length > 0 ? `${rootText.slice(0, -1)},"repeated":[\n${repeated.join(',\n')}\n]}\n` : `${rootText}\n`;
}

/** Expands the `$same` references of a parsed definition file. All occurrences of a subtree share one object. */
export const expandDefinition = (stored: Definition): Definition =>
  'repeated' in stored ? expandInPlace(structuredClone(stored)) : stored;

/** Parses the text of a definition file and expands its `$same` references. */
export const parseDefinition = (text: string): Definition => expandInPlace(JSON.parse(text));

function expandInPlace(stored: Definition): Definition {
  const { repeated, ...rest } = asObject(stored);
  if (!Array.isArray(repeated)) return stored;
  const entries: { value: Json; size: number }[] = [];
  let valueCount = 0;

  function expandValue(value: Json | undefined): Json {
    valueCount++;
    if (Array.isArray(value)) return value.map(expandValue);
    if (!isObject(value)) return value ?? null;
    if (REFERENCE_KEY in value) {
      const entry = entries[Number(value[REFERENCE_KEY])];
      if (!entry)
        throw new SchemacatError('catalog', `a stored definition has a ${REFERENCE_KEY} index that is out of range`);
      valueCount += entry.size;
      if (valueCount <= LIMITS.storedValues) return entry.value;
      throw new SchemacatError('limit', `a stored definition expands past the limit of ${LIMITS.storedValues} values`);
    }
    for (const key in value) if (typeof value[key] === 'object') value[key] = expandValue(value[key]);
    return value;
  }
  for (const entry of repeated) {
    valueCount = 0;
    entries.push({ value: expandValue(entry), size: valueCount });
  }
  valueCount = 0;
  return expandValue(rest) as unknown as Definition;
}
