import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { onTestFinished } from 'vitest';

export const ROOT = join(import.meta.dirname, '../..');

/** Writes `files`, keyed by path, and returns `directory`. Values other than strings and bytes are written as JSON. */
export function writeFiles(directory, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    const isRaw = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(join(directory, path), isRaw ? content : JSON.stringify(content, null, 1));
  }
  return directory;
}

/** Creates a temporary directory that the caller must remove. */
export const createUnmanagedDirectory = () => realpathSync(mkdtempSync(join(tmpdir(), 'schemacat-test-')));

export const removeDirectory = (directory) => rmSync(directory, { recursive: true, force: true, maxRetries: 5 });

/** Creates a temporary directory with `files`, which is removed when the current test finishes. */
export function createTestDirectory(files = {}) {
  const directory = createUnmanagedDirectory();
  onTestFinished(() => removeDirectory(directory));
  return writeFiles(directory, files);
}

/** Returns the text of every file under `directory`, keyed by relative path. */
export function readFileTree(directory) {
  const files = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => relative(directory, join(entry.parentPath, entry.name))).sort();
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(directory, path), 'utf8')]));
}

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
