/** Maintains the nested catalogs under `releases/`: one for each retained minor version of a source. */

import { join } from 'node:path';
import { awaitAllSettled } from '../core/collections.ts';
import { getReleaseDirectory } from '../core/definition/layout.ts';
import type { Problem } from '../core/problem.ts';
import { listLatestMinors } from '../fetch/versions.ts';
import { getSourceLocation } from '../sources/resolve.ts';
import type { Source } from '../sources/source.ts';
import type { Crawl } from './crawl.ts';
import type { CatalogIndex, ReleaseEntry, SourceEntry } from './index-file.ts';
import type { BuildResult } from './result.ts';
import { hasCatalog, removeRelease } from './transaction.ts';

export interface ReleaseContext {
  directory: string;
  /** The source entries of the next index. */
  sources: readonly SourceEntry[];
  crawls: readonly Crawl[];
  /** Whether `crawls` has every source of the list. */
  isFullBuild: boolean;
  /** The sources whose retired releases are removed. */
  prunableNames: ReadonlySet<string>;
  /** Builds the catalog in `directory` from `source`. Without `source`, it only regenerates the existing schemas. */
  build(directory: string, source: Source | undefined): Promise<BuildResult>;
}

export interface ReleaseCatalog {
  directory: string;
  index: CatalogIndex;
}

export interface ReleaseUpdateResult extends Pick<BuildResult, 'changed' | 'problems' | 'notes' | 'remade'> {
  entries: ReleaseEntry[];
  catalogs: ReleaseCatalog[];
}

const getReleasePath = ({ source, name }: ReleaseEntry): string => getReleaseDirectory(source, name);

/** Returns the newest `releases` minor versions of each crawled source, with the source that selects each one. */
function listCurrentReleases(crawls: readonly Crawl[]): { entry: ReleaseEntry; source: Source }[] {
  return crawls.flatMap(({ source: { releases, history, ...source }, versions }) =>
    listLatestMinors(versions ?? [], source as Source & { version?: string }, releases ?? 0).map(({ name, range }) => ({
      entry: { source: source.name, name },
      source: { ...source, version: range } as Source,
    })),
  );
}

/**
 * Returns true if a release that is not among the current ones must be retired. That takes a successful crawl of its
 * source. For a removed source, it takes one of each source at its location, any of which may be the same one renamed.
 * `failedReleases` are the current releases that could not be built in full.
 */
function isSuperseded(
  entry: ReleaseEntry,
  failedReleases: ReleaseEntry[],
  { sources, crawls, isFullBuild }: ReleaseContext,
): boolean {
  const owner = sources.find(({ name }) => name === entry.source);
  const isRemoved = !owner || owner.removed;
  const deciding = crawls.filter(({ source }) =>
    isRemoved ? getSourceLocation(source) === owner?.location : source.name === entry.source,
  );
  const isUndecided = ({ source, status, versions }: Crawl): boolean =>
    source.releases !== undefined &&
    (status === 'failed' || !versions || failedReleases.some((release) => release.source === source.name));
  return (isRemoved ? isFullBuild : deciding.length > 0) && !deciding.some(isUndecided);
}

/** Builds the release `entry` from `source`, or without `source` regenerates its outdated files. */
async function buildRelease(
  entry: ReleaseEntry,
  source: Source | undefined,
  context: ReleaseContext,
): Promise<Partial<ReleaseUpdateResult>> {
  const path = getReleasePath(entry);
  const directory = join(context.directory, path);
  if (!source && !hasCatalog(directory))
    return {
      entries: [entry],
      problems: [{ code: 'catalog', message: `${path} is missing; restore it, or use --prune` }],
    };
  const { index, changed, remade, ...result } = await context.build(directory, source);
  const problems = result.problems.map(({ code, message }): Problem => ({ code, message: `${path}: ${message}` }));
  // A release that has never been fetched successfully gets no directory and no entry.
  if (index.schemas.length === 0) {
    removeRelease(directory);
    return { problems };
  }
  const { version, failure } = index.sources[0] ?? {};
  const { retired } = entry;
  const entries = [
    { source: entry.source, name: entry.name, version, retired, failure: retired ? undefined : failure },
  ];
  return { entries, catalogs: [{ directory, index }], problems, changed, remade };
}

/** A release that is omitted from the result is removed when the root catalog's next index is committed. */
export async function updateReleases(
  previousEntries: readonly ReleaseEntry[],
  context: ReleaseContext,
): Promise<ReleaseUpdateResult> {
  const current = listCurrentReleases(context.crawls);
  const results = await awaitAllSettled(current.map(({ entry, source }) => buildRelease(entry, source, context)));
  const failedReleases = current.flatMap(({ entry }, index) => (results[index]?.problems?.length ? entry : []));
  const currentPaths = new Set(current.map(({ entry }) => getReleasePath(entry)));
  const notes: string[] = [];
  const retainedEntries = previousEntries.flatMap((entry) => {
    if (currentPaths.has(getReleasePath(entry))) return [];
    if (!entry.retired && !isSuperseded(entry, failedReleases, context)) return entry;
    if (context.prunableNames.has(entry.source)) return [];
    if (!entry.retired) notes.push(`${getReleasePath(entry)} is no longer updated; use --prune to remove it`);
    return { ...entry, retired: true as const, failure: undefined };
  });
  results.push(...(await awaitAllSettled(retainedEntries.map((entry) => buildRelease(entry, undefined, context)))));
  const crawlsWithoutVersions = context.crawls.filter(
    ({ source, versions, status }) => source.releases && !versions && status !== 'failed',
  );
  return {
    entries: results
      .flatMap(({ entries = [] }) => entries)
      .sort((a, b) => getReleasePath(a).localeCompare(getReleasePath(b), 'en', { numeric: true })),
    catalogs: results.flatMap(({ catalogs = [] }) => catalogs),
    problems: [
      ...results.flatMap(({ problems = [] }) => problems),
      ...crawlsWithoutVersions.map(
        ({ source }): Problem => ({
          code: 'source',
          message: `source ${source.name}: \`releases\` requires a list of its versions, which could not be retrieved`,
        }),
      ),
    ],
    notes,
    changed: results.some(({ changed }) => changed),
    remade: results.reduce((sum, { remade = 0 }) => sum + remade, 0),
  };
}
