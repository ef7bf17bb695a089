/** Scheduling, priority and runtime classes, PDBs. Follows pkg/apis/{core,scheduling,node,policy}/validation. */

import { LABEL_TOKEN } from '../../pattern/grammars.ts';
import {
  atMostOneOf,
  between,
  byDefault,
  check,
  EMPTY_IS_SET,
  IMMUTABLE,
  isOneOf,
  joinAlternatives,
  matching,
  oneOf,
  onlyWhen,
  POSITIVE,
  presenceCheck,
  type RuleTable,
  requiresField,
  selectList,
  selectMap,
  since,
  UNIQUE,
  uniqueBy,
  until,
  validateOnlyCheck,
} from '../parts.ts';
import {
  COUNT_OR_CAPPED_PERCENT,
  createLabelRules,
  createPointerEnum,
  DNS_LABEL_NAME,
  isSubdomain,
  QUALIFIED_NAME,
  SUBDOMAIN,
} from '../values.ts';
import { createOperatorRules } from './metadata.ts';
import { createResourceListRules } from './resources.ts';

const PREEMPTION = createPointerEnum('PreemptLowerPriority Never');
const SYSTEM_PRIORITIES = { 'system-node-critical': 2_000_001_000, 'system-cluster-critical': 2_000_000_000 };
const WEIGHT = between(1, 100);

export const SCHEDULING: RuleTable = {
  'core.PodSpec': {
    ...createLabelRules('nodeSelector'),
    'nodeName priorityClassName': SUBDOMAIN,
    runtimeClassName: [SUBDOMAIN, EMPTY_IS_SET],
    schedulerName: byDefault('default-scheduler'),
    preemptionPolicy: PREEMPTION,
    schedulingGates: uniqueBy('name'),
    topologySpreadConstraints: uniqueBy('topologyKey whenUnsatisfiable'),
  },
  'core.PodSchedulingGate': { name: QUALIFIED_NAME },

  'core.NodeAffinity': {
    'requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms.*.matchExpressions.*.values.*': since(
      33,
      validateOnlyCheck(`it.matches(r'^(${LABEL_TOKEN})?$') && size(it) <= 63`, 'must be a valid label value'),
    ),
  },
  'core.PreferredSchedulingTerm core.WeightedPodAffinityTerm': { weight: WEIGHT },
  'core.NodeSelectorTerm': {
    'matchFields.*': validateOnlyCheck(
      `it.key == 'metadata.name' && ${isOneOf('it.operator', 'In NotIn')} && size(it.?values.orValue([])) == 1`,
      'must have the key metadata.name, the operator In or NotIn, and one value',
    ),
    'matchFields.*.values.*': validateOnlyCheck(isSubdomain('it'), 'must be a valid node name'),
  },
  'core.NodeSelectorRequirement': {
    key: QUALIFIED_NAME,
    ...createOperatorRules('In NotIn Gt Lt', 'Exists DoesNotExist'),
    self: check(
      `!${isOneOf('operator', 'Gt Lt')} || size(${selectList('values')}) <= 1`,
      'must have exactly one value when operator is Gt or Lt',
    ),
  },
  'core.PodAffinityTerm': {
    'topologyKey matchLabelKeys.* mismatchLabelKeys.*': QUALIFIED_NAME,
    'namespaces.*': DNS_LABEL_NAME,
    'matchLabelKeys mismatchLabelKeys': requiresField('labelSelector'),
    'matchLabelKeys.*': check(
      `!(it in ${selectList('mismatchLabelKeys')})`,
      'is also in mismatchLabelKeys',
      'must not also be in mismatchLabelKeys',
    ),
  },
  'core.TopologySpreadConstraint': {
    maxSkew: POSITIVE,
    minDomains: [POSITIVE, onlyWhen('whenUnsatisfiable', 'DoNotSchedule')],
    whenUnsatisfiable: oneOf('DoNotSchedule ScheduleAnyway'),
    'nodeAffinityPolicy nodeTaintsPolicy': createPointerEnum('Honor Ignore'),
    matchLabelKeys: requiresField('labelSelector'),
    'matchLabelKeys.*': [
      QUALIFIED_NAME,
      until(
        33,
        validateOnlyCheck(
          `!(it in ${selectMap('labelSelector.matchLabels')}) && ${selectList('labelSelector.matchExpressions')}.all(requirement, requirement.key != it)`,
          'is also a key in labelSelector',
          'must not also be a key in labelSelector',
        ),
      ),
    ],
  },
  'core.Toleration': {
    self: presenceCheck(`has(self.key) || ${isOneOf('operator', 'Exists')}`, 'requires a key, or the operator Exists'),
    key: QUALIFIED_NAME,
    // With the operators Gt and Lt, the value is an integer and may be negative.
    value: [
      check(`!${isOneOf('operator', 'Exists')}`, 'cannot be set when operator is Exists'),
      matching(`${LABEL_TOKEN}|-[0-9]+`, "letters, digits, '-', '_' and '.', with a letter or digit at each end", 63),
    ],
    operator: [oneOf('Equal Exists Gt Lt'), until(34, oneOf('Equal Exists'))],
    effect: oneOf('NoSchedule PreferNoSchedule NoExecute'),
    tolerationSeconds: onlyWhen('effect', 'NoExecute'),
  },

  'scheduling.PriorityClass': {
    'metadata.name': check(
      `!it.startsWith('system-') || it in ${JSON.stringify(Object.keys(SYSTEM_PRIORITIES))}`,
      "must not start with 'system-'",
      `must not start with 'system-', unless it is ${joinAlternatives(Object.keys(SYSTEM_PRIORITIES))}`,
    ),
    value: [
      byDefault(0),
      check(
        "it <= 1000000000 || self.metadata.?name.orValue('').startsWith('system-')",
        'must be at most 1000000000',
        'must be at most 1000000000, except in a system class',
      ),
      check(
        `${JSON.stringify(SYSTEM_PRIORITIES)}[?self.metadata.?name.orValue('')].orValue(it) == it`,
        'must be the fixed value of this system class',
        'in a system class, must be the fixed value of that class',
      ),
      IMMUTABLE,
    ],
    preemptionPolicy: [PREEMPTION, byDefault('PreemptLowerPriority'), IMMUTABLE],
  },
  'node.RuntimeClass': { handler: [DNS_LABEL_NAME, IMMUTABLE] },
  'node.Overhead': createResourceListRules('podFixed'),
  'node.Scheduling': { ...createLabelRules('nodeSelector'), tolerations: UNIQUE },
  'policy.PodDisruptionBudgetSpec': {
    self: atMostOneOf('minAvailable maxUnavailable'),
    'minAvailable maxUnavailable': COUNT_OR_CAPPED_PERCENT,
    unhealthyPodEvictionPolicy: createPointerEnum('IfHealthyBudget AlwaysAllow'),
  },
};
