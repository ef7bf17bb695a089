/** Webhooks and admission policies. Follows pkg/apis/admissionregistration/validation. */

import { DNS_LABEL, DNS_SUBDOMAIN } from '../../pattern/grammars.ts';
import {
  atLeastOneOf,
  between,
  check,
  exactlyOneOf,
  matching,
  maxItems,
  NOT_EMPTY,
  oneOf,
  REQUIRED,
  type RuleTable,
  restrictEnum,
  UNIQUE,
  union,
  uniqueBy,
} from '../parts.ts';
import {
  createPointerEnum,
  DNS_1035_LABEL,
  EXCLUSIVE_WILDCARD,
  LABEL_VALUE_RULE,
  PATH_SEGMENT,
  PORT,
  QUALIFIED_NAME,
  SUBDOMAIN,
} from '../values.ts';

const { raw } = String;

const FAILURE_POLICY = createPointerEnum('Fail Ignore');
const MATCH_POLICY = createPointerEnum('Equivalent Exact');

/** The server compares each resource only with those before it. */
const NOT_MATCHED_BY_WILDCARD = check(
  `!it.contains('/') || self.resources.all(index, other, index >= key ||
    !(other in [it.split('/')[0] + '/*', '*/' + it.split('/', 2)[1]]))`,
  'is already matched by an earlier wildcard',
  'must not be a subresource that an earlier wildcard matches',
);

/** The server considers only the last resource that has no subresource. */
const NOT_AFTER_WILDCARD = check(
  "!('*' in it) || [it.filter(resource, !resource.contains('/'))].all(plain, plain[size(plain) - 1] == '*')",
  "must not have a resource without a subresource after '*'",
);

const MUTATING_OPERATION = check("it != 'DELETE'", 'must not be DELETE in a mutating policy or its binding');

export const ADMISSION: RuleTable = {
  'admissionregistration.MutatingWebhookConfiguration admissionregistration.ValidatingWebhookConfiguration': {
    webhooks: uniqueBy('name'),
  },
  'admissionregistration.MutatingWebhook admissionregistration.ValidatingWebhook': {
    name: matching(
      raw`${DNS_LABEL}(\.${DNS_LABEL}){2,}\.?`,
      'a domain of at least three labels, such as check.example.com',
      254,
    ),
    admissionReviewVersions: [UNIQUE, check("'v1' in it || 'v1beta1' in it", 'must have v1 or v1beta1')],
    'admissionReviewVersions.*': DNS_1035_LABEL,
    sideEffects: restrictEnum('None NoneOnDryRun'),
    timeoutSeconds: between(1, 30),
    failurePolicy: FAILURE_POLICY,
    matchPolicy: MATCH_POLICY,
    matchConditions: [maxItems(64), uniqueBy('name')],
  },
  'admissionregistration.MutatingWebhook': { reinvocationPolicy: createPointerEnum('Never IfNeeded') },
  'admissionregistration.WebhookClientConfig': {
    self: exactlyOneOf('url service'),
    url: matching(
      raw`[hH][tT][tT][pP][sS]://[^/?#@\s]+(/[^?#]*)?\??#?`,
      'an https URL with no user, query or fragment',
    ),
  },
  'admissionregistration.ServiceReference': {
    port: PORT,
    path: matching(`(/${DNS_SUBDOMAIN})*/?`, "a path that starts with '/', with DNS subdomains as its segments"),
  },
  'admissionregistration.RuleWithOperations admissionregistration.NamedRuleWithOperations': {
    'operations apiGroups apiVersions': [REQUIRED, EXCLUSIVE_WILDCARD],
    'operations.*': oneOf('* CREATE UPDATE DELETE CONNECT'),
    'apiVersions.* resources.*': NOT_EMPTY,
    resources: [
      REQUIRED,
      check("size(it) == 1 || !('*/*' in it)", "must not have other items together with '*/*'"),
      NOT_AFTER_WILDCARD,
    ],
    'resources.*': NOT_MATCHED_BY_WILDCARD,
    scope: createPointerEnum('* Cluster Namespaced'),
  },
  'admissionregistration.NamedRuleWithOperations': {
    resourceNames: UNIQUE,
    'resourceNames.*': matching('[^/%]*', "a name with no '/' or '%'"),
  },
  'admissionregistration.MatchCondition': { name: QUALIFIED_NAME },
  'admissionregistration.MatchResources': { matchPolicy: MATCH_POLICY },

  [`admissionregistration.ValidatingAdmissionPolicy admissionregistration.ValidatingAdmissionPolicyBinding
    admissionregistration.MutatingAdmissionPolicy admissionregistration.MutatingAdmissionPolicyBinding`]: {
    spec: REQUIRED,
  },
  'admissionregistration.ValidatingAdmissionPolicySpec admissionregistration.MutatingAdmissionPolicySpec': {
    'matchConstraints matchConstraints.resourceRules': REQUIRED,
    failurePolicy: FAILURE_POLICY,
    matchConditions: [maxItems(64), uniqueBy('name')],
  },
  'admissionregistration.ValidatingAdmissionPolicySpec': {
    self: atLeastOneOf('validations auditAnnotations'),
    auditAnnotations: [maxItems(20), uniqueBy('key')],
  },
  'admissionregistration.MutatingAdmissionPolicySpec': {
    mutations: REQUIRED,
    reinvocationPolicy: [REQUIRED, oneOf('Never IfNeeded')],
    'matchConstraints.resourceRules.*.operations.*': MUTATING_OPERATION,
  },
  'admissionregistration.MutatingAdmissionPolicyBindingSpec': {
    'matchResources.resourceRules.*.operations.*': MUTATING_OPERATION,
  },
  'admissionregistration.Mutation': {
    ...union(
      'patchType',
      { JSONPatch: 'jsonPatch', ApplyConfiguration: 'applyConfiguration' },
      oneOf('JSONPatch ApplyConfiguration'),
    ),
    'jsonPatch|applyConfiguration.expression': REQUIRED,
  },
  'admissionregistration.ParamKind': {
    'apiVersion kind': REQUIRED,
    apiVersion: matching(`((${DNS_SUBDOMAIN})?/)?[a-z]([-a-z0-9]*[a-z0-9])?`, 'a version, or a group and a version'),
    kind: matching('[A-Za-z]([-A-Za-z0-9]*[A-Za-z0-9])?', 'a kind', 63),
  },
  'admissionregistration.Validation': {
    message: matching(raw`\s*\S(.*\S)?\s*`, 'one line of text'),
    reason: createPointerEnum('Unauthorized Forbidden Invalid RequestEntityTooLarge'),
  },
  'admissionregistration.Variable': {
    name: matching(raw`[A-Za-z_]\w*`, "letters, digits and '_', not starting with a digit"),
  },
  'admissionregistration.AuditAnnotation': { key: LABEL_VALUE_RULE },
  'admissionregistration.ValidatingAdmissionPolicyBindingSpec admissionregistration.MutatingAdmissionPolicyBindingSpec':
    {
      policyName: [REQUIRED, SUBDOMAIN],
    },
  'admissionregistration.ValidatingAdmissionPolicyBindingSpec': {
    validationActions: [REQUIRED, UNIQUE, check("!('Deny' in it && 'Warn' in it)", 'cannot have both Deny and Warn')],
    'validationActions.*': oneOf('Deny Warn Audit'),
  },
  'admissionregistration.ParamRef': { self: exactlyOneOf('name selector'), name: PATH_SEGMENT },
  'admissionregistration.ValidatingAdmissionPolicyBinding admissionregistration.MutatingAdmissionPolicyBinding': {
    'spec.paramRef.parameterNotFoundAction': [REQUIRED, oneOf('Allow Deny')],
  },
};
