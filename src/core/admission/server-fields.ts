/** Adds the defaults of defaults.ts to a built-in kind, and what its storage and the default admission plugins add. */

import { findPodTemplate, getGroupKind, matchFields } from '../cluster/fields.ts';
import { asList, asObject, getField, getString, isObject, isZero, type Json, type JsonObject } from '../json.ts';
import { hasPlaceholder } from '../resource/placeholders.ts';
import { ASSIGNED, CONTAINERS, DEFAULTS_BY_KIND, type DefaultTable, POD_TEMPLATE } from './defaults.ts';
import { PLACEHOLDER_VALUE, UnknownValue } from './values.ts';

const selectObjects = (value: Json, pattern: string): JsonObject[] =>
  matchFields({ path: [], value }, pattern)
    .map((field) => field.value)
    .filter((field): field is JsonObject => isObject(field) && !(field instanceof UnknownValue));

/** Later rows add fields to an object of the table, so it is copied. */
const copyValue = (value: Json): Json => (isObject(value) && !(value instanceof UnknownValue) ? { ...value } : value);

function applyDefaults(object: JsonObject, manifest: JsonObject, table: DefaultTable = {}): void {
  for (const [pattern, defaults] of Object.entries(table))
    for (const parent of selectObjects(object, pattern))
      for (const [name, value] of Object.entries(
        typeof defaults === 'function' ? defaults(parent, object, manifest) : defaults,
      ))
        if (parent[name] === undefined && value !== undefined) parent[name] = copyValue(value);
}

/** The DefaultTolerationSeconds plugin adds a toleration for each of these taints that the pod does not tolerate. */
function addDefaultTolerations(spec: JsonObject): void {
  const tolerations = asList(spec.tolerations).map(asObject);
  const missingKeys = ['node.kubernetes.io/not-ready', 'node.kubernetes.io/unreachable'].filter(
    (taint) => !tolerations.some(({ key = taint, effect = 'NoExecute' }) => key === taint && effect === 'NoExecute'),
  );
  const added = missingKeys.map((key) => ({ key, operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 300 }));
  spec.tolerations = [...tolerations, ...added];
}

function addContainerLimits(item: JsonObject): void {
  if (item.type !== 'Container') return;
  const limits = { ...asObject(item.max), ...asObject(item.default) };
  const requests = { ...asObject(item.min), ...limits, ...asObject(item.defaultRequest) };
  Object.assign(item, {
    default: isZero(limits) ? undefined : limits,
    defaultRequest: isZero(requests) ? undefined : requests,
  });
}

function mergeStringData(secret: JsonObject): void {
  const encodeEntry = ([key, text]: [string, Json | undefined]): [string, Json | undefined] => [
    key,
    hasPlaceholder(text) ? text : new TextEncoder().encode(String(text)).toBase64(),
  ];
  const data = {
    ...asObject(secret.data),
    ...Object.fromEntries(Object.entries(asObject(secret.stringData)).map(encodeEntry)),
  };
  Object.assign(secret, { data: isZero(data) ? undefined : data, stringData: undefined });
}

const PROTECTION_FINALIZERS = new Map([
  ['/PersistentVolume', 'kubernetes.io/pv-protection'],
  ['/PersistentVolumeClaim', 'kubernetes.io/pvc-protection'],
]);

/** Modifies `object`, which is decoded from `manifest`. */
export function addServerFields(object: JsonObject, manifest: JsonObject): void {
  const groupKind = getGroupKind(object);
  const template = findPodTemplate(object)?.value;
  if (isObject(template)) {
    applyDefaults(template, manifest, POD_TEMPLATE);
    const sources = selectObjects(findPodTemplate(manifest)?.value ?? null, CONTAINERS);
    for (const [index, container] of selectObjects(template, CONTAINERS).entries())
      if (hasPlaceholder(container.image) && !sources[index]?.imagePullPolicy)
        container.imagePullPolicy = PLACEHOLDER_VALUE;
  }
  applyDefaults(object, manifest, DEFAULTS_BY_KIND[groupKind]);
  if (groupKind === '/Pod' && isObject(object.spec)) addDefaultTolerations(object.spec);
  // The rule tables have this default for every JobSpec, but the server gives it only to a Job.
  for (const spec of selectObjects(object, 'spec.jobTemplate.spec'))
    spec.completionMode = getField(manifest, 'spec.jobTemplate.spec.completionMode');
  if (groupKind === '/LimitRange') selectObjects(object, 'spec.limits.*').forEach(addContainerLimits);
  if (groupKind === '/Secret') mergeStringData(object);
  const [metadata, finalizer] = [asObject(object.metadata), PROTECTION_FINALIZERS.get(groupKind)];
  if (finalizer) metadata.finalizers = [...new Set([...asList(metadata.finalizers), finalizer])];
}

const TOKEN_MOUNT_PATH = '/var/run/secrets/kubernetes.io/serviceaccount';

/** Returns `pod` as the ServiceAccount plugin changes it, if its account does not turn off the mount of the token. */
export function addServiceAccount(pod: JsonObject): JsonObject {
  const serviceAccountName = getString(pod, 'spec.serviceAccountName') ?? 'default';
  const spec: JsonObject = { ...asObject(pod.spec), serviceAccountName, serviceAccount: serviceAccountName };
  if (spec.automountServiceAccountToken === false) return { ...pod, spec };
  const name = 'kube-api-access-xxxxx';
  const addMount = (container: JsonObject): JsonObject => {
    const mounts = asList(container.volumeMounts);
    return mounts.some((mount) => getField(mount, 'mountPath') === TOKEN_MOUNT_PATH)
      ? container
      : { ...container, volumeMounts: [...mounts, { name, readOnly: true, mountPath: TOKEN_MOUNT_PATH }] };
  };
  for (const key of ['containers', 'initContainers']) spec[key] &&= asList(spec[key]).map(asObject).map(addMount);
  spec.volumes = [...asList(spec.volumes), { name, projected: { defaultMode: 0o644, sources: ASSIGNED } }];
  return { ...pod, spec };
}
