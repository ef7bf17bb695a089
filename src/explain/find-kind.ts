/** Searches the providers of a registry for the kind of a query. A source is fetched only if no local kind matches. */

import type { ListedKind } from '../core/definition/names.ts';
import {
  countQualifierSegments,
  describeUnknownKind,
  hasName,
  type KindQuery,
  type KindSelection,
  matchesApiVersion,
  mergeListings,
  selectKind,
} from '../core/explain/kind-selection.ts';
import { type Problem, SchemacatError } from '../core/problem.ts';
import type { SchemaRegistry } from '../schemas/registry.ts';

/** The most labels in a group that is looked up in the public list, including a leading version. */
const MAX_GROUP_SEGMENTS = 10;

/** Returns the API groups of CRDs that `query` may name. The end of a group is not marked, so each prefix is one. */
function listCandidateGroups({ segments, apiVersion }: KindQuery): string[] {
  const labels = apiVersion ? (apiVersion.split('/')[0] ?? '').split('.') : segments.slice(0, MAX_GROUP_SEGMENTS);
  if (!apiVersion && /^v\d+((alpha|beta)\d+)?$/.test(labels[0] ?? '')) labels.shift();
  const prefixes = labels
    .map((_, index) =>
      labels
        .slice(0, index + 1)
        .join('.')
        .toLowerCase(),
    )
    .slice(1);
  return apiVersion ? prefixes.slice(-1) : prefixes;
}

/** `priorProblems` may be why the kind is missing, so an error includes them. */
export async function findKind(
  registry: SchemaRegistry,
  query: KindQuery,
  priorProblems: Problem[],
): Promise<KindSelection> {
  const isMatch = (kind: ListedKind): boolean => hasName(kind, query.name) && matchesApiVersion(kind, query);
  const isQualifiedMatch = (kind: ListedKind): boolean =>
    isMatch(kind) && (query.apiVersion !== undefined || countQualifierSegments(kind, query.segments) > 0);
  const listings = await registry.listLocalKinds();
  const listMatches = (): ListedKind[] => mergeListings(listings).filter(isMatch);

  for (const group of listCandidateGroups(query))
    if (!listMatches().some(isQualifiedMatch)) listings.push(await registry.fetchKinds(group, isMatch));
  if (listMatches().length === 0) listings.push(await registry.fetchKinds('', isMatch));
  const matches = listMatches();
  const explicitMatches = listings[0]?.filter(isMatch) ?? [];
  const prefersExplicit = explicitMatches.length > 0 && !matches.some(isQualifiedMatch);
  if (matches.length > 0) return selectKind(prefersExplicit ? explicitMatches : matches, query);

  const kinds = mergeListings(listings);
  const problems = [...priorProblems, ...registry.summarize().problems];
  const description = describeUnknownKind(kinds, query);
  const remedy =
    kinds.length === 0
      ? 'give --crd, a --catalog that `schemacat build` made, or --fetch'
      : 'with --fetch, a CRD needs its group, as in certificate.cert-manager.io';
  const reasons =
    problems.length > 0 ? problems.map(({ message }) => message) : description.includes(';') ? [] : [remedy];
  throw new SchemacatError(problems[0]?.code ?? 'usage', [description, ...reasons].join('; '));
}
