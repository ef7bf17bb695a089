/** The report for a person at a terminal: entries grouped by file, with colour and source lines. */

import { styleText } from 'node:util';
import { describeKind } from '../../core/definition/definition.ts';
import type { MissingSchema } from '../../core/finding.ts';
import { isBuiltInGroup } from '../../core/kubernetes/built-in.ts';
import { compareLocations, type Finding, type ValidateResult } from '../../core/manifest/result.ts';
import { escapeControlCharacters, formatCount, formatTruncatedList } from '../../core/text.ts';
import { findGroupSources } from '../../sources/public-list.ts';
import {
  describeSubject,
  formatInventory,
  type Level,
  listEntries,
  listProblemEntries,
  type ReportEntry,
} from './text.ts';

export interface TerminalOptions {
  /** Decides whether there is colour, together with `NO_COLOR` and `FORCE_COLOR`, and gives the width. */
  stream: NodeJS.WriteStream;
  /** `--fetch` or `--offline` was given, so it is no remedy. */
  hasFetched: boolean;
}

type Style = (format: Parameters<typeof styleText>[0], text: string) => string;

const LEVEL_COLORS = { error: 'red', warning: 'yellow', unchecked: 'cyan' } as const satisfies Record<Level, string>;
const INDENT = '    ';

/** Returns the source line, cut to `width` around its column, and a line that points at that column. */
function formatSourceLine({ finding, level }: ReportEntry, style: Style, width: number): string[] {
  const { sourceLine, line, column } = finding;
  if (sourceLine === undefined) return [];
  const [before = '', after = ''] = [sourceLine.slice(0, column - 1), sourceLine.slice(column - 1)].map(
    escapeControlCharacters,
  );
  const gutter = `${INDENT}${line} | `;
  const textWidth = Math.max(width - gutter.length, 20);
  const beforeWidth = Math.max(Math.floor(textWidth / 2), textWidth - after.length);
  const head = before.length > beforeWidth ? `…${before.slice(1 - beforeWidth)}` : before;
  const tail = head.length + after.length > textWidth ? `${after.slice(0, textWidth - head.length - 1)}…` : after;
  return [
    style('dim', gutter) + head + tail,
    style('dim', '| '.padStart(gutter.length)) + ' '.repeat(head.length) + style(LEVEL_COLORS[level], '^'),
  ];
}

function formatEntry(entry: ReportEntry, style: Style, width: number): string[] {
  const { finding, level } = entry;
  const { line, column, path, message, code } = finding;
  const text = [path && style('bold', escapeControlCharacters(path)), escapeControlCharacters(message)]
    .filter(Boolean)
    .join(': ');
  const subject = escapeControlCharacters(describeSubject(finding));
  return [
    `  ${style('dim', `${line}:${column}`)} ${style(LEVEL_COLORS[level], level)} ${text} ${style('dim', `[${code}]`)}`,
    ...(subject ? [INDENT + style('dim', subject)] : []),
    ...formatSourceLine(entry, style, width),
  ];
}

function describeSchemaRemedy({ group, hint }: MissingSchema, hasFetched: boolean): string | undefined {
  // The built-in kinds are there, so the name or the version is wrong.
  if (hint && isBuiltInGroup(group)) return undefined;
  const sources = hasFetched ? [] : findGroupSources(group, undefined).map(({ name }) => name);
  return sources.length > 0
    ? `add --fetch: the public list has this group, in ${formatTruncatedList(sources, 3)}`
    : 'pass its CRD as --crd or a --catalog that has it, or leave it out with --skip';
}

/** Returns one entry for `findings`, which are all of one kind. */
function formatMissingSchema(findings: Finding<string>[], style: Style, hasFetched: boolean): string[] {
  const { missingSchema, kubernetes } = findings[0] as Finding<string>;
  if (!missingSchema) return [];
  const title = describeKind(missingSchema) + (kubernetes ? ` in Kubernetes ${kubernetes.join(', ')}` : '');
  const locations = findings.map(({ file, line }) => `${file}:${line}`);
  const details = [missingSchema.hint, describeSchemaRemedy(missingSchema, hasFetched)].flatMap((text) => text ?? []);
  return [
    `  ${style('red', 'error')} ${style('bold', escapeControlCharacters(title))} (${formatCount(findings.length, 'location')})`,
    INDENT + style('dim', escapeControlCharacters(formatTruncatedList(locations, 1))),
    ...details.map((text) => INDENT + escapeControlCharacters(text)),
  ];
}

/** The files with errors come last, where they stay on the screen. A problem that is in no file is not included. */
export function formatForTerminal(result: ValidateResult, { stream, hasFetched }: TerminalOptions): string {
  const style: Style = (format, text) => styleText(format, text, { stream });
  const { missing = [], other = [] } = Object.groupBy(
    [...listEntries(result), ...listProblemEntries(result.problems)],
    ({ finding, level }) => (finding.missingSchema && level === 'error' ? 'missing' : 'other'),
  );
  const byFile = Map.groupBy(
    other.sort((left, right) => compareLocations(left.finding, right.finding)),
    ({ finding }) => finding.file,
  );
  const byKind = Map.groupBy(
    missing.map(({ finding }) => finding),
    ({ missingSchema, kubernetes }) => JSON.stringify([missingSchema && describeKind(missingSchema), kubernetes]),
  );
  const missingLines = [...byKind.values()].flatMap((findings) => formatMissingSchema(findings, style, hasFetched));
  const formatTitle = (title: string): string => style(['bold', 'underline'], escapeControlCharacters(title));
  const formatFile = ([file, entries]: [string, ReportEntry[]]): string[] => [
    formatTitle(file),
    ...entries.flatMap((entry) => formatEntry(entry, style, stream.columns || 120)),
  ];
  const { failed = [], passed = [] } = Object.groupBy(byFile, ([, entries]) =>
    entries.some(({ level }) => level === 'error') ? 'failed' : 'passed',
  );
  const sections = [
    formatInventory(result),
    ...passed.map(formatFile),
    missingLines.length > 0 ? [formatTitle('Kinds with no schema'), ...missingLines] : [],
    ...failed.map(formatFile),
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? `${lines.join('\n')}\n\n` : [])).join('');
}
