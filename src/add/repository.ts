/** Finds the tag series or the branch of a git repository from which to read its CRDs. */

import { mkdtempSync } from 'node:fs';
import { join, posix } from 'node:path';
import { SchemacatError } from '../core/problem.ts';
import type { FetchContext } from '../fetch/context.ts';
import { fetchCommit, type GitTarget, TAG_PREFIX } from '../fetch/git.ts';
import { listRefs, readGitOutput, runRemoteGit } from '../io/git.ts';
import { type CommitDiscovery, discoverCommit, type FetchedCommit, type Repository } from './commit.ts';
import type { Discovery } from './entry.ts';
import { isComponentSeries, listTagSeries, type TagSeries } from './tag-series.ts';

/** A repository of charts has a series for each, and each series that is tried costs a fetch. */
const MAX_SERIES_COUNT = 4;
/** A series whose newest tag is this much older than the default branch may have been abandoned. */
const STALE_AGE_SECONDS = 365 * 24 * 60 * 60;

export interface RemoteRefs {
  defaultBranch: string;
  /** The commit id of `HEAD` and of each tag. */
  commits: Map<string, string>;
}

/** Throws if `url` is not a git repository, or has no commit. */
export async function listRemoteRefs(url: string, { signal }: FetchContext): Promise<RemoteRefs> {
  const head = (await runRemoteGit(['ls-remote', '--symref', '--', url, 'HEAD'], { signal })).toString();
  const [, defaultBranch = 'HEAD'] = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(head) ?? [];
  const [, headCommit] = /^(\w+)\tHEAD$/m.exec(head) ?? [];
  if (!headCommit) throw new SchemacatError('source', `${url} has no default branch with a commit`);
  return { defaultBranch, commits: (await listRefs(url, ['--tags'], { signal })).set('HEAD', headCommit) };
}

async function fetchDatedCommit(
  target: Required<GitTarget>,
  { temporaryDirectory, signal }: FetchContext,
): Promise<FetchedCommit & { time: number }> {
  const options = { cwd: mkdtempSync(join(temporaryDirectory, 'tree-')), signal };
  const commit = await fetchCommit(target, options);
  const time = Number(await readGitOutput(['log', '-1', '--no-show-signature', '--format=%ct', commit], options));
  return { directory: options.cwd, commit, ref: target.version, time };
}

/**
 * Prefers the most likely tag series that is still released. An abandoned one is used only if it has every kind of the
 * default branch, and otherwise that branch is.
 */
export async function discoverRepository(
  repository: Repository,
  { defaultBranch, commits }: RemoteRefs,
  context: FetchContext,
): Promise<Discovery> {
  const { url, projectPath } = repository;
  const fetchRef = (ref: string, version: string): ReturnType<typeof fetchDatedCommit> =>
    fetchDatedCommit({ url, ref, version, commit: commits.get(ref) as string }, context);
  const fetchSeries = ({ newestTag }: TagSeries): ReturnType<typeof fetchRef> =>
    fetchRef(TAG_PREFIX + newestTag, newestTag);
  const toDiscovery = (series: TagSeries | undefined, { paths, values, groups, notes }: CommitDiscovery): Discovery => {
    const revision: Discovery['settings'] = series ? { tags: series.glob } : { ref: defaultBranch };
    return { settings: { git: url, ...revision, paths, ...(values && { values }), groups }, notes };
  };

  const tags = [...commits.keys()].flatMap((ref) => (ref === 'HEAD' ? [] : ref.slice(TAG_PREFIX.length)));
  const allSeries = listTagSeries(tags, posix.basename(projectPath));
  const head = await fetchRef('HEAD', defaultBranch);
  const candidates = [];
  for (const series of allSeries.slice(0, MAX_SERIES_COUNT)) {
    const fetched = await fetchSeries(series);
    candidates.push({ series, fetched, isStale: head.time - fetched.time > STALE_AGE_SECONDS });
  }
  // A project that switches between `1.2.3` and `v1.2.3` leaves the old form behind.
  const isUnprefixed = ({ prefix }: TagSeries): boolean => prefix === '' || prefix === 'v';
  candidates.sort(
    (a, b) =>
      Number(a.isStale) - Number(b.isStale) ||
      (a.isStale || (isUnprefixed(a.series) && isUnprefixed(b.series)) ? b.fetched.time - a.fetched.time : 0),
  );

  let atHead: CommitDiscovery | undefined;
  for (const { series, fetched, isStale } of candidates) {
    const atTag = await discoverCommit(repository, fetched, context);
    if (atTag.kinds.size === 0) continue;
    if (isStale) {
      atHead ??= await discoverCommit(repository, head, context);
      if (!atHead.kinds.isSubsetOf(atTag.kinds)) continue;
    }
    const component = allSeries.find((other) => other !== series && isComponentSeries(other, atTag.paths));
    const componentCommit = component && (await fetchSeries(component));
    if (componentCommit && fetched.time - componentCommit.time < STALE_AGE_SECONDS) {
      const atComponentTag = await discoverCommit(repository, componentCommit, context);
      if (atComponentTag.kinds.size > 0) return toDiscovery(component, atComponentTag);
    }
    return toDiscovery(series, atTag);
  }
  atHead ??= await discoverCommit(repository, head, context);
  if (atHead.kinds.size > 0) return toDiscovery(undefined, atHead);
  const causes = atHead.notes.map((note) => ` (${note})`).join('');
  throw new SchemacatError(
    'empty',
    `found no usable CRD in ${url} outside its tests and vendored directories${causes}. If the project publishes its CRDs in a chart or a release asset, add that URL`,
  );
}
