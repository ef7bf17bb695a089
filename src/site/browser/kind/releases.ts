/** The release selectors of a kind's page, and the kind's changes since an earlier release. */

import type { ReleaseEntry } from '../../../catalog/index-file.ts';
import type { ListedSchema } from '../../../catalog/summary.ts';
import type { Definition } from '../../../core/definition/definition.ts';
import { formatCount } from '../../../core/text.ts';
import type { Change, ChangeEffect } from '../../../diff/change.ts';
import type { Catalog } from '../catalog.ts';
import { renderMenu, renderNotice } from '../components.ts';
import { loadDefinition } from '../definitions.ts';
import { type Child, createElement } from '../dom.ts';
import { listReleases, loadRelease, renderReleaseMenu } from '../releases.ts';
import { getRoute, linkToCurrentPage } from '../route.ts';
import { renderDefinedBadge } from './badges.ts';

const EFFECT_HEADINGS: Record<ChangeEffect, string> = {
  added: 'Added',
  removed: 'Removed',
  stricter: 'Stricter',
  looser: 'Looser',
  changed: 'Otherwise changed',
};

/** Returns the names of the releases before the release `name`, or without it before the one that `entry` is from. */
function listEarlierReleases(releases: ReleaseEntry[], entry: ListedSchema, name: string | undefined): string[] {
  const current = name || /(\d+\.\d+)(?:\.\d+)?(?:[-+].*)?$/.exec(entry.sourceVersion ?? '')?.[1];
  return releases
    .map((release) => release.name)
    .filter((candidate) => !current || candidate.localeCompare(current, 'en', { numeric: true }) < 0);
}

/** `entry` is the kind in the root catalog, if it is there. */
export function renderReleaseMenus(releases: ReleaseEntry[], entry: ListedSchema): Child {
  const { release, since = '' } = getRoute().parameters;
  const releaseMenu = renderReleaseMenu(releases, (name) => ({
    since: listEarlierReleases(releases, entry, name).includes(since) ? since : undefined,
  }));
  const choices = listEarlierReleases(releases, entry, release).map((name): [string, string] => [name, name]);
  const sinceMenu =
    (choices.length > 0 || since) &&
    renderMenu('Changes since', [['', 'Choose a release'], ...choices], since, (name) =>
      location.assign(linkToCurrentPage({ since: name })),
    );
  return releaseMenu && createElement('div', 'menus', releaseMenu, sinceMenu);
}

function renderChange({ path, message, breaking }: Change): HTMLElement {
  const href = linkToCurrentPage({ field: path, filter: undefined });
  const field = createElement('a', { href }, createElement('code', '', path || '(root)'));
  return createElement('li', '', field, ` ${message} `, breaking && renderDefinedBadge('breaking'));
}

/** Rejects if the release `since` is unknown, or cannot be downloaded. */
export async function renderReleaseChanges(
  root: Catalog,
  since: string,
  entry: ListedSchema,
  definition: Definition,
): Promise<HTMLElement> {
  const oldCatalog = await loadRelease(root, entry.source, since);
  if (!listEarlierReleases(listReleases(root, entry.source), entry, getRoute().parameters.release).includes(since))
    return renderNotice('not compared', `${since} is not earlier than the release shown.`);
  if (!oldCatalog.byPath.has(entry.path)) return renderNotice('new', `${since} does not serve this version.`);
  const { compareDefinitions } = await import('../../../diff/fields.ts');
  const changes = compareDefinitions(await loadDefinition(oldCatalog, entry), definition);
  const groups = Object.entries(EFFECT_HEADINGS).flatMap(([effect, heading]) => {
    const rows = changes.filter((change) => change.effect === effect).map(renderChange);
    if (rows.length === 0) return [];
    return [createElement('h3', '', `${heading} (${rows.length})`), createElement('ul', '', ...rows)];
  });
  const summary = createElement('summary', '', `${formatCount(changes.length, 'change')} since ${since}`);
  return createElement('details', { className: 'changes', open: true }, summary, createElement('div', '', ...groups));
}
