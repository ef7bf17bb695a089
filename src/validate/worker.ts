import type { ValidationContext } from '../core/manifest/validate-resource.ts';
import { SchemaRegistry } from '../schemas/registry.ts';
import { type BatchResult, type BatchTask, createContext, validateBatch } from './files.ts';
import { parseReleases } from './options.ts';

async function loadSchemas({
  options,
  definingInputs,
}: BatchTask): Promise<{ schemas: SchemaRegistry; context: ValidationContext }> {
  const schemas = await SchemaRegistry.open(
    { ...options, kubernetes: parseReleases(options.kubernetes)[0] },
    undefined,
  );
  await schemas.input.addFiles(definingInputs);
  return { schemas, context: createContext(options, schemas.createStore(undefined)) };
}

/** A pool lasts for one run, so every task has the same options. */
let setup: ReturnType<typeof loadSchemas> | undefined;

/** The entry point of a worker thread. */
export default async function runTask(task: BatchTask): Promise<BatchResult> {
  setup ??= loadSchemas(task);
  const { schemas, context } = await setup;
  const batch = await validateBatch(task.files, context);
  const { problems, notes } = schemas.summarize();
  batch.result.problems.push(...problems);
  batch.result.notes.push(...notes);
  return batch;
}
