/** Compiles an expression as the API server does before it stores one: parsing, type checking and literal validation. */

import { LIMITS } from '../../limits.ts';
import { memoizeByString } from '../../memo.ts';
import { parseRule, STRING_OR_COMMENT } from '../syntax.ts';
import type { CheckedNode, Environment } from './checker.ts';
import { checkTypes } from './checker.ts';
import { CompileError, UndecidedError } from './errors.ts';
import { checkLiterals } from './literals.ts';
import type { Node } from './tree.ts';
import { buildTree } from './tree.ts';
import { formatType } from './types.ts';

/** Neither property is set if the API server's verdict is unknown. */
export interface Compilation {
  tree?: CheckedNode;
  error?: string;
}

/** Valid CEL that cel-js cannot parse: message construction, backquoted fields, and some identifiers and separators. */
const UNSUPPORTED_SYNTAX = /\w(?<!\bin)\s*\{|`|\b(?:prototype|__proto__)\b|^\s*\.|[[{],|\f/;

/** Raw bytes, and a raw string that ends with a backslash, which cel-js cannot parse either. */
const UNSUPPORTED_LITERAL = /\bbr['"]|\br['"][^'"]*\\['"]/i;

/** Returns the tree of `expression`, or the parser's error message. */
const parseTree = memoizeByString((expression): Node | string => {
  if (expression.length > LIMITS.ruleLength) throw new UndecidedError();
  const parsed = parseRule(expression);
  if (typeof parsed !== 'string') return buildTree(parsed);
  if (
    parsed.startsWith('Exceeded') ||
    UNSUPPORTED_LITERAL.test(expression) ||
    UNSUPPORTED_SYNTAX.test(expression.replace(STRING_OR_COMMENT, ''))
  )
    throw new UndecidedError();
  return parsed;
});

/** `resultTypes` has the names of the types that `expression` may evaluate to. If it is omitted, any type is valid. */
export function compileExpression(expression: string, environment: Environment, resultTypes?: string[]): Compilation {
  try {
    const parsed = parseTree(expression);
    if (typeof parsed === 'string') return { error: `does not parse: ${parsed}` };
    const tree = checkTypes(parsed, environment);
    checkLiterals(tree, environment.release);
    if (!resultTypes || resultTypes.includes(tree.type.name)) return { tree };
    return { error: `must evaluate to ${resultTypes.join(' or ')}, not ${formatType(tree.type)}` };
  } catch (error) {
    if (error instanceof CompileError) return { error: `does not compile: ${error.message}` };
    // A long operator chain can overflow the stack.
    if (error instanceof UndecidedError || error instanceof RangeError) return {};
    throw error;
  }
}
