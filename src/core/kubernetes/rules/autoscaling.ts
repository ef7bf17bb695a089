/** HorizontalPodAutoscalers. Follows pkg/apis/autoscaling/validation. */

import {
  atLeastOneOf,
  between,
  check,
  EMPTY_IS_SET,
  exactlyOneOf,
  matching,
  NOT_NEGATIVE,
  oneOf,
  POSITIVE,
  REQUIRED,
  type RuleTable,
  ratcheted,
  selectList,
  since,
  UNCHECKED,
  union,
  until,
} from '../parts.ts';
import {
  createPointerEnum,
  DNS_LABEL_NAME,
  NON_NEGATIVE_QUANTITY,
  PATH_SEGMENT,
  POSITIVE_QUANTITY,
} from '../values.ts';
import { CONTAINER_RESOURCES } from './resources.ts';

const SOURCES = {
  Resource: 'resource',
  ContainerResource: 'containerResource',
  Pods: 'pods',
  Object: 'object',
  External: 'external',
};

export const AUTOSCALING: RuleTable = {
  'autoscaling.HorizontalPodAutoscaler': {
    spec: REQUIRED,
    // autoscaling/v1 has its metrics in an annotation.
    'spec.minReplicas': check(
      `it != 0 || ${selectList('spec.metrics')}.exists(metric, metric.type in ['Object', 'External']) ||
        self.metadata.?annotations[?'autoscaling.alpha.kubernetes.io/metrics'].hasValue()`,
      'can be 0 only with an Object or External metric',
    ),
  },
  'autoscaling.HorizontalPodAutoscalerSpec': {
    'maxReplicas targetCPUUtilizationPercentage': POSITIVE,
    minReplicas: [
      NOT_NEGATIVE,
      until(36, POSITIVE),
      check('it <= self.maxReplicas', 'must not be greater than maxReplicas'),
    ],
    scaleTargetRef: since(
      34,
      ratcheted(
        check(
          "it.kind == 'ReplicationController' || it.?apiVersion.orValue('').matches('^[^/]+/')",
          'requires an apiVersion with its group, such as apps/v1',
          'unless its kind is ReplicationController, requires an apiVersion with its group, such as apps/v1',
        ),
      ),
    ),
  },
  'autoscaling.CrossVersionObjectReference': {
    'kind name': PATH_SEGMENT,
    apiVersion: since(34, matching('[^/]*(/[^/]*)?', 'a version, or a group and a version')),
  },
  'autoscaling.MetricSpec': union('type', SOURCES, oneOf(Object.keys(SOURCES).join(' '))),
  'autoscaling.ResourceMetricSource autoscaling.ContainerResourceMetricSource': {
    target: exactlyOneOf('averageUtilization averageValue'),
  },
  'autoscaling.ContainerResourceMetricSource': {
    name: { grammar: CONTAINER_RESOURCES.keys },
    container: DNS_LABEL_NAME,
  },
  'autoscaling.PodsMetricSource': { 'target.averageValue': REQUIRED },
  'autoscaling.ObjectMetricSource': { target: atLeastOneOf('value averageValue') },
  'autoscaling.ExternalMetricSource': { target: exactlyOneOf('value averageValue') },
  'autoscaling.MetricIdentifier': { name: PATH_SEGMENT, selector: UNCHECKED },
  'autoscaling.MetricTarget': {
    type: oneOf('Utilization Value AverageValue'),
    'value averageValue': POSITIVE_QUANTITY,
    averageUtilization: POSITIVE,
  },
  'autoscaling.HPAScalingRules': {
    stabilizationWindowSeconds: between(0, 3600),
    selectPolicy: createPointerEnum('Max Min Disabled'),
    policies: [{ keywords: { minItems: 1 } }, EMPTY_IS_SET],
    tolerance: NON_NEGATIVE_QUANTITY,
  },
  'autoscaling.HPAScalingPolicy': { type: oneOf('Pods Percent'), value: POSITIVE, periodSeconds: between(1, 1800) },
};
