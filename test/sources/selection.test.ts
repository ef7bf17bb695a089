import { randomBytes } from 'node:crypto';
import { rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { createProject, getIndexKinds, getProblemMessages, getSchemaStates } from '../support/catalogs.ts';
import { buildCrd } from '../support/crds.ts';
import { createTestDirectory } from '../support/files.ts';
import { commitFiles, runGitSync } from '../support/programs.ts';

test.for([
  [undefined, '// A comment\n{"a": 1,\n', 0],
  [['crds'], '{{ if .Values.a }}\na: [\n', 0],
  [['crds'], Buffer.from([0xff, 0xfe, 0xfd]), 0],
  [['crds'], 'kind: CustomResourceDefinition\na: [', 1],
  [['crds'], Buffer.from('\ufeffopenapi: 3.0.0\na: [', 'utf16le'), 1],
  [['crds/*.yaml'], 'a: [', 1],
  [['crds', 'crds/other.yaml'], 'a: [', 1],
])(
  'an unparsable file fails a source only if `paths` selects it or it may define a kind (%#)',
  async ([paths, content, count]) => {
    const project = createProject([{ name: 'a', path: 'source', paths }], {
      'source/crds/a.yaml': buildCrd('A'),
      'source/crds/other.yaml': content,
    });
    const { problems, index } = await project.build();
    expect([problems.length, getIndexKinds(index)]).toEqual([count, ['A']]);
  },
);

test.for([[['*/crds/*.yaml']], [['{api,linked}/**/*.yaml', '!api/vendor']]])(
  '%j fetches only its matches',
  async ([paths]) => {
    const git = createTestDirectory({ 'api/crds/a.yaml': buildCrd('A'), 'deep/target/crds/b.yaml': buildCrd('B') });
    symlinkSync('deep/target', join(git, 'linked'));
    commitFiles(
      git,
      { 'api/crds/large.bin': randomBytes(200_000), 'api/vendor/large.yaml': randomBytes(200_000) },
      'v1.0.0',
    );
    for (const key of ['allowFilter', 'allowAnySHA1InWant']) runGitSync(git, 'config', `uploadpack.${key}`, 'true');
    const project = createProject([{ name: 'a', git: pathToFileURL(git).href, paths }]);
    const packFile = join(project.directory, 'received.pack');
    await project.run([], { env: { GIT_TRACE_PACKFILE: packFile, GIT_NO_LAZY_FETCH: undefined } });
    expect(getIndexKinds(project.readIndex())).toEqual(['A', 'B']);
    expect(statSync(packFile).size).toBeLessThan(100_000);
  },
);

test('under a glob, a directory that becomes a symlink committed as text fails the source', async () => {
  const git = createTestDirectory();
  commitFiles(git, { 'a/a.yaml': buildCrd('A'), 'b/b.yaml': buildCrd('B') }, 'v1.0.0');
  const project = createProject([{ name: 'a', git, paths: ['*/*.yaml'] }]);
  await project.build();
  rmSync(join(git, 'b'), { recursive: true });
  commitFiles(git, { b: 'deep/b', 'deep/b/b.yaml': buildCrd('B') }, 'v2.0.0');
  const result = await project.build({ prune: true });
  expect([getProblemMessages(result), getSchemaStates(result)]).toEqual([
    [expect.stringContaining('symbolic link')],
    ['A', 'B stale'],
  ]);
});
