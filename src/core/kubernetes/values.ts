/** Rules for value types that several tables in rules/ share. */

import {
  buildIpv4Pattern,
  buildIpv6Pattern,
  DNS_LABEL,
  DNS_SUBDOMAIN,
  HEX,
  RFC_1035_LABEL,
} from '../pattern/grammars.ts';
import { ANNOTATION_BYTES, ANNOTATION_KEY, ANY_CASE_SUBDOMAIN, LABEL_KEY, LABEL_VALUE } from '../pattern/names.ts';
import {
  between,
  byDefault,
  check,
  computedDefault,
  EMPTY_IS_SET,
  matching,
  oneOf,
  type RulePart,
  type RuleRow,
  ratcheted,
  since,
  type TypeRules,
  validateOnlyCheck,
} from './parts.ts';

const { raw } = String;

// Names

export const DNS_LABEL_NAME: RulePart = matching(DNS_LABEL, "a DNS label: lower-case letters, digits and '-'", 63);
export const SUBDOMAIN: RulePart = matching(
  DNS_SUBDOMAIN,
  "a DNS subdomain: lower-case letters, digits, '-' and '.'",
  253,
);
/** Returns CEL that is true if the expression `text` is a DNS subdomain. */
export const isSubdomain = (text: string): string => `(${text}.matches(r'^${DNS_SUBDOMAIN}$') && size(${text}) <= 253)`;
/** For `metadata.name`, whose shape does not take a grammar from the tables. */
export const SUBDOMAIN_NAME: RulePart = check(isSubdomain('it'), 'must be a DNS subdomain');
export const DNS_1035_LABEL: RulePart = matching(
  RFC_1035_LABEL,
  "a DNS label that starts with a letter: lower-case letters, digits and '-'",
  63,
);
export const WILDCARD_HOST: RulePart = matching(
  raw`(\*\.)?${DNS_SUBDOMAIN}`,
  "a host name in lower case, which may start with '*.'",
  253,
);
export const QUALIFIED_NAME: RulePart = { grammar: LABEL_KEY };
export const ANY_CASE_QUALIFIED_NAME: RulePart = { grammar: ANNOTATION_KEY };
export const DRIVER_NAME: RulePart = matching(ANY_CASE_SUBDOMAIN, 'a DNS subdomain', 63);
export const PATH_SEGMENT: RulePart = matching(
  raw`\.*[^./%][^/%]*|\.\.\.+`,
  "a name with no '/' or '%', and not '.' or '..'",
);
export const DOMAIN_AND_PATH: RulePart = matching(
  raw`${DNS_SUBDOMAIN}/[-\w/.~%!$&'()*+,;=:]+`,
  'a domain and a path, such as example.com/name',
);
export const CONFIG_KEY: RulePart = matching(
  raw`\.?[-\w][-\w.]*`,
  "letters, digits, '-', '_' and '.', and not '.' or start with '..'",
  253,
);

const VERSION_NUMBER = raw`(0|[1-9]\d*)`;
const PRERELEASE_IDENTIFIER = raw`(0|[1-9]\d*|\d*[-A-Za-z][-A-Za-z0-9]*)`;
export const SEMANTIC_VERSION: RulePart = matching(
  raw`${VERSION_NUMBER}(\.${VERSION_NUMBER}){2}(-${PRERELEASE_IDENTIFIER}(\.${PRERELEASE_IDENTIFIER})*)?(\+[-A-Za-z0-9]+(\.[-A-Za-z0-9]+)*)?`,
  'a semantic version such as 1.2.0',
);

export const EXCLUSIVE_WILDCARD: RulePart = check(
  "size(it) == 1 || !('*' in it)",
  "must not have other items together with '*'",
);

// Labels

export const LABEL_VALUE_RULE: RulePart = { grammar: LABEL_VALUE };
export const createLabelRules = (path: string): TypeRules => ({
  [path]: { keys: LABEL_KEY },
  [`${path}.*`]: LABEL_VALUE_RULE,
});
export const createAnnotationRules = (path: string): TypeRules => ({
  [path]: [
    { keys: ANNOTATION_KEY },
    check(
      `bytesIn(it) + it.map(name, size(name)).sum() <= ${ANNOTATION_BYTES}`,
      `must have at most ${ANNOTATION_BYTES} bytes in total`,
    ),
  ],
});

// Paths

const PARENT_SEGMENT: [string, string] = [raw`(^|/)\.\.(/|$)`, "must have '..' in it"];
export const NO_PARENT_SEGMENTS: RulePart = matching(
  raw`/*(([^./][^/]*|\.|\.[^./][^/]*|\.\.[^/]+)(/+|$))*`,
  "a path with no '..' segment",
);
export const RELATIVE_PATH: RulePart = {
  grammar: { pattern: '^([^/]|$)', message: 'must be a relative path', excluded: PARENT_SEGMENT },
};
/** The kubelet reserves file names that start with `..`. */
export const FILE_PATH: RulePart = {
  grammar: {
    pattern: raw`^([^/.]|\.[^.]|\.$)`,
    message: "must be a relative path that does not start with '..'",
    excluded: PARENT_SEGMENT,
  },
};
export const ABSOLUTE_PATH: RulePart = { grammar: { pattern: '^/', message: "must start with '/'" } };

// IP addresses and ports. The grammars accept leading zeros, as most fields do before 1.36.

const APPROXIMATE_IPV6 = `${HEX}*:[0-9a-fA-F:.]+`;
const createAddressRule = (buildPattern: (ipv6Pattern: string) => string, description: string): RulePart => ({
  grammar: {
    pattern: `^(${buildPattern(APPROXIMATE_IPV6)})$`,
    inFull: `^(${buildPattern(buildIpv6Pattern('0*'))})$`,
    message: `must be ${description}`,
  },
});
const buildIpPattern = (ipv6Pattern: string): string => `${buildIpv4Pattern('0*')}|${ipv6Pattern}`;
const buildCidrPattern = (ipv6Pattern: string): string =>
  raw`${buildIpv4Pattern('0*')}/0*(3[0-2]|[12]?\d)|${ipv6Pattern}/0*(12[0-8]|1[01]\d|[1-9]?\d)`;

export const IP: RulePart = createAddressRule(buildIpPattern, 'an IP address');
export const IP_OR_NONE: RulePart = createAddressRule(
  (ipv6Pattern) => `None|${buildIpPattern(ipv6Pattern)}`,
  'an IP address, or None',
);
export const CIDR: RulePart = createAddressRule(buildCidrPattern, 'a CIDR such as 192.0.2.0/24');
export const PADDED_CIDR: RulePart = createAddressRule(
  (ipv6Pattern) => raw`\s*(${buildCidrPattern(ipv6Pattern)})\s*`,
  'a CIDR such as 192.0.2.0/24',
);
export const IS_SPECIAL_IP: string = raw`it.matches('^(0\\.0\\.0\\.0$|127\\.|169\\.254\\.|224\\.0\\.0\\.|::1?$|[fF][eE][89abAB].:|[fF]{2}.2:)')`;
export const SPECIAL_IP_MESSAGE = 'must not be an unspecified, loopback or link-local address';
export const NON_SPECIAL_IP: RuleRow = [IP, check(`!${IS_SPECIAL_IP}`, SPECIAL_IP_MESSAGE)];

/** Returns CEL that is true if the expression `text` is a CIDR in strict syntax with no bits set after its prefix. */
export const isNetwork = (text: string): string =>
  `(isCIDR(${text}) && cidr(${text}).ip() == cidr(${text}).masked().ip())`;

// These add to the grammars above. Declare them on a type that an update correlates with its old value.
export const STRICT_IP: RuleRow = since(
  36,
  ratcheted(
    validateOnlyCheck("it == 'None' || isIP(it)", 'must not have leading zeros or be an IPv4-mapped IPv6 address'),
  ),
);
export const STRICT_CIDR: RuleRow = since(
  36,
  ratcheted(
    validateOnlyCheck(isNetwork('it.trim()'), 'must not have leading zeros, host bits or an IPv4-mapped IPv6 address'),
  ),
);

export const ONE_PER_IP_FAMILY: RulePart = check(
  "size(it) != 2 || it[0].contains(':') != it[1].contains(':')",
  'must not have two values of the same IP family',
);

export const PORT: RulePart = between(1, 65535);
export const PORT_NAME: RulePart = matching(
  '([0-9]+-)*[0-9]*[a-z][a-z0-9]*(-[a-z0-9]+)*',
  "a port name: lower-case letters, digits and single '-' between them, with at least one letter",
  15,
);
export const PORT_OR_NAME: RuleRow = [PORT, PORT_NAME];
export const PROTOCOL: RuleRow = [oneOf('TCP UDP SCTP'), byDefault('TCP')];

// Counts and quantities

/** A Unix user or group ID. */
export const USER_ID: RulePart = between(0, 2 ** 31 - 1);

export const COUNT_OR_PERCENT: RuleRow = [
  { keywords: { minimum: 0 } },
  matching(raw`\d+%`, 'an integer or a percentage'),
];
export const COUNT_OR_CAPPED_PERCENT: RuleRow = [
  { keywords: { minimum: 0 } },
  matching(raw`0*(100|\d?\d)%`, 'an integer, or a percentage of at most 100%'),
];
export const NON_NEGATIVE_QUANTITY: RulePart = {
  keywords: { minimum: 0 },
  grammar: { pattern: '^ *([^- ]|-[0.]*([^0-9.]|$))', message: 'must not be negative' },
};
export const POSITIVE_QUANTITY: RulePart = {
  keywords: { minimum: 0, exclusiveMinimum: true },
  grammar: { pattern: raw`^ *\+?[0.]*[1-9]`, message: 'must be greater than 0' },
};

/** An enum that is a pointer in Go, so the empty string is a set value and must be in `values`. */
export const createPointerEnum = (values: string): RuleRow => [oneOf(values), EMPTY_IS_SET];

/** Defaults to Always if `image` is valid and has the tag `latest`, or neither tag nor digest; else to IfNotPresent. */
export const createPullPolicyRules = (image: string): RuleRow => [
  oneOf('Always IfNotPresent Never'),
  computedDefault(`self.?${image}.optMap(name,
    name.matches('^([-.a-zA-Z0-9]+(:[0-9]+)?/)?[a-z0-9]+([-._/]+[a-z0-9]+)*(:latest(@.+)?)?$') ? 'Always' : 'IfNotPresent')`),
];
