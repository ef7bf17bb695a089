/** Renders a chart as a release: with the name, namespace and values that its owner gives it. */

import type { FieldFinding } from '../../core/finding.ts';
import { startsWithPath } from '../../core/path.ts';
import { getValueByPath } from '../../core/pointer.ts';
import { ignoreExpectedError, SchemacatError } from '../../core/problem.ts';
import type { ApplySettings } from '../../core/resource/apply-settings.ts';
import { deriveValue } from '../../core/resource/origin.ts';
import { createPlaceholder, findPlaceholderPaths, hasPlaceholder } from '../../core/resource/placeholders.ts';
import { addSecrets, markPartial, type PartialReason, type Resource } from '../../core/resource/resource.ts';
import { containsSecret } from '../../core/resource/secrets.ts';
import { replaceCiphertext } from '../../core/resource/sops.ts';
import { redactUrl } from '../../io/redact.ts';
import { SubprocessError } from '../../io/subprocess.ts';
import type { Input } from '../../load/input.ts';
import { listDefinedApis, listInitialApis } from '../cluster-apis.ts';
import { FETCH_REMEDY, type RenderContext } from '../context.ts';
import { createFailure, isUnchecked, maskFailure, type RenderFailure, toRenderFailure } from '../errors.ts';
import { captureFailure, mergeRenderResults, type RenderResult } from '../result.ts';
import { hasChangedApis, listCheckedGroups } from './capabilities.ts';
import { renderChart, showCrds, type TemplateOptions } from './cli.ts';
import { addHelmApplySettings, isFromCrdDirectory } from './install.ts';
import { parseOutput, type ReleaseIdentity } from './output.ts';
import { type ChartSource, deferChart, type PreparedChart, prepareChart } from './prepared-chart.ts';
import { createProbeValues, markUnknownFields } from './unknown-values.ts';
import { mergeValues } from './values.ts';
import { listExternalReferences, parseSchemaViolations } from './values-schema.ts';

export interface Release
  extends ChartSource,
    ReleaseIdentity,
    Omit<TemplateOptions, 'values' | 'validatesValues'>,
    Pick<Resource, 'partial' | 'secrets'> {
  /** No deployer installs the chart, so an error in a template is located at the template. */
  isStandalone?: boolean;
  /** Set if Helm itself installs the release, rather than only rendering it for another tool. */
  installMethod?: ApplySettings['method'];
  /** The deployer does not apply the chart's values.schema.json. */
  skipsSchemaValidation?: boolean;
  /** Helm does not install the chart's `crds/`, although the result has them. */
  skipsCrds?: boolean;
}

/** Attaches each of `violations` to the last layer of values that has its path. */
function locateViolations(
  violations: FieldFinding[],
  release: Release,
  chart: PreparedChart,
): RenderResult['findings'] {
  const { values, owner, partial, secrets } = release;
  const placeholderPaths = values.flatMap(({ value }) => findPlaceholderPaths(value)).map((path) => path.map(String));
  return violations
    .filter(({ path }) => !placeholderPaths.some((placeholderPath) => startsWithPath(path, placeholderPath)))
    .map((finding) => {
      const layer = [...chart.defaultValues, ...values].findLast(
        ({ value }) => getValueByPath(value, finding.path) !== undefined,
      );
      const source = layer ?? values.findLast(({ value }) => value !== null) ?? deriveValue(null, owner.field);
      const origin = { type: 'edited' as const, base: owner.field, edits: [{ path: ['values'], source }] };
      // Absent values can supply a missing field, or override a default. They do not change what the release sets.
      const isSetByRelease = layer !== undefined && values.includes(layer) && !finding.isMissingField;
      const subject = { value: { values: source.value }, origin, originPath: [], name: owner.name, secrets };
      return {
        subject: { ...subject, partial: isSetByRelease ? undefined : partial },
        finding: { ...finding, path: ['values', ...finding.path] },
      };
    });
}

function toChartFailure(error: unknown, chart: PreparedChart, { owner, isStandalone }: Release): RenderFailure {
  if (!(error instanceof SubprocessError)) return toRenderFailure(error, owner.field);
  const message = error.message.replaceAll(chart.path, owner.name).replace(/ Use --debug flag.*/, '');
  const failure = createFailure('chart-failed', message, owner.field);
  const [, templateName = '', line = 1] = /([\w./-]+\/templates\/[\w./-]*\w)(?::(\d+))?/.exec(error.stderr) ?? [];
  const template = isStandalone ? chart.findTemplate(templateName).file : undefined;
  return template
    ? { ...failure, location: { file: template.directory.formatPath(template.path), line: Number(line), column: 1 } }
    : failure;
}

/** Returns false if helm may not load the `references` of the chart's schemas, and then adds a failure to the chart's result. */
function canValidateValues(
  references: string[],
  chart: PreparedChart,
  { owner }: Release,
  context: RenderContext,
): boolean {
  const isUrl = (reference: string): boolean => /^https?:\/\//i.test(reference);
  const canDownload = context.fetcher && !context.offline;
  const blockedReference = references.find((url) => !(canDownload && isUrl(url)));
  if (!blockedReference) return true;
  const message = `the values are not checked against values.schema.json, which refers to ${redactUrl(blockedReference)}`;
  const remedy = isUrl(blockedReference) ? FETCH_REMEDY : 'inline that reference in the schema';
  chart.result.failures.push(
    isUrl(blockedReference) && context.offline
      ? createFailure('invalid', message, owner.field, 'helm does not cache it, so use --fetch instead of --offline')
      : createFailure('values-schema', message, owner.field, remedy),
  );
  return false;
}

/** Runs helm. Adds to the chart's result the violations of its schema. */
async function runTemplates(chart: PreparedChart, release: Release, context: RenderContext): Promise<Input[]> {
  const options = { ...release, values: mergeValues(release.values) };
  const references = release.skipsSchemaValidation ? [] : await listExternalReferences(chart.path);
  const validatesValues = !release.skipsSchemaValidation && canValidateValues(references, chart, release, context);
  // A schema that helm downloads is not among the files that identify a cached output.
  const cache = validatesValues && references.length > 0 ? undefined : context.cache;
  return renderChart(chart.path, { ...options, validatesValues }, { ...context, cache }).catch((error) => {
    const violations = error instanceof SubprocessError ? parseSchemaViolations(error.stderr, chart.readName()) : [];
    if (violations.length === 0) throw error;
    chart.result.findings.push(...locateViolations(violations, release, chart));
    return renderChart(chart.path, options, context);
  });
}

/** Returns the resources of a rendering with a number in place of each unknown value, or the error that it gave. */
async function renderProbe(
  chart: PreparedChart,
  release: Release,
  context: RenderContext,
): Promise<Resource[] | SchemacatError | undefined> {
  const values = createProbeValues(mergeValues(release.values));
  try {
    const outputs = values && (await renderChart(chart.path, { ...release, values }, context));
    return outputs?.flatMap((output) => parseOutput(output, chart, release));
  } catch (error) {
    if (error instanceof SchemacatError) return error;
    throw error;
  }
}

/** A missing dependency, or values that are missing or unknown, may be the only cause. Then it is not a problem. */
function listChartFailures(
  failure: RenderFailure,
  missingDependency: RenderFailure | undefined,
  uncertainty: string | undefined,
): RenderFailure[] {
  if (failure.code !== 'chart-failed') return [failure];
  if (missingDependency) {
    const message = `the chart cannot be rendered without its dependencies: ${failure.message}`;
    return isUnchecked(missingDependency) ? [{ ...missingDependency, message, location: failure.location }] : [];
  }
  if (!uncertainty) return [failure];
  const message = `the chart is not rendered, because ${uncertainty}: ${failure.message}`;
  return [{ ...failure, code: 'missing-values', message, remedy: 'add the values to the repository' }];
}

async function renderPreparedChart(
  chart: PreparedChart,
  release: Release,
  context: RenderContext,
): Promise<RenderResult> {
  const { result } = chart;
  const { owner, partial = [], secrets } = release;
  const [missingDependency] = result.failures;
  const probe = await renderProbe(chart, release, context);
  const outputs = await runTemplates(chart, release, context).catch(async (error) => {
    const dependsOnUnknownValue =
      hasPlaceholder(error.message) || (probe && !(probe instanceof Error && probe.message === error.message));
    const uncertainty =
      partial.find(({ scope }) => scope !== 'placeholders')?.message ??
      (dependsOnUnknownValue ? 'a value is known only at deployment' : undefined);
    result.failures.push(...listChartFailures(toChartFailure(error, chart, release), missingDependency, uncertainty));
    return (await ignoreExpectedError(showCrds(chart.path, context))) ?? [];
  });

  let resources = outputs.flatMap((output) => {
    try {
      return parseOutput(output, chart, release);
    } catch (error) {
      if (!(error instanceof SchemacatError)) throw error;
      result.failures.push(createFailure(error.code === 'limit' ? 'limit' : 'invalid', error.message, owner.field));
      return [];
    }
  });
  if (Array.isArray(probe)) resources = markUnknownFields(resources, probe);
  const reason: PartialReason = { scope: 'missing-fields', message: 'a dependency of the chart was not rendered' };
  const reasons = [...partial, ...(missingDependency ? [reason] : [])];
  const templateFiles = resources.map(({ filePath }) => filePath).filter((path) => path !== owner.filePath);
  return mergeRenderResults([
    result,
    {
      resources: resources.map((resource) => addSecrets(markPartial(resource, reasons), secrets)),
      inputFiles: templateFiles,
      checkedGroups: await listCheckedGroups(chart.path, JSON.stringify(release.values.map(({ value }) => value))),
    },
  ]);
}

/** Helm installs a chart's `crds/` first, and then renders its templates with exactly the APIs of the cluster. */
async function renderForCluster(release: Release, context: RenderContext): Promise<RenderResult> {
  const renderWithApis = async (apiVersions: string[] | undefined): Promise<RenderResult> =>
    renderPreparedChart(
      await prepareChart(release, release.owner.field, context),
      { ...release, apiVersions, hidesDefaultApis: release.installMethod !== undefined },
      context,
    );
  if (!release.installMethod) return renderWithApis(release.apiVersions);
  const clusterApis = release.apiVersions ?? listInitialApis(context);
  const result = await renderWithApis(clusterApis);
  const ownApis = release.skipsCrds ? [] : result.resources.filter(isFromCrdDirectory).flatMap(listDefinedApis);
  const allApis = [...new Set([...clusterApis, ...ownApis])];
  return hasChangedApis(clusterApis, allApis, result.checkedGroups ?? []) ? renderWithApis(allApis) : result;
}

/** Never throws for a fault in the input: the result has what could be rendered, and a failure for the rest. */
export async function renderRelease(release: Release, context: RenderContext): Promise<RenderResult> {
  const { owner, secrets, installMethod } = release;
  const values = release.values.map((layer) => ({ ...layer, value: replaceCiphertext(layer.value) }));
  // These two are in helm's command line, which other users can read.
  const [releaseName, namespace] = (['releaseName', 'namespace'] as const).map((key) =>
    containsSecret(release[key] ?? '', release.substitutedSecrets) ? createPlaceholder(key) : release[key],
  );
  const result = await captureFailure(
    owner.field,
    async () =>
      deferChart(release, values, context) ?? renderForCluster({ ...release, values, releaseName, namespace }, context),
  );
  const failures = result.failures.map((failure) => maskFailure(failure, secrets));
  const resources = installMethod ? addHelmApplySettings(result.resources, installMethod) : result.resources;
  return mergeRenderResults([
    { ...result, resources, failures },
    { inputFiles: values.flatMap(({ filePath }) => filePath ?? []) },
  ]);
}
