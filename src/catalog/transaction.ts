/**
 * Updates a catalog atomically with respect to later builds. The new files are collected in a directory, and one
 * rename commits it as the pending change. A build that finds a pending change finishes applying it.
 */

import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { getReleaseDirectory, INDEX_FILE, VARIANT_DIRECTORIES } from '../core/definition/layout.ts';
import { walkFiles, writeFile } from '../io/files.ts';
import { hashCatalogPath, readIndex } from './directory.ts';
import { type CatalogIndex, EMPTY_INDEX, listOwnedFiles } from './index-file.ts';

const PENDING_DIRECTORY = '.schemacat-pending';

/** The path of a staged file, or the content to write. */
export type NewFile = { staged: string } | { content: string | Uint8Array };

function moveFile(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  renameSync(from, to);
}

/** `files` must include the new index. Files and releases that only the old index lists are removed. */
export function commitChange(directory: string, workspace: string, files: ReadonlyMap<string, NewFile>): void {
  const changeDirectory = mkdtempSync(join(workspace, 'change-'));
  for (const [path, file] of files) {
    const staged = 'staged' in file ? file.staged : join(workspace, 'file');
    if ('content' in file) writeFile(staged, file.content);
    moveFile(staged, join(changeDirectory, path));
  }
  moveFile(changeDirectory, join(directory, PENDING_DIRECTORY));
  finishPendingChange(directory);
}

export const hasPendingChange = (directory: string): boolean =>
  existsSync(join(directory, PENDING_DIRECTORY, INDEX_FILE));

export const hasCatalog = (directory: string): boolean =>
  existsSync(join(directory, INDEX_FILE)) || hasPendingChange(directory);

function removeEmptyDirectory(path: string): void {
  if (existsSync(path) && readdirSync(path).length === 0) rmdirSync(path);
}

const listReleaseDirectories = ({ releases = [] }: CatalogIndex): string[] =>
  releases.map(({ source, name }) => getReleaseDirectory(source, name));

/** Removes the files and releases that the index in `directory` lists and `nextIndex` does not. */
function removeUnlistedFiles(directory: string, nextIndex: CatalogIndex): void {
  const index = readIndex(directory) ?? EMPTY_INDEX;
  const retainedFiles = listOwnedFiles(nextIndex);
  for (const [path, hash] of listOwnedFiles(index)) {
    // A file whose hash differs was modified by the user, and is not removed.
    if (retainedFiles.has(path) || (hashCatalogPath(directory, path) ?? hash) !== hash) continue;
    rmSync(join(directory, path), { force: true });
    removeEmptyDirectory(dirname(join(directory, path)));
  }
  for (const path of new Set(listReleaseDirectories(index)).difference(new Set(listReleaseDirectories(nextIndex))))
    removeRelease(join(directory, path));
}

/** Removes the files that the release catalog in `directory` lists, and the directories left empty. It is idempotent. */
export function removeRelease(directory: string): void {
  finishPendingChange(directory);
  removeUnlistedFiles(directory, EMPTY_INDEX);
  rmSync(join(directory, INDEX_FILE), { force: true });
  for (const path of [...Object.values(VARIANT_DIRECTORIES), '.', '..', '../..'])
    removeEmptyDirectory(join(directory, path));
}

/** Applies the pending change, if any. Every step is idempotent and the index moves last, so it can resume after a crash. */
export function finishPendingChange(directory: string): void {
  const pendingDirectory = join(directory, PENDING_DIRECTORY);
  const nextIndex = readIndex(pendingDirectory);
  if (nextIndex) {
    for (const path of walkFiles(pendingDirectory, { includeSkippedDirectories: true }))
      if (path !== INDEX_FILE) moveFile(join(pendingDirectory, path), join(directory, path));
    removeUnlistedFiles(directory, nextIndex);
    moveFile(join(pendingDirectory, INDEX_FILE), join(directory, INDEX_FILE));
  }
  rmSync(pendingDirectory, { recursive: true, force: true });
}
