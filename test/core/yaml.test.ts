import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { LIMITS } from '../../src/core/limits.ts';
import { decodeText } from '../../src/core/yaml/decode.ts';
import { readDocuments } from '../../src/core/yaml/documents.ts';
import { findObjects } from '../../src/core/yaml/objects.ts';
import { Positions } from '../../src/core/yaml/positions.ts';
import { YAML_CASES } from '../cases/yaml.ts';
import { SEED } from '../support/seed.ts';

const readValues = (text) => Array.from(readDocuments(text, 'f.yaml'), ({ value }) => value);

test.for([
  ['[y, N, on, Off, YES, yEs, "no"]', [true, false, true, false, true, 'yEs', 'no']],
  ['[0777, 0o17, 089, 0x1F, 0b11, 1_000, -0x10, +1]', [511, 15, 89, 31, 3, 1000, -16, 1]],
  ['[1e3, 1.0, 1., .5, 1e999, ., e3, 1.2.3]', [1000, 1, 1, 0.5, '1e999', '.', 'e3', '1.2.3']],
  ['[1:30, 2024-01-02, !!timestamp 2024-01-02, =, <<]', ['1:30', '2024-01-02', '2024-01-02', '=', '<<']],
  ['[~, Null, !!str 1, !!int "2", !!binary aGk=, !Custom x]', [null, null, '1', 2, 'hi', 'x']],
  ['{y: 1, off: 2, 0x10: 3, 1.50: 4}', { true: 1, false: 2, 16: 3, 1.5: 4 }],
  ['a: 1\na: 2', { a: 2 }],
  ['a:\nb: <<\nc: 1', { a: null, b: '<<', c: 1 }],
])("%s has kubectl's values", ([text, value]) => {
  expect(readValues(text)).toEqual([value]);
});

test.for([
  ['a key after a merge wins', '<<: *a\n  k: own', { k: 'own', 1: 'a' }],
  ['a merge overrides a key before it', 'k: own\n  1: own\n  <<: *a', { k: 'a', 1: 'a' }],
  ['the first of a list wins', '<<: [*b, *a]\n  1: own', { k: 'b', 1: 'own' }],
  ['the tag may be explicit', 'k: own\n  !!merge <<: *b', { k: 'b' }],
  ['a quoted key is not a merge key', '"<<": *b', { '<<': { k: 'b' } }],
  ['merges nest', 'k: own\n  <<: {k: inner, <<: *b}\n  z: {k: own, <<: *b}', { k: 'b', z: { k: 'b' } }],
])('%s', ([, body, value]) => {
  expect(readValues(`a: &a {k: a, 1: a}\nb: &b {k: b}\nc:\n  ${body}\nd: 1`)[0].c).toEqual(value);
});

test('empty documents are omitted, and each other document has its first line', () => {
  const documents = [...readDocuments('# only a comment\n---\n---\na: 1\n--- # b\r\nb: |\n  ----\n...\n', 'f.yaml')];
  expect(documents.map(({ value, line }) => [line, value])).toEqual([
    [3, { a: 1 }],
    [5, { b: '----\n' }],
  ]);
});

test('a stream of JSON values is several documents', () => {
  expect(readValues('{"a": "}\\""}\n{"b": [1]}[2]')).toEqual([{ a: '}"' }, { b: [1] }, [2]]);
});

test.for(YAML_CASES)('as for kubectl, %s', ([, text, expected]) => {
  if (expected instanceof RegExp) expect(() => readValues(text)).toThrow(expected);
  else expect(readValues(text).map(({ data }) => data)).toEqual(expected);
});

test('kubectl would drop what follows `...`, so that is rejected', () => {
  expect(() => readValues('a: 1\n...\nb: 1')).toThrow(/f.yaml:\d: kubectl ignores all that follows/);
});

test.for([
  ['a key in a block', 'a:\n  # note\n  b: 1', ['a', 'b'], '3:3'],
  ['an item after a bare dash', 'a:\n-\n- x\n- y', ['a', 2], '4:3'],
  ['a key after one with no value', 'a:\nb:\nc: {d, e: 1}', ['c', 'e'], '3:8'],
  ['an item after a pair in brackets', '[a: 1, b]', [1], '1:8'],
  ['a key after a block scalar', 'a: |\n  b: 1\nb: 2', ['b'], '3:1'],
  ['a key behind an alias', 'a: &x\n  k: 1\nb: *x', ['b', 'k'], '2:3'],
  ['a merged key', 'a: &x {k: 1}\nb:\n  k: 2\n  <<: [*x]', ['b', 'k'], '1:8'],
  ['a missing key, by its parent', 'a:\n  - b: 1', ['a', 0, 'c'], '2:5'],
  ['an item that is a block scalar', '- a\n- >- # b\n  c', [1], '2:3'],
  ['an item with an anchor', '- &x "a"', [0], '1:3'],
  ['a key after an under-indented scalar', 'a:\n  b: "c\nd"\n  e: 1', ['a', 'e'], '4:3'],
  ['an item on an under-indented line', 'a:\n  b: ["c\\\'\nd", e]', ['a', 'b', 1], '3:5'],
  ['a key in JSON', '{\n\t"a": [\n\t\t{"b": 1}]}', ['a', 0, 'b'], '3:4'],
])('the position of %s', ([, text, path, expected]) => {
  const { line, column } = new Positions({ text, line: 1 }).getPosition(path);
  expect(`${line}:${column}`).toBe(expected);
});

test.for([
  ['a: 1\nb: {c: 1, "c": 2}\na: 2', ['b.c 2:11', 'a 3:1']],
  ['1: a\n0x1: b', ['1 2:1']],
  ['a: &x {k: 1}\nb: {<<: *x, k: 2, <<: *x}', []],
  ['a: {<<: {k: 1}, k: 2, k: 3}', ['a.k 1:23']],
])('the duplicate keys of %j', ([text, expected]) => {
  const [document] = readDocuments(text, 'f.yaml', { findDuplicateKeys: true, keepEvents: true });
  const duplicates = new Positions(document).findDuplicateKeys();
  expect(duplicates.map(({ path, at }) => `${path.join('.')} ${at.line}:${at.column}`)).toEqual(expected);
  expect(document.hasDuplicateKeys).toBe(expected.length > 0);
});

test('the source of a scalar excludes its anchor, and is found through an alias', () => {
  const positions = new Positions({ text: 'a: &x 1.10\nb: *x', line: 1 });
  expect([positions.getScalarSource(['a']), positions.getScalarSource(['b'])]).toEqual(['1.10', '1.10']);
});

test('__proto__ is an ordinary key, also when merged', () => {
  expect(JSON.stringify(readValues('a: &x {__proto__: {k: 1}}\nb: {<<: *x}'))).toBe(
    '[{"a":{"__proto__":{"k":1}},"b":{"__proto__":{"k":1}}}]',
  );
});

test.for([
  ['a: 1\n---\nb: [\nc: }', /^f\.yaml:4: /],
  ['{"a": 1,\n "b": }}', /^f\.yaml:2: /],
  ['a: .inf', /f\.yaml:1: \.inf and \.nan/],
  ['a: 1\n~: 2', /f\.yaml:2: a key cannot be/],
  ['[a]: 2', /a key cannot be/],
  ['kind: A\nname: {{ .Values.name }}\n', /f\.yaml:2: .*Helm template/],
  ['{{- if .Values.crds }}\nkind: A\n{{- end }}', /Helm template/],
  ['```yaml\na: 1\n```', /Markdown code fence/],
  ['a: 1\r---\rb: 2\r', /carriage return alone/],
  ['a:\u00a01\nb:\u00a02', /no-break space/],
  ['// note\n{"a": 1,\n"b": 2}', /comments; remove them/],
  ['a\0:\0 \x001\0', /UTF-16 with no byte order mark/],
])('%j is an error that names its cause', ([text, message]) => {
  expect(() => readValues(text)).toThrow(message);
});

describe('limits', () => {
  const buildNested = (depth, open, close) => `${open.repeat(depth)}1${close.repeat(depth)}`;
  const buildAliasBomb = (first, wrap) =>
    [`a0: &a0 ${first}`, ...Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} ${wrap(`*a${n}`)}`)].join('\n');

  test.for([
    ['[', ']'],
    ['{"a":', '}'],
    ['{a: ', '}'],
    ['- ', ''],
  ])('nesting with %s', ([open, close]) => {
    expect(readValues(buildNested(LIMITS.nesting, open, close))).toHaveLength(1);
    for (const depth of [LIMITS.nesting + 1, 100_000])
      expect(() => readValues(buildNested(depth, open, close))).toThrow(/nesting limit/);
  });

  test.for([
    ['lists', buildAliasBomb('x', (alias) => `[${alias}, ${alias}]`), /alias limit/],
    ['merges', buildAliasBomb('{k: 1}', (alias) => `{l: {<<: ${alias}}, r: {<<: ${alias}}}`), /alias limit/],
    ['one long string', `a: &a ${'x'.repeat(1e6)}\nb: [${Array(100).fill('*a')}]`, /alias limit/],
    ['a cycle', 'a: &a [*a]', /nesting limit/],
  ])('aliases: %s', ([, text, message]) => {
    expect(() => readValues(text)).toThrow(message);
  });
});

test('a byte order mark selects the encoding, and invalid bytes are rejected', () => {
  const text = 'a: é😀';
  const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le');
  for (const bytes of [Buffer.from(`\ufeff${text}`), utf16, Buffer.from(utf16).swap16()])
    expect(decodeText(bytes, 'f')).toBe(text);
  expect(() => decodeText(Buffer.from('a: é', 'latin1'), 'f')).toThrow(/f: not valid UTF-8/);
});

test('objects are found in lists, arrays and maps of names, but not inside other objects', () => {
  const buildThing = (name) => ({
    apiVersion: 'v1',
    kind: 'Thing',
    name,
    template: { apiVersion: 'v1', kind: 'Inner' },
  });
  const document = {
    plain: { apiVersion: 'v1', kind: 'List', items: [buildThing('a')] },
    typed: { apiVersion: 'g/v2', kind: 'ThingList', items: [{ name: 'b' }] },
    deeper: { array: [buildThing('c')], none: null },
    named: { apiVersion: 'v1', kind: 'AllowList', name: 'd' },
  };
  expect(
    Array.from(findObjects(document), ({ object, path }) => [path.join('.'), object.apiVersion, object.kind]),
  ).toEqual([
    ['plain.items.0', 'v1', 'Thing'],
    ['typed.items.0', 'g/v2', 'Thing'],
    ['deeper.array.0', 'v1', 'Thing'],
    ['named', 'v1', 'AllowList'],
  ]);
});

describe('properties', () => {
  const documents = fc.array(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }), { noNullPrototype: true }), {
    maxLength: 3,
  });
  const toPlainJson = (value) => JSON.parse(JSON.stringify(value));

  test('values round-trip through JSON and YAML, with either line ending', () => {
    const toYaml = (value) => stringify(value, { defaultStringType: 'QUOTE_DOUBLE' });
    const property = fc.property(documents, fc.constantFrom('\n', '\r\n'), (values, ending) => {
      const texts = [
        values.map((value) => JSON.stringify(value, null, 1)).join('\n'),
        values.map(toYaml).join('---\n'),
      ];
      for (const text of texts)
        expect(toPlainJson(readValues(text.replaceAll('\n', ending)))).toEqual(toPlainJson(values));
    });
    fc.assert(property, { seed: SEED, numRuns: 200 });
  });

  test('any text is parsed, or rejected with its line', () => {
    const token = fc.constantFrom(
      ...'a 1 : - [ ] { } , " \' &x *x << !!int ? | > # --- ... ~'.split(' '),
      ' ',
      '\n',
      '\n  ',
      ': ',
    );
    const property = fc.property(fc.array(token, { maxLength: 20 }), (tokens) => {
      try {
        JSON.stringify(readValues(tokens.join('')));
      } catch (error) {
        expect(error).toMatchObject({ name: 'SchemacatError', message: expect.stringMatching(/^f\.yaml:\d+: /) });
      }
    });
    fc.assert(property, { seed: SEED, numRuns: 3000 });
  });
});
