import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { buildCrd, bundleDocuments, GROUP } from '../support/crds.ts';
import { createTestDirectory } from '../support/files.ts';
import { createHelmHome, pushChart, startRegistry } from '../support/helm.ts';
import { commitFiles, runCli } from '../support/programs.ts';
import { createStaticHandler, startTestServer } from '../support/server.ts';

const EXPECTED_SETTINGS = { values: { crds: { enabled: true } }, groups: [GROUP] };

const createChartFiles = (version, prefix = '', name = 'widgets') => ({
  [`${prefix}Chart.yaml`]: { apiVersion: 'v2', name, version },
  [`${prefix}values.yaml`]: { crds: { enabled: false, keep: false }, metrics: { enabled: false } },
  [`${prefix}templates/crd.yaml`]: `{{- if .Values.crds.enabled }}\n${bundleDocuments(buildCrd())}\n{{- end }}\n`,
  [`${prefix}charts/certificates/Chart.yaml`]: { apiVersion: 'v2', name: 'certificates', version: '1.0.0' },
  [`${prefix}charts/certificates/crds/a.yaml`]: buildCrd('Certificate', { group: 'cert-manager.io' }),
});

async function addEntry(args, env, cwd = createTestDirectory()) {
  const { code, stdout, stderr } = await runCli(['add', ...args], { cwd, env });
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining('The entry builds 1 schema') });
  return parse(stdout)[0];
}

test('a chart of a Helm repository gets the values that render its CRDs, and not the groups of its subcharts', async () => {
  const { env, helm, pack } = createHelmHome(createChartFiles);
  const directory = await pack(createTestDirectory(), ['1.0.0']);
  await helm('repo', 'index', directory);
  const { url } = await startTestServer(createStaticHandler(directory, '/charts'));
  const expected = { name: 'widgets', helm: `${url}/charts`, chart: 'widgets', ...EXPECTED_SETTINGS };
  expect(await addEntry([`${url}/charts/`], env)).toEqual(expected);

  await helm('package', createTestDirectory(createChartFiles('1.0.0', '', 'gadgets')), '--destination', directory);
  await helm('repo', 'index', directory);
  expect(await addEntry([`${url}/charts/widgets`], env)).toEqual(expected);
  expect(await addEntry([`${url}/charts`, '--chart', 'widgets'], env)).toEqual(expected);
  expect(await runCli(['add', `${url}/charts`], { cwd: createTestDirectory(), env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--chart: gadgets, widgets'),
  });
});

test('a chart in an OCI registry is added', async () => {
  const home = createHelmHome(createChartFiles);
  const { host } = await startRegistry();
  await pushChart(home, host, ['1.0.0']);
  const helm = `oci://${host}/charts/widgets`;
  expect(await addEntry([helm], home.env)).toEqual({ name: 'widgets', helm, ...EXPECTED_SETTINGS });
});

test('a git repository whose CRDs are templates is read through its chart', async () => {
  const cwd = createTestDirectory();
  commitFiles(join(cwd, 'widgets'), createChartFiles('1.0.0', 'charts/widgets/'), 'widgets-1.0.0');
  expect(await addEntry(['./widgets'], {}, cwd)).toEqual({
    name: 'widgets',
    git: './widgets',
    tags: 'widgets-[0-9]*',
    paths: ['charts/widgets'],
    ...EXPECTED_SETTINGS,
  });
});
