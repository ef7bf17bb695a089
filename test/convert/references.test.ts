import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { convert } from '../../src/index.ts';
import {
  buildManifest,
  compileWithAjv,
  convertSingleSchema,
  defineObject,
  integer,
  string,
  toInlineInput,
} from '../support/crds.ts';
import { createTestDirectory, writeFiles } from '../support/files.ts';
import { buildReference, buildSwagger, defineResource, validateSpecs } from '../support/openapi.ts';
import { createStaticHandler, startTestServer } from '../support/server.ts';

const buildChain = (count, buildLevel) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `L${index}`,
      index === count - 1 ? string : buildLevel(buildReference(`L${index + 1}`)),
    ]),
  );

test.for([
  ['$refs', (next) => defineObject({ left: next, right: next })],
  [
    'compositions',
    (next) => ({ allOf: [defineObject({ a: { ...next, minProperties: 1 }, b: { ...next, maxProperties: 9 } }), {}] }),
  ],
])('a document whose %s would grow exponentially when inlined yields a small schema', async ([, buildLevel]) => {
  const { strict } = await convertSingleSchema(
    buildSwagger({ Widget: defineResource(buildReference('L0')), ...buildChain(60, buildLevel) }),
  );
  expect(strict.length).toBeLessThan(80_000);
});

test.for([
  ['keywords beside a $ref', { ...buildReference('Node'), required: ['name'] }],
  ['allOf', { allOf: [buildReference('Node'), { required: ['name'] }] }],
])('a recursive composition by %s is enforced at every depth', async ([, next]) => {
  const document = buildSwagger({
    Widget: defineResource(buildReference('Node')),
    Node: defineObject({ name: string, next }),
  });
  const nestLeaf = (leaf) => ({ next: { name: 'a', next: { name: 'b', next: leaf } } });
  const values = [{}, nestLeaf({ name: 'c' }), nestLeaf({}), nestLeaf({ name: 1 }), nestLeaf({ name: 'c', typo: 1 })];
  expect(await validateSpecs(document, values)).toEqual([true, true, false, false, false]);
});

test.for([
  ['a dangling $ref', { L0: buildReference('Gone') }, /cannot resolve \$ref "#\/definitions\/Gone"/],
  ['a cycle of $refs', { L0: buildReference('L1'), L1: buildReference('L0') }, /depth limit/],
  ['a chain that exceeds the depth limit', buildChain(5000, (next) => defineObject({ next })), /depth limit/],
  [
    'a chain of compositions that exceeds the depth limit',
    buildChain(5000, (next) => defineObject({ next: { ...next, minProperties: 1 } })),
    /depth limit/,
  ],
  [
    'a schema that exceeds the size limit',
    { L0: defineObject(Object.fromEntries(Array.from({ length: 200_000 }, (_, index) => [index, {}]))) },
    /limit of 200000 schemas/,
  ],
])('%s fails only the kinds that use it', async ([, definitions, message]) => {
  const { schemas, problems } = await convert([
    toInlineInput(
      buildSwagger({
        Widget: defineResource(buildReference('L0')),
        Gadget: defineResource(string, 'Gadget'),
        ...definitions,
      }),
    ),
  ]);
  expect(schemas.map(({ kind }) => kind)).toEqual(['Gadget']);
  expect(problems).toMatchObject([{ code: expect.any(String), message: expect.stringMatching(message) }]);
});

const splitFiles = {
  'api/main.json': buildSwagger({ Widget: buildReference('kinds/wid get.json'), Size: integer }),
  'api/kinds/wid get.json': defineResource(buildReference('../types.yaml#/Spec')),
  'api/types.yaml':
    'Spec: {type: object, properties: {size: {$ref: "main.json#/definitions/Size"}, next: {$ref: "#/Spec"}}}',
};

test('a document may be split over files, on disk and over HTTP', async () => {
  const directory = createTestDirectory(splitFiles);
  const { url } = await startTestServer(createStaticHandler(directory));
  const [local, remote] = [await convert([join(directory, 'api/main.json')]), await convert([`${url}/api/main.json`])];
  expect([local.problems, remote.problems]).toEqual([[], []]);
  expect(remote.schemas[0].strict).toBe(local.schemas[0].strict);
  const isValid = compileWithAjv(local.schemas[0].strict);
  expect([1, 'x'].map((size) => isValid(buildManifest({ spec: { next: { size } } })))).toEqual([true, false]);
});

test('a document may reference more files than the default limit of the ref parser', async () => {
  const names = Array.from({ length: 300 }, (_, index) => `f${index}`);
  const spec = defineObject(Object.fromEntries(names.map((name) => [name, buildReference(`./${name}.json`)])));
  const directory = createTestDirectory({
    'main.json': buildSwagger({ Widget: defineResource(spec) }),
    ...Object.fromEntries(names.map((name) => [`${name}.json`, string])),
  });
  const { schemas, problems } = await convert([join(directory, 'main.json')]);
  expect(problems).toEqual([]);
  expect(compileWithAjv(schemas[0].strict)(buildManifest({ spec: { f299: 1 } }))).toBe(false);
});

test("a $ref in a draft-07 file is relative to the file's location, not to its $id", async () => {
  const directory = createTestDirectory({
    'main.json': buildSwagger({ Widget: defineResource(buildReference('./spec.json')) }),
    'spec.json': defineObject(
      { size: buildReference('./size.json') },
      { $schema: 'http://json-schema.org/draft-07/schema#', $id: 'urn:example:spec' },
    ),
    'size.json': integer,
  });
  const { schemas, problems } = await convert([join(directory, 'main.json')]);
  expect(problems).toEqual([]);
  expect(compileWithAjv(schemas[0].strict)(buildManifest({ spec: { size: 'x' } }))).toBe(false);
});

test('a $ref that is not a URL is reported as invalid input', async () => {
  const document = buildSwagger({ Widget: defineResource(buildReference('http://[/a.json')) });
  expect((await convert([toInlineInput(document)])).problems).toMatchObject([
    { code: 'invalid', message: expect.stringContaining('Invalid URL') },
  ]);
});

test('a kind whose file is missing is reported', async () => {
  const directory = createTestDirectory({
    'main.json': buildSwagger({ Widget: buildReference('./gone.json'), Gadget: defineResource(string, 'Gadget') }),
  });
  expect(await convert([directory])).toMatchObject({
    schemas: [{ kind: 'Gadget' }],
    problems: [{ message: expect.stringContaining('./gone.json') }],
  });
});

test('a $ref cannot escape the source directory or the origin', async () => {
  const directory = createTestDirectory({ 'secret.json': { ...string, description: 'secret' }, 'api/keep': '' });
  symlinkSync(join(directory, 'secret.json'), join(directory, 'api/link.json'));
  const otherServer = await startTestServer(createStaticHandler(directory));
  const targets = [
    '../secret.json',
    './%2e%2e/secret.json',
    './link.json',
    join(directory, 'secret.json'),
    `file://${directory}/secret.json`,
    `${otherServer.url}/secret.json`,
    './moved.json',
  ];
  const document = buildSwagger(
    Object.fromEntries(
      targets.map((target, index) => [`K${index}`, defineResource(buildReference(target), `K${index}`)]),
    ),
  );
  const origin = await startTestServer((request, response) => {
    if (request.url === '/main.json') response.end(JSON.stringify(document));
    else
      response
        .writeHead(request.url === '/moved.json' ? 302 : 404, { location: `${otherServer.url}/secret.json` })
        .end();
  });
  writeFiles(directory, { 'api/main.json': document });
  for (const [source, reason] of [
    [join(directory, 'api/main.json'), "outside the source's directory"],
    [`${origin.url}/main.json`, "outside the document's origin"],
    [toInlineInput(document), 'cannot reference other files'],
  ]) {
    const { schemas, problems } = await convert([source]);
    expect([schemas, problems.length]).toEqual([[], targets.length]);
    expect(problems.find(({ message }) => message.includes('"file://')).message).toContain(reason);
  }
  expect(otherServer.requests).toEqual([]);
});
