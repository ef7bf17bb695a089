/**
 * Copies a kustomization, and everything that it refers to, into a temporary directory for kustomize to build.
 *
 * kustomize itself would follow a base to any directory and a URL to any host. In the sandbox, each kustomization has its
 * own directory with only the files that it names, and refers only to such directories:
 *
 *   resources: [../../base, https://example.com/a.yaml]    becomes    resources: [../k1, .outside/1/a.yaml]
 *
 * So kustomize reads nothing else, and the repository is never written to. An entry that cannot be resolved is removed
 * and recorded as a failure, so that the rest can still be built.
 */

import { basename, join, relative, resolve } from 'node:path';
import { asList, getString, type JsonObject } from '../../core/json.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Path } from '../../core/path.ts';
import { getValueByPath } from '../../core/pointer.ts';
import { type LocatedValue, type Patch, parseEmbeddedYaml, selectField } from '../../core/resource/origin.ts';
import type { PartialReason, Resource } from '../../core/resource/resource.ts';
import { isInside } from '../../io/files.ts';
import type { RenderContext } from '../context.ts';
import { type ConfinedDirectory, type ConfinedPath, isDirectory } from '../directory.ts';
import { RenderError, toRenderFailure } from '../errors.ts';
import { createRenderResult, mergeRenderResults, type RenderResult } from '../result.ts';
import { markAsChartOutput, renderChartEntry } from './helm-charts.ts';
import {
  type Entry,
  isChartGenerator,
  type Kustomization,
  listChartEntries,
  listEntries,
  readKustomization,
} from './kustomization.ts';
import { listPatches, makePatchesOptional } from './patches.ts';
import { listPluginFiles } from './plugins.ts';
import { downloadEntry, downloadFile, isRemoteEntry } from './remote-base.ts';
import { SandboxFiles } from './sandbox-files.ts';

/** What a file in the sandbox is a copy of. `id` is equal for all copies of one original. */
export type Original = { id: string } & (
  | ({ type: 'resources' | 'generator-input' | 'data' } & ConfinedPath)
  | { type: 'kustomization'; directory: ConfinedDirectory; kustomization: Kustomization }
  | { type: 'rendered'; resource: Resource }
);

export interface StagedKustomization {
  /** Its directory in the sandbox. */
  path: string;
  /** Has no resources yet. */
  result: RenderResult;
  /** By path in the sandbox, with inner kustomizations before outer ones. */
  originals: Map<string, Original>;
  /** In the order of application. */
  patches: Set<Patch>;
  /** Not empty if a patch, a component or a transformer was removed. */
  partial: Set<PartialReason>;
  /** The fields that request a chart, here and in its bases. */
  chartFields: Set<LocatedValue>;
}

/** Only a file that has both an anchor and an alias can grow when it is parsed. */
const hasAliases = (text: string): boolean => /(^|[\s[{,])&\S/.test(text) && /(^|[\s[{,:])\*[^\s*]/.test(text);

/** Returns the namespace of the innermost of `kustomizations` that has one. kustomize passes it to helm. */
const getInheritedNamespace = (kustomizations: Kustomization[]): string | undefined =>
  kustomizations.map(({ value }) => getString(value, 'namespace')).findLast(Boolean);

/** Stages one kustomization. */
class KustomizationStager {
  private readonly staged: StagedKustomization;
  private readonly sandbox: KustomizeSandbox;
  private readonly directory: ConfinedDirectory;
  private readonly kustomization: Kustomization;
  /** The kustomizations that include this one, outermost first. */
  private readonly ancestors: Kustomization[];
  private readonly chartGenerators: LocatedValue[] = [];
  private readonly results: Partial<RenderResult>[] = [];
  /** The documents of each patch file, by the path of its field. */
  private readonly patchFiles = new Map<string, LocatedValue[]>();

  constructor(
    sandbox: KustomizeSandbox,
    directory: ConfinedDirectory,
    kustomization: Kustomization,
    ancestors: Kustomization[],
  ) {
    [this.sandbox, this.directory, this.kustomization, this.ancestors] = [sandbox, directory, kustomization, ancestors];
    this.staged = {
      path: sandbox.files.allocateDirectory(),
      result: createRenderResult(),
      originals: new Map(),
      patches: new Set(),
      partial: new Set(),
      chartFields: new Set(),
    };
  }

  /** `resources` are added to those that the kustomization lists. */
  async stage(resources: Resource[] = []): Promise<StagedKustomization> {
    const { staged, kustomization, directory } = this;
    const value = structuredClone(kustomization.value);
    this.results.push({ inputFiles: kustomization.filePath ? [kustomization.filePath] : [] });
    await this.stageEntries(value);

    const charts = await this.renderCharts();
    value.helmCharts = value.helmGlobals = value.helmChartInflationGenerator = undefined;
    const renderedFiles = [...resources, ...charts.flatMap((chart) => chart.resources)].map((resource, index) => {
      const name = `.rendered-${index}.json`;
      this.sandbox.files.addText(
        join(staged.path, name),
        JSON.stringify(index < resources.length ? resource.value : markAsChartOutput(resource.value)),
      );
      staged.originals.set(join(staged.path, name), { id: join(kustomization.path, name), type: 'rendered', resource });
      return name;
    });
    value.resources = [...asList(value.resources), ...renderedFiles];
    staged.result = { ...mergeRenderResults([...this.results, ...charts]), resources: [] };

    const patches = listPatches(kustomization, (fieldPath) => this.patchFiles.get(String(fieldPath)) ?? []);
    for (const patch of patches) staged.patches.add(patch);
    if (staged.result.failures.length > 0) makePatchesOptional(value, patches);
    // This makes kustomize annotate each object with the file that it comes from.
    if (this.ancestors.length === 0) value.buildMetadata = [...asList(value.buildMetadata), 'originAnnotations'];
    const file = join(staged.path, 'kustomization.yaml');
    staged.originals.set(file, { id: kustomization.path, type: 'kustomization', directory, kustomization });
    this.sandbox.files.addText(file, JSON.stringify(value));
    return staged;
  }

  /** kustomize would run helm with arguments from the repository, so the charts are rendered here instead. */
  private async renderCharts(): Promise<RenderResult[]> {
    const { directory, kustomization, sandbox } = this;
    const namespace = getInheritedNamespace([...this.ancestors, kustomization]);
    const results: RenderResult[] = [];
    for (const entry of [...listChartEntries(kustomization), ...this.chartGenerators]) {
      this.staged.chartFields.add(entry);
      results.push(await renderChartEntry({ directory, kustomization, entry, namespace }, sandbox.context));
    }
    return results;
  }

  /**
   * Returns `text`, the entry that has the plugin `configurations`. If some are chart generators, this sets those aside,
   * and returns the others as an inline entry, or null if there are none.
   */
  private stagePluginEntry(configurations: LocatedValue[], text: string): string | null {
    const others = configurations.filter((configuration) => !isChartGenerator(configuration));
    this.stagePlugins(others);
    if (others.length === configurations.length) return text;
    this.chartGenerators.push(...configurations.filter(isChartGenerator));
    return others.length > 0 ? others.map(({ value }) => `---\n${JSON.stringify(value)}\n`).join('') : null;
  }

  /** Rewrites each entry of `value` to its path in the sandbox, and removes the entries that fail. */
  private async stageEntries(value: JsonObject): Promise<void> {
    const failedPaths: Path[] = [];
    for (const entry of listEntries(value)) {
      const { fieldPath } = entry;
      const field = selectField(this.kustomization, ...fieldPath);
      try {
        const parent = getValueByPath(value, fieldPath.slice(0, -1)) as JsonObject;
        const text = await this.stageEntry(entry, field);
        parent[fieldPath.at(-1) as string] = text && entry.keyPrefix + text;
      } catch (error) {
        const failure = toRenderFailure(error, field);
        this.results.push({ failures: [failure] });
        failedPaths.push(fieldPath);
        const message = `an entry of ${fieldPath[0]} could not be applied (${failure.location.file}:${failure.location.line})`;
        if (/^(patches|components|transformers|replacements)/i.test(String(fieldPath[0])))
          this.staged.partial.add({ scope: 'values', message });
      }
    }
    // The whole list item that contains the entry is removed: the patch, or the generator.
    for (const [key = '', index] of failedPaths) {
      if (typeof index === 'number') asList(value[key])[index] = null;
      else value[key] = undefined;
    }
    for (const [key, list] of Object.entries(value))
      if (Array.isArray(list)) value[key] = list.filter((item) => item !== null);
  }

  /** Returns the text that replaces `entry` in the staged kustomization, or null to remove it. */
  private async stageEntry(entry: Entry, field: LocatedValue): Promise<string | null> {
    const { role, text, isInline, fieldPath } = entry;
    if (isInline) return role === 'plugin' ? this.stagePluginEntry(parseEmbeddedYaml(field), text) : text;
    const { directory, path } = await this.resolveEntry(entry, field);
    if (isDirectory(path) && (role === 'resource' || role === 'plugin')) {
      const ancestors = [...this.ancestors, this.kustomization];
      const base = await this.sandbox.stageBase(directory, path, ancestors);
      const configurations = this.includeBase(base, entry);
      return this.stagePluginEntry(configurations, relative(this.staged.path, base.path));
    }
    this.results.push({ inputFiles: [path] });
    const isGeneratorInput = /Generator$/i.test(String(fieldPath[0]));
    if (role === 'patch') this.patchFiles.set(String(fieldPath), directory.readDocuments(path));
    // kustomize has no limit on aliases, so our parser applies it first. A generator's file is not parsed as YAML.
    else if (!isGeneratorInput && hasAliases(directory.readFile(path).text)) directory.readDocuments(path);
    const type = role === 'resource' ? 'resources' : isGeneratorInput ? 'generator-input' : 'data';
    const copy = this.copyFile({ id: path, type, directory, path }, directory === this.directory ? text : undefined);
    return this.stagePluginEntry(
      role === 'plugin' ? directory.readDocuments(path) : [],
      relative(this.staged.path, copy),
    );
  }

  private async resolveEntry({ text, role }: Entry, field: LocatedValue): Promise<ConfinedPath> {
    const { directory, kustomization, sandbox } = this;
    if (!isRemoteEntry(text)) return { directory, path: directory.requirePath(kustomization.path, text) };
    return (role === 'resource' || role === 'plugin' ? downloadEntry : downloadFile)(text, field, sandbox.context);
  }

  /** A file keeps the relative path `entry` if that stays inside the directory, since a plugin may name it by that. */
  private copyFile(original: Original & ConfinedPath, entry: string | undefined): string {
    const { path: root, originals } = this.staged;
    const keepsPath =
      entry !== undefined && isInside(root, resolve(root, entry)) && basename(entry) !== 'kustomization.yaml';
    const copy = keepsPath
      ? resolve(root, entry)
      : join(root, '.outside', String(originals.size), basename(entry ?? original.path));
    this.sandbox.files.addCopy(copy, original.path);
    originals.set(copy, original);
    return copy;
  }

  /** Returns the plugin configurations in `base`, if the entry is that of a plugin. */
  private includeBase(base: StagedKustomization, { role, text }: Entry): LocatedValue[] {
    const { staged } = this;
    const configurations: LocatedValue[] = [];
    this.results.push(base.result);
    if (role === 'plugin' && base.patches.size > 0)
      throw new RenderError('unsupported', `${text} patches the configuration of a plugin, which is not supported`);
    for (const [copy, original] of base.originals) {
      const isPluginConfig = role === 'plugin' && original.type === 'resources';
      if (isPluginConfig) configurations.push(...original.directory.readObjects(original.path));
      staged.originals.set(copy, isPluginConfig ? { ...original, type: 'data' } : original);
    }
    for (const patch of base.patches) staged.patches.add(patch);
    for (const reason of base.partial) staged.partial.add(reason);
    for (const field of base.chartFields) staged.chartFields.add(field);
    return configurations;
  }

  /** Copies the files that the `configurations` of built-in plugins name. */
  private stagePlugins(configurations: LocatedValue[]): void {
    const { directory } = this;
    for (const { entry, isParsed } of configurations.flatMap(listPluginFiles)) {
      const path = directory.findPath(this.kustomization.path, entry);
      if (!path || isDirectory(path)) continue;
      this.results.push({ inputFiles: [path] });
      if (isParsed && hasAliases(directory.readFile(path).text)) directory.readDocuments(path);
      this.copyFile({ id: path, type: 'data', directory, path }, entry);
    }
  }
}

/** The staged kustomizations of one run. */
export class KustomizeSandbox {
  readonly context: RenderContext;
  readonly files: SandboxFiles;
  /** A download is opened once for each field that refers to it, and its findings are located at that field. */
  private readonly basesByDirectory = new WeakMap<ConfinedDirectory, Map<string, StagedKustomization>>();

  constructor(context: RenderContext) {
    this.context = context;
    this.files = new SandboxFiles(context.temporaryDirectory);
  }

  /** Stages a kustomization that is to be built, with `resources` added to those that it lists. */
  stageTop(
    directory: ConfinedDirectory,
    kustomization: Kustomization,
    resources?: Resource[],
  ): Promise<StagedKustomization> {
    return new KustomizationStager(this, directory, kustomization, []).stage(resources);
  }

  /** Stages the kustomization in `path`. `ancestors` are the kustomizations that include it. */
  async stageBase(
    directory: ConfinedDirectory,
    path: string,
    ancestors: Kustomization[],
  ): Promise<StagedKustomization> {
    const name = directory.formatPath(path);
    if (ancestors.some((ancestor) => ancestor.path === path))
      throw new RenderError('invalid', `${name} includes itself`);
    if (ancestors.length > LIMITS.kustomizeDepth)
      throw new RenderError(
        'limit',
        `${name} is nested deeper than the limit of ${LIMITS.kustomizeDepth} kustomizations`,
      );
    const bases = this.basesByDirectory.getOrInsert(directory, new Map());
    const keyWithCharts = `${path}\0${getInheritedNamespace(ancestors)}`;
    let staged = bases.get(path) ?? bases.get(keyWithCharts);
    if (!staged) {
      const kustomization = readKustomization(directory, path);
      if (!kustomization) throw new RenderError('invalid', `${name} has no kustomization.yaml`);
      staged = await new KustomizationStager(this, directory, kustomization, ancestors).stage();
      bases.set(staged.chartFields.size > 0 ? keyWithCharts : path, staged);
    }
    return staged;
  }
}
