// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Flux's variables

import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { buildCrd, defineObject, defineRules, GROUP, integer } from '../support/crds.ts';
import { createTestDirectory, readFileTree, writeFiles } from '../support/files.ts';
import { createPod, createPodSwagger } from '../support/kubernetes.ts';
import { commitFiles } from '../support/programs.ts';
import {
  buildApplication,
  buildFluxKustomization,
  buildHelmRelease,
  buildWidget,
  buildWidgetCrd,
  toYaml,
  validateDirectory,
  validateFiles,
} from '../support/repository.ts';
import { startTestServer } from '../support/server.ts';

const buildOverlays = (base, patch) => ({
  'base/kustomization.yaml': toYaml({ resources: ['widget.yaml'] }),
  'base/widget.yaml': toYaml(buildWidget(base)),
  'prod/kustomization.yaml': toYaml({ namePrefix: 'prod-', resources: ['../base'], patches: [{ path: 'more.yaml' }] }),
  'prod/more.yaml': toYaml(buildWidget(patch)),
  'test/kustomization.yaml': toYaml({ resources: ['../base'], patches: [{ path: 'more.yaml' }] }),
  'test/more.yaml': toYaml(buildWidget({ size: 1 })),
});

const buildChart = (spec, values = {}) => ({
  'web/Chart.yaml': toYaml({ apiVersion: 'v2', name: 'web', version: '1.0.0' }),
  'web/values.yaml': toYaml(values),
  'web/templates/widget.yaml': `apiVersion: ${GROUP}/v1\nkind: Widget\nmetadata:\n  name: {{ .Release.Name }}\nspec:\n${spec}\n`,
});

describe('kustomize', () => {
  test('a base that needs its overlay, and a patch, are not judged alone, and nothing is written', async () => {
    const directory = createTestDirectory({
      'crd.yaml': buildWidgetCrd(),
      ...buildOverlays({ color: 'red' }, { size: 2 }),
    });
    const before = readFileTree(directory);
    expect(await validateDirectory(directory)).toMatchObject({ code: 0, counts: { valid: 3 } });
    expect(readFileTree(directory)).toEqual(before);
    expect((await validateDirectory(directory, ['--no-render'])).locations).toEqual(['base/widget.yaml:5 spec.size']);
  });

  test('a fault in a base is one finding there, with each root that has it', async () => {
    const { findings } = await validateFiles(buildOverlays({ colour: 'red' }, { size: 2 }));
    expect(findings).toMatchObject([{ file: 'base/widget.yaml', line: 6, roots: ['prod', 'test'] }]);
  });

  test('a fault in a patch is found in the patch', async () => {
    const { findings } = await validateFiles(buildOverlays({ size: 1 }, { color: 'red', size: 10 }));
    expect(findings).toMatchObject([{ file: 'prod/more.yaml', line: 7, path: 'spec.size', roots: ['prod'] }]);
  });

  test.for([
    ['merge', toYaml(buildWidget({ size: 10 })), 13],
    ['JSON', '- op: replace\n  path: /spec/size\n  value: 10\n', 10],
  ])('a fault in an inline %s patch is found on its line', async ([, patch, line]) => {
    const kustomization = toYaml({
      resources: ['a.yaml'],
      namespace: 'web',
      patches: [{ target: { kind: 'Widget' }, patch }],
    });
    const { locations } = await validateFiles({
      'app/a.yaml': toYaml(buildWidget({ size: 1 })),
      'app/kustomization.yaml': kustomization,
    });
    expect(locations).toEqual([`app/kustomization.yaml:${line} spec.size`]);
  });

  test('a manifest that no root includes is not-deployed, and only its missing fields are unconfirmed', async () => {
    const { locations, warnings, counts } = await validateFiles({
      ...buildOverlays({ size: 1 }, { size: 2 }),
      'prod/forgotten.yaml': toYaml(buildWidget({ size: 10 }, 'b')),
      'test/kustomization.yaml': 'resources: [../base]\n# patches:\n#   - path: more.yaml\n',
      'test/more.yaml': toYaml(buildWidget({ color: 'red' })),
      'patches/standalone.yaml': toYaml(buildWidget({ color: 'red' })),
    });
    expect(locations).toEqual(['patches/standalone.yaml:5 spec.size', 'prod/forgotten.yaml:6 spec.size']);
    expect(warnings.map(({ file, code }) => `${file} ${code}`)).toEqual([
      'prod/forgotten.yaml not-deployed',
      'test/more.yaml not-deployed',
      'test/more.yaml unconfirmed',
    ]);
    expect(counts).toMatchObject({ invalid: 2, partial: 1 });
  });

  test('in a not-deployed manifest, a field that a rule of a built-in kind requires is unconfirmed', async () => {
    const incompletePod = toYaml(
      createPod({ containers: [{ name: 'a', image: 'a' }], tolerations: [{ effect: 'NoExecute' }] }),
    );
    const files = {
      ...buildOverlays({ size: 1 }, { size: 2 }),
      'forgotten.yaml': incompletePod,
      'prod/patch.yaml': incompletePod,
      'swagger.json': JSON.stringify(createPodSwagger()),
    };
    const { locations } = await validateFiles(files, ['--crd', 'swagger.json']);
    expect(locations).toEqual(['forgotten.yaml:10 spec.tolerations[0]']);
  });

  test('a remote base is unchecked, nothing is requested, and the rest is checked', async () => {
    const { url, requests } = await startTestServer((_, response) => response.end());
    const { problems, unchecked, locations } = await validateFiles({
      'app/kustomization.yaml': toYaml({ resources: [`${url}/a.yaml`, `${url}/a/b//c?ref=v1`, 'a.yaml'] }),
      'app/a.yaml': toYaml(buildWidget({ size: 10 })),
    });
    const entry = {
      code: 'remote-source',
      file: 'app/kustomization.yaml',
      message: expect.stringContaining('--fetch'),
    };
    expect([problems, unchecked]).toMatchObject([
      [],
      [
        { ...entry, line: 2 },
        { ...entry, line: 3 },
      ],
    ]);
    expect([locations, requests]).toEqual([['app/a.yaml:6 spec.size'], []]);
  });

  test.for([
    ['prod/kustomization.yaml', 'resources: [../base\npatches:\n  - path: more.yaml'],
    ['prod/more.yaml', 'spec: ['],
  ])('a broken %s is one problem, and what it would have completed is no finding', async ([file, text]) => {
    const { messages, locations } = await validateFiles({ ...buildOverlays({}, { color: 'red' }), [file]: text });
    expect([messages, locations]).toEqual([[expect.stringContaining(`${file}:`)], []]);
  });

  test('a missing kubectl is one problem, and names and types are still checked', async () => {
    const { messages, locations } = await validateFiles(buildOverlays({ colour: 'red' }, { size: 2 }), [], {
      PATH: '',
    });
    expect(messages).toEqual([expect.stringMatching(/kubectl.*install/)]);
    expect(locations).toEqual(['base/widget.yaml:6 spec.colour']);
  });

  test('nothing outside the repository is read, and no plugin is run', async () => {
    const plugin = {
      apiVersion: 'a/v1',
      kind: 'Run',
      metadata: { name: 'a', annotations: { 'config.kubernetes.io/function': 'exec: {path: ./run}' } },
    };
    const outer = createTestDirectory({ 'outside.yaml': toYaml(buildWidget({ size: 10 })) });
    const directory = join(outer, 'repository');
    commitFiles(directory, {
      'crd.yaml': buildWidgetCrd(),
      'up/kustomization.yaml': toYaml({ resources: ['../../outside.yaml'] }),
      'link/kustomization.yaml': toYaml({ resources: ['link'] }),
      'plugin/kustomization.yaml': toYaml({ generators: ['run.yaml'] }),
      'plugin/run.yaml': toYaml(plugin),
      'plugin/run': `#!/bin/sh\ntouch ${outer}/ran`,
    });
    symlinkSync(join(outer, 'outside.yaml'), join(directory, 'link/link'));
    const { messages, locations } = await validateDirectory(directory);
    expect(messages).toEqual(
      [/not inside the repository/, /plugins are never run/, /not inside/].map((pattern) =>
        expect.stringMatching(pattern),
      ),
    );
    expect([locations, existsSync(join(outer, 'ran'))]).toEqual([[], false]);
  });

  test('kustomizations that include each other are a problem', async () => {
    const { messages } = await validateFiles({
      'a/kustomization.yaml': toYaml({ resources: ['../b'] }),
      'b/kustomization.yaml': toYaml({ resources: ['../a'] }),
    });
    expect(messages).toEqual([expect.stringContaining('includes itself')]);
  });

  test('--base renders the revision too, and matches within each root', async () => {
    const fixed = buildCrd('Widget', {
      spec: defineObject({ size: { ...integer, ...defineRules('self == oldSelf') } }),
    });
    const directory = createTestDirectory();
    commitFiles(directory, {
      'crd.yaml': fixed,
      ...buildOverlays({}, { size: 2 }),
      'prod/kustomization.yaml': buildOverlays()['test/kustomization.yaml'],
    });
    expect((await validateDirectory(directory, ['--base=HEAD'])).code).toBe(0);
    const copy = createTestDirectory(
      Object.fromEntries(Object.entries(readFileTree(directory)).filter(([path]) => !path.startsWith('.git'))),
    );
    writeFiles(directory, { 'prod/more.yaml': toYaml(buildWidget({ size: 1 })) });
    for (const base of ['HEAD', copy])
      expect((await validateDirectory(directory, [`--base=${base}`])).locations).toEqual([
        'prod/more.yaml:6 spec.size',
      ]);
  });
});

describe('Helm', () => {
  test("a fault in a template is found there, and one in the chart's values there", async () => {
    const { locations } = await validateFiles(
      buildChart('  colour: red\n  {{- toYaml .Values.more | nindent 2 }}', { more: { size: 10 } }),
    );
    expect(locations).toEqual(['web/templates/widget.yaml:6 spec.colour', 'web/values.yaml:2 spec.size']);
  });

  test('a manifest beside the templates is checked as it is', async () => {
    const { locations } = await validateFiles({
      ...buildChart('  size: 1'),
      'web/examples/a.yaml': toYaml(buildWidget({ size: 10 })),
    });
    expect(locations).toEqual(['web/examples/a.yaml:6 spec.size']);
  });

  test("a HelmRelease's values count, and the chart's schema judges them", async () => {
    const release = (values) =>
      buildHelmRelease('web', {
        chart: { spec: { chart: './web', sourceRef: { kind: 'GitRepository', name: 'flux-system' } } },
        values,
      });
    const files = {
      ...buildChart('  size: {{ .Values.size }}'),
      'web/values.schema.json': { properties: { tag: { type: 'string' } } },
    };
    expect((await validateFiles({ ...files, 'release.yaml': toYaml(release({ size: 1 })) })).code).toBe(0);
    const { findings } = await validateFiles({ ...files, 'release.yaml': toYaml(release({ size: 10, tag: 1 })) });
    expect(findings.map(({ path }) => path).sort()).toEqual(['spec.size', 'values.tag']);
  });
});

describe('Flux', () => {
  const buildCluster = (spec, more = []) => ({
    'cluster/apps.yaml': toYaml(buildFluxKustomization('apps', { path: './apps', ...spec }), ...more),
  });
  const buildSettings = (kind, data) => ({ apiVersion: 'v1', kind, metadata: { name: 'settings' }, data });
  const substituteFrom = (kind) => ({ postBuild: { substituteFrom: [{ kind, name: 'settings' }] } });

  test.for([
    ['substitute', buildCluster({ postBuild: { substitute: { SIZE: '10' } } }), '${SIZE}'],
    ['a ConfigMap', buildCluster(substituteFrom('ConfigMap'), [buildSettings('ConfigMap', { SIZE: '10' })]), '${SIZE}'],
    ['a default', buildCluster(substituteFrom('ConfigMap')), '${SIZE:=10}'],
  ])('a variable gets its value from %s', async ([, files, size]) => {
    const { findings } = await validateFiles({ ...files, 'apps/a.yaml': toYaml(buildWidget({ size })) });
    expect(findings).toMatchObject([{ file: 'apps/a.yaml', line: 6, code: 'value' }]);
  });

  test('an encrypted or absent variable passes any check, and the rest is judged', async () => {
    const secret = { ...buildSettings('Secret', { SIZE: 'ENC[AES256_GCM,data:x]' }), sops: { mac: 'x' } };
    const apps = toYaml(
      buildWidget({ size: '${SIZE}', colour: '${OTHER}' }, '${NAME}-a'),
      buildWidget({ size: '${OTHER}' }),
    );
    const { findings } = await validateFiles({
      ...buildCluster(
        { postBuild: { substituteFrom: ['Secret', 'ConfigMap'].map((kind) => ({ kind, name: 'settings' })) } },
        [secret],
      ),
      'apps/a.yaml': apps,
    });
    expect(findings).toMatchObject([{ line: 7, path: 'spec.colour', resource: 'Widget/${NAME}-a' }]);
  });

  test('with no postBuild, a variable is text', async () => {
    expect(
      (await validateFiles({ ...buildCluster({}), 'apps/a.yaml': toYaml(buildWidget({ size: '${SIZE}' })) })).findings,
    ).toMatchObject([{ code: 'type' }]);
  });

  test("a Kustomization's patches and components apply, and a finding is located in them", async () => {
    const patch = (spec) => [{ target: { kind: 'Widget' }, patch: toYaml(buildWidget(spec)) }];
    const { locations } = await validateFiles({
      ...buildCluster({ components: ['../sized'], patches: patch({ colour: 'red' }) }),
      'apps/deep/a.yaml': toYaml(buildWidget({})),
      'sized/kustomization.yaml': toYaml({
        apiVersion: 'kustomize.config.k8s.io/v1alpha1',
        kind: 'Component',
        patches: patch({ size: 1 }),
      }),
    });
    expect(locations).toEqual(['cluster/apps.yaml:21 spec.colour']);
  });

  test("another cluster's patches do not excuse a missing field", async () => {
    const { locations } = await validateFiles({
      ...buildCluster({ patches: [{ target: { kind: 'Widget' }, patch: toYaml(buildWidget({ size: 1 })) }] }),
      'apps/a.yaml': toYaml(buildWidget({})),
      'old/kustomization.yaml': toYaml({ resources: ['b.yaml'] }),
      'old/b.yaml': toYaml(buildWidget({ color: 'red' }, 'b')),
    });
    expect(locations).toEqual(['old/b.yaml:5 spec.size']);
  });

  test('a Kustomization that deploys itself substitutes in its own variables', async () => {
    const self = buildFluxKustomization('self', {
      path: './cluster',
      postBuild: { substitute: { NAME: 'a', FULL: '${NAME}-b' } },
    });
    const { findings } = await validateFiles({
      'cluster/kustomization.yaml': toYaml({ resources: ['self.yaml', 'a.yaml'] }),
      'cluster/self.yaml': toYaml(self),
      'cluster/a.yaml': toYaml(buildWidget({ size: 10 }, '${FULL}')),
    });
    expect(findings).toMatchObject([{ resource: 'Widget/a-b' }]);
  });

  test("an Alert may name the Flux Operator's kinds only where that is installed", async () => {
    const group = 'notification.toolkit.fluxcd.io';
    const definition = buildCrd('Alert', {
      scope: 'Cluster',
      group,
      spec: defineObject({ kind: { type: 'string', enum: ['HelmRelease'] } }),
    });
    const alert = { ...buildWidget({ kind: 'FluxInstance' }), apiVersion: `${group}/v1`, kind: 'Alert' };
    const countWith = async (...more) =>
      (await validateFiles({ ...buildCluster({}), 'apps/a.yaml': toYaml(definition, alert, ...more) })).findings.length;
    expect([await countWith(), await countWith(buildHelmRelease('flux-operator', {}))]).toEqual([1, 0]);
  });

  test('each cluster is judged by the CRD that it has', async () => {
    const clusterWith = (name, definition) => ({
      [`${name}/kustomization.yaml`]: toYaml({ resources: ['crd.yaml', 'apps.yaml'] }),
      [`${name}/crd.yaml`]: definition,
      [`${name}/apps.yaml`]: toYaml(buildFluxKustomization('apps', { path: './apps' })),
    });
    const files = {
      ...clusterWith('old', buildWidgetCrd()),
      ...clusterWith('new', buildWidgetCrd({ depth: integer })),
    };
    const result = await validateDirectory(
      createTestDirectory({ ...files, 'apps/a.yaml': toYaml(buildWidget({ size: 1, depth: 1 })) }),
    );
    expect(result).toMatchObject({ findings: [{ path: 'spec.depth', roots: ['old'] }], problems: [] });
  });
});

test("an Application's local chart is rendered with its values, and a remote one is no problem", async () => {
  const local = { repoURL: 'https://example.invalid/a.git', path: 'web', helm: { valuesObject: { size: 10 } } };
  const remote = { repoURL: 'https://example.invalid', chart: 'other', targetRevision: '1.0.0' };
  const result = await validateFiles({
    ...buildChart('  size: {{ .Values.size }}'),
    'apps.yaml': toYaml(buildApplication('web', { source: local }), buildApplication('other', { source: remote })),
  });
  expect(result).toMatchObject({ findings: [{ code: 'value', roots: ['apps.yaml#Application/web'] }], problems: [] });
});

test('a patch whose target matches nothing in any build is a warning at that target', async () => {
  const buildPatch = (name) => ({ target: { kind: 'Widget', name }, patch: toYaml(buildWidget({ size: 2 })) });
  const buildOverlay = (name) => ({
    [`${name}/kustomization.yaml`]: toYaml({ namePrefix: 'x-', resources: ['a.yaml'], components: ['../shared'] }),
    [`${name}/a.yaml`]: toYaml(buildWidget({ size: 1 }, name)),
  });
  const { warnings } = await validateFiles({
    ...buildOverlay('one'),
    ...buildOverlay('two'),
    'shared/kustomization.yaml': toYaml({
      apiVersion: 'kustomize.config.k8s.io/v1alpha1',
      kind: 'Component',
      patches: [buildPatch('three'), buildPatch('one')],
    }),
  });
  expect(warnings).toMatchObject([
    { code: 'reference', file: 'shared/kustomization.yaml', line: 4, roots: ['one', 'two'] },
  ]);
});
