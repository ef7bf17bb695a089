/**
 * Renders the roots of a repository. A root is a kustomization, a chart or a deployer resource that no other includes.
 *
 * A path can come from a patch or a variable, so what includes what is certain only after rendering. The candidates
 * are therefore rendered in rounds, the likeliest roots first, and a candidate that an earlier round read is dropped.
 */

import { dirname, relative } from 'node:path';
import { awaitAllSettled, indexBy } from '../core/collections.ts';
import { asList, compareStrings, iterateFields } from '../core/json.ts';
import { LIMITS } from '../core/limits.ts';
import { markPlaceholders } from '../core/manifest/read.ts';
import { SchemacatError } from '../core/problem.ts';
import { selectFileStart } from '../core/resource/origin.ts';
import { describeObject } from '../core/resource/resource.ts';
import { iterateAncestors } from '../io/files.ts';
import { listInitialApis } from './cluster-apis.ts';
import type { RenderContext } from './context.ts';
import type { ConfinedDirectory } from './directory.ts';
import { ObjectIndex } from './discovery/object-index.ts';
import type { Candidate, RepositoryIndex } from './discovery/repository-index.ts';
import type { ExpansionContext, ObjectFinder } from './expander.ts';
import { findExpander } from './expanders.ts';
import { listLocalPaths, RootExpansion } from './expansion.ts';
import { substituteUnknownVariables } from './flux/post-build.ts';
import { type ChartRendering, renderStandaloneChart } from './helm/standalone-chart.ts';
import { KustomizeBuilder } from './kustomize/builder.ts';
import { readKustomization } from './kustomize/kustomization.ts';
import {
  captureFailure,
  createRenderResult,
  joinClusterNames,
  type RenderResult,
  type RenderUnit,
  type Root,
} from './result.ts';

export interface RootOptions extends RenderContext {
  repositoryNames: string[];
  isExcluded?(path: string): boolean;
  onStatus?(status: string): void;
  /** Given the roots with all the files that they read, returns the keys of those to render in full. The default is all. */
  selectRoots?(roots: Root[]): Promise<Set<string>>;
}

/** Builds the kustomization at `filePath`, without expanding the deployer resources in its output. */
function buildKustomization(
  filePath: string,
  index: RepositoryIndex,
  context: ExpansionContext,
): Promise<RenderResult> {
  const { repository: directory } = context;
  const field = selectFileStart({ name: directory.formatPath(filePath), text: '' });
  return captureFailure(field, async () => {
    const kustomization = readKustomization(directory, dirname(filePath));
    const built = kustomization ? await context.kustomize.build(directory, kustomization) : createRenderResult();
    return index.usesSubstitution ? substituteUnknownVariables(built, field) : built;
  });
}

/** `path` is the directory or the file that names the root, and `suffix` distinguishes the roots of one path. */
function createRoot(
  { root, formatPath }: ConfinedDirectory,
  path: string,
  suffix: string,
  filePath: string,
  units: RenderUnit[],
): Root {
  const name = formatPath(path) + suffix;
  for (const unit of units) {
    const cluster = joinClusterNames(name, unit.destination);
    unit.resources = unit.resources.map((resource) => markPlaceholders({ ...resource, cluster }));
  }
  const hasEntryPoint = units.some((unit) => unit.deployer && findExpander(unit.deployer)?.listPaths);
  return { name, key: relative(root, filePath) + suffix, filePath, hasEntryPoint, units };
}

/** Returns one root, or for a chart, one for each file of values. */
async function renderCandidate(
  { filePath, type, deployers, valuesFiles }: Candidate,
  index: RepositoryIndex,
  context: ExpansionContext,
  isExcluded: (path: string) => boolean,
): Promise<Root[]> {
  const { repository } = context;
  const deployer = type === 'deployer' ? deployers[0] : undefined;
  if (deployer) {
    const units = await new RootExpansion(context, isExcluded).expandFromDeployer(deployer);
    return [createRoot(repository, filePath, `#${describeObject(deployer.value)}`, filePath, units)];
  }
  const starts: ChartRendering[] =
    type === 'chart'
      ? await renderStandaloneChart(filePath, valuesFiles, context, isExcluded)
      : [{ result: await buildKustomization(filePath, index, context) }];
  return awaitAllSettled(
    starts.map(async ({ label, result }) => {
      const units = await new RootExpansion(context, isExcluded).expandFromOutput(result, filePath);
      return createRoot(repository, dirname(filePath), label ? `#${label}` : '', filePath, units);
    }),
  );
}

/** Returns the candidates to render next: those with deployer resources that no other candidate deploys come first. */
function selectRound(candidates: Candidate[], deployedPaths: Map<Candidate, string[]>): Candidate[] {
  const deploying = candidates.filter(({ deployers }) => deployers.length > 0);
  const deployersByPath = indexBy(deploying, (candidate) => deployedPaths.get(candidate) ?? []);
  const isDeployedByOther = (candidate: Candidate): boolean =>
    iterateAncestors(candidate.filePath).some((path) =>
      deployersByPath.get(path)?.some((other) => other !== candidate),
    );
  // A chart may render deployer resources, so charts come before plain kustomizations.
  const charts = candidates.filter(({ type }) => type === 'chart');
  const rounds = [deploying.filter((candidate) => !isDeployedByOther(candidate)), deploying.slice(0, 1), charts];
  return rounds.find((round) => round.length > 0) ?? candidates;
}

/** Drops each root whose file another root read. Of two roots that read each other, the first stays. */
function removeIncludedRoots(roots: Root[]): Root[] {
  const entries = roots.map((root, order) => ({
    root,
    order,
    files: new Set(root.units.flatMap((unit) => unit.inputFiles)),
  }));
  const readersByFile = indexBy(entries, ({ files }) => files);
  return entries
    .filter(({ root, order, files }) =>
      (readersByFile.get(root.filePath) ?? []).every(
        (reader) => reader.root.filePath === root.filePath || (reader.order > order && files.has(reader.root.filePath)),
      ),
    )
    .map(({ root }) => root);
}

const hasPatches = ({ deployer }: RenderUnit): boolean =>
  iterateFields(deployer?.value.spec).some(([path, value]) => path.at(-1) === 'patches' && asList(value).length > 0);

/**
 * A deployer resource's own patches can complete a file, as when a cluster gives each HelmRelease an `interval`. A
 * kustomization that lists the same file and that nothing deploys yet would get them too, so its missing fields are uncertain.
 */
function markCompletedFiles(roots: Root[]): void {
  const rootNamesByFile = new Map<string, string>();
  for (const { name, units } of roots)
    for (const file of units.filter(hasPatches).flatMap(({ inputFiles }) => inputFiles))
      rootNamesByFile.getOrInsert(file, name);
  for (const resource of roots.flatMap(({ units: [start] }) => (start && !start.deployer ? start.resources : []))) {
    const rootName = rootNamesByFile.get(resource.filePath);
    if (rootName)
      resource.completionReason = `no cluster deploys this kustomization, and ${rootName} patches this file when it deploys it`;
  }
}

export async function renderRoots(
  index: RepositoryIndex,
  candidates: Candidate[],
  options: RootOptions,
): Promise<Root[]> {
  const { isExcluded = () => false, selectRoots, onStatus, ...baseContext } = options;
  let isSurveying = selectRoots !== undefined;
  const renderContext = {
    ...baseContext,
    canDefer: selectRoots && ((files: string[]) => isSurveying && index.isLeafInput(files)),
  };
  const { repository } = index;
  if (candidates.length > LIMITS.roots) {
    const message = `${repository.formatPath(repository.root)} has more than the limit of ${LIMITS.roots} roots; leave some out with --exclude`;
    throw new SchemacatError('limit', message);
  }
  const kustomize = new KustomizeBuilder(renderContext);
  const existing = new ObjectIndex();
  for (const resource of options.existing ?? []) existing.add(resource);
  const initialApis = listInitialApis(renderContext);
  const createFinder = (files: ObjectFinder): ObjectFinder => ({
    findObject: (reference) => existing.find(reference).at(-1) ?? files.findObject(reference),
    listObjects: (kind) => [...existing.list(kind), ...files.listObjects(kind)],
  });
  const createContext = ({ filePath }: Candidate): ExpansionContext => ({
    ...renderContext,
    ...createFinder(index.createFinder(filePath)),
    repository,
    kustomize,
    listApiVersions: () => initialApis,
  });
  const deployedPaths = new Map(
    candidates.map((candidate) => [
      candidate,
      candidate.deployers.flatMap((deployer) => listLocalPaths(deployer, createContext(candidate))),
    ]),
  );

  const roots: Root[] = [];
  const readFiles = new Set<string>();
  const candidatesByRoot = new Map<Root, Candidate>();
  let [startedCount, renderedCount] = [0, 0];
  const renderCandidates = async (group: Candidate[]): Promise<Root[]> => {
    const reportStatus = (): void => onStatus?.(`Rendering: ${renderedCount} of ${startedCount} roots`);
    startedCount += group.length;
    reportStatus();
    const renders = group.map(async (candidate) => {
      const candidateRoots = await renderCandidate(candidate, index, createContext(candidate), isExcluded);
      for (const root of candidateRoots) candidatesByRoot.set(root, candidate);
      renderedCount++;
      reportStatus();
      return candidateRoots;
    });
    return (await awaitAllSettled(renders)).flat();
  };
  for (let pending = candidates.filter(({ valuesFiles }) => !valuesFiles); pending.length > 0;) {
    const round = selectRound(pending, deployedPaths);
    for (const root of await renderCandidates(round)) {
      roots.push(root);
      for (const unit of root.units) for (const file of unit.inputFiles) readFiles.add(file);
    }
    const rendered = new Set(round);
    pending = pending.filter((candidate) => !rendered.has(candidate) && !readFiles.has(candidate.filePath));
  }
  // A chart that is given values is a root even if a deployer installs it too.
  const requestedRoots = await renderCandidates(candidates.filter(({ valuesFiles }) => valuesFiles));
  let topRoots = [...removeIncludedRoots(roots), ...requestedRoots];
  if (selectRoots) {
    const selectedKeys = await selectRoots(topRoots);
    const incompleteRoots = topRoots.filter(
      ({ key, units }) => selectedKeys.has(key) && units.some(({ isDeferred }) => isDeferred),
    );
    const incomplete = new Set(incompleteRoots.flatMap((root) => candidatesByRoot.get(root) ?? []));
    isSurveying = false;
    topRoots = [
      ...topRoots.filter((root) => !incomplete.has(candidatesByRoot.get(root) as Candidate)),
      ...(await renderCandidates([...incomplete])),
    ];
  }
  topRoots.sort((left, right) => compareStrings(left.name, right.name));
  markCompletedFiles(topRoots);
  return topRoots;
}
