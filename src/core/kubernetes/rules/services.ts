/** Services and their endpoints. Follows pkg/apis/{core,discovery}/validation. */

import { buildIpv4Pattern, DNS_LABEL, DNS_SUBDOMAIN } from '../../pattern/grammars.ts';
import {
  atLeastOneOf,
  between,
  byDefault,
  check,
  EMPTY_IS_SET,
  IMMUTABLE,
  immutable,
  isOneOf,
  maxItems,
  oneOf,
  onlyWhen,
  presenceCheck,
  REQUIRED,
  type RulePart,
  type RuleTable,
  ratcheted,
  requiresFieldWhen,
  restrictEnum,
  since,
  UNIQUE,
  uniqueBy,
  uniqueWhereSet,
  until,
  validateOnlyCheck,
  ZERO_IS_ABSENT,
} from '../parts.ts';
import {
  CIDR,
  createLabelRules,
  createPointerEnum,
  DNS_LABEL_NAME,
  IP_OR_NONE,
  IS_SPECIAL_IP,
  isNetwork,
  LABEL_VALUE_RULE,
  NON_SPECIAL_IP,
  ONE_PER_IP_FAMILY,
  PADDED_CIDR,
  PORT,
  PORT_NAME,
  PROTOCOL,
  QUALIFIED_NAME,
  SPECIAL_IP_MESSAGE,
  STRICT_CIDR,
  STRICT_IP,
  SUBDOMAIN,
} from '../values.ts';

const { raw } = String;

/** A check that is skipped when an update changes `type`, because the server then drops the old type's fields. */
const createServiceTypeCheck = (rule: string, message: string): RulePart =>
  check(
    `${rule} || (oldSelf.hasValue() && oldSelf.value().type != self.type)`,
    message,
    `${message}, except in an update that changes type`,
  );

const FOR_LOAD_BALANCER = createServiceTypeCheck(
  "self.type == 'LoadBalancer'",
  'can be set only when type is LoadBalancer',
);
/** The field `loadBalancerSourceRanges` overrides this annotation. */
const SOURCE_RANGES_KEY = 'service.beta.kubernetes.io/load-balancer-source-ranges';
const IS_SOURCE_RANGES = `(key == '${SOURCE_RANGES_KEY}' && !has(self.spec.loadBalancerSourceRanges))`;
const IF_SOURCE_RANGES = `if its key is ${SOURCE_RANGES_KEY} and spec.loadBalancerSourceRanges is not set`;
const IS_HEADLESS = isOneOf('clusterIP', 'None');
const NAMED_IF_SEVERAL = check(
  'size(it) == 1 || it.all(port, has(port.name))',
  'must each have a name if there are several',
  'if there are several ports, each must have a name',
);

export const SERVICES: RuleTable = {
  'core.Service': {
    'metadata.name': until(35, check("it.matches('^[a-z]')", 'must start with a letter')),
    'metadata.annotations.*': [
      check(
        "key != 'service.kubernetes.io/topology-mode' || self.metadata.annotations[?'service.kubernetes.io/topology-aware-hints'].orValue(it) == it",
        'must equal the annotation service.kubernetes.io/topology-aware-hints',
        'if its key is service.kubernetes.io/topology-mode, must equal the annotation service.kubernetes.io/topology-aware-hints, if that is set',
      ),
      validateOnlyCheck(
        `!${IS_SOURCE_RANGES} || self.spec.type == 'LoadBalancer'`,
        'can be set only when spec.type is LoadBalancer',
        `${IF_SOURCE_RANGES}, spec.type must be LoadBalancer`,
      ),
      validateOnlyCheck(
        `!${IS_SOURCE_RANGES} || it.trim() == '' || it.split(',').all(range, range.trim().matches(r'${CIDR.grammar?.pattern}'))`,
        'must be CIDRs separated by commas',
        `${IF_SOURCE_RANGES}, must be CIDRs separated by commas`,
      ),
      since(
        36,
        ratcheted(
          validateOnlyCheck(
            `!${IS_SOURCE_RANGES} || it.trim() == '' || it.split(',').all(range, ${isNetwork('range.trim()')})`,
            'must not have a CIDR with leading zeros, host bits or an IPv4-mapped IPv6 address',
            `${IF_SOURCE_RANGES}, must not have a CIDR with leading zeros, host bits or an IPv4-mapped IPv6 address`,
          ),
        ),
      ),
    ],
    spec: REQUIRED,
  },
  'core.ServiceSpec': {
    type: [
      oneOf('ClusterIP NodePort LoadBalancer ExternalName'),
      byDefault('ClusterIP'),
      requiresFieldWhen('ExternalName', 'externalName'),
    ],
    self: presenceCheck(
      `has(self.ports) || self.type == 'ExternalName' || ${IS_HEADLESS}`,
      'requires ports, unless it is headless or an ExternalName',
    ),
    ports: [NAMED_IF_SEVERAL, uniqueWhereSet('name'), uniqueBy('port protocol'), uniqueWhereSet('nodePort protocol')],
    'ports.*.nodePort': createServiceTypeCheck("self.type != 'ClusterIP'", 'cannot be set when type is ClusterIP'),
    ...createLabelRules('selector'),
    externalName: check(
      raw`self.type != 'ExternalName' || (it.matches(r'^${DNS_SUBDOMAIN}\.?$') && size(it) <= 254)`,
      'must be a host name in lower case',
      'when type is ExternalName, must be a host name in lower case',
    ),
    clusterIP: [
      IP_OR_NONE,
      check(
        `it != 'None' || !${isOneOf('type', 'NodePort LoadBalancer')}`,
        'cannot be None when type is NodePort or LoadBalancer',
      ),
      // If the old manifest omitted clusterIP, the server allocated one, which the new manifest may specify.
      check(
        "oldSelf.type == 'ExternalName' || self.type == 'ExternalName' || (has(oldSelf.clusterIP) ? it == oldSelf.clusterIP : it != 'None')",
        'cannot be changed',
        'cannot be changed, except when type changes to or from ExternalName',
      ),
    ],
    clusterIPs: [
      maxItems(2),
      ONE_PER_IP_FAMILY,
      check(
        'has(self.clusterIP) && it[0] == self.clusterIP',
        'must start with clusterIP',
        'requires clusterIP, which must be its first item',
      ),
    ],
    'clusterIPs.*': IP_OR_NONE,
    'clusterIP clusterIPs.* externalIPs.*': STRICT_IP,
    'clusterIP ipFamilies ipFamilyPolicy': createServiceTypeCheck(
      "self.type != 'ExternalName'",
      'cannot be set when type is ExternalName',
    ),
    ipFamilies: [
      UNIQUE,
      check(
        "self.?clusterIP.orValue('None') == 'None' || self.clusterIP.contains(':') == (it[0] == 'IPv6')",
        'must start with the IP family of clusterIP',
        'if clusterIP is an IP address, must start with its IP family',
      ),
      // A headless Service without a selector defaults to RequireDualStack, and an update retains or trims the list.
      check(
        `size(it) < 2 || oldSelf.hasValue() ||
          self.?ipFamilyPolicy.optMap(policy, policy != 'SingleStack').orValue(${IS_HEADLESS} && !has(self.selector))`,
        'can have two items only when ipFamilyPolicy is PreferDualStack or RequireDualStack',
        'on create, can have two items only when ipFamilyPolicy is PreferDualStack or RequireDualStack, which is the default of a headless Service with no selector',
      ),
    ],
    'ipFamilies.*': restrictEnum('IPv4 IPv6'),
    ipFamilyPolicy: createPointerEnum('SingleStack PreferDualStack RequireDualStack'),
    'externalIPs.*': NON_SPECIAL_IP,
    sessionAffinity: oneOf('None ClientIP'),
    'sessionAffinityConfig.clientIP.timeoutSeconds': check(
      `!${isOneOf('sessionAffinity', 'ClientIP')} || (it >= 1 && it <= 86400)`,
      'must be from 1 to 86400',
      'when sessionAffinity is ClientIP, must be from 1 to 86400',
    ),
    loadBalancerSourceRanges: onlyWhen('type', 'LoadBalancer'),
    'loadBalancerSourceRanges.*': [PADDED_CIDR, STRICT_CIDR],
    allocateLoadBalancerNodePorts: FOR_LOAD_BALANCER,
    loadBalancerClass: [
      QUALIFIED_NAME,
      EMPTY_IS_SET,
      FOR_LOAD_BALANCER,
      immutable({
        unless: "self.type != 'LoadBalancer' || oldSelf.type != 'LoadBalancer'",
        statement: 'cannot be changed while type remains LoadBalancer',
      }),
    ],
    externalTrafficPolicy: [
      oneOf('Cluster Local'),
      createServiceTypeCheck(
        `${isOneOf('type', 'NodePort LoadBalancer')} || (self.type == 'ClusterIP' && has(self.externalIPs))`,
        'can be set only when type is NodePort or LoadBalancer, or with externalIPs',
      ),
    ],
    healthCheckNodePort: [
      between(0, 65535),
      ZERO_IS_ABSENT,
      check(
        `(self.type == 'LoadBalancer' && ${isOneOf('externalTrafficPolicy', 'Local')}) ||
          (oldSelf.hasValue() && has(oldSelf.value().healthCheckNodePort))`,
        'can be set only when type is LoadBalancer and externalTrafficPolicy is Local',
        'can be added only when type is LoadBalancer and externalTrafficPolicy is Local',
      ),
    ],
    internalTrafficPolicy: createPointerEnum('Cluster Local'),
    trafficDistribution: [
      createPointerEnum('PreferClose PreferSameZone PreferSameNode'),
      until(33, oneOf('PreferClose')),
    ],
  },
  'core.ServicePort core.EndpointPort discovery.EndpointPort': {
    name: DNS_LABEL_NAME,
    protocol: PROTOCOL,
    appProtocol: [QUALIFIED_NAME, EMPTY_IS_SET],
  },
  'core.ServicePort': {
    port: PORT,
    targetPort: [between(0, 65535), PORT_NAME, ZERO_IS_ABSENT],
    // The valid range is cluster configuration, so it is not checked.
    nodePort: ZERO_IS_ABSENT,
  },

  'core.Endpoints': { 'subsets.*.addresses|notReadyAddresses.*.ip': STRICT_IP },
  'core.EndpointSubset': { self: atLeastOneOf('addresses notReadyAddresses'), ports: NAMED_IF_SEVERAL },
  'core.EndpointAddress': { ip: NON_SPECIAL_IP, hostname: DNS_LABEL_NAME, nodeName: [SUBDOMAIN, EMPTY_IS_SET] },
  'core.EndpointPort': { port: PORT },
  'discovery.EndpointSlice': {
    addressType: [oneOf('IPv4 IPv6 FQDN'), IMMUTABLE],
    endpoints: maxItems(1000),
    'endpoints.*.addresses.*': [
      check(
        raw`self.addressType == 'FQDN' ? it.matches(r'^${DNS_LABEL}(\.${DNS_LABEL})+\.?$')
        : self.addressType == 'IPv4' ? it.matches(r'^${buildIpv4Pattern('0*')}$') : it.matches('^[0-9a-fA-F]*:[0-9a-fA-F:.]+$')`,
        'must be an address of the addressType',
      ),
      check(
        `self.addressType == 'FQDN' || !${IS_SPECIAL_IP}`,
        SPECIAL_IP_MESSAGE,
        `unless addressType is FQDN, ${SPECIAL_IP_MESSAGE}`,
      ),
      since(
        33,
        ratcheted(
          check(
            "self.addressType != 'IPv6' || (isIP(it) && ip.isCanonical(it))",
            'must be in canonical form',
            'when addressType is IPv6, must be in canonical form',
          ),
        ),
      ),
      since(
        36,
        ratcheted(
          check(
            "self.addressType != 'IPv4' || isIP(it)",
            'must not have leading zeros',
            'when addressType is IPv4, must not have leading zeros',
          ),
        ),
      ),
    ],
    ports: check('it.map(port, port.?name).distinct().size() == size(it)', 'must each have a different name'),
  },
  'discovery.Endpoint': {
    addresses: maxItems(100),
    hostname: [DNS_LABEL_NAME, EMPTY_IS_SET],
    nodeName: [SUBDOMAIN, EMPTY_IS_SET],
    'hints.forNodes.*.name': SUBDOMAIN,
    'hints.forZones|forNodes': [maxItems(8), uniqueBy('name')],
    'hints.forZones.*.name': LABEL_VALUE_RULE,
  },
};
