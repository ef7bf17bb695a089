/** Where and how Flux applies the output of a Kustomization or a HelmRelease. */

import { asObject, getField, getString } from '../../core/json.ts';
import type { ApplySettings } from '../../core/resource/apply-settings.ts';
import { getNamespace, type Resource } from '../../core/resource/resource.ts';

/** Names the remote cluster of `spec.kubeConfig` by the object that has its credentials, such as `fleet/prod`. */
export function getFluxDestination(deployer: Resource): string | undefined {
  const getSetting = (key: string): string | undefined => getString(deployer.value, `spec.kubeConfig.${key}`);
  const name = getSetting('secretRef.name') ?? getSetting('configMapRef.name');
  return name && [getNamespace(deployer), name, getSetting('secretRef.key')].filter(Boolean).join('/');
}

export const getReleaseNamespace = (release: Resource): string | undefined =>
  getString(release.value, 'spec.targetNamespace') || getNamespace(release);

/** Returns undefined for an object that kustomize-controller does not apply. */
export function getKustomizationApplySettings({ value }: Resource, deployer: Resource): ApplySettings | undefined {
  const hasSetting = (name: string, setting: string): boolean =>
    ['annotations', 'labels'].some((field) => {
      const text = asObject(getField(value, `metadata.${field}`))[`kustomize.toolkit.fluxcd.io/${name}`];
      return String(text).toLowerCase() === setting;
    });
  if (hasSetting('ssa', 'ignore') || hasSetting('reconcile', 'disabled')) return undefined;
  const isForced = getField(deployer.value, 'spec.force') === true || hasSetting('force', 'enabled');
  return { deployer: 'Flux', method: 'server-side', isCreateOnly: isForced || hasSetting('ssa', 'ifnotpresent') };
}

/** By default, an upgrade keeps the method of the install. */
export function getInstallMethod({ value }: Resource): ApplySettings['method'] {
  const isServerSide =
    getField(value, 'spec.install.serverSideApply') !== false ||
    getField(value, 'spec.upgrade.serverSideApply') === 'enabled';
  return isServerSide ? 'server-side' : 'create';
}
