/** The one path from a resource to its entries in the result, for standalone files and rendered output alike. */

import type { FieldFinding, Verdict, WarningCode } from '../finding.ts';
import { asObject, type JsonObject } from '../json.ts';
import { formatPath } from '../path.ts';
import { PatternLimitError } from '../pattern/matcher.ts';
import { type Location, locateField } from '../resource/locate.ts';
import { type LocatedValue, selectField } from '../resource/origin.ts';
import { formatPlaceholders } from '../resource/placeholders.ts';
import { describeObject, type Resource } from '../resource/resource.ts';
import { createSecretMasker, listSecretValues } from '../resource/secrets.ts';
import { compareLocations, type Finding, recordManifest, type ValidateResult } from './result.ts';
import { findUncertainty } from './uncertainty.ts';
import { getOutcome, type Outcome, type VerdictOptions } from './verdict.ts';

export interface ValidationContext extends VerdictOptions {
  /** Unknown fields and duplicate keys are findings. */
  strict: boolean;
  result: ValidateResult;
  /** The name of the root that deploys the resources, if one does. */
  root?: string;
  /** The name of the generated Application that deploys them, if one does. */
  application?: string;
  /** Returns the findings and warnings that follow from the other objects of the resource's cluster. */
  getClusterVerdict?(resource: Resource): Verdict | undefined;
  /** Returns the verdict of the admission policies of the resource's cluster. `findings` are those of its schema. */
  getAdmissionVerdict?(resource: Resource, findings: readonly FieldFinding[]): Promise<Verdict | undefined>;
  /** Returns true if the cluster has a variant of the CRD that accepts what `finding` rejects. */
  isAcceptedByCluster?(object: JsonObject, finding: FieldFinding): boolean;
}

/** What findings are reported on: a resource, or the values of a release. */
export interface Subject extends LocatedValue, Pick<Resource, 'partial' | 'secrets'> {
  /** Such as `Deployment/web`. */
  name: string;
}

/** A finding whose location is already known if it has `location`. */
type Entry<Code> = FieldFinding<Code> & { location?: Location };

/** Returns `text` with placeholders shown as variables, and with `secrets` masked. */
export const formatForReport = (text: string, secrets: readonly string[] | undefined): string =>
  formatPlaceholders(secrets ? createSecretMasker(secrets)(text) : text);

export function locateEntries<Code extends string>(
  subject: Subject,
  entries: Entry<Code>[],
  { root, application }: Pick<ValidationContext, 'root' | 'application'>,
): Finding<Code>[] {
  const { name, secrets = [] } = subject;
  const maskMessage = createSecretMasker([...secrets, ...listSecretValues(asObject(subject.value))]);
  const findings = entries.map(({ path, code, message, missingSchema, location, policy }): Finding<Code> => {
    const { via, ...position } =
      location ?? locateField(selectField(subject, ...path), message, code === 'unknown-field');
    return {
      ...position,
      resource: formatForReport(name, subject.secrets),
      path: formatForReport(formatPath(path), subject.secrets),
      code,
      message: formatPlaceholders(maskMessage(message) + (via ? ` (from ${via})` : '')),
      ...(missingSchema && { missingSchema }),
      ...(policy && { policy: formatForReport(policy, subject.secrets) }),
      ...(root !== undefined && { roots: [root] }),
      ...(application && { application: formatForReport(application, secrets) }),
    };
  });
  const distinct = new Map(findings.map((finding) => [`${finding.line} ${finding.path} ${finding.message}`, finding]));
  return [...distinct.values()].sort(compareLocations);
}

/** Locates `findings` and `warnings`, and adds them to the result. Returns the number of findings that are certain. */
export function reportFindings(
  subject: Subject,
  findings: Entry<FieldFinding['code']>[],
  warnings: Entry<WarningCode>[],
  context: Pick<ValidationContext, 'result' | 'root' | 'application'>,
): number {
  const { result } = context;
  const certain: typeof findings = [];
  const unconfirmed: typeof warnings = [];
  for (const finding of findings) {
    const reason = findUncertainty(finding, subject.value, subject.partial);
    const message = `${finding.message}; unconfirmed, because ${reason?.message}`;
    if (reason) unconfirmed.push({ ...finding, code: 'unconfirmed', message });
    else certain.push(finding);
  }
  for (const finding of locateEntries(subject, certain, context)) result.findings.push(finding);
  for (const warning of locateEntries(subject, [...warnings, ...unconfirmed], context)) result.warnings.push(warning);
  return certain.length;
}

/** In a file, a duplicate key is a finding. In a template's output it is a warning: Helm keeps the last value. */
function listDuplicateKeys({
  duplicateKeys = [],
  file,
}: Resource): Record<'findings' | 'warnings', Entry<'duplicate'>[]> {
  const entries = duplicateKeys.map(({ path, positions }): Entry<'duplicate'> => {
    const detail = positions ? `it is also on line ${positions.first.line}` : 'Helm keeps the last value';
    const location = positions && { file, ...positions.repeated };
    return { path, code: 'duplicate', message: `duplicate key: ${detail}`, location };
  });
  return {
    findings: entries.filter(({ location }) => location),
    warnings: entries.filter(({ location }) => !location),
  };
}

/** Validates `resource`, and adds its status, findings and warnings to `context.result`. */
export async function validateResource(resource: Resource, context: ValidationContext): Promise<void> {
  const { result, root, strict, isAcceptedByCluster } = context;
  const { file, value: object, secrets, omission, completionReason } = resource;
  let { partial } = resource;
  const name = describeObject(object);
  const outcome = await getOutcome(resource, context).catch((error: unknown): Outcome => {
    if (!(error instanceof PatternLimitError)) throw error;
    const { file, line } = locateField(resource);
    const message = `${file}:${line}: cannot check ${formatForReport(name, secrets)}: ${error.message}`;
    result.problems.push({ code: error.code, message, file, line });
    return { skipReason: error.message, isExpected: true };
  });
  const manifest = {
    file,
    resource: partial || secrets ? formatForReport(name, secrets) : name,
    ...(root && { root }),
  };

  const { skipReason, isExpected, schema, verdict } = outcome;
  if (isExpected) return recordManifest(result, { ...manifest, status: 'skipped', reason: skipReason });
  if (skipReason) {
    // Tracing a rendered object back to its line would parse its inputs, which a note does not justify.
    const line = resource.origin.type === 'document' ? `:${locateField(resource).line}` : '';
    result.notes.push(`${file}${line}: skipped ${manifest.resource || 'a document'}: ${skipReason}`);
  }

  let { findings = [], warnings = [] } = verdict ?? {};
  // The checks of a cluster need no schema, so they also apply to a resource that has none.
  const admissionVerdict = context.getAdmissionVerdict && (await context.getAdmissionVerdict(resource, findings));
  for (const added of [context.getClusterVerdict?.(resource), admissionVerdict])
    if (added) [findings, warnings] = [findings.concat(added.findings), warnings.concat(added.warnings)];
  if (isAcceptedByCluster) findings = findings.filter((finding) => !isAcceptedByCluster(object, finding));
  if (strict && verdict && resource.duplicateKeys) {
    const duplicates = listDuplicateKeys(resource);
    [findings, warnings] = [findings.concat(duplicates.findings), warnings.concat(duplicates.warnings)];
  }
  if (omission) {
    const { kustomization, isListed } = omission;
    const message = isListed
      ? `no root includes ${kustomization}, which lists this file; include that, or remove both`
      : `no root includes this file; list it in ${kustomization}, or remove it`;
    warnings = [{ path: [], code: 'not-deployed', message }, ...warnings];
  }
  if (completionReason && findings.length > 0)
    partial = [...(partial ?? []), { scope: 'missing-fields', message: completionReason }];
  const findingCount =
    findings.length + warnings.length > 0
      ? reportFindings({ ...resource, name, partial }, findings, warnings, context)
      : 0;
  const reason = skipReason ?? (partial && formatForReport(partial.map(({ message }) => message).join('; '), secrets));
  const status = findingCount > 0 ? 'invalid' : skipReason ? 'skipped' : partial ? 'partial' : 'valid';
  recordManifest(result, { ...manifest, status, ...(schema && { schema }), ...(reason && { reason }) });
}
