import { RE2JS } from 're2js';
import { LIMITS } from '../limits.ts';
import { memoizeByString } from '../memo.ts';
import { SchemacatError } from '../problem.ts';

export interface Matcher {
  test(text: string): boolean;
}

/** It shows nothing about a value or about the pattern's syntax, so it must not become a finding. */
export class PatternLimitError extends SchemacatError {
  constructor({ length }: string) {
    super('limit', `a pattern has ${length} characters, more than the limit of ${LIMITS.patternLength}`);
  }
}

const compileCached = memoizeByString((pattern) => RE2JS.compile(pattern));

/** Throws if Go would reject `pattern`, and a `PatternLimitError` if it is too long to compile quickly. */
export function compileRe2(pattern: string): RE2JS {
  if (pattern.length > LIMITS.patternLength) throw new PatternLimitError(pattern);
  return compileCached(pattern);
}

/** Most values that have a pattern, such as names, are short and recur often. */
const MAX_CACHED_TEXT_LENGTH = 40;

/** Matches in linear time, as the server does: V8 can take exponential time on upstream patterns. Compiles lazily. */
export function createLinearMatcher(pattern: string): Matcher {
  const testUncached = (text: string): boolean => compileRe2(pattern).test(text);
  let testCached: typeof testUncached | undefined;
  return {
    test(text: string): boolean {
      testCached ??= memoizeByString(testUncached);
      return text.length <= MAX_CACHED_TEXT_LENGTH ? testCached(text) : testUncached(text);
    },
  };
}

/** A label key, the longest name, has up to 317 characters. Outside printable ASCII, V8 and RE2 differ on `\s` and `.`. */
const SHORT_AND_PRINTABLE = /^[ -~]{0,320}$/;

/**
 * A matcher for a portable pattern written in this project. None of them backtracks exponentially, so V8 matches short
 * strings, and most runs compile nothing with RE2.
 */
export const getTrustedMatcher: (pattern: string) => Matcher = memoizeByString((pattern) => {
  let regExp: RegExp | undefined;
  return {
    test(text: string): boolean {
      regExp ??= new RegExp(pattern, 'u');
      return (SHORT_AND_PRINTABLE.test(text) ? regExp : compileRe2(pattern)).test(text);
    },
  };
});

/** Returns the error with which Go would reject `pattern`, or `undefined` if it is valid. Throws a `PatternLimitError`. */
export function getRe2SyntaxError(pattern: string): string | undefined {
  try {
    compileRe2(pattern);
    return undefined;
  } catch (error) {
    if (error instanceof PatternLimitError) throw error;
    return (error as Error).message;
  }
}
