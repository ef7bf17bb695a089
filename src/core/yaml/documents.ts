import type { Event } from 'js-yaml';
import type { Json } from '../json.ts';
import { LIMITS } from '../limits.ts';
import { SchemacatError } from '../problem.ts';
import { ALIAS_LIMIT_MESSAGE, NESTING_LIMIT_MESSAGE, toLocatedError, type YamlError } from './errors.ts';
import { TAB_OR_CONTROL, UNSUPPORTED_ESCAPE } from './kubectl-restrictions.ts';
import type { ListBatches } from './list-batches.ts';
import { parseYaml } from './parse.ts';
import { checkEntryCount } from './size.ts';
import { type Section, splitJson, splitYaml, stripSeparator } from './split.ts';

/** One document of a file. `text` is its source, which starts at `line` of the file. */
export interface Document extends Section {
  value: Json;
  /** Whether any mapping has a duplicate key. Always false without `findDuplicateKeys`. */
  hasDuplicateKeys: boolean;
  /** Set with `keepEvents`, unless `list` or `isJson` is. */
  events?: readonly Event[];
  /** Set for a large YAML list, so that `Positions` too parses one batch of items at a time. */
  list?: ListBatches;
  /** `JSON.parse` read the document. */
  isJson?: boolean;
}

export interface ReadOptions {
  /** The line of the file at which the text starts. */
  firstLine?: number;
  findDuplicateKeys?: boolean;
  /**
   * Keeps the parser's events on each document, so that `Positions` does not parse it again. They take several times
   * the memory of the text, so this suits a caller that handles one document at a time.
   */
  keepEvents?: boolean;
}

/** The values and characters that remain for the documents of one file, with their aliases expanded. */
interface AliasBudget {
  values: number;
  characters: number;
}

type ParsedDocument = Section & { value: Json };

/**
 * Yields the non-empty documents of a YAML or JSON file, as kubectl reads them.
 * Throws a `SchemacatError` that names `fileName` and the line.
 */
export function* readDocuments(text: string, fileName: string, options: ReadOptions = {}): Generator<Document> {
  const { firstLine = 1, findDuplicateKeys = false, keepEvents = false } = options;
  const budget = { values: LIMITS.aliasValues, characters: LIMITS.aliasCharacters };
  for (const rawSection of splitYaml({ text, line: firstLine })) {
    const section = stripSeparator(rawSection, fileName);
    checkDocumentSize(section, fileName);
    const jsonDocuments = parseJson(section, rawSection.text === section.text);
    for (const document of jsonDocuments ?? []) {
      const keyCount = chargeAliasBudget(document, { values: Infinity, characters: Infinity }, fileName);
      yield {
        ...document,
        isJson: true,
        hasDuplicateKeys: findDuplicateKeys && countJsonKeys(document.text) > keyCount,
      };
    }
    if (jsonDocuments) continue;
    const { hasAliases, ...parsed } = parseYaml(section, fileName, { findDuplicateKeys, keepEvents });
    const document = { ...section, ...parsed };
    if (hasAliases) {
      // Only expansion counts, so the source text is credited, at about ten characters per value.
      budget.values += section.text.length / 10;
      budget.characters += section.text.length;
      chargeAliasBudget(document, budget, fileName);
    }
    if (document.value !== null) yield document;
  }
}

function checkDocumentSize(section: Section, fileName: string): void {
  try {
    checkEntryCount(section.text, LIMITS.documentEntries);
  } catch (error) {
    throw toLocatedError(error as YamlError, section, fileName);
  }
}

/** Counts the keys in JSON text, including duplicates, as its colons outside strings. */
function countJsonKeys(text: string): number {
  let keyCount = 0;
  let isInString = false;
  for (let offset = 0; offset < text.length; offset++) {
    const character = text[offset];
    if (character === '"') isInString = !isInString;
    else if (character === '\\') offset++;
    else if (character === ':' && !isInString) keyCount++;
  }
  return keyCount;
}

const MANY_OPEN_BRACKETS = /(?:[[{][^[\]{}]*){1000}/;

function tryParseJson(sections: Iterable<Section>): ParsedDocument[] | undefined {
  try {
    return Array.from(sections, (section) => ({ ...section, value: JSON.parse(section.text) as Json }));
  } catch {
    return undefined;
  }
}

/**
 * kubectl reads JSON only at the start of a file. A later section is YAML, for which `JSON.parse` is a fast path.
 * Returns `undefined` for flow-style YAML and for invalid JSON, whose line the YAML parser reports.
 */
function parseJson(section: Section, startsFile: boolean): ParsedDocument[] | undefined {
  if (!/^\s*[[{]/.test(section.text)) return undefined;
  if (!startsFile && (TAB_OR_CONTROL.test(section.text) || UNSUPPORTED_ESCAPE.test(section.text))) return undefined;
  // `JSON.parse` allocates gigabytes on very deep input. `splitJson` is slower, but checks the depth first.
  const mayBeVeryDeep = section.text.length > 1e6 && MANY_OPEN_BRACKETS.test(section.text);
  return (
    (mayBeVeryDeep ? undefined : tryParseJson([section])) ?? (startsFile ? tryParseJson(splitJson(section)) : undefined)
  );
}

/** Traverses `document` with its aliases expanded, enforcing `budget` and the nesting limit. Returns its key count. */
function chargeAliasBudget(document: ParsedDocument, budget: AliasBudget, fileName: string): number {
  const createLimitError = (message: string): SchemacatError =>
    new SchemacatError('limit', message, { location: { file: fileName, line: document.line } });
  let keyCount = 0;
  const visitValue = (value: Json | undefined, depth: number): void => {
    if (typeof value === 'string') budget.characters -= value.length;
    if (--budget.values < 0 || budget.characters < 0) throw createLimitError(ALIAS_LIMIT_MESSAGE);
    if (typeof value !== 'object' || value === null) return;
    if (depth > LIMITS.nesting) throw createLimitError(NESTING_LIMIT_MESSAGE);
    if (Array.isArray(value)) {
      for (const item of value) visitValue(item, depth + 1);
      return;
    }
    for (const key in value) {
      keyCount++;
      budget.characters -= key.length;
      visitValue(value[key], depth + 1);
    }
  };
  visitValue(document.value, 1);
  return keyCount;
}
