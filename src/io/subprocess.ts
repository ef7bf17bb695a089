import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { SchemacatError } from '../core/problem.ts';
import { startIdleTimer } from './idle-timeout.ts';
import { readStream } from './streams.ts';
import { UnreachableError } from './unreachable.ts';

/** Returns the path of `program` in an absolute directory of `PATH`. */
export const findProgram = (program: string): string | undefined =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .filter(isAbsolute)
    .map((directory) => join(directory, program))
    .find(existsSync);

export interface SubprocessOptions {
  cwd?: string;
  /** Merged into this process's environment. A value of `undefined` unsets the variable. */
  env?: NodeJS.ProcessEnv;
  input?: string | Iterable<string | Uint8Array>;
  signal?: AbortSignal;
  /** For a program that waits for a server: see `startIdleTimer`. The timeout throws an `UnreachableError`. */
  idleSeconds?: number;
  /** Returns the text for a `SubprocessError`. The default is `stderr`. */
  selectErrorText?(stderr: string, stdout: Buffer): string;
}

/** A program exited with a non-zero code. The message has the last lines of `stderr`. */
export class SubprocessError extends SchemacatError {
  readonly stderr: string;

  constructor(program: string, exitCode: number | null, stderr: string) {
    const lines = stderr.split(/[\r\n]+/).filter((line) => /\S/.test(line) && !/^(hint:|[EW]\d{4} )/.test(line));
    super('source', `${program} failed: ${lines.slice(-8).join(' ').replace(/\s+/g, ' ') || `exit code ${exitCode}`}`);
    this.stderr = stderr;
  }
}

export class MissingProgramError extends SchemacatError {
  constructor(program: string) {
    super('source', `the \`${program}\` program is required but is not on PATH; install it`);
  }
}

const MAX_STDERR_LENGTH = 64 * 1024;
const HAS_PROCESS_GROUPS = process.platform !== 'win32';

/**
 * Runs `program` without a shell or a terminal, and returns its stdout. Aborting `signal` kills its process group.
 * The error for a non-zero exit code quotes stderr, so the caller must redact credentials from it.
 */
export async function runSubprocess(
  program: string,
  args: string[],
  { cwd, env, input, signal, idleSeconds, selectErrorText }: SubprocessOptions = {},
): Promise<Buffer> {
  signal?.throwIfAborted();
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, detached: HAS_PROCESS_GROUPS });
  const killProcessGroup = (): void => {
    try {
      if (child.pid) process.kill(HAS_PROCESS_GROUPS ? -child.pid : child.pid, 'SIGKILL');
    } catch {
      // The process has already exited.
    }
  };
  signal?.addEventListener('abort', killProcessGroup);
  // A subprocess that fails early closes stdin. Its stderr is more useful than the resulting write error.
  const inputWritten = pipeline(Readable.from(input ?? []), child.stdin).catch((error: NodeJS.ErrnoException) => {
    if (!/EPIPE|ERR_STREAM|EOF|ECONNRESET/.test(error.code ?? '')) throw error;
  });
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    // Keep only the tail, cut at a line boundary, since a truncated credential could not be redacted.
    stderr += text;
    stderr = stderr.slice(stderr.lastIndexOf('\n', stderr.length - MAX_STDERR_LENGTH) + 1);
  });
  let isTimeout = false;
  using _idleTimer = idleSeconds
    ? startIdleTimer(child, idleSeconds * 1000, () => {
        isTimeout = true;
        killProcessGroup();
      })
    : undefined;
  try {
    const exitCode = new Promise<number | null>((resolve, reject) =>
      child.once('close', resolve).once('error', reject),
    );
    const [code, output] = await Promise.all([
      exitCode,
      readStream(child.stdout, `the output of ${program}`),
      inputWritten,
    ]);
    signal?.throwIfAborted();
    if (code === 0) return output;
    if (isTimeout)
      throw new UnreachableError(`${program} timed out after ${idleSeconds} s without data`, { isTimeout });
    throw new SubprocessError(program, code, selectErrorText?.(stderr, output) ?? stderr);
  } catch (error) {
    killProcessGroup();
    signal?.throwIfAborted();
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    throw new MissingProgramError(program);
  } finally {
    signal?.removeEventListener('abort', killProcessGroup);
  }
}
