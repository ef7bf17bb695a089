/** Expands a Flux HelmRelease, as helm-controller installs it. */

import { isCrd } from '../../core/definition/crd.ts';
import { asList, asObject, getField, getString, type JsonObject } from '../../core/json.ts';
import { selectField } from '../../core/resource/origin.ts';
import { describeObject, type Resource } from '../../core/resource/resource.ts';
import { replaceCiphertext } from '../../core/resource/sops.ts';
import { computeSha256 } from '../../io/hash.ts';
import type { Expander, ExpansionContext } from '../expander.ts';
import { isFromCrdDirectory, isTestHook, listHooks } from '../helm/install.ts';
import { filterResources } from '../helm/output.ts';
import { renderRelease } from '../helm/release.ts';
import { mergeRenderResults, type RenderResult } from '../result.ts';
import { markUnsupportedFluxFields } from './field-coverage.ts';
import { resolveChart } from './helm-chart.ts';
import { collectValues } from './helm-values.ts';
import { applyPostRenderers } from './post-renderers.ts';
import { markMissingCopies } from './sources.ts';
import { getFluxDestination, getInstallMethod, getReleaseNamespace } from './target.ts';

/** Helm accepts at most 53 characters, so Flux shortens a longer name. */
function getReleaseName({ metadata, spec }: JsonObject): string {
  const name =
    getString(spec, 'releaseName') ??
    [getString(spec, 'targetNamespace'), getString(metadata, 'name')].filter(Boolean).join('-');
  return name.length <= 53 ? name : `${name.slice(0, 40)}-${computeSha256(name).slice(0, 12)}`;
}

/** By default, an install creates the CRDs of a chart and an upgrade skips them. */
function shouldApplyCrds({ spec }: JsonObject): boolean {
  return getString(spec, 'install.crds') !== 'Skip' || (getString(spec, 'upgrade.crds') ?? 'Skip') !== 'Skip';
}

/** If some filters do not have `exclude`, only the tests that they name run. */
function shouldRunTest({ spec }: JsonObject, name: string | undefined): boolean {
  const filters = asList(getField(spec, 'test.filters')).map(asObject);
  const { excluded = [], included } = Object.groupBy(filters, ({ exclude }) => (exclude ? 'excluded' : 'included'));
  const isNamed = (filter: JsonObject): boolean => filter.name === name;
  return getField(spec, 'test.enable') === true && !excluded.some(isNamed) && (included?.some(isNamed) ?? true);
}

/** Returns false for a hook that no action of `release` runs. */
function isCreated(resource: Resource, release: JsonObject): boolean {
  const hooks = listHooks(resource);
  const shouldRunHook = (hook: string): boolean => {
    if (isTestHook(hook)) return shouldRunTest(release, getString(resource.value, 'metadata.name'));
    const action = hook.replace(/^(pre|post)-/, '').replace('delete', 'uninstall');
    return getField(release, `spec.${action}.disableHooks`) !== true;
  };
  return hooks.length === 0 || hooks.some(shouldRunHook);
}

async function expandHelmRelease(deployer: Resource, context: ExpansionContext): Promise<RenderResult> {
  const release = { ...deployer, value: asObject(replaceCiphertext(deployer.value)) };
  const { value, file, filePath } = release;
  const { objects, artifact, sourcePath, ...chart } = await resolveChart(release, context);
  const { layers, flags, secrets, partial, failures } = collectValues(release, context);
  const output = await renderRelease(
    {
      ...chart,
      values: layers,
      flags,
      secrets,
      substitutedSecrets: [release, ...objects].flatMap((object) => object?.secrets ?? []),
      partial: [...(release.partial ?? []), ...partial],
      apiVersions: context.listApiVersions(),
      skipsCrds: !shouldApplyCrds(value),
      installMethod: getInstallMethod(release),
      skipsSchemaValidation: getField(value, 'spec.install.disableSchemaValidation') === true,
      releaseName: getReleaseName(value),
      namespace: getReleaseNamespace(release),
      owner: { name: describeObject(value), field: selectField(release, 'spec'), file, filePath },
    },
    context,
  );
  const rendered = sourcePath ? markMissingCopies(output, sourcePath) : output;
  // Missing values matter only to a chart that was rendered.
  if (rendered.resources.length === 0 && rendered.failures.length > 0) return rendered;
  // Flux ignores any other kind in `crds/`.
  const result = filterResources(await applyPostRenderers(rendered, release, context), (resource) =>
    isFromCrdDirectory(resource) ? shouldApplyCrds(value) && isCrd(resource.value) : isCreated(resource, value),
  );
  const dependencies = [...(artifact?.ignoreFiles ?? [])];
  return markUnsupportedFluxFields(mergeRenderResults([result, { failures, dependencies }]), [release, ...objects]);
}

export const helmReleaseExpander: Expander = {
  group: 'helm.toolkit.fluxcd.io',
  kind: 'HelmRelease',
  readsApiVersions: true,
  getTarget: (release) => ({
    destination: getFluxDestination(release),
    defaultNamespace: getReleaseNamespace(release),
  }),
  expand: expandHelmRelease,
};
