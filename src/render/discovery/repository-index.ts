/** What the files of a repository show without rendering: which may be roots, and which include which. */

import { basename, dirname, join, relative } from 'node:path';
import { indexBy } from '../../core/collections.ts';
import { DEFINING_KIND_PATTERN } from '../../core/definition/objects.ts';
import { getString, isObject, toCanonicalJson } from '../../core/json.ts';
import { hasManifestKey } from '../../core/manifest/other-tools.ts';
import { memoizeByString, memoizeValue } from '../../core/memo.ts';
import { countCommonSegments } from '../../core/path.ts';
import type { Resource } from '../../core/resource/resource.ts';
import { isInside, iterateAncestors } from '../../io/files.ts';
import { type ConfinedDirectory, isDirectory } from '../directory.ts';
import type { ObjectFinder } from '../expander.ts';
import { findExpander } from '../expanders.ts';
import { CHART_FILE, listChartContents } from '../helm/local-chart.ts';
import type { ValuesFile } from '../helm/standalone-chart.ts';
import {
  findKustomizationFile,
  isKustomization,
  KUSTOMIZATION_FILES,
  listLocalEntries,
  readKustomization,
} from '../kustomize/kustomization.ts';
import { DEPLOYER_PATTERN } from './classify.ts';
import { findFixtures } from './fixtures.ts';
import { ObjectIndex } from './object-index.ts';

/** A kustomization, a chart or a deployer resource that no file is known to include. */
export interface Candidate {
  type: 'kustomization' | 'chart' | 'deployer';
  filePath: string;
  /** The deployer resources in its files, as they are written. */
  deployers: Resource[];
  /** For a chart that is an argument: the files of `--values`. */
  valuesFiles?: ValuesFile[];
}

/** Returns `read()`, or nothing if it throws. Rendering or validating the file reports the error. */
function readLeniently<Item>(read: () => Item[]): Item[] {
  try {
    return read();
  } catch {
    return [];
  }
}

/** Returns `starts`, and each node that a path of `edges` leads to from them. */
function collectReachable(starts: Iterable<string>, edges: Map<string, string[]>): Set<string> {
  const reachable = new Set(starts);
  for (const node of reachable) for (const next of edges.get(node) ?? []) reachable.add(next);
  return reachable;
}

export class RepositoryIndex {
  readonly repository: ConfinedDirectory;
  /** Returns why a file is a fixture of another tool, if it is. */
  readonly describeFixture: (path: string) => string | undefined;
  /** Some Flux Kustomization in the repository substitutes variables. */
  readonly usesSubstitution: boolean;
  /** The files that are neither templates nor fixtures. */
  private readonly files: string[];
  private readonly chartDirectories: Set<string>;
  /** The file of each kustomization, by its directory. */
  private readonly kustomizations: Map<string, string>;
  /** The files that each kustomization and Chart.yaml refers to directly. */
  private readonly references = new Map<string, string[]>();
  /** The subset of `references` that are resources of a kustomization. */
  private readonly resourceReferences = new Map<string, string[]>();
  private readonly includedFiles = new Set<string>();
  /** A kustomization can list files outside its own directory, as Flux allows. */
  private readonly kustomizationsByFileDirectory = new Map<string, string>();
  private readonly installableCharts = new Set<string>();
  private readonly patchFiles = new Set<string>();
  /** A path with a variable depends on the output of any build, which may have the variable's ConfigMap. */
  private readonly hasVariablePaths = memoizeValue(() =>
    this.files.some(
      (path) => DEPLOYER_PATTERN.test(this.readText(path)) && /^\s*(path|chart): .*\$\{/m.test(this.readText(path)),
    ),
  );
  private readonly canAffectOthers = memoizeByString(
    (path) =>
      [DEPLOYER_PATTERN, DEFINING_KIND_PATTERN, /secret-type|ArtifactGenerator/].some((pattern) =>
        pattern.test(this.readText(path)),
      ),
    Infinity,
  );
  private readonly deployersByFile = new Map<string, Resource[]>();
  /** For each kind, its objects under each of their ancestor paths. */
  private readonly objectIndexes = new Map<string, Map<string, ObjectIndex>>();

  /** `files` are the real paths of the repository's YAML files, JSON files and kustomizations. */
  constructor(repository: ConfinedDirectory, files: readonly string[]) {
    this.repository = repository;
    this.describeFixture = findFixtures(repository, files);
    const charts = files.filter((path) => basename(path) === CHART_FILE && /^\W*name\W*:/m.test(this.readText(path)));
    this.chartDirectories = new Set(charts.map((path) => dirname(path)));
    this.files = files.filter((path) => !this.describeFixture(path) && !this.isChartTemplate(path));
    const kustomizations = this.files.filter(
      (path) => KUSTOMIZATION_FILES.includes(basename(path)) && isKustomization(path),
    );
    this.kustomizations = new Map(kustomizations.map((path) => [dirname(path), path]));
    this.usesSubstitution = this.files.some((path) =>
      ['postBuild', 'kustomize.toolkit.fluxcd.io/'].every((word) => this.readText(path).includes(word)),
    );

    for (const chart of charts) this.indexChart(chart);
    const pending = new Set(kustomizations);
    for (const path of pending) for (const inner of this.indexKustomization(path)) pending.add(inner);
  }

  /** Returns the directory of the innermost chart that contains `path`. */
  findChart(path: string): string | undefined {
    return this.chartDirectories.size > 0
      ? iterateAncestors(path).find((ancestor) => this.chartDirectories.has(ancestor))
      : undefined;
  }

  /** Returns true if `path` is under `templates/` or `crds/` of a chart. */
  isChartTemplate(path: string): boolean {
    const chart = this.findChart(path);
    return chart !== undefined && /^(templates|crds)[\\/]/.test(relative(chart, path));
  }

  /** Returns the innermost kustomization whose directory contains `path`, or else one that lists a sibling of it. */
  findKustomization(path: string): string | undefined {
    return (
      iterateAncestors(path)
        .map((ancestor) => this.kustomizations.get(ancestor))
        .find(Boolean) ?? this.kustomizationsByFileDirectory.get(dirname(path))
    );
  }

  hasReference(kustomization: string, path: string): boolean {
    return this.references.get(kustomization)?.includes(path) ?? false;
  }

  /** Returns true if the output of a build that reads `files` can neither lead to other files nor define a kind. */
  isLeafInput(files: string[]): boolean {
    return !this.hasVariablePaths() && !files.some(this.canAffectOthers);
  }

  /** Returns the text of `path`, or an empty string if it cannot be read. */
  readText(path: string): string {
    return readLeniently(() => [this.repository.readFile(path).text])[0] ?? '';
  }

  /**
   * Returns the candidates that may read a file for which `isArgument` holds. That includes each one with a deployer
   * resource, since only rendering shows what that reads.
   */
  listCandidates(isArgument: (path: string) => boolean): Candidate[] {
    const edges = [...this.references].flatMap(([from, targets]) => targets.map((to) => ({ from, to })));
    const referrers = new Map(
      indexBy(edges, ({ to }) => [to])
        .entries()
        .map(([to, group]) => [to, group.map(({ from }) => from)]),
    );
    const startFiles = [...new Set([...this.references.keys(), ...referrers.keys()])].filter(
      (path) => isArgument(path) || (/\.(ya?ml|json|tpl)$/i.test(path) && DEPLOYER_PATTERN.test(this.readText(path))),
    );
    const relevantFiles = collectReachable(startFiles, referrers);
    const kustomizations = this.listTopKustomizations().filter((path) => relevantFiles.has(path));
    const charts = this.files.filter(
      (path) => this.installableCharts.has(path) && !this.includedFiles.has(path) && relevantFiles.has(path),
    );
    const standaloneFiles = this.files.filter((path) => !this.includedFiles.has(path));
    const listDeployers = (path: string): Resource[] =>
      [...collectReachable([path], this.resourceReferences)].flatMap((file) => this.readDeployers(file));
    return [
      ...kustomizations.map(
        (filePath): Candidate => ({ type: 'kustomization', filePath, deployers: listDeployers(filePath) }),
      ),
      ...charts.map((filePath): Candidate => ({ type: 'chart', filePath, deployers: [] })),
      ...standaloneFiles.flatMap((filePath) =>
        this.readDeployers(filePath).map(
          (deployer): Candidate => ({ type: 'deployer', filePath, deployers: [deployer] }),
        ),
      ),
    ];
  }

  /** Finds the objects, as they are written, that are nearest to `filePath`. Equally near ones must be equal. */
  createFinder(filePath: string): ObjectFinder {
    return {
      findObject: (reference) => {
        const indexes = this.indexObjects(reference.kind);
        const [first, ...others] =
          iterateAncestors(filePath)
            .map((ancestor) => indexes.get(ancestor)?.find(reference) ?? [])
            .find((matches) => matches.length > 0) ?? [];
        return others.every(({ value }) => toCanonicalJson(value) === toCanonicalJson(first?.value))
          ? first
          : undefined;
      },
      listObjects: memoizeByString((kind) =>
        (this.indexObjects(kind).get(this.repository.root)?.list(kind) ?? []).toSorted(
          (left, right) => countCommonSegments(filePath, right.filePath) - countCommonSegments(filePath, left.filePath),
        ),
      ),
    };
  }

  /** Returns the objects that `kubectl apply` may get from a standalone file or a kustomization, except in `excludedFiles`. */
  listAppliableObjects(excludedFiles: ReadonlySet<string>): Resource[] {
    const isAppliable = (path: string): boolean =>
      this.includedFiles.has(path) ? !this.patchFiles.has(path) : !this.findKustomization(path);
    return this.files
      .filter((path) => !excludedFiles.has(path) && isAppliable(path))
      .flatMap((path) => this.listObjects(path));
  }

  /** Returns the named objects in the file at `path`, as they are written, or none if it does not parse. */
  listObjects(path: string): Resource[] {
    const objects = hasManifestKey(this.readText(path)) ? readLeniently(() => this.repository.readObjects(path)) : [];
    return objects.filter(({ value }) => getString(value, 'metadata.name'));
  }

  private indexObjects(kind: string): Map<string, ObjectIndex> {
    return this.objectIndexes.getOrInsertComputed(kind, () => {
      const indexes = new Map<string, ObjectIndex>();
      const objects = this.files
        .filter((path) => !this.patchFiles.has(path) && this.readText(path).includes(kind))
        .flatMap((path) => readLeniently(() => this.repository.readObjects(path)));
      for (const object of objects.filter(({ value }) => value.kind === kind))
        for (const ancestor of iterateAncestors(object.filePath))
          indexes.getOrInsertComputed(ancestor, () => new ObjectIndex()).add(object);
      return indexes;
    });
  }

  private readDeployers(path: string): Resource[] {
    return this.deployersByFile.getOrInsertComputed(path, () =>
      DEPLOYER_PATTERN.test(this.readText(path))
        ? readLeniently(() => this.repository.readObjects(path)).filter(findExpander)
        : [],
    );
  }

  private readField(path: string, name: string): string | undefined {
    return getString(readLeniently(() => this.repository.readDocuments(path))[0]?.value, name);
  }

  private indexChart(chartFile: string): void {
    const { root } = this.repository;
    const directory = dirname(chartFile);
    const [contents] = readLeniently(() => [listChartContents(this.repository, directory)]);
    const files = [...(contents?.files ?? [])];
    // If the chart cannot be listed, rendering it reports why, whichever of its files is the argument.
    const paths = contents ? files.map(([, path]) => path) : this.files.filter((path) => isInside(directory, path));
    this.references.set(chartFile, paths);
    const hasOutput =
      !contents ||
      contents.remoteDependencies.length > 0 ||
      files.some(([entry]) => /^(templates|crds|charts)\//.test(entry));
    if (hasOutput && this.readField(chartFile, 'type') !== 'library') this.installableCharts.add(chartFile);
    for (const [entry, path] of files) if (/^(charts\/[^/]+\/)+Chart\.yaml$/.test(entry)) this.includedFiles.add(path);
    const isVendored =
      basename(dirname(directory)) === 'charts' && this.chartDirectories.has(dirname(dirname(directory)));
    if (isVendored && directory !== root) this.includedFiles.add(chartFile);
  }

  /** Records the references of the kustomization at `path`. Returns the kustomizations among them. */
  private indexKustomization(path: string): string[] {
    const entries = readLeniently(() => {
      const kustomization = readKustomization(this.repository, dirname(path));
      return kustomization ? listLocalEntries(this.repository, kustomization) : [];
    });
    const innerKustomizations: string[] = [];
    this.references.set(path, []);
    for (const { role, target } of entries) {
      const isBase = isDirectory(target) && role !== 'chart';
      const file = isBase ? findKustomizationFile(target) : role === 'chart' ? join(target, CHART_FILE) : target;
      if (!file) continue;
      this.includedFiles.add(file);
      this.references.get(path)?.push(file);
      if (isBase) innerKustomizations.push(file);
      const isManifestFile =
        !isBase && (role === 'resource' || role === 'patch') && dirname(file) !== this.repository.root;
      if (isManifestFile) this.kustomizationsByFileDirectory.getOrInsert(dirname(file), path);
      if (role === 'patch') this.patchFiles.add(file);
      if (role === 'resource') this.resourceReferences.getOrInsert(path, []).push(file);
    }
    return innerKustomizations;
  }

  private listTopKustomizations(): string[] {
    const kustomizations = [...this.kustomizations.values()];
    const tops = kustomizations.filter((path) => !this.includedFiles.has(path));
    // What no top reaches is in or below a cycle. One kustomization of each cycle is rendered, to report it.
    let reachable = collectReachable(tops, this.references);
    for (const path of kustomizations) {
      if (reachable.has(path) || !collectReachable(this.references.get(path) ?? [], this.references).has(path))
        continue;
      tops.push(path);
      reachable = reachable.union(collectReachable([path], this.references));
    }
    return tops.filter((path) => this.readField(path, 'kind') !== 'Component' && !this.isEmptyKustomization(path));
  }

  private isEmptyKustomization(path: string): boolean {
    const [documents] = readLeniently(() => [this.repository.readDocuments(path)]);
    return (
      documents?.every(
        ({ value }) => isObject(value) && Object.keys(value).every((key) => /^(apiVersion|kind)$/.test(key)),
      ) ?? false
    );
  }
}
