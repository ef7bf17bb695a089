/** Resolves a ref or version range of a remote git repository, and fetches that one commit. */

import { ignoreExpectedError, SchemacatError } from '../core/problem.ts';
import { initRepository, listRefs, readGitOutput, runGit, runRemoteGit } from '../io/git.ts';
import { SubprocessError, type SubprocessOptions } from '../io/subprocess.ts';
import { selectTag, type VersionConstraint, type VersionHistory } from './versions.ts';

const COMMIT_PATTERN = /^[\da-f]{7,64}$/;
const SHA1_LENGTH = 40;
export const TAG_PREFIX = 'refs/tags/';
const BLOB_FILTER = '--filter=blob:none';
const ALL_REFS = ['+refs/heads/*:refs/remotes/origin/*', '+refs/tags/*:refs/tags/*'];

export interface GitRequest {
  url: string;
  /** A branch, a tag or a commit. */
  ref?: string;
  /** An exact version or a semver range, matched against the tags. */
  version?: string;
}

export interface GitTarget {
  url: string;
  /** The argument for `git fetch`: a full ref name, or `commit` if the request named a commit. */
  ref: string;
  /** Abbreviated if the request abbreviated it. */
  commit: string;
  /** The tag or branch name. */
  version?: string;
}

/** Resolves `ref` with `git ls-remote`. Without `ref`, selects the newest tag that satisfies `tags` and `version`. */
export async function resolveGitTarget(
  request: GitRequest & VersionConstraint,
  options: SubprocessOptions,
  history?: VersionHistory,
): Promise<GitTarget> {
  const { url, ref } = request;
  if (ref === undefined) {
    const refs = await listRefs(url, ['--tags'], options);
    const tags = Array.from(refs.keys(), (name) => name.slice(TAG_PREFIX.length));
    const version = selectTag(tags, request, 'tags (set `ref` to track a branch)', history);
    return { url, ref: TAG_PREFIX + version, commit: refs.get(TAG_PREFIX + version) as string, version };
  }
  if (COMMIT_PATTERN.test(ref) && ref.length >= SHA1_LENGTH) return { url, ref, commit: ref };
  const refs = await listRefs(url, [ref, `${ref}^{}`], options);
  for (const name of [ref, TAG_PREFIX + ref, `refs/heads/${ref}`]) {
    const commit = refs.get(name);
    if (commit) return { url, ref: name, commit, version: ref };
  }
  if (COMMIT_PATTERN.test(ref)) return { url, ref, commit: ref };
  throw new SchemacatError('source', `the repository has no branch or tag named ${ref}`);
}

/** Fetches `commit` into a new repository at `options.cwd`, without checking it out, and returns its full id. */
export async function fetchCommit({ url, ref, commit }: GitTarget, options: SubprocessOptions): Promise<string> {
  // An abbreviated id does not reveal the repository's object format, so take a full id from any ref.
  const [sampleId] = commit.length >= SHA1_LENGTH ? [commit] : (await listRefs(url, [], options)).values();
  await initRepository(sampleId, [], options);
  await runGit(['remote', 'add', '--', 'origin', url], options);
  // `unpackLimit` selects `git index-pack`, which prints its progress even without a terminal.
  const runFetch = (...args: string[]): Promise<Buffer> =>
    runRemoteGit(['-c', 'fetch.unpackLimit=1', 'fetch', '--progress', '--no-tags', ...args], options);
  await runFetch(BLOB_FILTER, '--depth=1', 'origin', ref).catch(async (error: unknown) => {
    // Some servers reject a fetch by commit id, and git's dumb HTTP protocol does not support shallow fetches.
    const isDumbServer = error instanceof SubprocessError && error.stderr.includes('dumb http');
    if (!isDumbServer && !(error instanceof SubprocessError && ref === commit)) throw error;
    if (!isDumbServer) return runFetch(BLOB_FILTER, 'origin', ...ALL_REFS);
    // In a partial clone of a dumb server, each lookup of a missing object starts another fetch, without end.
    await runGit(['config', '--remove-section', 'remote.origin'], options);
    return runFetch('--', url, ...ALL_REFS);
  });
  const fullId = await ignoreExpectedError(readGitOutput(['rev-parse', '--verify', `${commit}^{commit}`], options));
  if (fullId) return fullId;
  throw new SchemacatError(
    'source',
    ref === commit ? `the repository has no commit ${ref}` : `${ref} was updated during the fetch`,
  );
}
