/**
 * Splits a large `List` into documents that are parsed one at a time, because the parser's events take up to 40 times
 * the memory of their text.
 */

import { countLineBreaks, type Section } from './split.ts';

const BATCH_LENGTH = 256 * 1024;

/** A document whose only key is `items`, on a line of its own. The lines after that one are those of the source. */
export interface ItemBatch extends Section {
  /** The index of its first item in the whole list. */
  firstIndex: number;
  /** The number of characters that precede it on its first line in the source. */
  columnOffset: number;
}

export interface ListBatches {
  /** The document with blank lines in place of its items. */
  outline: Section;
  batches: ItemBatch[];
}

interface Boundary {
  offset: number;
  itemIndex: number;
}

/** `boundaries` has the start of each batch, and then the end of the items. */
function createBatches(
  { text, line }: Section,
  boundaries: Boundary[],
  wrapItems: (items: string) => string,
): ListBatches {
  const head = text.slice(0, boundaries[0]?.offset);
  const headLineCount = countLineBreaks(head);
  let lineCount = 0;
  let columnOffset = head.length - head.lastIndexOf('\n') - 1;
  const batches = boundaries.slice(0, -1).map(({ offset, itemIndex: firstIndex }, index) => {
    const items = text.slice(offset, boundaries[index + 1]?.offset);
    const batch = { text: wrapItems(items), line: line + headLineCount + lineCount - 1, firstIndex, columnOffset };
    const lastLineBreak = items.lastIndexOf('\n');
    columnOffset = lastLineBreak < 0 ? columnOffset + items.length : items.length - lastLineBreak - 1;
    lineCount += countLineBreaks(items);
    return batch;
  });
  const end = boundaries.at(-1)?.offset ?? 0;
  const blank = lineCount > 0 ? '\n'.repeat(lineCount) + ' '.repeat(columnOffset) : ' '.repeat(end - head.length);
  return { outline: { text: head + blank + text.slice(end), line }, batches };
}

/** Starts a batch at `offset` if the current one has at least `BATCH_LENGTH` characters. */
function addBoundary(boundaries: Boundary[], offset: number, itemIndex: number): void {
  if (offset - (boundaries.at(-1)?.offset ?? -Infinity) >= BATCH_LENGTH) boundaries.push({ offset, itemIndex });
}

/**
 * Splits the block sequence under the top-level key `items`. It goes by indentation alone, which a multi-line quoted
 * scalar may ignore, so the result is valid only if `head`, the outline and every batch parse.
 */
export function splitYamlList(section: Section): (ListBatches & { head: Section }) | undefined {
  const { text, line } = section;
  const key = text.length > 2 * BATCH_LENGTH && /(?<=^|\n)items: *\r?\n(?=( {0,16})-\s)/.exec(text);
  if (!key) return undefined;
  const itemOrNextKey = new RegExp(`\\n(?:(${key[1]}-\\s)|[^\\s#])`, 'g');
  itemOrNextKey.lastIndex = key.index;
  const boundaries: Boundary[] = [];
  let itemIndex = 0;
  let match = itemOrNextKey.exec(text);
  for (; match?.[1]; match = itemOrNextKey.exec(text)) {
    addBoundary(boundaries, match.index + 1, itemIndex++);
    itemOrNextKey.lastIndex--;
  }
  boundaries.push({ offset: match ? match.index + 1 : text.length, itemIndex });
  const head = { text: text.slice(0, key.index), line };
  return { head, ...createBatches(section, boundaries, (items) => `items:\n${items}`) };
}

/** Splits the array under the top-level key `items` of valid JSON. Returns undefined unless there is exactly one. */
export function splitJsonList(section: Section): ListBatches | undefined {
  const { text } = section;
  if (text.length <= 2 * BATCH_LENGTH) return undefined;
  const itemsKey = /"items"\s*:\s*(\[)?/y;
  const boundaries: Boundary[] = [];
  let [depth, itemIndex] = [0, 0];
  let [isInString, isInItems] = [false, false];
  for (let offset = 0; offset < text.length; offset++) {
    const character = text[offset];
    if (character === '\\') offset++;
    else if (character === '"') {
      isInString = !isInString;
      itemsKey.lastIndex = offset;
      const key = isInString && depth === 1 && itemsKey.exec(text);
      if (!key) continue;
      if (boundaries.length > 0 || !key[1]) return undefined;
      addBoundary(boundaries, itemsKey.lastIndex, itemIndex);
      isInItems = true;
    } else if (isInString) continue;
    else if (character === '[' || character === '{') depth++;
    else if (character === ',' && isInItems && depth === 2) addBoundary(boundaries, offset + 1, ++itemIndex);
    else if ((character === ']' || character === '}') && --depth === 1 && isInItems) {
      boundaries.push({ offset, itemIndex });
      isInItems = false;
    }
  }
  // A batch ends with a comma, which YAML allows.
  return boundaries.length > 0 ? createBatches(section, boundaries, (items) => `{"items":[\n${items}]}`) : undefined;
}
