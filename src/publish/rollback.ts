/** Detects when publishing a build would overwrite a newer one. */

import { type CatalogIndex, formatIndex } from '../catalog/index-file.ts';
import { describeKind } from '../core/definition/definition.ts';
import { isNewerVersion } from '../fetch/versions.ts';

/** A catalog's index, and the time at which its sources were crawled, if known. */
export interface Build {
  index: CatalogIndex;
  crawledAt: Date | undefined;
}

/** Returns the reason why `local` is older than `published`, or undefined if it is not. */
export function getRollbackReason(local: Build, published: Build): string | undefined {
  const publishedSchemas = new Map(published.index.schemas.map((entry) => [entry.path, entry]));
  if (formatIndex(local.index) === formatIndex(published.index)) return undefined;
  if (local.crawledAt && published.crawledAt && local.crawledAt < published.crawledAt) {
    return `it was built at ${local.crawledAt.toISOString()}, and the branch at ${published.crawledAt.toISOString()}`;
  }

  // Copying an old build, or rebuilding it while a source fails, gives it a recent timestamp. So compare versions too.
  const versions = new Map(
    published.index.sources.map(({ name, settings, version }) => [`${name} ${settings}`, version]),
  );
  for (const { name, settings, version, type } of local.index.sources) {
    const publishedVersion = versions.get(`${name} ${settings}`);
    if (type !== 'cluster' && publishedVersion && version && isNewerVersion(publishedVersion, version))
      return `it has ${name} ${version}, and the branch has ${publishedVersion}`;
  }
  for (const { source, name, version } of local.index.releases ?? []) {
    const publishedVersion = published.index.releases?.find(
      (release) => release.source === source && release.name === name,
    )?.version;
    if (publishedVersion && version && isNewerVersion(publishedVersion, version))
      return `it has ${source} ${version}, and the branch has ${publishedVersion}`;
  }
  const stale = local.index.schemas.find(
    ({ path, stale, sha256 }) =>
      stale && publishedSchemas.has(path) && publishedSchemas.get(path)?.sha256.definition !== sha256.definition,
  );
  return (
    stale &&
    `${stale.source} failed, and the stale ${describeKind(stale)} in this build differs from the one on the branch`
  );
}
