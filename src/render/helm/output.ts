/** Parses the output of `helm template`, and adapts it to the tool that consumes it. */

import { groupDuplicateKeys } from '../../core/manifest/read.ts';
import { selectObjects, type TemplateOrigin } from '../../core/resource/origin.ts';
import type { Resource } from '../../core/resource/resource.ts';
import { readDocuments } from '../../core/yaml/documents.ts';
import { type Input, readInput } from '../../load/input.ts';
import { createResourceFinding, type RenderResult } from '../result.ts';
import type { PreparedChart } from './prepared-chart.ts';
import type { ValuesLayer } from './values.ts';

export interface ReleaseIdentity {
  namespace?: string;
  /** In ascending order of precedence. */
  values: ValuesLayer[];
  /** What requests the release: its name in reports, its field, and the file that has that field. */
  owner: Pick<Resource, 'file' | 'filePath'> & { name: string; field: TemplateOrigin['release'] };
}

/** Returns the resources in the `output` of one template. Throws a `SchemacatError` if it is not valid YAML. */
export function parseOutput(output: Input, chart: PreparedChart, release: ReleaseIdentity): Resource[] {
  const { name: templateName } = output;
  const { file, valuesPath, defaultValues } = chart.findTemplate(templateName);
  const template = file?.directory.readFile(file.path);
  const location =
    file && template && !chart.isExtracted ? { file: template.name, filePath: file.path } : release.owner;
  const documents = readDocuments(readInput(output).text, `the output of ${templateName}`, { findDuplicateKeys: true });
  return [...documents].flatMap((document) => {
    const origin: TemplateOrigin = {
      type: 'template',
      output: document.value,
      templateName,
      template,
      valuesPath,
      defaultValues,
      values: release.values,
      release: release.owner.field,
    };
    const objects = selectObjects({ value: document.value, origin, originPath: [] });
    const duplicateKeys = document.hasDuplicateKeys
      ? groupDuplicateKeys(
          document,
          objects.map(({ originPath }) => ({ path: originPath })),
        )
      : [];
    return objects.map((object, index) => ({
      ...object,
      file: location.file,
      filePath: location.filePath,
      defaultNamespace: release.namespace,
      duplicateKeys: duplicateKeys[index]?.map(({ path }) => ({ path })),
    }));
  });
}

/** Returns `result` with only the resources for which `isDeployed` holds. A template with none left is not an input. */
export function filterResources(result: RenderResult, isDeployed: (resource: Resource) => boolean): RenderResult {
  const listFiles = (resources: Resource[]): Set<string> => new Set(resources.map(({ filePath }) => filePath));
  const resources = result.resources.filter(isDeployed);
  const unusedFiles = listFiles(result.resources).difference(listFiles(resources));
  return { ...result, resources, inputFiles: result.inputFiles.filter((path) => !unusedFiles.has(path)) };
}

/** Helm accepts a duplicate key, but kustomize's parser does not. `consumer` is what uses that parser on `result`. */
export function reportDuplicateKeys(result: RenderResult, consumer: string): RenderResult {
  const message = `duplicate key, which ${consumer} rejects`;
  const findings = result.resources.flatMap((resource) =>
    (resource.duplicateKeys ?? []).map(({ path }) =>
      createResourceFinding(resource, { path, code: 'duplicate', message }),
    ),
  );
  const resources = result.resources.map(({ duplicateKeys, ...resource }) => resource);
  return { ...result, resources, findings: [...result.findings, ...findings] };
}
