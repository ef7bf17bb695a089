/** Splits a Go template into text and actions. Go itself checks the rest of the grammar, and evaluates it. */

import { LIMITS } from '../../core/limits.ts';

/** A token or a parenthesized pipeline, with the fields that are selected from it. */
export interface Term {
  /** A token such as `$name`, `.`, `lower`, `"text"` or `|`, or the terms between parentheses. */
  base: string | Term[];
  fields: string[];
}

export interface TextNode {
  text: string;
  line: number;
}

export interface ActionNode {
  /** Such as `if`, `else with`, or `template "name"`. Empty for a pipeline alone. */
  keyword: string;
  terms: Term[];
  line: number;
}

export type TemplateNode = TextNode | ActionNode;

/** A template does not parse or does not execute. `line` counts from the start of its text. */
export class GoTemplateError extends Error {
  readonly line: number;
  readonly phase: 'parse' | 'execute';

  constructor(message: string, line: number, phase: 'parse' | 'execute' = 'parse') {
    super(message);
    this.phase = phase;
    this.line = line;
  }
}

const SPACE = /[ \t\r\n]*/y;
const COMMENT = /\/\*.*?\*\//sy;
const QUOTED = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'|`[^`]*`/y;
const PUNCTUATION_OR_NUMBER = /:=|[=|,]|[+-]?\.?\d(?:[eEpP][+-]|[\w.])*/y;
const NAME = /\$[\p{L}\d_]*|[\p{L}_][\p{L}\d_]*/uy;
const FIELDS = /(?:\.[\p{L}_][\p{L}\d_]*)+/uy;
const KEYWORD =
  /(?:else\s+(?:if|with)|if|else|range|with|end|break|continue)\b|(?:define|template|block)\s+(?:"(?:\\.|[^"\\\n])*"|`[^`\n]*`)/y;

class Parser {
  private readonly text: string;
  private readonly opening: string;
  private readonly closing: RegExp;
  private offset = 0;
  private line = 1;

  constructor(text: string, [opening, closing]: readonly [string, string]) {
    this.text = text;
    this.opening = opening;
    this.closing = new RegExp(`[ \\t\\r\\n]-${RegExp.escape(closing)}[ \\t\\r\\n]*|${RegExp.escape(closing)}`, 'y');
  }

  parseNodes(): TemplateNode[] {
    const nodes: TemplateNode[] = [];
    for (;;) {
      const { line } = this;
      const start = this.text.indexOf(this.opening, this.offset);
      const text = this.advance((start < 0 ? this.text.length : start) - this.offset);
      if (start >= 0) this.advance(this.opening.length);
      const keptText = start >= 0 && this.consume(/-[ \t\r\n]/y) ? text.trimEnd() : text;
      if (keptText) nodes.push({ text: keptText, line });
      if (start < 0) return nodes;
      if (!this.consume(COMMENT)) nodes.push(this.parseAction());
      else if (!this.consume(this.closing)) throw new GoTemplateError('a comment ends before its action', this.line);
    }
  }

  private advance(length: number): string {
    const text = this.text.slice(this.offset, this.offset + length);
    this.offset += length;
    this.line += text.split('\n').length - 1;
    return text;
  }

  private peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    return pattern.exec(this.text)?.[0];
  }

  private consume(pattern: RegExp): string {
    return this.advance(this.peek(pattern)?.length ?? 0);
  }

  private parseAction(): ActionNode {
    const { line } = this;
    this.consume(SPACE);
    const keyword = this.consume(KEYWORD).replace(/\s+/, ' ');
    return { keyword, terms: this.parseTerms(line, 0), line };
  }

  /** Reads up to the end of the action that starts at `line`, or at a `depth` above 0, to the closing parenthesis. */
  private parseTerms(line: number, depth: number): Term[] {
    if (depth > LIMITS.nesting) throw new GoTemplateError(`an action is nested over ${LIMITS.nesting} levels`, line);
    const terms: Term[] = [];
    for (;;) {
      if (this.consume(this.closing)) {
        if (depth > 0) throw new GoTemplateError('a parenthesis is not closed', line);
        return terms;
      }
      if (this.offset >= this.text.length) throw new GoTemplateError('an action is not closed', line);
      if (depth > 0 && this.consume(/\)/y)) return terms;
      if (!this.consume(/[ \t\r\n]/y)) terms.push(this.parseTerm(line, depth));
    }
  }

  private parseTerm(line: number, depth: number): Term {
    const literal = this.consume(QUOTED) || this.consume(PUNCTUATION_OR_NUMBER);
    // Each action must fit on one line of the translated program, and only a raw string can span lines.
    if (literal) return { base: literal.startsWith('`') ? JSON.stringify(literal.slice(1, -1)) : literal, fields: [] };
    const base = this.consume(/\(/y) ? this.parseTerms(line, depth + 1) : this.consume(NAME);
    const fields = this.consume(FIELDS).split('.').slice(1);
    const isTerm = base !== '' || fields.length > 0 || this.consume(/\./y) !== '';
    if (isTerm && (this.peek(/[\s,|:()]|$/y) ?? this.peek(this.closing)) !== undefined)
      return { base: base || '.', fields };
    const character = this.text[this.offset];
    const hint = character === '-' && fields.length > 0 ? '; read a key with a hyphen as index . "key-name"' : '';
    throw new GoTemplateError(`unexpected ${JSON.stringify(character)} in an action${hint}`, line);
  }
}

/** Throws a `GoTemplateError` if an action is malformed. */
export const parseTemplate = (text: string, delimiters: readonly [string, string]): TemplateNode[] =>
  new Parser(text, delimiters).parseNodes();

/** Returns the terms of `nodes` at any depth of parentheses. */
export function listTerms(nodes: TemplateNode[]): Term[] {
  const flattenTerm = (term: Term): Term[] => [
    term,
    ...(Array.isArray(term.base) ? term.base.flatMap(flattenTerm) : []),
  ];
  return nodes.flatMap((node) => ('terms' in node ? node.terms.flatMap(flattenTerm) : []));
}

/** Returns the fields that `node` selects from `base`, if it prints them and does nothing else. */
export function getPrintedFields(
  { keyword, terms: [term, ...otherTerms] }: ActionNode,
  base: string,
): string[] | undefined {
  return !keyword && otherTerms.length === 0 && term?.base === base ? term.fields : undefined;
}
