// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Flux's variables

import { expect, test } from 'vitest';
import { createPlaceholder } from '../../src/core/resource/placeholders.ts';
import { parseIgnoreRules } from '../../src/render/flux/ignore-rules.ts';
import { substituteObject } from '../../src/render/flux/substitution.ts';

const VARIABLES = { A: 'one.two', EMPTY: '', N: '10', QUOTE: "it's", PAIR: 'a: b', SECRET: 'hunter2-password #x' };
const resolveVariable = (name) =>
  name in VARIABLES ? { value: VARIABLES[name], isSecret: name === 'SECRET' } : undefined;
const substituteField = (field, kind = 'ConfigMap') => substituteObject({ kind, field }, resolveVariable);

test.for([
  ['${A} $A $${A} $$$$', 'one.two $A ${A} $$'],
  ['${B:=x} ${B:-${A}} ${EMPTY:=y} ${A:=z} ${B=w} ${A:+x}', 'x one.two y one.two w one.two'],
  ['${A%.*} ${A#*.} ${A/./-} ${A^^} ${A:1:2} ${#A} ${A:1:-1}', 'one two one-two ONE.TWO ne 7 ne.tw'],
  ['${N}', 10],
  ['-${N}', -10],
  ['${N}: up', '10: up'],
  ['${N}\n', '10\n'],
  ['${EMPTY}', null],
  [['${PAIR}'], [{ a: 'b' }]],
  [{ '${A}': 1 }, { 'one.two': 1 }],
])('%j becomes %j', ([field, expected]) => {
  expect(substituteField(field)).toMatchObject({ value: { field: expected }, findings: [] });
});

test.for([
  ['${a.b}', 'cannot parse ${a.b}'],
  ['${A-b}', 'cannot parse'],
  ['${A/x}', 'cannot parse'],
  ['${A', 'cannot parse'],
  ['${}', 'cannot parse'],
  ['${UNSET}', 'UNSET is not set'],
  ['${A:=${UNSET}}', 'UNSET is not set'],
  ['${PAIR}', 'invalid YAML'],
  ['${QUOTE}: up', 'invalid YAML'],
])('%s is a template finding', ([field, message]) => {
  expect(substituteField(field).findings).toEqual([
    { path: ['field'], code: 'template', message: expect.stringContaining(message) },
  ]);
});

test('a finding in a Secret does not quote its text', () => {
  expect(substituteField('${hunter2.x}', 'Secret').findings[0].message).not.toContain('hunter2');
});

test.for([
  ['${SECRET}', 'hunter2-password'],
  ['a-${SECRET:0:7}', 'hunter2'],
])("what %s derives from a Secret's value is secret", ([field, derived]) => {
  expect(substituteField(field).secrets).toContain(derived);
});

test('an operator on an unknown value gives an unknown value', () => {
  const value = createPlaceholder('A');
  expect(substituteObject({ field: '${A:0:2}' }, () => ({ value })).value.field).toBe(value);
});

test.for([
  ['/*\n!/deploy/app', 'deploy/app/a.yaml', false],
  ['/*\n!/deploy/app', 'deploy/other/a.yaml', true],
  ['a.yaml/', 'deep/a.yaml', false],
  ['tests/\r\n# a comment', 'deep/tests/a.yaml', true],
  ['a/**/*.y?ml ', 'a/b/c/d.yaml', true],
  ['a/b', 'c/a/b', false],
  ['[^a].yaml', 'a.yaml', false],
])('the ignore rules %j on %s give %s', ([rules, path, isIgnored]) => {
  const rule = parseIgnoreRules(rules).findLast(({ matches }) => matches(path.split('/')));
  expect(rule !== undefined && !rule.isNegated).toBe(isIgnored);
});
