/** Validates the literals of a typed expression, as the API server does when it compiles one. */

import { getRe2SyntaxError } from '../../pattern/matcher.ts';
import { loadProgram } from '../evaluate/program.ts';
import type { CheckedNode } from './checker.ts';
import { getEntryType, splitColumns } from './checker.ts';
import { CompileError } from './errors.ts';
import { formatType, isSameType } from './types.ts';

function checkHomogeneity(node: CheckedNode): void {
  for (const column of splitColumns(node)) {
    const [first, ...others] = column.map(getEntryType);
    const other = first && others.find((type) => !isSameType(first, type));
    if (other) {
      const types = `${formatType(first)} and ${formatType(other)}`;
      throw new CompileError(`a ${node.kind} literal cannot mix the types ${types}`, node.source);
    }
  }
}

/** The argument types of each verb of `format`, besides `dyn`. */
const VERB_TYPES: Record<string, RegExp> = {
  s: /^(list|map|int|uint|double|bool|string|timestamp|bytes|duration|type|null_type)$/,
  d: /^u?int$/,
  o: /^u?int$/,
  f: /^(double|string)$/,
  e: /^(double|string)$/,
  b: /^(u?int|bool)$/,
  x: /^(u?int|string|bytes)$/,
  X: /^(u?int|string|bytes)$/,
};

function checkFormatArgument(clause: string, types: RegExp, argument: CheckedNode): void {
  const { kind, type, operands, source } = argument;
  if (type.name !== 'dyn' && !types.test(type.name))
    throw new CompileError(`${clause} cannot format the type ${formatType(type)}`, source);
  if (kind === 'list' || kind === 'map') for (const entry of operands) checkFormatArgument(clause, types, entry);
}

function checkFormatCall({ operands: [template, list], source }: CheckedNode): void {
  if (typeof template?.value !== 'string' || list?.kind !== 'list') return;
  const clauses = [...template.value.matchAll(/%(?:\.\d+)?(.?)/gs)].filter(([clause]) => clause !== '%%');
  for (const [index, [clause, verb = '']] of clauses.entries()) {
    const [types, argument] = [VERB_TYPES[verb], list.operands[index]];
    if (!types) throw new CompileError(`${clause} is not a formatting clause`, source);
    if (argument) checkFormatArgument(clause, types, argument);
  }
  if (clauses.length !== list.operands.length)
    throw new CompileError(`format expects ${clauses.length} arguments, not ${list.operands.length}`, source);
}

/** The release from which the arguments of `format` are validated. */
const FORMAT_VALIDATION_RELEASE = 31;

function checkCall(node: CheckedNode, release: number): void {
  const { name, operands, source } = node;
  const [first, second] = operands.map(({ value }) => value);
  if (name === 'format' && release >= FORMAT_VALIDATION_RELEASE) checkFormatCall(node);
  else if (/^(matches|find|findAll)$/.test(name) && typeof second === 'string') {
    const syntaxError = getRe2SyntaxError(second);
    if (syntaxError) throw new CompileError(`the pattern is not a Go regular expression: ${syntaxError}`, source);
  } else if (/^(duration|timestamp|int)$/.test(name) && typeof first === 'string') {
    // The comparison forces a timestamp to be parsed.
    const program = loadProgram(`${name}(self) <= ${name}(self)`);
    if (typeof program !== 'string' && program.run({ self: first }, Infinity).result.error)
      throw new CompileError(`the string is not a valid ${name}`, source);
  }
}

/** Throws a `CompileError` for the first invalid literal. The operands of `format` may mix types. */
export function checkLiterals(node: CheckedNode, release = 0, isInFormat = false): void {
  const isCall = node.kind === 'function' || node.kind === 'method';
  if (isCall) checkCall(node, release);
  else if ((node.kind === 'list' || node.kind === 'map') && !isInFormat) checkHomogeneity(node);
  for (const operand of node.operands)
    checkLiterals(operand, release, isInFormat || (isCall && node.name === 'format'));
}
