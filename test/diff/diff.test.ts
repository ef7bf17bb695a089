import { expect, test } from 'vitest';
import { diff, formatDiff } from '../../src/index.ts';
import { createProject } from '../support/catalogs.ts';
import {
  buildCrd,
  bundleDocuments,
  defineList,
  defineMap,
  defineObject,
  defineRules,
  GROUP,
  INT_OR_STRING,
  integer,
  OPEN,
  string,
  toInlineInput,
} from '../support/crds.ts';
import { runCli } from '../support/programs.ts';

const diffSpecs = (before, after) =>
  diff(...[before, after].map((spec) => toInlineInput(buildCrd('Widget', { spec }))));
const FIELD_A = { a: string };

test.for([
  ['removing a field breaks', defineObject(FIELD_A), defineObject({}), 'spec.a: field removed', true],
  [
    'removing a field of an open object does not break',
    defineObject(FIELD_A, OPEN),
    defineObject({}, OPEN),
    'spec.a: field removed',
    false,
  ],
  ['adding a field does not break', defineObject({}), defineObject(FIELD_A), 'spec.a: field added', false],
  [
    'adding a required field breaks',
    defineObject({}),
    defineObject(FIELD_A, { required: ['a'] }),
    'spec.a: required field added',
    true,
  ],
  [
    'adding a required field that has a default does not break',
    defineObject({}),
    defineObject({ a: { ...string, default: 'x' } }, { required: ['a'] }),
    'spec.a: field added',
    false,
  ],
  [
    'requiring a field breaks',
    defineList(defineObject(FIELD_A)),
    defineList(defineObject(FIELD_A, { required: ['a'] })),
    'spec[].a: now required',
    true,
  ],
  [
    'no longer requiring a field does not break',
    defineObject(FIELD_A, { required: ['a'] }),
    defineObject(FIELD_A),
    'spec.a: no longer required',
    false,
  ],
  [
    'closing an object breaks',
    defineObject(FIELD_A, OPEN),
    defineObject(FIELD_A),
    'spec: no longer accepts undeclared fields',
    true,
  ],
  [
    'changing a type breaks',
    defineMap(string),
    defineMap(integer),
    'spec.*: type changed from string to integer',
    true,
  ],
  [
    'widening a type does not break',
    integer,
    INT_OR_STRING,
    'spec: type changed from integer to integer or string',
    false,
  ],
  [
    'narrowing an enum breaks',
    { ...string, enum: ['a', 'b'] },
    { ...string, enum: ['a'] },
    'spec: enum no longer allows "b"',
    true,
  ],
  [
    'widening an enum does not break',
    { ...string, enum: ['a'] },
    { ...string, enum: ['b', 'a'] },
    'spec: enum now also allows "b"',
    false,
  ],
  ['adding a bound breaks', string, { ...string, maxLength: 3 }, 'spec: maxLength narrowed from none to 3', true],
  [
    'widening a bound does not break',
    { ...integer, minimum: 1 },
    { ...integer, minimum: 0 },
    'spec: minimum widened from 1 to 0',
    false,
  ],
  [
    'making a bound exclusive breaks',
    { ...integer, maximum: 1 },
    { ...integer, maximum: 1, exclusiveMaximum: true },
    'spec: maximum narrowed from 1 to 1 (exclusive)',
    true,
  ],
  ['adding a pattern breaks', string, { ...string, pattern: 'a' }, 'spec: pattern changed from none to "a"', true],
  ['adding a rule breaks', integer, { ...integer, ...defineRules('self > 0') }, 'spec: rule added: self > 0', true],
  [
    'removing a rule does not break',
    { ...integer, ...defineRules('self > 0') },
    integer,
    'spec: rule removed: self > 0',
    false,
  ],
])('%s', async ([, before, after, line, breaking]) => {
  const result = await diffSpecs(before, after);
  expect(result.kinds[0].changes.map((change) => [`${change.path}: ${change.message}`, change.breaking])).toEqual([
    [line, breaking],
  ]);
  expect(result.breaking).toBe(breaking);
});

test.for([
  ['added', defineObject({}), defineObject(FIELD_A, { required: ['a'] })],
  ['removed', defineObject(FIELD_A), defineObject({})],
  ['stricter', INT_OR_STRING, integer],
  ['stricter', { ...string, enum: ['a'] }, { ...string, enum: ['a'], ...defineRules("self != 'b'") }],
  ['looser', { ...string, pattern: 'a' }, string],
  ['changed', { ...string, pattern: 'a' }, { ...string, pattern: 'b' }],
  ['changed', string, { ...string, default: 'a' }],
])('the effect is %s from %j to %j', async ([effect, before, after]) => {
  expect((await diffSpecs(before, after)).kinds[0].changes).toMatchObject([{ effect }]);
});

test('a new description is not breaking, and upstream text is escaped in a report', async () => {
  expect(await diffSpecs(string, { ...string, description: 'New.' })).toMatchObject({
    breaking: false,
    kinds: [{ status: 'updated', changes: [] }],
  });
  const result = await diffSpecs(defineObject({ '`<b>\n# x\x1b': string }), defineObject({}));
  expect(formatDiff(result, 'markdown')).toContain('  - **Breaking:** `` spec.`<b> # x\\u001b: field removed ``\n');
  expect(formatDiff(result, 'text').split('\n')).toHaveLength(5);
});

test('two catalogs are compared from the command line, in each format', async () => {
  const project = createProject([{ name: 'a', path: 'a.yaml' }], {
    'a.yaml': bundleDocuments(buildCrd('Gone'), buildCrd('Same')),
  });
  await project.run(['-o', 'old']);
  await project.run(['-o', 'new']);
  project.write({ 'a.yaml': bundleDocuments(buildCrd('Same'), buildCrd('Added')) });
  await project.run(['-o', 'new']);
  const runDiff = (...args) => runCli(['diff', ...args], { cwd: project.directory });
  expect(await runDiff('old', 'new')).toMatchObject({
    code: 0,
    stdout: `1 schema added, 1 retired (1 breaking)\n\n${GROUP}/v1 Gone: retired, BREAKING\n${GROUP}/v1 Added: added\n`,
  });
  const json = await runDiff('old', 'a.yaml', '--format=json', '--fail-on-breaking');
  expect([json.code, JSON.parse(json.stdout).kinds.map(({ status }) => status)]).toEqual([1, ['added', 'removed']]);
  expect(await runDiff('old', 'old', '--format=markdown', '--fail-on-breaking')).toMatchObject({
    code: 0,
    stdout: '### No changes\n',
  });
});

const listBreakingChanges = ({ kinds }) =>
  kinds
    .flatMap(({ changes }) => changes.filter((change) => change.breaking))
    .map(({ path, message }) => `${path}: ${message}`);
const ONE_OF_A_B = { oneOf: [{ required: ['a'] }, { required: ['b'] }] };

test.for([
  [
    'a typed field in an open object breaks',
    defineObject({}, OPEN),
    defineObject(FIELD_A, OPEN),
    ['spec.a: type changed from any to string'],
  ],
  [
    'a rule that only a new value can fail does not break',
    { ...string, enum: ['x'] },
    { ...string, enum: ['x', 'y'], ...defineRules("self != 'y'") },
    [],
  ],
  [
    'a transition rule breaks',
    string,
    { ...string, ...defineRules('self == oldSelf') },
    ['spec: rule added: self == oldSelf'],
  ],
  ['an untyped field in an open object does not break', defineObject({}, OPEN), defineObject({ a: OPEN }, OPEN), []],
  [
    'a rule that only a new field can fail does not break',
    defineObject(FIELD_A),
    defineObject({ ...FIELD_A, b: integer }, defineRules('!has(self.b) || self.b < size(self.a)')),
    [],
  ],
  [
    'a rule that only a new field of a list item can fail does not break',
    defineList(defineObject(FIELD_A)),
    defineList(defineObject({ ...FIELD_A, b: integer }), defineRules('self.all(x, !has(x.b) || has(x.a))')),
    [],
  ],
  [
    'a rule that only a new field can fail breaks if that field has a default',
    defineObject(FIELD_A),
    defineObject({ ...FIELD_A, b: { ...integer, default: 1 } }, defineRules('!has(self.b) || has(self.a)')),
    ['spec: rule added: !has(self.b) || has(self.a)'],
  ],
  [
    'a rule that accepts one more field does not break',
    defineObject({ ...FIELD_A, b: string }, defineRules('has(self.a) || has(self.b)')),
    defineObject({ ...FIELD_A, b: string, c: string }, defineRules('has(self.a) || has(self.b) || has(self.c)')),
    [],
  ],
  [
    'a default breaks a oneOf that depends on the field',
    defineObject({ ...FIELD_A, b: string }, ONE_OF_A_B),
    defineObject({ ...FIELD_A, b: { ...string, default: 'x' } }, ONE_OF_A_B),
    ['spec: oneOf may now receive different values for b'],
  ],
  [
    'a default that no rule reads does not break',
    defineObject({ ...FIELD_A, other: string }, defineRules('self.a.size() < 3')),
    defineObject({ ...FIELD_A, other: { ...string, default: 'x' } }, defineRules('self.a.size() < 3')),
    [],
  ],
  [
    'nullable breaks an enum, because null is then no longer pruned',
    { ...string, enum: ['x'] },
    { ...string, enum: ['x'], nullable: true },
    ['spec: no longer accepts null'],
  ],
])('%s', async ([, before, after, lines]) => {
  expect(listBreakingChanges(await diffSpecs(before, after))).toEqual(lines);
});

test('removing the status subresource breaks; with it, only removing a status field breaks', async () => {
  const buildVersion = (status, subresources) =>
    toInlineInput(buildCrd('Widget', { root: defineObject({ status: defineObject(status) }), subresources }));
  expect(listBreakingChanges(await diff(buildVersion(FIELD_A, { status: {} }), buildVersion(FIELD_A)))).toEqual([
    'status: no longer a subresource, so it is now checked',
  ]);
  expect(
    listBreakingChanges(
      await diff(buildVersion({ ...FIELD_A, b: string }, { status: {} }), buildVersion({ a: integer }, { status: {} })),
    ),
  ).toEqual(['status.b: field removed']);
});

test("a built-in kind's list keys are not checked, so they break nothing", async () => {
  const buildVersion = (keys) => {
    const status = defineObject({
      items: defineList(defineObject(FIELD_A), { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': keys }),
    });
    const Pod = defineObject(
      { status },
      { 'x-kubernetes-group-version-kind': [{ group: '', version: 'v1', kind: 'Pod' }] },
    );
    return toInlineInput({ swagger: '2.0', definitions: { 'io.k8s.api.core.v1.Pod': Pod } });
  };
  expect(await diff(buildVersion(['a']), buildVersion(['a', 'b']))).toMatchObject({
    breaking: false,
    kinds: [{ status: 'updated' }],
  });
});

test('a kind that was already retired does not break again', async () => {
  const project = createProject([{ name: 'a', path: 'a.yaml' }], {
    'a.yaml': bundleDocuments(buildCrd('Gone'), buildCrd('Same')),
  });
  await project.build();
  project.write({ 'a.yaml': buildCrd('Same') });
  await project.build();
  expect(await diff(project.output, toInlineInput(buildCrd('Same')))).toMatchObject({
    breaking: false,
    kinds: [{ kind: 'Gone', status: 'removed' }],
  });
});
