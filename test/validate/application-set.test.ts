/** These templates only print parameters, so they need no helm. test/integration/ compares with Argo CD itself. */

import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src/core/limits.ts';
import { createTestDirectory } from '../support/files.ts';
import {
  buildApplicationSet,
  buildClusterSecret,
  buildGitGenerator,
  buildListGenerator,
  createRepository,
  findLocation,
  formatLocation,
  renderObjects,
} from '../support/generators.ts';
import { buildWidget, toYaml, validateDirectory } from '../support/repository.ts';

const buildManifest = (size) => toYaml(buildWidget({ size }));

function validateSet(spec, files = {}, flags = []) {
  return validateDirectory(createRepository({ 'set.yaml': toYaml(buildApplicationSet(spec)), ...files }), flags);
}

const findSetLine = (spec, part) => findLocation('set.yaml', toYaml(buildApplicationSet(spec)), part);

test('a directory that a set deploys is in its root, and a finding there names the generated Application', async () => {
  const generators = [buildGitGenerator({ directories: [{ path: 'apps/*' }] })];
  const spec = { generators, name: 'web-{{path.basename}}', source: { path: '{{path}}' } };
  const files = {
    'apps/a/widget.yaml': toYaml(buildWidget({ size: 1 }, 'b')),
    'apps/b/widget.yaml': buildManifest(10),
  };
  const { findings, warnings } = await validateSet(spec, files);
  expect(findings).toMatchObject([
    { file: 'apps/b/widget.yaml', line: 6, application: 'web-b', roots: ['set.yaml#ApplicationSet/set'] },
  ]);
  expect(warnings).toEqual([]);
});

describe('a wrong parameter is located', () => {
  const template = { goTemplate: true, name: '{{ .name }}', source: { path: 'apps/{{ .name }}' } };

  test('at its list element', async () => {
    const spec = { ...template, generators: [buildListGenerator({ name: 'good' }, { name: 'typo' })] };
    const { problems } = await validateSet(spec, { 'apps/good/widget.yaml': buildManifest(1) });
    expect(problems.map(formatLocation)).toEqual([findSetLine(spec, 'name: typo')]);
    expect(problems[0].message).toContain('(Application/typo)');
  });

  test('in its configuration file', async () => {
    const spec = { ...template, generators: [buildGitGenerator({ files: [{ path: 'config/*.yaml' }] })] };
    const { problems } = await validateSet(spec, { 'config/a.yaml': 'team: a\nname: typo\n' });
    expect(problems.map(formatLocation)).toEqual(['config/a.yaml:2']);
  });
});

test('chart values that a parameter makes malformed are a problem in the file of the set', async () => {
  const source = { path: 'chart', helm: { values: 'size: {{size}}' } };
  const files = { 'chart/Chart.yaml': 'name: web' };
  const { problems } = await validateSet({ generators: [buildListGenerator({ size: '[' })], source }, files);
  expect(problems).toMatchObject([{ file: 'set.yaml', message: expect.stringContaining('of the inline YAML') }]);
});

const stages = buildListGenerator({ stage: 'a', values: { stage: 'a' } }, { stage: 'b', values: { stage: 'b' } });

test.for([
  ['a repeated name', { generators: [stages] }, 'name: app', /generated for element 0 .* again for element 1/],
  ['an unclosed action', { goTemplate: true, name: '{{ .stage' }, '{{ .stage', /does not parse: an action is not/],
  ['an unclosed second tag', { name: '{{stage}}-{{stage' }, '{{stage', /a tag is not closed/],
  ['a block with no end', { goTemplate: true, name: '{{ if .stage }}a' }, '{{ if', /if has no end/],
  ['a hyphen in a field', { goTemplate: true, name: '{{ .my-stage }}' }, 'my-stage', /index \. "key-name"/],
  ["a function of helm's", { goTemplate: true, name: '{{ required "" .stage }}' }, 'required', /"required" not def/],
  ['an unknown option', { goTemplate: true, goTemplateOptions: ['strict'] }, '- strict', /must be missingkey/],
  ['a number without goTemplate', { generators: [buildListGenerator({ size: 1 })] }, 'size: 1', /must be a string/],
  ['a matrix of one', { generators: [{ matrix: { generators: [stages] } }] }, '        generators:', /exactly two/],
  ['a matrix with a conflict', { generators: [{ matrix: { generators: [stages, stages] } }] }, 'matrix', /both gen/],
  [
    'a nested merge key',
    { goTemplate: true, generators: [{ merge: { mergeKeys: ['values.stage'], generators: [stages, stages] } }] },
    'mergeKeys',
    /cannot be nested, so values.stage is null/,
  ],
  ['a patch that is not YAML', { name: '{{stage}}', templatePatch: 'spec: [' }, 'templatePatch', /is not YAML/],
])('%s is a template finding', async ([, fields, line, message]) => {
  const spec = structuredClone({ generators: [stages], ...fields });
  const { findings } = await validateSet(spec);
  expect(findings).toMatchObject([
    { code: 'template', resource: 'ApplicationSet/set', message: expect.stringMatching(message) },
  ]);
  expect(formatLocation(findings[0])).toBe(findSetLine(spec, line));
});

test.for([
  [
    'a pattern that matches nothing',
    { generators: [buildGitGenerator({ directories: [{ path: 'ap/*' }] })] },
    /^ap\/\* matches nothing/,
  ],
  ['a misspelt tag', { info: ['{{stgae}}'] }, /no parameter stgae .* did you mean "stage"/],
  ['Go syntax without goTemplate', { info: ['{{ .stage }}'] }, /needs goTemplate: true/],
  ['an unclosed tag', { info: ['{{stage'] }, /a tag is not closed/],
])('%s is a warning, since the controller accepts it', async ([, fields, message]) => {
  const { warnings, code } = await validateSet({ generators: [stages], name: '{{stage}}', ...fields });
  expect(warnings).toMatchObject([{ code: 'template', file: 'set.yaml', message: expect.stringMatching(message) }]);
  expect(code).toBe(0);
});

describe('with unknown parameters', () => {
  const files = { 'app/widget.yaml': buildManifest(10) };

  test.for([
    ['pullRequest', { pullRequest: { gitea: {} } }, '{{number}}', 'generator'],
    ['plugin', { plugin: { configMapRef: { name: 'a' } } }, '{{anything}}', 'generator'],
    ['clusters', { clusters: { selector: { matchLabels: { a: 'b' } } } }, '{{metadata.labels.zone}}', 'generator'],
    [
      'remote git',
      buildGitGenerator({ repoURL: 'https://git.example.com/b.git', files: [{ path: 'x/*' }] }),
      '{{a}}',
      'remote-source',
    ],
  ])('%s is unchecked, and what does not depend on it is checked', async ([, generator, name, code]) => {
    const spec = { generators: [generator], name, source: { path: 'app' } };
    const { unchecked, findings, warnings } = await validateSet(spec, files);
    expect(unchecked).toMatchObject([{ code, file: 'set.yaml', resource: 'ApplicationSet/set' }]);
    expect(findings).toMatchObject([{ file: 'app/widget.yaml', roots: ['set.yaml#ApplicationSet/set'] }]);
    expect(warnings).toEqual([]);
  });

  test('a merge has a sample for each override, which may lack what another override gives', async () => {
    const overrides = buildListGenerator({ name: 'a', path: 'app' }, { name: 'b', path: 'other', tag: '1' });
    const generators = [{ clusters: { selector: { matchLabels: { a: 'b' } } } }, overrides];
    const spec = {
      generators: [{ merge: { mergeKeys: ['name'], generators } }],
      source: { path: '{{path}}' },
      info: ['{{tag}}'],
    };
    const { findings, warnings } = await validateSet(spec, { ...files, 'other/widget.yaml': buildManifest(11) });
    expect(findings).toMatchObject(['app', 'other'].map((name) => ({ file: `${name}/widget.yaml`, code: 'value' })));
    expect(warnings).toEqual([]);
  });

  test('a missing path is a problem, unless it is from an override that may match no cluster', async () => {
    const clusters = { clusters: { selector: { matchLabels: { a: 'b' } } } };
    const merge = { mergeKeys: ['name'], generators: [clusters, buildListGenerator({ name: 'a' })] };
    const source = { path: 'absent' };
    expect((await validateSet({ generators: [clusters], source })).messages).toEqual([
      expect.stringContaining('absent'),
    ]);
    expect(await validateSet({ generators: [{ merge }], source })).toMatchObject({
      problems: [],
      unchecked: [{ code: 'generator' }, { code: 'generator', message: expect.stringContaining('absent') }],
    });
  });

  test('no Application is made up', async () => {
    const set = buildApplicationSet({ generators: [{ pullRequest: {} }], name: '{{number}}' });
    expect((await renderObjects(createRepository({ 'set.yaml': set }), 'Application')).objects).toEqual([]);
  });
});

test('clusters come from the repository and from --existing, and their credentials are not printed', async () => {
  const info = [
    '{{server}}',
    '{{config}}',
    '{{metadata.annotations.kubectl.kubernetes.io/last-applied-configuration}}',
  ];
  const set = buildApplicationSet({
    generators: [{ clusters: { selector: { matchLabels: { stage: 'prod' } } } }],
    name: '{{name}}',
    info,
  });
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': 'very-secret' };
  const existing = createTestDirectory({ 'east.yaml': buildClusterSecret('east', { stage: 'prod' }, annotations) });
  const secrets = toYaml(buildClusterSecret('west', { stage: 'prod' }), buildClusterSecret('lab'));
  const output = await renderObjects(createRepository({ 'set.yaml': set, 'clusters.yaml': secrets }), 'Application', [
    '.',
    '--existing',
    existing,
  ]);
  expect(output.objects.map(({ spec }) => spec.info[0].value)).toEqual([
    'https://east.example.com',
    'https://west.example.com',
  ]);
  expect(output.unchecked).toEqual([]);
  expect(JSON.stringify(output)).not.toContain('very-secret');
});

test('a git generator reads nothing outside the repository', async () => {
  const outside = createTestDirectory({ 'config.yaml': 'name: outside' });
  const files = [{ path: `${outside}/*.yaml` }, { path: `../${outside.split('/').at(-1)}/*.yaml` }];
  const set = buildApplicationSet({ generators: [buildGitGenerator({ files })], name: '{{name}}' });
  expect((await renderObjects(createRepository({ 'set.yaml': set }), 'Application')).objects).toEqual([]);
});

test('a matrix over the limit is refused', async () => {
  const buildList = (key) => buildListGenerator(...Array.from({ length: 1000 }, (_, index) => ({ [key]: `${index}` })));
  const { problems } = await validateSet({
    generators: [{ matrix: { generators: [buildList('a'), buildList('b')] } }],
  });
  expect(problems).toMatchObject([
    { code: 'limit', message: expect.stringContaining(`${LIMITS.parameterSets} parameter sets`) },
  ]);
});
