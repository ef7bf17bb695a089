import { expect, test } from 'vitest';
import { convert } from '../../src/index.ts';
import { buildCrd, defineObject, integer, string, toInlineInput } from '../support/crds.ts';

const convertCopies = (...specs) =>
  convert(specs.map((spec, index) => toInlineInput(buildCrd('Widget', { spec }), `${index}.yaml`)));

const defineEndpoint = (host = string) => defineObject({ host, port: integer, path: string, user: string });

test('of copies that differ only in descriptions, the longest is kept, even if they share different subschemas', async () => {
  const plain = defineObject({ from: defineEndpoint(), to: defineEndpoint() });
  const described = defineObject({
    from: defineEndpoint(),
    to: defineEndpoint({ ...string, description: 'The receiver.' }),
  });
  for (const specs of [
    [plain, described],
    [described, plain],
  ])
    expect(await convertCopies(...specs)).toMatchObject({
      problems: [],
      schemas: [{ strict: expect.stringContaining('The receiver.') }],
    });
});

test.for([
  ['a field named description', { description: string }, { description: integer }],
  ['a field named definitions', { definitions: string }, {}],
  [
    'a default',
    ...['a', 'b'].map((description) => ({ a: defineObject({ description: string }, { default: { description } }) })),
  ],
  [
    'a shared subschema',
    { a: defineEndpoint(), b: defineEndpoint() },
    { a: defineEndpoint(integer), b: defineEndpoint(integer) },
  ],
])('copies that differ in %s conflict', async ([, ...fields]) => {
  const specs = fields.map((properties) => defineObject({ size: integer, ...properties }));
  expect(await convertCopies(...specs)).toMatchObject({ problems: [{ code: 'conflict' }], schemas: [] });
});
