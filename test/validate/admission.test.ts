import { describe, expect, test } from 'vitest';
import { checkPodSecurity } from '../../src/core/admission/pod-security.ts';
import { formatQuantity, parseQuantity } from '../../src/core/cel/evaluate/library/quantities.ts';
import { formatPath } from '../../src/core/path.ts';
import { createPlaceholder } from '../../src/core/resource/placeholders.ts';
import { validate } from '../../src/index.ts';
import {
  buildGadget,
  buildNamespace,
  buildPolicy,
  CLUSTER_OBJECTS,
  GADGET_CRD,
  GADGET_RULE,
  POD_SECURITY_CASES,
  POLICY_CASES,
} from '../cases/admission.ts';
import { bundleDocuments, toInlineInput } from '../support/crds.ts';
import { createTestDirectory, writeFiles } from '../support/files.ts';
import { commitFiles } from '../support/programs.ts';
import { buildApplication, toYaml, validateDirectory } from '../support/repository.ts';

const toInput = (name, objects) => toInlineInput(bundleDocuments(...objects), name);

/** Returns the entries of admission, as `code path` or `code resource`, with the whole result. */
function summarizeResult(result) {
  const isAdmission = ({ policy }) => policy !== undefined;
  const entries = [
    ...result.findings.filter(isAdmission).map(({ path }) => `denied ${path}`.trim()),
    ...result.warnings.filter(isAdmission).map(({ code }) => code),
    ...result.unchecked.filter(({ code }) => code === 'policy').map(({ resource }) => `unchecked ${resource}`),
  ];
  return { ...result, entries };
}

const validateObjects = async (objects, existing) =>
  summarizeResult(
    await validate([toInput('objects.yaml', objects)], {
      crds: [toInlineInput(GADGET_CRD)],
      ignoreMissingSchemas: true,
      existing: existing && [toInput('existing.yaml', existing)],
    }),
  );

const SHOP = buildNamespace('shop');
const SMALL = 'object.spec.size <= 5';
const LARGE_GADGET = buildGadget('a', { size: 9 });
const UNCHECKED = 'unchecked ValidatingAdmissionPolicy/limit';
const ENFORCE_BASELINE = { 'pod-security.kubernetes.io/enforce': 'baseline' };

const buildDeployment = (spec, namespace = 'shop') => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'web', namespace },
  spec: { template: { spec: { containers: [{ name: 'a', image: 'a' }], ...spec } } },
});
const buildObject = (apiVersion, kind, spec) => ({ apiVersion, kind, metadata: { name: 'other' }, spec });

describe('ValidatingAdmissionPolicy', () => {
  test.for(POLICY_CASES)('$title', async ({ objects, manifest, isDenied }) => {
    const { findings, warnings, unchecked } = await validateObjects([manifest], [...CLUSTER_OBJECTS, ...objects]);
    expect(findings.map(({ code, policy }) => [code, policy])).toEqual(
      isDenied ? [['admission', manifest.metadata.name]] : [],
    );
    expect([...warnings, ...unchecked]).toEqual([]);
  });

  test('standalone files are one cluster, and a finding has the field and the computed message', async () => {
    const validations = [
      { expression: SMALL, message: 'unused', messageExpression: "'size ' + string(object.spec.size)" },
    ];
    const { findings } = await validateObjects([LARGE_GADGET, ...buildPolicy('limit', SMALL, { validations })]);
    expect(findings).toMatchObject([
      { path: 'spec.size', message: 'ValidatingAdmissionPolicy limit denies it: size 9' },
    ]);
  });

  const selectTier = (operator) => ({
    constraints: { namespaceSelector: { matchExpressions: [{ key: 'tier', operator }] } },
  });
  const IS_ADMIN = "request.userInfo.username == 'admin'";
  const IS_ALLOWED = "authorizer.group('').resource('pods').namespace('a').check('get').allowed()";
  const PARAMETER = {
    paramKind: { apiVersion: 'v1', kind: 'ConfigMap' },
    binding: { paramRef: { name: 'a', parameterNotFoundAction: 'Deny' } },
  };

  test.for([
    ['the action Warn', SMALL, { binding: { validationActions: ['Warn'] } }, ['admission']],
    ['the user, where it decides', `${IS_ADMIN} || ${SMALL}`, {}, [UNCHECKED]],
    ['the user, where the result is true anyway', `${IS_ADMIN} || !(${SMALL})`, {}, []],
    ['the user, where the result is false anyway', `${IS_ADMIN} && ${SMALL}`, {}, ['denied spec.size']],
    [
      'the user in a variable',
      'variables.a == true',
      { variables: [{ name: 'a', expression: IS_ADMIN }] },
      [UNCHECKED],
    ],
    ['the user in a match condition', SMALL, { matchConditions: [{ name: 'a', expression: IS_ADMIN }] }, [UNCHECKED]],
    ['the authorizer', IS_ALLOWED, {}, [UNCHECKED]],
    ['a field that the server assigns', "object.metadata.uid == ''", {}, [UNCHECKED]],
    ['an unknown namespaceObject', "'tier' in namespaceObject.metadata.labels", {}, [UNCHECKED]],
    ['an unknown Namespace that it probably selects', SMALL, selectTier('DoesNotExist'), ['unconfirmed']],
    ['an unknown Namespace that it probably does not select', SMALL, selectTier('Exists'), [UNCHECKED]],
    ['a parameter that the repository lacks', 'true', PARAMETER, ['unconfirmed']],
  ])('a policy with %s', async ([, expression, options, expected]) => {
    const { entries } = await validateObjects([LARGE_GADGET, ...buildPolicy('limit', expression, options)]);
    expect(entries).toEqual(expected);
  });

  test.for([
    ["object.spec.color == 'red'", [UNCHECKED]],
    ["object.spec.?color.orValue('') == 'red'", [UNCHECKED]],
    ["'red' in object.spec.tags", [UNCHECKED]],
    ["object.spec.exists(key, value, value == 'red')", [UNCHECKED]],
    ['!has(object.spec.color)', ['denied spec.color']],
    [SMALL, ['denied spec.size']],
  ])('%s on an object with placeholders', async ([expression, expected]) => {
    const color = createPlaceholder('COLOR');
    const gadget = buildGadget('a', { size: 9, color, tags: [color] });
    expect((await validateObjects([gadget], buildPolicy('limit', expression))).entries).toEqual(expected);
  });

  test('alternative definitions of a policy give no finding', async () => {
    const policies = [...buildPolicy('limit', SMALL), ...buildPolicy('limit', 'true')];
    expect((await validateObjects([LARGE_GADGET, ...policies])).entries).toEqual(['unconfirmed']);
  });

  test('a policy of the repository replaces that of --existing', async () => {
    const { entries } = await validateObjects(
      [LARGE_GADGET, ...buildPolicy('limit', 'true')],
      buildPolicy('limit', SMALL),
    );
    expect(entries).toEqual([]);
  });

  test.for([
    ['object.spec.containers.all(c, size(c.resources) > 0)', ['unconfirmed']],
    ["object.spec.containers.all(c, c.image == 'b')", ['denied spec.containers[0].image']],
    ["object.spec.serviceAccountName == 'default'", []],
    ['size(object.spec.volumes) == 0', ['unconfirmed']],
  ])('%s on a Pod that admission plugins change', async ([expression, expected]) => {
    const metadata = { name: 'a', namespace: 'shop' };
    const spec = { containers: [{ name: 'a', image: 'a', resources: {} }], volumes: [] };
    const objects = [
      { apiVersion: 'v1', kind: 'Pod', metadata, spec },
      { apiVersion: 'v1', kind: 'LimitRange', metadata },
      ...buildPolicy('limit', expression, { rule: { apiGroups: [''], resources: ['pods'] } }),
    ];
    expect((await validateObjects(objects)).entries).toEqual(expected);
  });

  test('a message does not print a Secret', async () => {
    const secret = {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'a', namespace: 'shop' },
      data: { a: 'aHVudGVyMg==' },
    };
    const validations = [{ expression: 'false', messageExpression: 'params.data.a.substring(1)' }];
    const options = { ...PARAMETER, paramKind: { apiVersion: 'v1', kind: 'Secret' }, validations };
    const { findings } = await validateObjects([LARGE_GADGET], [secret, ...buildPolicy('limit', '', options)]);
    expect(findings).toMatchObject([{ message: expect.stringMatching(/failed expression: false$/) }]);
  });

  test('--base makes the request an update', async () => {
    const cwd = createTestDirectory();
    const policy = buildPolicy('limit', 'object.spec.size >= oldObject.spec.size', {
      rule: { operations: ['UPDATE'] },
    });
    commitFiles(cwd, { 'crd.yaml': GADGET_CRD, 'policy.yaml': toYaml(...policy), 'a.yaml': buildGadget('a') });
    writeFiles(cwd, { 'a.yaml': buildGadget('a', { size: 2 }), 'b.yaml': buildGadget('b', { size: 1 }) });
    expect((await validateDirectory(cwd, ['--base=HEAD'])).findings).toMatchObject([
      { file: 'a.yaml', policy: 'limit' },
    ]);
    expect((await validateDirectory(cwd)).findings).toEqual([]);
  });
});

describe('other engines', () => {
  const buildKyvernoPolicy = (expression, rule = GADGET_RULE, spec = {}) =>
    buildObject('policies.kyverno.io/v1', 'ValidatingPolicy', {
      matchConstraints: { resourceRules: [rule] },
      validations: [{ expression }],
      ...spec,
    });
  const buildException = (expression) =>
    buildObject('policies.kyverno.io/v1', 'PolicyException', {
      policyRefs: [{ kind: 'ValidatingPolicy', name: 'other' }],
      matchConditions: [{ name: 'a', expression }],
    });
  const buildMutation = (kind) =>
    buildObject('kyverno.io/v1', 'ClusterPolicy', {
      rules: [{ match: { any: [{ resources: { kinds: [kind] } }] }, mutate: { patchStrategicMerge: {} } }],
    });
  const POD_RULE = { ...GADGET_RULE, apiGroups: [''], resources: ['pods'] };
  const LIMIT = buildKyvernoPolicy(SMALL);
  const buildWebhook = (rule) => ({
    ...buildObject('admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration'),
    webhooks: [{ rules: [rule] }],
  });

  test.for([
    ['a Kyverno policy', [LIMIT], ['denied spec.size']],
    ['one that only audits', [buildKyvernoPolicy(SMALL, GADGET_RULE, { validationActions: ['Audit'] })], []],
    [
      'one that is off at admission',
      [buildKyvernoPolicy(SMALL, GADGET_RULE, { evaluation: { admission: { enabled: false } } })],
      [],
    ],
    [
      "one with Kyverno's functions",
      [buildKyvernoPolicy("resource.Get('v1', 'a', 'b', 'c') == null")],
      ['unchecked ValidatingPolicy/other'],
    ],
    ['an exception that matches', [LIMIT, buildException("object.metadata.name == 'a'")], []],
    ['an exception that does not', [LIMIT, buildException("object.metadata.name == 'b'")], ['denied spec.size']],
    ['a mutation of the kind', [LIMIT, buildMutation('Gadget')], ['unconfirmed', 'unchecked ClusterPolicy/other']],
    [
      'a mutation of another kind',
      [LIMIT, buildMutation('Pod')],
      ['denied spec.size', 'unchecked ClusterPolicy/other'],
    ],
    ['a mutating webhook', [LIMIT, buildWebhook(GADGET_RULE)], ['unconfirmed']],
    [
      'a Gatekeeper constraint',
      [buildObject('constraints.gatekeeper.sh/v1beta1', 'Sizes', {})],
      ['unchecked Sizes/other'],
    ],
  ])('%s', async ([, objects, expected]) => {
    expect((await validateObjects([LARGE_GADGET, buildGadget('b'), ...objects])).entries).toEqual(expected);
  });

  test.for([
    [{}, ['denied spec.template.spec.hostPID']],
    [{ autogen: { podControllers: { controllers: ['jobs'] } } }, []],
  ])('a Kyverno policy on pods with %j, for a Deployment', async ([spec, expected]) => {
    const policy = buildKyvernoPolicy('!object.spec.hostPID', POD_RULE, spec);
    expect((await validateObjects([buildDeployment({ hostPID: true }), policy])).entries).toEqual(expected);
  });

  test('a mutation of pods makes a denial by Pod Security unconfirmed', async () => {
    const objects = [
      buildNamespace('shop', ENFORCE_BASELINE),
      buildDeployment({ hostPID: true }),
      buildWebhook(POD_RULE),
    ];
    expect((await validateObjects(objects)).entries).toEqual(['unconfirmed']);
  });
});

describe('Pod Security', () => {
  const listPaths = (pod, { metadata }, release) =>
    checkPodSecurity({ path: [], value: pod }, metadata, 'enforce', release).map(({ path }) => formatPath(path));

  test.for(POD_SECURITY_CASES)('$title', ({ namespace, pod, pathEnd }) => {
    expect(listPaths(pod, namespace, 34).map((path) => path.slice(-pathEnd?.length))).toEqual(pathEnd ? [pathEnd] : []);
  });

  test('a user namespace may set procMount from 1.35, so also in an unknown release', () => {
    const { namespace, pod } = POD_SECURITY_CASES.find(({ pathEnd }) => pathEnd === 'procMount');
    expect([34, 35, undefined].map((release) => listPaths(pod, namespace, release).length)).toEqual([1, 0, 0]);
  });

  const HOST_PID = buildDeployment({ hostPID: true });
  test.for([
    ['enforce', [buildNamespace('shop', ENFORCE_BASELINE), HOST_PID], ['denied spec.template.spec.hostPID']],
    ['warn', [buildNamespace('shop', { 'pod-security.kubernetes.io/warn': 'baseline' }), HOST_PID], ['admission']],
    ['another namespace', [buildNamespace('other', ENFORCE_BASELINE), HOST_PID], []],
    ['alternative Namespaces', [SHOP, buildNamespace('shop', ENFORCE_BASELINE), HOST_PID], ['unconfirmed']],
  ])('a workload with %s', async ([, objects, expected]) => {
    expect((await validateObjects(objects)).entries).toEqual(expected);
  });

  test('an Application labels the namespace of its own destination', async () => {
    const deploy = (name, syncPolicy) =>
      buildApplication(name, { source: { path: name }, destination: { name, namespace: 'shop' }, syncPolicy });
    const syncPolicy = {
      syncOptions: ['CreateNamespace=true'],
      managedNamespaceMetadata: { labels: ENFORCE_BASELINE },
    };
    const directory = createTestDirectory({
      'root.yaml': buildApplication('root', {
        source: { path: 'apps' },
        destination: { name: 'in-cluster', namespace: 'argocd' },
      }),
      'apps/all.yaml': toYaml(deploy('prod', syncPolicy), deploy('staging')),
      'prod/web.yaml': HOST_PID,
      'staging/web.yaml': HOST_PID,
    });
    expect((await validateDirectory(directory)).findings).toMatchObject([
      { file: 'prod/web.yaml', policy: 'PodSecurity' },
    ]);
  });
});

test.for(
  Object.entries({
    0.5: '500m',
    '1000m': '1',
    '1024Mi': '1Gi',
    '1.5Gi': '1536Mi',
    2000: '2k',
    '1e3': '1e3',
    '0Gi': '0',
  }),
)('the quantity %s is serialized as %s', ([text, expected]) =>
  expect(formatQuantity(parseQuantity(text))).toBe(expected),
);
