import * as fc from 'fast-check';
import { RE2JS } from 're2js';
import { expect, test } from 'vitest';
import { suppressEndAnchorBug } from '../../src/core/pattern/end-anchor.ts';
import { rewritePattern } from '../../src/core/pattern/rewrite.ts';
import { SEED } from '../support/seed.ts';

test.for([
  ['^[a-z0-9]([-a-z0-9]*[a-z0-9])?$', '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'],
  ['(?i)ok', '[oO][kK\u212a]'],
  ['a(?i:b)c|d', 'a(?:[bB])c|d'],
  ['(?s).(?-s).', '[\\s\\S][^\\n]'],
  ['(?m)^b$', '(?:^|\\n)b(?:\\n|$)'],
  ['\\Aa+?\\z', '^a+$'],
  ['(?P<name>\\d)', '(?:\\d)'],
  ['[[:alpha:]_]', '[A-Za-z_]'],
  ['\\_\\:\\-', '_:-'],
  ['[\\w-.]a{,2}]', '[\\w\\-.]a\\{,2\\}\\]'],
  ['[]a]\\Q.*\\E\\x{41}\\a', '[\\]a]\\.\\*A\\x07'],
  ['^*', '(?:^)*'],
  ['\\s\\pL', '[\\t\\n\\f\\r ]\\p{L}'],
])('%s becomes %s', ([source, pattern]) => {
  expect(rewritePattern(source)).toEqual({ pattern });
});

test.for([
  '(?=a)',
  '(?<!a)b',
  '(a)\\1',
  '\\u0061',
  'a**',
  '(a{100}){11}',
  '[z-a]',
  '[a',
  '(a',
  'a)',
  '[[:nope:]]',
  '\\p{Nope}',
  'a\\',
])('%s, which Go rejects, has no rewrite', (source) => {
  expect(rewritePattern(source)).toEqual({ reason: expect.any(String) });
});

test('a pattern whose rewrite exceeds the length limit has none', () => {
  expect(rewritePattern('\\p{Common}'.repeat(400)).reason).toMatch(/limit of 50000 characters/);
});

test.for([
  ['[^a]$', '😀'],
  ['[^/]{64}$', '😀'.repeat(64)],
  ['b[\\s\\S]$', 'b😀'],
  ['([\\W_]b)$', '😀b'],
  ['[\\p{So}a]$', '😀'],
  ['^[^a]$|x$', '😀'],
  ['(?:^)*[^a](?:$)+', '😀'],
])("%s is written so that V8's end-anchor bug does not apply", ([pattern, text]) => {
  expect(suppressEndAnchorBug(pattern)).toBe(`${pattern}.*`);
  expect(new RegExp(suppressEndAnchorBug(pattern), 'u').test(text)).toBe(true);
});

test.for(['^[^a]$', '(^[^a]$|^b$)', '[^a]+$', '[^a]{2,}$', '[^a]', '[^a]$|b', '[a-z]$', '\\W$', '[^😀]$', '[^a]\\$'])(
  "%s does not trigger V8's end-anchor bug, and is unchanged",
  (pattern) => {
    expect(suppressEndAnchorBug(pattern)).toBe(pattern);
  },
);

test('a rewritten pattern matches what its source does, in RE2 and in ECMAScript', () => {
  const member = fc.constantFrom(
    ...'a k S - ] ^ [ é ς a-z \\- \\d \\W \\s \\S \\pL \\p{Greek} [:^alpha:] [:space:] \\x{1F600} \\\\'.split(' '),
  );
  const bracketed = fc
    .tuple(fc.constantFrom('[', '[^'), fc.array(member, { minLength: 1, maxLength: 3 }))
    .map(([open, members]) => `${open}${members.join('')}]`);
  const token = fc.constantFrom(
    ...'a k S é σ 😀 - . ^ $ \\A \\z \\b \\w \\W \\s \\S \\n \\_ \\PL { } ] | ( ) (?: (?i) (?i: (?s) (?m) (?-i) * +? ? {2} {1,} \\Q+\\E'.split(
      ' ',
    ),
  );
  const text = fc.string({
    unit: fc.constantFrom(...'aAkK\u212asS\u017féÉσςΣ😀-_1+{}]\\ \n\r\v\u00a0\u2028'),
    maxLength: 4,
  });
  const tryCompileRe2 = (source) => {
    try {
      return RE2JS.compile(source);
    } catch {
      return undefined;
    }
  };
  let comparedCount = 0;
  const property = fc.property(
    fc.array(fc.oneof(token, token, bracketed), { maxLength: 5 }),
    fc.array(text, { minLength: 20, maxLength: 20 }),
    (tokens, texts) => {
      const source = tokens.join('');
      const { pattern, reason } = rewritePattern(source);
      const original = tryCompileRe2(source);
      if (!original || pattern === undefined) {
        expect(original ? reason : pattern, source).toEqual(original && expect.stringContaining('no portable form'));
        return;
      }
      comparedCount++;
      const written = suppressEndAnchorBug(pattern);
      const getVerdicts = (engine) => texts.map((subject) => [subject, engine.test(subject)]);
      expect(getVerdicts(new RegExp(written, 'u')), source).toEqual(getVerdicts(original));
      expect(getVerdicts(RE2JS.compile(written)), source).toEqual(getVerdicts(original));
    },
  );
  fc.assert(property, { seed: SEED, numRuns: 2000 });
  expect(comparedCount).toBeGreaterThan(1000);
});
