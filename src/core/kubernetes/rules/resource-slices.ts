/** ResourceSlices and device taints. Follows pkg/apis/resource/validation. */

import { DNS_SUBDOMAIN } from '../../pattern/grammars.ts';
import {
  atMostOneOf,
  check,
  EMPTY_IS_SET,
  fieldCount,
  hasField,
  IMMUTABLE,
  isTrue,
  keyedBy,
  matching,
  maxItems,
  maxLength,
  NOT_NEGATIVE,
  POSITIVE,
  presenceCheck,
  type RulePart,
  type RuleTable,
  requiresField,
  selectList,
  selectMap,
  since,
  UNIQUE,
  uniqueBy,
  until,
} from '../parts.ts';
import {
  DNS_LABEL_NAME,
  DRIVER_NAME,
  LABEL_VALUE_RULE,
  QUALIFIED_NAME,
  SEMANTIC_VERSION,
  SUBDOMAIN,
  SUBDOMAIN_NAME,
} from '../values.ts';
import { ATTRIBUTE_NAME, DEVICE_TAINT_EFFECT } from './devices.ts';

const POOL_NAME = matching(`${DNS_SUBDOMAIN}(/${DNS_SUBDOMAIN})*`, "DNS subdomains separated by '/'", 253);

/** Returns a CEL list with a boolean for each way to select nodes in the object at `prefix`, such as `it.`. */
const listNodeSelections = (prefix: string): string =>
  `[${hasField(`${prefix}nodeName`)}, ${hasField(`${prefix}nodeSelector`)}, ${isTrue(`${prefix}allNodes`)}]`;

const createUpperBoundCheck = (path: string): RulePart =>
  check(
    `self.?${path.replaceAll('.', '.?')}.optMap(bound, it.compareTo(bound) <= 0).orValue(true)`,
    `must not be greater than ${path}`,
  );

export const RESOURCE_SLICES: RuleTable = {
  'resource.ResourceSlice': {
    // In v1beta1, allNodes is not a pointer.
    'spec.allNodes|perDeviceNodeSelection': check(
      "it || self.apiVersion.endsWith('v1beta1')",
      'must be true or omitted',
      'must be true or omitted, except in v1beta1',
    ),
  },
  'resource.ResourceSliceSpec': {
    self: [
      presenceCheck(
        `(${listNodeSelections('')} + [${isTrue('perDeviceNodeSelection')}]).exists_one(isSet, isSet)`,
        'must set exactly one of nodeName, nodeSelector, allNodes or perDeviceNodeSelection',
      ),
      since(35, atMostOneOf('devices sharedCounters')),
    ],
    driver: DRIVER_NAME,
    'driver nodeName pool.name': IMMUTABLE,
    nodeName: SUBDOMAIN,
    'nodeSelector.nodeSelectorTerms': maxItems(1),
    devices: [maxItems(128), uniqueBy('name')],
    'devices.*': check(
      `has(it.basic) || ${listNodeSelections('it.')}.filter(isSet, isSet).size() == (${isTrue('perDeviceNodeSelection')} ? 1 : 0)`,
      'must set exactly one of nodeName, nodeSelector or allNodes if perDeviceNodeSelection is true, and otherwise none',
    ),
    sharedCounters: [uniqueBy('name'), since(35, maxItems(8))],
  },
  'resource.ResourcePool': { name: POOL_NAME, generation: NOT_NEGATIVE, resourceSliceCount: POSITIVE },
  'resource.Device': { name: DNS_LABEL_NAME },
  'resource.Device resource.BasicDevice': {
    self: check(
      `size(${selectMap('attributes')}) + size(${selectMap('capacity')}) <= 32`,
      'must have at most 32 attributes and capacities in total',
    ),
    'attributes capacity': keyedBy(ATTRIBUTE_NAME),
    'capacity.*.requestPolicy': presenceCheck(isTrue('allowMultipleAllocations'), 'requires allowMultipleAllocations'),
    nodeName: SUBDOMAIN,
    taints: [maxItems(16), until(34, maxItems(4))],
    consumesCounters: [uniqueBy('counterSet'), since(35, maxItems(2))],
    'bindingConditions bindingFailureConditions': [maxItems(4), UNIQUE],
    'bindingConditions|bindingFailureConditions.*': QUALIFIED_NAME,
    bindingConditions: requiresField('bindingFailureConditions'),
    bindingFailureConditions: requiresField('bindingConditions'),
    'bindingFailureConditions.*': check(
      `!(it in ${selectList('bindingConditions')})`,
      'is also in bindingConditions',
      'must not also be in bindingConditions',
    ),
  },
  'resource.DeviceAttribute': {
    self: fieldCount(1, 1),
    'string version': [EMPTY_IS_SET, maxLength(64)],
    version: SEMANTIC_VERSION,
    'strings|versions.*': since(36, maxLength(64)),
    'versions.*': since(36, SEMANTIC_VERSION),
  },
  'resource.DeviceCapacity': {
    'requestPolicy.validValues.* requestPolicy.validRange.min|max': createUpperBoundCheck('value'),
  },
  'resource.CapacityRequestPolicy': {
    self: atMostOneOf('validValues validRange'),
    'validValues validRange': requiresField('default'),
    validValues: maxItems(10),
    default: [
      check('!has(self.validValues) || it in self.validValues', 'must be one of validValues'),
      createUpperBoundCheck('validRange.max'),
    ],
    'validRange.min': createUpperBoundCheck('default'),
  },
  'resource.CounterSet resource.DeviceCounterConsumption': {
    'name counterSet': DNS_LABEL_NAME,
    counters: keyedBy(DNS_LABEL_NAME),
  },

  'resource.DeviceTaint': { key: QUALIFIED_NAME, value: LABEL_VALUE_RULE, effect: DEVICE_TAINT_EFFECT },
  'resource.DeviceTaintRule': {
    'metadata.name': since(37, SUBDOMAIN_NAME),
    'spec.deviceSelector.driver': since(37, DRIVER_NAME),
    'spec.deviceSelector.pool': since(37, POOL_NAME),
    'spec.deviceSelector.device': since(37, DNS_LABEL_NAME),
  },
};
