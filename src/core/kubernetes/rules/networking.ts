/** Ingresses and network policies. Follows pkg/apis/networking/validation. */

import { buildIpv4Pattern } from '../../pattern/grammars.ts';
import {
  atLeastOneOf,
  between,
  check,
  EMPTY_IS_SET,
  exactlyOneOf,
  excludesField,
  IMMUTABLE,
  immutable,
  maxItems,
  maxLength,
  oneOf,
  REQUIRED,
  type RuleRow,
  type RuleTable,
  requiresFieldWhen,
  selectList,
  union,
  until,
  ZERO_IS_ABSENT,
} from '../parts.ts';
import {
  ABSOLUTE_PATH,
  CIDR,
  createPointerEnum,
  DNS_1035_LABEL,
  DNS_LABEL_NAME,
  DOMAIN_AND_PATH,
  isNetwork,
  ONE_PER_IP_FAMILY,
  PATH_SEGMENT,
  PORT,
  PORT_NAME,
  PORT_OR_NAME,
  STRICT_CIDR,
  SUBDOMAIN,
  WILDCARD_HOST,
} from '../values.ts';

const { raw } = String;

const GROUP: RuleRow = [SUBDOMAIN, EMPTY_IS_SET];

export const NETWORKING: RuleTable = {
  'networking.Ingress': {
    spec: REQUIRED,
    'spec.ingressClassName': check(
      "oldSelf.hasValue() || self.metadata.?annotations[?'kubernetes.io/ingress.class'].orValue(it) == it",
      'must be the same as the annotation kubernetes.io/ingress.class',
      'on create, must be the same as the annotation kubernetes.io/ingress.class, if that is set',
    ),
  },
  'networking.IngressSpec': {
    self: atLeastOneOf('defaultBackend rules'),
    ingressClassName: [SUBDOMAIN, EMPTY_IS_SET],
  },
  'networking.IngressTLS': { 'hosts.*': WILDCARD_HOST, secretName: SUBDOMAIN },
  'networking.IngressRule': {
    host: [WILDCARD_HOST, check(`!it.matches(r'^${buildIpv4Pattern('0*')}$')`, 'must be a name, not an IP address')],
  },
  'networking.HTTPIngressPath': {
    pathType: [oneOf('Exact Prefix ImplementationSpecific'), requiresFieldWhen('Exact Prefix', 'path')],
    path: [
      ABSOLUTE_PATH,
      check(
        raw`self.pathType == 'ImplementationSpecific' || !it.matches(r'//|/\.\.?(/|$)|%2[fF]')`,
        "must not have '//', '.', '..' or '%2F' in it, unless pathType is ImplementationSpecific",
      ),
    ],
  },
  'networking.IngressBackend': {
    self: exactlyOneOf('service resource'),
    'resource.apiGroup': GROUP,
    'resource.kind|name': PATH_SEGMENT,
  },
  'networking.IngressServiceBackend': { name: [DNS_LABEL_NAME, until(35, DNS_1035_LABEL)], port: REQUIRED },
  'networking.ServiceBackendPort': {
    self: exactlyOneOf('name number'),
    name: PORT_NAME,
    number: [between(0, 65535), ZERO_IS_ABSENT],
  },
  'networking.IngressClass': {
    spec: REQUIRED,
    'spec.parameters.namespace': [DNS_LABEL_NAME, EMPTY_IS_SET],
    'spec.controller': [REQUIRED, DOMAIN_AND_PATH, maxLength(250), IMMUTABLE],
  },
  'networking.IngressClassParametersReference': {
    apiGroup: GROUP,
    'kind name': PATH_SEGMENT,
    ...union('scope', { Namespace: 'namespace' }, createPointerEnum('Cluster Namespace')),
  },

  'networking.NetworkPolicySpec': {
    policyTypes: maxItems(2),
    'policyTypes.*': oneOf('Ingress Egress'),
    'ingress|egress.*.from|to.*.ipBlock.cidr ingress|egress.*.from|to.*.ipBlock.except.*': STRICT_CIDR,
  },
  'networking.NetworkPolicyPort': {
    protocol: createPointerEnum('TCP UDP SCTP'),
    port: PORT_OR_NAME,
    endPort: [
      PORT,
      check(
        'has(self.port) && type(self.port) == int && it >= self.port',
        'requires port to be a number that is not greater than endPort',
      ),
    ],
  },
  'networking.NetworkPolicyPeer': {
    self: atLeastOneOf('podSelector namespaceSelector ipBlock'),
    ipBlock: [excludesField('podSelector'), excludesField('namespaceSelector')],
  },
  'networking.IPBlock': {
    'cidr except.*': CIDR,
    'except.*': check(
      `!isCIDR(it) || !isCIDR(self.cidr) ||
        (cidr(self.cidr).containsCIDR(it) && cidr(it).prefixLength() > cidr(self.cidr).prefixLength())`,
      'must be a strict subset of cidr',
    ),
  },

  'networking.ServiceCIDR': {
    'spec spec.cidrs': REQUIRED,
    'spec.cidrs': [
      maxItems(2),
      ONE_PER_IP_FAMILY,
      immutable({
        unless: `size(oldSelf.spec.cidrs) == 1 && oldSelf.spec.cidrs[0] == ${selectList('spec.cidrs')}[0]`,
        message: 'cannot be changed, except to append a second CIDR',
      }),
    ],
    'spec.cidrs.*': [
      CIDR,
      check(`${isNetwork('it')} && string(cidr(it)) == it`, 'must be in canonical form, with no host bits'),
    ],
  },
  'networking.IPAddress': {
    'metadata.name': check('isIP(it) && ip.isCanonical(it)', 'must be an IP address in canonical form'),
    spec: [REQUIRED, IMMUTABLE],
  },
  'networking.ParentReference': { group: SUBDOMAIN, 'resource name namespace': PATH_SEGMENT },
};
