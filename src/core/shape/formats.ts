/**
 * String formats as the API server validates them (`strfmt` in kube-openapi). JSON Schema validators define the same
 * format names differently, so each format becomes a pattern. Formats unknown to the API server are ignored.
 */

import { hasMaxSize, matchesPattern, matchesTrustedPattern } from '../condition/keywords.ts';
import { and, type Condition, not, or, UNKNOWN } from '../condition/logic.ts';
import {
  buildIpv4Pattern,
  buildIpv6Pattern,
  buildIpv6PrefixPattern,
  DNS_LABEL,
  DNS_SUBDOMAIN,
  GO_DURATION,
  HEX,
  IP_ADDRESS,
} from '../pattern/grammars.ts';
import type { Grammar } from '../pattern/names.ts';

const { raw } = String;

const DAY = raw`(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31`;
const LEAP_YEAR = raw`\d\d(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00`;
const DATE = raw`(\d{4}-(${DAY})|(${LEAP_YEAR})-02-29)`;
const TIME = raw`([01]\d|2[0-3]):[0-5]\d:[0-5]\d([^\nTt]\d+)?([Zz]|[+-]\d\d:\d\d)`;

const UNIT_WORDS = 'nano|micro|milli|sec|min|hour|day|week'.replace(/\w/g, (c) => `[${c.toUpperCase()}${c}]`);
const UNIT = `([NnUuµMm]?[Ss]|[MmHhDdWw]|[Hh][Rr]|[Ww][Kk])([^A-Za-zµ]|$)|${UNIT_WORDS}`;

const buildUuidPattern = (version: string, variant: string): string =>
  `^${HEX}{8}-?${HEX}{4}-?${version}${HEX}{3}-?${variant}${HEX}{3}-?${HEX}{12}$`;
const buildMacOctetsPattern = (separator: string): string =>
  [5, 7, 19].map((count) => `(${separator}${HEX}{2}){${count}}`).join('|');
const buildDigitsPattern = (count: number, last: string): string =>
  raw`^[\t\n\f\r -]*(\d[\t\n\f\r -]*){${count}}${last}[\t\n\f\r -]*$`;

const HOST_CHARACTER = raw`0-9\p{S}\p{L}`;
const HOST_LABEL = `[${HOST_CHARACTER}]([-${HOST_CHARACTER}]{0,61}[${HOST_CHARACTER}])?`;
const COLOUR = raw`[\t\n\f\r ]*(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)[\t\n\f\r ]*`;
// The authority ends at the first `/` or `?`. These characters are invalid in both the host and the user info.
const AUTHORITY = raw`//[^\x00- #/?\\^\x60{|}\x7f]*([/?]|$)`;

const defineExactFormat = (pattern: string, description: string): Condition =>
  matchesPattern(pattern, `must be ${description}`);

/** For a format with no exact pattern: `pattern` is necessary, and `sufficientPattern` is sufficient for validity. */
const definePartialFormat = (pattern: string, description: string, sufficientPattern?: string): Condition =>
  and(
    defineExactFormat(pattern, description),
    or(sufficientPattern !== undefined && matchesPattern(sufficientPattern), UNKNOWN),
  );

/** kubeconform reads numbers as doubles, and the largest int64 rounds up to 2^63. */
export const INT64 = [-(2 ** 63), 2 ** 63] as const;
export const INT32 = [-(2 ** 31), 2 ** 31 - 1] as const;
export const FLOAT32 = [-3.4028235e38, 3.4028235e38] as const;

const STRING_FORMATS: Record<string, () => Condition> = {
  date: () => defineExactFormat(`^${DATE}$`, 'a date such as 2006-01-02'),
  datetime: () => defineExactFormat(`^${DATE}[Tt]${TIME}([Tt]|$)`, 'a date and time such as 2006-01-02T15:04:05Z'),
  duration: () => defineExactFormat(raw`${GO_DURATION}|\d[\t\n\f\r ]*(${UNIT})`, 'a duration such as 1h30m or 7d'),
  byte: () =>
    defineExactFormat('^([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}(==|[A-Za-z0-9+/][A-Za-z0-9+/=])$', 'base64 on one line'),
  uri: () =>
    definePartialFormat(
      raw`^(\*$|/|[A-Za-z][A-Za-z0-9+.-]*:($|[^/]|/$|/[^/]|${AUTHORITY}))`,
      'an absolute URI or path',
      raw`^([a-z]+://[-\w.]+(:\d+)?)?(/[-\w./]*)?$`,
    ),
  email: () => definePartialFormat('@', 'an email address', raw`^\w+(\.\w+)*@\w+([-.]\w+)*$`),
  hostname: () =>
    definePartialFormat(
      raw`^[${HOST_CHARACTER}]-?[${HOST_CHARACTER}]{0,62}$|^(${HOST_LABEL}\.)+\p{L}{2,63}$`,
      'a host name',
      '^[ -~]{0,63}$',
    ),
  ipv4: () => defineExactFormat(`^${buildIpv6PrefixPattern('0*')}?${buildIpv4Pattern('0*')}$`, 'an IPv4 address'),
  ipv6: () => defineExactFormat(`^${IP_ADDRESS[6]}$`, 'an IPv6 address'),
  cidr: () =>
    defineExactFormat(
      raw`^(${buildIpv4Pattern('0*')}/0*(3[0-2]|[12]?\d)|${buildIpv6Pattern('0*')}/0*(12[0-8]|1[01]\d|[1-9]?\d))$`,
      'a CIDR such as 192.0.2.0/24',
    ),
  mac: () =>
    defineExactFormat(
      raw`^(${HEX}{2}(${buildMacOctetsPattern(':')}|${buildMacOctetsPattern('-')})|${HEX}{4}((\.${HEX}{4}){2,3}|(\.${HEX}{4}){9}))$`,
      'a MAC address',
    ),
  uuid: () => defineExactFormat(buildUuidPattern(HEX, HEX), 'a UUID'),
  uuid3: () => defineExactFormat(buildUuidPattern('3', HEX), 'a version 3 UUID'),
  uuid4: () => defineExactFormat(buildUuidPattern('4', '[89abAB]'), 'a version 4 UUID'),
  uuid5: () => defineExactFormat(buildUuidPattern('5', '[89abAB]'), 'a version 5 UUID'),
  bsonobjectid: () => defineExactFormat(`^${HEX}{24}$`, '24 hexadecimal digits'),
  hexcolor: () => defineExactFormat(`^#?(${HEX}{3}){1,2}$`, 'a colour such as #a0b1c2'),
  rgbcolor: () => defineExactFormat(raw`^rgb\(${COLOUR},${COLOUR},${COLOUR}\)$`, 'a colour such as rgb(0, 128, 255)'),
  ssn: () => defineExactFormat(raw`^\d{3}[- ]\d\d[- ]\d{4}$`, 'a social security number'),
  isbn: () => definePartialFormat(`${buildDigitsPattern(9, '[0-9X]')}|${buildDigitsPattern(13, '')}`, 'an ISBN'),
  isbn10: () => definePartialFormat(buildDigitsPattern(9, '[0-9X]'), 'an ISBN-10'),
  isbn13: () => definePartialFormat(buildDigitsPattern(13, ''), 'an ISBN-13'),
  creditcard: () => definePartialFormat(raw`^\D*(\d\D*){13,16}$`, 'a card number'),
  k8sshortname: () => and(defineExactFormat(`^${DNS_LABEL}$`, 'a lower-case DNS label'), hasMaxSize('string', 63)),
  k8slongname: () =>
    and(defineExactFormat(`^${DNS_SUBDOMAIN}$`, 'a lower-case DNS subdomain'), hasMaxSize('string', 253)),
};

/** The API server ignores hyphens in a format name, but is case-sensitive. */
export function normalizeFormatName(format: string): string {
  return format.replaceAll('-', '');
}

export function getFormatCondition(format: string): Condition {
  const name = normalizeFormatName(format);
  return !Object.hasOwn(STRING_FORMATS, name) || (STRING_FORMATS[name]?.() ?? true);
}

export function toGrammarCondition({ pattern, message, maxLength = Infinity, excluded }: Grammar): Condition {
  return and(
    matchesTrustedPattern(pattern, message),
    hasMaxSize('string', maxLength),
    !excluded || not(matchesTrustedPattern(...excluded)),
  );
}
