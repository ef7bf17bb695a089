import { fstatSync, writeFileSync } from 'node:fs';
import type { Problem } from '../core/problem.ts';
import { escapeControlCharacters } from '../core/text.ts';
import { withPathInErrors } from '../io/files.ts';

/** Writes `text` to stdout. */
export function printResult(text: string): void {
  const { fd } = process.stdout;
  // For a regular file, `process.stdout` ignores a short write, as on a full disk. `writeFileSync` reports it.
  if (fstatSync(fd).isFile()) withPathInErrors('standard output', () => writeFileSync(fd, text));
  else process.stdout.write(text);
}

export const printMessage = (line: string): void => void process.stderr.write(`${line}\n`);

export function printNotes(notes: readonly string[]): void {
  for (const note of notes) printMessage(`note: ${escapeControlCharacters(note)}`);
}

/** Prints the problems and sets the exit code. */
export function reportProblems(problems: readonly Problem[]): void {
  for (const { code, message } of problems) {
    // Only a usage error may span lines. In any other message, a newline comes from the input and is escaped.
    for (const line of code === 'usage' ? message.split('\n') : [message])
      printMessage(`error: ${escapeControlCharacters(line)}`);
    process.exitCode = code === 'usage' ? 2 : process.exitCode || 1;
  }
}
