/** The result of validation, and how the results of several files and roots are merged. */

import type { FindingCode, MissingSchema, UncheckedCode, WarningCode } from '../finding.ts';
import { compareStrings } from '../json.ts';
import type { Problem } from '../problem.ts';
import { formatCount } from '../text.ts';

export interface Finding<Code = FindingCode> {
  file: string;
  line: number;
  column: number;
  /** Such as `Deployment/web`. */
  resource: string;
  /** Such as `spec.ports[0].name`; empty for the manifest as a whole. */
  path: string;
  code: Code;
  message: string;
  /** The name of the admission policy that reports it, or `PodSecurity`. */
  policy?: string;
  /** The roots that deploy it, if it was found by rendering. */
  roots?: string[];
  /** The Application that deploys it, if an ApplicationSet generates that. Of several, the first. */
  application?: string;
  /** The releases that have it, if several were checked and not all do. */
  kubernetes?: string[];
  /** For `missing-schema`, unless Kubernetes has removed the API or does not have it yet. */
  missingSchema?: MissingSchema;
  /** Only with `sourceLines`, and only if the line cannot hold a Secret's value. */
  sourceLine?: string;
}

/** Something outside the repository that was not followed. `message` names the remedy. */
export type Unchecked = Finding<UncheckedCode>;

export interface CheckedManifest {
  file: string;
  /** Such as `Deployment/web`. */
  resource: string;
  /** The root that deploys it, if one does. */
  root?: string;
  /** `partial`: it has no finding, but its rendering was incomplete. */
  status: 'valid' | 'invalid' | 'skipped' | 'partial';
  /** The origin of its schema. */
  schema?: string;
  /** Why it is skipped or partial. */
  reason?: string;
}

export interface IgnoredFile {
  file: string;
  reason: string;
}

export interface RootSummary {
  name: string;
  /** The files of the repository that its rendering read. */
  files: string[];
}

export interface ValidateResult {
  /** True if there is no finding and no problem, and nothing that `failOnWarnings` or `failOnUnchecked` forbids. */
  valid: boolean;
  /** A manifest counts once for each root that deploys it. */
  counts: Record<CheckedManifest['status'], number>;
  /** Why the deployment would fail. */
  findings: Finding[];
  /** What the server would warn of, and what is probably wrong but cannot be confirmed. */
  warnings: Finding<WarningCode>[];
  /** What could not be read, rendered or fetched. */
  problems: Problem[];
  unchecked: Unchecked[];
  notes: string[];
  /** Only with `newOnly`: the entries that were left out, and the roots that were not rendered. */
  older?: Record<'findings' | 'warnings' | 'problems' | 'unchecked' | 'unchangedRoots', number>;
  /** Only with `listManifests`. */
  manifests?: CheckedManifest[];
  /** Only with `verbose`. */
  roots?: RootSummary[];
  /** Only with `verbose`. */
  resources?: CheckedManifest[];
  /** Only with `verbose`: the input files that were neither validated nor read by a root. */
  ignored?: IgnoredFile[];
}

/** With `listsManifests`, the result records each manifest and each ignored file. */
export const createResult = (listsManifests: boolean | undefined): ValidateResult => ({
  valid: false,
  counts: { valid: 0, invalid: 0, skipped: 0, partial: 0 },
  findings: [],
  warnings: [],
  problems: [],
  unchecked: [],
  notes: [],
  ...(listsManifests && { manifests: [], ignored: [] }),
});

export function recordManifest(result: ValidateResult, manifest: CheckedManifest): void {
  result.counts[manifest.status]++;
  result.manifests?.push(manifest);
}

export const compareLocations = (left: Finding<string>, right: Finding<string>): number =>
  compareStrings(left.file, right.file) || left.line - right.line || left.column - right.column;

/** Merges the entries that have one location and message, whichever roots and objects they were found in. */
export function mergeAcrossRoots<Code extends string>(entries: Finding<Code>[]): Finding<Code>[] {
  const groups = Map.groupBy(entries, ({ file, line, column, path, message }) =>
    JSON.stringify([file, line, column, path.replace(/\[\d+\]/g, ''), message]),
  );
  return Array.from(groups.values(), (group) => {
    const roots = [...new Set(group.flatMap((entry) => entry.roots ?? []))];
    return { ...(group[0] as Finding<Code>), ...(roots.length > 0 && { roots }) };
  }).sort(compareLocations);
}

/** Appends the counts and lists of `part` to `result`. */
export function appendResult(result: ValidateResult, part: ValidateResult): void {
  for (const status of ['valid', 'invalid', 'skipped', 'partial'] as const)
    result.counts[status] += part.counts[status];
  for (const key of ['findings', 'warnings', 'problems', 'unchecked', 'notes', 'manifests', 'ignored'] as const)
    for (const entry of part[key] ?? []) (result[key] as unknown[]).push(entry);
}

function formatEntryCounts(
  counts: Record<'findings' | 'warnings' | 'problems' | 'unchecked', number>,
  adjective = '',
): string[] {
  const { findings: finding, problems: problem, warnings: warning, unchecked } = counts;
  const entries = Object.entries({ finding, problem, warning }).filter(([, count]) => count > 0);
  return [
    ...entries.map(([noun, count]) => formatCount(count, adjective + noun)),
    ...(unchecked > 0 ? [`${unchecked} ${adjective}unchecked`] : []),
  ];
}

/** Such as `3 valid, 1 invalid, 0 skipped, 2 partial; 1 finding, 1 unchecked`. */
export function formatSummary({ counts, findings, problems, warnings, unchecked, older }: ValidateResult): string {
  const { valid, invalid, skipped, partial } = counts;
  const statuses = `${valid} valid, ${invalid} invalid, ${skipped} skipped${partial > 0 ? `, ${partial} partial` : ''}`;
  const entryCounts = formatEntryCounts({
    findings: findings.length,
    problems: problems.length,
    warnings: warnings.length,
    unchecked: unchecked.length,
  });
  const omitted = older ? formatEntryCounts(older, 'older ') : [];
  if (older?.unchangedRoots) omitted.push(formatCount(older.unchangedRoots, 'unchanged root'));
  return [statuses, entryCounts.join(', '), omitted.length > 0 && `${omitted.join(', ')} left out`]
    .filter(Boolean)
    .join('; ');
}
