/** Renders a Helm source. Argo CD runs `helm template`, and applies the output itself. */

import { asList, asObject, getString } from '../../core/json.ts';
import { parseEmbeddedYaml, selectField } from '../../core/resource/origin.ts';
import { describeObject, type PartialReason } from '../../core/resource/resource.ts';
import { ConfinedDirectory, type ConfinedPath } from '../directory.ts';
import { isUnchecked } from '../errors.ts';
import { extractChart } from '../helm/archive.ts';
import { isFromCrdDirectory, isTestHook, listHooks } from '../helm/install.ts';
import { filterResources } from '../helm/output.ts';
import { downloadChart } from '../helm/prepared-chart.ts';
import { type Release, renderRelease } from '../helm/release.ts';
import { mergeRenderResults, type RenderResult } from '../result.ts';
import { applyParameters } from './parameters.ts';
import type { SourceContext } from './source.ts';
import { readValueFiles } from './value-files.ts';

async function openChart(
  chart: Release['chart'],
  { source, application, expansion }: SourceContext,
): Promise<ConfinedPath> {
  if ('directory' in chart) return chart;
  const path = await extractChart(
    await downloadChart(chart, application.secrets, expansion),
    expansion.temporaryDirectory,
  );
  const directory = new ConfinedDirectory(path, { label: 'the chart', referrer: selectField(source, 'helm') });
  return { directory, path: directory.root };
}

export async function renderHelmSource(chart: Release['chart'], sourceContext: SourceContext): Promise<RenderResult> {
  const { source, application, expansion } = sourceContext;
  const { value, file, filePath, secrets } = application;
  let openedChart: Promise<ConfinedPath> | undefined;
  const context = { ...sourceContext, openChart: () => (openedChart ??= openChart(chart, sourceContext)) };
  const helm = selectField(source, 'helm');
  const { values, valuesObject, apiVersions, skipCrds, skipTests, skipSchemaValidation } = asObject(helm.value);

  const { layers, failures } = await readValueFiles(context);
  if (valuesObject) layers.push(selectField(helm, 'valuesObject'));
  else if (values) layers.push(...parseEmbeddedYaml(selectField(helm, 'values')));
  const parameters = await applyParameters(layers, context);
  const partial = failures.map(
    ({ location }): PartialReason => ({
      scope: 'values',
      message: `a values file could not be read (${location.file}:${location.line})`,
    }),
  );
  const rendered = await renderRelease(
    {
      chart,
      values: [...layers, ...parameters.layers],
      flags: parameters.flags,
      secrets,
      substitutedSecrets: secrets,
      partial: [...(application.partial ?? []), ...partial],
      apiVersions: asList(apiVersions).length > 0 ? asList(apiVersions).map(String) : expansion.listApiVersions(),
      // Argo CD drops a suffix such as `-eks.1`.
      kubeVersion: getString(helm.value, 'kubeVersion')?.replace(/^v?([\d.]+).*/, '$1'),
      skipsSchemaValidation: skipSchemaValidation === true,
      releaseName: getString(helm.value, 'releaseName') ?? getString(value, 'metadata.name'),
      namespace: getString(helm.value, 'namespace') ?? getString(value, 'spec.destination.namespace'),
      owner: { name: describeObject(value), field: source, file, filePath },
    },
    expansion,
  );
  // Remote values matter only to a chart that was rendered.
  const wasRendered = rendered.resources.length > 0 || rendered.failures.length === 0;
  return mergeRenderResults([
    filterResources(
      rendered,
      (resource) => !(skipCrds && isFromCrdDirectory(resource)) && !(skipTests && listHooks(resource).some(isTestHook)),
    ),
    { failures: failures.filter((failure) => wasRendered || !isUnchecked(failure)) },
  ]);
}
