import { memoizeByString } from '../memo.ts';

/** Lists of case-insensitive patterns in which `*` is a wildcard. The core group is `core` or `""`. */
export interface KindFilter {
  groups?: string[];
  kinds?: string[];
  /** Such as `v1` or `apps/v1`. */
  versions?: string[];
}

const compileGlob = memoizeByString(
  (pattern) => new RegExp(`^${pattern.split('*').map(RegExp.escape).join('.*')}$`, 'i'),
);

function matchesAny(patterns: string[] | undefined, ...aliases: string[]): boolean {
  return !patterns || patterns.some((pattern) => aliases.some((alias) => compileGlob(pattern).test(alias)));
}

/** Returns true if `pattern`, such as `Secret`, `*.example.com` or `apps/Deployment`, matches the kind or its group. */
export function matchesKindPattern(pattern: string, { group, kind }: { group: string; kind: string }): boolean {
  return matchesAny([pattern], kind, group || 'core', `${group || 'core'}/${kind}`);
}

/** If `id.version` is undefined, `filter.versions` is ignored. */
export function matchesKindFilter(filter: KindFilter, id: { group: string; kind: string; version?: string }): boolean {
  const { group, kind, version } = id;
  const matchesVersion = version === undefined || matchesAny(filter.versions, version, `${group}/${version}`);
  return matchesAny(filter.groups, group, group || 'core') && matchesAny(filter.kinds, kind) && matchesVersion;
}
