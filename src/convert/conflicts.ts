import { describeKind, type GroupVersionKind } from '../core/definition/definition.ts';
import { getSchemaPath } from '../core/definition/layout.ts';
import { compareStrings } from '../core/json.ts';
import { isEqualIgnoringDescriptions } from '../core/jsonschema/equivalence.ts';
import type { Problem } from '../core/problem.ts';
import { describeOrigin, type Origin } from '../load/definitions.ts';

/** An empty text stands for a definition that could not be converted. */
const isEquivalentText = (text: string, otherText: string): boolean =>
  text === otherText ||
  Boolean(text && otherText && isEqualIgnoringDescriptions(JSON.parse(text), JSON.parse(otherText)));

/**
 * Returns one item for each group, version and kind, sorted by schema path. Of duplicates whose `getSchemaText`
 * differs at most in descriptions, the longest is kept. Duplicates that differ otherwise are all dropped and reported,
 * because either could be an incomplete copy.
 */
export function resolveConflicts<T extends { origin: Origin }>(
  items: readonly T[],
  getId: (item: T) => GroupVersionKind,
  getSchemaText: (item: T) => string,
): { kept: T[]; problems: Problem[] } {
  const byPath = Map.groupBy(items, (item) => getSchemaPath(getId(item)));
  const kept: T[] = [];
  const problems: Problem[] = [];
  for (const [, copies] of [...byPath].sort(([a], [b]) => compareStrings(a, b))) {
    copies.sort((a, b) => compareStrings(a.origin.file, b.origin.file) || a.origin.line - b.origin.line);
    const first = copies[0] as T;
    const texts = copies.length > 1 ? copies.map(getSchemaText) : [''];
    const conflicting = copies[texts.findIndex((text) => !isEquivalentText(texts[0] as string, text))];
    if (conflicting) {
      const locations = [first, conflicting].map(({ origin }) => describeOrigin(origin, true)).join(' and in ');
      const message = `${describeKind(getId(first))} is defined differently in ${locations}; exclude one of them`;
      problems.push({ code: 'conflict', message, file: conflicting.origin.file, line: conflicting.origin.line });
    } else {
      const maxLength = Math.max(...texts.map(({ length }) => length));
      kept.push(copies[texts.findIndex(({ length }) => length === maxLength)] as T);
    }
  }
  return { kept, problems };
}
