/** The grammars of Go and Kubernetes that several parts of the converter need, as portable patterns. */

const { raw } = String;

export const HEX = '[0-9a-fA-F]';

export const DNS_LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
/** A DNS label that starts with a letter. */
export const RFC_1035_LABEL = '[a-z]([-a-z0-9]*[a-z0-9])?';
export const DNS_SUBDOMAIN: string = raw`${DNS_LABEL}(\.${DNS_LABEL})*`;

/** A label value, or the name part of a label key. */
export const LABEL_TOKEN: string = raw`[A-Za-z0-9]([-\w.]*[A-Za-z0-9])?`;

/** The micro sign and the Greek letter mu. */
const MICRO = '\u00b5\u03bc';

/** The strings that Go's `time.ParseDuration` accepts. */
export const GO_DURATION: string = raw`^[-+]?(0|((\d+(\.\d*)?|\.\d+)([nu${MICRO}m]?s|m|h))+)$`;

/** `zeros` is the pattern for the leading zeros that the server's legacy IP parser accepts. */
export const buildIpv4Pattern = (zeros: string): string => {
  const octet = raw`${zeros}(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
  return raw`(${octet}\.){3}${octet}`;
};

const buildHexGroupPattern = (zeros: string): string => `${zeros}${HEX}{1,4}`;
const buildGroupListPattern = (count: number, group: string): string =>
  count ? `((${group}:){0,${count - 1}}${group})?` : '';

/** An IPv6 address without its last 32 bits, as in RFC 3986. */
export function buildIpv6PrefixPattern(zeros: string): string {
  const group = buildHexGroupPattern(zeros);
  const shortened = [0, 1, 2, 3, 4, 5].map(
    (count) => `${buildGroupListPattern(count, group)}::(${group}:){${5 - count}}`,
  );
  return `((${group}:){6}|${shortened.join('|')})`;
}

export function buildIpv6Pattern(zeros: string): string {
  const group = buildHexGroupPattern(zeros);
  const short = `${buildGroupListPattern(6, group)}::${group}|${buildGroupListPattern(7, group)}::`;
  return `(${buildIpv6PrefixPattern(zeros)}(${group}:${group}|${buildIpv4Pattern(zeros)})|${short})`;
}

/** IP addresses by version, as current Go parses them: with no leading zeros. */
export const IP_ADDRESS = { 4: buildIpv4Pattern(''), 6: buildIpv6Pattern('') } as const;

/** The strings that `resource.ParseQuantity` accepts, after trimming. */
export const QUANTITY: string = raw`([-+]?\d*\.?\d*([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d+)|[-+]?\d*\.\d*|[-+]?\d+|[-+])`;

/** The strings that Go's `time.Parse` accepts as RFC 3339. `fraction` is the pattern of the fractional seconds. */
export function buildGoTimePattern(fraction: string): string {
  return raw`^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]?\d|2[0-3]):[0-5]\d:[0-5]\d${fraction}(Z|[+-]\d\d:\d\d)$`;
}

export const TIME_PATTERN: string = buildGoTimePattern(raw`([.,]\d+)?`);
export const TIME_MESSAGE = 'must be a date and time such as 2006-01-02T15:04:05Z';
