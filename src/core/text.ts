/** Formats `character` as in `\u001b`. */
export const escapeCharacter = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Makes untrusted `text` one line with no control or bidirectional characters, safe for a terminal or a CI log. */
export function escapeControlCharacters(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (character) =>
    /\s/.test(character) ? ' ' : escapeCharacter(character),
  );
}

export function formatCount(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Joins the first `maxCount` of `items`, followed by the count of the rest. */
export function formatTruncatedList(items: readonly string[], maxCount: number): string {
  const list = items.slice(0, maxCount).join(', ');
  return items.length > maxCount ? `${list} and ${items.length - maxCount} more` : list;
}

/** Throws if `text` is not base64. White space is ignored. */
export const decodeBase64 = (text: string): Uint8Array => Uint8Array.fromBase64(text);

export const toSingleLine = (text: string): string => text.trim().replace(/\s+/g, ' ');
