/** What is deployed now, for `--base`: the old object of each resource that is an update. */

import { existsSync, mkdtempDisposableSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import type { JsonObject } from '../core/json.ts';
import { readResources } from '../core/manifest/read.ts';
import { memoizeByString } from '../core/memo.ts';
import { type Problem, SchemacatError, toProblem } from '../core/problem.ts';
import { getResourceId, type Resource } from '../core/resource/resource.ts';
import { isEncrypted } from '../core/resource/sops.ts';
import { isDocumentFile, isInside, tryRealPath } from '../io/files.ts';
import type { Revision } from '../io/git-revision.ts';
import { collectInputs, type InputArgument } from '../load/arguments.ts';
import { type Input, readInput } from '../load/input.ts';
import { findRepositoryRoot, getRepositoryNames, isLinkConfined } from '../load/repository-root.ts';
import { classifyInputs } from '../render/discovery/classify.ts';
import { isUnchecked, toRenderProblem } from '../render/errors.ts';
import { createRenderedInputs, type RenderOptions, renderInputs } from '../render/inputs.ts';
import type { Root } from '../render/result.ts';
import { getRootKey, listPlacements, OldObjects, type PathKey, type Placement } from './old-objects.ts';
import type { Workspace } from './workspace.ts';

export interface Base {
  /** What could not be read is only a note: it cannot have been deployed, and must not block its own fix. */
  notes: string[];
  findOldObject(resource: Resource): JsonObject | undefined;
}

export const isLocalPath = (argument: InputArgument): argument is string =>
  typeof argument === 'string' && existsSync(argument);

export const toRealPath = (path: string): string => tryRealPath(path) ?? resolve(path);

const isCovered = (paths: string[], path: string): boolean => paths.some((ancestor) => isInside(ancestor, path));

export const getDirectory = (path: string): string => toRealPath(statSync(path).isDirectory() ? path : dirname(path));

/** Returns a `PathKey` that gives the path from the first of `directories` that contains the file. */
function createRelativeKey(directories: string[]): PathKey {
  return memoizeByString((path) => {
    const realPath = toRealPath(path);
    return relative(directories.find((directory) => isInside(directory, realPath)) ?? directories[0] ?? '.', realPath);
  });
}

/** Collects the resources of the old side. */
class BaseReader {
  readonly notes: string[] = [];
  readonly placements: Placement[] = [];
  /** The keys of old roots and files that are outside the inputs and still exist, and so were not renamed. */
  readonly retainedKeys = new Set<string>();

  addFile(input: Input, fileKey: string): void {
    try {
      for (const resource of readResources({ name: input.name, text: readInput(input).text }, input.name, false))
        this.addPlacement({ resource, fileKey });
    } catch (error) {
      this.addNotes([toProblem(error)]);
    }
  }

  /** Adds what the files and directories at `paths` deploy. Without `options`, nothing is rendered. */
  async addPaths(paths: string[], getKey: PathKey, options: RenderOptions | undefined): Promise<void> {
    const { inputs, problems } = await collectInputs(paths, {
      isLinkConfined: (directory, target) => isLinkConfined(directory, target, options?.repositoryRoot),
    });
    const { roots, roles } = options
      ? await renderInputs(inputs, classifyInputs(inputs).indexed, options)
      : createRenderedInputs();
    const failures = roots.flatMap(({ units }) => units.flatMap((unit) => unit.failures));
    this.addNotes([...problems, ...failures.filter((failure) => !isUnchecked(failure)).map(toRenderProblem)]);
    for (const input of inputs)
      if ((roles.get(input)?.type ?? 'standalone') === 'standalone') this.addFile(input, getKey(input.name));
    for (const placement of roots.flatMap((root) => listPlacements(root, getKey))) this.addPlacement(placement);
  }

  /** A root can read any file of its repository, so the whole of `revision` is exported. */
  async addRenderedRevision(revision: Revision, paths: string[], roots: Root[], options: RenderOptions): Promise<void> {
    // An argument may be a new file of an old root, so the roots' own files are rendered too.
    const realPaths = [...new Set([...paths.map(toRealPath), ...roots.map(({ filePath }) => filePath)])];
    for (const root of [...new Set(realPaths.map((path) => findRepositoryRoot(getDirectory(path))))].sort()) {
      if (revision.submodules.has(root)) continue;
      using temporary = mkdtempDisposableSync(join(tmpdir(), 'schemacat-base-'));
      const copy = toRealPath(temporary.path);
      const toOriginalPath: PathKey = (path) => join(root, relative(copy, path));
      const oldFiles = new Set(await revision.exportTree(root, copy));
      // A new root may have been renamed from outside the inputs.
      const hasNewRoot = roots.some(({ filePath }) => !oldFiles.has(filePath));
      const deletedFiles = hasNewRoot ? [...oldFiles].filter((path) => isDocumentFile(path) && !existsSync(path)) : [];
      const oldPaths = [...realPaths, ...deletedFiles.filter((path) => !isCovered(realPaths, path))]
        .filter((path) => isInside(root, path))
        .map((path) => join(copy, relative(root, path)))
        .filter((path) => isInside(copy, tryRealPath(path) ?? root));
      await this.addPaths(oldPaths, toOriginalPath, {
        ...options,
        repositoryRoot: copy,
        repositoryNames: await getRepositoryNames(root),
        formatPath: (path) => `${revision.name}:${relative(copy, path)}`,
        isExcluded: (path) => options.isExcluded?.(toOriginalPath(path)) ?? false,
      });
    }
    for (const { rootKey } of this.placements) {
      const path = rootKey?.replace(/#.*/, '');
      if (rootKey && path && !isCovered(realPaths, path) && existsSync(path)) this.retainedKeys.add(rootKey);
    }
  }

  createBase({ rendered: { roots }, standaloneFiles }: Workspace, getKey: PathKey): Base {
    const currentKeys = new Set([
      ...this.retainedKeys,
      ...roots.map((root) => getRootKey(root, getKey)),
      ...standaloneFiles.map(({ input }) => getKey(input.name)),
    ]);
    const isOrphan = ({ rootKey, fileKey }: Placement): boolean => !currentKeys.has(rootKey ?? fileKey);
    const oldObjects = new OldObjects(this.placements, isOrphan, roots, getKey);
    return { notes: this.notes, findOldObject: (resource) => oldObjects.find(resource) };
  }

  addPlacement(placement: Placement): void {
    const { value, partial = [] } = placement.resource;
    const isComplete = partial.every(({ scope }) => scope === 'placeholders' || scope === 'missing-fields');
    if (isComplete && !isEncrypted(value) && getResourceId(placement.resource)) this.placements.push(placement);
  }

  addNotes(problems: Pick<Problem, 'message'>[]): void {
    this.notes.push(...problems.map(({ message }) => `left out of the base: ${message}`));
  }
}

export async function rejectAmbiguousBase(location: string, directory: string): Promise<void> {
  const { isAmbiguousRevision } = await import('../io/git-revision.ts');
  if (!(await isAmbiguousRevision(location, directory))) return;
  const message = `--base ${location} is both a path and a git revision; write ./${location} for the path, or ${location}~0 for the revision`;
  throw new SchemacatError('usage', message);
}

/** Returns the base that `previous`, an old workspace that is already open, is for `current`. */
export function createBase(current: Workspace, previous: Workspace, toCurrentPath: PathKey): Base {
  const reader = new BaseReader();
  for (const { input } of previous.standaloneFiles) reader.addFile(input, toCurrentPath(toRealPath(input.name)));
  for (const placement of previous.rendered.roots.flatMap((root) => listPlacements(root, toCurrentPath)))
    reader.addPlacement(placement);
  return { ...reader.createBase(current, memoizeByString(toRealPath)), notes: [] };
}

async function loadDirectory(
  location: string,
  paths: string[],
  workspace: Workspace,
  options?: RenderOptions,
): Promise<Base> {
  const [directories, oldDirectory] = [[...new Set(paths.map(getDirectory))], getDirectory(location)];
  if (directories[0]) await rejectAmbiguousBase(location, directories[0]);
  // A copy of a whole repository is a repository of its own, wherever it is.
  const isRepositoryCopy = directories.some((directory) => findRepositoryRoot(directory) === directory);
  const repositoryRoot = isRepositoryCopy ? oldDirectory : undefined;
  const reader = new BaseReader();
  await reader.addPaths([location], createRelativeKey([oldDirectory]), options && { ...options, repositoryRoot });
  return reader.createBase(workspace, createRelativeKey(directories));
}

async function loadRevision(
  name: string,
  paths: string[],
  workspace: Workspace,
  options?: RenderOptions,
): Promise<Base> {
  if (paths.length === 0) {
    const message = `--base ${name} is not a directory, and a git revision needs files or directories as input`;
    throw new SchemacatError('usage', message);
  }
  const revision = new (await import('../io/git-revision.ts')).Revision(name);
  const reader = new BaseReader();
  if (options) await reader.addRenderedRevision(revision, paths, workspace.rendered.roots, options);
  else {
    for (const { path, bytes } of await revision.readFiles(paths, isDocumentFile))
      reader.addFile({ name: `${name}:${relative('.', path)}`, content: { bytes } }, toRealPath(path));
  }
  for (const [path, isAvailable] of revision.submodules) {
    const message = `the submodule ${relative('.', path)} lacks the commit that ${name} records`;
    if (!isAvailable) reader.addNotes([{ message }]);
  }
  return reader.createBase(workspace, memoizeByString(toRealPath));
}

/** `location` is a directory or a file, or else a git revision of `args`. It is rendered if `workspace` has roots. */
export function loadBase(location: string, args: readonly InputArgument[], workspace: Workspace): Promise<Base> {
  const options = workspace.rendered.roots.length > 0 ? workspace.renderOptions : undefined;
  const paths = args.filter(isLocalPath);
  return (existsSync(location) ? loadDirectory : loadRevision)(location, paths, workspace, options);
}
