import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Tinypool } from 'tinypool';
import { awaitAllSettled } from '../core/collections.ts';
import type { SchemaOptions } from '../core/jsonschema/schemas.ts';
import { type Problem, SchemacatError, toProblem } from '../core/problem.ts';
import { splitYaml } from '../core/yaml/split.ts';
import { getDefaultThreadCount, startThreadPool } from '../io/threads.ts';
import type { LoadOptions } from '../load/definitions.ts';
import { getInputSize, type Input, readInput } from '../load/input.ts';
import { resolveConflicts } from './conflicts.ts';
import { type Job, type JobResult, runJob } from './job.ts';

export type WorkerReply = JobResult | { failure: Problem };

export interface StagerOptions extends SchemaOptions {
  /** An existing directory on the same file system as the output. */
  stagingDirectory: string;
  forCatalog: boolean;
  /** The number of worker threads. Defaults to the number of cores, up to four. */
  threads?: number;
  signal?: AbortSignal;
}

const MiB = 1024 * 1024;
/** Below this total input size, starting and warming up worker threads takes longer than the conversion. */
const MIN_THREADED_BYTES = 4 * MiB;
const CHUNK_BYTES = MiB / 2;

/** Splits a large multi-document file into chunks, so that threads share it and none holds all of it parsed. */
function* splitInput(input: Input, size: number): Generator<Input> {
  if (size < MIN_THREADED_BYTES) return yield input;
  for (const { text, line } of splitYaml(readInput(input), CHUNK_BYTES)) {
    yield { ...input, content: { bytes: new TextEncoder().encode(text), line } };
  }
}

/** Converts inputs into a staging directory. Starts worker threads once the input reaches `MIN_THREADED_BYTES`. */
export class Stager {
  private readonly options: StagerOptions;
  private readonly threads: number;
  private pool: Promise<Tinypool> | undefined;
  private inputBytes = 0;
  private jobCount = 0;

  constructor(options: StagerOptions) {
    this.options = options;
    this.threads = options.threads ?? getDefaultThreadCount();
  }

  /** Stages one schema for each kind, independent of the order of `inputs`. Throws if a file cannot be written. */
  async stageInputs(inputs: readonly Input[], options: LoadOptions): Promise<Omit<JobResult, 'unreadable'>> {
    const sizes = inputs.map(getInputSize);
    const results = inputs.map((): JobResult[] => []);
    this.addInputBytes(sizes.reduce((total, size) => total + size, 0));
    const createFailedResult = (error: unknown): JobResult => {
      return {
        schemas: [],
        problems: [toProblem(error)],
        notes: [],
        patched: [],
        otherGroups: [],
        unreadable: true,
        spansFiles: false,
      };
    };
    function* generateChunks(): Generator<{ input: Input; fileResults: JobResult[]; chunkIndex: number }> {
      // Largest files first, so that no thread is still busy with a large file after the others finish.
      for (const index of [...sizes.keys()].sort((a, b) => (sizes[b] as number) - (sizes[a] as number))) {
        const fileResults = results[index] as JobResult[];
        let chunkIndex = 0;
        try {
          for (const input of splitInput(inputs[index] as Input, sizes[index] as number)) {
            if (fileResults.some(({ unreadable }) => unreadable)) break;
            yield { input, fileResults, chunkIndex: chunkIndex++ };
          }
        } catch (error) {
          fileResults[chunkIndex] = createFailedResult(error);
        }
      }
    }
    await this.drainQueue(generateChunks(), async ({ input, fileResults, chunkIndex }) => {
      fileResults[chunkIndex] = await this.dispatchJob(input, options);
    });

    const parts = results.flatMap((file) => file.find(({ unreadable }) => unreadable) ?? file);
    const { kept, problems } = resolveConflicts(
      parts.flatMap(({ schemas }) => schemas),
      (schema) => schema,
      ({ staged }) => readFileSync(`${staged}.strict`, 'utf8'),
    );
    return {
      schemas: kept,
      problems: [...parts.flatMap((part) => part.problems), ...problems],
      notes: parts.flatMap(({ notes }) => notes),
      patched: parts.flatMap(({ patched }) => patched),
      otherGroups: [...new Set(parts.flatMap(({ otherGroups }) => otherGroups))].sort(),
      spansFiles: parts.some(({ spansFiles }) => spansFiles),
    };
  }

  /** Regenerates schemas from the stored catalog definitions at `paths`. */
  async stageStoredDefinitions(paths: readonly string[]): Promise<JobResult[]> {
    const results: JobResult[] = [];
    this.addInputBytes(paths.reduce((total, path) => total + getInputSize({ name: path, content: { path } }), 0));
    await this.drainQueue(paths.entries(), async ([index, stored]) => {
      results[index] = await this.dispatchJob({ stored }, {});
    });
    return results;
  }

  async close(): Promise<void> {
    await (await this.pool)?.destroy();
  }

  private addInputBytes(bytes: number): void {
    this.inputBytes += bytes;
    if (this.inputBytes < MIN_THREADED_BYTES || this.threads < 2) return;
    this.pool ??= startThreadPool('worker.cjs', this.threads);
  }

  /** Processes `queue` with at most two jobs in flight per thread, so memory does not grow with its length. */
  private async drainQueue<T>(queue: Iterable<T>, processItem: (item: T) => Promise<void>): Promise<void> {
    const consumeQueue = async (): Promise<void> => {
      for (const item of queue) await processItem(item);
    };
    await awaitAllSettled(Array.from({ length: this.pool ? 2 * this.threads : 1 }, consumeQueue));
  }

  private async dispatchJob(input: Job['input'], options: LoadOptions): Promise<JobResult> {
    const { stagingDirectory, forCatalog, compact, signal } = this.options;
    signal?.throwIfAborted();
    const job: Job = { input, options, forCatalog, compact, prefix: join(stagingDirectory, String(this.jobCount++)) };
    const reply: WorkerReply = await (this.pool ? (await this.pool).run(job) : runJob(job));
    if ('failure' in reply) throw new SchemacatError(reply.failure.code, reply.failure.message);
    return reply;
  }
}
