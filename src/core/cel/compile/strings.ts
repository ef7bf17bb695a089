/**
 * Compiles CEL string functions to patterns on the original manifest string.
 *
 *   self.startsWith('a.')                ^a\.
 *   self.split(':')[1] == 'x'            ^([^:]*:){1}x(:|$)
 *   self.lowerAscii().endsWith('io')     [Ii][Oo]$
 */

import { hasMaxSize, hasMinSize, matchesPattern } from '../../condition/keywords.ts';
import type { Test } from '../../condition/logic.ts';
import { all, among, and, type Condition, choose, not, UNKNOWN } from '../../condition/logic.ts';
import type { JsonObject } from '../../json.ts';
import { formatCharacter } from '../../pattern/classes.ts';
import { createLinearMatcher } from '../../pattern/matcher.ts';
import { escapeText, rewritePattern } from '../../pattern/rewrite.ts';
import { buildMinimumNumberPattern, buildSegmentPattern } from '../../pattern/segments.ts';
import { normalizeFormatName } from '../../shape/formats.ts';
import { isType } from '../../shape/observed.ts';
import { canHaveType, type Shape } from '../../shape/shape.ts';
import {
  ANY_VALUE,
  type Atom,
  type Constant,
  type Count,
  createCount,
  createTotalBoolean,
  createValue,
  mergeCases,
  restrictValue,
  type SymbolicValue,
  type Text,
} from './value.ts';

/** The maximum `n` of the repetition `{n}` in Go's regexp syntax. */
const MAX_REPEAT = 1000;

/** Returns true if CEL exposes strings of this shape as bytes, durations, timestamps or quantities. */
export function isDecoded({ format, decoding }: Shape): boolean {
  if (decoding === 'built-in' && format === 'quantity') return true;
  return format !== undefined && ['byte', 'date', 'datetime', 'duration'].includes(normalizeFormatName(format));
}

/** Returns `atom` as a `Text`, with the condition `when` under which it is a string (an int-or-string may not be). */
export function asText(atom: Atom): { atom: Text; when: Condition } | undefined {
  if (atom.kind === 'text') return { atom, when: true };
  if (atom.kind !== 'subject' || !atom.shape.types || !canHaveType(atom.shape, 'string') || isDecoded(atom.shape)) {
    return undefined;
  }
  return { atom: { kind: 'text', subject: atom }, when: atom.test(isType(atom.shape, 'string')) };
}

const buildNegatedClass = (separator: string): string => `[^${formatCharacter(separator.codePointAt(0) ?? 0, true)}]`;
const buildSegmentPrefix = (separator: string, count: number): string =>
  count === 0 ? '^' : `^(${buildNegatedClass(separator)}*${escapeText(separator)}){${count}}`;

/** Returns the patterns for the prefix before the text, for one of its characters, and for its terminator. */
function getPatternParts({ segment }: Text): { start: string; character: string; end: string } {
  const whole = { start: '^', character: '[\\s\\S]', end: '$' };
  if (!segment) return whole;
  const start = buildSegmentPrefix(segment.separator, segment.index);
  if (segment.last) return { ...whole, start };
  return { start, character: buildNegatedClass(segment.separator), end: `(${escapeText(segment.separator)}|$)` };
}

/** Returns the condition that `text` contains `needle`, anchored according to `atStart` and `atEnd`. */
function containsSubstring(text: Text, needle: string, atStart: boolean, atEnd: boolean): Condition {
  const { subject, segment, letterCase } = text;
  if (segment && !segment.last && needle.includes(segment.separator)) return false;
  if (letterCase && (letterCase === 'lower' ? /[A-Z]/ : /[a-z]/).test(needle)) return false;
  if (atStart && atEnd && !segment && !letterCase) return subject.test(among([needle]));
  const toCharacterPattern = (letter: string): string =>
    letterCase && /[A-Za-z]/.test(letter) ? `[${letter.toUpperCase()}${letter.toLowerCase()}]` : escapeText(letter);
  const { start, character, end } = getPatternParts(text);
  const before = atStart ? start : segment ? `${start}${character}*` : '';
  return subject.test(matchesPattern(before + Array.from(needle, toCharacterPattern).join('') + (atEnd ? end : '')));
}

export const matchesExactText = (text: Text, value: string): Condition => containsSubstring(text, value, true, true);

export function getTextSize(text: Text): Count {
  const { subject, segment } = text;
  if (!segment)
    return {
      kind: 'count',
      between: (min, max) => subject.test(and(hasMinSize('string', min), hasMaxSize('string', max))),
    };
  const { start, character } = getPatternParts(text);
  return createCount((count) =>
    count > MAX_REPEAT ? UNKNOWN : subject.test(matchesPattern(`${start}${character}{${count}}`)),
  );
}

export function countSegments({ subject, separator, limit }: Extract<Atom, { kind: 'segments' }>): Count {
  return createCount((count) => {
    if (count === 1 || count > limit) return count === 1;
    return count > MAX_REPEAT ? UNKNOWN : subject.test(matchesPattern(buildSegmentPrefix(separator, count - 1)));
  });
}

/** Matches a pattern such as `^[^:]+`, for which `find` returns the segment before the first separator. */
const FIRST_SEGMENT_PATTERN = /^\^(?:\[\^([^\\\]])\][+*]|\(\[\^([^\\\]])\][+*]\))$/;

/** `pattern` must be portable. Returns undefined if it cannot be restricted to `text.segment`. */
function matchesTextPattern(text: Text, pattern: string): Condition | undefined {
  const { subject, segment } = text;
  if (!segment) return subject.test(matchesPattern(pattern));
  const whole = buildSegmentPattern(pattern, segment.last ? undefined : segment.separator);
  const { start, end } = getPatternParts(text);
  return whole === undefined ? undefined : subject.test(matchesPattern(start + whole + end));
}

function compileFind(text: Text, source: string): SymbolicValue | undefined {
  const [, ungroupedSeparator, separator = ungroupedSeparator] = FIRST_SEGMENT_PATTERN.exec(source) ?? [];
  if (separator) return createValue({ ...text, segment: { separator, index: 0, last: false } });
  const { pattern } = rewritePattern(source);
  // `find` returns '' both for no match and for an empty match.
  const mayMatchEmpty = pattern === undefined || /\\[bB]/.test(pattern) || createLinearMatcher(pattern).test('');
  return mayMatchEmpty
    ? undefined
    : createValue({ kind: 'opaque', isEmpty: not(text.subject.test(matchesPattern(pattern))) });
}

/** Compiles `int(text)`: a count for up to 15 unsigned digits, unknown for other integers, and otherwise an error. */
function toInteger(text: Text): SymbolicValue {
  const matchesFully = (pattern: string): Condition => matchesTextPattern(text, `^${pattern}$`) ?? UNKNOWN;
  const isSafeUnsigned = matchesFully('\\d{1,15}');
  const count = createCount((min) =>
    Number.isSafeInteger(min) ? matchesFully(buildMinimumNumberPattern(min)) : UNKNOWN,
  );
  return mergeCases([
    createValue(count, isSafeUnsigned),
    restrictValue(and(matchesFully('[-+]?\\d+'), not(isSafeUnsigned)), ANY_VALUE),
  ]);
}

/** Returns the condition that every segment of a `split` result satisfies `condition`. */
export function matchesEverySegment(segments: Extract<Atom, { kind: 'segments' }>, condition: Condition): Condition {
  const { subject, separator, limit } = segments;
  const escapedSeparator = escapeText(separator);
  /** Returns the pattern of the segments that satisfy `test`, or, if `holds` is false, of those that violate it. */
  const toSegmentPattern = (test: Test): [pattern: string | undefined, holds: boolean] => {
    if (test.op === 'not') return [test.of.op === 'keyword' ? toSegmentPattern(test.of)[0] : undefined, false];
    if (test.op === 'values') {
      const texts = test.values.filter((value) => typeof value === 'string').map(escapeText);
      return [texts.length > 0 ? buildSegmentPattern(`^(${texts.join('|')})$`, separator) : undefined, !test.negated];
    }
    const { pattern, minLength, maxLength } = test.op === 'keyword' ? test.schema : ({} as JsonObject);
    const isShort = Number(minLength ?? maxLength) <= MAX_REPEAT;
    const source = pattern ?? (isShort ? `^[\\s\\S]{${minLength ?? 0},${maxLength ?? ''}}$` : undefined);
    return [source === undefined ? undefined : buildSegmentPattern(String(source), separator), true];
  };
  const quantifyCondition = (part: Condition): Condition => {
    if (typeof part === 'boolean') return part;
    if (part.op === 'and') return all(part.of.map(quantifyCondition));
    const [pattern, holds] = toSegmentPattern(part);
    if (pattern === undefined) return UNKNOWN;
    return subject.test(
      holds
        ? matchesPattern(`^${pattern}(${escapedSeparator}${pattern})*$`)
        : not(matchesPattern(`(^|${escapedSeparator})${pattern}(${escapedSeparator}|$)`)),
    );
  };
  if (limit === Infinity) return quantifyCondition(condition);
  // With more than `limit` segments, the last one contains separators.
  return choose(
    countSegments({ ...segments, limit: Infinity }).between(0, limit),
    quantifyCondition(condition),
    UNKNOWN,
  );
}

function compileStringFunction(
  name: string,
  text: Text,
  [first, second, ...extraOperands]: Constant[],
): SymbolicValue | undefined {
  const isPlain = !text.segment && !text.letterCase;
  if (first === undefined) {
    if (name === 'int') return toInteger(text);
    const letterCase = ({ lowerAscii: 'lower', upperAscii: 'upper' } as const)[name];
    return letterCase && createValue({ ...text, letterCase });
  }
  if (typeof first !== 'string' || extraOperands.length > 0) return undefined;
  if (name === 'split') {
    const limit = typeof second === 'number' && second >= 0 ? second : Infinity;
    const isSimple = isPlain && first.length === 1 && limit > 0;
    return isSimple ? createValue({ kind: 'segments', subject: text.subject, separator: first, limit }) : undefined;
  }
  switch (second === undefined && name) {
    case 'startsWith':
      return createTotalBoolean(containsSubstring(text, first, true, false));
    case 'endsWith':
      return createTotalBoolean(containsSubstring(text, first, false, true));
    case 'contains':
      return createTotalBoolean(containsSubstring(text, first, false, false));
    case 'matches': {
      const { pattern } = rewritePattern(first);
      const condition = pattern === undefined || text.letterCase ? undefined : matchesTextPattern(text, pattern);
      return condition === undefined ? undefined : createTotalBoolean(condition);
    }
    case 'find':
      return isPlain ? compileFind(text, first) : undefined;
    default:
      return undefined;
  }
}

export function callStringFunction(name: string, receiver: Atom, operands: Constant[]): SymbolicValue | undefined {
  const text = asText(receiver);
  const result = text && compileStringFunction(name, text.atom, operands);
  return result && restrictValue(text.when, result);
}
