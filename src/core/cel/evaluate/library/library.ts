/** Types, functions and operators, keyed by cel-js signature. The namespaced function `a.b()` is named `a_b()`. */
export interface Library {
  types?: Record<string, new (...parts: never[]) => unknown>;
  functions: Record<string, (...operands: never[]) => unknown>;
  operators?: Library['functions'];
}

/** Base class of custom CEL types, such as Quantity. Two values are equal if `getIdentity` returns the same string. */
export abstract class LibraryValue {
  abstract getIdentity(): string;
}

/** `message` must not contain a manifest value, which may be a secret. */
export function throwEvaluationError(message: string): never {
  throw new Error(message);
}

/** Creates the comparison methods of `type`. `compare` returns a negative number, zero or a positive number. */
export function createComparisonMethods<T>(type: string, compare: (a: T, b: T) => number): Library['functions'] {
  return {
    [`${type}.compareTo(${type}): int`]: (a: T, b: T) => BigInt(Math.sign(compare(a, b))),
    [`${type}.isGreaterThan(${type}): bool`]: (a: T, b: T) => compare(a, b) > 0,
    [`${type}.isLessThan(${type}): bool`]: (a: T, b: T) => compare(a, b) < 0,
  };
}

/** Creates the operators `<`, `<=`, `>` and `>=` of `type` from such a `compare` function. */
export function createOrderingOperators<T>(type: string, compare: (a: T, b: T) => number): Library['functions'] {
  return {
    [`${type} < ${type}`]: (a: T, b: T) => compare(a, b) < 0,
    [`${type} <= ${type}`]: (a: T, b: T) => compare(a, b) <= 0,
    [`${type} > ${type}`]: (a: T, b: T) => compare(a, b) > 0,
    [`${type} >= ${type}`]: (a: T, b: T) => compare(a, b) >= 0,
  };
}

export function checkInt(value: bigint): bigint {
  return BigInt.asIntN(64, value) === value ? value : throwEvaluationError('integer overflow');
}
