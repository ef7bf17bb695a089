/** Exact checks for the formats that a pattern only approximates. Each assumes that its input matches that pattern. */
import { getOwnProperty } from '../json.ts';
import { createLinearMatcher } from '../pattern/matcher.ts';
import { parseRequestUri } from '../pattern/url.ts';
import { normalizeFormatName } from './formats.ts';
import type { ServerCheck } from './shape.ts';

const parseDigits = (text: string): number[] =>
  Array.from(text.replace(/[^\dX]/g, ''), (digit) => (digit === 'X' ? 10 : Number(digit)));

const sumDigits = (digits: number[], getTerm: (digit: number, index: number) => number): number =>
  digits.reduce((total, digit, index) => total + getTerm(digit, index), 0);

function isIsbn(text: string): boolean {
  const digits = parseDigits(text);
  if (digits.length === 10) return sumDigits(digits, (digit, index) => digit * (index + 1)) % 11 === 0;
  return sumDigits(digits, (digit, index) => digit * (index % 2 ? 3 : 1)) % 10 === 0;
}

/** The prefixes and lengths of the major card networks. */
const CARD_NUMBER =
  /^(4\d{12}(\d{3})?|5[1-5]\d{14}|6(011|5\d\d)\d{12}|3[47]\d{13}|3(0[0-5]|[68]\d)\d{11}|(2131|1800|35\d{3})\d{11})$/;

function isCardNumber(text: string): boolean {
  const digits = parseDigits(text.replace(/\D/g, ''));
  const luhn = sumDigits(digits.toReversed(), (digit, index) => (index % 2 ? 2 * digit - (digit > 4 ? 9 : 0) : digit));
  return CARD_NUMBER.test(digits.join('')) && luhn % 10 === 0;
}

export const countUtf8Bytes = (text: string): number => new TextEncoder().encode(text).length;

const ATOM = String.raw`[^\x00-\x20\x7f()<>[\]:;@\\,".]+`;
const DOTTED = String.raw`${ATOM}(\.${ATOM})*`;
const MAILBOX = String.raw`(${DOTTED}|"([^"\\]|\\.)+")@[ \t]*(${DOTTED}|\[[^\[\]\\]+\])`;
/** Approximates Go's `mail.ParseAddress`. Display names, comments and groups are not validated. */
const EMAIL = createLinearMatcher(
  String.raw`^[ \t]*(${MAILBOX}|[^<@\n]*<[ \t]*${MAILBOX}>|".*<${MAILBOX}>|[^@\n]+:.*@.*;)[ \t]*(\(.*\)[ \t]*)?$`,
);

const ISBN: [string, (text: string) => boolean] = ['an ISBN with the right check digit', isIsbn];

const FULL_FORMATS: Record<string, [what: string, holds: (text: string) => boolean]> = {
  uri: ['an absolute URI or path', (text) => parseRequestUri(text) !== undefined],
  email: ['an email address', (text) => EMAIL.test(text)],
  hostname: [
    'a host name of at most 255 bytes, and 63 in each label',
    (text) => countUtf8Bytes(text) <= 255 && text.split('.').every((label) => countUtf8Bytes(label) <= 63),
  ],
  isbn: ISBN,
  isbn10: ISBN,
  isbn13: ISBN,
  creditcard: ['a card number with the right check digit', isCardNumber],
};

export function getFullFormatCheck(format: string): ServerCheck | undefined {
  const [description, isValid] = getOwnProperty(FULL_FORMATS, normalizeFormatName(format)) ?? [];
  return (
    isValid && { holds: (value) => typeof value !== 'string' || isValid(value), message: `must be ${description}` }
  );
}
