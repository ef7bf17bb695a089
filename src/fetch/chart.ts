/** Resolves a chart version in a Helm repository or an OCI registry, and pulls its archive with `helm`. */

import { existsSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, sep } from 'node:path';
import { asList, isObject, type Json, type JsonObject } from '../core/json.ts';
import { LIMITS } from '../core/limits.ts';
import { getValueByPath } from '../core/pointer.ts';
import { ignoreExpectedError } from '../core/problem.ts';
import { HttpStatusError } from '../io/http.ts';
import { listTags, type RegistryOptions, usesPlainHttp } from '../io/oci-registry.ts';
import { parseJsonResponse } from '../io/pagination.ts';
import { runWithRetries } from '../io/remote-program.ts';
import { runSubprocess, type SubprocessOptions } from '../io/subprocess.ts';
import type { FetchContext } from './context.ts';
import { isExactVersion, selectTag, type VersionHistory } from './versions.ts';

export interface ChartRequest {
  /** An `http(s)` or `oci` URL. Without `chart`, the URL of the chart itself. */
  repository: string;
  chart?: string;
  /** An exact version or a semver range. Defaults to the newest stable version. */
  version?: string;
  plainHttp?: boolean;
}

export interface ResolvedChart {
  version: string;
  /** Downloads the archive into the empty `directory` and returns its path. Throws unless helm can load it. */
  pull(directory: string): Promise<string>;
}

interface ChartReference {
  version: string;
  /** The arguments that identify the chart to `helm pull`. */
  args: string[];
  env?: SubprocessOptions['env'];
}

const trimTrailingSlashes = (url: Json | undefined): string => String(url).replace(/\/+$/, '');

/** helm prints no progress, and only Linux shows whether it receives data. Elsewhere this bounds the whole command. */
const HELM_IDLE_SECONDS = process.platform === 'linux' ? LIMITS.idleSeconds : 120;

/** Runs a helm command that reads from a server, with retries and the idle timeout. */
function runRemoteHelm(args: string[], options: SubprocessOptions): Promise<Buffer> {
  // `helm repo update` prints the cause of a failure to stdout.
  const selectErrorText = (stderr: string, stdout: Buffer): string => `${stdout}\n${stderr}`;
  const runCommand = (): Promise<Buffer> =>
    runSubprocess('helm', args, { ...options, idleSeconds: HELM_IDLE_SECONDS, selectErrorText });
  return runWithRetries(runCommand, options.signal);
}

async function runHelmJson(args: string[], options: SubprocessOptions): Promise<JsonObject[]> {
  const bytes = await runSubprocess('helm', [...args, '--output=json'], options);
  return asList(parseJsonResponse({ bytes, url: `helm ${args[0]}` })).filter(isObject);
}

/**
 * Downloads the index of the repository at `url` into a temporary helm cache. If the user has added that repository
 * to helm, its entry is reused for its credentials.
 */
async function openRepository(
  url: string,
  { sharedDirectory, signal }: FetchContext,
): Promise<{ name: string; env: SubprocessOptions['env'] }> {
  const directory = mkdtempSync(join(sharedDirectory, 'helm-'));
  const userRepositories = await ignoreExpectedError(runHelmJson(['repo', 'list'], { signal }));
  const name = userRepositories?.find((repository) => trimTrailingSlashes(repository.url) === url)?.name;
  const cacheEnv = { HELM_REPOSITORY_CACHE: join(directory, 'cache') };
  const env = name ? cacheEnv : { ...cacheEnv, HELM_REPOSITORY_CONFIG: join(directory, 'repositories.yaml') };
  const args = name ? ['repo', 'update', String(name)] : ['repo', 'add', 'source', url];
  await runRemoteHelm(args, { signal, env });
  return { name: String(name ?? 'source'), env };
}

/** Returns the names of the charts in the Helm repository at `url`. */
export async function listCharts(url: string, context: FetchContext): Promise<string[]> {
  const { name, env } = await context.promiseCache(`helm ${url}`, () => openRepository(url, context));
  const entries = await runHelmJson(['search', 'repo', `${name}/`, '--devel'], { signal: context.signal, env });
  return entries.map((entry) => String(entry.name).slice(name.length + 1));
}

async function resolveRepositoryChart(
  request: ChartRequest,
  context: FetchContext,
  history: VersionHistory,
): Promise<ChartReference> {
  const { promiseCache, signal } = context;
  const url = trimTrailingSlashes(request.repository);
  const { name, env } = await promiseCache(`helm ${url}`, () => openRepository(url, context));
  const chart = `${name}/${request.chart}`;
  const entries = await runHelmJson(['search', 'repo', chart, '--versions', '--devel'], { signal, env });
  const versions = entries.filter((entry) => entry.name === chart).map((entry) => String(entry.version));
  const version = selectTag(versions.toReversed(), request, `versions of the chart ${request.chart}`, history);
  return { version, args: [chart], env };
}

/** Returns the base64 credentials that helm or Docker stored for `host`, unless a credential helper holds them. */
async function readStoredCredentials(host: string, signal: AbortSignal): Promise<string | undefined> {
  const helmConfig = (await runSubprocess('helm', ['env', 'HELM_REGISTRY_CONFIG'], { signal })).toString().trim();
  const dockerConfig = join(process.env.DOCKER_CONFIG ?? join(homedir(), '.docker'), 'config.json');
  for (const path of [helmConfig, dockerConfig].filter(existsSync)) {
    const config = parseJsonResponse({ bytes: readFileSync(path), url: path });
    const credentials = getValueByPath(config, ['auths', host, 'auth']);
    if (credentials) return String(credentials);
  }
  return undefined;
}

/** Returns undefined on status 401 or 403. Other errors propagate, so that an outage cannot change the selection. */
function tryListTags(url: string, options: RegistryOptions): Promise<string[] | undefined> {
  return listTags(url, options).catch((error: unknown) => {
    if (error instanceof HttpStatusError && [401, 403].includes(error.status)) return undefined;
    throw error;
  });
}

async function resolveRegistryChart(
  request: ChartRequest,
  { signal }: FetchContext,
  history: VersionHistory,
): Promise<ChartReference> {
  const url = trimTrailingSlashes(request.repository) + (request.chart ? `/${request.chart}` : '');
  const plainHttp = request.plainHttp ?? (await usesPlainHttp(url, signal));
  const args = plainHttp ? [url, '--plain-http'] : [url];
  let tags = await tryListTags(url, { plainHttp, signal });
  const basicCredentials = tags ? undefined : await readStoredCredentials(new URL(url).host, signal);
  if (basicCredentials) tags = await tryListTags(url, { plainHttp, basicCredentials, signal });
  if (tags) return { version: selectTag(tags, request, 'tags', history), args };
  if (isExactVersion(request.version)) return { version: String(request.version), args };

  // Only helm can query a credential helper. It ignores tags that start with `v`, so it may pick an older version
  // than `lastVersion`, which `selectTag` rejects.
  const versionArgs = request.version ? [`--version=${request.version}`] : [];
  const chartYaml = await runRemoteHelm(['show', 'chart', ...args, ...versionArgs], { signal });
  const versions = /^version: ["']?([^\s"']+)/m.exec(chartYaml.toString())?.slice(1) ?? [];
  return { version: selectTag(versions, request, 'tags', { lastVersion: history.lastVersion }), args };
}

export async function resolveChart(
  request: ChartRequest,
  context: FetchContext,
  history: VersionHistory = {},
): Promise<ResolvedChart> {
  const resolveReference = request.repository.startsWith('oci:') ? resolveRegistryChart : resolveRepositoryChart;
  const { version, args, env } = await resolveReference(request, context, history);
  return {
    version,
    async pull(directory) {
      await runRemoteHelm(['pull', ...args, `--version=${version}`, `--destination=${directory}`], {
        signal: context.signal,
        env: { HELM_CONTENT_CACHE: join(context.temporaryDirectory, 'content'), ...env },
      });
      const path = join(directory, readdirSync(directory)[0] ?? '');
      // `helm pull` saves any response, such as an HTML page or a truncated archive.
      const selectErrorText = (stderr: string): string =>
        `version ${version} is not a valid chart archive: ${stderr.replaceAll(directory + sep, '')}`;
      await runSubprocess('helm', ['show', 'chart', path], { signal: context.signal, selectErrorText });
      return path;
    },
  };
}
