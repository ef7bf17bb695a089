import { describe, expect, test } from 'vitest';
import { convert } from '../../src/index.ts';
import {
  buildManifest,
  convertSingleSchema,
  defineList,
  defineObject,
  GROUP,
  integer,
  string,
  toInlineInput,
} from '../support/crds.ts';
import { buildKindMarker, buildReference, buildSwagger, defineResource, validateSpecs } from '../support/openapi.ts';

describe("Kubernetes' own documents", () => {
  const META = 'io.k8s.apimachinery.pkg';
  const document = buildSwagger({
    'io.k8s.api.core.v1.Service': defineObject(
      {
        metadata: buildReference(`${META}.apis.meta.v1.ObjectMeta`),
        spec: buildReference('io.k8s.api.core.v1.Sysctl'),
        status: buildReference('io.k8s.api.core.v1.Sysctl'),
      },
      buildKindMarker('Service', ''),
    ),
    'io.k8s.api.core.v1.ServiceList': defineObject(
      { items: defineList(buildReference('io.k8s.api.core.v1.Service')) },
      buildKindMarker('ServiceList', ''),
    ),
    'io.k8s.api.core.v1.Sysctl': defineObject(
      {
        name: { ...string, default: '' },
        value: string,
        size: buildReference(`${META}.api.resource.Quantity`),
        port: buildReference(`${META}.util.intstr.IntOrString`),
        raw: buildReference(`${META}.runtime.RawExtension`),
        time: buildReference(`${META}.apis.meta.v1.Time`),
        data: { ...string, format: 'byte' },
        policy: { ...string, enum: ['Always'] },
        names: defineList(string, { 'x-kubernetes-list-type': 'set' }),
      },
      { required: ['name', 'value'] },
    ),
    [`${META}.apis.meta.v1.ObjectMeta`]: defineObject({ name: string }),
    [`${META}.apis.meta.v1.DeleteOptions`]: defineObject({}, buildKindMarker('DeleteOptions', '')),
    [`${META}.apis.meta.v1.Time`]: { ...string, format: 'date-time' },
    [`${META}.api.resource.Quantity`]: string,
    [`${META}.util.intstr.IntOrString`]: { ...string, format: 'int-or-string' },
    [`${META}.runtime.RawExtension`]: { type: 'object' },
  });
  const buildService = (body) => ({ apiVersion: 'v1', kind: 'Service', metadata: { name: 'a' }, ...body });

  test.for([
    [{ size: 0.5, port: 80, raw: { any: 1 }, time: null, data: 'YW\nJj\n', policy: '', names: ['a', 'a', null] }, true],
    [{ size: '250m', port: 'http', time: '2024-01-02T03:04:05Z', data: '' }, true],
    [{ name: undefined }, false],
    [{ size: '1K' }, false],
    [{ port: 2 ** 31 }, false],
    [{ time: '2024-01-02' }, false],
    [{ data: 'YQ' }, false],
    [{ other: 1 }, false],
  ])('spec %j passes: %s', async ([spec, valid]) => {
    expect((await convertSingleSchema(document)).passesStrict(buildService({ spec: { name: 'a', ...spec } }))).toBe(
      valid,
    );
  });

  test('status is checked only for types, and metadata.name by the name rule of the kind', async () => {
    const { passesStrict } = await convertSingleSchema(document);
    const bodies = [{ status: { policy: 'Other' } }, { status: { name: 1 } }, { metadata: { name: 'a.b' } }];
    expect(bodies.map((body) => passesStrict(buildService({ spec: { name: 'a' }, ...body })))).toEqual([
      true,
      false,
      false,
    ]);
  });
});

describe('a document with no kind markers', () => {
  const document = buildSwagger({
    v1Widget: defineObject({ metadata: buildReference('v1ObjectMeta'), spec: buildReference('v1WidgetSpec') }),
    v1Part: defineObject({ metadata: buildReference('v1ObjectMeta') }),
    v1Event: defineObject({ metadata: buildReference('v1ObjectMeta') }),
    v1WidgetSpec: defineObject(
      {
        part: buildReference('v1Part'),
        common: buildReference('v1Common'),
        json: buildReference('v1JSON'),
        count: buildReference('intstrIntOrString'),
      },
      { required: ['part'] },
    ),
    v1Common: defineObject({ size: { ...string, format: 'int64' } }),
    v1ObjectMeta: defineObject({ name: string }),
    v1JSON: defineObject({ raw: { ...string, format: 'byte' } }),
    intstrIntOrString: defineObject({ intVal: integer }),
  });

  test('needs a group, and the error lists the kinds', async () => {
    const { problems } = await convert([toInlineInput(document)]);
    expect(problems).toMatchObject([
      { code: 'invalid', message: expect.stringMatching(/group of Widget \(v1\); pass --group/) },
    ]);
  });

  test('uses the JSON form of well-known types, and accepts unknown fields where a struct may be inlined', async () => {
    const values = [
      { json: [{ a: 1 }], count: '5%', size: 1, common: { size: 1 } },
      { count: { intVal: 1 } },
      { common: { other: 1 } },
    ];
    expect(await validateSpecs(document, values, { group: GROUP })).toEqual([true, false, false]);
  });

  test('rejects unknown fields at the root', async () => {
    const { passesStrict, passesNonStrict } = await convertSingleSchema(document, { group: GROUP });
    expect([passesStrict(buildManifest({ size: 1 })), passesNonStrict(buildManifest({ size: 1 }))]).toEqual([
      false,
      true,
    ]);
  });
});

describe('composition', () => {
  test('allOf makes the fields of each part known, and keeps the constraints of all', async () => {
    const Base = defineObject(
      { name: { ...string, minLength: 2 }, next: buildReference('Base') },
      { required: ['name'] },
    );
    const Node = {
      allOf: [
        buildReference('Base'),
        defineObject({ name: { maxLength: 3 }, size: integer, next: buildReference('Node') }),
      ],
    };
    const values = [
      { name: 'ab', size: 1, next: { name: 'abc', size: 2 } },
      { name: 'a' },
      { name: 'abcd' },
      { size: 1 },
      { name: 'ab', next: { name: 'ab', other: 1 } },
    ];
    expect(
      await validateSpecs(buildSwagger({ Widget: defineResource(buildReference('Node')), Base, Node }), values),
    ).toEqual([true, false, false, false, false]);
  });

  test('a recursive oneOf is enforced at every depth', async () => {
    const Sum = defineObject({ terms: defineList(buildReference('Term')) }, { required: ['terms'] });
    const Term = { oneOf: [buildReference('Sum'), defineObject({ value: integer }, { required: ['value'] })] };
    const nestTerm = (term) => ({ terms: [{ terms: [{ terms: [term] }] }] });
    const values = [nestTerm({ value: 1 }), nestTerm({ value: 'x' }), nestTerm({ value: 1, other: 1 })];
    expect(
      await validateSpecs(buildSwagger({ Widget: defineResource(buildReference('Term')), Term, Sum }), values),
    ).toEqual([true, false, false]);
  });

  test('OpenAPI 3.1 keywords are converted', async () => {
    const spec = defineObject({
      a: { type: ['integer', 'null'], exclusiveMinimum: 1 },
      b: { const: 'x' },
      c: true,
      d: { ...buildReference('#/components/schemas/Text'), maxLength: 1 },
    });
    const document = { openapi: '3.1.0', components: { schemas: { Widget: defineResource(spec), Text: string } } };
    const values = [{ a: 2, b: 'x', c: { any: 1 }, d: 'x' }, { a: 1 }, { b: 'y' }, { d: 'xy' }, { d: 1 }];
    expect(await validateSpecs(document, values)).toEqual([true, false, false, false, false]);
  });

  test('an unsupported version is named in the error', async () => {
    expect((await convert([toInlineInput({ openapi: '4.0.0', info: {} })])).problems[0].message).toMatch(
      /version: 4.0.0/,
    );
  });
});
