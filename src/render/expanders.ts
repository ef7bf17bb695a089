/** The table of deployer kinds. */

import { selectField } from '../core/resource/origin.ts';
import type { Resource } from '../core/resource/resource.ts';
import { applicationExpander } from './argo/application.ts';
import { applicationSetExpander } from './argo/application-set/expander.ts';
import { createFailure } from './errors.ts';
import type { Expander } from './expander.ts';
import { helmReleaseExpander } from './flux/helm-release.ts';
import { fluxInstanceExpander } from './flux/instance.ts';
import { kustomizationExpander } from './flux/kustomization.ts';
import { resourceSetExpander } from './flux/resource-set/expander.ts';
import { createRenderResult } from './result.ts';

/** For a kind that deploys other objects, and that schemacat cannot expand. */
function createUncheckedExpander(group: string, kind: string): Expander {
  const message = `the objects that this ${kind} deploys are not rendered`;
  const remedy = 'render them with its own tool, and pass the output to `schemacat validate -`';
  return {
    group,
    kind,
    expand: async (deployer) =>
      createRenderResult({ failures: [createFailure('not-expanded', message, selectField(deployer, 'kind'), remedy)] }),
  };
}

/** `DEPLOYER_PATTERN` in discovery/classify.ts must match the `apiVersion` of each. */
export const EXPANDERS: readonly Expander[] = [
  kustomizationExpander,
  helmReleaseExpander,
  applicationExpander,
  applicationSetExpander,
  resourceSetExpander,
  fluxInstanceExpander,
  createUncheckedExpander('helm.cattle.io', 'HelmChart'),
  createUncheckedExpander('fleet.cattle.io', 'GitRepo'),
  createUncheckedExpander('kappctrl.k14s.io', 'App'),
  createUncheckedExpander('packaging.carvel.dev', 'PackageInstall'),
];

export function findExpander({ value: { apiVersion, kind } }: Resource): Expander | undefined {
  return EXPANDERS.find((expander) => expander.kind === kind && String(apiVersion).startsWith(`${expander.group}/`));
}
