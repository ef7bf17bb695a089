/**
 * Evaluates the syntax tree of a rule symbolically.
 *
 * Each expression yields all its possible values, each guarded by a condition on the manifest (see value.ts).
 * For `self.mode == 'On' ? has(self.rate) : true`:
 *
 *   self.mode            the field if mode is set; otherwise an error
 *   self.mode == 'On'    true if mode is 'On'; false if it is set to another value
 *   the whole rule       true if mode is 'On' and rate is set, or mode is set and is not 'On'
 *
 * The schema tests the last condition. An unsupported expression yields `ANY_VALUE`, which the schema accepts.
 */

import { all, any, ConditionTooLargeError, hasUnknown } from '../../condition/logic.ts';
import { LIMITS } from '../../limits.ts';
import { type Expression, flattenChain, getSourceText, unwrapOptionalEntry } from '../syntax.ts';
import { compileCast, compileHas, compileIndex, compileSize, compileType, isTypeName, selectField } from './access.ts';
import { compileComprehension, MACROS, omitShadowedBindings, type Scope } from './comprehensions.ts';
import { callParsedValueMethod, callParser, compareWithZero, validateFormat } from './library.ts';
import {
  asCount,
  compileAddition,
  compileArithmetic,
  compileEquals,
  compileLessThan,
  compileMembership,
} from './operators.ts';
import { callStringFunction } from './strings.ts';
import {
  ANY_VALUE,
  type Atom,
  createBoolean,
  createConstant,
  createTotalBoolean,
  createValue,
  ERROR,
  getConstant,
  getTruth,
  isDefined,
  mapCases,
  mergeCases,
  NONE,
  restrictValue,
  type SymbolicValue,
  type Truth,
} from './value.ts';

/** Compiles `!x` by swapping the true and false conditions. Errors propagate. */
const negateTruth = ({ whenTrue, whenFalse }: Truth): SymbolicValue =>
  createBoolean({ whenTrue: whenFalse, whenFalse: whenTrue });

/** Calls `apply` on each case of `operand`. Errors propagate, and an undefined result becomes `ANY_VALUE`. */
function applyUnary(operand: SymbolicValue, apply: (atom: Atom) => SymbolicValue | undefined): SymbolicValue {
  return mapCases(operand, (atom) => (atom.kind === 'unknown' ? undefined : apply(atom)) ?? ANY_VALUE);
}

function applyBinary(
  left: SymbolicValue,
  right: SymbolicValue,
  apply: (a: Atom, b: Atom) => SymbolicValue | undefined,
): SymbolicValue {
  return mapCases(left, (a) => applyUnary(right, (b) => (a.kind === 'unknown' ? undefined : apply(a, b))));
}

function compileLiteral(node: Extract<Expression, { op: 'value' }>): SymbolicValue {
  const { args } = node;
  if (typeof args !== 'bigint' && (typeof args !== 'object' || args === null)) return createConstant(args);
  const number = args instanceof Uint8Array ? Number.NaN : Number(args.valueOf());
  return Number.isSafeInteger(number) ? createConstant(number) : ANY_VALUE;
}

function compileOperator(op: string, left: SymbolicValue, right: SymbolicValue): SymbolicValue {
  const apply = (operator: (a: Atom, b: Atom) => SymbolicValue | undefined): SymbolicValue =>
    applyBinary(left, right, operator);
  switch (op) {
    case '==':
      return apply(compileEquals);
    case '!=':
      return negateTruth(getTruth(apply(compileEquals)));
    case '<':
    case '<=':
      return apply((a, b) => compileLessThan(a, b, op === '<='));
    case '>':
    case '>=':
      return apply((a, b) => compileLessThan(b, a, op === '>='));
    case 'in':
      return mapCases(left, (needle) => applyUnary(right, (list) => compileMembership(needle, list)));
    default:
      return apply((a, b) => compileArithmetic(op, a, b));
  }
}

export class Compiler {
  /** The first subexpression that JSON Schema cannot express exactly. */
  firstInexactNode: Expression | undefined;
  private stepCount = 0;

  compileCondition(node: Expression, scope: Scope): Truth {
    return getTruth(this.compileExpression(node, scope));
  }

  private compileExpression(node: Expression, scope: Scope): SymbolicValue {
    // Nested loops over list literals take exponential time even if the result is small, so steps are limited too.
    if (++this.stepCount > LIMITS.ruleSteps) throw new ConditionTooLargeError();
    const value = this.compileNode(node, scope);
    if (value.some(({ when }) => hasUnknown(when))) this.firstInexactNode ??= node;
    return value;
  }

  private compileNode(node: Expression, scope: Scope): SymbolicValue {
    const compileOperand = (operand: Expression): SymbolicValue => this.compileExpression(operand, scope);
    switch (node.op) {
      case 'value':
        return compileLiteral(node);
      case 'id':
        return (
          scope.get(node.args) ?? (isTypeName(node.args) ? createValue({ kind: 'type', name: node.args }) : ANY_VALUE)
        );
      case 'list': {
        if (node.args.some(unwrapOptionalEntry)) return ANY_VALUE;
        const items = node.args.map(compileOperand);
        return createValue({ kind: 'list', items }, all(items.map(isDefined)));
      }
      case 'map': {
        if (node.args.some(([key]) => unwrapOptionalEntry(key))) return ANY_VALUE;
        const keys = node.args.map(([key]) => compileOperand(key));
        return createValue(
          { kind: 'map', keys },
          all([...keys, ...node.args.map(([, value]) => compileOperand(value))].map(isDefined)),
        );
      }
      case '.':
      case '.?':
        return applyUnary(compileOperand(node.args[0]), (atom) => selectField(atom, node.args[1], node.op === '.?'));
      case '[]':
      case '[?]': {
        // In `m.all(k, m[k] > 0)`, the loop has bound the text `m[k]` to the entry's value.
        const binding = scope.get(getSourceText(node));
        return (
          binding ??
          applyBinary(compileOperand(node.args[0]), compileOperand(node.args[1]), (a, b) =>
            compileIndex(a, b, node.op === '[?]'),
          )
        );
      }
      case '!_':
        return negateTruth(getTruth(compileOperand(node.args)));
      case '-_':
        return applyUnary(compileOperand(node.args), (atom) =>
          atom.kind === 'constant' && typeof atom.value === 'number' ? createConstant(0 - atom.value) : undefined,
        );
      case '&&':
      case '||': {
        // In CEL `false && error` is false and `true || error` is true, in either order.
        const operandTruths = flattenChain(node, node.op).map((operand) => this.compileCondition(operand, scope));
        const [whenTrue, whenFalse] = node.op === '&&' ? [all, any] : [any, all];
        return createBoolean({
          whenTrue: whenTrue(operandTruths.map((truth) => truth.whenTrue)),
          whenFalse: whenFalse(operandTruths.map((truth) => truth.whenFalse)),
        });
      }
      case '?:': {
        const { whenTrue, whenFalse } = this.compileCondition(node.args[0], scope);
        return mergeCases([
          whenTrue === false ? ERROR : restrictValue(whenTrue, compileOperand(node.args[1])),
          whenFalse === false ? ERROR : restrictValue(whenFalse, compileOperand(node.args[2])),
        ]);
      }
      case '+':
        return flattenChain(node, '+')
          .map((operand) => asCount(compileOperand(operand)))
          .reduce((total, next) => applyBinary(total, next, compileAddition));
      case 'call':
        return this.compileCall(node.args[0], node.args[1], scope);
      case 'rcall':
        return this.compileMethodCall(node, scope);
      default:
        return compileOperator(node.op, compileOperand(node.args[0]), compileOperand(node.args[1]));
    }
  }

  /** Compiles a function call, or a method call with its receiver as the first operand. */
  private compileCall(name: string, [first, ...rest]: Expression[], scope: Scope): SymbolicValue {
    if (!first) return ANY_VALUE;
    if (name === 'has' && first.op === '.') {
      return applyUnary(this.compileExpression(first.args[0], scope), (atom) => compileHas(atom, first.args[1]));
    }
    const operand = this.compileExpression(first, scope);
    if (name === 'dyn') return operand;
    if (/^quantity\( ?(['"])0\1 ?\)$/.test(rest.map(getSourceText).join()))
      return applyUnary(operand, (atom) => compareWithZero(name, atom));
    const otherOperands = rest.map((other) => this.compileExpression(other, scope));
    const constants = otherOperands.map(getConstant).filter((value) => value !== undefined);
    if (constants.length < otherOperands.length)
      return restrictValue(all([operand, ...otherOperands].map(isDefined)), ANY_VALUE);
    return applyUnary(operand, (atom) => {
      if (name === 'size') return compileSize(atom);
      if (name === 'type') return compileType(atom);
      const parsed =
        rest.length === 0
          ? (compileCast(name, atom) ?? callParser(name, atom) ?? callParsedValueMethod(name, atom))
          : undefined;
      return parsed ?? callStringFunction(name, atom, constants);
    });
  }

  private compileMethodCall(node: Extract<Expression, { op: 'rcall' }>, scope: Scope): SymbolicValue {
    const [name, receiver, operands] = node.args;
    const [first] = operands;
    const variables = operands.slice(0, -1).flatMap((operand) => (operand.op === 'id' ? operand.args : []));
    const body = operands.at(-1);
    const isNamespace = (candidate: Expression, namespace: string): boolean =>
      candidate.op === 'id' && candidate.args === namespace && !scope.has(namespace);

    if (isNamespace(receiver, 'optional') && name === 'none') return NONE;
    if (isNamespace(receiver, 'optional') && name === 'of' && first)
      return asOptional(this.compileExpression(first, scope));
    if (name === 'validate' && first && receiver.op === 'rcall' && isNamespace(receiver.args[1], 'format')) {
      return applyUnary(this.compileExpression(first, scope), (atom) => validateFormat(receiver.args[0], atom));
    }
    if (MACROS.has(name) && body && variables.length > 0 && (name !== 'map' || operands.length === 2)) {
      const compileExpression = (part: Expression, inner: Scope): SymbolicValue => this.compileExpression(part, inner);
      const loop = { macro: name, range: receiver, variables, body, scope, compileExpression };
      return applyUnary(this.compileExpression(receiver, scope), (atom) => compileComprehension(atom, loop));
    }
    if (!OPTIONAL_METHODS.has(name)) {
      // A macro such as `list.sortBy(x, x.name)` may never evaluate its operands, so their errors do not propagate.
      const isMacro = operands.length > 1 && first?.op === 'id';
      if (isMacro) return restrictValue(isDefined(this.compileExpression(receiver, scope)), ANY_VALUE);
      return this.compileCall(name, [receiver, ...operands], scope);
    }
    return mapCases(this.compileExpression(receiver, scope), (atom) => {
      if (atom.kind === 'unknown' && !atom.present) return ANY_VALUE;
      if (name === 'hasValue') return createTotalBoolean(atom.kind !== 'none');
      if (atom.kind === 'none')
        return name === 'value' ? ERROR : name.startsWith('or') && first ? this.compileExpression(first, scope) : NONE;
      const inner = createValue(atom.kind === 'subject' && name !== 'or' ? { ...atom, optional: false } : atom);
      if (!name.startsWith('opt') || !body) return inner;
      return asOptional(
        this.compileExpression(body, omitShadowedBindings(scope, variables).set(variables[0] ?? '', inner)),
      );
    });
  }
}

const OPTIONAL_METHODS = new Set(['hasValue', 'value', 'or', 'orValue', 'optMap', 'optFlatMap']);

function asOptional(value: SymbolicValue): SymbolicValue {
  return mapCases(value, (atom) => createValue(atom.kind === 'subject' ? { ...atom, optional: true } : atom));
}
