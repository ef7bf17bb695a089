/** Crawls the sources of one catalog, skipping those that are unchanged. */

import type { LimitFunction } from 'p-limit';
import { awaitAllSettled } from '../core/collections.ts';
import { getVariantPath } from '../core/definition/layout.ts';
import { CONVERTER_VERSION } from '../io/package.ts';
import { getSourceLocation } from '../sources/resolve.ts';
import type { Source } from '../sources/source.ts';
import { type Crawl, type CrawlOptions, crawlSource, createSourceEntry } from './crawl.ts';
import type { ExistingCatalog } from './file-plan.ts';
import { countActiveSchemas, type SourceEntry } from './index-file.ts';
import { type MergeResult, mergeCrawls } from './merge.ts';
import type { BuildProgress, SourceOutcome } from './result.ts';

export interface CrawlSourcesOptions extends CrawlOptions {
  /** Shared by the main catalog and its release catalogs. */
  limitConcurrency: LimitFunction;
  onProgress?(progress: BuildProgress): void;
}

export const toSourceOutcome = ({ source, status, resolved }: Crawl): SourceOutcome => ({
  name: source.name,
  status,
  version: resolved.version,
});

/** Returns, for each of `sources`, its previous entry if its settings are unchanged and its definitions are intact. */
function findReusableEntries(sources: Source[], { index, damaged }: ExistingCatalog): (SourceEntry | undefined)[] {
  // A different converter version may extract more from the same files than the stored definitions contain.
  if (index.converter !== CONVERTER_VERSION) return [];
  const intactSchemas = index.schemas.filter((entry) => !damaged.has(getVariantPath('definition', entry)));
  const intactSchemaCounts = countActiveSchemas(intactSchemas);
  const intactPaths = new Set(intactSchemas.map(({ path }) => path));
  const entries = new Map(index.sources.map((entry) => [entry.name, entry]));
  return sources.map((source) => {
    const entry = entries.get(source.name);
    const isIntact =
      entry?.supplies === (intactSchemaCounts.get(source.name) ?? 0) &&
      (entry.retired ?? []).every((path) => intactPaths.has(path));
    return isIntact && entry.settings === createSourceEntry(source).settings ? entry : undefined;
  });
}

/** Crawls `sources`. `names` are all sources that stay in the catalog, in order of precedence. */
export async function crawlSources(
  sources: Source[],
  names: readonly string[],
  existing: ExistingCatalog,
  options: CrawlSourcesOptions,
): Promise<MergeResult & { crawls: Crawl[] }> {
  const { limitConcurrency } = options;
  const lastVersions = new Map(
    existing.index.sources.map(({ name, location, version }) => [`${name} ${location}`, version]),
  );
  const locations = new Map(existing.index.sources.map(({ name, location }) => [name, location]));
  const schemasByLocation = Map.groupBy(
    existing.index.schemas.filter(({ retired }) => !retired),
    ({ source }) => locations.get(source),
  );
  const running = new Set<string>();
  let done = 0;
  const reportProgress = (ended?: SourceOutcome): void =>
    options.onProgress?.({ total: sources.length, done, running: [...running], ended });
  const crawlWithProgress = async (source: Source, previous: SourceEntry | undefined): Promise<Crawl> => {
    options.signal?.throwIfAborted();
    running.add(source.name);
    reportProgress();
    const lastVersion = lastVersions.get(`${source.name} ${getSourceLocation(source)}`);
    const previousFiles = new Set(schemasByLocation.get(getSourceLocation(source))?.map(({ file }) => file));
    const result = await crawlSource(source, { previous, lastVersion, previousFiles }, options);
    running.delete(source.name);
    done++;
    reportProgress(toSourceOutcome(result));
    return result;
  };

  const previous = findReusableEntries(sources, existing);
  let crawls = await awaitAllSettled(
    sources.map((source, index) => limitConcurrency(crawlWithProgress, source, previous[index])),
  );
  for (;;) {
    const merged = mergeCrawls(existing.index, names, crawls);
    if (merged.sourcesToRefetch.size === 0) return { ...merged, crawls };
    done -= merged.sourcesToRefetch.size;
    crawls = await awaitAllSettled(
      crawls.map((crawl) =>
        merged.sourcesToRefetch.has(crawl.source.name)
          ? limitConcurrency(crawlWithProgress, crawl.source, undefined)
          : crawl,
      ),
    );
  }
}
