import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { DownloadCache } from '../../src/fetch/cache.ts';
import { createFetcher } from '../../src/fetch/fetcher.ts';
import { runSubprocess } from '../../src/io/subprocess.ts';
import { UnreachableError } from '../../src/io/unreachable.ts';
import { fetchDefinitions } from '../../src/sources/public-list.ts';
import { buildCrd } from '../support/crds.ts';
import { createTestDirectory, readFileTree } from '../support/files.ts';
import { commitFiles } from '../support/programs.ts';
import { createStaticHandler, startTestServer } from '../support/server.ts';

let cacheDirectory = '';
beforeEach(() => {
  const home = createTestDirectory();
  cacheDirectory = join(home, 'schemacat');
  vi.stubEnv('XDG_CACHE_HOME', home);
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

/** Each call stands for one run of the program. */
async function runWithCache(action, options = {}) {
  const notes = [];
  using cache = new DownloadCache({ allowsStale: true, onNote: (note) => notes.push(note), ...options });
  return { content: await action(cache), notes };
}

const fetchText = (url, options) =>
  runWithCache(async (cache) => readFileSync(await createFetcher(cache).fetchFile(url), 'utf8'), options);
const fetchTree = (request, options) =>
  runWithCache(async (cache) => readFileTree(await createFetcher(cache).fetchRepository(request)), options);

async function startFileServer() {
  const answer = { status: 200, body: 'a: 1' };
  const server = await startTestServer((_, response) =>
    response.writeHead(answer.status, { 'retry-after': '0' }).end(answer.body),
  );
  return { ...server, answer, url: `${server.url}/v1.0.0/a.yaml` };
}

/** Serves a repository over git's dumb HTTP protocol. `statuses` answers the next requests instead. */
async function startGitServer() {
  const directory = createTestDirectory();
  commitFiles(directory, { 'a.yaml': 'a: 1' }, 'v1.0.0');
  const runGit = async (...args) => {
    await runSubprocess('git', args, { cwd: directory });
    await runSubprocess('git', ['update-server-info'], { cwd: directory });
  };
  await runGit('branch', 'feature');
  const statuses = [];
  const serveFile = createStaticHandler(join(directory, '.git'), '/a.git');
  const server = await startTestServer((request, response) =>
    statuses.length > 0 ? response.writeHead(statuses.shift()).end() : serveFile(request, response),
  );
  return { ...server, runGit, statuses, url: `${server.url}/a.git` };
}

const findCachePath = (pattern) =>
  join(
    cacheDirectory,
    readdirSync(cacheDirectory).find((name) => pattern.test(name)),
  );
const getEntryPath = (...names) => join(findCachePath(/^\w+$/), ...names);
const writeRecord = (edit) => {
  const path = findCachePath(/\.json$/);
  writeFileSync(path, edit(readFileSync(path, 'utf8')));
};

const DAMAGES = {
  'a changed file': () => writeFileSync(getEntryPath('a.yaml'), 'a: 2'),
  'a deleted file': () => rmSync(getEntryPath('a.yaml')),
  'an added symlink': () => symlinkSync('a.yaml', getEntryPath('b.yaml')),
  'a deleted directory': () => rmSync(getEntryPath(), { recursive: true }),
  'a truncated record': () => writeRecord((text) => text.slice(0, 5)),
  'a null record': () => writeRecord(() => 'null'),
  'a record of another shape': () => writeRecord(() => '{"id": [], "version": {}, "expiresAt": 1}'),
  'a record with another version': () => writeRecord((text) => text.replace('v1.0.0', 'v2.0.0')),
};

test.for(Object.keys(DAMAGES))('%s is a miss offline, and is fetched again otherwise', async (damage) => {
  const request = { url: (await startGitServer()).url, ref: 'v1.0.0' };
  const expected = { content: { 'a.yaml': 'a: 1' }, notes: [] };
  expect(await fetchTree(request)).toEqual(expected);
  DAMAGES[damage]();
  await expect(fetchTree(request, { offline: true })).rejects.toThrow('run once with --fetch');
  expect(await fetchTree(request)).toEqual(expected);
  expect(await fetchTree(request, { offline: true })).toEqual(expected);
});

test.for([
  [{ status: 404 }, 'HTTP 404'],
  [{ status: 401 }, 'HTTP 401'],
  [{ body: '<!DOCTYPE html>' }, 'an HTML page'],
])('the answer %j fails with a warm cache, and invalidates the entry', async ([change, message]) => {
  const { url, answer, close } = await startFileServer();
  await fetchText(url);
  Object.assign(answer, change);
  await expect(fetchText(url)).rejects.toThrow(message);
  close();
  await expect(fetchText(url)).rejects.toThrow('ECONNREFUSED');
});

test.for([
  ['branch', 'feature'],
  ['tag', 'v1.0.0'],
])('a deleted %s fails with a warm cache', async ([type, ref]) => {
  const { url, runGit } = await startGitServer();
  await fetchTree({ url, ref });
  await runGit(type, '--delete', ref);
  await expect(fetchTree({ url, ref })).rejects.toThrow(`no branch or tag named ${ref}`);
});

test('the last answer substitutes for an HTTP server that is unavailable or down, with a note', async () => {
  const { url, answer, close } = await startFileServer();
  await fetchText(url);
  answer.status = 503;
  expect(await fetchText(url)).toEqual({ content: 'a: 1', notes: [expect.stringMatching(/from the cache.*503/)] });
  close();
  expect(await fetchText(url)).toEqual({ content: 'a: 1', notes: [expect.stringContaining('ECONNREFUSED')] });
});

test('without allowsStale, only a pinned entry substitutes for a git server that is down', async () => {
  const { url, close } = await startGitServer();
  for (const ref of ['feature', 'v1.0.0']) await fetchTree({ url, ref });
  close();
  expect((await fetchTree({ url, ref: 'feature' })).notes).toHaveLength(1);
  expect((await fetchTree({ url, ref: 'v1.0.0' }, { allowsStale: false })).notes).toHaveLength(1);
  await expect(fetchTree({ url, ref: 'feature' }, { allowsStale: false })).rejects.toThrow('cannot fetch');
});

test("a git server's 503 is retried, and its 404 is not", async () => {
  const { url, statuses } = await startGitServer();
  statuses.push(503);
  expect(await fetchTree({ url })).toEqual({ content: { 'a.yaml': 'a: 1' }, notes: [] });
  statuses.push(404);
  await expect(fetchTree({ url })).rejects.toThrow('not found');
});

test('git times out on a server that never responds', async () => {
  const { url } = await startTestServer(() => {});
  await expect(runSubprocess('git', ['ls-remote', url], { idleSeconds: 0.2 })).rejects.toThrow(UnreachableError);
});

test('offline sends no request and writes nothing', async () => {
  const { url, requests } = await startFileServer();
  await expect(fetchText(url, { offline: true })).rejects.toThrow('is not in the cache');
  expect([requests, existsSync(cacheDirectory)]).toEqual([[], false]);
  await fetchText(url);
  expect([await fetchText(url, { offline: true }), requests.length]).toEqual([{ content: 'a: 1', notes: [] }, 1]);
});

test('an unwritable cache gives the same content, with a note', async () => {
  writeFileSync(cacheDirectory, '');
  const { url } = await startFileServer();
  expect(await fetchText(url)).toEqual({ content: 'a: 1', notes: [expect.stringContaining('are not cached')] });
});

test.for([
  [{ version: '^1.0.0' }, 'Gadget'],
  [{ ref: 'HEAD' }, 'Gadget'],
  [{ version: '1.0.0' }, 'Widget'],
])('a public source with %j has %s a day after the next release', async ([settings, expectedKind]) => {
  const git = createTestDirectory();
  const listKinds = async () => {
    const { content } = await runWithCache((cache) =>
      fetchDefinitions({ name: 'a', git, ...settings }, cache, ({ kind }) => kind),
    );
    return readdirSync(content.directory);
  };
  commitFiles(git, { 'crd.yaml': buildCrd('Widget') }, 'v1.0.0');
  await listKinds();
  commitFiles(git, { 'crd.yaml': buildCrd('Gadget') }, 'v1.1.0');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 23 * 3_600_000 });
  expect(await listKinds()).toEqual(['Widget']);
  vi.setSystemTime(Date.now() + 2 * 3_600_000);
  expect(await listKinds()).toEqual([expectedKind]);
});
