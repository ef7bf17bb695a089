import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { convert } from '../../src/index.ts';
import { FIELD_GATES, GATED_VERSIONS } from '../cases/built-in-gated.ts';
import { SCHEMA_SAMPLES } from '../cases/built-in-samples.ts';
import { createApiClient, createKubeconfig, startApiServer, waitUntil } from '../support/api-server.ts';
import { createProject } from '../support/catalogs.ts';
import {
  buildCrd,
  buildManifest,
  compileWithAjv,
  convertSingleSchema,
  defineObject,
  defineRules,
  GROUP,
  integer,
  toInlineInput,
} from '../support/crds.ts';
import { startTestServer } from '../support/server.ts';

// Some of the samples need feature gates, which the shared server does not have.
const { access, stop } = await startApiServer('kube-apiserver', FIELD_GATES, GATED_VERSIONS);
afterAll(stop);
const server = createApiClient(access);

const widget = buildCrd('Widget', {
  spec: defineObject({ size: { ...integer, default: 1 } }, { required: ['size'], ...defineRules('self.size > 0') }),
});

async function installWidget() {
  onTestFinished(() => server.uninstallCrds([widget]));
  expect(await server.installCrds([widget])).toEqual([undefined]);
}

/** Builds a catalog of the test cluster through kubectl. */
async function crawlCluster(settings = {}) {
  const project = createProject([{ name: 'live', cluster: 'staging', ...settings }], {
    kubeconfig: createKubeconfig(access, 'staging'),
  });
  const run = () =>
    project.run([], { env: { KUBECONFIG: join(project.directory, 'kubeconfig'), KUBECACHEDIR: project.directory } });
  const { code, stderr } = await run();
  expect(code, stderr).toBe(0);
  return { project, run };
}

test('a cluster source yields its built-in kinds, and the same schemas for its CRDs as their files', async () => {
  await installWidget();
  const { project, run } = await crawlCluster({ groups: [GROUP, 'core'] });
  const files = project.readFiles();
  expect(files[`standalone-strict/${GROUP}/widget_v1.json`]).toBe((await convertSingleSchema(widget)).strict);
  expect(Object.keys(files)).toContain('standalone/v1/pod_v1.json');
  expect(project.readIndex().sources[0].version).toMatch(/^v1\./);
  expect(JSON.stringify(files)).not.toContain(access.token);
  expect((await run()).stderr).toContain('1 unchanged');
});

test("a custom resource in the cluster's OpenAPI documents keeps its default", async () => {
  await installWidget();
  for (const [path, acceptsZero] of [
    [`/openapi/v3/apis/${GROUP}/v1`, false],
    ['/openapi/v2', undefined],
  ]) {
    const options = { kinds: ['Widget'] };
    const fetchDocument = async () => (await server.request(path)).body;
    await waitUntil(
      path,
      async () => (await convert([toInlineInput(await fetchDocument())], options)).schemas.length === 1,
    );
    const { passesStrict } = await convertSingleSchema(await fetchDocument(), options);
    expect([{}, { size: 'x' }].map((spec) => passesStrict(buildManifest({ spec })))).toEqual([true, false]);
    if (acceptsZero !== undefined) expect(passesStrict(buildManifest({ spec: { size: 0 } }))).toBe(acceptsZero);
  }
});

/** Yields copies of `value`, each with one field omitted, at any depth. */
function* generateFieldOmissions(value) {
  for (const key of typeof value === 'object' ? Object.keys(value) : []) {
    const withField = (field) => (Array.isArray(value) ? value.with(Number(key), field) : { ...value, [key]: field });
    if (!Array.isArray(value)) yield withField(undefined);
    for (const inner of generateFieldOmissions(value[key])) yield withField(inner);
  }
}

test('no built-in manifest that the server accepts is rejected, for any omitted field and any name', async () => {
  const { project } = await crawlCluster();
  const files = project.readFiles();
  const fromV2 = (await convert([toInlineInput((await server.request('/openapi/v2')).body)])).schemas;
  const falseRejections = [];
  let rejectedCount = 0;
  for (const sample of SCHEMA_SAMPLES) {
    const { apiVersion, kind, ...body } = sample;
    const path = await server.discoverCollectionPath(sample);
    const isAcceptedByServer = async (manifest) => (await server.getVerdict(path, manifest)).strict;
    const [group, version = group] = apiVersion.split('/');
    const schemas = [
      files[`standalone-strict/${group}/${kind.toLowerCase()}_${version}.json`],
      fromV2.find(
        (schema) => schema.kind === kind && `${schema.group || 'v1'} ${schema.version}` === `${group} ${version}`,
      ).strict,
    ];
    const [v3, v2] = schemas.map(compileWithAjv);
    expect.soft((await server.request(`${path}?dryRun=All`, sample)).body.message).toBeUndefined();

    const names = ['a.b', 'A', 'a:b', '1a', 'a'.repeat(64)].map((name) => ({ ...body, metadata: { name } }));
    for (const variant of [body, ...generateFieldOmissions(body), ...names]) {
      const copy = JSON.parse(JSON.stringify({ apiVersion, kind, ...variant }));
      expect([kind, v2(copy)]).toEqual([kind, v3(copy)]);
      if (v3(copy)) continue;
      if (await isAcceptedByServer(copy)) falseRejections.push([kind, v3.errors[0].instancePath, v3.errors[0].message]);
      else rejectedCount++;
    }
  }
  expect(falseRejections).toEqual([]);
  expect(rejectedCount).toBeGreaterThan(300);
});

test("requests include the server's path prefix, and an unavailable API fails the source", async () => {
  const unavailableService = {
    spec: { group: 'metrics.example.com', version: 'v1' },
    status: { conditions: [{ type: 'Available', status: 'False' }] },
  };
  const responses = {
    version: { gitVersion: 'v1.34.0' },
    customresourcedefinitions: { apiVersion: widget.apiVersion, items: [widget] },
    apiservices: { items: [unavailableService] },
  };
  const { url, requests } = await startTestServer((request, response) =>
    response.end(JSON.stringify(responses[/\w*(?=\?|$)/.exec(request.url)[0]] ?? {})),
  );
  const project = createProject([{ name: 'live', cluster: 'a' }], {
    kubeconfig: createKubeconfig({ url: `${url}/k8s/clusters/c-1` }, 'a'),
  });
  const { stderr } = await project.run([], {
    env: { KUBECONFIG: join(project.directory, 'kubeconfig'), KUBECACHEDIR: project.directory },
  });
  expect([project.readIndex().schemas.length, stderr]).toEqual([
    1,
    expect.stringContaining('metrics.example.com/v1 is not available'),
  ]);
  expect(requests.filter((request) => !/^\/k8s\/clusters\/c-1\/(version|apis|openapi)/.test(request.url))).toEqual([]);
});
