/** Converts one input file into the staging directory. Runs on the main thread or on a worker. */

import { readFileSync } from 'node:fs';
import type { RuleReport } from '../core/cel/compile/rule.ts';
import { type Definition, describeKind, type GroupVersionKind } from '../core/definition/definition.ts';
import type { Variant } from '../core/definition/layout.ts';
import { listAliases } from '../core/definition/names.ts';
import { formatDefinition, parseDefinition } from '../core/definition/stored.ts';
import type { ConversionReport } from '../core/jsonschema/build.ts';
import { type SchemaOptions, type Schemas, toSchemas } from '../core/jsonschema/schemas.ts';
import { type Problem, SchemacatError, toProblem } from '../core/problem.ts';
import { writeFile } from '../io/files.ts';
import {
  describeOrigin,
  type LoadedDefinition,
  type LoadOptions,
  type LoadResult,
  loadDefinitions,
  type Origin,
} from '../load/definitions.ts';
import type { Input } from '../load/input.ts';

export interface Job extends SchemaOptions {
  /** An upstream file, or the path of a definition stored in a catalog. */
  input: Input | { stored: string };
  /** The path prefix of the staged files. */
  prefix: string;
  options: LoadOptions;
  /** Also validate each schema against the meta-schema, stage its definition, and compute the hashes. */
  forCatalog: boolean;
}

export interface RuleCounts {
  /** The number of CEL rules that run on create. */
  total: number;
  enforced: number;
  partial: number;
}

export interface SchemaSummary extends GroupVersionKind {
  origin: Origin;
  deprecated?: true;
  /** The names of a CRD other than its kind and that kind's regular plural, such as its short names. */
  aliases?: string[];
  rules: RuleCounts;
  /** The CEL rules that run on create and that the schema does not fully enforce. */
  unenforced: RuleReport[];
  notes: string[];
}

export interface StagedSchema extends SchemaSummary {
  /** A path prefix: the staged files are `<staged>.<variant>`. */
  staged: string;
  sha256?: Record<Variant, string>;
}

export interface JobResult extends Omit<LoadResult, 'found'> {
  schemas: StagedSchema[];
}

export function summarizeSchema(
  { definition: { group, version, kind, deprecated, names }, origin }: LoadedDefinition,
  { rules, notes }: ConversionReport,
): SchemaSummary {
  const createRules = rules.filter(({ status }) => status !== 'not-on-create');
  const unenforced = createRules.filter(({ status }) => status !== 'enforced');
  const partial = unenforced.filter(({ status }) => status === 'partial').length;
  const counts = { total: createRules.length, enforced: createRules.length - unenforced.length, partial };
  const aliases = listAliases({ kind, names });
  // Cloned because V8's sliced strings would keep the text of the entire input file in memory.
  return structuredClone({
    group,
    version,
    kind,
    ...(deprecated && { deprecated }),
    ...(aliases && { aliases }),
    origin,
    rules: counts,
    unenforced,
    notes,
  });
}

/** Returns `convertDefinition(definition)`. If that throws, appends the error to `problems` and returns undefined. */
export function tryConvert<T>(
  { definition, origin }: LoadedDefinition,
  problems: Problem[],
  convertDefinition: (definition: Definition) => T,
): T | undefined {
  try {
    return convertDefinition(definition);
  } catch (error) {
    problems.push(toProblem(error, `${describeOrigin(origin)}: ${describeKind(definition)}`));
    return undefined;
  }
}

async function loadJobInput({ input, options }: Job): Promise<LoadResult> {
  if (!('stored' in input)) return loadDefinitions(input, options);
  const definition = parseDefinition(readFileSync(input.stored, 'utf8'));
  const found = [{ definition, origin: { file: 'the stored definition', line: 1 } }];
  return { found, problems: [], notes: [], patched: [], otherGroups: [], unreadable: false, spansFiles: false };
}

export async function runJob(job: Job): Promise<JobResult> {
  const { found, ...loaded } = await loadJobInput(job);
  const [metaSchema, hasher] = job.forCatalog
    ? await Promise.all([import('./meta-schema.ts'), import('../io/hash.ts')])
    : [];
  const convertDefinition = (definition: Definition): Schemas => {
    const converted = toSchemas(definition, job);
    for (const text of metaSchema ? [converted.strict, converted.nonStrict] : []) {
      const loadError = metaSchema?.getSchemaLoadError(JSON.parse(text));
      if (loadError) throw new SchemacatError('invalid', `the generated JSON Schema is invalid: ${loadError}`);
    }
    return converted;
  };

  const schemas = found.flatMap((loadedDefinition, index): StagedSchema[] => {
    const converted = tryConvert(loadedDefinition, loaded.problems, convertDefinition);
    if (!converted) return [];
    const staged = `${job.prefix}-${index}`;
    const { strict, nonStrict } = converted;
    const files = { strict, nonStrict, ...(hasher && { definition: formatDefinition(loadedDefinition.definition) }) };
    const hashes = Object.entries(files).map(([variant, text]) => {
      writeFile(`${staged}.${variant}`, text);
      return [variant, hasher?.computeSha256(text)];
    });
    return [{ ...summarizeSchema(loadedDefinition, converted), staged, sha256: hasher && Object.fromEntries(hashes) }];
  });
  return { ...loaded, schemas };
}
