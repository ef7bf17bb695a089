/** Schemas of Go types with a custom JSON encoding, which generated documents describe by their Go or protobuf form. */
import type { JsonObject } from '../../json.ts';
import { buildGoTimePattern, QUANTITY, TIME_MESSAGE, TIME_PATTERN } from '../../pattern/grammars.ts';

const { raw } = String;

const PRESERVE_UNKNOWN_FIELDS = { 'x-kubernetes-preserve-unknown-fields': true };
const TIME = { type: 'string', pattern: TIME_PATTERN, patternErrorMessage: TIME_MESSAGE };
const INT_OR_STRING = { 'x-kubernetes-int-or-string': true };

/** Go's base64 decoder ignores line breaks at any position. */
const BASE64_DIGIT = raw`[A-Za-z0-9+/][\r\n]*`;
const BASE64 = raw`^[\r\n]*((${BASE64_DIGIT}){4})*((${BASE64_DIGIT}){2}=[\r\n]*=[\r\n]*|(${BASE64_DIGIT}){3}=[\r\n]*)?$`;

const WELL_KNOWN_TYPES: [RegExp, JsonObject][] = [
  [
    /resource\.?Quantity$/,
    {
      type: ['number', 'string'],
      format: 'quantity',
      pattern: `^ *${QUANTITY} *$`,
      patternErrorMessage: 'must be a quantity such as 250m or 1Gi',
    },
  ],
  [/intstr\.?IntOrString$/, { ...INT_OR_STRING, format: 'int32' }],
  [
    /runtime\.?RawExtension$|unstructured\.?Unstructured$|v1\.?FieldsV1$|JSONSchemaPropsOr\w+$/,
    PRESERVE_UNKNOWN_FIELDS,
  ],
  [/^(.*apiextensions\.)?v1(beta1)?\.?JSON$/, PRESERVE_UNKNOWN_FIELDS],
  [/^(.*meta\.)?v1\.?Time$/, TIME],
  [
    /^(.*meta\.)?v1\.?MicroTime$/,
    {
      type: 'string',
      pattern: buildGoTimePattern(raw`[.,]\d{6}`),
      patternErrorMessage: 'must be a date and time with microseconds, such as 2006-01-02T15:04:05.000000Z',
    },
  ],
  [/^(.*meta\.)?v1\.?Duration$/, { type: 'string' }],
];

const PATTERNS = new Set([BASE64, ...WELL_KNOWN_TYPES.map(([, { pattern }]) => pattern)]);

/** Returns true if `pattern` is defined in this module, and is therefore trusted, unlike an upstream pattern. */
export const isWellKnownPattern = (pattern: string): boolean => PATTERNS.has(pattern);

export function getWellKnownTypeSchema(name: string): JsonObject | undefined {
  return WELL_KNOWN_TYPES.find(([pattern]) => pattern.test(name))?.[1];
}

/** Returns the keywords that Go's JSON decoder enforces for `format`, or undefined if it ignores the format. */
export function getWellKnownFormatSchema({ type, format }: JsonObject, fromProtobuf: boolean): JsonObject | undefined {
  if (format === 'int-or-string' || format === 'int64-or-string') return INT_OR_STRING;
  if (type !== 'string') return undefined;
  if (format === 'date-time') return TIME;
  if (format === 'byte') return { pattern: BASE64, patternErrorMessage: 'must be base64' };
  // Protobuf's JSON mapping encodes 64-bit integers as strings; Kubernetes encodes them as numbers.
  return fromProtobuf && (format === 'int64' || format === 'uint64') ? INT_OR_STRING : undefined;
}
