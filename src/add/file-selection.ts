/** Selects one copy of each CRD among a repository's files, and expresses the selection as `paths`. */

import { posix } from 'node:path';
import { indexBy } from '../core/collections.ts';
import { createGlobMatcher } from '../io/glob.ts';
import type { ScannedDefinition, ScannedFile } from './scan.ts';

/** Directories whose CRDs are often outdated or incomplete: examples, tools, and the bundles of past releases. */
const SECONDARY_DIRECTORY =
  /(^|[-_/])(examples?|samples?|demos?|docs?|website|hack|scripts|tools|contrib|legacy|deprecated|old|archived?|patches|releases)\/|\d+\.\d+[^/]*\/|(^|\/)charts\/[^/]+\/charts\/(?![^/]*crd)/i;
const CRD_DIRECTORY = /(^|[-_/])crds?([-_/]|$)/i;

export const isSecondaryPath = (path: string): boolean => SECONDARY_DIRECTORY.test(path);

export const getKindKey = ({ group, kind }: Pick<ScannedDefinition, 'group' | 'kind'>): string => `${group}/${kind}`;

const getKindKeys = ({ definitions }: ScannedFile): Set<string> => new Set(definitions.map(getKindKey));

/** Returns the lowest rank for controller-gen's output, of which a repository's other CRDs are usually copies. */
function getDirectoryRank(directory: string): number {
  if (/(^|\/)(templates|bundle|olm[^/]*)(\/|$)/.test(directory)) return 3;
  if (/(^|\/)crds?\/bases(\/|$)/.test(directory)) return 0;
  return CRD_DIRECTORY.test(directory) ? 1 : 2;
}

const compareNumerically = new Intl.Collator('en', { numeric: true }).compare;

const getSchemaLength = ({ definitions }: ScannedFile): number =>
  definitions.reduce((sum, { schemaLength }) => sum + schemaLength, 0);

/** Orders `files` so that, among the copies of a CRD, the most complete and most recent is first. */
function sortByPreference(files: readonly ScannedFile[]): ScannedFile[] {
  const directories = Array.from(
    Map.groupBy(files, ({ path }) => posix.dirname(path)),
    ([directory, siblings]) => ({
      directory,
      // Single CRDs precede a bundle of them, and a CRD precedes its copy without descriptions.
      siblings: siblings.toSorted(
        (a, b) => getKindKeys(a).size - getKindKeys(b).size || getSchemaLength(b) - getSchemaLength(a),
      ),
      version: /\d+\.\d+[^/]*/.exec(directory)?.[0] ?? '',
      kindCount: new Set(siblings.flatMap((file) => [...getKindKeys(file)])).size,
      schemaLength: siblings.reduce((sum, file) => sum + getSchemaLength(file), 0),
    }),
  );
  directories.sort(
    (a, b) =>
      Number(a.version !== '') - Number(b.version !== '') ||
      compareNumerically(b.version, a.version) ||
      getDirectoryRank(a.directory) - getDirectoryRank(b.directory) ||
      b.kindCount - a.kindCount ||
      b.schemaLength - a.schemaLength ||
      a.directory.length - b.directory.length,
  );
  return directories.flatMap(({ siblings }) => siblings);
}

/** Returns files that cover as many kinds of `files` as possible, with no conflicting definitions. */
export function selectFiles(files: readonly ScannedFile[]): ScannedFile[] {
  const selectedByKind = new Map<string, ScannedFile>();
  const selected = new Set<ScannedFile>();
  const schemaHashes = new Map<string, string>();
  for (const file of sortByPreference(files)) {
    const kinds = getKindKeys(file);
    const hasConflict = file.definitions.some(
      ({ schemaPath, schemaHash }) => (schemaHashes.get(schemaPath) ?? schemaHash) !== schemaHash,
    );
    if (kinds.isSubsetOf(selectedByKind)) {
      // A CRD can be split into one file for each API version.
      const isSibling = [...kinds].every(
        (kind) => posix.dirname(selectedByKind.get(kind)?.path ?? '') === posix.dirname(file.path),
      );
      if (!isSibling || file.definitions.some(({ schemaPath }) => schemaHashes.has(schemaPath))) continue;
    } else if (hasConflict) {
      // A bundle with further kinds replaces the files that it conflicts with, if it has all of their kinds.
      const overlapping = new Set([...kinds].flatMap((kind) => selectedByKind.get(kind) ?? []));
      if (!overlapping.values().every((other) => getKindKeys(other).isSubsetOf(kinds))) continue;
      for (const other of overlapping) selected.delete(other);
    }
    selected.add(file);
    for (const kind of kinds) selectedByKind.set(kind, file);
    for (const { schemaPath, schemaHash } of file.definitions) schemaHashes.set(schemaPath, schemaHash);
  }
  return [...selected];
}

/** Returns the longest run of words that all of `names` start with, or end with if `fromEnd` is set. */
function findCommonWords(names: readonly string[], fromEnd: boolean): string {
  const [first = ''] = names;
  const separators = Array.from(first.matchAll(/[-_.]/g), ({ index }) => index);
  const affixes = fromEnd
    ? separators.map((index) => first.slice(index))
    : separators.toReversed().map((index) => first.slice(0, index + 1));
  return (
    affixes.find((affix) => names.every((name) => (fromEnd ? name.endsWith(affix) : name.startsWith(affix)))) ?? ''
  );
}

const escapeGlob = (path: string): string => path.replace(/[\\*?[\]{}()!+@|]/g, '\\$&');

/**
 * Returns `paths` entries that match `selectedPaths` and none of `forbiddenPaths`. It prefers globs, which also match
 * the CRDs of later releases.
 */
export function createPathPatterns(selectedPaths: readonly string[], forbiddenPaths: readonly string[]): string[] {
  const forbiddenByDirectory = indexBy(forbiddenPaths, (path) => {
    const directory = posix.dirname(path);
    return [directory, `${posix.dirname(directory)}/*`];
  });
  const findGlob = (directory: string, directoryGlob: string, paths: string[]): string | undefined => {
    const names = paths.map((path) => posix.basename(path));
    const extensions = [...new Set(names.map((name) => name.slice(name.lastIndexOf('.') + 1)))].sort();
    const broadGlob = extensions.length > 1 ? `*.{${extensions.join(',')}}` : `*.${extensions[0]}`;
    const affixes =
      new Set(names).size === 1 ? names.slice(0, 1) : [findCommonWords(names, false), findCommonWords(names, true)];
    const narrowGlob = affixes.map(escapeGlob).join('*');
    const globs = [
      ...(CRD_DIRECTORY.test(directory) ? [broadGlob] : []),
      ...(names.length > 1 ? [narrowGlob, broadGlob] : []),
    ];
    return globs
      .filter((glob) => glob !== '*')
      .map((glob) => (directoryGlob === '.' ? glob : `${directoryGlob}/${glob}`))
      .find((glob) => {
        const matches = createGlobMatcher(glob);
        return paths.every(matches) && !forbiddenByDirectory.get(directory)?.some(matches);
      });
  };
  const pathsByParent = Map.groupBy(selectedPaths.toSorted(), (path) => posix.dirname(posix.dirname(path)));
  return [...pathsByParent].flatMap(([parent, paths]) => {
    const pathsByDirectory = Map.groupBy(paths, (path) => posix.dirname(path));
    const hasManyDirectories = parent !== '.' && pathsByDirectory.size > 2;
    const parentGlob = hasManyDirectories && findGlob(`${parent}/*`, `${escapeGlob(parent)}/*`, paths);
    if (parentGlob) return parentGlob;
    return [...pathsByDirectory].flatMap(
      ([directory, siblings]) => findGlob(directory, escapeGlob(directory), siblings) ?? siblings,
    );
  });
}
