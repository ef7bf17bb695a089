/** What Argo CD's controller does beyond its repo server. test/integration/argo-cd.test.ts compares the rest. */

import { expect, test } from 'vitest';
import { render } from '../../src/index.ts';
import { createTestDirectory } from '../support/files.ts';
import { buildApplication, buildWidget, toYaml, validateFiles } from '../support/repository.ts';

const createFiles = (spec, files) => ({
  'app.yaml': buildApplication('app', spec),
  'a/a.yaml': toYaml(buildWidget({ size: 10 })),
  ...files,
});

test('of two sources with one object, the last wins', async () => {
  const files = createFiles({ sources: [{ path: 'a' }, { path: 'b' }] }, { 'b/a.yaml': buildWidget({ size: 1 }) });
  expect(await validateFiles(files)).toMatchObject({ findings: [], warnings: [] });
});

test('a hydrated Application is rendered from its dry source', async () => {
  const sourceHydrator = { drySource: { path: 'a' }, syncSource: { path: 'hydrated', targetBranch: 'prod' } };
  expect(await validateFiles(createFiles({ sourceHydrator }))).toMatchObject({
    findings: [{ path: 'spec.size', roots: ['app.yaml#Application/app'] }],
    unchecked: [],
  });
});

test('a field that is not applied makes the output partial', async () => {
  expect(await validateFiles(createFiles({ source: { path: 'a', tagPrefix: 'a-' } }))).toMatchObject({
    findings: [],
    warnings: [{ code: 'unconfirmed', message: expect.stringContaining('spec.source.tagPrefix') }],
    unchecked: [{ code: 'unsupported-field' }],
  });
});

test('a kustomization in a plain directory is a problem', async () => {
  const kustomization = { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization' };
  const files = createFiles(
    { source: { path: 'a', directory: { recurse: true } } },
    { 'a/kustomization.yaml': kustomization },
  );
  expect((await validateFiles(files)).messages).toEqual([
    expect.stringContaining('is sent to the cluster as a manifest'),
  ]);
});

test('disableExtensionFilter reads any file', async () => {
  const source = { path: 'b', directory: { disableExtensionFilter: true } };
  const files = { 'app.yaml': buildApplication('app', { source }), 'b/a.txt': toYaml(buildWidget({ size: 10 })) };
  expect((await validateFiles(files)).locations).toEqual(['b/a.txt:6 spec.size']);
});

test('managedNamespaceMetadata gives a Namespace', async () => {
  const labels = { team: 'a' };
  const syncPolicy = { syncOptions: ['CreateNamespace=true'], managedNamespaceMetadata: { labels } };
  const files = createFiles({ source: { path: 'a' }, destination: { namespace: 'apps' }, syncPolicy });
  const { resources } = await render([createTestDirectory(files)]);
  expect(resources.map(({ object }) => object)).toContainEqual({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: 'apps', labels },
  });
});
