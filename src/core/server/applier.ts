/**
 * Simulates a server-side apply by the field manager that applied the old manifest. The result usually equals the new
 * manifest. The exception is a collection that becomes empty when the server removes the entries no longer listed:
 *
 *   old { ports: [{ number: 80 }] }   new { ports: [] }    a set or map list is removed, as if it were omitted
 *   old { probe: { port: 80 } }       new { probe: {} }    an object becomes null, which most schemas reject
 */

import type { FieldFinding } from '../finding.ts';
import type { Json, JsonObject } from '../json.ts';
import { getOwnProperty, isObject } from '../json.ts';
import type { LinkedPath } from '../path.ts';
import { flattenLinkedPath } from '../path.ts';
import type { Shape } from '../shape/shape.ts';
import { ANY_SHAPE, getAppliedDefault, getFieldShape, getItemShape, isUniqueList } from '../shape/shape.ts';
import { matchOldItems } from './lists.ts';

const EMPTIED_OBJECT_MESSAGE =
  'cannot change from a non-empty object to {}: server-side apply converts it to null. Omit the field instead';

export class Applier {
  readonly findings: FieldFinding[] = [];

  /** Returns the applied value, or undefined if the apply removes it. `value` and `old` are not yet decoded. */
  apply(shape: Shape, value: Json, old: Json | undefined, path: LinkedPath | undefined): Json | undefined {
    if (Array.isArray(value) && Array.isArray(old) && isUniqueList(shape)) {
      if (value.length === 0 && old.length > 0) return undefined;
      const correlatedOld = matchOldItems(shape, value, old);
      return value.map(
        (item, step) => this.apply(getItemShape(shape), item, correlatedOld[step], { parent: path, step }) ?? item,
      );
    }
    const isMerged =
      shape.decoding === 'pruned' && !shape.decodedEarly && shape.annotations?.['x-kubernetes-map-type'] !== 'atomic';
    if (!isObject(value) || !isObject(old) || !isMerged || shape.presence === 'discarded') return value;
    const names = Object.keys(value);
    if (names.length === 0) return this.applyEmptyObject(shape, old, path);
    const fields = names.flatMap((step) => {
      const fieldShape = getFieldShape(shape, step) ?? ANY_SHAPE;
      const applied = this.apply(fieldShape, value[step] ?? null, getOwnProperty(old, step), { parent: path, step });
      return applied === undefined ? [] : [[step, applied] as const];
    });
    return fields.length > 0 ? Object.fromEntries(fields) : undefined;
  }

  private applyEmptyObject(shape: Shape, old: JsonObject, path: LinkedPath | undefined): Json {
    // A defaulted field has no field manager, so the apply retains it and the object stays non-empty.
    const hasUnmanagedDefault = [...shape.fields].some(
      ([name, field]) => getOwnProperty(old, name) === undefined && getAppliedDefault(field.shape) !== undefined,
    );
    if (hasUnmanagedDefault || Object.keys(old).length === 0) return {};
    if (shape.nullable || shape.default !== undefined || !shape.types) return null;
    this.findings.push({ path: flattenLinkedPath(path), code: 'type', message: EMPTIED_OBJECT_MESSAGE });
    return {};
  }
}
