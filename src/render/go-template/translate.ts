/** Translates a controller's template into named templates that behave in the same way under helm. */

import { getOwnProperty } from '../../core/json.ts';
import { createPlaceholder } from '../../core/resource/placeholders.ts';
import { type Dialect, VOLATILE_FUNCTION } from './dialect.ts';
import { type ActionNode, GoTemplateError, listTerms, type TemplateNode, type Term } from './syntax.ts';

/** One line of helm's input, which prints no white space around it, and the line of the template that it is from. */
export interface ProgramLine {
  code: string;
  line: number;
}

/** The first argument of these is the size of the result. */
const ALLOCATING_FUNCTIONS = ['repeat', 'until', 'indent', 'nindent'];

const isToken = ({ base, fields }: Term, ...tokens: string[]): boolean =>
  fields.length === 0 && tokens.some((token) => token === base);

/** Returns `value`, after the template `name` has checked `args`. Each may refer to `value` as `$_value`. */
const guardValue = (name: string, value: string, args: string[] = [], fields = ''): string =>
  `(and (include "${name}" (list ($_value := ${value}) ${args.join(' ')})) $_value${fields})`;

class Translator {
  private readonly dialect: Dialect;
  private readonly name: string;
  private line = 1;

  constructor(dialect: Dialect, name: string) {
    this.dialect = dialect;
    this.name = name;
  }

  /** Go allows `define` only at the top level, so each definition of the template becomes a sibling of its body. */
  translateNodes(nodes: TemplateNode[]): ProgramLine[] {
    const definitions: ProgramLine[][] = [];
    const openDefinition = (name: string): ProgramLine[] => {
      const lines: ProgramLine[] = [];
      // The argument is a list of the data and of the cursor, since a function must give the data at any depth.
      for (const code of [`define "${name}"`, '$_data := first .', 'range rest .', '$ = .']) this.addLine(lines, code);
      definitions.push(lines);
      return lines;
    };
    const body = { keyword: '', line: 1, lines: openDefinition(this.name), endCount: 2 };
    const blocks = [body];
    for (const node of nodes) {
      this.line = node.line;
      const { lines } = blocks.at(-1) ?? body;
      if ('text' in node) {
        this.addLine(lines, JSON.stringify(node.text.toWellFormed()));
        continue;
      }
      const [, keyword = '', quotedName = ''] = /^(\w*) ?(.*)/.exec(node.keyword) ?? [];
      const name = `${this.name}/${Buffer.from(quotedName.slice(1, -1)).toString('hex')}`;
      const block = { keyword, line: node.line, lines, endCount: 1 };
      if (/^(end|else)$/.test(keyword) && blocks.length === 1) throw this.createError(`unexpected ${keyword}`);
      if (keyword === 'end' && node.terms.length === 0) {
        for (let count = blocks.pop()?.endCount ?? 0; count > 0; count--) this.addLine(lines, 'end');
      } else if (/^(template|block|define)$/.test(keyword)) {
        const cursor = node.terms.length > 0 ? `(${this.translatePipeline(node.terms)})` : 'nil';
        if (keyword !== 'define') this.addLine(lines, `template "${name}" (list $_data ${cursor})`);
        if (keyword !== 'template') blocks.push({ ...block, lines: openDefinition(name), endCount: 2 });
      } else {
        this.addLine(lines, this.translateAction(node));
        if (/^(if|range|with)$/.test(keyword)) blocks.push(block);
      }
    }
    const { keyword, line } = blocks.at(-1) ?? body;
    if (keyword) throw new GoTemplateError(`${keyword} has no end`, line);
    for (let count = body.endCount; count > 0; count--) this.addLine(body.lines, 'end');
    return definitions.flat();
  }

  private addLine(lines: ProgramLine[], code: string): void {
    lines.push({ code: `{{- ${code} -}}`, line: this.line });
  }

  private createError(message: string): GoTemplateError {
    return new GoTemplateError(message, this.line);
  }

  private translateAction(node: ActionNode): string {
    const pipeline = this.translatePipeline(node.terms);
    const isPrinted = !node.keyword && !node.terms.some((term) => isToken(term, ':=', '='));
    const volatile = listTerms([node]).find(({ base }) => typeof base === 'string' && VOLATILE_FUNCTION.test(base));
    // The same input must give the same output, and the controller's value cannot be known.
    if (isPrinted && volatile) return JSON.stringify(createPlaceholder(String(volatile.base).toUpperCase()));
    return `${node.keyword} ${pipeline}`;
  }

  private translatePipeline(terms: Term[]): string {
    const start = terms.findIndex((term) => isToken(term, ':=', '=')) + 1;
    const commands: Term[][] = [[]];
    for (const term of terms.slice(start)) {
      if (isToken(term, '|')) commands.push([]);
      else commands.at(-1)?.push(term);
    }
    const declaration = terms.slice(0, start).map((term) => this.translateTerm(term));
    const code = commands.map((command, index) => this.translateCommand(command, index > 0)).join(' | ');
    // An assignment in a loop can double a string each time, which would exhaust memory before the timeout.
    return [...declaration, declaration.at(-1) === '=' && code ? guardValue('checkLength', `(${code})`) : code].join(
      ' ',
    );
  }

  private translateCommand([head, ...otherTerms]: Term[], isPiped: boolean): string {
    if (!head) return '';
    const args = otherTerms.map((term) => this.translateTerm(term));
    const functionName = typeof head.base === 'string' && head.fields.length === 0 ? head.base : '';
    const template = getOwnProperty<string>({ fail: 'fail', ...this.dialect.functionTemplates }, functionName);
    if (template) return `list ${args.join(' ')} | include "${template}"`;
    if (functionName === 'index' && args.length === 2 && this.dialect.isStringMap?.(otherTerms[0]?.fields ?? []))
      return `get ${args.join(' ')}`;
    if (ALLOCATING_FUNCTIONS.includes(functionName) && args[0] && !/^\d{1,3}$/.test(args[0]))
      args[0] = guardValue('checkSize', args[0]);
    return [this.translateTerm(head, isPiped || args.length > 0), ...args].join(' ');
  }

  /** With `isCall`, the last field is a method, which must stay next to its arguments. */
  private translateTerm({ base, fields }: Term, isCall = false): string {
    const { dataName, missingKey, undefinedFunctions, isStringMap } = this.dialect;
    if (typeof base === 'string' && undefinedFunctions.includes(base))
      throw this.createError(`function "${base}" not defined`);
    const isDataFunction = base === dataName && base !== '.';
    const value = typeof base === 'string' ? (isDataFunction ? '$_data' : base) : `(${this.translatePipeline(base)})`;
    const selectFields = (names: string[]): string =>
      value === '.' && names.length > 0 ? `.${names.join('.')}` : [value, ...names].join('.');
    if (fields.length === 0 || isCall) return selectFields(fields);
    const keys = fields.map((field) => `"${field}"`);
    if (missingKey === 'error') return guardValue('requireKeys', value, keys, `.${fields.join('.')}`);
    if (missingKey === 'zero')
      return isStringMap?.(fields.slice(0, -1))
        ? `(get ${selectFields(fields.slice(0, -1))} ${keys.at(-1)})`
        : selectFields(fields);
    // helm sets `missingkey=zero`. After parentheses, a field of a missing value is missing, as with Go's default.
    return fields.slice(1).reduce((chain, field) => `(${chain}).${field}`, selectFields(fields.slice(0, 1)));
  }
}

/** Returns the definition of the template `name`. Its argument is a list that has the data twice. */
export const translateTemplate = (nodes: TemplateNode[], dialect: Dialect, name: string): ProgramLine[] =>
  new Translator(dialect, name).translateNodes(nodes);
