import { mkdtempSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { ignoreExpectedError, SchemacatError } from '../core/problem.ts';
import { GIT_MODES, type GitTree, initRepository, listRefs, listTree, readGitOutput, runGit } from '../io/git.ts';
import type { SubprocessOptions } from '../io/subprocess.ts';

const DEFAULT_IDENTITY = ['-c', 'user.name=schemacat', '-c', 'user.email=schemacat@noreply.invalid'];

/** The number of commits, from a branch's tip, that are searched for a trailer. */
const TRAILER_SEARCH_DEPTH = 20;

/** A bare repository in a temporary directory, so that publishing never touches a working tree. */
export class BareRepository {
  private readonly remote: string;
  private readonly options: SubprocessOptions;

  private constructor(remote: string, options: SubprocessOptions) {
    this.remote = remote;
    this.options = options;
  }

  /** `sampleId` is any object id of `remote`. Its length selects the object format, SHA-1 or SHA-256. */
  static async create(
    parentDirectory: string,
    remote: string,
    sampleId: string | undefined,
    signal?: AbortSignal,
  ): Promise<BareRepository> {
    const directory = mkdtempSync(join(parentDirectory, 'repository-'));
    await initRepository(sampleId, ['--bare'], { cwd: directory, signal });
    return new BareRepository(remote, { cwd: directory, signal, env: { GIT_DIR: directory } });
  }

  private git(args: string[], input?: string): Promise<string> {
    return readGitOutput(args, { ...this.options, input });
  }

  async checkRefName(ref: string): Promise<void> {
    if (ref.includes('/-') || (await ignoreExpectedError(this.git(['check-ref-format', ref]))) === undefined) {
      throw new SchemacatError(
        'usage',
        `${JSON.stringify(ref.replace(/^refs\/\w+\//, ''))} is not a valid git branch name`,
      );
    }
  }

  listRemoteRefs(...patterns: string[]): Promise<Map<string, string>> {
    return listRefs(this.remote, patterns, this.options);
  }

  /** Fetches the tip of the remote branch `ref` and returns its id, or undefined if the branch does not exist. */
  async fetch(ref: string): Promise<string | undefined> {
    if (!(await this.listRemoteRefs(ref)).has(ref)) return undefined;
    await this.git(['fetch', '--quiet', '--depth=1', '--no-tags', '--', this.remote, ref]);
    return this.git(['rev-parse', 'FETCH_HEAD']);
  }

  async readTree(commit: string | undefined): Promise<GitTree> {
    return commit ? listTree(commit, this.options) : new Map();
  }

  async readBlob(id: string): Promise<string> {
    return (await runGit(['cat-file', 'blob', id], this.options)).toString();
  }

  /** Returns the value of the trailer `key` in the newest commit that has it, within TRAILER_SEARCH_DEPTH of `tip`. */
  async findLatestTrailer(ref: string, tip: string, key: string): Promise<string | undefined> {
    const searchLog = (): Promise<string> =>
      this.git(['log', '-1', `--grep=^${key}: `, `--format=%(trailers:key=${key},valueonly)`, tip]);
    const valueAtTip = await searchLog();
    if (valueAtTip) return valueAtTip;
    await this.git(['fetch', '--quiet', `--depth=${TRAILER_SEARCH_DEPTH}`, '--no-tags', '--', this.remote, ref]);
    return (await searchLog()) || undefined;
  }

  /** Lists the files of the remote branch `ref`. No blobs are downloaded if the server supports partial clone. */
  async listBranch(ref: string): Promise<GitTree> {
    if (!(await this.listRemoteRefs(ref)).has(ref)) return new Map();
    // For a local remote we start upload-pack ourselves, and it ignores `--filter` unless allowFilter is set.
    const isLocal = isAbsolute(this.remote) || this.remote.startsWith('file:');
    const uploadPackArgs = isLocal ? ['--upload-pack=git -c uploadpack.allowFilter=true upload-pack'] : [];
    await this.git(['remote', 'add', '--', 'origin', this.remote]);
    await this.git([
      'fetch',
      '--quiet',
      '--depth=1',
      '--no-tags',
      '--filter=blob:none',
      ...uploadPackArgs,
      'origin',
      ref,
    ]);
    return listTree('FETCH_HEAD', this.options);
  }

  /** Writes `contents` to one pack. git stores each blob as a delta against the previous one where that is smaller. */
  async storeBlobs(contents: Iterable<Buffer>): Promise<void> {
    function* generateCommands(): Generator<string | Buffer> {
      for (const content of contents) yield* [`blob\ndata ${content.length}\n`, content];
    }
    await runGit(['-c', 'pack.compression=1', 'fast-import', '--quiet', '--depth=1'], {
      ...this.options,
      input: generateCommands(),
    });
  }

  /** Commits the tree of `parent` with `changes` applied. It maps a path to a blob id, or to undefined for removal. */
  async commit(parent: string | undefined, changes: Map<string, string | undefined>, message: string): Promise<string> {
    await this.git(['read-tree', parent ?? '--empty']);
    const lines = [...changes].map(
      ([path, id]) => `${id ? `${GIT_MODES.file} ${id}` : `0 ${'0'.repeat(parent?.length ?? 0)}`}\t${path}\0`,
    );
    await this.git(['update-index', '-z', '--index-info'], lines.join(''));
    const tree = await this.git(['write-tree']);
    const hasIdentity = await ignoreExpectedError(
      this.git(['-c', 'user.useConfigOnly=true', 'var', 'GIT_COMMITTER_IDENT']),
    );
    const hasAuthor =
      hasIdentity &&
      (await ignoreExpectedError(this.git(['-c', 'user.useConfigOnly=true', 'var', 'GIT_AUTHOR_IDENT'])));
    return this.git(
      [...(hasAuthor ? [] : DEFAULT_IDENTITY), 'commit-tree', tree, ...(parent ? ['-p', parent] : [])],
      message,
    );
  }

  /** Pushes `commit` to all of `refs` atomically, without force. */
  async push(commit: string, refs: string[], isFirstPush: boolean): Promise<void> {
    const atomic = refs.length > 1 ? ['--atomic'] : [];
    // git's default compression takes 50% longer to send a third less. A first push has no delta bases to search.
    const compressionArgs = ['-c', `pack.window=${isFirstPush ? 0 : 3}`, '-c', 'pack.compression=1'];
    await this.git([
      ...compressionArgs,
      'push',
      '--quiet',
      ...atomic,
      '--',
      this.remote,
      ...refs.map((ref) => `${commit}:${ref}`),
    ]);
  }
}
