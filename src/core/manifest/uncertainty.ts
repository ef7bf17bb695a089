/** The only stage that turns a finding into a warning. */

import type { FieldFinding } from '../finding.ts';
import { isObject, type Json } from '../json.ts';
import { startsWithPath } from '../path.ts';
import { getValueByPath } from '../pointer.ts';
import { findPlaceholderPaths } from '../resource/placeholders.ts';
import type { PartialReason } from '../resource/resource.ts';

/** Returns true if `finding` may be due only to a field that `object` does not have. */
function isAboutMissingField({ code, path, source, isMissingField }: FieldFinding, object: Json): boolean {
  if (code === 'required' || isMissingField) return true;
  // Only a junctor or a property count rejects a mapping as a whole.
  if (code === 'value') return isObject(getValueByPath(object, path));
  const selectors = source?.rule.match(/(?<=\bself)(\.\??\w+\b(?!\())+/g) ?? [];
  return selectors.some(
    (selector) => getValueByPath(object, [...(source?.path ?? []), ...selector.split(/\.\??/).slice(1)]) === undefined,
  );
}

function canResolveFinding({ scope }: PartialReason, finding: FieldFinding, object: Json): boolean {
  const { code, path, source } = finding;
  if (code === 'missing-schema' || code === 'unusable-schema') return scope === 'anything';
  if (scope === 'placeholders') {
    // A junctor or a built-in rule on an ancestor may read the placeholder. For a CEL rule, `source` settles that.
    const canReadDescendants = !source && (code === 'rule' || code === 'value');
    return canReadDescendants && findPlaceholderPaths(object).some((descendant) => startsWithPath(descendant, path));
  }
  const value = getValueByPath(object, path);
  // kustomize consumes a directive such as `$patch`, a patch deletes a field with null, and Flux replaces `${NAME}`.
  const isUnprocessed =
    String(path.at(-1)).startsWith('$') ||
    (code !== 'unknown-field' && (value === null || (typeof value === 'string' && value.includes('${'))));
  if (scope === 'anything' || isUnprocessed || isAboutMissingField(finding, object)) return true;
  return scope === 'values' && code !== 'unknown-field' && code !== 'type';
}

/** Returns the reason that `finding` may not hold for the deployed form of `object`, or undefined if it is certain. */
export function findUncertainty(
  finding: FieldFinding,
  object: Json,
  reasons: readonly PartialReason[] = [],
): Pick<PartialReason, 'message'> | undefined {
  if (finding.uncertainty) return { message: finding.uncertainty };
  return reasons.find((reason) => canResolveFinding(reason, finding, object));
}
