import { LIMITS } from '../limits.ts';
import { findCaseVariants, formatCharacter, formatClass, formatRanges } from './classes.ts';
import { formatFoldedClass, Scanner } from './scanner.ts';

export type RewriteResult = { pattern: string; reason?: undefined } | { pattern?: undefined; reason: string };

interface Term {
  text: string;
  /** The largest product of nested repetition counts in the term. */
  repeatProduct: number;
  /** ECMAScript allows a quantifier on an assertion or a quantified term only if it is in a group. */
  needsGroup?: boolean;
}

/** The limits of Go's parser. */
const MAX_REPEAT_PRODUCT = 1000;
const MAX_DEPTH = 1000;

const LENGTH_LIMIT_MESSAGE = `longer than the limit of ${LIMITS.patternLength} characters`;

/** Rewrites a Go pattern so that RE2, and ECMAScript with the `u` flag, both match what Go matches. */
export function rewritePattern(source: string): RewriteResult {
  if (source.length > LIMITS.patternLength) return { reason: LENGTH_LIMIT_MESSAGE };
  try {
    const scanner = new Scanner(source);
    const { text } = parseAlternation(scanner, '', 0);
    return scanner.isAtEnd ? { pattern: text } : { reason: 'unexpected )' };
  } catch (error) {
    if (error instanceof SyntaxError) return { reason: error.message };
    throw error;
  }
}

/** Returns a portable pattern that matches `text` literally. */
export function escapeText(text: string): string {
  return Array.from(text, (character) => formatCharacter(character.codePointAt(0) ?? 0, false)).join('');
}

function applyFlags(flags: string, enabled: string, disabled: string): string {
  return [...new Set(flags + enabled)].filter((flag) => !disabled.includes(flag)).join('');
}

/** Parses up to the end of the current group. An inline flag also applies to the group's later alternatives. */
function parseAlternation(scanner: Scanner, inheritedFlags: string, depth: number): Term {
  if (depth > MAX_DEPTH) throw new SyntaxError('nested too deeply');
  let flags = inheritedFlags;
  let text = '';
  let repeats = 1;
  let last: Term | undefined;
  const appendTerm = (term: Term | undefined): void => {
    text += last?.text ?? '';
    repeats = Math.max(repeats, last?.repeatProduct ?? 1);
    if (text.length > LIMITS.patternLength) throw new SyntaxError(LENGTH_LIMIT_MESSAGE);
    last = term;
  };

  while (!scanner.isAtEnd && scanner.source[scanner.offset] !== ')') {
    const token = scanner.consume(/\||\(\?(?=[-imsU])([imsU]*)(?:-([imsU]+))?\)|\\Q(.*?)(?:\\E|$)/sy);
    if (token?.[0] === '|') {
      appendTerm(undefined);
      text += '|';
    } else if (token?.[3] !== undefined) {
      for (const character of token[3]) appendTerm(createLiteralTerm(character.codePointAt(0) ?? 0, flags));
    } else if (token) {
      flags = applyFlags(flags, token[1] ?? '', token[2] ?? '');
    } else {
      const repeated = parseQuantifier(scanner, last);
      if (repeated) last = repeated;
      else appendTerm(parseAnchor(scanner, flags, depth === 0, last === undefined) ?? parseAtom(scanner, flags, depth));
    }
  }
  appendTerm(undefined);
  return { text, repeatProduct: repeats };
}

const QUANTIFIER = /([*+?]|\{(0|[1-9]\d*)(?:,(0|[1-9]\d*)?)?\})\??/y;

function parseQuantifier(scanner: Scanner, term: Term | undefined): Term | undefined {
  const [, quantifier, min = '0', max = min] = scanner.consume(QUANTIFIER) ?? [];
  if (!quantifier) return undefined;
  if (!term) throw new SyntaxError(`the quantifier ${quantifier} has no operand`);
  if (scanner.consume(QUANTIFIER)) throw new SyntaxError(`the quantifier ${quantifier} is followed by another`);
  const repeats = term.repeatProduct * Math.max(Number(max), 1);
  if (repeats > MAX_REPEAT_PRODUCT || Number(min) > Number(max))
    throw new SyntaxError(`invalid repeat count ${quantifier}`);
  return {
    text: (term.needsGroup ? `(?:${term.text})` : term.text) + quantifier,
    repeatProduct: repeats,
    needsGroup: true,
  };
}

function parseAnchor(scanner: Scanner, flags: string, isTopLevel: boolean, isFirstTerm: boolean): Term | undefined {
  const token = scanner.consume(/[$^]|\\[AzbB]/y)?.[0];
  if (!token) return undefined;
  let text = { '\\A': '^', '\\z': '$' }[token] ?? token;
  if (token.length === 1 && flags.includes('m')) {
    // Without lookaround, a line boundary must consume the newline, so it can only be at an end of the pattern.
    const isAtPatternEdge = token === '^' ? isFirstTerm : scanner.isAtEnd || scanner.source[scanner.offset] === '|';
    if (!isTopLevel || !isAtPatternEdge)
      throw new SyntaxError(`(?m) with ${token} inside the pattern has no portable form`);
    text = token === '^' ? '(?:^|\\n)' : '(?:\\n|$)';
  }
  return { text, repeatProduct: 1, needsGroup: true };
}

function parseAtom(scanner: Scanner, flags: string, depth: number): Term {
  const group = scanner.consume(/\((?:\?([imsU]*)(?:-([imsU]+))?:|\?P?<\w+>)?/y);
  if (group) {
    if (group[0] === '(' && scanner.source[scanner.offset] === '?') throw new SyntaxError('RE2 has no lookaround');
    const inner = parseAlternation(scanner, applyFlags(flags, group[1] ?? '', group[2] ?? ''), depth + 1);
    if (!scanner.consume(/\)/y)) throw new SyntaxError('missing )');
    return { text: `${group[0] === '(' ? '(' : '(?:'}${inner.text})`, repeatProduct: inner.repeatProduct };
  }
  const ignoreCase = flags.includes('i');
  if (scanner.consume(/\./y)) return { text: flags.includes('s') ? '[\\s\\S]' : '[^\\n]', repeatProduct: 1 };
  if (scanner.consume(/\\S/y)) return { text: '[^\\t\\n\\f\\r ]', repeatProduct: 1 };
  if (scanner.consume(/\[/y)) return { text: scanner.readBracketedClass(ignoreCase), repeatProduct: 1 };
  const members = scanner.readClassEscape(ignoreCase);
  if (members === undefined) return createLiteralTerm(scanner.readCharacter(), flags);
  return {
    text: formatFoldedClass(members, false, ignoreCase).replace(/^\[(\\[dDwW]|\\[pP]\{\w+\})\]$/, '$1'),
    repeatProduct: 1,
  };
}

function createLiteralTerm(code: number, flags: string): Term {
  const member = formatRanges([[code, code]]);
  const caseVariants = flags.includes('i') && member !== '' ? formatRanges(findCaseVariants(member)) : '';
  const isPlain = member !== '' && caseVariants === '';
  return { text: isPlain ? formatCharacter(code, false) : formatClass(member + caseVariants, false), repeatProduct: 1 };
}
