/** Containers: their ports, environment, probes, hooks and mounts. Follows pkg/apis/core/validation. */

import { DNS_SUBDOMAIN } from '../../pattern/grammars.ts';
import {
  between,
  byDefault,
  check,
  exactlyOneOf,
  excludesField,
  fieldCount,
  forbidden,
  isOneOf,
  isTrue,
  matching,
  maxItems,
  NOT_NEGATIVE,
  oneOf,
  POSITIVE,
  presenceCheck,
  REQUIRED,
  type RuleRow,
  type RuleTable,
  requiresField,
  selectList,
  since,
  splitWords,
  UNIQUE,
  uniqueBy,
  uniqueWhereSet,
  until,
  ZERO_IS_ABSENT,
} from '../parts.ts';
import {
  CONFIG_KEY,
  createPointerEnum,
  createPullPolicyRules,
  DNS_LABEL_NAME,
  NO_PARENT_SEGMENTS,
  PORT,
  PORT_NAME,
  PORT_OR_NAME,
  PROTOCOL,
  RELATIVE_PATH,
  SUBDOMAIN,
} from '../values.ts';
import { createFieldPathRule } from './volumes.ts';

const { raw } = String;

const PRINTABLE_NAME = matching('[ -<>-~]+', "printable ASCII with no '='");
const ENV_NAME: RuleRow = [
  PRINTABLE_NAME,
  until(31, matching(raw`(\.[-\w]|[-A-Za-z_])[-\w.]*`, "letters, digits, '_', '-' and '.', not starting with a digit")),
];

const listRealtimeSignals = (name: string, sign: string, count: number): string[] =>
  Array.from({ length: count + 1 }, (_, offset) => (offset ? name + sign + offset : name));
const SIGNALS = [
  ...splitWords(`ABRT ALRM BUS CHLD CLD CONT FPE HUP ILL INT IO IOT KILL PIPE POLL PROF PWR QUIT SEGV STKFLT STOP SYS TERM
    TRAP TSTP TTIN TTOU URG USR1 USR2 VTALRM WINCH XCPU XFSZ`),
  ...listRealtimeSignals('RTMIN', '+', 15),
  ...listRealtimeSignals('RTMAX', '-', 14),
].map((name) => `SIG${name}`);

export const CONTAINERS: RuleTable = {
  'core.Container': {
    name: DNS_LABEL_NAME,
    image: REQUIRED,
    imagePullPolicy: createPullPolicyRules('image'),
    terminationMessagePath: byDefault('/dev/termination-log'),
    terminationMessagePolicy: [oneOf('File FallbackToLogsOnError'), byDefault('File')],
    'stdin stdinOnce tty': ZERO_IS_ABSENT,
    resources: byDefault({}),
    ports: uniqueWhereSet('name'),
    resizePolicy: uniqueBy('resourceName'),
    restartPolicy: oneOf('Always OnFailure Never'),
    restartPolicyRules: [requiresField('restartPolicy'), maxItems(20)],
    'livenessProbe|startupProbe.successThreshold': check('it == 1', 'must be 1'),
    'readinessProbe.terminationGracePeriodSeconds': forbidden('in a readiness probe'),
    volumeMounts: uniqueBy('mountPath'),
    'volumeMounts.*.mountPropagation': presenceCheck(
      `it != 'Bidirectional' || ${isTrue('securityContext.privileged')}`,
      'Bidirectional requires securityContext.privileged',
      "Bidirectional requires the container's securityContext.privileged to be true",
    ),
    volumeDevices: [uniqueBy('name'), uniqueBy('devicePath')],
    'volumeDevices.*': check(
      `${selectList('volumeMounts')}.all(mount, mount.name != it.name && mount.mountPath != it.devicePath)`,
      'has the name or the path of one of volumeMounts',
      "must not have the name or the path of one of the container's volumeMounts",
    ),
  },
  'core.ContainerRestartRule': {
    action: [oneOf('Restart RestartAllContainers'), until(35, oneOf('Restart'))],
    exitCodes: REQUIRED,
    'exitCodes.operator': oneOf('In NotIn'),
    'exitCodes.values': maxItems(255),
  },
  'core.ContainerPort': {
    name: PORT_NAME,
    containerPort: PORT,
    hostPort: [between(0, 65535), ZERO_IS_ABSENT],
    protocol: PROTOCOL,
  },
  'core.ContainerResizePolicy': {
    resourceName: oneOf('cpu memory'),
    restartPolicy: oneOf('NotRequired RestartContainer'),
  },
  'core.VolumeMount': {
    readOnly: ZERO_IS_ABSENT,
    bindMountOptions: since(37, UNIQUE),
    'bindMountOptions.*': since(37, oneOf('noexec nodev nosuid')),
    subPath: RELATIVE_PATH,
    subPathExpr: [RELATIVE_PATH, excludesField('subPath')],
    mountPropagation: createPointerEnum('None HostToContainer Bidirectional'),
    recursiveReadOnly: [
      createPointerEnum('Disabled IfPossible Enabled'),
      check(
        `it == 'Disabled' || (has(self.readOnly) && !${isOneOf('mountPropagation', 'HostToContainer Bidirectional')})`,
        'requires readOnly, and mountPropagation to be None or omitted',
        'unless it is Disabled, requires readOnly to be true, and mountPropagation to be None or omitted',
      ),
    ],
  },
  'core.VolumeDevice': { devicePath: NO_PARENT_SEGMENTS },

  'core.EnvVar': { name: ENV_NAME, valueFrom: excludesField('value') },
  'core.EnvVarSource': {
    self: fieldCount(1, 1),
    'fieldRef.fieldPath': createFieldPathRule(
      'spec.nodeName spec.host spec.serviceAccountName status.hostIP status.hostIPs status.podIP status.podIPs',
    ),
  },
  'core.EnvFromSource': { self: exactlyOneOf('configMapRef secretRef'), prefix: ENV_NAME },
  'core.ConfigMapEnvSource core.SecretEnvSource': {
    name: [REQUIRED, matching(`${DNS_SUBDOMAIN}-*`, "a DNS subdomain: lower-case letters, digits, '-' and '.'", 254)],
  },
  'core.ConfigMapKeySelector core.SecretKeySelector': { name: [REQUIRED, SUBDOMAIN], key: CONFIG_KEY },
  'core.FileKeySelector': {
    key: PRINTABLE_NAME,
    volumeName: DNS_LABEL_NAME,
    path: NO_PARENT_SEGMENTS,
    optional: byDefault(false),
  },

  'core.Probe': {
    self: exactlyOneOf('exec httpGet tcpSocket grpc'),
    'initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold': [
      NOT_NEGATIVE,
      ZERO_IS_ABSENT,
    ],
    'timeoutSeconds successThreshold': byDefault(1),
    periodSeconds: byDefault(10),
    failureThreshold: byDefault(3),
    terminationGracePeriodSeconds: POSITIVE,
  },
  'core.Lifecycle': { stopSignal: createPointerEnum(SIGNALS.join(' ')) },
  'core.LifecycleHandler': { self: fieldCount(1, 1) },
  'core.ExecAction': { command: REQUIRED },
  'core.HTTPGetAction': {
    port: PORT_OR_NAME,
    path: byDefault('/'),
    scheme: [oneOf('HTTP HTTPS'), byDefault('HTTP')],
    protocol: since(37, [
      createPointerEnum('HTTP1 HTTP2'),
      check(
        "it != 'HTTP2' || (self.scheme == 'HTTP' && !has(self.host))",
        'can be HTTP2 only with the scheme HTTP and no host',
      ),
    ]),
  },
  'core.HTTPHeader': { name: matching('[-A-Za-z0-9]+', "letters, digits and '-'") },
  'core.TCPSocketAction': { port: PORT_OR_NAME },
  'core.GRPCAction': { port: PORT, mode: since(37, createPointerEnum('Plaintext TLS')) },
  'core.SleepAction': { seconds: [NOT_NEGATIVE, until(32, POSITIVE)] },
};
