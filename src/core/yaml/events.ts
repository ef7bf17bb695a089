/** The event stream of one document. Values, duplicate keys and positions are all derived from it. */

import {
  type AliasEvent,
  EVENT_ID,
  type Event,
  type MappingEvent,
  parseEvents,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
  YAMLException,
} from 'js-yaml';
import { LIMITS } from '../limits.ts';
import { NESTING_LIMIT_MESSAGE, YamlError } from './errors.ts';
import { normalizeFlowNodes } from './normalize.ts';
import { checkEntryCount } from './size.ts';

export type NodeEvent = ScalarEvent | SequenceEvent | MappingEvent | AliasEvent;

/** js-yaml counts the document and the innermost scalar as levels. */
const PARSER_OPTIONS = { maxDepth: LIMITS.nesting + 2 };

function tryParseEvents(text: string): Event[] | YamlError {
  try {
    return parseEvents(text, PARSER_OPTIONS);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const offset = error.mark?.position ?? 0;
    if (error.reason.includes('maxDepth')) throw new YamlError(NESTING_LIMIT_MESSAGE, offset, 'limit');
    return new YamlError(error.reason, offset);
  }
}

/** Throws a `YamlError`. Only text that js-yaml rejects is normalized and parsed a second time. */
export function parseYamlEvents(text: string): Event[] {
  checkEntryCount(text, LIMITS.yamlEntries);
  const events = tryParseEvents(text);
  if (Array.isArray(events)) return events;
  const retried = tryParseEvents(normalizeFlowNodes(text));
  if (!Array.isArray(retried)) throw retried;
  // `fast` means that the source is the value, which may be true of the normalized text only.
  for (const event of retried) if (event.type === EVENT_ID.SCALAR) event.fast = false;
  return retried;
}

export const getAnchorName = (text: string, event: NodeEvent): string => text.slice(event.anchorStart, event.anchorEnd);

export const isBlockScalar = ({ style }: ScalarEvent): boolean =>
  style === SCALAR_STYLE.LITERAL_BLOCK || style === SCALAR_STYLE.FOLDED_BLOCK;

const BLOCK_HEADER = /[|>][-+\d]{0,2}(?:[ \t]+#|\s*$)/;

/** The offset of a scalar's first character, which may be a quote, `|` or `>`. -1 for an empty plain scalar. */
export function getScalarOffset(text: string, event: ScalarEvent): number {
  if (event.style === SCALAR_STYLE.PLAIN) return event.valueStart;
  if (!isBlockScalar(event)) return event.valueStart - 1;
  const headerLineStart = text.lastIndexOf('\n', event.valueStart - 2) + 1;
  return headerLineStart + text.slice(headerLineStart, event.valueStart).search(BLOCK_HEADER);
}

/** The offset of a node's tag, anchor or content, whichever is first. -1 if the node has no source text. */
export function getNodeOffset(text: string, event: NodeEvent): number {
  const anchorOffset = event.anchorStart < 0 ? Infinity : event.anchorStart - 1;
  if (event.type === EVENT_ID.ALIAS) return anchorOffset;
  if (event.tagStart >= 0) return Math.min(event.tagStart, anchorOffset);
  if (event.anchorStart >= 0) return anchorOffset;
  return event.type === EVENT_ID.SCALAR ? getScalarOffset(text, event) : event.start;
}

/** The offset to report for `events[index]`: its own or, if it has no source text, that of the last node before it. */
export function getErrorOffset(text: string, events: readonly Event[], index: number): number {
  for (let previous = index; previous >= 0; previous--) {
    const event = events[previous] as Event;
    const offset = 'anchorStart' in event ? getNodeOffset(text, event) : -1;
    if (offset >= 0) return offset;
  }
  return 0;
}
