import { extractCrdDefinitions } from '../core/definition/crd.ts';
import type { Definition } from '../core/definition/definition.ts';
import { type KindFilter, matchesKindFilter } from '../core/definition/filter.ts';
import { deriveCrds } from '../core/definition/objects.ts';
import { KIND_MARKER } from '../core/definition/openapi/kinds.ts';
import { asObject, getString, isObject, type Json, type JsonObject } from '../core/json.ts';
import { type Problem, toProblem } from '../core/problem.ts';
import { type Document, readDocuments } from '../core/yaml/documents.ts';
import { findObjects } from '../core/yaml/objects.ts';
import { rejectStringDocument } from '../core/yaml/placeholder-files.ts';
import { type Input, readInput } from './input.ts';
import type { Patch } from './patches.ts';

export interface LoadOptions extends KindFilter {
  /** The API group of OpenAPI kinds that have no `x-kubernetes-group-version-kind`. */
  group?: string;
  patches?: Patch[];
  /** Ignore OpenAPI documents. */
  onlyCrds?: boolean;
}

export interface Origin {
  file: string;
  /** The first line of the YAML document. */
  line: number;
  /** The path of the CRD within the document, if it is nested in a list or a map. */
  item?: string;
}

export interface LoadedDefinition {
  definition: Definition;
  origin: Origin;
}

export interface LoadResult {
  found: LoadedDefinition[];
  problems: Problem[];
  /** True if the file could not be read or parsed. All its definitions are then discarded. */
  unreadable: boolean;
  /** True if the file references other files through `$ref`s. */
  spansFiles: boolean;
  /** The names of the CRDs that matched a patch. */
  patched: string[];
  /** The API groups that the `groups` filter excluded. */
  otherGroups: string[];
  notes: string[];
}

export function describeOrigin({ file, line, item }: Origin, includeFirstLine = false): string {
  return `${file}${line > 1 || includeFirstLine ? `:${line}` : ''}${item ? ` (${item})` : ''}`;
}

function isOpenApi(value: Json): boolean {
  if (!isObject(value) || value.kind !== undefined) return false;
  // Schema repositories publish Kubernetes' `definitions` without the `swagger` and `info` keys.
  if (Object.values(asObject(value.definitions)).some((schema) => asObject(schema)[KIND_MARKER])) return true;
  const isVersion = /^\d/.test(String(value.swagger ?? value.openapi));
  return isVersion && [value.info, value.paths, value.definitions, value.components].some(isObject);
}

function applyKindFilter(loaded: LoadResult, filter: KindFilter, id: Parameters<typeof matchesKindFilter>[1]): boolean {
  if (!matchesKindFilter({ groups: filter.groups }, id)) loaded.otherGroups.push(id.group || 'core');
  return matchesKindFilter(filter, id);
}

function addDefinitions(loaded: LoadResult, definitions: Definition[], origin: Origin, filter: KindFilter): void {
  for (const definition of definitions)
    if (applyKindFilter(loaded, filter, definition)) loaded.found.push({ definition, origin });
}

async function addCrd(loaded: LoadResult, crd: JsonObject, origin: Origin, options: LoadOptions): Promise<void> {
  const name = getString(crd, 'metadata.name') ?? '';
  const id = { group: getString(crd, 'spec.group') ?? '', kind: getString(crd, 'spec.names.kind') ?? '' };
  if (!applyKindFilter(loaded, options, id)) return;
  const location = `${describeOrigin(origin)}: ${JSON.stringify(name || id.kind).slice(1, -1) || 'CRD'}`;
  try {
    const patches = options.patches?.filter((patch) => patch.crd === name) ?? [];
    if (patches.length > 0) loaded.patched.push(name);
    const definitions = extractCrdDefinitions(
      patches.length > 0 ? patches.reduce((await import('./patches.ts')).applyPatch, crd) : crd,
    );
    if (definitions.length === 0) loaded.notes.push(`${location}: no version is served`);
    addDefinitions(loaded, definitions, origin, options);
  } catch (error) {
    loaded.problems.push({ file: origin.file, line: origin.line, ...toProblem(error, location) });
  }
}

async function addOpenApi(loaded: LoadResult, document: Document, input: Input, options: LoadOptions): Promise<void> {
  const origin = { file: input.name, line: document.line };
  const location = describeOrigin(origin);
  const { loadDocumentSet } = await import('./openapi.ts');
  const { extractOpenApiDefinitions } = await import('../core/definition/openapi/definitions.ts');
  try {
    const set = await loadDocumentSet(document, input);
    const { definitions, problems } = extractOpenApiDefinitions(set, options.group);
    addDefinitions(loaded, definitions, origin, options);
    loaded.spansFiles ||= set.files.size > 1;
    for (const { code, message, groupKind } of problems) {
      if (!groupKind || matchesKindFilter(options, groupKind))
        loaded.problems.push({ code, message: `${location}: ${message}`, ...origin });
    }
  } catch (error) {
    loaded.problems.push({ file: origin.file, line: origin.line, ...toProblem(error, location) });
  }
}

/** Loads the definitions of the CRDs and OpenAPI documents in `input`, and ignores its other documents. */
export async function loadDefinitions(input: Input, options: LoadOptions = {}): Promise<LoadResult> {
  const loaded: LoadResult = {
    found: [],
    problems: [],
    unreadable: false,
    spansFiles: false,
    patched: [],
    otherGroups: [],
    notes: [],
  };
  try {
    const { text, line } = readInput(input);
    for (const document of readDocuments(text, input.name, { firstLine: line })) {
      if (document.line <= 1) rejectStringDocument(document, input.name);
      if (isOpenApi(document.value)) {
        if (!options.onlyCrds) await addOpenApi(loaded, document, input, options);
        continue;
      }
      for (const { object, path } of findObjects(document.value)) {
        const origin = { file: input.name, line: document.line, item: path.join('.') || undefined };
        try {
          for (const crd of deriveCrds(object)) await addCrd(loaded, crd, origin, options);
        } catch (error) {
          loaded.problems.push({ file: origin.file, line: origin.line, ...toProblem(error, describeOrigin(origin)) });
        }
      }
    }
    return loaded;
  } catch (error) {
    return { ...loaded, found: [], problems: [{ file: input.name, ...toProblem(error) }], unreadable: true };
  }
}
