/** Reads a kustomization, and lists the files that it refers to. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { asList, asObject, getString, iterateFields, type JsonObject } from '../../core/json.ts';
import type { Path } from '../../core/path.ts';
import {
  type LocatedValue,
  parseObjectsLeniently,
  selectField,
  selectFileStart,
  selectItems,
} from '../../core/resource/origin.ts';
import { readDocuments } from '../../core/yaml/documents.ts';
import { readInput } from '../../load/input.ts';
import { type ConfinedDirectory, isDirectory } from '../directory.ts';

export const KUSTOMIZATION_FILES: readonly string[] = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/**
 * Returns false if the file at `path`, despite its name, is a manifest, such as a Flux Kustomization or its CRD. A file
 * that does not parse or has a misspelt `kind` is a kustomization, so that rendering reports the error.
 */
export function isKustomization(path: string): boolean {
  try {
    const [document] = readDocuments(readInput({ name: path, content: { path } }).text, path);
    const { kind = 'Kustomization', apiVersion = 'kustomize.config.k8s.io/' } = asObject(document?.value);
    if (String(apiVersion).includes('fluxcd.io')) return false;
    return (
      kind === 'Kustomization' || kind === 'Component' || String(apiVersion).startsWith('kustomize.config.k8s.io/')
    );
  } catch {
    return true;
  }
}

export const findKustomizationFile = (directory: string): string | undefined =>
  KUSTOMIZATION_FILES.map((name) => join(directory, name)).find((path) => existsSync(path) && isKustomization(path));

export interface Kustomization extends LocatedValue<JsonObject> {
  /** The real path of its directory. */
  path: string;
  /** Absent for a kustomization that a deployer generates. */
  filePath?: string;
}

export function readKustomization(directory: ConfinedDirectory, path: string): Kustomization | undefined {
  const entry = findKustomizationFile(path);
  if (!entry) return undefined;
  const filePath = directory.requirePath(path, entry);
  const [document = selectFileStart(directory.readFile(filePath))] = directory.readDocuments(filePath);
  return { ...document, value: asObject(document.value), path, filePath };
}

/**
 * - `resource`: a file of objects, or another kustomization.
 * - `plugin`: the same, for objects that configure a generator or a transformer.
 * - `patch`, `data`: a file that is not a manifest by itself.
 * - `values`, `chart`: a values file, or a local chart, of an entry of `helmCharts`.
 */
export type EntryRole = 'resource' | 'plugin' | 'patch' | 'data' | 'values' | 'chart';

/** Each pattern matches the path of a field in the kustomization. kustomize ignores the case of keys. */
const ENTRY_ROLES: [RegExp, EntryRole][] = [
  [/^(resources|bases|components)\.\d+$/iu, 'resource'],
  [/^(generators|transformers|validators)\.\d+$/iu, 'plugin'],
  [/^(patches|patchesJson6902)\.\d+\.path$|^patches(StrategicMerge)?\.\d+$/iu, 'patch'],
  [/^(crds|configurations)\.\d+$|^(openapi|replacements\.\d+)\.path$/iu, 'data'],
  [/^(configMap|secret)Generator\.\d+\.(env|(envs|files)\.\d+)$/iu, 'data'],
];

export interface Entry {
  role: EntryRole;
  /** The path of the field in the kustomization. */
  fieldPath: Path;
  /** A file path or a URL. For an inline patch or plugin, the document itself. */
  text: string;
  isInline: boolean;
  /** The `key=` that may precede a generator's file. */
  keyPrefix: string;
}

export function listEntries(kustomization: JsonObject): Entry[] {
  return [...iterateFields(kustomization)].flatMap(([fieldPath, value]) => {
    const role = typeof value === 'string' && ENTRY_ROLES.find(([pattern]) => pattern.test(fieldPath.join('.')))?.[1];
    if (!role) return [];
    const isGeneratorFile = role === 'data' && /files$/iu.test(String(fieldPath.at(-2)));
    const keyPrefix = isGeneratorFile ? (/^[^=]*=/.exec(value)?.[0] ?? '') : '';
    const isInline = role !== 'resource' && /\n|:\s|^\s*\{/.test(value);
    return { role, fieldPath, text: value.slice(keyPrefix.length), isInline, keyPrefix };
  });
}

export const isChartGenerator = ({ value }: LocatedValue): boolean =>
  getString(value, 'apiVersion') === 'builtin' && getString(value, 'kind') === 'HelmChartInflationGenerator';

/** The keys of `helmChartInflationGenerator`, the deprecated form of `helmCharts`, by their current names. */
const LEGACY_CHART_KEYS = {
  name: 'chartName',
  version: 'chartVersion',
  repo: 'chartRepoUrl',
  chartHome: 'chartHome',
  valuesFile: 'values',
  valuesInline: 'valuesLocal',
  valuesMerge: 'valuesMerge',
  releaseName: 'releaseName',
};

/** Returns the items of `helmCharts`, and those of its deprecated form with the same keys. */
export function listChartEntries(kustomization: Kustomization): LocatedValue[] {
  const legacyEntries = selectItems(kustomization, 'helmChartInflationGenerator').map((base): LocatedValue => {
    const edits = Object.entries(LEGACY_CHART_KEYS).map(([key, legacyKey]) => ({
      path: [key],
      source: selectField(base, legacyKey),
    }));
    const value = Object.fromEntries(edits.map(({ path, source }) => [path[0], source.value]));
    return { value, origin: { type: 'edited', base, edits }, originPath: [] };
  });
  return [...selectItems(kustomization, 'helmCharts'), ...legacyEntries];
}

/** Returns the directory of `chart`, an entry of `helmCharts` or a generator, if it is there and so is not downloaded. */
export function findLocalChart(
  directory: ConfinedDirectory,
  { value, path }: Kustomization,
  chart: LocatedValue,
): string | undefined {
  const [name = '', version, repo, chartHome] = ['name', 'version', 'repo', 'chartHome'].map((key) =>
    getString(chart.value, key),
  );
  const home = chartHome ?? (isChartGenerator(chart) ? undefined : getString(value, 'helmGlobals.chartHome'));
  return directory.findPath(path, join(home ?? 'charts', version && repo ? `${name}-${version}` : '', name));
}

/** Returns the chart generators in the files that `generators` of `kustomization` lists. */
function listChartGenerators(directory: ConfinedDirectory, { value, path }: Kustomization): LocatedValue[] {
  return asList(value.generators)
    .flatMap((entry) => directory.findPath(path, String(entry)) ?? [])
    .flatMap((file) => (isDirectory(file) ? [] : parseObjectsLeniently(directory.readFile(file))))
    .filter(isChartGenerator);
}

/** Returns the existing files and directories that `kustomization` refers to directly. */
export function listLocalEntries(
  directory: ConfinedDirectory,
  kustomization: Kustomization,
): { role: EntryRole; target: string }[] {
  const { value, path } = kustomization;
  return [
    ...listEntries(value).map(({ role, text, isInline }) => ({
      role,
      target: isInline ? undefined : directory.findPath(path, text),
    })),
    ...[...listChartEntries(kustomization), ...listChartGenerators(directory, kustomization)].flatMap((chart) => [
      { role: 'chart' as const, target: findLocalChart(directory, kustomization, chart) },
      ...['valuesFile', 'additionalValuesFiles']
        .flatMap((key) => asList(asObject(chart.value)[key]))
        .map((entry) => ({ role: 'values' as const, target: directory.findPath(path, String(entry)) })),
    ]),
  ].flatMap(({ role, target }) => (target ? { role, target } : []));
}
