/** The kustomization that Flux builds: the one at `spec.path` as Flux rewrites it, or one that it generates. */

import { join } from 'node:path';
import { isObject, type Json, type JsonObject } from '../../core/json.ts';
import { deriveValue, type LocatedValue } from '../../core/resource/origin.ts';
import { walkFiles } from '../../io/files.ts';
import { RenderError } from '../errors.ts';
import { findKustomizationFile, type Kustomization, readKustomization } from '../kustomize/kustomization.ts';
import type { Artifact } from './artifact.ts';

/** The Go type of a field, or of each of its items. `string` also stands for a map of strings. */
type FieldType = 'string' | 'any' | { [key: string]: FieldType };

const defineFields = (names: string, type: FieldType): Record<string, FieldType> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name.toLowerCase(), type]));

const PATCH = {
  ...defineFields('path patch', 'string'),
  target: defineFields('group version kind name namespace labelSelector annotationSelector', 'string'),
  options: 'any',
} as const;
const IMAGE = defineFields('name newName newTag tagSuffix digest', 'string');
const GENERATOR_OPTIONS = {
  ...defineFields('labels annotations', 'string'),
  ...defineFields('disableNameSuffixHash immutable', 'any'),
};
const GENERATOR = {
  ...defineFields('name namespace behavior type literals files envs env', 'any'),
  options: GENERATOR_OPTIONS,
};
const KUSTOMIZATION: FieldType = {
  ...defineFields(
    `apiVersion kind openapi namePrefix nameSuffix namespace commonLabels commonAnnotations resources components crds
    bases configurations generators transformers validators buildMetadata`,
    'string',
  ),
  ...defineFields(
    'patchesStrategicMerge replacements vars sortOptions helmGlobals helmCharts helmChartInflationGenerator',
    'any',
  ),
  ...defineFields('patches patchesJson6902', PATCH),
  ...defineFields('images imageTags', IMAGE),
  ...defineFields('configMapGenerator secretGenerator', GENERATOR),
  ...defineFields('generatorOptions', GENERATOR_OPTIONS),
  metadata: defineFields('name namespace labels annotations', 'string'),
  replicas: defineFields('name count', 'any'),
  labels: {
    pairs: 'string',
    ...defineFields('includeSelectors includeTemplates includeVolumeClaimTemplates fields', 'any'),
  },
};

/** Flux's decoding drops an unknown key, and makes a number such as that of `newTag: 2` a string. kustomize's fails. */
function decodeValue(value: Json, type: FieldType): Json {
  if (type === 'any' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => decodeValue(item, type));
  if (!isObject(value)) return type === 'string' ? String(value) : value;
  const entries = Object.entries(value).flatMap(([key, child = null]) => {
    if (type === 'string') return [[key, decodeValue(child, type)]];
    const name = key.toLowerCase();
    return Object.hasOwn(type, name) ? [[key, decodeValue(child, type[name] as FieldType)]] : [];
  });
  return Object.fromEntries(entries);
}

function hasKustomization(artifact: Artifact, path: string): boolean {
  const file = findKustomizationFile(path);
  return file !== undefined && !artifact.findExclusion(file);
}

/** Returns each YAML file and kustomization below `path`. Throws at `field` if the artifact has no file there. */
function listGeneratedResources(artifact: Artifact, path: string, field: LocatedValue): string[] {
  const bases: string[] = [];
  const files = walkFiles(path, {
    shouldEnter(entry) {
      const isBase = hasKustomization(artifact, join(path, entry));
      if (isBase) bases.push(entry);
      return !isBase;
    },
    shouldFollowLink: (entry) => artifact.directory.findPath(path, entry) !== undefined,
  });
  const includedFiles = files.filter((entry) => !artifact.findExclusion(join(path, entry)));
  const exclusion =
    files[0] && bases.length + includedFiles.length === 0 && artifact.findExclusion(join(path, files[0]));
  if (exclusion) {
    const message = `each file of ${artifact.directory.formatPath(path)} is excluded by ${exclusion}`;
    throw new RenderError('invalid', message, { field });
  }
  return [...bases, ...includedFiles.filter((entry) => /\.ya?ml$/.test(entry))].sort();
}

/** Returns the kustomization of the directory at the real `path`, which `field` names. */
export function loadKustomization(artifact: Artifact, path: string, field: LocatedValue): Kustomization {
  const existing = hasKustomization(artifact, path) && readKustomization(artifact.directory, path);
  if (existing) return { ...existing, value: decodeValue(existing.value, KUSTOMIZATION) as JsonObject };
  return { ...deriveValue({ resources: listGeneratedResources(artifact, path, field) }, field), path };
}
