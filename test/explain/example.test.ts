import { expect, test } from 'vitest';
import { createPatternSample } from '../../src/core/explain/example/pattern-sample.ts';
import { explain, formatExplanation, validate } from '../../src/index.ts';
import {
  buildCrd,
  defineList,
  defineMap,
  defineObject,
  defineRules,
  integer,
  string,
  toInlineInput,
} from '../support/crds.ts';
import { createPodSwagger } from '../support/kubernetes.ts';

/** Returns the example of `kind`, after checking that its text passes `validate` and is safe for a terminal. */
async function getValidExample(document, kind = 'widget') {
  const crds = [toInlineInput(document)];
  const explanation = await explain(kind, { crds, example: true });
  const text = formatExplanation(explanation);
  const { findings, problems, counts } = await validate([toInlineInput(text, 'example.yaml')], { crds });
  expect([findings, problems, counts.valid]).toEqual([[], [], 1]);
  expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  return explanation.example;
}

const requireValue = (value) => defineObject({ value, optional: string }, { required: ['value'] });

test.for([
  ['an enum that YAML 1.1 reads as a boolean', requireValue({ ...string, enum: ['on', 'off'] }), { value: 'on' }],
  ['control characters', requireValue({ ...string, enum: ['a\u202e\u001b'] }), { value: 'a\u202e\u001b' }],
  ['a bound', requireValue({ ...integer, minimum: 10, exclusiveMinimum: true }), { value: 11 }],
  ['a format', requireValue({ ...string, format: 'cidr' }), { value: '192.0.2.0/24' }],
  ['a pattern', requireValue({ ...string, pattern: String.raw`^arn:(aws|gov):\d{3}$` }), { value: 'arn:aws:111' }],
  ['a set', requireValue(defineList(integer, { minItems: 2, 'x-kubernetes-list-type': 'set' })), { value: [1, 0] }],
  ['a map', requireValue(defineMap(integer, { minProperties: 1 })), { value: { example: 1 } }],
  [
    'a union',
    defineObject({ a: string, b: string }, { oneOf: [{ required: ['b'] }, { required: ['c'] }] }),
    { b: 'example' },
  ],
  [
    'CEL rules',
    defineObject(
      { a: string, b: defineObject({ c: string, d: string }) },
      defineRules('has(self.b) && has(self.b.d)', "has(self.a) && self.a == 'x'"),
    ),
    { a: 'x', b: { d: 'example' } },
  ],
  ['an optional spec that cannot be valid', defineObject({}, defineRules('false')), undefined],
])('the example satisfies %s', async ([, spec, expected]) => {
  expect((await getValidExample(buildCrd('Widget', { spec }))).spec).toEqual(expected);
});

test("the example of a built-in kind satisfies the server's rules", async () => {
  expect((await getValidExample(createPodSwagger(), 'pod')).spec).toEqual({
    containers: [{ image: 'example', name: 'example' }],
  });
});

test('a kind with no valid manifest has no example, and neither has a field', async () => {
  const root = defineObject({ spec: requireValue({ ...integer, minimum: 2, maximum: 1 }) }, { required: ['spec'] });
  const options = { crds: [toInlineInput(buildCrd('Widget', { root }))], example: true };
  await expect(explain('widget', options)).rejects.toThrow('found no valid example');
  await expect(explain('widget.spec', options)).rejects.toThrow('name only the kind');
});

test.for([
  [String.raw`^(?:[A-Z]{2}|x)-\d+(\.\d+)?$`, 'AA-1'],
  [String.raw`^[^a-y\]]+?\p{Lu}*$`, 'z'],
  ['^(a(b|c)|(d|e))f$', 'abf'],
])('the sample of %s is %s', ([pattern, expected]) => expect(createPatternSample(pattern, 0)).toBe(expected));
