/** Copies a Jsonnet file and its imports, so that the `jsonnet` program finds only files of the repository. */

import { copyFileSync, mkdirSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { LIMITS } from '../../core/limits.ts';
import { tryRealPath } from '../../io/files.ts';
import { type ConfinedDirectory, isDirectory } from '../directory.ts';
import { RenderError } from '../errors.ts';

const COMMENT = String.raw`(?:#|//)[^\n]*|/\*.*?\*/`;
const QUOTED_STRING = String.raw`@"(?:[^"]|"")*"|@'(?:[^']|'')*'|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
/** A block ends at the first line that is not empty and lacks the indentation of its first line. */
const TEXT_BLOCK = String.raw`\|\|\|-?[ \t\r]*\n+(?<indent>[ \t]+)[^\n]*\n(?:\n|\k<indent>[^\n]*\n)*[ \t]*\|\|\|`;
const TOKEN = new RegExp(`(?<comment>${COMMENT})|(?<string>${QUOTED_STRING})|${TEXT_BLOCK}|\\|{3}|\\w+|\\S`, 'gs');

interface Import {
  path: string;
  /** It is `import`, and not `importstr` or `importbin`. */
  isCode: boolean;
}

/**
 * Returns the imports in `code`, whose paths Jsonnet requires to be literals. A path with an escape sequence, or in a
 * text block, is refused: it would have to be decoded exactly as each implementation does.
 */
function listImports(code: string, name: string): Import[] {
  const imports: Import[] = [];
  let keyword: string | undefined;
  for (const { 0: token, groups: { comment, string } = {} } of code.matchAll(TOKEN)) {
    if (comment) continue;
    if (token === '|||') throw new RenderError('invalid', `${name} has a malformed text block`);
    if (keyword) {
      const path = string?.replace(/^@?.|.$/gs, '');
      if (path === undefined || /[\\"'\0]/.test(path))
        throw new RenderError('invalid', `${name} has an ${keyword} whose path is not a plain string`);
      imports.push({ path, isCode: keyword === 'import' });
    }
    keyword = /^import(str|bin)?$/.exec(token)?.[0];
  }
  return imports;
}

/** All paths but the real ones are relative to the root of `directory`, and are the same in the copy. */
export class JsonnetSandbox {
  readonly root: string;
  /** The real path of each file that was copied. */
  readonly files: Map<string, string> = new Map();
  private readonly directory: ConfinedDirectory;
  private readonly libraryPaths: string[];
  private readonly scannedPaths = new Set<string>();

  /** `root` is an empty directory. `libraryPaths` are in ascending order of precedence. */
  constructor(root: string, directory: ConfinedDirectory, libraryPaths: string[]) {
    this.root = root;
    this.directory = directory;
    this.libraryPaths = libraryPaths;
  }

  /** Copies what `code` imports, at any depth. `code` is in the file at `path`, which messages call `name`. */
  addImports(code: string, path: string, name: string): void {
    const pending = [{ code, path, name }];
    for (const importer of pending) {
      for (const { path: importPath, isCode } of listImports(importer.code, importer.name)) {
        const found = this.findImport(importPath, posix.dirname(importer.path), importer.name);
        // Jsonnet reports a missing file, if it evaluates the import.
        if (found === undefined) continue;
        const realPath = this.addFile(found);
        if (!isCode || this.scannedPaths.has(found)) continue;
        this.scannedPaths.add(found);
        const file = this.directory.readFile(realPath);
        pending.push({ code: file.text, path: found, name: file.name });
      }
    }
  }

  /** Returns the real path of the file. */
  addFile(path: string): string {
    return this.files.getOrInsertComputed(path, () => {
      if (this.files.size >= LIMITS.jsonnetFiles)
        throw new RenderError('limit', `Jsonnet imports more than the limit of ${LIMITS.jsonnetFiles} files`);
      const realPath = this.directory.requirePath(this.directory.root, path);
      mkdirSync(dirname(join(this.root, path)), { recursive: true });
      copyFileSync(realPath, join(this.root, path));
      return realPath;
    });
  }

  private findImport(importPath: string, base: string, importerName: string): string | undefined {
    const { root, label } = this.directory;
    for (const candidate of [base, ...this.libraryPaths.toReversed()].map((path) => posix.join(path, importPath))) {
      const isOutside = posix.isAbsolute(importPath) || /^\.\.(\/|$)/.test(candidate);
      const target = isOutside ? undefined : this.directory.findPath(root, candidate);
      if (target && !isDirectory(target)) return candidate;
      if (isOutside || (!target && tryRealPath(join(root, candidate))))
        throw new RenderError('invalid', `${importerName} imports ${importPath}, which is not inside ${label}`);
    }
    return undefined;
  }
}
