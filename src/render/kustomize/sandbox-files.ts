/** The files of the sandbox. They stay in memory until kustomize needs them, which a cached or deferred build never does. */

import { mkdirSync, mkdtempSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readFile, writeFile } from '../../io/files.ts';
import { computeSha256 } from '../../io/hash.ts';

/** Matches the name of a directory of the sandbox, in a path from another one. */
export const DIRECTORY_REFERENCE = /(?<=\.\.\/)k\d{6,}\b/g;

interface Content {
  bytes: Buffer;
  hash?: string;
}

export class SandboxFiles {
  private readonly root: string;
  private readonly contents = new Map<string, Content>();
  /** A file is read once, so that what is hashed is also what is built. */
  private readonly contentsBySource = new Map<string, Content>();
  private readonly writtenPaths = new Set<string>();
  private directoryCount = 0;

  constructor(temporaryDirectory: string) {
    this.root = mkdtempSync(join(temporaryDirectory, 'sandbox-'));
  }

  allocateDirectory(): string {
    return join(this.root, `k${String(this.directoryCount++).padStart(6, '0')}`);
  }

  addText(path: string, text: string): void {
    this.contents.set(path, { bytes: Buffer.from(text) });
  }

  addCopy(path: string, sourcePath: string): void {
    const content = this.contentsBySource.getOrInsertComputed(sourcePath, () => ({ bytes: readFile(sourcePath) }));
    this.contents.set(path, content);
  }

  getText(path: string): string {
    return this.getContent(path).bytes.toString();
  }

  getHash(path: string): string {
    const content = this.getContent(path);
    content.hash ??= computeSha256(content.bytes);
    return content.hash;
  }

  writeToDisk(paths: Iterable<string>): void {
    for (const path of new Set(paths).difference(this.writtenPaths)) {
      mkdirSync(dirname(path), { recursive: true });
      writeFile(path, this.getContent(path).bytes);
      this.writtenPaths.add(path);
    }
  }

  private getContent(path: string): Content {
    return this.contents.get(path) as Content;
  }
}
