import type { ListedSource } from '../../catalog/summary.ts';
import { formatReleaseCommand, formatValidateCommand } from '../../convert/usage.ts';
import { formatApiVersion } from '../../core/definition/definition.ts';
import { formatCount, formatTruncatedList } from '../../core/text.ts';
import { type Catalog, loadAliasedKinds } from './catalog.ts';
import { renderFilterInput, renderKindList, renderKubeconformSnippet, renderNotice } from './components.ts';
import { type Child, createElement, renderBadge, renderSnippet } from './dom.ts';
import { formatLink, getRoute, linkToProject, PAGES, type Page, replaceRouteParameters } from './route.ts';
import { isProjectName, type SearchResult, searchKinds, searchProjects } from './search.ts';

const MAX_PROJECT_RESULTS = 4;

type Project = ListedSource & { kindCount: number };

/** Returns the sources that supply a kind or are failing. */
function listProjects({ sources, kinds }: Catalog): Project[] {
  const counts = new Map<string, number>();
  for (const versions of kinds)
    for (const source of new Set(versions.map((entry) => entry.source)))
      counts.set(source, (counts.get(source) ?? 0) + 1);
  return Array.from(sources.values(), (source) => ({ ...source, kindCount: counts.get(source.name) ?? 0 })).filter(
    ({ kindCount, failure }) => kindCount > 0 || failure,
  );
}

function renderProjectCard({ name, version, failure, removed, kindCount }: Project, query: string): HTMLElement {
  const state = failure ? (kindCount > 0 ? 'failing' : 'never built') : removed && 'retired';
  const title = createElement(
    'span',
    'title',
    createElement('strong', '', name),
    state && renderBadge(state, 'warning'),
  );
  const details = createElement('span', 'muted', [formatCount(kindCount, 'kind'), version].filter(Boolean).join(' · '));
  const link = createElement('a', { href: linkToProject(name) }, title, details);
  return createElement('li', isProjectName(name, query) ? 'exact' : '', link);
}

function renderProjectSection(projects: Project[]): HTMLElement {
  const heading = createElement('h2', { ariaLive: 'polite' });
  const list = createElement('ul', 'cards');
  const filter = renderFilterInput('Filter projects');
  const showProjects = (): void => {
    const matches = searchProjects(projects, filter.value);
    heading.textContent = filter.value.trim() ? formatCount(matches.length, 'matching project') : 'Projects';
    list.replaceChildren(...matches.map((project) => renderProjectCard(project, filter.value)));
  };
  filter.value = getRoute().parameters.filter ?? '';
  filter.oninput = (): void => {
    replaceRouteParameters({ filter: filter.value });
    showProjects();
  };
  showProjects();
  return createElement('section', 'projects', createElement('div', 'toolbar', heading, filter), list);
}

export function renderHomePage(catalog: Catalog): Page {
  const { kinds, byPath, baseUrl } = catalog;
  const projects = listProjects(catalog);
  const failing = projects.filter(({ failure }) => failure).length;
  const totals = `${formatCount(kinds.length, 'kind')} in ${formatCount(byPath.size, 'schema')}, from ${formatCount(projects.length, 'project')}.`;
  const status = createElement('a', { href: formatLink(PAGES.status) }, 'See the status.');
  const releaseCommand = formatReleaseCommand(baseUrl, { schemas: kinds.flat(), releases: catalog.releases });
  const nodes = [
    createElement('h1', 'hero', 'Know what the cluster will say'),
    createElement(
      'p',
      'lead',
      `JSON Schemas for Kubernetes manifests that give the API server’s own verdict. ${totals} `,
      createElement('a', { href: formatLink(PAGES.check) }, 'Check a manifest here.'),
    ),
    ...(failing > 0
      ? [renderNotice('failing', `${formatCount(failing, 'source')} could not be read in the last build. `, status)]
      : []),
    createElement(
      'div',
      'snippets',
      renderKubeconformSnippet(catalog),
      renderSnippet('schemacat command', formatValidateCommand(baseUrl)),
      releaseCommand && renderSnippet('kubeconform command for a Kubernetes release', releaseCommand),
    ),
    renderProjectSection(projects),
  ];
  return { nodes };
}

function renderVersionNotice({ matches: [best], missingVersion }: SearchResult): Child {
  if (!best || !missingVersion) return false;
  const { kind } = best.entry;
  const versions = best.versions.map((entry) => formatApiVersion(entry) + (entry.retired ? ' (retired)' : ''));
  return renderNotice(
    'other version',
    `This catalog has no ${missingVersion} ${kind}. ${kind} exists in ${formatTruncatedList(versions, 8)}.`,
  );
}

export async function renderSearchResults(catalog: Catalog, query: string): Promise<Page> {
  const kinds = await loadAliasedKinds(catalog).catch(() => undefined);
  const result = searchKinds({ ...catalog, kinds: kinds ?? catalog.kinds }, query);
  const projects = searchProjects(listProjects(catalog), query);
  const counts = Object.entries({ project: projects.length, kind: result.matches.length })
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => formatCount(count, noun));
  const cards = projects.slice(0, MAX_PROJECT_RESULTS).map((project) => renderProjectCard(project, query));
  const allProjectsLink = createElement('a', { href: formatLink('', { filter: query }) }, 'Show all matching projects');
  const page = createElement(
    'div',
    '',
    createElement(
      'h1',
      { className: 'count', ariaLive: 'polite' },
      counts.join(', ') || 'No kind, group or project matches',
    ),
    !kinds && renderNotice('incomplete', 'The short names of CRDs could not be downloaded.'),
    renderVersionNotice(result),
    cards.length > 0 && createElement('ul', 'cards', ...cards),
    projects.length > cards.length && createElement('p', 'muted', allProjectsLink),
    ...renderKindList(result.matches),
  );
  return { nodes: [page] };
}
