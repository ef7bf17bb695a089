/** Security contexts and OS-specific field restrictions. Follows pkg/apis/core/validation. */

import {
  byDefault,
  check,
  EMPTY_IS_SET,
  hasField,
  isOneOf,
  isTrue,
  joinAlternatives,
  matching,
  NOT_EMPTY,
  oneOf,
  type RulePart,
  type RuleTable,
  selectList,
  selectOptional,
  since,
  splitWords,
  union,
  uniqueBy,
  until,
  validateOnlyCheck,
} from '../parts.ts';
import { createPointerEnum, RELATIVE_PATH, SUBDOMAIN, USER_ID } from '../values.ts';
import { ALL_CONTAINERS, EACH_CONTAINER } from './pods.ts';

const { raw } = String;

const PROFILE_TYPE = oneOf('RuntimeDefault Unconfined Localhost');
const SYSCTL_WORD = '[a-z0-9]([-_a-z0-9]*[a-z0-9])?';

/** Forbids `fields` under `path` when the pod's `os.name` is `system`. A pod without `os` is not restricted. */
const createOsRestriction = (system: string, fields: string, path = 'it'): RulePart =>
  validateOnlyCheck(
    `!${isOneOf('os.name', system)} || !(${splitWords(fields)
      .map((field) => hasField(`${path}.${field}`))
      .join(' || ')})`,
    `cannot have ${joinAlternatives(splitWords(fields))} when os.name is ${system}`,
    `when the pod's os.name is ${system}, securityContext cannot have ${joinAlternatives(splitWords(fields))}`,
  );

const LINUX_ONLY = 'seLinuxOptions seccompProfile appArmorProfile runAsUser runAsGroup';

const POD_IS_HOST_PROCESS = selectOptional('securityContext.windowsOptions.hostProcess');
const IS_HOST_PROCESS = `container.?securityContext.?windowsOptions.?hostProcess.or(${POD_IS_HOST_PROCESS}).orValue(false)`;

export const SECURITY: RuleTable = {
  'core.PodSpec': {
    securityContext: byDefault({}),
    'os.name': [
      oneOf('linux windows'),
      validateOnlyCheck(
        `it != 'windows' || !(${['hostPID', 'hostIPC', 'hostUsers', 'shareProcessNamespace', 'resources'].map(hasField).join(' || ')})`,
        'cannot be windows together with hostPID, hostIPC, hostUsers, shareProcessNamespace or resources',
        'cannot be windows when hostPID or hostIPC is true, or when hostUsers, shareProcessNamespace or resources is set',
      ),
    ],
    os: [
      createOsRestriction('linux', 'windowsOptions', 'securityContext'),
      createOsRestriction(
        'windows',
        `${LINUX_ONLY} fsGroup fsGroupChangePolicy sysctls supplementalGroups supplementalGroupsPolicy seLinuxChangePolicy`,
        'securityContext',
      ),
    ],
    [`${EACH_CONTAINER}.securityContext`]: [
      createOsRestriction('linux', 'windowsOptions'),
      createOsRestriction(
        'windows',
        `${LINUX_ONLY} capabilities readOnlyRootFilesystem privileged allowPrivilegeEscalation procMount`,
      ),
    ],
    [`${EACH_CONTAINER}.securityContext.procMount`]: since(
      33,
      validateOnlyCheck(
        "it != 'Unmasked' || !self.?hostUsers.orValue(true)",
        'Unmasked requires hostUsers to be false',
        "Unmasked requires the pod's hostUsers to be false",
      ),
    ),
    hostUsers: since(
      33,
      check(
        'it || !(has(self.hostNetwork) || has(self.hostPID) || has(self.hostIPC))',
        'cannot be false together with hostNetwork, hostPID or hostIPC',
        'cannot be false when hostNetwork, hostPID or hostIPC is true',
      ),
    ),
    [`securityContext.windowsOptions.hostProcess ${EACH_CONTAINER}.securityContext.windowsOptions.hostProcess`]:
      validateOnlyCheck(
        `it == ${POD_IS_HOST_PROCESS}.orValue(it) && (!it || (has(self.hostNetwork) && ${ALL_CONTAINERS}.all(container, ${IS_HOST_PROCESS})))`,
        'must be the same for the pod and all its containers, and requires hostNetwork if it is true',
      ),
    [`${EACH_CONTAINER}.volumeDevices`]: since(
      34,
      validateOnlyCheck('self.?hostUsers.orValue(true)', 'cannot be set when hostUsers is false'),
    ),
    'securityContext.sysctls.*.name': [
      validateOnlyCheck(
        "!has(self.hostNetwork) || !it.matches('^net[./]')",
        'cannot be set together with hostNetwork',
        "when the pod's hostNetwork is true, must not start with net. or net/",
      ),
      validateOnlyCheck(
        "!has(self.hostIPC) || !it.matches('^(kernel[./](sem|shmall|shmmax|shmmni|shm_rmid_forced|msgmax|msgmnb|msgmni)$|fs[./]mqueue[./])')",
        'cannot be set together with hostIPC',
        "when the pod's hostIPC is true, must not be an IPC parameter such as kernel.sem, kernel.shmmax or fs.mqueue.*",
      ),
    ],
  },
  'core.PodSecurityContext': {
    'runAsUser runAsGroup fsGroup supplementalGroups.*': USER_ID,
    fsGroupChangePolicy: createPointerEnum('OnRootMismatch Always'),
    supplementalGroupsPolicy: createPointerEnum('Merge Strict'),
    seLinuxChangePolicy: [
      createPointerEnum('Recursive MountOption'),
      since(33, until(36, validateOnlyCheck("it != 'MountOption'", 'must be Recursive before Kubernetes 1.37'))),
    ],
    sysctls: uniqueBy('name'),
  },
  'core.Sysctl': { name: matching(`(${SYSCTL_WORD}[./])*${SYSCTL_WORD}`, 'a name such as net.core.somaxconn', 253) },
  'core.SecurityContext': {
    'runAsUser runAsGroup': USER_ID,
    procMount: createPointerEnum('Default Unmasked'),
    allowPrivilegeEscalation: check(
      `it || !(${isTrue('privileged')} || 'CAP_SYS_ADMIN' in ${selectList('capabilities.add')})`,
      'cannot be false together with privileged or CAP_SYS_ADMIN',
      'cannot be false when privileged is true or capabilities.add has CAP_SYS_ADMIN',
    ),
  },
  'core.SeccompProfile core.AppArmorProfile': union('type', { Localhost: 'localhostProfile' }, PROFILE_TYPE),
  'core.SeccompProfile': { localhostProfile: [RELATIVE_PATH, EMPTY_IS_SET] },
  'core.AppArmorProfile': {
    localhostProfile: matching(raw`\S([\s\S]*\S)?`, 'a name with no leading or trailing whitespace', 4095),
  },
  'core.WindowsSecurityContextOptions': {
    gmsaCredentialSpecName: [SUBDOMAIN, EMPTY_IS_SET],
    gmsaCredentialSpec: [NOT_EMPTY, EMPTY_IS_SET],
    runAsUserName: [
      matching(raw`([^\\]*\\)?[^"/\\:;|=,+*?<>@[\]]+`, raw`a user, or DOMAIN\user, with none of "/:;|=,+*?<>@[]`),
      EMPTY_IS_SET,
    ],
  },
};
