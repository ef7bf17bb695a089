/** The checks of a whole cluster. An Argo CD directory source needs no outside program, so it deploys each case. */

import { describe, expect, test } from 'vitest';
import { validate } from '../../src/index.ts';
import { createTestDirectory } from '../support/files.ts';
import { toYaml } from '../support/repository.ts';

const buildObject = (apiVersion, kind, name, body = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...body,
});

const buildApplication = (name, spec = {}) =>
  buildObject('argoproj.io/v1alpha1', 'Application', name, {
    spec: {
      project: 'default',
      source: { repoURL: 'https://example.invalid/a.git', path: name },
      destination: { server: 'https://kubernetes.default.svc', namespace: 'shop' },
      syncPolicy: { syncOptions: ['CreateNamespace=true'] },
      ...spec,
    },
  });

const buildDeployment = (container = {}, pod = {}) =>
  buildObject('apps/v1', 'Deployment', 'web', {
    spec: {
      template: { metadata: { labels: { app: 'web' } }, spec: { containers: [{ name: 'a', ...container }], ...pod } },
    },
  });

const buildService = (spec) =>
  buildObject('v1', 'Service', 'web', { spec: { ports: [{ name: 'http', port: 80 }], ...spec } });
const buildIngress = (port) =>
  buildObject('networking.k8s.io/v1', 'Ingress', 'a', { spec: { defaultBackend: { service: { name: 'web', port } } } });
const buildSecretUser = (name, key, optional) =>
  buildDeployment({ env: [{ name: 'A', valueFrom: { secretKeyRef: { name, key, optional } } }] });
const buildSecret = (metadata) => buildObject('v1', 'Secret', 'login', { stringData: { password: 'a' } }, metadata);

/** Returns the entries about the cluster, such as `warning reference spec.selector`. */
async function checkFiles(files, options = {}) {
  const { findings, warnings } = await validate([createTestDirectory(files)], {
    ignoreMissingSchemas: true,
    ...options,
  });
  return Object.entries({ finding: findings, warning: warnings }).flatMap(([list, entries]) =>
    entries.map(({ code, path }) => `${list} ${code} ${path.split('.').slice(-2).join('.')}`),
  );
}

const checkObjects = (objects, files = {}) =>
  checkFiles({ 'root.yaml': toYaml(buildApplication('app')), 'app/all.yaml': toYaml(...objects), ...files });

describe('a reference', () => {
  test.for([
    ['a missing Secret', [buildSecretUser('login', 'password')], 'warning reference secretKeyRef.name'],
    [
      'a Secret in another namespace',
      [buildSecretUser('login', 'password'), buildSecret({ namespace: 'b' })],
      'warning reference secretKeyRef.name',
    ],
    ['a missing key', [buildSecretUser('login', 'passwd'), buildSecret()], 'finding reference secretKeyRef.key'],
    [
      'a missing claim',
      [buildDeployment({}, { volumes: [{ name: 'a', persistentVolumeClaim: { claimName: 'a' } }] })],
      'warning reference persistentVolumeClaim.claimName',
    ],
    ['a missing port number', [buildIngress({ number: 81 }), buildService()], 'finding reference port.number'],
    ['a missing port name', [buildIngress({ name: 'https' }), buildService()], 'finding reference port.name'],
    [
      'no pod',
      [buildService({ selector: { app: 'web', tier: 'a' } }), buildDeployment()],
      'warning reference spec.selector',
    ],
    [
      'a missing container port',
      [
        buildService({ selector: { app: 'web' }, ports: [{ port: 80, targetPort: 'http' }] }),
        buildDeployment({ ports: [{ name: 'web' }] }),
      ],
      'finding reference ports[0].targetPort',
    ],
  ])('to %s is reported', async ([, objects, entry]) => {
    expect(await checkObjects(objects)).toEqual([entry]);
  });

  const remoteChart = { source: { repoURL: 'https://example.invalid', chart: 'a', targetRevision: '1.0.0' } };

  test.for([
    ['the Secret itself', buildSecret()],
    [
      'an ExternalSecret',
      buildObject('external-secrets.io/v1', 'ExternalSecret', 'a', { spec: { target: { name: 'login' } } }),
    ],
    [
      'a replicated Secret',
      buildSecret({ namespace: 'b', annotations: { 'replicator.v1.mittwald.de/replicate-to': 'shop' } }),
    ],
    ["an unknown operator's resource", buildObject('example.com/v1', 'Database', 'a')],
    ['a chart that was not rendered', buildApplication('chart', remoteChart)],
  ])('is not reported where %s may supply the target', async ([, supplier]) => {
    expect(await checkObjects([buildSecretUser('login', 'password'), supplier])).toEqual([]);
  });

  test('is reported where the unknown parts are in other namespaces', async () => {
    const database = buildObject('example.com/v1', 'Database', 'a', {}, { namespace: 'b' });
    const chart = buildApplication('chart', { ...remoteChart, destination: { name: 'in-cluster', namespace: 'b' } });
    expect(await checkObjects([buildSecretUser('login', 'password'), database, chart])).toEqual([
      'warning reference secretKeyRef.name',
    ]);
  });

  test('is not reported if it is optional, or if a standalone file has the target', async () => {
    expect(await checkObjects([buildSecretUser('login', 'password', true)])).toEqual([]);
    expect(
      await checkObjects([buildSecretUser('login', 'password')], { 'manual/a.yaml': toYaml(buildSecret()) }),
    ).toEqual([]);
  });

  test('in standalone files is checked only against --existing', async () => {
    const inShop = (object) => ({ ...object, metadata: { ...object.metadata, namespace: 'shop' } });
    const files = {
      'a.yaml': toYaml(inShop(buildSecretUser('login', 'passwd')), inShop(buildSecretUser('other', 'a'))),
    };
    expect(await checkFiles(files)).toEqual([]);
    expect(await checkFiles(files, { existing: [{ name: 'live', content: toYaml(inShop(buildSecret())) }] })).toEqual([
      'finding reference secretKeyRef.key',
      'warning reference secretKeyRef.name',
    ]);
  });
});

test('an object that a cluster gets twice is a finding if the content differs, and otherwise a warning', async () => {
  const checkTwice = (second, spec) =>
    checkObjects([buildSecret(), buildApplication('other', spec)], { 'other/a.yaml': toYaml(second) });
  const changed = { ...buildSecret(), type: 'a' };
  expect(await checkTwice(changed)).toEqual(['finding conflict metadata.name']);
  expect(await checkTwice(buildSecret({ namespace: 'shop' }))).toEqual(['warning conflict metadata.name']);
  expect(await checkTwice(changed, { destination: { name: 'remote', namespace: 'shop' } })).toEqual([]);
});

test('a cycle in dependsOn is one finding, and two paths to a dependency are none', async () => {
  const buildRelease = (name, ...dependencies) =>
    buildObject('helm.toolkit.fluxcd.io/v2', 'HelmRelease', name, {
      spec: { dependsOn: dependencies.map((dependency) => ({ name: dependency })) },
    });
  const releases = [buildRelease('a', 'b', 'c'), buildRelease('b', 'c')];
  expect(await checkObjects([...releases, buildRelease('c')])).toEqual([]);
  expect(await checkObjects([...releases, buildRelease('c', 'b')])).toEqual(['finding reference dependsOn[0].name']);
});

test.for([
  ['team', [{ server: '*', namespace: 'sh*' }], ['*'], []],
  ['team', [{ name: '*', namespace: '*' }], ['HTTPS://example.invalid/a'], []],
  ['team', [{ server: '*', namespace: 'billing' }], ['*'], ['finding reference spec.destination']],
  [
    'team',
    [
      { server: '*', namespace: '*' },
      { server: '*', namespace: '!shop' },
    ],
    ['*'],
    ['finding reference spec.destination'],
  ],
  ['team', [{ server: '*', namespace: '*' }], ['https://example.invalid/b'], ['warning reference source.repoURL']],
  ['typo', [], [], ['warning reference spec.project']],
])(
  'an Application of the project %s with the destinations %j and sources %j',
  async ([project, destinations, sourceRepos, entries]) => {
    const objects = [
      buildObject('argoproj.io/v1alpha1', 'AppProject', 'team', { spec: { destinations, sourceRepos } }),
      buildApplication('other', { project }),
    ];
    expect(await checkObjects(objects, { 'other/a.yaml': toYaml(buildSecret()) })).toEqual(entries);
  },
);
