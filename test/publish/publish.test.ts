import { chmodSync, cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject } from '../support/catalogs.ts';
import {
  buildCrd,
  buildManifest,
  bundleDocuments,
  defineObject,
  defineRules,
  GROUP,
  integer,
} from '../support/crds.ts';
import { createTestDirectory, readFileTree, writeFiles } from '../support/files.ts';
import {
  commitFiles,
  createBareRepository,
  requireKubeconform,
  runCli,
  runGitSync,
  runKubeconform,
} from '../support/programs.ts';
import { createStaticHandler, startTestServer } from '../support/server.ts';

async function createPublishedCatalog(sources = [{ name: 'a', path: 'a.yaml' }]) {
  const site = createProject(sources, { 'a.yaml': bundleDocuments(buildCrd(), buildCrd('Gadget')) });
  const remote = createBareRepository();
  const publish = (flags = [], options = {}) =>
    runCli(['publish', 'out', '--repo', remote, ...flags], { cwd: site.directory, ...options });
  const rebuild = (text, ...flags) => site.write({ 'a.yaml': text }) && site.run(flags);
  const clone = () => {
    const directory = createTestDirectory();
    runGitSync(directory, 'clone', '--branch=gh-pages', remote, '.');
    return directory;
  };
  await site.run();
  expect((await publish()).code).toBe(0);
  return {
    site,
    remote,
    publish,
    rebuild,
    clone,
    countCommits: () => Number(runGitSync(remote, 'rev-list', '--count', 'gh-pages')),
  };
}

const CHANGED = bundleDocuments(buildCrd('Widget', { spec: defineObject({}) }), buildCrd('Gadget'));

function installHook(remote, name, script) {
  writeFiles(remote, { [`hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(remote, 'hooks', name), 0o755);
}

test('end to end: git and HTTP sources are built, published, cloned and read by URL', async (context) => {
  const upstream = createTestDirectory();
  commitFiles(upstream, { 'widget.yaml': buildCrd() }, 'v1.0.0');
  const files = await startTestServer((_, response) => response.end(bundleDocuments(buildCrd('Gadget'))));
  const { site, publish, clone, countCommits } = await createPublishedCatalog([
    { name: 'a', git: upstream },
    { name: 'b', url: files.url },
  ]);
  await site.run();
  expect([await publish(), countCommits()]).toMatchObject([
    { code: 0, stdout: '', stderr: expect.stringContaining('No change') },
    1,
  ]);

  const { url } = await startTestServer(createStaticHandler(clone()));
  const manifests = [buildManifest({ spec: { size: 1 } }), buildManifest({ spec: { size: 'x' } }, 'Gadget')];
  expect((await runCli(['validate', '-', '--catalog', url], { input: bundleDocuments(...manifests) })).stderr).toBe(
    '1 valid, 1 invalid, 0 skipped; 1 finding: failed.\n',
  );
  requireKubeconform(context);
  expect((await runKubeconform(url, manifests)).map(({ valid }) => valid)).toEqual([true, false]);
});

test('the commit message and the summary contain the diff, and an existing tag is never moved', async () => {
  const { site, remote, publish, rebuild } = await createPublishedCatalog();
  await rebuild(CHANGED);
  await publish(['--tag', '--summary=summary.md']);
  const first = runGitSync(remote, 'rev-parse', 'gh-pages');
  expect(runGitSync(remote, 'log', '-1', '--format=%B', 'gh-pages').replace(/\n\nCrawled-At: \S+$/, '')).toBe(
    `Update catalog: 1 schema updated (1 breaking)\n\n${GROUP}/v1 Widget: updated, BREAKING\n  BREAKING spec.size: field removed`,
  );
  expect(readFileSync(join(site.directory, 'summary.md'), 'utf8')).toContain(
    '**Breaking:** `spec.size: field removed`',
  );
  await rebuild(bundleDocuments(buildCrd(), buildCrd('Gadget')));
  await publish(['--tag']);
  const tags = runGitSync(remote, 'tag').split('\n');
  expect(tags).toEqual(Array(2).fill(expect.stringMatching(/^catalog-\d{4}-\d\d-\d\d(-2)?$/)));
  expect(runGitSync(remote, 'rev-parse', tags[0])).toBe(first);
});

test("publish pushes only indexed files, and preserves the working tree and the branch's other files", async () => {
  const { site, publish, rebuild, clone } = await createPublishedCatalog();
  const otherClone = clone();
  commitFiles(otherClone, { CNAME: 'example.com', 'index.html': 'my own page' });
  runGitSync(otherClone, 'push');
  commitFiles(site.directory, {});
  for (const text of [CHANGED, bundleDocuments(buildCrd(), buildCrd('Gadget'))]) {
    await rebuild(text);
    writeFiles(site.output, { 'private.txt': 'not for the public' });
    const before = readFileTree(site.directory);
    expect(
      (
        await publish([], {
          env: { GIT_DIR: join(site.directory, '.git'), GIT_INDEX_FILE: join(site.directory, '.git/index') },
        })
      ).code,
    ).toBe(0);
    expect(readFileTree(site.directory)).toEqual(before);
  }
  const files = readFileTree(clone());
  expect(files).toMatchObject({ CNAME: 'example.com', 'index.html': 'my own page', ...site.readSchemas() });
  expect(files['private.txt']).toBeUndefined();
});

test('removing schemas requires --allow-removals, and a damaged catalog requires --allow-damaged', async () => {
  const { site, publish, rebuild, clone, countCommits } = await createPublishedCatalog();
  await rebuild(buildCrd(), '--prune');
  expect(await publish()).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/would remove 1 published schema .*Gadget.*--allow-removals/),
  });
  writeFiles(site.output, { [`standalone/${GROUP}/widget_v1.json`]: '' });
  expect(await publish(['--allow-removals'])).toMatchObject({ code: 1, stderr: expect.stringContaining('is damaged') });
  expect(countCommits()).toBe(1);
  expect((await publish(['--allow-removals', '--allow-damaged'])).code).toBe(0);
  expect(Object.keys(readFileTree(clone())).filter((path) => path.includes('gadget'))).toEqual([]);
});

test('after a concurrent push, publish retries on the new tip', async () => {
  const { site, remote, publish, rebuild, clone, countCommits } = await createPublishedCatalog();
  const otherClone = clone();
  const concurrentCommit = commitFiles(otherClone, { CNAME: 'example.com' });
  runGitSync(otherClone, 'push', 'origin', 'HEAD:refs/heads/waiting');
  installHook(
    remote,
    'pre-receive',
    `rm hooks/pre-receive\nenv -u GIT_QUARANTINE_PATH git update-ref refs/heads/gh-pages ${concurrentCommit}`,
  );
  await rebuild(CHANGED);
  expect([(await publish()).code, countCommits()]).toEqual([0, 3]);
  expect(readFileTree(clone())).toMatchObject({ CNAME: 'example.com', ...site.readSchemas() });
});

test('a rejected push is reported, and changes nothing', async () => {
  const { remote, publish, rebuild, countCommits } = await createPublishedCatalog();
  installHook(remote, 'pre-receive', 'echo "the branch is protected" >&2; exit 1');
  await rebuild(CHANGED);
  expect(await publish(['--tag'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('the branch is protected'),
  });
  expect([countCommits(), runGitSync(remote, 'tag')]).toEqual([1, '']);
  expect((await publish(['--branch=a..b'])).code).toBe(2);
});

test.for([
  ['a file', 'definitions', (directory) => writeFiles(directory, { definitions: 'mine' }), 1],
  ['a symlink', 'site', (directory) => symlinkSync('docs', join(directory, 'site')), 0],
  ['a directory', 'index.html/mine', (directory) => writeFiles(directory, { 'index.html/mine': '' }), 0],
  ['a submodule', 'standalone', (directory) => commitFiles(join(directory, 'standalone'), { a: '' }), 1],
])('%s at a conflicting path on the branch is preserved', async ([, path, createEntry, code]) => {
  const [site, remote, otherClone] = [
    createProject([{ name: 'a', path: 'a.yaml' }], { 'a.yaml': buildCrd() }),
    createBareRepository(),
    createTestDirectory(),
  ];
  createEntry(otherClone);
  commitFiles(otherClone, {});
  runGitSync(otherClone, 'push', remote, 'HEAD:refs/heads/gh-pages');
  await site.run();
  const result = await runCli(['publish', site.output, '--repo', remote]);
  expect(result).toMatchObject({ code, stderr: expect.stringContaining(`${path.split('/')[0]} on the branch`) });
  expect(runGitSync(remote, 'ls-tree', 'gh-pages', path)).toBe(runGitSync(otherClone, 'ls-tree', 'HEAD', path));
});

test('an older build requires --allow-rollback, even if an unrelated commit is at the tip', async () => {
  const { site, remote, publish, rebuild, clone } = await createPublishedCatalog();
  cpSync(site.output, join(site.directory, 'old'), { recursive: true });
  await rebuild(CHANGED);
  await publish();
  const otherClone = clone();
  commitFiles(otherClone, { CNAME: 'example.com' });
  runGitSync(otherClone, 'push');
  const publishOld = (...flags) => runCli(['publish', 'old', '--repo', remote, ...flags], { cwd: site.directory });
  const createRollbackError = (reason) => ({
    code: 1,
    stderr: expect.stringMatching(`would undo a newer build: ${reason}`),
  });
  expect(await publishOld()).toMatchObject(createRollbackError('it was built at'));
  await rebuild('[', '-o', 'old');
  expect(await publishOld()).toMatchObject(createRollbackError('a failed'));
  expect((await publishOld('--allow-rollback')).code).toBe(0);
});

test('a build with a recent timestamp but an older source version is rejected', async () => {
  const upstream = createTestDirectory();
  commitFiles(upstream, { 'a.yaml': buildCrd() }, 'v1.0.0');
  const { site, remote, publish } = await createPublishedCatalog([{ name: 'a', git: upstream }]);
  const old = site.readFiles();
  commitFiles(upstream, { 'a.yaml': CHANGED }, 'v2.0.0');
  await site.run();
  await publish();
  expect((await runCli(['publish', createTestDirectory(old), '--repo', remote, '--allow-removals'])).stderr).toContain(
    'it has a v1.0.0, and the branch has v2.0.0',
  );
});

test('a clone with CRLF line endings builds and publishes without changes', async () => {
  const { site, remote, publish, rebuild, countCommits } = await createPublishedCatalog();
  await rebuild(buildCrd());
  await publish();
  runGitSync(site.directory, 'clone', '-c', 'core.autocrlf=true', '--branch=gh-pages', remote, 'clone');
  expect(readFileSync(join(site.directory, 'clone/index.json'), 'utf8')).toContain('\r\n');
  expect(await site.run(['-o', 'clone'])).toMatchObject({ code: 0, stderr: expect.stringContaining('up to date') });
  expect([
    (await runCli(['publish', 'clone', '--repo', remote], { cwd: site.directory })).code,
    countCommits(),
  ]).toEqual([0, 2]);
});

test('publish supports a SHA-256 repository, empty or not', async () => {
  const [site, remote] = [createProject([{ name: 'a', path: 'a.yaml' }]), createTestDirectory()];
  runGitSync(remote, 'init', '--bare', '--object-format=sha256');
  for (const content of [bundleDocuments(buildCrd(), buildCrd('Gadget')), buildCrd()]) {
    site.write({ 'a.yaml': content });
    await site.run(['--prune']);
    expect((await runCli(['publish', site.output, '--repo', remote, '--allow-removals'])).stdout).toMatch(/^\w{64}\n$/);
  }
});

test('GitHub references and directives in upstream text are escaped in the commit message', async () => {
  const { remote, publish, rebuild } = await createPublishedCatalog();
  const rule = "self > 0 || 'Fixes #1, GH-2, a/b/issues/3 @someone [skip ci]' == ''";
  await rebuild(
    bundleDocuments(
      buildCrd('Widget', { spec: defineObject({ size: { ...integer, ...defineRules(rule) } }) }),
      buildCrd('Gadget'),
    ),
  );
  await publish();
  expect(runGitSync(remote, 'log', '-1', '--format=%B', 'gh-pages')).toContain(
    String.raw`Fixes \u00231, GH\u002d2, a/b\u002fissues/3 \u0040someone \u005bskip ci]`,
  );
});

test('an upstream commit that changes no schema is not published, and a new version is', async () => {
  const git = createTestDirectory();
  commitFiles(git, { 'a.yaml': buildCrd() }, 'v1.0.0');
  const { site, publish, countCommits } = await createPublishedCatalog([
    { name: 'branch', git, ref: 'main' },
    { name: 'tags', git },
  ]);
  commitFiles(git, { 'README.md': 'text' });
  await site.run();
  expect([(await publish(['--tag'])).code, countCommits()]).toEqual([0, 1]);
  commitFiles(git, {}, 'v1.1.0');
  await site.run();
  expect([(await publish()).code, countCommits()]).toEqual([0, 2]);
});
