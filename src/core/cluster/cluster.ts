import type { FieldFinding } from '../finding.ts';
import type { Path } from '../path.ts';
import type { Resource } from '../resource/resource.ts';
import { isInEveryCluster, type ObjectName } from './controllers.ts';
import type { Inventory } from './inventory.ts';

/** What one entry point deploys to one destination. */
export interface Cluster {
  /** The resources to check. */
  resources: readonly Resource[];
  /** Those resources, and any others of the cluster. */
  inventory: Inventory;
  /** The objects of `--existing`. */
  existing: Inventory;
  /** Returns what may reach the cluster in another way: by hand, or from a part that was not rendered. */
  getOthers(): readonly Inventory[];
  /** The cluster is expected to have all that its resources need: Flux or Argo CD deploys it, or `--existing` is given. */
  isComplete: boolean;
}

export interface ClusterFinding extends FieldFinding<'conflict' | 'reference'> {
  resource: Resource;
  isWarning: boolean;
}

/** Returns the objects that the cluster gets as `target`, or else those that it already has. */
export function findTargets({ inventory, existing }: Cluster, target: ObjectName): readonly Resource[] {
  const deployed = inventory.find(target);
  return deployed.length > 0 ? deployed : existing.find(target);
}

/** Returns true if nothing that we know of, or could not render, may give the cluster `target`. */
export function isMissing(cluster: Cluster, target: ObjectName): boolean {
  const canSupply = (inventory: Inventory): boolean => inventory.find(target).length > 0 || inventory.canCreate(target);
  if (!cluster.isComplete || isInEveryCluster(target)) return false;
  return ![cluster.inventory, cluster.existing].some(canSupply) && !cluster.getOthers().some(canSupply);
}

export function createReferenceWarning(resource: Resource, path: Path, message: string): ClusterFinding {
  return { resource, path, code: 'reference', message, isWarning: true };
}

/** The finding is a warning if one of `targets` may change before it is deployed. */
export function createReferenceFinding(
  resource: Resource,
  path: Path,
  message: string,
  targets: readonly Resource[],
): ClusterFinding {
  const isWarning = targets.some(({ partial = [] }) => partial.some(({ scope }) => scope !== 'placeholders'));
  return { resource, path, code: 'reference', message, isWarning };
}
