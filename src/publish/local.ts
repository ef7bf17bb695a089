/** Scans the local build to be published. Each file is read once, to verify its hash and compute its git blob id. */

import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { readCatalogPath, readIndex } from '../catalog/directory.ts';
import { EMPTY_INDEX, formatIndex, listOwnedFiles } from '../catalog/index-file.ts';
import { hasPendingChange } from '../catalog/transaction.ts';
import { INDEX_FILE } from '../core/definition/layout.ts';
import { SchemacatError } from '../core/problem.ts';
import { formatTruncatedList } from '../core/text.ts';
import { computeSha256 } from '../io/hash.ts';
import { collectCatalogs, type PublishedCatalog } from './catalogs.ts';

export type ObjectFormat = 'sha1' | 'sha256';

export interface LocalBuild {
  catalogs: PublishedCatalog[];
  /** The git blob id of each file, keyed by path. The two schemas of a kind are adjacent, for delta compression. */
  blobIds: Map<string, string>;
  /** Reads the files at `paths`. Throws if one has changed since the scan, as when a build is running. */
  readContents(paths: Iterable<string>): Iterable<Buffer>;
}

const computeBlobId = (content: Buffer, format: ObjectFormat): string =>
  createHash(format).update(`blob ${content.length}\0`).update(content).digest('hex');

export async function readLocalCatalogs(directory: string): Promise<PublishedCatalog[]> {
  const index = readIndex(directory);
  if (!index)
    throw new SchemacatError(
      'catalog',
      `${directory} has no ${INDEX_FILE}; expected a directory written by \`schemacat build\``,
    );
  if (index.schemas.length === 0) throw new SchemacatError('empty', `${directory} has no schemas to publish`);
  return collectCatalogs(index, (prefix) => readIndex(join(directory, prefix)));
}

export function scanLocalBuild(
  directory: string,
  catalogs: PublishedCatalog[],
  format: ObjectFormat,
  allowDamaged: boolean,
): LocalBuild {
  const blobIds = new Map<string, string>();
  const damaged = catalogs.length > (catalogs[0]?.index.releases?.length ?? 0) ? [] : ['a release is missing'];
  for (const { prefix, index } of catalogs) {
    if (hasPendingChange(join(directory, prefix))) damaged.push('a build was interrupted');
    for (const [path, hash] of [...listOwnedFiles(index), [INDEX_FILE]]) {
      const content = readCatalogPath(directory, prefix + path);
      if (content instanceof Buffer) blobIds.set(prefix + path, computeBlobId(content, format));
      if (!(content instanceof Buffer) || (hash && computeSha256(content) !== hash)) damaged.push(prefix + path);
    }
    if (formatIndex(readIndex(join(directory, prefix)) ?? EMPTY_INDEX) !== formatIndex(index))
      throw createConcurrentChangeError(directory);
  }
  if (damaged.length > 0 && !allowDamaged) {
    const remedy = 'run `schemacat build` to repair it, or pass --allow-damaged';
    throw new SchemacatError('catalog', `${directory} is damaged (${formatTruncatedList(damaged, 5)}); ${remedy}`);
  }
  function* readContents(paths: Iterable<string>): Generator<Buffer> {
    for (const path of paths) {
      const content = readCatalogPath(directory, path);
      if (!(content instanceof Buffer) || computeBlobId(content, format) !== blobIds.get(path))
        throw createConcurrentChangeError(directory);
      yield content;
    }
  }
  return { catalogs, blobIds, readContents };
}

const createConcurrentChangeError = (directory: string): SchemacatError =>
  new SchemacatError(
    'catalog',
    `${directory} was modified while it was being read; publish again after the running build has finished`,
  );
