/** Finds where a field of a chart's output was written: in the template, or in the values. */

import { asObject, iterateFields, type Json, toCanonicalJson } from '../json.ts';
import type { Path } from '../path.ts';
import { getValueByPath } from '../pointer.ts';
import type { Position } from '../yaml/positions.ts';
import { type LocatedValue, selectField, type TemplateOrigin } from './origin.ts';

const KEY_LINE = /^([\s-]*)["']?([^\s"':{#][^"':]*)["']?:(?:\s+|$)["']?(.*?)["']?\s*$/;

/** A line of a template that has a key. */
interface KeyLine extends Position {
  key: string;
  /** The rest of the line or, if that is empty, the lines up to the next key. */
  text: string;
  children: KeyLine[];
}

/** A template is not YAML, but most of its keys are literal. This nests them by indentation, for each document. */
function parseKeyLines(template: string): KeyLine[][] {
  const documents: KeyLine[][] = [[]];
  let ancestors: KeyLine[] = [];
  let openLine: KeyLine | undefined;
  for (const [index, line] of template.split('\n').entries()) {
    const [, indentation = '', key, text = ''] = KEY_LINE.exec(line) ?? [];
    if (line.startsWith('---')) {
      documents.push([]);
      [ancestors, openLine] = [[], undefined];
    } else if (key) {
      const keyLine = { key, text, line: index + 1, column: indentation.length + 1, children: [] };
      ancestors = ancestors.filter(({ column }) => column < keyLine.column);
      (ancestors.at(-1)?.children ?? documents.at(-1))?.push(keyLine);
      ancestors.push(keyLine);
      openLine = /^([|>][-+]?)?$/.test(text) ? keyLine : undefined;
    } else if (openLine) openLine.text += `\n${line}`;
  }
  return documents;
}

/** Returns the lines that match the longest prefix of `keys`, in the documents that may have the kind of `object`. */
function findKeyLines(template: string, object: Json, keys: string[]): { lines: KeyLine[]; isExact: boolean } {
  const documents = parseKeyLines(template);
  const isKindLine = ({ key, text }: KeyLine): boolean => key === 'kind' && text === asObject(object).kind;
  const matchingDocuments = documents.filter((lines) => lines.some(isKindLine));
  let children = (matchingDocuments.length > 0 ? matchingDocuments : documents).flat();
  let lines = children.filter(({ key }) => key === 'kind');
  for (const key of keys) {
    const matches = children.filter((line) => line.key === key);
    if (matches.length === 0) return { lines, isExact: false };
    [lines, children] = [matches, matches.flatMap((line) => line.children)];
  }
  return { lines, isExact: true };
}

const listKeys = (path: Path): string[] => path.filter((step) => typeof step === 'string');

const toPosition = ({ line = 1, column = 1 }: Partial<Position> = {}): Position => ({ line, column });

/** Returns the position in `template` of `path` in its output `object`, or of its nearest ancestor. */
export function findInTemplate(template: string, object: Json, path: Path): Position {
  const { lines } = findKeyLines(template, object, listKeys(path));
  return toPosition(lines.find(({ text }) => text === String(getValueByPath(object, path))) ?? lines[0]);
}

/** Such as `.Values.a.b`, `index .Values "a" "b"`, and, inside `with` or `range`, `.b` and `$item.b`. */
const REFERENCE = /(?<![\w.)])(?:\$\w*)?((?:\.\w+)+)((?: +"[^"]*")*)/g;

interface Reference {
  keys: string[];
  /** It starts at `.Values`. Otherwise `keys` are only the end of a path. */
  isAbsolute: boolean;
}

function listReferences(text: string): Reference[] {
  const actions = text.match(/\{\{.*?\}\}/gs) ?? [];
  return actions.flatMap((action) =>
    Array.from(action.matchAll(REFERENCE), ({ 1: fields = '', 2: strings = '', index }) => {
      const indexKeys = /\bindex +$/.test(action.slice(0, index)) ? strings.split('"').filter((_, i) => i % 2) : [];
      const keys = [...fields.split('.').slice(1), ...indexKeys];
      return keys[0] === 'Values' ? { keys: keys.slice(1), isAbsolute: true } : { keys, isAbsolute: false };
    }),
  );
}

function countCommonSuffix(left: string[], right: string[]): number {
  let count = 0;
  while (count < left.length && left.at(-1 - count) === right.at(-1 - count)) count++;
  return count;
}

/** A template may quote or unquote a scalar. */
function isSameValue(value: Json, rendered: Json): boolean {
  if (typeof value === 'object' || typeof rendered === 'object')
    return typeof value === typeof rendered && toCanonicalJson(value) === toCanonicalJson(rendered);
  return String(value) === String(rendered);
}

/** Returns the field of `layers` with the highest positive score. Among equals, that of the last layer wins. */
function findBestField(
  layers: LocatedValue[],
  getScore: (path: Path, value: Json) => number,
): LocatedValue | undefined {
  let best: { score: number; field?: LocatedValue } = { score: 0 };
  for (const layer of layers.toReversed()) {
    for (const [path, value] of iterateFields(layer.value)) {
      const score = getScore(path, value);
      if (score > best.score) best = { score, field: selectField(layer, ...path) };
    }
  }
  return best.field;
}

/** Finds the value that one of the references in `text` names, and that gave `rendered`. */
function findReferencedValue(origin: TemplateOrigin, text: string, rendered: Json): LocatedValue | undefined {
  const { defaultValues, values, valuesPath } = origin;
  const references = listReferences(text);
  const isReferenced = (path: Path): boolean =>
    references.some(({ keys, isAbsolute }) => {
      if (!isAbsolute) return countCommonSuffix(keys, listKeys(path)) === keys.length;
      // A subchart also sees the `global` values of each chart above it.
      return (
        String(path) === String([...valuesPath, ...keys]) || (keys[0] === 'global' && String(path) === String(keys))
      );
    });
  const isPart = (value: Json): boolean =>
    typeof value !== 'object' && value !== '' && typeof rendered === 'string' && rendered.includes(String(value));
  // If a default is only a part of the text, the template is as likely to be at fault.
  return (
    findBestField([...defaultValues, ...values], (path, value) =>
      Number(isReferenced(path) && isSameValue(value, rendered)),
    ) ?? findBestField(values, (path, value) => Number(isReferenced(path) && isPart(value)))
  );
}

/** Finds the value that has the name and the content of the field at `path`, as `toYaml` or a helper would copy it. */
function findCopiedValue(
  { defaultValues, values }: TemplateOrigin,
  path: Path,
  rendered: Json,
): LocatedValue | undefined {
  // A scalar of this length is distinctive enough to match under another name.
  const isDistinctive = /^(string|number)$/.test(typeof rendered) && String(rendered).length > 3;
  return findBestField([...defaultValues, ...values], (valuesPath, value) => {
    const score = countCommonSuffix(listKeys(path), listKeys(valuesPath)) + Number(isDistinctive);
    return score > 0 && isSameValue(value, rendered) ? score : 0;
  });
}

export interface TemplateTrace {
  /** The nearest line of the template. */
  position: Position;
  /** The field of the values that the output comes from. It takes precedence. */
  valuesField?: LocatedValue;
}

/** Traces `path` in the output. With `isKey`, a key that the template has counts, whatever gave its value. */
export function traceTemplateOutput(origin: TemplateOrigin, path: Path, isKey: boolean): TemplateTrace {
  const { template: { text: template = '' } = {}, output } = origin;
  const rendered = getValueByPath(output, path);
  if (rendered === undefined) {
    // A missing field belongs to its parent, in the values only if the template copies that as a whole.
    const { position, valuesField } = traceTemplateOutput(origin, path.slice(0, -1), false);
    return { position, valuesField: valuesField && selectField(valuesField, ...path.slice(-1)) };
  }
  const position = findInTemplate(template, output, path);
  const { lines, isExact } = findKeyLines(template, output, listKeys(path));
  if (!isExact) return { position, valuesField: findCopiedValue(origin, path, rendered) };

  // Several items of a list can have the key.
  const isLiteral = ({ text }: KeyLine): boolean =>
    text === String(rendered) || text.split('\n').some((line) => line.trim() === `- ${rendered}`);
  if (path.length === 0 || isKey || lines.some(isLiteral)) return { position };
  const actions = lines.map(({ text }) => text).filter((text) => text.includes('{{'));
  if (actions.length === 0) return { position };
  const valuesField =
    findReferencedValue(origin, actions.join('\n'), rendered) ?? findCopiedValue(origin, path, rendered);
  return { position, valuesField };
}
