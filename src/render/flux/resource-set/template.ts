/** Renders one template of a ResourceSet with one input. */

import { dump } from 'js-yaml';
import { iterateFields, type Json } from '../../../core/json.ts';
import { type Path, startsWithPath } from '../../../core/path.ts';
import { getValueByPath } from '../../../core/pointer.ts';
import { type EditedOrigin, type LocatedValue, selectField, selectObjects } from '../../../core/resource/origin.ts';
import { findPlaceholderPaths } from '../../../core/resource/placeholders.ts';
import { markPartial, type PartialReason, type Resource } from '../../../core/resource/resource.ts';
import type { RenderContext } from '../../context.ts';
import { createFailure } from '../../errors.ts';
import {
  addUnknownValue,
  GenerationError,
  locateInTemplate,
  locateTemplateError,
  parseTemplateOutput,
} from '../../generation.ts';
import { type Dialect, HELM_ONLY_FUNCTIONS } from '../../go-template/dialect.ts';
import { TemplateEvaluator } from '../../go-template/evaluator.ts';
import { type ActionNode, GoTemplateError, listTerms } from '../../go-template/syntax.ts';
import type { RenderResult } from '../../result.ts';
import type { InputSet } from './inputs.ts';

/** The operator has only sprig's hermetic functions. */
const UNDEFINED_FUNCTIONS = `tpl fromYaml fromYamlArray date date_in_zone date_modify now htmlDate htmlDateInZone
  dateInZone dateModify randAlphaNum randAlpha randAscii randNumeric randBytes uuidv4`.split(/\s+/);

const DIALECT: Dialect = {
  delimiters: ['<<', '>>'],
  dataName: 'inputs',
  missingKey: 'error',
  undefinedFunctions: [...HELM_ONLY_FUNCTIONS, ...UNDEFINED_FUNCTIONS],
  functionTemplates: { slugify: 'fluxSlugify', toYaml: 'fluxToYaml', mustToYaml: 'fluxToYaml' },
};

const UNCERTAIN: PartialReason = {
  scope: 'values',
  message: 'the template of its ResourceSet computes with inputs that are known only at deployment',
};

export interface Template {
  /** An item of `resources`, or a `resourcesTemplate`. */
  field: LocatedValue;
  text: string;
}

/** The operator writes an item of `resources` as YAML in Go's style, which decides where quotes and `nindent` go. */
export const toTemplate = (field: LocatedValue): Template => ({
  field,
  text:
    typeof field.value === 'string'
      ? field.value
      : dump(field.value, { lineWidth: -1, seqNoIndent: true, sortKeys: true, noRefs: true }),
});

const listReferences = (actions: ActionNode[]): Path[] =>
  listTerms(actions).flatMap(({ base, fields }) => (base === DIALECT.dataName ? [fields] : []));

/** Such an action leaves a placeholder intact. */
const isCopy = ({ keyword, terms }: ActionNode): boolean =>
  !keyword && terms.every(({ base }) => /^(inputs|\||quote|squote|lower)$/.test(String(base)));

/** Returns the string that is on `line` of `template`, an item of `resources`. */
function findFieldAtLine({ field, text }: Template, line: number): LocatedValue {
  const action = /<<.*/.exec(text.split('\n')[line - 1] ?? '')?.[0].replace(/(>>|['"]).*$/, '') ?? '';
  const candidates = iterateFields(field.value).filter(
    ([, value]) => action !== '' && typeof value === 'string' && value.includes(action),
  );
  return selectField(field, ...(candidates.next().value?.[0] ?? []));
}

/** Returns `output` located at `template`, an item of `resources`. A value that is one input is located at that. */
function locateInResource(output: Json, { field }: Template, { sources }: InputSet): LocatedValue {
  const edits: EditedOrigin['edits'] = [];
  for (const [path, value] of iterateFields(field.value)) {
    const reference = typeof value === 'string' && /^<<-?\s*inputs\.([\w.]+)[^<>]*>>$/.exec(value)?.[1]?.split('.');
    const source = reference && sources.find((candidate) => startsWithPath(reference, candidate.path));
    const input = source && selectField(source.field, ...reference.slice(source.path.length));
    if (input && input.value !== null) edits.push({ path, source: input, isValueOnly: true });
  }
  return { value: output, origin: { type: 'edited', base: field, edits }, originPath: [] };
}

export class TemplateRenderer {
  private readonly resourceSet: Resource;
  /** An error is shared by all the evaluations of its template, so those that may fail harmlessly are kept apart. */
  private readonly evaluators: Record<'certain' | 'uncertain', TemplateEvaluator>;

  constructor(resourceSet: Resource, context: RenderContext) {
    this.resourceSet = resourceSet;
    this.evaluators = {
      certain: new TemplateEvaluator(DIALECT, context),
      uncertain: new TemplateEvaluator(DIALECT, context),
    };
  }

  async render(template: Template, input: InputSet): Promise<Partial<RenderResult>> {
    const { field, text } = template;
    const isText = typeof field.value === 'string';
    const suffix = ` for ${input.label}`;
    const wrapError = (error: unknown): unknown => {
      if (isText || !(error instanceof GoTemplateError)) return locateTemplateError(error, field, suffix);
      const stringError = new GoTemplateError(error.message, 1, error.phase);
      return locateTemplateError(stringError, findFieldAtLine(template, error.line), suffix);
    };
    const nodes = await Promise.try(() => this.evaluators.certain.parse(text)).catch((error) =>
      Promise.reject(wrapError(error)),
    );
    const actions = nodes.filter((node) => 'terms' in node);
    const isOpen = (path: Path): boolean => input.openPaths.some((openPath) => startsWithPath(path, openPath));
    const values = listReferences(actions).filter(isOpen).reduce(addUnknownValue, input.values);
    const isUncertain = listReferences(actions.filter((action) => !isCopy(action))).some(
      (path) =>
        (path.length === 0 && input.openPaths.length > 0) ||
        findPlaceholderPaths(getValueByPath(values, path)).length > 0,
    );
    try {
      const output = await this.evaluators[isUncertain ? 'uncertain' : 'certain'].evaluate(text, values, wrapError);
      const { file, filePath } = this.resourceSet;
      const resources = parseTemplateOutput(output, field, suffix)
        .map((document) => (isText ? locateInTemplate(document, field) : locateInResource(document, template, input)))
        .flatMap(selectObjects)
        .map((object) => markPartial({ ...object, file, filePath }, isUncertain ? [UNCERTAIN] : []));
      return { resources };
    } catch (error) {
      if (!isUncertain || !(error instanceof GenerationError) || error.isSyntaxError) throw error;
      const message = 'the template is not rendered, because it computes with inputs that are known only at deployment';
      return {
        failures: [createFailure('generator', message, field, 'pass the providers and variables as --existing')],
      };
    }
  }
}
