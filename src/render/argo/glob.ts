import { createLinearMatcher, getRe2SyntaxError } from '../../core/pattern/matcher.ts';
import { escapeCharacter } from '../flux/go-glob.ts';

const TOKEN = /\*+|\?|\[(!?)([^\]]+)\]|[{},]|\\?(.)/gsu;

/**
 * Returns a predicate for a glob of Argo CD, as in `directory.include`. There, `*` and `?` also match `/`,
 * and a malformed glob matches nothing.
 */
export function createArgoGlobMatcher(glob: string): (path: string) => boolean {
  let depth = 0;
  const body = glob.replace(TOKEN, (token, negation?: string, ranges?: string, literal?: string) => {
    if (ranges) return `[${negation && '^'}${ranges.replace(/[^-]/gsu, escapeCharacter)}]`;
    if (literal) return token === '[' ? token : escapeCharacter(literal);
    if (token === '{') depth++;
    else if (depth === 0 && '},'.includes(token)) return escapeCharacter(token);
    else if (token === '}') depth--;
    return { '{': '(?:', ',': '|', '}': ')', '?': '.' }[token] ?? '.*';
  });
  const pattern = `(?s)^(?:${body})$`;
  if (getRe2SyntaxError(pattern)) return () => false;
  const matcher = createLinearMatcher(pattern);
  return (path) => matcher.test(path);
}
