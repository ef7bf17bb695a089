/**
 * What a server-side apply rejects although a create accepts it. The server converts the manifest to a typed value
 * without pruning it first, so list keys must be unique, and a custom resource is validated with its nulls.
 */

import type { FieldFinding } from '../finding.ts';
import { asList, asObject, getField, isObject, type Json, type JsonObject } from '../json.ts';
import { flattenLinkedPath, type LinkedPath } from '../path.ts';
import { findDuplicates } from '../server/lists.ts';
import { ANY_SHAPE, getFieldShape, getItemShape, type Shape } from '../shape/shape.ts';

/** `checkServerSideApply`, bound to the shape of one kind. */
export type ServerSideCheck = (object: JsonObject, isNormalized: boolean) => FieldFinding[];

/** The lists of ObjectMeta that the server merges, with their keys. */
const METADATA_LIST_KEYS = { finalizers: [], ownerReferences: ['uid'] };

const rejectsNull = ({ decoding, decodedEarly, types, nullable, default: defaultValue }: Shape): boolean =>
  decoding === 'pruned' && !decodedEarly && types !== undefined && !nullable && defaultValue === undefined;

/** `isNormalized`: the deployer first converts a built-in kind to its Go type, which has no null. */
export function checkServerSideApply(rootShape: Shape, object: JsonObject, isNormalized: boolean): FieldFinding[] {
  const findings: FieldFinding[] = [];
  const report = (path: LinkedPath, message: string): void =>
    void findings.push({ path: flattenLinkedPath(path), code: 'apply', message });

  function checkKeys(list: Shape, items: Json[], keys: readonly string[], parent: LinkedPath | undefined): void {
    const getKeyEntry = (item: Json, key: string): [string, Json] => {
      const value = asObject(item)[key];
      const isUnset = value === undefined || (isNormalized && (value === null || value === ''));
      return [key, isUnset ? (getFieldShape(getItemShape(list), key)?.default ?? '') : value];
    };
    const identities = items.map((item, step) => {
      if (item === null && !isNormalized)
        report({ parent, step }, 'server-side apply rejects a null item in this list');
      return keys.length > 0 ? Object.fromEntries(keys.map((key) => getKeyEntry(item, key))) : item;
    });
    // The identities already have their defaults.
    for (const { index, message } of findDuplicates(ANY_SHAPE, identities, keys))
      report({ parent, step: index }, `${message}, which server-side apply rejects`);
  }

  function visit(shape: Shape, value: Json, parent: LinkedPath | undefined): void {
    if (shape === ANY_SHAPE || shape.decodedEarly) return;
    if (Array.isArray(value)) {
      if (shape.listType === 'map' || shape.listType === 'set') checkKeys(shape, value, shape.listKeys, parent);
      for (const [step, item] of value.entries()) visit(getItemShape(shape), item, { parent, step });
    } else if (isObject(value)) {
      for (const [step, child] of Object.entries(value)) {
        const fieldShape = getFieldShape(shape, step);
        if (!fieldShape || child === undefined || (!parent && step === 'status')) continue;
        if (child !== null) visit(fieldShape, child, { parent, step });
        else if (rejectsNull(fieldShape))
          report({ parent, step }, 'server-side apply rejects null in a field that is not nullable; omit the field');
      }
    }
  }

  visit(rootShape, object, undefined);
  const parent = { parent: undefined, step: 'metadata' };
  for (const [step, keys] of Object.entries(METADATA_LIST_KEYS))
    checkKeys(ANY_SHAPE, asList(getField(object.metadata, step)), keys, { parent, step });
  if (asList(getField(object.metadata, 'managedFields')).length > 0)
    report({ parent, step: 'managedFields' }, 'must be absent in a server-side apply');
  return findings;
}
