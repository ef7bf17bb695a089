/** CEL timestamps with nanosecond precision. They replace those of cel-js, which are `Date` objects. */

import { TIME_PATTERN } from '../../../pattern/grammars.ts';
import { Duration } from './durations.ts';
import type { Library } from './library.ts';
import { createOrderingOperators, LibraryValue, throwEvaluationError } from './library.ts';

export class Timestamp extends LibraryValue {
  private readonly parsedInstant: Temporal.Instant | undefined;
  /** The UTC offset that it was written with. `string()` preserves it, and everything else ignores it. */
  readonly offsetMinutes: number;

  constructor(instant: Temporal.Instant | undefined, offsetMinutes = 0) {
    super();
    this.parsedInstant = instant;
    this.offsetMinutes = offsetMinutes;
  }

  /** Throws if parsing failed. As on the API server, an unparsable field fails only the rules that use its value. */
  get instant(): Temporal.Instant {
    return (
      this.parsedInstant ?? throwEvaluationError('invalid timestamp: expected RFC 3339, such as 2006-01-02T15:04:05Z')
    );
  }

  getIdentity(): string {
    return `@${this.instant.epochNanoseconds}`;
  }

  /** Go's `time.RFC3339Nano` format. */
  override toString(): string {
    const pad = (value: number): string => String(Math.trunc(value)).padStart(2, '0');
    const minutes = Math.abs(this.offsetMinutes);
    const offset = `${this.offsetMinutes < 0 ? '-' : '+'}${pad(minutes / 60)}:${pad(minutes % 60)}`;
    const local = this.instant.add({ minutes: this.offsetMinutes }).toString();
    return minutes === 0 ? local : local.replace('Z', offset);
  }
}

/** Parses `[+-]hours:minutes`. Offsets are applied arithmetically, because Temporal's stop at 23:59 and Go's do not. */
function parseOffsetMinutes(offset: string): number | undefined {
  const [, sign, hours, minutes] = /^([-+]?)(\d+):(\d+)$/.exec(offset) ?? [];
  return hours === undefined ? undefined : (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

const RFC_3339 = new RegExp(TIME_PATTERN);
/** Go also accepts a one-digit hour and offsets up to 24:60, and truncates the fraction to nine digits. */
const TIMESTAMP_PARTS = /^(.{10})T(\d+)(:\d\d:\d\d(?:[.,]\d{1,9})?)\d*(Z|[-+](?:[01]\d|2[0-4]):(?:[0-5]\d|60))$/;

/** Go's `time.Parse` for RFC 3339. If `text` is invalid, the result throws when its `instant` is read. */
export function parseTimestamp(text: string): Timestamp {
  const [, date, hour = '', rest, offset = ''] = (RFC_3339.test(text) && TIMESTAMP_PARTS.exec(text)) || [];
  if (date === undefined) return new Timestamp(undefined);
  const minutes = parseOffsetMinutes(offset) ?? 0;
  try {
    return new Timestamp(
      Temporal.Instant.from(`${date}T${hour.padStart(2, '0')}${rest}Z`).subtract({ minutes }),
      minutes,
    );
  } catch {
    // The day does not exist in that month.
    return new Timestamp(undefined);
  }
}

/** 0001-01-01T00:00:00Z and 9999-12-31T23:59:59Z. */
const [MIN_EPOCH_SECONDS, MAX_EPOCH_SECONDS] = [-62_135_596_800, 253_402_300_799];

const toEpochSeconds = ({ instant }: Timestamp): number => Math.floor(instant.epochMilliseconds / 1000);

function checkEpochSeconds(seconds: number): number {
  return seconds >= MIN_EPOCH_SECONDS && seconds <= MAX_EPOCH_SECONDS
    ? seconds
    : throwEvaluationError('timestamp out of range: expected a year from 1 to 9999');
}

function checkRange(timestamp: Timestamp): Timestamp {
  checkEpochSeconds(toEpochSeconds(timestamp));
  return timestamp;
}

const addNanoseconds = ({ instant, offsetMinutes }: Timestamp, nanoseconds: bigint): Timestamp =>
  checkRange(new Timestamp(new Temporal.Instant(instant.epochNanoseconds + nanoseconds), offsetMinutes));

/** Returns true if `name` is in the IANA database. Go reads it as a file name, so it is case-sensitive. */
export function isTimeZone(name: string): boolean {
  try {
    return /^[A-Z]/.test(name) && new Temporal.ZonedDateTime(0n, name).timeZoneId === name;
  } catch {
    return false;
  }
}

/** `timeZone` is an IANA name or an offset such as `+02:00`. `Local` is the API server's zone, assumed to be UTC. */
function toLocalTime({ instant }: Timestamp, timeZone = ''): Temporal.ZonedDateTime {
  const minutes = timeZone === '' || timeZone === 'Local' ? 0 : parseOffsetMinutes(timeZone);
  if (minutes !== undefined) return instant.add({ minutes }).toZonedDateTimeISO('UTC');
  return isTimeZone(timeZone)
    ? instant.toZonedDateTimeISO(timeZone)
    : throwEvaluationError('unknown time zone: expected a name such as Europe/Paris or an offset such as +02:00');
}

/** In CEL, only `getDate` is one-based, and the week starts on Sunday. */
const ACCESSORS: Record<string, (time: Temporal.ZonedDateTime) => number> = {
  getFullYear: (time) => time.year,
  getMonth: (time) => time.month - 1,
  getDayOfYear: (time) => time.dayOfYear - 1,
  getDayOfMonth: (time) => time.day - 1,
  getDate: (time) => time.day,
  getDayOfWeek: (time) => time.dayOfWeek % 7,
  getHours: (time) => time.hour,
  getMinutes: (time) => time.minute,
  getSeconds: (time) => time.second,
  getMilliseconds: (time) => time.millisecond,
};

export const TIMESTAMPS: Library = {
  types: { Timestamp },
  operators: {
    ...createOrderingOperators('Timestamp', (a: Timestamp, b: Timestamp) =>
      Temporal.Instant.compare(a.instant, b.instant),
    ),
    'Timestamp + Duration': (a: Timestamp, b: Duration) => addNanoseconds(a, b.nanoseconds),
    'Duration + Timestamp: Timestamp': (a: Duration, b: Timestamp) => addNanoseconds(b, a.nanoseconds),
    'Timestamp - Duration': (a: Timestamp, b: Duration) => addNanoseconds(a, -b.nanoseconds),
    'Timestamp - Timestamp: Duration': (a: Timestamp, b: Timestamp) =>
      new Duration(a.instant.epochNanoseconds - b.instant.epochNanoseconds),
  },
  functions: {
    'timestamp(string): Timestamp': (text: string) => checkRange(parseTimestamp(text)),
    'timestamp(int): Timestamp': (seconds: bigint) =>
      new Timestamp(Temporal.Instant.fromEpochMilliseconds(checkEpochSeconds(Number(seconds)) * 1000)),
    'timestamp(Timestamp): Timestamp': (timestamp: Timestamp) => timestamp,
    'int(Timestamp): int': (timestamp: Timestamp) => BigInt(toEpochSeconds(timestamp)),
    'string(Timestamp): string': String,
    ...Object.fromEntries(
      Object.entries(ACCESSORS).flatMap(([name, getField]) =>
        ['', 'string'].map((parameter) => [
          `Timestamp.${name}(${parameter}): int`,
          (timestamp: Timestamp, timeZone?: string) => BigInt(getField(toLocalTime(timestamp, timeZone))),
        ]),
      ),
    ),
  },
};
