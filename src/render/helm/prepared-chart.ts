/** Puts a chart, local or remote, packaged or not, in a temporary directory for helm to read. */

import { join } from 'node:path';
import type { Json } from '../../core/json.ts';
import { SchemacatError } from '../../core/problem.ts';
import type { LocatedValue } from '../../core/resource/origin.ts';
import { replaceCiphertext } from '../../core/resource/sops.ts';
import type { ChartRequest } from '../../fetch/fetcher.ts';
import { readFile, walkFiles, writeFile } from '../../io/files.ts';
import { redactUrl } from '../../io/redact.ts';
import { type RenderContext, requireFetcher, requireKnownLocation } from '../context.ts';
import { ConfinedDirectory, type ConfinedPath, isDirectory } from '../directory.ts';
import { createRenderResult, type RenderResult } from '../result.ts';
import { extractChart } from './archive.ts';
import {
  CHART_FILE,
  type ChartContents,
  copyChart,
  findSubchartPrefix,
  listChartContents,
  listReadFiles,
  readChartName,
  TEMPLATE_ENTRY,
} from './local-chart.ts';
import { mergeValues, setValue, type ValuesLayer } from './values.ts';

export const VALUES_FILE = 'values.yaml';

/** A chart, with the changes that its deployer makes to it. */
export interface ChartSource {
  /** A directory, an archive, or a download. */
  chart: ConfinedPath | ChartRequest;
  /** Returns true if the deployer does not get the file at the real `path`. */
  isExcluded?(path: string): boolean;
  /** Returns the layers that replace the chart's values.yaml. `chart` is its directory, extracted if necessary. */
  readDefaultValues?(chart: ConfinedPath): ValuesLayer[];
  /** The values of Secrets that were substituted into the deployer resource or its source, unlike those in its values. */
  substitutedSecrets?: readonly string[];
  /** Replaces the build metadata of the chart's version, the part after `+`. */
  versionMetadata?: string;
}

export interface Template {
  /** Absent for a template of a packaged subchart. */
  file?: ConfinedPath;
  /** The path, in the values of the release, of the template's `.Values`. */
  valuesPath: string[];
  /** The defaults of its subchart and of each chart above it, in ascending order of precedence. */
  defaultValues: LocatedValue[];
}

export interface PreparedChart {
  /** The directory that helm reads. */
  path: string;
  /** As in its Chart.yaml. */
  readName(): string | undefined;
  /** Has no resources yet. */
  result: RenderResult;
  /** Its values.yaml, or what replaces that. */
  defaultValues: LocatedValue[];
  /** Its files are not those of a repository. */
  isExtracted: boolean;
  /** Returns a template by its name in helm's output, such as `web/charts/cache/templates/service.yaml`. */
  findTemplate(name: string): Template;
}

interface OpenedChart extends Pick<PreparedChart, 'path' | 'result' | 'isExtracted'> {
  location: ConfinedPath;
  contents: ChartContents;
}

async function openArchive(archivePath: string, referrer: LocatedValue, context: RenderContext): Promise<OpenedChart> {
  const extractedPath = await extractChart(archivePath, context.temporaryDirectory);
  const directory = new ConfinedDirectory(extractedPath, { label: 'the chart', referrer });
  const path = directory.root;
  const files = new Map(walkFiles(path).map((entry) => [entry, join(path, entry)]));
  const contents = { files, remoteDependencies: [] };
  return { path, result: createRenderResult(), isExtracted: true, location: { directory, path }, contents };
}

/** Returns the values of a chart's file. helm reports a syntax error itself, but it has no limit on aliases. */
function readChartValues(directory: ConfinedDirectory, path: string | undefined): LocatedValue[] {
  try {
    return path ? directory.readDocuments(path) : [];
  } catch (error) {
    if (error instanceof SchemacatError && error.code !== 'limit') return [];
    throw error;
  }
}

const listTemplates = ({ files }: ChartContents): string[] =>
  [...files].filter(([entry]) => TEMPLATE_ENTRY.test(entry)).map(([, path]) => path);

/**
 * Returns a result with only the chart's files, if `context` allows the rendering to be deferred. A download or an
 * archive may contain anything, and values may contain whole objects, so these are never deferred.
 */
export function deferChart(
  { chart, isExcluded, readDefaultValues }: ChartSource,
  values: ValuesLayer[],
  { canDefer, fetcher }: RenderContext,
): RenderResult | undefined {
  if (!canDefer || readDefaultValues || !('directory' in chart) || !isDirectory(chart.path)) return undefined;
  const contents = listChartContents(chart.directory, chart.path, isExcluded);
  const hasHiddenContent =
    contents.files.keys().some((entry) => entry.endsWith('.tgz')) ||
    (fetcher && contents.remoteDependencies.length > 0);
  if (hasHiddenContent || values.some(({ value }) => JSON.stringify(value).includes('apiVersion'))) return undefined;
  const { readFiles, possibleFiles } = listReadFiles(contents);
  const inputFiles = [...readFiles, ...listTemplates(contents)];
  return canDefer([...inputFiles, ...possibleFiles])
    ? createRenderResult({ inputFiles, dependencies: possibleFiles, isDeferred: true })
    : undefined;
}

/** Returns the path of the archive. Throws a `RenderError` without `--fetch`. */
export function downloadChart(
  request: ChartRequest,
  substitutedSecrets: ChartSource['substitutedSecrets'],
  context: RenderContext,
): Promise<string> {
  const { repository, chart, version } = request;
  const description = ['the chart', chart && `${chart} of`, redactUrl(repository)].filter(Boolean).join(' ');
  requireKnownLocation(description, [repository, chart, version], substitutedSecrets);
  return requireFetcher(context, 'remote-chart', description).fetchChart(request);
}

async function openChart(source: ChartSource, referrer: LocatedValue, context: RenderContext): Promise<OpenedChart> {
  const { chart, isExcluded } = source;
  if (!('directory' in chart))
    return openArchive(await downloadChart(chart, source.substitutedSecrets, context), referrer, context);
  if (!isDirectory(chart.path)) {
    const opened = await openArchive(chart.path, referrer, context);
    return { ...opened, result: createRenderResult({ inputFiles: [chart.path] }) };
  }
  const contents = listChartContents(chart.directory, chart.path, isExcluded);
  // This applies the limit on aliases to each values.yaml, before helm expands them.
  for (const [entry, path] of contents.files)
    if (/^(charts\/[^/]+\/)*values\.yaml$/.test(entry)) chart.directory.readDocuments(path);
  const { path, failures } = await copyChart(contents, context);
  const { readFiles, possibleFiles } = listReadFiles(contents);
  const result = createRenderResult({
    inputFiles: readFiles,
    dependencies: [...listTemplates(contents), ...possibleFiles],
    failures,
  });
  return { path, result, isExtracted: false, location: chart, contents };
}

function setVersionMetadata(chartPath: string, metadata: string): void {
  const path = join(chartPath, CHART_FILE);
  const text = readFile(path).toString();
  writeFile(path, text.replace(/^(version:\s*["']?[^\s"'+]+)(\+[^\s"']*)?/m, `$1+${metadata}`));
}

/** Returns the defaults of a subchart as values of the release, in which they are at `path`. */
function nestValues(source: LocatedValue, path: string[]): LocatedValue {
  const value: Json = setValue({}, path, source.value);
  return { value, origin: { type: 'edited', base: source, edits: [{ path, source }] }, originPath: [] };
}

/** A file of a downloaded or packaged chart is located at `referrer`. */
export async function prepareChart(
  source: ChartSource,
  referrer: LocatedValue,
  context: RenderContext,
): Promise<PreparedChart> {
  const { location, contents, ...chart } = await openChart(source, referrer, context);
  const { directory } = location;
  const replacedValues = source.readDefaultValues?.(location);
  if (replacedValues) {
    writeFile(join(chart.path, VALUES_FILE), JSON.stringify(replaceCiphertext(mergeValues(replacedValues))));
    chart.result.inputFiles.push(...replacedValues.flatMap(({ filePath }) => filePath ?? []));
  }
  if (source.versionMetadata && contents.files.has(CHART_FILE)) setVersionMetadata(chart.path, source.versionMetadata);

  const topDefaults = replacedValues ?? readChartValues(directory, contents.files.get(VALUES_FILE));
  const findTemplate = (name: string): Template => {
    const [, subcharts = '', entry = ''] = /^[^/]*\/((?:charts\/[^/]+\/)*)(.*)/.exec(name) ?? [];
    const valuesPath = subcharts.split('/').filter((_, index) => index % 2 === 1);
    const defaultValues: LocatedValue[] = [...topDefaults];
    let prefix: string | undefined = '';
    for (const [index, alias] of valuesPath.entries()) {
      prefix = findSubchartPrefix(directory, contents, prefix, alias);
      if (prefix === undefined) return { valuesPath, defaultValues };
      const layers = readChartValues(directory, contents.files.get(prefix + VALUES_FILE));
      defaultValues.unshift(...layers.map((layer) => nestValues(layer, valuesPath.slice(0, index + 1))));
    }
    const path = contents.files.get(prefix + entry);
    return { file: path ? { directory, path } : undefined, valuesPath, defaultValues };
  };
  return {
    ...chart,
    defaultValues: topDefaults,
    findTemplate,
    readName: () => readChartName(directory, contents.files.get(CHART_FILE)),
  };
}
