/** The formats of the CEL `format` library, such as `format.dns1123Label()`, as conditions on strings. */

import { hasMaxSize, matchesPattern } from '../condition/keywords.ts';
import type { Condition } from '../condition/logic.ts';
import { and, or } from '../condition/logic.ts';
import { DNS_LABEL, DNS_SUBDOMAIN, LABEL_TOKEN, RFC_1035_LABEL } from '../pattern/grammars.ts';
import { getFormatCondition } from '../shape/formats.ts';

const matchesName = (pattern: string, maxLength: number, description: string): Condition =>
  and(matchesPattern(`^${pattern}$`, `must be ${description}`), hasMaxSize('string', maxLength));

/** A prefix may end in `-`. The API server replaces that dash and the preceding character with one letter first. */
const matchesNamePrefix = (pattern: string, start: string, maxLength: number): Condition =>
  or(
    matchesName(pattern, maxLength, 'the start of a name'),
    matchesName(`(${start})?[\\s\\S]-`, maxLength + 1, 'the start of a name'),
  );

export const NAMED_FORMATS: Record<string, () => Condition> = {
  dns1123Label: () => matchesName(DNS_LABEL, 63, 'a lower-case DNS label'),
  dns1123Subdomain: () => matchesName(DNS_SUBDOMAIN, 253, 'a lower-case DNS subdomain'),
  dns1035Label: () => matchesName(RFC_1035_LABEL, 63, 'a lower-case DNS label that starts with a letter'),
  dns1123LabelPrefix: () => matchesNamePrefix(DNS_LABEL, '[a-z0-9][-a-z0-9]*', 63),
  dns1123SubdomainPrefix: () => matchesNamePrefix(DNS_SUBDOMAIN, `(${DNS_LABEL}\\.)*([a-z0-9][-a-z0-9]*)?`, 253),
  dns1035LabelPrefix: () => matchesNamePrefix(RFC_1035_LABEL, '[a-z][-a-z0-9]*', 63),
  labelValue: () => matchesName(`(${LABEL_TOKEN})?`, 63, 'a label value'),
  qualifiedName: () =>
    and(
      matchesName(`(${DNS_SUBDOMAIN}/)?${LABEL_TOKEN}`, Infinity, 'a qualified name'),
      matchesName('([^/]{1,253}/)?[^/]{1,63}', Infinity, 'shorter'),
    ),
  ...Object.fromEntries(
    ['uri', 'uuid', 'byte', 'date', 'datetime'].map((format) => [format, () => getFormatCondition(format)]),
  ),
};
