import { createHash } from 'node:crypto';
import { existsSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, getIndexKinds, getProblemMessages, getSourceStatuses } from '../support/catalogs.ts';
import { buildCrd, bundleDocuments, defineObject, defineRules, GROUP, integer, string } from '../support/crds.ts';
import { writeFiles } from '../support/files.ts';

const WIDGET = `${GROUP}/widget_v1.json`;
const createPathSource = (name) => ({ name, path: `${name}.yaml` });

test('a catalog has both variants, the definitions, the site, and an index with provenance and hashes', async () => {
  const project = createProject([{ ...createPathSource('a'), license: 'MIT' }], {
    'a.yaml': buildCrd('Widget', { spec: { ...integer, ...defineRules('self > 0') } }),
  });
  await project.build();
  const files = project.readFiles();
  const hashVariant = (directory) => createHash('sha256').update(files[`${directory}/${WIDGET}`]).digest('hex');
  expect(Object.keys(files).filter((path) => !path.endsWith(WIDGET) && !/^site\/\w+-\w+\.js$/.test(path))).toEqual([
    '.nojekyll',
    'index.html',
    'index.json',
    'site/aliases.json',
    'site/app.css',
    'site/app.js',
    'site/catalog.json',
    'site/licenses.txt',
  ]);
  expect(project.readIndex()).toMatchObject({
    formatVersion: 2,
    sources: [{ name: 'a', type: 'path', location: 'a.yaml', license: 'MIT' }],
    schemas: [
      {
        path: WIDGET,
        source: 'a',
        rules: { total: 1, enforced: 1 },
        sha256: {
          strict: hashVariant('standalone-strict'),
          nonStrict: hashVariant('standalone'),
          definition: hashVariant('definitions'),
        },
      },
    ],
  });
  expect(await project.build()).toMatchObject({ changed: false, sources: [{ status: 'unchanged' }] });
});

test('the first source takes precedence, and the second supplies a kind that the first removes', async () => {
  const project = createProject([createPathSource('a'), createPathSource('b')], {
    'a.yaml': bundleDocuments(buildCrd(), buildCrd('A')),
    'b.yaml': buildCrd('Widget', { spec: string }),
  });
  const note = `${GROUP}/v1 Widget is in both a and b; a is listed first and wins`;
  expect([(await project.build()).notes, (await project.build()).notes]).toEqual([[note], [note]]);
  project.write({ 'a.yaml': buildCrd('A') });
  const { index } = await project.build();
  expect(index.schemas.map(({ kind, source, retired }) => [kind, source, retired])).toEqual([
    ['A', 'a', undefined],
    ['Widget', 'b', undefined],
  ]);
});

test('a schema removed from upstream or from the source list is retired until --prune', async () => {
  const project = createProject([createPathSource('a'), createPathSource('b')], {
    'a.yaml': buildCrd('Widget', { versions: ['v1', 'v2'] }),
    'b.yaml': buildCrd('Gadget', { group: 'b.example.com' }),
  });
  await project.build();
  const before = project.readSchemas();
  writeFiles(project.output, { [`standalone/${GROUP}/mine_v1.json`]: 'mine' });
  project.write({ 'a.yaml': buildCrd('Widget', { versions: ['v2'] }) });
  project.writeSourceList([createPathSource('a')]);
  const { index } = await project.build();
  expect(index.schemas.map(({ retired }) => retired)).toEqual([true, true, undefined]);
  expect(index.sources[1]).toMatchObject({ name: 'b', removed: true });
  expect(project.readSchemas()[`standalone/${WIDGET}`]).toBe(before[`standalone/${WIDGET}`]);

  await project.build({ prune: true });
  expect(Object.keys(project.readSchemas()).filter((path) => path.startsWith('standalone/'))).toEqual([
    `standalone/${GROUP}/mine_v1.json`,
    `standalone/${GROUP}/widget_v2.json`,
  ]);
  expect(project.readIndex().sources).toHaveLength(1);
});

test('a file that schemacat did not write is never overwritten', async () => {
  const userFiles = { [`standalone/${WIDGET}`]: 'mine', 'index.html': 'mine', CNAME: 'mine' };
  const project = createProject([createPathSource('a')], { 'a.yaml': bundleDocuments(buildCrd(), buildCrd('Gadget')) });
  writeFiles(project.output, userFiles);
  for (const _ of [1, 2])
    expect(getProblemMessages(await project.build())).toEqual([
      expect.stringContaining(`standalone/${WIDGET} was not written by schemacat`),
    ]);
  expect(project.readFiles()).toMatchObject(userFiles);
  rmSync(join(project.output, 'standalone', WIDGET));
  expect(getIndexKinds((await project.build()).index)).toEqual(['Gadget', 'Widget']);
});

test.for([
  ['{"name": "mine"}', /was not written by schemacat/],
  ['{"formatVersion": 3}', /format version 3.*upgrade/],
  ['{"formatVersion": 1, "sources": [], "schemas": [], "files": {"../victim": ""}}', /is damaged/],
])('the invalid index %s fails the build', async ([index, message]) => {
  const project = createProject([createPathSource('a')], { 'a.yaml': buildCrd(), 'out/index.json': index });
  await expect(project.build()).rejects.toThrow(message);
  expect(project.readFiles()).toEqual({ 'index.json': index });
});

test('an offline build with a new converter version regenerates every schema, including retired ones', async () => {
  const project = createProject([createPathSource('a')], { 'a.yaml': bundleDocuments(buildCrd(), buildCrd('Gadget')) });
  await project.build();
  project.write({ 'a.yaml': buildCrd() });
  await project.build();
  const originalFiles = project.readSchemas();
  const index = project.readIndex();
  for (const schema of index.schemas) {
    schema.sha256.strict = createHash('sha256').update('{}').digest('hex');
    writeFiles(project.output, { [`standalone-strict/${schema.path}`]: '{}' });
  }
  writeFiles(project.output, { 'index.json': { ...index, converter: 'older' } });
  rmSync(join(project.directory, 'a.yaml'));
  expect(await project.build({ offline: true })).toMatchObject({ remade: 2, problems: [] });
  expect(project.readSchemas()).toEqual(originalFiles);
});

test.for(['standalone', 'definitions'])('a damaged file under %s is restored', async (directory) => {
  const project = createProject([createPathSource('a')], { 'a.yaml': buildCrd() });
  await project.build();
  const originalFiles = project.readFiles();
  writeFiles(project.output, { [`${directory}/${WIDGET}`]: '' });
  expect((await project.build()).notes).toEqual([expect.stringContaining('is restored')]);
  expect(project.readFiles()).toEqual(originalFiles);
});

test('an invalid file marks only its own kinds stale, and retires nothing', async () => {
  const project = createProject([{ name: 'a', path: 'crds' }], {
    'crds/a.yaml': buildCrd('A'),
    'crds/b.yaml': buildCrd('B'),
  });
  await project.build();
  project.write({ 'crds/a.yaml': 'a: [', 'crds/b.yaml': buildCrd('B', { spec: defineObject({ added: string }) }) });
  const result = await project.build();
  expect([getSourceStatuses(result), result.index.schemas.map(({ stale, retired }) => [stale, retired])]).toEqual([
    ['failed'],
    [
      [true, undefined],
      [undefined, undefined],
    ],
  ]);
  expect(project.readSchemas()[`standalone/${GROUP}/b_v1.json`]).toContain('added');
});

test.for(['index.html', 'site/app.css'])('%s is not overwritten after the user modifies it', async (path) => {
  const project = createProject([createPathSource('a')], { 'a.yaml': buildCrd() });
  await project.build();
  writeFiles(project.output, { [path]: 'mine' });
  for (const _ of [1, 2])
    expect((await project.build({ prune: true })).notes).toEqual([expect.stringContaining('is left unchanged')]);
  expect(project.readFiles()[path]).toBe('mine');
});

test("a symlink at a site file's path, or a file at a directory's path, is not overwritten", async () => {
  const project = createProject([createPathSource('a')], { 'a.yaml': buildCrd(), 'out/site': 'mine' });
  symlinkSync('gone', join(project.output, 'index.html'));
  expect((await project.build()).problems).toEqual([]);
  expect([project.readFiles().site, readlinkSync(join(project.output, 'index.html'))]).toEqual(['mine', 'gone']);
});

test('after an upgrade each source is fetched again, even after an offline build', async () => {
  const project = createProject([createPathSource('a')], { 'a.yaml': buildCrd() });
  for (const offline of [false, true]) {
    await project.build();
    writeFiles(project.output, { 'index.json': { ...project.readIndex(), converter: 'older' } });
    if (offline) await project.build({ offline });
    expect([getSourceStatuses(await project.build()), getSourceStatuses(await project.build())]).toEqual([
      ['updated'],
      ['unchanged'],
    ]);
  }
});

test('an entry missing from the index is restored, or reported if no source defines it', async () => {
  const project = createProject([createPathSource('a')], { 'a.yaml': bundleDocuments(buildCrd('A'), buildCrd('B')) });
  await project.build();
  project.write({ 'a.yaml': buildCrd('A') });
  await project.build();
  writeFiles(project.output, { 'index.json': { ...project.readIndex(), schemas: [] } });
  const { index, notes } = await project.build();
  expect([getIndexKinds(index), notes]).toEqual([['A'], [expect.stringContaining('b_v1.json has files but no entry')]]);
});

test('an offline build without an existing catalog fails and writes nothing', async () => {
  const project = createProject([createPathSource('a')], { 'a.yaml': buildCrd() });
  await expect(project.build({ offline: true })).rejects.toThrow(/no catalog to regenerate/);
  expect(existsSync(project.output)).toBe(false);
});

test('a reader that closes standard error does not stop the build', async () => {
  const project = createProject([createPathSource('a')], { 'a.yaml': buildCrd() });
  const buildProcess = project.run();
  buildProcess.child.stderr.destroy();
  expect([(await buildProcess).code, getIndexKinds(project.readIndex())]).toEqual([0, ['Widget']]);
});
