/**
 * Serializes both variants in one pass. They differ only in the `additionalProperties: false` lines:
 *
 *   "spec": {
 *       "type": "object",
 *       "properties": { "from": { "$ref": "#/definitions/from" }, "to": { "$ref": "#/definitions/from" } },
 *       "additionalProperties": false        (strict only)
 *   }
 *
 * A subschema for which `isShared` is true goes under `definitions`, named after the field of its first use.
 */

import {
  CLOSED_IF_STRICT,
  isShared,
  type Keywords,
  type SchemaValue,
  type Subschema,
  SubschemaUse,
} from './subschema.ts';

/** The text of both variants of a schema. */
export interface SchemaTexts {
  strict: string;
  nonStrict: string;
}

export const DRAFT_07 = 'http://json-schema.org/draft-07/schema#';

/** Keywords whose values are upstream data. Their keys are sorted, so the output is independent of the input order. */
export const DATA_KEYWORDS = new Set(['const', 'default', 'enum', 'examples', 'x-kubernetes-validations']);

const lineBreaks: string[] = [];

function getLineBreak(depth: number): string {
  lineBreaks[depth] ??= `\n${'\t'.repeat(depth)}`;
  return lineBreaks[depth];
}

/**
 * V8 represents the result of `+` as a rope, and traverses it for every copy. Reading a character flattens the rope
 * once, which is faster for text that is copied more than once.
 */
const flattenString = (text: string): number => text.charCodeAt(0);

const NEEDS_ESCAPE = /["\\\p{Cc}\p{Cs}]/u;

/** `JSON.stringify` has a high per-call overhead, and most strings need no escaping. */
const quoteString = (text: string): string => (NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`);

const isScalar = (value: SchemaValue): boolean => typeof value !== 'object' || value === null;
const formatScalar = (value: SchemaValue): string => (typeof value === 'string' ? quoteString(value) : String(value));

/** An array of up to this many scalars is written on one line. */
const MAX_INLINE_ITEMS = 5;

export function writeSchemas(root: SubschemaUse, includeDescriptions = true): SchemaTexts {
  const names = new Map<Subschema, string>();
  const stemCounts = new Map<string, number>();
  const texts = { strict: '', nonStrict: '' };
  /** The text common to both variants since the last line in which they differ. */
  let text = '';

  function flushText(onlyInStrict: string): void {
    flattenString(text);
    texts.strict += text + onlyInStrict;
    texts.nonStrict += text;
    text = '';
  }

  function getDefinitionName(subschema: Subschema): string {
    return names.getOrInsertComputed(subschema, () => {
      const stem = subschema.name.replace(/[^A-Za-z\d]/g, '').slice(0, 64) || 'value';
      const count = (stemCounts.get(stem) ?? Number(stem in Object.prototype)) + 1;
      stemCounts.set(stem, count);
      return count === 1 ? stem : `${stem}-${count}`;
    });
  }

  /** Writes the entries of `body`, with `separator` before the first. Returns the separator for the next entry. */
  function writeEntries(body: Keywords, depth: number, separator: string, isData: boolean): string {
    const indent = getLineBreak(depth + 1);
    const keys = Object.keys(body);
    for (const key of isData ? keys.sort() : keys) {
      const value = body[key];
      if (value === undefined) continue;
      if (value === CLOSED_IF_STRICT) {
        flushText(`${separator}${indent}"${key}": false`);
      } else {
        text += `${separator}${indent}${quoteString(key)}: `;
        writeValue(value, depth + 1, isData || DATA_KEYWORDS.has(key));
      }
      separator = ',';
    }
    return separator;
  }

  function writeValue(value: SchemaValue, depth: number, isData: boolean): void {
    if (isScalar(value)) {
      text += formatScalar(value);
    } else if (value instanceof SubschemaUse) {
      text += '{';
      const separator = writeSubschema(value, depth, '');
      text += separator ? `${getLineBreak(depth)}}` : '}';
    } else if (value instanceof Map) {
      let separator = '{';
      for (const [name, field] of value) {
        text += `${separator}${getLineBreak(depth + 1)}${quoteString(name)}: `;
        writeValue(field, depth + 1, false);
        separator = ',';
      }
      text += `${getLineBreak(depth)}}`;
    } else if (Array.isArray(value) && value.length <= MAX_INLINE_ITEMS && value.every(isScalar)) {
      text += `[${value.map(formatScalar).join(', ')}]`;
    } else if (Array.isArray(value)) {
      let separator = '[';
      for (const item of value) {
        text += separator + getLineBreak(depth + 1);
        writeValue(item, depth + 1, isData);
        separator = ',';
      }
      text += `${getLineBreak(depth)}]`;
    } else {
      text += '{';
      const separator = writeEntries(value as Keywords, depth, '', isData);
      text += separator ? `${getLineBreak(depth)}}` : '}';
    }
  }

  /** Cached, because most of a schema consists of a few repeated leaves, such as an optional string. */
  function getLeafText(subschema: Subschema, depth: number): string {
    subschema.lines ??= [];
    let lines = subschema.lines[depth];
    if (lines === undefined) {
      const pendingText = text;
      text = '';
      writeEntries(subschema.body, depth, '', false);
      [lines, text] = [text, pendingText];
      flattenString(lines);
      subschema.lines[depth] = lines;
    }
    return lines;
  }

  function writeSubschema({ description, subschema }: SubschemaUse, depth: number, separator: string): string {
    if (includeDescriptions && description !== undefined) {
      text += `${separator}${getLineBreak(depth + 1)}"description": ${JSON.stringify(description)}`;
      separator = ',';
    }
    if (subschema.isLeaf && !isShared(subschema)) {
      const lines = getLeafText(subschema, depth);
      if (lines) text += separator + lines;
      return lines ? ',' : separator;
    }
    if (!isShared(subschema)) return writeEntries(subschema.body, depth, separator, false);
    text += `${separator}${getLineBreak(depth + 1)}"$ref": "#/definitions/${getDefinitionName(subschema)}"`;
    return ',';
  }

  text = `{${getLineBreak(1)}"$schema": "${DRAFT_07}"`;
  writeSubschema(root, 0, ',');
  // Writing a definition can add entries to `names`, and a Map iterator visits those too.
  let opening = `,${getLineBreak(1)}"definitions": {`;
  for (const [subschema, name] of names) {
    text += `${opening}${getLineBreak(2)}"${name}": `;
    writeValue(subschema.body, 2, false);
    opening = ',';
  }
  text += names.size > 0 ? `${getLineBreak(1)}}\n}\n` : '\n}\n';
  flushText('');
  return texts;
}

/** Like `writeSchemas`, but without indentation, and without descriptions in the non-strict variant. */
export function writeCompactSchemas(root: SubschemaUse): SchemaTexts {
  // JSON escapes every tab inside a string.
  const removeIndentation = (text: string): string => text.replaceAll('\t', '');
  return {
    strict: removeIndentation(writeSchemas(root).strict),
    nonStrict: removeIndentation(writeSchemas(root, false).nonStrict),
  };
}
