/** Loads a catalog's summary and indexes it for the site's pages. */

import type { ReleaseEntry } from '../../catalog/index-file.ts';
import {
  ALIASES_FILE,
  type Aliases,
  type ListedSchema,
  type ListedSource,
  listSummarySchemas,
  SUMMARY_FILE,
  type Summary,
} from '../../catalog/summary.ts';
import { getReleaseDirectory } from '../../core/definition/layout.ts';
import { rankVersion } from '../../core/definition/names.ts';

/** All versions of one kind, the preferred version first. */
export type Versions = [ListedSchema, ...ListedSchema[]];

export interface Catalog {
  /** Ends with a slash. */
  baseUrl: string;
  sources: Map<string, ListedSource>;
  /** Newest first. */
  releases: ReleaseEntry[];
  kinds: Versions[];
  byPath: Map<string, { entry: ListedSchema; versions: Versions }>;
}

export const getGroupName = ({ group }: ListedSchema): string => group || 'core';

/** Always revalidates, because the host's cache headers would otherwise make a reload show an outdated build. */
export async function fetchText(baseUrl: string, path: string): Promise<string> {
  const response = await fetch(baseUrl + path, { cache: 'no-cache' });
  if (!response.ok) throw new Error(`the request for ${path} failed with HTTP ${response.status}`);
  return response.text();
}

function toCatalog(baseUrl: string, summary: Summary): Catalog {
  const entries = listSummarySchemas(summary);
  const getKindKey = ({ kind, group }: ListedSchema): string => `${kind} ${group}`.toLowerCase();
  const versionsByKind = Map.groupBy(entries, getKindKey);
  const getVersions = (key: string): Versions => versionsByKind.get(key) as Versions;
  return {
    baseUrl,
    sources: new Map(summary.sources.map((source) => [source.name, source])),
    releases: summary.releases.toReversed(),
    kinds: [...versionsByKind.keys()]
      .sort()
      .map((key) => getVersions(key).sort((a, b) => rankVersion(b) - rankVersion(a))),
    byPath: new Map(entries.map((entry) => [entry.path, { entry, versions: getVersions(getKindKey(entry)) }])),
  };
}

const catalogCache = new Map<string, Promise<Catalog>>();

/** Loads and caches the catalog at `baseUrl`, by default the one that serves this page. Failures are not cached. */
export function loadCatalog(baseUrl: string = new URL('.', location.href).href): Promise<Catalog> {
  const catalog = catalogCache.getOrInsertComputed(baseUrl, async () =>
    toCatalog(baseUrl, JSON.parse(await fetchText(baseUrl, SUMMARY_FILE))),
  );
  catalog.catch(() => catalogCache.delete(baseUrl));
  return catalog;
}

const aliasedKindCache = new WeakMap<Catalog, Promise<Versions[]>>();

/** Resolves to the kinds of `catalog`, with their `aliases`. Failures are not cached. */
export function loadAliasedKinds(catalog: Catalog): Promise<Versions[]> {
  const kinds = aliasedKindCache.getOrInsertComputed(catalog, async () => {
    const aliases: Aliases = JSON.parse(await fetchText(catalog.baseUrl, ALIASES_FILE));
    return catalog.kinds.map(
      (versions) => versions.map((entry) => ({ ...entry, aliases: aliases[entry.path] })) as Versions,
    );
  });
  kinds.catch(() => aliasedKindCache.delete(catalog));
  return kinds;
}

export const getReleaseUrl = ({ baseUrl }: Catalog, { source, name }: ReleaseEntry): string =>
  `${baseUrl}${getReleaseDirectory(source, name)}/`;

export const hasBuiltInKinds = ({ byPath }: Catalog): boolean => byPath.has('apps/deployment_v1.json');
