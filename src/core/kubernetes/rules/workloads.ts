/** Deployments and the other controllers of long-running pods. Follows pkg/apis/{apps,core}/validation. */

import { DNS_LABEL } from '../../pattern/grammars.ts';
import {
  atLeastOneOf,
  byDefault,
  check,
  computedDefault,
  exemption,
  forbidden,
  hasField,
  IMMUTABLE,
  immutable,
  matching,
  NOT_NEGATIVE,
  oneOf,
  onlyWhen,
  POSITIVE,
  presenceCheck,
  REQUIRED,
  type RulePart,
  type RuleTable,
  selectList,
  selectMap,
  selectOptional,
  since,
  type TypeRules,
  UNCHECKED,
  until,
} from '../parts.ts';
import { COUNT_OR_CAPPED_PERCENT, COUNT_OR_PERCENT, DNS_LABEL_NAME } from '../values.ts';
import { EACH_CONTAINER, REFERENCES_CLAIM_VOLUME, REFERENCES_VOLUME } from './pods.ts';

const LABELS = 'template.metadata.labels';
const selectTemplateLabel = (key: string): string => `${selectMap(LABELS)}[?${key}]`;

const MATCHES_LABEL: RulePart = check(
  `${hasField(LABELS)} && ${selectTemplateLabel('key')} == optional.of(it)`,
  `must have the same value in ${LABELS}`,
);

/** Rules that require `selector` to match the labels of the sibling `template`. */
export const SELECTS_TEMPLATE: TypeRules = {
  'selector.matchLabels.*': MATCHES_LABEL,
  'selector.matchExpressions.*': check(
    `(it.operator in ['In', 'Exists']) == ${selectTemplateLabel('it.key')}.optMap(value, !has(it.values) || value in it.values).orValue(false)`,
    `does not match ${LABELS}`,
    `must match ${LABELS}`,
  ),
};

const isZeroValue = (field: string): string =>
  `(type(self.${field}) == int ? self.${field} == 0 : self.${field}.matches('^0+%$'))`;

const UPDATE_STRATEGY_TYPE = oneOf('RollingUpdate OnDelete');
const createRollingUpdateDefault = (value: string): RulePart =>
  computedDefault(`self.type == 'RollingUpdate' ? optional.of(${value}) : optional.none()`);

const isClaimTemplateName = (name: string): string =>
  `${selectList('volumeClaimTemplates')}.exists(claim, claim.?metadata.?name == optional.of(${name}))`;

export const WORKLOADS: RuleTable = {
  'apps.Deployment apps.ReplicaSet apps.DaemonSet apps.StatefulSet core.ReplicationController': { spec: REQUIRED },
  'apps.DeploymentSpec apps.ReplicaSetSpec apps.DaemonSetSpec apps.StatefulSetSpec core.ReplicationControllerSpec': {
    'replicas minReadySeconds': NOT_NEGATIVE,
    template: REQUIRED,
    'template.spec.restartPolicy': check("it in ['Always', '']", 'must be Always'),
    'template.spec.activeDeadlineSeconds': forbidden('in the template of this kind'),
  },
  'apps.DeploymentSpec apps.ReplicaSetSpec apps.DaemonSetSpec apps.StatefulSetSpec': {
    selector: [atLeastOneOf('matchLabels matchExpressions'), IMMUTABLE],
    ...SELECTS_TEMPLATE,
  },
  'core.ReplicationControllerSpec': {
    self: presenceCheck(`has(self.selector) || ${hasField(LABELS)}`, `requires a selector, or ${LABELS}`),
    selector: computedDefault(selectOptional(LABELS)),
    'selector.*': MATCHES_LABEL,
  },

  'apps.DeploymentSpec': {
    revisionHistoryLimit: NOT_NEGATIVE,
    progressDeadlineSeconds: [POSITIVE, byDefault(600)],
    minReadySeconds: check('it < self.progressDeadlineSeconds', 'must be less than progressDeadlineSeconds'),
    strategy: byDefault({}),
  },
  'apps.DeploymentStrategy': {
    type: [oneOf('RollingUpdate Recreate'), byDefault('RollingUpdate')],
    rollingUpdate: [
      createRollingUpdateDefault('{}'),
      check(
        "self.type != 'Recreate'",
        'cannot be set when type is Recreate. An apply retains the server-side default; remove it with a patch',
        'cannot be set when type is Recreate',
      ),
    ],
  },
  'apps.RollingUpdateDeployment': {
    maxSurge: [COUNT_OR_PERCENT, byDefault('25%')],
    maxUnavailable: [COUNT_OR_CAPPED_PERCENT, byDefault('25%')],
    self: check(
      `!(${isZeroValue('maxSurge')} && ${isZeroValue('maxUnavailable')})`,
      'maxSurge and maxUnavailable cannot both be 0',
    ),
  },

  'apps.DaemonSetSpec': { revisionHistoryLimit: NOT_NEGATIVE },
  'apps.DaemonSetUpdateStrategy': {
    type: [UPDATE_STRATEGY_TYPE, byDefault('RollingUpdate')],
    // The server does not validate rollingUpdate when type is OnDelete.
    'rollingUpdate.maxSurge|maxUnavailable': check(
      `self.type == 'OnDelete' || (type(it) == int ? it >= 0 : it.matches('^0*(100|[0-9]?[0-9])%$'))`,
      'must be an integer, or a percentage of at most 100%',
      'unless type is OnDelete, must be a non-negative integer, or a percentage of at most 100%',
    ),
    rollingUpdate: check(
      `self.type == 'OnDelete' || ${isZeroValue('rollingUpdate.maxSurge')} != ${isZeroValue('rollingUpdate.maxUnavailable')}`,
      'exactly one of maxSurge and maxUnavailable must be 0; maxSurge defaults to 0',
      'unless type is OnDelete, exactly one of maxSurge and maxUnavailable must be 0',
    ),
  },
  'apps.RollingUpdateDaemonSet': { maxSurge: byDefault(0), maxUnavailable: byDefault(1) },

  'apps.StatefulSetSpec': {
    self: immutable({
      except: `replicas ordinals template updateStrategy persistentVolumeClaimRetentionPolicy minReadySeconds
        revisionHistoryLimit selector volumeClaimTemplates.*.apiVersion volumeClaimTemplates.*.kind
        volumeClaimTemplates.*.status`,
      message: 'cannot be changed in a StatefulSet',
      statement:
        'cannot be changed, except for replicas, ordinals, template, updateStrategy, persistentVolumeClaimRetentionPolicy, minReadySeconds and revisionHistoryLimit',
    }),
    serviceName: since(33, DNS_LABEL_NAME),
    podManagementPolicy: [oneOf('OrderedReady Parallel'), byDefault('OrderedReady')],
    updateStrategy: computedDefault(
      "has(self.updateStrategy) ? optional.none() : optional.of({'rollingUpdate': {}})",
      true,
    ),
    'ordinals.start': NOT_NEGATIVE,
    'persistentVolumeClaimRetentionPolicy.whenDeleted|whenScaled': oneOf('Retain Delete'),
    // The StatefulSet controller overwrites these fields.
    'template.spec.hostname|subdomain': UNCHECKED,
    // Mounts may also reference claim templates. Before 1.34 the server validated the template only on pod creation.
    'template.spec': [{ disables: REFERENCES_VOLUME }, { disables: REFERENCES_CLAIM_VOLUME }, until(33, UNCHECKED)],
    'template.spec.volumes.*': exemption(
      isClaimTemplateName('it.name'),
      'is ignored if it has the name of one of volumeClaimTemplates',
    ),
    volumeClaimTemplates: until(33, UNCHECKED),
    'volumeClaimTemplates.*': since(
      34,
      check(
        `${selectOptional('it.metadata.name')}.orValue('').matches('^${DNS_LABEL}$')`,
        'requires a metadata.name that is a DNS label',
      ),
    ),
    [`template.spec.${EACH_CONTAINER}.volumeMounts|volumeDevices.*.name`]: since(
      34,
      check(
        `${isClaimTemplateName('it')} || ${selectList('template.spec.volumes')}.exists(volume, volume.name == it)`,
        'must be the name of one of the volumes or volumeClaimTemplates',
      ),
    ),
  },
  'apps.StatefulSetUpdateStrategy': {
    type: [oneOf('RollingUpdate OnDelete Recreate'), until(36, UPDATE_STRATEGY_TYPE), byDefault('RollingUpdate')],
    rollingUpdate: onlyWhen('type', 'RollingUpdate'),
  },
  'apps.RollingUpdateStatefulSetStrategy': {
    partition: NOT_NEGATIVE,
    maxUnavailable: [POSITIVE, matching('0*(100|[1-9][0-9]?)%', 'an integer, or a percentage from 1% to 100%')],
  },
  'apps.ControllerRevision': { data: [REQUIRED, IMMUTABLE], revision: NOT_NEGATIVE },
};
