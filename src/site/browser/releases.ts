/** The release that the URL selects. No other release is ever shown in its place. */

import type { ReleaseEntry } from '../../catalog/index-file.ts';
import { getReleaseDirectory } from '../../core/definition/layout.ts';
import { type Catalog, getReleaseUrl, loadCatalog } from './catalog.ts';
import { formatFailure, renderMenu, renderNotice } from './components.ts';
import { type Child, createElement } from './dom.ts';
import { getRoute, linkToCurrentPage, linkToProject } from './route.ts';

/** Newest first. */
export const listReleases = ({ releases }: Catalog, source: string): ReleaseEntry[] =>
  releases.filter((release) => release.source === source);

export const formatReleaseLabel = ({ name, retired }: ReleaseEntry): string =>
  retired ? `${name} (no longer updated)` : name;

/** Resolves to `root` if `name` is empty. Rejects if `source` has no such release, or its download fails. */
export async function loadRelease(root: Catalog, source: string, name: string | undefined): Promise<Catalog> {
  if (!name) return root;
  const release = listReleases(root, source).find((candidate) => candidate.name === name);
  if (!release) throw new Error(`This catalog has no release ${name} of ${source}`);
  return loadCatalog(getReleaseUrl(root, release)).catch((cause: Error) => {
    throw new Error(`Release ${name} of ${source} could not be loaded: ${cause.message}`, { cause });
  });
}

/** Renders a menu that navigates to the selected release. `getParameters` returns other parameters to change with it. */
export function renderReleaseMenu(
  releases: ReleaseEntry[],
  getParameters: (name: string) => Record<string, string | undefined> = () => ({}),
): Child {
  const { release } = getRoute().parameters;
  if (releases.length === 0 && !release) return false;
  const choices = releases.map((entry): [string, string] => [entry.name, formatReleaseLabel(entry)]);
  return renderMenu('Release', [['', 'The newest'], ...choices], release, (name) =>
    location.assign(linkToCurrentPage({ release: name, ...getParameters(name) })),
  );
}

export const renderReleaseFailure = (release: ReleaseEntry | undefined): Child =>
  release?.failure && renderNotice('failing', `Release ${release.name} has been failing ${formatFailure(release)}`);

/** Labels the site of a nested catalog, which is recognized by its URL, and links to the root catalog. */
export function renderReleaseBanner({ baseUrl, sources }: Catalog): Child {
  const [source = ''] = sources.keys();
  const name = baseUrl.split('/').at(-2) ?? '';
  const directory = `${getReleaseDirectory(source, name)}/`;
  if (!baseUrl.endsWith(`/${directory}`)) return false;
  const href = baseUrl.slice(0, -directory.length) + linkToProject(source, { release: name });
  return createElement(
    'p',
    'banner',
    'This site has only ',
    createElement('strong', '', `${source} ${name}`),
    '. ',
    createElement('a', { href }, 'Go to the whole catalog.'),
  );
}
