/**
 * Decodes a manifest as the server does before validation: `pruning.Prune`, `objectmeta.Coerce` and
 * `defaulting.Default` in one traversal. If `mode` has a default and `colour` is undeclared:
 *
 *   { size: null, colour: red }   becomes   { mode: Slow }
 */

import type { FieldFinding } from '../finding.ts';
import type { Json, JsonObject } from '../json.ts';
import { isZero } from '../json.ts';
import type { LinkedPath } from '../path.ts';
import { flattenLinkedPath } from '../path.ts';
import type { Shape } from '../shape/shape.ts';
import {
  ANY_SHAPE,
  getAppliedDefault,
  getItemShape,
  getUndeclaredFieldShape,
  getZeroValue,
  isNullRetained,
} from '../shape/shape.ts';
import { suggestClosestName } from '../suggest.ts';
import { createTypeFinding, matchesType } from './value-type.ts';

/** The server appends five random characters to the first 58 of `generateName`. A fixed suffix represents them. */
const generateSampleName = (prefix: string): string => `${prefix.slice(0, 58)}xxxxx`;

const isGoType = (shape: Shape): boolean => shape.decodedEarly || shape.decoding === 'built-in';

/** Returns a message suffix: the sibling field that declares `name` (an indentation error), or the closest name. */
function suggestField(name: string, { fields }: Shape): string {
  const parent = [...fields].find(([, { shape }]) => shape.fields.has(name))?.[0];
  return parent ? `; does it belong under ${parent}?` : suggestClosestName(name, [...fields.keys()]);
}

const defaultedFieldsByShape = new WeakMap<Shape, [string, Shape][]>();

function getDefaultedFields(shape: Shape): [string, Shape][] {
  return defaultedFieldsByShape.getOrInsertComputed(shape, ({ fields }) =>
    [...fields].flatMap(([name, field]): [string, Shape][] =>
      field.hasNoDefault || getAppliedDefault(field.shape) === undefined ? [] : [[name, field.shape]],
    ),
  );
}

export class Decoder {
  /** Unknown fields, and type errors that fail Go's unmarshalling even inside a discarded status. */
  readonly findings: FieldFinding[] = [];
  private strict: boolean;
  private readonly isUpdate: boolean;
  private inDiscarded = false;

  constructor(strict: boolean, isUpdate = false) {
    this.strict = strict;
    this.isUpdate = isUpdate;
  }

  /** Returns `value` pruned and defaulted. Does not modify `value`. */
  decode(shape: Shape, value: Json, path: LinkedPath | undefined): Json {
    if (shape === ANY_SHAPE) return value;
    if (this.inDiscarded && shape.decodedEarly && value !== null && !matchesType(shape, value)) {
      this.findings.push(createTypeFinding(shape, value, path));
    }
    if (typeof value !== 'object' || value === null) return value;
    // The checker reports a type mismatch once, so its fields are not reported as unknown.
    if (!this.inDiscarded && !matchesType(shape, value)) return value;
    if (!Array.isArray(value)) return this.decodeObject(shape, value, path);
    const items = getItemShape(shape);
    return value.map((item, step) =>
      item === null ? (this.replaceNull(items, true) ?? null) : this.decode(items, item, { parent: path, step }),
    );
  }

  private decodeObject(shape: Shape, object: JsonObject, path: LinkedPath | undefined): JsonObject {
    // A null prototype allows fields named `__proto__` or `constructor`.
    const decoded: JsonObject = Object.create(null);
    const undeclared = getUndeclaredFieldShape(shape);
    for (const name in object) {
      const value = object[name] ?? null;
      const declared = shape.fields.get(name)?.shape;
      const child = declared ?? undeclared;
      const fieldPath = { parent: path, step: name };
      if (!child) {
        // `additionalProperties: false` rejects an undeclared key in non-strict mode too.
        if (this.strict || (shape.values === false && !this.inDiscarded)) {
          this.findings.push({
            path: flattenLinkedPath(fieldPath),
            code: 'unknown-field',
            message: `unknown field${suggestField(name, shape)}`,
          });
        }
      } else if (child.presence === 'discarded') {
        this.inDiscarded = true;
        this.decode(child, value, fieldPath);
        this.inDiscarded = false;
      } else if (value === null) {
        const replaced = this.replaceNull(child, !declared);
        if (replaced !== undefined) decoded[name] = replaced;
      } else if (!child.presence || !isZero(value) || !matchesType(child, value)) {
        decoded[name] = this.decode(child, value, fieldPath);
      }
    }
    for (const [name, child] of getDefaultedFields(shape)) {
      // A status is discarded on create but defaulted when read from storage, and an update retains that default.
      if (decoded[name] === undefined && (child.presence !== 'discarded' || this.isUpdate))
        decoded[name] = this.decodeDefault(child);
    }
    if (typeof decoded.generateName === 'string' && shape.fields.get('name')?.shape.presence === 'generated') {
      decoded.name ??= generateSampleName(decoded.generateName);
    }
    return decoded;
  }

  /** Returns the replacement for a null, or undefined to drop it. `isCollectionElement`: a list item or a map value. */
  private replaceNull(shape: Shape, isCollectionElement: boolean): Json | undefined {
    if (isNullRetained(shape) || shape.decoding === 'typed') return null;
    if (getAppliedDefault(shape) !== undefined) return this.decodeDefault(shape);
    return isCollectionElement && isGoType(shape) ? this.decode(shape, getZeroValue(shape), undefined) : undefined;
  }

  /** Returns the default of `shape` with nested defaults applied. Unknown fields in a default are not reported. */
  private decodeDefault(shape: Shape): Json {
    const { strict } = this;
    this.strict = false;
    const value = this.decode(shape, shape.default ?? null, undefined);
    this.strict = strict;
    return value;
  }
}
