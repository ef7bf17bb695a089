/** Keeps the values of Secrets out of reports and rendered output. */

import { asObject, isObject, type Json, type JsonObject } from '../json.ts';
import { LAST_APPLIED_ANNOTATION } from './apply-settings.ts';
import { type LocatedValue, selectField } from './origin.ts';
import { createPlaceholder, hasPlaceholder } from './placeholders.ts';
import { isOpaqueCiphertext } from './sops.ts';

export const MASK = '***';

/** A shorter value, such as `1` or `on`, would match ordinary words of a message. */
const MIN_SECRET_LENGTH = 4;

function tryDecodeBase64(text: string): string | undefined {
  try {
    return new TextDecoder().decode(Uint8Array.fromBase64(text));
  } catch {
    return undefined;
  }
}

/** Returns the decoded entries of a ConfigMap or Secret. An encrypted or undecodable value becomes a placeholder. */
export function decodeData({ kind, data, stringData }: JsonObject): Record<string, string> {
  const decodeEntries = (entries: Json | undefined, isBase64: boolean): [string, string][] =>
    Object.entries(asObject(entries)).map(([key, value]) => {
      const text = String(value ?? '');
      const decoded = isBase64 && !hasPlaceholder(text) ? tryDecodeBase64(text) : text;
      return [key, decoded === undefined || isOpaqueCiphertext(decoded) ? createPlaceholder(key) : decoded];
    });
  return Object.fromEntries([...decodeEntries(data, kind === 'Secret'), ...decodeEntries(stringData, false)]);
}

/** Returns the field of a ConfigMap or Secret from which `decodeData` takes `key`. */
export function selectDataField(object: LocatedValue<JsonObject>, key: string): LocatedValue {
  return selectField(object, Object.hasOwn(asObject(object.value.stringData), key) ? 'stringData' : 'data', key);
}

/** Returns the strings and numbers at any depth of `value`. */
export function listScalars(value: Json | undefined): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(listScalars) : [];
}

/** Returns the values of `object`, as written and decoded, if it is a Secret. */
export function listSecretValues(object: JsonObject): string[] {
  if (object.kind !== 'Secret') return [];
  return [...listScalars(object.data), ...listScalars(object.stringData), ...Object.values(decodeData(object))];
}

/** Returns the forms in which a template or an error message may reproduce `secret`. */
function listEncodings(secret: string): string[] {
  const base64 = new TextEncoder().encode(secret).toBase64();
  return [secret, base64, JSON.stringify(secret).slice(1, -1), ...secret.split('\n').map((line) => line.trim())];
}

/** Returns a function that replaces each occurrence of one of `secrets` in a text with `MASK`. */
export function createSecretMasker(secrets: readonly string[] = []): (text: string) => string {
  const maskable = secrets.filter((secret) => secret.length >= MIN_SECRET_LENGTH && !hasPlaceholder(secret));
  const encodings = [...new Set(maskable.flatMap(listEncodings))]
    .filter((encoding) => encoding.length >= MIN_SECRET_LENGTH)
    .sort((left, right) => right.length - left.length);
  return (text) => encodings.reduce((masked, encoding) => masked.replaceAll(encoding, MASK), text);
}

export const containsSecret = (text: string, secrets: readonly string[] | undefined): boolean =>
  secrets !== undefined && createSecretMasker(secrets)(text) !== text;

/** Returns a copy of `value` with `transform` applied to each key, string and number. */
export function mapScalars(value: Json, transform: (text: string) => string): Json {
  if (typeof value === 'string') return transform(value);
  if (typeof value === 'number') return transform(String(value)) === String(value) ? value : transform(String(value));
  if (Array.isArray(value)) return value.map((item) => mapScalars(item, transform));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [transform(key), mapScalars(child ?? null, transform)]),
  );
}

/** Returns a copy of `value` in which the values of each Secret, at any depth, are `MASK`. */
export function maskSecretData(value: Json): Json {
  if (Array.isArray(value)) return value.map(maskSecretData);
  if (!isObject(value)) return value;
  const copy = Object.fromEntries(Object.entries(value).map(([key, child]) => [key, maskSecretData(child ?? null)]));
  if (value.kind !== 'Secret') return copy;
  for (const field of ['data', 'stringData']) {
    const entries = copy[field];
    if (entries)
      copy[field] = isObject(entries) ? Object.fromEntries(Object.keys(entries).map((key) => [key, MASK])) : MASK;
  }
  const annotations = asObject(asObject(copy.metadata).annotations);
  if (annotations[LAST_APPLIED_ANNOTATION]) annotations[LAST_APPLIED_ANNOTATION] = MASK;
  return copy;
}
