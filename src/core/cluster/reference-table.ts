/** Which field names which kind. A reference is listed only if its owner cannot work without the target. */

export interface ReferenceRule {
  /** `group/Kind`, or `pod` for the pod template of any workload. */
  owners: string[];
  /** The pattern, for `matchFields`, of the mapping that holds the reference. */
  pattern: string;
  /** The kind of the target. A `kind` in the mapping overrides it, and `self` is the kind of the owner. */
  kind: string;
  /** The key of the target's name in the mapping. The default is `name`. */
  nameKey?: string;
  /** The pattern, within the mapping, of the keys that the target's data must have. */
  keys?: string;
  /** The pattern, within the mapping, of the port that the target Service must have. */
  port?: string;
}

const CONTAINERS = 'spec.containers|initContainers.*';
const KUSTOMIZATION = 'kustomize.toolkit.fluxcd.io/Kustomization';
const HELM_RELEASE = 'helm.toolkit.fluxcd.io/HelmRelease';
const ROUTES = ['HTTP', 'GRPC', 'TLS', 'TCP', 'UDP'].map((protocol) => `gateway.networking.k8s.io/${protocol}Route`);
const WEBHOOKS = ['Mutating', 'Validating'].map((type) => `admissionregistration.k8s.io/${type}WebhookConfiguration`);
const INGRESS = ['networking.k8s.io/Ingress'];

export const FLUX_DEPENDENTS: string[] = [KUSTOMIZATION, HELM_RELEASE];

export const REFERENCE_RULES: ReferenceRule[] = [
  { owners: ['pod'], pattern: `${CONTAINERS}.env.*.valueFrom.configMapKeyRef`, kind: 'ConfigMap', keys: 'key' },
  { owners: ['pod'], pattern: `${CONTAINERS}.env.*.valueFrom.secretKeyRef`, kind: 'Secret', keys: 'key' },
  { owners: ['pod'], pattern: `${CONTAINERS}.envFrom.*.configMapRef`, kind: 'ConfigMap' },
  { owners: ['pod'], pattern: `${CONTAINERS}.envFrom.*.secretRef`, kind: 'Secret' },
  { owners: ['pod'], pattern: 'spec.volumes.*.configMap', kind: 'ConfigMap', keys: 'items.*.key' },
  { owners: ['pod'], pattern: 'spec.volumes.*.secret', kind: 'Secret', nameKey: 'secretName', keys: 'items.*.key' },
  { owners: ['pod'], pattern: 'spec.volumes.*.projected.sources.*.configMap', kind: 'ConfigMap', keys: 'items.*.key' },
  { owners: ['pod'], pattern: 'spec.volumes.*.projected.sources.*.secret', kind: 'Secret', keys: 'items.*.key' },
  {
    owners: ['pod'],
    pattern: 'spec.volumes.*.persistentVolumeClaim',
    kind: 'PersistentVolumeClaim',
    nameKey: 'claimName',
  },
  { owners: ['pod'], pattern: 'spec', kind: 'ServiceAccount', nameKey: 'serviceAccountName' },

  { owners: INGRESS, pattern: 'spec.defaultBackend.service', kind: 'Service', port: 'port.number|name' },
  { owners: INGRESS, pattern: 'spec.rules.*.http.paths.*.backend.service', kind: 'Service', port: 'port.number|name' },
  { owners: ROUTES, pattern: 'spec.rules.*.backendRefs.*', kind: 'Service', port: 'port' },
  { owners: WEBHOOKS, pattern: 'webhooks.*.clientConfig.service', kind: 'Service', port: 'port' },
  { owners: ['apiregistration.k8s.io/APIService'], pattern: 'spec.service', kind: 'Service', port: 'port' },

  {
    owners: ['autoscaling/HorizontalPodAutoscaler', 'keda.sh/ScaledObject'],
    pattern: 'spec.scaleTargetRef',
    kind: 'Deployment',
  },
  { owners: ['autoscaling.k8s.io/VerticalPodAutoscaler'], pattern: 'spec.targetRef', kind: 'Deployment' },
  { owners: ['rbac.authorization.k8s.io/RoleBinding'], pattern: 'roleRef', kind: 'Role' },

  { owners: FLUX_DEPENDENTS, pattern: 'spec.dependsOn.*', kind: 'self' },
  { owners: [KUSTOMIZATION, 'source.toolkit.fluxcd.io/HelmChart'], pattern: 'spec.sourceRef', kind: 'GitRepository' },
  { owners: [HELM_RELEASE], pattern: 'spec.chart.spec.sourceRef', kind: 'HelmRepository' },
  { owners: [HELM_RELEASE], pattern: 'spec.chartRef', kind: 'OCIRepository' },
];
