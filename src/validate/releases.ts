/** Validates the same inputs against several Kubernetes releases, and merges the results. */

import {
  type CheckedManifest,
  compareLocations,
  createResult,
  type Finding,
  recordManifest,
  type ValidateResult,
} from '../core/manifest/result.ts';
import type { Problem } from '../core/problem.ts';
import type { ValidateOptions } from './options.ts';

/** From best to worst. A manifest has the worst status that any release gives it. */
const STATUSES: CheckedManifest['status'][] = ['valid', 'partial', 'skipped', 'invalid'];

/** Groups the entries that the lists have in common. The nth entry of a key in one list pairs with the nth in another. */
function pairEntries<Entry>(lists: Map<string, Entry[]>, getKey: (entry: Entry) => unknown[]): Map<string, Entry>[] {
  const groups = new Map<string, Map<string, Entry>>();
  for (const [release, entries] of lists) {
    const useCounts = new Map<string, number>();
    for (const entry of entries) {
      const key = JSON.stringify(getKey(entry));
      useCounts.set(key, (useCounts.get(key) ?? 0) + 1);
      groups.getOrInsert(`${key}${useCounts.get(key)}`, new Map()).set(release, entry);
    }
  }
  return [...groups.values()];
}

/** Returns each distinct entry once. One that some releases lack names those that have it. */
function mergeEntries<Entry extends Problem | Finding<string>>(lists: Map<string, Entry[]>): Entry[] {
  const getKey = ({ file, line, column, resource, path, code, message }: Partial<Finding<string>>): unknown[] => [
    file,
    line,
    column,
    resource,
    path,
    code,
    message,
  ];
  return pairEntries(lists, getKey).map((group) => {
    const copies = [...group.values()];
    const roots = [...new Set(copies.flatMap((copy) => copy.roots ?? []))];
    const entry = { ...(copies[0] as Entry), ...(roots.length > 0 && { roots }) };
    if (group.size === lists.size) return entry;
    const kubernetes = [...group.keys()];
    return { ...entry, message: `${entry.message} (in Kubernetes ${kubernetes.join(', ')})`, kubernetes };
  });
}

/** `results` maps each release to its result, which must have `manifests`. */
function mergeResults(results: Map<string, ValidateResult>): ValidateResult {
  const selectLists = <Entry>(getList: (result: ValidateResult) => Entry[] | undefined): Map<string, Entry[]> =>
    new Map(results.entries().map(([release, result]) => [release, getList(result) ?? []]));
  const mergeFindings = <Code extends string>(getList: (result: ValidateResult) => Finding<Code>[]): Finding<Code>[] =>
    mergeEntries(selectLists(getList)).sort(compareLocations);
  const all = [...results.values()];
  const merged = createResult(true);
  const manifestLists = selectLists(({ manifests }) => manifests);
  for (const group of pairEntries(manifestLists, ({ file, resource, root }) => [file, resource, root])) {
    const worst = group
      .values()
      .reduce((left, right) => (STATUSES.indexOf(right.status) > STATUSES.indexOf(left.status) ? right : left));
    recordManifest(merged, worst);
  }
  const rootGroups = Map.groupBy(
    all.flatMap(({ roots = [] }) => roots),
    ({ name }) => name,
  );
  return {
    ...merged,
    valid: all.every(({ valid }) => valid),
    findings: mergeFindings(({ findings }) => findings),
    warnings: mergeFindings(({ warnings }) => warnings),
    unchecked: mergeFindings(({ unchecked }) => unchecked),
    problems: mergeEntries(selectLists(({ problems }) => problems)),
    notes: [...new Set(all.flatMap(({ notes }) => notes))].sort(),
    // The releases share most older entries, so their sum would overcount.
    older: all.flatMap(({ older }) => older ?? []).sort((left, right) => right.findings - left.findings)[0],
    roots: Array.from(rootGroups, ([name, copies]) => ({
      name,
      files: [...new Set(copies.flatMap(({ files }) => files))],
    })),
    // A file that a root reads for one release only is not ignored.
    ignored: pairEntries(
      selectLists(({ ignored }) => ignored),
      ({ file }) => [file],
    ).flatMap((group) => (group.size === results.size ? [...group.values()].slice(0, 1) : [])),
  };
}

/** Each release is rendered by itself, since a chart's output can depend on its capabilities. */
export async function validateReleases(
  releases: string[],
  options: ValidateOptions,
  validateRelease: (options: ValidateOptions) => Promise<ValidateResult>,
): Promise<ValidateResult> {
  const results = new Map<string, ValidateResult>();
  const getMinorVersion = (release: string): number => Number(release.split('.')[1]);
  for (const kubernetes of releases.toSorted((left, right) => getMinorVersion(left) - getMinorVersion(right))) {
    const onStatus = (status: string): void => options.onStatus?.(`Kubernetes ${kubernetes}: ${status}`);
    results.set(kubernetes, await validateRelease({ ...options, kubernetes, onStatus, listManifests: true }));
  }
  const { manifests, roots, ignored, older, ...result } = mergeResults(results);
  return {
    ...result,
    ...(older && { older }),
    ...(options.listManifests && { manifests }),
    ...(options.verbose && { roots, resources: manifests, ignored }),
  };
}
