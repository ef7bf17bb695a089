/** Builds a kustomize source, after the `kustomize edit` commands that Argo CD runs for its settings. */

import { asList, asObject, getString, type Json, type JsonObject } from '../../core/json.ts';
import { deriveValue, type LocatedValue, selectField, selectItems } from '../../core/resource/origin.ts';
import type { ConfinedPath } from '../directory.ts';
import { RenderError } from '../errors.ts';
import { findKustomizationFile, type Kustomization, readKustomization } from '../kustomize/kustomization.ts';
import { applyOverrides, selectOverrides } from '../kustomize/overrides.ts';
import type { RenderResult } from '../result.ts';
import type { Substitute } from './build-environment.ts';
import type { SourceContext } from './source.ts';

/** Returns a list of `values`, in which each is located at the item of `fields` with its index. */
function deriveList(list: LocatedValue, fields: LocatedValue[], convert: (value: Json) => Json): LocatedValue {
  const edits = fields.map((field, index) => ({ path: [index], source: deriveValue(convert(field.value), field) }));
  const value = edits.map(({ source }) => source.value);
  return { value, origin: { type: 'edited', base: list, edits }, originPath: [] };
}

/** Parses `name=registry/name:tag@digest`. It replaces the entry of that name, except for a part that is `*`. */
function parseImage(text: string, base: Kustomization): JsonObject {
  const [, oldName, image, newTag, digest] = /^(?:([^=]+)=)?(.*?)(?::([^:/@]+))?(?:@(.+))?$/s.exec(text) ?? [];
  const name = oldName ?? image;
  const existing = asObject(asList(base.value.images).find((entry) => getString(entry, 'name') === name));
  const parts = Object.entries({ newName: oldName && image, newTag, digest });
  return { name, ...Object.fromEntries(parts.map(([key, part]) => [key, part === '*' ? existing[key] : part])) };
}

function parseReplicas(replicas: Json): JsonObject {
  const { name, count } = asObject(replicas);
  return { name, count: /^[-+]?\d+$/.test(String(count)) ? Number(count) : count };
}

function substituteValues(field: LocatedValue, substitute: Substitute): LocatedValue {
  const entries = Object.entries(asObject(field.value)).map(([key, value]) => [key, substitute(String(value ?? ''))]);
  return { ...field, value: entries.length > 0 ? Object.fromEntries(entries) : null };
}

/** `kustomize edit add` fails on a key that the kustomization has, unless the option `forceOption` is set. */
function rejectExistingKeys(settings: LocatedValue, name: string, forceOption: string, existing: Json[]): void {
  const { [name]: additions, [forceOption]: isForced } = asObject(settings.value);
  const key = Object.keys(asObject(additions)).find((added) =>
    existing.some((keys) => Object.hasOwn(asObject(keys), added)),
  );
  if (key === undefined || isForced) return;
  const details = { field: selectField(settings, name, key), remedy: `set ${forceOption}` };
  throw new RenderError('invalid', `the kustomization already sets ${key}`, details);
}

function getLabelOverrides(
  settings: LocatedValue,
  base: Kustomization,
  substitute: Substitute,
): Record<string, LocatedValue> {
  const { labelWithoutSelector, labelIncludeTemplates } = asObject(settings.value);
  const commonLabels = substituteValues(selectField(settings, 'commonLabels'), substitute);
  if (!commonLabels.value) return {};
  const includeTemplates = labelIncludeTemplates === true;
  if (includeTemplates && !labelWithoutSelector) {
    const field = selectField(settings, 'labelIncludeTemplates');
    throw new RenderError('invalid', 'labelIncludeTemplates needs labelWithoutSelector', { field });
  }
  const similarLabels = asList(base.value.labels)
    .map(asObject)
    .filter((entry) => !entry.includeSelectors && Boolean(entry.includeTemplates) === includeTemplates)
    .map(({ pairs = null }) => pairs);
  const existing = labelWithoutSelector ? similarLabels : [base.value.commonLabels ?? null];
  rejectExistingKeys(settings, 'commonLabels', 'forceCommonLabels', existing);
  if (!labelWithoutSelector) return { commonLabels };
  const origin = { type: 'edited' as const, base: commonLabels, edits: [{ path: [0, 'pairs'], source: commonLabels }] };
  return { labels: { value: [{ pairs: commonLabels.value, includeTemplates }], origin, originPath: [] } };
}

export function buildKustomizeSource(
  { directory, path }: ConfinedPath,
  { source, substitute, expansion }: SourceContext,
): Promise<RenderResult> {
  const settings = selectField(source, 'kustomize');
  const base = readKustomization(directory, path);
  if (!base)
    throw new RenderError('invalid', `${directory.formatPath(path)} has no kustomization.yaml`, { field: settings });
  const { commonAnnotationsEnvsubst, ignoreMissingComponents } = asObject(settings.value);
  const convertList = (name: string, convert: (value: Json) => Json): LocatedValue =>
    deriveList(selectField(settings, name), selectItems(settings, name), convert);
  const components = selectItems(settings, 'components').filter(({ value }) => {
    const componentPath = directory.findPath(path, String(value));
    const isIgnored = ignoreMissingComponents && !(componentPath && findKustomizationFile(componentPath));
    return !isIgnored && !asList(base.value.components).includes(value);
  });
  rejectExistingKeys(settings, 'commonAnnotations', 'forceCommonAnnotations', [base.value.commonAnnotations ?? null]);
  const annotations = selectField(settings, 'commonAnnotations');
  return expansion.kustomize.build(
    directory,
    applyOverrides(base, {
      ...selectOverrides(settings, ['namespace', 'namePrefix', 'nameSuffix', 'patches']),
      ...getLabelOverrides(settings, base, substitute),
      commonAnnotations: commonAnnotationsEnvsubst ? substituteValues(annotations, substitute) : annotations,
      images: convertList('images', (image) => parseImage(substitute(String(image)), base)),
      replicas: convertList('replicas', parseReplicas),
      components: deriveList(selectField(settings, 'components'), components, (value) => value),
    }),
  );
}
