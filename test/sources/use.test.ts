import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSourceList } from '../../src/sources/list.ts';
import { readPublicList } from '../../src/sources/public-list.ts';
import { mergePublicEntry } from '../../src/sources/use.ts';
import { createProject } from '../support/catalogs.ts';
import { buildCrd } from '../support/crds.ts';
import { createTestDirectory, ROOT } from '../support/files.ts';
import { commitFiles, runCommand } from '../support/programs.ts';

const parseEntry = (text) =>
  readSourceList(join(createTestDirectory({ list: `sources: [${text}]` }), 'list')).sources[0];

test('`use` expands to the public entry, and the keys beside it replace or remove its own', () => {
  const entry = readPublicList().find(({ name }) => name === 'kubernetes');
  expect(parseEntry('{use: kubernetes}')).toEqual(entry);
  const source = parseEntry('{use: kubernetes, name: k8s, version: 1.30, releases: null}');
  expect(source).toEqual({ ...entry, name: 'k8s', version: '1.30', releases: undefined, history: undefined });
});

test.for([
  ['{use: cert-manger}', /:1:12: sources\[0\].use: .*no source named cert-manger; did you mean "cert-manager"/],
  ['{use: kubernetes, verison: 1}', /verison: unknown key/],
  ['{use: kubernetes, path: a}', /needs exactly one of/],
  ['{use: kubernetes}, {use: kubernetes}', /another source is named kubernetes/],
])('%s is rejected', ([text, message]) => {
  expect(() => parseEntry(text)).toThrow(message);
});

const overrides = [{ version: '<1', paths: ['old'], values: {} }];

test.for([
  [{ ref: 'main', history: ['1'], overrides }, { version: '1' }, { version: '1', overrides }],
  [{ tags: 'v*', version: '2', releases: 2, history: ['1'] }, { ref: 'main' }, { ref: 'main' }],
  [{ paths: ['new'], overrides }, { paths: ['mine'] }, { paths: ['mine'], overrides: [{ version: '<1', values: {} }] }],
])('the entry %j with %j is %j', ([entry, settings, expected]) => {
  expect(mergePublicEntry(entry, settings, Object.keys(settings))).toEqual(expected);
});

test('a pinned entry is built at that version, here from a mirror', async () => {
  const git = createTestDirectory();
  for (const [tag, kind] of [
    ['v1.0.0', 'Old'],
    ['v2.0.0', 'New'],
  ])
    commitFiles(git, { 'crd.yaml': buildCrd(kind, { group: 'cert-manager.io' }) }, tag);
  const { index } = await createProject([{ use: 'cert-manager', version: '1.0.0', git, paths: ['crd.yaml'] }]).build();
  expect(index.schemas).toMatchObject([{ kind: 'Old', source: 'cert-manager', sourceVersion: 'v1.0.0' }]);
});

test('the pull request workflow selects the new and changed entries', async () => {
  const cwd = createTestDirectory({
    old: 'sources: [{name: same, path: a}, {name: changed, path: a}, {name: removed, path: a}]',
    new: 'sources: [{use: added}, {path: a, name: same}, {name: changed, path: b}]',
  });
  const { stdout } = await runCommand(process.execPath, [join(ROOT, 'scripts/changed-sources.ts'), 'old', 'new'], {
    cwd,
  });
  expect(stdout).toBe('added\nchanged\n');
});
