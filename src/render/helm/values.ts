/** The layers of a release's values. */

import { asObject, getOwnProperty, isObject, type Json, type JsonObject } from '../../core/json.ts';
import type { Path } from '../../core/path.ts';
import type { LocatedValue } from '../../core/resource/origin.ts';
import type { ConfinedPath } from '../directory.ts';
import { RenderError } from '../errors.ts';

export interface ValuesLayer extends LocatedValue {
  /** The real path of its file, if it is a values file. */
  filePath?: string;
}

/** Reads the values file `entry`, relative to `base`. An error is located at `field`. */
export function readValuesFile(
  { directory, path: base }: ConfinedPath,
  entry: string,
  field: LocatedValue,
): ValuesLayer[] {
  const filePath = directory.requirePath(base, entry, field);
  const documents = directory.readDocuments(filePath);
  return (documents.length > 0 ? documents : [{ ...field, value: null }]).map((document) => ({
    ...document,
    filePath,
  }));
}

export function mergeMappings(base: JsonObject, override: JsonObject): JsonObject {
  const entries = Object.entries(override).map(([key, value]) => {
    const baseValue = getOwnProperty(base, key);
    return [key, isObject(value) && isObject(baseValue) ? mergeMappings(baseValue, value) : value];
  });
  return { ...base, ...Object.fromEntries(entries) };
}

/** Merges `layers` as helm merges `--values` files: mappings recursively, and otherwise the later value wins. */
export function mergeValues(layers: LocatedValue[]): JsonObject {
  const field = layers.find(({ value }) => value !== null && !isObject(value));
  if (field) throw new RenderError('invalid', 'the values of a chart must be a mapping', { field });
  return layers.map(({ value }) => asObject(value)).reduce(mergeMappings, {});
}

/** Returns a copy of `parent` with `value` at `path`. */
export function setValue(parent: Json | undefined, [step, ...rest]: Path, value: Json): Json {
  if (step === undefined) return value;
  if (typeof step === 'string')
    return { ...asObject(parent), [step]: setValue(getOwnProperty(asObject(parent), step), rest, value) };
  const items = Array.isArray(parent) ? parent : [];
  return Array.from({ length: Math.max(items.length, step + 1) }, (_, index) =>
    index === step ? setValue(items[step], rest, value) : (items[index] ?? null),
  );
}
