/** Collects the values of a Flux HelmRelease from `valuesFrom` and `values`. */

import { asObject, getOwnProperty, getString } from '../../core/json.ts';
import { getValueByPath } from '../../core/pointer.ts';
import {
  deriveValue,
  type LocatedValue,
  parseEmbeddedYaml,
  selectField,
  selectItems,
} from '../../core/resource/origin.ts';
import { createPlaceholder, isPlaceholder } from '../../core/resource/placeholders.ts';
import { describeObject, type PartialReason, type Resource } from '../../core/resource/resource.ts';
import { decodeData, listScalars, selectDataField } from '../../core/resource/secrets.ts';
import { hasCiphertext } from '../../core/resource/sops.ts';
import { createFailure, RenderError, type RenderFailure } from '../errors.ts';
import { describeReference, type ObjectFinder, parseReference } from '../expander.ts';
import { type Assignment, applyAssignment, parseAssignments } from '../helm/set-values.ts';
import { mergeValues, setValue } from '../helm/values.ts';

export interface ReleaseValues {
  /** In ascending order of precedence. */
  layers: LocatedValue[];
  /** For helm's command line, so they have no Secret's value. */
  flags: string[];
  secrets: string[];
  partial: PartialReason[];
  failures: RenderFailure[];
}

/** An entry of `valuesFrom` that has a `targetPath`. */
interface TargetValue {
  entry: LocatedValue;
  /** The key of the ConfigMap or the Secret, decoded. */
  data: LocatedValue<string>;
  isSecret: boolean;
}

/** Flux reads only the first document. */
function parseValues(source: Resource, key: string, field: LocatedValue): LocatedValue[] {
  try {
    return parseEmbeddedYaml(field).slice(0, 1);
  } catch (error) {
    // The parser's message can quote part of a Secret's value.
    const reason = source.value.kind === 'Secret' ? '' : `: ${(error as Error).message}`;
    throw new RenderError('invalid', `the key ${key} of ${describeObject(source.value)} is not valid YAML${reason}`, {
      field,
    });
  }
}

/** Flux passes `targetPath=value` to the parser of `helm --set`, or of `--set-string` if the value is in quotes. */
function parseTargetValue({ entry, data: { value: text } }: TargetValue): Assignment[] {
  const { targetPath, literal } = asObject(entry.value);
  const isQuoted = /^(["'])(.*\1)?$/s.test(text);
  const unquoted = isQuoted ? text.replace(/^["']+|(?<!["'])["']+$/g, '') : text;
  const assignments = literal
    ? parseAssignments(`${targetPath}=`)?.map((assignment) => ({ ...assignment, value: text }))
    : parseAssignments(`${targetPath}=${unquoted}`, isQuoted);
  if (assignments) return assignments;
  throw new RenderError('invalid', `the value for the targetPath ${targetPath} is not in the syntax of helm --set`, {
    field: entry,
    remedy: 'set literal: true, or escape its commas and braces with a backslash',
  });
}

/** A `targetPath` is set last, so it overrides `spec.values` and each entry that has none. */
function addTargetValues(values: ReleaseValues, targets: TargetValue[]): void {
  const integers: Assignment[] = [];
  let merged = mergeValues(values.layers);
  for (const target of targets) {
    for (const assignment of parseTargetValue(target)) {
      const { path, value } = assignment;
      const assigned = applyAssignment(merged, assignment);
      if (!assigned) {
        const message = `the targetPath ${getString(target.entry.value, 'targetPath')} leads through a value of another type`;
        throw new RenderError('invalid', message, { field: target.entry });
      }
      merged = asObject(assigned);
      // A layer replaces a list as a whole, so it must repeat the other items.
      const listDepth = path.findIndex((step) => typeof step === 'number');
      const listPath = path.slice(0, listDepth < 0 ? undefined : listDepth);
      values.layers.push(deriveValue(setValue({}, listPath, getValueByPath(merged, listPath) ?? null), target.data));
      if (target.isSecret) values.secrets.push(...listScalars(value));
      else if (typeof value === 'number') integers.push(assignment);
    }
  }
  // In a values file each number is a float, which a template prints and compares differently.
  for (const { key, path, value } of integers)
    if (getValueByPath(merged, path) === value) values.flags.push(`--set=${key}=${value}`);
}

export function collectValues(release: Resource, finder: ObjectFinder): ReleaseValues {
  const secrets = [...(release.secrets ?? [])];
  const values: ReleaseValues = { layers: [], flags: [], secrets, partial: [], failures: [] };
  const targets: TargetValue[] = [];
  for (const entry of selectItems(release, 'spec', 'valuesFrom')) {
    const reference = parseReference(entry.value, release.value);
    const source = finder.findObject(reference);
    const key = getString(entry.value, 'valuesKey') ?? 'values.yaml';
    const { targetPath, optional } = asObject(entry.value);
    const text = source && getOwnProperty(decodeData(source.value), key);
    if (text === undefined && optional === true) continue;
    if (source && text === undefined)
      throw new RenderError('invalid', `${describeReference(reference)} has no key ${key}`, { field: entry });

    if (source && text !== undefined && !isPlaceholder(text) && !(targetPath && hasCiphertext(text))) {
      const data = { ...selectDataField(source, key), value: text };
      const layers = targetPath ? [] : parseValues(source, key, data);
      values.layers.push(...layers);
      secrets.push(...(source.secrets ?? []));
      if (reference.kind === 'Secret') secrets.push(text, ...layers.flatMap(({ value }) => listScalars(value)));
      const isSecret = reference.kind === 'Secret' || [source, release].some((object) => object.secrets !== undefined);
      if (targetPath) targets.push({ entry, data, isSecret });
      continue;
    }
    const message = `the values in ${describeReference(reference)} are ${source ? 'encrypted' : 'not in the repository'}`;
    const remedy = source ? 'validate a decrypted checkout' : 'add it to the repository, or pass it with --existing';
    values.failures.push(createFailure('missing-values', message, entry, remedy));
    if (targetPath) targets.push({ entry, data: deriveValue(createPlaceholder(key), entry), isSecret: false });
    else values.partial.push({ scope: 'values', message });
  }
  values.layers.push(selectField(release, 'spec', 'values'));
  addTargetValues(values, targets);
  return values;
}
