import { expect, test } from 'vitest';
import { extractCrdDefinitions } from '../../src/core/definition/crd.ts';
import { formatPath } from '../../src/core/path.ts';
import { checkCrd } from '../../src/core/server/crd/definition.ts';
import { validateObject } from '../../src/core/server/validation.ts';
import { parseResourceShape, parseResourceShapeLazily } from '../../src/core/shape/definition.ts';
import { CREATE_CASES, INVALID_CRDS, UPDATE_CASES } from '../cases/evaluated.ts';
import { CASES } from '../cases/index.ts';
import { buildCrd, buildManifest, defineList, defineObject, defineRules, integer, string } from '../support/crds.ts';

function validateAgainstCrd(definition, object, old) {
  const { shape } = parseResourceShape(extractCrdDefinitions(definition)[0], []);
  return validateObject(shape, object, { strict: true, old });
}

const validateSpec = (spec, value, old) =>
  validateAgainstCrd(buildCrd('Widget', { spec }), buildManifest({ spec: value }), old && buildManifest({ spec: old }));
const formatFindingLines = (findings) => findings.map(({ path, message }) => `${formatPath(path)}: ${message}`);

test.for([...CREATE_CASES, ...UPDATE_CASES])('$name', ({ crd, samples }) => {
  for (const sample of samples) {
    const { findings, warnings } = validateAgainstCrd(crd, sample.manifest, sample.old);
    expect({ ...sample, valid: findings.length === 0, warnings }).toEqual({ ...sample, warnings: [] });
  }
});

test('a lazily parsed shape produces the same verdicts', () => {
  for (const { crd, samples } of [...CASES, ...CREATE_CASES, ...UPDATE_CASES]) {
    for (const { manifest, old } of samples) {
      const shape = parseResourceShapeLazily(extractCrdDefinitions(crd)[0]);
      expect(validateObject(shape, manifest, { strict: true, old })).toEqual(validateAgainstCrd(crd, manifest, old));
    }
  }
});

test("a finding uses the rule's messageExpression and fieldPath", () => {
  const rule = { rule: 'self.size < 3', fieldPath: '.size', message: 'too large' };
  const getFindingLines = (messageExpression) =>
    formatFindingLines(
      validateSpec(defineObject({ size: integer }, defineRules({ ...rule, messageExpression })), { size: 7 }).findings,
    );
  expect(getFindingLines("string(self.size) + ' is too large'")).toEqual(['spec.size: 7 is too large']);
  expect(getFindingLines('string(1 / (self.size - 7))')).toEqual(['spec.size: too large']);
});

test('a rule that cannot be loaded produces a warning that quotes it', () => {
  expect(validateSpec({ ...string, ...defineRules('self.isNovel()') }, 'a')).toMatchObject({
    findings: [],
    warnings: [{ code: 'rule-not-run', message: expect.stringContaining('self.isNovel()') }],
  });
});

test('evaluation stops at the step limit', () => {
  const spec = defineList(
    integer,
    defineRules('self.all(a, self.all(b, self.all(c, self.all(d, a + b + c + d >= 0))))'),
  );
  expect(validateSpec(spec, [1, 2]).findings).toEqual([]);
  expect(formatFindingLines(validateSpec(spec, Array(1000).fill(1)).findings)).toEqual([
    expect.stringContaining('limit of'),
  ]);
});

test('an update that empties an object is rejected, because server-side apply converts it to null', () => {
  const spec = defineObject({ probe: defineObject({ port: integer }), size: integer });
  expect(formatFindingLines(validateSpec(spec, { probe: {} }, { probe: { port: 80 } }).findings)).toEqual([
    expect.stringMatching(/^spec.probe: cannot change from a non-empty object to \{\}/),
  ]);
  expect(validateSpec(spec, { size: 1 }, { probe: { port: 80 } }).findings).toEqual([]);
});

test.for(INVALID_CRDS)('a CRD with %s is rejected', ([, definition, pathSuffix]) => {
  expect(checkCrd(definition).map(({ path }) => path.join('.'))).toContainEqual(
    expect.stringMatching(`${pathSuffix}$`),
  );
});

test('every CRD that the server accepts has no findings', () => {
  expect(
    [...CASES, ...CREATE_CASES, ...UPDATE_CASES].flatMap((testCase) => formatFindingLines(checkCrd(testCase.crd))),
  ).toEqual([]);
});
