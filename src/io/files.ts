import { readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { compareStrings } from '../core/json.ts';
import { SchemacatError } from '../core/problem.ts';

const SKIPPED_DIRECTORIES = new Set(['.git', 'node_modules']);

/** Matches text that may be a `$ref` to another file. */
export const EXTERNAL_REFERENCE = /\$ref["']?\s*:\s*["']?[^#"'\s{]/;

export const isDocumentFile = (path: string): boolean => /\.(ya?ml|json)$/i.test(path);

export function isInside(directory: string, path: string): boolean {
  const relativePath = relative(directory, path);
  return relativePath !== '..' && !relativePath.startsWith(`..${sep}`) && !isAbsolute(relativePath);
}

/** Yields `directory` and then each of its ancestors, up to the file system root. */
export function* iterateAncestors(directory: string): Generator<string> {
  for (let current = directory; ; current = dirname(current)) {
    yield current;
    if (current === dirname(current)) return;
  }
}

/** Returns undefined if `path` cannot be resolved, as for a dangling or cyclic symlink. */
export function tryRealPath(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

export interface WalkOptions {
  /** Also enter `.git` and `node_modules`. */
  includeSkippedDirectories?: boolean;
  /** Filters subdirectories. `path` is relative to the root of the walk. */
  shouldEnter?(path: string): boolean;
  /** Filters symlinks. `path` is relative to the root of the walk, and `target` is its real path, if it has one. */
  shouldFollowLink?(path: string, target: string | undefined): boolean;
}

/** Lists the files under `directory` recursively, as sorted relative paths with `/` separators. */
export function walkFiles(
  directory: string,
  { shouldEnter, shouldFollowLink, includeSkippedDirectories }: WalkOptions = {},
): string[] {
  const files: string[] = [];
  const visitedTargets = new Set<string>();
  const visitDirectory = (prefix: string): void => {
    const entries = readdirSync(join(directory, prefix), { withFileTypes: true });
    for (const entry of entries.sort((a, b) => compareStrings(a.name, b.name))) {
      const path = prefix + entry.name;
      let fileType: Pick<typeof entry, 'isFile' | 'isDirectory'> = entry;
      if (entry.isSymbolicLink()) {
        const target = tryRealPath(join(directory, path));
        if (shouldFollowLink?.(path, target) === false || target === undefined) continue;
        fileType = statSync(target);
        // To avoid cycles, enter each target directory once, and never one that contains the symlink.
        if (
          fileType.isDirectory() &&
          (visitedTargets.has(target) || isInside(target, realpathSync(join(directory, prefix))))
        )
          continue;
        visitedTargets.add(target);
      }
      if (fileType.isFile()) files.push(path);
      else if (
        fileType.isDirectory() &&
        (includeSkippedDirectories || !SKIPPED_DIRECTORIES.has(entry.name)) &&
        shouldEnter?.(path) !== false
      )
        visitDirectory(`${path}/`);
    }
  };
  visitDirectory('');
  return files;
}

/** Runs `operation`, and adds `path` to system errors that omit it, such as ENOSPC from a write. */
export function withPathInErrors<T>(path: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error) || 'path' in error) throw error;
    throw new SchemacatError('io', `${error.message} '${path}'`, { cause: error });
  }
}

export const readFile = (path: string): Buffer => withPathInErrors(path, () => readFileSync(path));

export const writeFile = (path: string, content: string | Uint8Array): void =>
  withPathInErrors(path, () => writeFileSync(path, content));
