import { expect, test } from 'vitest';
import { convert } from '../../src/index.ts';
import {
  buildCrd,
  buildManifest,
  bundleDocuments,
  convertSingleSchema,
  defineObject,
  GROUP,
  integer,
  OPEN,
  string,
  toInlineInput,
} from '../support/crds.ts';

const listSchemaNames = ({ schemas }) => schemas.map(({ kind, version }) => `${kind} ${version}`);
const withSpec = (spec) => buildCrd('Widget', { spec });

const buildV1beta1Crd = (spec) => ({
  apiVersion: 'apiextensions.k8s.io/v1beta1',
  kind: 'CustomResourceDefinition',
  spec: { group: GROUP, version: 'v1', names: { kind: 'Widget' }, ...spec },
});

test('each served version is converted, and documents that are not CRDs are ignored', async () => {
  const versions = buildCrd('Widget', { versions: ['v2', 'v1', 'v0'] });
  versions.spec.versions[2].served = false;
  const patch = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition', spec: { conversion: {} } };
  const result = await convert([
    toInlineInput(
      bundleDocuments(buildManifest({}), versions, patch, 'text', buildCrd('Widget', { versions: ['v3'] })),
    ),
  ]);
  expect([listSchemaNames(result), result.problems]).toEqual([['Widget v1', 'Widget v2', 'Widget v3'], []]);
});

test('a v1beta1 CRD preserves unknown fields unless preserveUnknownFields is false', async () => {
  const validation = { openAPIV3Schema: { properties: { spec: defineObject({ size: integer }) } } };
  const [preserved, pruned] = [
    await convertSingleSchema(buildV1beta1Crd({ validation })),
    await convertSingleSchema(buildV1beta1Crd({ validation, preserveUnknownFields: false })),
  ];
  const validateSpec = (spec) => [preserved, pruned].map(({ passesStrict }) => passesStrict(buildManifest({ spec })));
  expect([{ other: 1 }, { size: 'x' }, { size: null }].map(validateSpec)).toEqual([
    [true, false],
    [false, false],
    [false, true],
  ]);
});

test('a CRD with no schema accepts all fields, and produces a note', async () => {
  const { passesStrict, notes } = await convertSingleSchema(buildV1beta1Crd());
  expect([
    passesStrict(buildManifest({ any: { thing: 1 } })),
    passesStrict({ ...buildManifest({}), kind: 'Other' }),
  ]).toEqual([true, false]);
  expect(notes).toEqual([expect.stringContaining('no schema')]);
});

test('default and enum values are data, and descriptions are preserved, including under a status subresource', async () => {
  const value = { properties: { type: 'object' }, additionalProperties: false, nullable: true };
  const root = defineObject({
    spec: { type: 'object', ...OPEN, default: value, enum: [value] },
    status: defineObject({ phase: { ...string, description: 'Now.' } }),
  });
  const { strict, nonStrict } = await convertSingleSchema(buildCrd('Widget', { root, subresources: { status: {} } }));
  for (const { $schema, properties } of [JSON.parse(strict), JSON.parse(nonStrict)]) {
    expect($schema).toBe('http://json-schema.org/draft-07/schema#');
    expect([properties.spec.default, properties.spec.enum[0], properties.status.properties.phase.description]).toEqual([
      value,
      value,
      'Now.',
    ]);
  }
});

test('format int32 is enforced as a range, as by the current API server', async () => {
  const { passesStrict } = await convertSingleSchema(withSpec({ ...integer, format: 'int32', maximum: 2 ** 40 }));
  expect([2 ** 31 - 1, 2 ** 31, -(2 ** 31) - 1].map((spec) => passesStrict(buildManifest({ spec })))).toEqual([
    true,
    false,
    false,
  ]);
});

test('a large subtree that repeats is written once, and keeps the description of each use', async () => {
  const endpoint = defineObject({ host: string, port: integer, user: string, unusualName: string });
  const { strict, json, passesStrict } = await convertSingleSchema(
    withSpec(defineObject({ from: { ...endpoint, description: 'A.' }, to: { ...endpoint, description: 'B.' } })),
  );
  expect(strict.match(/unusualName/g)).toHaveLength(1);
  expect(json.properties.spec.properties.to).toEqual({ description: 'B.', $ref: '#/definitions/from' });
  expect(passesStrict(buildManifest({ spec: { to: { port: 'x' } } }))).toBe(false);
});

test('the order of keys in the input does not change the output', async () => {
  const reverseKeys = (value) =>
    JSON.parse(JSON.stringify(value), (_, member) =>
      member?.constructor === Object ? Object.fromEntries(Object.entries(member).reverse()) : member,
    );
  const original = withSpec(
    defineObject({
      a: { ...string, pattern: 'a', maxLength: 3, format: 'date', title: 'A' },
      b: defineObject({}, { ...OPEN, default: { x: 1, y: 2 } }),
    }),
  );
  expect((await convertSingleSchema(reverseKeys(original))).strict).toBe((await convertSingleSchema(original)).strict);
});

test('a pattern that RE2 rejects is omitted, with a note', async () => {
  const { notes, passesStrict } = await convertSingleSchema(withSpec({ ...string, pattern: '(?=a)' }));
  expect([notes, passesStrict(buildManifest({ spec: 'b' }))]).toEqual([
    ['the pattern of spec is not enforced: RE2 has no lookaround'],
    true,
  ]);
});

test.for([
  ['a path as its group', buildCrd('Widget', { group: '../../etc' }), /group "..\/..\/etc" is not a valid name/],
  [
    "the core group's directory name as its group",
    buildCrd('Widget', { group: 'v1' }),
    /group "v1" is not a valid name/,
  ],
  ['a slash in its kind', buildCrd('A/b'), /kind "A\/b" is not a valid name/],
  ['an upper-case letter in its version', buildCrd('Widget', { versions: ['V1'] }), /version "V1" is not a valid name/],
  ['no version', buildCrd('Widget', { versions: [] }), /spec.versions must list at least one version/],
  ['a misspelt type', withSpec({ type: 'strng' }), /spec\/type must be one of .*, not "strng"/],
  [
    'a string as maxLength',
    withSpec(defineObject({ a: { ...string, maxLength: '3' } })),
    /spec.a\/maxLength must be an integer/,
  ],
  ['a string as a schema', withSpec(defineObject({ a: 'string' })), /spec.a must be a mapping/],
  ['a $ref', withSpec({ $ref: '#/definitions/a' }), /a CRD cannot refer to other schemas/],
])('a CRD with %s is rejected, and other CRDs are still converted', async ([, invalidCrd, message]) => {
  const result = await convert([toInlineInput(bundleDocuments(buildCrd('Gadget'), invalidCrd))]);
  expect(listSchemaNames(result)).toEqual(['Gadget v1']);
  expect(result.problems).toMatchObject([{ code: 'invalid', message: expect.stringMatching(message) }]);
  expect(result.problems[0].message).toMatch(/^input.yaml:2: /);
});

test('equal duplicates count once; conflicting duplicates are both dropped and named in the error', async () => {
  const [a, b, c] = [
    toInlineInput(buildCrd(), 'a.yaml'),
    toInlineInput(buildCrd(), 'b.yaml'),
    toInlineInput(withSpec(OPEN), 'c.yaml'),
  ];
  expect(await convert([b, a])).toMatchObject({ schemas: [{ origin: { file: 'a.yaml' } }], problems: [] });
  expect(await convert([c, a])).toMatchObject({
    schemas: [],
    problems: [{ code: 'conflict', message: expect.stringContaining('a.yaml:1 and in c.yaml:1') }],
  });
});
