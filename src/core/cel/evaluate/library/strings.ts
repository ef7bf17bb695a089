/** cel-go's `ext.Strings` and the Kubernetes regex library. Indexes count code points, and patterns are RE2. */

import { compileRe2, type Matcher } from '../../../pattern/matcher.ts';
import { chargeTraversal } from '../budget.ts';
import type { CelValue } from '../values.ts';
import { asNumber } from '../values.ts';
import { Duration } from './durations.ts';
import type { Library } from './library.ts';
import { throwEvaluationError } from './library.ts';
import { Timestamp } from './timestamps.ts';

function splitCodePoints(text: string): string[] {
  chargeTraversal(text.length);
  return [...text];
}

/** Returns `index` as a number. Throws unless it is from 0 to `characters.length`, inclusive. */
function checkIndex(characters: string[], index: bigint): number {
  return index >= 0 && index <= characters.length
    ? Number(index)
    : throwEvaluationError(`index out of range: ${index}`);
}

function getSubstring(text: string, start: bigint, end?: bigint): string {
  const characters = splitCodePoints(text);
  if (end !== undefined && start > end) throwEvaluationError(`invalid substring range, from ${start} to ${end}`);
  return characters
    .slice(checkIndex(characters, start), end === undefined ? end : checkIndex(characters, end))
    .join('');
}

function createIndexFinder(method: 'indexOf' | 'lastIndexOf'): (text: string, needle: string, from?: bigint) => bigint {
  return (text, needle, from) => {
    const characters = splitCodePoints(text);
    const offset = from === undefined ? from : characters.slice(0, checkIndex(characters, from)).join('').length;
    const found = text[method](needle, offset);
    return BigInt(found < 0 ? found : [...text.slice(0, found)].length);
  };
}

/** Go's `SplitN`: the last segment holds the unsplit remainder, and a negative `limit` means unlimited. */
function splitString(text: string, separator: string, limit = -1n): string[] {
  chargeTraversal(text.length);
  const segments = separator === '' ? [...text] : text.split(separator);
  if (limit < 0 || limit >= segments.length) return segments;
  const splitCount = Number(limit) - 1;
  return splitCount < 0 ? [] : [...segments.slice(0, splitCount), segments.slice(splitCount).join(separator)];
}

function replaceSubstrings(text: string, search: string, replacement: string, limit = -1n): string {
  const segments = search === '' ? ['', ...text, ''] : text.split(search);
  chargeTraversal(text.length + segments.length * replacement.length);
  return segments.reduce(
    (result, piece, index) => result + (limit < 0 || index <= limit ? replacement : search) + piece,
  );
}

function findAll(text: string, pattern: string, limit = -1n): string[] {
  chargeTraversal(text.length);
  const matcher = compileRe2(pattern).matcher(text);
  const found: string[] = [];
  let previousEnd = -1;
  while ((limit < 0 || found.length < limit) && matcher.find()) {
    // Go skips an empty match that is adjacent to the previous match.
    if (matcher.end() > previousEnd) found.push(matcher.group() ?? '');
    previousEnd = matcher.end();
  }
  return found;
}

/** Creates CEL's `matches` function for the regexp engine `compileMatcher`. */
export const createMatchesFunction =
  (compileMatcher: (pattern: string) => Matcher) =>
  (text: string, pattern: string): boolean => {
    chargeTraversal(text.length);
    return compileMatcher(pattern).test(text);
  };

const matchesRe2 = createMatchesFunction(compileRe2);

const CONTROL_ESCAPES: Record<string, string> = {
  '\x07': 'a',
  '\b': 'b',
  '\f': 'f',
  '\n': 'n',
  '\r': 'r',
  '\t': 't',
  '\v': 'v',
};

const quoteString = (text: string): string =>
  `"${Array.from(text, (character) => (character in CONTROL_ESCAPES || '"\\'.includes(character) ? `\\${CONTROL_ESCAPES[character] ?? character}` : character)).join('')}"`;

/** Formats `value` for the `%s` verb. `isNested` is true for an element of a list or map. */
function stringifyValue(value: CelValue, isNested = false): string {
  if (typeof value === 'string') return isNested ? quoteString(value) : value;
  if (value instanceof Timestamp && isNested) return `timestamp("${value}")`;
  if (value instanceof Duration && isNested) return `duration("${value}")`;
  if (value instanceof Uint8Array) return new TextDecoder().decode(value);
  if (Array.isArray(value)) return `[${value.map((item) => stringifyValue(item, true)).join(', ')}]`;
  if (value instanceof Map)
    return `{${Array.from(value, (entry) => entry.map((part) => stringifyValue(part, true)).join(':'))
      .sort()
      .join(', ')}}`;
  return String(value);
}

function formatArgument(verb: string, precision: number, value: CelValue): string {
  if (verb === 's') return stringifyValue(value);
  const number = asNumber(verb === 'b' && typeof value === 'boolean' ? BigInt(value) : value);
  if (number !== undefined && verb === 'f') return Number(number).toFixed(precision);
  if (number !== undefined && verb === 'e')
    return Number(number)
      .toExponential(precision)
      .replace(/(?<=[-+])\d$/, '0$&');
  const radix = { d: 10, b: 2, o: 8, x: 16 }[verb.toLowerCase()];
  const bytes = typeof value === 'string' ? new TextEncoder().encode(value) : value;
  let digits: string | undefined;
  if (radix && typeof number === 'bigint') digits = number.toString(radix);
  else if (radix === 16 && bytes instanceof Uint8Array) digits = bytes.toHex();
  return (verb === 'X' ? digits?.toUpperCase() : digits) ?? throwEvaluationError(`%${verb} cannot format this value`);
}

function formatString(template: string, values: CelValue[]): string {
  let argumentIndex = 0;
  return template.replace(/%(?:\.(\d\d?))?(.?)/gs, (_, precision = '6', verb: string) => {
    if (verb === '%') return verb;
    return argumentIndex < values.length
      ? formatArgument(verb, Number(precision), values[argumentIndex++])
      : throwEvaluationError('format() has fewer arguments than verbs');
  });
}

function trimWhitespace(text: string): string {
  const characters = splitCodePoints(text);
  const isNonWhitespace = (character: string): boolean => !/\p{White_Space}/u.test(character);
  return characters
    .slice(Math.max(characters.findIndex(isNonWhitespace), 0), characters.findLastIndex(isNonWhitespace) + 1)
    .join('');
}

export const STRINGS: Library = {
  functions: {
    'string.charAt(int): string': (text: string, index: bigint) => {
      const characters = splitCodePoints(text);
      return characters[checkIndex(characters, index)] ?? '';
    },
    'string.indexOf(string): int': createIndexFinder('indexOf'),
    'string.indexOf(string, int): int': createIndexFinder('indexOf'),
    'string.lastIndexOf(string): int': createIndexFinder('lastIndexOf'),
    'string.lastIndexOf(string, int): int': createIndexFinder('lastIndexOf'),
    'string.substring(int): string': getSubstring,
    'string.substring(int, int): string': getSubstring,
    'string.lowerAscii(): string': (text: string) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()),
    'string.upperAscii(): string': (text: string) => text.replace(/[a-z]+/g, (letters) => letters.toUpperCase()),
    'string.trim(): string': trimWhitespace,
    'string.split(string): list<string>': splitString,
    'string.split(string, int): list<string>': splitString,
    'string.replace(string, string): string': replaceSubstrings,
    'string.replace(string, string, int): string': replaceSubstrings,
    'string.format(list): string': formatString,
    'strings_quote(string): string': quoteString,
    'string.matches(string): bool': matchesRe2,
    'matches(string, string): bool': matchesRe2,
    'string.find(string): string': (text: string, pattern: string) => findAll(text, pattern, 1n)[0] ?? '',
    'string.findAll(string): list<string>': findAll,
    'string.findAll(string, int): list<string>': findAll,
  },
};
