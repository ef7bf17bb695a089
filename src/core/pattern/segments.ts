/** Patterns for one segment of a delimited string, such as a path segment. */
import { formatCharacter, formatClass } from './classes.ts';
import { tokenizePattern } from './tokens.ts';

const OPERATOR = /^(\(\?:|\{.*|[()|*+?])$/;

const ASCII = Array.from({ length: 128 }, (_, code) => code);

/** Rewrites a class, an escape or a character so that it does not match `separator`. Returns `undefined` if it cannot. */
function excludeSeparator(token: string, separator: string): string | undefined {
  const matcher = new RegExp(`^${token}$`, 'u');
  if (!matcher.test(separator)) return token;
  const otherCodes = ASCII.filter((code) => String.fromCharCode(code) !== separator);
  const formatMembers = (codes: number[]): string => codes.map((code) => formatCharacter(code, true)).join('');
  const separatorMember = formatMembers([separator.codePointAt(0) ?? 0]);
  if (token === '[\\s\\S]') return `[^${separatorMember}]`;
  if (token.startsWith('[^')) return `[^${token.slice(2, -1).replace(/^-|(?<!\\)-$/g, '\\-')}${separatorMember}]`;
  const isAscii = !/[^ -~]|\\[pPDWSx]/.test(token);
  return isAscii
    ? formatClass(formatMembers(otherCodes.filter((code) => matcher.test(String.fromCharCode(code)))), false)
    : undefined;
}

/**
 * Returns a pattern that matches a whole segment if the portable `pattern` matches within it, and never matches across
 * `separator`: with `:`, `^a.` gives `(a[^\n:])[^:]*`. Returns `undefined` if `pattern` has an anchor other than at
 * its ends.
 */
export function buildSegmentPattern(pattern: string, separator: string | undefined): string | undefined {
  const tokens = tokenizePattern(pattern);
  const [atStart, atEnd] = [tokens[0] === '^', tokens.at(-1) === '$'];
  let depth = 0;
  let body = '';
  for (const token of tokens.slice(Number(atStart), atEnd ? -1 : undefined)) {
    depth += Number(token.startsWith('(')) - Number(token === ')');
    // In `^a|b$` each anchor belongs to one alternative.
    if (/^([$^]|\\[bB])$/.test(token) || (token === '|' && depth === 0 && (atStart || atEnd))) return undefined;
    const confined = separator === undefined || OPERATOR.test(token) ? token : excludeSeparator(token, separator);
    if (confined === undefined) return undefined;
    body += confined;
  }
  const rest = `${separator === undefined ? '[\\s\\S]' : excludeSeparator('[\\s\\S]', separator)}*`;
  return /^[*+?{]/.test(body) ? undefined : `${atStart ? '' : rest}(${body})${atEnd ? '' : rest}`;
}

/** A pattern for the decimal integers >= `minimum` >= 1: 25 gives `0*([1-9]\d{2,}|[3-9]\d{1}|2[5-9]\d{0})`. */
export function buildMinimumNumberPattern(minimum: number): string {
  const digits = String(minimum);
  const sameLength = Array.from(digits, (digit, index) => {
    const minDigit = Number(digit) + Number(index < digits.length - 1);
    return minDigit > 9 ? [] : `${digits.slice(0, index)}[${minDigit}-9]\\d{${digits.length - index - 1}}`;
  });
  return `0*([1-9]\\d{${digits.length},}|${sameLength.flat().join('|')})`;
}
