/** Adds to the root catalog, as retired, the API versions that only `history`, a kept release or a `catalog` source has. */

import { join } from 'node:path';
import { awaitAllSettled } from '../core/collections.ts';
import { getSchemaPath, getVariantPath } from '../core/definition/layout.ts';
import type { Problem } from '../core/problem.ts';
import { isNewerVersion } from '../fetch/versions.ts';
import { applyOverrides } from '../sources/overrides.ts';
import type { Source } from '../sources/source.ts';
import { type Crawl, crawlSource, createFailure, createSourceEntry } from './crawl.ts';
import type { CrawlSourcesOptions } from './crawl-all.ts';
import type { ExistingCatalog } from './file-plan.ts';
import type { HistoryEntry, SchemaEntry } from './index-file.ts';
import { createSchemaEntry, type MergeResult, type PlannedSchema, planStagedSchema } from './merge.ts';
import type { ReleaseCatalog } from './releases.ts';

const hasDamagedDefinition = (
  { entry, staged, definitionFile }: PlannedSchema,
  { damaged }: ExistingCatalog,
): boolean => !staged && !definitionFile && damaged.has(getVariantPath('definition', entry));

/** Adds each candidate as retired, unless a source supplies its path, or the catalog has it from a newer version. */
function addRetiredSchemas(
  candidates: PlannedSchema[],
  { sources, schemas }: MergeResult,
  existing: ExistingCatalog,
): void {
  const ranks = new Map(sources.map(({ name }, rank) => [name, rank]));
  const getRank = ({ source }: SchemaEntry): number => ranks.get(source) ?? Infinity;
  const takesPrecedence = (entry: SchemaEntry, other: SchemaEntry): boolean =>
    entry.source === other.source
      ? isNewerVersion(entry.sourceVersion ?? '', other.sourceVersion ?? '')
      : getRank(entry) < getRank(other);
  for (const candidate of candidates) {
    const current = schemas.get(candidate.entry.path);
    const isIntact = current && !hasDamagedDefinition(current, existing);
    if (current && (!current.entry.retired || (isIntact && takesPrecedence(current.entry, candidate.entry)))) continue;
    const entry = createSchemaEntry({ ...candidate.entry, retired: true, stale: undefined });
    const isUnchanged = isIntact && current.entry.sha256.definition === entry.sha256.definition && !candidate.staged;
    // An unchanged schema keeps its files, which are regenerated like any others if they are outdated.
    const { sha256, converter } = current?.entry ?? entry;
    schemas.set(
      entry.path,
      isUnchanged ? { ...current, entry: { ...entry, sha256, converter } } : { ...candidate, entry },
    );
  }
}

/** Adds the schemas that only a kept release serves to `merged`. */
export function addReleaseSchemas(catalogs: ReleaseCatalog[], merged: MergeResult, existing: ExistingCatalog): void {
  const candidates = catalogs.flatMap(({ directory, index }) =>
    index.schemas.map((entry) => ({ entry, definitionFile: join(directory, getVariantPath('definition', entry)) })),
  );
  addRetiredSchemas(candidates, merged, existing);
}

/** Adds the schemas that are retired in a `catalog` source to `merged`. */
export function addCopiedRetiredSchemas(
  crawls: readonly Crawl[],
  merged: MergeResult,
  existing: ExistingCatalog,
): void {
  const candidates = crawls.flatMap((crawl) =>
    crawl.schemas.filter(({ provenance }) => provenance?.retired).map((staged) => planStagedSchema(staged, crawl)),
  );
  addRetiredSchemas(candidates, merged, existing);
}

/** Crawls the item `name` of `source.history`, unless the catalog has everything that `previous` says it serves. */
async function readHistoryItem(
  source: Source,
  name: string,
  previous: HistoryEntry | undefined,
  hasSchema: (path: string) => boolean,
  options: CrawlSourcesOptions,
): Promise<{ entry: HistoryEntry; crawl?: Crawl }> {
  const pinnedSource = { ...source, version: name, ref: undefined } as Source;
  const hashSettings = (tag: string | undefined): string | undefined =>
    createSourceEntry(applyOverrides(pinnedSource, tag)).settings;
  if (
    previous &&
    !previous.failure &&
    previous.settings === hashSettings(previous.version) &&
    previous.paths.every(hasSchema)
  )
    return { entry: previous };
  const crawl = await options.limitConcurrency(crawlSource, pinnedSource, {}, options);
  const failure = createFailure(crawl.problems, previous?.failure);
  const version = crawl.resolved.version ?? previous?.version;
  const paths = new Set([...crawl.schemas.map(getSchemaPath), ...((failure && previous?.paths) ?? [])]);
  return { entry: { name, version, settings: hashSettings(version), paths: [...paths].sort(), failure }, crawl };
}

/** Updates the `history` of the entries of `sources` in `merged`, and adds the schemas that only it serves. */
export async function addHistory(
  sources: readonly Source[],
  merged: MergeResult,
  existing: ExistingCatalog,
  options: CrawlSourcesOptions,
): Promise<Problem[]> {
  const entries = new Map(merged.sources.map((entry) => [entry.name, entry]));
  const hasSchema = (path: string): boolean => {
    const planned = merged.schemas.get(path);
    return planned !== undefined && !(planned.entry.retired && hasDamagedDefinition(planned, existing));
  };
  const readHistory = async (source: Source): Promise<{ entry: HistoryEntry; crawl?: Crawl }[]> => {
    const sourceEntry = entries.get(source.name);
    const items = await awaitAllSettled(
      (source.history ?? []).map((name) =>
        readHistoryItem(
          source,
          name,
          sourceEntry?.history?.find((item) => item.name === name),
          hasSchema,
          options,
        ),
      ),
    );
    if (sourceEntry) sourceEntry.history = items.length > 0 ? items.map(({ entry }) => entry) : undefined;
    return items;
  };
  const items = (await awaitAllSettled(sources.map(readHistory))).flat();
  const candidates = items.flatMap(
    ({ crawl }) => crawl?.schemas.map((staged) => planStagedSchema(staged, crawl)) ?? [],
  );
  addRetiredSchemas(candidates, merged, existing);
  return items.flatMap(
    ({ entry, crawl }) =>
      crawl?.problems.map(({ code, message }) => ({
        code,
        message: `source ${crawl.source.name}, history ${entry.name}: ${message}`,
      })) ?? [],
  );
}
