/**
 * kubectl's parser (go-yaml 2) accepts quoted scalars and flow collections that YAML 1.2, and so js-yaml, rejects:
 * continuation lines with any indentation, the escape `\'`, and a comment with no space before it. This module rewrites
 * them without changing any offset, so the events of the result apply to the original text.
 */

const { raw } = String;

// No expression repeats a group greedily: V8's backtracking stack overflows on millions of repetitions.
const COMMENT = raw`#[^\r\n]*`;
const BLANK = raw`[ \t\r\n]`;
const END_OF_TOKEN = raw`(?![^ \t\r\n])`;
const FLOW_PLAIN = raw`[^]+?(?=[,[\]{}]|:${BLANK}|${BLANK}#|$)`;

const UNQUOTED_FLOW_TOKEN = new RegExp(raw`${COMMENT}|${BLANK}+|[[\]{},:?]|[&*!][^ \t\r\n,[\]{}]*|${FLOW_PLAIN}`, 'y');
const SEPARATION = new RegExp(`${BLANK}+|${COMMENT}`, 'y');
const BLOCK_INDICATOR = new RegExp(`[-?:]${END_OF_TOKEN}`, 'y');
const PROPERTIES = /(?:[&!][^ \t\r\n]*[ \t]*){0,2}/y;
/** The first line of a plain scalar, an alias, or the header of a block scalar, up to a `:` or a comment. */
const BLOCK_PLAIN = new RegExp(raw`(?!#)[^\r\n]*?(?=:${END_OF_TOKEN}|[ \t]#|[\r\n]|$)`, 'y');
const KEY_SEPARATOR = new RegExp(raw`[ \t]*:${END_OF_TOKEN}`, 'y');
const TRAILING_COMMENT = new RegExp(COMMENT, 'y');
const NEXT_CONTENT_LINE = /[\r\n]( *)(?=[^ \r\n])/g;

/** Returns the end of the match of the sticky `pattern` at `offset`, or `offset` if there is none. */
function skipMatch(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : offset;
}

/** Returns the offset of the first token of `text` at or after `offset`. */
export function skipSeparation(text: string, offset: number): number {
  let end = offset;
  for (SEPARATION.lastIndex = offset; SEPARATION.test(text);) end = SEPARATION.lastIndex;
  return end;
}

/** Returns the end of the flow token at `start`. An unterminated quoted scalar extends to the end of `text`. */
function skipFlowToken(text: string, start: number): number {
  if (text[start] !== '"' && text[start] !== "'") return skipMatch(UNQUOTED_FLOW_TOKEN, text, start);
  const escapeOrQuote = text[start] === '"' ? /\\.|"/gs : /''?/g;
  escapeOrQuote.lastIndex = start + 1;
  for (let match = escapeOrQuote.exec(text); match; match = escapeOrQuote.exec(text)) {
    if (match[0].length === 1) return escapeOrQuote.lastIndex;
  }
  return text.length;
}

/** The tokens, white space and comments of the quoted scalar or flow collection at `start`. */
export function* tokenizeFlowNode(text: string, start: number): Generator<string> {
  let offset = start;
  let depth = 0;
  do {
    const token = text.slice(offset, skipFlowToken(text, offset));
    if (token === '[' || token === '{') depth++;
    else if (token === ']' || token === '}') depth--;
    offset += token.length;
    yield token;
  } while (depth > 0 && offset < text.length);
}

export const replaceApostropheEscapes = (source: string, replacement: string): string =>
  source.replace(/\\./gs, (pair) => (pair === "\\'" ? replacement : pair));

function normalizeToken(token: string): string {
  if (token.startsWith('#')) return ' '.repeat(token.length);
  return (token.startsWith('"') ? replaceApostropheEscapes(token, '\\"') : token).replace(/[\t\r\n]/g, ' ');
}

/** Skips the rest of a plain or block scalar: all lines that are indented by more than `parentColumn`. */
function skipContinuationLines(text: string, offset: number, parentColumn: number): number {
  NEXT_CONTENT_LINE.lastIndex = offset;
  for (let match = NEXT_CONTENT_LINE.exec(text); match; match = NEXT_CONTENT_LINE.exec(text)) {
    if ((match[1] as string).length <= parentColumn) return match.index;
  }
  return text.length;
}

/**
 * Puts each quoted scalar and flow collection on one line, in linear time. The result has the structure and the
 * offsets of `text`, but not its scalar values.
 */
export function normalizeFlowNodes(text: string): string {
  let normalized = '';
  let lineStart = 0;
  /** The column of the key or indicator that the next node belongs to. */
  let parentColumn = -1;
  let offset = skipMatch(/---(?=\s)/y, text, 0);
  while (offset < text.length) {
    const start = skipSeparation(text, offset);
    const lastLineBreak = text.slice(offset, start).search(/[\r\n][ \t]*$/);
    if (lastLineBreak >= 0) lineStart = offset + lastLineBreak + 1;
    offset = skipMatch(BLOCK_INDICATOR, text, start);
    if (offset > start) {
      parentColumn = start - lineStart;
      continue;
    }
    const contentStart = skipMatch(PROPERTIES, text, start);
    const isFlowNode = /["'[{]/.test(text.charAt(contentStart));
    const flowNode = isFlowNode ? Array.from(tokenizeFlowNode(text, contentStart), normalizeToken).join('') : '';
    const end = isFlowNode ? contentStart + flowNode.length : skipMatch(BLOCK_PLAIN, text, contentStart);
    offset = skipMatch(KEY_SEPARATOR, text, end);
    if (offset > end) {
      parentColumn = start - lineStart;
      // An implicit key must be on one line for kubectl too.
      if (/[\r\n]/.test(text.slice(start, end))) continue;
    } else if (!isFlowNode && end > contentStart) {
      offset = skipContinuationLines(text, end, parentColumn);
    }
    if (!isFlowNode) continue;
    const commentEnd = skipMatch(TRAILING_COMMENT, text, end);
    normalized += text.slice(normalized.length, contentStart) + flowNode + ' '.repeat(commentEnd - end);
  }
  // js-yaml takes the tab in `key:\t[]` for indentation.
  return (normalized + text.slice(normalized.length)).replace(/(?<=\S) *\t[ \t]*/g, (gap) => ' '.repeat(gap.length));
}
