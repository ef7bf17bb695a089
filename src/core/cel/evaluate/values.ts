/**
 * Converts manifest values to CEL values, like `UnstructuredToVal` in k8s.io/apiserver/pkg/cel/common.
 *
 * The schema determines the type: `1` is the int `1n` in an integer field and the double `1` in a number field, and
 * `"1h"` with `format: duration` is a duration. Objects and maps both become a `Map`.
 */

import { Optional } from '@marcbachmann/cel-js';
import { UnsignedInt } from '@marcbachmann/cel-js/evaluator';
import type { Json, JsonObject } from '../../json.ts';
import { getOwnProperty } from '../../json.ts';
import type { Shape } from '../../shape/shape.ts';
import { ANY_SHAPE, getFieldShape, getItemShape, isUniqueList } from '../../shape/shape.ts';
import { decodeBase64 } from '../../text.ts';
import { chargeTraversal } from './budget.ts';
import { parseLenientDuration } from './library/durations.ts';
import { LibraryValue } from './library/library.ts';
import { parseQuantity } from './library/quantities.ts';
import { parseTimestamp } from './library/timestamps.ts';

/** A bigint, number, string, boolean, null, Uint8Array, array, Map, UnsignedInt, Optional or LibraryValue. */
export type CelValue = unknown;

/** The key fields of each list whose type is `map` or `set`. A set has an empty array. */
const unorderedListKeys = new WeakMap<CelValue[], readonly string[]>();

type Decoder = (text: string) => CelValue;

const BUILT_IN_DECODERS: Record<string, Decoder> = {
  byte: decodeBase64,
  quantity: (text) => parseQuantity(text.trim()),
};

const DECODERS: Record<string, Decoder> = {
  byte: decodeBase64,
  date: (text) => parseTimestamp(`${text}T00:00:00Z`),
  'date-time': parseTimestamp,
  duration: parseLenientDuration,
};

/** Caches converted arrays and objects, because the rules of every ancestor field read them. */
export class CelValueConverter {
  private readonly converted = new Map<Json, CelValue>();

  convertValue(value: Json, shape: Shape): CelValue {
    const decode =
      shape.decoding === 'built-in' && shape.format ? getOwnProperty(BUILT_IN_DECODERS, shape.format) : undefined;
    if (decode && typeof value !== 'object') return this.decodeString(String(value), decode);
    if (typeof value === 'number')
      return Number.isInteger(value) && !shape.types?.includes('number') ? BigInt(value) : value;
    if (typeof value === 'string')
      return shape.format && shape.decoding === 'pruned'
        ? this.decodeString(value, getOwnProperty(DECODERS, shape.format))
        : value;
    if (typeof value !== 'object' || value === null) return value;
    return this.converted.getOrInsertComputed(value, () =>
      Array.isArray(value) ? this.convertList(value, shape) : this.convertObject(value, shape),
    );
  }

  /** Returns `text` unchanged if `decoder` rejects it. The format check reports that finding. */
  private decodeString(text: string, decoder: Decoder | undefined): CelValue {
    try {
      return decoder?.(text) ?? text;
    } catch {
      return text;
    }
  }

  private convertList(items: Json[], shape: Shape): CelValue[] {
    const list = items.map((item) => this.convertValue(item, getItemShape(shape)));
    if (isUniqueList(shape)) unorderedListKeys.set(list, shape.listKeys);
    return list;
  }

  private convertObject(object: JsonObject, shape: Shape): Map<string, CelValue> {
    const map = new Map<string, CelValue>();
    for (const name in object) {
      const value = object[name] ?? null;
      // A null object field is absent, whereas a null map value is present.
      if (value !== null || !shape.fields.has(name))
        map.set(name, this.convertValue(value, getFieldShape(shape, name) ?? ANY_SHAPE));
    }
    return map;
  }
}

/** Returns an int, uint or double as a number or bigint, which JavaScript compares exactly. Otherwise undefined. */
export function asNumber(value: CelValue): number | bigint | undefined {
  if (typeof value === 'number' || typeof value === 'bigint') return value;
  return value instanceof UnsignedInt ? value.value : undefined;
}

/** Returns a hash key that is equal for equal values, to find duplicates without pairwise comparison. */
export function getIdentity(value: CelValue): string {
  if (typeof value === 'string') return JSON.stringify(value);
  const number = asNumber(value);
  if (number !== undefined) return String(Number.isInteger(number) ? BigInt(number) : number);
  if (value instanceof LibraryValue) return `<${value.getIdentity()}>`;
  if (value instanceof Optional) return `?(${value.hasValue() ? getIdentity(value.value()) : ''})`;
  if (value instanceof Uint8Array) return `b[${Array.from(value)}]`;
  if (Array.isArray(value)) {
    chargeTraversal(value.length);
    const items = value.map(getIdentity);
    return `[${unorderedListKeys.has(value) ? items.sort() : items}]`;
  }
  if (value instanceof Map) return `{${Array.from(value, (entry) => entry.map(getIdentity).join(':')).sort()}}`;
  return String(value);
}

/** CEL's `==`. Values of different non-numeric types are unequal. Sets and map lists ignore item order. */
export function isCelEqual(a: CelValue, b: CelValue): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) {
    const [x, y] = [asNumber(a), asNumber(b)];
    return x === undefined || y === undefined ? a === b : x <= y && x >= y;
  }
  if (Array.isArray(a) && Array.isArray(b)) {
    if (a.length !== b.length) return false;
    chargeTraversal(a.length);
    if (unorderedListKeys.has(a)) return String(a.map(getIdentity).sort()) === String(b.map(getIdentity).sort());
    return a.every((item, index) => isCelEqual(item, b[index]));
  }
  if (a instanceof Map && b instanceof Map) {
    if (a.size !== b.size) return false;
    for (const [key, value] of a) if (!b.has(key) || !isCelEqual(value, b.get(key))) return false;
    return true;
  }
  return getIdentity(a) === getIdentity(b);
}

/** Post-processes `sum`, which is `left + right`: a union if `left` is a set, a merge by key if it is a map list. */
export function applyListSemantics(left: CelValue, sum: CelValue): CelValue {
  if (typeof sum === 'string' || Array.isArray(sum) || sum instanceof Uint8Array) chargeTraversal(sum.length);
  const keys = Array.isArray(left) && unorderedListKeys.get(left);
  if (!keys || !Array.isArray(sum)) return sum;
  const getItemKey = (item: CelValue): string =>
    getIdentity(keys.length > 0 && item instanceof Map ? keys.map((key) => item.get(key)) : item);
  const merged = [...new Map(sum.map((item) => [getItemKey(item), item])).values()];
  unorderedListKeys.set(merged, keys);
  return merged;
}
