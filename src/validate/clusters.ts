/** Groups the resources of a workspace into clusters, and checks each cluster as a whole. */

import { checkCluster } from '../core/cluster/check.ts';
import type { ClusterFinding } from '../core/cluster/cluster.ts';
import { findConflicts } from '../core/cluster/conflicts.ts';
import { Inventory } from '../core/cluster/inventory.ts';
import type { Verdict } from '../core/finding.ts';
import { asList, getField, getString } from '../core/json.ts';
import type { ValidationContext } from '../core/manifest/validate-resource.ts';
import { memoizeValue } from '../core/memo.ts';
import { getNamespace, type Resource } from '../core/resource/resource.ts';
import type { RenderedRepository } from '../render/repository.ts';
import { listResources, type RenderUnit, type Root } from '../render/result.ts';
import { readStandaloneFile } from './files.ts';
import { resolveScopes } from './scopes.ts';
import type { Workspace } from './workspace.ts';

/** The kinds that the installation of Flux or Argo CD puts in its own namespace. */
const INSTALLED_KINDS = [
  'ConfigMap',
  'Secret',
  'Service',
  'ServiceAccount',
  'Role',
  'Deployment',
  'StatefulSet',
  'Pod',
];

/** After these failures a unit still has all of its objects, if it has any. */
const VALUE_FAILURES = ['missing-values', 'values-schema'];

function hasUnknownObjects({ resources, failures, inputFiles, deployer }: RenderUnit): boolean {
  const isExcluded = deployer !== undefined && inputFiles.length === 0;
  if (resources.length === 0) return isExcluded || failures.length > 0;
  const hasUnknownValues = resources.some(({ partial }) =>
    partial?.some(({ scope }) => scope === 'values' || scope === 'anything'),
  );
  return hasUnknownValues || failures.some(({ code }) => !VALUE_FAILURES.includes(code));
}

/** A chart is assumed to stay in its release's namespace. Any other part that was not rendered may use any namespace. */
function addUnknownObjects(inventory: Inventory, { deployer, failures, resources }: RenderUnit): void {
  const spec = deployer?.value.spec;
  const releaseNamespace = deployer?.value.kind === 'HelmRelease' ? getNamespace(deployer) : undefined;
  const isChart =
    failures.length > 0 && failures.every(({ code }) => code === 'remote-chart' || code === 'chart-failed');
  const chartNamespaces = isChart
    ? [getString(spec, 'destination.namespace'), ...resources.map(getNamespace)].filter(Boolean)
    : [];
  const ownNamespace = getString(spec, 'targetNamespace') ?? releaseNamespace;
  const sources = [getField(spec, 'source'), ...asList(getField(spec, 'sources'))];
  const values = [getField(spec, 'values'), ...sources.map((source) => getField(source, 'helm'))].map(
    (field) => field ?? null,
  );
  for (const namespace of ownNamespace || chartNamespaces.length === 0 ? [ownNamespace] : chartNamespaces)
    inventory.addUnknown(namespace, values);
}

/** Returns what `root` may give to any of its clusters, beyond their own resources. */
function createRootInventory({ units }: Root): Inventory {
  const inventory = new Inventory(
    units.flatMap(({ deployer }) => (deployer?.value.kind === 'Application' ? deployer : [])),
  );
  for (const unit of units.filter(hasUnknownObjects)) addUnknownObjects(inventory, unit);
  const entryPoints = units.filter(({ parent }) => !parent?.deployer).flatMap(({ deployer }) => deployer ?? []);
  for (const namespace of new Set(entryPoints.flatMap((deployer) => getNamespace(deployer) ?? []))) {
    inventory.addPossible('Namespace', namespace, undefined);
    for (const kind of INSTALLED_KINDS) inventory.addPossible(kind, '*', namespace);
  }
  return inventory;
}

/** After a failed build, a unit has its objects as they are written, without their final names and namespaces. */
const listBuiltResources = ({ resources, failures }: RenderUnit): Resource[] =>
  failures.length > 0 ? resources.filter(({ origin }) => origin.type !== 'document') : resources;

/** The cluster deploys its own entry point, so no other root is a part of it. */
const isSelfManaged = ({ units: [first], filePath }: Root): boolean =>
  first?.deployer !== undefined && first.inputFiles.includes(filePath);

function groupByResource(findings: ClusterFinding[]): Map<Resource, Verdict> {
  const verdicts = new Map<Resource, Verdict>();
  for (const { resource, isWarning, ...finding } of findings)
    verdicts
      .getOrInsertComputed(resource, () => ({ findings: [], warnings: [] }))
      [isWarning ? 'warnings' : 'findings'].push(finding);
  return verdicts;
}

/** Returns what any of `roots` gives, or may give, to its clusters. */
function createSharedInventory(roots: Root[], deferredObjects: Resource[] = []): Inventory {
  const inventory = new Inventory([...roots.flatMap(listResources), ...deferredObjects]);
  for (const unit of roots.flatMap(({ units }) => units).filter(hasUnknownObjects)) addUnknownObjects(inventory, unit);
  return inventory;
}

export class ClusterChecker {
  private readonly existing: Inventory;
  private readonly hasExisting: boolean;
  private readonly getManualInventory: () => Inventory;
  private readonly getSharedInventory: () => Inventory;

  /** `existing` are the objects of `--existing`. */
  constructor(existing: readonly Resource[], { roots, listManualObjects, deferredFiles }: RenderedRepository) {
    this.existing = new Inventory(existing);
    this.hasExisting = existing.length > 0;
    this.getManualInventory = memoizeValue(() => new Inventory(listManualObjects()));
    this.getSharedInventory = memoizeValue(() =>
      createSharedInventory(
        roots.filter(({ hasEntryPoint }) => hasEntryPoint),
        deferredFiles.flatMap((file) => file.listObjects()),
      ),
    );
  }

  /** Returns the findings and warnings that follow from the other objects of each resource's cluster. */
  checkRoot(root: Root): Map<Resource, Verdict> {
    // Several entry points that are applied by hand may share a cluster, and a root with none is all that its cluster gets.
    const getOthers = memoizeValue(() => [
      createRootInventory(root),
      ...(root.hasEntryPoint ? [this.getManualInventory()] : []),
      ...(root.hasEntryPoint && !isSelfManaged(root) ? [this.getSharedInventory()] : []),
    ]);
    const isComplete = root.hasEntryPoint || this.hasExisting;
    const builtResources = new Set(root.units.flatMap(listBuiltResources));
    const findings = [...Map.groupBy(listResources(root), ({ cluster }) => cluster).values()].flatMap(
      (allResources) => {
        const resources = allResources.filter((resource) => builtResources.has(resource));
        const cluster = {
          resources,
          inventory: new Inventory(allResources),
          existing: this.existing,
          getOthers,
          isComplete,
        };
        return [...findConflicts(resources), ...checkCluster(cluster)];
      },
    );
    return groupByResource(findings);
  }
}

/** Identifies a resource of a standalone file, which is read once for its cluster and once more to be validated. */
const getStandaloneKey = ({ file, origin, originPath }: Resource): string =>
  JSON.stringify([file, origin.type === 'document' && origin.document.line, originPath]);

/** Checks the standalone files as one cluster. They are often alternatives to each other, so they never conflict. */
export async function checkStandaloneFiles(
  { standaloneFiles, existing, rendered }: Workspace,
  { store, isSkipped }: ValidationContext,
): Promise<(resource: Resource) => Verdict | undefined> {
  const resources = standaloneFiles.flatMap(({ input, omission }) => (omission ? [] : readStandaloneFile(input, [])));
  await resolveScopes(resources, store, isSkipped);
  const getOthers = memoizeValue(() => [createSharedInventory(rendered.roots)]);
  const cluster = {
    resources,
    inventory: new Inventory(resources),
    existing: new Inventory(existing),
    getOthers,
    isComplete: true,
  };
  const verdicts = new Map(
    Array.from(groupByResource(checkCluster(cluster)), ([resource, verdict]) => [getStandaloneKey(resource), verdict]),
  );
  return (resource) => verdicts.get(getStandaloneKey(resource));
}
