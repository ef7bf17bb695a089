import { readResources } from '../core/manifest/read.ts';
import { type Problem, toProblem } from '../core/problem.ts';
import type { Resource } from '../core/resource/resource.ts';
import { collectInputs, describeArgument, type InputArgument } from '../load/arguments.ts';
import { readInput } from '../load/input.ts';

/** Reads the objects of `--existing`, which each cluster already has. They are used, and not validated. */
export async function loadExisting(
  args: readonly InputArgument[],
  signal: AbortSignal | undefined,
): Promise<{ resources: Resource[]; problems: Problem[] }> {
  const { byArgument, problems } = await collectInputs(args, { signal });
  const resources: Resource[] = [];
  for (const [argument, inputs] of byArgument) {
    let isRecognized = false;
    for (const input of inputs) {
      try {
        const reader = readResources({ name: input.name, text: readInput(input).text }, input.name, false);
        let step = reader.next();
        for (; !step.done; step = reader.next()) resources.push(step.value);
        isRecognized ||= step.value;
      } catch (error) {
        problems.push({ file: input.name, ...toProblem(error) });
        isRecognized = true;
      }
    }
    if (!isRecognized)
      problems.push({ code: 'empty', message: `--existing ${describeArgument(argument)} has no object` });
  }
  return { resources, problems };
}
