/** The APIs of a cluster, in the form of Helm's `.Capabilities.APIVersions`: `group/version` and `group/version/Kind`. */

import { formatApiVersion } from '../core/definition/definition.ts';
import { asList, asObject, getField, getString } from '../core/json.ts';
import { isBuiltInGroup } from '../core/kubernetes/built-in.ts';
import { listServedApis } from '../core/kubernetes/served-apis.ts';
import { getDefinedKind, getGroupKind, getGroupVersionKind, type Resource } from '../core/resource/resource.ts';
import type { RenderContext } from './context.ts';

/** A malformed name would break helm's flag. */
function formatApis(apiVersion: string, kind?: unknown): string[] {
  const isCustom = /^[\w.-]+\/\w+$/.test(apiVersion) && !isBuiltInGroup(apiVersion.split('/')[0] ?? '');
  return isCustom ? [apiVersion, ...(/^\w+$/.test(String(kind ?? '')) ? [`${apiVersion}/${kind}`] : [])] : [];
}

/** Returns the APIs that `resource` adds to its cluster, if it is a CRD or an APIService. */
export function listDefinedApis({ value }: Resource): string[] {
  const group = getString(value, 'spec.group');
  if (getGroupKind(value) === 'apiregistration.k8s.io/APIService')
    return formatApis(`${group}/${getString(value, 'spec.version')}`);
  return (getDefinedKind(value) ? asList(getField(value, 'spec.versions')) : [])
    .map(asObject)
    .flatMap(({ name, served }) => (served ? formatApis(`${group}/${name}`, getField(value, 'spec.names.kind')) : []));
}

/** A custom resource shows that its cluster has the CRD, even if that comes from a chart that was not rendered. */
function listUsedApis({ value }: Resource): string[] {
  const id = getGroupVersionKind(value);
  return formatApis(formatApiVersion(id), id.kind);
}

/** Returns the APIs that every cluster has before anything is deployed. */
export function listInitialApis({ kubeVersion, installedKinds = [], existing = [] }: RenderContext): string[] {
  const minorVersion = /^v?1\.(\d+)/.exec(kubeVersion ?? '')?.[1];
  return [
    ...new Set([
      ...listServedApis(minorVersion ? Number(minorVersion) : undefined),
      ...installedKinds.flatMap((id) => formatApis(formatApiVersion(id), id.kind)),
      ...existing.flatMap((resource) => [...listDefinedApis(resource), ...listUsedApis(resource)]),
    ]),
  ];
}

/** The APIs that the units of one root add to one cluster. `Owner` identifies a unit. */
export class DeployedApis<Owner> {
  private readonly definers = new Map<string, Set<Owner>>();
  private readonly users = new Map<string, Set<Owner>>();

  add(owner: Owner, resources: readonly Resource[]): void {
    for (const resource of resources) {
      for (const api of listDefinedApis(resource)) this.definers.getOrInsert(api, new Set()).add(owner);
      for (const api of listUsedApis(resource)) this.users.getOrInsert(api, new Set()).add(owner);
    }
  }

  /** Returns the APIs that the cluster has without `owner`, as at its first install. */
  list(owner: Owner): string[] {
    const hasOther = (owners: Set<Owner>): boolean => owners.size > Number(owners.has(owner));
    return [...new Set([...this.definers.keys(), ...this.users.keys()])]
      .filter((api) => hasOther(this.definers.get(api) ?? this.users.get(api) ?? new Set()))
      .sort();
  }
}
