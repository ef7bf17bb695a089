/** The objects that exist without a manifest: those that every cluster has, and those that a controller creates. */

import { asList, getField, getString, type JsonObject } from '../json.ts';
import { isBuiltInGroup } from '../kubernetes/built-in.ts';
import { getGroupVersionKind } from '../resource/resource.ts';
import { getGroupKind, matchFields } from './fields.ts';

export interface ObjectName {
  kind: string;
  name: string;
  /** Undefined for a cluster-scoped object. */
  namespace: string | undefined;
}

/** Kubernetes and its distributions own these namespaces, and put objects of any kind in them. */
const SYSTEM_NAMESPACE = /^(kube-(system|public|node-lease)$|openshift(-|$))/;

const DEFAULT_OBJECTS = new Set([
  'Namespace/default',
  'ServiceAccount/default',
  'ConfigMap/kube-root-ca.crt',
  'ConfigMap/openshift-service-ca.crt',
  'ConfigMap/istio-ca-root-cert',
  'Service/kubernetes',
  // `flux bootstrap` and the Flux Operator create these.
  'Namespace/flux-system',
  'GitRepository/flux-system',
  'OCIRepository/flux-system',
  'Kustomization/flux-system',
]);

export function isInEveryCluster({ kind, name, namespace }: ObjectName): boolean {
  // kube-system has no Flux resources unless the repository puts them there.
  const isFluxKind = /^(Kustomization|Helm\w+|\w+Repository)$/.test(kind);
  return (
    DEFAULT_OBJECTS.has(`${kind}/${name}`) ||
    (!isFluxKind && SYSTEM_NAMESPACE.test(kind === 'Namespace' ? name : (namespace ?? '')))
  );
}

/** `name` may end in `*`. `namespace` is `*` for every namespace, and defaults to that of the creating object. */
export type CreatedObject = Omit<ObjectName, 'namespace'> & { namespace?: string };

type Creator = (object: JsonObject) => CreatedObject[];

/** Returns a creator of `kind`, whose name is the first of `patterns` that matches. */
const createNamed =
  (kind: string, patterns: string[], namespace?: string): Creator =>
  (object) => {
    const matches = patterns.map((pattern) => matchFields({ path: [], value: object }, pattern));
    return (matches.find((fields) => fields.length > 0) ?? []).map(({ value }) => ({
      kind,
      name: String(value),
      namespace,
    }));
  };

const createForAnnotation =
  (kind: string, suffix: string): Creator =>
  (object) =>
    Object.entries(getField(object, 'metadata.annotations') ?? {}).flatMap(([key, name]) =>
      key.endsWith(suffix) ? { kind, name: String(name) } : [],
    );

const CREATORS: Record<string, Creator[]> = {
  'external-secrets.io/ExternalSecret': [
    (object) =>
      createNamed(getString(object, 'spec.target.manifest.kind') ?? 'Secret', ['spec.target.name', 'metadata.name'])(
        object,
      ),
  ],
  'external-secrets.io/ClusterExternalSecret': [
    createNamed('Secret', ['spec.externalSecretSpec.target.name', 'spec.externalSecretName', 'metadata.name'], '*'),
  ],
  'bitnami.com/SealedSecret': [createNamed('Secret', ['metadata.name'])],
  'cert-manager.io/Certificate': [createNamed('Secret', ['spec.secretName'])],
  'trust.cert-manager.io/Bundle': ['ConfigMap', 'Secret'].map((kind) => createNamed(kind, ['metadata.name'], '*')),
  'onepassword.com/OnePasswordItem': [createNamed('Secret', ['metadata.name'])],
  'secrets-store.csi.x-k8s.io/SecretProviderClass': [createNamed('Secret', ['spec.secretObjects.*.secretName'])],
  'source.extensions.fluxcd.io/ArtifactGenerator': [createNamed('ExternalArtifact', ['spec.artifacts.*.name'])],
  // cert-manager issues the certificates of an annotated Ingress, and OpenShift that of an annotated Service.
  'networking.k8s.io/Ingress': [createNamed('Secret', ['spec.tls.*.secretName'])],
  '/Service': [createForAnnotation('Secret', 'serving-cert-secret-name')],
  'apps/Deployment': [createForAnnotation('Secret', 'operator.1password.io/item-name')],
  'apps/StatefulSet': [
    (object) =>
      asList(getField(object, 'spec.volumeClaimTemplates')).map((claim) => ({
        kind: 'PersistentVolumeClaim',
        name: `${getString(claim, 'metadata.name')}-${getString(object, 'metadata.name')}-*`,
      })),
  ],
  'argoproj.io/Application': [
    (object) =>
      asList(getField(object, 'spec.syncPolicy.syncOptions')).includes('CreateNamespace=true')
        ? createNamed('Namespace', ['spec.destination.namespace'])(object)
        : [],
  ],
  'helm.toolkit.fluxcd.io/HelmRelease': [
    (object) =>
      getField(object, 'spec.install.createNamespace')
        ? createNamed('Namespace', ['spec.targetNamespace'])(object)
        : [],
  ],
};

/** The annotations by which reflector, kubernetes-replicator and kubed copy an object to other namespaces. */
const REPLICATION_ANNOTATION = /reflection-auto-enabled|replicate-to|kubed\.appscode\.com\/sync/;

export function listCreatedObjects(object: JsonObject): CreatedObject[] {
  const groupKind = getGroupKind(object);
  const isData = groupKind === '/Secret' || groupKind === '/ConfigMap';
  const created = (CREATORS[groupKind] ?? []).flatMap((create) => create(object));
  const canReplicate = isData || created.some(({ kind }) => kind === 'Secret');
  if (!canReplicate || !REPLICATION_ANNOTATION.test(JSON.stringify([object.metadata, object.spec]))) return created;
  const sources = isData ? createNamed(String(object.kind), ['metadata.name'])(object) : created;
  return sources.map((source) => ({ ...source, namespace: '*' }));
}

/** Custom kinds, as `group/Kind`, that create none of the objects that a reference can name, beyond `CREATORS`. */
const PASSIVE_KINDS = new RegExp(
  `^(${[
    String.raw`[\w.]*\.toolkit\.fluxcd\.io/`,
    String.raw`argoproj\.io/(Application|ApplicationSet|AppProject)$`,
    String.raw`([\w.]*\.)?(external-secrets|cert-manager)\.io/`,
    String.raw`gateway\.networking\.k8s\.io/(\w+Route|ReferenceGrant|\w+Policy)$`,
    String.raw`monitoring\.coreos\.com/(\w+Monitor|PrometheusRule|Probe|\w+Config)$`,
    String.raw`(networking|security|telemetry)\.istio\.io/`,
    String.raw`traefik\.(io|containo\.us)/`,
    String.raw`(cilium\.io|keda\.sh|autoscaling\.k8s\.io|externaldns\.k8s\.io|metallb\.io)/`,
  ].join('|')})`,
);

/** Returns true if `object` is a custom resource whose operator may create objects that we cannot name. */
export function hasUnknownOperator(object: JsonObject): boolean {
  const groupKind = getGroupKind(object);
  return (
    !isBuiltInGroup(getGroupVersionKind(object).group) &&
    !Object.hasOwn(CREATORS, groupKind) &&
    !PASSIVE_KINDS.test(groupKind)
  );
}
