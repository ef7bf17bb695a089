import { getDefinedKind, getGroupKind, type Resource } from '../core/resource/resource.ts';
import { listResources, type Root } from '../render/result.ts';
import type { Base } from './base.ts';

/**
 * Clears `apply.lateCrd` on each resource of `root` whose cluster gets the CRD in another way: from another unit, from
 * `base`, or as one of `installedKinds`, which has the form `group/Kind`.
 */
export function clearInstalledLateCrds(root: Root, installedKinds: ReadonlySet<string>, base: Base | undefined): void {
  const getKey = ({ cluster }: Resource, kind: string | undefined): string => `${cluster} ${kind}`;
  const crdsByKey = Map.groupBy(
    listResources(root).filter(({ value }) => getDefinedKind(value)),
    (crd) => getKey(crd, getDefinedKind(crd.value)),
  );
  for (const { resources } of root.units) {
    for (const resource of resources.filter(({ apply }) => apply?.lateCrd)) {
      const kind = getGroupKind(resource.value);
      const crds = crdsByKey.get(getKey(resource, kind)) ?? [];
      const isInstalled =
        installedKinds.has(kind) || crds.some((crd) => !resources.includes(crd) || base?.findOldObject(crd));
      if (isInstalled && resource.apply) resource.apply = { ...resource.apply, lateCrd: undefined };
    }
  }
}
