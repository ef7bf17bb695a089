/** Runs the `helm` program. */

import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { JsonObject } from '../../core/json.ts';
import { hasPlaceholder } from '../../core/resource/placeholders.ts';
import { readFile } from '../../io/files.ts';
import { computeSha256 } from '../../io/hash.ts';
import type { Input } from '../../load/input.ts';
import { type RenderContext, runRenderer } from '../context.ts';
import { hideDefaultApis, restoreKubeVersion } from './capabilities.ts';

export interface ChartSettings {
  values?: JsonObject;
  kubeVersion?: string;
}

export interface TemplateOptions extends ChartSettings {
  releaseName?: string;
  namespace?: string;
  /** Added to `.Capabilities.APIVersions`. */
  apiVersions?: string[];
  /** `apiVersions` replace helm's own list. The chart must then be a temporary directory. */
  hidesDefaultApis?: boolean;
  /** Flags such as `--set`. Other users can read a command line, so they must not contain a Secret's value. */
  flags?: string[];
  /** A chart's values.schema.json can refer to any file or host, so by default helm does not read it. */
  validatesValues?: boolean;
}

/** Returns an input for each document of `output`, named for its template, such as `web/templates/service.yaml`. */
function splitOutput(output: Buffer): Input[] {
  return restoreKubeVersion(output.toString())
    .split(/^---\r?\n(?=# Source: )/m)
    .map((text) => ({
      name: /^# Source: (.*)/.exec(text)?.[1] ?? 'chart',
      content: { bytes: Buffer.from(text), line: 0 },
    }));
}

function hashChart(chartPath: string): string[] {
  return readdirSync(chartPath, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .map((path) => relative(chartPath, path) + computeSha256(readFile(path)))
    .sort();
}

/** Renders the directory or archive at `chartPath`, with its `crds/` and its subcharts. */
export async function renderChart(
  chartPath: string,
  options: TemplateOptions,
  context: Pick<RenderContext, 'signal' | 'kubeVersion' | 'cache'>,
): Promise<Input[]> {
  const { releaseName = 'release', namespace = 'default', kubeVersion = context.kubeVersion } = options;
  const { values = {}, apiVersions = [], flags = [], validatesValues, hidesDefaultApis } = options;
  if (hidesDefaultApis) hideDefaultApis(chartPath, apiVersions.length);
  const args = [
    'template',
    '--include-crds',
    `--namespace=${namespace}`,
    // The values can come from a Secret, so they are neither in the command line nor in a file.
    '--values=-',
    ...flags,
    ...apiVersions.map((apiVersion) => `--api-versions=${apiVersion}`),
    ...(validatesValues ? [] : ['--skip-schema-validation']),
    ...(kubeVersion ? [`--kube-version=${kubeVersion}`] : []),
    '--',
    // A placeholder may be longer than its value, and helm allows 53 characters.
    hasPlaceholder(releaseName) ? releaseName.slice(0, 53).replace(/[-.]+$/, '') : releaseName,
  ];
  const input = JSON.stringify(values);
  const runHelm = (): Promise<Buffer> => runRenderer('helm', [...args, chartPath], { signal: context.signal, input });
  return splitOutput(
    await (context.cache?.getOutput('helm', JSON.stringify([args, input, hashChart(chartPath)]), runHelm) ?? runHelm()),
  );
}

/** Returns the `crds/` of the chart at `chartPath` and of its subcharts, which need no template to succeed. */
export async function showCrds(chartPath: string, { signal }: RenderContext): Promise<Input[]> {
  return [{ name: 'crds', content: { bytes: await runRenderer('helm', ['show', 'crds', chartPath], { signal }) } }];
}
