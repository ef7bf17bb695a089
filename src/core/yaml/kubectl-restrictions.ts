/** Syntax that js-yaml accepts and kubectl's parser (go-yaml 2) rejects. The integration tests confirm each case. */

import { COLLECTION_STYLE, EVENT_ID, type Event, SCALAR_STYLE, type ScalarEvent } from 'js-yaml';
import { YamlError } from './errors.ts';
import { getAnchorName, getNodeOffset, getScalarOffset, isBlockScalar } from './events.ts';
import { skipSeparation, tokenizeFlowNode } from './normalize.ts';

/** Any character that is not printable in YAML 1.1, and the tab. */
export const TAB_OR_CONTROL = /[^\n\r -~\x85\xa0-\ufffd]/;
const CONTROL = /[^\t\n\r -~\x85\xa0-\ufffd]/;

/** JSON escapes that kubectl rejects in a double-quoted YAML scalar. */
export const UNSUPPORTED_ESCAPE = /\\(?:\/|u[dD][89a-fA-F])/;

const TAB_MESSAGE = 'kubectl rejects a tab in indentation, even on a blank line; use spaces';
const LEADING_TAB_IN_BLOCK = /[|>][-+]?(?:[ \t].*)?\r?\n[ \r\n]*\t/y;

/** A range of the text in which a line's indentation may contain a tab, from `minColumn` on. */
interface TabRange {
  start: number;
  end: number;
  minColumn: number;
}

function checkEscapes(text: string, { valueStart, valueEnd }: ScalarEvent): void {
  const source = text.slice(valueStart, valueEnd);
  if (!UNSUPPORTED_ESCAPE.test(source)) return;
  for (const { 0: sequence, index } of source.matchAll(/\\(?:u..|.)/gs)) {
    if (!UNSUPPORTED_ESCAPE.test(sequence)) continue;
    const message =
      sequence === '\\/'
        ? 'kubectl does not support the escape \\/; write /'
        : 'kubectl does not support surrogate escapes such as \\ud83d; write the character';
    throw new YamlError(message, valueStart + index);
  }
}

/** Checks a quoted scalar, or a plain one in a flow collection. `normalizeFlowNodes` hides their lines from js-yaml. */
function checkFlowScalar(text: string, event: ScalarEvent): void {
  const { valueStart, valueEnd, style, fast } = event;
  if (!fast) {
    const marker = text.slice(valueStart - 1, valueEnd + 1).search(/[\r\n](?:\.\.\.|---)\s/);
    if (marker >= 0) throw new YamlError('unexpected document marker within quotes or brackets', valueStart + marker);
    if (style === SCALAR_STYLE.DOUBLE_QUOTED) checkEscapes(text, event);
  }
  if (style !== SCALAR_STYLE.PLAIN) return;
  const source = text.slice(valueStart, valueEnd);
  if (/[ \t\r\n]#/.test(source)) throw new YamlError('missed comma between flow collection entries', valueEnd);
  if (/^:|\?/.test(source)) {
    const message = "in a flow collection, kubectl needs quotes around a string that has '?' or starts with ':'";
    throw new YamlError(message, valueStart);
  }
}

/** In a flow collection, a key with no `?` before it must start on the line of its colon. */
function checkFlowKey(text: string, event: ScalarEvent): void {
  const colon = skipSeparation(text, event.valueEnd + Number(event.style !== SCALAR_STYLE.PLAIN));
  if (text[colon] !== ':') return;
  const start = getNodeOffset(text, event);
  if (/[\r\n]/.test(text.slice(start, colon)) && !text.slice(0, start).trimEnd().endsWith('?'))
    throw new YamlError('a key must be on the line of its colon; is a comma missing?', colon);
}

/** Checks anchor names and flow scalars. */
function checkNodes(text: string, events: readonly Event[]): void {
  let flowDepth = 0;
  for (const event of events) {
    if (event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) {
      if (flowDepth > 0) flowDepth--;
    } else if (event.anchorStart >= 0 && /[^\w-]/.test(getAnchorName(text, event))) {
      throw new YamlError("for kubectl, an anchor's name has only letters, digits, '_' and '-'", event.anchorStart);
    } else if (event.type !== EVENT_ID.SCALAR) {
      if (event.type !== EVENT_ID.ALIAS && event.style === COLLECTION_STYLE.FLOW) flowDepth++;
    } else if (flowDepth > 0 && event.valueStart >= 0) {
      checkFlowScalar(text, event);
      checkFlowKey(text, event);
    } else if (event.style === SCALAR_STYLE.DOUBLE_QUOTED || event.style === SCALAR_STYLE.SINGLE_QUOTED) {
      checkFlowScalar(text, event);
    }
  }
}

/** `parentColumn` is the column of the innermost block collection. */
function getScalarTabRange(text: string, event: ScalarEvent, parentColumn: number): TabRange {
  const { valueStart: start, valueEnd: end } = event;
  if (isBlockScalar(event)) {
    LEADING_TAB_IN_BLOCK.lastIndex = getScalarOffset(text, event);
    const message = 'for kubectl, the first line of a block scalar cannot start with a tab';
    if (LEADING_TAB_IN_BLOCK.test(text)) throw new YamlError(message, LEADING_TAB_IN_BLOCK.lastIndex - 1);
  }
  if (event.style !== SCALAR_STYLE.PLAIN) return { start, end, minColumn: 0 };
  // go-yaml scans the blank lines after a plain scalar as part of it, in case it continues.
  return { start, end: end + text.slice(end).search(/\S|$/), minColumn: parentColumn + 1 };
}

/** A flow collection allows tabs in any column, except within the range of a plain scalar. */
function checkTabsInRange(text: string, { start, end, minColumn }: TabRange): void {
  for (const { 0: lineStart, index } of text.slice(start, end).matchAll(/\n *\t/g)) {
    if (lineStart.length - 2 < minColumn) throw new YamlError(TAB_MESSAGE, start + index + 1);
  }
}

/** Returns the ranges of the outermost scalars and flow collections, in ascending order. */
function findTabRanges(text: string, events: readonly Event[]): TabRange[] {
  const ranges: TabRange[] = [];
  const blockColumns: number[] = [];
  let flowDepth = 0;
  for (const event of events) {
    if (event.type === EVENT_ID.POP) {
      if (flowDepth > 0) flowDepth--;
      else blockColumns.pop();
    } else if (event.type === EVENT_ID.SCALAR) {
      if (event.valueStart < 0) continue;
      const range = getScalarTabRange(text, event, blockColumns.at(-1) ?? -1);
      if (flowDepth === 0) ranges.push(range);
      else checkTabsInRange(text, range);
    } else if (event.type === EVENT_ID.MAPPING || event.type === EVENT_ID.SEQUENCE) {
      const { start } = event;
      if (event.style === COLLECTION_STYLE.BLOCK) blockColumns.push(start - text.lastIndexOf('\n', start) - 1);
      else if (flowDepth++ === 0) {
        const end = tokenizeFlowNode(text, start).reduce((offset, token) => offset + token.length, start);
        ranges.push({ start, end, minColumn: 0 });
      }
    }
  }
  return ranges;
}

function checkTabs(text: string, events: readonly Event[]): void {
  const ranges = findTabRanges(text, events);
  let rangeIndex = 0;
  for (const { 0: indentation, index } of text.matchAll(/^[ -]*\t/gm)) {
    const offset = index + indentation.length - 1;
    while ((ranges[rangeIndex]?.end ?? Infinity) <= offset) rangeIndex++;
    const { start = Infinity, minColumn = 0 } = ranges[rangeIndex] ?? {};
    if (offset < start || indentation.length <= minColumn) throw new YamlError(TAB_MESSAGE, offset);
  }
}

/** Throws a `YamlError` if kubectl would reject `text`, of which `events` is the parse. */
export function checkKubectlRestrictions(text: string, events: readonly Event[]): void {
  const firstToken = skipSeparation(text, 0);
  if (/^\.\.\.(?!\S)/.test(text.slice(firstToken, firstToken + 4)) && !/ /.test(text.charAt(firstToken - 1)))
    throw new YamlError('kubectl rejects a document that starts with `...`; use `---`', firstToken);
  checkNodes(text, events);
  if (!TAB_OR_CONTROL.test(text)) return;
  const controlOffset = text.search(CONTROL);
  if (controlOffset >= 0) throw new YamlError('kubectl rejects this control character', controlOffset);
  checkTabs(text, events);
}
