/** Expands the `spec.sync` of a FluxInstance: the source and the Kustomization with which the operator starts a cluster. */

import jsonPatch, { type Operation } from 'fast-json-patch';
import { asObject, getField, getString, type JsonObject } from '../../core/json.ts';
import { deriveValue, type LocatedValue, selectField } from '../../core/resource/origin.ts';
import { getNamespace, type Resource } from '../../core/resource/resource.ts';
import { RenderError } from '../errors.ts';
import type { Expander, ExpansionContext } from '../expander.ts';
import { mergeMappings } from '../helm/values.ts';
import { listPatches } from '../kustomize/patches.ts';
import { createRenderResult, mergeRenderResults } from '../result.ts';
import { kustomizationExpander } from './kustomization.ts';
import { getKustomizationApplySettings } from './target.ts';

/** Applies those of the instance's `kustomize.patches` that select `object` by its kind. */
function applyPatches(object: JsonObject, instance: Resource): JsonObject {
  return listPatches(selectField(instance, 'spec', 'kustomize'), () => []).reduce((patched, field) => {
    const { value, target = { kind: asObject(value).kind, name: getString(value, 'metadata.name') } } = field;
    if (target.kind !== object.kind) return patched;
    if (!Array.isArray(value)) return mergeMappings(patched, { spec: asObject(asObject(value).spec) });
    try {
      return jsonPatch.applyPatch(patched, value as unknown as Operation[], true, false).newDocument;
    } catch (error) {
      throw new RenderError('invalid', `the patch does not apply: ${(error as Error).message.split('\n')[0]}`, {
        field,
      });
    }
  }, object);
}

function createSourceSpec({ kind, url, ref, interval = '1m', pullSecret, provider }: JsonObject): JsonObject {
  const location =
    kind === 'Bucket'
      ? { endpoint: url, bucketName: ref }
      : { url, ref: { [kind === 'GitRepository' ? 'name' : 'tag']: ref } };
  return {
    interval,
    ...location,
    ...(pullSecret && { secretRef: { name: pullSecret } }),
    ...(provider && { provider }),
  };
}

/** Returns the two objects of `spec.sync`, and a context in which the Kustomization finds its source. */
function createSync(
  instance: Resource,
  context: ExpansionContext,
): [kustomization: Resource, ExpansionContext, source: Resource] {
  const field = selectField(instance, 'spec', 'sync');
  const sync = asObject(field.value);
  const namespace = getNamespace(instance) ?? 'flux-system';
  const { kind, name = namespace, path } = sync;
  const createResource = (
    group: string,
    object: JsonObject,
    edits: { path: string[]; source: LocatedValue }[] = [],
  ): Resource => ({
    value: applyPatches(
      { apiVersion: `${group}.toolkit.fluxcd.io/v1`, metadata: { name, namespace }, ...object },
      instance,
    ),
    origin: { type: 'edited', base: deriveValue(null, field), edits },
    originPath: [],
    file: instance.file,
    filePath: instance.filePath,
  });
  const source = createResource('source', { kind, spec: createSourceSpec(sync) });
  const kustomization = createResource(
    'kustomize',
    { kind: 'Kustomization', spec: { interval: '10m0s', path, prune: true, sourceRef: { kind, name } } },
    [{ path: ['spec', 'path'], source: selectField(field, 'path') }],
  );
  const findObject: ExpansionContext['findObject'] = (reference) =>
    reference.kind === kind && reference.name === name ? source : context.findObject(reference);
  return [kustomization, { ...context, findObject }, source];
}

const hasSync = ({ value }: Resource): boolean => getField(value, 'spec.sync') !== undefined;

/**
 * The instance is usually among the files that it deploys. So it takes the place of its Kustomization, which is not
 * emitted: that would deploy them a second time. Flux's own controllers, which it also installs, are not rendered.
 */
export const fluxInstanceExpander: Expander = {
  group: 'fluxcd.controlplane.io',
  kind: 'FluxInstance',
  getApplySettings: getKustomizationApplySettings,
  listPaths(instance, context) {
    if (!hasSync(instance)) return [];
    // A patch that does not apply is reported by `expand`.
    const unpatched = {
      ...instance,
      value: { ...instance.value, spec: { sync: getField(instance.value, 'spec.sync') } },
    };
    const [kustomization, syncContext] = createSync(unpatched, context);
    return kustomizationExpander.listPaths?.(kustomization, syncContext) ?? [];
  },
  async expand(instance, context) {
    if (!hasSync(instance)) return createRenderResult();
    const [kustomization, syncContext, source] = createSync(instance, context);
    return mergeRenderResults([
      { resources: [source] },
      await kustomizationExpander.expand(kustomization, syncContext),
    ]);
  },
};
