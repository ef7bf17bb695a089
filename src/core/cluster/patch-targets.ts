/** Finds the kustomize patches whose `target` matches no object. kustomize ignores such a patch silently. */

import { asObject, getString, type JsonObject } from '../json.ts';
import { matchesPatchTarget } from '../resource/kustomize-trace.ts';
import { type KustomizeOrigin, type Patch, parseObjectsLeniently } from '../resource/origin.ts';
import type { Resource } from '../resource/resource.ts';

const getName = (object: JsonObject): string => getString(object, 'metadata.name') ?? '';

/** Returns true if `patch` may have matched an object of the build at some level, under a name that it had there. */
function canMatchInputs(patch: Patch, origins: KustomizeOrigin[]): boolean {
  const targetName = getString(patch.target, 'name') ?? '';
  const bases = [...new Set(origins.flatMap((origin) => origin.bases))].flatMap((base) =>
    Array.isArray(base) ? base : parseObjectsLeniently(base),
  );
  const baseNames = new Set(bases.map(({ value }) => getName(value)));
  // A name that no base has was generated, or has gained a prefix or a suffix.
  const hadTargetName = ({ object }: KustomizeOrigin): boolean =>
    !baseNames.has(getName(object)) &&
    getName(object).includes(targetName) &&
    matchesPatchTarget(patch, object.kind, [targetName]);
  return (
    origins.some(hadTargetName) || bases.some(({ value }) => matchesPatchTarget(patch, value.kind, [getName(value)]))
  );
}

const isDeletion = ({ value }: Patch): boolean => asObject(value).$patch === 'delete';

/** Returns each patch with a `target` in the builds that gave `resources`, and whether it may have matched an object. */
export function matchPatchTargets(resources: readonly Resource[]): { patch: Patch; isMatched: boolean }[] {
  const origins = resources.flatMap(({ origin }) => (origin.type === 'kustomize' ? origin : []));
  // The objects of one build share its list of patches.
  return [...Map.groupBy(origins, ({ patches }) => patches)].flatMap(([patches, buildOrigins]) => {
    const deletedKinds = patches.filter(isDeletion).map(({ target, value }) => (target ?? asObject(value)).kind);
    return patches
      .filter(({ target }) => target)
      .map((patch) => {
        // An object that a patch deletes is in neither the output nor its bases.
        const canBeDeleted = deletedKinds.some(
          (kind) => !kind || matchesPatchTarget({ ...patch, target: { kind: patch.target?.kind } }, kind, []),
        );
        const matchesOutput = buildOrigins.some(({ object }) =>
          matchesPatchTarget(patch, object.kind, [getName(object)]),
        );
        return { patch, isMatched: canBeDeleted || matchesOutput || canMatchInputs(patch, buildOrigins) };
      });
  });
}
