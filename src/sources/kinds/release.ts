import pLimit from 'p-limit';
import { asList, getString, isObject, type JsonObject } from '../../core/json.ts';
import { SchemacatError } from '../../core/problem.ts';
import { formatTruncatedList } from '../../core/text.ts';
import { isExactVersion, selectTag } from '../../fetch/versions.ts';
import { isDocumentFile } from '../../io/files.ts';
import { createGlobMatcher } from '../../io/glob.ts';
import { computeSha256 } from '../../io/hash.ts';
import { downloadPages } from '../../io/pagination.ts';
import { createBearerHeader } from '../../io/token.ts';
import { downloadInput } from '../../load/download.ts';
import type { Input } from '../../load/input.ts';
import { applyOverrides } from '../overrides.ts';
import type { CrawlContext, ReleaseSource, Resolution } from '../source.ts';

const getOrigin = (url: string): string | undefined => URL.parse(url)?.origin;

/** GITHUB_TOKEN is sent only to the default API's origin. Any other `api` gets a token only through `tokenEnv`. */
function getApiAccess({ api, tokenEnv }: ReleaseSource): { apiUrl: string; credentials: Record<string, string> } {
  const defaultApiUrl = process.env.GITHUB_API_URL || 'https://api.github.com';
  const apiUrl = (api ?? defaultApiUrl).replace(/\/+$/, '');
  const variable =
    tokenEnv ??
    (getOrigin(apiUrl) === getOrigin(defaultApiUrl) && process.env.GITHUB_TOKEN ? 'GITHUB_TOKEN' : undefined);
  return { apiUrl, credentials: variable ? createBearerHeader(variable) : {} };
}

function selectAssets(release: JsonObject, patterns: string[] | undefined): JsonObject[] {
  const assets = asList(release.assets).filter(isObject);
  const names = assets.map(({ name }) => String(name));
  const matchers = new Map(
    patterns?.map((pattern) => [pattern, createGlobMatcher(pattern)]) ?? [['*.yaml', isDocumentFile]],
  );
  for (const [pattern, matches] of matchers) {
    if (names.some(matches)) continue;
    const availableNames = formatTruncatedList(names, 8) || 'none';
    throw new SchemacatError(
      'source',
      `${release.tag_name} has no asset that matches ${pattern}; it has ${availableNames}`,
    );
  }
  return assets.filter(({ name }) => [...matchers.values()].some((matches) => matches(String(name))));
}

export async function resolveRelease(
  source: ReleaseSource,
  { signal, promiseCache, lastVersion, onVersions }: CrawlContext,
): Promise<Resolution> {
  const { apiUrl, credentials } = getApiAccess(source);
  // GitHub's documentation asks clients to send API requests serially.
  const limitApiRequests = await promiseCache(`limit ${apiUrl}`, async () => pLimit(1));
  const headers = { ...credentials, accept: 'application/vnd.github+json' };
  const pages = await limitApiRequests(() =>
    downloadPages(`${apiUrl}/repos/${source.release}/releases?per_page=100`, { headers, signal }),
  );
  // An exact version or tag, or a range with a prerelease, overrides GitHub's `prerelease` flag.
  const includesPrereleases = /\d-/.test(source.version ?? '') || isExactVersion(source.version);
  const releases = pages
    .flat()
    .filter(isObject)
    .filter(
      ({ draft, prerelease, tag_name: tag }) =>
        !draft && (includesPrereleases || !prerelease || tag === (source.version ?? source.tags)),
    );
  const version = selectTag(
    releases.map((release) => String(release.tag_name)),
    source,
    'releases',
    { lastVersion, onVersions },
  );
  const selectedRelease = releases.find((release) => release.tag_name === version) ?? {};
  const assets = selectAssets(selectedRelease, applyOverrides(source, version).assets);

  const fetchAsset = async (asset: JsonObject): Promise<Input> => {
    // A private asset is available only through the API. The public download URL does not count against the rate limit.
    const usesApi = credentials.authorization !== undefined && getOrigin(String(asset.url)) === getOrigin(apiUrl);
    const { content } = usesApi
      ? await downloadInput(String(asset.url), {
          headers: { ...credentials, accept: 'application/octet-stream' },
          signal,
        })
      : await downloadInput(String(asset.browser_download_url), { signal });
    return { name: String(asset.name), content };
  };
  // An asset can be replaced under the same tag.
  const identities = assets.map(({ id, name, size, updated_at, digest }) => [id, name, size, updated_at, digest]);
  const limitDownloads = pLimit(4);
  return {
    version,
    revision: computeSha256(JSON.stringify([version, identities])),
    fetch: async () => ({
      inputs: await limitDownloads.map(assets, fetchAsset),
      releasedOn: getString(selectedRelease, 'published_at')?.slice(0, 10),
    }),
  };
}
