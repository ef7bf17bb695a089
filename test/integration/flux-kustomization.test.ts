// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Flux's variables

import { devNull } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FLUX_FIELD_COVERAGE } from '../../src/render/flux/field-coverage.ts';
import { listUncoveredFields } from '../support/field-coverage.ts';
import { createTestDirectory } from '../support/files.ts';
import { buildConfigMap, indexObjects, parseObjects, readOutput, renderDirectory } from '../support/render.ts';
import { buildFluxKustomization, buildFluxSource, buildWidget, toYaml, validateFiles } from '../support/repository.ts';

const runFlux = (args, cwd) => readOutput('flux', [...args, `--kubeconfig=${devNull}`], { cwd });

function buildCluster(spec, ...others) {
  const deployer = buildFluxKustomization('apps', { path: './apps', ...spec });
  return { 'cluster.yaml': toYaml({ ...deployer, metadata: { name: 'apps', namespace: 'flux-system' } }, ...others) };
}

/** Returns the output of `flux build`, without the labels by which Flux tracks its objects. */
async function buildWithFlux(cwd) {
  const flags = ['--path=apps', '--kustomization-file=cluster.yaml', '--dry-run', '--strict-substitute'];
  const objects = parseObjects(await runFlux(['build', 'kustomization', 'apps', ...flags], cwd));
  for (const { metadata } of objects) {
    for (const key of ['name', 'namespace']) delete metadata.labels[`kustomize.toolkit.fluxcd.io/${key}`];
    if (Object.keys(metadata.labels).length === 0) delete metadata.labels;
  }
  return indexObjects(objects);
}

async function expectSameAsFlux(files) {
  const directory = createTestDirectory(files);
  const actual = await renderDirectory(directory);
  expect(actual).toEqual({ objects: await buildWithFlux(directory), problems: [], unchecked: [] });
}

test("each field of Flux's CRDs is honored, irrelevant or unsupported", async () => {
  const crds = parseObjects(await runFlux(['install', '--export'])).filter(
    ({ kind, spec }) => kind === 'CustomResourceDefinition' && spec.names.kind in FLUX_FIELD_COVERAGE,
  );
  expect(crds.map(({ spec }) => spec.names.kind).sort()).toEqual(Object.keys(FLUX_FIELD_COVERAGE).sort());
  for (const crd of crds) expect(listUncoveredFields(crd, FLUX_FIELD_COVERAGE[crd.spec.names.kind])).toEqual([]);
});

test('an unsupported field is unchecked, and its name is the reason that the output is partial', async () => {
  const { unchecked, warnings } = await validateFiles({
    ...buildCluster({ futureSetting: true }),
    'apps/a.yaml': toYaml(buildWidget({ size: 10 })),
  });
  const message = expect.stringContaining('spec.futureSetting');
  expect(unchecked).toMatchObject([{ code: 'unsupported-field', message }]);
  expect(warnings).toContainEqual(expect.objectContaining({ code: 'unconfirmed', message }));
});

describe('render equals flux build', () => {
  const substitute = {
    A: 'one.two',
    TEN: '10',
    EMPTY: '',
    PATH: 'a/b/c',
    FLAG: 'On ',
    LIST: '[1, b]',
    ESCAPE: 'a\\tb',
    U: 'éa',
  };

  test('for expressions and the quoting of scalars', async () => {
    const scalars = [
      ...[
        '${TEN}',
        '-${TEN}',
        '${FLAG}',
        '${EMPTY}',
        '${LIST}',
        '0${TEN}',
        '${TEN}.5',
        '${TEN}e3',
        '?${TEN}',
        '---${TEN}',
        '${TEN}:',
      ],
      ...[
        '${TEN}: up',
        '${TEN} #',
        ' ${TEN}',
        "'${TEN}",
        '"${TEN}"',
        '${TEN}\n',
        '${ESCAPE} \nb',
        '${ESCAPE}\t',
        '${ESCAPE}',
        '*${TEN}',
      ],
      ...[
        '${B:=x: y}',
        '${B:="1"}',
        "${B:=it's}",
        '${B:={a}}',
        '${B:=$$}',
        '${B:=${TEN}${A}}',
        '${A:+x}',
        '${B:?x}',
        '${B=}',
      ],
      ...[
        '$${A}',
        '$$$${A}',
        '$$${A}',
        '$A$',
        '${#U}',
        '${U^}',
        '${A^^}',
        '${A,^}',
        '${A:4}',
        '${A:1:2}',
        '${A:x}',
        '${A:20}',
      ],
      ...['${A#*}', '${A##*.}', '${A#[a-o]?}', '${A%.*}', '${A%%?}', '${A%[a-z]}', '${PATH%/*}', '${PATH##*/}'],
      ...['${PATH//\\//-}', '${A/o/}', '${A//o/$$}', '${A/#one/1}', '${A/%two/2}', '${A/#one/}', '${A/./${TEN}}'],
    ];
    const spec = { fields: Object.fromEntries(scalars.entries()), items: scalars, '${A}': 1 };
    await expectSameAsFlux({ ...buildCluster({ postBuild: { substitute } }), 'apps/a.json.yaml': buildWidget(spec) });
  });

  test('for patches, images, components, commonMetadata, names and keys that kustomize would reject', async () => {
    const container = { name: 'a', image: 'web:1' };
    const patch = (value) => toYaml([{ op: 'add', path: `/data/${value}`, value }]);
    await expectSameAsFlux({
      ...buildCluster({
        targetNamespace: 'web',
        namePrefix: 'a-',
        nameSuffix: '-z',
        images: [{ name: 'web', newName: 'example.com/web', newTag: '3' }],
        components: ['../component', '../absent'],
        ignoreMissingComponents: true,
        patches: [{ target: { kind: 'ConfigMap' }, patch: patch('deployer') }],
        commonMetadata: { labels: { team: 'a' }, annotations: { owner: 'b' } },
      }),
      'apps/kustomization.yaml': toYaml({
        description: 'unknown',
        resources: ['a.yaml'],
        images: [{ name: 'other', newTag: 2, note: 'unknown' }],
      }),
      'apps/a.yaml': toYaml(buildConfigMap('a', { a: '${UNTOUCHED}' }, { labels: { team: 'old' } }), {
        apiVersion: 'v1',
        kind: 'Pod',
        metadata: { name: 'a' },
        spec: { containers: [container, { name: 'b', image: 'other' }] },
      }),
      'component/kustomization.yaml': toYaml({
        apiVersion: 'kustomize.config.k8s.io/v1alpha1',
        kind: 'Component',
        patches: [{ target: { kind: 'ConfigMap' }, patch: patch('component') }],
      }),
    });
  });

  test.for(['${a.b}', '${A-b}', '${A[@]}', '${}', '${A:}', '${A#}', '${A#x${TEN}}', '${UNSET}', 'a: ${QUOTE}'])(
    'in failing on %s',
    async (color) => {
      const files = {
        ...buildCluster({ postBuild: { substitute: { ...substitute, QUOTE: "it's" } } }),
        'apps/a.yaml': toYaml(buildWidget({ size: 1, color })),
      };
      await expect(buildWithFlux(createTestDirectory(files))).rejects.toThrow(/substitution|YAMLToJSON/);
      const { findings } = await validateFiles(files);
      expect(findings).toContainEqual(expect.objectContaining({ code: 'template', file: 'apps/a.yaml', line: 7 }));
    },
  );
});

describe('ignore rules', () => {
  const entries = [
    'a.yaml',
    'b.yml',
    'deep/a.yaml',
    'deep/test/c.yaml',
    'other/d.yaml',
    '.sops.yaml',
    '.github/e.yaml',
  ];
  const manifests = Object.fromEntries(entries.map((entry, index) => [`apps/${entry}`, buildConfigMap(`m${index}`)]));

  test.for(['/*\n!/apps/deep', 'a.yaml\n!deep/a.yaml\ntest/', 'apps/**/*.yaml\n!**/other/', '*.y?l\n/apps/[d-e]*'])(
    '%j selects the files that flux build artifact does',
    async (rules) => {
      const directory = createTestDirectory({ ...buildCluster({}), ...manifests, '.sourceignore': rules });
      const archive = join(createTestDirectory(), 'artifact.tgz');
      await runFlux(
        ['build', 'artifact', '--path=.', `--output=${archive}`, `--ignore-paths=${rules.split('\n')}`],
        directory,
      );
      const archived = (await readOutput('tar', ['--list', `--file=${archive}`])).split('\n');
      const expected = entries.flatMap((entry, index) =>
        archived.includes(`apps/${entry}`) ? `ConfigMap/m${index}` : [],
      );
      expect(Object.keys((await renderDirectory(directory)).objects).sort()).toEqual(expected);
    },
  );

  test('a kustomization that lists an excluded file is a problem', async () => {
    const { messages } = await validateFiles({
      ...buildCluster({}, buildFluxSource('GitRepository', 'flux-system', { ignore: 'a.yaml' })),
      'apps/kustomization.yaml': toYaml({ resources: ['a.yaml'] }),
      'apps/a.yaml': toYaml(buildWidget({ size: 1 })),
    });
    expect(messages).toEqual([expect.stringContaining('apps/a.yaml is excluded by spec.ignore')]);
  });
});

test("a base that a GitRepository's include copies in is unchecked, and not a problem", async () => {
  const include = [{ repository: { name: 'shared' } }];
  const { problems, unchecked } = await validateFiles({
    ...buildCluster({}, buildFluxSource('GitRepository', 'flux-system', { include })),
    'apps/kustomization.yaml': toYaml({ resources: ['../shared'] }),
  });
  expect([problems, unchecked]).toMatchObject([[], [{ message: expect.stringContaining('spec.include') }]]);
});

describe('postBuild', () => {
  const apps = { 'apps/a.yaml': toYaml(buildWidget({ size: '${SIZE:=1}', color: 'a${UNSET}' })) };
  const listTemplateFindings = async (files) =>
    (await validateFiles({ ...apps, ...files })).findings
      .filter(({ code }) => code === 'template')
      .map(({ path }) => path);
  const buildController = (version, ...args) => ({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'kustomize-controller' },
    spec: { template: { spec: { containers: [{ image: `example.com/kustomize-controller:${version}`, args }] } } },
  });

  test.for([
    ['v1.9.0', [], ['spec.color']],
    ['v1.9.0', ['--feature-gates=StrictPostBuildSubstitutions=false'], []],
    ['v1.8.5', [], []],
    ['v1.8.5', ['--feature-gates=StrictPostBuildSubstitutions=true'], ['spec.color']],
  ])('kustomize-controller %s with %j rejects an unset variable at %j', async ([version, args, expected]) => {
    const files = buildCluster({ postBuild: { substituteStrategy: 'Always' } }, buildController(version, ...args));
    expect(await listTemplateFindings(files)).toEqual(expected);
  });

  test('a key that is not a valid variable name is a finding', async () => {
    const substituteFrom = [{ kind: 'ConfigMap', name: 'settings' }];
    const files = buildCluster(
      { postBuild: { substituteFrom } },
      buildConfigMap('settings', { UNSET: 'a', 'a-b': 'c' }),
    );
    expect(await listTemplateFindings(files)).toEqual([expect.stringMatching(/^data.*a-b/)]);
  });
});

describe('SOPS', () => {
  const ciphertext = 'ENC[AES256_GCM,data:Mg==,iv:a,tag:b,type:int]';
  const sops = { mac: ciphertext, version: '3.10.2' };
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, data: { a: ciphertext }, sops };

  test('with decryption, ciphertext is a placeholder and the rest of the object is checked', async () => {
    const { locations } = await validateFiles({
      ...buildCluster({ decryption: { provider: 'sops' }, targetNamespace: 'web' }),
      'apps/a.yaml': toYaml({ ...buildWidget({ size: ciphertext, color: 1 }), sops }, secret),
    });
    expect(locations).toEqual(['apps/a.yaml:7 spec.color']);
  });

  test('without decryption, an encrypted Secret is a finding', async () => {
    const { findings } = await validateFiles({
      ...buildCluster({ targetNamespace: 'web' }),
      'apps/a.yaml': toYaml(secret),
    });
    expect(findings).toMatchObject([{ code: 'apply', path: 'sops' }]);
  });
});
