/** Infers the type of each node of an expression, with the semantics of cel-go's checker. */

import { CompileError, UndecidedError } from './errors.ts';
import type { Overload } from './functions.ts';
import { getOverloads, NEWEST_RELEASE } from './functions.ts';
import type { Node } from './tree.ts';
import { ACCUMULATOR } from './tree.ts';
import type { Type } from './types.ts';
import { createType, createTypeVariable, DYN, formatType, getParameter, INT, isDynamic, isSameType } from './types.ts';
import { selectMostGeneral, Unifier } from './unifier.ts';

type Scope = ReadonlyMap<string, Type>;

export interface Environment {
  /** A name may be qualified, as `authorizer.requestResource` is. */
  variables: Scope;
  /** The Kubernetes minor version. If it is undefined, the functions of every release are available. */
  release?: number;
  /** True if the stored object has the same expression. Otherwise only the previous release's functions are available. */
  isStored?: boolean;
  /** True if the `cel.bind` macro is available. */
  hasBind?: boolean;
}

export interface CheckedNode extends Node {
  operands: CheckedNode[];
  type: Type;
  /** The overloads that a call may dispatch to. */
  overloads?: Overload[];
}

const TYPE_NAME =
  /^(bool|bytes|double|int|list|map|null_type|optional_type|string|type|uint|net\.(IP|CIDR)|(google\.protobuf|kubernetes)\.[A-Z]\w*)$/;

const MACRO_RELEASES = { 'two-variable': 32, sortBy: 34, 'cel.bind': 0 };

/** The release from which a field that is a reserved word, such as `namespace`, needs no `__` around it. */
const UNESCAPED_KEYWORDS_RELEASE = 31;

/** Returns `a.b.c` if `node` is a chain of selections on an identifier. */
function getQualifiedName({ kind, name, operands: [operand] }: Node): string | undefined {
  if (kind === 'identifier') return name;
  const prefix = kind === 'select' && operand && getQualifiedName(operand);
  return prefix ? `${prefix}.${name}` : undefined;
}

/** Returns the types of `overload`, result first, with a new variable for each type parameter. */
function instantiateOverload({ result, parameters }: Overload): [Type, ...Type[]] {
  const variables = new Map<string, Type>();
  const instantiate = (type: Type): Type =>
    type.name.length === 1
      ? variables.getOrInsertComputed(type.name, createTypeVariable)
      : createType(type.name, ...type.parameters.map(instantiate));
  return [instantiate(result), ...parameters.map(instantiate)];
}

class Checker {
  readonly #unifier = new Unifier();
  readonly #environment: Environment;
  /** The newest release whose additions are available. */
  readonly #libraryRelease: number;

  constructor(environment: Environment) {
    this.#environment = environment;
    this.#libraryRelease = (environment.release ?? Infinity) - (environment.isStored ? 0 : 1);
  }

  checkTree(tree: Node): CheckedNode {
    const root = this.#checkNode(tree, this.#environment.variables);
    const nodes = [root];
    for (const node of nodes) {
      node.type = this.#unifier.resolve(node.type, true);
      nodes.push(...node.operands);
    }
    return root;
  }

  #formatType = ({ type }: { type: Type }): string => formatType(this.#unifier.resolve(type, true));

  #requireRelease(since: number, feature: string, { source }: Node): void {
    if (since > this.#libraryRelease) throw new CompileError(`${feature} requires Kubernetes 1.${since + 1}`, source);
  }

  #checkNode(node: Node, scope: Scope): CheckedNode {
    const checked = this.#inferNode(node, scope);
    // Counts a step for every node, which bounds the expansion of macros that repeat their receiver.
    this.#unifier.resolve(DYN);
    if (node.macro === 'cel.bind' && !this.#environment.hasBind)
      throw new CompileError('the cel.bind macro is not available', node.source);
    if (node.macro) this.#requireRelease(MACRO_RELEASES[node.macro], `the ${node.macro} macro`, node);
    return checked;
  }

  #inferNode(node: Node, scope: Scope): CheckedNode {
    const { kind, name } = node;
    const [first, second] = node.operands as [Node, Node];
    const checkOperands = (operands = node.operands): CheckedNode[] =>
      operands.map((operand) => this.#checkNode(operand, scope));
    const identifier = getQualifiedName(node);
    const declared =
      identifier &&
      (scope.get(identifier) ?? (TYPE_NAME.test(identifier) && createType('type', createType(identifier))));
    if (declared) return { ...node, kind: 'identifier', name: identifier, operands: [], type: declared };
    switch (kind) {
      case 'literal':
        return { ...node, operands: [], type: createType(name) };
      case 'identifier':
        throw new CompileError(`the variable ${name} is not declared`, node.source);
      case 'select':
      case 'presence':
      case 'optionalSelect': {
        const operand = this.#checkNode(first, scope);
        const type = this.#selectField(node, this.#unifier.resolve(operand.type));
        return { ...node, operands: [operand], type: kind === 'presence' ? createType('bool') : type };
      }
      case 'function':
        return this.#resolveCall(node, checkOperands());
      case 'method': {
        const qualifiedName = `${getQualifiedName(first)}.${name}`;
        if (getOverloads(qualifiedName).length === 0) return this.#resolveCall(node, checkOperands());
        const call: Node = { ...node, kind: 'function', name: qualifiedName };
        return this.#resolveCall(call, checkOperands(node.operands.slice(1)));
      }
      case 'list':
      case 'map': {
        const operands = checkOperands();
        const types = splitColumns({ kind, operands }).map((entries) => this.#joinEntries(entries));
        return { ...node, operands, type: createType(kind, ...types) };
      }
      case 'bind': {
        const value = this.#checkNode(first, scope);
        const result = this.#checkNode(second, new Map(scope).set(name, value.type));
        return { ...node, operands: [value, result], type: this.#unifier.resolve(result.type) };
      }
      case 'comprehension':
        return this.#checkComprehension(node, scope);
    }
  }

  #selectField(node: Node, operandType: Type): Type {
    const { kind, name, source } = node;
    const isOptional = operandType.name === 'optional';
    const parent = isOptional ? getParameter(operandType) : operandType;
    let type: Type | undefined = DYN;
    if (parent.name === 'map') type = getParameter(parent, 1);
    else if (parent.getField) {
      type = parent.getField(name) ?? parent.getField(`__${name}__`);
      if (!type) throw new CompileError(`the field ${name} is not declared`, source);
      if (!parent.getField(name)) this.#requireRelease(UNESCAPED_KEYWORDS_RELEASE, `${name} for __${name}__`, node);
    } else if (parent.isVariable) this.#unifier.unify([DYN], [parent]);
    else if (!isDynamic(parent))
      throw new CompileError(`the type ${this.#formatType({ type: parent })} has no fields`, source);
    return isOptional || kind === 'optionalSelect' ? createType('optional', type) : type;
  }

  #resolveCall(node: Node, operands: CheckedNode[]): CheckedNode {
    const { kind, name, source } = node;
    const candidates = getOverloads(name);
    const operandTypes = operands.map(({ type }) => type);
    const overloads: Overload[] = [];
    let type: Type | undefined;
    for (const overload of candidates) {
      if (overload.isMethod !== (kind === 'method') || overload.parameters.length !== operands.length) continue;
      const [result, ...parameters] = instantiateOverload(overload);
      if (!this.#unifier.unify(operandTypes, parameters)) continue;
      overloads.push(overload);
      const resultType = this.#unifier.resolve(result);
      type = !type || isDynamic(type) || isSameType(type, resultType) ? (type ?? resultType) : DYN;
    }
    if (type) {
      this.#requireRelease(Math.min(...overloads.map(({ since }) => since)), name, node);
      return { ...node, operands, type, overloads };
    }
    // A newer release may have added the function or the overload.
    if ((this.#environment.release ?? 0) > NEWEST_RELEASE && /^\w/.test(name)) throw new UndecidedError();
    if (candidates.length === 0) throw new CompileError(`the function ${name} is not declared`, source);
    const names = operands.map(this.#formatType);
    const callee = kind === 'method' ? `${names.shift()}.${name}` : name;
    throw new CompileError(`${callee} has no overload for (${names.join(', ')})`, source);
  }

  /** Returns the common type of the items of a list, or of the keys or the values of a map. */
  #joinEntries(entries: CheckedNode[]): Type {
    let joined: Type | undefined;
    for (const entry of entries) {
      if (entry.isOptionalEntry && entry.type.name !== 'optional' && !isDynamic(entry.type))
        throw new CompileError(`an entry with ? must be optional, not ${this.#formatType(entry)}`, entry.source);
      const type = getEntryType(entry);
      if (!joined) joined = type;
      else joined = this.#unifier.unify([joined], [type]) ? selectMostGeneral(joined, type) : DYN;
    }
    return joined ?? createTypeVariable();
  }

  #checkComprehension(node: Node, scope: Scope): CheckedNode {
    const [range, initial] = node.operands.slice(0, 2).map((operand) => this.#checkNode(operand, scope)) as [
      CheckedNode,
      CheckedNode,
    ];
    const { variables = [] } = node;
    const rangeType = this.#unifier.resolve(range.type);
    if (rangeType.isVariable) this.#unifier.unify([DYN], [rangeType]);
    else if (!['list', 'map', 'dyn'].includes(rangeType.name))
      throw new CompileError(`a macro requires a list or a map, not ${this.#formatType(range)}`, range.source);
    const hasIndex = rangeType.name === 'list' && variables.length === 2;
    const variableTypes = hasIndex ? [INT, ...rangeType.parameters] : rangeType.parameters;
    const loopScope = new Map(scope).set(ACCUMULATOR, initial.type);
    for (const [index, variable] of variables.entries()) loopScope.set(variable, variableTypes[index] ?? DYN);
    const [condition, step, result] = node.operands.slice(2).map((operand) => this.#checkNode(operand, loopScope)) as [
      CheckedNode,
      CheckedNode,
      CheckedNode,
    ];
    this.#unifier.unify([initial.type], [step.type]);
    return { ...node, operands: [range, initial, condition, step, result], type: this.#unifier.resolve(result.type) };
  }
}

/** Returns the items of a list literal as one column, or the keys and the values of a map literal as two. */
export function splitColumns({ kind, operands }: Pick<CheckedNode, 'kind' | 'operands'>): CheckedNode[][] {
  return kind === 'list' ? [operands] : [0, 1].map((column) => operands.filter((_, index) => index % 2 === column));
}

export const getEntryType = ({ type, isOptionalEntry }: CheckedNode): Type =>
  isOptionalEntry ? getParameter(type) : type;

/** Returns `tree` with its types. Throws a `CompileError` for the first error. */
export const checkTypes = (tree: Node, environment: Environment): CheckedNode =>
  new Checker(environment).checkTree(tree);
