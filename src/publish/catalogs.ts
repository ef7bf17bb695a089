/** The catalogs that are published in one commit: the root catalog and one for each release. */

import { type CatalogIndex, listOwnedFiles } from '../catalog/index-file.ts';
import { getReleaseDirectory, INDEX_FILE } from '../core/definition/layout.ts';
import { createCatalogSnapshot, type Snapshot } from '../diff/diff.ts';

export interface PublishedCatalog {
  /** The prefix of its paths: empty for the root catalog, otherwise such as `releases/kubernetes/1.33/`. */
  prefix: string;
  /** The release's label, such as `kubernetes 1.33`. Undefined for the root catalog. */
  release?: string;
  index: CatalogIndex;
}

/** Returns the root catalog, then those of its releases. `read` returns the index under a prefix, if there is one. */
export async function collectCatalogs(
  index: CatalogIndex,
  read: (prefix: string) => Promise<CatalogIndex | undefined> | CatalogIndex | undefined,
): Promise<PublishedCatalog[]> {
  const catalogs: PublishedCatalog[] = [{ prefix: '', index }];
  for (const { source, name } of index.releases ?? []) {
    const prefix = `${getReleaseDirectory(source, name)}/`;
    const releaseIndex = await read(prefix);
    if (releaseIndex) catalogs.push({ prefix, release: `${source} ${name}`, index: releaseIndex });
  }
  return catalogs;
}

export const listOwnedPaths = (catalogs: PublishedCatalog[]): string[] =>
  catalogs.flatMap(({ prefix, index }) => [...listOwnedFiles(index).keys(), INDEX_FILE].map((path) => prefix + path));

/** Returns the SHA-256 hash of each site file, keyed by path. */
export const getSiteFileHashes = (catalogs: PublishedCatalog[]): Map<string, string> =>
  new Map(
    catalogs.flatMap(({ prefix, index }) => Object.entries(index.files).map(([path, hash]) => [prefix + path, hash])),
  );

export function createCombinedSnapshot(
  catalogs: PublishedCatalog[],
  read: (path: string) => string | Promise<string>,
): Snapshot {
  return new Map(
    catalogs.flatMap(({ prefix, release, index }) =>
      Array.from(
        createCatalogSnapshot(index, (path) => read(prefix + path)),
        ([path, entry]) => [prefix + path, { ...entry, release }] as const,
      ),
    ),
  );
}
