/** The last schema provider, with `--fetch`: the sources of the public list, by API group. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { GroupVersionKind } from '../core/definition/definition.ts';
import { getSchemaPath, hasAnyVersion } from '../core/definition/layout.ts';
import { type ListedKind, toListedKind } from '../core/definition/names.ts';
import { compareStrings } from '../core/json.ts';
import { isBuiltInGroup } from '../core/kubernetes/built-in.ts';
import { createDefinitionChecker, type KindChecker, type SchemaProvider } from '../core/manifest/provider.ts';
import { createPromiseCache } from '../core/memo.ts';
import { formatTruncatedList } from '../core/text.ts';
import type { DownloadCache } from '../fetch/cache.ts';
import { walkFiles } from '../io/files.ts';
import { fetchDefinitions, findGroupSources } from '../sources/public-list.ts';
import type { Source } from '../sources/source.ts';

interface Upstream {
  /** Such as `cert-manager v1.19.1`. */
  name: string;
  folder: string;
  paths: string[];
}

export class FetchedProvider implements SchemaProvider {
  private readonly cache: DownloadCache;
  private readonly strict: boolean;
  private readonly kubernetes: string | undefined;
  private readonly promiseCache = createPromiseCache();
  /** The kinds that were validated with the newest release of each upstream, because the input names no version. */
  private readonly kindsByUpstream = new Map<string, Set<string>>();

  constructor(cache: DownloadCache, strict: boolean, kubernetes: string | undefined) {
    [this.cache, this.strict, this.kubernetes] = [cache, strict, kubernetes];
  }

  async find(id: GroupVersionKind): Promise<KindChecker | undefined> {
    const last = (await this.fetchUpstreams(id)).at(-1);
    if (!last?.paths.includes(getSchemaPath(id))) return undefined;
    if (!(this.kubernetes && isBuiltInGroup(id.group)))
      this.kindsByUpstream.set(last.name, (this.kindsByUpstream.get(last.name) ?? new Set<string>()).add(id.kind));
    const path = join(last.folder, getSchemaPath(id));
    return this.promiseCache(path, async () =>
      createDefinitionChecker(JSON.parse(readFileSync(path, 'utf8')), this.strict),
    );
  }

  async list(id: GroupVersionKind): Promise<string[]> {
    return (await this.fetchUpstreams(id)).flatMap(({ paths }) => paths);
  }

  /** Fetches the sources of `group` in order, until one has a kind that satisfies `isMatch`, and returns their kinds. */
  async fetchKinds(group: string, isMatch: (kind: ListedKind) => boolean): Promise<ListedKind[]> {
    const kinds: ListedKind[] = [];
    for (const source of findGroupSources(group, this.kubernetes)) {
      const { folder, paths } = await this.promiseCache(source.name, () => this.fetchUpstream(source));
      for (const path of paths) kinds.push(toListedKind(JSON.parse(readFileSync(join(folder, path), 'utf8'))));
      if (kinds.some(isMatch)) break;
    }
    return kinds;
  }

  describe({ group }: GroupVersionKind): string {
    const names = findGroupSources(group, this.kubernetes).map(({ name }) => name);
    return `the public list (${formatTruncatedList(names, 4) || 'it has no source of this group'})`;
  }

  listNotes(): string[] {
    return [...this.kindsByUpstream]
      .sort(([a], [b]) => compareStrings(a, b))
      .map(([name, kinds]) => {
        const remedy = name.startsWith('kubernetes ') ? '; name yours with --kubernetes' : '';
        return `${[...kinds].sort().join(', ')}: judged by ${name}, the newest release, since the input names no version${remedy}`;
      });
  }

  /** Several projects may share a group. They are fetched in order, until one has the kind. */
  private async fetchUpstreams(id: GroupVersionKind): Promise<Upstream[]> {
    const upstreams: Upstream[] = [];
    for (const source of findGroupSources(id.group, this.kubernetes)) {
      upstreams.push(await this.promiseCache(source.name, () => this.fetchUpstream(source)));
      if (hasAnyVersion(upstreams.at(-1)?.paths ?? [], id)) break;
    }
    return upstreams;
  }

  private async fetchUpstream(source: Source): Promise<Upstream> {
    const { directory: folder, version } = await fetchDefinitions(source, this.cache, getSchemaPath);
    return { name: `${source.name} ${version}`, folder, paths: walkFiles(folder) };
  }
}
