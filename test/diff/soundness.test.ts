import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { diff } from '../../src/index.ts';
import {
  buildCrd,
  buildManifest,
  convertSingleSchema,
  defineList,
  defineMap,
  defineObject,
  defineRules,
  INT_OR_STRING,
  integer,
  OPEN,
  string,
  toInlineInput,
} from '../support/crds.ts';
import { SEED } from '../support/seed.ts';

test('whenever a manifest was valid and is no longer, the change is breaking', async () => {
  const pickOptional = (...values) => fc.oneof({ weight: 2, arbitrary: fc.constant({}) }, fc.constantFrom(...values));
  const mergeArbitraries = (...parts) => fc.tuple(...parts).map((objects) => Object.assign({}, ...objects));
  const leaf = fc.oneof(
    mergeArbitraries(
      fc.constant(integer),
      pickOptional({ default: 1 }, { default: 2 }),
      pickOptional({ nullable: true }),
      pickOptional({ minimum: 1 }, { enum: [1, 2] }),
    ),
    fc.constantFrom(
      string,
      OPEN,
      INT_OR_STRING,
      defineList(integer),
      defineList({ ...integer, default: 1 }),
      defineMap(integer),
      defineMap(true),
      defineObject({ a: integer }),
      defineObject({}, OPEN),
    ),
  );
  const onObject = mergeArbitraries(
    pickOptional(OPEN),
    pickOptional({ required: ['a'] }, { required: ['b'] }),
    pickOptional(
      { oneOf: [{ required: ['a'] }, { required: ['b'] }] },
      { maxProperties: 1 },
      { minProperties: 1 },
      { not: { required: ['b'] } },
    ),
    pickOptional(
      defineRules('has(self.a) || has(self.b)'),
      defineRules('!has(self.b) || has(self.a)'),
      defineRules('!has(self.a) || self.a != 1'),
    ),
  );
  const parts = {
    a: fc.option(leaf, { nil: undefined }),
    b: fc.option(leaf, { nil: undefined }),
    more: onObject,
    subresources: fc.constantFrom(undefined, { status: {} }),
  };
  const edit = fc.oneof(...Object.entries(parts).map(([name, part]) => part.map((value) => ({ [name]: value }))));
  const defineCrd = ({ a, b, more: keywords, subresources }) =>
    buildCrd('Widget', { root: defineObject({ status: defineObject({ a, b }, keywords) }), subresources });
  const values = [undefined, null, 0, 1, 'x', [null], {}, { a: 1 }, { c: { d: 1 } }];
  const manifests = values.flatMap((a) =>
    values.map((b) => JSON.parse(JSON.stringify(buildManifest({ status: { a, b } })))),
  );
  let breakingCount = 0;
  const property = fc.asyncProperty(fc.record(parts), edit, async (old, change) => {
    // The API server rejects a rule that references an undeclared field.
    fc.pre(
      [old, { ...old, ...change }].every(
        ({ a, b, more: keywords }) => (a && b) || !keywords['x-kubernetes-validations'],
      ),
    );
    const crds = [defineCrd(old), defineCrd({ ...old, ...change })];
    const [before, after] = await Promise.all(crds.map((crd) => convertSingleSchema(crd)));
    const rejectedManifest = manifests.find(
      (manifest) => before.passesStrict(manifest) && !after.passesStrict(manifest),
    );
    if (!rejectedManifest) return;
    breakingCount++;
    expect(
      (await diff(...crds.map((crd) => toInlineInput(crd)))).breaking,
      JSON.stringify(rejectedManifest.status),
    ).toBe(true);
  });
  await fc.assert(property, { seed: SEED, numRuns: 300 });
  expect(breakingCount).toBeGreaterThan(50);
});
