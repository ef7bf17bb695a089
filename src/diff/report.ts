import { describeKind } from '../core/definition/definition.ts';
import { escapeControlCharacters, formatCount } from '../core/text.ts';
import type { Change, Diff, KindChange } from './change.ts';

export type DiffFormat = 'text' | 'markdown' | 'json';

/** Returns a summary such as `2 schemas added, 1 updated (1 breaking)`. */
export function summarizeDiff({ kinds }: Diff): string {
  const counts = (['added', 'updated', 'retired', 'removed'] as const)
    .map((status) => [status, kinds.filter((kind) => kind.status === status).length] as const)
    .filter(([, count]) => count > 0)
    .map(([status, count], index) => `${index === 0 ? formatCount(count, 'schema') : count} ${status}`);
  const breaking = kinds.filter((kind) => kind.breaking).length;
  return (counts.join(', ') || 'No changes') + (breaking > 0 ? ` (${breaking} breaking)` : '');
}

/** Wraps untrusted `text` in a Markdown code span, so that it cannot inject markup, links or mentions. */
export function formatCodeSpan(text: string): string {
  const fence = '`'.repeat(1 + Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)));
  return fence.length > 1
    ? `${fence} ${escapeControlCharacters(text)} ${fence}`
    : `\`${escapeControlCharacters(text)}\``;
}

const describeChange = ({ path, message }: Change): string => `${path || '(root)'}: ${message}`;

const formatKindName = (kind: KindChange): string => describeKind(kind) + (kind.release ? ` in ${kind.release}` : '');

const STYLES = {
  text: {
    kind: (kind: KindChange) => `${formatKindName(kind)}: ${kind.status}${kind.breaking ? ', BREAKING' : ''}`,
    change: (change: Change) =>
      `  ${change.breaking ? 'BREAKING ' : ''}${escapeControlCharacters(describeChange(change))}`,
  },
  markdown: {
    kind: (kind: KindChange) =>
      `- ${formatCodeSpan(formatKindName(kind))}: ${kind.status}${kind.breaking ? ', **breaking**' : ''}`,
    change: (change: Change) =>
      `  - ${change.breaking ? '**Breaking:** ' : ''}${formatCodeSpan(describeChange(change))}`,
  },
};

const sortBreakingFirst = <T extends { breaking: boolean }>(items: T[]): T[] =>
  items.toSorted((a, b) => Number(b.breaking) - Number(a.breaking));

/** Lists breaking changes first, so that truncation to `maxLines` drops them last. */
export function formatDiff(diff: Diff, format: DiffFormat, maxLines = Infinity): string {
  if (format === 'json') return `${JSON.stringify(diff, null, 2)}\n`;
  const style = STYLES[format];
  const maxLinesPerKind = diff.kinds.length > 1 ? Math.ceil(maxLines / 10) : maxLines;
  const truncateLines = (lines: string[], maxCount: number, indent: string): string[] =>
    lines.length > maxCount
      ? [...lines.slice(0, maxCount), `${indent}${format === 'text' ? '' : '- '}and ${lines.length - maxCount} more`]
      : lines;
  const lines = sortBreakingFirst(diff.kinds).flatMap((kind) => [
    style.kind(kind),
    ...truncateLines(sortBreakingFirst(kind.changes).map(style.change), maxLinesPerKind, '  '),
  ]);
  const heading = format === 'text' ? summarizeDiff(diff) : `### ${summarizeDiff(diff)}`;
  return `${[heading, ...(lines.length > 0 ? ['', ...truncateLines(lines, maxLines, '')] : [])].join('\n')}\n`;
}
