/** Gang scheduling. Follows pkg/apis/scheduling/validation, and the declarative validation tags of its types. */

import {
  check,
  EMPTY_IS_SET,
  fieldCount,
  maxItems,
  POSITIVE,
  REQUIRED,
  type RuleTable,
  since,
  uniqueBy,
} from '../parts.ts';
import { DNS_LABEL_NAME, PATH_SEGMENT, QUALIFIED_NAME, SUBDOMAIN, SUBDOMAIN_NAME } from '../values.ts';

export const POD_GROUPS: RuleTable = {
  'core.PodSchedulingGroup': { podGroupName: since(36, [REQUIRED, SUBDOMAIN, EMPTY_IS_SET]) },
  'batch.JobSpec': {
    'scheduling.schedulingPolicy.gang.minCount': since(
      37,
      check('it <= self.?parallelism.orValue(1)', 'must not be greater than parallelism'),
    ),
  },

  'scheduling.Workload scheduling.PodGroup scheduling.CompositePodGroup': {
    'metadata.name': since(37, SUBDOMAIN_NAME),
  },
  'scheduling.WorkloadSpec': { self: since(37, fieldCount(1, 1, 'controllerRef')) },
  'scheduling.WorkloadSpec scheduling.CompositePodGroupTemplate': {
    'podGroupTemplates compositePodGroupTemplates': since(37, [maxItems(8), uniqueBy('name')]),
  },
  'scheduling.TypedLocalObjectReference': { apiGroup: since(37, SUBDOMAIN), 'kind name': since(37, PATH_SEGMENT) },
  'scheduling.PodGroupTemplate scheduling.CompositePodGroupTemplate scheduling.PodGroupSpec': {
    'name workloadRef.templateName': since(37, DNS_LABEL_NAME),
    'priorityClassName parentCompositePodGroupName workloadRef.workloadName': since(37, SUBDOMAIN),
    priority: since(37, { keywords: { maximum: 1_000_000_000 } }),
    'schedulingPolicy disruptionMode': since(37, fieldCount(1, 1)),
    'schedulingPolicy.gang.minCount|minGroupCount': since(37, POSITIVE),
    'schedulingConstraints.topology': since(37, maxItems(1)),
    'schedulingConstraints.topology.*.key': since(37, QUALIFIED_NAME),
    resourceClaims: since(37, [maxItems(4), uniqueBy('name')]),
  },
  'scheduling.PodGroupResourceClaim': {
    self: since(37, fieldCount(1, 1, 'name')),
    name: since(37, DNS_LABEL_NAME),
    'resourceClaimName resourceClaimTemplateName': since(37, SUBDOMAIN),
  },
};
