/** Finds the directories and files that the patterns of a git generator match. */

import { posix } from 'node:path';
import { RE2JS } from 're2js';
import { compileRe2 } from '../../../core/pattern/matcher.ts';
import { walkFiles } from '../../../io/files.ts';
import { createGlobMatcher } from '../../../io/glob.ts';
import { type ConfinedDirectory, type ConfinedPath, isDirectory } from '../../directory.ts';

/**
 * - `directories`: Go's `path.Match`, in which a wildcard stays within one segment.
 * - `files`: a git pathspec, in which a wildcard also matches `/`, and a directory stands for all that is below it.
 * - `file-globs`: the controller's optional new globbing.
 */
export type PatternSyntax = 'directories' | 'files' | 'file-globs';

const listings = new WeakMap<ConfinedDirectory, Map<string, string[]>>();

/** Returns the leading segments of `pattern` that have no wildcard, without its last segment. */
export const getPatternBase = (pattern: string): string =>
  posix.dirname(`${posix.normalize(pattern).replace(/[*?[{\\].*/s, '')}_`);

/** Lists the files or the directories below `path`. git has no empty directory, and Argo CD skips hidden ones. */
function listEntries({ directory, path }: ConfinedPath, syntax: PatternSyntax): string[] {
  return listings.getOrInsert(directory, new Map()).getOrInsertComputed(`${syntax} ${path}`, () => {
    const files = walkFiles(path, {
      shouldFollowLink: (entry, target = '') => directory.findPath(path, entry) !== undefined && !isDirectory(target),
    });
    if (syntax !== 'directories') return files;
    const directories = new Set(files.map((file) => posix.dirname(file)));
    for (const entry of directories) directories.add(posix.dirname(entry));
    return [...directories];
  });
}

function createMatcher(pattern: string, syntax: PatternSyntax): (entry: string) => boolean {
  const normalized = posix.normalize(pattern);
  if (syntax === 'file-globs') return createGlobMatcher(normalized);
  const anyCharacter = syntax === 'files' ? '.' : '[^/]';
  const tokens = (syntax === 'files' ? normalized : pattern).matchAll(/\*+|\?|\[[!^]?[\w.-]+\]|\\?(.)/gsu);
  const source = Array.from(tokens, ([token, literal]) => {
    if (literal !== undefined) return RE2JS.quote(literal);
    if (token.startsWith('[')) return syntax === 'files' ? token.replace('[!', '[^') : token;
    return token === '?' ? anyCharacter : `${anyCharacter}*`;
  });
  const expression = compileRe2(source.join(''));
  const prefix = posix.join(normalized, '/').replace(/^\.\//, '');
  return (entry) => expression.matches(entry) || (syntax === 'files' && entry.startsWith(prefix));
}

/** Returns the paths from `root`, the root of a repository, that `pattern` matches. */
export function matchPattern(root: ConfinedPath, pattern: string, syntax: PatternSyntax): string[] {
  const base = getPatternBase(pattern);
  const path = /^(\/|\.\.)/.test(base) ? undefined : root.directory.findPath(root.path, base);
  if (!path || !isDirectory(path)) return [];
  return listEntries({ ...root, path }, syntax)
    .map((entry) => posix.join(base, entry))
    .filter((entry) => syntax !== 'directories' || !/(^|\/)\./.test(entry))
    .filter(createMatcher(pattern, syntax));
}
