/** The keywords that inspect the contents of a value, and therefore apply after pruning and defaulting. */

import type { Condition } from '../condition/logic.ts';
import { any } from '../condition/logic.ts';
import { isTyped } from '../definition/structural.ts';
import { satisfiesJunctors } from './junctors.ts';
import { guardByType, hasKeyCount, isEqualTo, isOpaque } from './observed.ts';
import type { Shape } from './shape.ts';

/** Returns true if `shape.enum` can be emitted verbatim, because pruning and defaulting cannot affect the comparison. */
export function hasPlainEnum(shape: Shape): boolean {
  return isOpaque(shape) || (shape.enum ?? []).every((value) => typeof value !== 'object' || value === null);
}

/** Returns lazy conditions, because building one throws if it exceeds the size limit. */
export function getContentAssertions(shape: Shape): Partial<Record<'enum' | 'count' | 'junctors', () => Condition>> {
  const { junctors, enum: members, minProperties, maxProperties } = shape;
  const assertions: ReturnType<typeof getContentAssertions> = {};
  if (members && !hasPlainEnum(shape)) assertions.enum = () => any(members.map((value) => isEqualTo(shape, value)));
  if (minProperties > 0 || maxProperties < Infinity) {
    assertions.count = () => guardByType(shape, 'object', hasKeyCount(shape, minProperties, maxProperties));
  }
  // In OpenAPI, the branches of `anyOf` are complete types, which are validated as subschemas instead.
  if (junctors)
    assertions.junctors = () =>
      satisfiesJunctors(shape, isTyped(shape.decoding) ? { ...junctors, anyOf: [] } : junctors);
  return assertions;
}
