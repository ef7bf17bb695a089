import { isDeepStrictEqual } from 'node:util';
import { SUMMARY_FILE } from '../catalog/summary.ts';
import { describeKind } from '../core/definition/definition.ts';
import { INDEX_FILE } from '../core/definition/layout.ts';
import { SchemacatError } from '../core/problem.ts';
import { formatCount, formatTruncatedList } from '../core/text.ts';
import { isNewerVersion } from '../fetch/versions.ts';
import type { GitTree } from '../io/git.ts';
import { getSiteFileHashes, listOwnedPaths, type PublishedCatalog } from './catalogs.ts';

export interface Branch {
  tree: GitTree;
  /** The catalogs on the branch. The root catalog is empty if nothing has been published. */
  catalogs: PublishedCatalog[];
  /** Paths that schemacat must not replace: symlinks, submodules, and site files that a user has modified. */
  foreignPaths: Set<string>;
}

const listAncestorPaths = (path: string): string[] =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));

/**
 * Lists the schemas of a published catalog that `catalogs` no longer has. Those that upstream dropped in a newer patch
 * version of a release are not counted.
 */
function findRemovedSchemas({ prefix, release, index }: PublishedCatalog, catalogs: PublishedCatalog[]): string[] {
  const nextIndex = catalogs.find((catalog) => catalog.prefix === prefix)?.index;
  if (release && isNewerVersion(nextIndex?.sources[0]?.version ?? '', index.sources[0]?.version ?? '')) return [];
  const paths = new Set(nextIndex?.schemas.map(({ path }) => path));
  return index.schemas
    .filter(({ path }) => !paths.has(path))
    .map((schema) => describeKind(schema) + (release ? ` in ${release}` : ''));
}

/** The keys of an index that change with any upstream commit or edit, even one that changes no schema. */
const REVISION_KEYS = new Set(['commit', 'revision', 'etag', 'releasedOn', SUMMARY_FILE]);

const omitRevisions = (catalogs: PublishedCatalog[]): unknown =>
  JSON.parse(JSON.stringify(catalogs), (key, value) => (REVISION_KEYS.has(key) ? undefined : value));

/** Returns true if `changes` would only record new upstream revisions, in the indexes and their summaries. */
function hasOnlyNewRevisions(
  branch: Branch,
  catalogs: PublishedCatalog[],
  changes: ReadonlyMap<string, unknown>,
): boolean {
  const indexPaths = new Set(
    catalogs.flatMap(({ prefix }) =>
      changes.has(prefix + INDEX_FILE) ? [prefix + INDEX_FILE, prefix + SUMMARY_FILE] : [],
    ),
  );
  return (
    changes.keys().every((path) => indexPaths.has(path) && branch.tree.has(path)) &&
    isDeepStrictEqual(omitRevisions(branch.catalogs), omitRevisions(catalogs))
  );
}

/**
 * Computes the changes to `branch`, as a map from path to blob id, or to undefined for a removal. A file that the
 * branch's index does not list is never modified.
 */
export function planCommit(
  branch: Branch,
  catalogs: PublishedCatalog[],
  files: ReadonlyMap<string, string>,
  allowRemovals: boolean,
): { changes: Map<string, string | undefined>; notes: string[] } {
  const removed = branch.catalogs.flatMap((catalog) => findRemovedSchemas(catalog, catalogs));
  if (removed.length > 0 && !allowRemovals) {
    const description = `${formatCount(removed.length, 'published schema')} (${formatTruncatedList(removed, 5)})`;
    throw new SchemacatError(
      'catalog',
      `this would remove ${description}; build on a checkout of the branch, or pass --allow-removals`,
    );
  }

  const publishedPaths = new Set(listOwnedPaths(branch.catalogs));
  const listedPaths = new Set(listOwnedPaths(catalogs));
  const siteFiles = getSiteFileHashes(catalogs);
  const directories = new Set([...branch.tree.keys()].flatMap(listAncestorPaths));
  /** Returns the foreign file or directory that writing `path` would replace, which git would do silently. */
  const findConflict = (path: string): string | undefined => {
    const entry = branch.tree.get(path);
    if (!entry) return directories.has(path) ? path : listAncestorPaths(path).find((parent) => branch.tree.has(parent));
    return publishedPaths.has(path) && !branch.foreignPaths.has(path) ? undefined : path;
  };
  const changes = new Map<string, string | undefined>();
  const notes = new Set<string>();
  for (const [path, id] of files) {
    if (branch.tree.get(path)?.id === id) continue;
    const conflictingPath = findConflict(path);
    if (conflictingPath === undefined) changes.set(path, id);
    else if (siteFiles.has(path))
      notes.add(`${conflictingPath} on the branch was not written by schemacat, and is left unchanged`);
    else
      throw new SchemacatError(
        'catalog',
        `${conflictingPath} on the branch was not written by schemacat; remove it from the branch first`,
      );
  }
  for (const path of publishedPaths) {
    if (!files.has(path) && !listedPaths.has(path) && branch.tree.has(path) && !branch.foreignPaths.has(path))
      changes.set(path, undefined);
  }
  if (hasOnlyNewRevisions(branch, catalogs, changes)) changes.clear();
  return { changes, notes: [...notes] };
}
