/** Traverses two definitions of one kind in parallel, and reports each change and whether it is breaking. */

import type { JsonType } from '../core/condition/keywords.ts';
import type { Definition } from '../core/definition/definition.ts';
import { toStructural } from '../core/definition/dialects.ts';
import { isUncheckedReference } from '../core/definition/openapi/server-rules.ts';
import type { StructuralSchema } from '../core/definition/structural.ts';
import { isTyped, resolveNode } from '../core/definition/structural.ts';
import { getProperties } from '../core/definition/subschemas.ts';
import type { Json } from '../core/json.ts';
import { asList, asObject, compareStrings, getOwnProperty, isObject, toCanonicalJson } from '../core/json.ts';
import { LIMITS } from '../core/limits.ts';
import { parseResourceShape } from '../core/shape/definition.ts';
import { isNullAllowed, isRetainedNullValid } from '../core/shape/junctors.ts';
import type { Field, Shape } from '../core/shape/shape.ts';
import {
  ANY_SHAPE,
  canHaveType,
  FIELDLESS_SHAPE,
  getAppliedDefault,
  getFieldShape,
  getItemShape,
  getRequiredFields,
  getUndeclaredFieldShape,
  isNullRetained,
} from '../core/shape/shape.ts';
import type { SchemaNode } from './assertions.ts';
import { compareAssertions } from './assertions.ts';
import { type Change, type ChangeEffect, type ChangeType, createChange, type LocalChange } from './change.ts';
import { compareKeywords } from './keywords.ts';
import { compareServerRules } from './server-rules.ts';

/** A location in a definition. `source` is its node before `$ref` resolution. */
interface SchemaLocation {
  source: Json | undefined;
  shape: Shape;
  /** True if the API server would prune a null at this location. */
  optional: boolean;
}

/** Returns 0 if undeclared fields are pruned, 1 if only their nested keys are pruned, and 2 otherwise. */
function rankOpenness(shape: Shape): number {
  const undeclaredShape = getUndeclaredFieldShape(shape);
  return undeclaredShape === undefined ? 0 : undeclaredShape === FIELDLESS_SHAPE ? 1 : 2;
}

/** For a field missing from `properties`, `source` is its implicit type (as in `metadata`) or `additionalProperties`. */
function locateField({ node, shape }: SchemaNode, name: string): SchemaLocation | undefined {
  const child = getFieldShape(shape, name);
  const fallback = shape.fields.has(name) ? { type: child?.types && [...child.types] } : node.additionalProperties;
  return (
    child && {
      source: getOwnProperty(getProperties(node), name) ?? fallback,
      shape: child,
      optional: !getRequiredFields(shape).includes(name),
    }
  );
}

/** Serializes how `shape` handles missing and null values, which determines the input of an ancestor's assertions. */
const serializeDefaulting = (shape: Shape | undefined): string =>
  toCanonicalJson(shape ? [getAppliedDefault(shape) ?? null, isNullRetained(shape)] : [null, false]);

/** The changes that do not depend on whether the server validates a value. */
const STRUCTURAL_CHANGES: readonly ChangeType[] = ['field-added', 'field-removed', 'type'];

/** The result of comparing the descendants of a node. */
interface DescendantChanges {
  /** Each `path` is relative to the node. */
  changes: Change[];
  affectedFields: string[];
}

class Comparison {
  readonly changes: Change[] = [];
  private readonly before: StructuralSchema;
  private readonly after: StructuralSchema;
  private readonly byReferences = new Map<string, DescendantChanges>();

  constructor(before: StructuralSchema, after: StructuralSchema) {
    this.before = before;
    this.after = after;
  }

  /**
   * `isChecked` is false under a `status` subresource, which the API server checks only for unknown fields.
   * Returns the names of this and any nested fields whose value after pruning and defaulting may have changed.
   */
  compareLocations(
    oldLocation: SchemaLocation,
    newLocation: SchemaLocation,
    path: string,
    isChecked: boolean,
  ): string[] {
    const start = this.changes.length;
    const oldNode = { node: resolveNode(this.before, oldLocation.source), shape: oldLocation.shape };
    const newNode = { node: resolveNode(this.after, newLocation.source), shape: newLocation.shape };
    const checked = isChecked && newLocation.shape.presence !== 'discarded';
    const reportChange = (change: LocalChange, relativePath = ''): void =>
      void this.changes.push({
        path: path ? path + relativePath : relativePath.slice(1),
        ...change,
        breaking: change.breaking && checked,
      });

    const changes = [...compareKeywords(oldNode.node, newNode.node, newLocation.shape.decoding)];
    for (const change of changes) reportChange(change);
    if (oldLocation.shape.presence === 'discarded' && checked) {
      reportChange(createChange('constraint', 'stricter', 'no longer a subresource, so it is now checked'));
    }
    const staysOptional = newLocation.optional || !oldLocation.optional;
    if (
      staysOptional &&
      !changes.some(({ breaking }) => breaking) &&
      isNullAllowed(oldLocation.shape, oldLocation.optional) &&
      !isNullAllowed(newLocation.shape, newLocation.optional)
    ) {
      reportChange(createChange('constraint', 'stricter', 'no longer accepts null'));
    }

    const references = [oldLocation, newLocation].map(({ source }) => asObject(source).$ref);
    const compare = (): string[] => this.compareDescendants(oldNode, newNode, path, checked);
    const affectedFields = references.every(Boolean)
      ? this.compareOnce(`${references} ${checked}`, path, compare)
      : compare();

    // The CEL type depends on `type` and `format`: a date string is a timestamp, and a number is not an int.
    const isRetyped =
      oldLocation.shape.format !== newLocation.shape.format || changes.some(({ type }) => type === 'type');
    if (
      isRetyped ||
      serializeDefaulting(oldLocation.shape) !== serializeDefaulting(newLocation.shape) ||
      oldLocation.shape.presence !== newLocation.shape.presence
    ) {
      affectedFields.push(path.slice(path.lastIndexOf('.') + 1));
    }
    for (const change of compareAssertions(oldNode, newNode, affectedFields)) reportChange(change);
    if (newLocation.shape.decoding === 'built-in')
      for (const [relativePath, change] of compareServerRules(oldNode, newNode)) reportChange(change, relativePath);

    // If the server starts or stops validating a type, one change stands for all the constraints within it.
    const isUnchecked = isUncheckedReference(newLocation.source);
    if (isUnchecked !== isUncheckedReference(oldLocation.source)) {
      for (const change of this.changes.splice(start))
        if (STRUCTURAL_CHANGES.includes(change.type)) this.changes.push(change);
      const message = `the values within it are ${isUnchecked ? 'no longer' : 'now'} validated`;
      reportChange(createChange('constraint', isUnchecked ? 'looser' : 'stricter', message));
    }
    return affectedFields;
  }

  /** Runs `compare` for the first use of a pair of `$ref`s, and copies its changes to the `path` of each later use. */
  private compareOnce(key: string, path: string, compare: () => string[]): string[] {
    let result = this.byReferences.get(key);
    if (result) {
      if (this.changes.length < LIMITS.diffChanges)
        for (const change of result.changes) this.changes.push({ ...change, path: path + change.path });
    } else {
      // A recursive use finds this empty result.
      this.byReferences.set(key, { changes: [], affectedFields: [] });
      const start = this.changes.length;
      const affectedFields = [...new Set(compare())];
      const changes = this.changes.slice(start).map((change) => ({ ...change, path: change.path.slice(path.length) }));
      result = { changes, affectedFields };
      this.byReferences.set(key, result);
    }
    return [...result.affectedFields];
  }

  private compareDescendants(oldNode: SchemaNode, newNode: SchemaNode, path: string, isChecked: boolean): string[] {
    const canCompareAs = (type: JsonType): boolean =>
      !isChecked || (canHaveType(oldNode.shape, type) && canHaveType(newNode.shape, type));
    const affectedFields = canCompareAs('object') ? this.compareFields(oldNode, newNode, path, isChecked) : [];
    if (
      canCompareAs('array') &&
      (oldNode.shape.items || newNode.shape.items) &&
      !(oldNode.shape === FIELDLESS_SHAPE && newNode.shape === FIELDLESS_SHAPE)
    ) {
      const locateItems = ({ node, shape }: SchemaNode): SchemaLocation => ({
        source: node.items,
        shape: getItemShape(shape),
        optional: isRetainedNullValid(getItemShape(shape)),
      });
      affectedFields.push(...this.compareLocations(locateItems(oldNode), locateItems(newNode), `${path}[]`, isChecked));
    }
    for (const [index, branch] of isTyped(newNode.shape.decoding)
      ? (newNode.shape.junctors?.anyOf.entries() ?? [])
      : []) {
      const locateBranch = ({ node }: SchemaNode, { shape }: Field): SchemaLocation => ({
        source: asList(node.anyOf)[index],
        shape,
        optional: true,
      });
      const oldBranch = oldNode.shape.junctors?.anyOf[index];
      if (oldBranch)
        this.compareLocations(locateBranch(oldNode, oldBranch), locateBranch(newNode, branch), path, isChecked);
    }
    return affectedFields;
  }

  private compareFields(oldNode: SchemaNode, newNode: SchemaNode, path: string, isChecked: boolean): string[] {
    const affectedFields: string[] = [];
    const getFieldPath = (name: string): string => (path ? `${path}.${name}` : name);
    const [oldUndeclared, newUndeclared] = [
      getUndeclaredFieldShape(oldNode.shape),
      getUndeclaredFieldShape(newNode.shape),
    ];
    const isMap = [oldNode, newNode].some(({ node }) => isObject(node.additionalProperties));
    if (oldUndeclared && newUndeclared && isMap) {
      const locateValues = ({ node }: SchemaNode, shape: Shape): SchemaLocation => ({
        source: node.additionalProperties,
        shape,
        optional: true,
      });
      affectedFields.push(
        ...this.compareLocations(
          locateValues(oldNode, oldUndeclared),
          locateValues(newNode, newUndeclared),
          getFieldPath('*'),
          isChecked,
        ),
      );
    } else if (rankOpenness(oldNode.shape) !== rankOpenness(newNode.shape)) {
      const breaking = rankOpenness(newNode.shape) < rankOpenness(oldNode.shape);
      // Enabling pruning affects every object of the CRD, so that change is reported once, at the root.
      if (oldNode.shape.decoding === newNode.shape.decoding || oldNode.shape === ANY_SHAPE || path === '') {
        const message = `${breaking ? 'no longer' : 'now'} accepts undeclared fields`;
        this.changes.push({ path, ...createChange('constraint', breaking ? 'stricter' : 'looser', message) });
      }
    }

    const names = [oldNode, newNode].flatMap(({ shape }) => [...shape.fields.keys(), ...shape.required]);
    for (const name of [...new Set(names)].sort()) {
      const [oldLocation, newLocation] = [locateField(oldNode, name), locateField(newNode, name)];
      const [wasDeclared, isDeclared] = [oldNode.shape.fields.has(name), newNode.shape.fields.has(name)];
      const [wasRequired, isRequired] = [oldNode, newNode].map(({ shape }) => getRequiredFields(shape).includes(name));
      const reportChange = (type: ChangeType, effect: ChangeEffect, breaking: boolean, message: string): void =>
        void this.changes.push({ path: getFieldPath(name), ...createChange(type, effect, message, breaking) });
      const isNewlyRequired = Boolean(isRequired && !wasRequired && isChecked);
      if (isDeclared && !wasDeclared)
        reportChange('field-added', 'added', isNewlyRequired, isRequired ? 'required field added' : 'field added');
      else if (wasDeclared && !isDeclared)
        reportChange('field-removed', 'removed', !newLocation || isNewlyRequired, 'field removed');
      else if (wasRequired !== isRequired)
        reportChange(
          'required',
          isRequired ? 'stricter' : 'looser',
          isNewlyRequired,
          isRequired ? 'now required' : 'no longer required',
        );

      // Implicit fields, such as most of `metadata`, are identical on both sides.
      const isInSource = [oldNode, newNode].some(({ node }) => Object.hasOwn(getProperties(node), name));
      const isHeader = path === '' && (name === 'apiVersion' || name === 'kind');
      if (
        oldLocation &&
        newLocation &&
        newLocation.shape !== ANY_SHAPE &&
        !isHeader &&
        (isInSource || oldLocation.shape.presence !== newLocation.shape.presence)
      ) {
        affectedFields.push(...this.compareLocations(oldLocation, newLocation, getFieldPath(name), isChecked));
      } else if (
        serializeDefaulting(oldLocation?.shape) !== serializeDefaulting(newLocation?.shape) ||
        (oldLocation && newLocation?.shape === ANY_SHAPE && wasDeclared)
      ) {
        affectedFields.push(name);
      }
    }
    return affectedFields;
  }
}

/** Returns the changes between two definitions of one kind. A change in a shared type is listed at each path. */
export function compareDefinitions(previous: Definition, current: Definition): Change[] {
  const [before, after] = [toStructural(previous), toStructural(current)];
  const locateRoot = (definition: Definition, { root }: StructuralSchema): SchemaLocation => ({
    source: { ...root, type: 'object' },
    shape: parseResourceShape(definition, []).shape,
    optional: false,
  });
  const comparison = new Comparison(before, after);
  comparison.compareLocations(locateRoot(previous, before), locateRoot(current, after), '', true);
  if (previous.scope && current.scope && previous.scope !== current.scope) {
    comparison.changes.push({
      path: '',
      ...createChange('scope', 'changed', `scope changed to ${current.scope}`, true),
    });
  }
  return comparison.changes.sort((a, b) => compareStrings(a.path, b.path));
}
