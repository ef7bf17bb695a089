/** What the kinds that generate objects from templates share: their errors, and the locations of their output. */

import { asObject, type Json, type JsonObject } from '../core/json.ts';
import { LIMITS } from '../core/limits.ts';
import { type Path, startsWithPath } from '../core/path.ts';
import { getValueByPath } from '../core/pointer.ts';
import { SchemacatError } from '../core/problem.ts';
import { type LocatedValue, selectField } from '../core/resource/origin.ts';
import { createPlaceholder } from '../core/resource/placeholders.ts';
import { describeObject, type Resource } from '../core/resource/resource.ts';
import { readDocuments } from '../core/yaml/documents.ts';
import { RenderError } from './errors.ts';
import { GoTemplateError } from './go-template/syntax.ts';
import { setValue } from './helm/values.ts';
import type { RenderResult } from './result.ts';

/** The controller would report an error about `field`, and generate nothing. It becomes a `template` finding. */
export class GenerationError extends Error {
  readonly field: LocatedValue;
  /** The line within the string `field`. */
  readonly line: number | undefined;
  /** It is a fault with any parameters. */
  readonly isSyntaxError: boolean;

  constructor(
    message: string,
    field: LocatedValue,
    { line, isSyntaxError = false }: { line?: number; isSyntaxError?: boolean } = {},
  ) {
    super(message);
    this.field = field;
    this.line = line;
    this.isSyntaxError = isSyntaxError;
  }
}

/** Locates an error from evaluating the template `field`. `suffix` says which parameters it was evaluated with. */
export function locateTemplateError(error: unknown, field: LocatedValue, suffix: string): unknown {
  if (error instanceof RenderError) return new RenderError(error.renderCode, error.message, { field });
  if (!(error instanceof GoTemplateError)) return error;
  const isSyntaxError = error.phase === 'parse';
  const outcome = isSyntaxError ? 'does not parse' : `fails${suffix}`;
  return new GenerationError(`the template ${outcome}: ${error.message}`, field, { line: error.line, isSyntaxError });
}

export function checkGeneratedCount(count: number, field: LocatedValue): void {
  if (count <= LIMITS.parameterSets) return;
  throw new RenderError('limit', `it gives more than the limit of ${LIMITS.parameterSets} parameter sets`, { field });
}

/** Returns the field of `owner` that `field` was copied from, if there is one. */
function findOwnField(field: LocatedValue, owner: Resource): LocatedValue | undefined {
  const { origin, originPath } = field;
  if (origin === owner.origin) return startsWithPath(originPath, owner.originPath) ? field : undefined;
  if (origin.type !== 'edited') return undefined;
  const edit = origin.edits.findLast(({ path }) => startsWithPath(originPath, path));
  return findOwnField(selectField(edit?.source ?? origin.base, ...originPath.slice(edit?.path.length ?? 0)), owner);
}

/** Returns `error` as an entry of `findings` or `warnings` about `owner`. */
export function toTemplateFinding({ message, field, line }: GenerationError, owner: Resource) {
  const path = findOwnField(field, owner)?.originPath.slice(owner.originPath.length) ?? [];
  const document = { text: '', line: line ?? 1, value: null, hasDuplicateKeys: false };
  const source: LocatedValue = line
    ? { ...field, origin: { type: 'embedded', field, document }, originPath: [] }
    : field;
  const origin = { type: 'edited' as const, base: owner, edits: [{ path, source }] };
  return {
    subject: { ...owner, origin, originPath: [], name: describeObject(owner.value) },
    finding: { path, code: 'template' as const, message },
  };
}

/** Returns the result of `generate`, or else its `GenerationError` as a finding about `owner`. */
export function captureGenerationError(
  owner: Resource,
  generate: () => Promise<Partial<RenderResult>>,
): Promise<Partial<RenderResult>> {
  return Promise.try(generate).catch((error) => {
    if (!(error instanceof GenerationError)) throw error;
    return { findings: [toTemplateFinding(error, owner)] };
  });
}

/** Parses `output`, which the template `field` gave. `suffix` says which parameters it was evaluated with. */
export function parseTemplateOutput(output: string, field: LocatedValue, suffix: string): Json[] {
  try {
    return Array.from(readDocuments(output, 'the output'), ({ value }) => value);
  } catch (error) {
    if (!(error instanceof SchemacatError)) throw error;
    if (error.code === 'limit') throw new RenderError('limit', error.reason, { field });
    throw new GenerationError(
      `the output${suffix} is not YAML, at its line ${error.location?.line}: ${error.reason}`,
      field,
    );
  }
}

/** Returns `output`, a document that the multi-line template `field` gave, located at the lines of the template. */
export const locateInTemplate = (output: Json, field: LocatedValue): LocatedValue => ({
  value: output,
  origin: { type: 'inline-template', field, output },
  originPath: [],
});

/** A placeholder in upper case is the shortest, which matters in a name with a maximum length. */
export const createUnknownValue = (name: string): string => createPlaceholder(name.toUpperCase());

/** Returns `values` with a placeholder at `path`, unless that has a value. */
export function addUnknownValue(values: JsonObject, path: Path): JsonObject {
  if (getValueByPath(values, path) !== undefined) return values;
  return asObject(setValue(values, path, createUnknownValue(String(path.at(-1)))));
}
