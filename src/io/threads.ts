import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import type { Tinypool } from 'tinypool';
import { resolveDistPath } from './package.ts';

export const getDefaultThreadCount = (): number => Math.min(availableParallelism(), 4);

/** Starts worker threads that run the default export of `file` in dist/. Each holds two tasks, so it never idles. */
export async function startThreadPool(file: string, threadCount: number): Promise<Tinypool> {
  const { Tinypool } = await import('tinypool');
  return new Tinypool({
    filename: pathToFileURL(resolveDistPath(file)).href,
    minThreads: threadCount,
    maxThreads: threadCount,
    concurrentTasksPerWorker: 2,
    execArgv: [],
    // Most parser allocations are garbage by the end of a file. A large young generation avoids promoting them.
    resourceLimits: { maxYoungGenerationSizeMb: Math.max(192 / Math.max(threadCount, 2), 24) },
  });
}
