/** Cases of admission. The unit tests give them to schemacat, and the integration tests to an API server. */

import { buildCrd, defineList, defineObject, GROUP, integer, string } from '../support/crds.ts';

const API_VERSION = 'admissionregistration.k8s.io/v1';

export const buildNamespace = (name, labels) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } });

export const buildGadget = (name, spec = {}, metadata = {}) => ({
  apiVersion: `${GROUP}/v1`,
  kind: 'Gadget',
  metadata: { name, namespace: 'shop', ...metadata },
  spec,
});

export const GADGET_RULE = {
  apiGroups: [GROUP],
  apiVersions: ['v1'],
  operations: ['CREATE', 'UPDATE'],
  resources: ['gadgets'],
};

/** Returns a policy on Gadgets and its binding. The other properties go into the policy's `spec`. */
export const buildPolicy = (name, expression, { rule, constraints, binding, ...spec } = {}) => [
  {
    apiVersion: API_VERSION,
    kind: 'ValidatingAdmissionPolicy',
    metadata: { name },
    spec: {
      matchConstraints: { resourceRules: [{ ...GADGET_RULE, ...rule }], ...constraints },
      validations: [{ expression }],
      ...spec,
    },
  },
  {
    apiVersion: API_VERSION,
    kind: 'ValidatingAdmissionPolicyBinding',
    metadata: { name },
    spec: { policyName: name, validationActions: ['Deny'], ...binding },
  },
];

export const GADGET_CRD = buildCrd('Gadget', {
  versions: ['v1', 'v2'],
  spec: defineObject({
    size: { ...integer, default: 3 },
    ratio: { type: 'number' },
    color: string,
    'a-b': string,
    tags: defineList(string),
  }),
});

/** The objects that the policies read. */
export const CLUSTER_OBJECTS = [
  buildNamespace('shop', { tier: 'gold' }),
  buildGadget('small', { size: 2 }, { labels: { role: 'limit' } }),
  buildGadget('large', { size: 8 }, { labels: { role: 'limit' } }),
];

const selectParameter = (paramRef, spec) => ({
  paramKind: { apiVersion: `${GROUP}/v1`, kind: 'Gadget' },
  binding: { paramRef: { parameterNotFoundAction: 'Deny', ...paramRef } },
  ...spec,
});
const matchIf = (...expressions) => ({
  matchConditions: expressions.map((expression, index) => ({ name: `c${index}`, expression })),
});
const selectNamespace = (matchLabels) => ({ constraints: { namespaceSelector: { matchLabels } } });
const selectObject = (operator) => ({
  binding: { matchResources: { objectSelector: { matchExpressions: [{ key: 'app', operator }] } } },
});

const ERROR = "object.spec.color == 'red'";
const WITHIN_LIMIT = 'object.spec.size <= params.spec.size';
const VARIABLES = [
  { name: 'broken', expression: ERROR },
  { name: 'size', expression: 'object.spec.size' },
  { name: 'twice', expression: 'variables.size * 2' },
];
const RANGE = '[0,1,2,3,4,5,6,7,8,9]';
const NESTED_LOOPS = `${[...'abcdefg'].map((name) => `${RANGE}.all(${name}, `).join('')}true${')'.repeat(7)}`;

/** Each row has the verdict, a description, the expression, options for `buildPolicy` and the Gadget's `spec`. */
const POLICY_ROWS = [
  ['allows', 'a default', 'object.spec.size == 3'],
  ['denies', 'a false expression', 'object.spec.size <= 5', {}, { size: 6 }],
  ['allows', 'an integral number as an int', 'type(object.spec.ratio) == int', {}, { ratio: 2 }],
  ['allows', 'a double compared with an int', 'object.spec.ratio > 1', {}, { ratio: 1.5 }],
  ['allows', 'a field name that is not unescaped', '!has(object.spec.a__dash__b)', {}, { 'a-b': 'c' }],
  ['allows', 'equal maps', "object.spec == {'size': dyn(3), 'tags': dyn(['a'])}", {}, { tags: ['a'] }],
  ['denies', 'an error', ERROR],
  ['allows', 'an error under Ignore', ERROR, { failurePolicy: 'Ignore' }],
  ['denies', 'an expression past the cost limit', NESTED_LOOPS],
  [
    'denies',
    'an error in an audit annotation',
    'true',
    { auditAnnotations: [{ key: 'a', valueExpression: 'string(object.spec.color)' }] },
  ],
  ['allows', 'the action Audit', 'false', { binding: { validationActions: ['Audit'] } }],
  [
    'allows',
    'the request',
    "request.operation == 'CREATE' && request.namespace == 'shop' && request.resource.resource == 'gadgets' && oldObject == null",
  ],
  [
    'allows',
    'the Namespace',
    "namespaceObject.metadata.labels == {'tier': 'gold', 'kubernetes.io/metadata.name': 'shop'}",
  ],
  ['allows', 'variables, which are lazy', 'variables.twice == 6', { variables: VARIABLES }],
  ['denies', 'an error in a variable that has() tests', 'has(variables.broken)', { variables: VARIABLES }],
  ['denies', 'an error in a variable', 'variables.broken || false', { variables: VARIABLES }],
  ['denies', 'a true match condition', 'false', matchIf('object.spec.size == 3')],
  ['allows', 'a false match condition after an error', 'false', matchIf(ERROR, 'false')],
  ['denies', 'an error in a match condition', 'true', matchIf(ERROR)],
  ['denies', 'a match condition, which has no Namespace', 'false', matchIf('namespaceObject == null')],
  ['denies', 'a matching namespaceSelector', 'false', selectNamespace({ tier: 'gold' })],
  ['allows', 'another namespaceSelector', 'false', selectNamespace({ 'kubernetes.io/metadata.name': 'other' })],
  ['denies', 'a matching objectSelector', 'false', selectObject('DoesNotExist')],
  ['allows', 'another objectSelector', 'false', selectObject('Exists')],
  [
    'denies',
    'wildcards',
    'false',
    { rule: { apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: ['*/*'] } },
  ],
  ['allows', 'a subresource', 'false', { rule: { resources: ['gadgets/status'] } }],
  ['allows', 'another operation', 'false', { rule: { operations: ['UPDATE'] } }],
  ['allows', 'another scope', 'false', { rule: { scope: 'Cluster' } }],
  ['allows', 'an exclusion', 'false', { constraints: { excludeResourceRules: [GADGET_RULE] } }],
  ['denies', 'an equivalent version', "!object.apiVersion.endsWith('v2')", { rule: { apiVersions: ['v2'] } }],
  ['allows', 'a version that is not served', 'false', { rule: { apiVersions: ['v3'] } }],
  [
    'allows',
    'another version under Exact',
    'false',
    { rule: { apiVersions: ['v2'] }, constraints: { matchPolicy: 'Exact' } },
  ],
  ['allows', 'a parameter by name', WITHIN_LIMIT, selectParameter({ name: 'large' })],
  [
    'denies',
    'one of the parameters of a selector',
    WITHIN_LIMIT,
    selectParameter({ selector: { matchLabels: { role: 'limit' } } }),
  ],
  ['denies', 'a parameter of another namespace', 'true', selectParameter({ name: 'large', namespace: 'default' })],
  [
    'allows',
    'a missing parameter under Allow',
    'false',
    selectParameter({ name: 'none', parameterNotFoundAction: 'Allow' }),
  ],
  [
    'allows',
    'a missing parameter under Ignore',
    'false',
    selectParameter({ name: 'none' }, { failurePolicy: 'Ignore' }),
  ],
  ['allows', 'a binding with no paramRef', 'params == null', selectParameter({}, { binding: {} })],
];

/** Each policy selects only the manifest of its own case, so one cluster can have them all. */
export const POLICY_CASES = POLICY_ROWS.map(([verdict, description, expression, options = {}, spec], index) => {
  const name = `case-${index}`;
  return {
    title: `${verdict} ${description}`,
    isDenied: verdict === 'denies',
    objects: buildPolicy(name, expression, { ...options, rule: { ...options.rule, resourceNames: [name] } }),
    manifest: buildGadget(name, spec),
  };
});

const RESTRICTED = {
  allowPrivilegeEscalation: false,
  runAsNonRoot: true,
  capabilities: { drop: ['ALL'] },
  seccompProfile: { type: 'RuntimeDefault' },
};
const setContext = (securityContext) => ({ container: { securityContext } });
const overrideRestricted = (fields, spec) => ({ ...setContext({ ...RESTRICTED, ...fields }), spec });
const setSysctl = (name) => ({ spec: { securityContext: { sysctls: [{ name, value: '1' }] } } });
const PROBE_HOST = { container: { livenessProbe: { tcpSocket: { host: 'example.com', port: 80 } } } };
const SECCOMP_ANNOTATION = { annotations: { 'seccomp.security.alpha.kubernetes.io/pod': 'unconfined' } };
const WINDOWS = { spec: { os: { name: 'windows' }, securityContext: { runAsNonRoot: true } } };

/** Each row has the level and version, the parts of a Pod, and the end of the path at fault on Kubernetes 1.34. */
const POD_SECURITY_ROWS = [
  ['privileged:latest', setContext({ privileged: true })],
  ['baseline:latest', {}],
  ['baseline:latest', setContext({ privileged: true }), 'privileged'],
  ['baseline:latest', { spec: { hostPID: true, hostIPC: false } }, 'hostPID'],
  ['baseline:latest', { spec: { volumes: [{ name: 'a', hostPath: { path: '/a' } }] } }, 'hostPath'],
  ['baseline:latest', { container: { ports: [{ containerPort: 80, hostPort: 80 }] } }, 'hostPort'],
  ['baseline:latest', { container: { ports: [{ containerPort: 80, hostPort: 0 }] } }],
  ['baseline:latest', setContext({ capabilities: { add: ['CHOWN', 'SYS_ADMIN'] } }), 'add[1]'],
  ['baseline:latest', { ...setContext({ procMount: 'Unmasked' }), spec: { hostUsers: false } }, 'procMount'],
  ['baseline:latest', setContext({ appArmorProfile: { type: 'Unconfined' } }), 'appArmorProfile.type'],
  ['baseline:latest', { annotations: { 'container.apparmor.security.beta.kubernetes.io/a': 'unconfined' } }, '/a"]'],
  ['baseline:latest', setContext({ seLinuxOptions: { user: 'a' } }), 'user'],
  ['baseline:v1.31', setContext({ seLinuxOptions: { type: 'container_engine_t' } })],
  ['baseline:v1.30', setContext({ seLinuxOptions: { type: 'container_engine_t' } }), 'seLinuxOptions.type'],
  ['baseline:v1.29', setSysctl('net.ipv4.tcp_fin_timeout')],
  ['baseline:v1.28', setSysctl('net.ipv4.tcp_fin_timeout'), 'name'],
  ['baseline:v1.37', setSysctl('net.ipv4.tcp_notsent_lowat'), 'name'],
  ['baseline:v1.33', PROBE_HOST],
  ['baseline:latest', PROBE_HOST, 'host'],
  ['baseline:v1.18', SECCOMP_ANNOTATION, '/pod"]'],
  ['baseline:v1.19', SECCOMP_ANNOTATION],
  ['baseline:latest', setContext({ seccompProfile: { type: 'Unconfined' } }), 'seccompProfile.type'],
  ['restricted:latest', overrideRestricted({}, { volumes: [{ name: 'a' }] })],
  [
    'restricted:latest',
    overrideRestricted({}, { volumes: [{ name: 'a', nfs: { server: 'a', path: '/a' } }] }),
    'volumes[0]',
  ],
  ['restricted:latest', overrideRestricted({ allowPrivilegeEscalation: undefined }), 'allowPrivilegeEscalation'],
  ['restricted:latest', overrideRestricted({ runAsNonRoot: undefined }), 'runAsNonRoot'],
  ['restricted:latest', overrideRestricted({ runAsNonRoot: undefined }, { securityContext: { runAsNonRoot: true } })],
  ['restricted:latest', overrideRestricted({}, { securityContext: { runAsNonRoot: false } }), 'runAsNonRoot'],
  ['restricted:latest', overrideRestricted({ seccompProfile: undefined }), 'seccompProfile.type'],
  ['restricted:latest', overrideRestricted({ capabilities: { drop: ['all'] } }), 'drop'],
  ['restricted:latest', overrideRestricted({ capabilities: { drop: ['ALL'], add: ['CHOWN'] } }), 'add[0]'],
  ['restricted:v1.21', overrideRestricted({ capabilities: undefined })],
  ['restricted:v1.22', overrideRestricted({ runAsUser: 0 })],
  ['restricted:v1.23', overrideRestricted({ runAsUser: 0 }), 'runAsUser'],
  ['restricted:v1.25', WINDOWS],
  ['restricted:v1.18', WINDOWS, 'allowPrivilegeEscalation'],
];

export const POD_SECURITY_CASES = POD_SECURITY_ROWS.map(([standard, parts, pathEnd], index) => {
  const [level, version] = standard.split(':');
  const name = `pod-security-${index}`;
  return {
    title: `${standard} ${pathEnd ? 'denies' : 'allows'} ${JSON.stringify(parts)}`,
    pathEnd,
    namespace: buildNamespace(name, {
      'pod-security.kubernetes.io/enforce': level,
      'pod-security.kubernetes.io/enforce-version': version,
    }),
    pod: {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'a', namespace: name, annotations: parts.annotations },
      spec: { containers: [{ name: 'a', image: 'a', ...parts.container }], ...parts.spec },
    },
  };
});
