import { cpSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, getSchemaStates } from '../support/catalogs.ts';
import { buildCrd } from '../support/crds.ts';
import { createTestDirectory, ROOT } from '../support/files.ts';
import { commitFiles, runGitSync } from '../support/programs.ts';

/** Builds a catalog with the releases 1.0 and 1.1 of the source `old`. */
async function buildReleases() {
  const git = join(createTestDirectory(), 'upstream');
  for (const tag of ['v1.0.0', 'v1.1.0']) commitFiles(git, { 'crd.yaml': buildCrd('A') }, tag);
  const source = { name: 'old', git, paths: ['crd.yaml'], releases: 2 };
  const project = createProject([source], { 'b.yaml': buildCrd('B') });
  await project.build();
  return { ...project, source, git };
}

const getReleaseStates = ({ index }) =>
  (index.releases ?? []).map(({ source, name, retired }) => `${source} ${name}${retired ? ' retired' : ''}`);

const FAILURES = {
  'is unreachable': (git) => renameSync(git, `${git}-moved`),
  'lists no tags': (git) => runGitSync(git, 'tag', '--delete', 'v1.0.0', 'v1.1.0'),
  'has an unreadable new release': (git) => commitFiles(git, { 'crd.yaml': '[' }, 'v1.2.0'),
};

test.for(Object.keys(FAILURES).flatMap((failure) => ['old', 'new'].map((name) => [name, failure])))(
  'the source %s keeps its schemas and releases while it %s',
  async ([name, failure]) => {
    const project = await buildReleases();
    FAILURES[failure](project.git);
    project.writeSourceList([{ ...project.source, name }]);
    for (const _ of [1, 2]) {
      const result = await project.build({ prune: true });
      expect(result.index.schemas).toMatchObject([{ source: name, stale: true }]);
      expect(getReleaseStates(result)).toEqual(expect.arrayContaining(['old 1.0', 'old 1.1']));
    }
  },
);

test('the releases of a renamed source are pruned once all of them exist under the new name', async () => {
  const project = await buildReleases();
  const source = { ...project.source, name: 'new' };
  project.writeSourceList([{ ...source, overrides: [{ version: '1.0', paths: ['missing'] }] }]);
  expect(getReleaseStates(await project.build({ prune: true }))).toEqual(['new 1.1', 'old 1.0', 'old 1.1']);
  project.writeSourceList([source]);
  expect(getReleaseStates(await project.build({ prune: true }))).toEqual(['new 1.0', 'new 1.1']);
  expect(readdirSync(join(project.output, 'releases'))).toEqual(['new']);
});

test.for([
  ['another location', () => ({ git: 'missing' }), 'A retired'],
  ['other paths of the same repository', (git) => ({ git, paths: ['missing'] }), 'A stale'],
])(
  'a new failing source at %s adopts nothing, and defers the pruning of a removed source',
  async ([, getSettings, state]) => {
    const project = await buildReleases();
    project.writeSourceList([{ name: 'new', ...getSettings(project.git) }]);
    for (const _ of [1, 2]) {
      const result = await project.build({ prune: true });
      expect([getSchemaStates(result), result.index.schemas[0].source, result.index.releases.length]).toEqual([
        [state],
        'old',
        2,
      ]);
    }
    project.writeSourceList([{ name: 'new', path: 'b.yaml' }]);
    const result = await project.build({ prune: true });
    expect([getSchemaStates(result), getReleaseStates(result)]).toEqual([['B'], []]);
  },
);

test('a source that has succeeded before does not adopt or protect the schemas of a removed one', async () => {
  const [a, b] = ['a', 'b'].map((name) => ({ name, path: 'crds', paths: [`${name}.yaml`] }));
  const project = createProject([a, b], { 'crds/a.yaml': buildCrd('A'), 'crds/b.yaml': buildCrd('B') });
  await project.build();
  project.write({ 'crds/b.yaml': '[' });
  project.writeSourceList([b]);
  expect(getSchemaStates(await project.build({ prune: true }))).toEqual(['B stale']);
});

test('after a kill while a release is removed, the next build completes the removal, even without --prune', async () => {
  const project = await buildReleases();
  const backupDirectory = join(project.directory, 'saved');
  cpSync(project.output, backupDirectory, { recursive: true });
  project.writeSourceList([{ ...project.source, releases: 1 }]);
  await project.build({ prune: true });
  const expectedFiles = project.readFiles();
  let step = 1;
  for (; ; step *= 4) {
    rmSync(project.output, { recursive: true });
    cpSync(backupDirectory, project.output, { recursive: true });
    const env = {
      NODE_OPTIONS: `--require=${join(ROOT, 'test/support/fail-at.cjs')}`,
      FAULT: 'SIGKILL',
      FAULT_STEP: String(step),
      FAULT_REMOVAL_UNDER: 'releases/old/1.0/',
    };
    if ((await project.run(['--prune'], { env })).code === 0) break;
    expect([(await project.build()).problems, project.readFiles()]).toEqual([[], expectedFiles]);
    expect(readdirSync(join(project.output, 'releases/old'))).toEqual(['1.1']);
  }
  expect(step).toBeGreaterThan(4);
});
