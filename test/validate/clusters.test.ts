import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { render } from '../../src/index.ts';
import { buildCrd, defineObject, defineRules, integer } from '../support/crds.ts';
import { createTestDirectory, writeFiles } from '../support/files.ts';
import { commitFiles, runCli } from '../support/programs.ts';
import { buildApplication, buildWidget, toYaml, validateDirectory } from '../support/repository.ts';

const buildImmutableCrd = (scope) => {
  const size = { ...integer, ...defineRules({ rule: 'self == oldSelf', message: 'is immutable' }) };
  const crd = buildCrd('Widget', { spec: defineObject({ size }) });
  return { ...crd, spec: { ...crd.spec, scope } };
};
const deploy = (name, path, destination = { name: 'in-cluster' }) =>
  buildApplication(name, { source: { path }, destination: { namespace: 'default', ...destination } });

test('a cluster is an entry point and a destination, inherited through nested deployers', async () => {
  const directory = createTestDirectory({
    'root.yaml': deploy('root', 'apps'),
    'apps/all.yaml': toYaml(
      deploy('local', 'local', { server: 'https://kubernetes.default.svc/' }),
      deploy('by-name', 'nested', { name: 'prod' }),
      deploy('by-server', 'remote', { server: 'https://prod.example.com' }),
      {
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { name: 'prod', labels: { 'argocd.argoproj.io/secret-type': 'cluster' } },
        stringData: { name: 'prod', server: 'https://prod.example.com' },
      },
    ),
    'nested/app.yaml': deploy('inner', 'inner'),
    ...Object.fromEntries(['local', 'remote', 'inner'].map((name) => [`${name}/a.yaml`, buildWidget({}, name)])),
  });
  const widgets = (await render([directory])).resources.filter(({ object }) => object.kind === 'Widget');
  const destinations = widgets.map(({ object, root, cluster }) => [object.metadata.name, cluster.slice(root.length)]);
  expect(Object.fromEntries(destinations)).toEqual({ local: '', remote: ' -> prod', inner: ' -> prod' });
});

describe('--base', () => {
  const createRepository = (applications, scope = 'Namespaced') => {
    const cwd = createTestDirectory();
    commitFiles(cwd, {
      'crd.yaml': buildImmutableCrd(scope),
      'staging/a.yaml': buildWidget({ size: 1 }),
      'prod/a.yaml': buildWidget({ size: 2 }),
      ...applications,
    });
    return cwd;
  };
  const listLocations = async (cwd) => (await validateDirectory(cwd, ['--base', 'HEAD'])).locations;

  test.for([
    ['namespace', (name) => ({ name: 'in-cluster', namespace: name })],
    ['destination', (name) => ({ name })],
  ])('compares an object only with the one in its %s', async ([, getDestination]) => {
    const applications = ['staging', 'prod'].map((name) => deploy(name, name, getDestination(name)));
    const cwd = createRepository({ 'root.yaml': deploy('root', 'apps'), 'apps/all.yaml': toYaml(...applications) });
    expect(await listLocations(cwd)).toEqual([]);
    writeFiles(cwd, { 'prod/a.yaml': buildWidget({ size: 1 }) });
    expect(await listLocations(cwd)).toEqual(['prod/a.yaml:8 spec.size']);
  });

  test('takes an object of a new cluster as a create', async () => {
    const cwd = createRepository({ 'staging.yaml': deploy('staging', 'staging') });
    writeFiles(cwd, { 'test.yaml': deploy('test', 'test'), 'test/a.yaml': buildWidget({ size: 3 }) });
    expect(await listLocations(cwd)).toEqual([]);
  });

  test('ignores the namespace of a cluster-scoped kind', async () => {
    const cwd = createRepository({ 'app.yaml': deploy('app', 'prod', { namespace: 'old' }) }, 'Cluster');
    writeFiles(cwd, {
      'app.yaml': deploy('app', 'prod', { namespace: 'new' }),
      'prod/a.yaml': buildWidget({ size: 3 }),
    });
    expect(await listLocations(cwd)).toEqual(['prod/a.yaml:8 spec.size']);
  });

  test('follows roots that are renamed', async () => {
    const cwd = createRepository({ 'old/a.yaml': deploy('staging', 'staging'), 'old/b.yaml': deploy('prod', 'prod') });
    renameSync(join(cwd, 'old'), join(cwd, 'new'));
    expect(await listLocations(cwd)).toEqual([]);
    writeFiles(cwd, { 'prod/a.yaml': buildWidget({ size: 1 }) });
    expect(await listLocations(cwd)).toEqual(['prod/a.yaml:8 spec.size']);
  });

  test('reads a submodule at the commit that the revision records', async () => {
    const cwd = createTestDirectory();
    writeFiles(cwd, { 'shared/a.yaml': '' });
    commitFiles(join(cwd, 'shared'), { 'a.yaml': buildWidget({ size: 1 }) });
    commitFiles(cwd, { 'crd.yaml': buildImmutableCrd('Namespaced') });
    commitFiles(join(cwd, 'shared'), { 'a.yaml': buildWidget({ size: 2 }) });
    expect(await listLocations(cwd)).toEqual(['shared/a.yaml:8 spec.size']);
  });

  test('refuses a name that is both a tracked directory and a revision', async () => {
    const cwd = createRepository({ 'HEAD/a.txt': '' });
    const result = await runCli(['validate', '.', '--base', 'HEAD'], { cwd });
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('./HEAD for the path') });
  });
});
