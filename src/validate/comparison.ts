/**
 * Opens the inputs twice: as they are, and as `--base` has them. Both sides first find what each root reads, without
 * building the parts that cannot lead to more files. Only the roots that differ are then rendered in full.
 */

import { existsSync, mkdtempDisposableSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { awaitAllSettled } from '../core/collections.ts';
import { isDefiningObject } from '../core/definition/objects.ts';
import { toCanonicalJson } from '../core/json.ts';
import { memoizeByString } from '../core/memo.ts';
import { SchemacatError } from '../core/problem.ts';
import { isInside, readFile, walkFiles } from '../io/files.ts';
import { Revision } from '../io/git-revision.ts';
import { computeSha256 } from '../io/hash.ts';
import type { InputArgument } from '../load/arguments.ts';
import type { Input } from '../load/input.ts';
import { findRepositoryRoot, getRepositoryNames } from '../load/repository-root.ts';
import { createPathFormatter } from '../render/repository.ts';
import { listResources, type Root } from '../render/result.ts';
import { getDirectory, isLocalPath, rejectAmbiguousBase, toRealPath } from './base.ts';
import type { InputOptions } from './options.ts';
import { openWorkspace, type Workspace, type WorkspaceOverrides } from './workspace.ts';

export interface Comparison extends Disposable {
  current: Workspace;
  /** The whole of the old repository, with only the roots that differ. */
  previous: Workspace;
  /** Maps a real path of `previous` to the path that it has now. */
  toCurrentPath(path: string): string;
  /** Returns true if a real path of the current side is in one of the arguments. */
  isArgument(path: string): boolean;
  /** The current roots that were not rendered, because they read no changed file. */
  unchangedRoots: { key: string; fileNames: string[] }[];
}

/** What one side's roots read, as hashes that are equal on both sides for equal content. */
interface Survey {
  roots: Map<string, { files: string[]; inputHash: string; crdHash: string; readsArgument: boolean }>;
  /** Covers the definitions that belong to no root. */
  definitionHash: string;
}

const EMPTY_SURVEY: Survey = { roots: new Map(), definitionHash: '' };

function hashTree(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory())
    return computeSha256(
      walkFiles(path)
        .map((entry) => entry + hashTree(join(path, entry)))
        .join(),
    );
  return stats?.isFile() ? computeSha256(readFile(path)) : '';
}

/** Returns the keys of the roots whose result can differ. Any root may use a CRD, so a change to one selects them all. */
function selectChangedRoots(current: Survey, previous: Survey): Set<string> {
  const keys = new Set([
    ...current.roots.keys(),
    ...previous.roots.keys().filter((key) => previous.roots.get(key)?.readsArgument),
  ]);
  const hasChanged = (key: string, hash: 'inputHash' | 'crdHash'): boolean =>
    (current.roots.get(key)?.[hash] ?? '') !== (previous.roots.get(key)?.[hash] ?? '');
  const haveDefinitionsChanged =
    current.definitionHash !== previous.definitionHash || keys.values().some((key) => hasChanged(key, 'crdHash'));
  return haveDefinitionsChanged ? keys : new Set(keys.values().filter((key) => hasChanged(key, 'inputHash')));
}

function createSurvey(
  roots: Root[],
  definitionPaths: string[],
  toCurrentPath: Comparison['toCurrentPath'],
  isArgument: Comparison['isArgument'],
): Survey {
  const hashFile = memoizeByString((path) => `${toCurrentPath(path)} ${hashTree(path)}`, Infinity);
  const describeRoot = (root: Root): NonNullable<ReturnType<Survey['roots']['get']>> => {
    const files = [
      ...new Set([root.filePath, ...root.units.flatMap((unit) => [...unit.inputFiles, ...unit.dependencies])]),
    ];
    const units = root.units.map(({ deployer, failures }) => [deployer?.value, failures.map(({ message }) => message)]);
    const crds = listResources(root)
      .map(({ value }) => value)
      .filter(isDefiningObject);
    return {
      files,
      inputHash: computeSha256(toCanonicalJson([files.map(hashFile).sort(), units])),
      crdHash: crds.length > 0 ? computeSha256(JSON.stringify(crds)) : '',
      readsArgument: files.map(toCurrentPath).some(isArgument),
    };
  };
  return {
    roots: new Map(roots.map((root) => [root.key, describeRoot(root)])),
    definitionHash: definitionPaths.map(hashFile).sort().join(),
  };
}

/** Returns the directory that has the old files, the current directory that it stands for, and how to render it. */
async function openPrevious(
  base: string,
  directories: string[],
  disposables: DisposableStack,
): Promise<{ copy: string; original: string; isRepository: boolean }> {
  const [firstDirectory] = directories;
  const [repositoryRoot, ...otherRoots] = new Set(directories.map((directory) => findRepositoryRoot(directory)));
  if (!firstDirectory || !repositoryRoot || otherRoots.some((root) => !isInside(repositoryRoot, root)))
    throw new SchemacatError(
      'usage',
      `a comparison with --base ${base} needs files or directories of one repository as input`,
    );
  if (existsSync(base)) {
    await rejectAmbiguousBase(base, firstDirectory);
    return { copy: getDirectory(base), original: firstDirectory, isRepository: firstDirectory === repositoryRoot };
  }
  const copy = toRealPath(disposables.use(mkdtempDisposableSync(join(tmpdir(), 'schemacat-base-'))).path);
  await new Revision(base).exportTree(repositoryRoot, copy);
  return { copy, original: repositoryRoot, isRepository: true };
}

/** The roots of `includedKeys` are rendered even if they are unchanged. */
export async function openComparison(
  args: readonly InputArgument[],
  options: InputOptions,
  base: string,
  includedKeys = new Set<string>(),
): Promise<Comparison> {
  using disposables = new DisposableStack();
  const paths = args.filter(isLocalPath);
  const realPaths = paths.map(toRealPath);
  const { copy, original, isRepository } = await openPrevious(base, paths.map(getDirectory), disposables);
  const isArgument = (path: string): boolean => realPaths.some((argument) => isInside(argument, path));
  const toCurrentPath = (path: string): string => (isInside(copy, path) ? join(original, relative(copy, path)) : path);

  // The old side has its own version of each file that an option names, if that is in the repository.
  const optionPaths: { current: string; previous: string }[] = [];
  const toPreviousArgument = <Argument extends InputArgument>(argument: Argument): Argument | string => {
    const path = isLocalPath(argument) && isInside(original, toRealPath(argument)) && toRealPath(argument);
    const previous = path && join(copy, relative(original, path));
    if (!path || !previous || !existsSync(previous) || !isInside(copy, toRealPath(previous))) return argument;
    optionPaths.push({ current: path, previous });
    return previous;
  };
  const { crds = [], catalogs = [], existing = [] } = options;
  const previousOptions = {
    ...options,
    crds: crds.map(toPreviousArgument),
    catalogs: catalogs.map(toPreviousArgument),
    existing: existing.map(toPreviousArgument),
  };

  const surveys = { current: Promise.withResolvers<Survey>(), previous: Promise.withResolvers<Survey>() };
  const changedKeys = Promise.all([surveys.current.promise, surveys.previous.promise]).then((both) =>
    selectChangedRoots(...both).union(includedKeys),
  );
  const openSide = (
    side: keyof typeof surveys,
    sideArgs: readonly InputArgument[],
    sideOptions: InputOptions,
    overrides: WorkspaceOverrides,
  ): Promise<Workspace> => {
    const selectRoots = (roots: Root[], definingInputs: Input[]): Promise<Set<string>> => {
      const definingPaths = definingInputs.flatMap(({ content }) =>
        'path' in content ? toRealPath(content.path) : [],
      );
      const definitionPaths = [
        ...definingPaths.filter((path) => isArgument(toCurrentPath(path))),
        ...optionPaths.map((pair) => pair[side]),
      ];
      surveys[side].resolve(createSurvey(roots, definitionPaths, toCurrentPath, isArgument));
      return changedKeys;
    };
    // A side with nothing to render must not keep the other waiting.
    return openWorkspace(sideArgs, sideOptions, { ...overrides, selectRoots })
      .then((workspace) => disposables.use(workspace))
      .finally(() => surveys[side].resolve(EMPTY_SURVEY));
  };

  const formatCurrentPath = createPathFormatter(
    paths.map((path) => (statSync(path).isDirectory() ? path : join(path, '..')))[0] ?? '.',
  );
  const previousOverrides = {
    repositoryRoot: isRepository ? copy : undefined,
    repositoryNames: await getRepositoryNames(findRepositoryRoot(original)),
    formatPath: (path: string) => formatCurrentPath(toCurrentPath(path)),
    toCurrentPath,
  };
  // Values apply to the chart that is the argument, so then the old side needs that argument too.
  const previousArgs = options.values?.length
    ? paths.map(toPreviousArgument)
    : [existsSync(base) ? toRealPath(base) : copy];
  const [current, previous] = (await awaitAllSettled([
    openSide('current', args, options, {}),
    openSide('previous', previousArgs, previousOptions, previousOverrides),
  ])) as [Workspace, Workspace];
  const [{ roots }, changed] = await Promise.all([surveys.current.promise, changedKeys]);
  const unchangedRoots = [...roots]
    .filter(([key, { readsArgument }]) => readsArgument && !changed.has(key))
    .map(([key, { files }]) => ({ key, fileNames: files.map(formatCurrentPath) }));
  const owned = disposables.move();
  return { current, previous, toCurrentPath, isArgument, unchangedRoots, [Symbol.dispose]: () => owned.dispose() };
}
