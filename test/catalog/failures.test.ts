import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createProject, getIndexKinds } from '../support/catalogs.ts';
import { buildCrd, bundleDocuments, defineObject, string } from '../support/crds.ts';
import { ROOT } from '../support/files.ts';
import { startTestServer } from '../support/server.ts';

const VALID_CRDS = bundleDocuments(buildCrd(), buildCrd('Gadget'));

describe('a failing source keeps its previous schemas, and the other sources are updated', () => {
  test.for([
    ['404', (response) => response.writeHead(404).end(), /HTTP 404/],
    ['429', (response) => response.writeHead(429, { 'retry-after': '0' }).end(), /HTTP 429/],
    ['500', (response) => response.writeHead(500).end(), /HTTP 500/],
    [
      'a truncated body',
      (response) =>
        response
          .writeHead(200, { 'content-length': VALID_CRDS.length })
          .write(bundleDocuments(buildCrd()), () => response.destroy()),
      /download failed/,
    ],
    ['an HTML page', (response) => response.end('<!DOCTYPE html>\n<html>Sign in</html>'), /HTML page/],
    ['an empty result', (response) => response.end('# nothing\n'), /found no CRD/],
    ['no response', () => {}, /timed out after 1 s/, 1],
  ])('%s', async ([, respondWithFailure, message, timeout = 30]) => {
    let respond = (response) => response.end(VALID_CRDS);
    const { url } = await startTestServer((_, response) => respond(response));
    const project = createProject(
      [
        { name: 'remote', url },
        { name: 'local', path: 'a.yaml' },
      ],
      { 'a.yaml': buildCrd('A') },
    );
    await project.run();
    const originalSchemas = project.readSchemas();

    respond = respondWithFailure;
    project.write({ 'a.yaml': bundleDocuments(buildCrd('A'), buildCrd('B')) });
    expect(await project.run([`--timeout=${timeout}`])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(message),
    });
    const { sources, schemas } = project.readIndex();
    expect(project.readSchemas()).toMatchObject(originalSchemas);
    expect(sources[0].failure).toEqual({
      since: expect.stringMatching(/^\d{4}-.*Z$/),
      message: expect.stringMatching(message),
    });
    expect(schemas.map(({ kind, stale, retired }) => [kind, stale ?? retired])).toEqual([
      ['A', undefined],
      ['B', undefined],
      ['Gadget', true],
      ['Widget', true],
    ]);

    respond = (response) => response.end(VALID_CRDS);
    expect((await project.run()).code).toBe(0);
    expect(JSON.stringify(project.readIndex())).not.toMatch(/failure|stale/);
  });
});

test('a repeated failure keeps its original `since` timestamp', async () => {
  const project = createProject([{ name: 'a', path: 'gone' }]);
  const { index } = await project.build();
  index.sources[0].failure.since = '2001-01-01T00:00:00Z';
  project.write({ 'out/index.json': index });
  await project.build();
  expect(await project.build()).toMatchObject({
    changed: false,
    index: { sources: [{ failure: { since: '2001-01-01T00:00:00Z' } }] },
  });
});

test('an unresponsive git server times out, and its connection is closed', async () => {
  let closed: Promise<unknown>;
  const { url } = await startTestServer(({ socket }) => {
    closed = new Promise((resolve) => socket.on('close', resolve));
  });
  const { problems } = await createProject([{ name: 'a', git: `${url}/repo.git` }]).build({ timeoutSeconds: 2 });
  expect(problems[0].message).toContain('timed out');
  await closed;
});

test.for([
  ['SIGKILL', { signal: 'SIGKILL' }],
  ['ENOSPC', { code: 1, stderr: expect.stringMatching(/error: ENOSPC.*out\//) }],
])(
  'after %s at any write, no file is truncated, and the next build equals an uninterrupted one',
  { timeout: 300_000 },
  async ([fault, outcome]) => {
    const project = createProject([{ name: 'a', path: 'a.yaml' }], { 'a.yaml': VALID_CRDS });
    await project.run();
    const before = project.readFiles();
    const backupDirectory = join(project.directory, 'saved');
    cpSync(project.output, backupDirectory, { recursive: true });
    project.write({
      'a.yaml': bundleDocuments(buildCrd('Widget', { spec: defineObject({ added: string }) }), buildCrd('New')),
    });
    await project.run(['--prune']);
    const after = project.readFiles();

    let step = 1;
    for (; ; step++) {
      rmSync(project.output, { recursive: true });
      cpSync(backupDirectory, project.output, { recursive: true });
      const env = {
        NODE_OPTIONS: `--require=${join(ROOT, 'test/support/fail-at.cjs')}`,
        FAULT: fault,
        FAULT_STEP: String(step),
      };
      const result = await project.run(['--prune'], { env });
      if (result.code === 0) break;
      expect(result).toMatchObject(outcome);
      const remainingFiles = Object.entries(project.readFiles()).filter(([path]) => !path.startsWith('.schemacat-'));
      expect(remainingFiles.filter(([path, text]) => text !== before[path] && text !== after[path])).toEqual([]);
      expect((await project.run(['--prune'])).code).toBe(0);
      expect(project.readFiles()).toEqual(after);
      expect(readdirSync(project.output).filter((name) => name.startsWith('.schemacat-'))).toEqual([]);
    }
    expect(step).toBeGreaterThan(20);
  },
);

test('a second build in the same directory fails while the first holds the lock', async () => {
  let onRequest: (response: unknown) => void;
  const pendingResponse = new Promise((resolve) => {
    onRequest = resolve;
  });
  const { url } = await startTestServer((_, response) => onRequest(response));
  const project = createProject([{ name: 'a', url }]);
  const first = project.run();
  const response = await pendingResponse;
  expect(await project.run()).toMatchObject({ code: 1, stderr: expect.stringContaining('another build') });
  response.end(VALID_CRDS);
  expect([(await first).code, getIndexKinds(project.readIndex())]).toEqual([0, ['Gadget', 'Widget']]);
});

test('an interrupted build leaves no files', async () => {
  const { url } = await startTestServer(() => buildProcess.child.kill('SIGINT'));
  const project = createProject([{ name: 'a', url }]);
  const buildProcess = project.run();
  expect([(await buildProcess).signal, readdirSync(project.output)]).toEqual(['SIGINT', []]);
});
