/** Cluster administration: namespaces, nodes, leases, reviews, storage migrations and API services. */

import { DNS_SUBDOMAIN, LABEL_TOKEN } from '../../pattern/grammars.ts';
import {
  atLeastOneOf,
  between,
  check,
  EMPTY_IS_SET,
  exactlyOneOf,
  excludesField,
  exemption,
  IMMUTABLE,
  immutableOnceSet,
  matching,
  maxItems,
  NOT_NEGATIVE,
  oneOf,
  POSITIVE,
  presenceCheck,
  REQUIRED,
  type RuleTable,
  requiresField,
  requiresFieldWhen,
  since,
  UNCHECKED,
  uniqueBy,
  ZERO_IS_ABSENT,
} from '../parts.ts';
import {
  CIDR,
  DNS_1035_LABEL,
  LABEL_VALUE_RULE,
  ONE_PER_IP_FAMILY,
  PORT,
  QUALIFIED_NAME,
  SEMANTIC_VERSION,
  STRICT_CIDR,
  SUBDOMAIN,
  SUBDOMAIN_NAME,
} from '../values.ts';
import { FINALIZER } from './metadata.ts';

const { raw } = String;

const POD_SECURITY = raw`^pod-security\.kubernetes\.io/(enforce|audit|warn)`;

const LEASE_STRATEGY = matching(
  `OldestEmulationVersion|${DNS_SUBDOMAIN}/${LABEL_TOKEN}`,
  'OldestEmulationVersion, or a name with a domain',
);

export const CLUSTER: RuleTable = {
  'core.Namespace': {
    'spec.finalizers.*': [QUALIFIED_NAME, FINALIZER],
    // Enforced by Pod Security admission, which is enabled by default.
    'metadata.labels.*': [
      check(
        `!key.matches(r'${POD_SECURITY}$') || it in ['privileged', 'baseline', 'restricted']`,
        'must be privileged, baseline or restricted',
        'if its key is pod-security.kubernetes.io/enforce, /audit or /warn, must be privileged, baseline or restricted',
      ),
      check(
        raw`!key.matches(r'${POD_SECURITY}-version$') || it.matches(r'^(latest|v1\.(0|[1-9]\d*))$')`,
        'must be latest, or a version such as v1.34',
        'if its key is pod-security.kubernetes.io/enforce-version, /audit-version or /warn-version, must be latest, or a version such as v1.34',
      ),
    ],
  },
  'core.Node': {
    'spec.podCIDRs': exemption(
      'self.spec.?podCIDR.orValue(it[0]) != it[0]',
      'is ignored unless it starts with podCIDR',
    ),
  },
  'core.NodeSpec': {
    taints: uniqueBy('key effect'),
    'podCIDR podCIDRs.*': [CIDR, STRICT_CIDR],
    podCIDRs: [maxItems(2), ONE_PER_IP_FAMILY],
    podCIDR: check('oldSelf.?podCIDR.orValue(it) == it', 'cannot be changed', 'cannot be changed once it is set'),
    providerID: immutableOnceSet('providerID'),
  },
  'core.Taint': {
    key: QUALIFIED_NAME,
    value: LABEL_VALUE_RULE,
    effect: oneOf('NoSchedule PreferNoSchedule NoExecute'),
  },

  'coordination.LeaseSpec': {
    leaseDurationSeconds: POSITIVE,
    leaseTransitions: NOT_NEGATIVE,
    strategy: [LEASE_STRATEGY, EMPTY_IS_SET],
    preferredHolder: requiresField('strategy'),
  },
  'coordination.LeaseCandidate': { spec: REQUIRED },
  'coordination.LeaseCandidateSpec': {
    leaseName: IMMUTABLE,
    'binaryVersion emulationVersion': SEMANTIC_VERSION,
    emulationVersion: check(
      'semver(it).compareTo(semver(self.binaryVersion)) <= 0',
      'must not be greater than binaryVersion',
    ),
    strategy: [LEASE_STRATEGY, requiresFieldWhen('OldestEmulationVersion', 'emulationVersion')],
  },

  'authentication.TokenReviewSpec': { token: REQUIRED },
  'authorization.SubjectAccessReviewSpec authorization.SelfSubjectAccessReviewSpec': {
    self: exactlyOneOf('resourceAttributes nonResourceAttributes'),
  },
  'authorization.SubjectAccessReviewSpec': { self: atLeastOneOf('user groups') },
  'authorization.FieldSelectorAttributes authorization.LabelSelectorAttributes': {
    self: exactlyOneOf('rawSelector requirements'),
    requirements: UNCHECKED,
  },

  'storagemigration.StorageVersionMigration': {
    'metadata.name': since(35, SUBDOMAIN_NAME),
    spec: since(35, [REQUIRED, IMMUTABLE]),
    'spec.resource.resource': since(35, DNS_1035_LABEL),
    'spec.resource.group': since(35, SUBDOMAIN),
  },

  'apiregistration.APIService': {
    'metadata.name': check(
      "it == self.spec.version + '.' + self.spec.?group.orValue('')",
      "must be spec.version, '.' and spec.group",
    ),
    spec: REQUIRED,
  },
  'apiregistration.APIServiceSpec': {
    group: SUBDOMAIN,
    version: [
      REQUIRED,
      DNS_1035_LABEL,
      presenceCheck(
        "it == 'v1' || has(self.group)",
        'requires group to be set',
        'unless it is v1, requires group to be set',
      ),
    ],
    groupPriorityMinimum: between(1, 20_000),
    versionPriority: between(1, 1000),
    caBundle: requiresField('service'),
    insecureSkipTLSVerify: [ZERO_IS_ABSENT, requiresField('service'), excludesField('caBundle')],
  },
  'apiregistration.ServiceReference': { 'name namespace': REQUIRED, port: PORT },
};
