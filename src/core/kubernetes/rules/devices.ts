/** Resource claims and device classes. Follows pkg/apis/resource/validation. */

import { DNS_SUBDOMAIN, LABEL_TOKEN } from '../../pattern/grammars.ts';
import { ANY_CASE_SUBDOMAIN } from '../../pattern/names.ts';
import {
  byDefault,
  check,
  computedDefault,
  EMPTY_IS_SET,
  exactlyOneOf,
  fieldCount,
  IMMUTABLE,
  isOneOf,
  matching,
  maxItems,
  maxLength,
  NOT_NEGATIVE,
  oneOf,
  REQUIRED,
  type RulePart,
  type RuleRow,
  type RuleTable,
  selectList,
  UNIQUE,
  uniqueBy,
  until,
  ZERO_IS_ABSENT,
} from '../parts.ts';
import { DNS_LABEL_NAME, DRIVER_NAME, LABEL_VALUE_RULE, QUALIFIED_NAME, SUBDOMAIN } from '../values.ts';

const { raw } = String;

const MAX_32_ITEMS = maxItems(32);

const IDENTIFIER = raw`[A-Za-z_]\w{0,31}`;
/** The server does not validate a name with several slashes. */
const createAttributeNameRule = (prefix: string, description: string): RulePart =>
  matching(`${prefix}${IDENTIFIER}|.*/.*/.*`, `an identifier of at most 32 characters ${description}`);
export const ATTRIBUTE_NAME: RulePart = createAttributeNameRule(
  `(${ANY_CASE_SUBDOMAIN}/)?`,
  'with an optional domain, such as example.com/model',
);

export const DEVICE_TAINT_EFFECT: RuleRow = [
  oneOf('NoSchedule NoExecute None'),
  until(34, oneOf('NoSchedule NoExecute')),
];

/** CEL for the request and subrequest names that a claim's `constraints` and `config` may reference. */
const REQUEST_NAMES = `${selectList('requests')}.map(request,
  [request.name] + request.?firstAvailable.orValue([]).map(subrequest, request.name + '/' + subrequest.name)).flatten()`;

export const DEVICES: RuleTable = {
  'resource.ResourceClaim resource.ResourceClaimTemplate': { spec: IMMUTABLE },
  'resource.DeviceClaim': {
    requests: [MAX_32_ITEMS, uniqueBy('name')],
    'constraints config': MAX_32_ITEMS,
    'constraints|config.*.requests': UNIQUE,
    'constraints|config.*.requests.*': check(
      `it in ${REQUEST_NAMES}`,
      'must be <request> or <request>/<subrequest>, naming an entry of requests and of its firstAvailable',
    ),
  },
  'resource.DeviceRequest': {
    self: exactlyOneOf('exactly firstAvailable'),
    firstAvailable: [maxItems(8), uniqueBy('name')],
  },
  'resource.DeviceRequest resource.DeviceSubRequest': { name: DNS_LABEL_NAME },
  'resource.DeviceRequest resource.ExactDeviceRequest resource.DeviceSubRequest': {
    deviceClassName: SUBDOMAIN,
    selectors: MAX_32_ITEMS,
    allocationMode: oneOf('ExactCount All'),
    count: [
      NOT_NEGATIVE,
      ZERO_IS_ABSENT,
      check(`!${isOneOf('allocationMode', 'All')}`, 'cannot be set when allocationMode is All'),
    ],
  },
  'resource.ExactDeviceRequest resource.DeviceSubRequest': {
    allocationMode: byDefault('ExactCount'),
    count: computedDefault("self.allocationMode == 'ExactCount' ? optional.of(1) : optional.none()"),
  },
  'resource.DeviceConstraint': {
    self: fieldCount(1, 99, 'requests'),
    'matchAttribute distinctAttribute': createAttributeNameRule(
      `${ANY_CASE_SUBDOMAIN}/`,
      'with a domain, such as example.com/model',
    ),
  },
  'resource.DeviceSelector': { cel: REQUIRED },
  'resource.CELDeviceSelector': {
    expression: maxLength(10 * 1024),
  },
  'resource.DeviceClaimConfiguration resource.DeviceClassConfiguration': { opaque: REQUIRED },
  'resource.OpaqueDeviceConfiguration': {
    driver: DRIVER_NAME,
    parameters: check('type(it) == map', 'must be a mapping'),
  },
  'resource.DeviceToleration': {
    key: QUALIFIED_NAME,
    operator: [oneOf('Equal Exists'), byDefault('Equal')],
    value: [LABEL_VALUE_RULE, check(`!${isOneOf('operator', 'Exists')}`, 'cannot be set when operator is Exists')],
    effect: DEVICE_TAINT_EFFECT,
  },
  'resource.DeviceClassSpec': {
    'selectors config': MAX_32_ITEMS,
    extendedResourceName: [
      matching(`${DNS_SUBDOMAIN}/${LABEL_TOKEN}`, 'a name with a domain, such as example.com/gpu'),
      EMPTY_IS_SET,
      check(
        "!it.contains('kubernetes.io/') && !it.startsWith('requests.')",
        "must not be in kubernetes.io or start with 'requests.'",
      ),
    ],
  },
};
