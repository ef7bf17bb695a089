// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Flux's and Backstage's variables

/** Every input file, and everything that it deploys, is validated or is named as not checked. */

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { createTestDirectory } from '../support/files.ts';
import { buildChartFiles, buildLocalRelease, generateRepository, LAYOUTS } from '../support/generated-repository.ts';
import { commitFiles, runCli } from '../support/programs.ts';
import {
  buildApplication,
  buildFluxKustomization,
  buildWidget,
  buildWidgetCrd,
  toYaml,
  validateDirectory,
  validateFiles,
} from '../support/repository.ts';
import { SEED } from '../support/seed.ts';

const listFiles = (entries) => entries.map(({ file }) => file);

test('a fault in any file of a generated repository is reported, or the file is named as not checked', async () => {
  const layouts = fc.array(fc.constantFrom(...Object.keys(LAYOUTS)), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(layouts, fc.nat(), async (layoutNames, faultIndex) => {
    const { files, faultyFile } = generateRepository(layoutNames, faultIndex);
    const { findings, warnings, unchecked, ignored, roots, resources, problems } = await validateFiles(files, [
      '--verbose',
    ]);
    const faults = [...findings, ...warnings].filter(({ path }) => path === 'spec.size');
    expect(problems).toEqual([]);
    const isNamed = listFiles([...unchecked, ...ignored]).includes(faultyFile);
    expect(faults.length === 1 || (faults.length === 0 && isNamed)).toBe(true);
    const accountedFiles = [...roots.flatMap((root) => root.files), ...listFiles([...resources, ...ignored])];
    expect(Object.keys(files).filter((file) => !accountedFiles.includes(file))).toEqual([]);
  });
  await fc.assert(property, { seed: SEED, numRuns: 25 });
});

describe('an argument inside a repository', () => {
  const validateArgument = async (files, ...args) => {
    const cwd = createTestDirectory();
    commitFiles(cwd, { 'crd.yaml': buildWidgetCrd(), ...files });
    const { stdout } = await runCli(
      ['validate', ...args, '--crd=crd.yaml', '--format=json', '--ignore-missing-schemas'],
      { cwd },
    );
    return JSON.parse(stdout).findings.map(({ file, path }) => `${file} ${path}`);
  };

  test('is validated through each overlay that reads it, and alone with --no-render', async () => {
    const buildOverlay = (name, size) => ({
      [`${name}/kustomization.yaml`]: toYaml({ resources: ['../base'], patches: [{ path: 'size.yaml' }] }),
      [`${name}/size.yaml`]: toYaml(buildWidget({ size })),
    });
    const files = {
      'base/kustomization.yaml': toYaml({ resources: ['a.yaml'] }),
      'base/a.yaml': toYaml(buildWidget({ color: 'red' })),
      'unrelated/a.yaml': toYaml(buildWidget({})),
      ...buildOverlay('prod', 10),
      ...buildOverlay('test', 1),
    };
    expect(await validateArgument(files, 'base/a.yaml')).toEqual(['prod/size.yaml spec.size']);
    expect(await validateArgument(files, 'test/size.yaml')).toEqual([]);
    expect(await validateArgument(files, 'base/a.yaml', '--no-render')).toEqual(['base/a.yaml spec.size']);
  });

  test('is validated through the builds of a cluster that read it, and no others', async () => {
    const postBuild = { substituteFrom: [{ kind: 'ConfigMap', name: 'sizes' }] };
    const files = {
      'cluster/kustomization.yaml': toYaml({ resources: ['apps.yaml', 'sizes.yaml'] }),
      'cluster/apps.yaml': toYaml(
        buildFluxKustomization('a', { path: './a', targetNamespace: 'a', postBuild }),
        buildFluxKustomization('b', { path: './b', targetNamespace: 'b' }),
      ),
      'cluster/sizes.yaml': toYaml({
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: 'sizes' },
        data: { SIZE: '10' },
      }),
      'a/widget.yaml': toYaml(buildWidget({ size: '${SIZE}' })),
      'b/widget.yaml': toYaml(buildWidget({}, 'b')),
    };
    expect(await validateArgument(files, 'cluster/sizes.yaml')).toEqual(['a/widget.yaml spec.size']);
    expect(await validateArgument(files, 'b')).toEqual(['b/widget.yaml spec.size']);
  });
});

describe("another tool's fixtures", () => {
  const invalidWidget = toYaml(buildWidget({}));
  const chainsawTest = toYaml({
    apiVersion: 'chainsaw.kyverno.io/v1alpha1',
    kind: 'Test',
    metadata: { name: 'a' },
    spec: { steps: [{ try: [{ apply: { file: '../app.yaml' } }, { assert: { file: '../common/*.yaml' } }] }] },
  });
  const backstageTemplate = toYaml({
    apiVersion: 'scaffolder.backstage.io/v1beta3',
    kind: 'Template',
    metadata: { name: 'a' },
    spec: { steps: [{ action: 'fetch:template', input: { url: './content' } }] },
  });

  test('are those that its configuration declares, whatever their paths say', async () => {
    const { findings, problems } = await validateFiles({
      'e2e/test.yaml': chainsawTest,
      'e2e/sibling.yaml': invalidWidget,
      'common/ready.yaml': invalidWidget,
      'app.yaml': invalidWidget,
      'service/template.yaml': backstageTemplate,
      'service/content/kustomization.yaml': 'resources: [${{ values.file }}]',
      'skeleton/00-assert.yaml': invalidWidget,
    });
    expect([listFiles(findings), problems]).toEqual([['app.yaml', 'skeleton/00-assert.yaml'], []]);
  });

  test('are validated if a root deploys them', async () => {
    const { findings } = await validateFiles({
      'e2e/test.yaml': chainsawTest,
      'e2e/sibling.yaml': invalidWidget,
      'prod/kustomization.yaml': toYaml({ resources: ['../e2e/sibling.yaml'] }),
    });
    expect(findings).toMatchObject([{ file: 'e2e/sibling.yaml', roots: ['prod'] }]);
  });
});

test("a missing field is unconfirmed where a cluster's patches complete the same file, or the file may be a patch", async () => {
  const patches = [{ target: { kind: 'Widget' }, patch: toYaml(buildWidget({ size: 1 })) }];
  const { findings, warnings } = await validateFiles({
    'cluster/apps.yaml': toYaml(buildFluxKustomization('apps', { path: './prod', targetNamespace: 'a', patches })),
    'prod/kustomization.yaml': toYaml({ resources: ['../shared/a.yaml'] }),
    'next/kustomization.yaml': toYaml({ resources: ['../shared/a.yaml', 'b.yaml'] }),
    'next/b.yaml': toYaml(buildWidget({}, 'b')),
    'shared/a.yaml': toYaml(buildWidget({})),
    'shared/c.yaml': toYaml(buildWidget({}, 'c')),
  });
  expect(listFiles(findings)).toEqual(['next/b.yaml']);
  expect(listFiles(warnings.filter(({ code }) => code === 'unconfirmed'))).toEqual(['shared/c.yaml', 'shared/a.yaml']);
});

test('a variable in an unused Component is not judged as text, and the warning names the Component', async () => {
  const { warnings } = await validateFiles({
    'apps.yaml': toYaml(buildFluxKustomization('apps', { path: './apps', postBuild: { substitute: { A: 'a' } } })),
    'apps/a.yaml': toYaml(buildWidget({ size: 1 })),
    'unused/kustomization.yaml': toYaml({
      apiVersion: 'kustomize.config.k8s.io/v1alpha1',
      kind: 'Component',
      resources: ['a.yaml'],
    }),
    'unused/a.yaml': toYaml(buildWidget({ size: '${SIZE:=${OTHER}}' }, '${NAME}')),
  });
  expect(warnings).toMatchObject([
    { code: 'not-deployed', message: expect.stringContaining('no root includes unused/kustomization.yaml') },
  ]);
});

test("kustomize's error has no memory address, which would differ in each run", async () => {
  const configMapGenerator = [{ name: 'absent', behavior: 'merge', literals: ['a=b'] }];
  const { messages } = await validateFiles({ 'a/kustomization.yaml': toYaml({ configMapGenerator }) });
  expect(messages).toEqual([expect.stringContaining('merging from generator: ')]);
});

test('an uninitialized submodule is unchecked, and a path into it is a problem', async () => {
  const directory = createTestDirectory({
    'crd.yaml': buildWidgetCrd(),
    '.gitmodules': '[submodule "vendor"]\n\tpath = vendor\n\turl = ../vendor\n',
    'apps.yaml': toYaml(buildFluxKustomization('apps', { path: './vendor' })),
  });
  mkdirSync(join(directory, 'vendor'));
  expect(await validateDirectory(directory)).toMatchObject({
    unchecked: [{ code: 'submodule', file: '.gitmodules', line: 2 }],
    problems: [{ file: 'apps.yaml', line: 9, message: expect.stringContaining('git submodule update') }],
  });
});

test('an unchecked entry is in every format, and fails the run only with --fail-on-unchecked', async () => {
  const source = { repoURL: 'https://example.invalid', chart: 'web', targetRevision: '1.0.0' };
  const cwd = createTestDirectory({ 'app.yaml': toYaml(buildApplication('web', { source })) });
  const runValidate = (...flags) => runCli(['validate', '--ignore-missing-schemas', ...flags], { cwd });
  for (const format of ['text', 'json', 'github', 'junit', 'sarif'])
    expect(await runValidate(`--format=${format}`)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('add --fetch'),
    });
  expect(await runValidate('--fail-on-unchecked', '--format=junit')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('failures="1"'),
    stderr: expect.stringMatching(/; 1 unchecked: failed\.\n$/),
  });
});

test('values from --existing complete a release that is otherwise partial', async () => {
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'a' },
    stringData: { 'values.yaml': 'size: 1' },
  };
  const files = {
    ...buildChartFiles('web', '  size: {{ .Values.size }}', { size: 10 }),
    'release.yaml': toYaml(buildLocalRelease('./web', { valuesFrom: [{ kind: 'Secret', name: 'a' }] })),
    'live.txt': toYaml(secret),
  };
  expect(await validateFiles(files)).toMatchObject({
    code: 0,
    counts: { partial: 1 },
    warnings: [{ code: 'unconfirmed', path: 'spec.size' }],
    unchecked: [{ code: 'missing-values', file: 'release.yaml' }],
  });
  expect(await validateFiles(files, ['--existing=live.txt'])).toMatchObject({
    counts: { partial: 0 },
    warnings: [],
    unchecked: [],
  });
});

test('a chart with several remote dependencies is rendered without them', async () => {
  const dependencies = ['a', 'b'].map((name) => ({ name, version: '1.0.0', repository: 'https://example.invalid' }));
  const { findings, unchecked } = await validateFiles({
    ...buildChartFiles('web', '  size: 10'),
    'web/Chart.yaml': toYaml({ apiVersion: 'v2', name: 'web', version: '1.0.0', dependencies }),
  });
  expect([findings, unchecked]).toMatchObject([
    [{ path: 'spec.size' }],
    [{ code: 'remote-chart' }, { code: 'remote-chart' }],
  ]);
});

test('render prints the objects of each root with their locations, as YAML or JSON', async () => {
  const cwd = createTestDirectory({
    'a.yaml': toYaml(buildWidget({ color: 'yes', label: '0777' })).replace('yes', '"yes"'),
    'prod/kustomization.yaml': toYaml({ namePrefix: 'prod-', resources: ['b.yaml'] }),
    'prod/b.yaml': `# comment\n${toYaml(buildWidget({ size: 1 }, 'b'))}`,
  });
  const { resources } = JSON.parse((await runCli(['render', '--format=json'], { cwd })).stdout);
  expect(resources).toMatchObject([
    { root: 'a.yaml', file: 'a.yaml', line: 1, object: { spec: { color: 'yes', label: '0777' } } },
    { root: 'prod', cluster: 'prod', file: 'prod/b.yaml', line: 2, object: { metadata: { name: 'prod-b' } } },
  ]);
  const documents = parseAllDocuments((await runCli(['render'], { cwd })).stdout, { version: '1.1' });
  expect(documents.map((document) => document.toJS())).toEqual(resources.map(({ object }) => object));
  expect((await runCli(['render', '--root=prod'], { cwd })).stdout).toMatch(/^---\n# prod\/b.yaml:2, in prod\n[^#]*$/);
  expect(await runCli(['render', '--root=prd'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"prod"'),
  });
});
