import type { Expression } from '../syntax.ts';
import { getSourceText } from '../syntax.ts';

const MAX_EXCERPT_LENGTH = 80;

/** The API server would not compile the expression. The message quotes the subexpression `source`. */
export class CompileError extends Error {
  constructor(reason: string, source: Expression) {
    const text = getSourceText(source);
    super(`${reason}, in \`${text.length > MAX_EXCERPT_LENGTH ? `...${text.slice(-MAX_EXCERPT_LENGTH)}` : text}\``);
  }
}

/** The checker cannot determine the API server's verdict, so the expression is accepted. */
export class UndecidedError extends Error {}
