/** Finds the checker of a kind. The first provider that has the group and kind decides which versions exist. */

import type { GroupVersionKind } from '../definition/definition.ts';
import { checkNames, describeKind, formatApiVersion } from '../definition/definition.ts';
import { hasAnyVersion } from '../definition/layout.ts';
import type { MissingSchema } from '../finding.ts';
import { isBuiltInGroup } from '../kubernetes/built-in.ts';
import { createPromiseCache } from '../memo.ts';
import { toProblem } from '../problem.ts';
import { suggestClosestName } from '../suggest.ts';
import { formatTruncatedList } from '../text.ts';
import { describeUnservedApi } from './lifecycle.ts';
import type { KindChecker, SchemaProvider } from './provider.ts';

export type Lookup =
  /** `origin` says where the schema is. */
  | { checker: KindChecker; origin: string }
  /** `isInKnownGroup` means that the kind or its version is wrong, rather than that a schema is missing. */
  | { code: 'missing-schema'; message: string; isInKnownGroup: boolean; missingSchema?: MissingSchema }
  | { code: 'unusable-schema'; message: string };

/** Parses the path of a schema. The kind is in lower case. */
function parsePath(path: string): GroupVersionKind[] {
  const [, group, kind = '', version = ''] = /^(.+)\/(.+)_(.+)\.json$/.exec(path) ?? [];
  return group ? [{ group: group === 'v1' ? '' : group, version, kind }] : [];
}

export class SchemaStore {
  private readonly listProviders: (id: GroupVersionKind) => Promise<SchemaProvider[]>;
  private readonly promiseCache = createPromiseCache();

  private readonly release: number | undefined;

  /** `release` is the minor version of Kubernetes that the user chose. */
  constructor(listProviders: SchemaStore['listProviders'], release?: number) {
    this.release = release;
    this.listProviders = listProviders;
  }

  find(id: GroupVersionKind): Promise<Lookup> {
    return this.promiseCache(describeKind(id), () =>
      this.search(id).catch((error): Lookup => ({ code: 'unusable-schema', message: toProblem(error).message })),
    );
  }

  private async search(id: GroupVersionKind): Promise<Lookup> {
    checkNames(id);
    const queried: SchemaProvider[] = [];
    for (const provider of await this.listProviders(id)) {
      queried.push(provider);
      const checker = await provider.find(id);
      if (checker) return { checker, origin: provider.describe(id) };
      if (!provider.isPartialListing && hasAnyVersion((await provider.list(id)) ?? [], id)) break;
    }
    return this.explainMissing(id, queried);
  }

  private async explainMissing(id: GroupVersionKind, queried: SchemaProvider[]): Promise<Lookup> {
    const listings = await Promise.all(queried.map((provider) => provider.list(id)));
    const known = listings.flatMap((listing) => listing ?? []).flatMap(parsePath);
    const sameKinds = known.filter(({ kind }) => kind === id.kind.toLowerCase());
    const groupKinds = known.filter(({ group }) => group === id.group).map(({ kind }) => kind);
    const versions = [...new Set(sameKinds.map(formatApiVersion))]
      .filter((apiVersion) => apiVersion !== formatApiVersion(id))
      .sort();
    const locations = queried.map(
      (provider, index) =>
        provider.describe(id) + (listings[index] ? '' : ' (no index.json there: is the URL correct?)'),
    );
    const searchHint =
      locations.length > 0
        ? `looked in ${[...new Set(locations)].join(' and ')}`
        : 'give --catalog or --crd, or add --fetch';
    const versionHint =
      versions.length > 0
        ? `; ${id.kind} exists in ${formatTruncatedList(versions, 8)}`
        : suggestClosestName(id.kind, groupKinds);
    // A group that Kubernetes has removed, such as `extensions`, is recognized by the kinds that moved out of it.
    const hasMoved =
      !id.group.includes('.') && sameKinds.some(({ group }) => !group.includes('.') || group.endsWith('.k8s.io'));
    const missing = { code: 'missing-schema', isInKnownGroup: groupKinds.length > 0 || hasMoved } as const;
    const builtInVersions = versions.filter((apiVersion) => isBuiltInGroup(apiVersion.replace(/\/?[^/]*$/, '')));
    const unservedReason = describeUnservedApi(id, this.release, builtInVersions);
    if (unservedReason) return { ...missing, message: unservedReason };
    return {
      ...missing,
      message: `no schema for ${describeKind(id)}; ${searchHint}${versionHint}`,
      missingSchema: { ...id, ...(versionHint && { hint: versionHint.slice('; '.length) }) },
    };
  }
}
