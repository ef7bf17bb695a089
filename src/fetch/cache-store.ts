/**
 * The files of the download cache. `<hash of key>.json` records the entry that a request last resolved to. An entry is
 * an immutable directory whose name is a hash of the key, the version and the content, so that reading verifies all three.
 */

import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, readlinkSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { compareStrings } from '../core/json.ts';
import { writeFile } from '../io/files.ts';
import { computeSha256 } from '../io/hash.ts';

export interface CacheEntry {
  directory: string;
  /** Shown in messages. */
  version: string;
  /** Changes whenever the content does, if the server has such an identifier. */
  revision?: string;
  /** Until this time, in milliseconds since the epoch, the entry is used without a request. */
  expiresAt: number;
}

function computeEntryId(key: string, { directory, version, revision }: CacheEntry): string {
  const hash = createHash('sha256').update(JSON.stringify([key, version, revision]));
  const visitDirectory = (prefix: string): void => {
    const entries = readdirSync(join(directory, prefix), { withFileTypes: true });
    for (const entry of entries.sort((a, b) => compareStrings(a.name, b.name))) {
      const path = join(directory, prefix, entry.name);
      const digest = entry.isFile() && computeSha256(readFileSync(path));
      hash.update(JSON.stringify([prefix + entry.name, digest, entry.isSymbolicLink() && readlinkSync(path)]));
      if (entry.isDirectory()) visitDirectory(`${prefix}${entry.name}/`);
    }
  };
  visitDirectory('');
  return hash.digest('hex');
}

/** Returns true if the name of the entry's directory is the hash of its content. */
function isIntact(key: string, entry: CacheEntry): boolean {
  try {
    return computeEntryId(key, entry) === basename(entry.directory);
  } catch {
    return false;
  }
}

export const getCacheDirectory = (): string =>
  resolve(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'schemacat');

export class CacheStore {
  readonly directory: string = getCacheDirectory();

  createDirectory(): void {
    // Entries may be private charts or repositories, so other users get no access.
    mkdirSync(this.directory, { recursive: true, mode: 0o700 });
  }

  /** Returns undefined if the record of `key` or its entry is missing, unreadable or damaged. */
  readEntry(key: string): CacheEntry | undefined {
    try {
      const { id, version, revision, expiresAt } = JSON.parse(readFileSync(this.getRecordPath(key), 'utf8'));
      if (!/^[\da-f]{64}$/.test(id) || typeof expiresAt !== 'number') return undefined;
      const entry = { directory: join(this.directory, id), version, revision, expiresAt };
      return isIntact(key, entry) ? entry : undefined;
    } catch {
      return undefined;
    }
  }

  /** Moves the directory of `download` into the cache, replacing a damaged copy. Returns the stored entry. */
  addEntry(key: string, download: CacheEntry): CacheEntry {
    const entry = { ...download, directory: join(this.directory, computeEntryId(key, download)) };
    if (isIntact(key, entry)) return entry;
    rmSync(entry.directory, { recursive: true, force: true });
    try {
      renameSync(download.directory, entry.directory);
    } catch (error) {
      // A concurrent process may have added the same entry in the meantime.
      if (!isIntact(key, entry)) throw error;
    }
    return entry;
  }

  /** Points `key` to `entry` with an atomic rename from `stagingDirectory`. */
  writeRecord(key: string, { directory, ...fields }: CacheEntry, stagingDirectory: string): void {
    const stagedPath = join(stagingDirectory, basename(this.getRecordPath(key)));
    writeFile(stagedPath, JSON.stringify({ id: basename(directory), ...fields }));
    renameSync(stagedPath, this.getRecordPath(key));
  }

  removeRecord(key: string): void {
    rmSync(this.getRecordPath(key), { force: true });
  }

  private getRecordPath(key: string): string {
    return join(this.directory, `${computeSha256(key)}.json`);
  }
}
