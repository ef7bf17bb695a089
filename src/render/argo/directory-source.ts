/** Reads the plain manifests and the Jsonnet of a directory source. */

import { awaitAllSettled } from '../../core/collections.ts';
import { asList, asObject, getString, type Json } from '../../core/json.ts';
import { hasManifestKey } from '../../core/manifest/other-tools.ts';
import { readResources } from '../../core/manifest/read.ts';
import { type LocatedValue, parseSourceFile, type SourceFile, selectField } from '../../core/resource/origin.ts';
import { walkFiles } from '../../io/files.ts';
import { type ConfinedDirectory, type ConfinedPath, isDirectory } from '../directory.ts';
import { createFailure, toRenderFailure } from '../errors.ts';
import { captureFailure, mergeRenderResults, type RenderResult } from '../result.ts';
import type { Substitute } from './build-environment.ts';
import { createArgoGlobMatcher } from './glob.ts';
import { renderJsonnet } from './jsonnet.ts';
import type { SourceContext } from './source.ts';

const SKIP_MARKER = '+argocd:skip-file-rendering';
const KUSTOMIZE_GROUP = 'kustomize.config.k8s.io/';

function listEntries({ directory, path }: ConfinedPath, settings: Json): string[] {
  const { recurse, include, exclude, disableExtensionFilter } = asObject(settings);
  const isIncluded = createArgoGlobMatcher(String(include || '*'));
  const isExcluded = createArgoGlobMatcher(String(exclude || ''));
  const shouldFollowLink = (entry: string): boolean => {
    const target = directory.findPath(path, entry);
    return target !== undefined && !isDirectory(target);
  };
  return walkFiles(path, { shouldEnter: () => recurse === true, shouldFollowLink }).filter(
    (entry) =>
      (disableExtensionFilter || /\.(ya?ml|json|jsonnet)$/.test(entry)) && isIncluded(entry) && !isExcluded(entry),
  );
}

/** Returns why Argo CD fails on `file`, which has no manifest. It ignores most such files. */
function findRejectionReason(file: SourceFile): string | undefined {
  const documents = parseSourceFile(file).map(({ value }) => value);
  if (
    documents.some((value) => getString(value, 'kind') && getString(value, 'apiVersion')?.startsWith(KUSTOMIZE_GROUP))
  )
    return 'is sent to the cluster as a manifest, because the source is a plain directory';
  const resemblesManifest = ['apiVersion:', 'kind:', 'metadata:'].every((key) => file.text.includes(key));
  return resemblesManifest && documents.some((value) => value !== null && !getString(value, 'kind'))
    ? 'has the keys of a manifest, but not at its top level'
    : undefined;
}

function readManifests(directory: ConfinedDirectory, filePath: string, settings: LocatedValue): Partial<RenderResult> {
  const file = directory.readFile(filePath);
  try {
    // Argo CD does not search for objects inside another value, such as the values of a chart.
    const resources = [...readResources(file, filePath, true)].filter(
      ({ originPath: [step] }) => step === undefined || step === 'items',
    );
    const reason = resources.length > 0 ? undefined : findRejectionReason(file);
    const remedy = "add it to the source's directory.exclude, or move it";
    return {
      resources,
      failures: reason ? [createFailure('invalid', `${file.name} ${reason}`, settings, remedy)] : [],
      inputFiles: resources.length > 0 ? [filePath] : [],
    };
  } catch (error) {
    // Argo CD ignores a YAML file that does not parse, unless it resembles a manifest.
    if (!hasManifestKey(file.text) && !filePath.endsWith('.json')) return {};
    return { inputFiles: [filePath], failures: [toRenderFailure(directory.relocateError(error), settings)] };
  }
}

function substituteVariables(jsonnet: LocatedValue, substitute: Substitute): LocatedValue {
  const settings = asObject(jsonnet.value);
  const [extVars, tlas] = [settings.extVars, settings.tlas].map((variables) =>
    asList(variables)
      .map(asObject)
      .map((variable) => ({ ...variable, value: substitute(String(variable.value ?? '')) })),
  );
  return { ...jsonnet, value: { ...settings, extVars, tlas } };
}

export async function readDirectorySource(location: ConfinedPath, context: SourceContext): Promise<RenderResult> {
  const { directory, path } = location;
  const settings = selectField(context.source, 'directory');
  const jsonnet = substituteVariables(selectField(settings, 'jsonnet'), context.substitute);
  const readEntry = async (entry: string): Promise<Partial<RenderResult>> => {
    const filePath = directory.requirePath(path, entry);
    if (directory.readFile(filePath).text.includes(SKIP_MARKER)) return { inputFiles: [filePath] };
    return entry.endsWith('.jsonnet')
      ? captureFailure(settings, () => renderJsonnet(location, entry, jsonnet, context.expansion))
      : readManifests(directory, filePath, settings);
  };
  return mergeRenderResults(await awaitAllSettled(listEntries(location, settings.value).map(readEntry)));
}
