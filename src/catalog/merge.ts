/** Merges crawl results into the previous index. It performs no I/O. */

import type { StagedSchema } from '../convert/job.ts';
import { describeKind } from '../core/definition/definition.ts';
import { getSchemaPath } from '../core/definition/layout.ts';
import { CONVERTER_VERSION } from '../io/package.ts';
import { redactUrl } from '../io/redact.ts';
import type { SourceRevision } from '../sources/source.ts';
import { type Crawl, type CrawledSchema, createFailure, createSourceEntry } from './crawl.ts';
import type { CatalogIndex, SchemaEntry, SourceEntry } from './index-file.ts';

/** An entry of the next index. `staged` is set if the schema was converted in this build. */
export interface PlannedSchema {
  entry: SchemaEntry;
  staged?: StagedSchema;
  /** The file in a release catalog from which to generate it. */
  definitionFile?: string;
}

export interface MergeResult {
  /** Includes every source that was removed from the list. */
  sources: SourceEntry[];
  /** By path. Includes every retired schema. */
  schemas: Map<string, PlannedSchema>;
  /** Sources that were skipped as unchanged, but must now supply a schema that an earlier source used to shadow. */
  sourcesToRefetch: Set<string>;
  notes: string[];
}

/** Builds the entry with a fixed key order, so that equal entries serialize identically. */
export function createSchemaEntry(fields: Omit<SchemaEntry, 'path'>): SchemaEntry {
  const {
    group,
    version,
    kind,
    source,
    sourceVersion,
    commit,
    file,
    rules,
    deprecated,
    aliases,
    retired,
    stale,
    converter,
    sha256,
  } = fields;
  return {
    group,
    version,
    kind,
    path: getSchemaPath(fields),
    source,
    sourceVersion,
    commit,
    // An index written by an earlier schemacat may have a URL with a query here.
    file: redactUrl(file),
    rules,
    deprecated,
    aliases,
    retired,
    stale,
    converter,
    sha256,
  };
}

export function planStagedSchema(staged: CrawledSchema, { source, resolved }: Crawl): PlannedSchema {
  const provenance = {
    source: source.name,
    sourceVersion: resolved.version,
    commit: resolved.commit,
    file: staged.origin.file,
    ...staged.provenance,
  };
  return {
    staged,
    entry: createSchemaEntry({ ...staged, ...provenance, sha256: staged.sha256 as SchemaEntry['sha256'] }),
  };
}

function mergeSourceEntry(
  { source, status, resolved, problems, schemas, ...crawl }: Crawl,
  previousEntry: SourceEntry | undefined,
  shadowed: string[] | undefined,
): SourceEntry {
  const baseEntry = createSourceEntry(source);
  const lastSuccessful: SourceRevision =
    previousEntry?.location === baseEntry.location
      ? { version: previousEntry.version, commit: previousEntry.commit }
      : {};
  const { version, commit, revision, etag } = status === 'failed' ? lastSuccessful : resolved;
  const { releasedOn, excludedGroups } =
    status === 'updated'
      ? crawl
      : { releasedOn: previousEntry?.releasedOn, excludedGroups: previousEntry?.drift?.excludedGroups };
  const retired = new Set([
    ...((status !== 'updated' && previousEntry?.retired) || []),
    ...schemas.filter(({ provenance }) => provenance?.retired).map(getSchemaPath),
  ]);
  const hasSucceeded = previousEntry?.settings === baseEntry.settings && !previousEntry?.pending;
  return {
    ...baseEntry,
    version,
    commit,
    revision,
    etag,
    shadowed,
    failure: createFailure(problems, previousEntry?.failure),
    pending: (status === 'failed' && !hasSucceeded) || undefined,
    history: previousEntry?.history,
    retired: retired.size > 0 ? [...retired] : undefined,
    releasedOn,
    drift: { excludedGroups },
  };
}

/**
 * Returns the owner of a schema that no source supplies in this build, if a source that was not read in full may still
 * define it. Otherwise the schema is retired.
 */
function findPossibleSupplier(
  { path }: SchemaEntry,
  previousSupplier: SourceEntry | undefined,
  unreadSources: readonly SourceEntry[],
  isRemoved: boolean,
): string | undefined {
  const shadowedSource = unreadSources.find(({ shadowed }) => shadowed?.includes(path));
  if (shadowedSource || !isRemoved) return shadowedSource?.name;
  const successors = unreadSources.filter(
    ({ pending, location }) => pending && location === previousSupplier?.location,
  );
  // One repository can hold unrelated sources, so only equal settings prove a rename and change the provenance.
  const renamed = successors.find(({ settings }) => settings === previousSupplier?.settings);
  return renamed?.name ?? (successors.length > 0 ? previousSupplier?.name : undefined);
}

/**
 * `names` are the sources that stay in the catalog, in the order of the list: the first that defines a kind takes
 * precedence. One that has no item in `crawls` keeps its entry and its schemas.
 */
export function mergeCrawls(
  previousIndex: CatalogIndex,
  names: readonly string[],
  crawls: readonly Crawl[],
): MergeResult {
  const previousSources = new Map(previousIndex.sources.map((entry) => [entry.name, entry]));
  const crawlsByName = new Map(crawls.map((crawl) => [crawl.source.name, crawl]));
  const activeEntries = Map.groupBy(
    previousIndex.schemas.filter(({ retired }) => !retired),
    ({ source }) => source,
  );
  const schemas = new Map<string, PlannedSchema>();
  const sourcesToRefetch = new Set<string>();
  const notes: string[] = [];

  const sources = names.flatMap((name) => {
    const [crawl, previous] = [crawlsByName.get(name), previousSources.get(name)];
    const isStale = (entry: SchemaEntry): true | undefined =>
      crawl ? crawl.status === 'failed' || undefined : entry.stale;
    const retainedEntries = crawl?.status === 'updated' ? [] : (activeEntries.get(name) ?? []);
    const candidates = new Map<string, PlannedSchema | undefined>([
      ...(crawl?.status === 'unchanged' ? (previous?.shadowed ?? []) : []).map((path) => [path, undefined] as const),
      ...retainedEntries.map(
        (entry) => [entry.path, { entry: createSchemaEntry({ ...entry, stale: isStale(entry) }) }] as const,
      ),
      ...(crawl?.schemas
        .filter(({ provenance }) => !provenance?.retired)
        .map((staged) => [getSchemaPath(staged), planStagedSchema(staged, crawl)] as const) ?? []),
    ]);
    // A source that was not read in full is assumed to still define the schemas that were shadowed in its last crawl.
    const previouslyShadowed = !crawl || crawl.status === 'failed' ? (previous?.shadowed ?? []) : [];
    const shadowed = previouslyShadowed.filter((path) => !candidates.has(path));
    for (const [path, candidate] of candidates) {
      const selectedEntry = schemas.get(path)?.entry;
      if (selectedEntry) {
        shadowed.push(path);
        notes.push(
          `${describeKind(selectedEntry)} is in both ${selectedEntry.source} and ${name}; ${selectedEntry.source} is listed first and wins`,
        );
      } else if (candidate) schemas.set(path, candidate);
      else sourcesToRefetch.add(name);
    }
    const shadowedPaths = shadowed.length > 0 ? shadowed.sort() : undefined;
    if (crawl) return mergeSourceEntry(crawl, previous, shadowedPaths);
    // The index will record the current converter version. Without a revision, the next crawl still reads the source.
    const revision = previousIndex.converter === CONVERTER_VERSION ? previous?.revision : undefined;
    return previous ? { ...previous, revision, shadowed: shadowedPaths } : [];
  });

  const listedNames = new Set(names);
  const unreadSources = sources.filter(({ name, failure }) => failure || !crawlsByName.has(name));
  for (const entry of previousIndex.schemas) {
    if (schemas.has(entry.path)) continue;
    const supplier = entry.retired
      ? undefined
      : findPossibleSupplier(entry, previousSources.get(entry.source), unreadSources, !listedNames.has(entry.source));
    const state = supplier ? { source: supplier, stale: true as const } : { retired: true as const, stale: undefined };
    schemas.set(entry.path, { entry: createSchemaEntry({ ...entry, ...state }) });
    // Its next crawl must convert the schema, even if upstream is unchanged.
    for (const source of supplier ? unreadSources : []) if (source.name === supplier) source.revision = undefined;
  }
  for (const { name, type, location, license, version, commit } of previousIndex.sources) {
    if (!listedNames.has(name))
      sources.push({ name, type, location: redactUrl(location), license, version, commit, removed: true });
  }
  return { sources, schemas, sourcesToRefetch, notes };
}
