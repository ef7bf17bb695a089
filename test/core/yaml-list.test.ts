import { expect, test } from 'vitest';
import { LIMITS } from '../../src/core/limits.ts';
import { readDocuments } from '../../src/core/yaml/documents.ts';
import { NodePositions } from '../../src/core/yaml/node-positions.ts';
import { Positions } from '../../src/core/yaml/positions.ts';

const padding = 'x'.repeat(10_000);
const items = Array.from({ length: 100 }, (_, index) => ({ index, padding }));
const list = { apiVersion: 'v1', items, kind: 'List' };
const itemLines = items.flatMap(({ index }) => [`- index: ${index}`, `  padding: ${padding}`]);
const formatList = (lines) => ['apiVersion: v1', 'items:', ...lines, 'kind: List', ''].join('\n');
const readDocument = (text) => readDocuments(text, 'a.yaml', { firstLine: 3, findDuplicateKeys: true }).next().value;

const LAYOUTS = {
  "kubectl's YAML": formatList(itemLines),
  'indented YAML with CRLF': formatList(itemLines.map((line) => `  ${line}`)).replaceAll('\n', '\r\n'),
  'YAML with comments': formatList(itemLines.map((line) => `${line}\n# - a`)),
  'indented JSON': JSON.stringify(list, null, 2),
  'JSON on one line': JSON.stringify(list),
};

test.for(Object.keys(LAYOUTS))('a large list in %s has the value and positions of a single parse', (layout) => {
  const text = LAYOUTS[layout].replace(/( *) {2}padding(?!.*padding)/s, '$1  index: 99\n$&');
  const document = readDocument(text.replace('"index":99', '$&,$&'));
  expect(document.value).toEqual(list);
  const [actual, expected] = [new Positions(document), new NodePositions(document)];
  expect(actual.batches.length).toBeGreaterThan(2);
  const paths = [
    ['kind'],
    ['items'],
    ...items.flatMap(({ index }) => [
      ['items', index],
      ['items', index, 'padding'],
    ]),
  ];
  expect(paths.map((path) => actual.getPosition(path))).toEqual(paths.map((path) => expected.getPosition(path)));
  expect(actual.findDuplicateKeys()).toEqual(expected.findDuplicateKeys());
  expect(document.hasDuplicateKeys).toBe(layout !== 'indented JSON');
});

test('a large list whose items are not independent is parsed at once', () => {
  expect(readDocument(formatList(['- &a {b: 1}', ...itemLines, '- *a'])).value.items.at(-1)).toEqual({ b: 1 });
  expect(readDocument(formatList(['- "a', ...itemLines, '  b"'])).value.items).toHaveLength(1);
  expect(readDocument(`a: "\n${formatList(itemLines)}"\nitems:\n`).value.items).toBeNull();
  expect(readDocument(`${formatList(itemLines)}items:\n`).value.items).toBeNull();
});

test('a syntax error in a large list has its line', () => {
  expect(() => readDocument(formatList([...itemLines, '- a: b: c']))).toThrow('a.yaml:205: ');
});

test('a YAML document past the limit on entries is refused, but not a list or JSON', () => {
  const entries = `[${'1,'.repeat(LIMITS.yamlEntries)}1]`;
  expect(() => readDocument(`a: ${entries}`)).toThrow(
    `a.yaml:3: the document exceeds the limit of ${LIMITS.yamlEntries}`,
  );
  expect(readDocument(entries).value).toHaveLength(LIMITS.yamlEntries + 1);
  expect(readDocument(formatList(Array(100).fill(`- "${','.repeat(30_000)}"`))).value.items).toHaveLength(100);
});

test('JSON past its limit is refused, and a duplicate key that cannot be located is not dropped', () => {
  expect(() => readDocument(`[${'1,'.repeat(LIMITS.documentEntries)}1]`)).toThrow('exceeds the limit');
  const document = readDocument(`{"a": 1, "a": "${','.repeat(LIMITS.yamlEntries)}"}`);
  expect(() => new Positions(document).findDuplicateKeys()).toThrow('a duplicate key cannot be located');
});
