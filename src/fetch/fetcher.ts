/** Downloads the charts, git repositories and files that a repository's manifests refer to, through the cache. */

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { toCanonicalJson } from '../core/json.ts';
import { SchemacatError } from '../core/problem.ts';
import { hasPlaceholder } from '../core/resource/placeholders.ts';
import { writeFile } from '../io/files.ts';
import { runCheckoutCommand } from '../io/git.ts';
import { computeSha256 } from '../io/hash.ts';
import { redactUrl, removeUserInfo } from '../io/redact.ts';
import { downloadInput } from '../load/download.ts';
import type { CacheRequest, DownloadCache } from './cache.ts';
import { type ChartRequest, resolveChart } from './chart.ts';
import { fetchCommit, type GitRequest, resolveGitTarget } from './git.ts';
import { isExactVersion } from './versions.ts';

export type { ChartRequest, GitRequest };

/** Each method returns a path in the cache, which the caller must not modify. */
export interface Fetcher {
  /** Returns the path of the chart's archive. */
  fetchChart(request: ChartRequest): Promise<string>;
  /** Returns the root of a checkout. With neither `ref` nor `version`, it is of the default branch. */
  fetchRepository(request: GitRequest): Promise<string>;
  fetchFile(url: string): Promise<string>;
}

const URL_FORMATS = {
  'chart repository': { pattern: /^(https?|oci):\/\/[^/]/, expected: 'the scheme http, https or oci' },
  'git repository': {
    pattern: /^((https?|ssh|git):\/\/[^/-]|\w[\w.-]*@\w[\w.-]*:)/,
    expected: 'the scheme http, https, ssh or git, or the form user@host:path',
  },
  file: { pattern: /^https?:\/\/[^/]/i, expected: 'the scheme http or https' },
};

/** A ref or a path segment with a version or a commit id is assumed to be immutable. */
const PINNED_NAME = /([\w.-]*\d+\.\d+\.\d+[\w.+-]*|[\da-f]{7,64})/.source;
const PINNED_URL = new RegExp(`/${PINNED_NAME}/`);
const PINNED_REF = new RegExp(`^refs/tags/|(^|/)${PINNED_NAME}$`);

/** Requests come from untrusted files: `url` must not be a local path, and none of `args` may be parsed as a flag. */
function validateRequest(type: keyof typeof URL_FORMATS, url: string, ...args: (string | undefined)[]): void {
  const createError = (reason: string): SchemacatError =>
    new SchemacatError('invalid', `cannot fetch ${[redactUrl(url), ...args].filter(Boolean).join(' ')}: ${reason}`);
  const { pattern, expected } = URL_FORMATS[type];
  if ([url, ...args].some(hasPlaceholder)) throw createError('it contains a variable with no value');
  if (!pattern.test(url)) throw createError(`invalid ${type} URL: expected ${expected}`);
  const flag = args.find((arg) => arg?.startsWith('-'));
  if (flag) throw createError(`"${flag}" must not start with "-"`);
}

/** Helm and Flux join the comparators of a range with commas, and `semver` with spaces. */
const toSemverRange = (version: string | undefined): string | undefined => version?.replaceAll(',', ' ');

function createChartCacheRequest({ repository, chart, version, plainHttp }: ChartRequest): CacheRequest {
  validateRequest('chart repository', repository, chart, version);
  return {
    key: toCanonicalJson(['chart', removeUserInfo(repository), chart, version]),
    name: [redactUrl(repository), chart].filter(Boolean).join(' '),
    url: repository,
    isPinned: isExactVersion(version),
    async resolve(context) {
      const resolved = await resolveChart({ repository, chart, version: toSemverRange(version), plainHttp }, context);
      // There is no `revision`: a listed version may have been replaced or deleted, which only a pull reveals.
      return { version: resolved.version, save: resolved.pull };
    },
  };
}

function createGitCacheRequest({ url, ref, version }: GitRequest): CacheRequest {
  validateRequest('git repository', url, ref, version);
  return {
    key: toCanonicalJson(['git', removeUserInfo(url), ref, version]),
    name: redactUrl(url),
    url,
    isPinned: version ? isExactVersion(version) : PINNED_REF.test(ref ?? ''),
    async resolve({ temporaryDirectory, signal }) {
      const options = { cwd: temporaryDirectory, signal };
      const request = version ? { url, version: toSemverRange(version) } : { url, ref: ref ?? 'HEAD' };
      const target = await resolveGitTarget(request, options);
      // `git ls-remote` lists only refs, so it takes a fetch to learn whether a commit still exists.
      const fetchedCommit = target.ref === target.commit ? await fetchCommit(target, options) : undefined;
      return {
        version: [target.version, target.commit.slice(0, 12)].filter(Boolean).join(' '),
        revision: fetchedCommit ?? target.commit,
        async save(directory) {
          const commit = fetchedCommit ?? (await fetchCommit(target, options));
          // .git stays out of `directory`, since its config contains the URL with its credentials.
          await runCheckoutCommand([`--work-tree=${directory}`, 'checkout', '--quiet', '--detach', commit], options);
        },
      };
    },
  };
}

function createFileCacheRequest(url: string): CacheRequest {
  validateRequest('file', url);
  return {
    key: toCanonicalJson(['file', removeUserInfo(url)]),
    name: redactUrl(url),
    url,
    isPinned: PINNED_URL.test(URL.parse(url)?.pathname ?? ''),
    async resolve({ signal }) {
      const { content } = await downloadInput(url, { signal });
      const bytes = 'bytes' in content ? content.bytes : '';
      const revision = computeSha256(bytes);
      return {
        version: revision.slice(0, 12),
        revision,
        save: async (directory) => writeFile(join(directory, 'download.yaml'), bytes),
      };
    },
  };
}

export function createFetcher(cache: DownloadCache): Fetcher {
  const fetchSingleFile = async (request: CacheRequest): Promise<string> => {
    const { directory } = await cache.get(request);
    return join(directory, readdirSync(directory)[0] ?? '');
  };
  return {
    fetchChart: async (request) => fetchSingleFile(createChartCacheRequest(request)),
    fetchRepository: async (request) => (await cache.get(createGitCacheRequest(request))).directory,
    fetchFile: async (url) => fetchSingleFile(createFileCacheRequest(url)),
  };
}
