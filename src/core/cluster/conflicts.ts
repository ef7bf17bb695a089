/** Finds the objects that one cluster gets twice. */

import { asObject, getField, toCanonicalJson } from '../json.ts';
import { locateField } from '../resource/locate.ts';
import { hasPlaceholder } from '../resource/placeholders.ts';
import { getResourceId, type Resource } from '../resource/resource.ts';
import type { ClusterFinding } from './cluster.ts';

/** Returns true if the deployer leaves an existing object as it is, merges into it, or creates it anew as a hook. */
function canShareObject({ value, origin }: Resource): boolean {
  const metadata = {
    ...asObject(getField(value, 'metadata.labels')),
    ...asObject(getField(value, 'metadata.annotations')),
  };
  const isHook = 'helm.sh/hook' in metadata || 'argocd.argoproj.io/hook' in metadata;
  const isChartCrd =
    origin.type === 'template' &&
    /(^|\/)crds\//.test(origin.templateName) &&
    !origin.templateName.includes('/templates/');
  return (
    isHook || isChartCrd || /^(merge|ifnotpresent|ignore)$/i.test(String(metadata['kustomize.toolkit.fluxcd.io/ssa']))
  );
}

function serializeContent({ value }: Resource): string {
  const { namespace, ...metadata } = asObject(value.metadata);
  return toCanonicalJson({ ...value, metadata });
}

/** Reports each occurrence after the first, since deployers overwrite each other's copy. */
export function findConflicts(resources: readonly Resource[]): ClusterFinding[] {
  const groups = Map.groupBy(
    resources.filter((resource) => !canShareObject(resource)),
    getResourceId,
  );
  return [...groups].flatMap(([id, [first, ...repeats]]) => {
    if (!id || !first || repeats.length === 0 || hasPlaceholder(id)) return [];
    const { file, line } = locateField(first);
    return repeats.map((resource): ClusterFinding => {
      const isEqual = serializeContent(resource) === serializeContent(first);
      const isUncertain = first.partial?.some(({ scope }) => scope !== 'placeholders') ?? false;
      const message = `the cluster also gets this object from ${file}:${line}, with ${isEqual ? 'the same' : 'different'} content`;
      return { resource, path: ['metadata', 'name'], code: 'conflict', message, isWarning: isEqual || isUncertain };
    });
  });
}
