/** Functions available only to the rules of built-in kinds, for syntax and size checks that CEL cannot express. */

import { isCron } from '../../../kubernetes/cron.ts';
import { getTrustedMatcher } from '../../../pattern/matcher.ts';
import { countUtf8Bytes } from '../../../shape/full-formats.ts';
import type { CelValue } from '../values.ts';
import type { Library } from './library.ts';
import type { Quantity } from './quantities.ts';
import { createMatchesFunction } from './strings.ts';
import { isTimeZone } from './timestamps.ts';

function isJsonObject(value: string | Uint8Array): boolean {
  try {
    const parsed = JSON.parse(typeof value === 'string' ? value : new TextDecoder().decode(value));
    return typeof parsed === 'object' && !Array.isArray(parsed);
  } catch {
    return false;
  }
}

/** Returns the byte length of a string or bytes `value`, or the sum over the values of a map. */
function countBytes(value: CelValue): number {
  if (value instanceof Map) return [...value.values()].reduce((total, entryValue) => total + countBytes(entryValue), 0);
  return value instanceof Uint8Array ? value.length : countUtf8Bytes(String(value));
}

const NANOS_PER_MILLI = 1_000_000n;

export const BUILT_IN: Library = {
  functions: {
    // Overrides the RE2 implementation, because the patterns of built-in rules are trusted.
    'string.matches(string): bool': createMatchesFunction(getTrustedMatcher),
    'isCron(string): bool': isCron,
    'isTimeZone(string): bool': isTimeZone,
    'isJsonObject(dyn): bool': isJsonObject,
    'bytesIn(dyn): int': (value: CelValue) => BigInt(countBytes(value)),
    // The API server first rounds a resource quantity up to milli-units.
    'Quantity.isMultipleOf(Quantity): bool': ({ nanos }: Quantity, unit: Quantity) =>
      unit.nanos > 0n && (((nanos + NANOS_PER_MILLI - 1n) / NANOS_PER_MILLI) * NANOS_PER_MILLI) % unit.nanos === 0n,
  },
};
