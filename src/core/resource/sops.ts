/** schemacat has no keys, so it treats each value that SOPS encrypted as a placeholder. */

import { asObject, isObject, type Json } from '../json.ts';
import { createPlaceholder } from './placeholders.ts';

export const hasCiphertext = (text: string): boolean => text.includes('ENC[AES256_GCM,');

/** SOPS encrypts a file that is not YAML, JSON or dotenv as one value, in a JSON document. */
export const isOpaqueCiphertext = (text: string): boolean => /^\s*(\{\s*"data":\s*")?ENC\[AES256_GCM,/.test(text);

export function isEncrypted(value: unknown): boolean {
  return isObject(value) && isObject(value.sops) && ('mac' in value.sops || 'version' in value.sops);
}

function replaceValues(value: Json, key: string): Json {
  if (typeof value === 'string') return isOpaqueCiphertext(value) ? createPlaceholder(key) : value;
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value);
  const replaced = entries.map(
    ([name, child = null]) => [name, replaceValues(child, isObject(value) ? name : key)] as const,
  );
  if (entries.every(([, child], index) => child === replaced[index]?.[1])) return value;
  return isObject(value) ? Object.fromEntries(replaced) : replaced.map(([, item]) => item);
}

/**
 * Returns `document` as decryption leaves it: without SOPS metadata, and with a placeholder, named for its key, in place
 * of each encrypted value. Returns `document` itself if nothing in it is encrypted.
 */
export function replaceCiphertext(document: Json): Json {
  const { sops, ...content } = asObject(document);
  return replaceValues(asObject(sops).mac ? content : document, 'value');
}
