/**
 * Gives a chart the `.Capabilities` of a cluster. `helm template` can only add to its own list of APIs, which has every
 * version that client-go ever had. So one more template, which helm runs first, cuts that list from the front of
 * `.Capabilities.APIVersions` in the chart and its subcharts. helm needs no server, and `lookup` finds nothing.
 */

import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeFile } from '../../io/files.ts';
import { readChartFiles } from './archive.ts';

/** helm runs the template with the deepest path first. */
const TEMPLATE_PATH = `templates/${'z/'.repeat(32)}capabilities.yaml`;

/** `slice` keeps the type that has `.Has`. A copy of KubeVersion would lose its methods, so they become keys. */
const formatTemplate = (apiCount: number): string => `
{{- define "schemacat.setCapabilities" }}
{{- $_ := set .chart "Capabilities" .capabilities }}
{{- range .chart.Subcharts }}
{{- template "schemacat.setCapabilities" dict "chart" . "capabilities" $.capabilities }}
{{- end }}
{{- end }}
{{- with .Capabilities }}
{{- $apis := slice .APIVersions (sub (len .APIVersions) ${apiCount}) }}
{{- $kube := dict "GitVersion" .KubeVersion.GitVersion "Major" .KubeVersion.Major "Minor" .KubeVersion.Minor }}
{{- $_ := merge $kube (dict "String" .KubeVersion.String "Version" .KubeVersion.Version) }}
{{- $capabilities := dict "APIVersions" $apis "KubeVersion" $kube "HelmVersion" .HelmVersion }}
{{- template "schemacat.setCapabilities" dict "chart" $ "capabilities" $capabilities }}
{{- end }}
`;

const PRINTED_KUBE_VERSION = /map\[GitVersion:\S+ Major:\S+ Minor:\S+ String:(\S+) Version:[^\s\]]+\]/g;

/** Makes the temporary chart at `chartPath` see only the last `apiCount` APIs, which are those of `--api-versions`. */
export function hideDefaultApis(chartPath: string, apiCount: number): void {
  const path = join(chartPath, TEMPLATE_PATH);
  mkdirSync(dirname(path), { recursive: true });
  writeFile(path, formatTemplate(apiCount));
}

/** After `hideDefaultApis`, `{{ .Capabilities.KubeVersion }}` prints a map. This gives it the text of Helm's type. */
export const restoreKubeVersion = (output: string): string => output.replace(PRINTED_KUBE_VERSION, '$1');

const isTemplateOrValues = (path: string): boolean =>
  path !== TEMPLATE_PATH && /(^|\/)(templates\/|values\.yaml$)/.test(path);

/** Returns the API groups that the chart at `chartPath` or its `values` name, if it reads `.Capabilities.APIVersions`. */
export async function listCheckedGroups(chartPath: string, values: string): Promise<string[]> {
  const texts = [values, ...(await readChartFiles(chartPath, isTemplateOrValues))];
  if (!texts.some((text) => text.includes('.APIVersions'))) return [];
  return [...new Set(texts.flatMap((text) => text.match(/(?<![\w.-])[a-z\d-]+\.[a-z\d.-]+(?=[/"'])/g) ?? []))];
}

/** Returns true if `before` and `after` differ in an API of one of `groups`. */
export function hasChangedApis(
  before: readonly string[],
  after: readonly string[],
  groups: readonly string[],
): boolean {
  const changedApis = new Set(before).symmetricDifference(new Set(after));
  return changedApis.values().some((api) => groups.includes(api.split('/')[0] ?? ''));
}
