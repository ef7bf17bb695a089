import { type ASTNode, Environment, ParseError } from '@marcbachmann/cel-js';

export type Expression = ASTNode;

export const STRING_OR_COMMENT = /("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\/\/.*)/g;

/** CEL allows `.self` for `self` and `.5` for `0.5`, but cel-js does not. Group 1 skips strings and comments. */
const LEADING_DOT = new RegExp(String.raw`${STRING_OR_COMMENT.source}|(?<![\w)\]]\s*)\.(?=self\b|(\d))`, 'g');

/** Matches the `?` of the optional entries `[?a]` and `{?k: a}`, which cel-js cannot parse. */
const OPTIONAL_ENTRY = new RegExp(
  String.raw`${STRING_OR_COMMENT.source}|(?<=(?:(?<![\w)\]}'"]\s*)\[|\bin\s*\[|[{,])\s*)\?`,
  'g',
);
const OPTIONAL_ENTRY_MARKER = '_optional_entry';

/** Returns `entry` if the list item or map key `node` is `?entry`, which is parsed as `marker ? 0 : entry`. */
export function unwrapOptionalEntry(node: Expression): Expression | undefined {
  return node.op === '?:' && node.args[0].op === 'id' && node.args[0].args === OPTIONAL_ENTRY_MARKER
    ? node.args[2]
    : undefined;
}

let environment: Environment | undefined;

/** Returns the syntax tree of `rule`, or the parser's error message. */
export function parseRule(rule: string): Expression | string {
  environment ??= new Environment({ enableOptionalTypes: true });
  try {
    let text = /\.(self|\d)/.test(rule)
      ? rule.replace(LEADING_DOT, (_, quoted, digit) => quoted ?? (digit ? '0.' : ''))
      : rule;
    if (/[[{,]\s*\?/.test(text))
      text = text.replace(OPTIONAL_ENTRY, (_, quoted) => quoted ?? `${OPTIONAL_ENTRY_MARKER} ? 0 : `);
    return environment.parse(text).ast;
  } catch (error) {
    if (error instanceof ParseError) return error.message.split('\n')[0] ?? '';
    throw error;
  }
}

function* iterateNodes(tree: Expression): Generator<Expression> {
  const pending: unknown[] = [tree];
  for (const part of pending) {
    if (Array.isArray(part)) pending.push(...part);
    else if (typeof part === 'object' && part !== null && 'op' in part) {
      yield part as Expression;
      pending.push((part as Expression).args);
    }
  }
}

export function usesVariable(tree: Expression, variable: string): boolean {
  return iterateNodes(tree).some((node) => node.op === 'id' && node.args === variable);
}

export function getSourceText({ input, range }: Expression): string {
  return input.slice(range.start, range.end).replace(/\s+/g, ' ');
}

/** Returns the operands of a left-associative chain such as `a || b || c`. */
export function flattenChain(node: Expression, op: '||' | '&&' | '+'): Expression[] {
  const operands: Expression[] = [];
  let rest = node;
  while (rest.op === op) {
    const [left, right] = rest.args as [Expression, Expression];
    operands.push(right);
    rest = left;
  }
  return [rest, ...operands.reverse()];
}

const ESCAPES: Record<string, string> = { underscores: '__', dot: '.', dash: '-', slash: '/' };
const RESERVED =
  /^__(true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)__$/;

/** Converts `a-b` to `a__dash__b`. Returns undefined if CEL cannot access the field `name`. */
export function escapeFieldName(name: string): string | undefined {
  if (!/^(?!\d)[\w./-]+$/.test(name)) return undefined;
  if (RESERVED.test(`__${name}__`)) return `__${name}__`;
  return name.replace(/__|[./-]/g, (symbol) => `__${Object.keys(ESCAPES).find((word) => ESCAPES[word] === symbol)}__`);
}

/** Converts `a__dash__b` to `a-b`, like `Unescape` in k8s.io/apiserver/pkg/cel. */
export function unescapeFieldName(identifier: string): string {
  const reserved = RESERVED.exec(identifier)?.[1];
  return reserved ?? identifier.replace(/__(underscores|dot|dash|slash)__/g, (_, name: string) => ESCAPES[name] ?? '');
}
