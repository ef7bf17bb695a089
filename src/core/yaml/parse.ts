import type { Event } from 'js-yaml';
import { isObject, type Json } from '../json.ts';
import { SchemacatError } from '../problem.ts';
import { Composer } from './compose.ts';
import { NO_BREAK_SPACE, toLocatedError, YamlError } from './errors.ts';
import { parseYamlEvents } from './events.ts';
import { checkKubectlRestrictions } from './kubectl-restrictions.ts';
import { type ListBatches, splitYamlList } from './list-batches.ts';
import type { Section } from './split.ts';

export interface ParsedYaml {
  value: Json;
  /** Set only with `keepEvents`. */
  events?: readonly Event[];
  /** Set for a large list that was parsed in batches. */
  list?: ListBatches;
  hasAliases: boolean;
  /** Always false without `findDuplicateKeys`. */
  hasDuplicateKeys: boolean;
}

interface ParseOptions {
  findDuplicateKeys: boolean;
  keepEvents: boolean;
}

/** Parses one document. Throws a `SchemacatError` that names `fileName` and the line. */
export function parseYaml(section: Section, fileName: string, options: ParseOptions): ParsedYaml {
  let batchError: SchemacatError | undefined;
  try {
    const parsed = parseInBatches(section, fileName, options);
    if (parsed) return parsed;
  } catch (error) {
    if (!(error instanceof SchemacatError)) throw error;
    batchError = error;
  }
  try {
    return parseAtOnce(section, fileName, options);
  } catch (error) {
    if (batchError?.code !== 'syntax' || !(error instanceof SchemacatError) || error.code !== 'limit') throw error;
    const reason = `${error.reason}. Its items cannot be parsed separately: ${batchError.message}`;
    throw new SchemacatError('limit', reason, { location: error.location });
  }
}

/** Returns undefined unless `section` is a large list whose items are independent of the rest of the document. */
function parseInBatches(section: Section, fileName: string, options: ParseOptions): ParsedYaml | undefined {
  const split = splitYamlList(section);
  if (!split) return undefined;
  const { head, ...list } = split;
  const parsePart = (part: Section, findDuplicateKeys: boolean): ParsedYaml =>
    parseAtOnce(part, fileName, { findDuplicateKeys, keepEvents: false });
  // This throws if the line of `items` is inside a quoted scalar or a flow collection.
  parsePart(head, false);
  const { value, ...outline } = parsePart(list.outline, true);
  if (!isObject(value) || value.items !== null || outline.hasAliases || outline.hasDuplicateKeys) return undefined;
  const items: Json[] = [];
  let hasDuplicateKeys = false;
  for (const batch of list.batches) {
    const parsed = parsePart(batch, options.findDuplicateKeys);
    const [batchItems, ...otherValues] = Object.values(parsed.value ?? {});
    if (parsed.hasAliases || !Array.isArray(batchItems) || otherValues.length > 0) return undefined;
    batch.firstIndex = items.length;
    for (const item of batchItems) items.push(item);
    hasDuplicateKeys ||= parsed.hasDuplicateKeys;
  }
  return { value: { ...value, items }, list, hasAliases: false, hasDuplicateKeys };
}

function parseAtOnce(section: Section, fileName: string, { findDuplicateKeys, keepEvents }: ParseOptions): ParsedYaml {
  const { text } = section;
  try {
    const events = parseYamlEvents(text);
    const composer = new Composer(text, events, findDuplicateKeys);
    const value = composer.composeDocument();
    // A manifest with a no-break space after every colon parses as one plain scalar.
    if (typeof value === 'string' && NO_BREAK_SPACE.test(text)) throw new YamlError('expected a mapping', 0);
    checkKubectlRestrictions(text, events);
    const { hasAliases, hasDuplicateKeys } = composer;
    return { value, hasAliases, hasDuplicateKeys, ...(keepEvents && { events }) };
  } catch (error) {
    throw error instanceof YamlError ? toLocatedError(error, section, fileName) : error;
  }
}
