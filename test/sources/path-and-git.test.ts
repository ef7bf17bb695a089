import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createProject, getIndexKinds, getProblemMessages, getSourceStatuses } from '../support/catalogs.ts';
import { buildCrd, defineObject, GROUP, integer } from '../support/crds.ts';
import { createTestDirectory } from '../support/files.ts';
import { commitFiles, runGitSync } from '../support/programs.ts';

describe('path', () => {
  const files = {
    'crds/a.yaml': buildCrd('A'),
    'crds/deep/b.yaml': buildCrd('B'),
    'crds/test/c.yaml': buildCrd('C', { group: 'other.example.com' }),
  };

  test.for([
    [{}, ['C', 'A', 'B']],
    [{ paths: ['*.yaml'] }, ['A']],
    [{ paths: ['./deep/', 'a.yaml'] }, ['A', 'B']],
    [{ paths: ['!test'] }, ['A', 'B']],
    [{ groups: ['test.*'], kinds: ['b', 'c'] }, ['B']],
    [{ path: 'crds/deep/b.yaml' }, ['B']],
  ])('%j selects %j', async ([settings, kinds]) => {
    const result = await createProject([{ name: 'a', path: 'crds', ...settings }], files).build();
    expect([getIndexKinds(result.index), result.problems]).toEqual([kinds, []]);
  });

  test('a catalog inside its own source is not read', async () => {
    const project = createProject([{ name: 'a', path: '.' }], files);
    await project.build();
    expect(await project.build()).toMatchObject({ changed: false, sources: [{ status: 'unchanged' }] });
  });

  test('a symlink is followed only if its target is inside the source', async () => {
    const project = createProject([{ name: 'a', path: 'tree', paths: ['crds', 'away/*.yaml'] }], {
      'tree/vendor/a.yaml': buildCrd('A'),
      'private/b.yaml': buildCrd('B'),
    });
    mkdirSync(join(project.directory, 'tree/crds'));
    const links = {
      'crds/a.yaml': '../vendor/a.yaml',
      'crds/b.yaml': '../../private/b.yaml',
      'crds/dir': '../../private',
      'crds/loop': '..',
      away: '../private',
    };
    for (const [link, target] of Object.entries(links)) symlinkSync(target, join(project.directory, 'tree', link));
    const result = await project.build();
    expect(getIndexKinds(result.index)).toEqual(['A']);
    expect(getProblemMessages(result)).toEqual([
      expect.stringContaining('cannot read "crds/b.yaml"'),
      expect.stringContaining('cannot read "crds/dir"'),
      expect.stringContaining('cannot read "away"'),
    ]);
  });

  test('a patch is applied, and one that no longer applies is an error that keeps the patched schema', async () => {
    const operations = [
      {
        op: 'replace',
        path: '/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/size/type',
        value: 'boolean',
      },
    ];
    const project = createProject([{ name: 'a', path: 'a.yaml', patches: [{ crd: `widgets.${GROUP}`, operations }] }], {
      'a.yaml': buildCrd(),
    });
    await project.build();
    const patched = project.readSchemas();
    expect(JSON.parse(patched[`standalone/${GROUP}/widget_v1.json`]).properties.spec.properties.size.type).toContain(
      'boolean',
    );
    for (const [next, message] of [
      [buildCrd('Widget', { spec: defineObject({ count: integer }) }), /no longer applies: replace \/spec/],
      [buildCrd('Gadget'), /no CRD named widgets/],
    ]) {
      project.write({ 'a.yaml': next });
      expect(getProblemMessages(await project.build())).toEqual([expect.stringMatching(message)]);
      expect(project.readSchemas()).toMatchObject(patched);
    }
  });
});

describe('git', () => {
  function createTaggedRepository() {
    const directory = createTestDirectory();
    const first = commitFiles(directory, { 'crds/a.yaml': buildCrd('A'), 'junk/bad.yaml': '{{' }, 'v1.0.0');
    runGitSync(directory, 'config', 'uploadpack.allowFilter', 'true');
    const second = commitFiles(directory, { 'crds/b.yaml': buildCrd('B') }, 'v2.0.0');
    const third = commitFiles(directory, { 'crds/c.yaml': buildCrd('C') }, 'v3.0.0-rc.1');
    return { directory, commits: [first, second, third] };
  }

  test('resolves the newest stable tag, a range, a branch or a commit, and records it in the index', async () => {
    const { directory, commits } = createTaggedRepository();
    const cases = [
      [{}, 'v2.0.0', 1],
      [{ version: '^1' }, 'v1.0.0', 0],
      [{ ref: 'main' }, 'main', 2],
      [{ ref: 'v1.0.0' }, 'v1.0.0', 0],
      [{ ref: commits[1] }, undefined, 1],
      [{ ref: commits[0].slice(0, 9) }, undefined, 0],
    ];
    for (const [constraint, sourceVersion, commitIndex] of cases) {
      const { index, problems } = await createProject([
        { name: 'a', git: `file://${directory}`, paths: ['crds/*.yaml'], ...constraint },
      ]).build();
      expect([problems, getIndexKinds(index)]).toEqual([[], ['A', 'B', 'C'].slice(0, commitIndex + 1)]);
      expect([index.schemas[0].sourceVersion, index.schemas[0].file]).toEqual([sourceVersion, 'crds/a.yaml']);
      expect(commits[commitIndex]).toContain(index.schemas[0].commit);
    }
  });

  test('it is fetched again only for a new version or new settings', async () => {
    const { directory } = createTaggedRepository();
    const source = { name: 'a', git: directory, paths: ['crds'] };
    const project = createProject([source]);
    const buildAndGetStatus = async () => getSourceStatuses(await project.build())[0];
    expect([await buildAndGetStatus(), await buildAndGetStatus()]).toEqual(['updated', 'unchanged']);
    commitFiles(directory, {}, 'v3.0.0');
    expect([await buildAndGetStatus(), await buildAndGetStatus()]).toEqual(['updated', 'unchanged']);
    project.writeSourceList([{ ...source, kinds: ['A'] }]);
    expect(await buildAndGetStatus()).toBe('updated');
  });

  test('a sparse checkout expands to the targets of symlinks and $refs', async () => {
    const directory = createTestDirectory({
      'vendor/deep/a.yaml': buildCrd('A'),
      'crds/keep': '',
      'other/keep': '',
      'types/spec.json': integer,
    });
    symlinkSync('../other/a.yaml', join(directory, 'crds/a.yaml'));
    symlinkSync('../vendor/deep/a.yaml', join(directory, 'other/a.yaml'));
    const B = defineObject(
      { spec: { $ref: '../types/spec.json' } },
      { 'x-kubernetes-group-version-kind': [{ group: GROUP, version: 'v1', kind: 'B' }] },
    );
    commitFiles(directory, { 'api/swagger.json': { swagger: '2.0', definitions: { B } } }, 'v1.0.0');
    const result = await createProject(
      ['crds', 'api/swagger.json'].map((path, index) => ({ name: `s${index}`, git: directory, paths: [path] })),
    ).build();
    expect([result.problems, getIndexKinds(result.index)]).toEqual([[], ['A', 'B']]);
  });

  test('a missing version, ref or path is named in the error', async () => {
    const { directory } = createTaggedRepository();
    const settings = [{ version: '^9' }, { ref: 'nope' }, { paths: ['gone/*.yaml'] }];
    const result = await createProject(
      settings.map((overrides, index) => ({ name: `s${index}`, git: directory, ...overrides })),
    ).build();
    expect(getProblemMessages(result)).toEqual(
      [/no version in \^9/, /no branch or tag named nope/, /no YAML or JSON file matches gone/].map((pattern) =>
        expect.stringMatching(pattern),
      ),
    );
  });
});

test('a missing program is reported with the source that requires it', async () => {
  const project = createProject(
    [
      { name: 'repo', git: 'x' },
      { name: 'live', cluster: 'x' },
      { name: 'local', path: 'a.yaml' },
    ],
    { 'a.yaml': buildCrd() },
  );
  const { code, stderr } = await project.run([], { env: { PATH: project.directory } });
  expect([code, getIndexKinds(project.readIndex())]).toEqual([1, ['Widget']]);
  expect(stderr).toMatch(/source repo: the `git` program[\s\S]*source live: the `kubectl` program/);
});

test('a CRD in a file named kustomization.yaml is a CRD', async () => {
  const result = await createProject([{ name: 'a', path: 'crds' }], {
    'crds/kustomization.yaml': buildCrd('A'),
  }).build();
  expect([result.problems, getIndexKinds(result.index)]).toEqual([[], ['A']]);
});

test('a SHA-256 repository is read, by tag and by a short commit', async () => {
  const directory = createTestDirectory();
  runGitSync(directory, 'init', '--object-format=sha256');
  const id = commitFiles(directory, { 'a.yaml': buildCrd('A') }, 'v1.0.0');
  const result = await createProject([
    { name: 'a', git: directory },
    { name: 'b', git: directory, ref: id.slice(0, 9) },
  ]).build();
  expect([result.problems, result.index.schemas[0].commit]).toEqual([[], id]);
});
