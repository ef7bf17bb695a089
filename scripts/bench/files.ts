// The benchmark's inputs and outputs, all in one temporary directory.
import { mkdirSync, mkdtempDisposableSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const temporaryDirectory = mkdtempDisposableSync(join(tmpdir(), 'schemacat-bench-'));
process.on('exit', () => temporaryDirectory.remove());

export const getTemporaryPath = (...names: string[]): string => join(temporaryDirectory.path, ...names);

export const OUTPUT_DIRECTORY: string = getTemporaryPath('out');

/** Writes `contents`, keyed by path, and returns the directory. The items of an array are named `<index>.yaml`. */
export function writeDirectory(name: string, contents: string[] | Record<string, string>): string {
  for (const [key, text] of Object.entries(contents)) {
    const path = getTemporaryPath(name, Array.isArray(contents) ? `${key}.yaml` : key);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  return getTemporaryPath(name);
}

/** Writes a source list, and returns its path. */
export function writeSourceList(name: string, sources: object[]): string {
  const path = getTemporaryPath(`${name}.json`);
  writeFileSync(path, JSON.stringify({ sources }));
  return path;
}

export const listInputFiles = (directory: string): string[] =>
  readdirSync(directory, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.(ya?ml|json)$/i.test(name))
    .sort()
    .map((name) => join(directory, name));

export const sumFileSizes = (files: string[]): number => files.reduce((total, file) => total + statSync(file).size, 0);
