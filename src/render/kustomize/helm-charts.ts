/** Renders an item of `helmCharts`, or a HelmChartInflationGenerator, as `kustomize build --enable-helm` does. */

import { asList, asObject, getOwnProperty, getString, isObject, isZero, type JsonObject } from '../../core/json.ts';
import { type LocatedValue, selectField, selectItems } from '../../core/resource/origin.ts';
import { createPlaceholder } from '../../core/resource/placeholders.ts';
import type { Resource } from '../../core/resource/resource.ts';
import type { RenderContext } from '../context.ts';
import type { ConfinedDirectory, ConfinedPath } from '../directory.ts';
import { RenderError } from '../errors.ts';
import { isFromCrdDirectory, isTestHook, listHooks } from '../helm/install.ts';
import { filterResources, reportDuplicateKeys } from '../helm/output.ts';
import { VALUES_FILE } from '../helm/prepared-chart.ts';
import { type Release, renderRelease } from '../helm/release.ts';
import { mergeValues, readValuesFile, type ValuesLayer } from '../helm/values.ts';
import { captureFailure, type RenderResult } from '../result.ts';
import { findLocalChart, isChartGenerator, type Kustomization } from './kustomization.ts';
import { downloadFile, isRemoteEntry } from './remote-base.ts';

export interface ChartEntry {
  directory: ConfinedDirectory;
  kustomization: Kustomization;
  entry: LocatedValue;
  /** That of `kustomization`, or else of the nearest one that includes it. */
  namespace: string | undefined;
}

/** From version 5.8, kustomize does not set the namespace of an object that has this annotation. */
export const HELM_ANNOTATION = 'internal.config.kubernetes.io/helm-generated';

export function markAsChartOutput(object: JsonObject): JsonObject {
  const metadata = asObject(object.metadata);
  const annotations = { ...asObject(metadata.annotations), [HELM_ANNOTATION]: 'true' };
  return { ...object, metadata: { ...metadata, annotations } };
}

/** kustomize ignores the case of keys. */
const CHART_KEY =
  /^(name|version|repo|releaseName|namespace|additionalValuesFiles|valuesFile|valuesInline|valuesMerge|includeCRDs|skipHooks|apiVersions|kubeVersion|nameTemplate|skipTests|debug|devel)$/i;

function checkEntry(entry: LocatedValue): void {
  // An unknown key is an error only in `helmCharts`.
  const isStrict = !isChartGenerator(entry) && entry.origin.type !== 'edited';
  const unknownKey = isStrict && Object.keys(asObject(entry.value)).find((key) => !CHART_KEY.test(key));
  if (unknownKey)
    throw new RenderError('invalid', `helmCharts has no field ${unknownKey}`, {
      field: selectField(entry, unknownKey),
    });
  const field = selectField(entry, 'valuesMerge');
  if (field.value && !/^(merge|override|replace)$/.test(String(field.value)))
    throw new RenderError('invalid', 'valuesMerge must be merge, override or replace', { field });
}

/** Returns `values` without the keys that are null in `nulls`. */
function removeNullKeys(values: JsonObject, nulls: JsonObject): JsonObject {
  const entries = Object.entries(values).flatMap(([key, value]) => {
    const other = getOwnProperty(nulls, key);
    return other === null ? [] : [[key, isObject(value) ? removeNullKeys(value, asObject(other)) : value]];
  });
  return Object.fromEntries(entries);
}

/** In kustomize's merge, a null in `override` removes its key, so that helm takes the chart's default. */
function mergeLayers(base: ValuesLayer[], override: ValuesLayer[]): ValuesLayer[] {
  const nulls = mergeValues(override);
  return [...base, ...override].map((layer) =>
    isObject(layer.value) ? { ...layer, value: removeNullKeys(layer.value, nulls) } : layer,
  );
}

async function collectValues(
  { directory, kustomization, entry }: ChartEntry,
  context: RenderContext,
): Promise<Pick<Release, 'values' | 'readDefaultValues'>> {
  const readValues = async (field: LocatedValue): Promise<ValuesLayer[]> => {
    const text = String(field.value);
    if (isRemoteEntry(text)) return readValuesFile(await downloadFile(text, field, context), '.', field);
    return field.value ? readValuesFile({ directory, path: kustomization.path }, text, field) : [];
  };
  const fileLayers = await readValues(selectField(entry, 'valuesFile'));
  const additionalLayers = (await Promise.all(selectItems(entry, 'additionalValuesFiles').map(readValues))).flat();
  const inline = selectField(entry, 'valuesInline');
  const addLayers = (layers: ValuesLayer[]): { values: ValuesLayer[] } => ({
    values: [...layers, ...additionalLayers],
  });
  if (isZero(inline.value)) return addLayers(fileLayers);
  switch (getString(entry.value, 'valuesMerge')) {
    case 'replace':
      // The file is still the entry's, and is not a manifest.
      return addLayers([...fileLayers.map((layer) => ({ ...layer, value: null })), inline]);
    case 'merge': {
      if (fileLayers.length > 0) return addLayers(mergeLayers([inline], fileLayers));
      // The default `valuesFile` is the chart's own, which then overrides `valuesInline`.
      const readDefaultValues = (chart: ConfinedPath): ValuesLayer[] => [
        inline,
        ...readValuesFile(chart, VALUES_FILE, entry),
      ];
      return { values: additionalLayers, readDefaultValues };
    }
    default:
      return addLayers(mergeLayers(fileLayers, [inline]));
  }
}

function resolveChart({ directory, kustomization, entry }: ChartEntry): Release['chart'] {
  const { name, repo, version, devel } = asObject(entry.value);
  const path = findLocalChart(directory, kustomization, entry);
  if (path) return { directory, path };
  if (!repo) throw new RenderError('invalid', `the chart ${name} has no repo, and is not in the chartHome`);
  const defaultVersion = devel ? '>=0.0.0-0' : undefined;
  return { repository: String(repo), chart: String(name), version: version ? String(version) : defaultVersion };
}

/** helm would evaluate `nameTemplate` with access to the environment, so a name that it computes is unknown. */
function getReleaseName({ value }: LocatedValue): string {
  const template = getString(value, 'nameTemplate');
  if (template?.includes('{{')) return createPlaceholder('nameTemplate');
  return getString(value, 'releaseName') ?? template ?? 'release-name';
}

export function renderChartEntry(chartEntry: ChartEntry, context: RenderContext): Promise<RenderResult> {
  const { directory, kustomization, entry, namespace } = chartEntry;
  const { filePath = kustomization.path } = kustomization;
  const { name, apiVersions, includeCRDs, skipHooks, skipTests } = asObject(entry.value);
  const isDeployed = (resource: Resource): boolean => {
    if (isFromCrdDirectory(resource)) return includeCRDs === true;
    return !(skipHooks && listHooks(resource).length > 0) && !(skipTests && listHooks(resource).some(isTestHook));
  };
  return captureFailure(entry, async () => {
    checkEntry(entry);
    const release: Release = {
      chart: resolveChart(chartEntry),
      ...(await collectValues(chartEntry, context)),
      releaseName: getReleaseName(entry),
      namespace: getString(entry.value, 'namespace') ?? (isChartGenerator(entry) ? undefined : namespace),
      kubeVersion: getString(entry.value, 'kubeVersion'),
      apiVersions: asList(apiVersions).map(String),
      owner: { name: `chart ${name}`, field: entry, file: directory.formatPath(filePath), filePath },
    };
    return reportDuplicateKeys(filterResources(await renderRelease(release, context), isDeployed), 'kustomize');
  });
}
