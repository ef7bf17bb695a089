import { expect, test } from 'vitest';
import { formatFindings, validate } from '../../src/index.ts';
import {
  buildCrd,
  buildManifest,
  bundleDocuments,
  defineList,
  defineObject,
  defineRules,
  GROUP,
  INT_OR_STRING,
  integer,
  string,
  toInlineInput,
} from '../support/crds.ts';
import { createTestDirectory } from '../support/files.ts';
import { runCli } from '../support/programs.ts';

const port = defineObject(
  { number: integer, protocol: { ...string, default: 'TCP' }, name: string },
  { required: ['number'] },
);
const spec = defineObject(
  {
    replicas: { ...integer, minimum: 1 },
    mode: { ...string, enum: ['Fast', 'Slow'] },
    limit: INT_OR_STRING,
    wait: { ...string, format: 'duration' },
    slow: { ...string, pattern: '^(a+)+$' },
    source: defineObject({ git: string, url: string }, { oneOf: [{ required: ['git'] }, { required: ['url'] }] }),
    address: { ...string, anyOf: [{ format: 'ipv4' }, { format: 'ipv6' }] },
    ports: defineList(port, { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['number', 'protocol'] }),
  },
  defineRules({ rule: '!has(self.replicas) || self.replicas != 2', message: 'two replicas cannot hold an election' }),
);
const widget = buildCrd('Widget', { spec });
const HEAD = `apiVersion: ${GROUP}/v1\nkind: Widget\nmetadata: {name: a}\n`;

const validateText = (text, options) =>
  validate([toInlineInput(text, 'm.yaml')], { crds: [toInlineInput(widget)], ...options });
const formatLines = ({ findings }) =>
  findings.map(({ line, column, path, message }) => `${line}:${column} ${path}: ${message}`);

test.for([
  ['a misspelt field', 'replicsa: 1', '5:3 spec.replicsa: unknown field; did you mean "replicas"?'],
  ['a field that is not indented enough', 'git: x', '5:3 spec.git: unknown field; does it belong under source?'],
  ['a value outside its enum', 'mode: fast', '5:3 spec.mode: must be one of "Fast", "Slow"; did you mean "Fast"?'],
  ['a boolean for a string', 'mode: on', '5:3 spec.mode: must be a string, not a boolean; put it in quotes'],
  ['a number below its bound', 'replicas: 0', '5:3 spec.replicas: must be at least 1'],
  ['a failed rule', 'replicas: 2', '4:1 spec: two replicas cannot hold an election'],
  [
    'a fraction for an int-or-string',
    'limit: 0.5',
    '5:3 spec.limit: must be an integer or a string, not a fraction; put it in quotes',
  ],
  ['text outside its format', 'wait: soon', '5:3 spec.wait: must be a duration such as 1h30m or 7d'],
  ['a pattern that would backtrack for ever', `slow: ${'a'.repeat(5000)}b`, '5:3 spec.slow: must match ^(a+)+$'],
  ['two fields of a oneOf', 'source: {git: a, url: b}', '5:3 spec.source: must set exactly one of git, url'],
  [
    'text in neither of two formats',
    'address: here',
    '5:3 spec.address: must be an IPv4 address, or must be an IPv6 address',
  ],
  ['a missing field', 'ports:\n    - name: a', '6:7 spec.ports[0].number: required field is missing'],
  [
    'a repeated key in a map list',
    'ports:\n    - number: 1\n    - {number: 1, protocol: TCP, name: b}',
    '7:7 spec.ports[1]: duplicate key: item 0 also has number 1 and protocol "TCP"',
  ],
  ['a repeated key in a mapping', 'mode: Fast\n  mode: Slow', '6:3 spec.mode: duplicate key: it is also on line 5'],
])('%s is one message, at its location', async ([, body, line]) => {
  expect(formatLines(await validateText(`${HEAD}spec:\n  ${body}\n`))).toEqual([line]);
});

test('all faults of a document are found, at their lines in the file, also through merges and lists', async () => {
  const item = `{apiVersion: ${GROUP}/v1, kind: Widget, metadata: {name: A, labels: {"a b": c}},\n     spec: {<<: *base, replicas: 2}}`;
  const text = `${HEAD}---\napiVersion: v1\nkind: List\nbase: &base {mode: 7, replicas: 1}\nitems:\n  - ${item}\n`;
  const result = await validateText(text);
  expect(result.findings.map(({ line, path, code }) => [line, path, code])).toEqual([
    [7, 'spec.mode', 'type'],
    [9, 'metadata.name', 'value'],
    [9, 'metadata.labels["a b"]', 'value'],
    [10, 'spec', 'rule'],
  ]);
  expect(result.counts).toEqual({ valid: 1, invalid: 1, skipped: 0, partial: 0 });
});

test('without strict, unknown fields and duplicate keys pass; JSON has duplicate keys too', async () => {
  expect((await validateText(`${HEAD}other: 1\nother: 2\n`, { strict: false })).valid).toBe(true);
  expect(formatLines(await validateText(JSON.stringify(buildManifest({})).replace('{', '{"kind":"Widget",')))).toEqual([
    expect.stringContaining('kind: duplicate key'),
  ]);
});

test('other files are ignored, an encrypted one is skipped, and a missing kind is a finding', async () => {
  const directory = createTestDirectory({
    'Chart.yaml': 'apiVersion: v2\nname: chart',
    'kustomization.yaml': 'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization',
    'values.yaml': 'target: {apiVersion: apps/v1, kind: Deployment, name: a}',
    'jsonnet.json': { one: buildManifest({}), group: { two: buildManifest({}) }, none: null },
    'secret.yaml': `${HEAD}spec: ENC[x]\nsops: {mac: x}`,
  });
  const result = await validate([directory], { crds: [toInlineInput(widget)] });
  expect(result).toMatchObject({
    valid: true,
    counts: { valid: 2, skipped: 1 },
    notes: [expect.stringMatching(/secret.yaml:1: skipped Widget\/a: .*SOPS/)],
  });
  expect(formatLines(await validateText('apiVersion: v1\nmetadata: {name: a}'))).toEqual([
    '1:1 kind: required field is missing',
  ]);
});

test('an encrypted manifest is checked if its kind declares `sops`', async () => {
  const sealed = buildCrd('Widget', { root: defineObject({ spec: string, sops: defineObject({ mac: string }) }) });
  expect(
    (await validateText(`${HEAD}spec: 1\nsops: {mac: x}`, { crds: [toInlineInput(sealed)] })).findings,
  ).toMatchObject([{ path: 'spec' }]);
});

test('a CRD among the manifests must convert', async () => {
  expect(formatLines(await validateText(bundleDocuments(buildCrd('Gadget', { spec: { type: 'strng' } }))))).toEqual([
    expect.stringContaining('spec/type must be one of'),
  ]);
});

test('empty input is not a success', async () => {
  expect(await validateText('# nothing\n')).toMatchObject({ valid: false, problems: [{ code: 'empty' }] });
});

test('a bundle is checked against its own CRDs, wherever they are in it', async () => {
  const { code, stdout, stderr } = await runCli(['validate', '-'], {
    input: bundleDocuments(buildManifest({ spec: { replicas: 0 } }), widget),
  });
  expect([code, stderr]).toEqual([1, '1 valid, 1 invalid, 0 skipped; 1 finding: failed.\n']);
  expect(stdout).toMatch(/^stdin:1:\d+: spec.replicas: must be at least 1 \(Widget\/sample\)\n$/);
});

test('findings come as JSON, and as annotations in which text stays text', async () => {
  const result = await validate([toInlineInput(`${HEAD}"x\\n::stop%": 1`, 'a,b.yaml')], {
    crds: [toInlineInput(widget)],
  });
  expect(JSON.parse(formatFindings(result, 'json'))).toMatchObject({
    valid: false,
    findings: [{ file: 'a,b.yaml', line: 4, code: 'unknown-field' }],
  });
  expect(formatFindings(result, 'github')).toBe(
    '::error file=a%2Cb.yaml,line=4,col=1,title=Widget/a::a,b.yaml:4:1: ["x\\n::stop%25"]: unknown field (Widget/a)\n',
  );
});
