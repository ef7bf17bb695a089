import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, isAbsolute, join, posix, relative, resolve, sep } from 'node:path';
import type { JsonObject } from '../core/json.ts';
import { createPromiseCache } from '../core/memo.ts';
import { ignoreExpectedError, SchemacatError } from '../core/problem.ts';
import { formatTruncatedList } from '../core/text.ts';
import { listCharts } from '../fetch/chart.ts';
import type { FetchContext } from '../fetch/context.ts';
import { createRedactor, redactErrors } from '../io/redact.ts';
import { discoverChart } from './chart.ts';
import { buildTrialCatalog, type Discovery } from './entry.ts';
import { appendEntries, formatListItem, readEntries } from './list-file.ts';
import { discoverRepository, listRemoteRefs } from './repository.ts';
import { getLocationKey, parseTarget, type Target } from './target.ts';

export interface AddSourceOptions {
  /** The path of the source list. It is created if it does not exist. */
  config: string;
  /** The entry's name. The default is derived from the repository or the chart. */
  name?: string;
  /** The chart's name, if the URL is that of a Helm repository. */
  chart?: string;
  /** Return the entries without changing the list. */
  dryRun?: boolean;
  /** The timeout for finding and building the entry. The default is 300. */
  timeoutSeconds?: number;
  /** Cancels the call and leaves the list unchanged. */
  signal?: AbortSignal;
}

export interface AddSourceResult {
  /** The new entries. It is empty if the list already has the project. */
  entries: JsonObject[];
  /** `entries` as YAML. */
  text: string;
  /** The outcome of building the entry. An entry of the public list is not built. */
  trial?: { version?: string; schemaCount: number };
  notes: string[];
}

type Proposal = Omit<AddSourceResult, 'text'>;
type RemoteTarget = Exclude<Target, { type: 'public' }>;

/** Repository names that identify a project only together with their owner. */
const GENERIC_NAME =
  /^((k8s|kubernetes|helm)[-_]?)?(operator|controller|charts?|apis?|crds?|manifests|install|bundle)?$/;

/** Finds a chart, given its own URL or that of a Helm repository with one chart. Returns undefined if it is neither. */
async function discoverHelmUrl(url: string, context: FetchContext): Promise<Discovery | undefined> {
  const charts = await ignoreExpectedError(listCharts(url, context));
  if (charts?.length === 1) return discoverChart(url, charts[0], context);
  if (charts) {
    throw new SchemacatError('usage', `select a chart of ${url} with --chart: ${formatTruncatedList(charts, 20)}`);
  }
  const [, parentUrl, chart = ''] = /^(https?:\/\/.+)\/([^/]+)$/.exec(url) ?? [];
  const siblings = parentUrl ? await ignoreExpectedError(listCharts(parentUrl, context)) : undefined;
  return parentUrl && siblings ? discoverChart(parentUrl, chart, context) : undefined;
}

async function discoverTarget(
  target: RemoteTarget,
  chart: string | undefined,
  context: FetchContext,
): Promise<Discovery> {
  const { url } = target;
  if (target.type === 'file') return { settings: { url }, notes: [] };
  if (target.type !== 'repository') {
    const discovery =
      chart || url.startsWith('oci:') ? discoverChart(url, chart, context) : discoverHelmUrl(url, context);
    return (await discovery) ?? Promise.reject(new SchemacatError('source', `${url} is not a Helm repository`));
  }
  const pendingRefs = listRemoteRefs(url, context);
  const mayBeChart = !(await ignoreExpectedError(pendingRefs)) && /^https?:\/\/(?!github\.com\/)/.test(url);
  const discovery = mayBeChart ? await discoverHelmUrl(url, context) : undefined;
  return discovery ?? discoverRepository(target, await pendingRefs, context);
}

function deriveName(settings: JsonObject): string {
  const segments = String(getLocationKey(settings))
    .replace(/\?.*|\.(ya?ml|json)\b/g, '')
    .split('/');
  const [owner = '', name = ''] = segments.slice(-2).map((segment) => segment.replace(/[^\w.-]+/g, '-'));
  return (GENERIC_NAME.test(name) ? `${owner}-${name}` : name).replace(/^[^a-z\d]+/, '').slice(0, 100);
}

const getEntryName = ({ name, use }: JsonObject): string => String(name ?? use);

function createPublicProposal(names: string[], existing: JsonObject[], name: string | undefined): Proposal {
  if (name !== undefined && names.length > 1) {
    throw new SchemacatError('usage', `--name needs a single source; add one of ${names.join(', ')}`);
  }
  const presentNames = name
    ? []
    : names.filter((use) => existing.some((entry) => [entry.use, entry.name].includes(use)));
  return {
    entries: names.filter((use) => !presentNames.includes(use)).map((use) => ({ ...(name && { name }), use })),
    notes: presentNames.map((use) => `the list already has ${use}`),
  };
}

/** Returns `settings` with a local repository's path relative to the directory of `config`. */
function makePathRelative(settings: JsonObject, config: string): JsonObject {
  if (typeof settings.git !== 'string' || !isAbsolute(settings.git)) return settings;
  const path = relative(dirname(resolve(config)), settings.git).replaceAll(sep, posix.sep);
  return { ...settings, git: isAbsolute(path) || path.startsWith('../') ? path : `./${path}` };
}

async function createRemoteProposal(
  target: RemoteTarget,
  existing: JsonObject[],
  options: AddSourceOptions,
): Promise<Proposal> {
  const { config, chart, timeoutSeconds = 300 } = options;
  using directory = mkdtempDisposableSync(join(tmpdir(), 'schemacat-add-'));
  const timeout = AbortSignal.timeout(timeoutSeconds * 1000);
  const context = {
    temporaryDirectory: directory.path,
    sharedDirectory: directory.path,
    promiseCache: createPromiseCache(),
    signal: AbortSignal.any([timeout, ...(options.signal ? [options.signal] : [])]),
  };
  try {
    const discovery = await discoverTarget(target, chart, context);
    const settings = makePathRelative(discovery.settings, config);
    const duplicate = existing.find((entry) => getLocationKey(entry) === getLocationKey(settings));
    if (duplicate && options.name === undefined) {
      return { entries: [], notes: [`the list already has ${getEntryName(duplicate)}; use --name for a second entry`] };
    }
    const entry = { name: options.name ?? deriveName(discovery.settings), ...settings };
    const { version, schemas, problems } = await buildTrialCatalog(discovery.settings, context);
    if (problems[0]) {
      const entryText = JSON.stringify(entry);
      throw new SchemacatError(problems[0].code, `the entry ${entryText} does not build: ${problems[0].message}`);
    }
    return { entries: [entry], trial: { version, schemaCount: schemas.length }, notes: discovery.notes };
  } catch (cause) {
    options.signal?.throwIfAborted();
    if (!timeout.aborted) throw cause;
    throw new SchemacatError('source', `timed out after ${timeoutSeconds} s; increase --timeout`, { cause });
  }
}

/**
 * Appends an entry to a source list. `target` is the URL of a git repository, a chart or a file, or a source name or an
 * API group of the public list. If it throws, the list is unchanged.
 */
export async function addSource(target: string, options: AddSourceOptions): Promise<AddSourceResult> {
  const { config, name, chart, dryRun, signal } = options;
  const parsed = parseTarget(target, chart);
  const existing = readEntries(config);
  const checkNameIsFree = (candidate: string | undefined): void => {
    if (existing.some((entry) => getEntryName(entry) === candidate)) {
      throw new SchemacatError(
        'usage',
        `${config} already has a source named ${candidate}; choose another with --name`,
      );
    }
  };
  checkNameIsFree(name);
  const proposal =
    parsed.type === 'public'
      ? createPublicProposal(parsed.names, existing, name)
      : await redactErrors(createRedactor([target]), createRemoteProposal(parsed, existing, options), signal);
  for (const entry of proposal.entries) checkNameIsFree(getEntryName(entry));
  signal?.throwIfAborted();
  if (!dryRun && proposal.entries.length > 0) appendEntries(config, proposal.entries);
  return { ...proposal, text: proposal.entries.map((entry) => `${formatListItem(entry)}\n`).join('') };
}
