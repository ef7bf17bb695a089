import { existsSync } from 'node:fs';
import { devNull } from 'node:os';
import { resolve } from 'node:path';
import { LIMITS } from '../core/limits.ts';
import { runWithRetries } from './remote-program.ts';
import { runSubprocess, type SubprocessOptions } from './subprocess.ts';

const GIT_ENVIRONMENT = {
  // In a git hook, these variables point to the user's repository.
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_OBJECT_DIRECTORY: undefined,
  GIT_COMMON_DIR: undefined,
  // Callers match on the text of some git errors.
  LANGUAGE: 'en',
  GIT_TERMINAL_PROMPT: '0',
  GIT_LFS_SKIP_SMUDGE: '1',
  GIT_HTTP_LOW_SPEED_LIMIT: '1',
  GIT_HTTP_LOW_SPEED_TIME: '120',
};

const GIT_CONFIG = [
  `core.hooksPath=${devNull}`,
  'core.autocrlf=false',
  // Otherwise git checks out a symlink as a text file, and its target is never read.
  'core.symlinks=true',
  'core.fsmonitor=false',
  'gc.auto=0',
  'maintenance.auto=false',
];

/** Runs git with the user's credentials, and with hooks and prompts disabled. */
export function runGit(args: string[], options: SubprocessOptions): Promise<Buffer> {
  const protocols = { GIT_ALLOW_PROTOCOL: process.env.GIT_ALLOW_PROTOCOL ?? 'file:git:http:https:ssh' };
  const env = { ...GIT_ENVIRONMENT, ...protocols, ...options.env };
  return runSubprocess('git', [...GIT_CONFIG.flatMap((setting) => ['-c', setting]), ...args], { ...options, env });
}

/** A line of `--progress`, or of the summary of a fetch. */
const PROGRESS_LINE = /^(?:(?:remote: )?(?:\w+ (?:objects|deltas):|Total \d)|From | [ *+] ).*/gm;

/** Runs a git command that reads from a server, with retries and the idle timeout. It must print its progress. */
export function runRemoteGit(args: string[], options: SubprocessOptions): Promise<Buffer> {
  const selectErrorText = (stderr: string): string => stderr.replace(PROGRESS_LINE, '');
  const runCommand = (): Promise<Buffer> =>
    runGit(args, { idleSeconds: LIMITS.idleSeconds, ...options, selectErrorText });
  return runWithRetries(runCommand, options.signal);
}

/** Runs a git command that may download the blobs of a partial clone. That prints no progress, so curl detects a stall. */
export function runCheckoutCommand(args: string[], options: SubprocessOptions): Promise<Buffer> {
  const env = { GIT_HTTP_LOW_SPEED_TIME: String(LIMITS.idleSeconds), ...options.env };
  return runWithRetries(() => runGit(args, { ...options, env }), options.signal);
}

export async function readGitOutput(args: string[], options: SubprocessOptions): Promise<string> {
  return (await runGit(args, options)).toString().trimEnd();
}

/** Returns `url` as an absolute path if it exists relative to `baseDirectory`, and unchanged otherwise. */
export function resolveRemoteUrl(url: string, baseDirectory: string): string {
  return existsSync(resolve(baseDirectory, url)) ? resolve(baseDirectory, url) : url;
}

/** Runs `git ls-remote` and maps each full ref name to its commit id. `args` has flags first, then ref patterns. */
export async function listRefs(
  remote: string,
  args: string[],
  options: SubprocessOptions,
): Promise<Map<string, string>> {
  const flags = args.filter((arg) => arg.startsWith('--'));
  const listing = String(
    await runRemoteGit(['ls-remote', ...flags, '--', remote, ...args.slice(flags.length)], options),
  );
  const refs = new Map<string, string>();
  // An annotated tag is followed by a peeled entry, `<name>^{}`, whose commit id replaces the tag's id.
  for (const [, id = '', name = ''] of listing.matchAll(/^(\w+)\t(.+?)(?:\^\{\})?$/gm)) refs.set(name, id);
  return refs;
}

/** Creates an empty repository with the object format of `id`, since git cannot fetch between SHA-1 and SHA-256. */
export async function initRepository(
  id: string | undefined,
  flags: string[],
  options: SubprocessOptions,
): Promise<void> {
  const format = id?.length === 64 ? 'sha256' : 'sha1';
  await runGit(['init', '--quiet', '--template=', `--object-format=${format}`, ...flags], options);
}

export const GIT_MODES = { file: '100644', symlink: '120000', submodule: '160000' } as const;

/** Maps each path in a git tree to its mode and object id, in the form that `git update-index` accepts. */
export type GitTree = Map<string, { mode: string; id: string }>;

export async function listTree(commit: string, options: SubprocessOptions, paths: string[] = []): Promise<GitTree> {
  const entries = (await readGitOutput(['ls-tree', '-r', '-z', commit, '--', ...paths], options)).matchAll(
    /(\d+) \w+ (\w+)\t([^\0]*)\0/g,
  );
  return new Map(Array.from(entries, ([, mode = '', id = '', path = '']) => [path, { mode, id }]));
}
