/** How Argo CD's sync sends an object, from its hook annotations and the sync options. */

import { asList, asObject, getField, getString, type Json, type JsonObject } from '../../core/json.ts';
import { type ApplySettings, listAnnotationItems } from '../../core/resource/apply-settings.ts';
import { deriveValue, selectField } from '../../core/resource/origin.ts';
import { describeObject, getGroupVersionKind, type Resource } from '../../core/resource/resource.ts';
import { HOOK_ANNOTATION as HELM_HOOK_ANNOTATION } from '../helm/install.ts';
import { createArgoGlobMatcher } from './glob.ts';

const HOOK_ANNOTATION = 'argocd.argoproj.io/hook';

/** The hooks that Argo CD runs. It ignores an object that has only others, such as `Skip` or Helm's `test`. */
const RUN_HOOK = /^((Pre|Post)?Sync|SyncFail|(Pre|Post)Delete|(pre|post)-(install|upgrade|delete))$/;

function listHooks(object: JsonObject): string[] {
  const ownHooks = listAnnotationItems(object, HOOK_ANNOTATION);
  const helmHooks = listAnnotationItems(object, HELM_HOOK_ANNOTATION).filter((hook) => hook !== 'crd-install');
  return ownHooks.length > 0 ? ownHooks : helmHooks;
}

export function isSynced({ value }: Resource): boolean {
  const hooks = listHooks(value);
  return hooks.length === 0 || hooks.some((hook) => RUN_HOOK.test(hook));
}

/** A hook outlives a successful sync, and is not deleted before the next one, only if it is deleted just on failure. */
function isRecreatedHook(object: JsonObject): boolean {
  const policies = [HOOK_ANNOTATION, HELM_HOOK_ANNOTATION].flatMap((name) =>
    listAnnotationItems(object, `${name}-delete-policy`),
  );
  return policies.length === 0 || !policies.every((policy) => /^(HookFailed|hook-failed)$/.test(policy));
}

const listSyncOptions = ({ value }: Resource): Json[] => asList(getField(value, 'spec.syncPolicy.syncOptions'));

/** Returns true if `ignoreDifferences` has an entry for `resource`. */
function hasIgnoredDifferences({ value }: Resource, application: Resource): boolean {
  const identity = { ...getGroupVersionKind(value), name: getString(value, 'metadata.name') ?? '' };
  return asList(getField(application.value, 'spec.ignoreDifferences')).some((entry) => {
    const { group = '', kind = '', name } = asObject(entry);
    const matchesKind = createArgoGlobMatcher(`${group}/${kind}`)(`${identity.group}/${identity.kind}`);
    return matchesKind && (!name || name === identity.name);
  });
}

/** Returns the Namespace that Argo CD creates with `managedNamespaceMetadata`, unless `resources` have it. */
export function listManagedNamespace(application: Resource, resources: Resource[]): Resource[] {
  const metadata = selectField(application, 'spec', 'syncPolicy', 'managedNamespaceMetadata');
  const name = selectField(application, 'spec', 'destination', 'namespace');
  const isCreated = metadata.value && name.value && listSyncOptions(application).includes('CreateNamespace=true');
  if (!isCreated || resources.some(({ value }) => describeObject(value) === `Namespace/${name.value}`)) return [];
  const value = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: name.value, ...asObject(metadata.value) } };
  const edits = [
    { path: ['metadata'], source: metadata },
    { path: ['metadata', 'name'], source: name },
  ];
  const { file, filePath } = application;
  return [
    { value, origin: { type: 'edited', base: deriveValue(value, metadata), edits }, originPath: [], file, filePath },
  ];
}

export function getSyncSettings(resource: Resource, application: Resource): ApplySettings {
  const { value } = resource;
  const ownOptions = listAnnotationItems(value, 'argocd.argoproj.io/sync-options');
  const options = new Set([...listSyncOptions(application), ...ownOptions]);
  const isHook = listHooks(value).length > 0;
  const isServerSide = options.has('ServerSideApply=true') && !ownOptions.includes('ServerSideApply=false');
  const method = options.has('Replace=true') ? 'create' : isServerSide ? 'server-side' : 'client-side';
  // Without `Force=true`, a replace is an update, which cannot change an immutable field.
  const isForced = options.has('Force=true') && method !== 'server-side';
  // The ignored fields keep their live values, so the manifest does not show what the update changes.
  const keepsLiveValues = options.has('RespectIgnoreDifferences=true') && hasIgnoredDifferences(resource, application);
  return {
    deployer: 'Argo CD',
    // Argo CD names a hook from its generateName before it applies it.
    method: isHook && !getString(value, 'metadata.name') ? 'create' : method,
    isCreateOnly: isForced || keepsLiveValues || (isHook && isRecreatedHook(value)),
  };
}
