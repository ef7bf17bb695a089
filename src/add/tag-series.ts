/** Groups a repository's tags by the prefix of their version, as in `v1.2.3` and `chart-0.4.0`. */

import { compareStrings } from '../core/json.ts';
import { selectTag } from '../fetch/versions.ts';

export interface TagSeries {
  prefix: string;
  /** The value for `tags`. */
  glob: string;
  newestTag: string;
}

const STABLE_TAG = /^(|v|[\w./-]*[-_/]v?)\d+\.\d+(?:\.\d+)?$/;

/** Returns the lowest rank for the series that is most likely to version the repository's CRDs. */
function getSeriesRank(prefix: string, repositoryName: string): number {
  const component = prefix.replace(/[-_/]?v?$/, '');
  if (component === '') return 0;
  if (component === repositoryName || component === 'release') return 1;
  return /crd|operator|controller/.test(component) ? 2 : 3;
}

/** Returns each series that has a stable version, ordered by rank and then by descending tag count. */
export function listTagSeries(tags: readonly string[], repositoryName: string): TagSeries[] {
  const tagsByPrefix = Map.groupBy(tags, (tag) => STABLE_TAG.exec(tag)?.[1]);
  return (
    [...tagsByPrefix]
      // A prefix that has a version itself comes from a prerelease, such as `v1.0.0-rc-1.2`.
      .flatMap(([prefix, names]) => (prefix === undefined || /\d\.\d/.test(prefix) ? [] : { prefix, names }))
      .sort(
        (a, b) =>
          getSeriesRank(a.prefix, repositoryName) - getSeriesRank(b.prefix, repositoryName) ||
          b.names.length - a.names.length ||
          compareStrings(a.prefix, b.prefix),
      )
      .map(({ prefix, names }) => {
        const glob = prefix.endsWith('v') ? `${prefix}*` : `${prefix}[0-9]*`;
        return { prefix, glob, newestTag: selectTag(names, { tags: glob }, 'tags') };
      })
  );
}

/** Returns true if `series` versions the directory that contains all of `paths`, as `operator/v*` does `operator/`. */
export function isComponentSeries({ prefix }: TagSeries, paths: readonly string[]): boolean {
  const directory = `${prefix.replace(/[-_/]v?$/, '')}/`;
  return paths.every((path) => path.startsWith(directory));
}
