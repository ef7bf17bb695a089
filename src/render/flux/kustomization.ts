/** Expands a Flux Kustomization, as kustomize-controller builds it. */

import { isAbsolute } from 'node:path';
import { getField } from '../../core/json.ts';
import { type LocatedValue, selectField, selectItems } from '../../core/resource/origin.ts';
import type { Resource } from '../../core/resource/resource.ts';
import type { ConfinedPath } from '../directory.ts';
import { createFailure, RenderError } from '../errors.ts';
import { type Expander, type ExpansionContext, type ObjectReference, parseReference } from '../expander.ts';
import { applyOverrides, selectOverrides } from '../kustomize/overrides.ts';
import { isRemoteEntry } from '../kustomize/remote-base.ts';
import { resolveRepositoryPath } from '../repository-path.ts';
import { mergeRenderResults, type RenderResult } from '../result.ts';
import { Artifact } from './artifact.ts';
import { addCommonMetadata } from './common-metadata.ts';
import { applyDecryption } from './decryption.ts';
import { markUnsupportedFluxFields } from './field-coverage.ts';
import { loadKustomization } from './kustomization-file.ts';
import { applyPostBuild, listVariableSources } from './post-build.ts';
import { getSourcePath, markMissingCopies, type SourcePath } from './sources.ts';
import { getFluxDestination, getKustomizationApplySettings } from './target.ts';

const getSourceReference = ({ value }: Resource): ObjectReference =>
  parseReference(getField(value, 'spec.sourceRef'), value);

const getPath = (deployer: Resource, context: ExpansionContext): SourcePath =>
  getSourcePath(getSourceReference(deployer), selectField(deployer, 'spec', 'path'), context);

function selectComponents(spec: LocatedValue, { directory, path }: ConfinedPath): LocatedValue {
  const items = selectItems(spec, 'components');
  const field = items.find(({ value }) => isAbsolute(String(value)) || isRemoteEntry(String(value)));
  if (field) throw new RenderError('invalid', 'a component must be a relative path in the source', { field });
  const components = selectField(spec, 'components');
  if (!getField(spec.value, 'ignoreMissingComponents')) return components;
  const existing = items.filter(({ value }) => directory.findPath(path, String(value)));
  const edits = existing.map((source, index) => ({ path: [index], source }));
  return {
    value: existing.map(({ value }) => value),
    origin: { type: 'edited', base: components, edits },
    originPath: [],
  };
}

async function buildKustomization(
  deployer: Resource,
  sourcePath: SourcePath,
  context: ExpansionContext,
): Promise<RenderResult> {
  const location = await resolveRepositoryPath(sourcePath, deployer, context);
  const artifact = new Artifact(location, sourcePath.path, sourcePath.source);
  const spec = selectField(deployer, 'spec');
  const kustomization = applyOverrides(loadKustomization(artifact, location.path, sourcePath.field), {
    ...selectOverrides(spec, ['namePrefix', 'nameSuffix', 'patches', 'images']),
    namespace: selectField(spec, 'targetNamespace'),
    components: selectComponents(spec, location),
  });
  const { chartFields, ...built } = await context.kustomize.build(location.directory, kustomization);
  const failures = chartFields.map((field) =>
    createFailure('invalid', 'Flux runs kustomize without Helm, so this fails the build', field, 'use a HelmRelease'),
  );
  const exclusion = built.inputFiles
    .values()
    .map((path) => artifact.describeExclusion(path))
    .find(Boolean);
  if (exclusion) failures.push(createFailure('invalid', `the build fails, because ${exclusion}`, sourcePath.field));
  return mergeRenderResults([built, { failures, dependencies: [...artifact.ignoreFiles] }]);
}

async function expandKustomization(deployer: Resource, context: ExpansionContext): Promise<RenderResult> {
  const sourcePath = getPath(deployer, context);
  const built = markMissingCopies(await buildKustomization(deployer, sourcePath, context), sourcePath);
  const result = applyPostBuild(applyDecryption(built, deployer), deployer, context);
  const resources = result.resources.map((resource) => addCommonMetadata(resource, deployer));
  // Whichever version of an OCIRepository is deployed, this repository is taken for its content.
  const source = sourcePath.source?.value.kind === 'OCIRepository' ? undefined : sourcePath.source;
  return markUnsupportedFluxFields({ ...result, resources }, [deployer, source]);
}

export const kustomizationExpander: Expander = {
  group: 'kustomize.toolkit.fluxcd.io',
  kind: 'Kustomization',
  listReferences: (deployer) => [getSourceReference(deployer), ...listVariableSources(deployer)],
  listPaths: (deployer, context) => [getPath(deployer, context)],
  getTarget: (deployer) => ({ destination: getFluxDestination(deployer) }),
  getApplySettings: getKustomizationApplySettings,
  expand: expandKustomization,
};
