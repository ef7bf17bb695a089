/** Searches projects by name, and kinds by name, plural, short name, CRD name, project, or the `apiVersion` and `kind` lines of a manifest. */

import type { ListedSchema, ListedSource } from '../../catalog/summary.ts';
import { formatApiVersion } from '../../core/definition/definition.ts';
import { listKindNames } from '../../core/definition/names.ts';
import { isBuiltInGroup } from '../../core/kubernetes/built-in.ts';
import { type Catalog, getGroupName, type Versions } from './catalog.ts';
import { tokenizeQuery } from './query.ts';

export interface Match {
  versions: Versions;
  /** The version named in the query, or else the preferred version. */
  entry: ListedSchema;
}

export interface SearchResult {
  matches: Match[];
  /** The API version in the query, if no kind of the queried name has it. */
  missingVersion?: string;
}

interface SearchTerms {
  name: string;
  /** The kind's singular, plural and short names, each with and without its group. */
  exact: string[];
  text: string;
}

const API_VERSION_PATTERN = /^(?:(.+)\/)?v\d+(?:(?:alpha|beta)\d+)?$/;

/** Project names are compared without punctuation, so that `argocd` matches `argo-cd`. */
const normalizeProjectName = (name: string): string => name.toLowerCase().replace(/[\s._-]/g, '');

export const isProjectName = (name: string, query: string): boolean =>
  normalizeProjectName(name) === normalizeProjectName(query);

const searchTermCache = new WeakMap<Versions, SearchTerms>();

function buildSearchTerms(versions: Versions): SearchTerms {
  const name = versions[0].kind.toLowerCase();
  const exact = [...new Set(versions.flatMap(listKindNames))].flatMap((candidate) => [
    candidate,
    `${candidate}.${getGroupName(versions[0])}`,
  ]);
  const additionalTerms = versions.flatMap((entry) => [
    `${getGroupName(entry)}/${entry.version}`,
    entry.source,
    normalizeProjectName(entry.source),
  ]);
  return { name, exact, text: [...exact, ...additionalTerms].join(' ').toLowerCase() };
}

const getSearchTerms = (versions: Versions): SearchTerms =>
  searchTermCache.getOrInsertComputed(versions, buildSearchTerms);

/** Returns the kinds that match all `words`, best match first. The kinds of the projects in `projectNames` lead. */
function rankKinds(kinds: Versions[], words: string[], projectNames: string[]): Match[] {
  const scored = kinds.flatMap((versions) => {
    const { name, exact, text } = getSearchTerms(versions);
    if (!words.every((word) => text.includes(word))) return [];
    const rankWord = (word: string): number =>
      name === word ? 0 : exact.includes(word) ? 1 : name.startsWith(word) ? 2 : name.includes(word) ? 3 : 4;
    const named = versions.find((candidate) => words.includes(formatApiVersion(candidate)));
    const entry = named ?? versions.find(({ version }) => words.includes(version)) ?? versions[0];
    const tieBreakers = [
      named || words.includes(entry.group),
      !entry.retired,
      isBuiltInGroup(entry.group),
      entry.group === '',
    ];
    const rank = (projectNames.includes(entry.source) ? 0 : 5) + Math.min(4, ...words.map(rankWord));
    return { versions, entry, score: tieBreakers.reduce<number>((sum, isMet) => 2 * sum + Number(!isMet), rank) };
  });
  return scored.sort((a, b) => a.score - b.score);
}

/** If `words` name a kind and an API version that no kind of that name has, returns the kinds of that name. */
function findOtherVersions(kinds: Versions[], words: string[]): SearchResult | undefined {
  const apiVersion = words.find((word) => API_VERSION_PATTERN.test(word));
  if (!apiVersion) return undefined;
  const otherWords = words.filter((word) => word !== apiVersion);
  const namedKinds = kinds.filter((versions) =>
    otherWords.some((word) => getSearchTerms(versions).exact.includes(word)),
  );
  const matches = rankKinds(namedKinds, otherWords, []);
  const hasVersion = (entry: ListedSchema): boolean => [entry.version, formatApiVersion(entry)].includes(apiVersion);
  if (matches.length === 0 || matches.some(({ versions }) => versions.some(hasVersion))) return undefined;
  const groupMatches = matches.filter(({ entry }) => entry.group === API_VERSION_PATTERN.exec(apiVersion)?.[1]);
  return { matches: groupMatches.length > 0 ? groupMatches : matches, missingVersion: apiVersion };
}

export function searchKinds({ kinds, sources }: Catalog, query: string): SearchResult {
  const words = tokenizeQuery(query);
  const projectNames = [...sources.keys()].filter((name) => isProjectName(name, query));
  return findOtherVersions(kinds, words) ?? { matches: rankKinds(kinds, words, projectNames) };
}

/** Returns the projects whose name contains each word of `query`, with the one that `query` names first. */
export function searchProjects<Project extends ListedSource>(projects: Project[], query: string): Project[] {
  const words = query.split(/\s+/).map(normalizeProjectName);
  return projects
    .filter(({ name }) => words.every((word) => normalizeProjectName(name).includes(word)))
    .sort((a, b) => Number(isProjectName(b.name, query)) - Number(isProjectName(a.name, query)));
}
