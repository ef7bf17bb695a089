/** Evaluates many Go templates in one run of `helm template`. */

import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonObject } from '../../core/json.ts';
import { LIMITS } from '../../core/limits.ts';
import { suggestClosestName } from '../../core/suggest.ts';
import { toSingleLine } from '../../core/text.ts';
import { writeFile } from '../../io/files.ts';
import { SubprocessError } from '../../io/subprocess.ts';
import { type RenderContext, runRenderer } from '../context.ts';
import { RenderError } from '../errors.ts';
import { ERROR_PATTERN, FUNCTION_DEFINITIONS } from './functions.ts';
import { GoTemplateError } from './syntax.ts';
import type { ProgramLine } from './translate.ts';

export interface TranslatedTemplate {
  name: string;
  lines: ProgramLine[];
}

export interface Evaluation {
  template: TranslatedTemplate;
  data: JsonObject;
}

/** helm stops at the first error. */
export type ProgramResult = { outputs: string[] } | { failed: Evaluation; error: GoTemplateError | RenderError };

export const createOutputLimitError = (): RenderError =>
  new RenderError('limit', `the output of a template is over the limit of ${LIMITS.templateBytes} bytes`);

/** The chart is constant. Templates and data can come from a Secret, so they are passed on standard input. */
function writeChart({ temporaryDirectory }: RenderContext): string {
  const path = mkdtempSync(join(temporaryDirectory, 'template-'));
  mkdirSync(join(path, 'templates'));
  writeFile(join(path, 'Chart.yaml'), 'apiVersion: v2\nname: program\nversion: 1.0.0\n');
  writeFile(join(path, 'templates/output.yaml'), 'kind: Output\n{{ tpl .Values.program .Values.data }}\n');
  return path;
}

function listKeys(value: unknown): string[] {
  return typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([key, child]) => [key, ...listKeys(child)])
    : [];
}

function parseError(stderr: string, line: number, data: JsonObject): GoTemplateError | RenderError {
  const [, type, encodedDetail = ''] = ERROR_PATTERN.exec(stderr) ?? [];
  const detail = Buffer.from(encodedDetail, 'base64').toString();
  if (type === 'limit') return createOutputLimitError();
  if (type === 'key') {
    const otherKeys = listKeys(data).filter((key) => key !== detail);
    return new GoTemplateError(
      `map has no entry for key "${detail}"${suggestClosestName(detail, otherKeys)}`,
      line,
      'execute',
    );
  }
  // The reason follows the last position, and the last expression if the error is one of execution.
  const reason = stderr.replace(/^.*gotpl:\d+(:\d+)?:?|Use --debug flag.*/gs, '').replace(/^\s*executing .*?>:\s/s, '');
  return new GoTemplateError(
    type ? detail : toSingleLine(reason),
    line,
    /gotpl:\d+:\d/.test(stderr) ? 'execute' : 'parse',
  );
}

export async function runProgram(evaluations: Evaluation[], context: RenderContext): Promise<ProgramResult> {
  const dataIndexes = new Map([...new Set(evaluations.map(({ data }) => data))].map((data, index) => [data, index]));
  // A line of a definition belongs to the first evaluation of its template.
  const definitionLines = Map.groupBy(evaluations, ({ template }) => template)
    .entries()
    .flatMap(([{ lines }, [evaluation]]) => lines.map((line) => ({ ...line, evaluation })));
  const lines = [
    // helm would drop nulls from values, and change the type of numbers.
    { code: `${FUNCTION_DEFINITIONS}{{$all := mustFromJson .}}{{$output := ""}}`, line: 1, evaluation: undefined },
    ...definitionLines,
    ...evaluations.map((evaluation) => {
      const data = `(index $all ${dataIndexes.get(evaluation.data)})`;
      const call = `{{$output = include "${evaluation.template.name}" (list ${data} ${data})}}`;
      const code = `${call}{{"\\n"}}# {{include "checkSize" (list (len $output))}} {{b64enc $output}}`;
      return { code, line: 1, evaluation };
    }),
  ];
  const input = JSON.stringify({
    program: lines.map(({ code }) => code).join('\n'),
    data: JSON.stringify([...dataIndexes.keys()]),
  });
  try {
    const options = { input, signal: context.signal, env: { TZ: 'UTC' }, timeoutSeconds: LIMITS.templateSeconds };
    const output = await runRenderer('helm', ['template', '--values=-', writeChart(context)], options);
    const matches = output.toString().matchAll(/^# true ?(.*)$/gm);
    return { outputs: Array.from(matches, ([, encoded = '']) => Buffer.from(encoded, 'base64').toString()) };
  } catch (error) {
    if (!(error instanceof SubprocessError)) throw error;
    // Go gives a position for each template on the stack, outermost first.
    const stack = Array.from(error.stderr.matchAll(/gotpl:(\d+)/g), ([, line]) => lines[Number(line) - 1]);
    const failed = stack[0]?.evaluation;
    if (!failed) throw error;
    const line = stack.findLast((entry) => entry?.evaluation)?.line ?? 1;
    return { failed, error: parseError(error.stderr, line, failed.data) };
  }
}
