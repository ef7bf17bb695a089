import type { ListedSource } from '../../catalog/summary.ts';
import { formatSchemaLocation } from '../../convert/usage.ts';
import { formatCount } from '../../core/text.ts';
import type { Catalog } from './catalog.ts';
import {
  formatFailure,
  getSourceProperties,
  renderKindList,
  renderLoadError,
  renderNotice,
  renderPropertyList,
} from './components.ts';
import { type Child, createElement, renderSnippet } from './dom.ts';
import { listReleases, loadRelease, renderReleaseFailure, renderReleaseMenu } from './releases.ts';
import { getRoute, type Page } from './route.ts';

/** Renders what `catalog`, which is `root` or one of its releases, has of `source`. */
function renderContents(root: Catalog, catalog: Catalog, source: ListedSource): Child[] {
  const { name } = source;
  const release = listReleases(root, name).find((entry) => entry.name === getRoute().parameters.release);
  const { version, commit } = catalog.sources.get(name) ?? {};
  const kinds = catalog.kinds.flatMap((versions) => {
    const entry = versions.find((candidate) => candidate.source === name);
    if (!entry) return [];
    // A kind's page assumes the source that supplies the kind to the root catalog.
    const project = root.byPath.get(entry.path)?.entry.source === name ? undefined : name;
    return { versions, entry, parameters: { project, release: release?.name } };
  });
  return [
    renderReleaseFailure(release),
    renderPropertyList(getSourceProperties(source, version, commit)),
    kinds.length > 0 && renderSnippet('schema location', formatSchemaLocation(catalog.baseUrl)),
    release && createElement('a', { href: catalog.baseUrl }, `Open the site of ${release.version ?? release.name}`),
    createElement('section', '', createElement('h2', '', formatCount(kinds.length, 'kind')), ...renderKindList(kinds)),
  ];
}

export async function renderProjectPage(root: Catalog, source: ListedSource): Promise<Page> {
  const { name, failure, removed } = source;
  const hasSchemas = root.byPath.values().some(({ entry }) => entry.source === name);
  const outcome = hasSchemas
    ? 'Its last good schemas are kept. It has been failing'
    : 'It has not produced a schema yet, and has been failing';
  const contents = await loadRelease(root, name, getRoute().parameters.release).then(
    (catalog) => renderContents(root, catalog, source),
    (error: Error) => [renderLoadError(error)],
  );
  const page = createElement(
    'div',
    'stack',
    createElement('h1', '', name),
    failure && renderNotice(hasSchemas ? 'failing' : 'never built', `${outcome} ${formatFailure(source)}`),
    removed && renderNotice('retired', 'It was removed from the source list, and its schemas are no longer updated.'),
    renderReleaseMenu(listReleases(root, name)),
    ...contents,
  );
  return { title: name, nodes: [page] };
}
