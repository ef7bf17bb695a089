/** JUnit XML, as GitLab and Jenkins read it: a suite for each file, and a case for each manifest. */

import type { Finding, ValidateResult } from '../../core/manifest/result.ts';
import { escapeControlCharacters } from '../../core/text.ts';
import { describeFinding, formatEntry } from './text.ts';

interface TestCase {
  file: string;
  line?: number;
  name: string;
  outcome?: 'failure' | 'error' | 'skipped';
  /** The first line is the summary. */
  lines?: string[];
}

const escapeXml = (text: string): string =>
  escapeControlCharacters(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** Returns one case for the `findings` of each resource. */
function groupFindings(findings: Finding<string>[], outcome: TestCase['outcome'], suffix = ''): TestCase[] {
  return Array.from(Map.groupBy(findings, ({ file, resource }) => `${file}\n${resource}`).values(), (group) => {
    const first = group[0] as Finding<string>;
    const lines = [describeFinding(first), ...group.map((finding) => formatEntry({ finding, level: 'error' }))];
    return { file: first.file, line: first.line, name: (first.resource || first.file) + suffix, outcome, lines };
  });
}

function listTestCases(result: ValidateResult): TestCase[] {
  const {
    valid,
    findings,
    warnings,
    problems,
    unchecked,
    resources = [],
    manifests = resources,
    ignored = [],
  } = result;
  // If only `--fail-on-warnings` or `--fail-on-unchecked` failed the run, the report must still have a failure.
  const failsByOption = !valid && findings.length + problems.length === 0;
  return [
    ...groupFindings(failsByOption ? warnings : findings, 'failure'),
    ...groupFindings(unchecked, failsByOption ? 'failure' : 'skipped', ' (unchecked)'),
    ...problems.map(
      ({ code, message, file = 'schemacat', line }): TestCase => ({
        file,
        line,
        name: code,
        outcome: 'error',
        lines: [message, message],
      }),
    ),
    ...manifests
      .filter(({ status }) => status !== 'invalid')
      .map(
        ({ file, resource, root, status, reason }): TestCase => ({
          file,
          name: root ? `${resource} in ${root}` : resource,
          outcome: status === 'valid' ? undefined : 'skipped',
          lines: [`${status}: ${reason}`],
        }),
      ),
    ...ignored.map(
      ({ file, reason }): TestCase => ({ file, name: file, outcome: 'skipped', lines: [`ignored: ${reason}`] }),
    ),
  ];
}

/** Numbers the repeats of a name in one file, because GitLab keeps only one of the cases that share a name. */
function numberRepeatedNames(cases: TestCase[]): TestCase[] {
  const useCounts = new Map<string, number>();
  return cases.map((testCase) => {
    let { name } = testCase;
    for (;;) {
      const key = JSON.stringify([testCase.file, name].map(escapeXml));
      const useCount = (useCounts.get(key) ?? 0) + 1;
      useCounts.set(key, useCount);
      if (useCount === 1) return { ...testCase, name };
      name = `${name} (${useCount})`;
    }
  });
}

function formatTotals(cases: TestCase[]): string {
  const { failure = [], error = [], skipped = [] } = Object.groupBy(cases, ({ outcome }) => outcome ?? 'passed');
  return `tests="${cases.length}" failures="${failure.length}" errors="${error.length}" skipped="${skipped.length}"`;
}

function formatTestCase({ file, line, name, outcome, lines = [] }: TestCase): string {
  const [summary = '', ...details] = lines.map(escapeXml);
  const content = outcome ? `<${outcome} message="${summary}">${details.join('\n')}</${outcome}>` : '';
  return `    <testcase name="${escapeXml(name)}" classname="${escapeXml(file)}" file="${escapeXml(file)}"${line ? ` line="${line}"` : ''}>${content}</testcase>`;
}

export function formatJunit(result: ValidateResult): string[] {
  const cases = numberRepeatedNames(listTestCases(result));
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="schemacat" ${formatTotals(cases)}>`,
    ...[...Map.groupBy(cases, ({ file }) => file)].flatMap(([file, suite]) => [
      `  <testsuite name="${escapeXml(file)}" ${formatTotals(suite)}>`,
      ...suite.map(formatTestCase),
      '  </testsuite>',
    ]),
    '</testsuites>',
  ];
}
