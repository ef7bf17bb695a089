/** Decides whether a request is answered by its server or by the download cache. docs/cache.md has the rules. */

import { mkdtempDisposableSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { createPromiseCache } from '../core/memo.ts';
import { SchemacatError, toProblem } from '../core/problem.ts';
import { createRedactor } from '../io/redact.ts';
import { MissingProgramError } from '../io/subprocess.ts';
import { UnreachableError } from '../io/unreachable.ts';
import { type CacheEntry, CacheStore } from './cache-store.ts';
import type { FetchContext } from './context.ts';

export interface ResolvedDownload extends Pick<CacheEntry, 'version' | 'revision'> {
  /** Downloads the files into the empty `directory`, and throws unless they are usable. Skipped for a cached `revision`. */
  save(directory: string): Promise<unknown>;
}

export interface CacheRequest {
  /** Identifies the request. Only its hash is stored. */
  key: string;
  /** The name used in messages. It must contain no credential. */
  name: string;
  /** The URL whose credentials are redacted from errors. */
  url: string;
  /** How long an entry is used without a request. The default is 0. */
  ttlMs?: number;
  /** The request names one version, so its entry is current even if the server is unreachable. */
  isPinned?: boolean;
  resolve(context: FetchContext): Promise<ResolvedDownload>;
}

export interface CacheOptions {
  /** Send no request: use an entry of any age, and throw if there is none. */
  offline?: boolean;
  /** If the server is unreachable, use the last entry even if the request is not pinned. */
  allowsStale?: boolean;
  signal?: AbortSignal;
  /** Called when a version that is not in the cache is downloaded. */
  onProgress?(line: string): void;
  /** Called when an entry substitutes for an unreachable server, or the cache cannot be written. */
  onNote?(note: string): void;
}

const MAX_CONCURRENT_DOWNLOADS = 6;
const TIMEOUT_SECONDS = 600;

export class DownloadCache implements Disposable {
  private readonly store = new CacheStore();
  private readonly options: CacheOptions;
  private readonly promiseCache = createPromiseCache();
  private readonly limitConcurrency = pLimit(MAX_CONCURRENT_DOWNLOADS);
  private readonly disposables = new DisposableStack();
  private workspace: string | undefined;
  private hasWriteFailed = false;

  constructor(options: CacheOptions) {
    this.options = options;
  }

  get(request: CacheRequest): Promise<CacheEntry> {
    return this.promiseCache(`get ${request.key}`, async () => {
      const { offline } = this.options;
      const cached = this.store.readEntry(request.key);
      if (cached && (offline || (request.ttlMs && Date.now() < cached.expiresAt))) return cached;
      if (!offline) return this.limitConcurrency(() => this.refreshEntry(request, cached));
      const remedy = 'run once with --fetch instead of --offline';
      throw new SchemacatError('source', `${request.name} is not in the cache, or its entry is damaged; ${remedy}`);
    });
  }

  /** Removes the temporary files. The entries stay. */
  [Symbol.dispose](): void {
    this.disposables.dispose();
  }

  /** Returns undefined if `write` fails with a file system error: an unwritable cache must not fail the run. */
  private tryWrite<T>(write: () => T): T | undefined {
    try {
      return write();
    } catch (error) {
      const { code, message } = toProblem(error);
      if (code !== 'io') throw error;
      if (!this.hasWriteFailed) this.options.onNote?.(`downloads are not cached: ${message}`);
      this.hasWriteFailed = true;
      return undefined;
    }
  }

  /** Prefers the cache directory, so that a finished download is added by an atomic rename. */
  private createWorkspace(): string {
    const workspace = this.tryWrite(() => {
      this.store.createDirectory();
      return mkdtempDisposableSync(join(this.store.directory, 'partial-'));
    });
    return this.disposables.use(workspace ?? mkdtempDisposableSync(join(tmpdir(), 'schemacat-'))).path;
  }

  /** Asks the server, with a timeout. Returns `cached` if the server is unreachable and the options allow that. */
  private async refreshEntry(request: CacheRequest, cached: CacheEntry | undefined): Promise<CacheEntry> {
    const { key, name, url, isPinned } = request;
    const { signal, allowsStale, onNote } = this.options;
    this.workspace ??= this.createWorkspace();
    using temporary = mkdtempDisposableSync(join(this.workspace, 'download-'));
    const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
    const context: FetchContext = {
      temporaryDirectory: temporary.path,
      signal: AbortSignal.any([timeout, ...(signal ? [signal] : [])]),
      promiseCache: this.promiseCache,
      sharedDirectory: this.workspace,
    };
    let resolved: ResolvedDownload | undefined;
    try {
      resolved = await request.resolve(context);
      return await this.saveDownload(request, resolved, cached, context);
    } catch (cause) {
      signal?.throwIfAborted();
      const error = timeout.aborted ? new UnreachableError(`timed out after ${TIMEOUT_SECONDS} s`) : cause;
      const { code, message } = toProblem(error);
      const reason = createRedactor([url])(`cannot fetch ${name}: ${message}`);
      const isOutdated = resolved && (resolved.version !== cached?.version || resolved.revision !== cached.revision);
      if (error instanceof UnreachableError && !isOutdated) {
        if (!cached || !(isPinned || allowsStale)) throw new SchemacatError(code, reason);
        onNote?.(`${name} is taken from the cache, at ${cached.version}: ${reason}`);
        return cached;
      }
      // The server has answered, so `cached` is not its last answer, and `offline` or an outage must not revive it.
      if (code !== 'io' && !(error instanceof MissingProgramError)) this.tryWrite(() => this.store.removeRecord(key));
      throw new SchemacatError(code, reason);
    }
  }

  private async saveDownload(
    { key, name, ttlMs = 0 }: CacheRequest,
    { version, revision, save }: ResolvedDownload,
    cached: CacheEntry | undefined,
    { temporaryDirectory, sharedDirectory }: FetchContext,
  ): Promise<CacheEntry> {
    const fields = { version, revision, expiresAt: Math.min(Date.now() + ttlMs, Number.MAX_SAFE_INTEGER) };
    const isSameVersion = cached?.version === version && cached.revision === revision;
    let entry: CacheEntry;
    if (isSameVersion && revision !== undefined) entry = { ...cached, ...fields };
    else {
      if (!isSameVersion) this.options.onProgress?.(`Fetching ${name} ${version}`);
      const download = { directory: mkdtempSync(join(sharedDirectory, 'content-')), ...fields };
      await save(download.directory);
      const stored = this.hasWriteFailed ? undefined : this.tryWrite(() => this.store.addEntry(key, download));
      if (!stored) return download;
      entry = stored;
    }
    this.tryWrite(() => this.store.writeRecord(key, entry, temporaryDirectory));
    return entry;
  }
}
