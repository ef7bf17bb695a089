/** The Pod Security Standards: https://kubernetes.io/docs/concepts/security/pod-security-standards/ */

import type { Json } from '../json.ts';
import { splitWords } from '../kubernetes/parts.ts';

export interface PodSecurityRule {
  /** `restricted` also has the rules of `baseline`. */
  level: 'baseline' | 'restricted';
  /** The first and last minor version of the standard that has the rule. */
  since?: number;
  until?: number;
  /** `pod`: the pod's spec. `container`: each container of any type. `both`: the two. `annotations`: the pod's. */
  scope: 'pod' | 'container' | 'both' | 'annotations';
  /** A pattern for `matchFields`, relative to the scope. For annotations, a regular expression for keys. */
  field: string;
  isAllowed(value: Json, version: number): boolean;
  /** Each container must have the field. With the scope `both`, it inherits that of the pod. */
  isRequired?: true;
  message: string;
  /** The version from which a Windows pod is exempt. */
  exemptsWindowsSince?: number;
  /** The version from which a pod with `hostUsers: false` is exempt. */
  exemptsUserNamespacesSince?: number;
}

type Constraint = Pick<PodSecurityRule, 'isAllowed' | 'message'>;

const UNSET: Constraint = { isAllowed: (value) => !value, message: 'must not be set' };
const NOT_TRUE: Constraint = { isAllowed: (value) => value !== true, message: 'must not be true' };

const allowValues = (...values: Json[]): Constraint => ({
  isAllowed: (value) => values.includes(value),
  message: `must be ${values.join(' or ')}`,
});

const allowPattern = (pattern: RegExp, message: string): Constraint => ({
  isAllowed: (value) => pattern.test(String(value)),
  message,
});

/** `wordsByVersion` has the values that each version added. */
const allowSince = (wordsByVersion: Record<number, string>, message: string): Constraint => ({
  isAllowed: (value, version) =>
    value === '' ||
    Object.entries(wordsByVersion).some(
      ([since, words]) => Number(since) <= version && splitWords(words).includes(String(value)),
    ),
  message,
});

const CONFINED_PROFILE = allowValues('RuntimeDefault', 'Localhost');

const DEFAULT_CAPABILITIES = splitWords(
  'AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT',
);

const SAFE_SYSCTLS = {
  0: `kernel.shm_rmid_forced net.ipv4.ip_local_port_range net.ipv4.ip_unprivileged_port_start net.ipv4.ping_group_range
    net.ipv4.tcp_syncookies`,
  27: 'net.ipv4.ip_local_reserved_ports',
  29: 'net.ipv4.tcp_fin_timeout net.ipv4.tcp_keepalive_intvl net.ipv4.tcp_keepalive_probes net.ipv4.tcp_keepalive_time',
  32: 'net.ipv4.tcp_rmem net.ipv4.tcp_wmem',
  37: 'net.ipv4.tcp_notsent_lowat net.ipv4.tcp_slow_start_after_idle',
};

const SELINUX_TYPES = { 0: 'container_t container_init_t container_kvm_t', 31: 'container_engine_t' };

const RESTRICTED_VOLUME_TYPES = splitWords(
  'configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret',
);

const createRuleFactory =
  (level: PodSecurityRule['level']) =>
  (
    scope: PodSecurityRule['scope'],
    field: string,
    constraint: Constraint,
    options?: Partial<PodSecurityRule>,
  ): PodSecurityRule => ({ level, scope, field, ...constraint, ...options });

const defineBaseline = createRuleFactory('baseline');
const defineRestricted = createRuleFactory('restricted');

/** Of several rules that one field violates, the last is reported. */
export const POD_SECURITY_RULES: readonly PodSecurityRule[] = [
  defineBaseline('pod', 'hostNetwork|hostPID|hostIPC', NOT_TRUE),
  defineBaseline('pod', 'volumes.*.hostPath', UNSET),
  defineBaseline('pod', 'securityContext.sysctls.*.name', allowSince(SAFE_SYSCTLS, 'must be a safe sysctl')),
  defineBaseline('container', 'hostCgroupNamespace', NOT_TRUE),
  defineBaseline('container', 'ports.*.hostPort', UNSET),
  defineBaseline('container', 'livenessProbe|readinessProbe|startupProbe.httpGet|tcpSocket.host', UNSET, { since: 34 }),
  defineBaseline('container', 'lifecycle.postStart|preStop.httpGet|tcpSocket.host', UNSET, { since: 34 }),
  defineBaseline('container', 'securityContext.privileged', NOT_TRUE),
  defineBaseline('container', 'securityContext.capabilities.add.*', allowValues(...DEFAULT_CAPABILITIES), {
    message: `must be one of ${DEFAULT_CAPABILITIES.join(', ')}`,
  }),
  defineBaseline('container', 'securityContext.procMount', allowValues('Default'), { exemptsUserNamespacesSince: 35 }),
  defineBaseline('both', 'securityContext.windowsOptions.hostProcess', NOT_TRUE),
  defineBaseline('both', 'securityContext.seLinuxOptions.user|role', UNSET),
  defineBaseline('both', 'securityContext.seLinuxOptions.type', allowSince(SELINUX_TYPES, 'must be a container type')),
  defineBaseline('both', 'securityContext.appArmorProfile.type', CONFINED_PROFILE),
  defineBaseline('both', 'securityContext.seccompProfile.type', CONFINED_PROFILE, { since: 19 }),
  defineBaseline(
    'annotations',
    String.raw`^container\.apparmor\.security\.beta\.kubernetes\.io/`,
    allowPattern(/^($|runtime\/default$|localhost\/)/, 'must be runtime/default or localhost/<profile>'),
  ),
  defineBaseline(
    'annotations',
    String.raw`^(seccomp\.security\.alpha\.kubernetes\.io/pod$|container\.seccomp\.security\.alpha\.kubernetes\.io/)`,
    allowPattern(/^((runtime|docker)\/default$|localhost\/)/, 'must be runtime/default or localhost/<profile>'),
    { until: 18 },
  ),

  defineRestricted('pod', 'volumes.*', {
    // A volume with no source is an emptyDir, and `baseline` reports a hostPath.
    isAllowed: (volume) =>
      Object.entries(volume ?? {}).every(
        ([key, source]) => source === null || ['name', 'hostPath', ...RESTRICTED_VOLUME_TYPES].includes(key),
      ),
    message: `must have one of the types ${RESTRICTED_VOLUME_TYPES.join(', ')}`,
  }),
  defineRestricted('container', 'securityContext.allowPrivilegeEscalation', allowValues(false), {
    since: 8,
    isRequired: true,
    exemptsWindowsSince: 25,
  }),
  defineRestricted(
    'container',
    'securityContext.capabilities.drop',
    { isAllowed: (names) => Array.isArray(names) && names.includes('ALL'), message: 'must include ALL' },
    { since: 22, isRequired: true, exemptsWindowsSince: 25 },
  ),
  defineRestricted('container', 'securityContext.capabilities.add.*', allowValues('NET_BIND_SERVICE'), {
    since: 22,
    exemptsWindowsSince: 25,
  }),
  defineRestricted('container', 'securityContext.cgroupOptions.mountMode', allowValues('ReadOnly')),
  defineRestricted('container', 'securityContext.procMount', allowValues('Default'), { since: 35 }),
  defineRestricted('both', 'securityContext.runAsNonRoot', allowValues(true), {
    isRequired: true,
    exemptsUserNamespacesSince: 35,
  }),
  defineRestricted(
    'both',
    'securityContext.runAsUser',
    { isAllowed: (user) => user !== 0, message: 'must not be 0' },
    { since: 23, exemptsUserNamespacesSince: 35 },
  ),
  defineRestricted('both', 'securityContext.seccompProfile.type', CONFINED_PROFILE, {
    since: 19,
    isRequired: true,
    exemptsWindowsSince: 25,
  }),
];
