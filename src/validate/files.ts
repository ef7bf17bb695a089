/** Validates standalone files in batches, on several threads if there are very many. */

import { setImmediate } from 'node:timers/promises';
import { validateFile } from '../core/manifest/check.ts';
import { isAnsibleTemplate, isToolConfig, isToolFile, isUnparsableToolFile } from '../core/manifest/other-tools.ts';
import { readResources } from '../core/manifest/read.ts';
import { appendResult, createResult, type ValidateResult } from '../core/manifest/result.ts';
import type { SchemaStore } from '../core/manifest/store.ts';
import type { ValidationContext } from '../core/manifest/validate-resource.ts';
import { type Problem, toProblem } from '../core/problem.ts';
import { getGroupVersionKind, type Resource } from '../core/resource/resource.ts';
import { isUrl } from '../load/arguments.ts';
import { type Input, readInput } from '../load/input.ts';
import { createSkipMatcher, type ValidateOptions } from './options.ts';
import type { StandaloneFile, Workspace } from './workspace.ts';

const BATCH_SIZE = 128;
/** Fewer files than this are validated before another thread has started and warmed up. */
const MIN_THREADED_FILE_COUNT = 12_000;

export interface BatchResult {
  result: ValidateResult;
  /** For each file, the return value of `validateFile`. */
  isRecognized: boolean[];
}

export interface BatchTask {
  files: StandaloneFile[];
  options: ValidateOptions;
  /** The inputs that may contain CRDs, from which the thread loads the same schemas. */
  definingInputs: Input[];
}

export function createContext(options: ValidateOptions, store: SchemaStore): ValidationContext {
  const { strict = true, ignoreMissingSchemas = false, skip, listManifests, verbose, newOnly } = options;
  const result = createResult(listManifests || verbose);
  return { store, result, strict, ignoreMissingSchemas, isSkipped: createSkipMatcher(skip), reportsRatcheted: newOnly };
}

/**
 * Returns the resources of `input` that are meant for a cluster, or none if its text does not match `prefilter`. If it
 * cannot be read, adds the reason to `problems`.
 */
export function readStandaloneFile(input: Input, problems: Problem[], prefilter?: RegExp): Resource[] {
  const { name } = input;
  let text = '';
  try {
    text = readInput(input).text;
    if (prefilter && !prefilter.test(text)) return [];
    const resources = isAnsibleTemplate(name, text) ? [] : [...readResources({ name, text }, name, false)];
    return resources.filter(({ value }) => !isToolConfig(value, getGroupVersionKind(value)));
  } catch (error) {
    if (!isUnparsableToolFile(name, text)) problems.push({ file: name, ...toProblem(error) });
    return [];
  }
}

export async function validateBatch(files: StandaloneFile[], sharedContext: ValidationContext): Promise<BatchResult> {
  const result = createResult(sharedContext.result.manifests !== undefined);
  const context = { ...sharedContext, result };
  const isRecognized: boolean[] = [];
  for (const { input, omission } of files) {
    const { name, isExplicitArgument } = input;
    try {
      const hasContent = await validateFile({ name, text: readInput(input).text }, context, omission);
      isRecognized.push(hasContent || (isExplicitArgument === true && isToolFile(name)));
    } catch (error) {
      result.problems.push({ file: name, ...toProblem(error) });
      isRecognized.push(true);
    }
  }
  return { result, isRecognized };
}

/** A thread loads its own schemas, so none may come from a download, a pipe or a root. It has no old objects either. */
const canUseWorkerThreads = (
  { catalogs = [], crds = [], fetch, offline, base, existing }: ValidateOptions,
  { rendered }: Workspace,
): boolean =>
  !fetch && !offline && !base && !existing && rendered.roots.length === 0 && crds.length === 0 && !catalogs.some(isUrl);

/** Adds the results to `context.result` in the order of the files. Returns the inputs that were not recognized. */
export async function validateStandaloneFiles(
  workspace: Workspace,
  context: ValidationContext,
  options: ValidateOptions,
): Promise<Set<Input>> {
  const { standaloneFiles: files } = workspace;
  const { signal, onProgress, onStatus, ...threadOptions } = options;
  const batches = Array.from({ length: Math.ceil(files.length / BATCH_SIZE) }, (_, index) =>
    files.slice(index * BATCH_SIZE, (index + 1) * BATCH_SIZE),
  );
  const results: BatchResult[] = [];
  const queue = batches.entries();
  const drainQueue = async (runBatch: (batch: StandaloneFile[]) => Promise<BatchResult>): Promise<void> => {
    for (const [index, batch] of queue) {
      onStatus?.(`Validating: ${index * BATCH_SIZE} of ${files.length} files`);
      results[index] = await runBatch(batch);
      // Validation never waits for I/O, so this yields to signals and to the other threads' messages.
      await setImmediate(undefined, { signal });
    }
  };

  const usesThreads =
    files.length >= MIN_THREADED_FILE_COUNT && !context.getAdmissionVerdict && canUseWorkerThreads(options, workspace);
  const threads = usesThreads ? await import('../io/threads.ts') : undefined;
  const workerCount = (threads?.getDefaultThreadCount() ?? 1) - 1;
  const pool = workerCount > 0 ? await threads?.startThreadPool('checker.cjs', workerCount) : undefined;
  const definingInputs = workspace.definingInputs.map(({ text, ...input }) => input);
  try {
    const workerQueues = Array.from({ length: pool ? 3 * workerCount : 0 }, () =>
      drainQueue(async (batch) =>
        pool?.run({ files: batch, options: threadOptions, definingInputs } satisfies BatchTask),
      ),
    );
    await Promise.all([drainQueue((batch) => validateBatch(batch, context)), ...workerQueues]);
  } finally {
    await pool?.destroy();
  }
  for (const { result } of results) appendResult(context.result, result);
  const isRecognized = results.flatMap((batch) => batch.isRecognized);
  return new Set(files.filter((_, index) => !isRecognized[index]).map(({ input }) => input));
}
