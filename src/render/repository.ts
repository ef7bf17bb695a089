/** Renders one repository, and relates the result to the inputs that are in it. */

import { basename, isAbsolute, join, relative } from 'node:path';
import type { Resource } from '../core/resource/resource.ts';
import { isInside, tryRealPath } from '../io/files.ts';
import type { Input } from '../load/input.ts';
import { getRepositoryNames } from '../load/repository-root.ts';
import { ConfinedDirectory, SUBMODULE_REMEDY } from './directory.ts';
import { createRoleClassifier, type FileRole } from './discovery/file-roles.ts';
import { type Candidate, RepositoryIndex } from './discovery/repository-index.ts';
import type { RenderFailure } from './errors.ts';
import { CHART_FILE } from './helm/local-chart.ts';
import type { ValuesFile } from './helm/standalone-chart.ts';
import type { RenderUnit, Root } from './result.ts';
import { type RootOptions, renderRoots } from './roots.ts';

export type LocalInput = Input & { refScope: { directory: string; path: string } };

export interface RepositoryInputs {
  root: string;
  inputs: LocalInput[];
  /** The real paths of the directories among the arguments. */
  argumentDirectories: string[];
  /** The repository's YAML files outside those directories. A root among them may read an input. */
  otherFiles: string[];
}

export interface RepositoryOptions extends Omit<RootOptions, 'repositoryNames'> {
  repositoryNames?: string[];
  /** The files of `--values`, for each chart that is an argument. */
  valuesFiles?: ValuesFile[];
  /** Returns the name that reports show for a real path. By default, names follow the form of the arguments. */
  formatPath?(path: string): string;
}

export interface RenderedRepository {
  /** Every root that was rendered, whether or not it reads an input. */
  roots: Root[];
  /** Returns the objects, as they are written, that no Flux or Argo CD cluster deploys, and that may be applied by hand. */
  listManualObjects(): Resource[];
  /** The files of the builds that were not run, because no input affects their roots. */
  deferredFiles: { name: string; listObjects(): Resource[] }[];
}

export interface RenderedInputs {
  repositories: RenderedRepository[];
  /** The roots that read an input. */
  roots: Root[];
  /** The units of those roots that an input can affect. Only these are reported on. */
  affectedUnits: Set<RenderUnit>;
  /** The role of each input that is not a plain standalone file. */
  roles: Map<Input, FileRole>;
  /** The names of the files that each root read. */
  fileNames: Map<Root, string[]>;
  /** Failures that belong to no root. */
  failures: RenderFailure[];
}

/** Names a path as the argument `directory` names its files, and any other path from the working directory. */
export function createPathFormatter(directory: string): (path: string) => string {
  const realDirectory = tryRealPath(directory) ?? directory;
  const workingDirectory = tryRealPath('.') ?? '.';
  return (path) =>
    isInside(realDirectory, path) || isAbsolute(directory)
      ? join(directory, relative(realDirectory, path))
      : relative(workingDirectory, path) || '.';
}

/**
 * Returns the units of `root` that a file for which `isArgument` holds can affect: those that read it, and the
 * expansions of the deployer resources that it defines or may change.
 */
function findAffectedUnits(root: Root, isArgument: (path: string) => boolean): RenderUnit[] {
  const affectedUnits: RenderUnit[] = [];
  // In these units, an argument can change any resource, as a patch or a values file can.
  const transformedUnits = new Set<RenderUnit | undefined>();
  for (const unit of root.units) {
    const { deployer, parent, resources, inputFiles, dependencies } = unit;
    const resourceFiles = new Set(resources.map(({ filePath }) => filePath));
    const argumentFiles = [...inputFiles, ...dependencies].filter(isArgument);
    const hasAffectedDeployer = transformedUnits.has(parent) || isArgument(deployer?.filePath ?? root.filePath);
    if (hasAffectedDeployer || argumentFiles.length > 0) affectedUnits.push(unit);
    if (hasAffectedDeployer || argumentFiles.some((path) => !resourceFiles.has(path))) transformedUnits.add(unit);
  }
  return affectedUnits;
}

function listSubmoduleFailures(repository: ConfinedDirectory, isIncluded: (path: string) => boolean): RenderFailure[] {
  return repository
    .listMissingSubmodules()
    .filter(({ path }) => isIncluded(path))
    .map(({ path, file, line }) => ({
      code: 'submodule',
      message: `the git submodule ${repository.formatPath(path)} is not initialized, so its files are not checked`,
      remedy: SUBMODULE_REMEDY,
      location: { file: file.name, line, column: 1 },
    }));
}

/** Returns `candidates`, in which each of `charts`, the paths of Chart.yaml files, is rendered with `valuesFiles`. */
function addValuesFiles(candidates: Candidate[], charts: string[], valuesFiles: ValuesFile[] = []): Candidate[] {
  if (valuesFiles.length === 0) return candidates;
  return [
    ...candidates.filter(({ filePath }) => !charts.includes(filePath)),
    ...Array.from(new Set(charts), (filePath): Candidate => ({ type: 'chart', filePath, deployers: [], valuesFiles })),
  ];
}

export async function renderRepository(
  { root, inputs, argumentDirectories, otherFiles }: RepositoryInputs,
  options: RepositoryOptions,
): Promise<RenderedInputs> {
  const realPaths = new Map(inputs.map((input) => [input, tryRealPath(input.refScope.path) ?? input.refScope.path]));
  const texts = new Map(
    realPaths.entries().flatMap(([{ text }, path]) => (text === undefined ? [] : [[path, text] as const])),
  );
  const formatPath = options.formatPath ?? createPathFormatter(inputs[0]?.refScope.directory ?? root);
  const repository = new ConfinedDirectory(root, { formatPath, texts });
  const inputPaths = new Set(realPaths.values());
  const isInArgumentDirectory = (path: string): boolean =>
    argumentDirectories.some((directory) => isInside(directory, path));
  const isArgument = (path: string): boolean => inputPaths.has(path) || isInArgumentDirectory(path);

  const files = [...new Set([...inputPaths, ...otherFiles])].filter((path) => isInside(root, path));
  const index = new RepositoryIndex(repository, files);
  const repositoryNames = options.repositoryNames ?? (await getRepositoryNames(root));
  const explicitFiles = [...realPaths].flatMap(([input, path]) => (input.isExplicitArgument ? path : []));
  const argumentPaths = [...explicitFiles, ...argumentDirectories.map((directory) => join(directory, CHART_FILE))];
  const argumentCharts = argumentPaths.filter((path) => basename(path) === CHART_FILE && inputPaths.has(path));
  const candidates = addValuesFiles(index.listCandidates(isArgument), argumentCharts, options.valuesFiles);
  let selectedKeys: Set<string> | undefined;
  const selectRoots = async (surveyedRoots: Root[]): Promise<Set<string>> => {
    const readingKeys = new Set(
      surveyedRoots.filter((candidate) => findAffectedUnits(candidate, isArgument).length > 0).map(({ key }) => key),
    );
    selectedKeys = readingKeys.intersection((await options.selectRoots?.(surveyedRoots)) ?? readingKeys);
    return selectedKeys;
  };
  const isSelective = options.selectRoots !== undefined || otherFiles.length > 0;
  const allRoots = await renderRoots(index, candidates, {
    ...options,
    repositoryNames,
    selectRoots: isSelective ? selectRoots : undefined,
  });

  const selectedRoots = allRoots.filter(({ key }) => selectedKeys?.has(key) ?? true);
  const affectedUnits = new Set(selectedRoots.flatMap((candidate) => findAffectedUnits(candidate, isArgument)));
  const deferredFiles = allRoots.flatMap(({ units }) =>
    units.flatMap(({ isDeferred, inputFiles }) => (isDeferred ? inputFiles : [])),
  );
  const roots = allRoots.filter(({ units }) => units.some((unit) => affectedUnits.has(unit)));
  const classifyFile = createRoleClassifier(index, allRoots);
  const listFileNames = ({ units }: Root): string[] =>
    [...new Set(units.flatMap(({ inputFiles }) => inputFiles))]
      .filter((path) => isInside(root, path))
      .sort()
      .map(formatPath);
  const listManualObjects = (): Resource[] =>
    index.listAppliableObjects(
      new Set(
        allRoots.flatMap(({ hasEntryPoint, units }) =>
          hasEntryPoint ? units.flatMap(({ inputFiles }) => inputFiles) : [],
        ),
      ),
    );
  return {
    repositories: [
      {
        roots: allRoots,
        listManualObjects,
        deferredFiles: [...new Set(deferredFiles)].map((path) => ({
          name: formatPath(path),
          listObjects: () => index.listObjects(path),
        })),
      },
    ],
    roots,
    affectedUnits,
    roles: new Map(realPaths.entries().map(([input, path]) => [input, classifyFile(path)])),
    fileNames: new Map(roots.map((candidate) => [candidate, listFileNames(candidate)])),
    failures: listSubmoduleFailures(repository, (path) => isInArgumentDirectory(path) && !options.isExcluded?.(path)),
  };
}
