/** Editors, and `validate` on short strings, match this project's patterns with V8, which backtracks. */

import { runInNewContext } from 'node:vm';
import { beforeAll, describe, expect, test } from 'vitest';
import { getWellKnownFormatSchema, getWellKnownTypeSchema } from '../../src/core/definition/openapi/well-known.ts';
import { flattenRow } from '../../src/core/kubernetes/parts.ts';
import { getRulesByType } from '../../src/core/kubernetes/table.ts';
import { TIME_PATTERN } from '../../src/core/pattern/grammars.ts';
import { compileRe2, getTrustedMatcher } from '../../src/core/pattern/matcher.ts';
import { LABEL_KEY, LABEL_VALUE } from '../../src/core/pattern/names.ts';
import { FORMAT_SAMPLES } from '../cases/formats.ts';
import { buildCrd, convertSingleSchema, defineObject, string } from '../support/crds.ts';

const RULE_PARTS = [...getRulesByType().values()].flat().flatMap(Object.values).flatMap(flattenRow);

function collectGrammarPatterns() {
  const grammars = RULE_PARTS.flatMap(({ grammar, keys }) => [grammar ?? [], keys ?? []].flat());
  return grammars.flatMap(({ pattern, inFull = [], excluded = [] }) => [pattern, inFull, excluded.slice(0, 1)].flat());
}

const CEL_SOURCE = RULE_PARTS.flatMap(
  ({ check, computedDefault }) => check?.rule ?? computedDefault?.expression ?? [],
).join();

const collectCelPatterns = () =>
  Array.from(CEL_SOURCE.matchAll(/matches\((r?)'([^']*)'/g), ([, isRaw, text]) =>
    isRaw ? text : text.replaceAll('\\\\', '\\'),
  );

async function collectMetadataAndFormatPatterns() {
  const spec = defineObject(
    Object.fromEntries(Object.keys(FORMAT_SAMPLES).map((format) => [format, { ...string, format }])),
  );
  const { strict } = await convertSingleSchema(buildCrd('Widget', { spec }));
  return Array.from(strict.matchAll(/"pattern": (".*")/g), ([, quoted]) => JSON.parse(quoted));
}

const collectWellKnownPatterns = () =>
  [
    ...['resource.Quantity', 'v1.Time', 'v1.MicroTime'].map(getWellKnownTypeSchema),
    getWellKnownFormatSchema({ type: 'string', format: 'byte' }),
  ].map(({ pattern }) => pattern);

const ALPHABET = ['', ...'1hA-./: '];
const FRAGMENTS = new Set(ALPHABET.flatMap((a) => ALPHABET.flatMap((b) => ALPHABET.map((c) => a + b + c))));

/** Throws if `pattern` takes longer than `timeout` on repetitive strings with a mismatch at their end. */
function matchRepetitiveStrings(pattern, timeout) {
  const texts = Array.from(FRAGMENTS, (fragment) => `${fragment.repeat(50)}\n%/`);
  // Only `vm` can interrupt a running match.
  runInNewContext('texts.map((text) => regExp.test(text))', { texts, regExp: new RegExp(pattern, 'u') }, { timeout });
}

test('the repetitive strings detect exponential backtracking', () => {
  expect(() => matchRepetitiveStrings('^(\\d+)+$', 50)).toThrow(/timed out/);
});

test('the pattern of every `matches` call in the rule tables is collected', () => {
  expect(collectCelPatterns()).toHaveLength(CEL_SOURCE.match(/matches\(/g).length);
});

describe.for([
  ['the grammars of the rule tables', collectGrammarPatterns(), [LABEL_KEY.pattern, LABEL_KEY.excluded[0]]],
  ['the CEL rules of the rule tables', collectCelPatterns(), [expect.any(String)]],
  [
    'metadata and formats',
    await collectMetadataAndFormatPatterns(),
    [LABEL_VALUE.pattern, expect.stringContaining('25[0-5]')],
  ],
  ['the well-known types', collectWellKnownPatterns(), [TIME_PATTERN]],
])('the patterns of %s', ([, collectedPatterns, expectedPatterns]) => {
  const patterns = [...new Set(collectedPatterns)];

  // A failure here fails the tests below, which would otherwise pass on an empty list.
  beforeAll(() => {
    expect(patterns).toEqual(expect.arrayContaining(expectedPatterns));
    expect(patterns.filter((pattern) => typeof pattern !== 'string')).toEqual([]);
  });

  test('do not backtrack exponentially', () => {
    for (const pattern of patterns) expect(() => matchRepetitiveStrings(pattern, 20_000), pattern).not.toThrow();
  });

  test('give the same verdicts with V8 and RE2', () => {
    const texts = [
      ...['\u00a0', '\v', '\r', '\u2028'].flatMap((space) => [`${space}10.0.0.0/8`, `a/${space}/b`]),
      ...FRAGMENTS,
      ...Object.values(FORMAT_SAMPLES).flat(2),
      'a'.repeat(64),
      `${'a.'.repeat(200)}a`,
    ];
    for (const pattern of patterns) {
      const mismatches = texts.filter(
        (text) => getTrustedMatcher(pattern).test(text) !== compileRe2(pattern).test(text),
      );
      expect(mismatches, pattern).toEqual([]);
    }
  });
});
