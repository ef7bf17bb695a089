import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readResources } from '../../src/core/manifest/read.ts';
import { findUncertainty } from '../../src/core/manifest/uncertainty.ts';
import { locateField } from '../../src/core/resource/locate.ts';
import { selectField } from '../../src/core/resource/origin.ts';
import { createPlaceholder, formatPlaceholders } from '../../src/core/resource/placeholders.ts';
import { DEPLOYER_PATTERN } from '../../src/render/discovery/classify.ts';
import { EXPANDERS } from '../../src/render/expanders.ts';
import { SEED } from '../support/seed.ts';

test('a placeholder has only the characters of a DNS label, and is printed with the name that it was made from', () => {
  const property = fc.property(fc.stringMatching(/^[\w.zZ-]{1,20}$/), (name) => {
    const placeholder = createPlaceholder(name);
    expect(placeholder).toMatch(/^[a-z\d]+$/);
    expect(formatPlaceholders(`${placeholder}${placeholder.toUpperCase()}e`)).toBe(`\${${name}}\${${name}}e`);
  });
  fc.assert(property, { seed: SEED });
});

test('a resource is plain data: its fields can be located after it was cloned', () => {
  const text = '# comment\n---\napiVersion: v1\nkind: List\nitems:\n  - {apiVersion: v1, kind: Pod,\n     spec: {}}\n';
  const [resource] = structuredClone([...readResources({ name: 'a.yaml', text }, 'a.yaml', true)]);
  expect(locateField(selectField(resource, 'spec'))).toEqual({ file: 'a.yaml', line: 7, column: 6 });
});

test('the first pass over the files recognizes every deployer kind', () => {
  expect(EXPANDERS.filter(({ group }) => !DEPLOYER_PATTERN.test(`${group}/v1`))).toEqual([]);
});

test.for([
  ['has(self.a) || has(self.b)', true],
  ['self.?b.c.orValue(0) > 0', true],
  ['self.size < 5', false],
  ['self.name.startsWith("b")', false],
])('the failure of %s may be due to a missing field: %s', ([rule, isUncertain]) => {
  const finding = { path: ['spec'], code: 'rule', message: '', source: { rule, path: ['spec'] } };
  const reason = { scope: 'missing-fields', message: '' };
  expect(findUncertainty(finding, { spec: { size: 9, name: 'a' } }, [reason])).toBe(isUncertain ? reason : undefined);
});
