/** What needs helm or jsonnet: Go templates' errors and limits, ResourceSets, charts' test values, and Jsonnet. */

import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createTestDirectory } from '../support/files.ts';
import {
  buildApplicationSet,
  buildInputProvider,
  buildListGenerator,
  buildResourceSet,
  createRepository,
  findLocation,
  formatLocation,
  REPOSITORY_URL,
  renderObjects,
} from '../support/generators.ts';
import { runCli } from '../support/programs.ts';
import { buildApplication, buildWidget, toYaml, validateDirectory } from '../support/repository.ts';

const validateRepository = (files, flags) => validateDirectory(createRepository(files), flags);

const buildChart = (spec) => ({
  'chart/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
  'chart/templates/widget.yaml': `${toYaml(buildWidget(undefined))}spec:\n${spec}\n`,
});

describe("an ApplicationSet's Go template", () => {
  const generators = [buildListGenerator({ stage: 'a', size: 1 }, { stage: 'b' })];
  const buildSet = (fields) =>
    toYaml(buildApplicationSet({ goTemplate: true, generators, name: '{{ .stage }}', ...fields }));

  test('that fails is located at its line, and names the parameters', async () => {
    const templatePatch = 'spec:\n  info:\n  {{- if .stage }}\n  - {name: a, value: "{{ .size }}"}\n  {{- end }}\n';
    const text = buildSet({ goTemplateOptions: ['missingkey=error'], templatePatch });
    const { findings } = await validateRepository({ 'set.yaml': text });
    expect(findings.map(formatLocation)).toEqual([findLocation('set.yaml', text, '.size')]);
    expect(findings[0].message).toBe('the template fails for element 1 of the list: map has no entry for key "size"');
  });

  test.for([
    ['{{ .stage | lowr }}', 'the template does not parse: function "lowr" not defined'],
    ['{{ fail "no good" }}', 'the template fails for element 0 of the list: no good'],
    [
      '{{ lower .size }}',
      'the template fails for element 0 of the list: wrong type for value; expected string; got float64',
    ],
  ])('%s has the reason from Go', async ([template, message]) => {
    const { findings } = await validateRepository({ 'set.yaml': buildSet({ info: [template] }) });
    expect(findings).toMatchObject([{ code: 'template', path: 'spec.template.spec.info[0].value', message }]);
  });

  test('warns of a missing parameter', async () => {
    const { warnings } = await validateRepository({ 'set.yaml': buildSet({ info: ['{{ .size }}'] }) });
    expect(warnings).toMatchObject([{ code: 'template', message: expect.stringContaining('element 1') }]);
  });

  test.for([
    '{{ repeat 9999999999 "a" }}',
    '{{ range until 3000 }}{{ repeat 3000 "a" }}{{ end }}',
    '{{ $a := "a" }}{{ range until 25 }}{{ $a = print $a $a }}{{ end }}',
  ])('%s is over the limit', async (template) => {
    const { problems } = await validateRepository({ 'set.yaml': buildSet({ info: [template] }) });
    expect(problems).toMatchObject([{ code: 'limit', file: 'set.yaml' }]);
  });

  test('prints a placeholder for the time and for a random value', async () => {
    const set = buildSet({ info: ['{{ now | date "2006" }} {{ randAlpha 5 }}'] });
    const { objects } = await renderObjects(createRepository({ 'set.yaml': set }), 'Application');
    expect(objects[0].spec.info[0].value).toMatch(/^\$\{NOW\} \$\{RANDALPHA\}$/);
  });

  test('with unknown parameters still has its chart rendered, without the values that depend on them', async () => {
    const helm = { valueFiles: ['{{ .branch | lower }}.yaml'], values: '{{ range .labels }}a: b{{ end }}' };
    const name = 'a-long-name-{{ .target_branch_slug }}-{{ .head_short_sha_7 | trunc 40 }}';
    const set = buildSet({ generators: [{ pullRequest: {} }], name, source: { path: 'chart', helm } });
    const { findings, problems, unchecked } = await validateRepository({
      'set.yaml': set,
      ...buildChart('  size: 1\n  colour: red'),
    });
    expect(findings).toMatchObject([{ file: 'chart/templates/widget.yaml', code: 'unknown-field' }]);
    expect(unchecked.map(({ code }) => code)).toEqual(['generator', 'missing-values']);
    expect(problems).toEqual([]);
  });
});

describe('a ResourceSet', () => {
  const buildTemplate = (spec, name = '<< inputs.name >>') => ({
    ...buildWidget(spec),
    metadata: { name, namespace: 'default' },
  });
  const renderWidgets = async (...objects) => {
    const output = await renderObjects(createRepository({ 'set.yaml': toYaml(...objects) }), 'Widget');
    expect(output.problems).toEqual([]);
    return Object.fromEntries(output.objects.map(({ metadata, spec }) => [metadata.name, spec]));
  };

  test('has a wrong value located at its input, and a wrong key at its template', async () => {
    const resources = [buildTemplate({ size: '<< inputs.size | int >>', colour: '<< inputs.name >>' })];
    const text = toYaml(
      buildResourceSet({
        inputs: [
          { name: 'a', size: 1 },
          { name: 'b', size: '10' },
        ],
        resources,
      }),
    );
    const { findings } = await validateRepository({ 'set.yaml': text });
    expect(findings.map(formatLocation)).toEqual(
      ['"10"', 'colour'].map((part) => findLocation('set.yaml', text, part)),
    );
  });

  test.for([
    [
      'a misspelt input',
      { resources: [buildTemplate({ size: '<< inputs.szie >>' })] },
      'szie',
      /input 0: .*did you mean "size"/,
    ],
    [
      'a function that is not hermetic',
      { resources: [buildTemplate({ size: '<< now >>' })] },
      'now',
      /"now" not defined/,
    ],
    [
      'an error in resourcesTemplate',
      { resourcesTemplate: '<< if true >>\n\n<< inputs.other >>\n<< end >>\n' },
      'other',
      /no entry/,
    ],
    [
      'a wrong field in resourcesTemplate',
      { resourcesTemplate: `<<- if false >>\n\n<<- end >>\n${toYaml(buildTemplate({ size: 10 }))}` },
      'size: 10',
      /9/,
    ],
  ])('has %s located at its line', async ([, spec, line, message]) => {
    const text = toYaml(buildResourceSet({ inputs: [{ name: 'a', size: 1 }], ...spec }));
    const { findings } = await validateRepository({ 'set.yaml': text });
    expect(findings.map(formatLocation)).toEqual([findLocation('set.yaml', text, line)]);
    expect(findings[0].message).toMatch(message);
  });

  test("has the operator's functions, and leaves out repeated and disabled objects", async () => {
    const disabled = buildTemplate({}, 'off');
    disabled.metadata.annotations = { 'fluxcd.controlplane.io/reconcile': '<< "disabled" >>' };
    const resources = [
      buildTemplate(
        { list: [{ copy: '<< inputs.nested | toYaml | nindent 6 >>' }], text: 'a {{ b }}' },
        '<< inputs.name | slugify >>',
      ),
      buildTemplate({ first: '<< inputs.name | quote >>', owner: '<< inputs.provider.name >>' }, 'shared'),
      disabled,
    ];
    const inputs = [
      { name: 'R&D Team', nested: { a: [1] } },
      { name: 'b', nested: { b: true } },
    ];
    expect(await renderWidgets(buildResourceSet({ inputs, resources }))).toEqual({
      'randd-team': { list: [{ copy: { a: [1] } }], text: 'a {{ b }}' },
      b: { list: [{ copy: { b: true } }], text: 'a {{ b }}' },
      shared: { first: 'R&D Team', owner: 'tenants' },
    });
  });

  const providers = ['east', 'west-1'].map((name, size) =>
    buildInputProvider(name, { type: 'Static', defaultValues: { name, size } }, { group: name === 'east' ? 'a' : 'b' }),
  );

  test('takes the inputs of static providers, by name and by selector', async () => {
    const inputsFrom = [{ name: 'east' }, { selector: { matchLabels: { group: 'b' } } }];
    const set = buildResourceSet({
      inputsFrom,
      steps: [{ name: 'a', resources: [buildTemplate({ size: '<< inputs.size >>' })] }],
    });
    expect(await renderWidgets(set, ...providers)).toEqual({ east: { size: 0 }, 'west-1': { size: 1 } });
  });

  test('permutes its inputs', async () => {
    const resources = [buildTemplate({ id: '<< inputs.id >>' }, '<< inputs.tenants.name >>-<< inputs.west_1.name >>')];
    const spec = {
      inputStrategy: { name: 'Permute' },
      inputs: [{ name: 'a' }, { name: 'b' }],
      inputsFrom: [{ name: 'west-1' }],
    };
    // The ids are the Adler-32 checksums of `tenants=0/west_1=0` and `tenants=1/west_1=0`.
    expect(await renderWidgets(buildResourceSet({ ...spec, resources }), ...providers)).toEqual({
      'a-west-1': { id: 1092224602 },
      'b-west-1': { id: 1092879963 },
    });
  });

  test('with a provider that calls a service is unchecked, and its other fields are checked', async () => {
    const resources = [buildTemplate({ size: '<< inputs.size >>', colour: 'red' }, 'pr-<< inputs.id >>')];
    const text = toYaml(
      buildResourceSet({ inputsFrom: [{ name: 'requests' }], resources }),
      buildInputProvider('requests', { type: 'GitHubPullRequest' }),
    );
    const { findings, unchecked } = await validateRepository({ 'set.yaml': text });
    expect(findings).toMatchObject([{ path: 'spec.colour' }]);
    expect(unchecked).toMatchObject([{ code: 'generator', resource: 'ResourceSet/tenants' }]);
  });
});

test('a FluxInstance deploys its path once, with its patches', async () => {
  const patch = toYaml([{ op: 'add', path: '/spec/postBuild', value: { substitute: { SIZE: '10' } } }]);
  const instance = {
    apiVersion: 'fluxcd.controlplane.io/v1',
    kind: 'FluxInstance',
    metadata: { name: 'flux', namespace: 'flux-system' },
    spec: {
      sync: { kind: 'GitRepository', url: REPOSITORY_URL, ref: 'refs/heads/main', path: 'prod' },
      kustomize: { patches: [{ target: { kind: 'Kustomization' }, patch }] },
    },
  };
  const { findings, warnings } = await validateRepository({
    'prod/flux-system/instance.yaml': toYaml(instance),
    'prod/flux-system/kustomization.yaml': 'resources: [instance.yaml]',
    'prod/widget.yaml': toYaml({ ...buildWidget({ size: `\${SIZE}` }), metadata: { name: 'a', namespace: 'default' } }),
  });
  expect(findings).toMatchObject([{ code: 'value', path: 'spec.size', roots: ['prod/flux-system'] }]);
  expect(warnings).toEqual([]);
});

describe('a standalone chart', () => {
  const required = buildChart('  size: {{ required "set a size" .Values.size }}');

  test('is rendered with the name and the namespace that it requires', async () => {
    const guard = (condition) => `{{- if ${condition} }}{{ fail "wrong release" }}{{ end }}\n`;
    const validateGuarded = (text) =>
      validateRepository({ ...buildChart('  size: 10'), 'chart/templates/guard.yaml': text });
    expect(
      await validateGuarded(guard('ne .Release.Namespace "auth"') + guard('not (eq $.Release.Name "dex")')),
    ).toMatchObject({
      problems: [],
      findings: [{ path: 'spec.size' }],
    });
    expect((await validateGuarded(guard('ne .Release.Namespace "auth"') + guard('true'))).problems).toHaveLength(1);
  });

  test('is rendered with each file of test values, and need not render without them', async () => {
    const values = {
      'chart/ci/small-values.yaml': 'size: 1',
      'chart/ci/large-values.yaml': 'size: 10',
      'chart/ci/other.yaml': 'size: 11',
    };
    const { findings, problems, unchecked, roots } = await validateRepository({ ...required, ...values }, [
      '--verbose',
    ]);
    expect(roots.map(({ name }) => name)).toEqual(['chart#ci/large-values.yaml', 'chart#ci/small-values.yaml']);
    expect(findings).toMatchObject([{ path: 'spec.size', roots: ['chart#ci/large-values.yaml'] }]);
    expect([...problems, ...unchecked]).toEqual([]);
  });

  test('still has what only its defaults enable checked', async () => {
    const chart = buildChart('  size: {{ .Values.size }}\n  {{- if not .Values.size }}\n  colour: red\n  {{- end }}');
    const { findings } = await validateRepository({ ...chart, 'chart/ci/a-values.yaml': 'size: 1' });
    expect(findings).toMatchObject([{ path: 'spec.colour', roots: ['chart'] }]);
  });

  test('is rendered once for each --values, even if an Application installs it', async () => {
    const source = { repoURL: REPOSITORY_URL, path: 'chart', helm: { valuesObject: { size: 3 } } };
    const cwd = createRepository({ ...required, 'a.yaml': 'size: 1', 'app.yaml': buildApplication('app', { source }) });
    const outside = join(createTestDirectory({ 'b.yaml': 'size: 2' }), 'b.yaml');
    const { resources } = await renderObjects(cwd, 'Widget', ['chart', '--values=a.yaml', `--values=${outside}`]);
    expect(Object.fromEntries(resources.map(({ root, object }) => [root, object.spec.size]))).toEqual({
      'app.yaml#Application/app': 3,
      'chart#a.yaml': 1,
      [`chart#${outside}`]: 2,
    });
    expect(await runCli(['validate', '.', '--values=a.yaml'], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('directory of a chart'),
    });
  });
});

describe('Jsonnet', () => {
  const widget = JSON.stringify(buildWidget({ size: 1 }));
  const buildFiles = (code, jsonnet = {}) => ({
    'app.yaml': toYaml(
      buildApplication('web', {
        destination: { namespace: 'default' },
        source: { repoURL: REPOSITORY_URL, path: 'app', directory: { jsonnet } },
      }),
    ),
    'app/main.jsonnet': code,
  });

  test('has its libraries, external variables and top-level arguments', async () => {
    const code = `// import '/etc/passwd'
      local text = |||
        it's no import "/etc/passwd"
      |||;
      function(size) [(import 'widget.libsonnet') { spec: { size: size, color: std.extVar('color') } }]`;
    const settings = {
      libs: ['old', '/lib'],
      extVars: [{ name: 'color', value: 'red' }],
      tlas: [{ name: 'size', value: "import 'size.json'", code: true }],
    };
    const libraries = {
      'old/widget.libsonnet': '{}',
      'lib/widget.libsonnet': "import '../base.json'",
      'base.json': widget,
      'lib/size.json': '7',
    };
    const { objects } = await renderObjects(
      createRepository({ ...buildFiles(code, settings), ...libraries }),
      'Widget',
    );
    expect(objects).toEqual([buildWidget({ size: 7, color: 'red' })]);
  });

  test('has an error located in the library that raises it', async () => {
    const { problems } = await validateRepository({
      ...buildFiles("import 'a.libsonnet'"),
      'app/a.libsonnet': "\nerror 'no good'",
    });
    expect(problems).toMatchObject([{ file: 'app/a.libsonnet', line: 2, message: expect.stringContaining('no good') }]);
  });

  test('must not give a map of names', async () => {
    const { findings } = await validateRepository(buildFiles(`{ a: ${widget} }`));
    expect(findings).toMatchObject([
      { file: 'app/main.jsonnet', message: expect.stringContaining('std.objectValues') },
    ]);
  });

  test.for([
    ['an absolute path', (path) => [`error importstr '${path}'`]],
    ['a relative path', (path) => [`error importstr /* a */ @"${'../'.repeat(20)}${path}"`]],
    ['an escaped path', (path) => [`error importstr '\\u002f${path.slice(1)}'`]],
    ['a link', () => ["error importstr 'link'"]],
    ['a library path', (path) => ["error importstr 'secret.txt'", { libs: [`${'../'.repeat(20)}${path}/..`] }]],
    [
      'a variable',
      (path) => ["error std.extVar('a')", { extVars: [{ name: 'a', value: `importstr '${path}'`, code: true }] }],
    ],
  ])('cannot leave the repository by %s', async ([, getArguments]) => {
    const path = join(createTestDirectory({ 'secret.txt': 'outside-content' }), 'secret.txt');
    const directory = createRepository(buildFiles(...getArguments(path)));
    symlinkSync(path, join(directory, 'app/link'));
    const { messages } = await validateDirectory(directory);
    expect(messages).toContainEqual(expect.stringMatching(/is not inside the repository|is not a plain string/));
    expect(messages.join()).not.toContain('outside-content');
  });
});
