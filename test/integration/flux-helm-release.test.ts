import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { createKubeconfig } from '../support/api-server.ts';
import { createTestDirectory, writeFiles } from '../support/files.ts';
import {
  buildConfigMap,
  buildEchoChart,
  indexObjects,
  parseObjects,
  readOutput,
  renderDirectory,
} from '../support/render.ts';
import {
  buildFluxKustomization,
  buildFluxSource,
  buildHelmRelease,
  buildWidget,
  buildWidgetCrd,
  toYaml,
  validateFiles,
} from '../support/repository.ts';

function buildRelease(spec = {}, chartSpec = {}) {
  const chart = { spec: { chart: './web', sourceRef: { kind: 'GitRepository', name: 'flux-system' }, ...chartSpec } };
  return { ...buildHelmRelease('web', { ...spec, chart }), metadata: { name: 'web', namespace: 'default' } };
}

/** Returns the manifest that `helm install` would apply to the test API server. */
async function installWithHelm(cwd, flags) {
  const home = createTestDirectory({ kubeconfig: createKubeconfig(inject('apiServer'), 'test') });
  const clusterFlags = [`--kubeconfig=${join(home, 'kubeconfig')}`, '--kube-context=test', '--namespace=default'];
  const args = ['install', 'web', './web', '--dry-run=server', '--output=json', ...clusterFlags, ...flags];
  const env = { HELM_CONFIG_HOME: home, HELM_CACHE_HOME: home };
  return JSON.parse(await readOutput('helm', args, { cwd, env })).manifest;
}

const renderObjects = async (files) => (await renderDirectory(createTestDirectory(files))).objects;

describe('render equals helm install', () => {
  test('for valuesFrom, in which a targetPath overrides values, and values overrides the rest', async () => {
    const targets = [
      ['first', 'target', '--set'],
      ['list[1].name', 'TRUE', '--set'],
      ['a\\.b.c', '{1,x\\,y,007}', '--set'],
      ['pair', '1,other=null', '--set'],
      ['count', '1000000', '--set'],
      ['quoted', '"12"', '--set-string', '12'],
      ['literal', '{"a": 1,\\}', '--set-literal'],
    ];
    const data = { 'values.yaml': 'first: map\nsecond: map\nthird: map\nlist: [{name: a}]' };
    const valuesFrom = [
      ...targets.map(([targetPath, , flag], index) => ({
        valuesKey: String(index),
        targetPath,
        literal: flag === '--set-literal',
      })),
      {},
      { valuesKey: 'absent', optional: true },
      { name: 'absent', optional: true },
    ].map((entry) => ({ kind: 'ConfigMap', name: 'settings', ...entry }));
    const values = { first: 'inline', second: 'inline' };
    const settings = buildConfigMap('settings', { ...data, ...targets.map(([, text]) => text) });
    const directory = createTestDirectory({
      ...buildEchoChart(
        'web',
        { other: 1 },
        { 'templates/count.yaml': toYaml(buildConfigMap('count', { count: '{{ .Values.count }}' })) },
      ),
      'cluster.yaml': toYaml(buildRelease({ valuesFrom, values }), settings),
    });
    const valuesDirectory = createTestDirectory({ from: data['values.yaml'], inline: values });
    const manifest = await installWithHelm(directory, [
      ...['from', 'inline'].map((name) => `--values=${join(valuesDirectory, name)}`),
      ...targets.map(([path, text, flag, unquoted = text]) => `${flag}=${path}=${unquoted}`),
    ]);
    expect(await renderDirectory(directory)).toEqual({
      objects: indexObjects(parseObjects(manifest)),
      problems: [],
      unchecked: [],
    });
  });

  test('followed by kustomize, for postRenderers and commonMetadata', async () => {
    const patches = [{ target: { kind: 'ConfigMap' }, patch: toYaml([{ op: 'remove', path: '/data/values' }]) }];
    const images = [{ name: 'web', newTag: '2' }];
    const pod = {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'a' },
      spec: { containers: [{ name: 'a', image: 'web' }] },
    };
    const postRenderers = [{ kustomize: { patches } }, { kustomize: { images } }];
    const directory = createTestDirectory({
      ...buildEchoChart('web', {}, { 'templates/pod.yaml': toYaml(pod) }),
      'cluster.yaml': toYaml(buildRelease({ postRenderers, commonMetadata: { labels: { team: 'a' } } })),
    });
    const build = createTestDirectory({
      'helm.yaml': await installWithHelm(directory, []),
      'kustomization.yaml': { resources: ['helm.yaml'], patches, images, labels: [{ pairs: { team: 'a' } }] },
    });
    const expected = indexObjects(parseObjects(await readOutput('kustomize', ['build', build])));
    expect((await renderDirectory(directory)).objects).toEqual(expected);
  });
});

test('a value for a targetPath that helm --set cannot parse is a problem that does not quote it', async () => {
  const valuesFrom = [{ kind: 'Secret', name: 'a', valuesKey: 'a', targetPath: 'password' }];
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, stringData: { a: 'hunter2,hunter3' } };
  const result = await validateFiles({
    ...buildEchoChart('web'),
    'cluster.yaml': toYaml(buildRelease({ valuesFrom }), secret),
  });
  expect(result.messages).toEqual([expect.stringContaining('literal: true')]);
  expect(JSON.stringify(result)).not.toContain('hunter');
});

test.for(['directory', 'archive'])("valuesFiles replace the values.yaml of a chart's %s", async (form) => {
  const template = toYaml(buildConfigMap('version', { version: '{{ .Chart.Version }}' }));
  const directory = createTestDirectory({
    ...buildEchoChart('web', { a: 1 }, { 'templates/version.yaml': template }),
    'prod.yaml': 'b: 2',
  });
  if (form === 'archive') {
    await readOutput('helm', ['package', 'web'], { cwd: directory });
    rmSync(join(directory, 'web'), { recursive: true });
  }
  const chart = form === 'archive' ? './web-1.0.0.tgz' : './web';
  const chartSpec = { chart, valuesFiles: ['prod.yaml', 'absent.yaml'], ignoreMissingValuesFiles: true };
  const { objects } = await renderDirectory(
    writeFiles(directory, { 'cluster.yaml': toYaml(buildRelease({}, chartSpec)) }),
  );
  expect([objects['ConfigMap/echo'].data.values, objects['ConfigMap/version'].data.version]).toEqual([
    '{"b":2}',
    '1.0.0+1',
  ]);
});

test.for([
  [[], []],
  [[{ from: '@repository/prod.yaml', to: '@artifact/chart/values.yaml', strategy: 'Merge' }], ['unsupported-field']],
])('the chart of an ArtifactGenerator, with the copies %j, is rendered with %j', async ([copies, expectedCodes]) => {
  const generator = buildFluxSource('ArtifactGenerator', 'charts', {
    sources: [{ alias: 'repository', kind: 'GitRepository', name: 'flux-system' }],
    artifacts: [{ name: 'web', copy: [{ from: '@repository/web/**', to: '@artifact/chart/' }, ...copies] }],
  });
  const release = buildHelmRelease('copied', { chartRef: { kind: 'ExternalArtifact', name: 'web' } });
  const files = { ...buildEchoChart('web'), 'cluster.yaml': toYaml(generator, release) };
  const { objects, unchecked } = await renderDirectory(createTestDirectory(files));
  expect(objects['ConfigMap/echo'].data.release).toBe('default/copied');
  expect(unchecked.map(({ code }) => code)).toEqual(expectedCodes);
});

test("a release name and a namespace that have a Secret's value are not passed to helm", async () => {
  const postBuild = { substituteFrom: [{ kind: 'Secret', name: 'a' }] };
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, stringData: { NAME: 'hunter2' } };
  const objects = await renderObjects({
    ...buildEchoChart('web'),
    'cluster.yaml': toYaml(buildFluxKustomization('apps', { path: './apps', postBuild }), secret),
    'apps/release.yaml': toYaml(buildRelease({ targetNamespace: `$\{NAME}` })),
  });
  expect(objects['ConfigMap/echo'].data.release).toMatch(/^\$\{namespace\}\/\$\{releaseName\}$/);
});

test("a release keeps a name that only happens to be among a Secret's values", async () => {
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'a' },
    stringData: { 'values.yaml': 'user: grafana' },
  };
  const release = buildRelease({ releaseName: 'grafana', valuesFrom: [{ kind: 'Secret', name: 'a' }] });
  const objects = await renderObjects({ ...buildEchoChart('web'), 'cluster.yaml': toYaml(release, secret) });
  expect(objects['ConfigMap/echo'].data.release).toBe('default/***');
});

test.for([
  ['HelmRepository', buildRelease({}, { chart: 'web', sourceRef: { kind: 'HelmRepository', name: 'a' } })],
  ['GitRepository', buildFluxKustomization('b', { path: './b', sourceRef: { kind: 'GitRepository', name: 'a' } })],
])("a %s whose URL has a Secret's value is not passed to a program", async ([kind, deployer]) => {
  const postBuild = { substituteFrom: [{ kind: 'Secret', name: 'a' }] };
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, stringData: { NAME: 'hunter2' } };
  const result = await validateFiles({
    'cluster.yaml': toYaml(buildFluxKustomization('apps', { path: './apps', postBuild }), secret),
    'apps/a.yaml': toYaml(deployer, buildFluxSource(kind, 'a', { url: `https://example.invalid/$\{NAME}` })),
  });
  expect(result.unchecked).toMatchObject([{ message: expect.stringContaining("has a Secret's value") }]);
  expect(JSON.stringify(result)).not.toContain('hunter2');
});

test('a release that names no chart is unchecked', async () => {
  expect((await validateFiles({ 'a.yaml': toYaml(buildHelmRelease('web', { values: {} })) })).unchecked).toMatchObject([
    { code: 'missing-source', message: expect.stringContaining('names no chart') },
  ]);
});

test("a violation of a subchart's schema is located in the values of that subchart", async () => {
  const { locations } = await validateFiles({
    ...buildEchoChart('web'),
    'web/charts/cache/Chart.yaml': toYaml({ apiVersion: 'v2', name: 'cache', version: '1.0.0' }),
    'web/charts/cache/values.schema.json': { properties: { size: { maximum: 9 } } },
    'cluster.yaml': toYaml(buildRelease({ values: { size: 10, cache: { size: 10 } } })),
  });
  expect(locations).toEqual(['cluster.yaml:10 values.cache.size']);
});

describe('crds/ and hooks', () => {
  const buildHook = (hook) => buildConfigMap(hook, {}, { annotations: { 'helm.sh/hook': hook } });
  const chart = buildEchoChart(
    'web',
    {},
    {
      'crds/widget.yaml': toYaml(buildWidgetCrd()),
      'templates/echo.yaml': toYaml(...['test', 'pre-install'].map(buildHook)),
    },
  );

  test.for([
    [{}, 'CustomResourceDefinition pre-install'],
    [{ install: { crds: 'Skip', disableHooks: true }, test: { enable: true } }, 'test'],
    [{ install: { crds: 'Skip' }, test: { enable: true, filters: [{ name: 'test', exclude: true }] } }, 'pre-install'],
    [{ install: { crds: 'Skip', disableHooks: true }, upgrade: { crds: 'Create' } }, 'CustomResourceDefinition'],
  ])('%j deploys: %s', async ([spec, expected]) => {
    const objects = await renderObjects({ ...chart, 'cluster.yaml': toYaml(buildRelease(spec)) });
    const names = Object.values(objects).map(({ kind, metadata }) => (kind === 'ConfigMap' ? metadata.name : kind));
    expect(names.sort().join(' ')).toBe(expected);
  });

  test.for([
    ['combined', ['ConfigMap/pre-install']],
    ['nohooks', []],
  ])('with the postRenderStrategy %s, a post-renderer changes %j', async ([postRenderStrategy, expected]) => {
    const postRenderers = [
      { kustomize: { patches: [{ target: { name: '.*' }, patch: '- {op: add, path: /patched, value: 1}' }] } },
    ];
    const objects = await renderObjects({
      ...chart,
      'cluster.yaml': toYaml(buildRelease({ postRenderStrategy, postRenderers })),
    });
    expect(Object.keys(objects).filter((key) => objects[key].patched)).toEqual(expected);
  });
});

describe('findings', () => {
  const buildChart = (spec, values = {}) =>
    buildEchoChart('web', values, { 'templates/echo.yaml': toYaml(buildWidget(null)).replace(' null', `\n${spec}`) });

  test('a duplicate key, which kustomize rejects, fails the release', async () => {
    const chart = buildChart('  size: 1\n  size: 2');
    const build = createTestDirectory({
      'a.yaml': chart['web/templates/echo.yaml'],
      'kustomization.yaml': 'resources: [a.yaml]',
    });
    await expect(readOutput('kustomize', ['build', build])).rejects.toThrow('already defined');
    const { findings } = await validateFiles({ ...chart, 'cluster.yaml': toYaml(buildRelease()) });
    expect(findings).toMatchObject([{ code: 'duplicate', path: 'spec.size' }]);
  });

  test.for([
    ['computes with it', '  size: {{ add (int .Values.size) 20 }}\n  color: 1', { findings: [{ path: 'spec.color' }] }],
    [
      'fails on its type',
      '  size: {{ if gt .Values.size 1.0 }}1{{ end }}',
      { unchecked: [{ code: 'missing-values' }] },
    ],
  ])('ciphertext in values is unknown to a template that %s', async ([, spec, expected]) => {
    const size = 'ENC[AES256_GCM,data:Mg==,iv:a,tag:b,type:int]';
    const release = { ...buildRelease({ values: { size } }), sops: { mac: size } };
    const result = await validateFiles({ ...buildChart(spec), 'cluster.yaml': toYaml(release) });
    expect(result).toMatchObject({ findings: [], problems: [], ...expected });
  });

  test.for([
    ['a reference', '  size: {{ .Values.limits.max }}', 'cluster.yaml:10 spec.size'],
    ['with', '  {{- with .Values.limits }}\n  size: {{ .max | default 1 }}\n  {{- end }}', 'cluster.yaml:10 spec.size'],
    ['index', '  size: {{ index .Values "limits" "max" }}', 'cluster.yaml:10 spec.size'],
    ['a default of the chart', '  size: {{ .Values.fallback }}', 'web/values.yaml:1 spec.size'],
    ['a literal', '  size: 10', 'web/templates/echo.yaml:6 spec.size'],
    ['a misspelt key', '  size: 1\n  colour: {{ .Values.limits.max }}', 'web/templates/echo.yaml:7 spec.colour'],
  ])('a fault from %s is located where it was written', async ([, spec, expected]) => {
    const release = buildRelease({ values: { size: 10, limits: { max: 10 } } });
    const { locations, findings } = await validateFiles({
      ...buildChart(spec, { fallback: 10 }),
      'cluster.yaml': toYaml(release),
    });
    expect(locations).toEqual([expected]);
    expect(findings[0].file + findings[0].message).toContain('web/templates/echo.yaml');
  });

  test('a fault in a values file that a configMapGenerator reads is located in that file', async () => {
    const { locations } = await validateFiles({
      ...buildChart('  size: {{ .Values.size }}'),
      'app/kustomization.yaml': toYaml({
        resources: ['release.yaml'],
        configMapGenerator: [{ name: 'a', files: ['values.yaml=prod.yaml'], options: { disableNameSuffixHash: true } }],
      }),
      'app/release.yaml': toYaml(buildRelease({ valuesFrom: [{ kind: 'ConfigMap', name: 'a' }] })),
      'app/prod.yaml': 'other: 1\nsize: 10\n',
    });
    expect(locations).toEqual(['app/prod.yaml:2 spec.size']);
  });

  test("a subchart is found by its name or alias, whatever its directory's name", async () => {
    const dependencies = [{ name: 'cache', alias: 'store', version: '1.0.0', repository: 'https://example.invalid' }];
    const { locations, unchecked } = await validateFiles({
      ...buildEchoChart('web'),
      'web/Chart.yaml': toYaml({ apiVersion: 'v2', name: 'web', version: '1.0.0', dependencies }),
      'web/charts/vendored/Chart.yaml': toYaml({ apiVersion: 'v2', name: 'cache', version: '1.0.0' }),
      'web/charts/vendored/values.yaml': 'size: 1\ncolor: 2',
      'web/charts/vendored/templates/a.yaml': buildChart('  size: {{ .Values.size }}\n  color: {{ .Values.color }}')[
        'web/templates/echo.yaml'
      ],
      'cluster.yaml': toYaml(buildRelease({ values: { size: 10, store: { size: 10 } } })),
    });
    expect([locations, unchecked]).toEqual([
      ['cluster.yaml:10 spec.size', 'web/charts/vendored/values.yaml:2 spec.color'],
      [],
    ]);
  });
});
