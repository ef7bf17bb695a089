/** The releases in which built-in APIs were added and removed, from the deprecation guide and each release's OpenAPI document. */

import { describeKind, formatApiVersion, type GroupVersionKind } from '../definition/definition.ts';
import { splitWords } from '../kubernetes/parts.ts';

/** Releases are minor versions. */
interface Lifecycle {
  /** Absent if it is older than `OLDEST_RELEASE`. */
  added?: number;
  removed?: number;
  /** The current `apiVersion` of the kind. */
  successor?: string;
  /** What replaces a kind that has no successor. */
  alternative?: string;
}

/** The oldest release that can be detected in an OpenAPI document. */
const OLDEST_RELEASE = 30;

const WORKLOADS = 'ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet';
const ROLES = 'ClusterRole ClusterRoleBinding Role RoleBinding';
const FLOW_CONTROL = 'FlowSchema PriorityLevelConfiguration';
const VALIDATING_POLICIES = 'ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding';
const MUTATING_POLICIES = 'MutatingAdmissionPolicy MutatingAdmissionPolicyBinding';
const DEVICE_KINDS = 'DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice';
const POD_SECURITY = 'Pod Security Admission or an admission policy';

/** A group omits `.k8s.io`, and so does a successor, which omits an unchanged group too. */
// biome-ignore format: one API per line
const LIFECYCLES: [apiVersion: string, kinds: string, lifecycle: Lifecycle][] = [
  ['admissionregistration/v1beta1', 'MutatingWebhookConfiguration ValidatingWebhookConfiguration', { removed: 22, successor: 'v1' }],
  ['admissionregistration/v1alpha1', VALIDATING_POLICIES, { removed: 32, successor: 'v1' }],
  ['admissionregistration/v1beta1', VALIDATING_POLICIES, { removed: 34, successor: 'v1' }],
  ['admissionregistration/v1', VALIDATING_POLICIES, { added: 30 }],
  ['admissionregistration/v1alpha1', MUTATING_POLICIES, { added: 32 }],
  ['admissionregistration/v1beta1', MUTATING_POLICIES, { added: 34 }],
  ['admissionregistration/v1', MUTATING_POLICIES, { added: 36 }],
  ['apiextensions/v1beta1', 'CustomResourceDefinition', { removed: 22, successor: 'v1' }],
  ['apiregistration/v1beta1', 'APIService', { removed: 22, successor: 'v1' }],
  ['apps/v1beta1', WORKLOADS, { removed: 16, successor: 'v1' }],
  ['apps/v1beta2', WORKLOADS, { removed: 16, successor: 'v1' }],
  ['authentication/v1beta1', 'TokenReview', { removed: 22, successor: 'v1' }],
  ['authentication/v1alpha1', 'SelfSubjectReview', { removed: 32, successor: 'v1' }],
  ['authentication/v1beta1', 'SelfSubjectReview', { removed: 33, successor: 'v1' }],
  ['authorization/v1beta1', 'LocalSubjectAccessReview SelfSubjectAccessReview SelfSubjectRulesReview SubjectAccessReview', { removed: 22, successor: 'v1' }],
  ['autoscaling/v2beta1', 'HorizontalPodAutoscaler', { removed: 25, successor: 'v2' }],
  ['autoscaling/v2beta2', 'HorizontalPodAutoscaler', { removed: 26, successor: 'v2' }],
  ['batch/v1beta1', 'CronJob', { removed: 25, successor: 'v1' }],
  ['certificates/v1beta1', 'CertificateSigningRequest', { removed: 22, successor: 'v1' }],
  ['certificates/v1beta1', 'ClusterTrustBundle', { added: 33 }],
  ['certificates/v1alpha1', 'PodCertificateRequest', { added: 34, removed: 35, successor: 'v1beta1' }],
  ['certificates/v1beta1', 'PodCertificateRequest', { added: 35 }],
  ['coordination/v1beta1', 'Lease', { removed: 22, successor: 'v1' }],
  ['coordination/v1alpha1', 'LeaseCandidate', { added: 31, removed: 32, successor: 'v1beta1' }],
  ['coordination/v1alpha2', 'LeaseCandidate', { added: 32 }],
  ['coordination/v1beta1', 'LeaseCandidate', { added: 33 }],
  ['discovery/v1beta1', 'EndpointSlice', { removed: 25, successor: 'v1' }],
  ['events/v1beta1', 'Event', { removed: 25, successor: 'v1' }],
  ['extensions/v1beta1', 'DaemonSet Deployment ReplicaSet', { removed: 16, successor: 'apps/v1' }],
  ['extensions/v1beta1', 'NetworkPolicy', { removed: 16, successor: 'networking/v1' }],
  ['extensions/v1beta1', 'PodSecurityPolicy', { removed: 16, alternative: POD_SECURITY }],
  ['extensions/v1beta1', 'Ingress', { removed: 22, successor: 'networking/v1' }],
  ['flowcontrol.apiserver/v1beta1', FLOW_CONTROL, { removed: 26, successor: 'v1' }],
  ['flowcontrol.apiserver/v1beta2', FLOW_CONTROL, { removed: 29, successor: 'v1' }],
  ['flowcontrol.apiserver/v1beta3', FLOW_CONTROL, { removed: 32, successor: 'v1' }],
  ['networking/v1beta1', 'Ingress IngressClass', { removed: 22, successor: 'v1' }],
  ['networking/v1alpha1', 'ClusterCIDR', { removed: 29 }],
  ['networking/v1alpha1', 'IPAddress ServiceCIDR', { removed: 31, successor: 'v1' }],
  ['networking/v1beta1', 'IPAddress ServiceCIDR', { added: 31 }],
  ['networking/v1', 'IPAddress ServiceCIDR', { added: 33 }],
  ['node/v1beta1', 'RuntimeClass', { removed: 25, successor: 'v1' }],
  ['policy/v1beta1', 'PodDisruptionBudget', { removed: 25, successor: 'v1' }],
  ['policy/v1beta1', 'PodSecurityPolicy', { removed: 25, alternative: POD_SECURITY }],
  ['rbac.authorization/v1beta1', ROLES, { removed: 22, successor: 'v1' }],
  ['resource/v1alpha2', 'ResourceClaim ResourceClaimTemplate ResourceSlice', { removed: 31, successor: 'v1' }],
  ['resource/v1alpha2', 'ResourceClass', { removed: 31, alternative: 'DeviceClass' }],
  ['resource/v1alpha2', 'PodSchedulingContext ResourceClaimParameters ResourceClassParameters', { removed: 31 }],
  ['resource/v1alpha3', 'PodSchedulingContext', { added: 31, removed: 32 }],
  ['resource/v1alpha3', DEVICE_KINDS, { added: 31, removed: 34, successor: 'v1' }],
  ['resource/v1alpha3', 'DeviceTaintRule', { added: 33 }],
  ['resource/v1alpha3', 'ResourcePoolStatusRequest', { added: 36 }],
  ['resource/v1beta1', DEVICE_KINDS, { added: 32 }],
  ['resource/v1beta2', DEVICE_KINDS, { added: 33 }],
  ['resource/v1beta2', 'DeviceTaintRule', { added: 36 }],
  ['resource/v1', DEVICE_KINDS, { added: 34 }],
  ['scheduling/v1beta1', 'PriorityClass', { removed: 22, successor: 'v1' }],
  ['scheduling/v1alpha1', 'Workload', { added: 35, removed: 36, successor: 'v1alpha2' }],
  ['scheduling/v1alpha2', 'PodGroup Workload', { added: 36 }],
  ['storage/v1beta1', 'CSIDriver CSINode StorageClass VolumeAttachment', { removed: 22, successor: 'v1' }],
  ['storage/v1beta1', 'CSIStorageCapacity', { removed: 27, successor: 'v1' }],
  ['storage/v1alpha1', 'VolumeAttributesClass', { removed: 35, successor: 'v1' }],
  ['storage/v1beta1', 'VolumeAttributesClass', { added: 31 }],
  ['storage/v1', 'VolumeAttributesClass', { added: 34 }],
  ['storagemigration/v1alpha1', 'StorageVersionMigration', { added: 30, removed: 35, successor: 'v1beta1' }],
  ['storagemigration/v1beta1', 'StorageVersionMigration', { added: 35 }],
];

function qualifyApiVersion(apiVersion: string, defaultGroup = ''): string {
  if (!apiVersion.includes('/')) return `${defaultGroup}/${apiVersion}`;
  return /^(apps|autoscaling|batch|extensions|policy)\//.test(apiVersion)
    ? apiVersion
    : apiVersion.replace('/', '.k8s.io/');
}

/**
 * Returns why Kubernetes does not serve `id`, if it was removed or is not yet added. `release` is the minor version that
 * the user chose, if any. `servedVersions` are the other `apiVersion`s of the kind that have a schema.
 */
export function describeUnservedApi(
  id: GroupVersionKind,
  release: number | undefined,
  servedVersions: string[],
): string | undefined {
  const [, , { added = 0, removed = Infinity, successor, alternative } = {}] =
    LIFECYCLES.find(
      ([apiVersion, kinds]) =>
        qualifyApiVersion(apiVersion) === formatApiVersion(id) && splitWords(kinds).includes(id.kind),
    ) ?? [];
  const current = successor && qualifyApiVersion(successor, id.group);
  const hasSuccessor = current !== undefined && servedVersions.includes(current);
  const replacement = hasSuccessor ? current : servedVersions.join(' or ') || current || alternative;
  // A successor is added after the version that it replaces, so a catalog that has it is not from an earlier release.
  const isRemoved =
    release === undefined ? removed <= OLDEST_RELEASE || (hasSuccessor && removed < Infinity) : release >= removed;
  if (isRemoved)
    return `${describeKind(id)} was removed in Kubernetes 1.${removed}${replacement ? `; use ${replacement}` : ', with no replacement'}`;
  const isTooNew = release === undefined ? added > 0 && servedVersions.length > 0 : release < added;
  if (!isTooNew) return undefined;
  const releases = `Kubernetes 1.${added} ${removed < Infinity ? `or later, before 1.${removed}` : 'or later'}`;
  return `${describeKind(id)} needs ${releases}${servedVersions.length > 0 ? `; it also exists in ${servedVersions.join(', ')}` : ''}`;
}
