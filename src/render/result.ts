import type { FieldFinding, WarningCode } from '../core/finding.ts';
import { getString } from '../core/json.ts';
import type { Subject } from '../core/manifest/validate-resource.ts';
import type { LocatedValue } from '../core/resource/origin.ts';
import { describeObject, type Resource } from '../core/resource/resource.ts';
import { type RenderFailure, toRenderFailure } from './errors.ts';

/** What rendering a kustomization, a chart or a deployer resource gives. It is plain data. */
export interface RenderResult {
  resources: Resource[];
  /**
   * Deployer resources that stand for those of a generator with unknown parameters. They are only expanded. With
   * `isSpeculative`, a correct generator may give nothing like it.
   */
  samples?: { deployer: Resource; isSpeculative?: boolean }[];
  /** The real paths of the files that were rendered into `resources`, and so are not validated alone. */
  inputFiles: string[];
  /** The real paths of other files that the output may depend on, such as a ConfigMap of variables. */
  dependencies: string[];
  /** The API groups that a chart may look for in `.Capabilities.APIVersions`. */
  checkedGroups?: string[];
  failures: RenderFailure[];
  /** Only the files are known: `RenderContext.canDefer` has allowed kustomize or helm not to run. */
  isDeferred?: boolean;
  /** Findings on the inputs themselves, such as values that violate a chart's schema. */
  findings: { subject: Subject; finding: FieldFinding }[];
  warnings: { subject: Subject; finding: FieldFinding<WarningCode> }[];
}

/** One step of a root: its own kustomization or chart, or the expansion of one deployer resource. */
export interface RenderUnit extends RenderResult {
  deployer?: Resource;
  /** The unit that rendered `deployer`. */
  parent?: RenderUnit;
  /** The remote cluster that receives `resources`. Absent for the cluster that has the root's entry point. */
  destination?: string;
}

/** A top-level deployment unit, with everything that its deployer resources expand to. */
export interface Root {
  /** Such as `clusters/prod`, or `clusters/prod/apps.yaml#Kustomization/apps`. */
  name: string;
  /** Equal for this root in any copy of the repository. */
  key: string;
  /** The real path of the kustomization, of Chart.yaml, or of the file that has the deployer resource. */
  filePath: string;
  /** It starts a Flux or Argo CD cluster: a deployer resource in it deploys a directory. */
  hasEntryPoint: boolean;
  /** A unit comes after its parent. */
  units: RenderUnit[];
}

export function createRenderResult(fields: Partial<RenderResult> = {}): RenderResult {
  return { resources: [], inputFiles: [], dependencies: [], failures: [], findings: [], warnings: [], ...fields };
}

/** Returns an entry of `findings` for a finding at a field of `resource`. */
export function createResourceFinding(resource: Resource, finding: FieldFinding): RenderResult['findings'][number] {
  return { subject: { ...resource, name: describeObject(resource.value) }, finding };
}

/** A base that several paths include is listed once. Otherwise nested diamonds would grow the lists exponentially. */
export function mergeRenderResults(results: Partial<RenderResult>[]): RenderResult {
  return {
    resources: results.flatMap(({ resources = [] }) => resources),
    samples: results.flatMap(({ samples = [] }) => samples),
    inputFiles: [...new Set(results.flatMap(({ inputFiles = [] }) => inputFiles))],
    dependencies: [...new Set(results.flatMap(({ dependencies = [] }) => dependencies))],
    isDeferred: results.some(({ isDeferred }) => isDeferred),
    checkedGroups: [...new Set(results.flatMap(({ checkedGroups = [] }) => checkedGroups))],
    failures: [...new Set(results.flatMap(({ failures = [] }) => failures))],
    findings: [...new Set(results.flatMap(({ findings = [] }) => findings))],
    warnings: [...new Set(results.flatMap(({ warnings = [] }) => warnings))],
  };
}

/** Returns the result of `render`, or a result whose only content is its error, located at `field` by default. */
export function captureFailure(field: LocatedValue, render: () => Promise<RenderResult>): Promise<RenderResult> {
  return Promise.try(render).catch((error) => createRenderResult({ failures: [toRenderFailure(error, field)] }));
}

/** Appends the name of a remote cluster to that of the cluster whose deployer reaches it. */
export const joinClusterNames = (...names: (string | undefined)[]): string => names.filter(Boolean).join(' -> ');

export const listResources = ({ units }: Root): Resource[] => units.flatMap(({ resources }) => resources);

/** Returns the name of the nearest Application above `unit` that an ApplicationSet generates. */
export function findGeneratedApplication({ deployer, parent }: RenderUnit): string | undefined {
  if (parent?.deployer?.value.kind === 'ApplicationSet') return getString(deployer?.value, 'metadata.name');
  return parent && findGeneratedApplication(parent);
}
