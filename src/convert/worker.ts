import { toProblem } from '../core/problem.ts';
import { type Job, runJob } from './job.ts';
import type { WorkerReply } from './stager.ts';

/** The worker thread's entry point. Errors are returned as data, because structured cloning drops their class. */
export default async function handleJob(job: Job): Promise<WorkerReply> {
  try {
    return await runJob(job);
  } catch (error) {
    return { failure: toProblem(error) };
  }
}
