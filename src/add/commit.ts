/** Finds the `paths`, `values` and `groups` that read a project's own CRDs from one commit. */

import { join, posix } from 'node:path';
import type { JsonObject } from '../core/json.ts';
import { formatTruncatedList } from '../core/text.ts';
import type { FetchContext } from '../fetch/context.ts';
import { iterateAncestors } from '../io/files.ts';
import { readInput } from '../load/input.ts';
import { CHART_FILE } from '../render/helm/local-chart.ts';
import { findChartValues } from './chart.ts';
import { listGroups } from './entry.ts';
import { createPathPatterns, getKindKey, isSecondaryPath, selectFiles } from './file-selection.ts';
import { createGroupPatterns, describeCopiedGroups, selectOwnGroups } from './own-groups.ts';
import { type Scan, type ScannedFile, scanCommit } from './scan.ts';

export interface Repository {
  url: string;
  /** The owner and name, such as `cert-manager/trust-manager`. */
  projectPath: string;
  /** The file or directory to search, or `.`. */
  scope: string;
}

/** A commit that has been fetched into the git repository `directory`. */
export interface FetchedCommit {
  directory: string;
  commit: string;
  /** The tag or branch. */
  ref: string;
}

export interface CommitDiscovery {
  paths: string[];
  values?: JsonObject;
  groups: string[];
  /** The `group/Kind` of each kind that the settings give. It is empty if no CRD was found. */
  kinds: Set<string>;
  notes: string[];
}

const isTemplatePath = (path: string): boolean => /(^|\/)templates\//.test(path);

function selectPlainFiles(scan: Scan, candidates: ScannedFile[], groups: string[]): CommitDiscovery {
  const filterOwn = (files: ScannedFile[]): ScannedFile[] =>
    files
      .map((file) => ({ ...file, definitions: file.definitions.filter(({ group }) => groups.includes(group)) }))
      .filter(({ definitions, error }) => error || definitions.length > 0);
  const selected = selectFiles(filterOwn(candidates));
  const selectedPaths = new Set(selected.map(({ path }) => path));
  const forbiddenPaths = filterOwn(scan.files).flatMap(({ path }) => (selectedPaths.has(path) ? [] : path));
  // Any file in a chart's templates can be unparsable.
  const templatePaths = scan.documentPaths.filter((path) => isTemplatePath(path) && !selectedPaths.has(path));
  const definitions = selected.flatMap((file) => file.definitions);
  return {
    paths: createPathPatterns([...selectedPaths], [...forbiddenPaths, ...templatePaths]),
    groups: listGroups(definitions),
    kinds: new Set(definitions.map(getKindKey)),
    notes: [],
  };
}

/** Maps the directory of each chart that has CRDs among its templates to their count. */
function countTemplatedCrds({ files, documentPaths }: Scan): Map<string, number> {
  const charts = new Set(
    documentPaths.filter((path) => posix.basename(path) === CHART_FILE).map((path) => posix.dirname(path)),
  );
  const counts = new Map<string, number>();
  for (const { path, unloadedCrdCount } of files) {
    if (!unloadedCrdCount || !isTemplatePath(path) || isSecondaryPath(path)) continue;
    const chart = iterateAncestors(path).find((ancestor) => charts.has(ancestor));
    if (chart) counts.set(chart, (counts.get(chart) ?? 0) + unloadedCrdCount);
  }
  return counts;
}

async function selectCharts(
  scan: Scan,
  { url, projectPath }: Repository,
  { directory, ref }: FetchedCommit,
  context: FetchContext,
): Promise<CommitDiscovery> {
  const result: CommitDiscovery = { paths: [], groups: [], kinds: new Set(), notes: [] };
  const renderings = [];
  for (const chart of countTemplatedCrds(scan).keys()) {
    const valuesPath = posix.join(chart, 'values.yaml');
    const valuesInput = { name: valuesPath, content: { path: join(directory, valuesPath) } };
    const valuesText = scan.documentPaths.includes(valuesPath) ? readInput(valuesInput).text : '';
    const { values, trial } = await findChartValues({ git: url, ref, paths: [chart] }, valuesText, context);
    if (trial.problems[0]) result.notes.push(`the chart ${chart} is omitted: ${trial.problems[0].message}`);
    else renderings.push({ chart, values, schemas: trial.schemas });
  }
  const renderedGroups = listGroups(renderings.flatMap(({ schemas }) => schemas));
  const ownGroups = selectOwnGroups(renderedGroups, scan.declaredGroups, projectPath);
  for (const { chart, values, schemas } of renderings.sort((a, b) => b.schemas.length - a.schemas.length)) {
    const ownSchemas = schemas.filter(({ group }) => ownGroups.includes(group));
    const kinds = new Set(ownSchemas.map(getKindKey));
    if (kinds.size === 0 || !kinds.isDisjointFrom(result.kinds)) continue;
    result.paths.push(chart);
    result.kinds = result.kinds.union(kinds);
    result.groups = [...new Set([...result.groups, ...listGroups(ownSchemas)])].sort();
    if (values) result.values = { ...values, ...result.values };
  }
  return result;
}

/** Prefers plain files to charts, which need `helm`, and both to the files in examples and past releases. */
export async function discoverCommit(
  repository: Repository,
  fetched: FetchedCommit,
  context: FetchContext,
): Promise<CommitDiscovery> {
  const scan = await scanCommit(fetched.commit, repository.scope, { cwd: fetched.directory, signal: context.signal });
  const loadable = scan.files.filter(({ error }) => !error);
  const primary = loadable.filter(({ path }) => !isSecondaryPath(path));
  const getGroups = (files: ScannedFile[]): string[] => listGroups(files.flatMap(({ definitions }) => definitions));
  const getOwnGroups = (groups: string[]): string[] =>
    selectOwnGroups(groups, scan.declaredGroups, repository.projectPath);
  const hasDeclaredGroup = ({ groups }: CommitDiscovery): boolean =>
    groups.some((group) => scan.declaredGroups.has(group));
  const notes: string[] = [];

  let result = selectPlainFiles(scan, primary, getOwnGroups(getGroups(primary)));
  if (!hasDeclaredGroup(result) || Math.max(...countTemplatedCrds(scan).values()) > result.kinds.size) {
    const fromCharts = await selectCharts(scan, repository, fetched, context);
    const ownGroups = getOwnGroups([...result.groups, ...fromCharts.groups]);
    const hasMoreKinds = fromCharts.kinds.size > result.kinds.size && fromCharts.kinds.isSupersetOf(result.kinds);
    if (hasMoreKinds || !result.groups.some((group) => ownGroups.includes(group))) result = fromCharts;
    notes.push(...fromCharts.notes);
  }
  if (!hasDeclaredGroup(result)) {
    const fromAllFiles = selectPlainFiles(scan, loadable, getOwnGroups(getGroups(loadable)));
    if (result.kinds.size === 0 || hasDeclaredGroup(fromAllFiles)) result = fromAllFiles;
  }

  const omittedKinds = primary
    .flatMap(({ definitions }) => definitions.filter(({ group }) => result.groups.includes(group)).map(getKindKey))
    .filter((kind) => !result.kinds.has(kind));
  if (omittedKinds.length > 0) {
    const kindList = formatTruncatedList([...new Set(omittedKinds)], 5);
    notes.push(`\`paths\` omits ${kindList}, whose files conflict with the selected ones`);
  }
  const unloadable = scan.files.filter(({ path, error }) => error && result.kinds.size === 0 && /crd/i.test(path));
  notes.push(...unloadable.slice(0, 3).map(({ error }) => String(error)));
  const copiedGroups = getGroups(primary).filter((group) => !result.groups.includes(group));
  return {
    ...result,
    groups: createGroupPatterns(result.groups, copiedGroups),
    notes: [...notes, ...describeCopiedGroups(copiedGroups)],
  };
}
