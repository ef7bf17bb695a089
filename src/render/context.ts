import { availableParallelism, devNull } from 'node:os';
import pLimit from 'p-limit';
import type { GroupVersionKind } from '../core/definition/definition.ts';
import { LIMITS } from '../core/limits.ts';
import type { LocatedValue } from '../core/resource/origin.ts';
import { hasPlaceholder } from '../core/resource/placeholders.ts';
import type { Resource } from '../core/resource/resource.ts';
import { containsSecret, createSecretMasker } from '../core/resource/secrets.ts';
import type { Fetcher } from '../fetch/fetcher.ts';
import { MissingProgramError, runSubprocess, type SubprocessOptions } from '../io/subprocess.ts';
import { RenderError } from './errors.ts';

export type CachedProgram = 'kustomize' | 'kubectl' | 'helm';

export interface OutputCache {
  /** Returns the result of `render`, which must depend only on `input` and the version of `program`. */
  getOutput(program: CachedProgram, input: string, render: () => Promise<Buffer>): Promise<Buffer>;
}

export interface RenderContext {
  /** An empty directory that the caller removes. */
  temporaryDirectory: string;
  /** Kills the subprocesses that are running. */
  signal?: AbortSignal;
  cache?: OutputCache;
  /** Without it, nothing is downloaded. */
  fetcher?: Fetcher;
  /** `fetcher` reads only the cache, and no program may send a request. */
  offline?: boolean;
  /** The Kubernetes version that charts are rendered for, unless their release sets another. */
  kubeVersion?: string;
  /** Returns true if a build or a release that reads the real paths `files` need not be rendered yet. */
  canDefer?(files: string[]): boolean;
  /** The kinds that each cluster already serves, beyond the built-in ones. */
  installedKinds?: readonly GroupVersionKind[];
  /** The objects that each cluster already has. */
  existing?: readonly Resource[];
}

export const FETCH_REMEDY = 'add --fetch to download it';

/** Returns the fetcher, or throws a `RenderError` with `code` about `description`, such as `the chart web`. */
export function requireFetcher(
  { fetcher }: RenderContext,
  code: 'remote-chart' | 'remote-source',
  description: string,
): Fetcher {
  if (fetcher) return fetcher;
  throw new RenderError(code, `${description} is remote, and is not rendered`, { remedy: FETCH_REMEDY });
}

/**
 * Throws if one of `settings`, which locate the download `description`, has a placeholder or one of `secrets`. They go
 * into the command line of git or helm, which other users can read.
 */
export function requireKnownLocation(
  description: string,
  settings: (string | undefined)[],
  secrets: readonly string[] | undefined,
  field?: LocatedValue,
): void {
  if (settings.some((setting) => containsSecret(setting ?? '', secrets))) {
    const message = `the URL or the version of ${description} has a Secret's value, so it is not downloaded`;
    throw new RenderError('missing-values', createSecretMasker(secrets)(message), {
      field,
      remedy: 'take that value from a ConfigMap',
    });
  }
  if (!settings.some(hasPlaceholder)) return;
  const message = `the URL or the version of ${description} is known only at deployment, so it is not rendered`;
  throw new RenderError('missing-values', message, {
    field,
    remedy: 'provide the parameters or variables that it depends on',
  });
}

const limitConcurrency = pLimit(availableParallelism());

/** Runs kubectl or helm, one process for each core, with a timeout: a template can loop forever. */
export function runRenderer(
  program: string,
  args: string[],
  { timeoutSeconds = LIMITS.renderSeconds, ...options }: SubprocessOptions & { timeoutSeconds?: number },
): Promise<Buffer> {
  return limitConcurrency(async () => {
    const timeout = AbortSignal.timeout(timeoutSeconds * 1000);
    const signal = AbortSignal.any([timeout, ...(options.signal ? [options.signal] : [])]);
    // The user's current cluster and namespace must not affect the output.
    const env = { KUBECONFIG: devNull, ...options.env };
    return runSubprocess(program, args, { ...options, env, signal }).catch((error) => {
      if (error instanceof MissingProgramError) throw new RenderError('missing-program', error.message);
      if (!timeout.aborted) throw error;
      throw new RenderError('limit', `${program} ran longer than the limit of ${timeoutSeconds} s`);
    });
  });
}
