/** Events of the core and events.k8s.io groups. Follows pkg/apis/core/validation/events.go. */

import {
  atLeast,
  byDefault,
  check,
  forbidden,
  immutable,
  maxLength,
  oneOf,
  presenceCheck,
  REQUIRED,
  type RulePart,
  type RuleTable,
  ZERO_IS_ABSENT,
} from '../parts.ts';
import { QUALIFIED_NAME, SUBDOMAIN_NAME } from '../values.ts';

/** An event about a cluster-scoped object must be in `default`, or in `kube-system` if it has an `eventTime`. */
const createNamespaceCheck = (objectField: string): RulePart =>
  check(
    `self.?${objectField}.?namespace.optMap(name, name == it || has(self.eventTime))
      .orValue(it == 'default' || (it == 'kube-system' && has(self.eventTime)))`,
    `does not match ${objectField}.namespace`,
    `without eventTime, must equal ${objectField}.namespace; if that is not set, must be default, or with eventTime also kube-system`,
  );

export const EVENTS: RuleTable = {
  'core.Event': {
    'metadata.namespace': createNamespaceCheck('involvedObject'),
    eventTime: presenceCheck(
      'has(self.reportingComponent) && has(self.reportingInstance) && has(self.action) && has(self.reason)',
      'requires reportingComponent, reportingInstance, action and reason',
    ),
  },
  'events.Event': {
    self: immutable({ except: 'metadata series eventTime' }),
    'metadata.name': SUBDOMAIN_NAME,
    'metadata.namespace': createNamespaceCheck('regarding'),
    type: [REQUIRED, oneOf('Normal Warning')],
    reportingController: [REQUIRED, QUALIFIED_NAME],
    'reportingInstance action reason': [REQUIRED, maxLength(128)],
    'regarding deprecatedSource': byDefault({}),
    note: maxLength(1024),
    'series.count': atLeast(2),
    deprecatedCount: ZERO_IS_ABSENT,
    'deprecatedCount deprecatedFirstTimestamp deprecatedLastTimestamp deprecatedSource.component|host':
      forbidden('in events.k8s.io/v1'),
  },
};
