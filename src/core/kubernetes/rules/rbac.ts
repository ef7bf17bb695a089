/** Roles and their bindings. Follows pkg/apis/rbac/validation. */

import {
  byDefault,
  check,
  forbidden,
  IMMUTABLE,
  oneOf,
  onlyWhen,
  presenceCheck,
  REQUIRED,
  type RuleTable,
} from '../parts.ts';
import { isSubdomain, PATH_SEGMENT } from '../values.ts';

const GROUP = 'rbac.authorization.k8s.io';

export const RBAC: RuleTable = {
  'rbac.PolicyRule': {
    self: presenceCheck(
      'has(self.nonResourceURLs) || (has(self.apiGroups) && has(self.resources))',
      'requires apiGroups and resources; the core group is ""',
      'requires apiGroups and resources, unless nonResourceURLs is set',
    ),
    nonResourceURLs: check(
      '!(has(self.apiGroups) || has(self.resources) || has(self.resourceNames))',
      'cannot be set together with apiGroups, resources or resourceNames',
    ),
  },
  'rbac.Role': { 'rules.*.nonResourceURLs': forbidden('in a Role; use a ClusterRole') },
  'rbac.AggregationRule': { clusterRoleSelectors: REQUIRED },

  'rbac.RoleBinding rbac.ClusterRoleBinding': { roleRef: IMMUTABLE },
  'rbac.RoleBinding': { 'roleRef.kind': oneOf('Role ClusterRole') },
  'rbac.ClusterRoleBinding': {
    'roleRef.kind': oneOf('ClusterRole'),
    'subjects.*': presenceCheck(
      "it.kind != 'ServiceAccount' || has(it.namespace)",
      'a ServiceAccount requires its namespace',
    ),
  },
  'rbac.RoleRef': { apiGroup: [oneOf(GROUP), byDefault(GROUP)], name: PATH_SEGMENT },
  'rbac.Subject': {
    kind: oneOf('ServiceAccount User Group'),
    apiGroup: [oneOf(GROUP), onlyWhen('kind', 'User Group')],
    name: check(
      `self.kind != 'ServiceAccount' || ${isSubdomain('it')}`,
      "must be a DNS subdomain for a ServiceAccount: lower-case letters, digits, '-' and '.'",
    ),
  },
};
