import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { getTemporaryPath } from './files.ts';

export interface CommandOptions {
  /** A directory to remove before each run. */
  clean?: string;
  /** The highest exit code that counts as success; 0 by default. A validator exits with 1 on a finding. */
  maxExitCode?: number;
  cwd?: string;
  env?: Record<string, string>;
}

export interface Command extends CommandOptions {
  program: string;
  args: string[];
}

const CLI_PATH = join(import.meta.dirname, '../../dist/cli.cjs');
const LIBRARY_URL = JSON.stringify(import.meta.resolve('../../dist/index.js'));

export function createNodeCommand(args: string[], options?: CommandOptions): Command {
  return { program: process.execPath, args, ...options };
}

export function createCliCommand(args: string[], options?: CommandOptions): Command {
  return createNodeCommand([CLI_PATH, ...args], options);
}

/** `call` is the source text of a call of a library function, such as `convert(["a.yaml"])`. */
export function createLibraryCommand(call: string, options?: CommandOptions): Command {
  return createNodeCommand(['--input-type=module', '-e', `await (await import(${LIBRARY_URL})).${call}`], options);
}

/** Compiles a script of this directory in advance, so that type stripping is not measured. Returns the output's path. */
export function compileScript(name: string): string {
  const outfile = getTemporaryPath(`${name}.cjs`);
  buildSync({ entryPoints: [join(import.meta.dirname, name)], outfile, bundle: true, platform: 'node' });
  return outfile;
}

/** Runs a command once, and returns its wall time in seconds. */
export function runCommand({ program, args, clean, maxExitCode = 0, cwd, env }: Command): number {
  if (clean) rmSync(clean, { recursive: true, force: true });
  const startTime = performance.now();
  const { status, stderr, error } = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
    maxBuffer: 2 ** 28,
  });
  if (status === null || status > maxExitCode)
    throw new Error(`${program} ${args.slice(0, 4).join(' ')} failed: ${error ?? stderr}`);
  return (performance.now() - startTime) / 1000;
}

/** Commits every file in `cwd`, and tags the commit. */
export function commitDirectory(cwd: string, tag: string): void {
  const identity = ['-c', 'user.name=benchmark', '-c', 'user.email=benchmark@example.invalid'];
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '--allow-empty', '-m', tag], ['tag', tag]])
    runCommand({ program: 'git', args, cwd });
}

/** Returns the median time of each command. Runs are interleaved, so that changes in load affect all commands equally. */
export function measureMedians<Commands extends Command[]>(
  rounds: number,
  ...commands: Commands
): { [Index in keyof Commands]: number } {
  const samples = Array.from({ length: rounds }, () => commands.map(runCommand));
  return commands.map(
    (_, index) => Float64Array.from(samples, (times) => times[index] as number).sort()[Math.floor(rounds / 2)],
  ) as { [Index in keyof Commands]: number };
}

const PEAK_MEMORY_SCRIPT = compileScript('peak-memory.ts');

/** Returns the peak resident memory of a Node command, in bytes. */
export function measurePeakMemory(command: Command): number {
  const file = getTemporaryPath('peak-memory');
  runCommand({ ...command, args: ['--require', PEAK_MEMORY_SCRIPT, ...command.args], env: { PEAK_MEMORY_FILE: file } });
  return Number(readFileSync(file, 'utf8'));
}
