import { expect, test } from 'vitest';
import { validate } from '../../src/index.ts';
import { buildCrd, buildManifest, defineObject, defineRules, integer, toInlineInput } from '../support/crds.ts';
import { createTestDirectory, writeFiles } from '../support/files.ts';
import { commitFiles, runCli } from '../support/programs.ts';

const widget = buildCrd('Widget', {
  spec: defineObject({ size: { ...integer, ...defineRules({ rule: 'self == oldSelf', message: 'is immutable' }) } }),
});
const buildWidget = (size, metadata = { name: 'a' }) => buildManifest({ metadata, spec: { size } });

const isValidUpdate = async (old, files) =>
  (await validate([createTestDirectory(files)], { crds: [toInlineInput(widget)], base: createTestDirectory(old) }))
    .valid;

test('an object is matched in the same file first, else if it is the only one', async () => {
  const two = { 'dev/a.yaml': buildWidget(1), 'prod/a.yaml': buildWidget(2) };
  expect(await isValidUpdate(two, two)).toBe(true);
  expect(await isValidUpdate(two, { 'prod/a.yaml': buildWidget(1) })).toBe(false);
  expect(await isValidUpdate(two, { 'test/a.yaml': buildWidget(3) })).toBe(true);
  expect(await isValidUpdate({ 'a.yaml': buildWidget(1) }, { 'moved.yaml': buildWidget(2) })).toBe(false);
});

test('another name or namespace is another object', async () => {
  const old = { 'a.yaml': buildWidget(1) };
  expect(await isValidUpdate(old, { 'a.yaml': buildWidget(2, { name: 'b' }) })).toBe(true);
  expect(await isValidUpdate(old, { 'a.yaml': buildWidget(2, { name: 'a', namespace: 'b' }) })).toBe(true);
});

test('a file of the base that does not parse lets its own fix pass', async () => {
  expect(await isValidUpdate({ 'a.yaml': 'a: [' }, { 'a.yaml': buildWidget(1) })).toBe(true);
});

test('the base can be a git revision, and one that does not exist is refused', async () => {
  const cwd = createTestDirectory();
  commitFiles(cwd, { 'apps/a.yaml': buildWidget(1), 'crd.yaml': widget });
  writeFiles(cwd, { 'apps/a.yaml': buildWidget(2) });
  const run = (base) => runCli(['validate', 'apps', '--crd', 'crd.yaml', '--base', base], { cwd });
  expect(await run('HEAD')).toMatchObject({ code: 1, stdout: expect.stringContaining('spec.size: is immutable') });
  expect(await run('no-such-branch')).toMatchObject({ code: 2, stderr: expect.stringContaining('no-such-branch') });
});

test('a CRD cannot drop its storage version', async () => {
  const createFiles = (...versions) => ({ 'crd.yaml': buildCrd('Gadget', { versions }) });
  expect(await isValidUpdate(createFiles('v1'), createFiles('v2', 'v1'))).toBe(true);
  expect(await isValidUpdate(createFiles('v1'), createFiles('v2'))).toBe(false);
});
