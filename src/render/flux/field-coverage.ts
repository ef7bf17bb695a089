/** How rendering treats each field of Flux's kinds. An integration test compares these lists with their CRDs. */

import { getOwnProperty } from '../../core/json.ts';
import type { Resource } from '../../core/resource/resource.ts';
import { type FieldCoverage, markUnsupportedFields, splitFieldPaths } from '../field-coverage.ts';
import type { RenderResult } from '../result.ts';

function defineCoverage(honored: string, irrelevant: string, unsupported = ''): FieldCoverage {
  return {
    honored: splitFieldPaths(honored),
    irrelevant: splitFieldPaths(irrelevant),
    unsupported: splitFieldPaths(unsupported).filter(Boolean),
  };
}

const addPrefix = (prefix: string, paths: string): string => paths.replace(/\S+/g, `${prefix}.$&`);

/** When a source is downloaded, with which credentials, and whether its signature is verified. */
const SOURCE_ACCESS = `interval timeout suspend provider secretRef certSecretRef proxySecretRef serviceAccountName verify
  accessFrom`;

/** When and as whom the objects are applied, and what happens afterwards. */
const RECONCILIATION = 'interval timeout suspend dependsOn serviceAccountName healthCheckExprs';

const HELM_CHART = 'chart version sourceRef valuesFiles ignoreMissingValuesFiles reconcileStrategy';
const OCI_REPOSITORY = 'url insecure ignore ref.tag ref.semver';
const OCI_UNSUPPORTED = 'ref.digest ref.semverFilter';

/** An unknown field is a finding with or without `disableOpenAPIValidation`. */
const RELEASE_ACTION = `timeout remediation strategy disableWait disableWaitForJobs disableTakeOwnership
  disableOpenAPIValidation`;

export const FLUX_FIELD_COVERAGE: Record<string, FieldCoverage> = {
  Kustomization: defineCoverage(
    `sourceRef path targetNamespace namePrefix nameSuffix patches images components ignoreMissingComponents decryption
    postBuild.substitute postBuild.substituteFrom postBuild.substituteStrategy commonMetadata kubeConfig force`,
    `${RECONCILIATION} retryInterval prune deletionPolicy wait healthChecks ignore validation`,
    'buildMetadata',
  ),
  HelmRelease: defineCoverage(
    `chartRef chart.kind ${addPrefix('chart.spec', `${HELM_CHART} ${OCI_REPOSITORY}`)} releaseName targetNamespace values
    ${addPrefix('valuesFrom', 'kind name valuesKey targetPath literal optional')} commonMetadata kubeConfig
    postRenderers.kustomize.patches postRenderers.kustomize.images postRenderStrategy test.enable test.filters
    ${addPrefix('install', 'crds disableHooks disableSchemaValidation serverSideApply createNamespace')}
    ${addPrefix('upgrade', 'crds disableHooks serverSideApply force')} rollback.disableHooks uninstall.disableHooks`,
    // helm-controller does not read `install.skipCRDs`. The chart's schema is applied as on the first install.
    `${RECONCILIATION} storageNamespace maxHistory persistentClient driftDetection waitStrategy chart.metadata
    ${addPrefix('chart.spec', `${SOURCE_ACCESS} layerSelector`)} test.timeout test.ignoreFailures
    ${addPrefix('install', `${RELEASE_ACTION} replace skipCRDs`)}
    ${addPrefix('upgrade', `${RELEASE_ACTION} cleanupOnFail chartNameChangeStrategy disableSchemaValidation`)}
    ${addPrefix('rollback', 'timeout disableWait disableWaitForJobs cleanupOnFail force recreate serverSideApply')}
    ${addPrefix('uninstall', 'timeout disableWait keepHistory deletionPropagation')}`,
    `${addPrefix('chart.spec', OCI_UNSUPPORTED)} upgrade.preserveValues`,
  ),
  HelmChart: defineCoverage(HELM_CHART, SOURCE_ACCESS),
  HelmRepository: defineCoverage('url type insecure', `${SOURCE_ACCESS} passCredentials`),
  OCIRepository: defineCoverage(OCI_REPOSITORY, `${SOURCE_ACCESS} layerSelector`, OCI_UNSUPPORTED),
  GitRepository: defineCoverage(
    'url ref ignore sparseCheckout recurseSubmodules include',
    `${SOURCE_ACCESS} gitImplementation`,
  ),
  Bucket: defineCoverage('ignore prefix', `${SOURCE_ACCESS} bucketName endpoint region insecure sts`),
};

/** Applies `markUnsupportedFields` for each of `objects`: a deployer resource, and the sources that it read. */
export function markUnsupportedFluxFields(result: RenderResult, objects: (Resource | undefined)[]): RenderResult {
  return objects.reduce((marked, object) => {
    const coverage = object && getOwnProperty(FLUX_FIELD_COVERAGE, String(object.value.kind));
    return coverage ? markUnsupportedFields(marked, object, coverage) : marked;
  }, result);
}
