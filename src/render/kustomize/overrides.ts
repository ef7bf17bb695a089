/** The edits that Flux and Argo CD make to a kustomization before they build it. */

import { asList, asObject, getString, isObject, type Json } from '../../core/json.ts';
import { type EditedOrigin, type LocatedValue, selectField, selectItems } from '../../core/resource/origin.ts';
import type { Kustomization } from './kustomization.ts';

/** Returns `images` with `override` merged into the entry of the same name, or appended. */
function setImage(images: Json[], override: Json): { items: Json[]; index: number } {
  const image = asObject(override);
  const matchIndex = images.findIndex((entry) => getString(entry, 'name') === image.name);
  const clearedVersion = image.newTag || image.digest ? { newTag: undefined, digest: undefined } : {};
  const index = matchIndex < 0 ? images.length : matchIndex;
  return { items: images.toSpliced(index, 1, { ...asObject(images[index]), ...clearedVersion, ...image }), index };
}

/**
 * Returns `base` with each field of `overrides` applied under its key. A list is appended, a mapping is merged, any other
 * value replaces the old one, and null changes nothing. `images` are merged by name.
 */
export function applyOverrides(base: Kustomization, overrides: Record<string, LocatedValue>): Kustomization {
  const value = { ...base.value };
  const edits: EditedOrigin['edits'] = [];
  for (const [key, source] of Object.entries(overrides)) {
    for (const item of selectItems(source)) {
      const list = asList(value[key]);
      const { items, index } =
        key === 'images' ? setImage(list, item.value) : { items: [...list, item.value], index: list.length };
      value[key] = items;
      edits.push({ path: [key, index], source: item });
    }
    if (!source.value || Array.isArray(source.value)) continue;
    value[key] = isObject(source.value) ? { ...asObject(value[key]), ...source.value } : source.value;
    const names = isObject(source.value) ? Object.keys(source.value) : [];
    edits.push(...names.map((name) => ({ path: [key, name], source: selectField(source, name) })));
    if (!isObject(source.value)) edits.push({ path: [key], source });
  }
  return { ...base, value, origin: { type: 'edited', base, edits }, originPath: [] };
}

/** Returns the fields of `spec` that have `names`, for `applyOverrides`. */
export const selectOverrides = (spec: LocatedValue, names: string[]): Record<string, LocatedValue> =>
  Object.fromEntries(names.map((name) => [name, selectField(spec, name)]));
