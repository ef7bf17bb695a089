/** Builds the admission request for a resource: the attributes that are matched, and the variables of expressions. */

import type { Variables } from '../cel/evaluate/program.ts';
import { findPodTemplate, getGroupKind } from '../cluster/fields.ts';
import { formatApiVersion } from '../definition/definition.ts';
import { asObject, getField, getString, type JsonObject } from '../json.ts';
import type { KindChecker } from '../manifest/provider.ts';
import type { ApplySettings } from '../resource/apply-settings.ts';
import { LAST_APPLIED_ANNOTATION } from '../resource/apply-settings.ts';
import { getGroupVersionKind, getNamespace, type Resource } from '../resource/resource.ts';
import { type Attributes, listPlurals } from './match.ts';
import { createNamespaceObject, findNamespace, NAME_LABEL } from './namespaces.ts';
import type { ClusterObjects } from './objects.ts';
import { addServiceAccount } from './server-fields.ts';
import { createStoredObject } from './stored-object.ts';
import { toCelValue, UnknownValue } from './values.ts';

const DEPLOYER_VALUE = new UnknownValue('a label or annotation that the deployer may add', false);

/** The keys by which each deployer tracks its objects. */
const TRACKING_KEYS: Record<ApplySettings['deployer'], Record<'labels' | 'annotations', string[]>> = {
  Flux: { labels: ['kustomize.toolkit.fluxcd.io/name', 'kustomize.toolkit.fluxcd.io/namespace'], annotations: [] },
  'Argo CD': {
    labels: ['app.kubernetes.io/instance', 'argocd.argoproj.io/instance'],
    annotations: ['argocd.argoproj.io/tracking-id', LAST_APPLIED_ANNOTATION],
  },
  Helm: {
    labels: ['app.kubernetes.io/managed-by', 'helm.toolkit.fluxcd.io/name', 'helm.toolkit.fluxcd.io/namespace'],
    annotations: ['meta.helm.sh/release-name', 'meta.helm.sh/release-namespace'],
  },
};

/** Returns the labels or annotations of `object`, with those that the deployer of `resource` may add. */
function addTrackingKeys(
  { apply }: Resource,
  object: JsonObject,
  field: 'labels' | 'annotations',
): JsonObject | undefined {
  const keys = apply ? TRACKING_KEYS[apply.deployer][field] : [];
  const entries = asObject(object.metadata)[field];
  if (keys.length === 0) return entries ? asObject(entries) : undefined;
  return { ...Object.fromEntries(keys.map((key) => [key, DEPLOYER_VALUE])), ...asObject(entries) };
}

export interface Request {
  resource: Resource;
  oldObject: JsonObject | undefined;
  /** Undefined if the kind has no schema. */
  checker: KindChecker | undefined;
  attributes: Attributes;
}

function findPlural(objects: ClusterObjects, group: string, kind: string): string[] {
  const crds = objects.list('apiextensions.k8s.io/CustomResourceDefinition').flat();
  const crd = crds.find(
    ({ value }) => getField(value, 'spec.names.kind') === kind && getField(value, 'spec.group') === group,
  );
  const plural = getString(crd?.value, 'spec.names.plural');
  return plural ? [plural] : listPlurals(kind);
}

const pluralsByCluster = new WeakMap<ClusterObjects, Map<string, string[]>>();

export function createRequest(
  resource: Resource,
  oldObject: JsonObject | undefined,
  checker: KindChecker | undefined,
  objects: ClusterObjects,
): Request {
  const { value } = resource;
  const id = getGroupVersionKind(value);
  const [groupKind, name] = [getGroupKind(value), getString(value, 'metadata.name') ?? ''];
  const namespace = getNamespace(resource);
  const isNamespaced = checker?.scope ? checker.scope === 'Namespaced' : groupKind !== '/Namespace' && !!namespace;
  const nameLabel = groupKind === '/Namespace' && { [NAME_LABEL]: name };
  const attributes: Attributes = {
    ...id,
    resourceNames: pluralsByCluster
      .getOrInsertComputed(objects, () => new Map())
      .getOrInsertComputed(groupKind, () => findPlural(objects, id.group, id.kind)),
    name,
    operation: oldObject ? 'UPDATE' : 'CREATE',
    namespace: isNamespaced ? findNamespace(objects, namespace) : undefined,
    labelSets: [value, ...(oldObject ? [oldObject] : [])].map((object) => ({
      ...addTrackingKeys(resource, object, 'labels'),
      ...nameLabel,
    })),
  };
  return { resource, oldObject, checker, attributes };
}

/** Returns the attributes of the request by which a controller creates a pod of `template`. */
export const createPodAttributes = ({ namespace }: Attributes, template: JsonObject): Attributes => ({
  group: '',
  version: 'v1',
  kind: 'Pod',
  resourceNames: ['pods'],
  name: '',
  operation: 'CREATE',
  namespace,
  labelSets: [asObject(getField(template, 'metadata.labels'))],
});

const REQUESTER = new UnknownValue('the requesting user, whom only the cluster knows');
const REQUEST_OPTION = new UnknownValue('an option of the request, which the deployer chooses');
const NO_NAMESPACE = new UnknownValue('the namespace of an object that has none; set metadata.namespace');
const MISSING_DEFAULT = new UnknownValue('a default of a kind that has no schema; give --catalog or --crd', false);
const CONVERTED_FIELD = new UnknownValue('a field of another API version, to which only the cluster converts', false);

/** The form in which a policy sees the objects of a request. */
export interface View {
  /** The API version that its rules match, and the checker of that version. */
  version: string;
  checker: KindChecker | undefined;
  /** The `metadata` and `spec` are those of the pod template. */
  isPodTemplate?: boolean;
  /** A Pod has the additions of the ServiceAccount plugin. */
  hasServiceAccount?: boolean;
}

function createObject({ resource, attributes }: Request, manifest: JsonObject, view: View): JsonObject {
  const apiVersion = formatApiVersion({ ...attributes, version: view.version });
  const object = createStoredObject(
    { ...manifest, apiVersion },
    view.checker?.shape,
    attributes.operation === 'UPDATE',
  );
  const namespace = attributes.namespace && (attributes.namespace.name ?? NO_NAMESPACE);
  const [labels, annotations] = (['labels', 'annotations'] as const).map((field) =>
    addTrackingKeys(resource, object, field),
  );
  object.metadata = { ...asObject(object.metadata), namespace, labels, annotations };
  if (!view.isPodTemplate) return view.hasServiceAccount ? addServiceAccount(object) : object;
  const { metadata, spec } = asObject(findPodTemplate(object)?.value);
  return {
    ...object,
    metadata: { name: new UnknownValue('the name of a pod'), ...asObject(metadata), namespace },
    spec,
  };
}

function createRequestVariable({ attributes }: Request, version: string): JsonObject {
  const { group, kind, resourceNames, name, namespace, operation } = attributes;
  const [resource] = resourceNames;
  // The URL of a Namespace has its name, except in a POST.
  const ownNamespace =
    group === '' && kind === 'Namespace' ? new UnknownValue(REQUEST_OPTION.reason, false) : undefined;
  return {
    uid: '',
    kind: { group, version, kind },
    resource: { group, version, resource },
    requestKind: { group, version: attributes.version, kind },
    requestResource: { group, version: attributes.version, resource },
    name: name || new UnknownValue('a generated name', false),
    namespace: namespace ? (namespace.name ?? NO_NAMESPACE) : ownNamespace,
    operation,
    userInfo: REQUESTER,
    dryRun: REQUEST_OPTION,
    options: REQUEST_OPTION,
    object: null,
    oldObject: null,
  };
}

/** Returns every variable of an expression but `params`, `variables` and `authorizer`. */
export function createVariables(request: Request, view: View): Variables {
  const { resource, oldObject, attributes } = request;
  const convertManifest = (manifest: JsonObject, isTracked: boolean): unknown => {
    const { checker } = view;
    const isConverted =
      getGroupVersionKind(manifest).version !== view.version &&
      (checker?.shape?.decoding === 'built-in' || !checker?.canDecode(manifest));
    const absentField = !checker?.shape ? MISSING_DEFAULT : isConverted ? CONVERTED_FIELD : undefined;
    return toCelValue(createObject(request, manifest, view), { isTracked, absentField });
  };
  return {
    object: convertManifest(resource.value, true),
    oldObject: oldObject ? convertManifest(oldObject, false) : null,
    request: toCelValue(createRequestVariable(request, view.version)),
    namespaceObject: attributes.namespace ? toCelValue(createNamespaceObject(attributes.namespace)) : null,
  };
}
