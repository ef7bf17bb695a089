/** Jobs and CronJobs. Follows pkg/apis/batch/validation. */

import {
  atLeastOneOf,
  between,
  byDefault,
  check,
  computedDefault,
  EMPTY_IS_SET,
  exactlyOneOf,
  forbidden,
  hasField,
  IMMUTABLE,
  immutable,
  isOneOf,
  isTrue,
  matching,
  maxItems,
  maxLength,
  NOT_NEGATIVE,
  oneOf,
  onlyWhen,
  presenceCheck,
  REQUIRED,
  type RuleTable,
  requiresField,
  requiresFieldWhen,
  restrictEnum,
  selectList,
  UNIQUE,
  until,
} from '../parts.ts';
import { createPointerEnum, DOMAIN_AND_PATH, QUALIFIED_NAME } from '../values.ts';
import { EACH_CONTAINER } from './pods.ts';
import { SELECTS_TEMPLATE } from './workloads.ts';

const { raw } = String;

const INDEXED = onlyWhen('completionMode', 'Indexed');
const IS_MANUAL = isTrue('spec.manualSelector');

export const BATCH: RuleTable = {
  'batch.JobSpec': {
    'parallelism completions activeDeadlineSeconds backoffLimit ttlSecondsAfterFinished': NOT_NEGATIVE,
    completionMode: [createPointerEnum('NonIndexed Indexed'), byDefault('NonIndexed')],
    backoffLimitPerIndex: [NOT_NEGATIVE, INDEXED],
    maxFailedIndexes: [
      between(0, 100_000),
      requiresField('backoffLimitPerIndex'),
      check('it <= self.?completions.orValue(it)', 'must not be greater than completions'),
    ],
    parallelism: check("it <= 100000 || self.completionMode != 'Indexed'", 'must be at most 100000 in an Indexed Job'),
    completions: check(
      `it <= 100000 || !has(self.backoffLimitPerIndex) ||
        (self.?maxFailedIndexes.orValue(10001) <= 10000 && self.?parallelism.orValue(1) <= 10000)`,
      'above 100000 with backoffLimitPerIndex requires maxFailedIndexes, and it and parallelism must be at most 10000',
      'if it is above 100000 and backoffLimitPerIndex is set, requires maxFailedIndexes, which like parallelism must be at most 10000',
    ),
    successPolicy: INDEXED,
    'successPolicy.rules.*.succeededCount': check(
      'it <= self.?completions.orValue(it)',
      'must not be greater than completions',
    ),
    'successPolicy.rules.*.succeededIndexes': check(
      "it.findAll('[0-9]+').map(index, int(index)).all(index, index < self.?completions.orValue(1))",
      'must be less than completions',
      'each index must be less than completions',
    ),
    managedBy: [DOMAIN_AND_PATH, maxLength(63), EMPTY_IS_SET],
    podReplacementPolicy: [
      createPointerEnum('TerminatingOrFailed Failed'),
      check("it == 'Failed' || !has(self.podFailurePolicy)", 'must be Failed where there is a podFailurePolicy'),
    ],
    podFailurePolicy: onlyWhen('template.spec.restartPolicy', 'Never'),
    'podFailurePolicy.rules.*.action': requiresFieldWhen('FailIndex', 'backoffLimitPerIndex'),
    'podFailurePolicy.rules.*.onExitCodes.containerName': check(
      `(self.template.spec.containers + ${selectList('template.spec.initContainers')}).exists(container, container.name == it)`,
      'must be the name of a container',
    ),
    'template.spec.restartPolicy': [REQUIRED, restrictEnum('OnFailure Never')],
    ...SELECTS_TEMPLATE,
  },
  'batch.PodFailurePolicy batch.SuccessPolicy': { rules: maxItems(20) },
  'batch.PodFailurePolicyRule': {
    self: exactlyOneOf('onExitCodes onPodConditions'),
    action: oneOf('FailJob FailIndex Ignore Count'),
    onPodConditions: maxItems(20),
  },
  'batch.PodFailurePolicyOnExitCodesRequirement': {
    operator: oneOf('In NotIn'),
    values: [maxItems(255), UNIQUE, check('it.isSorted()', 'must be in ascending order')],
    'values.*': check("it != 0 || self.operator != 'In'", 'must not be 0 when operator is In'),
  },
  'batch.PodFailurePolicyOnPodConditionsPattern': {
    type: QUALIFIED_NAME,
    status: [oneOf('True False Unknown'), byDefault('True')],
  },
  'batch.SuccessPolicyRule': {
    self: atLeastOneOf('succeededCount succeededIndexes'),
    succeededCount: [
      NOT_NEGATIVE,
      check(
        `!has(self.succeededIndexes) || it <= self.succeededIndexes.findAll('[-0-9]+').map(range, range.split('-'))
          .map(bounds, int(bounds[size(bounds) - 1]) - int(bounds[0]) + 1).sum()`,
        'must not be greater than the number of succeededIndexes',
      ),
    ],
    succeededIndexes: [
      matching(raw`(\d+(-\d+)?(,\d+(-\d+)?)*)?`, 'indexes and ranges such as 0,2-5'),
      EMPTY_IS_SET,
      check(
        "[it.findAll('[0-9]+').map(index, int(index))].all(indexes, indexes.isSorted() && indexes.distinct() == indexes)",
        'must be in strictly ascending order',
      ),
    ],
  },

  'batch.Job': {
    // The Job name is used as a pod label value, and in the pod hostnames of an Indexed Job.
    'metadata.name': [
      check(
        `size(it) <= 63 || ${IS_MANUAL}`,
        'must have at most 63 characters',
        'must have at most 63 characters, unless spec.manualSelector is true',
      ),
      check(
        `!${isOneOf('spec.completionMode', 'Indexed')} || self.spec.?completions.orValue(1) == 0 || (!it.contains('.') && size(it) <= 61)`,
        "must have at most 61 characters and no '.' in an Indexed Job",
      ),
    ],
    spec: REQUIRED,
    'spec.manualSelector': presenceCheck(
      `!it || ${hasField('spec.selector')}`,
      'requires selector to be set',
      'if it is true, requires selector to be set',
    ),
    'spec.selector.matchLabels.*': presenceCheck(
      `${IS_MANUAL} || key.matches('^(batch.kubernetes.io/)?(job-name|controller-uid)$')`,
      'requires manualSelector; without it, the server generates the selector',
      'unless its key is one of the generated job-name and controller-uid labels, requires manualSelector to be true',
    ),
    'spec.parallelism': presenceCheck(
      `!${isOneOf('spec.completionMode', 'Indexed')} || ${hasField('spec.completions')}`,
      'requires completions in an Indexed Job',
    ),
    'spec.completions': [
      computedDefault('has(self.parallelism) ? optional.none() : optional.of(1)'),
      immutable({
        unless: `${isOneOf('spec.completionMode', 'Indexed')} && self.spec.?completions == optional.of(self.spec.?parallelism.orValue(1))`,
        message: 'can be changed only in an Indexed Job, to equal parallelism',
      }),
    ],
    'spec.selector|completionMode|podFailurePolicy|backoffLimitPerIndex|managedBy|successPolicy': IMMUTABLE,
    [`spec.template.spec.${EACH_CONTAINER}`]: until(
      35,
      check(
        `!${isTrue('oldSelf.spec.suspend')} ||
          (oldSelf.spec.template.spec.containers + ${selectList('oldSelf.spec.template.spec.initContainers')})
            .all(old, old.name != it.name || old.resources == it.resources)`,
        'cannot have its resources changed, even in a suspended Job',
      ),
    ),
    'spec.template': [
      immutable({
        except: 'spec.serviceAccount',
        unless: isTrue('oldSelf.spec.suspend'),
        message: 'cannot be changed in a Job; replace the Job',
        statement: 'cannot be changed, unless the Job is suspended',
      }),
      immutable({
        except: `metadata.labels metadata.annotations spec.serviceAccount spec.nodeSelector spec.affinity.nodeAffinity
          spec.tolerations spec.schedulingGates spec.containers.*.resources spec.initContainers.*.resources`,
        unless: `!${isTrue('oldSelf.spec.suspend')}`,
        message: 'cannot be changed, even in a suspended Job',
        statement:
          "in a suspended Job, cannot be changed, except for its labels, annotations, nodeSelector, affinity.nodeAffinity, tolerations and schedulingGates, and for the containers' resources where their own rules allow it",
      }),
    ],
  },

  'batch.CronJob': {
    'metadata.name': check('size(it) <= 52', 'must have at most 52 characters'),
    spec: REQUIRED,
  },
  'batch.CronJobSpec': {
    schedule: [
      matching(raw`((CRON_)?TZ=\S* +)?(@[\s\S]*|\s*\S+(\s+\S+){4}\s*)`, 'five fields, or a macro such as @daily'),
      check('isCron(it)', 'must be a schedule such as "*/15 2-4 * * mon-fri", with each number in range'),
      check(
        "!it.contains('TZ') || (oldSelf.hasValue() && oldSelf.value().schedule.contains('TZ'))",
        'must not contain a time zone; set timeZone',
      ),
    ],
    timeZone: [check('isTimeZone(it)', 'must be a time zone such as Europe/Paris'), EMPTY_IS_SET],
    concurrencyPolicy: oneOf('Allow Forbid Replace'),
    'startingDeadlineSeconds successfulJobsHistoryLimit failedJobsHistoryLimit': NOT_NEGATIVE,
  },
  'batch.JobTemplateSpec': {
    spec: REQUIRED,
    'spec.selector': forbidden('in a CronJob'),
    'spec.manualSelector': check('!it', 'cannot be true in a CronJob'),
    'spec.completionMode': requiresFieldWhen('Indexed', 'spec.completions'),
  },
};
