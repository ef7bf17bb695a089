import { type FieldCoverage, splitFieldPaths } from '../field-coverage.ts';

const SOURCE_PATHS = ['source', 'sources', 'sourceHydrator.drySource'];

const addPrefix = (prefix: string, names: string): string[] =>
  splitFieldPaths(names).map((name) => `${prefix}.${name}`);

const listSourceFields = (...names: string[][]): string[] =>
  SOURCE_PATHS.flatMap((source) => names.flat().map((name) => `${source}.${name}`));

export const APPLICATION_COVERAGE: FieldCoverage = {
  honored: [
    ...addPrefix('destination', 'name namespace server'),
    ...splitFieldPaths('project ignoreDifferences syncPolicy.syncOptions syncPolicy.managedNamespaceMetadata'),
    ...listSourceFields(
      // A plugin has a problem of its own.
      splitFieldPaths('repoURL path targetRevision chart ref plugin'),
      addPrefix(
        'directory',
        'recurse include exclude disableExtensionFilter jsonnet.extVars jsonnet.tlas jsonnet.libs',
      ),
      addPrefix(
        'helm',
        `releaseName namespace valueFiles ignoreMissingValueFiles values valuesObject parameters fileParameters
        kubeVersion apiVersions skipCrds skipTests skipSchemaValidation`,
      ),
      addPrefix(
        'kustomize',
        `namespace namePrefix nameSuffix images replicas patches components ignoreMissingComponents commonLabels
        forceCommonLabels labelWithoutSelector labelIncludeTemplates commonAnnotations forceCommonAnnotations
        commonAnnotationsEnvsubst`,
      ),
    ),
  ],
  irrelevant: [
    ...splitFieldPaths('info revisionHistoryLimit sourceHydrator.hydrateTo sourceHydrator.syncSource'),
    ...addPrefix('syncPolicy', 'automated manualDefaults retry'),
    ...listSourceFields(splitFieldPaths('name helm.passCredentials helm.version')),
  ],
  unsupported: listSourceFields(['tagPrefix'], addPrefix('kustomize', 'version kubeVersion apiVersions')),
};
