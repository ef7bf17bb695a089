import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, getProblemMessages, getSchemaStates } from '../support/catalogs.ts';
import { buildCrd, bundleDocuments, defineObject, GROUP, string } from '../support/crds.ts';
import { createTestDirectory, readJson, writeFiles } from '../support/files.ts';
import { commitFiles } from '../support/programs.ts';

/** Creates a repository whose CRD moves from old/ to new/ in v1.10.0, and serves one version less in each release. */
function createUpstream() {
  const git = join(createTestDirectory(), 'upstream');
  const release = (tag, directory, versions) => {
    rmSync(join(git, 'old'), { recursive: true, force: true });
    const spec = defineObject({ size: { ...string, description: `As of ${tag}` } });
    commitFiles(git, { [`${directory}/crd.yaml`]: buildCrd('Widget', { versions, spec }) }, tag);
  };
  release('v1.1.0', 'old', ['v1alpha1', 'v1beta1']);
  release('v1.10.0', 'new', ['v1beta1', 'v1']);
  release('v2.0.0', 'new', ['v1']);
  return { name: 'a', git, paths: ['new'], overrides: [{ version: '<1.10', paths: ['old'] }] };
}

const getProvenance = ({ index }) =>
  index.schemas.map(({ version, sourceVersion, retired }) => `${version} ${sourceVersion}${retired ? ' retired' : ''}`);

const ALL_VERSIONS = ['v1 v2.0.0', 'v1alpha1 v1.1.0 retired', 'v1beta1 v1.10.0 retired'];

test.for([
  { history: ['1.1.0', '1.10'] },
  { history: ['1.10', '1.1.0'] },
  { releases: 3 },
  { releases: 2, history: ['1.1'] },
])(
  'with %j, each dropped version is retired, comes from the newest release that serves it, and is not pruned',
  async (settings) => {
    const project = createProject([{ ...createUpstream(), ...settings }]);
    const result = await project.build({ prune: true });
    expect([result.problems, getProvenance(result)]).toEqual([[], ALL_VERSIONS]);
    expect(project.readFiles()[`standalone-strict/${GROUP}/widget_v1beta1.json`]).toContain('As of v1.10.0');
    for (const offline of [false, true])
      expect(await project.build({ prune: true, offline })).toMatchObject({ changed: false, remade: 0, problems: [] });
  },
);

test('a history item is read once, and is pruned after it leaves the list', async () => {
  const source = createUpstream();
  const project = createProject([{ ...source, history: ['1.1', '1.10'] }]);
  await project.build();
  commitFiles(source.git, { 'new/other.yaml': buildCrd('Other') }, 'v1.10.1');
  expect(await project.build()).toMatchObject({ changed: false });
  project.writeSourceList([{ ...source, history: ['1.10'] }]);
  const result = await project.build({ prune: true });
  expect([result.sources[0].status, getProvenance(result)]).toEqual([
    'unchanged',
    ['v1 v2.0.0', 'v1beta1 v1.10.0 retired'],
  ]);
});

test('history does not replace a retired schema from a newer release', async () => {
  const source = createUpstream();
  const project = createProject([{ ...source, version: '^1' }]);
  await project.build();
  project.writeSourceList([{ ...source, history: ['1.1.0'] }]);
  expect(getProvenance(await project.build({ prune: true }))).toEqual(ALL_VERSIONS);
});

test('a history item that cannot be read is a problem, keeps its schemas, and is retried', async () => {
  const source = { ...createUpstream(), history: ['1.1.0'] };
  const project = createProject([source]);
  const first = await project.build();
  const files = project.readFiles();
  project.writeSourceList([{ ...source, overrides: [] }]);
  for (const _ of [1, 2]) {
    const result = await project.build({ prune: true });
    expect(getProblemMessages(result)).toEqual(['source a, history 1.1.0: no YAML or JSON file matches new']);
    expect(getProvenance(result)).toEqual(getProvenance(first));
  }
  project.writeSourceList([source]);
  await project.build();
  expect(project.readFiles()).toEqual(files);
});

test.for([{ history: ['1.1.0'] }, { releases: 3 }])(
  'with %j, a damaged retired definition is restored',
  async (settings) => {
    const project = createProject([{ ...createUpstream(), ...settings }]);
    await project.build();
    const files = project.readFiles();
    writeFiles(project.output, { [`definitions/${GROUP}/widget_v1alpha1.json`]: '' });
    expect([getProblemMessages(await project.build()), project.readFiles()]).toEqual([[], files]);
  },
);

test('`overrides` apply to a pinned version, and `history` to a source that follows a branch', async () => {
  const source = createUpstream();
  expect(getProvenance(await createProject([{ ...source, version: '1.1.0' }]).build())).toEqual([
    'v1alpha1 v1.1.0',
    'v1beta1 v1.1.0',
  ]);
  expect(getProvenance(await createProject([{ ...source, ref: 'main', history: ['1.10'] }]).build())).toEqual([
    'v1 main',
    'v1beta1 v1.10.0 retired',
  ]);
});

const createPathSources = (...names) => names.map((name) => ({ name, path: `${name}.yaml` }));

test('--source leaves every other source as it is, even one that changed, fails or left the list', async () => {
  const files = Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`${name}.yaml`, buildCrd(name.toUpperCase())]));
  const project = createProject(createPathSources('a', 'b', 'c', 'd'), files);
  await project.build();
  project.write({ 'b.yaml': buildCrd('B2') });
  const before = (await project.build()).index;
  project.write({ 'a.yaml': buildCrd('A2'), 'b.yaml': buildCrd('B3') });
  rmSync(join(project.directory, 'c.yaml'));
  project.writeSourceList(createPathSources('a', 'b', 'c', 'e'));
  const result = await project.build({ sources: ['a'], prune: true });
  expect([result.problems, getSchemaStates(result)]).toEqual([[], ['A2', 'B2', 'B retired', 'C', 'D']]);
  expect(result.index.sources.slice(1)).toEqual(before.sources.slice(1));
  expect(await project.run(['--source=a', '--source=bb'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no source named bb'),
  });
});

test('--source keeps the releases of other sources', async () => {
  const source = { ...createUpstream(), releases: 2, history: ['1.1'] };
  const project = createProject([source, ...createPathSources('b')], { 'b.yaml': buildCrd('B') });
  await project.build();
  renameSync(source.git, `${source.git}-moved`);
  expect(await project.build({ sources: ['b'], prune: true })).toMatchObject({ changed: false, problems: [] });
});

test('--source respects precedence, and the next full build equals a first one', async () => {
  const project = createProject(createPathSources('a', 'b'), {
    'a.yaml': buildCrd('A'),
    'b.yaml': buildCrd('B', { spec: string }),
  });
  await project.build();
  const files = project.readFiles();
  project.write({ 'a.yaml': bundleDocuments(buildCrd('A'), buildCrd('B')) });
  await project.build({ sources: ['a'] });
  expect((await project.build({ sources: ['b'] })).index.schemas[1]).toMatchObject({ kind: 'B', source: 'a' });
  project.write({ 'a.yaml': buildCrd('A') });
  expect(getSchemaStates(await project.build({ sources: ['a'], prune: true }))).toEqual(['A', 'B stale']);
  await project.build();
  expect(project.readFiles()).toEqual(files);
});

test.for([{}, { offline: true }])('a build with %j applies a change of `compact` to every schema', async (options) => {
  const sources = [{ ...createUpstream(), releases: 2, history: ['1.1'] }];
  const [project, compactProject] = [createProject(sources), createProject(sources)];
  compactProject.write({ 'sources.yaml': { compact: true, sources } });
  await Promise.all([project.build(), compactProject.build()]);
  const indentedFiles = project.readFiles();
  project.write({ 'sources.yaml': { compact: true, sources } });
  await project.build(options);
  expect(project.readFiles()).toEqual(compactProject.readFiles());
  expect(readJson(project.output, 'releases/a/1.10/index.json').compact).toBe(true);
  project.writeSourceList(sources);
  await project.build(options);
  expect(project.readFiles()).toEqual(indentedFiles);
});
