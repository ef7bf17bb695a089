/**
 * The values that a policy reads. Some are known only in the cluster. Reading one raises a CEL error, so `||`, `&&`,
 * `all` and `exists` still have a result where it does not depend on that value.
 */

import type { CelValue } from '../cel/evaluate/values.ts';
import type { Json, JsonObject } from '../json.ts';
import { flattenLinkedPath, type LinkedPath, type Path } from '../path.ts';
import { hasPlaceholder } from '../resource/placeholders.ts';

/** A field of a JSON object whose value is not known. `reason` completes "the policy depends on …". */
export class UnknownValue {
  [key: string]: Json | undefined;
  readonly reason: string;
  /** False if the field may also be absent. */
  readonly isPresent: boolean;

  constructor(reason: string, isPresent = true) {
    this.reason = reason;
    this.isPresent = isPresent;
  }
}

export const PLACEHOLDER_VALUE: UnknownValue = new UnknownValue(
  'a variable that has no value; give its ConfigMap or Secret with --existing',
);

export interface Reads {
  /** The reason of the first unknown value that was read. */
  unknownReason?: string;
  /** The last field that was read of the object under admission. */
  path?: Path;
}

/** The reads of the current evaluation, which is synchronous. */
let currentReads: { unknownReason?: string; path?: LinkedPath } = {};

/** Calls `evaluate`, and returns its result with what it read. */
export function trackReads<T>(evaluate: () => T): Reads & { result: T } {
  const outerReads = currentReads;
  currentReads = {};
  try {
    const result = evaluate();
    const { unknownReason, path } = currentReads;
    return { result, unknownReason, path: path && flattenLinkedPath(path) };
  } finally {
    currentReads = outerReads;
  }
}

export function throwUnknown(reason: string): never {
  currentReads.unknownReason ??= reason;
  throw new Error('unknown value');
}

export interface ConversionOptions {
  /** Record the paths of the fields that are read. */
  isTracked?: boolean;
  /** If set, each absent field outside `metadata` is this unknown value. */
  absentField?: UnknownValue;
}

/** A CEL map whose values are computed when they are first read. */
export class LazyMap extends Map<string, CelValue> {
  private readonly computeValue: (key: string) => CelValue;
  private readonly findUnknown: (key: string) => UnknownValue | undefined;
  private readonly computedValues = new Map<string, CelValue>();
  onRead: ((key: string) => void) | undefined;

  constructor(keys: string[], computeValue: LazyMap['computeValue'], findUnknown?: LazyMap['findUnknown']) {
    super(keys.map((key) => [key, null]));
    this.computeValue = computeValue;
    this.findUnknown = findUnknown ?? (() => undefined);
  }

  override has(key: string): boolean {
    this.onRead?.(key);
    const unknown = this.findUnknown(key);
    return unknown && !unknown.isPresent ? throwUnknown(unknown.reason) : super.has(key);
  }

  override get(key: string): CelValue {
    if (!this.has(key)) return undefined;
    const unknown = this.findUnknown(key);
    return unknown ? throwUnknown(unknown.reason) : this.computedValues.getOrInsertComputed(key, this.computeValue);
  }

  override [Symbol.iterator](): MapIterator<[string, CelValue]> {
    return this.keys().map((key): [string, CelValue] => [key, this.get(key)]) as MapIterator<[string, CelValue]>;
  }
}

// cel-js recognizes a map by its constructor.
LazyMap.prototype.constructor = Map;

/** cel-js reads list items and map keys directly, so a placeholder in one makes the whole collection unknown. */
function containsPlaceholder(value: Json | undefined): boolean {
  if (Array.isArray(value))
    return value.some((item) => hasPlaceholder(item) || (Array.isArray(item) && containsPlaceholder(item)));
  return typeof value === 'object' && value !== null ? Object.keys(value).some(hasPlaceholder) : hasPlaceholder(value);
}

function convertObject(object: JsonObject, options: ConversionOptions, path: LinkedPath | undefined): LazyMap {
  const isKey = (key: string): boolean => {
    const value = object[key];
    return value instanceof UnknownValue ? value.isPresent : value !== undefined;
  };
  const findUnknown = (key: string): UnknownValue | undefined => {
    const value = Object.hasOwn(object, key) ? object[key] : options.absentField;
    if (value instanceof UnknownValue) return value;
    return containsPlaceholder(value) ? PLACEHOLDER_VALUE : undefined;
  };
  const convertField = (step: string): CelValue =>
    toCelValue(object[step] ?? null, !path && step === 'metadata' ? { isTracked: options.isTracked } : options, {
      parent: path,
      step,
    });
  const map = new LazyMap(Object.keys(object).filter(isKey), convertField, findUnknown);
  if (options.isTracked)
    map.onRead = (step) => {
      currentReads.path = { parent: path, step: String(step) };
    };
  return map;
}

/** Converts `value` with no schema, as the API server does for a policy: an integral number is an int. */
export function toCelValue(value: Json, options: ConversionOptions = {}, path?: LinkedPath): CelValue {
  if (typeof value === 'number') return Number.isInteger(value) ? BigInt(value) : value;
  if (typeof value !== 'object' || value === null) return value;
  return Array.isArray(value)
    ? value.map((item, step) => toCelValue(item, options, { parent: path, step }))
    : convertObject(value, options, path);
}
