/** How `helm install` and `helm upgrade` send the objects of a release. */

import { getString } from '../../core/json.ts';
import { type ApplySettings, listAnnotationItems } from '../../core/resource/apply-settings.ts';
import { getDefinedKind, getGroupKind, type Resource } from '../../core/resource/resource.ts';

export const HOOK_ANNOTATION = 'helm.sh/hook';

export const listHooks = ({ value }: Resource): string[] =>
  listAnnotationItems(value, HOOK_ANNOTATION).map((hook) => hook.toLowerCase());

/** `test-success` is the name that Helm 2 used. */
export const isTestHook = (hook: string): boolean => hook === 'test' || hook === 'test-success';

/** Returns true if `resource` comes from the `crds/` of a chart or a subchart, which Helm installs before it renders. */
export const isFromCrdDirectory = ({ origin }: Resource): boolean =>
  origin.type === 'template' && /^(crds$|[^/]+\/(charts\/[^/]+\/)*crds\/)/.test(origin.templateName);

/**
 * Sets `apply` on the resources of one release. Helm resolves the kinds of all ordinary objects first. Then it creates
 * the pre-install hooks, those objects, and the later hooks.
 */
export function addHelmApplySettings(resources: Resource[], method: ApplySettings['method']): Resource[] {
  const crdsByKind = Map.groupBy(resources, ({ value }) => getDefinedKind(value));
  return resources.map((resource) => {
    const hooks = listHooks(resource);
    const isCrdLate = (crd: Resource): boolean =>
      !isFromCrdDirectory(crd) &&
      (hooks.length === 0 || (hooks.includes('pre-install') && listHooks(crd).length === 0));
    const crds = crdsByKind.get(getGroupKind(resource.value));
    const lateCrd = crds?.every(isCrdLate) ? getString(crds[0]?.value, 'metadata.name') : undefined;
    return { ...resource, apply: { deployer: 'Helm', method, isCreateOnly: hooks.length > 0, lateCrd } };
  });
}
