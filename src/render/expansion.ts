/** Expands the deployer resources of one root, recursively. It knows their kinds only through `Expander`. */

import { awaitAllSettled } from '../core/collections.ts';
import { toCanonicalJson } from '../core/json.ts';
import { LIMITS } from '../core/limits.ts';
import { formatForReport } from '../core/manifest/validate-resource.ts';
import { selectField } from '../core/resource/origin.ts';
import { addSecrets, describeObject, getResourceId, markPartial, type Resource } from '../core/resource/resource.ts';
import { isInside } from '../io/files.ts';
import { DeployedApis } from './cluster-apis.ts';
import { ObjectIndex } from './discovery/object-index.ts';
import { createFailure, maskFailure } from './errors.ts';
import type { Expander, ExpansionContext, Target } from './expander.ts';
import { findExpander } from './expanders.ts';
import { hasChangedApis } from './helm/capabilities.ts';
import { findLocalPath } from './repository-path.ts';
import { captureFailure, createRenderResult, joinClusterNames, type RenderResult, type RenderUnit } from './result.ts';
import { adjustSampleUnit } from './samples.ts';

/** Returns the directories of this repository that `deployer` deploys. */
export function listLocalPaths(deployer: Resource, context: ExpansionContext): string[] {
  return (findExpander(deployer)?.listPaths?.(deployer, context) ?? []).flatMap((path) => {
    try {
      return findLocalPath(path, deployer, context) ?? [];
    } catch {
      // Expanding the deployer reports the error.
      return [];
    }
  });
}

interface Task {
  deployer: Resource;
  expander: Expander;
  parent: RenderUnit | undefined;
  /** The result of its last run. */
  unit?: RenderUnit;
  /** The APIs of the root that its last run saw, if it asked for them. */
  seenApis?: { destination: string | undefined; apis: string[] };
}

/** Charts that depend on each other's CRDs need one more round for each link, unless their output is random. */
const MAX_RERENDER_ROUNDS = 5;

/** One cluster can get two different objects with one id, so the key includes the content. */
const getTaskKey = (deployer: Resource, parent: RenderUnit | undefined): string =>
  toCanonicalJson([parent?.destination ?? '', getResourceId(deployer) ?? '', deployer.value.spec ?? null]);

/** Returns true if the expansion of `deployer` itself led to `unit`, so that expanding it again would loop. */
function isOwnAncestor(deployer: Resource, unit: RenderUnit | undefined): boolean {
  if (!unit) return false;
  const isSameObject = unit.deployer && getResourceId(unit.deployer) === getResourceId(deployer);
  return (isSameObject && unit.deployer?.filePath === deployer.filePath) || isOwnAncestor(deployer, unit.parent);
}

/** Returns the target of `task`, with its destination named from the root's entry point. */
function resolveTarget({ deployer, expander, parent }: Task, context: ExpansionContext): Target {
  const target = expander.getTarget?.(deployer, context) ?? {};
  const name = target.destination && formatForReport(target.destination, deployer.secrets);
  const destination = joinClusterNames(parent?.destination, name);
  return { ...target, destination: destination || undefined };
}

export class RootExpansion {
  private readonly context: ExpansionContext;
  private readonly isExcluded: (path: string) => boolean;
  private readonly taskKeys = new Set<string>();
  private units: RenderUnit[] = [];
  private pendingTasks: Task[] = [];
  private objects = new ObjectIndex();
  private finishedTasks: Task[] = [];
  private readonly apisByDestination = new Map<string | undefined, DeployedApis<Task | undefined>>();

  /** The finder of `repositoryContext` is the fallback for objects that the root does not render. */
  constructor(repositoryContext: ExpansionContext, isExcluded: (path: string) => boolean) {
    this.isExcluded = isExcluded;
    this.context = {
      ...repositoryContext,
      findObject: (reference) => this.objects.find(reference).at(-1) ?? repositoryContext.findObject(reference),
      listObjects: (kind) => [...this.objects.list(kind), ...repositoryContext.listObjects(kind)],
    };
  }

  /** Returns the units of a root that is a deployer resource in a standalone file. */
  expandFromDeployer(deployer: Resource): Promise<RenderUnit[]> {
    this.addTask(deployer, undefined);
    return this.runTasks();
  }

  /**
   * Returns the units of a root whose kustomization or chart, at `filePath`, rendered to `start`. A cluster's first
   * kustomization often contains the deployer resource that deploys it, with variables and patches. That resource's
   * expansion then replaces `start`.
   */
  async expandFromOutput(start: RenderResult, filePath: string): Promise<RenderUnit[]> {
    this.addUnit(start);
    const task = this.pendingTasks.find(({ deployer }) =>
      listLocalPaths(deployer, this.context).some((path) => isInside(path, filePath)),
    );
    const firstPass = task && (await this.runTask(task));
    if (task && firstPass?.inputFiles.includes(filePath)) {
      // It substitutes in itself too, so a variable that refers to another one resolves only in a second pass.
      const deployer = firstPass.resources.find((resource) => getResourceId(resource) === getResourceId(task.deployer));
      const managed = deployer ? await this.runTask({ ...task, deployer }) : firstPass;
      [this.units, this.pendingTasks, this.objects] = [[], [], new ObjectIndex()];
      this.apisByDestination.clear();
      this.taskKeys.clear();
      this.addUnit({ ...managed, parent: undefined });
    }
    return this.runTasks();
  }

  private addTask(deployer: Resource, parent: RenderUnit | undefined): void {
    const expander = findExpander(deployer);
    if (!expander) return;
    const key = getTaskKey(deployer, parent);
    if (isOwnAncestor(deployer, parent) || this.taskKeys.has(key)) return;
    this.taskKeys.add(key);
    this.pendingTasks.push({ deployer, expander, parent });
  }

  private getApis(destination: string | undefined): DeployedApis<Task | undefined> {
    return this.apisByDestination.getOrInsertComputed(destination, () => new DeployedApis());
  }

  /** The result of a repeated `task` replaces the earlier one in place, since other units have that as their parent. */
  private addUnit(result: RenderUnit, task?: Task): void {
    const unit = task?.unit ? Object.assign(task.unit, result) : result;
    if (task?.unit) {
      this.objects = new ObjectIndex();
      for (const resource of this.units.flatMap(({ resources }) => resources)) this.objects.add(resource);
    } else {
      this.units.push(unit);
      for (const resource of unit.resources) this.objects.add(resource);
      if (task) this.finishedTasks.push(Object.assign(task, { unit }));
    }
    this.getApis(unit.destination).add(task, unit.resources);
    for (const resource of unit.resources) this.addTask(resource, unit);
    for (const sample of unit.samples ?? []) this.addTask(sample.deployer, unit);
  }

  private async runTask(task: Task): Promise<RenderUnit> {
    const { deployer, expander, parent } = task;
    if ([deployer.filePath, ...listLocalPaths(deployer, this.context)].some(this.isExcluded))
      return { ...createRenderResult(), deployer, parent };
    const dependencies: string[] = [];
    const findObject: ExpansionContext['findObject'] = (reference) => {
      const object = this.context.findObject(reference);
      if (object) dependencies.push(object.filePath);
      return object;
    };
    const { partial, secrets } = deployer;
    const { destination, defaultNamespace } = resolveTarget(task, this.context);
    const listApiVersions = (): string[] => {
      task.seenApis = { destination, apis: this.getApis(destination).list(task) };
      return [...new Set([...this.context.listApiVersions(), ...task.seenApis.apis])];
    };
    const result = await captureFailure(selectField(deployer, 'spec'), () =>
      expander.expand(deployer, { ...this.context, findObject, listApiVersions }),
    );
    const { getApplySettings = ({ apply }) => apply } = expander;
    const adoptResource = (child: Resource): Resource =>
      addSecrets(
        markPartial({ ...child, defaultNamespace, apply: getApplySettings(child, deployer) }, partial),
        secrets,
      );
    const resource = formatForReport(describeObject(deployer.value), secrets);
    const unit: RenderUnit = {
      ...result,
      deployer,
      parent,
      destination,
      resources: result.resources.map(adoptResource),
      samples: result.samples?.map((sample) => ({ ...sample, deployer: adoptResource(sample.deployer) })),
      dependencies: [...result.dependencies, ...dependencies],
      failures: result.failures.map((failure) => ({ resource, ...maskFailure(failure, secrets) })),
    };
    return adjustSampleUnit(unit, this.context.repository);
  }

  /** Takes first the tasks whose references are already rendered, since the others may depend on their output. */
  private takeBatch(): Task[] {
    const early = this.pendingTasks.filter(({ expander }) => !expander.readsApiVersions);
    const ready = early.filter(
      ({ deployer, expander }) =>
        !expander.selectsObjects &&
        (expander.listReferences?.(deployer) ?? []).every((reference) => this.objects.find(reference).length > 0),
    );
    const batch = new Set([ready, early].find((tasks) => tasks.length > 0) ?? this.pendingTasks);
    this.pendingTasks = this.pendingTasks.filter((task) => !batch.has(task));
    return [...batch];
  }

  /** Returns true if a chart of `task` may check for an API that the root has added since it was rendered. */
  private isStale(task: Task): boolean {
    const { unit, seenApis } = task;
    if (!unit?.checkedGroups?.length || !seenApis) return false;
    return hasChangedApis(seenApis.apis, this.getApis(seenApis.destination).list(task), unit.checkedGroups);
  }

  private async runTasks(): Promise<RenderUnit[]> {
    let roundCount = 0;
    while (this.pendingTasks[0]) {
      if (this.taskKeys.size > LIMITS.rootDeployments) {
        const message = `its root has more than the limit of ${LIMITS.rootDeployments} deployer resources`;
        const { deployer, parent } = this.pendingTasks[0];
        this.units.push({ ...createRenderResult({ failures: [createFailure('limit', message, deployer)] }), parent });
        break;
      }
      const runs = this.takeBatch().map(async (task) => ({ task, unit: await this.runTask(task) }));
      for (const { task, unit } of await awaitAllSettled(runs)) this.addUnit(unit, task);
      if (this.pendingTasks.length === 0 && roundCount++ < MAX_RERENDER_ROUNDS)
        this.pendingTasks = this.finishedTasks.filter((task) => this.isStale(task));
    }
    return this.units;
  }
}
