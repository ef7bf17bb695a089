import { isObject, type Json, toCanonicalJson } from '../json.ts';
import { resolveLocalRef } from '../pointer.ts';
import { DATA_KEYWORDS } from './write.ts';

/** Keywords whose keys are field names, which must not be taken for keywords. */
const FIELD_MAP_KEYWORDS = new Set(['properties', 'patternProperties', 'dependencies']);

const IGNORED_KEYWORDS = new Set(['description', 'definitions']);

/**
 * Returns true if two generated schemas are equal but for their descriptions. It follows each `$ref`, because
 * descriptions also determine which subschemas are shared.
 */
export function isEqualIgnoringDescriptions(leftRoot: Json, rightRoot: Json): boolean {
  const visitedPairs = new Map<Json | undefined, Set<Json | undefined>>();
  const resolveRef = (root: Json, value: Json | undefined): Json | undefined =>
    isObject(value) && typeof value.$ref === 'string' ? resolveLocalRef(root, value.$ref) : value;

  function isEqual(leftValue: Json | undefined, rightValue: Json | undefined, isFieldMap: boolean): boolean {
    const [left, right] = [resolveRef(leftRoot, leftValue), resolveRef(rightRoot, rightValue)];
    if (Array.isArray(left) && Array.isArray(right))
      return left.length === right.length && left.every((item, index) => isEqual(item, right[index], false));
    if (!isObject(left) || !isObject(right)) return left === right;
    // A pair that was reached before is either equal, or is being compared further up a cycle.
    const visited = visitedPairs.getOrInsert(left, new Set());
    if (visited.has(right)) return true;
    visited.add(right);
    return Object.keys({ ...left, ...right }).every((key) => {
      if (isFieldMap) return isEqual(left[key], right[key], false);
      if (DATA_KEYWORDS.has(key)) return toCanonicalJson(left[key]) === toCanonicalJson(right[key]);
      return IGNORED_KEYWORDS.has(key) || isEqual(left[key], right[key], FIELD_MAP_KEYWORDS.has(key));
    });
  }
  return isEqual(leftRoot, rightRoot, false);
}
