/** Assignability and inference of types, with the semantics of cel-go's checker. */

import { UndecidedError } from './errors.ts';
import type { Type } from './types.ts';
import { DYN, getParameter, isDynamic, isSameType } from './types.ts';

/** Nested macros can double the size of a type or of the syntax tree at each level. */
const MAX_STEPS = 200_000;

const NON_NULLABLE = new Set(['bool', 'bytes', 'double', 'int', 'list', 'map', 'string', 'type', 'uint']);

function isAtLeastAsGeneral(a: Type, b: Type): boolean {
  if (isDynamic(a) || a.isVariable) return true;
  if (a.name !== b.name) return false;
  return a.name === 'type' || a.parameters.every((type, index) => isAtLeastAsGeneral(type, getParameter(b, index)));
}

export const selectMostGeneral = (a: Type, b: Type): Type => (isAtLeastAsGeneral(a, b) ? a : b);

/** Holds the bindings of the type variables of one expression. */
export class Unifier {
  readonly #bindings = new Map<Type, Type | undefined>();
  /** The previous binding of each variable that the current `unify` call has bound. */
  #undoLog: [Type, Type | undefined][] = [];
  #stepCount = 0;

  /** Returns true if each of `actual` is assignable to its counterpart in `expected`. Otherwise it binds nothing. */
  unify(actual: Type[], expected: Type[]): boolean {
    this.#undoLog = [];
    if (this.#unifyLists(actual, expected)) return true;
    for (const [variable, previous] of this.#undoLog.reverse()) this.#bindings.set(variable, previous);
    return false;
  }

  /** Substitutes the bound variables in `type`. If `isFinal`, the unbound ones become `dyn`. */
  resolve(type: Type, isFinal = false): Type {
    if (++this.#stepCount > MAX_STEPS) throw new UndecidedError();
    if (type.isVariable) {
      const bound = this.#bindings.get(type);
      if (bound) return this.resolve(bound, isFinal);
      return isFinal ? DYN : type;
    }
    if (type.parameters.length === 0) return type;
    return { ...type, parameters: type.parameters.map((parameter) => this.resolve(parameter, isFinal)) };
  }

  #unifyLists(a: Type[], b: Type[]): boolean {
    return a.length === b.length && a.every((type, index) => this.#unifyPair(type, b[index] ?? DYN));
  }

  #unifyPair(a: Type, b: Type): boolean {
    if (b.isVariable) {
      if (this.#bind(b, a)) return true;
      if (this.#bindings.get(b)) return false;
    }
    if (a.isVariable) return this.#bind(a, b);
    if (isDynamic(a) || isDynamic(b)) return true;
    if (a.name === 'null_type' || b.name === 'null_type') return !NON_NULLABLE.has(a.name) && !NON_NULLABLE.has(b.name);
    return a.name === b.name && (a.name === 'type' || this.#unifyLists(a.parameters, b.parameters));
  }

  /** Binds `variable` to `type`, or widens its current binding. Returns false if they conflict. */
  #bind(variable: Type, type: Type): boolean {
    const current = this.#bindings.get(variable);
    if (variable === type || (current && isSameType(type, current))) return true;
    if (current && !this.#unifyPair(type, current)) return false;
    const widened = current ? selectMostGeneral(type, current) : type;
    if (this.#occursIn(variable, widened)) return current !== undefined;
    this.#undoLog.push([variable, current]);
    this.#bindings.set(variable, widened);
    return true;
  }

  #occursIn(variable: Type, type: Type): boolean {
    const bound = this.#bindings.get(type);
    return type === variable || (bound ? [bound] : type.parameters).some((part) => this.#occursIn(variable, part));
  }
}
