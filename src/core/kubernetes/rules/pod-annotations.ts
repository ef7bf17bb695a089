/** The annotations of a pod that Kubernetes interprets. Follows pkg/apis/core/validation. */

import {
  check,
  hasField,
  type RulePart,
  type RuleRow,
  selectList,
  selectOptional,
  validateOnlyCheck,
} from '../parts.ts';

const { raw } = String;

const APP_ARMOR_PREFIX = 'container.apparmor.security.beta.kubernetes.io/';
const SECCOMP_PREFIX = 'container.seccomp.security.alpha.kubernetes.io/';
const POD_SECCOMP_KEY = 'seccomp.security.alpha.kubernetes.io/pod';
const IS_APP_ARMOR_KEY = `key.startsWith('${APP_ARMOR_PREFIX}')`;
const IS_SECCOMP_KEY = `(key == '${POD_SECCOMP_KEY}' || key.startsWith('${SECCOMP_PREFIX}'))`;

/** Returns CEL that is true unless the optional `profile` differs from the annotation value `it`. */
const matchesProfile = (profile: string): string => `${profile}.optMap(profile,
  profile.type == 'Localhost' ? it == 'localhost/' + profile.?localhostProfile.orValue('')
    : it in (profile.type == 'Unconfined' ? ['unconfined'] : ['runtime/default', 'docker/default'])).orValue(true)`;

const createProfileCheck = (keyPrefix: string, field: string): RulePart =>
  validateOnlyCheck(
    `!key.startsWith('${keyPrefix}') || (self.spec.containers + ${selectList('spec.initContainers')})
      .all(container, key != '${keyPrefix}' + container.name || ${matchesProfile(`container.?securityContext.?${field}`)})`,
    `must match the container's securityContext.${field}`,
    `if its key is ${keyPrefix}<container>, must match that container's securityContext.${field}, if that is set`,
  );

export const KNOWN_ANNOTATIONS: RuleRow = [
  check(
    raw`key != 'controller.kubernetes.io/pod-deletion-cost' || it.matches(r'^(0|-\d{1,10}|[1-9]\d{0,9})$')`,
    'must be an integer',
    'if its key is controller.kubernetes.io/pod-deletion-cost, must be an integer',
  ),
  check(
    `!${IS_APP_ARMOR_KEY} || it.matches('^(runtime/default$|unconfined$|localhost/|$)')`,
    'must be runtime/default, unconfined or localhost/<profile>',
    `if its key is ${APP_ARMOR_PREFIX}<container>, must be empty, runtime/default, unconfined or localhost/<profile>`,
  ),
  check(
    `!${IS_APP_ARMOR_KEY} || (self.spec.containers + ${selectList('spec.initContainers')}).exists(container, key.endsWith('/' + container.name))`,
    'must end in the name of a container',
    `if its key starts with ${APP_ARMOR_PREFIX}, the rest of the key must be the name of a container`,
  ),
  check(
    `!${IS_SECCOMP_KEY} || it.matches('^((runtime|docker)/default$|unconfined$|localhost/)')`,
    'must be runtime/default, unconfined or localhost/<profile>',
    `if its key is ${POD_SECCOMP_KEY} or ${SECCOMP_PREFIX}<container>, must be runtime/default, docker/default, unconfined or localhost/<profile>`,
  ),
  createProfileCheck(APP_ARMOR_PREFIX, 'appArmorProfile'),
  createProfileCheck(SECCOMP_PREFIX, 'seccompProfile'),
  validateOnlyCheck(
    `key != '${POD_SECCOMP_KEY}' || ${matchesProfile(selectOptional('spec.securityContext.seccompProfile'))}`,
    "must match the pod's securityContext.seccompProfile",
    `if its key is ${POD_SECCOMP_KEY}, must match the pod's securityContext.seccompProfile, if that is set`,
  ),
  validateOnlyCheck(
    `key != 'kubernetes.io/config.mirror' || ${hasField('spec.nodeName')}`,
    'requires spec.nodeName to be set',
    'if its key is kubernetes.io/config.mirror, requires spec.nodeName to be set',
  ),
];
