import { describeDrift, type ListedSchema } from '../../catalog/summary.ts';
import { formatCount } from '../../core/text.ts';
import type { Catalog } from './catalog.ts';
import { formatFailure, renderKindList, renderNotice } from './components.ts';
import { createElement } from './dom.ts';
import { linkToProject, type Page } from './route.ts';

function renderSchemaSection(entries: ListedSchema[], noun: string, description: string): HTMLElement {
  return createElement(
    'section',
    '',
    createElement('h2', '', formatCount(entries.length, noun)),
    createElement('p', 'muted', description),
    ...renderKindList(
      entries.map((entry) => ({ entry, versions: [entry] })),
      noun,
    ),
  );
}

/** Lists failing and drifting sources, and stale and retired schemas, and releases that are no longer updated. */
export function renderStatusPage({ sources, releases, byPath }: Catalog): Page {
  const failing = [
    ...Array.from(sources.values(), ({ name, failure }) => ({ source: name, label: name, failure })),
    ...releases.map(({ source, name, failure }) => ({ source, label: `${source} ${name}`, failure })),
    ...[...sources.values()].flatMap(({ name: source, history = [] }) =>
      history.map(({ name, failure }) => ({ source, label: `${source} history ${name}`, failure })),
    ),
  ].filter(({ failure }) => failure);
  const newestFirst = failing.sort((a, b) => Date.parse(b.failure?.since ?? '') - Date.parse(a.failure?.since ?? ''));
  const schemas = Array.from(byPath.values(), ({ entry }) => entry);
  const retiredSchemas = Object.groupBy(
    schemas.filter(({ retired }) => retired),
    ({ source }) => (sources.get(source)?.removed ? 'unlisted' : 'dropped'),
  );
  const retiredReleases = releases
    .filter(({ retired }) => retired)
    .map(({ source, name }) =>
      createElement(
        'li',
        '',
        createElement('a', { href: linkToProject(source, { release: name }) }, `${source} ${name}`),
      ),
    );
  const failures = newestFirst.map((item) =>
    renderNotice(
      'failing',
      createElement('a', { href: linkToProject(item.source) }, item.label),
      `, ${formatFailure(item)}`,
    ),
  );
  const drifting = [...sources.values()].filter(({ drift }) => drift);
  const driftNotices = drifting.map(({ name, drift }) =>
    renderNotice(
      'drift',
      createElement('a', { href: linkToProject(name) }, name),
      `: ${describeDrift(drift).join('; ')}`,
    ),
  );
  const page = createElement(
    'div',
    'stack',
    createElement('h1', '', 'Status'),
    createElement('section', '', createElement('h2', '', formatCount(failing.length, 'failing source')), ...failures),
    drifting.length > 0 &&
      createElement(
        'section',
        '',
        createElement('h2', '', formatCount(drifting.length, 'drifting source')),
        ...driftNotices,
      ),
    renderSchemaSection(
      schemas.filter(({ stale }) => stale),
      'stale schema',
      'Their sources are failing, so these are from the last successful build.',
    ),
    renderSchemaSection(
      retiredSchemas.dropped ?? [],
      'retired schema',
      'Their projects no longer ship these versions. They are kept for clusters that still run them.',
    ),
    retiredSchemas.unlisted &&
      renderSchemaSection(
        retiredSchemas.unlisted,
        'unlisted schema',
        'Their sources were removed from the source list, so they are marked retired and no longer updated.',
      ),
    retiredReleases.length > 0 &&
      createElement(
        'section',
        '',
        createElement('h2', '', formatCount(retiredReleases.length, 'retired release')),
        createElement('p', 'muted', 'They are kept, but no longer updated.'),
        createElement('ul', 'cards', ...retiredReleases),
      ),
  );
  return { title: 'Status', nodes: [page] };
}
