/**
 * The fields that the API server adds to a built-in kind and that no validation depends on, so that the rule tables do
 * not have them: defaults, empty structs and allocated values.
 */

import { asObject, getField, isZero, type JsonObject } from '../json.ts';
import { NAME_LABEL } from './namespaces.ts';
import { UnknownValue } from './values.ts';

export const ASSIGNED: UnknownValue = new UnknownValue('a field that the server assigns');
export const MAYBE_ASSIGNED: UnknownValue = new UnknownValue(ASSIGNED.reason, false);

/** Values for absent fields. A function computes them from the parent of those fields, the whole object and its manifest. */
type Defaults = JsonObject | ((parent: JsonObject, object: JsonObject, manifest: JsonObject) => JsonObject | false);

/** Each key is a pattern for `matchFields` that selects the parents. */
export type DefaultTable = Record<string, Defaults>;

export const CONTAINERS = 'spec.containers|initContainers|ephemeralContainers.*';

export const POD_TEMPLATE: DefaultTable = {
  '': { metadata: {} },
  [`${CONTAINERS}.livenessProbe|readinessProbe|startupProbe.grpc`]: { service: '' },
  'spec.volumes.*.azureDisk': { readOnly: false },
  'spec.volumes.*.hostPath': { type: '' },
  'spec.volumes.*.ephemeral.volumeClaimTemplate': { metadata: {} },
};

const REPLICAS = { replicas: 1 };
const HISTORY = { revisionHistoryLimit: 10 };

/** The object shares the labels of its pod template, if the manifest has any there. */
const copyTemplateLabels: Defaults = (_, object, manifest) =>
  !isZero(getField(manifest, 'spec.template.metadata.labels')) && {
    labels: getField(object, 'spec.template.metadata.labels'),
  };

const hasNodePorts = ({ type, allocateLoadBalancerNodePorts }: JsonObject): boolean =>
  type === 'NodePort' || (type === 'LoadBalancer' && allocateLoadBalancerNodePorts !== false);

const SCALING_POLICIES = {
  scaleUp: [
    { type: 'Pods', value: 4, periodSeconds: 15 },
    { type: 'Percent', value: 100, periodSeconds: 15 },
  ],
  scaleDown: [{ type: 'Percent', value: 100, periodSeconds: 15 }],
};

const SUBJECTS: DefaultTable = {
  'subjects.*': ({ kind }) => kind !== 'ServiceAccount' && { apiGroup: 'rbac.authorization.k8s.io' },
};

const WEBHOOK = {
  failurePolicy: 'Fail',
  matchPolicy: 'Equivalent',
  namespaceSelector: {},
  objectSelector: {},
  timeoutSeconds: 10,
};

const WEBHOOK_PARTS: DefaultTable = {
  'webhooks.*.rules.*': { scope: '*' },
  'webhooks.*.clientConfig.service': { port: 443 },
};

export const DEFAULTS_BY_KIND: Record<string, DefaultTable> = {
  '/Namespace': {
    '': { spec: {} },
    spec: { finalizers: ['kubernetes'] },
    metadata: { labels: {} },
    'metadata.labels': (_, { metadata }) => ({ [NAME_LABEL]: asObject(metadata).name }),
  },
  '/PersistentVolume': {
    spec: { persistentVolumeReclaimPolicy: 'Retain' },
    'spec.hostPath': { type: '' },
    'spec.azureDisk': { readOnly: false },
  },
  '/PersistentVolumeClaim': { spec: { storageClassName: new UnknownValue("the cluster's default class", false) } },
  '/Pod': {
    spec: ({ priorityClassName }) => ({ priority: priorityClassName ? ASSIGNED : 0 }),
    [`${CONTAINERS}.ports.*`]: ({ containerPort }, pod) =>
      getField(pod, 'spec.hostNetwork') === true && { hostPort: containerPort },
    'spec.resources': { requests: MAYBE_ASSIGNED },
  },
  '/ResourceQuota': { '': { spec: {} } },
  '/ReplicationController': { spec: REPLICAS, metadata: copyTemplateLabels },
  '/Service': {
    spec: ({ type, externalIPs, sessionAffinity, externalTrafficPolicy }) => ({
      sessionAffinity: 'None',
      ...(sessionAffinity === 'ClientIP' && { sessionAffinityConfig: {} }),
      ...(type !== 'ExternalName' && {
        internalTrafficPolicy: 'Cluster',
        clusterIP: ASSIGNED,
        clusterIPs: ASSIGNED,
        ipFamilies: ASSIGNED,
        ipFamilyPolicy: ASSIGNED,
      }),
      ...((type === 'NodePort' || type === 'LoadBalancer' || (type === 'ClusterIP' && externalIPs)) && {
        externalTrafficPolicy: 'Cluster',
      }),
      ...(type === 'LoadBalancer' && {
        allocateLoadBalancerNodePorts: true,
        healthCheckNodePort: externalTrafficPolicy === 'Local' ? ASSIGNED : undefined,
      }),
    }),
    'spec.sessionAffinityConfig': { clientIP: {} },
    'spec.sessionAffinityConfig.clientIP': { timeoutSeconds: 10_800 },
    'spec.ports.*': ({ port }, { spec }) => ({
      targetPort: port,
      nodePort: hasNodePorts(asObject(spec)) ? ASSIGNED : undefined,
    }),
  },
  'admissionregistration.k8s.io/MutatingWebhookConfiguration': {
    ...WEBHOOK_PARTS,
    'webhooks.*': { ...WEBHOOK, reinvocationPolicy: 'Never' },
  },
  'admissionregistration.k8s.io/ValidatingWebhookConfiguration': { ...WEBHOOK_PARTS, 'webhooks.*': WEBHOOK },
  'apiextensions.k8s.io/CustomResourceDefinition': {
    spec: { conversion: { strategy: 'None' } },
    'spec.names': ({ kind }) => ({ singular: String(kind).toLowerCase(), listKind: `${kind}List` }),
  },
  'apiregistration.k8s.io/APIService': { 'spec.service': { port: 443 } },
  'apps/DaemonSet': {
    spec: { ...HISTORY, updateStrategy: { type: 'RollingUpdate' } },
    'spec.updateStrategy': ({ type }) =>
      type === 'RollingUpdate' && { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } },
    metadata: { annotations: {} },
    'metadata.annotations': { 'deprecated.daemonset.template.generation': ASSIGNED },
  },
  'apps/Deployment': { spec: { ...REPLICAS, ...HISTORY } },
  'apps/ReplicaSet': { spec: REPLICAS },
  'apps/StatefulSet': {
    spec: { ...REPLICAS, ...HISTORY, serviceName: '', persistentVolumeClaimRetentionPolicy: {} },
    'spec.persistentVolumeClaimRetentionPolicy': { whenDeleted: 'Retain', whenScaled: 'Retain' },
    'spec.updateStrategy.rollingUpdate': { partition: 0 },
    'spec.volumeClaimTemplates.*': { apiVersion: 'v1', kind: 'PersistentVolumeClaim', status: { phase: 'Pending' } },
  },
  'autoscaling/HorizontalPodAutoscaler': {
    spec: (_, { apiVersion }) => ({
      minReplicas: 1,
      ...(apiVersion === 'autoscaling/v1'
        ? { targetCPUUtilizationPercentage: MAYBE_ASSIGNED }
        : {
            metrics: [
              { type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 80 } } },
            ],
          }),
    }),
    'spec.behavior': { scaleUp: {}, scaleDown: {} },
    'spec.behavior.scaleUp': { stabilizationWindowSeconds: 0, selectPolicy: 'Max', policies: SCALING_POLICIES.scaleUp },
    'spec.behavior.scaleDown': { selectPolicy: 'Max', policies: SCALING_POLICIES.scaleDown },
  },
  'batch/CronJob': {
    spec: { concurrencyPolicy: 'Allow', suspend: false, successfulJobsHistoryLimit: 3, failedJobsHistoryLimit: 1 },
    'spec.jobTemplate': { metadata: {} },
  },
  'batch/Job': {
    spec: ({ backoffLimitPerIndex, podFailurePolicy }) => ({
      parallelism: 1,
      backoffLimit: backoffLimitPerIndex === undefined ? 6 : 2 ** 31 - 1,
      suspend: false,
      manualSelector: false,
      podReplacementPolicy: podFailurePolicy ? 'Failed' : 'TerminatingOrFailed',
      selector: { matchLabels: { 'batch.kubernetes.io/controller-uid': ASSIGNED } },
    }),
    'spec.template.metadata': { labels: {} },
    'spec.template.metadata.labels': (_, { metadata, spec }) =>
      getField(spec, 'manualSelector') !== true && {
        'job-name': asObject(metadata).name,
        'batch.kubernetes.io/job-name': asObject(metadata).name,
        'controller-uid': ASSIGNED,
        'batch.kubernetes.io/controller-uid': ASSIGNED,
      },
    metadata: copyTemplateLabels,
  },
  'certificates.k8s.io/CertificateSigningRequest': {
    spec: { username: ASSIGNED, groups: ASSIGNED, uid: MAYBE_ASSIGNED },
  },
  'discovery.k8s.io/EndpointSlice': { 'endpoints.*': { conditions: {} }, 'ports.*': { name: '' } },
  'networking.k8s.io/IngressClass': { 'spec.parameters': { scope: 'Cluster' } },
  'networking.k8s.io/Ingress': { spec: { ingressClassName: new UnknownValue("the cluster's default class", false) } },
  'networking.k8s.io/NetworkPolicy': {
    '': { spec: {} },
    spec: ({ egress }) => ({ podSelector: {}, policyTypes: egress ? ['Ingress', 'Egress'] : ['Ingress'] }),
    'spec.ingress|egress.*.ports.*': { protocol: 'TCP' },
  },
  'rbac.authorization.k8s.io/ClusterRole': { '': { rules: null } },
  'rbac.authorization.k8s.io/ClusterRoleBinding': SUBJECTS,
  'rbac.authorization.k8s.io/Role': { '': { rules: null } },
  'rbac.authorization.k8s.io/RoleBinding': SUBJECTS,
  'storage.k8s.io/CSIDriver': {
    spec: {
      fsGroupPolicy: 'ReadWriteOnceWithFSType',
      podInfoOnMount: false,
      requiresRepublish: false,
      seLinuxMount: false,
      storageCapacity: false,
    },
  },
};
