import type { CatalogIndex } from '../catalog/index-file.ts';
import { describeDrift } from '../catalog/summary.ts';
import { escapeCharacter, escapeControlCharacters } from '../core/text.ts';
import type { Diff } from '../diff/change.ts';
import { formatCodeSpan, formatDiff } from '../diff/report.ts';

/** GitHub drops a step summary larger than 1 MiB. */
const MAX_SUMMARY_BYTES = 1_000_000;
const MAX_LINE_LENGTH = 600;

/** Returns a one-line description of each failing source, release and `history` item, keyed by name. */
export function describeFailures({ sources, releases = [] }: CatalogIndex): Map<string, string> {
  const entries = [
    ...sources,
    ...releases.map(({ source, name, failure }) => ({ name: `${source} ${name}`, failure })),
    ...sources.flatMap(({ name: source, history = [] }) =>
      history.map(({ name, failure }) => ({ name: `${source} history ${name}`, failure })),
    ),
  ];
  return new Map(
    entries.flatMap(({ name, failure }) =>
      failure ? [[name, `${name}, since ${failure.since}: ${failure.message}`.slice(0, MAX_LINE_LENGTH)]] : [],
    ),
  );
}

/**
 * Text that GitHub acts on in a commit message: issue references, mentions, and directives that skip workflows. Each
 * match is a single character, and escaping it disables the whole construct.
 */
const GITHUB_DIRECTIVE_PATTERN =
  /#(?=\d)|(?<=\bGH)-(?=\d)|(?<!\w)@(?=\w)|\[(?=(?:skip|ci|no|actions|azp)[ -])|(?<=NO)_(?=CI)|\/(?=(?:issues|pull|commit)\/\w)/gi;

/** The commit trailer that records when the published catalog's sources were crawled. */
export const CRAWLED_AT_TRAILER = 'Crawled-At';

export function formatCommitMessage(diff: Diff, index: CatalogIndex, crawledAt: Date): string {
  const report = diff.kinds.length > 0 ? formatDiff(diff, 'text', 500) : 'no definition changed\n';
  const failing = Array.from(describeFailures(index).values(), (line) => `  ${escapeControlCharacters(line)}\n`);
  const text = report + (failing.length > 0 ? `\nFailing sources:\n${failing.join('')}` : '');
  return `Update catalog: ${text.replace(GITHUB_DIRECTIVE_PATTERN, escapeCharacter)}\n${CRAWLED_AT_TRAILER}: ${crawledAt.toISOString()}\n`;
}

/** Truncates `text` at the last line break within `maxBytes`. */
function truncateLines(maxBytes: number, text: string): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const prefix = Buffer.from(text).toString('utf8', 0, maxBytes);
  return `${prefix.slice(0, prefix.lastIndexOf('\n') + 1)}- and more\n`;
}

function formatSection(heading: string, lines: string[]): string {
  const items = lines.map((line) => `- ${formatCodeSpan(line.slice(0, MAX_LINE_LENGTH))}\n`).join('');
  return items && truncateLines(MAX_SUMMARY_BYTES / 6, `### ${heading}\n\n${items}`);
}

/** Formats a Markdown job summary: new failures, the changes with breaking ones first, older failures, then drift. */
export function formatJobSummary(diff: Diff, index: CatalogIndex, newlyFailing: readonly string[]): string {
  const listFailures = (isNew: boolean): string[] =>
    [...describeFailures(index)].flatMap(([name, line]) => (newlyFailing.includes(name) === isNew ? line : []));
  const driftLines = index.sources.flatMap(({ name, drift }) =>
    describeDrift(drift).map((sentence) => `${name}: ${sentence}`),
  );
  return [
    formatSection('Failing sources, new in this run', listFailures(true)),
    truncateLines(MAX_SUMMARY_BYTES / 2, formatDiff(diff, 'markdown', 1500)),
    formatSection('Failing sources, as before', listFailures(false)),
    formatSection('Drift', driftLines),
  ]
    .filter(Boolean)
    .join('\n');
}
