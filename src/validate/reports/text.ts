import type { Finding, ValidateResult } from '../../core/manifest/result.ts';
import type { Problem } from '../../core/problem.ts';
import { escapeControlCharacters, formatCount, formatTruncatedList } from '../../core/text.ts';

export type Level = 'error' | 'warning' | 'unchecked';

export interface ReportEntry {
  finding: Finding<string>;
  level: Level;
}

/** Returns the findings, the warnings and the `unchecked` entries of `result`, in that order. */
export function listEntries({ findings, warnings, unchecked }: ValidateResult): ReportEntry[] {
  return [
    ...findings.map((finding) => ({ finding, level: 'error' as const })),
    ...warnings.map((finding) => ({ finding, level: 'warning' as const })),
    ...unchecked.map((finding) => ({ finding, level: 'unchecked' as const })),
  ];
}

/** Returns an entry for each of `problems` that is in a file. One that concerns the whole file is at line 1. */
export function listProblemEntries(problems: Problem[]): ReportEntry[] {
  return problems.flatMap(({ code, message, file, line = 1, roots }): ReportEntry[] => {
    if (file === undefined) return [];
    const prefix = [`${file}:${line}: `, `${file}: `].find((candidate) => message.startsWith(candidate)) ?? '';
    const finding = { file, line, column: 1, resource: '', path: '', code, message: message.slice(prefix.length) };
    return [{ finding: { ...finding, ...(roots?.length && { roots }) }, level: 'error' }];
  });
}

/** Returns the resource of a finding, and what deploys it. */
export function describeSubject({ resource, roots, application }: Finding<string>): string {
  return [resource, application && `of Application/${application}`, roots && `in ${formatTruncatedList(roots, 3)}`]
    .filter(Boolean)
    .join(' ');
}

/** Returns the path, the message and the resource of a finding, without its location. */
export function describeFinding(finding: Finding<string>): string {
  const { path, message } = finding;
  const subject = describeSubject(finding);
  return escapeControlCharacters([path, message].filter(Boolean).join(': ') + (subject && ` (${subject})`));
}

export function formatEntry({ finding, level }: ReportEntry): string {
  const { file, line, column } = finding;
  return `${escapeControlCharacters(file)}:${line}:${column}: ${level === 'error' ? '' : `${level}: `}${describeFinding(finding)}`;
}

/** Returns the lines of `--verbose`: each root with its resources, the standalone resources, and the ignored files. */
export function formatInventory({ roots = [], resources = [], ignored = [] }: ValidateResult): string[] {
  const resourcesByRoot = Map.groupBy(resources, ({ root }) => root);
  const formatResources = (root: string | undefined): string[] =>
    (resourcesByRoot.get(root) ?? []).map(({ status, resource, file, schema, reason }) => {
      const details = [schema && `schema: ${schema}`, reason].filter(Boolean).join('; ');
      return `  ${status.padEnd(7)} ${resource || 'a document'} in ${file}${details && ` (${details})`}`;
    });
  return [
    ...roots.flatMap(({ name, files }) => [
      `root ${name}: read ${formatCount(files.length, 'file')}`,
      ...formatResources(name),
    ]),
    ...(resourcesByRoot.has(undefined) ? ['standalone files', ...formatResources(undefined)] : []),
    ...ignored.map(({ file, reason }) => `ignored ${file}: ${reason}`),
  ].map(escapeControlCharacters);
}
