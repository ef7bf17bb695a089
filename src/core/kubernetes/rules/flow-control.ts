/** API priority and fairness. Follows pkg/apis/flowcontrol/validation. */

import { DNS_LABEL, DNS_SUBDOMAIN } from '../../pattern/grammars.ts';
import {
  atLeastOneOf,
  between,
  byDefault,
  check,
  isTrue,
  matching,
  NOT_NEGATIVE,
  oneOf,
  onlyWhen,
  presenceCheck,
  REQUIRED,
  type RuleTable,
  union,
  ZERO_IS_ABSENT,
} from '../parts.ts';
import { DNS_LABEL_NAME, EXCLUSIVE_WILDCARD, SUBDOMAIN } from '../values.ts';

const { raw } = String;

/** Indexed by `handSize`. Shuffle sharding deals a hand from a 60-bit hash, so `queues ** handSize` must fit in it. */
const MAX_QUEUES_BY_HAND_SIZE = Array.from({ length: 16 }, (_, handSize) =>
  Math.min(2 ** 31, Math.floor(2 ** (60 / handSize))),
);

const IS_NAMED_EXEMPT = "self.metadata.?name.orValue('') == 'exempt'";

export const FLOW_CONTROL: RuleTable = {
  'flowcontrol.FlowSchema': {
    spec: REQUIRED,
    'spec.matchingPrecedence': check(`it != 1 || ${IS_NAMED_EXEMPT}`, 'can be 1 only if metadata.name is exempt'),
  },
  'flowcontrol.FlowSchemaSpec': {
    matchingPrecedence: between(0, 10_000),
    'priorityLevelConfiguration.name': SUBDOMAIN,
    'distinguisherMethod.type': oneOf('ByUser ByNamespace'),
    'rules.*': atLeastOneOf('resourceRules nonResourceRules'),
  },
  'flowcontrol.Subject': union(
    'kind',
    { User: 'user', Group: 'group', ServiceAccount: 'serviceAccount' },
    oneOf('User Group ServiceAccount'),
  ),
  'flowcontrol.ServiceAccountSubject': {
    name: matching(raw`\*|${DNS_SUBDOMAIN}`, "a DNS subdomain, or '*'", 253),
    namespace: DNS_LABEL_NAME,
  },
  'flowcontrol.ResourcePolicyRule flowcontrol.NonResourcePolicyRule': {
    'verbs apiGroups resources namespaces nonResourceURLs': EXCLUSIVE_WILDCARD,
    'verbs.*': oneOf('* get list watch create update patch delete deletecollection proxy'),
  },
  'flowcontrol.ResourcePolicyRule': {
    self: presenceCheck(`${isTrue('clusterScope')} || has(self.namespaces)`, 'requires namespaces or clusterScope'),
    'namespaces.*': matching(raw`\*|${DNS_LABEL}`, "a DNS label, or '*'", 63),
  },
  'flowcontrol.NonResourcePolicyRule': {
    'nonResourceURLs.*': matching(
      raw`\*|/([^ */]+/)*([^ */]*|\*)`,
      "'*', or an absolute path with no space, no '//', and '*' only as its last segment",
    ),
  },

  'flowcontrol.PriorityLevelConfiguration': {
    spec: REQUIRED,
    'spec.type': check(
      `(it == 'Exempt') == (${IS_NAMED_EXEMPT})`,
      'must be Exempt if and only if metadata.name is exempt',
    ),
  },
  'flowcontrol.PriorityLevelConfigurationSpec': {
    ...union('type', { Limited: 'limited' }, oneOf('Limited Exempt')),
    exempt: onlyWhen('type', 'Exempt'),
    'limited|exempt.nominalConcurrencyShares limited.borrowingLimitPercent': NOT_NEGATIVE,
    'limited|exempt.lendablePercent': between(0, 100),
    'limited.limitResponse': REQUIRED,
  },
  'flowcontrol.LimitResponse': union('type', { Queue: 'queuing' }, oneOf('Queue Reject')),
  'flowcontrol.QueuingConfiguration': {
    'handSize queueLengthLimit': NOT_NEGATIVE,
    queues: [between(0, 10_000_000), ZERO_IS_ABSENT, byDefault(64)],
    handSize: [
      ZERO_IS_ABSENT,
      byDefault(8),
      check('it <= self.queues', 'must not be greater than queues; it defaults to 8'),
      check(
        `it > self.queues || (it < ${MAX_QUEUES_BY_HAND_SIZE.length} && self.queues <= [${MAX_QUEUES_BY_HAND_SIZE}][it])`,
        'multiplied by log2(queues) must be at most 60',
      ),
    ],
  },
};
