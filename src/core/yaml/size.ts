import { YamlError } from './errors.ts';

const [COMMA, BRACKET, BRACE, DASH, COLON, QUESTION_MARK, SPACE] = Array.from(',[{-:? ', (text) => text.charCodeAt(0));

/**
 * Throws a `YamlError` if `text` has more than `limit` mapping entries and sequence items, on which the memory of a
 * parse depends. It counts their indicators, including those inside scalars, and so needs no memory itself.
 */
export function checkEntryCount(text: string, limit: number): void {
  if (text.length <= limit) return;
  let entryCount = 0;
  for (let offset = 0; offset < text.length; offset++) {
    const code = text.charCodeAt(offset);
    const isBlockIndicator =
      (code === COLON || code === DASH || code === QUESTION_MARK) && text.charCodeAt(offset + 1) <= (SPACE as number);
    if ((isBlockIndicator || code === COMMA || code === BRACKET || code === BRACE) && ++entryCount > limit)
      throw new YamlError(`the document exceeds the limit of ${limit} entries; split it with \`---\``, 0, 'limit');
  }
}
