/** Appends entries to a source list, and leaves each existing byte as it is. */

import { chmodSync, closeSync, existsSync, openSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { Document, isMap, isScalar, isSeq, type ParsedNode, parseDocument, visit } from 'yaml';
import { asList, asObject, isObject, type JsonObject } from '../core/json.ts';
import { SchemacatError, toProblem } from '../core/problem.ts';
import { decodeText } from '../core/yaml/decode.ts';
import { readDocuments } from '../core/yaml/documents.ts';
import { readFile, tryRealPath, withPathInErrors } from '../io/files.ts';
import { readSourceList } from '../sources/list.ts';

const MAX_INLINE_LENGTH = 100;

/** Formats `entry` as a YAML mapping. `isFlow` puts all of it on one line, and otherwise each short value is. */
function formatEntry(entry: JsonObject, isFlow: boolean): string {
  // The list is read as YAML 1.1, in which strings such as `on` need quotes.
  const document = new Document(entry, { version: '1.1' });
  visit(document, {
    Collection(_, node) {
      node.flow = isFlow || (node !== document.contents && JSON.stringify(node).length <= MAX_INLINE_LENGTH);
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, directives: false }).trimEnd();
}

/** Formats `entry` as an item of a block sequence, whose `-` is preceded by `indent`. */
export const formatListItem = (entry: JsonObject, indent = ''): string =>
  `${indent}- ${formatEntry(entry, false).replaceAll('\n', `\n${indent}  `)}`;

/** Returns `text` with `entry` as the last item of its `sources`. */
function insertEntry(text: string, entry: JsonObject): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const splice = (start: number, end: number, insertion: string): string =>
    text.slice(0, start) + insertion.replaceAll('\n', newline) + text.slice(end);
  const findLineEnd = (offset: number): number => offset + text.slice(offset).search(/\r?\n|$/);
  const { contents } = parseDocument(text, { keepSourceTokens: true });
  const pair = isMap(contents) ? contents.items.find(({ key }) => isScalar(key) && key.value === 'sources') : undefined;
  if (!pair) {
    const separator = text === '' || text.endsWith('\n') ? '' : '\n';
    return splice(text.length, text.length, `${separator}sources:\n${formatListItem(entry, '  ')}\n`);
  }
  const sources = pair.value as ParsedNode;
  const lastItem = isSeq(sources) ? (sources.items.at(-1) as ParsedNode | undefined) : undefined;
  if (isMap(contents) && contents.flow) {
    // The list may be JSON.
    const offset = lastItem?.range[1] ?? sources.range[0] + 1;
    return splice(offset, offset, `${lastItem ? ', ' : ''}${JSON.stringify(entry)}`);
  }
  if (!lastItem) {
    const keyIndent = ' '.repeat(contents?.srcToken?.type === 'block-map' ? contents.srcToken.indent : 0);
    const valueStart = text.slice(0, sources.range[0]).trimEnd().length;
    const [start, end] =
      sources.range[0] < sources.range[1] ? [valueStart, sources.range[1]] : [valueStart, valueStart];
    const lineEnd = findLineEnd(end);
    return splice(start, lineEnd, `${text.slice(end, lineEnd)}\n${formatListItem(entry, `${keyIndent}  `)}`);
  }
  if (sources.srcToken?.type !== 'block-seq') {
    return splice(lastItem.range[1], lastItem.range[1], `, ${formatEntry(entry, true)}`);
  }
  const { indent } = sources.srcToken;
  let offset = findLineEnd(text.slice(0, lastItem.range[1]).trimEnd().length);
  // A comment that is indented past the `-` belongs to the last item.
  offset += new RegExp(`^(\\r?\\n {${indent + 1},}#.*)*`).exec(text.slice(offset))?.[0].length ?? 0;
  const hasBlankLines = /\n\r?\n *[-#]/.test(text.slice(sources.range[0], offset));
  return splice(offset, offset, `${hasBlankLines ? '\n\n' : '\n'}${formatListItem(entry, ' '.repeat(indent))}`);
}

/** Encodes `text` with the encoding and byte order mark of `original`. */
function encodeLike(original: Uint8Array, text: string): Buffer {
  const encoding = getBOMEncoding(original);
  const bytes = Buffer.from(encoding ? `\ufeff${text}` : text, encoding?.startsWith('utf-16') ? 'utf16le' : 'utf8');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

/** Returns the entries as they are written. Throws if the list has errors other than being absent or empty. */
export function readEntries(file: string): JsonObject[] {
  if (!existsSync(file)) return [];
  try {
    const [document] = readDocuments(decodeText(readFile(file), file), file);
    const list = document?.value ?? {};
    const sources = asObject(list).sources ?? [];
    if (!isObject(list) || !Array.isArray(sources) || sources.length > 0) readSourceList(file);
    return asList(sources).filter(isObject);
  } catch (cause) {
    throw new SchemacatError('usage', toProblem(cause).message, { cause });
  }
}

function createLockFile(path: string): number {
  try {
    return openSync(path, 'wx');
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'EEXIST') throw cause;
    throw new SchemacatError('io', `${path} exists; remove it if no other \`add\` is running`, { cause });
  }
}

/** Replaces `file` atomically, and only if the result is a valid source list. It is created if it does not exist. */
export function appendEntries(file: string, entries: readonly JsonObject[]): void {
  const target = tryRealPath(file) ?? file;
  // As in git, the lock file receives the new content, so that one rename both writes and unlocks.
  const lockPath = `${target}.lock`;
  const descriptor = createLockFile(lockPath);
  try {
    const original = existsSync(target) ? readFile(target) : Buffer.alloc(0);
    const bytes = encodeLike(original, entries.reduce(insertEntry, decodeText(original, file)));
    withPathInErrors(file, () => writeFileSync(descriptor, bytes, { flush: true }));
    const expected = JSON.stringify([...readEntries(target), ...entries]);
    if (JSON.stringify(readEntries(lockPath)) !== expected) {
      throw new SchemacatError('usage', 'the existing entries would change');
    }
    if (existsSync(target)) chmodSync(lockPath, statSync(target).mode);
    renameSync(lockPath, target);
  } catch (cause) {
    rmSync(lockPath, { force: true });
    const { code, message } = toProblem(cause, `cannot append to ${file}, which is unchanged`);
    throw new SchemacatError(code, message.replaceAll(lockPath, file), { cause });
  } finally {
    closeSync(descriptor);
  }
}
