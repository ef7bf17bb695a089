import { expect, test } from 'vitest';
import { checkCrd } from '../../src/core/server/crd/definition.ts';
import { checkExpressions } from '../../src/core/server/expressions.ts';
import {
  BUILT_IN_CASES,
  buildCostlyCrd,
  buildNameRuleCrd,
  buildRuleCrd,
  CRD_CASES,
  CRD_UPDATES,
} from '../cases/expressions.ts';

function expectError(findings, error) {
  expect(findings.map(({ message }) => message)).toEqual(
    error ? expect.arrayContaining([expect.stringContaining(error)]) : [],
  );
}

test.for(CRD_CASES)('a CRD with %s', ([, crd, error]) => expectError(checkCrd(crd, undefined, 34), error));

test.for(CRD_UPDATES)('an update that %s', ([, old, crd, error]) => expectError(checkCrd(crd, old, 34), error));

test.for(BUILT_IN_CASES)('built-in expression %#', ([manifest, error]) =>
  expectError(checkExpressions(manifest, undefined, 34), error),
);

test.for([
  ['isIP(self.text)', 31],
  ['self.namespace == "a"', 32],
  ['self.names.all(index, name, true)', 33],
  ['isSemver(self.text)', 34],
  ['self.names.distinct() == self.names', 35],
])('%s is valid from 1.%i, or one release earlier if it is stored', ([rule, release]) => {
  const crd = buildRuleCrd(rule);
  expectError(checkCrd(crd, undefined, release - 1), `requires Kubernetes 1.${release}`);
  expectError(checkCrd(crd, crd, release - 1));
  expectError(checkCrd(crd, undefined, release));
  expectError(checkCrd(crd));
});

test('an unknown function is accepted for a release that is newer than the table of functions', () => {
  const crd = buildRuleCrd('self.text.isNovel()');
  expectError(checkCrd(crd), 'is not declared');
  expectError(checkCrd(crd, undefined, 99));
});

test('metadata.name is bounded from 1.37', () => {
  expectError(checkCrd(buildNameRuleCrd(), undefined, 36), 'estimated cost');
  expectError(checkCrd(buildNameRuleCrd(), undefined, 37));
  expectError(checkCrd(buildNameRuleCrd()));
});

test("an unchanged schema is exempt from each rule's cost limit, but not from the total", () => {
  const old = buildCostlyCrd(3_000_000);
  expectError(checkCrd(old, old));
  expectError(checkCrd(buildCostlyCrd(3_000_000, 1, ['v1', 'v2']), old));
  expectError(checkCrd(buildCostlyCrd(3_000_001), old), 'estimated cost');
  expectError(checkCrd(buildCostlyCrd(3_000_000, 7), buildCostlyCrd(3_000_000, 7)), 'total estimated cost');
});

test.for([
  ['message construction', 'google.protobuf.Duration{seconds: 1} < self.timeout'],
  ['a tree that doubles with each macro', `self.?count${'.optMap(a, a)'.repeat(40)}.hasValue()`],
  ['a type that doubles with each macro', `[1]${'.map(a, {a: a})'.repeat(40)}.size() > 0`],
  ['a long operator chain', Array(8000).fill('true').join('||')],
])('a rule with %s is accepted', ([, rule]) => expectError(checkCrd(buildRuleCrd(rule))));
