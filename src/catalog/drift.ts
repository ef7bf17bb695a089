/** Finds the signs that a source's entry in the list no longer matches upstream. It performs no I/O. */

import { isExactVersion } from '../fetch/versions.ts';
import type { Source } from '../sources/source.ts';
import type { Drift, SchemaEntry, SourceEntry } from './index-file.ts';

const getKindName = ({ group, kind }: SchemaEntry): string => `${group || 'core'}/${kind}`;

const omitIfEmpty = (items: string[] | undefined): string[] | undefined => (items?.length ? items : undefined);

function findQuietSince(source: Source, { releasedOn }: SourceEntry): string | undefined {
  const isPinned = 'version' in source && isExactVersion(source.version);
  const yearAgo = Temporal.Now.plainDateISO('UTC').subtract({ years: 1 }).toString();
  return !isPinned && releasedOn && releasedOn < yearAgo ? releasedOn : undefined;
}

/**
 * Sets the `drift` of the entries of the crawled `sources`. A kind is not reported as dropped if the list asks for its
 * retired schemas, through `history` or a `catalog` source.
 */
export function updateDrift(
  sources: readonly Source[],
  entries: readonly SourceEntry[],
  schemas: readonly SchemaEntry[],
): void {
  const sourcesByName = new Map(sources.map((source) => [source.name, source]));
  const activeKinds = new Set(schemas.filter(({ retired }) => !retired).map(getKindName));
  const droppedSchemas = Map.groupBy(
    schemas.filter((schema) => !activeKinds.has(getKindName(schema))),
    ({ source }) => source,
  );
  for (const entry of entries) {
    const source = sourcesByName.get(entry.name);
    if (!source) continue;
    const requestedPaths = new Set(entry.retired);
    const isRequested = ({ path, sourceVersion }: SchemaEntry): boolean =>
      requestedPaths.has(path) || Boolean(entry.history?.some(({ version }) => version === sourceVersion));
    const droppedKinds = new Set(
      droppedSchemas
        .get(entry.name)
        ?.filter((schema) => !isRequested(schema))
        .map(getKindName),
    );
    const drift: Drift = {
      excludedGroups: omitIfEmpty(entry.drift?.excludedGroups),
      droppedKinds: omitIfEmpty([...droppedKinds]),
      quietSince: findQuietSince(source, entry),
    };
    entry.drift = Object.values(drift).some(Boolean) ? drift : undefined;
  }
}
