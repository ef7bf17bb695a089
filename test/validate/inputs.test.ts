import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Tinypool } from 'tinypool';
import { expect, test, vi } from 'vitest';
import { validate } from '../../src/index.ts';
import { buildCrd, buildManifest, GROUP, toInlineInput } from '../support/crds.ts';
import { createTestDirectory } from '../support/files.ts';

// The machine may have one core.
vi.mock('node:os', async (importOriginal) => ({ ...(await importOriginal()), availableParallelism: () => 2 }));

const HEAD = `apiVersion: ${GROUP}/v1\nkind: Widget\nmetadata: {name: a}\n`;
const GOOD = `${HEAD}spec: {size: 1}\n`;
const BAD = `${HEAD}spec: {size: x}\n`;

const validateWidgets = (args, options) => validate(args, { crds: [toInlineInput(buildCrd())], ...options });

test.for([
  ['a `---` before its spec', `${HEAD}---\nspec: {size: 1}\n`],
  ['a `---` after its first line', GOOD.replace('\n', '\n---\n')],
  ['`Kind`', GOOD.replace('kind', 'Kind')],
  ['`apiversion`', GOOD.replace('apiVersion', 'apiversion')],
  ['`metdata`', GOOD.replace('metadata', 'metdata')],
  ['both `apiVersoin` and `knid`', GOOD.replace('apiVersion', 'apiVersoin').replace('kind', 'knid')],
])('a manifest with %s is a finding, also beside a good file', async ([, text]) => {
  const { findings } = await validateWidgets([createTestDirectory({ 'good.yaml': GOOD, 'damaged.yaml': text })]);
  expect([...new Set(findings.map(({ file }) => file))]).toEqual([expect.stringMatching(/damaged.yaml$/)]);
});

test.for([
  ['nothing', ''],
  ['an error text', 'Error: template: chart/templates/a.yaml failed\n'],
  ['a line of plain text', 'no such chart\n'],
])('an input with %s is a problem, also beside a good one', async ([, text]) => {
  expect(await validateWidgets([toInlineInput(GOOD), toInlineInput(text, 'stdin')])).toMatchObject({
    valid: false,
    problems: [{ message: expect.stringContaining('stdin') }],
  });
});

test('a dangling link is a problem', async () => {
  const directory = createTestDirectory({ 'good.yaml': GOOD });
  symlinkSync('gone.yaml', join(directory, 'link.yaml'));
  expect((await validateWidgets([directory])).problems).toMatchObject([
    { message: expect.stringContaining('link.yaml') },
  ]);
});

test('inputs that overlap report a fault once', async () => {
  const directory = createTestDirectory({ 'a/bad.yaml': BAD });
  expect(
    (await validateWidgets([directory, join(directory, 'a'), join(directory, 'a/bad.yaml')])).findings,
  ).toHaveLength(1);
});

test('each item of a long List has its own line', async () => {
  const items = Array.from({ length: 5000 }, (_, index) =>
    buildManifest({ spec: { size: index % 1000 === 999 ? 'x' : index } }),
  );
  const text = `apiVersion: v1\nkind: List\nitems:\n${items.map((item) => `- ${JSON.stringify(item)}\n`).join('')}`;
  expect((await validateWidgets([toInlineInput(text)])).findings.map(({ line }) => line)).toEqual([
    1003, 2003, 3003, 4003, 5003,
  ]);
});

test('files and kinds can be left out', async () => {
  const directory = createTestDirectory({
    'good.yaml': GOOD,
    'vendor/a/bad.yaml': BAD,
    'other.yaml': buildManifest({}, 'Gadget'),
  });
  expect((await validateWidgets([directory])).counts).toEqual({ valid: 1, invalid: 2, skipped: 0, partial: 0 });
  expect(await validateWidgets([directory], { exclude: ['vendor'], skip: [`${GROUP}/Gadget`] })).toMatchObject({
    valid: true,
    counts: { valid: 1, skipped: 1 },
  });
});

test('very many files, which several threads check, give the findings that few do, in the same order', async () => {
  const files = Array.from({ length: 12_500 }, (_, n) => [
    `${n < 12_000 ? 'a' : 'b'}/${n}.json`,
    buildManifest({ spec: { size: n % 97 ? n : 'big' } }),
  ]);
  const directory = createTestDirectory({
    ...Object.fromEntries(files),
    'crd.json': buildCrd(),
    'b/broken.yaml': 'a: [',
  });
  const runTask = vi.spyOn(Tinypool.prototype, 'run');
  const all = await validate([directory]);
  const threadResults = runTask.mock.settledResults.map(({ value }) => value.result);
  expect(threadResults.filter(({ findings }) => findings.length > 0).length).toBeGreaterThan(0);
  runTask.mockClear();
  const alone = await validate([directory], { crds: [join(directory, 'crd.json')] });
  expect([all.findings.length, all.problems.length]).toEqual([129, 1]);
  expect(runTask).not.toHaveBeenCalled();
  expect(all).toEqual(alone);
});
