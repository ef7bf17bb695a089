import { mkdirSync, mkdtempSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { checkGroupOption } from '../core/definition/definition.ts';
import { toSchemas } from '../core/jsonschema/schemas.ts';
import type { SchemaTexts } from '../core/jsonschema/write.ts';
import type { Problem } from '../core/problem.ts';
import { collectInputs, describeArgument, type InputArgument } from '../load/arguments.ts';
import { type LoadedDefinition, type LoadOptions, loadDefinitions } from '../load/definitions.ts';
import { resolveConflicts } from './conflicts.ts';
import { type SchemaSummary, summarizeSchema, tryConvert } from './job.ts';
import { describeStaleVersions, moveStagedSchemas } from './output-directory.ts';

export type ConvertOptions = Omit<LoadOptions, 'patches' | 'onlyCrds'>;

export interface ConvertToFolderOptions extends ConvertOptions {
  /** The number of worker threads. Defaults to the number of cores, up to four. */
  threads?: number;
  /** Aborts the conversion and leaves the output directory unchanged. */
  signal?: AbortSignal;
}

/** An invalid input adds to `problems` and does not prevent the conversion of the other inputs. */
export interface ConvertResult<Schema> {
  /** Sorted by group, kind and version. */
  schemas: Schema[];
  problems: Problem[];
  notes: string[];
}

/** Returns `problems`, or an `empty` problem if the inputs yielded neither a definition nor a problem. */
function withEmptyProblem(
  definitionCount: number,
  problems: Problem[],
  args: readonly InputArgument[],
  options: ConvertOptions,
): Problem[] {
  if (definitionCount > 0 || problems.length > 0) return problems;
  const names = args.map(describeArgument);
  const filterText = [options.groups, options.kinds, options.versions].flat().filter(Boolean).join(' ');
  const subject = `no CRD or OpenAPI kind${filterText && ` that matches ${filterText}`}`;
  return [
    { code: 'empty', message: `found ${subject} in ${names.slice(0, 5).join(', ')}${names.length > 5 ? ', ...' : ''}` },
  ];
}

/** Loads the definitions in `args`, one for each group, version and kind. */
export async function findDefinitions(
  args: readonly InputArgument[],
  options: ConvertOptions = {},
): Promise<{ found: LoadedDefinition[]; problems: Problem[]; notes: string[] }> {
  checkGroupOption(options.group);
  const { inputs, problems } = await collectInputs(args);
  const loadedDefinitions: LoadedDefinition[] = [];
  const notes: string[] = [];
  for (const input of inputs) {
    const loaded = await loadDefinitions(input, options);
    loadedDefinitions.push(...loaded.found);
    problems.push(...loaded.problems);
    notes.push(...loaded.notes);
  }
  const deduplicated = deduplicateDefinitions(loadedDefinitions);
  return {
    found: deduplicated.kept,
    problems: withEmptyProblem(loadedDefinitions.length, [...problems, ...deduplicated.problems], args, options),
    notes,
  };
}

export function deduplicateDefinitions(found: readonly LoadedDefinition[]): {
  kept: LoadedDefinition[];
  problems: Problem[];
} {
  return resolveConflicts(
    found,
    ({ definition }) => definition,
    (loaded) => tryConvert(loaded, [], toSchemas)?.strict ?? '',
  );
}

/** Converts every CRD and OpenAPI kind in `inputs`, in memory and on the calling thread. */
export async function convert(
  inputs: readonly InputArgument[],
  options: ConvertOptions = {},
): Promise<ConvertResult<SchemaSummary & SchemaTexts>> {
  const { found, problems, notes } = await findDefinitions(inputs, options);
  const schemas = found.flatMap((loaded) => {
    const converted = tryConvert(loaded, problems, toSchemas);
    return converted
      ? { ...summarizeSchema(loaded, converted), strict: converted.strict, nonStrict: converted.nonStrict }
      : [];
  });
  return { schemas, problems, notes };
}

/** Converts every CRD and OpenAPI kind in `args`, and writes both schema variants under `outputDirectory`. */
export async function convertToFolder(
  args: readonly InputArgument[],
  outputDirectory: string,
  { threads, signal, ...options }: ConvertToFolderOptions = {},
): Promise<ConvertResult<SchemaSummary>> {
  checkGroupOption(options.group);
  const { Stager } = await import('./stager.ts');
  const collected = await collectInputs(args, { signal });
  const createdDirectory = mkdirSync(outputDirectory, { recursive: true });
  const stagingDirectory = mkdtempSync(join(outputDirectory, '.schemacat-'));
  const stager = new Stager({ stagingDirectory, forCatalog: false, threads, signal });
  let isEmpty = true;
  try {
    const { schemas, notes, ...staged } = await stager.stageInputs(collected.inputs, options);
    const moved = moveStagedSchemas(schemas, outputDirectory);
    isEmpty = moved.written.length === 0;
    const problems = [...collected.problems, ...staged.problems, ...moved.problems];
    // With a version filter or after a failure, a version that is missing from `schemas` may still be served.
    const isComplete = !isEmpty && !options.versions && problems.length === 0;
    return {
      schemas: moved.written.map(({ staged: _, sha256, ...summary }) => summary),
      problems: withEmptyProblem(schemas.length, problems, args, options),
      notes: [...notes, ...(isComplete ? describeStaleVersions(schemas, outputDirectory) : [])],
    };
  } finally {
    await stager.close();
    rmSync(stagingDirectory, { recursive: true, force: true });
    if (isEmpty && createdDirectory && readdirSync(outputDirectory).length === 0) rmdirSync(outputDirectory);
  }
}
