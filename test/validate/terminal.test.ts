import { Writable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { afterEach, expect, test, vi } from 'vitest';
import { runWithProgress } from '../../src/cli/progress.ts';
import { validate } from '../../src/index.ts';
import { formatForTerminal } from '../../src/validate/reports/terminal.ts';
import { defineObject, GROUP, toInlineInput } from '../support/crds.ts';
import { createTestDirectory } from '../support/files.ts';
import { runCli } from '../support/programs.ts';
import { buildWidget, buildWidgetCrd, toYaml } from '../support/repository.ts';

const HEAD = `apiVersion: ${GROUP}/v1\nkind: Widget\nmetadata: {name: a}\n`;

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

function createTerminal() {
  const chunks = [];
  const write = (chunk, _, done) => {
    chunks.push(String(chunk));
    done();
  };
  return Object.assign(new Writable({ write }), { isTTY: true, columns: 60, chunks });
}

async function formatReport(files, options = {}) {
  const inputs = Object.entries(files).map(([name, content]) => ({ name, content }));
  const crds = [toInlineInput(buildWidgetCrd({ values: defineObject({}) }))];
  const result = await validate(inputs, { crds, sourceLines: true, ...options });
  return stripVTControlCharacters(formatForTerminal(result, { stream: createTerminal(), hasFetched: false }));
}

test('entries are grouped by file, with the source line under each', async () => {
  expect(await formatReport({ 'b.yaml': 'a: b: c', 'a.yaml': `${HEAD}spec:\r\n  size: 10\r\n` })).toMatch(
    /^a\.yaml\n {2}5:3 error spec\.size: .* \[value\]\n {4}Widget\/a\n {4}5 \| {3}size: 10\n {6}\| {3}\^\n\nb\.yaml\n {2}1:1 error .* \[syntax\]\n\n$/,
  );
});

test('a long line is cut around the column', async () => {
  const report = await formatReport({
    'a.yaml': `${HEAD}spec: {color: ${'x'.repeat(500)}, size: 10} # ${'y'.repeat(500)}`,
  });
  const [source, pointer] = report.split('\n').slice(3);
  expect([source.length, source.indexOf('size')]).toEqual([60, pointer.indexOf('^')]);
});

test('control characters of the input are escaped', async () => {
  const finding = {
    file: '\x1b[2J',
    line: 1,
    column: 1,
    resource: '\x07',
    path: '\x9b',
    code: 'type',
    message: '\x1b]0;',
    sourceLine: '\u202e\x1b[2J',
  };
  const result = { findings: [finding], warnings: [], unchecked: [], problems: [] };
  vi.stubEnv('FORCE_COLOR', '0');
  expect(formatForTerminal(result, { stream: new Writable(), hasFetched: false })).not.toMatch(/[^\n -~]/);
});

test.for([
  ['a Secret', 'apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {a: hunter2, a: b}'],
  [
    'a Secret in a List',
    `{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Secret, x: hunter2}, {kind: Widget, apiVersion: ${GROUP}/v1}]}`,
  ],
  ['a document that a separator cut off', `${HEAD}spec: {size: 1}\n---\nkey: hunter2`],
  ['values', `${HEAD}spec:\n  size: 1\n  values:\n    key: hunter2`],
  ['a line that also has values', `${HEAD}spec: {size: 10, values: {key: hunter2}}`],
  ['a password', `${HEAD}spec:\n  size: 1\n  password: hunter2`],
  ['a file that does not parse', 'kind: Secret\nstringData:\n  key: hunter2: a'],
])('the source line of %s is left out', async ([, text]) => {
  const report = await formatReport({ 'a.yaml': text });
  expect(report).toContain(' error ');
  expect(report).not.toContain('hunter2');
});

test("a line that has a Secret's value is left out, and one beside values is not", async () => {
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, stringData: { key: 'hunter2' } };
  const report = await formatReport(
    { 'a.yaml': `${HEAD}spec:\n  size: 10\n  values: {}\n  other: hunter2` },
    { existing: [toInlineInput(secret)] },
  );
  expect(report.match(/\d \| .*/g)).toEqual(['5 |   size: 10']);
});

test('a kind with no schema is listed once, with --fetch as the remedy if the public list has its group', async () => {
  const buildObject = (apiVersion, name) => ({ apiVersion, kind: 'Issuer', metadata: { name } });
  const text = toYaml(
    ...['a', 'b'].flatMap((name) => ['cert-manager.io/v1', 'private.example/v1'].map((id) => buildObject(id, name))),
  );
  expect((await formatReport({ 'a.yaml': text })).split('\n')).toEqual([
    'Kinds with no schema',
    '  error cert-manager.io/v1 Issuer (2 locations)',
    '    a.yaml:1 and 1 more',
    expect.stringContaining('add --fetch'),
    '  error private.example/v1 Issuer (2 locations)',
    '    a.yaml:6 and 1 more',
    expect.stringContaining('pass its CRD as --crd'),
    '',
    '',
  ]);
});

test('progress appears after a second, and is erased before a message and at the end', async () => {
  vi.useFakeTimers();
  vi.stubEnv('TERM', 'xterm');
  const terminal = createTerminal();
  await runWithProgress(async ({ onStatus, onProgress }) => {
    onStatus('Reading');
    vi.advanceTimersByTime(1000);
    onProgress('Fetching');
    onStatus('Rendering');
    vi.advanceTimersByTime(200);
  }, terminal);
  expect(terminal.chunks.join('').split('\r\x1b[K')).toEqual([
    '',
    'Reading (1 s)',
    'Fetching\n',
    'Rendering (1 s)',
    '',
  ]);
});

test('a bare validate checks the working directory, and a pipe gets one line for each finding', async () => {
  const cwd = createTestDirectory({ 'crd.yaml': buildWidgetCrd(), 'a.yaml': toYaml(buildWidget({ size: 10 })) });
  expect((await runCli(['validate'], { cwd, env: { FORCE_COLOR: '1' } })).stdout).toMatch(
    /^a\.yaml:6:3: spec\.size: [ -~]+\n$/,
  );
});

test('a file with an error comes after one that has only warnings', () => {
  const createEntry = (file) => ({ file, line: 1, column: 1, resource: '', path: '', code: 'reference', message: 'x' });
  const result = { findings: [createEntry('a.yaml')], warnings: [createEntry('b.yaml')], unchecked: [], problems: [] };
  expect(formatForTerminal(result, { stream: new Writable(), hasFetched: false })).toMatch(/b\.yaml[\s\S]*a\.yaml/);
});
