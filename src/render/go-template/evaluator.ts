import type { JsonObject } from '../../core/json.ts';
import { LIMITS } from '../../core/limits.ts';
import { getValueByPath } from '../../core/pointer.ts';
import type { RenderContext } from '../context.ts';
import type { Dialect } from './dialect.ts';
import { createOutputLimitError, type Evaluation, runProgram, type TranslatedTemplate } from './program.ts';
import { getPrintedFields, parseTemplate, type TemplateNode } from './syntax.ts';
import { translateTemplate } from './translate.ts';

interface Request extends Evaluation, PromiseWithResolvers<string> {
  wrapError(error: unknown): unknown;
}

/** Evaluates Go templates with real Go. The requests of one turn of the event loop share one run of helm. */
export class TemplateEvaluator {
  private readonly dialect: Dialect;
  private readonly context: RenderContext;
  private readonly nodesByText = new Map<string, TemplateNode[]>();
  private readonly templatesByText = new Map<string, TranslatedTemplate>();
  private requests: Request[] = [];

  constructor(dialect: Dialect, context: RenderContext) {
    this.dialect = dialect;
    this.context = context;
  }

  /** Throws a `GoTemplateError` if an action is malformed. */
  parse(text: string): TemplateNode[] {
    return this.nodesByText.getOrInsertComputed(text, () => parseTemplate(text, this.dialect.delimiters));
  }

  /**
   * Rejects with what `wrapError` makes of a `GoTemplateError` or a `RenderError`. Once a template fails, its other
   * requests in that run are rejected with the same error, so that it costs one more run and not one for each.
   */
  async evaluate(text: string, data: JsonObject, wrapError: (error: unknown) => unknown): Promise<string> {
    let template: TranslatedTemplate;
    try {
      const output = this.substituteFields(this.parse(text), data);
      if (output !== undefined) return output;
      const name = `t${this.templatesByText.size}`;
      template = this.templatesByText.getOrInsertComputed(text, () => ({
        name,
        lines: translateTemplate(this.parse(text), this.dialect, name),
      }));
    } catch (error) {
      throw wrapError(error);
    }
    const request = { template, data, wrapError, ...Promise.withResolvers<string>() };
    if (this.requests.push(request) === 1) setImmediate(() => this.runRequests());
    return request.promise;
  }

  /** Most templates only print strings of the data, which needs no helm. Returns undefined for any other. */
  private substituteFields(nodes: TemplateNode[], data: JsonObject): string | undefined {
    const parts = nodes.map((node) => {
      if ('text' in node) return node.text;
      const fields = getPrintedFields(node, this.dialect.dataName);
      return fields && getValueByPath(data, fields);
    });
    if (!parts.every((part) => typeof part === 'string')) return undefined;
    if (parts.reduce((length, part) => length + part.length, 0) > LIMITS.templateBytes) throw createOutputLimitError();
    return parts.join('');
  }

  private async runRequests(): Promise<void> {
    let requests = this.requests.splice(0);
    try {
      while (requests.length > 0) {
        const result = await runProgram(requests, this.context);
        if ('outputs' in result) {
          for (const [index, { resolve }] of requests.entries()) resolve(result.outputs[index] ?? '');
          return;
        }
        const error = requests.find((request) => request === result.failed)?.wrapError(result.error);
        for (const { template, reject } of requests) if (template === result.failed.template) reject(error);
        requests = requests.filter(({ template }) => template !== result.failed.template);
      }
    } catch (error) {
      for (const { reject } of requests) reject(error);
    }
  }
}
