import { describeKind, type GroupVersionKind } from '../core/definition/definition.ts';
import type { SchemaStore } from '../core/manifest/store.ts';
import { getGroupVersionKind, type Resource } from '../core/resource/resource.ts';

/** Sets `isClusterScoped` on those of `allResources` whose kind has a known scope. Only the schemas know it. */
export async function resolveScopes(
  allResources: readonly Resource[],
  store: SchemaStore,
  isSkipped: (id: GroupVersionKind) => boolean,
): Promise<void> {
  const groups = Map.groupBy(allResources, ({ value }) => describeKind(getGroupVersionKind(value)));
  const resolveGroup = async (resources: Resource[]): Promise<void> => {
    const id = getGroupVersionKind((resources[0] as Resource).value);
    const lookup = isSkipped(id) ? undefined : await store.find(id);
    const scope = lookup && 'checker' in lookup ? lookup.checker.scope : undefined;
    if (!scope) return;
    for (const resource of resources) {
      resource.isClusterScoped = scope === 'Cluster';
      if (resource.isClusterScoped) resource.defaultNamespace = undefined;
    }
  };
  await Promise.all(groups.values().map(resolveGroup));
}
