/** ConfigMaps and Secrets. Follows pkg/apis/core/validation. */

import {
  byDefault,
  check,
  IMMUTABLE,
  immutable,
  isTrue,
  keyedBy,
  presenceCheck,
  type RulePart,
  type RuleTable,
  selectMap,
} from '../parts.ts';
import { CONFIG_KEY } from '../values.ts';

const MIB = 1024 * 1024;
const KEYS = keyedBy(CONFIG_KEY);
const WAS_IMMUTABLE = isTrue('oldSelf.immutable');
const IMMUTABLE_MESSAGE = 'cannot be changed once immutable is true';

/** Returns CEL for the optional bytes of `key` in `secret`. `stringData` overrides `data`. */
const selectSecretValue = (key: string, secret = 'self'): string =>
  `${secret}.?stringData[?${key}].optMap(text, bytes(text)).or(${secret}.?data[?${key}])`;
const hasKey = (key: string): string => `('${key}' in ${selectMap('data')} || '${key}' in ${selectMap('stringData')})`;

const createSecretTypeCheck = (type: string, rule: string, requirement: string): RulePart =>
  presenceCheck(`it != 'kubernetes.io/${type}' || (${rule})`, `kubernetes.io/${type} requires ${requirement}`);
const hasJsonValue = (key: string): string =>
  `${hasKey(key)} && isJsonObject(${selectSecretValue(`'${key}'`)}.value())`;

export const CONFIG: RuleTable = {
  'core.ConfigMap core.Secret': {
    'data binaryData stringData': KEYS,
    immutable: immutable({ unless: `!${WAS_IMMUTABLE}`, message: 'cannot be changed once it is true' }),
  },
  'core.ConfigMap': {
    'binaryData.*': check(
      `!(key in ${selectMap('data')})`,
      'is also a key of data',
      'its key must not also be a key of data',
    ),
    'data binaryData': [
      immutable({ unless: `!${WAS_IMMUTABLE}`, message: IMMUTABLE_MESSAGE }),
      check(
        `bytesIn(${selectMap('data')}) + bytesIn(${selectMap('binaryData')}) <= ${MIB}`,
        'must have at most 1 MiB in total',
      ),
    ],
  },
  'core.Secret': {
    type: [
      byDefault('Opaque'),
      IMMUTABLE,
      createSecretTypeCheck('tls', `${hasKey('tls.crt')} && ${hasKey('tls.key')}`, 'the keys tls.crt and tls.key'),
      createSecretTypeCheck(
        'basic-auth',
        `${hasKey('username')} || ${hasKey('password')}`,
        'the key username or password',
      ),
      createSecretTypeCheck(
        'ssh-auth',
        `${hasKey('ssh-privatekey')} && size(${selectSecretValue("'ssh-privatekey'")}.value()) > 0`,
        'the key ssh-privatekey',
      ),
      createSecretTypeCheck('dockerconfigjson', hasJsonValue('.dockerconfigjson'), 'JSON in the key .dockerconfigjson'),
      createSecretTypeCheck('dockercfg', hasJsonValue('.dockercfg'), 'JSON in the key .dockercfg'),
      createSecretTypeCheck(
        'service-account-token',
        "self.metadata.?annotations[?'kubernetes.io/service-account.name'].orValue('') != ''",
        'the annotation kubernetes.io/service-account.name',
      ),
    ],
    'data stringData': check(`bytesIn(it) <= ${MIB}`, 'must have at most 1 MiB in total'),
    'data|stringData.*': check(
      `!${WAS_IMMUTABLE} || ${selectSecretValue('key')} == ${selectSecretValue('key', 'oldSelf')}`,
      IMMUTABLE_MESSAGE,
    ),
    // An apply removes a key only if the old manifest set it in `data`.
    self: check(
      `!${WAS_IMMUTABLE} || ${selectMap('oldSelf.data')}.all(name, ${selectSecretValue('name')}.hasValue())`,
      'cannot have a key removed once immutable is true',
    ),
  },
};
