/** Puts parameters into the strings of an ApplicationSet, in either of its two syntaxes. */

import { awaitAllSettled } from '../../../core/collections.ts';
import { asList, asObject, getOwnProperty, isObject, type Json } from '../../../core/json.ts';
import { LIMITS } from '../../../core/limits.ts';
import { type Path, startsWithPath } from '../../../core/path.ts';
import { getValueByPath } from '../../../core/pointer.ts';
import { type EditedOrigin, type LocatedValue, selectField, selectItems } from '../../../core/resource/origin.ts';
import { findPlaceholderPaths, hasPlaceholder } from '../../../core/resource/placeholders.ts';
import { suggestClosestName } from '../../../core/suggest.ts';
import type { RenderContext } from '../../context.ts';
import { addUnknownValue, createUnknownValue, GenerationError, locateTemplateError } from '../../generation.ts';
import { type Dialect, HELM_ONLY_FUNCTIONS } from '../../go-template/dialect.ts';
import { TemplateEvaluator } from '../../go-template/evaluator.ts';
import { createOutputLimitError } from '../../go-template/program.ts';
import { GoTemplateError, getPrintedFields, listTerms } from '../../go-template/syntax.ts';
import { describeParameters, isOpenPath, type ParameterSet } from './parameters.ts';

const OPENING = '{{';
/** A tag ends at the first `}}`, or if there is none, with the text. */
const TAG = /\{\{(.*?)(\}\}|$)/gs;
/** Other tags, such as `{{ .Release.Name }}` or `{{ $labels.pod }}`, are usually meant for another program. */
const PARAMETER_NAME = /^\.?[a-z][\w./[\]-]*$/;
const NO_VALUE = '<no value>';

function createDialect(spec: LocatedValue): Dialect {
  let missingKey: Dialect['missingKey'] = 'default';
  for (const field of selectItems(spec, 'goTemplateOptions')) {
    const mode = /^missingkey=(default|invalid|zero|error)$/.exec(String(field.value))?.[1];
    if (!mode) throw new GenerationError('the option must be missingkey=default, invalid, zero or error', field);
    missingKey = mode === 'zero' || mode === 'error' ? mode : 'default';
  }
  return {
    delimiters: [OPENING, '}}'],
    dataName: '.',
    missingKey,
    undefinedFunctions: [...HELM_ONLY_FUNCTIONS, 'mustToYaml'],
    functionTemplates: { normalize: 'normalize', slugify: 'argoSlugify' },
    isStringMap: (fields) => /(^|\.)(metadata\.(labels|annotations)|values)$/.test(fields.join('.')),
  };
}

export const isTemplated = (value: Json | undefined): boolean => JSON.stringify(value ?? null).includes(OPENING);

export interface RenderedText {
  text: string;
  /** Its logic read a value that is known only at deployment, so the controller may give any other text. */
  isUncertain?: boolean;
}

export class ParameterRenderer {
  readonly usesGoTemplate: boolean;
  /** What the controller accepts, and is probably wrong: the first warning of each template. */
  readonly warnings: Map<string, GenerationError> = new Map();
  /** An error is shared by all the evaluations of its template, so those that may fail harmlessly are kept apart. */
  private readonly evaluators: Record<'certain' | 'uncertain', TemplateEvaluator> | undefined;

  constructor(spec: LocatedValue, context: RenderContext) {
    this.usesGoTemplate = asObject(spec.value).goTemplate === true;
    const createEvaluator = (): TemplateEvaluator => new TemplateEvaluator(createDialect(spec), context);
    if (this.usesGoTemplate) this.evaluators = { certain: createEvaluator(), uncertain: createEvaluator() };
  }

  /** Returns the paths of the parameters that the string `field` reads. */
  listReferences(field: LocatedValue): Path[] {
    const text = String(field.value);
    if (!this.evaluators) return Array.from(text.matchAll(TAG), ([, tag = '']) => tag.trim().split('.'));
    try {
      const terms = listTerms(this.evaluators.certain.parse(text));
      return terms.flatMap(({ base, fields }) => (base === '.' || base === '$' ? [fields] : []));
    } catch (error) {
      throw locateTemplateError(error, field, '');
    }
  }

  async renderText(field: LocatedValue, parameters: ParameterSet): Promise<RenderedText> {
    const text = String(field.value);
    if (!text.includes(OPENING)) return { text };
    if (!this.evaluators) return { text: this.replaceTags(field, parameters) };
    const wrapError = (error: unknown): unknown => locateTemplateError(error, field, describeParameters(parameters));
    const references = this.listReferences(field);
    const values = references
      .filter((path) => path.length > 0 && isOpenPath(parameters, path))
      .reduce(addUnknownValue, parameters.values);
    const isOpen = (path: Path): boolean =>
      isOpenPath(parameters, path) || parameters.openPaths.some((openPath) => startsWithPath(openPath, path));
    const isUnknown = (path: Path): boolean =>
      isOpen(path) || (parameters.isSample === true && findPlaceholderPaths(getValueByPath(values, path)).length > 0);
    const hasLogic = this.evaluators.certain
      .parse(text)
      .some((node) => 'terms' in node && !getPrintedFields(node, '.'));
    if (!hasLogic || !references.some(isUnknown)) {
      const output = await this.evaluators.certain.evaluate(text, values, wrapError);
      if (output.includes(NO_VALUE))
        this.addWarning(field, `a parameter is missing${describeParameters(parameters)}, so it prints ${NO_VALUE}`);
      return { text: output };
    }
    const output = await this.evaluators.uncertain
      .evaluate(text, values, (error) => error)
      .catch((error) => {
        if (error instanceof GoTemplateError && error.phase === 'execute') return '';
        throw wrapError(error);
      });
    return { text: output.replaceAll(NO_VALUE, createUnknownValue('value')), isUncertain: true };
  }

  /**
   * Renders each string and key of `root`, except the fields for which `shouldSkip` holds. A string that reads one
   * parameter is located where that is written.
   */
  async renderValue(
    root: LocatedValue,
    parameters: ParameterSet,
    shouldSkip?: (field: LocatedValue, path: Path) => boolean,
  ): Promise<LocatedValue & { uncertainPaths: Path[] }> {
    const edits: EditedOrigin['edits'] = [];
    const uncertainPaths: Path[] = [];
    const renderString = async (field: LocatedValue, path: Path): Promise<string> => {
      const { text, isUncertain } = await this.renderText(field, parameters);
      if (isUncertain) uncertainPaths.push(path);
      return isUncertain && !hasPlaceholder(text) ? createUnknownValue('value') : text;
    };
    const renderField = async (field: LocatedValue, path: Path): Promise<Json> => {
      const { value } = field;
      if (!isTemplated(value) || shouldSkip?.(field, path)) return value;
      if (typeof value === 'string') {
        const source = this.findSource(field, parameters);
        if (source) edits.push({ path, source, isValueOnly: true });
        return renderString(field, path);
      }
      if (!isObject(value))
        return awaitAllSettled(
          asList(value).map((_, index) => renderField(selectField(field, index), [...path, index])),
        );
      const entries = Object.keys(value).map((key) => {
        const child = selectField(field, key);
        return awaitAllSettled([renderString({ ...child, value: key }, path), renderField(child, [...path, key])]);
      });
      return Object.fromEntries(await awaitAllSettled(entries));
    };
    const value = await renderField(root, []);
    return { value, origin: { type: 'edited', base: root, edits }, originPath: [], uncertainPaths };
  }

  private findSource(field: LocatedValue, { sources }: ParameterSet): LocatedValue | undefined {
    // The lines of a longer template locate what is in it more exactly.
    if (sources.length === 0 || String(field.value).trim().includes('\n')) return undefined;
    const fields = this.listReferences(field).flatMap(
      (path) =>
        sources
          .flatMap((source) => [selectField(source, path.join('.')), selectField(source, ...path)])
          .find(({ value }) => path.length > 0 && value !== null) ?? [],
    );
    return fields.length === 1 ? fields[0] : undefined;
  }

  private addWarning(field: LocatedValue, message: string): void {
    this.warnings.getOrInsertComputed(String(field.value), () => new GenerationError(message, field));
  }

  /** The controller leaves a tag as it is unless it names a string parameter. */
  private replaceTags(field: LocatedValue, parameters: ParameterSet): string {
    const text = String(field.value);
    let length = text.length;
    return text.replace(TAG, (match, tag: string, closing: string, offset: number) => {
      const name = tag.trim();
      if (!closing && text.lastIndexOf('}}', offset) >= 0)
        throw new GenerationError('the template does not parse: a tag is not closed', field);
      const value = closing ? getOwnProperty(parameters.values, name) : undefined;
      if (typeof value === 'string') {
        length += value.length;
        if (length > LIMITS.templateBytes) throw locateTemplateError(createOutputLimitError(), field, '');
        return value;
      }
      if (closing && (!PARAMETER_NAME.test(name) || (parameters.isIncomplete && field.originPath.includes('values'))))
        return match;
      if (closing && isOpenPath(parameters, name.split('.'))) return createUnknownValue(name.replace(/.*[./]/, ''));
      const hint = name.startsWith('.')
        ? '; this syntax needs goTemplate: true'
        : suggestClosestName(name, Object.keys(parameters.values));
      const reason = closing ? `there is no parameter ${name}${describeParameters(parameters)}` : 'a tag is not closed';
      this.addWarning(field, `${reason}, so the tag stays as it is${closing && hint}`);
      return match;
    });
  }
}
