/** The page of one version of a kind. It is rendered from the kind's shape, so it shows exactly what is enforced. */

import type { ListedSchema, ListedSource } from '../../../catalog/summary.ts';
import { type Definition, describeKind, formatApiVersion } from '../../../core/definition/definition.ts';
import { getVariantPath } from '../../../core/definition/layout.ts';
import { createRootField } from '../../../core/explain/fields.ts';
import { getVersionWarnings } from '../../../core/server/warnings.ts';
import { type Catalog, getGroupName, type Versions } from '../catalog.ts';
import {
  formatFailure,
  formatVersionLabel,
  getSourceProperties,
  renderKubeconformSnippet,
  renderLoadError,
  renderNotice,
  renderPropertyList,
} from '../components.ts';
import { loadDefinition } from '../definitions.ts';
import { type Child, createElement, renderSnippet } from '../dom.ts';
import { listReleases, loadRelease, renderReleaseFailure } from '../releases.ts';
import { formatLink, getRoute, linkToProject, linkToSchema, linkToSearch, PAGES, type Page } from '../route.ts';
import { renderLegend } from './badges.ts';
import { renderDescription } from './description.ts';
import { renderFieldDetails, renderFieldTree } from './field-tree.ts';
import { renderReleaseChanges, renderReleaseMenus } from './releases.ts';

/** `catalog` is the selected release, if it could be loaded. Versions that only other releases have come last. */
function renderVersionTabs(current: ListedSchema, root: Catalog, catalog: Catalog | undefined): HTMLElement {
  const listVersions = (source: Catalog | undefined): Versions | [] =>
    source?.kinds.find(([{ group, kind }]) => group === current.group && kind === current.kind) ?? [];
  const { parameters } = getRoute();
  const served = listVersions(catalog);
  const others = listVersions(root).filter(({ path }) => !catalog?.byPath.has(path));
  const renderTab = (entry: ListedSchema, label: string): HTMLElement =>
    createElement(
      'a',
      { href: linkToSchema(entry, parameters), ariaCurrent: entry.path === current.path ? 'page' : null },
      label,
    );
  const tabs = [
    ...served.map((entry, index) => {
      const isPreferred = index === 0 && served.length + others.length > 1 && !entry.retired;
      return renderTab(entry, formatVersionLabel(entry) + (isPreferred ? ' (preferred)' : ''));
    }),
    ...others.map((entry) => renderTab(entry, entry.version + (catalog ? ` (not in ${parameters.release})` : ''))),
  ];
  return createElement('nav', { className: 'versions', ariaLabel: 'API versions' }, ...tabs);
}

function renderNotices(entry: ListedSchema, source: ListedSource | undefined, definition: Definition): Child[] {
  const retirementReason = source?.removed
    ? 'Its source was removed from the source list, so it is no longer updated.'
    : 'The project no longer ships this version. It is kept for clusters that still run it.';
  return [
    entry.retired && renderNotice('retired', retirementReason),
    entry.stale &&
      renderNotice('stale', `This is the last good schema. Its source has been failing ${formatFailure(source ?? {})}`),
    ...getVersionWarnings(definition).map(({ code, message }) => renderNotice(code.replaceAll('-', ' '), message)),
  ];
}

function renderSidebar(catalog: Catalog, entry: ListedSchema, { scope }: Definition): HTMLElement {
  const source = catalog.sources.get(entry.source);
  const { total, enforced, partial } = entry.rules;
  const getSchemaUrl = (variant: 'strict' | 'nonStrict'): string => catalog.baseUrl + getVariantPath(variant, entry);
  const properties = renderPropertyList([
    [
      'Project',
      createElement(
        'a',
        { href: linkToProject(entry.source, { release: getRoute().parameters.release }) },
        entry.source,
      ),
    ],
    ...(source ? getSourceProperties(source, entry.sourceVersion, entry.commit) : []),
    ['Scope', scope],
    [
      'CEL rules',
      total > 0 && `${enforced} of ${total} enforced by kubeconform${partial > 0 ? `, ${partial} more in part` : ''}`,
    ],
    [
      'JSON Schema',
      createElement('a', { href: getSchemaUrl('strict') }, 'strict'),
      ' · ',
      createElement('a', { href: getSchemaUrl('nonStrict') }, 'non-strict'),
    ],
  ]);
  const modeline = renderSnippet('editor modeline', `# yaml-language-server: $schema=${getSchemaUrl('strict')}`);
  return createElement(
    'aside',
    { ariaLabel: 'Source and usage' },
    modeline,
    renderKubeconformSnippet(catalog),
    properties,
    renderLegend(),
  );
}

function renderExampleSection(definition: Definition, checkerUrl: string): HTMLElement {
  const view = createElement('div', '');
  const details = createElement('details', 'example', createElement('summary', '', 'Minimal manifest'), view);
  details.ontoggle = async (): Promise<void> => {
    if (!details.open) return;
    const nodes = await import('./example.ts')
      .then(({ renderExample }) => renderExample(definition, checkerUrl))
      .catch((error: Error) => [createElement('p', 'notice', error.message)]);
    view.replaceChildren(...nodes);
  };
  return details;
}

/** Returns undefined if the catalog has no schema at `path`. */
export async function renderKindPage(rootCatalog: Catalog, path: string): Promise<Page | undefined> {
  const rootEntry = rootCatalog.byPath.get(path)?.entry;
  const { project = rootEntry?.source, release, since } = getRoute().parameters;
  if (!project) return undefined;
  const releases = listReleases(rootCatalog, project);
  const [catalog, loadError] = await loadRelease(rootCatalog, project, release).then(
    (loaded) => [loaded] as const,
    (error: Error) => [undefined, error] as const,
  );
  const entry = catalog?.byPath.get(path)?.entry ?? rootEntry;
  if (!entry) {
    if (loadError) throw loadError;
    return undefined;
  }
  const title = describeKind(entry);
  const head = createElement(
    'div',
    'kind-head',
    createElement(
      'a',
      {
        className: 'group',
        href: linkToSearch(`${getGroupName(entry)}/`),
        title: `apiVersion: ${formatApiVersion(entry)}`,
      },
      getGroupName(entry),
    ),
    createElement('h1', '', entry.kind),
    renderVersionTabs(entry, rootCatalog, catalog),
    renderReleaseMenus(releases, rootEntry ?? entry),
  );
  if (!catalog) return { title, nodes: [head, renderLoadError(loadError)] };
  if (!catalog.byPath.has(path))
    return { title, nodes: [head, renderNotice('absent', `${release} does not serve this version.`)] };

  const definition = await loadDefinition(catalog, entry).catch((error: Error) => error);
  if (definition instanceof Error) return { title, nodes: [head, renderLoadError(definition)] };
  const root = createRootField(definition);
  const parts = [
    !entry.stale && renderReleaseFailure(releases.find(({ name }) => name === release)),
    ...renderNotices(entry, catalog.sources.get(entry.source), definition),
    root.description && renderDescription(root.description, 'lead'),
    renderFieldDetails(root, undefined),
    renderExampleSection(definition, formatLink(PAGES.check, release ? { project, release } : {})),
    since && (await renderReleaseChanges(rootCatalog, since, entry, definition).catch(renderLoadError)),
  ];
  head.append(createElement('div', '', ...parts));
  const { node, scrollToTarget } = renderFieldTree(
    root,
    `${entry.kind} ${entry.version}${release ? ` in ${release}` : ''}`,
  );
  return {
    title,
    nodes: [createElement('div', 'kind', head, renderSidebar(catalog, entry, definition), node)],
    scrollToTarget,
  };
}
