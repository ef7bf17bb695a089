/** The feature gates of Flux's controllers that affect what they deploy. */

import { getField, getString, type Json } from '../../core/json.ts';
import { listScalars } from '../../core/resource/secrets.ts';
import type { ObjectFinder } from '../expander.ts';

/** `isEnabledByDefault` takes the minor version of the controller, whose major version is 1. */
const FEATURE_GATES = {
  StrictPostBuildSubstitutions: {
    controller: 'kustomize-controller',
    isEnabledByDefault: (minor: number) => minor >= 9,
  },
  UseHelm3Defaults: { controller: 'helm-controller', isEnabledByDefault: (minor: number) => minor < 5 },
  DisableChartDigestTracking: { controller: 'helm-controller', isEnabledByDefault: () => false },
};

/** The minor version of each controller, less that of the Flux 2 distribution that has it. */
const VERSION_OFFSETS: Record<string, number> = { 'kustomize-controller': 0, 'helm-controller': -3 };

/** Returns the settings of `controller` in its Deployment or in the FluxInstance, and its minor version. */
function findController(controller: string, finder: ObjectFinder): { settings: Json | undefined; minor: number } {
  const deployment = finder.findObject({ kind: 'Deployment', name: controller, namespace: undefined })?.value;
  if (deployment) {
    const settings = getField(deployment, 'spec.template.spec.containers');
    const [, major, minor = Infinity] = /-controller:v?(\d+)\.(\d+)/.exec(JSON.stringify(settings)) ?? [];
    return { settings, minor: major === '0' ? 0 : Number(minor) };
  }
  const instance = finder.findObject({ kind: 'FluxInstance', name: 'flux', namespace: undefined })?.value;
  const [, minor = Infinity] = /^[~v]?2\.(\d+)/.exec(getString(instance, 'spec.distribution.version') ?? '') ?? [];
  return { settings: getField(instance, 'spec.kustomize'), minor: Number(minor) + (VERSION_OFFSETS[controller] ?? 0) };
}

/** If the repository does not install the controller, the gate has its default in the latest release. */
export function isFeatureEnabled(gate: keyof typeof FEATURE_GATES, finder: ObjectFinder): boolean {
  const { controller, isEnabledByDefault } = FEATURE_GATES[gate];
  const { settings, minor } = findController(controller, finder);
  const flags = listScalars(settings).join('\n');
  const value = [...flags.matchAll(new RegExp(`\\b${gate}=(\\w+)`, 'g'))].at(-1)?.[1];
  return value ? /^(true|t|1)$/i.test(value) : isEnabledByDefault(minor);
}
