/**
 * Lowers an expression in the Kubernetes dialect of CEL to an equivalent one that cel-js can evaluate.
 *
 *   self.labels.all(k, v, v.matches('^a') || k == self.x__dash__y)
 *
 * becomes (omitting the `_step()` call that charges each iteration)
 *
 *   _entries(self.labels).all(_entry, cel.bind(k, _entry[0], cel.bind(v, _entry[1],
 *     v._matches('^a') || _equals(k, self["x-y"]))))
 *
 * cel-js cannot override a registered function and has no two-variable comprehensions. Functions whose semantics differ
 * from cel-go's are therefore renamed, and missing macros are expanded into those that cel-js has.
 */

import { type Expression, flattenChain, getSourceText, unescapeFieldName, unwrapOptionalEntry } from '../syntax.ts';

type Call = Extract<Expression, { op: 'rcall' }>;

/** Receivers that name a function namespace, as in `sets.contains(a, b)`, unless a variable shadows them. */
const NAMESPACES = new Set(['format', 'ip', 'lists', 'optional', 'sets', 'strings']);

/** cel-js binds these names to its own types, which timestamps.ts and durations.ts replace. */
const TIME_TYPE_NAME = /^google\.protobuf\.(Timestamp|Duration)$/;

const emitBinding = (name: string, value: string, body: string): string => `cel.bind(${name}, ${value}, ${body})`;
const emitStepCharge = (body: string): string => emitBinding('_', '_step()', body);

class Lowering {
  private readonly overriddenFunctions: ReadonlySet<string>;
  private readonly getFieldName: (identifier: string) => string;
  private readonly variables: string[] = [];

  constructor(overriddenFunctions: ReadonlySet<string>, isSchemaless: boolean) {
    this.getFieldName = isSchemaless ? String : unescapeFieldName;
    this.overriddenFunctions = overriddenFunctions;
  }

  readonly lowerNode = (node: Expression): string => {
    const { lowerNode } = this;
    switch (node.op) {
      case 'id':
        return node.args;
      case 'value': {
        const source = node.input.slice(node.range.start, node.range.end);
        // cel-js truncates a non-ASCII character in a bytes literal to one byte.
        const escapeUtf8 = (letters: string): string => encodeURIComponent(letters).replaceAll('%', '\\x');
        return node.args instanceof Uint8Array ? source.replace(/[^\0-~]+/g, escapeUtf8) : source;
      }
      case 'list':
        return node.args.some(unwrapOptionalEntry)
          ? this.lowerOptionalList(node.args)
          : `[${node.args.map(lowerNode)}]`;
      case 'map': {
        // cel-js converts the keys of a map literal to strings.
        const keys = node.args.map(([key]) => lowerNode(unwrapOptionalEntry(key) ?? key));
        const values = node.args.map(([key, value]) =>
          unwrapOptionalEntry(key) ? lowerNode(value) : `optional.of(${lowerNode(value)})`,
        );
        return `_map([${keys}], [${values}])`;
      }
      case '.':
      case '.?': {
        const [, timeType] = TIME_TYPE_NAME.exec(getSourceText(node)) ?? [];
        if (timeType) return timeType === 'Timestamp' ? 'type(_timestamp(0))' : "type(_duration('0s'))";
        const name = this.getFieldName(node.args[1]);
        const key = `[${node.op === '.?' ? '?' : ''}${JSON.stringify(name)}]`;
        return lowerNode(node.args[0]) + (name === node.args[1] ? node.op + name : key);
      }
      case '[]':
      case '[?]':
        return `${lowerNode(node.args[0])}${node.op.slice(0, -1)}_key(${lowerNode(node.args[1])})]`;
      case '!_':
      case '-_':
        return `(${node.op[0]}${lowerNode(node.args)})`;
      case '?:':
        return `(${lowerNode(node.args[0])} ? dyn(${lowerNode(node.args[1])}) : dyn(${lowerNode(node.args[2])}))`;
      case '&&':
      case '||':
        return `(${flattenChain(node, node.op).map(lowerNode).join(node.op)})`;
      case '==':
      case '!=':
        return `(${node.op === '!=' ? '!' : ''}_equals(${node.args.map(lowerNode)}))`;
      case 'in':
        return `_in(${node.args.map(lowerNode)})`;
      case '+':
        return emitBinding('_left', lowerNode(node.args[0]), `_added(_left, _left + ${lowerNode(node.args[1])})`);
      case 'call':
        return this.lowerCall(...node.args);
      case 'rcall':
        return this.lowerMacro(node) ?? this.lowerMethodCall(node);
      default:
        return `(${lowerNode(node.args[0])} ${node.op} ${lowerNode(node.args[1])})`;
    }
  };

  private lowerOptionalList(items: Expression[]): string {
    const optionals = items.map((item) => {
      const entry = unwrapOptionalEntry(item);
      return entry ? this.lowerNode(entry) : `optional.of(${this.lowerNode(item)})`;
    });
    return `[${optionals}].unwrapOpt()`;
  }

  private lowerCall(name: string, operands: Expression[]): string {
    const [field] = operands;
    if (name === 'has' && field?.op === '.')
      return `_has(${this.lowerNode(field.args[0])}, ${JSON.stringify(this.getFieldName(field.args[1]))})`;
    return `${this.overriddenFunctions.has(name) ? '_' : ''}${name}(${operands.map(this.lowerNode)})`;
  }

  private lowerMethodCall({ args: [name, receiver, operands] }: Call): string {
    const isNamespace =
      receiver.op === 'id' && NAMESPACES.has(receiver.args) && !this.variables.includes(receiver.args);
    if (isNamespace) return this.lowerCall(`${receiver.args}_${name}`, operands);
    const call = `(${this.lowerNode(receiver)}).${this.lowerCall(name, operands)}`;
    // cel-js cannot select a field from `value()` of an optional of unknown type.
    return name === 'value' ? `dyn(${call})` : call;
  }

  private lowerMacro({ args: [name, receiver, operands] }: Call): string | undefined {
    const hasTwoVariables =
      /^transform/.test(name) || (/^(all|exists|exists_one|existsOne)$/.test(name) && operands.length === 3);
    if (!hasTwoVariables && !/^(all|exists|exists_one|existsOne|filter|map|sortBy|optMap|optFlatMap)$/.test(name))
      return undefined;
    const variableCount = hasTwoVariables ? 2 : 1;
    const names = operands.slice(0, variableCount).flatMap((operand) => (operand.op === 'id' ? operand.args : []));
    if (names.length < variableCount || operands.length === variableCount) return undefined;
    const range = `dyn(${this.lowerNode(receiver)})`;
    this.variables.push(...names);
    const bodies = operands.slice(variableCount).map(this.lowerNode);
    this.variables.length -= variableCount;

    const [first = '', second = ''] = names;
    const loop = name === 'existsOne' ? 'exists_one' : name;
    if (hasTwoVariables) {
      const emitLoopBody = (body: string): string =>
        emitStepCharge(emitBinding(first, '_entry[0]', emitBinding(second, '_entry[1]', body)));
      if (!name.startsWith('transform')) return `_entries(${range}).${loop}(_entry, ${bodies.map(emitLoopBody)})`;
      if (name === 'transformMap') bodies.push(`_map([${first}], [optional.of(${bodies.pop()})])`);
      return `${name === 'transformList' ? '' : '_merged'}(_entries(${range}).map(_entry, ${bodies.map(emitLoopBody)}))`;
    }
    if (name === 'sortBy') return `_sortedPairs(${range}.map(${first}, ${emitStepCharge(`[${bodies}, ${first}]`)}))`;
    if (!name.startsWith('opt')) return `${range}.${loop}(${first}, ${bodies.map(emitStepCharge)})`;
    const mapped = emitBinding(
      first,
      'dyn(_optional.value())',
      name === 'optMap' ? `optional.of(${bodies})` : String(bodies),
    );
    return emitBinding('_optional', range, `_optional.hasValue() ? dyn(${mapped}) : dyn(optional.none())`);
  }
}

/** Returns the cel-js source for `tree`. Calls to `overriddenFunctions` get the prefix `_`. */
export const lowerExpression = (
  tree: Expression,
  overriddenFunctions: ReadonlySet<string>,
  isSchemaless = false,
): string => new Lowering(overriddenFunctions, isSchemaless).lowerNode(tree);
