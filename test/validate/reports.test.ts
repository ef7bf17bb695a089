import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { formatFindings, validate } from '../../src/index.ts';
import { toInlineInput } from '../support/crds.ts';
import { ROOT } from '../support/files.ts';
import { buildWidget, buildWidgetCrd, toYaml } from '../support/repository.ts';

describe('reports', () => {
  const manifests = toYaml(buildWidget({ size: 1 }), buildWidget({ size: 10, '<&>': 1 }, 'b'));
  const run = () =>
    validate([{ name: 'my dir/a.yaml', content: manifests }, 'absent.yaml'], {
      crds: [toInlineInput(buildWidgetCrd())],
      listManifests: true,
    });

  test('JUnit has a case for each manifest and each problem, with its text escaped', async () => {
    const xml = formatFindings(await run(), 'junit');
    expect(xml).toContain('<testsuites name="schemacat" tests="3" failures="1" errors="1" skipped="0">');
    expect(xml).toMatch(/<testcase name="Widget\/b"[^>]*><failure[^<]*&#60;&#38;&#62;[^<]*<\/failure>/);
  });

  test('SARIF has each finding at its location, and a problem fails the invocation', async () => {
    const [{ results, invocations }] = JSON.parse(formatFindings(await run(), 'sarif')).runs;
    const physicalLocation = { artifactLocation: { uri: 'my%20dir/a.yaml' }, region: { startLine: 13 } };
    expect(results).toMatchObject([{ ruleId: 'value', level: 'error', locations: [{ physicalLocation }] }, {}]);
    expect(invocations).toMatchObject([{ executionSuccessful: false }]);
  });
});

const formatReport = async (format, files) => {
  const inputs = Object.entries(files).map(([name, content]) => ({ name, content }));
  const crds = [toInlineInput(buildWidgetCrd())];
  return formatFindings(await validate(inputs, { crds, listManifests: true }), format);
};

test.for([
  ['a syntax error', 'a: 1\nb: c: d\n', 2],
  ['an invalid encoding', Uint8Array.of(0xc3, 0x28), 1],
])('%s has its file and line in each report', async ([, content, line]) => {
  const files = { './a.yaml': content };
  expect(await formatReport('github', files)).toContain(`::error file=./a.yaml,line=${line},`);
  const region = { startLine: line, startColumn: 1, endLine: line, endColumn: 2 };
  expect(JSON.parse(await formatReport('sarif', files)).runs[0].results).toMatchObject([
    {
      ruleId: 'syntax',
      level: 'error',
      message: { text: expect.not.stringContaining('a.yaml') },
      locations: [{ physicalLocation: { artifactLocation: { uri: 'a.yaml' }, region } }],
    },
  ]);
});

test('a conflict between two CRDs is located at the second', async () => {
  const files = { 'a.yaml': toYaml(buildWidgetCrd()), 'b.yaml': toYaml(buildWidgetCrd({ extra: { type: 'string' } })) };
  expect(await formatReport('junit', files)).toContain('name="conflict" classname="b.yaml" file="b.yaml" line="1"');
});

test('SARIF describes each rule, and the unit of its columns', async () => {
  const [run] = JSON.parse(await formatReport('sarif', { 'a.yaml': toYaml(buildWidget({})), 'b.yaml': '[' })).runs;
  const text = { text: expect.stringMatching(/\w/) };
  expect(run.columnKind).toBe('utf16CodeUnits');
  expect(run.tool.driver.rules).toEqual(
    ['required', 'syntax'].map((id) => ({ id, shortDescription: text, fullDescription: text, help: text })),
  );
});

test('the JUnit cases of a file have distinct names', async () => {
  const manifests = toYaml(...[1, 2, 3, 10].map((size) => buildWidget({ size })));
  const xml = await formatReport('junit', { 'a.yaml': manifests });
  expect(Array.from(xml.matchAll(/<testcase name="(.*?)"/g), ([, name]) => name)).toEqual(
    ['', ' (2)', ' (3)', ' (4)'].map((suffix) => `Widget/a${suffix}`),
  );
});

test('the pre-commit hook runs on a commit that only deletes a file', () => {
  const [hook] = parse(readFileSync(join(ROOT, '.pre-commit-hooks.yaml'), 'utf8'));
  expect(hook).toMatchObject({ always_run: true, pass_filenames: false });
});
