/** `--fetch` and the `gitops` source, against servers on loopback and local copies of git repositories. */

import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, getIndexKinds } from '../support/catalogs.ts';
import { buildCrd, GROUP, integer } from '../support/crds.ts';
import { createTestDirectory, readFileTree } from '../support/files.ts';
import { createHelmHome, pushChart, startRegistry } from '../support/helm.ts';
import { createPod, createPodSwagger } from '../support/kubernetes.ts';
import { commitFiles } from '../support/programs.ts';
import {
  buildApplication,
  buildFluxSource,
  buildHelmRelease,
  buildWidget,
  buildWidgetCrd,
  toYaml,
  validateDirectory,
} from '../support/repository.ts';
import { createStaticHandler, startTestServer } from '../support/server.ts';

const VERSIONS = ['1.0.0', '2.0.0'];
const buildVersionedCrd = (version) => buildWidgetCrd(version === '2.0.0' ? { depth: integer } : {});
const buildChartFiles = (version) => ({
  'Chart.yaml': { apiVersion: 'v2', name: 'widgets', version },
  'values.yaml': { installCRDs: false },
  'templates/crd.yaml': `{{- if .Values.installCRDs }}\n${toYaml(buildVersionedCrd(version))}{{- end }}\n`,
});
const values = { installCRDs: true };
/** Their schemas would be fetched from the public list. */
const FLAGS = ['--fetch', '--skip=*.fluxcd.io', '--skip=argoproj.io', '--skip=CustomResourceDefinition'];
const OFFLINE_FLAGS = FLAGS.with(0, '--offline');

/** An empty cache, and a directory that git takes for every https host. */
function createOfflineEnvironment() {
  const hosts = createTestDirectory();
  const settings = {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.file://${hosts}/.insteadOf`,
    GIT_CONFIG_VALUE_0: 'https://',
  };
  return { hosts, env: { ...settings, XDG_CACHE_HOME: createTestDirectory() } };
}

async function startChartRepository(home) {
  const directory = await home.pack(createTestDirectory(), VERSIONS);
  await home.helm('repo', 'index', directory);
  return startTestServer(createStaticHandler(directory));
}

function createGitRepository(hosts) {
  for (const version of VERSIONS) {
    const files = {
      ...buildChartFiles(version),
      'crds-only/crd.yaml': buildVersionedCrd(version),
      'crds-only/kustomization.yaml': { resources: ['crd.yaml'] },
    };
    commitFiles(join(hosts, 'example.invalid/acme/widgets'), files, `v${version}`);
  }
  return 'https://example.invalid/acme/widgets';
}

const buildOperatorFiles = (...objects) => ({
  'operator.yaml': toYaml(...objects),
  'kustomization.yaml': { resources: ['operator.yaml', '../../apps'] },
});
const buildRelease = (kind, spec) =>
  buildHelmRelease('widgets', { chart: { spec: { ...spec, sourceRef: { kind, name: 'a' } } }, values });

/** Each starts what it needs, and gives the files of a cluster that has the operator at a version. */
const INSTALLERS = {
  'a HelmRepository': async (home) => {
    const { url } = await startChartRepository(home);
    return (version) =>
      buildOperatorFiles(
        buildFluxSource('HelmRepository', 'a', { url }),
        buildRelease('HelmRepository', { chart: 'widgets', version }),
      );
  },
  'an OCIRepository': async (home) => {
    const { host } = await startRegistry();
    await pushChart(home, host, VERSIONS);
    const source = (ref) => buildFluxSource('OCIRepository', 'a', { url: `oci://${host}/charts/widgets`, ref });
    const release = buildHelmRelease('widgets', { chartRef: { kind: 'OCIRepository', name: 'a' }, values });
    return (version) => buildOperatorFiles(source(version === '1.0.0' ? { tag: version } : { semver: '>=1' }), release);
  },
  'a GitRepository': async (_, hosts) => {
    const url = createGitRepository(hosts);
    return (version) =>
      buildOperatorFiles(
        buildFluxSource('GitRepository', 'a', { url, ref: { tag: `v${version}` } }),
        buildRelease('GitRepository', { chart: '.' }),
      );
  },
  'a remote base': async (_, hosts) => {
    const url = createGitRepository(hosts);
    return (version) => ({ 'kustomization.yaml': { resources: [`${url}//crds-only?ref=v${version}`, '../../apps'] } });
  },
  helmCharts: async (home) => {
    const { url: repo } = await startChartRepository(home);
    return (version) => ({
      'kustomization.yaml': {
        resources: ['../../apps'],
        helmCharts: [{ name: 'widgets', repo, version, valuesInline: values }],
      },
    });
  },
  "an Application's chart": async (home) => {
    const { url: repoURL } = await startChartRepository(home);
    return (targetRevision) =>
      buildOperatorFiles(
        buildApplication('a', {
          source: { repoURL, chart: 'widgets', targetRevision, helm: { valuesObject: values } },
        }),
      );
  },
  "a local chart's dependency": async (home) => {
    const { url: repository } = await startChartRepository(home);
    return (version) => ({
      'Chart.yaml': toYaml({
        apiVersion: 'v2',
        name: 'a',
        version: '1.0.0',
        dependencies: [{ name: 'widgets', repository, version }],
      }),
      'values.yaml': { widgets: values },
      'templates/a.yaml': toYaml({
        ...buildWidget({ size: 1, depth: 1 }),
        metadata: { name: 'a', annotations: { 'helm.sh/hook': 'post-install' } },
      }),
    });
  },
};

function buildTwoClusters(buildFiles) {
  const prefixFiles = (name, version) =>
    Object.entries(buildFiles(version)).map(([path, content]) => [`clusters/${name}/${path}`, content]);
  const files = Object.fromEntries([...prefixFiles('old', '1.0.0'), ...prefixFiles('new', '2.0.0')]);
  const apps = {
    'apps/kustomization.yaml': { resources: ['a.yaml'] },
    'apps/a.yaml': toYaml(buildWidget({ size: 1, depth: 1 })),
  };
  return 'clusters/old/Chart.yaml' in files ? files : { ...files, ...apps };
}

test.for(Object.keys(INSTALLERS))('two clusters get their two versions of an operator from %s', async (installer) => {
  const [home, { hosts, env: local }] = [createHelmHome(buildChartFiles), createOfflineEnvironment()];
  const env = { ...home.env, ...local };
  const files = buildTwoClusters(await INSTALLERS[installer](home, hosts));
  const result = await validateDirectory(createTestDirectory(files), FLAGS, env);
  expect(result).toMatchObject({ findings: [{ path: 'spec.depth', roots: ['clusters/old'] }], problems: [] });
  expect(result.stderr).toMatch(/^Fetching /m);

  for (const name of ['old', 'new']) {
    const site = createProject([{ name, gitops: `clusters/${name}` }], files);
    expect([(await site.run([], { env })).code, getIndexKinds(site.readIndex())]).toEqual([0, ['Widget']]);
    expect(site.readFiles()[`standalone/${GROUP}/widget_v1.json`].includes('depth')).toBe(name === 'new');
  }
});

test('--offline takes a chart from the cache, and neither it nor a run without --fetch sends a request', async () => {
  const home = createHelmHome(buildChartFiles);
  const env = { ...home.env, ...createOfflineEnvironment().env };
  const { url, requests } = await startChartRepository(home);
  const directory = createTestDirectory(
    buildTwoClusters((version) =>
      buildOperatorFiles(
        buildFluxSource('HelmRepository', 'a', { url }),
        buildRelease('HelmRepository', { chart: 'widgets', version }),
      ),
    ),
  );
  const { code } = await validateDirectory(directory, [], env);
  const downloads = Object.keys(readFileTree(env.XDG_CACHE_HOME)).filter((path) => !path.includes('/renders/'));
  expect([code, requests, downloads]).toEqual([0, [], []]);
  const first = await validateDirectory(directory, FLAGS, env);
  requests.length = 0;
  expect([(await validateDirectory(directory, OFFLINE_FLAGS, env)).findings, requests]).toEqual([first.findings, []]);
});

/** Serves the chart, and returns a function that validates a release of its version 1.0.0. */
async function createChartScenario() {
  const home = createHelmHome(buildChartFiles);
  const env = { ...home.env, ...createOfflineEnvironment().env };
  const charts = await home.pack(createTestDirectory(), VERSIONS);
  await home.helm('repo', 'index', charts);
  const statuses = [];
  const serveFile = createStaticHandler(charts);
  const server = await startTestServer((request, response) =>
    statuses.length > 0 ? response.writeHead(statuses.shift()).end() : serveFile(request, response),
  );
  const directory = createTestDirectory({
    'kustomization.yaml': {
      helmCharts: [{ name: 'widgets', repo: server.url, version: '1.0.0', valuesInline: values }],
    },
  });
  const validate = (flags = FLAGS) => validateDirectory(directory, flags, env);
  return { ...server, home, charts, statuses, validate, archive: join(charts, 'widgets-1.0.0.tgz') };
}

test('an HTML page or a truncated archive is not stored as a chart', async () => {
  const { archive, validate } = await createChartScenario();
  const bytes = readFileSync(archive);
  for (const content of ['<html></html>', bytes.subarray(0, bytes.length - 50)]) {
    writeFileSync(archive, content);
    expect((await validate()).messages).toEqual([expect.stringContaining('not a valid chart archive')]);
  }
  expect((await validate(OFFLINE_FLAGS)).messages).toEqual([expect.stringContaining('is not in the cache')]);
});

test('a deleted chart version is a problem with a warm cache, whether or not the index lists it', async () => {
  const { archive, charts, home, validate } = await createChartScenario();
  expect((await validate()).problems).toEqual([]);
  rmSync(archive);
  expect((await validate()).messages).toEqual([expect.stringContaining('404')]);
  await home.helm('repo', 'index', charts);
  expect((await validate()).messages).toEqual([expect.stringContaining('no version in 1.0.0')]);
});

test("a chart server's 503 is retried, and the cache substitutes for one that is down", async () => {
  const { close, statuses, validate } = await createChartScenario();
  statuses.push(503);
  expect((await validate()).problems).toEqual([]);
  close();
  expect(await validate()).toMatchObject({ problems: [], notes: [expect.stringContaining('taken from the cache')] });
});

test('--offline requests neither a URL in values.schema.json nor one in .schemacat.yaml', async () => {
  const { url, requests } = await startTestServer((_, response) => response.end('{}'));
  const directory = createTestDirectory({
    ...buildChartFiles('1.0.0'),
    'values.schema.json': JSON.stringify({ $ref: `${url}/schema.json` }),
    '.schemacat.yaml': { catalog: `${url}/catalog` },
  });
  const { messages } = await validateDirectory(directory, OFFLINE_FLAGS, createOfflineEnvironment().env);
  expect(messages.filter((message) => message.includes('use --fetch'))).toHaveLength(2);
  expect(requests).toEqual([]);
});

test('the rest comes from Kubernetes and the public list, and the run says at which versions', async () => {
  const { hosts, env } = createOfflineEnvironment();
  const swagger = (version, pullPolicies) => ({
    'api/openapi-spec/swagger.json': createPodSwagger({ version, pullPolicies }),
  });
  commitFiles(join(hosts, 'github.com/kubernetes/kubernetes'), swagger('v1.33.2', ['Always']), 'v1.33.2');
  commitFiles(join(hosts, 'github.com/kubernetes/kubernetes'), swagger('v1.34.0', ['Always', 'Never']), 'v1.34.0');
  commitFiles(
    join(hosts, 'github.com/aws-controllers-k8s/s3-controller'),
    { 'config/crd/bases/a.yaml': buildCrd('Bucket', { group: 's3.services.k8s.aws' }) },
    'v1.2.3',
  );
  const directory = createTestDirectory({
    'pod.yaml': createPod({ containers: [{ name: 'a', image: 'a', imagePullPolicy: 'Never' }] }),
    'bucket.yaml': {
      apiVersion: 's3.services.k8s.aws/v1',
      kind: 'Bucket',
      metadata: { name: 'a' },
      spec: { size: 'big' },
    },
  });
  expect(await validateDirectory(directory, ['--fetch'], env)).toMatchObject({
    findings: [{ file: 'bucket.yaml', code: 'type' }],
    notes: [
      expect.stringMatching(/^Bucket: judged by ack-s3 v1.2.3/),
      expect.stringMatching(/^Pod: judged by kubernetes v1.34.0/),
    ],
  });
  expect(await validateDirectory(directory, ['--fetch', '--kubernetes=1.33'], env)).toMatchObject({
    findings: [{ file: 'bucket.yaml' }, { file: 'pod.yaml', code: 'value' }],
    notes: [expect.stringMatching(/^Bucket/)],
  });
});
