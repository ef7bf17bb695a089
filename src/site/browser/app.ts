/** Renders the page for the URL's fragment. Pages that depend on core/ are imported when first opened. */

import { type Catalog, loadCatalog } from './catalog.ts';
import { createElement } from './dom.ts';
import { renderHomePage, renderSearchResults } from './home.ts';
import { renderProjectPage } from './project.ts';
import { extractTypeQuery } from './query.ts';
import { renderReleaseBanner } from './releases.ts';
import { formatLink, getRoute, getViewState, linkToSearch, PAGES, type Page, saveViewState } from './route.ts';
import { renderStatusPage } from './status.ts';

const SITE_TITLE = document.title;
const main = document.querySelector('main') as HTMLElement;
const searchInput = document.querySelector('#search') as HTMLInputElement;

const renderErrorPage = (heading: string, text: string): Page => ({
  nodes: [
    createElement('h1', '', heading),
    createElement('p', 'lead', text, ' ', createElement('a', { href: '#/' }, 'Go to the start page.')),
  ],
});

async function renderRoute(catalog: Catalog): Promise<Page> {
  const {
    path,
    parameters: { q = '' },
  } = getRoute();
  if (path === '') return q.trim() ? renderSearchResults(catalog, q) : renderHomePage(catalog);
  if (path === PAGES.status) return renderStatusPage(catalog);
  if (path === PAGES.check) return (await import('./check/page.ts')).renderCheckPage(catalog);
  const source = path.startsWith(PAGES.project) && catalog.sources.get(path.slice(PAGES.project.length));
  if (source) return renderProjectPage(catalog, source);
  const page = await (await import('./kind/page.ts')).renderKindPage(catalog, `${path}.json`);
  return page ?? renderErrorPage('No such page', `This catalog has no ${path}.`);
}

/** Returns a key that is equal for URLs that differ only in `field` or `filter`, which need no new render. */
const getPageKey = (): string =>
  formatLink(getRoute().path, { ...getRoute().parameters, field: undefined, filter: undefined });

let currentView: { key: string; page?: Page } | undefined;

async function showCurrentPage(): Promise<void> {
  const current: typeof currentView = { key: getPageKey() };
  currentView = current;
  // Clear the previous page immediately, so that the user cannot copy a snippet for the wrong kind.
  main.replaceChildren(createElement('p', { className: 'loading', role: 'status' }, 'Loading…'));
  const page = await loadCatalog()
    .then(async (catalog): Promise<Page> => {
      const { nodes, ...rest } = await renderRoute(catalog);
      return { ...rest, nodes: [createElement('div', '', renderReleaseBanner(catalog)), ...nodes] };
    })
    .catch((error: Error) => renderErrorPage('The catalog could not be loaded', `${error.message}.`));
  if (currentView !== current) return;
  current.page = page;
  document.title = page.title ? `${page.title} · ${SITE_TITLE}` : SITE_TITLE;
  main.replaceChildren(...page.nodes);
  scrollTo(0, getViewState('scrollY') ?? 0);
  if (document.activeElement !== searchInput || getRoute().path !== '') main.focus({ preventScroll: true });
  page.scrollToTarget?.();
}

addEventListener('hashchange', () => {
  searchInput.value = getRoute().parameters.q ?? '';
  if (currentView?.key === getPageKey() && currentView.page?.scrollToTarget) currentView.page.scrollToTarget();
  else void showCurrentPage();
});

searchInput.addEventListener('input', () => {
  // Add one history entry for each search, not for each keystroke.
  history[getRoute().parameters.q ? 'replaceState' : 'pushState'](null, '', linkToSearch(searchInput.value));
  void showCurrentPage();
});

// An <input> drops the line breaks of pasted text, which delimit comments and show which `kind` is the manifest's.
searchInput.addEventListener('paste', (event) => {
  const query = extractTypeQuery(event.clipboardData?.getData('text') ?? '');
  if (!query) return;
  event.preventDefault();
  searchInput.value = query;
  searchInput.dispatchEvent(new Event('input'));
});

// The browser would restore the scroll position before the page is rendered.
history.scrollRestoration = 'manual';
addEventListener('click', ({ target }) => (target as Element).closest('a') && saveViewState({ scrollY }));

addEventListener('keydown', (event) => {
  const links = [...main.querySelectorAll<HTMLElement>('.exact a, .results a')];
  const focusTargets = [searchInput, ...links];
  const index = focusTargets.indexOf(event.target as HTMLElement);
  if (event.key === '/' && !(event.target as Element).matches('input, select, .editor')) searchInput.focus();
  else if (event.key === 'Enter' && index === 0) links[0]?.click();
  else if (event.key === 'ArrowDown' && index >= 0) focusTargets[index + 1]?.focus();
  else if (event.key === 'ArrowUp' && index > 0) focusTargets[index - 1]?.focus();
  else return;
  event.preventDefault();
});

searchInput.value = getRoute().parameters.q ?? '';
void showCurrentPage();
