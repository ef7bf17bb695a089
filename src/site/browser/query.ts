/** Parses a search query, which may be a pasted manifest. */

/** Returns the least indented value of `key` in `text`, which is YAML or JSON and may have lost its line breaks. */
function findTopLevelValue(text: string, key: string): string | undefined {
  const pattern = `${key}["']?\\s*:\\s*["']?([\\w./-]+?)(?=(?:apiVersion|kind|metadata|spec):|[^\\w./-]|$)`;
  const getColumn = ({ index }: RegExpExecArray): number => index - text.lastIndexOf('\n', index);
  return [...text.matchAll(new RegExp(pattern, 'gi'))].sort((a, b) => getColumn(a) - getColumn(b))[0]?.[1];
}

/** Returns the `apiVersion` and `kind` of the first manifest in `text`, or an empty string if it has neither. */
export function extractTypeQuery(text: string): string {
  // In a single line, the end of a comment is unknown.
  const code = text.replace(/(?<=^|\s)#.*(?=[\r\n])/g, '');
  return ['apiVersion', 'kind'].flatMap((key) => findTopLevelValue(code, key) ?? []).join(' ');
}

/** Splits `query` into lower-case words, dropping YAML and JSON syntax. */
export const tokenizeQuery = (query: string): string[] =>
  (extractTypeQuery(query) || query.replace(/\s#.*|(apiVersion|kind)["']?\s*:|["',{}]/gi, ' '))
    .toLowerCase()
    .split(/\s+/)
    .filter(Boolean);
