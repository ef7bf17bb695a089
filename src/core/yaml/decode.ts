import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { SchemacatError } from '../problem.ts';

/** Decodes `bytes` in the encoding of their byte order mark, or as UTF-8 if they have none. */
export function decodeText(bytes: Uint8Array, fileName: string): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new SchemacatError('syntax', `${fileName}: not valid UTF-8 or UTF-16 text; save it as UTF-8`, { cause });
  }
}
