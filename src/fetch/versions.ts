/** Selects a version among git tags, GitHub releases or chart versions. */

import semver from 'semver';
import { compareStrings } from '../core/json.ts';
import { SchemacatError } from '../core/problem.ts';
import { formatTruncatedList } from '../core/text.ts';
import { createGlobMatcher } from '../io/glob.ts';

/** With neither property, the newest stable version is selected. */
export interface VersionConstraint {
  /** A glob that the tag must match. */
  tags?: string;
  /** An exact version or a semver range. */
  version?: string;
}

export interface VersionHistory {
  /** The version that the catalog holds from the same location, even if the source's settings have changed. */
  lastVersion?: string;
  /** Called with every version that upstream lists. */
  onVersions?(names: readonly string[]): void;
}

const VERSION_PATTERN = /(\d+)\.(\d+)(?:\.(\d+))?([-+][\w.+-]*)?$/.source;

const ANY_PREFIX = '(?:^|[-_/v])';

/** Parses the version that follows the regular expression `prefix` in `tag`. Also accepts `v1.2` and `2024.01.5`. */
function parseTagVersion(tag: string, prefix: string): semver.SemVer | null {
  const [, major, minor, patch = '0', suffix = ''] = new RegExp(prefix + VERSION_PATTERN).exec(tag) ?? [];
  return major ? semver.parse(`${major}.${minor}.${patch}${suffix}`, { loose: true }) : null;
}

/** Returns true if `tag` has a higher version than `otherTag`, and false if either contains no version. */
export function isNewerVersion(tag: string, otherTag: string): boolean {
  const version = parseTagVersion(tag, ANY_PREFIX);
  const otherVersion = parseTagVersion(otherTag, ANY_PREFIX);
  return Boolean(version && otherVersion && version.compare(otherVersion) > 0);
}

/** Parses the version at the end of a tag that has already been selected, whatever its prefix. */
const parseSelectedTag = (tag: string): semver.SemVer | null => parseTagVersion(tag, `(?:${ANY_PREFIX}|\\D)`);

/** Returns true if the version in `tag` is in `range`. A prerelease counts as the release that it precedes. */
export function satisfiesRange(tag: string, range: string): boolean {
  const version = parseSelectedTag(tag);
  return (
    version !== null && semver.satisfies(`${version.major}.${version.minor}.${version.patch}`, range, { loose: true })
  );
}

function findNewestTag(names: readonly string[], { tags, version: range }: VersionConstraint): string | undefined {
  const matchingNames = tags === undefined ? names : names.filter(createGlobMatcher(tags));
  const exactMatch = matchingNames.find((name) => name === (range ?? tags));
  if (exactMatch) return exactMatch;

  const parseVersions = (prefix: string, offset: number): [string, semver.SemVer][] =>
    matchingNames.flatMap((name) => {
      const version = parseTagVersion(name.slice(offset), prefix);
      return version ? [[name, version]] : [];
    });
  // Prefer tags whose version starts at the glob's first wildcard, so that `v*` selects `v1.2.3` over `vault-2.0.0`.
  let versions = parseVersions('^v?', tags?.search(/[*?[{]|$/) ?? 0);
  if (versions.length === 0 && tags !== undefined) versions = parseVersions(ANY_PREFIX, 0);
  const [newest] = versions
    .filter(([, version]) => semver.satisfies(version, range ?? '*', { loose: true }))
    .sort(([nameA, versionA], [nameB, versionB]) => versionB.compare(versionA) || compareStrings(nameB, nameA));
  return newest?.[0];
}

/**
 * Returns the newest of `names` that satisfies `constraint`. `description` is the plural noun for `names` in errors.
 * Throws instead of downgrading if `history.lastVersion` satisfies `constraint` but upstream no longer lists it.
 */
export function selectTag(
  names: readonly string[],
  constraint: VersionConstraint,
  description: string,
  { lastVersion, onVersions }: VersionHistory = {},
): string {
  onVersions?.(names);
  const newest = findNewestTag(names, constraint);
  if (!newest) {
    const { tags, version: range } = constraint;
    const expected = `${range ? `version in ${range}` : 'stable version'}${tags ? ` that matches ${tags}` : ''}`;
    const available = formatTruncatedList(names.toReversed(), 5) || 'none';
    throw new SchemacatError('source', `no ${expected} among the ${description}: found ${available}`);
  }
  if (
    lastVersion &&
    isNewerVersion(lastVersion, newest) &&
    findNewestTag([newest, lastVersion], constraint) === lastVersion
  ) {
    const remedy = `to downgrade to ${newest}, set \`version\` to a range that excludes ${lastVersion}`;
    throw new SchemacatError(
      'source',
      `the catalog has ${lastVersion}, which is no longer among the ${description}; ${remedy}`,
    );
  }
  return newest;
}

export const isExactVersion = (version: string | undefined): boolean =>
  /^=?v?\d+\.\d+\.\d+([-+]\S*)?$/.test(version ?? '');

/**
 * Returns the newest `count` minor versions that have a release satisfying `constraint`. Each `range` is the
 * intersection of `constraint.version` with that minor version.
 */
export function listLatestMinors(
  names: readonly string[],
  constraint: VersionConstraint,
  count: number,
): { name: string; range: string }[] {
  const ranges = (semver.validRange(constraint.version ?? '*', { loose: true }) ?? '*').split('||');
  const intersectRange = (bound: string): string =>
    ranges.map((range) => `${range} ${bound}`.replace(/^\* /, '')).join(' || ');
  const minors: { name: string; range: string }[] = [];
  for (let bound = '*'; minors.length < count;) {
    const tag = findNewestTag(names, { ...constraint, version: intersectRange(bound) });
    const newest = parseSelectedTag(tag ?? '');
    if (!newest) break;
    const name = `${newest.major}.${newest.minor}`;
    minors.push({ name, range: intersectRange(`~${name}`) });
    bound = `<${name}.0-0`;
  }
  return minors;
}
