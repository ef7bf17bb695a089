/** Expands an Argo CD Application, as its repo server renders it. */

import { asObject, getString } from '../../core/json.ts';
import { type LocatedValue, selectField } from '../../core/resource/origin.ts';
import { getResourceId, markPartial, type Resource } from '../../core/resource/resource.ts';
import { redactUrl } from '../../io/redact.ts';
import type { ConfinedPath } from '../directory.ts';
import { createFailure, RenderError } from '../errors.ts';
import type { Expander, ExpansionContext } from '../expander.ts';
import { markUnsupportedFields } from '../field-coverage.ts';
import { resolveRepositoryPath } from '../repository-path.ts';
import { captureFailure, createRenderResult, mergeRenderResults, type RenderResult } from '../result.ts';
import { createSubstitute } from './build-environment.ts';
import { getApplicationTarget } from './destination.ts';
import { readDirectorySource } from './directory-source.ts';
import { APPLICATION_COVERAGE } from './field-coverage.ts';
import { renderHelmSource } from './helm-source.ts';
import { buildKustomizeSource } from './kustomize-source.ts';
import {
  applyOverrideFiles,
  detectType,
  findExplicitType,
  getRepositoryPath,
  listSources,
  normalizeSource,
  type SourceContext,
} from './source.ts';
import { getSyncSettings, isSynced, listManagedNamespace } from './sync.ts';

const RENDERERS = { helm: renderHelmSource, kustomize: buildKustomizeSource, directory: readDirectorySource };

/** What the source renders to without its plugin is only a guess at the plugin's output. */
function markPluginOutput(result: RenderResult, name: string, source: LocatedValue): RenderResult {
  const message = `${name} needs a plugin, and plugins are never run`;
  return {
    ...result,
    resources: result.resources.map((resource) => markPartial(resource, [{ scope: 'anything', message }])),
    failures: [
      createFailure('unsupported', message, selectField(source, 'plugin'), 'leave it out with --exclude'),
      ...result.failures,
    ],
  };
}

async function renderPathSource(location: ConfinedPath, context: SourceContext): Promise<RenderResult> {
  const { source, inputFiles } = applyOverrideFiles(context.source, location, context.application);
  const type = findExplicitType(source);
  const render = RENDERERS[type && type !== 'plugin' ? type : detectType(location)];
  const rendered = await captureFailure(source, () => render(location, { ...context, source }));
  const result = mergeRenderResults([rendered, { inputFiles }]);
  return type === 'plugin' ? markPluginOutput(result, location.directory.formatPath(location.path), source) : result;
}

async function renderChartSource(context: SourceContext): Promise<RenderResult> {
  const { source } = context;
  const { repoURL, targetRevision } = asObject(source.value);
  // Argo CD names an OCI registry without a scheme.
  const repository = String(repoURL).includes('://') ? String(repoURL) : `oci://${repoURL}`;
  const type = findExplicitType(source);
  if (type === 'directory' || type === 'kustomize') {
    const message = `the artifact ${redactUrl(repository)} is not rendered, because it is not used as a chart`;
    throw new RenderError('remote-source', message, { remedy: 'validate its content separately' });
  }
  const version = targetRevision ? String(targetRevision) : undefined;
  const result = await renderHelmSource({ repository, chart: getString(source.value, 'chart'), version }, context);
  return type === 'plugin' ? markPluginOutput(result, `the chart of ${redactUrl(repository)}`, source) : result;
}

async function renderSource(
  source: LocatedValue,
  application: Resource,
  expansion: ExpansionContext,
): Promise<RenderResult> {
  const { chart, path, repoURL, ref } = asObject(source.value);
  const substitute = createSubstitute(application.value, source.value);
  const context = { source: normalizeSource(source), application, substitute, expansion };
  // Such a source only provides values files to the others.
  if (ref && !path && !chart) return createRenderResult();
  if (chart || String(repoURL).startsWith('oci://')) return renderChartSource(context);
  return renderPathSource(await resolveRepositoryPath(getRepositoryPath(source), application, expansion), context);
}

/** If several sources have one object, the last source wins. */
function removeOverriddenResources(results: RenderResult[], application: Resource): RenderResult[] {
  const defaultNamespace = getString(application.value, 'spec.destination.namespace');
  const getId = (resource: Resource): string | undefined => getResourceId({ ...resource, defaultNamespace });
  const lastResultById = new Map(results.flatMap((result) => result.resources.map((item) => [getId(item), result])));
  lastResultById.delete(undefined);
  return results.map((result) => ({
    ...result,
    resources: result.resources.filter((resource) => (lastResultById.get(getId(resource)) ?? result) === result),
  }));
}

export const applicationExpander: Expander = {
  group: 'argoproj.io',
  kind: 'Application',
  listPaths: (application) =>
    listSources(application).flatMap((source) => (getString(source.value, 'path') ? getRepositoryPath(source) : [])),
  getTarget: getApplicationTarget,
  getApplySettings: getSyncSettings,
  async expand(application, context) {
    const sources = listSources(application).map((source) =>
      captureFailure(source, () => renderSource(source, application, context)),
    );
    const result = mergeRenderResults(removeOverriddenResources(await Promise.all(sources), application));
    const resources = result.resources.filter(isSynced);
    const marked = markUnsupportedFields({ ...result, resources }, application, APPLICATION_COVERAGE);
    return mergeRenderResults([{ resources: listManagedNamespace(application, resources) }, marked]);
  },
};
