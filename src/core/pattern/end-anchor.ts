/**
 * Works around a bug in V8 14, on which editors run our patterns: `/[^a]$/u.test('😀')` is false.
 *
 * If every match ends at `$`, need not start at `^` and is shorter than 1,024 code units, V8 starts its search that
 * many code units before the end. In a pattern of only Latin-1 characters it counts a bracketed class as one code unit,
 * even where the class matches a surrogate pair, so the search starts too late.
 */

import { tokenizePattern } from './tokens.ts';

/** What V8 computes for a subexpression. */
interface Extent {
  /** In UTF-16 code units, counting one for each class or character. */
  maxLength: number;
  isAnchoredAtStart: boolean;
  isAnchoredAtEnd: boolean;
}

const MAX_BACKSEARCH_LENGTH = 1024;
const SUPPLEMENTARY_CLASS = /^\[(?:\^|(?:\\.|[^\\])*?\\[DSWpP])/s;

function applyQuantifier(extent: Extent, quantifier: string): Extent {
  // V8 drops a quantifier on an assertion, and the assertion too if it is optional.
  if (extent.maxLength === 0 && /^(?:\+|\{[1-9])/.test(quantifier)) return extent;
  const maxCount = quantifier === '?' ? 1 : Number(/(\d+)\}/.exec(quantifier)?.[1] ?? Infinity);
  return { maxLength: extent.maxLength * maxCount || 0, isAnchoredAtStart: false, isAnchoredAtEnd: false };
}

function concatExtents(terms: Extent[]): Extent {
  const first = terms.find((term) => term.isAnchoredAtStart || term.maxLength > 0);
  const last = terms.findLast((term) => term.isAnchoredAtEnd || term.maxLength > 0);
  return {
    maxLength: terms.reduce((sum, term) => sum + term.maxLength, 0),
    isAnchoredAtStart: first?.isAnchoredAtStart ?? false,
    isAnchoredAtEnd: last?.isAnchoredAtEnd ?? false,
  };
}

/** Consumes `tokens` up to and including the `)` of the current group. */
function measureAlternation(tokens: Iterator<string, undefined>): Extent {
  let terms: Extent[] = [];
  const branches = [terms];
  for (let token = tokens.next().value; token !== undefined && token !== ')'; token = tokens.next().value) {
    if (token === '|') {
      terms = [];
      branches.push(terms);
    } else if (token.startsWith('(')) terms.push(measureAlternation(tokens));
    else if (/^[*+?{]/.test(token)) terms.push(applyQuantifier(terms.pop() as Extent, token));
    else {
      const maxLength = /^(?:[$^]|\\[bB])$/.test(token) ? 0 : 1;
      terms.push({ maxLength, isAnchoredAtStart: token === '^', isAnchoredAtEnd: token === '$' });
    }
  }
  const extents = branches.map(concatExtents);
  return {
    maxLength: extents.reduce((max, extent) => Math.max(max, extent.maxLength), 0),
    isAnchoredAtStart: extents.every((extent) => extent.isAnchoredAtStart),
    isAnchoredAtEnd: extents.every((extent) => extent.isAnchoredAtEnd),
  };
}

/**
 * Appends `.*` to the portable `pattern` if V8 would get it wrong. That changes no verdict in any engine, because
 * `.*` matches the empty string, but V8 no longer considers the pattern anchored at the end.
 */
export function suppressEndAnchorBug(pattern: string): string {
  if (!pattern.includes('$') || !/\[\^|\\[DSWpP]/.test(pattern) || /[\u0100-\uffff]/.test(pattern)) return pattern;
  const tokens = tokenizePattern(pattern);
  if (!tokens.some((token) => SUPPLEMENTARY_CLASS.test(token))) return pattern;
  const { maxLength, isAnchoredAtStart, isAnchoredAtEnd } = measureAlternation(tokens.values());
  return isAnchoredAtEnd && !isAnchoredAtStart && maxLength < MAX_BACKSEARCH_LENGTH ? `${pattern}.*` : pattern;
}
