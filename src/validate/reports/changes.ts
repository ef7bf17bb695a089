/** Formats the result of `render --base`. */

import { escapeControlCharacters, formatCount } from '../../core/text.ts';
import type { ObjectChange, RenderChanges } from '../changes.ts';

export type ChangeFormat = 'text' | 'markdown' | 'json';

/** GitHub rejects a comment of more than 65,536 characters. This leaves room for the closing lines. */
const MAX_MARKDOWN_LENGTH = 60_000;
const MAX_DIFF_LENGTH = 8000;
/** A longer diff is folded. */
const MAX_OPEN_LINE_COUNT = 20;
const MAX_LISTED_COUNT = 20;
const MASKED_CHANGE = 'only a masked value has changed';

const describeChange = ({ resource, namespace }: ObjectChange): string =>
  namespace ? `${resource} in ${namespace}` : resource;

/** Upstream's text must not reach a terminal as control characters. */
const listDiffLines = ({ diff }: ObjectChange): string[] =>
  diff ? diff.trimEnd().split('\n').map(escapeControlCharacters) : [];

/** Such as `1 added, 2 changed`. */
function summarizeChanges(changes: ObjectChange[]): string {
  const groups = Object.groupBy(changes, ({ change }) => change);
  return (['added', 'removed', 'changed'] as const)
    .flatMap((change) => (groups[change] ? `${groups[change].length} ${change}` : []))
    .join(', ');
}

function formatText({ changes }: RenderChanges): string[] {
  return [...Map.groupBy(changes, ({ cluster }) => cluster)].flatMap(([cluster, group]) => [
    escapeControlCharacters(`=== ${cluster}: ${summarizeChanges(group)}`),
    ...group.flatMap((change) => [
      '',
      escapeControlCharacters(`${change.change} ${describeChange(change)} (${change.file}:${change.line})`),
      ...(change.diff ? listDiffLines(change) : [MASKED_CHANGE]),
    ]),
    '',
  ]);
}

/** Entities keep `text` from being read as HTML or Markdown, and the element keeps `@name` from being a mention. */
const formatCode = (text: string): string =>
  `<code>${escapeControlCharacters(text.slice(0, 300)).replace(/[^\w ./:,=-]|_/gu, (character) => `&#${character.codePointAt(0)};`)}</code>`;

function formatMarkdownChange(change: ObjectChange): string {
  const lines = listDiffLines(change);
  const title = `${change.change} ${formatCode(describeChange(change))}`;
  if (lines.length === 0) return `<p>${title}: ${MASKED_CHANGE}</p>\n`;
  const text = lines.join('\n');
  const body =
    text.length > MAX_DIFF_LENGTH
      ? `${text.slice(0, MAX_DIFF_LENGTH)}\n… truncated; ${lines.length} lines in all`
      : text;
  const fence = '`'.repeat(Math.max(2, ...Array.from(body.matchAll(/`+/g), ([run]) => run.length)) + 1);
  const isOpen = change.change === 'changed' && lines.length <= MAX_OPEN_LINE_COUNT;
  return `<details${isOpen ? ' open' : ''}><summary>${title}</summary>\n\n${fence}diff\n${body}\n${fence}\n\n</details>\n`;
}

function formatMarkdownList(title: string, items: string[]): string[] {
  const omittedCount = items.length - MAX_LISTED_COUNT;
  const lines = items.slice(0, MAX_LISTED_COUNT).map((item) => `- ${formatCode(item)}`);
  const list = [...lines, ...(omittedCount > 0 ? [`- and ${omittedCount} more`] : [])].join('\n');
  return items.length > 0 ? [`<details><summary>${title} (${items.length})</summary>\n\n${list}\n\n</details>\n`] : [];
}

function formatMarkdown({ changes, problems, unchecked, notes }: RenderChanges): string[] {
  const clusters = Map.groupBy(changes, ({ cluster }) => cluster);
  const summary =
    changes.length > 0
      ? `${summarizeChanges(changes)} in ${formatCount(clusters.size, 'cluster')}`
      : 'no object changes';
  const parts = [
    `## What this deploys: ${summary}\n`,
    ...formatMarkdownList('Could not be rendered, so this is incomplete', [
      ...problems.map(({ message }) => message),
      ...notes,
    ]),
    ...formatMarkdownList(
      'Not rendered, so changes there are not shown',
      unchecked.map(({ file, line, message }) => `${file}:${line}: ${message}`),
    ),
  ];
  let length = parts.join('\n').length;
  let omittedCount = 0;
  for (const [cluster, group] of clusters) {
    let heading = `### ${formatCode(cluster)}: ${summarizeChanges(group)}\n\n`;
    for (const change of group) {
      const part = heading + formatMarkdownChange(change);
      if (length + part.length >= MAX_MARKDOWN_LENGTH) {
        omittedCount++;
        continue;
      }
      parts.push(part);
      length += part.length + 1;
      heading = '';
    }
  }
  if (omittedCount > 0)
    parts.push(`${formatCount(omittedCount, 'more object')} did not fit. \`schemacat render --base\` prints them all.`);
  return parts;
}

export function formatChanges(changes: RenderChanges, format: ChangeFormat): string {
  if (format === 'json') return `${JSON.stringify(changes, null, 2)}\n`;
  return (format === 'markdown' ? formatMarkdown(changes) : formatText(changes)).join('\n');
}
