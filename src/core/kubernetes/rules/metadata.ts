/** Label selectors, template metadata and finalizers. Follows apimachinery's meta/v1/validation. */

import {
  byDefault,
  check,
  oneOf,
  onlyWhen,
  type RulePart,
  type RuleTable,
  requiresFieldWhen,
  splitWords,
  type TypeRules,
  UNCHECKED,
  validateOnlyCheck,
} from '../parts.ts';
import { createAnnotationRules, createLabelRules, LABEL_VALUE_RULE, QUALIFIED_NAME } from '../values.ts';

/** Rules for a selector requirement: `valueOperators` require `values`, and `existenceOperators` forbid them. */
export const createOperatorRules = (valueOperators: string, existenceOperators: string): TypeRules => ({
  operator: [oneOf(`${valueOperators} ${existenceOperators}`), requiresFieldWhen(valueOperators, 'values')],
  values: onlyWhen('operator', valueOperators),
});

export const FINALIZER: RulePart = check(
  "it.contains('/') || it in ['kubernetes', 'orphan', 'foregroundDeletion']",
  'must have a domain, as in example.com/name',
  'must have a domain, as in example.com/name, or be kubernetes, orphan or foregroundDeletion',
);

const FORBIDDEN_TEMPLATE_FIELDS =
  splitWords(`name generateName namespace uid resourceVersion selfLink finalizers ownerReferences
  managedFields creationTimestamp deletionTimestamp deletionGracePeriodSeconds`);

export const METADATA: RuleTable = {
  'core.PodTemplateSpec core.PersistentVolumeClaimTemplate resource.ResourceClaimTemplateSpec': {
    metadata: byDefault({}),
    ...createLabelRules('metadata.labels'),
    ...createAnnotationRules('metadata.annotations'),
  },
  'core.PersistentVolumeClaimTemplate resource.ResourceClaimTemplateSpec': {
    metadata: validateOnlyCheck(
      `!(${FORBIDDEN_TEMPLATE_FIELDS.map((field) => `has(it.${field})`).join(' || ')}) && it.?generation.orValue(0) == 0`,
      'can have only labels and annotations',
    ),
  },
  // Applies to template metadata only. The top-level `metadata` of an object has a separate shape.
  'meta.ObjectMeta': { ownerReferences: UNCHECKED },
  'meta.LabelSelector': createLabelRules('matchLabels'),
  'meta.LabelSelectorRequirement': {
    key: QUALIFIED_NAME,
    ...createOperatorRules('In NotIn', 'Exists DoesNotExist'),
    'values.*': LABEL_VALUE_RULE,
  },
  [`core.ConfigMap core.Endpoints core.LimitRange core.Namespace core.Node core.PersistentVolume
    core.PersistentVolumeClaim core.Pod core.PodTemplate core.ReplicationController core.ResourceQuota core.Secret
    core.Service core.ServiceAccount apps.DaemonSet apps.Deployment apps.ReplicaSet apps.StatefulSet batch.CronJob
    batch.Job autoscaling.HorizontalPodAutoscaler networking.Ingress networking.NetworkPolicy rbac.ClusterRole
    rbac.ClusterRoleBinding rbac.Role rbac.RoleBinding storage.StorageClass storage.CSIDriver
    storage.VolumeAttributesClass networking.IngressClass discovery.EndpointSlice scheduling.PriorityClass
    resource.DeviceClass resource.ResourceClaim resource.ResourceClaimTemplate flowcontrol.FlowSchema
    flowcontrol.PriorityLevelConfiguration certificates.CertificateSigningRequest`]: {
    'metadata.finalizers.*': FINALIZER,
  },
};
