import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createProject, getIndexKinds, getProblemMessages } from '../support/catalogs.ts';
import { buildCrd, bundleDocuments } from '../support/crds.ts';
import { createTestDirectory } from '../support/files.ts';
import { createHelmHome, pushChart, startRegistry } from '../support/helm.ts';
import { commitFiles } from '../support/programs.ts';
import { createStaticHandler, startTestServer } from '../support/server.ts';

const PASSWORD = 'very-secret';
const PASSWORD_HASH = '$2b$04$abcdefghijklmnopqrstuu5u7RSF69qTXAYJy4JX7L1LsdKua7N6.';
const values = { crds: { enabled: true } };

const buildChartFiles = (version, prefix = '') => ({
  [`${prefix}Chart.yaml`]: { apiVersion: 'v2', name: 'widgets', version },
  [`${prefix}values.yaml`]: { crds: { enabled: false } },
  [`${prefix}crds/plain.yaml`]: buildCrd('Plain'),
  [`${prefix}templates/crd.yaml`]: `{{- if .Values.crds.enabled }}\n${bundleDocuments(buildCrd('Templated'))}\n{{- end }}\n`,
  [`${prefix}charts/sub/Chart.yaml`]: { apiVersion: 'v2', name: 'sub', version: '1.0.0' },
  [`${prefix}charts/sub/crds/sub.yaml`]: buildCrd('Sub'),
});

describe('a Helm repository', () => {
  test("gives the newest stable chart's crds, subcharts and templates, and is not pulled twice", async () => {
    const { env, helm, pack } = createHelmHome(buildChartFiles);
    const directory = await pack(createTestDirectory(), ['v1.9.0', 'v1.10.0', 'v2.0.0-rc.1']);
    await helm('repo', 'index', directory);
    const { url, requests } = await startTestServer(createStaticHandler(directory, '/charts'));
    const source = { helm: `${url}/charts/`, chart: 'widgets' };
    const site = createProject([
      { name: 'old', ...source, version: '~1.9' },
      { name: 'new', ...source, values },
    ]);
    expect((await site.run([], { env })).code).toBe(0);
    expect(site.readIndex().schemas.map(({ kind, sourceVersion, file }) => [kind, sourceVersion, file])).toEqual([
      ['Plain', 'v1.9.0', expect.stringMatching(/crds\/plain.yaml$/)],
      ['Sub', 'v1.9.0', expect.stringMatching(/crds\/sub.yaml$/)],
      ['Templated', 'v1.10.0', 'widgets/templates/crd.yaml'],
    ]);
    requests.length = 0;
    await site.run([], { env });
    expect(requests.map((request) => request.url)).toEqual(['/charts/index.yaml']);
  });

  test('that is private works once it has been added to helm', async () => {
    const { env, helm, pack } = createHelmHome(buildChartFiles);
    const directory = await pack(createTestDirectory(), ['1.0.0']);
    await helm('repo', 'index', directory);
    const { url } = await startTestServer((request, response) => {
      if (request.headers.authorization === `Basic ${btoa(`me:${PASSWORD}`)}`)
        createStaticHandler(directory)(request, response);
      else response.writeHead(401).end();
    });
    const site = createProject([{ name: 'a', helm: url, chart: 'widgets' }]);
    expect(await site.run([], { env })).toMatchObject({ code: 1, stderr: expect.stringContaining('401') });
    await helm('repo', 'add', 'mine', url, '--username=me', `--password=${PASSWORD}`);
    expect([(await site.run([], { env })).code, getIndexKinds(site.readIndex())]).toEqual([0, ['Plain', 'Sub']]);
  });
});

describe('an OCI registry', () => {
  test('gives the newest chart, with a `v` or build metadata too, and is not pulled twice', async () => {
    const home = createHelmHome(buildChartFiles);
    const { host, log } = await startRegistry();
    await pushChart(home, host, ['1.0.0+build', 'v1.1.0', '2.0.0-rc.1']);
    const site = createProject([
      { name: 'a', helm: `oci://${host}/charts/widgets`, values },
      { name: 'b', helm: `oci://${host}/charts`, chart: 'widgets', version: '~1.0' },
    ]);
    expect((await site.run([], home)).code).toBe(0);
    expect([getIndexKinds(site.readIndex()), site.readIndex().sources.map(({ version }) => version)]).toEqual([
      ['Plain', 'Sub', 'Templated'],
      ['v1.1.0', '1.0.0+build'],
    ]);
    log.text = '';
    await site.run([], home);
    expect(log.text).toContain('/tags/list');
    expect(log.text).not.toContain('/blobs/');
  });

  test('that is down, or echoes its password, fails without a guess or a leak', async () => {
    const { url, requests } = await startTestServer((request, response) =>
      response.writeHead(request.url === '/v2/' ? 200 : 503).end(),
    );
    const site = createProject([
      { name: 'a', helm: url.replace('http', 'oci'), chart: 'widgets' },
      { name: 'b', helm: url.replace('http://', `oci://me:${PASSWORD}@`), chart: 'widgets', version: '1.0.0' },
    ]);
    const { stderr } = await site.run([], createHelmHome(buildChartFiles));
    expect(stderr).toMatch(/source a: .*HTTP 503/);
    expect(requests.filter(({ headers }) => !headers['user-agent'].startsWith('schemacat'))).toEqual([]);
    expect(stderr + JSON.stringify(site.readFiles())).not.toContain(PASSWORD);
  });

  test('that is private works once helm has logged in', async () => {
    const home = createHelmHome(buildChartFiles);
    const { host } = await startRegistry(`me:${PASSWORD_HASH}\n`);
    await home.helm('registry', 'login', host, '--plain-http', '--username=me', `--password=${PASSWORD}`);
    await pushChart(home, host, ['1.0.0', 'v1.1.0']);
    const site = createProject([{ name: 'a', helm: `oci://${host}/charts/widgets` }]);
    expect((await site.run([], createHelmHome(buildChartFiles))).code).toBe(1);
    expect([(await site.run([], home)).code, site.readIndex().sources[0].version]).toEqual([0, 'v1.1.0']);
    expect(JSON.stringify(site.readFiles())).not.toContain(PASSWORD);
  });
});

describe('inside a tree', () => {
  test('a chart is rendered with its local dependencies', async () => {
    const repository = createTestDirectory();
    commitFiles(
      repository,
      {
        'charts/top/Chart.yaml': {
          apiVersion: 'v2',
          name: 'top',
          version: '1.0.0',
          dependencies: [{ name: 'widgets', version: '1.0.0', repository: 'file://../../lib' }],
        },
        ...buildChartFiles('1.0.0', 'lib/'),
      },
      'v1.0.0',
    );
    const result = await createProject([
      { name: 'a', git: repository, paths: ['charts'], values: { widgets: values } },
    ]).build();
    expect([result.problems, getIndexKinds(result.index)]).toEqual([[], ['Plain', 'Sub', 'Templated']]);
  });

  test('a chart with a link that leaves the source is not rendered', async () => {
    const site = createProject([{ name: 'a', path: 'chart' }], {
      ...buildChartFiles('1.0.0', 'chart/'),
      'private.yaml': buildCrd('Private'),
    });
    symlinkSync('../../private.yaml', join(site.directory, 'chart/crds/link.yaml'));
    const result = await site.build();
    expect([getIndexKinds(result.index), getProblemMessages(result)]).toEqual([
      [],
      [expect.stringContaining('crds/link.yaml, which is not inside the source')],
    ]);
  });

  test('a kustomization is built, with a base elsewhere in the repository', async () => {
    const repository = createTestDirectory();
    const patch = JSON.stringify([{ op: 'replace', path: '/spec/versions/0/name', value: 'v2' }]);
    commitFiles(
      repository,
      {
        'base/kustomization.yaml': { resources: ['crd.yaml'] },
        'base/crd.yaml': buildCrd(),
        'overlay/kustomization.yaml': {
          resources: ['../base'],
          patches: [{ target: { kind: 'CustomResourceDefinition' }, patch }],
        },
      },
      'v1.0.0',
    );
    const result = await createProject([{ name: 'a', git: repository, paths: ['overlay'] }]).build();
    expect(result).toMatchObject({ problems: [], index: { schemas: [{ kind: 'Widget', version: 'v2' }] } });
  });

  test('a kustomization reaches no other directory and no URL', async () => {
    const { url, requests } = await startTestServer((_, response) => response.end(bundleDocuments(buildCrd())));
    const transformer = {
      apiVersion: 'builtin',
      kind: 'PatchTransformer',
      metadata: { name: 'a' },
      path: `${url}/patch.yaml`,
    };
    const settings = [
      { resources: ['../private'] },
      { resources: [`${url}/crd.yaml`] },
      { patches: [{ path: `${url}/patch.yaml` }] },
      { transformers: ['t.yaml'] },
      { transformers: [JSON.stringify(transformer)] },
    ];
    for (const kustomization of settings) {
      const files = {
        'tree/kustomization.yaml': kustomization,
        'tree/t.yaml': transformer,
        'private/kustomization.yaml': { resources: ['a.yaml'] },
        'private/a.yaml': buildCrd(),
      };
      expect(getProblemMessages(await createProject([{ name: 'a', path: 'tree' }], files).build())).toEqual([
        expect.stringMatching(/not inside the source|would download/),
      ]);
    }
    expect(requests).toEqual([]);
  });
});
