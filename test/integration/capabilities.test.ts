/** Compares the `.Capabilities` that a chart gets with those of `helm install` on the real API server. */

import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { listServedApis } from '../../src/core/kubernetes/served-apis.ts';
import { createApiClient, createKubeconfig } from '../support/api-server.ts';
import { buildCrd, GROUP } from '../support/crds.ts';
import { createTestDirectory } from '../support/files.ts';
import { buildEchoChart, parseObjects, readOutput, renderDirectory } from '../support/render.ts';
import { buildFluxKustomization, buildHelmRelease, toYaml } from '../support/repository.ts';

const access = inject('apiServer');

const printData = (name, data) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  ${data.join('\n  ')}\n`;

const printCapabilities = (name) =>
  printData(name, [
    'apis: {{ .Capabilities.APIVersions | sortAlpha | uniq | join " " }}',
    'has: "{{ tpl "{{ .Capabilities.APIVersions.Has .Values.api }}" . }}"',
    'found: "{{ lookup "v1" "Secret" "default" "absent" }}"',
    ...['', '.Version', '.GitVersion', '.Minor', '.String'].map(
      (field, index) => `version${index}: "{{ .Capabilities.KubeVersion${field} }}"`,
    ),
  ]);

test('a chart and its subcharts see exactly the APIs and the version of the release', async () => {
  const cwd = createTestDirectory({
    ...buildEchoChart('chart', { api: 'policy/v1beta1' }, { 'templates/echo.yaml': printCapabilities('top') }),
    ...buildEchoChart(
      'chart/charts/web',
      { api: 'apps/v1/Deployment' },
      { 'templates/echo.yaml': printCapabilities('sub') },
    ),
  });
  const home = createTestDirectory({ kubeconfig: { ...createKubeconfig(access, 'test'), 'current-context': 'test' } });
  const args = [
    `--kubeconfig=${join(home, 'kubeconfig')}`,
    'install',
    '--dry-run=server',
    '--output=json',
    'a',
    './chart',
  ];
  const { manifest } = JSON.parse(await readOutput('helm', args, { cwd, env: { KUBECACHEDIR: home } }));
  const { gitVersion, minor } = (await createApiClient(access).request('/version')).body;
  const { objects } = await renderDirectory(cwd, [`--kubernetes=1.${minor}`]);
  const expected = parseObjects(manifest.replaceAll(gitVersion, `v1.${minor}.0`));
  expect(expected).toHaveLength(2);
  for (const { metadata, data } of expected) {
    // Other tests install CRDs.
    const apis = data.apis.split(' ').filter((api) => !api.includes('example.com'));
    expect(objects[`ConfigMap/${metadata.name}`].data).toEqual({ ...data, apis: apis.join(' ') });
  }
});

test('an API is served from its first release to its last', () => {
  const listReleases = (api) => [30, 31, 32, 33].filter((release) => listServedApis(release).includes(api));
  expect(listReleases('flowcontrol.apiserver.k8s.io/v1beta3')).toEqual([30, 31]);
  expect(listReleases('networking.k8s.io/v1/ServiceCIDR')).toEqual([33]);
});

const printCheck = (name) => printData(name, [`has: "{{ .Capabilities.APIVersions.Has "${GROUP}/v1/Widget" }}"`]);

test.for([
  ['crds/a.yaml', 'true'],
  ['templates/a.yaml', 'false'],
])("a chart's own %s gives it the API: %s", async ([path, expected]) => {
  const files = buildEchoChart('chart', {}, { [path]: buildCrd(), 'templates/echo.yaml': printCheck('own') });
  expect((await renderDirectory(createTestDirectory(files))).objects['ConfigMap/own'].data.has).toBe(expected);
});

test('a chart sees the CRDs that another release installs in its cluster, and not in another', async () => {
  const buildRelease = (name, spec) =>
    buildHelmRelease(name, {
      chart: { spec: { chart: `charts/${name}`, sourceRef: { kind: 'GitRepository', name: 'flux-system' } } },
      ...spec,
    });
  const remote = { kubeConfig: { secretRef: { name: 'remote' } } };
  const { objects } = await renderDirectory(
    createTestDirectory({
      'sync.yaml': buildFluxKustomization('apps', { path: 'apps' }),
      'apps/a.yaml': toYaml(buildRelease('local'), buildRelease('remote', remote), buildRelease('operator')),
      ...buildEchoChart('charts/operator', {}, { 'templates/echo.yaml': buildCrd() }),
      ...buildEchoChart('charts/local', {}, { 'templates/echo.yaml': printCheck('local') }),
      ...buildEchoChart('charts/remote', {}, { 'templates/echo.yaml': printCheck('remote') }),
    }),
  );
  expect(['local', 'remote'].map((name) => objects[`ConfigMap/${name}`].data.has)).toEqual(['true', 'false']);
});
