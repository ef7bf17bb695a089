/** One build of one catalog directory: crawl, merge, prune, regenerate, and commit. */

import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { describeKind } from '../core/definition/definition.ts';
import { INDEX_FILE, VARIANT_DIRECTORIES } from '../core/definition/layout.ts';
import { compareStrings } from '../core/json.ts';
import type { Problem } from '../core/problem.ts';
import { walkFiles } from '../io/files.ts';
import { CONVERTER_VERSION } from '../io/package.ts';
import type { Source } from '../sources/source.ts';
import type { Crawl } from './crawl.ts';
import { type CrawlSourcesOptions, crawlSources, toSourceOutcome } from './crawl-all.ts';
import { findDamagedFiles, getLastCrawlTime, readIndex, setLastCrawlTime } from './directory.ts';
import { updateDrift } from './drift.ts';
import { addCopiedRetiredSchemas, addHistory, addReleaseSchemas } from './earlier-versions.ts';
import { type ExistingCatalog, planFiles, regenerateSchemas } from './file-plan.ts';
import { type CatalogIndex, countActiveSchemas, EMPTY_INDEX, FORMAT_VERSION, formatIndex } from './index-file.ts';
import type { PlannedSchema } from './merge.ts';
import { findPrunableSources, pruneSchemas } from './prune.ts';
import { updateReleases } from './releases.ts';
import type { BuildResult } from './result.ts';
import { generateSiteFiles } from './site-files.ts';
import { describeDrift } from './summary.ts';
import { commitChange, finishPendingChange } from './transaction.ts';

export interface UpdateOptions extends CrawlSourcesOptions {
  prune: boolean;
  compact: boolean;
  /** Restricts crawling and pruning to these sources of the list. */
  selectedNames?: readonly string[];
  /** The catalog is a nested one, which is expected to fall behind upstream. */
  isRelease?: boolean;
}

/** What a catalog will contain, before its files are planned. */
interface Contents extends Omit<BuildResult, 'index'>, Pick<CatalogIndex, 'releases'> {
  entries: CatalogIndex['sources'];
  schemas: PlannedSchema[];
}

async function planContents(
  sourceList: Source[] | undefined,
  existing: ExistingCatalog,
  options: UpdateOptions,
): Promise<Contents> {
  const { selectedNames } = options;
  const selectedSources = sourceList?.filter(({ name }) => selectedNames?.includes(name) ?? true) ?? [];
  const isFullBuild = sourceList !== undefined && !selectedNames;
  // Only a full build removes a source from the catalog.
  const names = new Set(
    [...(sourceList ?? []), ...(isFullBuild ? [] : existing.index.sources)].map(({ name }) => name),
  );
  const { crawls, ...merged } = await crawlSources(selectedSources, [...names], existing, options);
  const prunable = findPrunableSources(merged.sources, existing.index, options.prune ? selectedNames : []);
  const releases = await updateReleases(existing.index.releases ?? [], {
    directory: existing.directory,
    sources: merged.sources,
    crawls,
    isFullBuild,
    prunableNames: prunable.names,
    // A release catalog holds exactly the kinds of that release, so it is always pruned.
    build: (directory, source) =>
      updateCatalog(directory, source && [source], {
        ...options,
        prune: true,
        isRelease: true,
        selectedNames: undefined,
        onProgress: undefined,
      }),
  });
  const historyProblems = await addHistory(selectedSources, merged, existing, options);
  addCopiedRetiredSchemas(crawls, merged, existing);
  addReleaseSchemas(releases.catalogs, merged, existing);
  const schemas = pruneSchemas([...merged.schemas.values()], prunable.names, merged.sources, releases.catalogs);
  schemas.sort((a, b) => compareStrings(a.entry.path, b.entry.path));
  if (options.isRelease) for (const entry of merged.sources) entry.drift = undefined;
  else
    updateDrift(
      selectedSources,
      merged.sources,
      schemas.map(({ entry }) => entry),
    );
  const crawledNames = new Set(selectedSources.map(({ name }) => name));
  const referencedNames = new Set(
    [...schemas.map(({ entry }) => entry), ...releases.entries].map(({ source }) => source),
  );
  return {
    entries: merged.sources.filter(({ name, removed }) => !removed || referencedNames.has(name)),
    releases: releases.entries.length > 0 ? releases.entries : undefined,
    schemas,
    sources: crawls.map(toSourceOutcome),
    remade: releases.remade,
    changed: releases.changed,
    problems: [...crawls.flatMap(getCrawlProblems), ...releases.problems, ...historyProblems],
    notes: [
      ...crawls.flatMap(getCrawlNotes),
      ...merged.sources.flatMap(({ name, drift }) =>
        crawledNames.has(name) ? describeDrift(drift).map((sentence) => `source ${name}: ${sentence}`) : [],
      ),
      ...merged.notes,
      ...describeNewlyRetired(schemas, existing.index),
      ...prunable.notes,
      ...releases.notes,
    ],
  };
}

/** Updates the catalog in `directory` and its release catalogs. Without `sourceList`, no source is crawled. */
export async function updateCatalog(
  directory: string,
  sourceList: Source[] | undefined,
  options: UpdateOptions,
): Promise<BuildResult> {
  finishPendingChange(directory);
  const previousIndex = readIndex(directory) ?? EMPTY_INDEX;
  const crawledAt = sourceList ? new Date() : getLastCrawlTime(directory);
  const existing = { directory, index: previousIndex, damaged: findDamagedFiles(directory, previousIndex) };
  const { entries, releases, ...contents } = await planContents(sourceList, existing, options);
  const regenerated = await regenerateSchemas(contents.schemas, existing, options);
  const { schemas, files, writes, blockedSources, ...plan } = planFiles(
    contents.schemas,
    (includedSchemas) => generateSiteFiles({ sources: entries, releases, schemas: includedSchemas }),
    existing,
  );
  const schemaCounts = countActiveSchemas(schemas);
  const crawledNames = new Set(contents.sources.map(({ name }) => name));
  const previousCounts = countActiveSchemas(previousIndex.schemas);
  const sources = entries.map((entry) => {
    const isIncomplete = !crawledNames.has(entry.name) && entry.supplies !== (previousCounts.get(entry.name) ?? 0);
    // Without a revision, the next build fetches the source again.
    const revision = blockedSources.has(entry.name) || isIncomplete ? undefined : entry.revision;
    return { ...entry, revision, supplies: schemaCounts.get(entry.name) ?? 0 };
  });
  const index: CatalogIndex = {
    formatVersion: FORMAT_VERSION,
    converter: CONVERTER_VERSION,
    compact: options.compact || undefined,
    sources,
    releases,
    schemas,
    files,
  };

  const content = formatIndex(index);
  const changed = writes.size > 0 || !isDeepStrictEqual(JSON.parse(content), previousIndex);
  options.signal?.throwIfAborted();
  if (changed) commitChange(directory, options.workspace, writes.set(INDEX_FILE, { content }));
  setLastCrawlTime(directory, crawledAt);
  return {
    index: JSON.parse(content),
    sources: contents.sources,
    remade: regenerated.remade + contents.remade,
    changed: changed || contents.changed,
    problems: [...contents.problems, ...regenerated.problems, ...plan.problems],
    notes: [...contents.notes, ...plan.notes, ...describeUnindexedFiles(directory, index)],
  };
}

function describeNewlyRetired(schemas: readonly PlannedSchema[], previousIndex: CatalogIndex): string[] {
  const retiredPaths = new Set(schemas.flatMap(({ entry }) => (entry.retired ? entry.path : [])));
  return previousIndex.schemas
    .filter(({ path, retired }) => !retired && retiredPaths.has(path))
    .map((entry) => `${describeKind(entry)} is no longer in ${entry.source}; it is kept and marked retired`);
}

/** Reports schemas that have files but no index entry, as after a bad git merge. No crawl restores a retired one. */
function describeUnindexedFiles(directory: string, { schemas }: CatalogIndex): string[] {
  const definitionsDirectory = join(directory, VARIANT_DIRECTORIES.definition);
  const indexedPaths = new Set(schemas.map(({ path }) => path));
  const paths = statSync(definitionsDirectory, { throwIfNoEntry: false })?.isDirectory()
    ? walkFiles(definitionsDirectory)
    : [];
  return paths
    .filter((path) => !indexedPaths.has(path) && existsSync(join(directory, VARIANT_DIRECTORIES.strict, path)))
    .map(
      (path) =>
        `${path} has files but no entry in ${INDEX_FILE}, so it is not updated or published; restore the entry or remove the files`,
    );
}

function getCrawlProblems({ source, problems }: Crawl): Problem[] {
  return problems.map(({ code, message }) => ({ code, message: `source ${source.name}: ${message}` }));
}

function getCrawlNotes({ source, notes, schemas }: Crawl): string[] {
  const allNotes = [
    ...notes,
    ...schemas.flatMap((schema) => schema.notes.map((note) => `${describeKind(schema)}: ${note}`)),
  ];
  return allNotes.map((note) => `source ${source.name}: ${note}`);
}
