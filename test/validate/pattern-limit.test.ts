import { expect, test } from 'vitest';
import { LIMITS } from '../../src/core/limits.ts';
import { createProject } from '../support/catalogs.ts';
import { defineRules, string } from '../support/crds.ts';
import { createTestDirectory } from '../support/files.ts';
import { buildWidget, buildWidgetCrd, validateDirectory } from '../support/repository.ts';

const pattern = 'a'.repeat(LIMITS.patternLength + 1);
const crd = buildWidgetCrd({ code: { ...string, pattern } });
const manifests = { 'a.yaml': buildWidget({ size: 1, code: 'b' }), 'b.yaml': buildWidget({ size: 1 }, 'b') };

const SCHEMA_FLAGS = {
  '--crd': async () => ['--crd', createTestDirectory({ 'crd.yaml': crd })],
  '--catalog': async () => {
    const project = createProject([{ name: 'a', path: 'crd.yaml' }], { 'crd.yaml': crd });
    await project.build();
    return ['--catalog', project.output];
  },
};

test.for(Object.keys(SCHEMA_FLAGS))('a pattern past the limit in %s is a problem where it applies', async (flag) => {
  expect(await validateDirectory(createTestDirectory(manifests), await SCHEMA_FLAGS[flag]())).toMatchObject({
    code: 1,
    counts: { valid: 1 },
    findings: [],
    problems: [{ code: 'limit', file: 'a.yaml' }],
  });
});

test('a CRD among the manifests is a problem too', async () => {
  const { problems } = await validateDirectory(createTestDirectory({ ...manifests, 'crd.yaml': crd }));
  expect(problems.map(({ code, file }) => `${code} ${file}`).sort()).toEqual(['limit a.yaml', 'limit crd.yaml']);
});

test("a pattern past the limit in CEL's matches is a problem", async () => {
  const ruleCrd = buildWidgetCrd({ code: { ...string, ...defineRules("'b'.matches(self)") } });
  const directory = createTestDirectory({ 'a.yaml': buildWidget({ size: 1, code: pattern }) });
  const result = await validateDirectory(directory, ['--crd', createTestDirectory({ 'crd.yaml': ruleCrd })]);
  expect(result).toMatchObject({ findings: [], problems: [{ code: 'limit', file: 'a.yaml' }] });
});
