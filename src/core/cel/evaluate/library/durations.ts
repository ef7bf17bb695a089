/** CEL durations as 64-bit nanosecond counts. They replace those of cel-js, which compare as float milliseconds. */

import { GO_DURATION } from '../../../pattern/grammars.ts';
import { getTrustedMatcher } from '../../../pattern/matcher.ts';
import type { Library } from './library.ts';
import { checkInt, createOrderingOperators, LibraryValue, throwEvaluationError } from './library.ts';

const SECOND = 1_000_000_000n;
const HOUR = 3600n * SECOND;

/** Nanoseconds per unit. Days, weeks and long names are valid only in `format: duration`, not in `duration()`. */
const UNITS: [RegExp, bigint][] = [
  [/^(ns|nano.*)$/, 1n],
  [/^([u\u00b5\u03bc]s|micro.*)$/, 1000n],
  [/^(ms|milli.*)$/, 1_000_000n],
  [/^(s|sec.*)$/, SECOND],
  [/^(m|min.*)$/, 60n * SECOND],
  [/^(h|hr|hour.*)$/, HOUR],
  [/^(d|day.*)$/, 24n * HOUR],
  [/^(w|wk|week.*)$/, 7n * 24n * HOUR],
];

export class Duration extends LibraryValue {
  readonly nanoseconds: bigint;

  /** Throws if `nanoseconds` overflows 64 bits. */
  constructor(nanoseconds: bigint) {
    super();
    this.nanoseconds = checkInt(nanoseconds);
  }

  getIdentity(): string {
    return `${this.nanoseconds}ns`;
  }

  /** Returns the duration in multiples of `unit` nanoseconds, with the rounding of Go's `Seconds()` and `Hours()`. */
  toUnits(unit: bigint): number {
    return Number(this.nanoseconds / unit) + Number(this.nanoseconds % unit) / Number(unit);
  }

  /** Seconds without an exponent, such as `0.000000001s`. */
  override toString(): string {
    return `${this.toUnits(SECOND).toLocaleString('en-US', { useGrouping: false, maximumSignificantDigits: 21 })}s`;
  }
}

/** Returns the total nanoseconds of the terms in `text`, such as `1.5h`, that the pattern `term` matches. */
function sumDurationTerms(text: string, term: RegExp): bigint {
  let total = 0n;
  for (const { groups: { whole = '', fraction = '', unit = '' } = {} } of text.matchAll(term)) {
    const size = UNITS.find(([names]) => names.test(unit.toLowerCase()))?.[1] ?? 0n;
    total += (BigInt(whole + fraction) * size) / 10n ** BigInt(fraction.length);
  }
  return total;
}

const isGoDuration = (text: string): boolean => getTrustedMatcher(GO_DURATION).test(text);

/** Go's `time.ParseDuration`. */
function parseDuration(text: string): Duration {
  if (!isGoDuration(text)) throwEvaluationError('invalid duration: expected Go syntax, such as 1h30m');
  const size = sumDurationTerms(text, /(?<whole>\d*)(?:\.(?<fraction>\d*))?(?<unit>[a-z\u00b5\u03bc]+)/g);
  return new Duration(text.startsWith('-') ? -size : size);
}

/** `strfmt.ParseDuration`, which also accepts `7d` and `3 weeks`. */
export function parseLenientDuration(text: string): Duration {
  return isGoDuration(text)
    ? parseDuration(text)
    : new Duration(sumDurationTerms(text, /(?<!\d)(?<whole>\d+)\s*(?<unit>[A-Za-zµ]+)/g));
}

const createAccessor =
  (unit: bigint) =>
  (duration: Duration): bigint =>
    BigInt(Math.trunc(duration.toUnits(unit)));

export const DURATIONS: Library = {
  types: { Duration },
  operators: {
    ...createOrderingOperators('Duration', (a: Duration, b: Duration) => Number(a.nanoseconds - b.nanoseconds)),
    'Duration + Duration': (a: Duration, b: Duration) => new Duration(a.nanoseconds + b.nanoseconds),
    'Duration - Duration': (a: Duration, b: Duration) => new Duration(a.nanoseconds - b.nanoseconds),
  },
  functions: {
    'duration(string): Duration': parseDuration,
    'duration(Duration): Duration': (duration: Duration) => duration,
    'int(Duration): int': ({ nanoseconds }: Duration) => nanoseconds,
    'string(Duration): string': String,
    'Duration.getHours(): int': createAccessor(HOUR),
    'Duration.getMinutes(): int': createAccessor(60n * SECOND),
    'Duration.getSeconds(): int': createAccessor(SECOND),
    'Duration.getMilliseconds(): int': ({ nanoseconds }: Duration) => nanoseconds / 1_000_000n,
  },
};
