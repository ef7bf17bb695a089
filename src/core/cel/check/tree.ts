/** Converts a cel-js syntax tree to the tree that cel-go checks, in which macros are expanded. */

import type { Expression } from '../syntax.ts';
import { unwrapOptionalEntry } from '../syntax.ts';
import { CompileError } from './errors.ts';

export interface Node {
  /**
   * | kind | name | operands |
   * |---|---|---|
   * | `literal` | its type | |
   * | `identifier` | the identifier | |
   * | `select`, `presence` (`has`), `optionalSelect` | the field | the object |
   * | `function` | the function or operator | the arguments |
   * | `method` | the method | the receiver, then the arguments |
   * | `list`, `map` | | the items; or keys and values, alternating |
   * | `bind` | the variable | its value, the result |
   * | `comprehension` | | the range, the initial accumulator, the condition, the step, the result |
   */
  kind:
    | 'literal'
    | 'identifier'
    | 'select'
    | 'presence'
    | 'optionalSelect'
    | 'function'
    | 'method'
    | 'list'
    | 'map'
    | 'bind'
    | 'comprehension';
  name: string;
  operands: Node[];
  source: Expression;
  /** The value of a literal. */
  value?: unknown;
  /** The loop variables of a comprehension. */
  variables?: string[];
  /** Set for the `?item` of a list and the value of a map's `?key`. */
  isOptionalEntry?: true;
  /** The macro that this node is the expansion of, if only some environments have it. */
  macro?: 'cel.bind' | 'sortBy' | 'two-variable';
}

export const ACCUMULATOR = '@result';

const LITERAL_TYPES: Record<string, string> = { string: 'string', bigint: 'int', number: 'double', boolean: 'bool' };

function getLiteralTypeName(value: unknown): string {
  if (value === null) return 'null_type';
  return LITERAL_TYPES[typeof value] ?? (value instanceof Uint8Array ? 'bytes' : 'uint');
}

/** Returns constructors for nodes that are attributed to `source`. */
function createBuilder(source: Expression) {
  const create = (kind: Node['kind'], name: string, ...operands: Node[]): Node => ({ kind, name, operands, source });
  return {
    create,
    call: (name: string, ...operands: Node[]): Node => create('function', name, ...operands),
    createLiteral: (value: unknown): Node => ({ ...create('literal', getLiteralTypeName(value)), value }),
  };
}

/** For each comprehension macro, its numbers of loop variables by argument count. */
const VARIABLE_COUNTS = new Map<string, Record<number, number>>([
  ['all', { 2: 1, 3: 2 }],
  ['exists', { 2: 1, 3: 2 }],
  ['exists_one', { 2: 1, 3: 2 }],
  ['existsOne', { 3: 2 }],
  ['filter', { 2: 1 }],
  ['map', { 2: 1, 3: 1 }],
  ['transformList', { 3: 2, 4: 2 }],
  ['transformMap', { 3: 2, 4: 2 }],
  ['transformMapEntry', { 3: 2, 4: 2 }],
]);

function getVariableName(node: Node): string {
  if (node.kind !== 'identifier') throw new CompileError("a macro's variable must be an identifier", node.source);
  return node.name;
}

function expandComprehension({ name, operands, source }: Node, variableCount: number): Node {
  const { create, call, createLiteral } = createBuilder(source);
  const [range, firstVariable] = operands as [Node, Node];
  const variables = operands.slice(1, 1 + variableCount).map(getVariableName);
  if (variables[0] === variables[1]) throw new CompileError('the two loop variables must differ', source);
  const [body, filter] = operands.slice(1 + variableCount).reverse() as [Node, Node?];
  const accumulator = create('identifier', ACCUMULATOR);
  const createLoop = (initial: Node, step: Node, condition = createLiteral(true), result = accumulator): Node => ({
    ...create('comprehension', '', range, initial, condition, step, result),
    variables,
    macro: variableCount === 2 ? 'two-variable' : undefined,
  });
  const guardStep = (test: Node | undefined, step: Node): Node => (test ? call('?:', test, step, accumulator) : step);
  const appendItem = (item: Node): Node => call('+', accumulator, create('list', '', item));
  switch (name) {
    case 'all':
      return createLoop(createLiteral(true), call('&&', accumulator, body), call('@continue', accumulator));
    case 'exists':
      return createLoop(createLiteral(false), call('||', accumulator, body), call('@continue', call('!', accumulator)));
    case 'exists_one':
    case 'existsOne': {
      const one = createLiteral(1n);
      const step = guardStep(body, call('+', accumulator, one));
      return createLoop(createLiteral(0n), step, createLiteral(true), call('==', accumulator, one));
    }
    case 'filter':
      return createLoop(create('list', ''), guardStep(body, appendItem(firstVariable)));
    case 'transformMap':
      return createLoop(create('map', ''), guardStep(filter, call('@insert', accumulator, firstVariable, body)));
    case 'transformMapEntry':
      return createLoop(create('map', ''), guardStep(filter, call('@insert', accumulator, body)));
    default:
      return createLoop(create('list', ''), guardStep(filter, appendItem(body)));
  }
}

/** Returns the expansion of the method call `node`, or `node` if it is not a macro. */
function expandMethod(node: Node): Node {
  const { name, operands, source } = node;
  const variableCount = VARIABLE_COUNTS.get(name)?.[operands.length - 1];
  if (variableCount) return expandComprehension(node, variableCount);
  const { create, call } = createBuilder(source);
  const [receiver, variable, body, result] = operands as [Node, Node?, Node?, Node?];
  if (!variable || !body) return node;
  if (name === 'bind' && receiver.kind === 'identifier' && receiver.name === 'cel' && result && operands.length === 4)
    return { ...create('bind', getVariableName(variable), body, result), macro: 'cel.bind' };
  if (result) return node;
  if (name === 'sortBy') {
    const input = create('identifier', '@input');
    const keys = expandComprehension(create('method', 'map', input, variable, body), 1);
    return { ...create('bind', input.name, receiver, create('method', '@sortBy', input, keys)), macro: 'sortBy' };
  }
  if (name !== 'optMap' && name !== 'optFlatMap') return node;
  const mapped = create('bind', getVariableName(variable), create('method', 'value', receiver), body);
  const present = name === 'optMap' ? call('optional.of', mapped) : mapped;
  return call('?:', create('method', 'hasValue', receiver), present, call('optional.none'));
}

export function buildTree(source: Expression): Node {
  const { create, call, createLiteral } = createBuilder(source);
  switch (source.op) {
    case 'value':
      return createLiteral(source.args);
    case 'id':
      return create('identifier', source.args);
    case '.':
    case '.?':
      return create(source.op === '.' ? 'select' : 'optionalSelect', source.args[1], buildTree(source.args[0]));
    case 'list':
      return create('list', '', ...source.args.map((item) => buildEntry(unwrapOptionalEntry(item), item)));
    case 'map': {
      const entries = source.args.flatMap(([key, value]) => {
        const optionalKey = unwrapOptionalEntry(key);
        return [buildTree(optionalKey ?? key), buildEntry(optionalKey && value, value)];
      });
      return create('map', '', ...entries);
    }
    case 'call': {
      const [name, operands] = [source.args[0], source.args[1].map(buildTree)];
      const [selection] = operands;
      if (name !== 'has' || !selection || operands.length > 1) return call(name, ...operands);
      if (selection.kind !== 'select') throw new CompileError('the argument of has must select a field', source);
      return { ...selection, kind: 'presence' };
    }
    case 'rcall':
      return expandMethod(create('method', source.args[0], ...[source.args[1], ...source.args[2]].map(buildTree)));
    case '!_':
    case '-_': {
      // cel-go's parser cancels adjacent unary operators, and includes the sign in a numeric literal.
      const { op, args: operand, input, range } = source;
      const isAdjacent = !input.slice(range.start, operand.range.start).includes('(');
      if (isAdjacent && operand.op === op) return buildTree(operand.args as Expression);
      const value = isAdjacent && op === '-_' && operand.op === 'value' ? operand.args : undefined;
      if (typeof value === 'bigint' || typeof value === 'number') return createLiteral(-value);
      return call(op.charAt(0), buildTree(operand));
    }
    default:
      return call(source.op, ...source.args.map(buildTree));
  }
}

const buildEntry = (optional: Expression | undefined, plain: Expression): Node =>
  optional ? { ...buildTree(optional), isOptionalEntry: true } : buildTree(plain);

export const containsIdentifier = ({ kind, name, operands }: Node, identifier: string): boolean =>
  kind === 'identifier' ? name === identifier : operands.some((operand) => containsIdentifier(operand, identifier));
