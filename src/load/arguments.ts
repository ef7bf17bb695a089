import { createReadStream, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { type Problem, SchemacatError, toProblem } from '../core/problem.ts';
import { isDocumentFile, tryRealPath, walkFiles } from '../io/files.ts';
import { redactUrl } from '../io/redact.ts';
import { readStream } from '../io/streams.ts';
import { downloadInput } from './download.ts';
import type { Input } from './input.ts';

/** A file, a directory, an `http(s)` URL, `-` for standard input, or in-memory content. */
export type InputArgument = string | { name: string; content: string | Uint8Array };

export const isUrl = (text: string): boolean => /^https?:\/\//i.test(text);

/** Returns the inputs that `argument` refers to, or undefined if `isExcluded` matches the argument itself. */
async function expandArgument(
  argument: InputArgument,
  problems: Problem[],
  { signal, isExcluded, isLinkConfined }: CollectOptions,
): Promise<Input[] | undefined> {
  if (typeof argument !== 'string') {
    const { name, content } = argument;
    return [{ name, content: { bytes: typeof content === 'string' ? Buffer.from(content) : content } }];
  }
  if (argument === '-')
    return [
      {
        name: 'stdin',
        content: { bytes: await readStream(signal ? addAbortSignal(signal, process.stdin) : process.stdin, 'stdin') },
      },
    ];
  if (isUrl(argument)) return [await downloadInput(argument, { signal })];

  if (isExcluded?.(argument)) return undefined;
  const stats = statSync(argument, { throwIfNoEntry: false });
  if (!stats) throw new SchemacatError('io', `${argument}: no such file or directory`);
  const createFileInput = (path: string, directory: string): Input => ({
    name: path,
    content: { path },
    refScope: { directory, path },
  });
  if (stats.isFile()) return [{ ...createFileInput(argument, dirname(argument)), isExplicitArgument: true }];
  // A pipe, such as one from the shell's `<(command)`, has no size and can be read only once.
  if (!stats.isDirectory())
    return [{ name: argument, content: { bytes: await readStream(createReadStream(argument, { signal }), argument) } }];
  const isIncluded = (path: string): boolean =>
    (isDocumentFile(path) || /(^|\/)Kustomization$/.test(path)) && !isExcluded?.(join(argument, path));
  const shouldFollowLink = (path: string, target: string | undefined): boolean => {
    if (target !== undefined && (isLinkConfined?.(argument, target) ?? true)) return true;
    const file = join(argument, path);
    const isDirectoryLink = target !== undefined && statSync(target).isDirectory() && !isExcluded?.(file);
    const reason = target
      ? 'the symbolic link leads outside the repository, so it is not read; pass its target as an argument, and leave the link out with --exclude'
      : 'broken symbolic link';
    if (isDirectoryLink || isIncluded(path)) problems.push({ code: 'io', message: `${file}: ${reason}`, file });
    return false;
  };
  return walkFiles(argument, { shouldFollowLink }).flatMap((path) =>
    isIncluded(path) ? createFileInput(join(argument, path), argument) : [],
  );
}

export const describeArgument = (argument: InputArgument): string =>
  typeof argument === 'string' ? redactUrl(argument).replace(/^-$/, 'stdin') : argument.name;

export interface CollectedInputs {
  /** Deduplicated by real path across the arguments. */
  inputs: Input[];
  /** The inputs of each argument, omitting arguments that are excluded or could not be read. */
  byArgument: Map<InputArgument, Input[]>;
  problems: Problem[];
}

export interface CollectOptions {
  signal?: AbortSignal;
  /** Excludes a local file or argument. `path` starts with the argument as it was given. */
  isExcluded?(path: string): boolean;
  /** Returns true if a link under the argument `directory` may lead to the real path `target`. */
  isLinkConfined?(directory: string, target: string): boolean;
}

/** Expands `args` to inputs. An argument that cannot be read is reported in `problems`. */
export async function collectInputs(
  args: readonly InputArgument[],
  options: CollectOptions = {},
): Promise<CollectedInputs> {
  const expansions = await Promise.all(
    [...new Set(args)].map(async (argument) => {
      const problems: Problem[] = [];
      const inputs = await expandArgument(argument, problems, options).catch((error: unknown) => {
        options.signal?.throwIfAborted();
        problems.push(toProblem(error));
      });
      return { argument, inputs, problems };
    }),
  );
  const uniqueInputs = new Map<unknown, Input>();
  const deduplicateInput = (input: Input): Input => {
    const key = ('path' in input.content && args.length > 1 && tryRealPath(input.content.path)) || input;
    return uniqueInputs.getOrInsert(key, input);
  };
  const byArgument = new Map(
    expansions.flatMap(({ argument, inputs }) => (inputs ? [[argument, inputs.map(deduplicateInput)] as const] : [])),
  );
  return { inputs: [...uniqueInputs.values()], byArgument, problems: expansions.flatMap(({ problems }) => problems) };
}

/** Returns `args` with standard input and pipes replaced by their content, so that they can be read several times. */
export function bufferStreams(args: readonly InputArgument[], signal?: AbortSignal): Promise<InputArgument[]> {
  const bufferStream = async (argument: InputArgument): Promise<InputArgument> => {
    const stats =
      typeof argument === 'string' && !isUrl(argument) ? statSync(argument, { throwIfNoEntry: false }) : undefined;
    if (argument !== '-' && (!stats || stats.isFile() || stats.isDirectory())) return argument;
    const [input] = (await expandArgument(argument, [], { signal })) ?? [];
    return input && 'bytes' in input.content ? { name: input.name, content: input.content.bytes } : argument;
  };
  return Promise.all(Array.from(new Set(args), bufferStream));
}
