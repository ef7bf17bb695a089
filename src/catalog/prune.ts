/** Decides which retired schemas and releases `--prune` removes. It performs no I/O. */

import type { CatalogIndex, SchemaEntry, SourceEntry } from './index-file.ts';
import type { PlannedSchema } from './merge.ts';
import type { ReleaseCatalog } from './releases.ts';

/**
 * Returns the names of the sources whose retired schemas and releases may be removed. `selectedNames` restricts them.
 * A pending source may be the successor of any removed one, so none of those is pruned until it has been read.
 */
export function findPrunableSources(
  sources: readonly SourceEntry[],
  { schemas, releases = [] }: CatalogIndex,
  selectedNames: readonly string[] | undefined,
): { names: Set<string>; notes: string[] } {
  if (selectedNames) return { names: new Set(selectedNames), notes: [] };
  const pendingSource = sources.find(({ pending }) => pending);
  const deferred = pendingSource ? sources.flatMap(({ name, removed }) => (removed ? name : [])) : [];
  return {
    names: new Set([...schemas, ...releases].map(({ source }) => source)).difference(new Set(deferred)),
    notes: deferred.map(
      (name) => `${name} is not pruned while ${pendingSource?.name}, which may replace it, is failing`,
    ),
  };
}

/** Omits the retired schemas of `prunableNames`, except those that `history`, a kept release or a `catalog` source has. */
export function pruneSchemas(
  schemas: readonly PlannedSchema[],
  prunableNames: ReadonlySet<string>,
  sources: readonly SourceEntry[],
  releases: readonly ReleaseCatalog[],
): PlannedSchema[] {
  const servedPaths = new Set([
    ...sources.flatMap(({ history = [], retired = [] }) => [...history.flatMap(({ paths }) => paths), ...retired]),
    ...releases.flatMap(({ index }) => index.schemas.map(({ path }) => path)),
  ]);
  const isPrunable = ({ retired, source, path }: SchemaEntry): boolean =>
    retired === true && prunableNames.has(source) && !servedPaths.has(path);
  return schemas.filter(({ entry }) => !isPrunable(entry));
}
