import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { validate } from '../../src/index.ts';
import {
  boolean,
  buildCrd,
  buildManifest,
  convertSingleSchema,
  defineList,
  defineObject,
  defineRules,
  integer,
  string,
  toInlineInput,
} from '../support/crds.ts';
import { SEED } from '../support/seed.ts';

const fields = { a: integer, b: integer, flag: boolean, text: string, items: defineList(integer, { maxItems: 4 }) };
const createCrdWithRules = (...texts) => buildCrd('Widget', { spec: defineObject(fields, defineRules(...texts)) });
const convertWithRules = (...texts) => convertSingleSchema(createCrdWithRules(...texts));

test('counts rules and reports a reason for each one that is not fully enforced', async () => {
  const { rules: counts, unenforced } = await convertWithRules(
    'self.a > 0',
    'self.a > 0 && self.a < self.b',
    'has(self.flag) || [1].sum() > 0',
    'self.a == oldSelf.a',
    'self.a >',
  );
  expect(counts).toEqual({ total: 4, enforced: 1, partial: 1 });
  expect(unenforced.map(({ path, status, reason }) => [path, status, reason])).toEqual([
    ['spec', 'partial', 'JSON Schema cannot express self.a < self.b'],
    ['spec', 'unenforced', 'JSON Schema cannot express [1].sum()'],
    ['spec', 'unenforced', expect.stringMatching(/^does not parse/)],
  ]);
});

test('a failed rule reports its message, and the schema keeps x-kubernetes-validations', async () => {
  const rule = { rule: '.self.a > 0', message: 'a must be\n positive' };
  const { passesStrict, json } = await convertWithRules(rule);
  expect(passesStrict(buildManifest({ spec: { a: 0 } }))).toBe(false);
  expect(passesStrict.errors[0].params.allowedValue).toBe('rule: a must be positive');
  expect(json.properties.spec['x-kubernetes-validations']).toEqual([rule]);
});

test.for([
  ['a chain of equalities', Array.from({ length: 40 }, (_, n) => `(self.items[${n % 16}] > ${n})`).join(' == ')],
  ['nested loops', `${'[1, 2, 3, 4, 5, 6, 7, 8].all(x, '.repeat(12)}self.flag${')'.repeat(12)}`],
  ['a long operator chain', Array(4000).fill('1 - 1').join(' - ')],
  ['a long string literal', `self.text != '${'x'.repeat(60_000)}'`],
])('%s exceeds a limit and is reported as unenforced', async ([, rule]) => {
  const { unenforced, strict } = await convertWithRules(rule, 'self.a > 0');
  expect(unenforced).toMatchObject([{ rule, status: 'unenforced', reason: expect.stringContaining('limit') }]);
  expect(strict.length).toBeLessThan(100_000);
});

test('a compiled rule accepts every value that the evaluator accepts, and agrees with it exactly if enforced', async () => {
  const [number, word] = [fc.integer({ min: 0, max: 2 }), fc.constantFrom('', 'a', 'ab', '/', '1', '.', 'http')];
  const quoteStrings = (arbitrary) => arbitrary.map((text) => `r'${text}'`);
  const pattern = quoteStrings(
    fc.constantFrom('^a', 'b$', '^[a-z]*$', '^.+$', 'a.b', '[^a]', '^a|b', String.raw`^[\w/.]{1,2}$`, '^(a|/)+$'),
  );
  /** A template tag that interpolates values from `arbitraries`. */
  const template = (parts, ...arbitraries) =>
    fc.tuple(...arbitraries).map((values) => String.raw({ raw: parts }, ...values));
  const compare = fc.constantFrom('<', '<=', '==', '!=', '>', '>=');
  const segments = template`self.text.split(${fc.constantFrom("'/'", "'.'", "':'", "'/', 2")})`;
  const createTextPredicate = (text) =>
    fc.oneof(
      template`${text}.${fc.constantFrom('startsWith', 'endsWith', 'contains')}(${quoteStrings(word)})`,
      template`${text}.matches(${pattern})`,
      template`${text} == ${quoteStrings(word)}`,
      template`size(${text}) ${compare} ${number}`,
      template`int(${text}) ${compare} ${fc.constantFrom(0, 1, 19, 100)}`,
    );
  const urlPart = template`url(self.text).${fc.constantFrom('getScheme', 'getHost', 'getHostname', 'getEscapedPath')}()`;
  const simple = fc.oneof(
    fc.constantFrom(
      'has(self.a)',
      'self.flag',
      'self.b in [0, 2]',
      'self.a < self.b',
      'self.?a.orValue(1) == 1',
      'isURL(self.text)',
      'isCIDR(self.text)',
    ),
    template`self.${fc.constantFrom('a', 'items[1]', 'items.size()', 'items.filter(x, x > 0).size()')} ${compare} ${number}`,
    template`self.items.${fc.constantFrom('all', 'exists', 'exists_one')}(x, x ${compare} ${number} && ${fc.constantFrom('true', 'self.flag')})`,
    createTextPredicate(
      fc.oneof(
        fc.constantFrom('self.text', 'self.text.lowerAscii()'),
        template`${segments}[${number}]`,
        template`self.text.find(${pattern})`,
        urlPart,
      ),
    ),
    template`${segments}.${fc.constantFrom('all', 'exists', 'exists_one')}(p, ${fc.constantFrom('', '!')}(${createTextPredicate(fc.constant('p'))}))`,
    template`${fc.constantFrom('cidr(self.text).prefixLength()', 'cidr(self.text).ip().family()', 'sign(quantity(self.text))', 'url(self.text).getQuery().size()')} ${compare} ${fc.constantFrom(0, 1, 4, 19)}`,
  );
  const { rule } = fc.letrec((tie) => {
    const [a, b, c] = [tie('rule'), tie('rule'), tie('rule')];
    const forms = [
      template`!(${a})`,
      template`(${a}) ${fc.constantFrom('&&', '||', '==')} (${b})`,
      template`(${a}) ? (${b}) : (${c})`,
    ];
    return { rule: fc.oneof({ maxDepth: 2 }, { arbitrary: simple, weight: 4 }, ...forms) };
  });
  const start = fc.constantFrom('', '', '', 'http://', 'http:', '//', '10.0.0.0/', '::/', '-');
  const text = template`${start}${fc.string({ unit: fc.constantFrom(...'aabB019/.:?#@'), maxLength: 4 })}`;
  const value = fc.record(
    { a: number, b: number, flag: fc.boolean(), items: fc.array(number, { maxLength: 4 }), text },
    { requiredKeys: ['text'] },
  );

  const verdicts = new Set();
  const property = fc.asyncProperty(rule, fc.array(value, { minLength: 30, maxLength: 30 }), async (source, values) => {
    const { passesStrict, unenforced } = await convertWithRules(source);
    const manifests = values.map((spec) => JSON.parse(JSON.stringify(buildManifest({ spec }))));
    const { findings, warnings } = await validate(
      manifests.map((resource, index) => toInlineInput(resource, String(index))),
      { crds: [toInlineInput(createCrdWithRules(source))] },
    );
    expect(warnings).toEqual([]);
    for (const [index, resource] of manifests.entries()) {
      const expected = !findings.some(({ file }) => file === String(index));
      verdicts.add(expected);
      if (expected || unenforced.length === 0)
        expect(passesStrict(resource), JSON.stringify(resource.spec)).toBe(expected);
    }
  });
  await fc.assert(property, { seed: SEED, numRuns: 200 });
  expect(verdicts.size).toBe(2);
});
