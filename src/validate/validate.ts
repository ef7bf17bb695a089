/** Validates a workspace: its standalone files, and the resources that its roots deploy. */

import { isAbsolute } from 'node:path';
import { compareStrings } from '../core/json.ts';
import { appendResult, createResult, mergeAcrossRoots, type ValidateResult } from '../core/manifest/result.ts';
import { reportFindings, type ValidationContext, validateResource } from '../core/manifest/validate-resource.ts';
import { SchemacatError } from '../core/problem.ts';
import { getDefinedKind, getGroupVersionKind, type Resource } from '../core/resource/resource.ts';
import { bufferStreams, describeArgument, type InputArgument } from '../load/arguments.ts';
import { findGeneratedApplication, listResources, type Root } from '../render/result.ts';
import { type Base, createBase, loadBase } from './base.ts';
import { reportRenderFailures } from './failures.ts';
import { createContext, validateStandaloneFiles } from './files.ts';
import { impliesFluxOperator, isAcceptedByFluxOperator } from './flux-operator.ts';
import { clearInstalledLateCrds } from './late-crds.ts';
import { parseReleases, type ValidateOptions } from './options.ts';
import { resolveScopes } from './scopes.ts';
import { openWorkspace, type Workspace } from './workspace.ts';

async function validateRoot(
  root: Root,
  workspace: Workspace,
  sharedContext: ValidationContext,
  base?: Base,
): Promise<void> {
  const context: ValidationContext = {
    ...sharedContext,
    root: root.name,
    store: workspace.schemas.createStore(root),
    findOldObject: base?.findOldObject,
    isAcceptedByCluster: listResources(root).some(impliesFluxOperator) ? isAcceptedByFluxOperator : undefined,
  };
  const admission = (await import('./admission.ts')).createRootAdmission(root, workspace, context);
  context.getAdmissionVerdict = admission.getVerdict;
  const units = root.units.filter((unit) => workspace.rendered.affectedUnits.has(unit));
  const isIncluded = ({ filePath }: Resource): boolean => !workspace.isExcluded(filePath);
  const resources = units.flatMap((unit) => unit.resources).filter(isIncluded);
  // Schemas that have to be downloaded are requested concurrently.
  const kinds = resources.map(({ value }) => getGroupVersionKind(value)).filter((id) => !context.isSkipped(id));
  await Promise.all(kinds.map((id) => context.store.find(id)));

  for (const unit of units) {
    const unitContext = { ...context, application: findGeneratedApplication(unit) };
    for (const resource of unit.resources.filter(isIncluded)) await validateResource(resource, unitContext);
    for (const { subject, finding } of unit.findings) reportFindings(subject, [finding], [], unitContext);
    for (const { subject, finding } of unit.warnings) reportFindings(subject, [], [finding], unitContext);
  }
  admission.reportUnchecked();
}

async function validateRoots(
  workspace: Workspace,
  sharedContext: ValidationContext,
  base?: Base,
): Promise<ValidateResult> {
  const result = createResult(sharedContext.result.manifests !== undefined);
  const context: ValidationContext = { ...sharedContext, result, verdictCache: new WeakMap() };
  const { rendered, existing } = workspace;
  const affectedRoots = new Set(rendered.roots);
  let validatedCount = 0;
  for (const repository of rendered.repositories) {
    const [{ ClusterChecker }, { reportUnusedPatches }] = await Promise.all([
      import('./clusters.ts'),
      import('./unused-patches.ts'),
    ]);
    const checker = new ClusterChecker(existing, repository);
    for (const root of repository.roots.filter((candidate) => affectedRoots.has(candidate))) {
      workspace.options.onStatus?.(`Validating: ${validatedCount++} of ${affectedRoots.size} roots`);
      const verdicts = checker.checkRoot(root);
      await validateRoot(
        root,
        workspace,
        { ...context, getClusterVerdict: (resource) => verdicts.get(resource) },
        base,
      );
    }
    reportUnusedPatches(repository, rendered, result);
  }
  const { problems, unchecked } = reportRenderFailures(workspace);
  return {
    ...result,
    findings: mergeAcrossRoots(result.findings),
    warnings: mergeAcrossRoots(result.warnings),
    problems: [...result.problems, ...problems],
    unchecked: [...result.unchecked, ...unchecked],
  };
}

async function validateWorkspace(
  workspace: Workspace,
  validateOptions: ValidateOptions,
  getBase?: () => Base | Promise<Base>,
): Promise<ValidateResult> {
  const options = { ...validateOptions, ...workspace.options };
  const { schemas, rendered } = workspace;
  const definitionProblems = await schemas.input.addFiles(workspace.definingInputs);
  schemas.input.addInstalled(workspace.existing);
  for (const root of rendered.repositories.flatMap(({ roots }) => roots))
    schemas.input.addInstalled(listResources(root), root);
  const context = createContext(options, schemas.createStore(undefined));
  const { result } = context;
  for (const root of rendered.roots)
    await resolveScopes(listResources(root), schemas.createStore(root), context.isSkipped);
  const base = await getBase?.();
  const installedKinds = new Set([
    ...schemas.explicitKinds.map(({ group, kind }) => `${group}/${kind}`),
    ...workspace.existing.flatMap(({ value }) => getDefinedKind(value) ?? []),
  ]);
  for (const root of rendered.roots) clearInstalledLateCrds(root, installedKinds, base);

  const findOldObject = base?.findOldObject;
  // Without `--existing`, standalone files are not known to be all that their cluster has.
  const getClusterVerdict =
    workspace.existing.length > 0
      ? await (await import('./clusters.ts')).checkStandaloneFiles(workspace, context)
      : undefined;
  const standaloneContext = { ...context, findOldObject, getClusterVerdict };
  const admission =
    workspace.existing.length > 0 || workspace.policyInputs.size > 0
      ? (await import('./admission.ts')).createStandaloneAdmission(workspace, standaloneContext)
      : undefined;
  const unrecognizedInputs = await validateStandaloneFiles(
    workspace,
    { ...standaloneContext, getAdmissionVerdict: admission?.getVerdict },
    options,
  );
  admission?.reportUnchecked();
  for (const [argument, inputs] of workspace.byArgument) {
    // Empty input is what a failed `helm template` leaves in a pipe.
    if (inputs.every((input) => unrecognizedInputs.has(input)))
      result.problems.push({ code: 'empty', message: `${describeArgument(argument)} has no manifest` });
  }
  appendResult(result, await validateRoots(workspace, context, base));

  const summary = schemas.summarize();
  result.unchecked = mergeAcrossRoots(result.unchecked);
  result.problems = [...workspace.diagnostics.problems, ...definitionProblems, ...result.problems, ...summary.problems];
  result.notes = [...workspace.diagnostics.notes, ...(base?.notes ?? []), ...result.notes, ...summary.notes];
  return result;
}

/** Removes duplicates, sets `valid`, and keeps only the lists that `options` asks for. */
async function finishResult(
  workspace: Workspace,
  { manifests, ignored = [], ...result }: ValidateResult,
  options: ValidateOptions,
): Promise<ValidateResult> {
  if (options.sourceLines) (await import('./source-lines.ts')).addSourceLines(result, workspace);
  // Several threads can each report one problem.
  const problems = [...new Map(result.problems.map((problem) => [problem.message, problem])).values()];
  const failures = [
    result.findings,
    problems,
    options.failOnWarnings ? result.warnings : [],
    options.failOnUnchecked ? result.unchecked : [],
  ];
  const { roots, fileNames } = workspace.rendered;
  return {
    ...result,
    valid: failures.every((entries) => entries.length === 0),
    problems,
    notes: [...new Set(result.notes)].sort(),
    ...(options.listManifests && { manifests }),
    ...(options.verbose && {
      roots: roots.map((root) => ({ name: root.name, files: fileNames.get(root) ?? [] })),
      resources: manifests,
      ignored: [...workspace.ignoredFiles, ...ignored].sort((left, right) => compareStrings(left.file, right.file)),
    }),
  };
}

async function validateChanges(
  inputs: readonly InputArgument[],
  options: ValidateOptions,
  base: string,
  includedKeys?: Set<string>,
): Promise<ValidateResult> {
  const [{ openComparison }, { keepNewEntries }] = await Promise.all([
    import('./comparison.ts'),
    import('./new-only.ts'),
  ]);
  using comparison = await openComparison(inputs, options, base, includedKeys);
  const { current, previous, toCurrentPath, unchangedRoots } = comparison;
  const result = await validateWorkspace(current, options, () => createBase(current, previous, toCurrentPath));
  const oldResult = await validateWorkspace(previous, options);
  const formatFile = (name: string): string =>
    isAbsolute(name) ? (previous.renderOptions.formatPath?.(name) ?? name) : name;
  const newResult = keepNewEntries(result, oldResult, formatFile, unchangedRoots.length);
  // These are about this run, such as a stale download, although the old side has them too.
  newResult.notes.push(...current.diagnostics.notes, ...current.schemas.summarize().notes);
  // An entry that is new in one root is not new in the repository if an unchanged root gets it from the same file.
  const { findings, warnings, problems, unchecked } = newResult;
  const files = new Set([...findings, ...warnings, ...problems, ...unchecked].map(({ file }) => file));
  const sharingKeys = unchangedRoots.flatMap(({ key, fileNames }) =>
    fileNames.some((name) => files.has(name)) ? key : [],
  );
  return sharingKeys.length > 0 && !includedKeys
    ? await validateChanges(inputs, options, base, new Set(sharingKeys))
    : await finishResult(current, newResult, options);
}

async function validateRelease(inputs: readonly InputArgument[], options: ValidateOptions): Promise<ValidateResult> {
  const { base, newOnly } = options;
  if (newOnly && base === undefined)
    throw new SchemacatError('usage', '--new-only needs --base, such as --base origin/main');
  if (newOnly && base !== undefined) return validateChanges(inputs, options, base);
  using workspace = await openWorkspace(inputs, options);
  const result = await validateWorkspace(
    workspace,
    options,
    base === undefined ? undefined : () => loadBase(base, inputs, workspace),
  );
  return await finishResult(workspace, result, options);
}

/** Checks manifests as the API server would: as a create, or with `base` as an update. */
export async function validate(
  inputs: readonly InputArgument[],
  options: ValidateOptions = {},
): Promise<ValidateResult> {
  const releases = parseReleases(options.kubernetes);
  if (releases.length <= 1 && !options.newOnly) return validateRelease(inputs, options);
  // Each workspace reads these again.
  const [args = [], crds, existing] = await Promise.all(
    [inputs, options.crds, options.existing].map((list) => list && bufferStreams(list, options.signal)),
  );
  const bufferedOptions = { ...options, crds, existing };
  if (releases.length <= 1) return validateRelease(args, bufferedOptions);
  const { validateReleases } = await import('./releases.ts');
  return validateReleases(releases, bufferedOptions, (releaseOptions) => validateRelease(args, releaseOptions));
}
