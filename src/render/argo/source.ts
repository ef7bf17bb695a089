/** The sources of an Application: where each is, its settings after overrides, and the tool that renders it. */

import { asObject, getField, getString, isObject, isZero, type Json, type JsonObject } from '../../core/json.ts';
import type { Path } from '../../core/path.ts';
import { type EditedOrigin, type LocatedValue, selectField, selectItems } from '../../core/resource/origin.ts';
import type { Resource } from '../../core/resource/resource.ts';
import type { ConfinedPath } from '../directory.ts';
import { RenderError } from '../errors.ts';
import type { ExpansionContext, RepositoryPath } from '../expander.ts';
import { CHART_FILE } from '../helm/local-chart.ts';
import { findKustomizationFile } from '../kustomize/kustomization.ts';
import type { Substitute } from './build-environment.ts';

/** One source, with what rendering it needs. */
export interface SourceContext {
  source: LocatedValue;
  application: Resource;
  substitute: Substitute;
  expansion: ExpansionContext;
}

const SOURCE_TYPES = ['kustomize', 'helm', 'directory', 'plugin'] as const;

export type SourceType = (typeof SOURCE_TYPES)[number];

/** Options that only modify another one. Alone, they do not select their tool. */
const MODIFIER = /^(force|label|commonAnnotationsEnvsubst)/;

/** The hydrator commits the output of its dry source, and Argo CD syncs that. */
export function listSources(application: Resource): LocatedValue[] {
  const drySource = selectField(application, 'spec', 'sourceHydrator', 'drySource');
  if (drySource.value) return [drySource];
  const sources = selectItems(application, 'spec', 'sources');
  return sources.length > 0 ? sources : [selectField(application, 'spec', 'source')];
}

export function getRepositoryPath(
  source: LocatedValue,
  field: LocatedValue = selectField(source, 'path'),
  path: string = String(field.value || '.'),
): RepositoryPath {
  const revision = String(getField(source.value, 'targetRevision') || '') || undefined;
  const isRange = /[*^~<>]|\.x$/.test(revision ?? '');
  return {
    path,
    field,
    url: getString(source.value, 'repoURL'),
    ...(isRange ? { version: revision } : { ref: revision }),
  };
}

/** Argo CD drops a block of settings that has only zero values, except `plugin`. */
export function normalizeSource(source: LocatedValue): LocatedValue {
  const isSet = ([name, value]: [string, Json | undefined]): boolean =>
    !MODIFIER.test(name) && !(name === 'jsonnet' ? Object.values(asObject(value)).every(isZero) : isZero(value));
  const entries = Object.entries(asObject(source.value)).filter(
    ([name, value]) => !/^(kustomize|helm|directory)$/.test(name) || Object.entries(asObject(value)).some(isSet),
  );
  return { ...source, value: Object.fromEntries(entries) };
}

/** Applies `patch` as a JSON merge patch. A null removes a key only inside `valuesObject`. */
function mergeOverride(source: LocatedValue, patch: LocatedValue): LocatedValue {
  const edits: EditedOrigin['edits'] = [];
  function merge(base: Json | undefined, changes: JsonObject, parentPath: Path): JsonObject {
    const merged = new Map(Object.entries(asObject(base)));
    for (const [key, value = null] of Object.entries(changes)) {
      const path = [...parentPath, key];
      if (value === null) {
        if (parentPath.includes('valuesObject')) merged.delete(key);
        continue;
      }
      if (!isObject(value) || !isObject(merged.get(key))) edits.push({ path, source: selectField(patch, ...path) });
      merged.set(key, isObject(value) ? merge(merged.get(key), value, path) : value);
    }
    return Object.fromEntries(merged);
  }
  const changes = Object.fromEntries(SOURCE_TYPES.map((type) => [type, asObject(patch.value)[type]]));
  return { value: merge(source.value, changes, []), origin: { type: 'edited', base: source, edits }, originPath: [] };
}

/** Merges the `.argocd-source*.yaml` files of its directory into `source`, and returns their real paths too. */
export function applyOverrideFiles(
  source: LocatedValue,
  { directory, path }: ConfinedPath,
  application: Resource,
): { source: LocatedValue; inputFiles: string[] } {
  const names = ['.argocd-source.yaml', `.argocd-source-${getString(application.value, 'metadata.name')}.yaml`];
  const inputFiles = names.flatMap((name) => directory.findPath(path, name) ?? []);
  const patches = inputFiles.flatMap((file) => directory.readDocuments(file).slice(0, 1));
  return { source: patches.reduce(mergeOverride, source), inputFiles };
}

/** Returns the tool whose settings `source` has. Throws if it has those of several. */
export function findExplicitType(source: LocatedValue): SourceType | undefined {
  const [type, ...others] = SOURCE_TYPES.filter((name) => getField(source.value, name));
  if (!others[0]) return type;
  const message = `a source can have the settings of only one tool, and this has ${[type, ...others].join(' and ')}`;
  throw new RenderError('invalid', message, { field: selectField(source, others[0]) });
}

export function detectType({ directory, path }: ConfinedPath): Exclude<SourceType, 'plugin'> {
  if (findKustomizationFile(path)) return 'kustomize';
  return directory.findPath(path, CHART_FILE) ? 'helm' : 'directory';
}
