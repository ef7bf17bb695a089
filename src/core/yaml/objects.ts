import { asList, isObject, type Json, type JsonObject } from '../json.ts';
import type { Path } from '../path.ts';

/** A Kubernetes object, and its path within its document. */
export interface ObjectAtPath {
  object: JsonObject;
  path: Path;
}

/**
 * Yields the Kubernetes objects in `value`: the value itself, the items of a `List` or `<Kind>List`, or the objects
 * nested in arrays and maps (as Jsonnet emits them). Any mapping whose `kind` or `apiVersion` is a string counts as an
 * object, so a caller that needs both must check.
 */
export function* findObjects(value: Json | undefined, path: Path = []): Generator<ObjectAtPath> {
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* findObjects(item, [...path, index]);
  } else if (!isObject(value)) {
    return;
  } else if (typeof value.kind !== 'string' && typeof value.apiVersion !== 'string') {
    for (const [key, member] of Object.entries(value)) yield* findObjects(member, [...path, key]);
  } else if (isList(value)) {
    for (const [index, item] of listItems(value).entries()) yield* findObjects(item, [...path, 'items', index]);
  } else {
    yield { object: value, path };
  }
}

export function isList(object: JsonObject): boolean {
  const { kind, items } = object;
  return typeof kind === 'string' && kind.endsWith('List') && (Array.isArray(items) || items === null);
}

/** The items of a list, with the `kind` and `apiVersion` that the API omits from those of a `<Kind>List`. */
export function listItems({ apiVersion, kind: listKind, items }: JsonObject): Json[] {
  const kind = String(listKind).slice(0, -'List'.length);
  return asList(items).map((item) => (kind && isObject(item) ? { apiVersion, kind, ...item } : item));
}
