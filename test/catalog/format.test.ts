import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatDefinition } from '../../src/core/definition/stored.ts';
import { expandDefinition, toSchemas } from '../../src/index.ts';
import { createProject } from '../support/catalogs.ts';
import { buildCrd, defineObject, GROUP, string } from '../support/crds.ts';
import { createTestDirectory, ROOT } from '../support/files.ts';
import { runCommand } from '../support/programs.ts';
import { SEED } from '../support/seed.ts';

const longDescriptionSchema = {
  ...string,
  description: 'A text that is long enough to be worth storing only once. '.repeat(2),
};
const createCrdWithRepeats = (kind) =>
  buildCrd(kind, {
    spec: defineObject({
      a: defineObject({ x: longDescriptionSchema, y: longDescriptionSchema }),
      b: defineObject({ x: longDescriptionSchema, y: longDescriptionSchema }),
    }),
  });

test('any definition round-trips through its stored form, including key order', () => {
  const keys = fc.constantFrom('a', 'b', '__proto__', '$same', 'repeated');
  const values = fc
    .tuple(fc.jsonValue(), keys, keys)
    .map(([value, firstKey, secondKey]) => [
      { [firstKey]: [value, longDescriptionSchema], [secondKey]: longDescriptionSchema },
      [value, longDescriptionSchema],
      '\0 1\0',
    ]);
  const property = fc.property(values, (examples) => {
    const definition = { kind: 'A', schema: { examples } };
    expect(JSON.stringify(expandDefinition(JSON.parse(formatDefinition(definition))))).toBe(JSON.stringify(definition));
  });
  fc.assert(property, { seed: SEED, numRuns: 300 });
});

test('a stored definition that expands exponentially is rejected', () => {
  const repeated = [[], ...Array.from({ length: 60 }, (_, index) => [{ $same: index }, { $same: index }])];
  expect(() => expandDefinition({ schema: { $same: 60 }, repeated })).toThrow('limit');
});

test('a repeated subtree is stored once, and toSchemas accepts the stored form', async () => {
  const project = createProject([{ name: 'a', path: 'a.yaml' }], { 'a.yaml': createCrdWithRepeats('A') });
  await project.build();
  const stored = project.readFiles()[`definitions/${GROUP}/a_v1.json`];
  expect(stored.split(longDescriptionSchema.description)).toHaveLength(2);
  expect(toSchemas(JSON.parse(stored)).strict).toBe(project.readFiles()[`standalone-strict/${GROUP}/a_v1.json`]);
});

test("the Action's size check warns when a catalog approaches the GitHub Pages limit", async () => {
  const directory = createTestDirectory(
    Object.fromEntries(Array.from({ length: 19 }, (_, index) => [`${index}.json`, ''])),
  );
  const runSizeCheck = async (pages) =>
    (
      await runCommand(process.execPath, [join(ROOT, 'scripts/check-size.ts'), directory, pages], {
        env: { GITHUB_STEP_SUMMARY: '' },
      })
    ).stdout;
  expect(await runSizeCheck('true')).toBe('');
  // Sparse files use no disk space.
  for (let index = 0; index < 19; index++) truncateSync(join(directory, `${index}.json`), 50e6);
  expect([await runSizeCheck('true'), await runSizeCheck('false')]).toEqual([
    expect.stringMatching(/^::warning.*950 MB, near .* Pages/),
    '',
  ]);
});
