/**
 * The patterns of `.sourceignore` and of a source's `spec.ignore`. Unlike git, Flux tests each file against all patterns,
 * and the last match wins. So `!/deploy/app` includes that directory even if `/*` excludes its parent.
 */

import { createLinearMatcher } from '../../core/pattern/matcher.ts';
import { translateGlob } from './go-glob.ts';

export interface IgnoreRule {
  isNegated: boolean;
  /** `segments` are those of a file's path, from the directory of the rule. */
  matches(segments: string[]): boolean;
}

function createSegmentMatcher(glob: string): (name: string | undefined) => boolean {
  if (!/[*?[\\]/.test(glob)) return (name) => name === glob;
  const pattern = translateGlob(glob);
  if (!pattern) return () => false;
  const matcher = createLinearMatcher(`^${pattern}$`);
  return (name) => name !== undefined && matcher.test(name);
}

/** Returns a function that gives how many leading segments `glob` matches, or 0 if it does not match. */
function createPrefixMatcher(glob: string): (segments: string[]) => number {
  const parts = (glob.includes('/') ? glob : `**/${glob.replaceAll('**', '*')}`).split('/').filter(Boolean);
  const steps = parts.flatMap((part, index) =>
    part === '**' ? [] : { canSkip: parts[index - 1] === '**', matches: createSegmentMatcher(part) },
  );
  if (parts.some((part) => part !== '**' && part.includes('**'))) return () => 0;
  return (segments) => {
    let count = 0;
    // `**` takes the first segment that matches the next part, and does not backtrack.
    for (const { canSkip, matches } of steps) {
      while (canSkip && count < segments.length && !matches(segments[count])) count++;
      if (!matches(segments[count++])) return 0;
    }
    return count;
  };
}

export function parseIgnoreRules(text: string): IgnoreRule[] {
  const lines = text.split(/\r?\n/).filter((line) => !line.startsWith('#') && line.trim() !== '');
  return lines.map((line) => {
    const pattern = line.replace(/^!/, '').replace(/(?<![\\ ]) +$/, '');
    const countMatched = createPrefixMatcher(pattern.replace(/\/$/, ''));
    return {
      isNegated: line.startsWith('!'),
      matches(segments) {
        const count = countMatched(segments);
        return count > 0 && !(pattern.endsWith('/') && count === segments.length);
      },
    };
  });
}
