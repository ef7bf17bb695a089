/** Identifies the repository that a file is in. */

import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ignoreExpectedError } from '../core/problem.ts';
import { isInside, iterateAncestors, tryRealPath } from '../io/files.ts';

export const CONFIG_FILE = '.schemacat.yaml';

/**
 * Returns the nearest ancestor of `directory` with `.git`, or else with `CONFIG_FILE`. Without either, returns
 * `workingDirectory` if that contains `directory`, and otherwise `directory` itself.
 */
export function findRepositoryRoot(directory: string, workingDirectory = '.'): string {
  const realDirectory = tryRealPath(directory) ?? resolve(directory);
  const findAncestorWith = (name: string): string | undefined =>
    iterateAncestors(realDirectory).find((ancestor) => existsSync(join(ancestor, name)));
  const fallback = tryRealPath(workingDirectory) ?? realDirectory;
  const isUsableFallback = isInside(fallback, realDirectory) && fallback !== dirname(fallback);
  return findAncestorWith('.git') ?? findAncestorWith(CONFIG_FILE) ?? (isUsableFallback ? fallback : realDirectory);
}

/** Returns true if a link under `directory` to the real path `target` stays inside the repository. */
export const isLinkConfined = (
  directory: string,
  target: string,
  root: string = findRepositoryRoot(directory),
): boolean => isInside(root, target);

/** Returns the names of `root` and of its git remotes, by which a Flux or Argo CD source is known to refer to it. */
export async function getRepositoryNames(root: string): Promise<string[]> {
  const { readGitOutput } = await import('../io/git.ts');
  const remotes =
    existsSync(join(root, '.git')) &&
    (await ignoreExpectedError(readGitOutput(['config', '--get-regexp', '^remote\\..*\\.url$'], { cwd: root })));
  return [root, ...(remotes ? remotes.split('\n') : [])].map((url) => basename(url, '.git').toLowerCase());
}
