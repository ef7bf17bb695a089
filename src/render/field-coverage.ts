/** Accounts for each field of a deployer's API, so that none that affects the output is silently ignored. */

import { isObject, isZero } from '../core/json.ts';
import { type LocatedValue, selectField, selectItems } from '../core/resource/origin.ts';
import { describeObject, markPartial, type PartialReason, type Resource } from '../core/resource/resource.ts';
import { createFailure } from './errors.ts';
import type { RenderResult } from './result.ts';

/** Each entry is a dotted path below `spec`, without list indexes. It covers all the fields below it. */
export interface FieldCoverage {
  /** Rendering applies them. */
  honored: readonly string[];
  /** They do not affect the objects that are deployed. */
  irrelevant: readonly string[];
  /** They affect the objects, and rendering does not apply them. A field that no list has is treated like these. */
  unsupported: readonly string[];
}

/** Splits a list of paths that are separated by white space. */
export const splitFieldPaths = (text: string): string[] => text.trim().split(/\s+/);

function* iterateUnsupportedFields(
  field: LocatedValue,
  name: string,
  coverage: FieldCoverage,
): Generator<[name: string, field: LocatedValue]> {
  const { honored, irrelevant } = coverage;
  if (isZero(field.value) || honored.includes(name) || irrelevant.includes(name)) return;
  const hasListedChild = name === '' || [...honored, ...irrelevant].some((path) => path.startsWith(`${name}.`));
  if (!hasListedChild) yield [name, field];
  else if (isObject(field.value)) {
    for (const key of Object.keys(field.value))
      yield* iterateUnsupportedFields(selectField(field, key), name ? `${name}.${key}` : key, coverage);
  } else for (const item of selectItems(field)) yield* iterateUnsupportedFields(item, name, coverage);
}

/**
 * Returns `result`, which was rendered from `object`. For each unsupported field that `object` sets, it has an
 * `unchecked` entry, and its resources are partial.
 */
export function markUnsupportedFields(result: RenderResult, object: Resource, coverage: FieldCoverage): RenderResult {
  if (result.resources.length === 0 && result.failures.length > 0) return result;
  const reasons: PartialReason[] = [];
  const failures = [...result.failures];
  for (const [name, field] of new Map(iterateUnsupportedFields(selectField(object, 'spec'), '', coverage))) {
    const message = `spec.${name} of ${describeObject(object.value)} is not applied`;
    const remedy = 'render it with its own tool, and pass the output to `schemacat validate -`';
    reasons.push({ scope: 'values', message });
    failures.push(createFailure('unsupported-field', message, field, remedy));
  }
  return { ...result, failures, resources: result.resources.map((resource) => markPartial(resource, reasons)) };
}
