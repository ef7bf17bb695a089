/** Scalar values as kubectl resolves them: YAML 1.1 without timestamps and base 60. */

import { getScalarValue, SCALAR_STYLE, type ScalarEvent } from 'js-yaml';
import { decodeBase64 } from '../text.ts';
import { YamlError } from './errors.ts';
import { replaceApostropheEscapes } from './normalize.ts';

type Scalar = string | number | boolean | null;

const listCaseVariants = (...words: string[]): string[] =>
  words.flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)]);

const KEYWORDS = new Map<string, boolean | null>([
  ...listCaseVariants('y', 'yes', 'on', 'true').map((word) => [word, true] as const),
  ...listCaseVariants('n', 'no', 'off', 'false').map((word) => [word, false] as const),
  ...listCaseVariants('~', 'null').map((word) => [word, null] as const),
]);

/** Rules out most short keys faster than a lookup in `KEYWORDS`, which hashes them. */
const KEYWORD_PREFIX = /^(?:[yno~]|tr|fa)/i;

const INTEGER = /^([-+]?)(?:(0x[\da-f]+|0o[0-7]+|0b[01]+)|0([0-7]+))$/i;
const DECIMAL = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;
const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
const BASE64 = /^(?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;

/** Returns NaN for both `.inf` and `.nan`. */
function resolvePlainScalar(source: string): Scalar {
  if (source === '') return null;
  // Every number starts with one of `+-.0123456789`.
  if (source.charCodeAt(0) > 0x39) {
    const keyword = source.length <= 5 && KEYWORD_PREFIX.test(source) ? KEYWORDS.get(source) : undefined;
    return keyword === undefined ? source : keyword;
  }
  const digits = source.startsWith('.') ? source : source.replaceAll('_', '');
  const integer = INTEGER.exec(digits);
  if (integer) {
    const magnitude = Number(integer[2] ?? `0o${integer[3]}`);
    if (magnitude <= 2 ** 64) return integer[1] === '-' ? 0 - magnitude : magnitude;
  }
  if (DECIMAL.test(digits) && Number.isFinite(Number(digits))) return Number(digits);
  return NOT_FINITE.test(source) ? Number.NaN : source;
}

/** Returns `undefined` if `source` is not a value of the type that `tag` names. */
function resolveTaggedScalar(source: string, tag: string): Scalar | undefined {
  const value = resolvePlainScalar(source);
  switch (tag) {
    case '!!null':
      return value === null ? value : undefined;
    case '!!bool':
      return typeof value === 'boolean' ? value : undefined;
    case '!!int':
      return Number.isInteger(value) ? value : undefined;
    case '!!float':
      return typeof value === 'number' ? value : undefined;
    case '!!binary':
      return BASE64.test(source.replace(/\s/g, '')) ? new TextDecoder().decode(decodeBase64(source)) : undefined;
    default:
      // kubectl reads a scalar with any other tag, such as `!!timestamp` or `!Ref`, as a string.
      return source;
  }
}

/** The tag in shorthand form, such as `!!int`. */
const getTag = (text: string, { tagStart, tagEnd }: ScalarEvent): string =>
  text.slice(tagStart, tagEnd).replace(/^!<tag:yaml\.org,2002:(\w+)>$/, '!!$1');

/** Applies escapes, line folding and chomping. */
function decodeScalar(text: string, event: ScalarEvent): string {
  if (event.fast || event.style !== SCALAR_STYLE.DOUBLE_QUOTED) return getScalarValue(text, event);
  const source = text.slice(event.valueStart, event.valueEnd);
  if (!source.includes("\\'")) return getScalarValue(text, event);
  const unescaped = replaceApostropheEscapes(source, "'");
  return getScalarValue(unescaped, { ...event, valueStart: 0, valueEnd: unescaped.length });
}

/** Throws a `YamlError` if the scalar does not match its tag or has no JSON value. */
export function resolveScalar(text: string, event: ScalarEvent): Scalar {
  const source = decodeScalar(text, event);
  if (event.tagStart < 0 && event.style !== SCALAR_STYLE.PLAIN) return source;
  const value = event.tagStart < 0 ? resolvePlainScalar(source) : resolveTaggedScalar(source, getTag(text, event));
  if (value === undefined) throw new YamlError(`invalid value for the tag ${getTag(text, event)}`, event.tagStart);
  if (Number.isNaN(value)) throw new YamlError('.inf and .nan have no JSON value; quote them', event.valueStart);
  return value;
}

/** Whether a key whose value is `<<` is a merge key. A quoted one is an ordinary key. */
export const isMergeKey = (text: string, event: ScalarEvent): boolean =>
  event.tagStart < 0 ? event.style === SCALAR_STYLE.PLAIN : getTag(text, event) === '!!merge';
