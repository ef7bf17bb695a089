import type { Path } from './path.ts';

export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json | undefined;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Returns `value` if it is an object, and otherwise `{}`. */
export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});

/** Returns `value` if it is an array, `[]` if it is null or undefined, and otherwise `[value]`. */
export function asList(value: Json | undefined): Json[] {
  if (Array.isArray(value)) return value;
  return value === undefined || value === null ? [] : [value];
}

/** Reads an untrusted `key`, such as `constructor`, without consulting the prototype. */
export function getOwnProperty<T>(object: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/** Serializes `value` with sorted keys, so that equal values give equal strings. */
export function toCanonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toCanonicalJson).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  const entries = keys.sort().map((key) => `${JSON.stringify(key)}:${toCanonicalJson(value[key])}`);
  return `{${entries.join(',')}}`;
}

/** Orders by code unit, which unlike `localeCompare` is the same on every machine. */
export function compareStrings(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function containsJsonValue(values: readonly Json[], value: Json): boolean {
  if (typeof value !== 'object' || value === null) return values.includes(value);
  return values.map(toCanonicalJson).includes(toCanonicalJson(value));
}

/** Whether `value` is the zero value of its Go type: null, false, 0, or empty. */
export function isZero(value: Json | undefined): boolean {
  return !value || (typeof value === 'object' && Object.keys(value).length === 0);
}

/** Returns the value at a dotted `path` such as `spec.ref.tag`, or `undefined` if it is missing or null. */
export const getField = (value: Json | undefined, path: string): Json | undefined =>
  path.split('.').reduce((parent, name) => getOwnProperty(asObject(parent), name) ?? undefined, value);

/** Like `getField`, but returns only a non-empty string. */
export function getString(value: Json | undefined, path: string): string | undefined {
  const field = getField(value, path);
  return typeof field === 'string' && field !== '' ? field : undefined;
}

/** Yields each field and list item at any depth of `value`, with its path. A parent comes before its children. */
export function* iterateFields(value: Json | undefined, path: Path = []): Generator<[Path, Json]> {
  if (typeof value !== 'object' || value === null) return;
  for (const [step, child = null] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    yield [[...path, step], child];
    yield* iterateFields(child, [...path, step]);
  }
}
