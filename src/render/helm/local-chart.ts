/** A chart in a directory of a repository. */

import { copyFileSync, mkdirSync, mkdtempSync, readFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { asList, asObject, getString } from '../../core/json.ts';
import { LIMITS } from '../../core/limits.ts';
import { type LocatedValue, selectItems } from '../../core/resource/origin.ts';
import { readDocuments } from '../../core/yaml/documents.ts';
import { isInside, tryRealPath, walkFiles, writeFile } from '../../io/files.ts';
import { createGlobMatcher } from '../../io/glob.ts';
import { redactUrl } from '../../io/redact.ts';
import { readInput } from '../../load/input.ts';
import { type RenderContext, requireFetcher } from '../context.ts';
import type { ConfinedDirectory } from '../directory.ts';
import { RenderError, type RenderFailure, toRenderFailure } from '../errors.ts';
import { readArchive } from './archive.ts';

export const CHART_FILE = 'Chart.yaml';
/** A chart of `apiVersion: v1` lists its dependencies in the second. */
export const DEPENDENCY_FILES: readonly string[] = [CHART_FILE, 'requirements.yaml'];
const LOCK_FILES = ['Chart.lock', 'requirements.lock'];

const SUBCHART_ENTRY = /^(charts\/[^/]+\/)*charts\/[^/]+(\/Chart\.yaml|\.tgz)$/;
const SETTINGS_ENTRY =
  /^(charts\/[^/]+\/)*((Chart|requirements)\.(yaml|lock)|values\.yaml|values\.schema\.json|charts\/[^/]+\.tgz)$/;
export const TEMPLATE_ENTRY: RegExp = /^(charts\/[^/]+\/)*(templates|crds)\//;

/** A dependency that has to be downloaded. */
interface RemoteDependency {
  /** The path, within the top chart, of the chart that declares it. */
  prefix: string;
  name: string;
  repository: string;
  version: string | undefined;
  field: LocatedValue;
}

export interface ChartContents {
  /** The real path of each file, by its path in the chart. */
  files: Map<string, string>;
  remoteDependencies: RemoteDependency[];
}

function listDependencies(
  directory: ConfinedDirectory,
  chartPath: string,
  fileNames: readonly string[],
): LocatedValue[] {
  return fileNames
    .flatMap((name) => directory.findPath(chartPath, name) ?? [])
    .flatMap((path) => directory.readDocuments(path).slice(0, 1))
    .flatMap((document) => selectItems(document, 'dependencies'));
}

export function readChartName(directory: ConfinedDirectory, chartFile: string | undefined): string | undefined {
  return chartFile && getString(directory.readDocuments(chartFile)[0]?.value, 'name');
}

/** Returns the path, such as `charts/vendored/`, of the subchart that the chart at `prefix` calls `alias`. */
export function findSubchartPrefix(
  directory: ConfinedDirectory,
  { files }: ChartContents,
  prefix: string,
  alias: string,
): string | undefined {
  const dependencies = listDependencies(directory, dirname(files.get(prefix + CHART_FILE) ?? ''), DEPENDENCY_FILES);
  const name = getString(dependencies.find(({ value }) => getString(value, 'alias') === alias)?.value, 'name') ?? alias;
  const pattern = new RegExp(`^${RegExp.escape(prefix)}charts/[^/]+/Chart\\.yaml$`);
  const match = files.entries().find(([entry, path]) => pattern.test(entry) && readChartName(directory, path) === name);
  return match?.[0].slice(0, -CHART_FILE.length);
}

/** Lists the files of the chart at `path`. A `file://` dependency goes under `charts/`, as with `helm dependency build`. */
export function listChartContents(
  directory: ConfinedDirectory,
  path: string,
  isExcluded?: (path: string) => boolean,
): ChartContents {
  const contents: ChartContents = { files: new Map(), remoteDependencies: [] };
  const requireInside = (linkPath: string, target = tryRealPath(linkPath), field?: LocatedValue): string => {
    if (target !== undefined && isInside(directory.root, target)) return target;
    const message = `the chart needs ${directory.formatPath(linkPath)}, which is not inside ${directory.label}`;
    throw new RenderError('invalid', message, { field });
  };
  let subchartCount = 0;
  const charts = [{ prefix: '', chartPath: requireInside(path) }];
  for (const { prefix, chartPath } of charts) {
    const entries = walkFiles(chartPath, {
      shouldFollowLink: (entry, target) => Boolean(requireInside(join(chartPath, entry), target)),
    }).filter((entry) => !isExcluded?.(join(chartPath, entry)));
    // helm identifies a subchart by the name in its Chart.yaml, and ignores a directory that starts with `_` or `.`.
    const vendoredNames = entries
      .filter((entry) => /^charts\/[^/_.][^/]*\/Chart\.yaml$/.test(entry))
      .map((entry) => readChartName(directory, requireInside(join(chartPath, entry))));
    const archives = entries.filter((entry) => /^charts\/[^/]+\.tgz$/.test(entry));
    for (const entry of entries) contents.files.set(prefix + entry, requireInside(join(chartPath, entry)));
    subchartCount += entries.filter((entry) => SUBCHART_ENTRY.test(entry)).length;
    const lockedDependencies = listDependencies(directory, chartPath, LOCK_FILES).map(({ value }) => asObject(value));
    for (const field of listDependencies(directory, chartPath, DEPENDENCY_FILES)) {
      const dependency = asObject(field.value);
      const name = String(dependency.name).replace(/[^\w.-]|^\./g, '-');
      const repository = getString(dependency, 'repository') ?? '';
      const { version } = lockedDependencies.find((locked) => locked.name === dependency.name) ?? dependency;
      const archivePattern = new RegExp(`^charts/${RegExp.escape(name)}(-v?\\d.*)?\\.tgz$`);
      if (vendoredNames.includes(String(dependency.name)) || archives.some((entry) => archivePattern.test(entry)))
        continue;
      // Only helm can tell whether an archive of another name is this dependency.
      if (repository === '' && archives.length > 0) continue;
      subchartCount++;
      if (repository.startsWith('file://')) {
        const subchartPath = join(chartPath, repository.slice('file://'.length));
        charts.push({ prefix: `${prefix}charts/${name}/`, chartPath: requireInside(subchartPath, undefined, field) });
      } else if (repository === '') {
        throw new RenderError('invalid', `the dependency ${name} has no repository, and is not in charts/`, { field });
      } else
        contents.remoteDependencies.push({
          prefix,
          name,
          repository,
          version: version ? String(version) : undefined,
          field,
        });
    }
    if (subchartCount > LIMITS.subcharts)
      throw new RenderError('limit', `the chart has more than the limit of ${LIMITS.subcharts} subcharts`);
  }
  return contents;
}

/**
 * Returns the real paths of the files, other than templates, that helm reads: the settings, and those that a template
 * names in a `.Files` call. `possibleFiles` are the others that a template could read through a computed name.
 */
export function listReadFiles({ files }: ChartContents): Record<'readFiles' | 'possibleFiles', string[]> {
  const filesCalls = [...files]
    .filter(([entry]) => /(^|\/)templates\//.test(entry))
    .flatMap(([entry, path]) => {
      const prefix = TEMPLATE_ENTRY.exec(entry)?.[0].replace(/templates\/$/, '') ?? '';
      return Array.from(readFileSync(path, 'utf8').matchAll(/\.Files\b.*/g), ([line]) => ({ prefix, line }));
    });
  const globs = filesCalls.flatMap(({ prefix, line }) =>
    Array.from(line.matchAll(/"([\w.-][\w./*%{},-]*)"/g), ([, name = '']) =>
      posix.join(prefix, name.replace(/%[sv]/g, '*')),
    ),
  );
  const isNamed = createGlobMatcher(globs);
  const otherEntries = [...files].filter(([entry]) => !TEMPLATE_ENTRY.test(entry));
  const { read = [], other = [] } = Object.groupBy(otherEntries, ([entry]) =>
    SETTINGS_ENTRY.test(entry) || isNamed(entry) ? 'read' : 'other',
  );
  return {
    readFiles: read.map(([, path]) => path),
    possibleFiles: filesCalls.length > 0 ? other.map(([, path]) => path) : [],
  };
}

/** Removes the dependency `name` from the copy of a chart at `chartPath`, so that helm renders the rest. */
function removeDependency(chartPath: string, name: string): void {
  for (const path of DEPENDENCY_FILES.flatMap((file) => tryRealPath(join(chartPath, file)) ?? [])) {
    const { text } = readInput({ name: path, content: { path } });
    const chart = asObject([...readDocuments(text, path)][0]?.value);
    const dependencies = asList(chart.dependencies).filter((dependency) => asObject(dependency).name !== name);
    // A version such as 1.10 must stay a string.
    const version = typeof chart.version === 'number' ? /^version:\s*([\d.]+)/m.exec(text)?.[1] : chart.version;
    writeFile(path, JSON.stringify({ ...chart, version, dependencies }));
  }
}

/** Returns true if an archive in `charts/` of the chart at `prefix` is the chart `name`, whatever its file is called. */
async function hasPackagedSubchart(files: ChartContents['files'], prefix: string, name: string): Promise<boolean> {
  for (const [entry, path] of files) {
    if (posix.dirname(entry) !== `${prefix}charts` || !entry.endsWith('.tgz')) continue;
    for (const [, content] of await readArchive(readFileSync(path), (file) => file === CHART_FILE)) {
      const [document] = readDocuments(new TextDecoder().decode(content), entry);
      if (getString(document?.value, 'name') === name) return true;
    }
  }
  return false;
}

/** Copies a chart, so that helm has no link to follow, and downloads its dependencies. One that fails is removed. */
export async function copyChart(
  { files, remoteDependencies }: ChartContents,
  context: RenderContext,
): Promise<{ path: string; failures: RenderFailure[] }> {
  const root = mkdtempSync(join(context.temporaryDirectory, 'chart-'));
  const addFile = (source: string, entry: string): void => {
    mkdirSync(dirname(join(root, entry)), { recursive: true });
    copyFileSync(source, join(root, entry));
  };
  for (const [entry, source] of files) addFile(source, entry);
  const failures = await Promise.all(
    remoteDependencies.map(async ({ prefix, name, repository, version, field }, index) => {
      try {
        if (await hasPackagedSubchart(files, prefix, name)) return [];
        const fetcher = requireFetcher(context, 'remote-chart', `the chart ${name} of ${redactUrl(repository)}`);
        addFile(await fetcher.fetchChart({ repository, chart: name, version }), `${prefix}charts/${name}-${index}.tgz`);
        return [];
      } catch (error) {
        removeDependency(join(root, prefix), name);
        return toRenderFailure(error, field);
      }
    }),
  );
  return { path: root, failures: failures.flat() };
}
