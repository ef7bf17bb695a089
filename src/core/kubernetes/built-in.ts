import { splitWords } from './parts.ts';

export function isBuiltInName(name: string): boolean {
  return /^(io\.k8s|k8s\.io)\.(api|apimachinery|apiextensions.apiserver|kube.aggregator|kubernetes)\./.test(name);
}

const QUALIFIED_GROUPS = splitWords(`
  admissionregistration apiextensions apiregistration authentication authorization certificates coordination discovery
  events flowcontrol.apiserver internal.apiserver lifecycle networking node rbac.authorization resource scheduling storage
  storagemigration`).map((name) => `${name}.k8s.io`);

/** A group without a dot is built in, because a CRD's group must contain one. */
export const isBuiltInGroup = (group: string): boolean => !group.includes('.') || QUALIFIED_GROUPS.includes(group);

const NAMED_BY_LABEL = splitWords('Namespace Service StatefulSet');

const NAMED_BY_SUBDOMAIN = splitWords(`
  ConfigMap ControllerRevision CronJob CustomResourceDefinition DaemonSet Deployment EndpointSlice Endpoints FlowSchema
  HorizontalPodAutoscaler Ingress IngressClass Job Lease LimitRange MutatingWebhookConfiguration NetworkPolicy Node
  PersistentVolume PersistentVolumeClaim Pod PodTemplate PriorityClass PriorityLevelConfiguration ReplicaSet
  ReplicationController ResourceQuota RuntimeClass Secret ServiceAccount StorageClass ValidatingAdmissionPolicy
  ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration CSINode CSIStorageCapacity DeviceClass
  MutatingAdmissionPolicy MutatingAdmissionPolicyBinding ResourceClaim ResourceClaimTemplate ResourceSlice ServiceCIDR
  VolumeAttachment VolumeAttributesClass`);

export function isCommonBuiltInKind(kind: string): boolean {
  return kind === 'Event' || NAMED_BY_LABEL.includes(kind) || NAMED_BY_SUBDOMAIN.includes(kind);
}

/** A DNS subdomain, a DNS label, or a URL path segment. */
export type NameRule = 'subdomain' | 'label' | 'segment';

/** The server's requirements on the `metadata` of a kind. */
export interface MetadataRules {
  names: NameRule;
  /** The server ignores the namespace of a cluster-scoped object. */
  namespaced: boolean;
  /** True if the object is stored by name. The server then requires a name and resets `generation`. */
  stored: boolean;
}

export function getBuiltInMetadataRules(kind: string): Omit<MetadataRules, 'namespaced'> {
  const names = NAMED_BY_LABEL.includes(kind) ? 'label' : NAMED_BY_SUBDOMAIN.includes(kind) ? 'subdomain' : 'segment';
  // The server generates a name for an unnamed LimitRange.
  return { names, stored: !/Review$|^(TokenRequest|LimitRange)$/.test(kind) };
}

/** Fields that the OpenAPI document marks as required, but whose zero value the server accepts. */
const OPTIONAL_FIELDS = new Set(
  splitWords(`
    ControllerRevision.revision CSIDriver.spec CSINode.spec CSINodeSpec.drivers Counter.value
    CustomResourceDefinitionVersion.served CustomResourceDefinitionVersion.storage DeviceCapacity.value DeviceClass.spec
    EndpointSlice.endpoints Event.involvedObject ForZone.name GroupResource.group
    GroupVersionResource.group PodCertificateRequestSpec.stubPKCS10Request HTTPHeader.value ISCSIPersistentVolumeSource.lun ISCSIVolumeSource.lun
    LimitRangeSpec.limits NetworkPolicySpec.podSelector
    PodFailurePolicy.rules PodFailurePolicyOnPodConditionsPattern.status
    PreferredSchedulingTerm.preference PriorityClass.value ResourceClaim.spec ResourceClaimTemplate.spec
    ResourceClaimTemplateSpec.spec ResourcePool.generation RoleRef.apiGroup ScaleIOPersistentVolumeSource.secretRef
    ScaleIOVolumeSource.secretRef SleepAction.seconds StatefulSetSpec.serviceName Sysctl.value TokenRequest.audience
    TokenRequest.spec TokenRequestSpec.audiences`),
);

/** Filters `published`, the required fields of `type` in the OpenAPI document, to those that the server enforces. */
export const filterRequiredFields = (type: string, published: string[]): string[] =>
  published.filter((field) => !OPTIONAL_FIELDS.has(`${type}.${field}`));
