import { distance } from 'fastest-levenshtein';

/** Returns `; did you mean "x"?` for the candidate with the least edit distance to `name`, or '' if none is close. */
export function suggestClosestName(name: string, candidates: readonly string[]): string {
  let closest: string | undefined;
  let minDistance = Math.max(2, Math.floor(name.length / 3)) + 1;
  for (const candidate of name.length > 100 ? [] : candidates) {
    const editCount = distance(name.toLowerCase(), candidate.toLowerCase());
    if (editCount < minDistance && editCount < name.length) [closest, minDistance] = [candidate, editCount];
  }
  return closest === undefined ? '' : `; did you mean ${JSON.stringify(closest)}?`;
}
