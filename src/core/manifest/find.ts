/**
 * Distinguishes manifests from other YAML. A manifest with a damaged header must not be taken for other YAML, so a
 * misspelt header key counts, and so does being in a file or a list beside other manifests.
 */

import { distance } from 'fastest-levenshtein';
import { formatKeywordError } from '../error-messages.ts';
import type { FieldFinding } from '../finding.ts';
import { createMissingFieldFinding } from '../finding.ts';
import type { Json, JsonObject } from '../json.ts';
import { isObject } from '../json.ts';
import type { Path } from '../path.ts';
import { isEncrypted } from '../resource/sops.ts';
import type { Document } from '../yaml/documents.ts';
import type { ObjectAtPath } from '../yaml/objects.ts';
import { isList, listItems } from '../yaml/objects.ts';

/** Files that have an `apiVersion` and a `kind`, but are read by kustomize and never sent to a cluster. */
const KUSTOMIZE = /^kustomize\.config\.k8s\.io\//;

const BODY_KEYS = ['spec', 'data', 'stringData', 'items', 'rules', 'subjects'];

/** Returns the key of `object` that is `expectedKey`, or a likely typo of it. */
function findSimilarKey(object: JsonObject, expectedKey: string): string | undefined {
  if (Object.hasOwn(object, expectedKey)) return expectedKey;
  const isTypo = (key: string): boolean =>
    Math.abs(key.length - expectedKey.length) <= 2 &&
    (expectedKey === 'kind'
      ? [...key.toLowerCase()].sort().join('') === 'dikn'
      : distance(key.toLowerCase(), expectedKey.toLowerCase()) <= 2);
  return Object.keys(object).find(isTypo);
}

function isManifestLike(object: JsonObject, isTopLevel: boolean): boolean {
  const [apiVersion, kind, metadata] = ['apiVersion', 'kind', 'metadata'].map((expectedKey) => {
    const key = findSimilarKey(object, expectedKey);
    return key === undefined ? undefined : object[key];
  });
  const header = [apiVersion, kind].filter((value) => typeof value === 'string').length;
  const hasBody = BODY_KEYS.some((key) => key in object);
  // Below the top level, as in a chart's values, an object reference has a header, and a template has metadata and spec.
  if (!isTopLevel) return (header > 0 && isObject(metadata)) || (header === 2 && (hasBody || metadata !== undefined));
  return header === 2 || (header === 1 && (hasBody || metadata !== undefined)) || (isObject(metadata) && hasBody);
}

function* searchManifests(value: Json | undefined, path: Path, isListed: boolean): Generator<ObjectAtPath> {
  if (Array.isArray(value)) {
    const manifestsByItem = value.map((item, index) => [...searchManifests(item, [...path, index], false)]);
    const hasManifests = path.length === 0 && manifestsByItem.some((manifests) => manifests.length > 0);
    for (const [index, manifests] of manifestsByItem.entries()) {
      yield* hasManifests && manifests.length === 0 ? searchManifests(value[index], [...path, index], true) : manifests;
    }
  } else if (!isObject(value)) {
    if (isListed && value !== null) yield { object: {}, path };
  } else if (isList(value)) {
    for (const [index, item] of listItems(value).entries())
      yield* searchManifests(item, [...path, 'items', index], true);
  } else if (
    isListed ||
    isManifestLike(
      value,
      path.every((step) => typeof step === 'number'),
    )
  ) {
    yield { object: value, path };
  } else if (typeof value.kind !== 'string' && typeof value.apiVersion !== 'string') {
    for (const [key, member] of Object.entries(value)) yield* searchManifests(member, [...path, key], false);
  }
}

/** Returns the manifests in a document, including those with a damaged header. */
export function findManifests({ value }: Document): ObjectAtPath[] {
  // SOPS encrypts a whole document, lists included.
  if (isObject(value) && isEncrypted(value)) return [{ object: value, path: [] }];
  return [...searchManifests(value, [], false)].filter(({ object }) => !KUSTOMIZE.test(String(object.apiVersion)));
}

/** Returns true if a document with no manifest is an empty list, or a configuration of kustomize or Helm. */
export function isKnownNonManifest({ value }: Document, file: string): boolean {
  if (/(^|[\\/])(Chart|kustomization)\.ya?ml$/i.test(file)) return true;
  return isObject(value) && (isList(value) || KUSTOMIZE.test(String(value.apiVersion)));
}

/** Checks `apiVersion` and `kind`, without which no schema can be selected. */
export function checkHeader(object: JsonObject): FieldFinding[] {
  const invalidKeys = ['apiVersion', 'kind'].filter((key) => typeof object[key] !== 'string');
  if (invalidKeys.length === 2 && !invalidKeys.some((key) => findSimilarKey(object, key))) {
    return [
      {
        path: [],
        code: 'required',
        message: 'has no apiVersion and no kind; is a `---` or an indentation out of place?',
      },
    ];
  }
  return invalidKeys.map((key) => {
    const actualKey = findSimilarKey(object, key);
    if (actualKey === undefined || object[actualKey] === null) return createMissingFieldFinding([key]);
    if (actualKey === key)
      return {
        path: [key],
        code: 'type',
        message: formatKeywordError('type', { type: 'string' }, object[key] ?? null),
      };
    return { path: [actualKey], code: 'unknown-field', message: `unknown field; did you mean "${key}"?` };
  });
}
