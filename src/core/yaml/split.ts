import { LIMITS } from '../limits.ts';
import { SchemacatError } from '../problem.ts';

/** One or more consecutive documents, which start at `line` of their file. */
export interface Section {
  text: string;
  line: number;
}

export function countLineBreaks(text: string): number {
  let count = 0;
  for (let offset = text.indexOf('\n'); offset >= 0; offset = text.indexOf('\n', offset + 1)) count++;
  return count;
}

/**
 * Splits `text` before lines that start with `---`, as kubectl does before parsing.
 * Each section but the last has at least `minLength` characters.
 */
export function* splitYaml({ text, line }: Section, minLength = 0): Generator<Section> {
  let start = 0;
  for (let end = text.indexOf('\n---', minLength); end >= 0; end = text.indexOf('\n---', start + minLength)) {
    const section = text.slice(start, end + 1);
    yield { text: section, line };
    line += countLineBreaks(section);
    start = end + 1;
  }
  yield { text: text.slice(start), line };
}

/** Returns the section as kubectl passes it to its parser: without the leading `---` or a byte order mark after it. */
export function stripSeparator({ text, line }: Section, fileName: string): Section {
  if (!text.startsWith('---')) return { text, line };
  const createError = (message: string): SchemacatError =>
    new SchemacatError('syntax', message, { location: { file: fileName, line } });
  const separator = /^---[^\S\n]*(?:#[^\n]*)?(?=\n|$)/.exec(text)?.[0];
  if (separator === undefined) throw createError('for kubectl, only a comment may follow `---` on its line');
  // kubectl passes a separator on line 1 to its parser, which reads `---#` as a plain scalar.
  if (line === 1 && text.startsWith('---#')) throw createError('put a space after `---`');
  return { text: line === 1 ? text : text.slice(separator.length).replace(/^\n\ufeff/, '\n'), line };
}

/** Splits a stream of JSON values, such as `jq` prints, after each top-level object or array. */
export function* splitJson({ text, line }: Section): Generator<Section> {
  let start = 0;
  let depth = 0;
  let isInString = false;
  for (const { 0: token, index } of text.matchAll(/\\.|["[\]{}]/g)) {
    if (token === '"') isInString = !isInString;
    else if (isInString) continue;
    else if (token === '{' || token === '[') {
      if (depth > LIMITS.nesting) throw new RangeError('nested too deeply');
      if (depth++ > 0) continue;
      const separator = text.slice(start, index);
      if (separator.trim() !== '') break;
      line += countLineBreaks(separator);
      start = index;
    } else if (--depth === 0) {
      const section = text.slice(start, index + 1);
      yield { text: section, line };
      line += countLineBreaks(section);
      start = index + 1;
    }
  }
  if (text.slice(start).trim() !== '') yield { text: text.slice(start), line };
}
