/** The schema providers of one run, in order of precedence. */

import { type ListedKind, toListedKind } from '../core/definition/names.ts';
import { isBuiltInGroup } from '../core/kubernetes/built-in.ts';
import { createDefinitionProvider, type SchemaProvider } from '../core/manifest/provider.ts';
import { SchemaStore } from '../core/manifest/store.ts';
import type { Problem } from '../core/problem.ts';
import type { DownloadCache } from '../fetch/cache.ts';
import { type InputArgument, isUrl } from '../load/arguments.ts';
import type { Root } from '../render/result.ts';
import { CatalogProvider } from './catalog.ts';
import type { FetchedProvider } from './fetched.ts';
import { InputSchemas } from './input.ts';

export interface SchemaOptions {
  /** Directories or URLs, tried in order. */
  catalogs?: string[];
  /** CRDs or OpenAPI documents. They take precedence over the CRDs among the manifests, and those over the catalogs. */
  crds?: InputArgument[];
  /** The API group of the kinds in an OpenAPI document that does not mark them. */
  group?: string;
  /** Such as `1.33`: the release that built-in kinds are taken from, and that charts are rendered for. */
  kubernetes?: string;
  /** Unknown fields and duplicate keys are findings. The default is true. */
  strict?: boolean;
  /** The environment variable with a bearer token for the first catalog that is a URL. */
  tokenEnv?: string;
}

export class SchemaRegistry {
  readonly input: InputSchemas;
  /** The kinds of `crds`. Each cluster is taken to serve them. */
  explicitKinds: ListedKind[] = [];
  private readonly options: SchemaOptions;
  private readonly catalogs: CatalogProvider[];
  private readonly problems: Problem[] = [];
  /** For `crds`. */
  private explicitProviders: SchemaProvider[] = [];
  private fetchedProviders: FetchedProvider[] = [];
  private releaseProviders: Promise<SchemaProvider[]> | undefined;

  private constructor(options: SchemaOptions) {
    const { catalogs = [], strict = true, tokenEnv } = options;
    this.options = options;
    this.input = new InputSchemas(strict);
    this.catalogs = catalogs.map((location) =>
      CatalogProvider.open(location, strict, location === catalogs.find(isUrl) ? tokenEnv : undefined),
    );
  }

  /** With `cache`, a schema that no other provider has is fetched. */
  static async open(options: SchemaOptions, cache: DownloadCache | undefined): Promise<SchemaRegistry> {
    const { crds = [], group, strict = true, kubernetes } = options;
    const registry = new SchemaRegistry(options);
    if (crds.length > 0) {
      const { findDefinitions } = await import('../convert/convert.ts');
      const { found, problems } = await findDefinitions(crds, { group });
      const definitions = found.map(({ definition }) => definition);
      registry.problems.push(...problems);
      registry.explicitKinds = definitions.map(toListedKind);
      if (found.length > 0)
        registry.explicitProviders = [createDefinitionProvider(definitions, 'the given CRDs', strict)];
    }
    if (cache)
      registry.fetchedProviders = [new (await import('./fetched.ts')).FetchedProvider(cache, strict, kubernetes)];
    return registry;
  }

  /** Returns the store for the resources of `root`, or for those of standalone files. */
  createStore(root: Root | undefined): SchemaStore {
    const { explicitProviders } = this;
    const localProviders = [...explicitProviders, ...this.input.listProviders(root)];
    const release = Number(this.options.kubernetes?.split('.')[1]) || undefined;
    return new SchemaStore(async (id) => {
      // A release is looked up only if it is needed, and a kind that `crds` defines needs none.
      for (const provider of explicitProviders) if (await provider.find(id)) return explicitProviders;
      return [...localProviders, ...(await this.listExternalProviders(id.group))];
    }, release);
  }

  /** Returns the kinds of `crds`, and then those of each catalog. With `kubernetes`, built-in kinds are of that release. */
  async listLocalKinds(): Promise<ListedKind[][]> {
    const { kubernetes } = this.options;
    const listings = await Promise.all(this.catalogs.map((catalog) => catalog.listKinds()));
    if (!kubernetes) return [this.explicitKinds, ...listings];
    const releaseKinds = (await (await this.findReleaseCatalog(kubernetes))?.listKinds()) ?? [];
    return [
      this.explicitKinds,
      releaseKinds.filter(({ group }) => isBuiltInGroup(group)),
      ...listings.map((kinds) => kinds.filter(({ group }) => !isBuiltInGroup(group))),
    ];
  }

  /** Returns the kinds of the public list's sources of `group`, or none if a lookup in that group would not fetch. */
  async fetchKinds(group: string, isMatch: (kind: ListedKind) => boolean): Promise<ListedKind[]> {
    const providers = await this.listExternalProviders(group);
    return this.fetchedProviders.find((provider) => providers.includes(provider))?.fetchKinds(group, isMatch) ?? [];
  }

  /** Returns the Kubernetes version that the built-in kinds of `crds` or the catalogs are from, such as `1.33.0`. */
  async findKubeVersion(): Promise<string | undefined> {
    const store = new SchemaStore(async () => [...this.explicitProviders, ...this.catalogs]);
    const lookup = await store.find({ group: '', version: 'v1', kind: 'Pod' });
    return 'checker' in lookup && lookup.checker.release ? `1.${lookup.checker.release}.0` : undefined;
  }

  /** Returns the problems and notes about the providers. Call it after the last lookup. */
  summarize(): { problems: Problem[]; notes: string[] } {
    const summaries = this.catalogs.map((catalog) => catalog.summarize());
    return {
      problems: [...this.problems, ...summaries.flatMap(({ problems }) => problems)],
      notes: [
        ...summaries.flatMap(({ notes }) => notes),
        ...this.fetchedProviders.flatMap((provider) => provider.listNotes()),
      ],
    };
  }

  private async listExternalProviders(group: string): Promise<SchemaProvider[]> {
    const { kubernetes } = this.options;
    if (!kubernetes || !isBuiltInGroup(group)) return [...this.catalogs, ...this.fetchedProviders];
    this.releaseProviders ??= this.findRelease(kubernetes);
    return this.releaseProviders;
  }

  private async findReleaseCatalog(release: string): Promise<CatalogProvider | undefined> {
    for (const catalog of this.catalogs) {
      const provider = await catalog.findKubernetesRelease(release);
      if (provider) return provider;
    }
    return undefined;
  }

  /** No other release may be substituted for `release`. */
  private async findRelease(release: string): Promise<SchemaProvider[]> {
    const catalog = await this.findReleaseCatalog(release);
    if (catalog) return [catalog];
    const message = `no catalog has Kubernetes ${release}; add --fetch, or build one with \`releases\``;
    if (this.fetchedProviders.length === 0) this.problems.push({ code: 'catalog', message });
    return this.fetchedProviders;
  }
}
