import { join } from 'node:path';
import { expect, test } from 'vitest';
import { selectTag } from '../../src/fetch/versions.ts';
import { readSourceList } from '../../src/sources/list.ts';
import { createTestDirectory, ROOT } from '../support/files.ts';
import { runCli } from '../support/programs.ts';

const parseSourceList = (text) => readSourceList(join(createTestDirectory({ 'list.yaml': text }), 'list.yaml')).sources;

test.for([
  ['{name: a, git: x, pahts: [b]}', /:2:23: sources\[0\].pahts: unknown key; did you mean "paths"/],
  ['{name: a, git: x, path: b}', /:2:5: sources\[0\]: needs exactly one of .*use `paths`/],
  ['{path: b}', /`name` is missing/],
  ['{name: ../a, path: b}', /name: must be letters/],
  ['{name: a, url: ftp://b}', /url: must be an http or https URL/],
  ['{name: a, git: --upload-pack=x}', /git: must be a string that does not start with '-'/],
  ['{name: a, git: x, paths: [a/../../b]}', /paths\[0\]: must be a path inside the source/],
  ['{name: a, git: x, ref: main, tags: v*}', /`ref` cannot be combined/],
  ['{name: a, git: x, version: newest}', /semver range/],
  ['{name: a, git: x, history: [oldest]}', /history\[0\]: must be a version/],
  ['{name: a, git: x, overrides: [{version: 1, tags: b}]}', /overrides\[0\].tags: unknown key/],
  ['{name: a, path: b, history: [1]}', /history: unknown key/],
  ['{name: a, path: b}\ncompact: 1', /:3:1: compact: must be true or false/],
  ['{name: a, helm: https://b}', /`chart` is missing/],
  ['{name: a, path: b, name: c}', /duplicate key/],
  ['{name: a, path: b}\n  - {name: a, path: c}', /:3:6: sources\[1\].name: another source is named a/],
  ['{name: a, path: [', /list.yaml:3: /],
])('%s is rejected with its line', ([entry, message]) => {
  expect(() => parseSourceList(`sources:\n  - ${entry}\n`)).toThrow(
    expect.objectContaining({ code: 'usage', message: expect.stringMatching(message) }),
  );
});

test('string keys keep their source text, a string is shorthand for a list, and anchors are resolved', () => {
  const text =
    'x-base: &base {git: x, version: 1.10}\nsources:\n  - {<<: *base, name: no, paths: crds}\n  - {name: b, git: x, ref: 0123456, history: [1.10]}\n';
  expect(parseSourceList(text)).toEqual([
    { name: 'no', git: 'x', version: '1.10', paths: ['crds'] },
    { name: 'b', git: 'x', ref: '0123456', history: ['1.10'] },
  ]);
});

test('an invalid source list exits with 2 and reports each error', async () => {
  const cwd = createTestDirectory({ 'sources.yaml': 'sources:\n  - {name: a}\n  - {path: b}\n' });
  expect(await runCli(['build'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^error: sources.yaml:2:.*\nerror: sources.yaml:3:.*\n$/),
  });
});

test('every public source has `license`, and all but Kubernetes have the `groups` that --fetch looks up', () => {
  const { sources } = readSourceList(join(ROOT, 'catalog/sources.yaml'));
  expect(sources.length).toBeGreaterThan(350);
  expect(sources.filter(({ groups }) => !groups).map(({ name }) => name)).toEqual(['kubernetes']);
  expect(sources.filter(({ license }) => !license)).toEqual([]);
});

const TAGS = [
  'v1.9.0',
  'v1.10.0',
  'v2.0.0-rc.1',
  '1.2',
  'vault-7.0.0',
  'chart-3.0.0',
  'api/v8.0.0',
  'nightly',
  'v20240101',
];

test.for([
  [{}, 'v1.10.0'],
  [{ tags: 'v*' }, 'v1.10.0'],
  [{ tags: 'chart-*' }, 'chart-3.0.0'],
  [{ tags: '*/v*' }, 'api/v8.0.0'],
  [{ version: '<1.10' }, 'v1.9.0'],
  [{ version: '1.2' }, '1.2'],
  [{ version: '>=2.0.0-0' }, 'v2.0.0-rc.1'],
])('%j selects %s', ([constraint, tag]) => {
  expect(selectTag(TAGS, constraint, 'tags')).toBe(tag);
});
