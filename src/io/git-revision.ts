/** Reads files at a git revision without modifying the working tree. */

import { existsSync, mkdirSync, statSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ignoreExpectedError, SchemacatError } from '../core/problem.ts';
import { isInside, writeFile } from './files.ts';
import { GIT_MODES, listTree, readGitOutput, runGit } from './git.ts';

export interface RevisionFile {
  /** The absolute path that it has in the working tree. */
  path: string;
  mode: string;
  bytes: Buffer;
}

/** Yields the blobs in the output of `git cat-file --batch`. Each record is `<id> <type> <size>\n<bytes>\n`. */
function* splitBatchOutput(output: Buffer): Generator<Buffer> {
  for (let offset = 0; offset < output.length;) {
    const start = output.indexOf('\n', offset) + 1;
    const size = Number(output.toString('latin1', offset, start).split(' ')[2]);
    yield output.subarray(start, start + size);
    offset = start + size + 1;
  }
}

const findCommit = (revision: string, cwd: string): Promise<string | undefined> =>
  ignoreExpectedError(readGitOutput(['rev-parse', '--verify', '--end-of-options', `${revision}^{commit}`], { cwd }));

/** Returns true if `name` is both a revision of the repository at `cwd` and a path that git tracks there. */
export async function isAmbiguousRevision(name: string, cwd: string): Promise<boolean> {
  const args = ['ls-files', '--', `:(literal)${resolve(name)}`];
  return Boolean((await findCommit(name, cwd)) && (await ignoreExpectedError(readGitOutput(args, { cwd }))));
}

/** Blobs are read in batches to stay under the size limit on a subprocess's output. */
const BLOB_BATCH_SIZE = 500;

/** A revision includes each submodule at the commit that it records. */
export class Revision {
  /** The paths of the submodules that were found, each with whether its commit could be read. */
  readonly submodules: Map<string, boolean> = new Map();
  readonly name: string;

  constructor(name: string) {
    this.name = name;
  }

  /** Reads the files in `paths`, and those under its directories that pass `isIncluded`. */
  async readFiles(paths: readonly string[], isIncluded: (path: string) => boolean): Promise<RevisionFile[]> {
    const namesByDirectory = new Map<string, string[]>();
    const absolutePaths = new Set(paths.map((path) => resolve(path)));
    for (const path of absolutePaths) {
      const [directory, name] = statSync(path).isDirectory() ? [path, '.'] : [dirname(path), basename(path)];
      namesByDirectory.getOrInsert(directory, []).push(name);
    }
    const isSelected = (path: string, mode: string): boolean =>
      mode !== GIT_MODES.symlink && (isIncluded(path) || absolutePaths.has(path));
    const files = new Map<string, RevisionFile>();
    for (const [cwd, names] of namesByDirectory)
      for await (const file of this.readTree(await this.resolveCommit(cwd), cwd, isSelected, names))
        files.set(file.path, file);
    return [...files.values()];
  }

  /**
   * Writes the content of `cwd` to `target`, and returns the paths that those files have in the working tree. Unlike a
   * checkout, it runs no filter from `.gitattributes`.
   */
  async exportTree(cwd: string, target: string): Promise<string[]> {
    const paths: string[] = [];
    const links: [string, string][] = [];
    for await (const { path, mode, bytes } of this.readTree(await this.resolveCommit(cwd), cwd, () => true)) {
      const targetPath = join(target, path.slice(cwd.length));
      paths.push(path);
      mkdirSync(dirname(targetPath), { recursive: true });
      if (mode === GIT_MODES.symlink) links.push([bytes.toString(), targetPath]);
      else writeFile(targetPath, bytes);
    }
    // Symlinks are created last, so that no file is written through one.
    for (const [destination, path] of links) symlinkSync(destination, path);
    return paths;
  }

  private async resolveCommit(cwd: string): Promise<string> {
    const commit = await findCommit(this.name, cwd);
    if (commit) return commit;
    const message = `${this.name} is neither a directory nor a git revision of ${cwd}; in a shallow clone, fetch it first`;
    throw new SchemacatError('usage', message);
  }

  private async *readTree(
    commit: string,
    cwd: string,
    isSelected: (path: string, mode: string) => boolean,
    names: string[] = [],
  ): AsyncGenerator<RevisionFile> {
    const tree = await listTree(commit, { cwd, env: { GIT_LITERAL_PATHSPECS: '1' } }, names);
    const { submodules = [], blobs = [] } = Object.groupBy(
      Array.from(tree, ([path, entry]) => ({ ...entry, path: join(cwd, path) })).filter(({ path }) =>
        isInside(cwd, path),
      ),
      ({ mode }) => (mode === GIT_MODES.submodule ? 'submodules' : 'blobs'),
    );
    const selected = blobs.filter(({ path, mode }) => isSelected(path, mode));
    for (let start = 0; start < selected.length; start += BLOB_BATCH_SIZE) {
      const batch = selected.slice(start, start + BLOB_BATCH_SIZE);
      const output = await runGit(['cat-file', '--batch'], { cwd, input: batch.map(({ id }) => `${id}\n`).join('') });
      const contents = [...splitBatchOutput(output)];
      for (const [index, { path, mode }] of batch.entries()) yield { path, mode, bytes: contents[index] as Buffer };
    }
    for (const { path, id } of submodules) {
      const isAvailable = existsSync(join(path, '.git')) && (await findCommit(id, path)) !== undefined;
      this.submodules.set(path, isAvailable);
      if (isAvailable) yield* this.readTree(id, path, isSelected);
    }
  }
}
