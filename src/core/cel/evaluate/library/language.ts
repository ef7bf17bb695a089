/** The helper functions that lowering.ts emits, and the standard CEL functions that cel-js does not implement. */

import { Optional } from '@marcbachmann/cel-js';
import type { UnsignedInt } from '@marcbachmann/cel-js/evaluator';
import { chargeSteps, chargeTraversal } from '../budget.ts';
import type { CelValue } from '../values.ts';
import { applyListSemantics, asNumber, isCelEqual } from '../values.ts';
import { Duration } from './durations.ts';
import type { Library } from './library.ts';
import { checkInt, throwEvaluationError } from './library.ts';
import { Timestamp } from './timestamps.ts';

type CelMap = Map<CelValue, CelValue>;

/** Converts an integral int, uint or double to a bigint, so that all three select the same map entry. */
function normalizeKey(value: CelValue): CelValue {
  const number = asNumber(value);
  return number !== undefined && (typeof number === 'bigint' || Number.isInteger(number)) ? BigInt(number) : value;
}

function createMap(entries: [CelValue, CelValue][]): CelMap {
  if (entries.some(([key]) => typeof key === 'number' || (typeof key === 'object' && asNumber(key) === undefined))) {
    throwEvaluationError('map key must be a string, int, uint or bool');
  }
  const map = new Map(entries.map(([key, value]) => [normalizeKey(key), value]));
  return map.size === entries.length ? map : throwEvaluationError('duplicate map key');
}

function hasField(value: CelValue, name: string): boolean {
  if (value instanceof Optional) return value.hasValue() && hasField(value.value(), name);
  return value instanceof Map ? value.has(name) : throwEvaluationError(`no such key: ${name}`);
}

function isMember(needle: CelValue, haystack: CelValue): boolean {
  if (haystack instanceof Map) return haystack.has(normalizeKey(needle));
  if (!Array.isArray(haystack)) return throwEvaluationError('the right operand of `in` must be a list or a map');
  chargeTraversal(haystack.length);
  return haystack.some((item) => isCelEqual(needle, item));
}

export function isZeroValue(value: CelValue): boolean {
  if (value instanceof Map) return value.size === 0;
  if (Array.isArray(value) || value instanceof Uint8Array) return value.length === 0;
  if (value instanceof Duration) return value.nanoseconds === 0n;
  if (value instanceof Timestamp) return value.instant.equals('0001-01-01T00:00:00Z');
  return !(asNumber(value) ?? value);
}

const unwrapOptionals = (optionals: Optional[]): CelValue[] =>
  optionals.filter((optional) => optional.hasValue()).map((optional) => optional.value());

export const LANGUAGE: Library = {
  functions: {
    '_step(): bool': () => {
      chargeSteps(1);
      return true;
    },
    '_equals(dyn, dyn): bool': isCelEqual,
    '_key(dyn): dyn': normalizeKey,
    '_in(dyn, dyn): bool': isMember,
    '_has(dyn, string): bool': hasField,
    '_added(dyn, dyn): dyn': applyListSemantics,
    '_map(list, list): dyn': (keys: CelValue[], values: Optional[]) =>
      createMap(
        values.flatMap((value, index): [CelValue, CelValue][] =>
          value.hasValue() ? [[keys[index], value.value()]] : [],
        ),
      ),
    '_merged(list): dyn': (maps: CelMap[]) => createMap(maps.flatMap((map) => [...map])),
    '_entries(list): dyn': (list: CelValue[]) => list.map((item, index) => [BigInt(index), item]),
    '_entries(map): dyn': (map: CelMap) => [...map],

    'optional_of(dyn): dyn': (value: CelValue) => Optional.of(value),
    'optional_none(): dyn': () => Optional.none(),
    'optional_ofNonZeroValue(dyn): dyn': (value: CelValue) =>
      isZeroValue(value) ? Optional.none() : Optional.of(value),
    'optional_unwrap(list): dyn': unwrapOptionals,
    'list.unwrapOpt(): dyn': unwrapOptionals,
    'list.first(): dyn': (list: CelValue[]) => (list.length > 0 ? Optional.of(list[0]) : Optional.none()),
    'list.last(): dyn': (list: CelValue[]) => (list.length > 0 ? Optional.of(list.at(-1)) : Optional.none()),

    'int(int): int': (value: bigint) => value,
    'int(uint): int': ({ value }: UnsignedInt) => checkInt(value),
    'int(double): int': (value: number) =>
      Math.abs(value) < 2 ** 63 ? BigInt(Math.trunc(value)) : throwEvaluationError('integer overflow'),
    'int(string): int': (text: string) =>
      /^[-+]?\d{1,1000}$/.test(text)
        ? checkInt(BigInt(text))
        : throwEvaluationError('cannot convert string to int: expected decimal digits'),
  },
};
