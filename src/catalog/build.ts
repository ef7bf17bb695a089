import { dirname, resolve } from 'node:path';
import pLimit from 'p-limit';
import { Stager } from '../convert/stager.ts';
import { createPromiseCache } from '../core/memo.ts';
import { SchemacatError } from '../core/problem.ts';
import { suggestClosestName } from '../core/suggest.ts';
import { readSourceList } from '../sources/list.ts';
import type { Source } from '../sources/source.ts';
import { lockDirectory } from './lock.ts';
import type { BuildProgress, BuildResult } from './result.ts';
import { hasCatalog } from './transaction.ts';
import { updateCatalog } from './update.ts';

export interface BuildOptions {
  /** The path of the source list. */
  config: string;
  /** The catalog's directory. It is created if it does not exist. */
  output: string;
  /** Crawl and prune only the sources with these names. The rest of the catalog stays as it is. */
  sources?: string[];
  /** Remove retired schemas and releases. */
  prune?: boolean;
  /** Crawl no source. Only regenerate the schemas from the stored definitions, and the site. */
  offline?: boolean;
  /** The number of sources crawled concurrently. The default is 6. */
  concurrency?: number;
  /** The timeout for resolving and downloading one source. The default is 300. */
  timeoutSeconds?: number;
  threads?: number;
  /** Cancels the build and leaves the catalog unchanged. */
  signal?: AbortSignal;
  onProgress?(progress: BuildProgress): void;
}

function checkSelectedNames({ sources: selectedNames = [], config }: BuildOptions, sourceList: Source[]): void {
  const names = sourceList.map(({ name }) => name);
  const unknownName = selectedNames.find((name) => !names.includes(name));
  if (unknownName !== undefined)
    throw new SchemacatError(
      'usage',
      `${config} has no source named ${unknownName}${suggestClosestName(unknownName, names)}`,
    );
}

/** Updates a catalog and its site from the source list. */
export async function build(options: BuildOptions): Promise<BuildResult> {
  const { offline, signal, onProgress, prune = false, timeoutSeconds = 300, concurrency = 6 } = options;
  const { sources, compact } = readSourceList(options.config);
  checkSelectedNames(options, sources);
  const directory = resolve(options.output);
  if (offline && !hasCatalog(directory)) {
    throw new SchemacatError(
      'catalog',
      `${options.output} has no catalog to regenerate; build it without --offline first`,
    );
  }
  using lock = await lockDirectory(directory);
  const { workspace } = lock;
  const stager = new Stager({
    stagingDirectory: workspace,
    forCatalog: true,
    compact,
    threads: options.threads,
    signal,
  });
  try {
    return await updateCatalog(directory, offline ? undefined : sources, {
      baseDirectory: dirname(resolve(options.config)),
      outputDirectory: directory,
      promiseCache: createPromiseCache(),
      limitConcurrency: pLimit(concurrency),
      workspace,
      stager,
      timeoutSeconds,
      prune,
      compact,
      selectedNames: options.sources,
      signal,
      onProgress,
    });
  } finally {
    await stager.close();
  }
}
