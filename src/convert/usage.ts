/** Formats the shell commands that validate manifests against a catalog. */

import { getReleaseDirectory } from '../core/definition/layout.ts';

function quoteShellArgument(text: string): string {
  return /^[\w./:@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Returns kubeconform's `-schema-location` template for the catalog at `base`, a directory or URL. */
export const formatSchemaLocation = (base: string): string =>
  `${base.replace(/\/+$/, '')}/standalone{{.StrictSuffix}}/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json`;

/** With `orDefault`, kubeconform falls back to its default schemas for built-in kinds missing from the catalog. */
export function formatKubeconformCommand(base: string, { strict = true, orDefault = false } = {}): string {
  const locations = [quoteShellArgument(formatSchemaLocation(base)), ...(orDefault ? ['default'] : [])];
  return `kubeconform${strict ? ' -strict' : ''} -schema-location ${locations.join(' -schema-location ')} manifest.yaml`;
}

/** The fields of an index or its summary that `formatReleaseCommand` reads. */
interface CatalogListing {
  schemas: { group: string; path: string; source: string }[];
  releases?: { source: string; name: string }[];
}

/**
 * Returns the kubeconform command that takes built-in kinds from the release that `-kubernetes-version` names, or
 * undefined if the catalog keeps no release of Kubernetes. The second location is for the other kinds. It leads to no
 * file for a built-in group, or an API version that the release lacks would be found in the root catalog.
 */
export function formatReleaseCommand(base: string, { schemas, releases = [] }: CatalogListing): string | undefined {
  const source = schemas.find(({ path }) => path === 'v1/pod_v1.json')?.source ?? 'kubernetes';
  const names = releases.flatMap((release) => (release.source === source ? release.name : []));
  const newest = names.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).at(-1);
  if (!newest) return undefined;
  const root = base.replace(/\/+$/, '');
  const locations = [`${root}/${getReleaseDirectory(source, '{{slice .NormalizedKubernetesVersion 1 5}}')}`];
  const builtInGroups = new Set(
    schemas.flatMap((schema) => (schema.source === source ? `"${schema.group || 'v1'}"` : [])),
  );
  if (schemas.some((schema) => schema.source !== source))
    locations.push(
      builtInGroups.size > 0 ? `${root}{{if eq .Group ${[...builtInGroups].sort().join(' ')}}}/none{{end}}` : root,
    );
  const flags = locations.map((location) => `-schema-location ${quoteShellArgument(formatSchemaLocation(location))}`);
  return `kubeconform -strict -kubernetes-version ${newest}.0 ${flags.join(' ')} manifest.yaml`;
}

export const formatValidateCommand = (base: string): string =>
  `schemacat validate --catalog ${quoteShellArgument(base)} manifest.yaml`;
