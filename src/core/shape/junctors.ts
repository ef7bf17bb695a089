/**
 * Compiles `allOf`, `anyOf`, `oneOf` and `not`, which Kubernetes calls the logical junctors.
 *
 * A branch only validates: it declares no field and does not affect pruning. It applies to the object after pruning and
 * defaulting, so it cannot be copied verbatim. In `oneOf: [{ required: [a] }, { required: [b] }]`, if `a` has a default,
 * `a` is always present, and the result is "`b` is absent or null".
 *
 * In this module, `actual` is the shape of the value, and `branch` is the shape that it is validated against.
 */

import { evaluateCondition } from '../condition/evaluation.ts';
import { all, and, any, type Condition, every, exactlyOne, not, UNKNOWN } from '../condition/logic.ts';
import {
  guardByType,
  hasKeyCount,
  isEqualTo,
  isType,
  translateFieldCondition,
  translateItemCondition,
  translateMapValueCondition,
} from './observed.ts';
import {
  type Field,
  getFieldShape,
  getItemShape,
  getRequiredFields,
  getUndeclaredFieldShape,
  getZeroValue,
  isNullRetained,
  type Junctors,
  type Shape,
} from './shape.ts';

/** Conditions by branch and then by shape. An entry is `UNKNOWN` during its compilation, which breaks `$ref` cycles. */
type ConditionCache = Map<Shape, Map<Shape, Condition>>;

export function satisfiesJunctors(actual: Shape, junctors: Junctors, cache: ConditionCache = new Map()): Condition {
  const compileBranches = (branches: Field[]): Condition[] =>
    branches.map(({ shape }) => satisfiesBranch(actual, shape, cache));
  const { allOf, anyOf, oneOf, not: excluded } = junctors;
  return and(
    all(compileBranches(allOf)),
    anyOf.length === 0 || any(compileBranches(anyOf)),
    oneOf.length === 0 || exactlyOne(compileBranches(oneOf)),
    !excluded || not(satisfiesBranch(actual, excluded.shape, cache)),
  );
}

/** Returns true if a null that is not pruned is valid. The API server checks it only against `enum` and `type`. */
export function isRetainedNullValid(shape: Shape): boolean {
  const { enum: members, types, nullable, decoding } = shape;
  // A built-in kind retains no nulls: a null item decodes to the zero value.
  if (decoding === 'built-in') {
    const isListed = !members || members.includes(getZeroValue(shape));
    return (
      isListed &&
      getRequiredFields(shape).length === 0 &&
      evaluateCondition(shape.constraints, getZeroValue(shape)) !== false
    );
  }
  return decoding === 'typed' || (!members && (nullable || !types));
}

/** Returns true if a manifest may contain null for `shape`. `optional` is true if the API server would prune it. */
export function isNullAllowed(shape: Shape, optional: boolean): boolean {
  if (shape.decoding === 'typed' || isNullRetained(shape)) return isRetainedNullValid(shape);
  return optional || shape.default !== undefined;
}

function satisfiesBranch(actual: Shape, branch: Shape, cache: ConditionCache): Condition {
  const conditionsByShape = cache.getOrInsertComputed(branch, () => new Map());
  let condition = conditionsByShape.get(actual);
  if (condition === undefined) {
    conditionsByShape.set(actual, UNKNOWN);
    condition = and(
      !branch.types || any(branch.types.map((type) => isType(actual, type))),
      !branch.enum || any(branch.enum.map((value) => isEqualTo(actual, value))),
      branch.constraints,
      guardByType(actual, 'object', satisfiesAsObject(actual, branch, cache)),
      guardByType(actual, 'array', satisfiesAsArray(actual, branch, cache)),
      !branch.junctors || satisfiesJunctors(actual, branch.junctors, cache),
    );
    conditionsByShape.set(actual, condition);
  }
  return condition;
}

function satisfiesAsArray(actual: Shape, { items }: Shape, cache: ConditionCache): Condition {
  if (!items) return true;
  return every(
    'items',
    translateItemCondition(
      actual,
      satisfiesBranch(getItemShape(actual), items.shape, cache),
      isRetainedNullValid(items.shape),
    ),
  );
}

function satisfiesAsObject(actual: Shape, branch: Shape, cache: ConditionCache): Condition {
  const present = [...branch.required].map((name) =>
    translateFieldCondition(actual, name, true, { absent: false, null: true }),
  );
  const fields = [...branch.fields].map(([name, { shape }]) => {
    const child = getFieldShape(actual, name);
    const fallbacks = { absent: true, null: isRetainedNullValid(shape) };
    return !child || translateFieldCondition(actual, name, satisfiesBranch(child, shape, cache), fallbacks);
  });
  let undeclaredCondition: Condition = branch.values === undefined || branch.values === true || UNKNOWN;
  const values = getUndeclaredFieldShape(actual);
  if (typeof branch.values === 'object' && values && branch.fields.size + actual.fields.size === 0) {
    undeclaredCondition = translateMapValueCondition(
      values,
      satisfiesBranch(values, branch.values.shape, cache),
      isRetainedNullValid(branch.values.shape),
    );
  }
  return all([
    ...present,
    ...fields,
    undeclaredCondition,
    hasKeyCount(actual, branch.minProperties, branch.maxProperties),
  ]);
}
