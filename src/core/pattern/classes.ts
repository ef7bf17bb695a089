/** Character classes in the syntax that RE2 and ECMAScript's `u` mode share. */

import { memoizeByString } from '../memo.ts';

export type Range = readonly [first: number, last: number];

const LAST_CODE_POINT = 0x10ffff;
const NAMED_ESCAPES: Record<string, string> = { '\t': '\\t', '\n': '\\n', '\v': '\\v', '\f': '\\f', '\r': '\\r' };

/** Each string lists ranges as pairs of a first and a last character. */
export const ASCII_CLASSES: Record<string, string> = {
  alnum: '09AZaz',
  alpha: 'AZaz',
  ascii: '\x00\x7f',
  blank: '\t\t  ',
  cntrl: '\x00\x1f\x7f\x7f',
  digit: '09',
  graph: '!~',
  lower: 'az',
  print: ' ~',
  punct: '!/:@[`{~',
  space: '\t\r  ',
  upper: 'AZ',
  word: '09AZ__az',
  xdigit: '09AFaf',
};

/** Unlike ECMAScript's `\s`, Go's excludes `\v` and the Unicode spaces. */
export const PERL_CLASSES: Record<string, string> = { d: '09', s: '\t\n\f\r  ', w: '09AZ__az' };

export function parseRangePairs(pairs: string): Range[] {
  return Array.from({ length: pairs.length / 2 }, (_, i) => [pairs.charCodeAt(2 * i), pairs.charCodeAt(2 * i + 1)]);
}

/** `ranges` must be sorted. */
export function invertRanges(ranges: readonly Range[]): Range[] {
  const inverted: Range[] = [];
  let next = 0;
  for (const [first, last] of [...ranges, [LAST_CODE_POINT + 1, 0] as const]) {
    if (first > next) inverted.push([next, first - 1]);
    next = last + 1;
  }
  return inverted;
}

export function formatCharacter(code: number, inClass: boolean): string {
  const character = String.fromCodePoint(code);
  if (code < 0x20 || (code >= 0x7f && code <= 0xa0)) {
    return NAMED_ESCAPES[character] ?? `\\x${code.toString(16).padStart(2, '0')}`;
  }
  return (inClass ? '\\[]^-' : '\\[]^$.*+?(){}|').includes(character) ? `\\${character}` : character;
}

const isSurrogate = (code: number): boolean => code >= 0xd800 && code <= 0xdfff;

/** Formats `ranges` as the members of a class. Surrogates are omitted, because UTF-8 cannot encode them. */
export function formatRanges(ranges: readonly Range[]): string {
  let members = '';
  for (const range of ranges) {
    const first = isSurrogate(range[0]) ? 0xe000 : range[0];
    const last = isSurrogate(range[1]) ? 0xd7ff : range[1];
    if (first <= last) members += formatCharacter(first, true);
    if (first < last) members += (last > first + 1 ? '-' : '') + formatCharacter(last, true);
  }
  return members;
}

export function formatClass(members: string, negated: boolean): string {
  if (members === '') return negated ? '[\\s\\S]' : '[^\\s\\S]';
  return `[${negated ? '^' : ''}${members}]`;
}

let allCharacters: string | undefined;
let casedLetters: string | undefined;

/** Every code point of planes 0 to 3, which contain the scripts, in ascending order. */
function getAllCharacters(): string {
  if (allCharacters === undefined) {
    allCharacters = '';
    for (let code = 0; code < 0x40000; code++) if (!isSurrogate(code)) allCharacters += String.fromCodePoint(code);
  }
  return allCharacters;
}

function findMatchingRanges(text: string, expression: RegExp): Range[] {
  const ranges: [number, number][] = [];
  for (const [character] of text.matchAll(expression)) {
    const code = character.codePointAt(0) ?? 0;
    const last = ranges.at(-1);
    if (last?.[1] === code - 1) last[1] = code;
    else ranges.push([code, code]);
  }
  return ranges;
}

/** RE2 and ECMAScript name scripts differently, so one is written as ranges. Throws a SyntaxError for an unknown name. */
export const getScriptRanges: (name: string) => Range[] = memoizeByString((name) =>
  findMatchingRanges(getAllCharacters(), new RegExp(`\\p{Script=${name}}`, 'gu')),
);

// The long s and the Kelvin sign are the only other letters that fold to ASCII ones.
const ASCII_CASES = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz\u017f\u212a';

/** Returns the characters that `(?i)` adds to the class `[members]`. */
export function findCaseVariants(members: string): Range[] {
  let candidates = ASCII_CASES;
  if (/[^ -~]|\\[pPx]/.test(members)) {
    casedLetters ??= getAllCharacters().replace(/\P{Changes_When_Casemapped}/gu, '');
    candidates = casedLetters;
  }
  return findMatchingRanges(
    candidates.replace(new RegExp(`[${members}]`, 'gu'), ''),
    new RegExp(`[${members}]`, 'giu'),
  );
}
