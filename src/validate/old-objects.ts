/** Matches each resource with the object that it replaces: the one with its identity, in its cluster. */

import { indexBy } from '../core/collections.ts';
import { getString, type JsonObject, toCanonicalJson } from '../core/json.ts';
import { getGroupVersionKind, getNamespace, getResourceId, type Resource } from '../core/resource/resource.ts';
import type { Root } from '../render/result.ts';

/** Maps a path to a key that is equal for the same file on the old and the new side. */
export type PathKey = (path: string) => string;

/** A resource, and where it is deployed from and to, in terms that are comparable between the two sides. */
export interface Placement {
  resource: Resource;
  fileKey: string;
  /** Undefined for a standalone file. */
  rootKey?: string;
  destination?: string;
  deployerId?: string;
}

export const getRootKey = ({ name, filePath }: Root, getKey: PathKey): string =>
  getKey(filePath) + (/#.*/.exec(name)?.[0] ?? '');

export function listPlacements(root: Root, getKey: PathKey): Placement[] {
  const rootKey = getRootKey(root, getKey);
  return root.units.flatMap(({ resources, destination, deployer }) => {
    const deployerId = deployer && getResourceId(deployer);
    return resources.map((resource) => ({
      resource,
      fileKey: getKey(resource.filePath),
      rootKey,
      destination,
      deployerId,
    }));
  });
}

/** The namespace is compared separately, because the scope of a kind is resolved only on the new side. */
function getNameKey({ resource: { value }, destination }: Placement): string {
  const { group, kind } = getGroupVersionKind(value);
  return JSON.stringify([destination, group, kind, getString(value, 'metadata.name')]);
}

const getClusterKey = (placement: Placement): string => `${placement.rootKey} ${getNameKey(placement)}`;

const hasSameNamespace = ({ resource }: Placement, old: Placement): boolean =>
  resource.isClusterScoped === true || getNamespace(resource) === getNamespace(old.resource);

/** A cluster can get one object twice. An unchanged copy is no update; else the deployer or the file decides. */
function selectClosest(placement: Placement, candidates: Placement[]): Placement | undefined {
  if (candidates.length <= 1) return candidates[0];
  const content = toCanonicalJson(placement.resource.value);
  return (
    candidates.find(({ resource }) => toCanonicalJson(resource.value) === content) ??
    candidates.findLast(({ deployerId }) => deployerId === placement.deployerId) ??
    candidates.findLast(({ fileKey }) => fileKey === placement.fileKey) ??
    candidates.at(-1)
  );
}

const countShared = (left: string, right: string, separator: RegExp): number =>
  new Set(left.split(separator)).intersection(new Set(right.split(separator))).size;

/** Pairs the copies of one object in renamed roots, one to one: by the segments of the roots' names, then by content. */
function pairBySimilarity(placements: Placement[], candidates: Placement[]): Map<Placement, Placement> {
  const contents = new Map([...placements, ...candidates].map((side) => [side, JSON.stringify(side.resource.value)]));
  const pairs = placements.flatMap((placement) =>
    candidates
      .filter((old) => hasSameNamespace(placement, old))
      .map((old) => ({
        placement,
        old,
        segmentCount: countShared(placement.rootKey ?? '', old.rootKey ?? old.fileKey, /[\\/#.]/),
        fieldCount: countShared(contents.get(placement) ?? '', contents.get(old) ?? '', /[,{}]/),
      })),
  );
  pairs.sort((left, right) => right.segmentCount - left.segmentCount || right.fieldCount - left.fieldCount);
  const matches = new Map<Placement, Placement>();
  const matched = new Set<Placement>();
  for (const { placement, old } of pairs) {
    if (matches.has(placement) || matched.has(old)) continue;
    matches.set(placement, old);
    matched.add(old);
  }
  return matches;
}

export class OldObjects {
  private readonly byCluster: Map<string, Placement[]>;
  /** Those whose root or standalone file no longer exists as one. A rename does not recreate them. */
  private readonly orphansByName: Map<string, Placement[]>;
  private readonly matches = new Map<Resource, Placement>();
  private readonly getKey: PathKey;

  constructor(old: Placement[], isOrphan: (old: Placement) => boolean, roots: readonly Root[], getKey: PathKey) {
    this.getKey = getKey;
    this.byCluster = indexBy(old, (placement) => [getClusterKey(placement)]);
    this.orphansByName = indexBy(old.filter(isOrphan), (placement) => [getNameKey(placement)]);
    const oldRootKeys = new Set(old.map(({ rootKey }) => rootKey));
    const orphanFiles = new Set(old.filter(isOrphan).map(({ fileKey }) => fileKey));
    const unmatched: Placement[] = [];
    for (const placement of roots.flatMap((root) => listPlacements(root, getKey))) {
      const match = selectClosest(placement, this.listInCluster(placement));
      if (match) this.matches.set(placement.resource, match);
      else if (!oldRootKeys.has(placement.rootKey) || orphanFiles.has(placement.fileKey)) unmatched.push(placement);
    }
    for (const [key, placements] of Map.groupBy(unmatched, getNameKey))
      for (const [{ resource }, match] of pairBySimilarity(placements, this.orphansByName.get(key) ?? []))
        this.matches.set(resource, match);
  }

  /** Standalone files are often alternatives, so for one of them it is the object in the same file, or the only one. */
  find(resource: Resource): JsonObject | undefined {
    if (resource.cluster !== undefined) return this.matches.get(resource)?.resource.value;
    const placement = { resource, fileKey: this.getKey(resource.filePath) };
    const standalone = this.listInCluster(placement);
    const inFile = standalone.filter(({ fileKey }) => fileKey === placement.fileKey);
    const orphans = (this.orphansByName.get(getNameKey(placement)) ?? []).filter((old) =>
      hasSameNamespace(placement, old),
    );
    const [onlyOne, ...others] = standalone.length > 0 ? standalone : orphans;
    return (selectClosest(placement, inFile) ?? (others.length === 0 ? onlyOne : undefined))?.resource.value;
  }

  private listInCluster(placement: Placement): Placement[] {
    return (this.byCluster.get(getClusterKey(placement)) ?? []).filter((old) => hasSameNamespace(placement, old));
  }
}
