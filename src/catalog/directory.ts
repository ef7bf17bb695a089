/** Reads a catalog from a local directory. */

import { existsSync, lstatSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { INDEX_FILE } from '../core/definition/layout.ts';
import { readFile } from '../io/files.ts';
import { computeSha256 } from '../io/hash.ts';
import { type CatalogIndex, listOwnedFiles, parseIndex } from './index-file.ts';

/** Returns undefined if `directory` has no index file. */
export function readIndex(directory: string): CatalogIndex | undefined {
  const path = join(directory, INDEX_FILE);
  return existsSync(path) ? parseIndex(readFile(path).toString(), directory) : undefined;
}

/** Reads a catalog file with LF line endings, undoing the conversion of a clone made with `core.autocrlf`. */
export function readCatalogFile(path: string): Buffer {
  const bytes = readFile(path);
  return bytes.includes('\r\n') ? Buffer.from(bytes.toString().replaceAll('\r\n', '\n')) : bytes;
}

/** Returns undefined if `path` does not exist, and `other` if it is not a regular file or a parent is not a directory. */
export function readCatalogPath(directory: string, path: string): Buffer | 'other' | undefined {
  try {
    const stats = lstatSync(join(directory, path));
    return stats.isFile() ? readCatalogFile(join(directory, path)) : 'other';
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'ENOENT' && code !== 'ENOTDIR') throw error;
    return code === 'ENOTDIR' ? 'other' : undefined;
  }
}

export function hashCatalogPath(directory: string, path: string): string | 'other' | undefined {
  const content = readCatalogPath(directory, path);
  return content instanceof Buffer ? computeSha256(content) : (content as 'other' | undefined);
}

/** Returns the paths in `index` whose file is missing or does not match its recorded hash. */
export function findDamagedFiles(directory: string, index: CatalogIndex): Set<string> {
  return new Set(
    [...listOwnedFiles(index)].flatMap(([path, hash]) => (hashCatalogPath(directory, path) === hash ? [] : path)),
  );
}

/**
 * Returns when the sources were last crawled, which `publish` uses to order builds. It is stored as the modification
 * time of the index, because the content of the index must be reproducible.
 */
export const getLastCrawlTime = (directory: string): Date => statSync(join(directory, INDEX_FILE)).mtime;

export const setLastCrawlTime = (directory: string, time: Date): void =>
  utimesSync(join(directory, INDEX_FILE), time, time);
