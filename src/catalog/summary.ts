/** A compact form of the index for the site: no hashes, no file names, and one tuple for each schema. */

import { getSchemaPath } from '../core/definition/layout.ts';
import type { CatalogIndex, Drift, Failure, ReleaseEntry, SchemaEntry, SourceEntry } from './index-file.ts';

export const SUMMARY_FILE = 'site/catalog.json';
/** Only search needs the aliases, which would add about a quarter to the first view. */
export const ALIASES_FILE = 'site/aliases.json';

/** The `aliases` of the schemas that have any, by path. */
export type Aliases = Record<string, string[]>;

export const collectAliases = (schemas: SchemaEntry[]): Aliases =>
  Object.fromEntries(schemas.flatMap(({ path, aliases }) => (aliases ? [[path, aliases]] : [])));

export type ListedSource = Pick<
  SourceEntry,
  'name' | 'location' | 'license' | 'version' | 'commit' | 'failure' | 'removed' | 'drift'
> & {
  /** Its failing `history` items. */ history?: { name: string; failure?: Failure }[];
};

export type ListedSchema = Omit<SchemaEntry, 'file' | 'converter' | 'sha256'>;

/** `overrides` has the fields that differ from an active, rule-free schema at its source's version. Null unsets one. */
type SchemaRow = [kind: string, version: string, overrides?: Record<string, unknown>];

export interface Summary {
  sources: (ListedSource & { groups: [group: string, rows: SchemaRow[]][] })[];
  releases: ReleaseEntry[];
}

export function summarizeIndex({
  sources,
  releases = [],
  schemas,
}: Pick<CatalogIndex, 'sources' | 'releases' | 'schemas'>): Summary {
  const bySource = new Map(sources.map((source) => [source.name, { source, groups: new Map<string, SchemaRow[]>() }]));
  for (const { group, version, kind, retired, stale, deprecated, rules, ...entry } of schemas) {
    const { source, groups } = bySource.get(entry.source) ?? {};
    const isOlder = entry.sourceVersion !== source?.version || entry.commit !== source?.commit;
    const release = isOlder && { sourceVersion: entry.sourceVersion ?? null, commit: entry.commit ?? null };
    const overrides = { retired, stale, deprecated, rules: rules.total > 0 ? rules : undefined, ...release };
    const row: SchemaRow = Object.values(overrides).some((value) => value !== undefined)
      ? [kind, version, overrides]
      : [kind, version];
    groups?.get(group)?.push(row) ?? groups?.set(group, [row]);
  }
  return {
    sources: Array.from(
      bySource.values(),
      ({ source: { name, location, license, version, commit, failure, removed, drift, history }, groups }) => ({
        name,
        location,
        license,
        version,
        commit,
        failure,
        removed,
        drift,
        history: history?.flatMap(({ name, failure }) => (failure ? { name, failure } : [])),
        groups: [...groups],
      }),
    ),
    releases,
  };
}

export function listSummarySchemas({ sources }: Summary): ListedSchema[] {
  const rules = { total: 0, enforced: 0, partial: 0 };
  return sources.flatMap(({ name: source, version: sourceVersion, commit, groups }) =>
    groups.flatMap(([group, rows]) =>
      rows.map(([kind, version, overrides]) => ({
        group,
        version,
        kind,
        path: getSchemaPath({ group, version, kind }),
        source,
        sourceVersion,
        commit,
        rules,
        ...overrides,
      })),
    ),
  );
}

/** Returns one sentence for each sign of drift, for the build's log, the job summary and the site. */
export function describeDrift({ excludedGroups, droppedKinds, quietSince }: Drift = {}): string[] {
  return [
    excludedGroups && `upstream also has ${excludedGroups.join(', ')}, which \`groups\` excludes`,
    droppedKinds && `it no longer gives ${droppedKinds.join(', ')}`,
    quietSince && `its newest matching tag is from ${quietSince}, over a year ago`,
  ].filter((sentence) => sentence !== undefined);
}
