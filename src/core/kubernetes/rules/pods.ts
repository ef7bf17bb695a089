/** Pods and pod templates, except containers, volumes, scheduling and security. Follows pkg/apis/core/validation. */

import { DNS_LABEL } from '../../pattern/grammars.ts';
import {
  between,
  byDefault,
  check,
  computedDefault,
  EMPTY_IS_SET,
  exactlyOneOf,
  excludesField,
  forbidden,
  hasField,
  immutable,
  isOneOf,
  isTrue,
  matching,
  maxItems,
  maxLength,
  oneOf,
  REQUIRED,
  type RulePart,
  type RuleTable,
  ratcheted,
  requiresFieldWhen,
  selectList,
  since,
  uniqueBy,
  until,
  validateOnlyCheck,
  ZERO_IS_ABSENT,
} from '../parts.ts';
import { DNS_LABEL_NAME, IP, isSubdomain, QUALIFIED_NAME, STRICT_IP, SUBDOMAIN } from '../values.ts';
import { KNOWN_ANNOTATIONS } from './pod-annotations.ts';
import { createResourceListRules } from './resources.ts';

const { raw } = String;

export const EACH_CONTAINER = 'containers|initContainers.*';
export const ALL_CONTAINERS: string = `(self.containers + ${selectList('initContainers')})`;

export const REFERENCES_VOLUME: RulePart = check(
  'has(self.volumes) && self.volumes.exists(volume, volume.name == it)',
  'must be the name of one of the volumes',
  "must be the name of one of the pod's volumes",
);
export const REFERENCES_CLAIM_VOLUME: RulePart = check(
  'has(self.volumes) && self.volumes.exists(volume, volume.name == it && (has(volume.persistentVolumeClaim) || has(volume.ephemeral)))',
  'must be the name of a volume that has persistentVolumeClaim or ephemeral',
);

const createSearchDomainRule = (label: string, allowance: string, patternSuffix = ''): RulePart =>
  matching(raw`${label}(\.${label})*\.?${patternSuffix}`, `a DNS subdomain in lower case, which may ${allowance}`, 254);

const omitTolerationSeconds = (toleration: string): string =>
  `${toleration}.transformMap(name, value, name != 'tolerationSeconds', value)`;

export const PODS: RuleTable = {
  'core.PodSpec': {
    'containers initContainers': uniqueBy('name'),
    'initContainers.*.name': check(
      'self.containers.all(container, container.name != it)',
      'is also the name of a container',
      "must differ from the name of each of the pod's containers",
    ),
    'containers.*.restartPolicy': until(33, forbidden('outside initContainers')),
    'initContainers.*.restartPolicy': until(33, check("it == 'Always'", 'must be Always')),
    'initContainers.*': [
      check(
        `${isOneOf('it.restartPolicy', 'Always')} ||
        !(has(it.lifecycle) || has(it.livenessProbe) || has(it.readinessProbe) || has(it.startupProbe))`,
        'can have probes and a lifecycle only with restartPolicy Always',
      ),
      until(
        35,
        validateOnlyCheck(
          `!${isOneOf('it.restartPolicy', 'Always')} || !has(it.restartPolicyRules)`,
          'cannot have restartPolicyRules with restartPolicy Always',
        ),
      ),
      since(
        36,
        ratcheted(
          validateOnlyCheck(
            `${isOneOf('it.restartPolicy', 'Always')} || ${selectList('it.resizePolicy')}.all(policy, policy.restartPolicy != 'RestartContainer')`,
            'can have the resizePolicy RestartContainer only with restartPolicy Always',
          ),
        ),
      ),
    ],
    [`${EACH_CONTAINER}.volumeMounts.*.name`]: REFERENCES_VOLUME,
    [`${EACH_CONTAINER}.volumeDevices.*.name`]: REFERENCES_CLAIM_VOLUME,
    [`${EACH_CONTAINER}.resources.claims.*.name`]: check(
      'has(self.resourceClaims) && self.resourceClaims.exists(claim, claim.name == it)',
      'must be the name of one of resourceClaims',
      "must be the name of one of the pod's resourceClaims",
    ),
    [`${EACH_CONTAINER}.lifecycle.postStart|preStop.sleep.seconds`]: check(
      'it <= self.terminationGracePeriodSeconds || self.terminationGracePeriodSeconds < 0',
      'must not be greater than terminationGracePeriodSeconds',
      "must not be greater than the pod's terminationGracePeriodSeconds, unless that is negative",
    ),
    [`${EACH_CONTAINER}.lifecycle.stopSignal`]: [
      validateOnlyCheck('has(self.os)', 'requires os to be set', "requires the pod's os to be set"),
      validateOnlyCheck(
        `!${isOneOf('os.name', 'windows')} || it in ['SIGKILL', 'SIGTERM']`,
        'must be SIGKILL or SIGTERM when os.name is windows',
      ),
    ],
    [`${EACH_CONTAINER}.env.*.valueFrom.fileKeyRef.volumeName`]: validateOnlyCheck(
      `${selectList('volumes')}.exists(volume, volume.name == it && (has(volume.emptyDir) || size(volume) == 1))`,
      'must be the name of an emptyDir volume',
    ),
    [`${EACH_CONTAINER}.resizePolicy.*.restartPolicy`]: validateOnlyCheck(
      "it == 'NotRequired' || self.restartPolicy != 'Never'",
      "must be NotRequired when the pod's restartPolicy is Never",
    ),
    'containers.*.ports.*.hostPort': check(
      `[self.containers.map(container, container.?ports.orValue([])).flatten()
        .map(port, port.?hostPort == optional.of(it), [port.protocol, port.?hostIP])].all(uses, uses.distinct() == uses)`,
      'is used twice with the same protocol and hostIP',
      "unless it is 0, must be unique among the pod's containers for each protocol and hostIP",
    ),
    hostNetwork: check(
      'self.containers.all(container, container.?ports.orValue([]).all(port, !has(port.hostPort) || port.hostPort == port.containerPort))',
      'requires each hostPort to equal its containerPort',
      'if it is true, each hostPort in containers must be omitted or equal its containerPort',
    ),
    'hostNetwork hostPID hostIPC': ZERO_IS_ABSENT,
    shareProcessNamespace: check(
      '!it || !has(self.hostPID)',
      'cannot be true together with hostPID',
      'cannot be true when hostPID is true',
    ),

    volumes: uniqueBy('name'),
    restartPolicy: [oneOf('Always OnFailure Never'), byDefault('Always')],
    activeDeadlineSeconds: between(1, 2 ** 31 - 1),
    terminationGracePeriodSeconds: byDefault(30),
    // serviceAccount and serviceAccountName default to each other.
    serviceAccount: [
      computedDefault('self.?serviceAccountName'),
      validateOnlyCheck(
        `has(self.serviceAccountName) || ${isSubdomain('it')}`,
        'must be a DNS subdomain',
        'must be a DNS subdomain, unless serviceAccountName is set',
      ),
    ],
    serviceAccountName: [SUBDOMAIN, computedDefault('self.?serviceAccount')],
    'hostname subdomain': DNS_LABEL_NAME,
    hostnameOverride: [
      SUBDOMAIN,
      maxLength(64),
      excludesField('hostNetwork', 'cannot be set when hostNetwork is true'),
      validateOnlyCheck(`!${isTrue('setHostnameAsFQDN')}`, 'cannot be set when setHostnameAsFQDN is true'),
    ],
    'dnsConfig.nameservers.* hostAliases.*.ip': STRICT_IP,
    dnsPolicy: [
      oneOf('ClusterFirst ClusterFirstWithHostNet Default None'),
      byDefault('ClusterFirst'),
      requiresFieldWhen('None', 'dnsConfig.nameservers'),
    ],
    resourceClaims: uniqueBy('name'),
    ...createResourceListRules('overhead'),
    'resources.claims': forbidden('in pod-level resources'),
    'resources.limits|requests.*': validateOnlyCheck(
      "key.matches('^(cpu$|memory$|hugepages-)')",
      'must be cpu, memory or hugepages-<size> in pod-level resources',
      'its key must be cpu, memory or hugepages-<size>',
    ),
    'resources.limits.*': check(
      'self.containers.all(container, container.?resources.?limits[?key].optMap(limit, limit.compareTo(it) <= 0).orValue(true))',
      "must not be less than a container's limit",
      "must not be less than any container's limit for the same resource",
    ),
    'resources.requests.*': check(
      `self.containers.map(container, container.?resources.?requests[?key].optMap(amount, amount.asApproximateFloat()).orValue(0.0))
        .sum() <= it.asApproximateFloat() * 1.000001`,
      "must not be less than the sum of the containers' requests",
      "must not be less than the sum of the containers' requests for the same resource",
    ),
  },
  'core.PodDNSConfig': {
    nameservers: maxItems(3),
    'nameservers.*': IP,
    searches: [
      maxItems(32),
      validateOnlyCheck("size(it.join(' ')) <= 2048", 'must have at most 2048 characters in total'),
    ],
    'searches.*': [
      createSearchDomainRule(
        '_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?',
        "contain '_' and end with a dot, or a dot alone",
        raw`|\.`,
      ),
      until(32, createSearchDomainRule(DNS_LABEL, 'end with a dot')),
    ],
  },
  'core.PodDNSConfigOption': { name: REQUIRED },
  'core.HostAlias': { ip: [until(30, REQUIRED), IP], 'hostnames.*': SUBDOMAIN },
  'core.PodReadinessGate': { conditionType: QUALIFIED_NAME },
  'core.PodResourceClaim': {
    self: exactlyOneOf('resourceClaimName resourceClaimTemplateName'),
    name: DNS_LABEL_NAME,
    'resourceClaimName resourceClaimTemplateName': [SUBDOMAIN, EMPTY_IS_SET],
  },

  'core.PodTemplateSpec': {
    'metadata.annotations.*': KNOWN_ANNOTATIONS,
    spec: REQUIRED,
    'spec.volumes.*.image.reference': since(37, REQUIRED),
    'spec.ephemeralContainers': maxItems(0),
  },
  'core.PodTemplate': { template: REQUIRED },
  'core.Pod': {
    'metadata.annotations.*': KNOWN_ANNOTATIONS,
    spec: [
      REQUIRED,
      immutable({
        except: `containers.*.image initContainers.*.image activeDeadlineSeconds tolerations schedulingGates
          terminationGracePeriodSeconds serviceAccount priority nodeSelector affinity.nodeAffinity`,
        message: 'cannot be changed in a Pod; replace the Pod',
        statement:
          "cannot be changed, except for the containers' images and for the fields whose own rules allow a change: activeDeadlineSeconds, terminationGracePeriodSeconds, tolerations, schedulingGates, nodeSelector and affinity.nodeAffinity",
      }),
    ],
    'spec.ephemeralContainers': maxItems(0),
    [`spec.${EACH_CONTAINER}.image`]: matching(raw`\S([\s\S]*\S)?`, 'an image with no leading or trailing whitespace'),
    [`spec.${EACH_CONTAINER}.resources.requests`]: computedDefault('self.?limits', true),
    'spec.volumes.*.image.reference': REQUIRED,
    'spec.enableServiceLinks': byDefault(true),
    'spec.preemptionPolicy': byDefault('PreemptLowerPriority'),
    'spec.nodeName': excludesField('spec.schedulingGates'),
    'spec.nodeSelector spec.affinity.nodeAffinity': immutable({
      unless: hasField('oldSelf.spec.schedulingGates'),
      message: 'cannot be changed once a Pod has no schedulingGates',
    }),
    'spec.schedulingGates.*': check(`it in ${selectList('oldSelf.spec.schedulingGates')}`, 'cannot be added to a Pod'),
    'spec.activeDeadlineSeconds': immutable({
      unless: `!has(oldSelf.spec.activeDeadlineSeconds) || (${hasField('spec.activeDeadlineSeconds')} && it < oldSelf.spec.activeDeadlineSeconds)`,
      message: 'can only be decreased',
      statement: 'once it is set, can only be decreased',
    }),
    'spec.terminationGracePeriodSeconds': immutable({
      unless: 'oldSelf.spec.terminationGracePeriodSeconds < 0',
      statement: 'cannot be changed, unless it is negative',
    }),
    'spec.tolerations': immutable({
      unless: `${selectList('oldSelf.spec.tolerations')}.all(old,
        ${selectList('spec.tolerations')}.exists(toleration, ${omitTolerationSeconds('toleration')} == ${omitTolerationSeconds('old')}))`,
      message: 'cannot have existing entries removed or changed, except for tolerationSeconds',
    }),
  },
};
