/** Compares the Applications of `render` with those that Argo CD's ApplicationSet controller creates. */

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { APPLICATION_SETS, CLUSTER_SECRETS, FILES } from '../cases/application-sets.ts';
import { waitUntil } from '../support/api-server.ts';
import { ARGO_API, CORE_API, startArgoCd } from '../support/argo-cd.ts';
import { createUnmanagedDirectory, removeDirectory } from '../support/files.ts';
import { buildApplicationSet, REPOSITORY_URL, renderObjects } from '../support/generators.ts';
import { commitFiles } from '../support/programs.ts';
import { toYaml } from '../support/repository.ts';
import { findFreePort } from '../support/server.ts';

const directory = createUnmanagedDirectory();
const repository = join(directory, 'deploy');
let argo = null;
let rendered = null;

beforeAll(async () => {
  const sets = Object.entries(APPLICATION_SETS).map(([name, spec]) => {
    const set = buildApplicationSet({ ...spec, name: `${name}-${spec.name ?? 'app'}` });
    const text = JSON.stringify({ ...set, metadata: { name, namespace: 'argocd' } });
    return JSON.parse(text.replaceAll(REPOSITORY_URL, pathToFileURL(repository).href));
  });
  commitFiles(repository, { ...FILES, 'clusters.yaml': toYaml(...CLUSTER_SECRETS), 'sets.yaml': toYaml(...sets) });
  argo = await startArgoCd();
  for (const secret of CLUSTER_SECRETS) await argo.createObject(`${CORE_API}/secrets`, secret);
  await Promise.all(sets.map((set) => argo.createObject(`${ARGO_API}/applicationsets`, set)));
  const ports = await Promise.all(Array.from({ length: 3 }, findFreePort));
  // The controller's `slugify` keeps its options in global variables, so concurrent sets would change each other's result.
  argo.startComponent(
    'argocd-applicationset-controller',
    `--argocd-repo-server=${argo.repoServer} --metrics-addr=127.0.0.1:${ports[0]} --probe-addr=127.0.0.1:${ports[1]}
    --webhook-addr=127.0.0.1:${ports[2]} --concurrent-reconciliations=1`,
  );
  rendered = await renderObjects(repository, 'Application');
});

afterAll(() => {
  argo?.stop();
  removeDirectory(directory);
});

const summarizeApplications = (applications) =>
  Object.fromEntries(
    applications.map(({ metadata: { name, namespace, labels, annotations, finalizers }, spec }) => [
      name,
      { namespace, labels, annotations, finalizers, spec },
    ]),
  );

test.for(Object.keys(APPLICATION_SETS))('%s', async (name) => {
  const getConditions = async () =>
    (await argo.client.request(`${ARGO_API}/applicationsets/${name}`)).body.status?.conditions;
  await waitUntil('the controller', getConditions);
  const error = (await getConditions()).find(({ type, status }) => type === 'ErrorOccurred' && status === 'True');
  expect(error !== undefined, error?.message).toBe(name.startsWith('error-'));
  const { items } = (await argo.client.request(`${ARGO_API}/applications`)).body;
  const expected = items.filter(({ metadata }) => metadata.ownerReferences[0].name === name);
  const actual = rendered.resources.filter(
    ({ root, object }) => root.endsWith(`/${name}`) && object.kind === 'Application',
  );
  expect(summarizeApplications(actual.map(({ object }) => object))).toEqual(summarizeApplications(expected));
  expect(expected.length > 0 || error !== undefined).toBe(true);
});
