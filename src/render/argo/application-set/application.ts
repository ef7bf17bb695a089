/** Builds one Application from the template of an ApplicationSet and a set of parameters. */

import { awaitAllSettled } from '../../../core/collections.ts';
import { asObject, getField, isObject, isZero, type Json, type JsonObject } from '../../../core/json.ts';
import type { Path } from '../../../core/path.ts';
import { type EditedOrigin, type LocatedValue, selectField } from '../../../core/resource/origin.ts';
import { markPartial, type PartialReason, type Resource } from '../../../core/resource/resource.ts';
import { GenerationError, locateInTemplate, parseTemplateOutput } from '../../generation.ts';
import { setValue } from '../../helm/values.ts';
import type { GeneratorContext } from './context.ts';
import { describeParameters, type ParameterSet } from './parameters.ts';

const FINALIZER = 'resources-finalizer.argocd.argoproj.io';

/**
 * Merges the mappings of `override` into `base` recursively. As a `patch`, null deletes a field. As a generator's
 * `template`, a zero value sets nothing, and `valuesObject` is replaced whole.
 */
export function mergeLocated(base: LocatedValue, override: LocatedValue, role: 'patch' | 'template'): LocatedValue {
  const edits: EditedOrigin['edits'] = [];
  const mergeField = (baseValue: Json | undefined, source: LocatedValue, path: Path): Json | undefined => {
    const { value } = source;
    if (role === 'template' && isZero(value) && (baseValue !== undefined || !isObject(value))) return baseValue;
    const isAtomic = role === 'template' && path.at(-1) === 'valuesObject';
    if (!isObject(value) || !isObject(baseValue) || isAtomic) {
      edits.push({ path, source });
      return value ?? undefined;
    }
    const merged = new Map(Object.entries(baseValue));
    for (const key of Object.keys(value))
      merged.set(key, mergeField(merged.get(key), selectField(source, key), [...path, key]));
    return Object.fromEntries(merged.entries().filter(([, child]) => child !== undefined));
  };
  const value = mergeField(base.value, override, []) ?? null;
  return { value, origin: { type: 'edited', base, edits }, originPath: [] };
}

function applyPatch(application: LocatedValue, text: string, field: LocatedValue, suffix: string): LocatedValue {
  const [patch = {}] = parseTemplateOutput(text, field, suffix);
  if (!isObject(patch)) throw new GenerationError(`the output${suffix} must be a mapping`, field);
  // A patch cannot change the project.
  const { project: _, ...spec } = asObject(patch.spec);
  return mergeLocated(application, locateInTemplate({ ...patch, spec }, field), 'patch');
}

/** Adds what the controller sets. An empty `metadata.namespace` comes from the deployer of the set. */
function addControllerFields(rendered: JsonObject, { value: applicationSet }: Resource): JsonObject {
  const { namespace: _, ...metadata } = asObject(rendered.metadata);
  const namespace = getField(applicationSet, 'metadata.namespace');
  const needsFinalizer =
    isZero(metadata.finalizers) && getField(applicationSet, 'spec.syncPolicy.preserveResourcesOnDeletion') !== true;
  const spec = asObject(rendered.spec);
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    ...rendered,
    metadata: { ...metadata, ...(namespace && { namespace }), ...(needsFinalizer && { finalizers: [FINALIZER] }) },
    spec: { ...spec, project: spec.project || 'default' },
  };
}

export async function buildApplication(
  template: LocatedValue,
  parameters: ParameterSet,
  { applicationSet, renderer }: GeneratorContext,
): Promise<Resource> {
  const patchField = selectField(applicationSet, 'spec', 'templatePatch');
  const renders = [
    renderer.renderValue(template, parameters),
    renderer.renderText({ ...patchField, value: patchField.value ?? '' }, parameters),
  ] as const;
  await awaitAllSettled<unknown>(renders);
  const [{ uncertainPaths, ...rendered }, patch] = await Promise.all(renders);
  // Chart values that cannot be computed are left out, since a placeholder is not a mapping.
  const valuesPaths = uncertainPaths.filter((path) => path.slice(-2).join('.') === 'helm.values');
  const value = valuesPaths.reduce((parent, path) => setValue(parent, path, ''), rendered.value);
  const isPatched = patch.text !== '' && !patch.isUncertain;
  const unpatched = { ...rendered, value };
  const located = isPatched ? applyPatch(unpatched, patch.text, patchField, describeParameters(parameters)) : unpatched;
  const message = 'the template of its ApplicationSet computes with parameters that are known only at deployment';
  const reasons: PartialReason[] = patch.isUncertain || valuesPaths.length > 0 ? [{ scope: 'values', message }] : [];
  const { file, filePath } = applicationSet;
  const application = addControllerFields(asObject(located.value), applicationSet);
  return markPartial({ ...located, value: application, file, filePath }, reasons);
}
