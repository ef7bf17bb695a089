/** Estimates the worst-case cost of a typed expression, with the semantics of cel-go's estimator. */

import type { Operand } from './call-costs.ts';
import { estimateCall, LIST_CREATION_COST } from './call-costs.ts';
import type { CheckedNode } from './checker.ts';
import { splitColumns } from './checker.ts';
import type { EntrySizes, Size, SizePath } from './sizes.ts';
import { appendStep, clampToUint64, createFixedSize, getSizeAtPath, mergeSizes, UNKNOWN_SIZE } from './sizes.ts';
import { ACCUMULATOR } from './tree.ts';
import type { Type } from './types.ts';
import { getParameter } from './types.ts';

const MAP_CREATION_COST = 30;

/** The release from which an entry of a constructed list or map has its own size, and not that of `self`. */
const ENTRY_SIZES_RELEASE = 33;

/** What is known of the size of a node's or a variable's value. */
interface SizeFacts {
  path?: SizePath;
  size?: Size;
  entrySizes?: EntrySizes;
}

interface Estimate extends SizeFacts {
  node: CheckedNode;
  cost: number;
  /** The size of the variable that the node names. It applies only if `path` gives none. */
  variableSize?: Size;
}

type Scope = ReadonlyMap<string, SizeFacts>;

const isScalar = (type: Type): boolean =>
  type.name === 'optional' ? isScalar(getParameter(type)) : /^(bool|double|duration|u?int|timestamp)$/.test(type.name);

const sumCosts = (estimates: Estimate[]): number => estimates.reduce((total, { cost }) => total + cost, 0);

function getLiteralSize(value: unknown): Size {
  if (typeof value === 'string') return createFixedSize([...value].length);
  return createFixedSize(value instanceof Uint8Array ? value.length : 1);
}

/** The order in which paths are extended and sizes are read is significant; see `SizePath`. */
class Estimator {
  readonly #root: Type;
  readonly #release: number | undefined;

  constructor(root: Type, release: number | undefined) {
    this.#root = root;
    this.#release = release;
  }

  estimateNode(node: CheckedNode, scope: Scope): Estimate {
    const [first, second] = node.operands as [CheckedNode, CheckedNode];
    switch (node.kind) {
      case 'literal':
        return { node, cost: 0, size: getLiteralSize(node.value) };
      case 'identifier': {
        const { path, size, entrySizes } = scope.get(node.name) ?? { path: appendStep(undefined, node.name) };
        return { node, cost: 1, path, entrySizes, variableSize: size };
      }
      case 'select': {
        const { cost, path } = this.estimateNode(first, scope);
        const isStatic = first.type.name === 'map' || first.type.getField !== undefined;
        return { node, cost: cost + Number(isStatic), path: appendStep(path, node.name) };
      }
      case 'presence':
        return { node, cost: this.estimateNode(first, scope).cost };
      case 'optionalSelect':
        return { node, cost: this.estimateNode(first, scope).cost + 1 };
      case 'function':
      case 'method':
        return this.#estimateCall(node, scope);
      case 'list':
      case 'map':
        return this.#estimateCollection(node, scope);
      case 'bind': {
        const value = this.#estimateWithSize(first, scope);
        const result = this.#estimateWithSize(second, new Map(scope).set(node.name, value));
        // The server expands the binding to a comprehension over an empty list.
        return {
          node,
          cost: LIST_CREATION_COST + value.cost + result.cost,
          size: result.size,
          entrySizes: result.entrySizes,
        };
      }
      case 'comprehension':
        return this.#estimateComprehension(node, scope);
    }
  }

  #resolveSize(estimate: Estimate): Size | undefined {
    estimate.size ??=
      getSizeAtPath(this.#root, estimate.path) ??
      (isScalar(estimate.node.type) ? createFixedSize(1) : estimate.variableSize);
    return estimate.size;
  }

  #estimateWithSize(node: CheckedNode, scope: Scope): Estimate {
    const estimate = this.estimateNode(node, scope);
    this.#resolveSize(estimate);
    return estimate;
  }

  #estimateCall(node: CheckedNode, scope: Scope): Estimate {
    const receiverCount = Number(node.kind === 'method');
    const estimateAll = (nodes: CheckedNode[]): Estimate[] => nodes.map((each) => this.#estimateWithSize(each, scope));
    const argumentEstimates = estimateAll(node.operands.slice(receiverCount));
    const estimates = [...estimateAll(node.operands.slice(0, receiverCount)), ...argumentEstimates];
    const [first, second, third] = estimates as [Estimate, Estimate, Estimate];
    if (node.name === 'dyn') return { node, cost: first.cost + 1, size: first.size, entrySizes: first.entrySizes };
    const operands = estimates.map(
      ({ node: operand, path, size = UNKNOWN_SIZE, entrySizes }): Operand => ({
        node: operand,
        size,
        entrySizes,
        getMaxItemSize: () => (getSizeAtPath(this.#root, path, '@items') ?? UNKNOWN_SIZE).max,
      }),
    );
    const result: Estimate = { node, cost: 0 };
    let size: Size | undefined;
    for (const overload of node.overloads ?? []) {
      const call = estimateCall(overload, operands, this.#release);
      result.cost = Math.max(result.cost, call.cost);
      result.entrySizes = call.entrySizes ?? result.entrySizes;
      if (call.size) size = mergeSizes(size ?? call.size, call.size);
      const container = node.name === '[]' && overload.parameters[0]?.name;
      if (container === 'list' || container === 'map') {
        size = (this.#release ?? Infinity) < ENTRY_SIZES_RELEASE ? undefined : first.entrySizes?.value;
        result.path = appendStep(first.path, container === 'list' ? '@items' : '@values');
      }
      size ??= this.#resolveSize(result);
    }
    const operandCost = node.name === '?:' ? first.cost + Math.max(second.cost, third.cost) : sumCosts(estimates);
    return { ...result, cost: clampToUint64(result.cost + operandCost), size };
  }

  #estimateCollection(node: CheckedNode, scope: Scope): Estimate {
    const isList = node.kind === 'list';
    const columns = splitColumns(node).map((column) => column.map((entry) => this.#estimateWithSize(entry, scope)));
    const [key, value = key] = columns.map((column) =>
      column.length === 0 ? createFixedSize(0) : column.map(({ size }) => size ?? UNKNOWN_SIZE).reduce(mergeSizes),
    ) as [Size, Size?];
    return {
      node,
      cost: sumCosts(columns.flat()) + (isList ? LIST_CREATION_COST : MAP_CREATION_COST),
      size: createFixedSize(node.operands.length / columns.length),
      entrySizes: { isList, key: isList ? createFixedSize(1) : key, value },
    };
  }

  #estimateComprehension(node: CheckedNode, scope: Scope): Estimate {
    const [range, initial] = node.operands.slice(0, 2).map((operand) => this.estimateNode(operand, scope)) as [
      Estimate,
      Estimate,
    ];
    const { variables = [] } = node;
    const isList = range.entrySizes?.isList ?? range.node.type.name === 'list';
    const loopScope = new Map(scope).set(ACCUMULATOR, initial);
    for (const [index, variable] of variables.entries()) {
      const isValue = index === 1 || (isList && variables.length === 1);
      const step = (isList ? ['@indices', '@items'] : ['@keys', '@values'])[Number(isValue)] as string;
      loopScope.set(variable, {
        path: appendStep(range.path, step),
        size: range.entrySizes?.[isValue ? 'value' : 'key'],
      });
    }
    const [condition, step, result] = node.operands
      .slice(2)
      .map((operand) => this.estimateNode(operand, loopScope)) as [Estimate, Estimate, Estimate];
    const count = this.#resolveSize(range) ?? UNKNOWN_SIZE;
    const cost = clampToUint64(sumCosts([range, initial, result]) + count.max * sumCosts([condition, step]));
    if (initial.node.kind === 'literal') return { node, cost, size: initial.size };
    return { node, cost, size: count, entrySizes: step.entrySizes };
  }
}

/** Returns the maximum cost of `tree` on Kubernetes minor version `release`. `root` is the type of `self`. */
export const estimateCost = (tree: CheckedNode, root: Type, release: number | undefined): number =>
  new Estimator(root, release).estimateNode(tree, new Map()).cost;
