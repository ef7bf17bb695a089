import type { PromiseCache } from '../core/memo.ts';

/** The resources that one download may use. */
export interface FetchContext {
  /** An empty directory that is removed when this download ends. */
  temporaryDirectory: string;
  /** Aborts when the download times out or the run is canceled. */
  signal: AbortSignal;
  /** Deduplicates work among the downloads of a run, such as fetching a chart repository's index. */
  promiseCache: PromiseCache;
  /** A temporary directory with the lifetime of `promiseCache`, for files that its entries refer to. */
  sharedDirectory: string;
}
