/** The APIs that each Kubernetes release serves by default, as its discovery endpoints list them. */

import { splitWords } from './parts.ts';

/** `since` is the first minor version that serves the kinds, and `until` the last. The table is complete from 1.25. */
const SERVED_KINDS: [apiVersion: string, kinds: string, range?: { since?: number; until?: number }][] = [
  [
    'v1',
    `Binding ComponentStatus ConfigMap Endpoints Event Eviction LimitRange Namespace Node NodeProxyOptions
    PersistentVolume PersistentVolumeClaim Pod PodAttachOptions PodExecOptions PodPortForwardOptions PodProxyOptions
    PodTemplate ReplicationController ResourceQuota Scale Secret Service ServiceAccount ServiceProxyOptions TokenRequest`,
  ],
  ['admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration ValidatingWebhookConfiguration'],
  ['admissionregistration.k8s.io/v1', 'ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding', { since: 30 }],
  ['admissionregistration.k8s.io/v1', 'MutatingAdmissionPolicy MutatingAdmissionPolicyBinding', { since: 36 }],
  ['apiextensions.k8s.io/v1', 'CustomResourceDefinition'],
  ['apiregistration.k8s.io/v1', 'APIService'],
  ['apps/v1', 'ControllerRevision DaemonSet Deployment ReplicaSet Scale StatefulSet'],
  ['authentication.k8s.io/v1', 'TokenReview'],
  ['authentication.k8s.io/v1', 'SelfSubjectReview', { since: 28 }],
  [
    'authorization.k8s.io/v1',
    'LocalSubjectAccessReview SelfSubjectAccessReview SelfSubjectRulesReview SubjectAccessReview',
  ],
  ['autoscaling/v1', 'HorizontalPodAutoscaler'],
  ['autoscaling/v2', 'HorizontalPodAutoscaler'],
  ['autoscaling/v2beta2', 'HorizontalPodAutoscaler', { until: 25 }],
  ['batch/v1', 'CronJob Job'],
  ['certificates.k8s.io/v1', 'CertificateSigningRequest'],
  ['coordination.k8s.io/v1', 'Lease'],
  ['discovery.k8s.io/v1', 'EndpointSlice'],
  ['events.k8s.io/v1', 'Event'],
  ['flowcontrol.apiserver.k8s.io/v1', 'FlowSchema PriorityLevelConfiguration', { since: 29 }],
  ['flowcontrol.apiserver.k8s.io/v1beta1', 'FlowSchema PriorityLevelConfiguration', { until: 25 }],
  ['flowcontrol.apiserver.k8s.io/v1beta2', 'FlowSchema PriorityLevelConfiguration', { until: 28 }],
  ['flowcontrol.apiserver.k8s.io/v1beta3', 'FlowSchema PriorityLevelConfiguration', { since: 26, until: 31 }],
  ['networking.k8s.io/v1', 'Ingress IngressClass NetworkPolicy'],
  ['networking.k8s.io/v1', 'IPAddress ServiceCIDR', { since: 33 }],
  ['node.k8s.io/v1', 'RuntimeClass'],
  ['policy/v1', 'PodDisruptionBudget'],
  ['rbac.authorization.k8s.io/v1', 'ClusterRole ClusterRoleBinding Role RoleBinding'],
  ['resource.k8s.io/v1', 'DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice', { since: 34 }],
  ['scheduling.k8s.io/v1', 'PriorityClass'],
  ['storage.k8s.io/v1', 'CSIDriver CSINode CSIStorageCapacity StorageClass VolumeAttachment'],
  ['storage.k8s.io/v1', 'VolumeAttributesClass', { since: 34 }],
  ['storage.k8s.io/v1beta1', 'CSIStorageCapacity', { until: 26 }],
];

/** Returns each `group/version` and `group/version/Kind` of the minor version `release`, by default the newest. */
export function listServedApis(release: number = Infinity): string[] {
  return SERVED_KINDS.flatMap(([apiVersion, kinds, { since = 0, until = Infinity } = {}]) =>
    since <= release && release <= until
      ? [apiVersion, ...splitWords(kinds).map((kind) => `${apiVersion}/${kind}`)]
      : [],
  );
}
