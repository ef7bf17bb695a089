/** Size ranges for cost estimation, and the paths by which they are looked up in a schema. */

import type { Type } from './types.ts';

export interface Size {
  min: number;
  max: number;
}

/** The sizes of the keys and of the values of a constructed list or map. */
export interface EntrySizes {
  isList: boolean;
  key: Size;
  value: Size;
}

/** The server computes with saturating 64-bit integers. It is finite, so that a product with 0 is 0. */
export const MAX_UINT64 = 2 ** 64;
export const UNKNOWN_SIZE: Size = { min: 0, max: MAX_UINT64 };

export const clampToUint64 = (value: number): number => Math.min(value, MAX_UINT64);
export const createFixedSize = (size: number): Size => ({ min: size, max: size });
export const createBoundedSize = (max: number): Size => ({ min: 0, max: clampToUint64(max) });
export const addSizes = (a: Size, b: Size): Size => ({ min: a.min + b.min, max: clampToUint64(a.max + b.max) });
export const mergeSizes = (a: Size, b: Size): Size => ({ min: Math.min(a.min, b.min), max: Math.max(a.max, b.max) });

export function mergeEntrySizes(a: EntrySizes | undefined, b: EntrySizes | undefined): EntrySizes | undefined {
  return a && b && { isList: a.isList, key: mergeSizes(a.key, b.key), value: mergeSizes(a.value, b.value) };
}

/**
 * A variable followed by field names, `@items`, `@keys` and `@values`. It models a Go slice: paths that extend the same
 * prefix share `buffer` while it has capacity, and overwrite each other's last step. The server's estimate depends on it.
 */
export interface SizePath {
  buffer: string[];
  length: number;
}

export function appendStep(path: SizePath | undefined, step: string): SizePath {
  const length = path?.length ?? 0;
  // The capacity is the next power of two.
  const isFull = (length & (length - 1)) === 0;
  const buffer = isFull ? (path?.buffer.slice(0, length) ?? []) : (path?.buffer ?? []);
  buffer[length] = step;
  return { buffer, length: length + 1 };
}

function getStepType(type: Type | undefined, step: string): Type | undefined {
  if (step === '@items' || step === '@values') return type?.parameters.at(-1);
  if (step === '@keys') return type?.parameters.at(-2);
  return type?.getField?.(step);
}

/** Returns the size at `path` followed by `steps`. Like the server, it takes the first step for `root` unread. */
export function getSizeAtPath(root: Type, path: SizePath | undefined, ...steps: string[]): Size | undefined {
  const type = path && [...path.buffer.slice(1, path.length), ...steps].reduce(getStepType, root);
  return type && createBoundedSize(type.maxSize ?? 0);
}
