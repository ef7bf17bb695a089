import { afterEach, expect, test, vi } from 'vitest';
import { formatJobSummary } from '../../src/publish/message.ts';
import { createProject } from '../support/catalogs.ts';
import { buildCrd, bundleDocuments, GROUP } from '../support/crds.ts';
import { createTestDirectory, readJson } from '../support/files.ts';
import { commitFiles } from '../support/programs.ts';

afterEach(vi.unstubAllEnvs);

const getDrift = ({ index }) => index.sources.map(({ drift }) => drift);

test('excluded groups and dropped kinds stay in the index, the log and the summaries of an unchanged source', async () => {
  const git = createTestDirectory();
  commitFiles(git, { 'a.yaml': bundleDocuments(buildCrd('A', { versions: ['v1', 'v2'] }), buildCrd('B')) }, 'v1.0.0');
  const source = { name: 'a', git, groups: [GROUP] };
  const project = createProject([source]);
  expect(getDrift(await project.build())).toEqual([undefined]);
  commitFiles(git, { 'a.yaml': bundleDocuments(buildCrd('A'), buildCrd('C', { group: 'new.example.com' })) }, 'v2.0.0');
  await project.build();
  const result = await project.build();
  const drift = { excludedGroups: ['new.example.com'], droppedKinds: [`${GROUP}/B`] };
  expect([result.changed, getDrift(result)]).toEqual([false, [drift]]);
  expect(readJson(project.output, 'site/catalog.json').sources[0].drift).toEqual(drift);
  for (const text of [result.notes.join('\n'), formatJobSummary({ kinds: [] }, result.index, [])])
    expect(text).toMatch(/a: upstream also has new.example.com.*\n.*a: it no longer gives test.example.com\/B/);

  project.writeSourceList([{ ...source, groups: undefined, history: ['1.0.0'] }]);
  expect(getDrift(await project.build())).toEqual([undefined]);
});

test('a tag series is quiet after a year, unless the source is pinned or follows a branch', async () => {
  const git = createTestDirectory();
  vi.stubEnv('GIT_COMMITTER_DATE', '2020-02-03T12:00:00Z');
  commitFiles(git, { 'a.yaml': buildCrd() }, 'v1.0.0');
  vi.unstubAllEnvs();
  const project = createProject(
    [{}, { version: '1.0.0' }, { ref: 'main' }].map((settings, index) => ({ name: `s${index}`, git, ...settings })),
  );
  for (const _ of [1, 2])
    expect(getDrift(await project.build())).toEqual([{ quietSince: '2020-02-03' }, undefined, undefined]);
  commitFiles(git, {}, 'v1.1.0');
  expect(getDrift(await project.build())).toEqual([undefined, undefined, undefined]);
});
