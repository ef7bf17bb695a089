/** Resolves the path of a deployer resource to a directory of this repository, or of a download. */

import { basename, dirname } from 'node:path';
import { hasPlaceholder } from '../core/resource/placeholders.ts';
import type { Resource } from '../core/resource/resource.ts';
import { isInside, iterateAncestors } from '../io/files.ts';
import { redactUrl } from '../io/redact.ts';
import { FETCH_REMEDY, requireKnownLocation } from './context.ts';
import { type ConfinedPath, openDownload } from './directory.ts';
import { RenderError } from './errors.ts';
import type { ExpansionContext, RepositoryPath } from './expander.ts';

const PINNED_REF = /^(v?\d+\.\d+|[\da-f]{40}$|refs\/tags\/)/;

/**
 * Returns the real path that `source` refers to, if it is in this repository. A clone need not know the URL that the
 * cluster uses. So under another URL, a path that exists here counts as local, unless it is the root or has a version.
 */
export function findLocalPath(
  { path, url, ref, version, isOwnRepository, field }: RepositoryPath,
  deployer: Resource,
  { repository, repositoryNames }: ExpansionContext,
): string | undefined {
  const isOwn = isOwnRepository || (url && repositoryNames.includes(basename(redactUrl(url), '.git').toLowerCase()));
  const entry = path.replace(/^[./]*\/|^\.$/, '');
  if (!isOwn && (entry === '' || version !== undefined || PINNED_REF.test(ref ?? ''))) return undefined;
  // Without git, the root of the repository may be any directory above the deployer resource.
  const ancestors = repository.isGitRepository || entry === '' ? [] : [...iterateAncestors(dirname(deployer.filePath))];
  const bases = [repository.root, ...ancestors.filter((ancestor) => isInside(repository.root, ancestor)).reverse()];
  const base =
    bases.find((candidate) => repository.findPath(candidate, entry)) ?? (isOwn ? repository.root : undefined);
  return base && repository.requirePath(base, entry, field);
}

/** Downloads the repository of `source` if the path is not local. Throws a `RenderError` if that is not possible. */
export async function resolveRepositoryPath(
  source: RepositoryPath,
  deployer: Resource,
  context: ExpansionContext,
): Promise<ConfinedPath> {
  const { path, url, ref, version, field } = source;
  if (hasPlaceholder(path)) {
    const remedy = 'define the variable in the repository';
    throw new RenderError('missing-values', `the path ${path} has a variable with no value`, { field, remedy });
  }
  const localPath = findLocalPath(source, deployer, context);
  if (localPath) return { directory: context.repository, path: localPath };
  if (url === undefined) {
    const message = `the path ${path} is not in this repository, and its source is not a known git repository`;
    const remedy = 'correct the path, or validate the source separately';
    throw new RenderError('remote-source', message, { field, remedy });
  }
  requireKnownLocation(
    `the repository of the path ${path}`,
    [url, ref, version],
    [...(deployer.secrets ?? []), ...(source.secrets ?? [])],
    field,
  );
  if (!context.fetcher) {
    const message = `the path ${path} of ${redactUrl(url)} is not in this repository, and is not rendered`;
    throw new RenderError('remote-source', message, { field, remedy: FETCH_REMEDY });
  }
  const directory = openDownload(await context.fetcher.fetchRepository({ url, ref, version }), url, field);
  return { directory, path: directory.requirePath(directory.root, path.replace(/^\/+/, ''), field) };
}
