import { join } from 'node:path';
import { expect, test } from 'vitest';
import { convertToFolder, validate } from '../../src/index.ts';
import { createProject } from '../support/catalogs.ts';
import {
  buildCrd,
  buildManifest,
  bundleDocuments,
  defineObject,
  defineRules,
  GROUP,
  integer,
  string,
  toInlineInput,
} from '../support/crds.ts';
import { createTestDirectory, writeFiles } from '../support/files.ts';
import { createStaticHandler, startTestServer } from '../support/server.ts';

async function buildCatalog(definition) {
  const site = createProject([{ name: 'a', path: 'a.yaml' }], { 'a.yaml': definition });
  await site.build();
  return site;
}

const validateWithCatalogs = (catalogs, options) =>
  validate([toInlineInput(buildManifest({ spec: 'text' }))], { catalogs, ignoreMissingSchemas: true, ...options });

async function createSchemaDirectory(...crds) {
  const directory = createTestDirectory();
  await convertToFolder(
    crds.map((each) => toInlineInput(each)),
    directory,
  );
  return directory;
}

test('catalogs are tried in order', async () => {
  const [none, text, other] = await Promise.all(
    [buildCrd('Gadget'), buildCrd('Widget', { spec: string }), buildCrd('Widget')].map((each) =>
      createSchemaDirectory(each),
    ),
  );
  expect([
    (await validateWithCatalogs([none, text, other])).counts.valid,
    (await validateWithCatalogs([other, text])).counts.invalid,
  ]).toEqual([1, 1]);
});

test('a missing schema fails, and says where it was looked for and which versions exist', async () => {
  const site = createProject([{ name: 'a', path: 'a.yaml' }], {
    'a.yaml': buildCrd('Widget', { versions: ['v2', 'v3'] }),
  });
  await site.build();
  const { url } = await startTestServer(createStaticHandler(site.output));
  for (const catalog of [site.output, url]) {
    const message = `no schema for ${GROUP}/v1 Widget; looked in ${catalog}/standalone-strict/${GROUP}/widget_v1.json; Widget exists in ${GROUP}/v2, ${GROUP}/v3`;
    expect((await validateWithCatalogs([catalog])).findings).toMatchObject([{ code: 'missing-schema', message }]);
  }
});

test.for([
  '',
  '<html>',
  '{"message": "rate limit exceeded"}',
  '[]',
  '{"type": "strng"}',
  '{"$ref": "other.json"}',
  '{"$ref": "#"}',
  '{"properties": {"unused": {"pattern": "("}}}',
])('the schema %j is broken, not missing', async (text) => {
  const directory = writeFiles(createTestDirectory(), { [`standalone-strict/${GROUP}/widget_v1.json`]: text });
  expect((await validateWithCatalogs([directory])).findings).toMatchObject([
    { code: 'unusable-schema', message: expect.stringContaining('is broken') },
  ]);
});

test('a catalog that cannot be reached is not missing either', async () => {
  const { url, requests } = await startTestServer((_, response) => response.writeHead(403).end());
  process.env.CATALOG_TOKEN = 'secret';
  expect((await validateWithCatalogs([url], { tokenEnv: 'CATALOG_TOKEN' })).findings).toMatchObject([
    { code: 'unusable-schema', message: expect.stringMatching(/cannot reach.*403/) },
  ]);
  expect(requests[0].headers.authorization).toBe('Bearer secret');
  await expect(validateWithCatalogs([join(createTestDirectory(), 'typo')])).rejects.toThrow(/cannot reach the catalog/);
});

test('only a group with no schemas at all is ignored', async () => {
  const catalogs = [await createSchemaDirectory(buildCrd('Widget'))];
  const check = (object) => validate([toInlineInput(object)], { catalogs, ignoreMissingSchemas: true });
  expect(await check({ ...buildManifest({}), apiVersion: 'other.example.com/v1' })).toMatchObject({
    valid: true,
    counts: { skipped: 1 },
  });
  expect((await check(buildManifest({}, 'Widgte'))).findings).toMatchObject([
    { code: 'missing-schema', message: expect.stringContaining('did you mean') },
  ]);
});

test('a catalog that responds with 404 to everything is a problem, also where missing schemas are ignored', async () => {
  const { url } = await startTestServer((_, response) => response.writeHead(404).end());
  expect(await validateWithCatalogs([url])).toMatchObject({ valid: false, problems: [{ code: 'catalog' }] });
});

test('a 403 on the index gives the same verdicts in any order', async () => {
  const files = createStaticHandler(await createSchemaDirectory(buildCrd('Widget')));
  const { url } = await startTestServer((request, response) =>
    request.url === '/index.json' ? response.writeHead(403).end() : files(request, response),
  );
  const objects = [buildManifest({}), buildManifest({}, 'Gadget')];
  for (const order of [objects, objects.toReversed()]) {
    expect(await validate([toInlineInput(bundleDocuments(...order))], { catalogs: [url] })).toMatchObject({
      counts: { valid: 1, invalid: 1 },
      findings: [{ code: 'missing-schema' }],
    });
  }
});

test('a catalog with definitions runs every rule, and one with only schemas says that it does not', async () => {
  const definition = buildCrd('Widget', {
    spec: defineObject({ min: integer, max: integer }, defineRules('self.min <= self.max')),
  });
  const check = (catalog) =>
    validate([toInlineInput(buildManifest({ spec: { min: 9, max: 1 } }))], { catalogs: [catalog] });
  expect(await check((await buildCatalog(definition)).output)).toMatchObject({
    findings: [{ code: 'rule' }],
    notes: [],
  });
  expect(await check(await createSchemaDirectory(definition))).toMatchObject({
    valid: true,
    notes: [expect.stringContaining('fewer checks ran')],
  });
});

test('a catalog with only schemas describes a wrong value as one with definitions does', async () => {
  const definition = buildCrd('Widget', {
    spec: defineObject({ name: string, mode: { ...string, enum: ['Fast', 'Slow'] } }),
  });
  const manifests = [1, true, [], {}].map((name) => toInlineInput(buildManifest({ spec: { name, mode: 'Fsat' } })));
  const getMessages = async (catalog) =>
    (await validate(manifests, { catalogs: [catalog] })).findings.map(({ message }) => message).sort();
  const expected = await getMessages((await buildCatalog(definition)).output);
  expect([new Set(expected).size, await getMessages(await createSchemaDirectory(definition))]).toEqual([5, expected]);
});

test('--crd comes before the CRDs in the input, and those before a catalog', async () => {
  const catalogs = [await createSchemaDirectory(buildCrd('Widget', { spec: string }))];
  const manifests = [toInlineInput(bundleDocuments(buildCrd('Widget', { spec: integer }), buildManifest({ spec: 1 })))];
  expect((await validate(manifests, { catalogs })).valid).toBe(true);
  expect((await validate(manifests, { catalogs, crds: [toInlineInput(buildCrd('Widget'))] })).valid).toBe(false);
});

test('a deprecated version and a retired one are warnings, which fail only on request', async () => {
  const site = await buildCatalog(buildCrd('Widget', { deprecated: true, deprecationWarning: 'use v2' }));
  site.write({ 'a.yaml': buildCrd('Widget', { versions: ['v2'] }) });
  await site.build();
  const check = (options) => validate([toInlineInput(buildManifest({}))], { catalogs: [site.output], ...options });
  const { valid, warnings } = await check();
  expect([valid, (await check({ failOnWarnings: true })).valid]).toEqual([true, false]);
  expect(warnings).toHaveLength(2);
  expect(warnings).toContainEqual(expect.objectContaining({ code: 'deprecated', message: 'use v2' }));
  expect(warnings).toContainEqual(expect.objectContaining({ code: 'retired' }));
});
