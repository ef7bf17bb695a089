/** Routes are in the URL fragment, so the site works under any base path without server-side rewrites. */

import type { ListedSchema } from '../../catalog/summary.ts';

export type Parameters = Record<string, string | undefined>;

export interface Page {
  title?: string;
  nodes: Node[];
  /** Scrolls to the element that the URL's `field` or `filter` parameter selects. */
  scrollToTarget?(): void;
}

/** Pages other than kinds are under `-`, which is not a valid API group. */
export const PAGES = { status: '-/status', check: '-/check', project: '-/project/' } as const;

export function getRoute(): { path: string; parameters: Parameters } {
  const [, path = '', query] = /^#?\/?([^?]*)(.*)$/s.exec(location.hash) ?? [];
  return { path, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

export function formatLink(path: string, parameters: Parameters = {}): string {
  const query = String(
    new URLSearchParams(Object.entries(parameters).filter((entry): entry is [string, string] => Boolean(entry[1]))),
  );
  return `#/${path}${query && `?${query}`}`;
}

export const linkToSchema = ({ path }: ListedSchema, parameters?: Parameters): string =>
  formatLink(path.replace(/\.json$/, ''), parameters);
export const linkToSearch = (q: string): string => formatLink('', { q });
export const linkToProject = (name: string, parameters?: Parameters): string =>
  formatLink(PAGES.project + name, parameters);

/** Returns a link to the current page, with `changes` applied to its parameters. */
export const linkToCurrentPage = (changes: Parameters): string =>
  formatLink(getRoute().path, { ...getRoute().parameters, ...changes });

/** Stores `changes` in the current history entry, from which Back restores them. */
export const saveViewState = (changes: Record<string, number>): void =>
  history.replaceState({ ...history.state, ...changes }, '');

export const getViewState = (key: string): number | undefined => history.state?.[key];

/** Applies `changes` to the URL and to the links of the version tabs, without adding a history entry. */
export function replaceRouteParameters(changes: Parameters): void {
  history.replaceState(history.state, '', linkToCurrentPage(changes));
  for (const anchor of document.querySelectorAll<HTMLAnchorElement>('.versions a'))
    anchor.href = formatLink(anchor.hash.replace(/^#\/|\?.*/g, ''), getRoute().parameters);
}
