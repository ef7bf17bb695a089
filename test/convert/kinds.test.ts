/** Kinds that are defined by something other than a CRD. */

import { describe, expect, test } from 'vitest';
import { convert, validate } from '../../src/index.ts';
import { buildManifest, defineObject, GROUP, integer, string, toInlineInput } from '../support/crds.ts';
import { createPod, createPodSwagger } from '../support/kubernetes.ts';

const listKinds = async (document, options) =>
  (await convert([toInlineInput(document)], options)).schemas
    .map(({ group, version, kind }) => `${group}/${version} ${kind}`)
    .sort();

/** Returns the finding paths of `manifest`, which must be equal whether `definition` is an input or a `--crd`. */
async function listFindingPaths(definition, manifest) {
  const withCrdOption = await validate([toInlineInput(manifest)], { crds: [toInlineInput(definition)] });
  if (definition.kind) {
    const withInlineDefinition = await validate(
      [toInlineInput(manifest), toInlineInput(definition, 'definition.yaml')],
      {
        skip: [definition.kind],
      },
    );
    expect(withInlineDefinition.findings).toEqual(withCrdOption.findings);
  }
  expect(withCrdOption.problems).toEqual([]);
  return withCrdOption.findings.map(({ path, code }) => path || code);
}

describe("Crossplane's XRD", () => {
  const schema = { openAPIV3Schema: defineObject({ spec: defineObject({ size: integer }, { required: ['size'] }) }) };
  const buildXrd = (version, overrides) => ({
    apiVersion: `apiextensions.crossplane.io/${version}`,
    kind: 'CompositeResourceDefinition',
    spec: {
      group: GROUP,
      names: { kind: 'XWidget' },
      versions: [{ name: 'v1', served: true, referenceable: true, schema }],
      ...overrides,
    },
  });
  const legacy = buildXrd('v1', { claimNames: { kind: 'Widget' } });
  const compositionRef = { name: 'a' };

  test.for([
    ['a composite has the fields that Crossplane adds', legacy, 'XWidget', { compositionRef }, []],
    [
      'a claim has the fields that Crossplane adds',
      legacy,
      'Widget',
      { compositeDeletePolicy: 'Foreground', writeConnectionSecretToRef: { name: 'a' } },
      [],
    ],
    [
      "a composite's secret needs a namespace",
      legacy,
      'XWidget',
      { writeConnectionSecretToRef: { name: 'a' } },
      ['spec.writeConnectionSecretToRef.namespace'],
    ],
    ["the XRD's own schema is enforced", legacy, 'Widget', { size: 'big' }, ['spec.size']],
    [
      'in v2, the added fields are under `crossplane`',
      buildXrd('v2'),
      'XWidget',
      { crossplane: { compositionRef } },
      [],
    ],
    [
      'in v2, the added fields are rejected directly under `spec`',
      buildXrd('v2'),
      'XWidget',
      { compositionRef },
      ['spec.compositionRef'],
    ],
    [
      'in v2 with scope LegacyCluster, the added fields are directly under `spec`',
      buildXrd('v2', { scope: 'LegacyCluster' }),
      'XWidget',
      { compositionRef },
      [],
    ],
  ])('%s', async ([, definition, kind, spec, expected]) => {
    expect(await listFindingPaths(definition, buildManifest({ spec: { size: 1, ...spec } }, kind))).toEqual(expected);
  });

  test('the rules at the root of the schema are enforced', async () => {
    const rules = [{ rule: "self.metadata.name.startsWith('team-')" }];
    const openAPIV3Schema = { ...schema.openAPIV3Schema, 'x-kubernetes-validations': rules };
    const xrd = buildXrd('v2', { versions: [{ name: 'v1', served: true, schema: { openAPIV3Schema } }] });
    const listPaths = (name) =>
      listFindingPaths(xrd, buildManifest({ metadata: { name }, spec: { size: 1 } }, 'XWidget'));
    expect([await listPaths('team-a'), await listPaths('a')]).toEqual([[], ['rule']]);
  });

  test('metadata.name has at most 63 characters', async () => {
    expect(
      await listFindingPaths(legacy, buildManifest({ metadata: { name: 'a'.repeat(64) }, spec: { size: 1 } })),
    ).toEqual(['metadata.name']);
  });
});

describe("Gatekeeper's ConstraintTemplate", () => {
  const buildTemplate = (version) => ({
    apiVersion: `templates.gatekeeper.sh/${version}`,
    kind: 'ConstraintTemplate',
    spec: {
      crd: { spec: { names: { kind: 'Limit' }, validation: { openAPIV3Schema: defineObject({ most: integer }) } } },
    },
  });

  test.for([
    ['v1', { parameters: { most: 1 }, enforcementAction: 'warn', match: { namespaces: ['kube-*'] } }, []],
    [
      'v1',
      { parameters: { most: 'one', other: 1 }, match: { kind: [] } },
      ['spec.parameters.most', 'spec.parameters.other', 'spec.match.kind'],
    ],
    ['v1beta1', { parameters: { most: 'one', other: 1 } }, ['spec.parameters.most']],
  ])('of version %s validates %j', async ([version, spec, expected]) => {
    const constraint = {
      apiVersion: 'constraints.gatekeeper.sh/v1beta1',
      kind: 'Limit',
      metadata: { name: 'a' },
      spec,
    };
    expect((await listFindingPaths(buildTemplate(version), constraint)).sort()).toEqual(expected.sort());
  });

  test.for([
    ['v1', undefined, ['spec.parameters']],
    ['v1', { legacySchema: true }, []],
    ['v1beta1', undefined, []],
  ])('of version %s with the validation %j, parameters give %j', async ([version, validation, expected]) => {
    const template = { ...buildTemplate(version), spec: { crd: { spec: { names: { kind: 'Limit' }, validation } } } };
    const constraint = buildManifest(
      { apiVersion: 'constraints.gatekeeper.sh/v1beta1', spec: { parameters: { a: 1 } } },
      'Limit',
    );
    expect(await listFindingPaths(template, constraint)).toEqual(expected);
  });
});

describe("kro's ResourceGraphDefinition", () => {
  const buildDefinition = (spec, overrides) => ({
    apiVersion: 'kro.run/v1alpha1',
    kind: 'ResourceGraphDefinition',
    spec: { schema: { group: GROUP, apiVersion: 'v1', kind: 'Widget', spec, ...overrides } },
  });
  const types = {
    Port: { name: 'string | required=true', number: 'integer | maximum=9' },
    Id: 'string | required=true',
  };

  test.for([
    ['float | minimum=0.5', 0.5, 0.25, 'spec.a'],
    ['integer | enum="1, 2"', 2, 3, 'spec.a'],
    ['string | description="a b=\\"c\\"" pattern="^(a|b)\\d$"', 'b1', 'c1', 'spec.a'],
    ['string | validation="self != \\"a b\\""', 'a', 'a b', 'spec.a'],
    ['[]string | default=["a", "b"] uniqueItems=true', ['a'], ['a', 'a'], 'spec.a[1]'],
    ['[]Port | listType=map listMapKey=name', [{ name: 'a' }], [{ name: 'a' }, { name: 'a', number: 1 }], 'spec.a[1]'],
    ['map[string][]Port', { b: [{ name: 'a' }] }, { b: [{ name: 'a', number: 10 }] }, 'spec.a.b[0].number'],
    ['object', { b: { c: 1 } }, 1, 'spec.a'],
    ['Id', 'a', undefined, 'spec.a'],
    [{ b: 'boolean | required=true default=false' }, {}, { c: 1 }, 'spec.a.c'],
  ])('the field %j accepts %j and rejects %j', async ([a, valid, invalid, path]) => {
    const listPaths = (value) =>
      listFindingPaths(buildDefinition({ a }, { types }), buildManifest({ spec: { a: value } }));
    expect([await listPaths(valid), await listPaths(invalid)]).toEqual([[], [path]]);
  });

  test('the group defaults to kro.run, and previous versions are included if served', async () => {
    const previousVersions = [{ apiVersion: 'v1beta1' }, { apiVersion: 'v1alpha1', served: false }];
    expect(await listKinds(buildDefinition({}, { group: undefined, previousVersions }))).toEqual([
      'kro.run/v1 Widget',
      'kro.run/v1beta1 Widget',
    ]);
  });

  test('markers apply to spec and metadata.name', async () => {
    const markers = { validation: { spec: 'required=true' }, metadata: { validation: { name: 'maxLength=1' } } };
    const definition = buildDefinition({ a: 'string | default=b' }, markers);
    expect(await listFindingPaths(definition, buildManifest({ metadata: { name: 'ab' } }))).toEqual([
      'spec',
      'metadata.name',
    ]);
  });

  test('a malformed one does not hide the other kinds of its file', async () => {
    const items = [buildDefinition({ a: 'strin' }), buildDefinition({}, { kind: 'Gadget' })];
    const { schemas, problems } = await convert([toInlineInput({ apiVersion: 'v1', kind: 'List', items })]);
    expect([schemas, problems]).toMatchObject([[{ kind: 'Gadget' }], [{ code: 'invalid' }]]);
  });

  const doublingTypes = Object.fromEntries(
    Array.from({ length: 40 }, (_, index) => [
      `T${index}`,
      index ? { a: `T${index - 1}`, b: `T${index - 1}` } : 'string',
    ]),
  );

  test.for([
    ['strin', {}, 'spec.schema.spec.a: unknown type "strin"'],
    ['integer | min=1', {}, 'unknown marker min'],
    ['integer | minimum=one', {}, 'minimum must be a number, not one'],
    ['A', { A: { b: '[]A' } }, 'the type A references itself'],
    ['T39', doublingTypes, 'expands past the limit'],
  ])('the field %j is an error', async ([a, namedTypes, message]) => {
    const { problems } = await convert([toInlineInput(buildDefinition({ a }, { types: namedTypes }))]);
    expect(problems).toMatchObject([{ message: expect.stringContaining(message) }]);
  });
});

describe('a swagger with several groups', () => {
  const buildReference = (name) => ({ $ref: `#/definitions/${name}` });
  const defineKind = (overrides) =>
    defineObject({ apiVersion: string, kind: string, metadata: { type: 'object' }, ...overrides });
  const buildSwagger = (definitions, paths = {}) => ({
    swagger: '2.0',
    info: { title: 'a', version: '1' },
    paths,
    definitions,
  });
  const buildPostOperation = (name) => ({
    post: { parameters: [{ in: 'body', name: 'body', schema: buildReference(name) }] },
  });

  test('takes the groups from its paths, and rejects unknown nested fields', async () => {
    const document = buildSwagger(
      {
        'v1.Widget': defineKind({ spec: buildReference('v1.Spec') }),
        'v1.Spec': defineObject({ part: buildReference('v1.Part') }),
        'v1.Part': defineObject({ a: string }),
        'v1.Pool': defineKind(),
      },
      {
        [`/apis/${GROUP}/v1/namespaces/{namespace}/widgets`]: buildPostOperation('v1.Widget'),
        '/apis/pool.example.com/v1/pools': buildPostOperation('v1.Pool'),
      },
    );
    expect(await listKinds(document, { group: 'other.example.com' })).toEqual([
      'pool.example.com/v1 Pool',
      `${GROUP}/v1 Widget`,
    ]);
    expect(await listFindingPaths(document, buildManifest({ spec: { prat: {} } }))).toEqual(['spec.prat']);
  });

  test.for([
    [
      'com.github.openshift.api',
      'operatoringress',
      ['build.openshift.io/v1 Build', 'ingress.operator.openshift.io/v1 Build'],
    ],
    ['com.example', 'config', ['build.example.com/v1 Build', 'config.example.com/v1 Build']],
  ])('takes the groups from schema names that start with %s', async ([prefix, other, expected]) => {
    expect(
      await listKinds(
        buildSwagger({ [`${prefix}.build.v1.Build`]: defineKind(), [`${prefix}.${other}.v1.Build`]: defineKind() }),
      ),
    ).toEqual(expected);
  });

  test('enforces neither DNS names nor the `required` lists generated from Go types', async () => {
    const target = 'com.github.acme.api.v1.Target';
    const marker = { 'x-kubernetes-group-version-kind': [{ group: GROUP, version: 'v1', kind: 'Widget' }] };
    const definitions = {
      'com.github.acme.api.v1.Widget': defineKind({ to: buildReference(target) }),
      [target]: defineObject({ kind: string }, { required: ['kind'] }),
    };
    const manifest = buildManifest({ metadata: { name: 'Our Staff' }, to: {} });
    expect(
      (await validate([toInlineInput(manifest)], { crds: [toInlineInput(buildSwagger(definitions))], group: GROUP }))
        .valid,
    ).toBe(true);
    Object.assign(definitions['com.github.acme.api.v1.Widget'], marker);
    expect(await listFindingPaths(buildSwagger(definitions), manifest)).toEqual([]);
  });
});

test("Kubernetes' definitions load without the swagger and info keys", async () => {
  expect(
    await listFindingPaths({ definitions: createPodSwagger().definitions }, createPod({ containers: [] })),
  ).toEqual(['spec.containers']);
});
