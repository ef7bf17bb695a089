/** Item identity under `x-kubernetes-list-type`: duplicate detection, and correlation of old and new items. */

import type { Json } from '../json.ts';
import { getOwnProperty, isObject, toCanonicalJson } from '../json.ts';
import type { Shape } from '../shape/shape.ts';
import { ANY_SHAPE, getFieldShape, getItemShape } from '../shape/shape.ts';

/** Returns the identity of `item` as canonical JSON: the values of `keys`, or the entire item if `keys` is empty. */
function getItemKey(list: Shape, item: Json, keys = list.listKeys): string {
  if (keys.length === 0 || !isObject(item)) return toCanonicalJson(item);
  return toCanonicalJson(keys.map((key) => item[key] ?? getFieldShape(getItemShape(list), key)?.default ?? null));
}

/** Finds the items whose `names` fields equal those of an earlier item, like `listtype.ValidateListSetsAndMaps`. */
export function findDuplicates(
  list: Shape,
  items: Json[],
  names: readonly string[],
): { index: number; message: string }[] {
  const firstIndexByKey = new Map<string, number>();
  return items.flatMap((item, index) => {
    const keys = isObject(item) ? names.map((key) => [key, item[key]] as const) : [];
    // A missing key field is reported as a missing field, not as a duplicate.
    if (keys.some(([, value]) => value === undefined)) return [];
    const key = getItemKey(list, item, names);
    const firstIndex = firstIndexByKey.getOrInsert(key, index);
    if (firstIndex === index) return [];
    const keyDescription = keys.map(([name, value]) => `${name} ${JSON.stringify(value)}`).join(' and ');
    return {
      index,
      message: keyDescription
        ? `duplicate key: item ${firstIndex} also has ${keyDescription}`
        : `duplicate of item ${firstIndex}`,
    };
  });
}

/** Returns, for each of `items`, the item of `old` with the same keys. Returns `[]` unless `list` is a map list. */
export function matchOldItems(list: Shape, items: Json[], old: Json | undefined): (Json | undefined)[] {
  if (list.listKeys.length === 0 || !Array.isArray(old)) return [];
  const byKey = new Map(old.toReversed().map((item) => [getItemKey(list, item), item]));
  return items.map((item) => byKey.get(getItemKey(list, item)));
}

/** Deep equality that ignores the order of map lists, like `CorrelatedObject.CachedDeepEqual`. */
export function isUnchanged(shape: Shape, value: Json, old: Json | undefined): boolean {
  if (Array.isArray(value) && Array.isArray(old)) {
    const correlatedOld = shape.listKeys.length > 0 ? matchOldItems(shape, value, old) : old;
    return (
      value.length === old.length &&
      value.every((item, index) => isUnchanged(getItemShape(shape), item, correlatedOld[index]))
    );
  }
  if (!isObject(value) || !isObject(old)) return value === old;
  const names = Object.keys(value);
  const isSameField = (name: string): boolean =>
    isUnchanged(getFieldShape(shape, name) ?? ANY_SHAPE, value[name] ?? null, getOwnProperty(old, name));
  return names.length === Object.keys(old).length && names.every(isSameField);
}
