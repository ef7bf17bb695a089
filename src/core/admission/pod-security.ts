/** Pod Security admission: the labels of a Namespace select the rules for its pods. */

import { type Field, matchFields } from '../cluster/fields.ts';
import type { FieldFinding } from '../finding.ts';
import { asList, asObject, getField, getOwnProperty, type Json, type JsonObject } from '../json.ts';
import { formatPath } from '../path.ts';
import { hasPlaceholder } from '../resource/placeholders.ts';
import type { Namespace } from './namespaces.ts';
import { POD_SECURITY_RULES, type PodSecurityRule } from './pod-security-rules.ts';

type Violation = Pick<FieldFinding, 'path' | 'message' | 'isMissingField'>;

/** If the release is unknown, a pod is accepted if this release or the newest accepts it. */
const OLDEST_RELEASE = 30;

export const getModeLabel = (mode: string): string => `pod-security.kubernetes.io/${mode}`;

function isActive(rule: PodSecurityRule, spec: Json, version: number): boolean {
  const { since = 0, until = Infinity, exemptsWindowsSince, exemptsUserNamespacesSince } = rule;
  const isExempt = (field: string, value: Json, firstVersion: number | undefined): boolean =>
    firstVersion !== undefined &&
    version >= firstVersion &&
    (getField(spec, field) === value || hasPlaceholder(getField(spec, field)));
  return (
    version >= since &&
    version <= until &&
    !isExempt('os.name', 'windows', exemptsWindowsSince) &&
    !isExempt('hostUsers', false, exemptsUserNamespacesSince)
  );
}

function checkRule(rule: PodSecurityRule, template: Field, spec: Field, version: number): Violation[] {
  const { scope, field, message } = rule;
  const containers = matchFields(spec, 'containers|initContainers|ephemeralContainers.*');
  const parents = { pod: [spec], container: containers, both: [spec, ...containers], annotations: [] }[scope];
  const annotations = matchFields(template, scope === 'annotations' ? 'metadata.annotations' : '-').flatMap(
    ({ path, value }) =>
      Object.entries(asObject(value))
        .filter(([key]) => new RegExp(field).test(key))
        .map(([key, annotation]) => ({ path: [...path, key], value: annotation ?? '' })),
  );
  const violations: Violation[] = [...annotations, ...parents.flatMap((parent) => matchFields(parent, field))]
    .filter(({ value }) => !rule.isAllowed(value, version) && !asList(value).some(hasPlaceholder))
    .map(({ path }) => ({ path, message }));
  // A placeholder may stand for an ancestor of the field.
  const steps = field.split('.');
  const mayHaveField = ({ value }: Field): boolean =>
    getField(value, field) !== undefined ||
    steps.some((_, index) => hasPlaceholder(getField(value, steps.slice(0, index).join('.'))));
  if (!rule.isRequired || (scope === 'both' && mayHaveField(spec))) return violations;
  const missing = containers.filter((container) => !mayHaveField(container));
  return violations.concat(
    missing.map(({ path }) => ({
      path: [...path, ...steps],
      message: scope === 'both' ? `${message}, here or in the pod's securityContext` : message,
      isMissingField: true,
    })),
  );
}

/** Returns the violations of the pod `template`, by formatted path. */
function findViolations(template: Field, level: string, version: number): Map<string, Violation> {
  const violations = matchFields(template, 'spec').flatMap((spec) =>
    POD_SECURITY_RULES.filter(
      (rule) => (rule.level === 'baseline' || level === 'restricted') && isActive(rule, spec.value, version),
    ).flatMap((rule) => checkRule(rule, template, spec, version)),
  );
  return new Map(violations.map((violation) => [formatPath(violation.path), violation]));
}

/** Returns the level of `mode` in `labels`, unless it is `privileged`, absent or invalid. */
export function getLevel(labels: JsonObject, mode: string): string | undefined {
  const level = getOwnProperty(labels, getModeLabel(mode));
  return level === 'baseline' || level === 'restricted' ? level : undefined;
}

/** Checks the pod `template` against the level of `mode` in `namespace`. `release` is the cluster's minor version. */
export function checkPodSecurity(
  template: Field,
  { name, labels, uncertainty }: Namespace,
  mode: 'enforce' | 'warn',
  release: number | undefined,
): FieldFinding<'admission'>[] {
  const level = getLevel(labels, mode);
  if (!level) return [];
  const versionLabel = String(labels[getModeLabel(`${mode}-version`)] ?? 'latest');
  const pinned = Number(/^v1\.(\d+)$/.exec(versionLabel)?.[1] ?? Infinity);
  const releases = release === undefined ? [OLDEST_RELEASE, Infinity] : [release];
  const [violations, ...others] = releases.map((each) => findViolations(template, level, Math.min(pinned, each)));
  const verb = mode === 'enforce' ? 'enforces' : 'warns of';
  return Array.from(violations ?? [])
    .filter(([path]) => others.every((other) => other.has(path)))
    .map(([, violation]) => ({
      ...violation,
      code: 'admission',
      policy: 'PodSecurity',
      message: `${violation.message}: namespace ${name} ${verb} Pod Security ${level}:${versionLabel}`,
      uncertainty: hasPlaceholder(versionLabel) ? 'that version is a variable with no value' : uncertainty,
    }));
}
