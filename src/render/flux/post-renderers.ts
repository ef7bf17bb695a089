/** What helm-controller does to the output of a chart's templates, before Helm applies it. */

import { dirname } from 'node:path';
import { getString } from '../../core/json.ts';
import { deriveValue, selectField, selectItems } from '../../core/resource/origin.ts';
import type { Resource } from '../../core/resource/resource.ts';
import type { ExpansionContext } from '../expander.ts';
import { isFromCrdDirectory, listHooks } from '../helm/install.ts';
import { reportDuplicateKeys } from '../helm/output.ts';
import { applyOverrides, selectOverrides } from '../kustomize/overrides.ts';
import { createRenderResult, mergeRenderResults, type RenderResult } from '../result.ts';
import { addCommonMetadata } from './common-metadata.ts';
import { isFeatureEnabled } from './feature-gates.ts';

/** Each post-renderer is a kustomize build of the previous output. Flux always adds one of its own, for its labels. */
async function runPostRenderers(
  resources: Resource[],
  release: Resource,
  context: ExpansionContext,
): Promise<RenderResult> {
  let result = reportDuplicateKeys(createRenderResult({ resources }), "Flux's post-renderer");
  for (const postRenderer of selectItems(release, 'spec', 'postRenderers')) {
    if (result.resources.length === 0) break;
    const settings = selectField(postRenderer, 'kustomize');
    const base = { ...deriveValue({}, settings), path: dirname(release.filePath) };
    const kustomization = applyOverrides(base, selectOverrides(settings, ['patches', 'images']));
    const built = await context.kustomize.build(context.repository, kustomization, result.resources);
    result = mergeRenderResults([{ ...result, resources: [] }, built]);
  }
  return { ...result, resources: result.resources.map((resource) => addCommonMetadata(resource, release)) };
}

/** A chart's `crds/` is never post-rendered. `postRenderStrategy` says whether its hooks are, and with the rest or not. */
export async function applyPostRenderers(
  rendered: RenderResult,
  release: Resource,
  context: ExpansionContext,
): Promise<RenderResult> {
  const getStream = (resource: Resource): 'unchanged' | 'hooks' | 'main' => {
    if (isFromCrdDirectory(resource)) return 'unchanged';
    if (listHooks(resource).length === 0) return 'main';
    const strategy = getString(release.value, 'spec.postRenderStrategy');
    if (strategy === 'separate') return 'hooks';
    const skipsHooks = strategy ? strategy === 'nohooks' : isFeatureEnabled('UseHelm3Defaults', context);
    return skipsHooks ? 'unchanged' : 'main';
  };
  const { unchanged = [], hooks = [], main = [] } = Object.groupBy(rendered.resources, getStream);
  const outputs = await Promise.all([main, hooks].map((resources) => runPostRenderers(resources, release, context)));
  return mergeRenderResults([{ ...rendered, resources: unchanged }, ...outputs]);
}
