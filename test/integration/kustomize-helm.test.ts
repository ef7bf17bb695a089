import { expect, test } from 'vitest';
import { createTestDirectory } from '../support/files.ts';
import {
  buildConfigMap,
  buildEchoChart,
  indexObjects,
  parseObjects,
  readOutput,
  renderDirectory,
} from '../support/render.ts';
import { buildFluxKustomization, buildWidgetCrd, toYaml, validateFiles } from '../support/repository.ts';

const buildHook = (hook) => buildConfigMap(hook, {}, { annotations: { 'helm.sh/hook': hook } });

const FILES = {
  ...buildEchoChart(
    'charts/web',
    { a: 'chart', b: 'chart', c: 'chart', nested: { a: 'chart' } },
    {
      'crds/widget.yaml': toYaml(buildWidgetCrd()),
      'templates/hooks.yaml': toYaml(...['test', 'pre-install'].map(buildHook)),
    },
  ),
  'file.yaml': 'a: file\nb: file\nnested: {a: file, b: file}',
  'additional.yaml': 'b: additional',
};
const valuesInline = { a: 'inline', d: 'inline', nested: { a: null } };
const generator = {
  apiVersion: 'builtin',
  kind: 'HelmChartInflationGenerator',
  metadata: { name: 'web' },
  name: 'web',
};
const buildEntry = (settings) => ({ 'kustomization.yaml': { helmCharts: [{ name: 'web', ...settings }] } });

test.for([
  ['no settings', buildEntry({})],
  ['override', buildEntry({ valuesFile: 'file.yaml', valuesInline, additionalValuesFiles: ['additional.yaml'] })],
  ['merge', buildEntry({ valuesFile: 'file.yaml', valuesInline, valuesMerge: 'merge' })],
  ["merge with the chart's values", buildEntry({ valuesInline, valuesMerge: 'merge' })],
  ['replace', buildEntry({ valuesFile: 'file.yaml', valuesInline, valuesMerge: 'replace' })],
  ['replace with no valuesInline', buildEntry({ valuesFile: 'file.yaml', valuesMerge: 'replace' })],
  ['includeCRDs and skipTests', buildEntry({ includeCRDs: true, skipTests: true, namespace: 'web', releaseName: 'a' })],
  ['skipHooks and nameTemplate', buildEntry({ skipHooks: true, nameTemplate: 'a' })],
  [
    'the deprecated field',
    { 'kustomization.yaml': { helmChartInflationGenerator: [{ chartName: 'web', values: 'file.yaml' }] } },
  ],
  [
    'a generator beside another',
    {
      'kustomization.yaml': { generators: ['generators.yaml'] },
      'generators.yaml': toYaml(
        { ...generator, valuesFile: 'file.yaml' },
        { apiVersion: 'builtin', kind: 'ConfigMapGenerator', metadata: { name: 'a' }, literals: ['a=b'] },
      ),
    },
  ],
  ['an inline generator', { 'kustomization.yaml': { generators: [toYaml({ ...generator, valuesInline })] } }],
])('render equals kustomize build --enable-helm for %s', async ([, files]) => {
  const directory = createTestDirectory({ ...FILES, ...files });
  const expected = indexObjects(parseObjects(await readOutput('kustomize', ['build', '--enable-helm', directory])));
  expect(await renderDirectory(directory)).toEqual({ objects: expected, problems: [], unchecked: [] });
});

test("a chart in a base is rendered for each overlay's namespace", async () => {
  const directory = createTestDirectory({
    ...buildEchoChart('base/charts/web'),
    'base/kustomization.yaml': { helmCharts: [{ name: 'web' }] },
    'kustomization.yaml': { resources: ['a', 'b'] },
    'a/kustomization.yaml': { resources: ['../base'], namespace: 'a', namePrefix: 'a-' },
    'b/kustomization.yaml': { resources: ['../base'], namespace: 'b', namePrefix: 'b-' },
  });
  const listData = (objects) => Object.values(objects).map(({ data }) => data);
  const expected = parseObjects(await readOutput('kustomize', ['build', '--enable-helm', directory]));
  expect(listData((await renderDirectory(directory)).objects)).toEqual(listData(expected));
});

test('under Flux, helmCharts is a problem', async () => {
  const { messages } = await validateFiles({
    ...buildEchoChart('app/charts/web'),
    'app/kustomization.yaml': { helmCharts: [{ name: 'web' }] },
    'cluster.yaml': toYaml(buildFluxKustomization('app', { path: './app' })),
  });
  expect(messages).toEqual([expect.stringContaining('use a HelmRelease')]);
});
