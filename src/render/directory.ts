import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { SchemacatError } from '../core/problem.ts';
import { type LocatedValue, parseSourceFile, type SourceFile, selectObjects } from '../core/resource/origin.ts';
import type { Resource } from '../core/resource/resource.ts';
import { isInside, tryRealPath } from '../io/files.ts';
import { redactUrl } from '../io/redact.ts';
import { readInput } from '../load/input.ts';
import { RenderError } from './errors.ts';

export const isDirectory = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

export const SUBMODULE_REMEDY = 'run `git submodule update --init`';

export interface DirectoryOptions {
  /** Returns the name that reports show for a real path. The default is the path from the root. */
  formatPath?(path: string): string;
  /** What messages call the directory. */
  label?: string;
  /** For a downloaded directory: the field in the repository that refers to it. */
  referrer?: LocatedValue;
  /** The texts of the files that were already read, by real path. */
  texts?: ReadonlyMap<string, string>;
}

/** A directory that no path or symbolic link may leave: the repository, or a download. All paths are real paths. */
export class ConfinedDirectory {
  readonly root: string;
  readonly formatPath: (path: string) => string;
  readonly label: string;
  private readonly options: DirectoryOptions;
  private readonly files = new Map<string, SourceFile>();
  private submodules: { path: string; file: SourceFile; line: number }[] | undefined;

  constructor(root: string, options: DirectoryOptions = {}) {
    this.root = tryRealPath(root) ?? root;
    this.formatPath = options.formatPath ?? ((path) => relative(this.root, path) || '.');
    this.label = options.label ?? 'the repository';
    this.options = options;
  }

  get isGitRepository(): boolean {
    return existsSync(join(this.root, '.git'));
  }

  /** Resolves `entry` from `base`. Returns undefined if the target is absent or outside the directory. */
  findPath(base: string, entry: string): string | undefined {
    const target = tryRealPath(resolve(base, entry));
    return target !== undefined && isInside(this.root, target) ? target : undefined;
  }

  /** Resolves `entry` from `base`, or throws a `RenderError` at `field`. An uninitialized submodule is an error too. */
  requirePath(base: string, entry: string, field?: LocatedValue): string {
    const path = resolve(base, entry);
    const submodule = this.listMissingSubmodules().find((candidate) => isInside(candidate.path, path));
    if (submodule) {
      const message = `${entry} is in the git submodule ${this.formatPath(submodule.path)}, which is not initialized`;
      throw new RenderError('invalid', message, { field, remedy: SUBMODULE_REMEDY });
    }
    const target = this.findPath(base, entry);
    if (target) return target;
    const reason = isInside(this.root, path) && !existsSync(path) ? 'does not exist' : `is not inside ${this.label}`;
    const referrer = this.formatPath(base);
    const subject = referrer === '.' ? `the path ${entry}` : `${referrer} refers to ${entry}, which`;
    throw new RenderError('invalid', `${subject} ${reason}`, { field });
  }

  readFile(path: string): SourceFile {
    return this.files.getOrInsertComputed(path, () => {
      const { texts, referrer } = this.options;
      const name = this.formatPath(path);
      return { name, text: readInput({ name, content: { path }, text: texts?.get(path) }).text, referrer };
    });
  }

  /** Throws if the file at `path` is not valid YAML. */
  readDocuments(path: string): LocatedValue[] {
    try {
      return parseSourceFile(this.readFile(path));
    } catch (error) {
      throw this.relocateError(error);
    }
  }

  /** A line of a downloaded file is not a location in the repository, so this leaves it in the message alone. */
  relocateError(error: unknown): unknown {
    const isInDownload = this.options.referrer && error instanceof SchemacatError;
    return isInDownload ? new RenderError(error.code === 'limit' ? 'limit' : 'invalid', error.message) : error;
  }

  /** Returns every object in the file at `path`, as it is written. Throws if the file is not valid YAML. */
  readObjects(path: string): Resource[] {
    const file = this.formatPath(path);
    return this.readDocuments(path)
      .flatMap(selectObjects)
      .map((object) => ({ ...object, file, filePath: path }));
  }

  /** Returns the submodules that `.gitmodules` declares and whose directories are empty. */
  listMissingSubmodules(): { path: string; file: SourceFile; line: number }[] {
    const configPath = this.submodules ? undefined : this.findPath(this.root, '.gitmodules');
    const file = configPath ? this.readFile(configPath) : undefined;
    this.submodules ??= (file?.text.split('\n') ?? []).flatMap((text, index) => {
      const entry = /^\s*path\s*=\s*"?(.*?)"?\s*$/.exec(text)?.[1];
      const path = entry && this.findPath(this.root, entry);
      return file && path && isDirectory(path) && readdirSync(path).length === 0 ? { path, file, line: index + 1 } : [];
    });
    return this.submodules;
  }
}

/** A real path, with the directory that confines it. */
export interface ConfinedPath {
  directory: ConfinedDirectory;
  path: string;
}

/** Opens `root`, a checkout of the git repository at `url`. Findings in it are located at `referrer`. */
export function openDownload(root: string, url: string, referrer: LocatedValue): ConfinedDirectory {
  const formatPath = (path: string): string => `${redactUrl(url)}//${relative(directory.root, path)}`;
  const directory: ConfinedDirectory = new ConfinedDirectory(root, { formatPath, referrer });
  return directory;
}
