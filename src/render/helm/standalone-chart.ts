/** Renders a chart that no deployer installs: with the files of `--values`, or else with each file of test values. */

import { readdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { isCrd } from '../../core/definition/crd.ts';
import { isZero } from '../../core/json.ts';
import { ignoreExpectedError } from '../../core/problem.ts';
import { parseSourceFile, type SourceFile, selectFileStart } from '../../core/resource/origin.ts';
import type { PartialReason } from '../../core/resource/resource.ts';
import { type ConfinedDirectory, type ConfinedPath, isDirectory } from '../directory.ts';
import type { ExpansionContext } from '../expander.ts';
import { captureFailure, mergeRenderResults, type RenderResult } from '../result.ts';
import type { TemplateOptions } from './cli.ts';
import { listChartContents, TEMPLATE_ENTRY } from './local-chart.ts';
import { type Release, renderRelease } from './release.ts';
import type { ValuesLayer } from './values.ts';

export interface ValuesFile {
  /** Its real path. */
  path: string;
  /** Follows the chart's name in the name of the root. */
  label: string;
  read(): SourceFile;
}

export interface ChartRendering {
  /** Absent for the chart's defaults. */
  label?: string;
  result: RenderResult;
}

const DEFAULTS_ALONE: PartialReason = {
  scope: 'values',
  message: 'the chart has test values in ci/, so its defaults alone need not be complete',
};

/** Lists the files that chart-testing installs the chart with. */
function listTestValues(directory: ConfinedDirectory, chartPath: string): ValuesFile[] {
  const testDirectory = directory.findPath(chartPath, 'ci');
  const names = testDirectory && isDirectory(testDirectory) ? readdirSync(testDirectory).sort() : [];
  return names.flatMap((name) => {
    const path = name.endsWith('-values.yaml') && directory.findPath(chartPath, `ci/${name}`);
    return path && !isDirectory(path) ? { path, label: `ci/${name}`, read: () => directory.readFile(path) } : [];
  });
}

/** Returns the release name and namespace that a template insists on, as in `if ne .Release.Namespace "auth"`. */
function findRequiredIdentity({ directory, path }: ConfinedPath): Pick<TemplateOptions, 'releaseName' | 'namespace'> {
  const templates = [...listChartContents(directory, path).files].filter(([entry]) => TEMPLATE_ENTRY.test(entry));
  const text = templates.map(([, file]) => directory.readFile(file).text).join();
  const findValue = (field: string): string | undefined =>
    new RegExp(`\\b(?:ne|not \\(eq) \\$?\\.Release\\.${field} "([a-z\\d][a-z\\d.-]*)"`).exec(text)?.[1];
  return { releaseName: findValue('Name'), namespace: findValue('Namespace') };
}

/** The installer chooses the name and the namespace, so a chart that fails with the defaults gets those that it requires. */
async function renderWithIdentity(
  release: Release & { chart: ConfinedPath },
  context: ExpansionContext,
): Promise<RenderResult> {
  const result = await renderRelease(release, context);
  // A failed rendering still has the chart's `crds/`.
  if (result.failures.length === 0 || !result.resources.every(({ value }) => isCrd(value))) return result;
  // If the chart's files cannot be read, `result` already has that failure.
  const identity = await ignoreExpectedError(Promise.try(findRequiredIdentity, release.chart));
  return identity?.releaseName || identity?.namespace ? renderRelease({ ...release, ...identity }, context) : result;
}

/** `filePath` is the real path of Chart.yaml. Without `valuesFiles`, it is rendered with its test values and its defaults. */
export async function renderStandaloneChart(
  filePath: string,
  valuesFiles: ValuesFile[] | undefined,
  context: ExpansionContext,
  isExcluded: (path: string) => boolean,
): Promise<ChartRendering[]> {
  const { repository: directory } = context;
  const chart = { directory, path: dirname(filePath) };
  const file = directory.formatPath(filePath);
  const field = selectFileStart({ name: file, text: '' });
  const owner = { name: `chart ${basename(chart.path)}`, field, file, filePath };
  const renderWithValues = (
    values: ValuesLayer[],
    partial?: PartialReason[],
    ownerField = field,
  ): Promise<RenderResult> =>
    renderWithIdentity(
      {
        chart,
        values,
        partial,
        owner: { ...owner, field: ownerField },
        isStandalone: true,
        installMethod: 'server-side',
      },
      context,
    );

  let hasEmptyValues = false;
  const files = valuesFiles ?? listTestValues(directory, chart.path).filter(({ path }) => !isExcluded(path));
  const renderings = await Promise.all(
    files.map(async ({ path, label, read }): Promise<ChartRendering> => {
      const result = await captureFailure(field, () => {
        const source = read();
        const values = parseSourceFile(source);
        hasEmptyValues ||= values.every(({ value }) => isZero(value));
        return renderWithValues(values, undefined, selectFileStart(source));
      });
      return { label, result: mergeRenderResults([result, { inputFiles: [path] }]) };
    }),
  );
  if (valuesFiles || hasEmptyValues) return renderings;
  if (renderings.length === 0) return [{ result: await renderWithValues([]) }];
  // A template that only the defaults enable is still checked, if they are enough to render the chart.
  const result = await renderWithValues([], [DEFAULTS_ALONE]);
  return result.resources.length > 0 && !result.failures.some(({ code }) => code === 'missing-values')
    ? [{ result: { ...result, findings: [] } }, ...renderings]
    : renderings;
}
