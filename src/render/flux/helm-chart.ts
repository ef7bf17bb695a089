/** Resolves the chart of a Flux HelmRelease, as source-controller builds it. */

import { join } from 'node:path';
import { getField, getString } from '../../core/json.ts';
import { deriveValue, type LocatedValue, selectField, selectItems } from '../../core/resource/origin.ts';
import type { Resource } from '../../core/resource/resource.ts';
import type { ChartRequest } from '../../fetch/fetcher.ts';
import { type ConfinedPath, isDirectory } from '../directory.ts';
import { RenderError } from '../errors.ts';
import { describeReference, type ExpansionContext, type ObjectReference, parseReference } from '../expander.ts';
import { CHART_FILE } from '../helm/local-chart.ts';
import { type ChartSource, VALUES_FILE } from '../helm/prepared-chart.ts';
import { readValuesFile } from '../helm/values.ts';
import { resolveRepositoryPath } from '../repository-path.ts';
import { Artifact } from './artifact.ts';
import { findChartDirectory } from './artifact-generator.ts';
import { isFeatureEnabled } from './feature-gates.ts';
import { getSourcePath, type SourcePath } from './sources.ts';

export interface FluxChart extends ChartSource {
  /** The HelmChart and the source that describe it. */
  objects: (Resource | undefined)[];
  /** Set for a chart in a repository. */
  artifact?: Artifact;
  sourcePath?: SourcePath;
}

/** Stands for the abbreviated commit or digest that Flux appends to a chart's version. */
const REVISION = '0123456789ab';

function requireSource(reference: ObjectReference, field: LocatedValue, context: ExpansionContext): Resource {
  const source = context.findObject(reference);
  if (source) return source;
  const message = `the chart is not rendered, because its source ${describeReference(reference)} is not in the repository`;
  throw new RenderError('missing-source', message, {
    field,
    remedy: 'add the source to the repository, and use --fetch',
  });
}

function createChartRequest({ value: source }: LocatedValue, chart?: string, version?: string): ChartRequest {
  const plainHttp = getField(source, 'insecure') === true || undefined;
  return { repository: getString(source, 'url') ?? '', chart, version, plainHttp };
}

/** `spec` is that of an OCIRepository. */
function resolveOciChart(spec: LocatedValue, context: ExpansionContext): ChartSource {
  const version = getString(spec.value, 'ref.semver') ?? getString(spec.value, 'ref.tag');
  // The gate takes a search of the repository, which a chart that is not downloaded does not justify.
  const tracksDigest = context.fetcher && !isFeatureEnabled('DisableChartDigestTracking', context);
  return { chart: createChartRequest(spec, undefined, version), versionMetadata: tracksDigest ? REVISION : undefined };
}

/** The `valuesFiles` of `spec` replace the chart's values.yaml. Their paths are from the root of `artifact`, if any. */
function createValuesReader(spec: LocatedValue, artifact?: Artifact): ChartSource['readDefaultValues'] {
  const fields = selectItems(spec, 'valuesFiles');
  if (fields.length === 0) return undefined;
  return (chart) => {
    if (!chart.directory.findPath(chart.path, VALUES_FILE)) {
      const message = `Flux applies valuesFiles only to a chart that has a ${VALUES_FILE}`;
      throw new RenderError('invalid', message, { field: selectField(spec, 'valuesFiles') });
    }
    const base: ConfinedPath = artifact ? { directory: artifact.directory, path: artifact.root } : chart;
    return fields.flatMap((field) => {
      const entry = String(field.value).replace(/^\/+/, '');
      const path = base.directory.findPath(base.path, entry);
      const exclusion = path && artifact?.describeExclusion(path);
      if ((!path || exclusion) && getField(spec.value, 'ignoreMissingValuesFiles')) return [];
      if (exclusion) throw new RenderError('invalid', exclusion, { field });
      return readValuesFile(base, entry, field).slice(0, 1);
    });
  };
}

/** `spec` is that of a HelmChart, and `owner` is the object that has it. */
async function resolveHelmChart(spec: LocatedValue, owner: Resource, context: ExpansionContext): Promise<FluxChart> {
  const sourceField = selectField(spec, 'sourceRef');
  const reference = parseReference(sourceField.value, owner.value);
  // With `valuesFiles`, Flux appends the generation of the HelmChart to the version.
  const generation = selectItems(spec, 'valuesFiles').length > 0 ? '1' : undefined;
  if (reference.kind === 'HelmRepository') {
    const source = requireSource(reference, sourceField, context);
    const [name, version] = ['chart', 'version'].map((key) => getString(spec.value, key));
    const chart = createChartRequest(selectField(source, 'spec'), name, version);
    return { chart, readDefaultValues: createValuesReader(spec), versionMetadata: generation, objects: [source] };
  }
  const revision = getString(spec.value, 'reconcileStrategy') === 'Revision' ? REVISION : undefined;
  const local = await resolveLocalChart(reference, selectField(spec, 'chart'), owner, context);
  const versionMetadata = [revision, generation].filter(Boolean).join('.');
  return { ...local, readDefaultValues: createValuesReader(spec, local.artifact), versionMetadata };
}

async function resolveLocalChart(
  reference: ObjectReference,
  field: LocatedValue,
  owner: Resource,
  context: ExpansionContext,
): Promise<FluxChart> {
  const sourcePath = getSourcePath(reference, field, context);
  const chart = await resolveRepositoryPath(sourcePath, owner, context);
  const artifact = new Artifact(chart, sourcePath.path, sourcePath.source);
  const exclusion = artifact.describeExclusion(isDirectory(chart.path) ? join(chart.path, CHART_FILE) : chart.path);
  if (exclusion) throw new RenderError('invalid', exclusion, { field });
  const isExcluded = (path: string): boolean => artifact.findExclusion(path) !== undefined;
  return { chart, isExcluded, artifact, sourcePath, objects: [sourcePath.source] };
}

export async function resolveChart(release: Resource, context: ExpansionContext): Promise<FluxChart> {
  const template = selectField(release, 'spec', 'chart', 'spec');
  if (getString(release.value, 'spec.chart.kind') === 'OCIRepository')
    return { ...resolveOciChart(template, context), objects: [] };
  if (template.value) return resolveHelmChart(template, release, context);

  const field = selectField(release, 'spec', 'chartRef');
  if (!field.value)
    throw new RenderError('missing-source', 'nothing is rendered, because the release names no chart', {
      field: selectField(release, 'spec'),
      remedy: 'set spec.chart or spec.chartRef, or list this file as a patch',
    });
  const reference = parseReference(field.value, release.value);
  if (reference.kind !== 'HelmChart' && reference.kind !== 'OCIRepository')
    return resolveLocalChart(
      reference,
      deriveValue(findChartDirectory(reference.name, context), field),
      release,
      context,
    );
  const source = requireSource(reference, field, context);
  const spec = selectField(source, 'spec');
  if (reference.kind === 'OCIRepository') return { ...resolveOciChart(spec, context), objects: [source] };
  const chart = await resolveHelmChart(spec, source, context);
  return { ...chart, objects: [source, ...chart.objects] };
}
