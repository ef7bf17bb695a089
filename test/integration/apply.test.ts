/** Compares the `apply` findings with the real API server, kubectl and helm. */

import { join } from 'node:path';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { validate } from '../../src/index.ts';
import { createApiClient, createKubeconfig } from '../support/api-server.ts';
import { buildCrd, defineList, defineMap, defineObject, OPEN, string, toInlineInput } from '../support/crds.ts';
import { createTestDirectory } from '../support/files.ts';
import { runCommand } from '../support/programs.ts';
import { buildApplication, buildFluxKustomization, toYaml } from '../support/repository.ts';

const access = inject('apiServer');
const server = createApiClient(access);
const group = 'apply.example.com';

const crd = buildCrd('Gadget', {
  group,
  spec: defineObject({
    text: string,
    defaulted: { ...string, default: 'a' },
    nullable: { ...string, nullable: true },
    items: defineList(defineObject({ text: string })),
    map: defineMap(string),
    any: OPEN,
  }),
});
const metadata = { name: 'a', namespace: 'default' };
const buildGadget = (spec, extra) => ({
  apiVersion: `${group}/v1`,
  kind: 'Gadget',
  metadata: { ...metadata, ...extra },
  spec,
});
const buildPod = (container, spec) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata,
  spec: { containers: [{ name: 'a', image: 'a', ...container }], ...spec },
});

let crds = [];
beforeAll(async () => {
  crds = [toInlineInput(crd), toInlineInput((await server.request('/openapi/v3/api/v1')).body)];
  await server.installCrds([crd]);
});
afterAll(() => server.uninstallCrds([crd]));

async function listFindings(files) {
  const { findings, problems } = await validate([createTestDirectory(files)], { crds, ignoreMissingSchemas: true });
  expect(problems).toEqual([]);
  return findings;
}

async function runClient(program, files, args) {
  const cwd = createTestDirectory({
    ...files,
    kubeconfig: { ...createKubeconfig(access, 'test'), 'current-context': 'test' },
  });
  return runCommand(program, [`--kubeconfig=${join(cwd, 'kubeconfig')}`, ...args], { cwd, env: { KUBECACHEDIR: cwd } });
}

const buildSyncedApplication = (syncOptions) =>
  buildApplication('a', { source: { path: 'app' }, syncPolicy: { syncOptions } });

test('a server-side apply rejects what the server rejects', async () => {
  const manifests = [
    ...Object.keys(crd.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties).map((name) =>
      buildGadget({ [name]: null }),
    ),
    buildGadget({ items: [{ text: null }] }),
    buildGadget({ map: { a: null } }),
    buildGadget({ any: { a: null } }),
    buildGadget({}, { labels: null, creationTimestamp: null }),
    buildGadget({}, { finalizers: ['a.b/c', 'a.b/c'] }),
    buildGadget({}, { managedFields: [{ manager: 'a' }] }),
    buildPod({ env: [{ name: 'A' }, { name: 'A' }] }),
    buildPod({ env: null, args: [null] }),
    ...['TCP', 'UDP', null].map((protocol) =>
      buildPod({ ports: [{ containerPort: 80 }, { containerPort: 80, protocol }] }),
    ),
    ...[[{}], [{}, {}], [null]].map((imagePullSecrets) => buildPod({}, { imagePullSecrets })),
  ];
  const findings = await listFindings({
    'app.yaml': buildSyncedApplication(['ServerSideApply=true']),
    ...Object.fromEntries(manifests.map((manifest, index) => [`app/${index}.yaml`, manifest])),
  });
  for (const [index, manifest] of manifests.entries()) {
    const error = await server.apply(await server.discoverCollectionPath(manifest), manifest, { dryRun: true });
    const codes = findings
      .filter(({ file, code }) => file.endsWith(`/${index}.yaml`) && code !== 'conflict')
      .map(({ code }) => code);
    expect(codes, `${JSON.stringify(manifest)}: ${error}`).toEqual(error ? ['apply'] : []);
  }
});

test('a client-side apply has the size limit of kubectl, to the byte', async () => {
  const createFiles = (length) => ({
    'app/a.yaml': buildGadget({ text: '<é'.padEnd(length, 'a') }, { annotations: { a: 'b' } }),
  });
  const findSizeError = async (length) =>
    (await listFindings({ 'app.yaml': buildSyncedApplication([]), ...createFiles(length) }))[0];
  const [, byteCount, limit] = /(\d+) bytes, over the limit of (\d+)/.exec((await findSizeError(300_000)).message);
  const maxLength = 300_000 - (byteCount - limit);
  for (const [length, exitCode] of [
    [maxLength, 0],
    [maxLength + 1, 1],
  ]) {
    const { code, stderr } = await runClient('kubectl', createFiles(length), [
      'apply',
      '--dry-run=server',
      '-f',
      'app',
    ]);
    expect(code, stderr).toBe(exitCode);
    expect((await findSizeError(length))?.code).toBe(exitCode ? 'apply' : undefined);
  }
});

test('Flux needs a namespace, since the server has no path for a namespaced object without one', async () => {
  const gadget = { ...buildGadget({}), metadata: { name: 'a' } };
  const headers = { 'content-type': 'application/apply-patch+yaml' };
  const path = `/apis/${group}/v1/gadgets/a?fieldManager=test&dryRun=All`;
  expect(await server.request(path, gadget, 'PATCH', headers)).toMatchObject({ status: 404 });
  const deploy = (spec) =>
    listFindings({ 'sync.yaml': buildFluxKustomization('a', { path: 'app', ...spec }), 'app/a.yaml': gadget });
  expect(await deploy({})).toMatchObject([{ code: 'apply', path: 'metadata.namespace' }]);
  expect(await deploy({ targetNamespace: 'default' })).toEqual([]);
});

test.for([
  [undefined, false],
  ['post-install', true],
])('a resource with the hook %s and its CRD in one release installs: %s', async ([hook, isAccepted]) => {
  const lateCrd = buildCrd('Latecomer', { group });
  const resource = { ...buildGadget({}, { annotations: hook && { 'helm.sh/hook': hook } }), kind: 'Latecomer' };
  const files = {
    'chart/Chart.yaml': 'apiVersion: v2\nname: a\nversion: 1.0.0',
    'chart/templates/a.yaml': toYaml(lateCrd, resource),
  };
  const { code, stderr } = await runClient('helm', files, ['install', '--dry-run=server', 'a', './chart']);
  expect(code === 0, stderr).toBe(isAccepted);
  expect(await listFindings(files)).toMatchObject(isAccepted ? [] : [{ code: 'apply', path: 'kind' }]);
});
