/** Requests and limits, quotas and limit ranges. Follows pkg/apis/core/validation. */

import { DNS_SUBDOMAIN, LABEL_TOKEN } from '../../pattern/grammars.ts';
import {
  check,
  immutable,
  isOneOf,
  matching,
  oneOf,
  presenceCheck,
  type RulePart,
  type RuleTable,
  selectList,
  selectMap,
  type TypeRules,
  UNIQUE,
  uniqueBy,
  validateOnlyCheck,
} from '../parts.ts';
import { DNS_LABEL_NAME, NON_NEGATIVE_QUANTITY } from '../values.ts';
import { createOperatorRules } from './metadata.ts';

const { raw } = String;

/** Restricts map keys to resource names that match the pattern `standardNames` or have a domain prefix. */
const createResourceNameRule = (standardNames: string, examples: string): RulePart => ({
  keys: {
    pattern: `^(${standardNames}|${DNS_SUBDOMAIN}/${LABEL_TOKEN})$`,
    message: `must be ${examples}, or a name with a domain such as example.com/gpu`,
    excluded: ['[^/]{64}$', 'must have over 63 characters after its domain'],
  },
});

const COMPUTE = `cpu|memory|ephemeral-storage|hugepages-${LABEL_TOKEN}`;
const OBJECT_COUNT_RESOURCES = raw`pods|services(\.nodeports|\.loadbalancers)?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims`;
const QUOTA_RESOURCES = raw`(requests\.)?(${COMPUTE})|limits\.(cpu|memory|ephemeral-storage)|requests\.storage|${OBJECT_COUNT_RESOURCES}`;

export const CONTAINER_RESOURCES: RulePart = createResourceNameRule(
  COMPUTE,
  'cpu, memory, ephemeral-storage, hugepages-<size>',
);

const IS_EXTENDED = "(key.contains('/') && !key.contains('kubernetes.io/'))";
const IS_HUGE_PAGES = "key.startsWith('hugepages-')";
const IS_INTEGER = "it.isMultipleOf(quantity('1'))";

/** Rules for the container ResourceList at `path`. */
export const createResourceListRules = (path: string): TypeRules => ({
  [path]: CONTAINER_RESOURCES,
  [`${path}.*`]: [
    NON_NEGATIVE_QUANTITY,
    check(
      `${IS_HUGE_PAGES} ? isQuantity(key.substring(10)) && it.isMultipleOf(quantity(key.substring(10))) : !${IS_EXTENDED} || ${IS_INTEGER}`,
      'must be an integer number of devices or pages',
      'for an extended resource such as example.com/gpu, must be an integer; for hugepages-<size>, a multiple of that size',
    ),
  ],
});

const createUpperBoundCheck = (boundField: string): RulePart =>
  check(
    `!(key in ${selectMap(boundField)}) || it.compareTo(self.${boundField}[key]) <= 0`,
    `must not be greater than in ${boundField}`,
    `must not be greater than the same resource in ${boundField}, if it is set there`,
  );

const SCOPES =
  'Terminating NotTerminating BestEffort NotBestEffort PriorityClass CrossNamespacePodAffinity VolumeAttributesClass';

/** Returns CEL that is true if the quota scope `name` supports every standard resource in `hard`. */
const supportsAllResources = (name: string): string => raw`${selectMap('hard')}.all(resource,
  !resource.matches(r'^(${QUOTA_RESOURCES})$') || (${name} == 'BestEffort' ? resource == 'pods'
    : ${name} == 'VolumeAttributesClass' ? resource in ['persistentvolumeclaims', 'requests.storage']
    : resource.matches(r'^(pods|((requests|limits)\.)?(cpu|memory))$')))`;
const APPLICABLE_SCOPE = check(
  supportsAllResources('it'),
  'does not apply to all the resources in hard',
  'must be a scope that applies to each standard resource in hard',
);

const createScopeConflictCheck = (scopes: string): RulePart =>
  check(
    `!['Terminating', 'BestEffort'].exists(scope, scope in ${scopes} && 'Not' + scope in ${scopes})`,
    'must not have a scope and its opposite',
  );

export const RESOURCES: RuleTable = {
  'core.ResourceRequirements': {
    ...createResourceListRules('limits|requests'),
    'requests.*': [
      createUpperBoundCheck('limits'),
      validateOnlyCheck(
        `!(${IS_EXTENDED} || ${IS_HUGE_PAGES}) || (has(self.limits) && key in self.limits && it.compareTo(self.limits[key]) >= 0)`,
        'cannot be overcommitted, so limits must have the same amount',
        'for hugepages-<size> or an extended resource such as example.com/gpu, limits must have the same amount',
      ),
    ],
    'limits.*': validateOnlyCheck(
      `!${IS_HUGE_PAGES} || ['cpu', 'memory'].exists(name, name in self.limits || name in ${selectMap('requests')})`,
      'requires a request or a limit for cpu or memory',
      'for hugepages-<size>, requires a request or a limit for cpu or memory',
    ),
    claims: UNIQUE,
  },
  'core.ResourceClaim': { request: DNS_LABEL_NAME },

  'core.ResourceQuotaSpec': {
    hard: createResourceNameRule(QUOTA_RESOURCES, 'a resource such as requests.cpu, limits.memory or pods'),
    'hard.*': [
      NON_NEGATIVE_QUANTITY,
      check(
        `!(key.matches(r'^(${OBJECT_COUNT_RESOURCES})$') || (${IS_EXTENDED} && !key.startsWith('requests.'))) || ${IS_INTEGER}`,
        'must be an integer',
        'for a count of objects, or an extended resource without the prefix requests., must be an integer',
      ),
    ],
    scopes: [
      createScopeConflictCheck('it'),
      immutable({
        unless: `sets.equivalent(${selectList('scopes')}, ${selectList('oldSelf.scopes')})`,
        statement: 'cannot be changed, except in order',
      }),
    ],
    'scopes.*': [oneOf(SCOPES), APPLICABLE_SCOPE],
    'scopeSelector.matchExpressions': createScopeConflictCheck('it.map(requirement, requirement.scopeName)'),
    'scopeSelector.matchExpressions.*.scopeName': APPLICABLE_SCOPE,
  },
  'core.ScopedResourceSelectorRequirement': {
    ...createOperatorRules('In NotIn', 'Exists DoesNotExist'),
    scopeName: [
      oneOf(SCOPES),
      check(
        "it.endsWith('Class') || self.operator == 'Exists'",
        'requires the operator Exists',
        'unless it is PriorityClass or VolumeAttributesClass, requires the operator Exists',
      ),
    ],
  },

  'core.LimitRangeSpec': { limits: uniqueBy('type') },
  'core.LimitRangeItem': {
    type: [
      matching(
        `Pod|Container|PersistentVolumeClaim|${DNS_SUBDOMAIN}/${LABEL_TOKEN}`,
        'Pod, Container, PersistentVolumeClaim, or a name with a domain',
      ),
      presenceCheck(
        `it != 'PersistentVolumeClaim' || 'storage' in ${selectMap('min')} || 'storage' in ${selectMap('max')}`,
        'PersistentVolumeClaim requires min.storage or max.storage',
      ),
    ],
    'min max default defaultRequest': createResourceNameRule(
      `storage|${QUOTA_RESOURCES}`,
      'a resource such as cpu, memory or storage',
    ),
    'default defaultRequest': check("self.type != 'Pod'", 'cannot be set when type is Pod'),
    'min.*': [createUpperBoundCheck('max'), createUpperBoundCheck('default'), createUpperBoundCheck('defaultRequest')],
    'defaultRequest.*': [
      createUpperBoundCheck('max'),
      createUpperBoundCheck('default'),
      // For containers, default defaults to max.
      check(
        `!(${IS_EXTENDED} || ${IS_HUGE_PAGES}) || self.?default[?key].or(self.type == 'Container' ? self.?max[?key] : optional.none())
          .optMap(limit, it.compareTo(limit) >= 0).orValue(true)`,
        'must equal the default limit, because this resource cannot be overcommitted',
        'for hugepages-<size> or an extended resource, must equal the default limit, if there is one',
      ),
    ],
    'default.*': createUpperBoundCheck('max'),
    'min|max|default|defaultRequest|maxLimitRequestRatio.*': check(
      `!${isOneOf('type', 'Pod Container')} || key.contains('/') || key.matches(r'^(${COMPUTE})$')`,
      'is not a container resource',
      'when type is Pod or Container, its key must be cpu, memory, ephemeral-storage, hugepages-<size> or a name with a domain',
    ),
    'maxLimitRequestRatio.*': [
      check("it.compareTo(quantity('1')) >= 0", 'must be at least 1'),
      check(
        `!(key in ${selectMap('min')} && key in ${selectMap('max')}) ||
          it.asApproximateFloat() * self.min[key].asApproximateFloat() <= self.max[key].asApproximateFloat() * 1.000001`,
        'must not be greater than max divided by min',
        'if min and max have the same resource, must not be greater than max divided by min',
      ),
    ],
  },
};
