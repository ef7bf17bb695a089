import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadBuiltInProgram } from '../../src/core/cel/evaluate/program.ts';
import { isCron } from '../../src/core/kubernetes/cron.ts';
import { detectRelease } from '../../src/core/kubernetes/release.ts';
import { getRuleParts, getRulesByType } from '../../src/core/kubernetes/table.ts';
import { getRe2SyntaxError } from '../../src/core/pattern/matcher.ts';
import { validate } from '../../src/index.ts';
import {
  buildCrd,
  buildManifest,
  convertSingleSchema,
  defineList,
  defineObject,
  integer,
  string,
  toInlineInput,
} from '../support/crds.ts';
import { createTestDirectory, ROOT } from '../support/files.ts';
import { createPod, createPodSwagger } from '../support/kubernetes.ts';

const parts = [...getRulesByType().keys()].flatMap((type) => getRuleParts(type).map(({ part }) => part));

test('every expression in the tables loads', () => {
  const expressions = parts.flatMap(({ check, computedDefault }) => check?.rule ?? computedDefault?.expression ?? []);
  expect(expressions.length).toBeGreaterThan(200);
  expect(expressions.filter((text) => typeof loadBuiltInProgram(text) === 'string')).toEqual([]);
});

test('every pattern in the tables is valid in both Go and JavaScript', () => {
  const grammars = parts.flatMap(({ grammar, keys }) => grammar ?? keys ?? []);
  const patterns = new Set(
    grammars.flatMap(({ pattern, excluded, inFull }) => [pattern, excluded?.[0] ?? [], inFull ?? []].flat()),
  );
  expect(patterns.size).toBeGreaterThan(40);
  for (const pattern of patterns)
    expect([new RegExp(pattern, 'u') && pattern, getRe2SyntaxError(pattern)]).toEqual([pattern, undefined]);
});

async function getVerdicts(spec, swagger = createPodSwagger()) {
  const { findings } = await validate([toInlineInput(createPod(spec))], { crds: [toInlineInput(swagger)] });
  return {
    schema: (await convertSingleSchema(swagger)).passesStrict(createPod(spec)),
    paths: findings.map(({ path }) => path),
  };
}

const withContainer = (overrides) => ({ containers: [{ name: 'a', image: 'a', ...overrides }] });

test.for([
  ['an empty or null enum is absent', withContainer({ imagePullPolicy: '', ports: null }), []],
  [
    'an enum that only the rule tables declare',
    withContainer({ imagePullPolicy: 'always' }),
    ['spec.containers[0].imagePullPolicy'],
  ],
  ['a bound', withContainer({ ports: [{ containerPort: 70_000 }] }), ['spec.containers[0].ports[0].containerPort']],
  ['a null item is the zero value', withContainer({ ports: [null] }), ['spec.containers[0].ports[0].containerPort']],
  ['a required string is not empty', withContainer({ image: '' }), ['spec.containers[0].image']],
  ['a required list is not empty', { containers: [] }, ['spec.containers']],
  ['a required list is not null', { containers: null }, ['spec.containers']],
  [
    'a field that requires another field',
    { ...withContainer(), tolerations: [{ key: 'a', tolerationSeconds: 1 }] },
    ['spec.tolerations[0].tolerationSeconds'],
  ],
])('the schema and validate agree: %s', async ([, spec, paths]) => {
  expect(await getVerdicts(spec)).toEqual({ schema: paths.length === 0, paths });
});

test('a rule that compares two fields is enforced by validate but not by the schema', async () => {
  const spec = { ...withContainer({ volumeMounts: [{ name: 'b', mountPath: '/b' }] }), volumes: [{ name: 'c' }] };
  expect(await getVerdicts(spec)).toEqual({ schema: true, paths: ['spec.containers[0].volumeMounts[0].name'] });
});

test.for([
  ['v1.34.3', false],
  ['v1.35.0', true],
  ['unversioned', true],
])('in the release %s, the operator Gt passes: %s', async ([version, passes]) => {
  const spec = { ...withContainer(), tolerations: [{ key: 'a', operator: 'Gt' }] };
  expect((await getVerdicts(spec, createPodSwagger({ version }))).schema).toBe(passes);
});

test("a document's enum overrides the table's, and check-enums.ts reports values missing from the table", async () => {
  const swagger = createPodSwagger({ pullPolicies: ['Always', 'Lazy'] });
  expect(await getVerdicts(withContainer({ imagePullPolicy: 'Lazy' }), swagger)).toEqual({ schema: true, paths: [] });
  const runEnumCheck = (document) => {
    const file = join(createTestDirectory({ 'a.json': document }), 'a.json');
    return spawnSync(process.execPath, ['scripts/check-enums.ts', file], { cwd: ROOT, encoding: 'utf8' });
  };
  expect(runEnumCheck(swagger)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('imagePullPolicy also takes ["Lazy"]'),
  });
  expect(runEnumCheck(createPodSwagger({ pullPolicies: ['Always'] })).status).toBe(0);
  expect(runEnumCheck(createPodSwagger()).stderr).toContain('has no enums');
});

test('a schema describes a pattern in a rule message, without patternErrorMessage', async () => {
  const { strict } = await convertSingleSchema(createPodSwagger());
  expect(strict).toContain('"const": "rule: must be a DNS label');
  expect(strict).not.toContain('patternErrorMessage');
});

test('built-in rules do not apply to a pod spec copied into a CRD', async () => {
  const containers = defineList(
    defineObject({ name: string, ports: defineList(defineObject({ containerPort: integer })) }),
  );
  const { passesStrict } = await convertSingleSchema(buildCrd('Pod', { spec: defineObject({ containers }) }));
  expect(
    passesStrict(buildManifest({ spec: { containers: [{ name: 'A', ports: [{ containerPort: 0 }] }] } }, 'Pod')),
  ).toBe(true);
});

test.for([
  ['the image is mutable', { image: 'b:1' }, []],
  ['an immutable field can be set to its default', { imagePullPolicy: 'Always' }, []],
  [
    'an immutable field cannot be set to another value',
    { imagePullPolicy: 'Never' },
    ['spec.containers[0].imagePullPolicy'],
  ],
])('in the update of a Pod, %s', async ([, change, paths]) => {
  const base = createTestDirectory({ 'old.json': createPod(withContainer()) });
  const { findings } = await validate([toInlineInput(createPod(withContainer(change)))], {
    crds: [toInlineInput(createPodSwagger())],
    base,
  });
  expect(findings.map(({ path }) => path)).toEqual(paths);
});

test('the release of an unversioned document is detected from its fields', () => {
  const definitions = { 'io.k8s.api.core.v1.PodSpec': defineObject({ resources: string, hostnameOverride: string }) };
  expect([detectRelease({ definitions }), detectRelease({ definitions: {} })]).toEqual([34, undefined]);
});

test.for([
  ['*/15 2-4 1,15 jan-MAR sun', true],
  ['@every 1h30m', true],
  ['0 0 ? * 1/2', true],
  ['0 0 * * 7', false],
  ['0 5-3 * * *', false],
  ['*/0 * * * *', false],
  ['0 0 0 * * *', false],
  ['@reboot', false],
])('%s is a schedule: %s', ([text, expected]) => {
  expect(isCron(text)).toBe(expected);
});

test.for([
  ['v1.35.0', undefined, []],
  ['v1.36.0', undefined, ['spec.hostAliases[0].ip']],
  ['v1.36.0', '192.0.02.1', []],
])(
  'in %s, an address with a leading zero and the old address %s has findings at %j',
  async ([version, oldIp, paths]) => {
    const swagger = createPodSwagger({ version });
    swagger.definitions['io.k8s.api.core.v1.PodSpec'].properties.hostAliases = defineList(defineObject({ ip: string }));
    const createPodWithAlias = (ip) => createPod({ ...withContainer(), hostAliases: [{ ip }] });
    const { findings } = await validate([toInlineInput(createPodWithAlias('192.0.02.1'))], {
      crds: [toInlineInput(swagger)],
      base: oldIp && createTestDirectory({ 'old.json': createPodWithAlias(oldIp) }),
    });
    expect(findings.map(({ path }) => path)).toEqual(paths);
  },
);
