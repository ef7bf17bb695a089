import { expect, inject, onTestFinished, test } from 'vitest';
import { BUILT_IN_CASES, CRD_CASES, CRD_UPDATES } from '../cases/expressions.ts';
import { CRD_COLLECTION_PATH, createApiClient, waitUntil } from '../support/api-server.ts';

const server = createApiClient(inject('apiServer'));

async function expectVerdict(path, manifest, error) {
  const { status, body } = await server.request(`${path}?dryRun=All`, manifest);
  expect(status, body.message).toBe(error ? 422 : 201);
}

test.for(CRD_CASES)("the server's verdict on a CRD with %s", ([, crd, error]) =>
  expectVerdict(CRD_COLLECTION_PATH, crd, error),
);

test.for(BUILT_IN_CASES)("the server's verdict on built-in expression %#", async ([manifest, error]) =>
  expectVerdict(await server.discoverCollectionPath(manifest), manifest, error),
);

test.for(CRD_UPDATES)("the server's verdict on an update that %s", async ([, old, crd, error]) => {
  onTestFinished(() => server.uninstallCrds([old]));
  expect(await server.apply(CRD_COLLECTION_PATH, old)).toBeUndefined();
  await waitUntil('the CRD to be established', async () => {
    const { body } = await server.request(`${CRD_COLLECTION_PATH}/${old.metadata.name}`);
    return body.status.conditions.some(({ type, status }) => type === 'Established' && status === 'True');
  });
  const rejection = await server.apply(CRD_COLLECTION_PATH, crd, { dryRun: true });
  expect(rejection !== undefined, rejection).toBe(error !== undefined);
});
