/** The worst-case cost of one call, without its operands. Follows cel-go and k8s.io/apiserver/pkg/cel/library. */

import type { CheckedNode } from './checker.ts';
import type { Overload } from './functions.ts';
import type { EntrySizes, Size } from './sizes.ts';
import {
  addSizes,
  clampToUint64,
  createBoundedSize,
  createFixedSize,
  MAX_UINT64,
  mergeEntrySizes,
  mergeSizes,
  UNKNOWN_SIZE,
} from './sizes.ts';
import { getParameter } from './types.ts';

export interface Operand {
  node: CheckedNode;
  size: Size;
  entrySizes?: EntrySizes;
  /** Returns the maximum size of an item, if the operand is a list in the schema. */
  getMaxItemSize(): number;
}

export interface CallCost {
  cost: number;
  size?: Size;
  entrySizes?: EntrySizes;
}

export const LIST_CREATION_COST = 10;
const TRAVERSAL_FACTOR = 0.1;
const PATTERN_FACTOR = 0.25;
/** The cost factor of the longest pattern of a named format. */
const NAMED_FORMAT_FACTOR = 32;

/** The releases from which `matches(text, pattern)` costs as its method form, and more results have a known size. */
const GLOBAL_MATCHES_RELEASE = 37;
const BOUNDED_RESULTS_RELEASE = 38;

const scaleCost = (size: number, factor: number): number => clampToUint64(Math.ceil(size * factor));
const getTraversalCost = (size: number): number => scaleCost(size, TRAVERSAL_FACTOR);
const getMatchCost = (text: Size, pattern: Size): number =>
  getTraversalCost(text.max + 1) * scaleCost(pattern.max, PATTERN_FACTOR);
const isText = (typeName: string | undefined): boolean => typeName === 'string' || typeName === 'bytes';

function getIntegerLiteral(operand: Operand | undefined): number | undefined {
  const value = operand?.node.value;
  return typeof value === 'bigint' ? Number(value) : undefined;
}

function getReplacedSize(text: Size, search: Size, replacement: Size): Size {
  const getBound = (length: number, searchLength: number, replacementLength: number, isRetained: boolean): number => {
    if (searchLength === 0) return clampToUint64((length + 1) * replacementLength + length);
    return isRetained ? length : clampToUint64(Math.ceil(length / searchLength) * replacementLength);
  };
  return {
    min: getBound(text.min, search.max, replacement.min, search.max <= replacement.min),
    max: getBound(text.max, search.min, replacement.max, replacement.max <= search.min),
  };
}

function getEqualityCost(name: string, left: Operand, right: Operand): number {
  const typeName = name === '==' && left.node.type.name === right.node.type.name ? left.node.type.name : '';
  if (typeName === 'Format') return 7;
  if (typeName === 'URL') return right.size === UNKNOWN_SIZE ? 1 : getTraversalCost(right.size.max);
  if (/^(IP|CIDR|Quantity|Semver)$/.test(typeName)) return 1;
  return getTraversalCost(Math.min(left.size.max, right.size.max));
}

/** The cost of a function of cel-go's list extension, which allocates a list of `size` items. */
const estimateAllocation = (size: number, factor = 1): CallCost => ({
  cost: scaleCost(size, factor) + 1 + LIST_CREATION_COST,
  size: createBoundedSize(size),
});

/** `operands` starts with the receiver of a method. Without the Kubernetes minor version `release`, it is the lowest cost. */
export function estimateCall(
  { name, isMethod, parameters }: Overload,
  operands: Operand[],
  release?: number,
): CallCost {
  const [first, second, third] = operands as [Operand, Operand, Operand];
  const [firstType, secondType] = parameters.map((type) => type.name);
  const [size = UNKNOWN_SIZE, secondSize = UNKNOWN_SIZE] = operands.map((operand) => operand.size);
  const traversalCost = getTraversalCost(size.max);
  const hasBoundedResults = (release ?? Infinity) >= BOUNDED_RESULTS_RELEASE;
  const substringSizes = hasBoundedResults ? { isList: true, key: createFixedSize(1), value: size } : undefined;
  switch (name) {
    case '&&':
    case '||':
      return { cost: 0 };
    case '?:':
      return {
        cost: 0,
        size: mergeSizes(secondSize, third.size),
        entrySizes: mergeEntrySizes(second.entrySizes, third.entrySizes),
      };
    case '==':
    case '!=':
      return { cost: getEqualityCost(name, first, second) };
    case '<':
    case '<=':
    case '>':
    case '>=':
      return { cost: isText(firstType) ? getEqualityCost(name, first, second) : 1 };
    case '+': {
      if (firstType !== 'list' && !isText(firstType)) break;
      const sum = addSizes(size, secondSize);
      const entrySizes = mergeEntrySizes(first.entrySizes, second.entrySizes);
      return { cost: firstType === 'list' ? 1 : getTraversalCost(sum.max), size: sum, entrySizes };
    }
    case 'in':
      return { cost: secondType === 'list' ? secondSize.max : 1 };

    case 'bytes':
      if (firstType !== 'string') break;
      return { cost: traversalCost, size: { min: size.min, max: clampToUint64(size.max * 4) } };
    case 'string':
      if (firstType !== 'bytes') break;
      return { cost: traversalCost, size: { min: Math.floor(size.min / 4), max: size.max } };
    case 'strings.quote':
      return { cost: traversalCost, size: { min: size.min + 2, max: clampToUint64(size.max * 2 + 2) } };
    case 'startsWith':
    case 'endsWith':
      return { cost: getTraversalCost(secondSize.max) };
    case 'contains':
      return { cost: traversalCost * getTraversalCost(secondSize.max) };
    case 'matches':
      if (!isMethod && (release ?? 0) < GLOBAL_MATCHES_RELEASE) break;
      return { cost: getMatchCost(size, secondSize) };
    case 'find':
    case 'findAll':
      return { cost: getMatchCost(size, secondSize), size: createBoundedSize(size.max), entrySizes: substringSizes };
    case 'lowerAscii':
    case 'upperAscii':
    case 'substring':
    case 'trim':
    case 'url':
      return { cost: traversalCost, size };
    case 'replace':
      return { cost: scaleCost(size.max, 2 * TRAVERSAL_FACTOR), size: getReplacedSize(size, secondSize, third.size) };
    case 'split': {
      const limit = getIntegerLiteral(third) ?? size.max;
      const count = createBoundedSize(limit < 0 ? MAX_UINT64 : limit);
      return { cost: scaleCost(size.max, 2 * TRAVERSAL_FACTOR), size: count, entrySizes: substringSizes };
    }
    case 'join': {
      const itemsSize = first.node.type.name === 'list' ? size.max * first.getMaxItemSize() : 0;
      const joined = createBoundedSize(itemsSize + (second ? secondSize.max * Math.max(size.max - 1, 0) : 0));
      return { cost: getTraversalCost(joined.max), size: joined };
    }

    case 'isSorted':
    case 'sum':
    case 'min':
    case 'max':
    case 'indexOf':
    case 'lastIndexOf':
    case 'includes': {
      if (first.node.type.parameters.length === 0) return { cost: name === 'includes' ? size.max : traversalCost };
      const itemCost = isText(getParameter(first.node.type).name) ? getTraversalCost(first.getMaxItemSize()) : 0;
      return { cost: size.max * (1 + itemCost) };
    }
    case 'sets.contains':
    case 'sets.intersects':
      return { cost: size.max * secondSize.max + 1 };
    case 'sets.equivalent':
      return { cost: 2 * size.max * secondSize.max + 1 };
    case 'slice': {
      const count = Math.max(getIntegerLiteral(third) ?? size.max, 0) - Math.max(getIntegerLiteral(second) ?? 0, 0);
      return estimateAllocation(count < 0 ? MAX_UINT64 : count);
    }
    case 'lists.range':
      return estimateAllocation(Math.max(getIntegerLiteral(first) ?? MAX_UINT64, 0));
    case 'reverse':
      return estimateAllocation(size.max);
    case 'flatten':
      return estimateAllocation(size.max, second ? Math.max(getIntegerLiteral(second) ?? MAX_UINT64, 0) : 1);
    case 'distinct':
      return estimateAllocation(size.max ** 2, 2);
    case 'sort':
    case '@sortBy': {
      const hasTextKeys = isText(parameters.at(-1)?.parameters[0]?.name);
      return estimateAllocation((second ? secondSize : size).max ** 2, hasTextKeys ? 2 + TRAVERSAL_FACTOR : 2);
    }

    case 'format':
    case 'cidr':
    case 'isIP':
    case 'isCIDR':
    case 'quantity':
    case 'isQuantity':
    case 'semver':
    case 'isSemver':
      return { cost: traversalCost };
    case 'ip':
      return { cost: isMethod ? 1 : traversalCost };
    case 'ip.isCanonical':
      return { cost: scaleCost(size.max, 2 * TRAVERSAL_FACTOR) };
    case 'containsIP':
    case 'containsCIDR':
      return {
        cost: (name === 'containsIP' ? 4 : 7) + (secondType === 'string' ? getTraversalCost(secondSize.max) : 0),
      };
    case 'validate':
      return { cost: getTraversalCost(secondSize.max) * NAMED_FORMAT_FACTOR };
  }
  return { cost: 1, size: firstType === 'URL' && hasBoundedResults ? size : undefined };
}
