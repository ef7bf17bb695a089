/** Selects the kind that the first segments of a query name, as in `svc`, `deployment.apps` or `cronjobs.v1.batch`. */

import { formatApiVersion } from '../definition/definition.ts';
import { type ListedKind, listKindNames, rankVersion } from '../definition/names.ts';
import { isBuiltInGroup } from '../kubernetes/built-in.ts';
import { SchemacatError } from '../problem.ts';
import { suggestClosestName } from '../suggest.ts';
import { formatTruncatedList } from '../text.ts';

export interface KindQuery {
  name: string;
  /** The segments after `name`: an optional version and group, and then the path of a field. */
  segments: string[];
  apiVersion: string | undefined;
}

export interface KindSelection {
  kind: ListedKind;
  fieldSegments: string[];
  notes: string[];
}

const MAX_LISTED_KINDS = 20;

export const hasName = (kind: ListedKind, name: string): boolean => listKindNames(kind).includes(name.toLowerCase());

const formatQualifiedKind = ({ kind, group }: ListedKind): string => (group ? `${kind}.${group}` : kind);

/** Returns how many of the leading `segments` are the group of `kind`, or its version and group. */
export function countQualifierSegments({ group, version }: ListedKind, segments: string[]): number {
  const groupSegments = group ? group.split('.') : [];
  const qualifier = [[version, ...groupSegments], groupSegments].find((candidate) =>
    candidate.every((segment, index) => segment === segments[index]?.toLowerCase()),
  );
  return qualifier?.length ?? 0;
}

/** Concatenates `listings`. The first one that has a kind decides which of its versions exist, as in `validate`. */
export function mergeListings(listings: readonly (readonly ListedKind[])[]): ListedKind[] {
  const listingByKind = new Map<string, readonly ListedKind[]>();
  return listings.flatMap((listing) =>
    listing.filter((kind) => listingByKind.getOrInsert(formatQualifiedKind(kind), listing) === listing),
  );
}

/** Returns the items of `kinds` with the highest score. */
function selectHighest(kinds: ListedKind[], getScore: (kind: ListedKind) => number): ListedKind[] {
  const maxScore = kinds.reduce((score, kind) => Math.max(score, getScore(kind)), 0);
  return kinds.filter((kind) => getScore(kind) === maxScore);
}

export const matchesApiVersion = (kind: ListedKind, { apiVersion }: KindQuery): boolean =>
  apiVersion === undefined || formatApiVersion(kind) === apiVersion;

export function describeUnknownKind(kinds: readonly ListedKind[], { name, apiVersion }: KindQuery): string {
  const apiVersions = new Set(kinds.filter((kind) => hasName(kind, name)).map(formatApiVersion));
  if (apiVersions.size > 0)
    return `${JSON.stringify(name)} is not in ${apiVersion}; it exists in ${formatTruncatedList([...apiVersions], MAX_LISTED_KINDS)}`;
  const candidates = new Set([...kinds.map(({ kind }) => kind), ...kinds.flatMap(listKindNames)]);
  return `no kind is named ${JSON.stringify(name)}${suggestClosestName(name, [...candidates])}`;
}

/** `matches` have the name of `query`, and must not be empty. Throws if the name is ambiguous. */
export function selectKind(matches: ListedKind[], { name, segments }: KindQuery): KindSelection {
  const qualified = selectHighest(matches, (kind) => countQualifierSegments(kind, segments));
  // As in kubectl, the core group precedes the other built-in groups, and those precede every CRD.
  const preferred = selectHighest(qualified, ({ group, retired }) =>
    retired ? 0 : 1 + Number(isBuiltInGroup(group)) + Number(group === ''),
  );
  const listNames = (kinds: ListedKind[]): string[] => [...new Set(kinds.map(formatQualifiedKind))].sort();
  if (listNames(preferred).length > 1) {
    const alternatives = formatTruncatedList(listNames(qualified), MAX_LISTED_KINDS);
    throw new SchemacatError('usage', `${JSON.stringify(name)} is ambiguous; name one of ${alternatives}`);
  }
  const kind = selectHighest(preferred, rankVersion)[0] as ListedKind;
  const otherNames = listNames(qualified).filter((other) => other !== formatQualifiedKind(kind));
  const note = `${JSON.stringify(name)} also names ${formatTruncatedList(otherNames, MAX_LISTED_KINDS)}`;
  return {
    kind,
    fieldSegments: segments.slice(countQualifierSegments(kind, segments)),
    notes: otherNames.length > 0 ? [note] : [],
  };
}
