/** The patterns of Go's `path.Match`, which Flux uses in substitutions and in ignore rules. */

import { getRe2SyntaxError } from '../../core/pattern/matcher.ts';

/** Matches a run of `*`, `?`, a character class, or one literal character. The last alternative is a syntax error. */
const TOKEN = /(\*+)|(\?)|\[(\^?)((?:\\.|[^\\\]])+)\]|\\?((?<=\\).|[^[\\])|(.)/gsu;

export const escapeCharacter = (character: string): string => `\\x{${character.codePointAt(0)?.toString(16)}}`;

/** Returns the RE2 pattern for `glob`, in which each `*` is `star`. A malformed `glob` matches nothing. */
export function translateGlob(glob: string, star = '.*'): string | undefined {
  let pattern = '(?s)';
  for (const [, stars, anyCharacter, negation, ranges, literal] of glob.matchAll(TOKEN)) {
    if (stars || anyCharacter) pattern += stars ? star : '.';
    else if (literal) pattern += escapeCharacter(literal);
    else if (ranges)
      pattern += `[${negation}${ranges.replace(/\\(.)|[^-]/gsu, (text, escaped) => escapeCharacter(escaped ?? text))}]`;
    else return undefined;
  }
  return getRe2SyntaxError(pattern) ? undefined : pattern;
}
