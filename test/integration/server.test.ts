import { setTimeout as sleep } from 'node:timers/promises';
import { expect, inject, onTestFinished, test } from 'vitest';
import { isBuiltInGroup } from '../../src/core/kubernetes/built-in.ts';
import { BUILT_IN_SHORT_NAMES } from '../../src/core/kubernetes/short-names.ts';
import { CREATE_CASES, INVALID_CRDS, UPDATE_CASES } from '../cases/evaluated.ts';
import { CRD_COLLECTION_PATH, createApiClient, getCollectionPath } from '../support/api-server.ts';
import { buildCrd, OPEN } from '../support/crds.ts';

const server = createApiClient(inject('apiServer'));

async function installCrds(crds) {
  onTestFinished(() => server.uninstallCrds(crds));
  expect((await server.installCrds(crds)).filter(Boolean).join('\n')).toBe('');
}

test('the server evaluates rules as the unit tests expect', async () => {
  await installCrds(CREATE_CASES.map((testCase) => testCase.crd));
  for (const { name, crd, samples } of CREATE_CASES) {
    for (const { manifest, valid } of samples)
      expect.soft((await server.getCustomResourceVerdict(crd, manifest)).strict, name).toBe(valid);
  }
});

test('the server validates updates as the unit tests expect', async () => {
  // Store the old objects under an open schema, because some are invalid under the schema of their case.
  await installCrds(UPDATE_CASES.map((testCase) => buildCrd(testCase.crd.spec.names.kind, { spec: OPEN })));
  const updates = UPDATE_CASES.flatMap(({ name, crd, samples }) =>
    samples.map((sample, index) => {
      const apply = (object, options) =>
        server.apply(getCollectionPath(crd), { ...object, metadata: { name: `n${index}` } }, options);
      return { name, apply, ...sample };
    }),
  );
  for (const { apply, old } of updates) expect(await apply(old)).toBeUndefined();
  for (const { crd } of UPDATE_CASES) expect(await server.apply(CRD_COLLECTION_PATH, crd)).toBeUndefined();
  await sleep(2000);
  for (const { name, apply, manifest, valid } of updates) {
    const rejection = await apply(manifest, { dryRun: true });
    expect.soft(rejection === undefined, `${name}: ${JSON.stringify(manifest.spec)}: ${rejection}`).toBe(valid);
  }
});

test.for(INVALID_CRDS)('the server rejects a CRD with %s', async ([, definition]) => {
  expect((await server.getVerdict(CRD_COLLECTION_PATH, definition)).nonStrict).toBe(false);
});

test("the short names of built-in kinds are those of the server's discovery", async () => {
  const { groups } = (await server.request('/apis')).body;
  const builtInGroups = groups.filter(({ name }) => isBuiltInGroup(name));
  for (const path of [
    '/api/v1',
    ...builtInGroups.map(({ preferredVersion }) => `/apis/${preferredVersion.groupVersion}`),
  ]) {
    const resources = (await server.request(path)).body.resources.filter(({ name }) => !name.includes('/'));
    for (const { kind, shortNames } of resources)
      expect.soft(BUILT_IN_SHORT_NAMES.get(kind.toLowerCase()), kind).toEqual(shortNames);
  }
});
