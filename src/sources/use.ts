/** Expands `use: NAME` into that entry of the public list. */

import { asList, asObject, type JsonObject } from '../core/json.ts';

/** For each key, the keys of the public entry that contradict it. A pinned version has no use for `history`. */
const SUPERSEDED_KEYS: Record<string, string[]> = {
  version: ['ref', 'history'],
  tags: ['ref'],
  ref: ['tags', 'version', 'releases', 'history'],
};

const omitKeys = (object: JsonObject, keys: string[]): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));

/**
 * Returns `publicEntry` with `settings` in place of its own. `writtenKeys` also has the keys that are set to null, which
 * removes them. A written key applies at every version, so it is removed from the entry's `overrides` too.
 */
export function mergePublicEntry(publicEntry: JsonObject, settings: JsonObject, writtenKeys: string[]): JsonObject {
  const supersededKeys = Object.entries(SUPERSEDED_KEYS).flatMap(([key, keys]) => (key in settings ? keys : []));
  const inherited = omitKeys(publicEntry, [...writtenKeys, ...supersededKeys]);
  inherited.overrides &&= asList(inherited.overrides)
    .map(asObject)
    .map((override) => ({ ...omitKeys(override, writtenKeys), version: override.version }));
  return { ...inherited, ...omitKeys(settings, ['use']) };
}
