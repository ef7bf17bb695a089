import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  createProject,
  getIndexKinds,
  getProblemMessages,
  getSchemaStates,
  getSourceStatuses,
} from '../support/catalogs.ts';
import { buildCrd, bundleDocuments } from '../support/crds.ts';
import { createTestDirectory, writeFiles } from '../support/files.ts';
import { commitFiles, runGitSync } from '../support/programs.ts';

const LFS_POINTER = 'version https://git-lfs.github.com/spec/v1\noid sha256:0a1b\nsize 9\n';

function convertToSubmodule(directory) {
  runGitSync(directory, 'rm', '-r', 'more');
  runGitSync(directory, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},more`);
  writeFiles(directory, { '.gitmodules': '[submodule "more"]\n\tpath = more\n' });
  runGitSync(directory, 'checkout', '--', 'more');
}

function createDirectoryReplacer(createReplacement) {
  return (directory) => {
    rmSync(join(directory, 'more'), { recursive: true });
    createReplacement(directory);
  };
}

const UNREADABLE_PATH_CASES = [
  [
    'a path that matches nothing',
    ['a.yaml', 'more'],
    createDirectoryReplacer(() => {}),
    /no YAML or JSON file matches more/,
  ],
  [
    'a glob that matches nothing',
    ['a.yaml', 'more/*.yaml'],
    createDirectoryReplacer((directory) => writeFiles(directory, { 'more/README.md': '' })),
    /matches more\/\*/,
  ],
  [
    'an LFS pointer',
    undefined,
    (directory) => writeFiles(directory, { 'more/b.yaml': LFS_POINTER }),
    /b.yaml:1: .*LFS pointer/,
  ],
  [
    'a link to a file, as text',
    undefined,
    (directory) => writeFiles(directory, { 'more/b.yaml': '../a.yaml' }),
    /symbolic link/,
  ],
  [
    'a link to a directory, as text',
    undefined,
    createDirectoryReplacer((directory) => writeFiles(directory, { more: 'docs', 'docs/x': '' })),
    /"more": .*symbolic link/,
  ],
  [
    'a link to a directory that does not exist',
    undefined,
    createDirectoryReplacer((directory) => symlinkSync('gone', join(directory, 'more'))),
    /cannot read "more"/,
  ],
  ['a submodule', undefined, convertToSubmodule, /cannot read "more": it is a git submodule/],
  ['a submodule under a glob', ['**/*.yaml'], convertToSubmodule, /submodule/],
];

test.for(['git', 'path'].flatMap((type) => UNREADABLE_PATH_CASES.map((testCase) => [type, ...testCase])))(
  'in a %s source, %s fails the source, and nothing is retired or pruned',
  async ([type, , paths, change, message]) => {
    const directory = createTestDirectory();
    commitFiles(directory, { 'a.yaml': buildCrd('A'), 'more/b.yaml': buildCrd('B') }, 'v1.0.0');
    const project = createProject([{ name: 'a', [type]: directory, paths }]);
    expect(getProblemMessages(await project.build())).toEqual([]);
    change(directory);
    commitFiles(directory, {}, 'v2.0.0');
    const result = await project.build({ prune: true });
    expect([getProblemMessages(result), getSchemaStates(result)]).toEqual([
      [expect.stringMatching(message)],
      ['A', 'B stale'],
    ]);
  },
);

test('a submodule that is excluded, or that no glob can match, is not reported', async () => {
  const directory = createTestDirectory();
  commitFiles(directory, { 'a.yaml': buildCrd('A'), 'more/b.yaml': '' });
  convertToSubmodule(directory);
  commitFiles(directory, {}, 'v1.0.0');
  const result = await createProject(
    [['!more'], ['*.yaml']].map((paths, index) => ({ name: `s${index}`, git: directory, paths })),
  ).build();
  expect(getSourceStatuses(result)).toEqual(['updated', 'updated']);
});

test("symlinks are followed regardless of the user's core.symlinks", async () => {
  const directory = createTestDirectory({ 'real/a.yaml': buildCrd('A') });
  symlinkSync('real', join(directory, 'crds'));
  commitFiles(directory, {}, 'v1.0.0');
  const project = createProject([{ name: 'a', git: directory, paths: ['crds'] }], {
    config: '[core]\nsymlinks = false',
  });
  await project.run([], { env: { GIT_CONFIG_GLOBAL: join(project.directory, 'config') } });
  expect(getIndexKinds(project.readIndex())).toEqual(['A']);
});

test('a kind that the first source removes is not retired while the source that it shadowed is failing', async () => {
  const project = createProject(
    ['a', 'b'].map((name) => ({ name, path: `${name}.yaml` })),
    { 'a.yaml': bundleDocuments(buildCrd('A'), buildCrd('B')), 'b.yaml': buildCrd('B') },
  );
  await project.build();
  project.write({ 'b.yaml': '[' });
  await project.build();
  project.write({ 'a.yaml': buildCrd('A') });
  expect(getSchemaStates(await project.build({ prune: true }))).toEqual(['A', 'B stale']);
});

test('a source is not downgraded when its tag is deleted, until `version` excludes that tag', async () => {
  const directory = createTestDirectory();
  commitFiles(directory, { 'a.yaml': buildCrd('A') }, 'v1.0.0');
  commitFiles(directory, { 'b.yaml': buildCrd('B') }, 'v2.0.0');
  const project = createProject([{ name: 'a', git: directory }]);
  await project.build();
  runGitSync(directory, 'tag', '--delete', 'v2.0.0');
  for (const _ of [1, 2])
    expect(getProblemMessages(await project.build())).toEqual([
      expect.stringContaining('has v2.0.0, which is no longer among'),
    ]);
  project.writeSourceList([{ name: 'a', git: directory, version: '<2' }]);
  expect(getSchemaStates(await project.build())).toEqual(['A', 'B retired']);
});

test('an invalid glob fails only its own source', async () => {
  const project = createProject(
    [
      { name: 'a', path: '.', paths: [`*${'a'.repeat(70_000)}`] },
      { name: 'b', path: 'b.yaml' },
    ],
    { 'b.yaml': buildCrd('B') },
  );
  expect(await project.build()).toMatchObject({ problems: [{ code: 'invalid' }], index: { schemas: [{ kind: 'B' }] } });
});
