/** The `${VARIABLE}` expressions of Flux's envsubst package. They resemble those of bash, but are not the same. */

import { LIMITS } from '../../core/limits.ts';
import { compileRe2 } from '../../core/pattern/matcher.ts';
import { createPlaceholder, hasPlaceholder } from '../../core/resource/placeholders.ts';
import { translateGlob } from './go-glob.ts';

interface Expression {
  name: string;
  /** Empty for a plain `${NAME}`. */
  operator: string;
  operands: Node[];
}

type Node = string | Expression;

export interface VariableScope {
  /** Returns the value of a variable. If `hasDefault` is true, the expression tolerates a variable that is not set. */
  resolveVariable(name: string, hasDefault: boolean): string;
  /** Receives the result of each expression. */
  onResult?(name: string, result: string): void;
}

export class SubstitutionSyntaxError extends Error {
  /** The text from the start of the expression. */
  readonly expression: string;

  constructor(expression: string) {
    super('the expression is not valid');
    this.expression = expression;
  }
}

const NAME = /[\p{L}\p{Nd}_]+/uy;
const OPERATOR = /:[-=?+]|[=:]|##?|%%?|\/[/#%]?|[,^]{1,2}/y;
const DEFAULT_OPERATOR = /^(=|:[-=?+])$/;

/** The text of an operand ends at its delimiter, or at a nested expression. Only a replacement has escapes. */
const OPERAND = /(?:(?!\$\{)[^}])+/y;
const OFFSET_OPERAND = /(?:(?!\$\{)[^:}])+/y;
const SEARCH_OPERAND = /(?:\$\$|\\[\\/]|(?!\$\{)[^/])+/y;
const REPLACEMENT_OPERAND = /(?:\$\$|\\[\\/]|(?!\$\{)[^}])+/y;

/** Parses the expression that starts at `start` of `text`. Returns it with the offset of its end. */
function parseExpression(text: string, start: number, depth = 0): [Expression, number] {
  let offset = start + '${'.length;
  const throwSyntaxError = (): never => {
    throw new SubstitutionSyntaxError(text.slice(start));
  };
  const readToken = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = offset;
    const token = pattern.exec(text)?.[0];
    offset += token?.length ?? 0;
    return token;
  };
  const readOperand = (pattern = OPERAND): Node => {
    if (!text.startsWith('${', offset)) {
      const token = readToken(pattern) ?? throwSyntaxError();
      return pattern === OPERAND || pattern === OFFSET_OPERAND ? token : token.replace(/\$(\$)|\\([\\/])/g, '$1$2');
    }
    if (depth > LIMITS.nesting) throwSyntaxError();
    const [expression, end] = parseExpression(text, offset, depth + 1);
    offset = end;
    return expression;
  };

  const lengthOperator = readToken(/#/y);
  const name = readToken(NAME) ?? throwSyntaxError();
  const operator = lengthOperator ?? readToken(OPERATOR) ?? '';
  const operands: Node[] = [];
  if (DEFAULT_OPERATOR.test(operator)) {
    while (text[offset] !== '}') operands.push(readOperand());
  } else if (operator === ':') {
    operands.push(readOperand(OFFSET_OPERAND));
    if (readToken(/:+/y)) operands.push(readOperand());
  } else if (operator.startsWith('/')) {
    operands.push(readOperand(SEARCH_OPERAND));
    if (!readToken(/\/+/y)) throwSyntaxError();
    if (text[offset] !== '}') operands.push(readOperand(REPLACEMENT_OPERAND));
  } else if (/^[#%]/.test(operator) && !lengthOperator) operands.push(readOperand());
  if (!readToken(/\}/y)) throwSyntaxError();
  return [{ name, operator, operands }, offset];
}

const reverseText = (text: string): string => [...text].reverse().join('');

/** Removes the shortest or the longest prefix of `value` that `glob` matches, and that is not empty. */
function trimPrefix(value: string, glob: string, isLongest: boolean): string {
  const pattern = translateGlob(/^\*+$/.test(glob) ? '?*' : glob, isLongest ? '.*' : '.*?');
  if (!pattern) return value;
  const matcher = compileRe2(pattern).matcher(value);
  return matcher.lookingAt() ? value.slice(matcher.end()) : value;
}

/** Offsets count bytes. A negative one counts from the end. */
function sliceBytes(value: string, operands: string[]): string {
  if (!operands.every((operand) => /^[-+]?\d+$/.test(operand))) return value;
  const [start = 0, length] = operands.map(Number);
  return Buffer.from(value).subarray(start).subarray(0, length).toString();
}

function replaceText(value: string, operator: string, [search = '', replacement]: string[]): string {
  if (operator === '/') return value.replace(search, () => replacement ?? '');
  if (operator === '//') return value.replaceAll(search, () => replacement ?? '');
  if (replacement === undefined) return value;
  if (operator === '/#') return value.startsWith(search) ? replacement + value.slice(search.length) : value;
  return value.endsWith(search) ? value.slice(0, value.length - search.length) + replacement : value;
}

function applyOperator(value: string, operator: string, operands: string[]): string {
  const [operand] = operands;
  switch (operator) {
    case '^':
      return value.replace(/^./u, (character) => character.toUpperCase());
    case '^^':
      return value.toUpperCase();
    case ',':
      return value.replace(/^./u, (character) => character.toLowerCase());
    case ',,':
      return value.toLowerCase();
    case ':':
      return sliceBytes(value, operands);
    case '#':
    case '##':
      return operand === undefined ? String(Buffer.byteLength(value)) : trimPrefix(value, operand, operator === '##');
    case '%':
    case '%%':
      // Flux reverses the pattern too, so a character class in it does not match.
      return reverseText(trimPrefix(reverseText(value), reverseText(operand ?? ''), operator === '%%'));
    default:
      // Unlike in bash, `:+` and `:?` also give a default.
      return operator.startsWith('/') ? replaceText(value, operator, operands) : value || operands.join('');
  }
}

function evaluateNode(node: Node, scope: VariableScope): string {
  if (typeof node === 'string') return node;
  const { name, operator } = node;
  const operands = node.operands.map((operand) => evaluateNode(operand, scope));
  const hasDefault = DEFAULT_OPERATOR.test(operator);
  const value = scope.resolveVariable(name, hasDefault);
  const isUnknown = operator !== '' && !hasDefault && [value, ...operands].some(hasPlaceholder);
  const result = isUnknown ? createPlaceholder(name) : applyOperator(value, operator, operands);
  scope.onResult?.(name, result);
  return result;
}

/** Evaluates the expressions in `text`. `$$` gives `$`, and any other `$` is literal. Throws on a syntax error. */
export function expandVariables(text: string, scope: VariableScope): string {
  const marker = /\$[${]/g;
  let [expanded, offset] = ['', 0];
  for (let match = marker.exec(text); match; match = marker.exec(text)) {
    const [node, end] = match[0] === '$$' ? ['$', marker.lastIndex] : parseExpression(text, match.index);
    expanded += text.slice(offset, match.index) + evaluateNode(node, scope);
    offset = marker.lastIndex = end;
  }
  return expanded + text.slice(offset);
}
