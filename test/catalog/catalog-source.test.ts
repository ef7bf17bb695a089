import { expect, test } from 'vitest';
import { createProject, getProblemMessages, getSchemaStates, getSourceStatuses } from '../support/catalogs.ts';
import { buildCrd, bundleDocuments, GROUP } from '../support/crds.ts';
import { writeFiles } from '../support/files.ts';
import { createStaticHandler, startTestServer } from '../support/server.ts';

/** Builds a catalog with A, the retired B, and Other in another group. */
async function buildOrigin() {
  const crds = [buildCrd('A'), buildCrd('Other', { group: 'other.example.com' })];
  const origin = createProject([{ name: 'a', path: 'a.yaml' }], { 'a.yaml': bundleDocuments(...crds, buildCrd('B')) });
  await origin.build();
  origin.write({ 'a.yaml': bundleDocuments(...crds) });
  await origin.build();
  return origin;
}

test('a subset has the same files as its origin, keeps retired schemas retired, and downloads nothing else', async () => {
  const origin = await buildOrigin();
  const { url, requests } = await startTestServer(createStaticHandler(origin.output));
  const project = createProject([{ name: 'subset', catalog: url, groups: [GROUP] }]);
  for (const status of ['updated', 'unchanged']) {
    const result = await project.build({ prune: true });
    expect([getSourceStatuses(result), getSchemaStates(result), result.notes]).toEqual([
      [status],
      ['A', 'B retired'],
      [],
    ]);
  }
  expect(origin.readSchemas()).toMatchObject(project.readSchemas());
  expect(requests.map((request) => request.url).sort()).toEqual([
    `/definitions/${GROUP}/a_v1.json`,
    `/definitions/${GROUP}/b_v1.json`,
    '/index.json',
    '/index.json',
  ]);
  await origin.build({ prune: true });
  expect(getSchemaStates(await project.build({ prune: true }))).toEqual(['A']);
});

test('a schema that is retired in the origin does not shadow a later source', async () => {
  const origin = await buildOrigin();
  const sources = [
    { name: 'subset', catalog: origin.output, kinds: ['A', 'B'] },
    { name: 'own', path: 'b.yaml' },
  ];
  const result = await createProject(sources, { 'b.yaml': buildCrd('B') }).build();
  expect([getSchemaStates(result), result.index.schemas[1].source]).toEqual([['A', 'B'], 'own']);
});

test('a damaged origin fails the source, and nothing is pruned', async () => {
  const origin = await buildOrigin();
  const project = createProject([{ name: 'subset', catalog: origin.output, groups: [GROUP] }]);
  await project.build();
  writeFiles(origin.output, { [`definitions/${GROUP}/a_v1.json`]: '{}', [`definitions/${GROUP}/b_v1.json`]: '{}' });
  project.writeSourceList([{ name: 'subset', catalog: origin.output, kinds: ['A', 'B'] }]);
  const result = await project.build({ prune: true });
  expect(getProblemMessages(result)).toEqual(Array(2).fill(expect.stringContaining('does not match its hash')));
  expect(getSchemaStates(result)).toEqual(['A stale', 'B retired']);
});

test.for([
  ['out', /is the catalog being built/],
  ['missing', /no directory/],
  ['.', /index.json does not exist/],
])('the location %s is an error', async ([catalog, message]) => {
  const project = createProject([{ name: 'a', catalog }], { 'definitions/file': '' });
  expect(getProblemMessages(await project.build())).toEqual([expect.stringMatching(message)]);
});
