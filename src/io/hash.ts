import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';

export const sha256 = (content: string | Uint8Array): string => hash('sha256', content);

/** The hash of a file, or nothing where there is no file. */
export async function hashFile(path: string): Promise<string | undefined> {
  try {
    return sha256(await readFile(path));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}
