import { expect, test } from 'vitest';
import { getRuleParts, getRulesByType } from '../../src/core/kubernetes/table.ts';
import { explain } from '../../src/index.ts';
import { buildCrd, defineList, defineObject, INT_OR_STRING, string, toInlineInput } from '../support/crds.ts';
import { createPodSwagger } from '../support/kubernetes.ts';

const listStatements = async (query, document) =>
  (await explain(query, { crds: [toInlineInput(document)] })).rules.map(({ appliesTo, statement }) =>
    appliesTo ? `${appliesTo}: ${statement}` : statement,
  );

const checks = [...getRulesByType().keys()].flatMap(getRuleParts).flatMap(({ part }) => part.check ?? []);

test("a rule's statement does not presuppose its violation", () => {
  const statements = checks
    .filter(({ isExemption }) => !isExemption)
    .map(({ statement, message }) => statement ?? message);
  expect(statements.length).toBeGreaterThan(200);
  expect(statements.filter((statement) => !/\b(must|can|cannot|requires)\b/.test(statement))).toEqual([]);
});

test('a rule that applies only to some keys of a map has a statement', () => {
  const guarded = checks.filter(({ rule }) =>
    /\bkey( [!=]= '|\.(startsWith|matches|contains|lowerAscii)\()/.test(rule.replaceAll('it.key', '')),
  );
  expect(guarded.length).toBeGreaterThan(20);
  expect(guarded.filter(({ statement }) => !statement).map(({ message }) => message)).toEqual([]);
});

test('a built-in rule is on the field that it constrains, and not on the type that declares it', async () => {
  const swagger = createPodSwagger();
  expect(await listStatements('pod.spec.containers.volumeMounts.name', swagger)).toEqual([
    "must be the name of one of the pod's volumes",
  ]);
  expect(await listStatements('pod.spec', swagger)).toEqual([expect.stringMatching(/^cannot be changed, except/)]);
  expect(await listStatements('pod.metadata.annotations', swagger)).toContain(
    'each value: if its key is controller.kubernetes.io/pod-deletion-cost, must be an integer',
  );
});

test.for([
  [
    { ...INT_OR_STRING, maximum: 9, maxLength: 3 },
    ['if it is a string, must have at most 3 characters', 'if it is a number, must be at most 9'],
  ],
  [
    { ...string, format: 'hostname' },
    ['must be a host name', 'must be a host name of at most 255 bytes, and 63 in each label'],
  ],
  [{ type: 'integer', format: 'int64', maximum: 2 ** 31 - 1 }, ['must be at most 2147483647']],
  [{ type: 'integer', format: 'int32' }, []],
  [defineList(defineList({ ...string, enum: ['a', 'b'] })), ['each item of each item: must be one of a, b']],
])('the statements of %j', async ([value, expected]) => {
  expect(await listStatements('widget.spec.value', buildCrd('Widget', { spec: defineObject({ value }) }))).toEqual(
    expected,
  );
});

test('CustomResourceDefinition has the statements of its own checks', async () => {
  const gvk = { group: 'apiextensions.k8s.io', version: 'v1', kind: 'CustomResourceDefinition' };
  const schema = defineObject({ spec: defineObject({ scope: string }) }, { 'x-kubernetes-group-version-kind': [gvk] });
  const definitions = { 'io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceDefinition': schema };
  expect(await listStatements('crd.spec.scope', { ...createPodSwagger(), definitions })).toEqual([
    'must be Cluster or Namespaced',
    'cannot be changed',
  ]);
});
