import picomatch from 'picomatch';
import { SchemacatError } from '../core/problem.ts';

/** Returns a predicate for paths that match any of `globs`. Wildcards also match dotfiles. */
export function createGlobMatcher(globs: string | string[]): (path: string) => boolean {
  try {
    const matches = picomatch(globs, { dot: true });
    return (path) => matches(path);
  } catch (error) {
    throw new SchemacatError('invalid', `invalid glob ${String(globs).slice(0, 60)}: ${(error as Error).message}`);
  }
}

/** `base` is the part of `glob` before the first segment with a wildcard. `isGlob` is false if there is none. */
export const scanGlob = (glob: string): { base: string; isGlob: boolean } => picomatch.scan(glob);

/** Returns true if `glob` could match some path under `directory`. It does not read the file system. */
export function canMatchDescendant(glob: string, directory: string): boolean {
  const segments = glob.split('/');
  // A glob with a slash inside braces cannot be matched segment by segment.
  if (/\{[^}]*\//.test(glob)) return true;
  for (const [depth, name] of directory.split('/').entries()) {
    if (segments[depth]?.includes('**')) return true;
    if (depth >= segments.length - 1 || !createGlobMatcher(segments[depth] as string)(name)) return false;
  }
  return true;
}
