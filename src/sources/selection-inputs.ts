/** Converts the selection of a `path` or `git` source to inputs, rendering its charts and kustomizations. */

import { statSync } from 'node:fs';
import { join } from 'node:path';
import { DEFINING_KIND_PATTERN } from '../core/definition/objects.ts';
import { LIMITS } from '../core/limits.ts';
import { SchemacatError, toProblem } from '../core/problem.ts';
import type { Resource } from '../core/resource/resource.ts';
import { isPlaceholderFile } from '../core/yaml/placeholder-files.ts';
import { readFile } from '../io/files.ts';
import type { Input } from '../load/input.ts';
import { ConfinedDirectory } from '../render/directory.ts';
import { isUnchecked, type RenderFailure, toRenderProblem } from '../render/errors.ts';
import { renderChart } from '../render/helm/cli.ts';
import { copyChart, listChartContents } from '../render/helm/local-chart.ts';
import { KustomizeBuilder } from '../render/kustomize/builder.ts';
import { readKustomization } from '../render/kustomize/kustomization.ts';
import { createRenderResult } from '../render/result.ts';
import type { PathSelection } from './path-selection.ts';
import type { CrawlContext, DirectorySettings, FetchResult } from './source.ts';

export const openSourceDirectory = (root: string): ConfinedDirectory =>
  new ConfinedDirectory(root, { label: 'the source' });

function throwFirstFailure([failure]: RenderFailure[]): void {
  if (!failure) return;
  const remedy = isUnchecked(failure)
    ? 'it is not inside the source, so add it as a source of its own'
    : failure.remedy;
  throw new SchemacatError('invalid', toRenderProblem({ ...failure, remedy }).message);
}

/** Matches an OpenAPI document, and a CRD that is truncated before its `kind`. */
const OTHER_DEFINITION_PATTERN =
  /\b(?:swagger|openapi)["']?\s*:|x-kubernetes-group-version-kind|apiVersion["']?\s*:\s*["']?apiextensions\./;

/** Returns false if the text of the file at `path` shows that it defines no kind, whether or not it can be parsed. */
function canDefineKind(path: string): boolean {
  if (statSync(path).size > LIMITS.fileBytes) return true;
  // Removing the NUL bytes makes the ASCII characters of UTF-16 text searchable.
  const text = readFile(path).toString('latin1').replaceAll('\0', '');
  return DEFINING_KIND_PATTERN.test(text) || OTHER_DEFINITION_PATTERN.test(text) || isPlaceholderFile(text);
}

export async function readSelection(
  root: string,
  selection: PathSelection,
  settings: DirectorySettings,
  context: CrawlContext,
): Promise<FetchResult> {
  const isRelevant = (name: string): boolean =>
    !selection.discoveredFiles.has(name) || context.previousFiles?.has(name) || canDefineKind(join(root, name));
  const inputs = selection.files.filter(isRelevant).map((name): Input => {
    const path = join(root, name);
    return { name, content: { path }, refScope: { directory: root, path } };
  });
  const problems = [...selection.problems];
  // The context has no fetcher: only the source list may name the locations that a catalog is built from.
  const renderContext = { temporaryDirectory: context.temporaryDirectory, signal: context.signal };
  const source = openSourceDirectory(root);
  const kustomize = new KustomizeBuilder(renderContext);
  const renderDirectory = async (directory: string): Promise<Input[]> => {
    const path = source.requirePath(source.root, directory);
    if (selection.charts.includes(directory)) {
      const copy = await copyChart(listChartContents(source, path), renderContext);
      throwFirstFailure(copy.failures);
      return renderChart(copy.path, settings, renderContext);
    }
    const kustomization = readKustomization(source, path);
    const { resources, failures } = kustomization ? await kustomize.build(source, kustomization) : createRenderResult();
    throwFirstFailure(failures);
    return [serializeAsInput(`${directory} (kustomized)`, resources)];
  };
  for (const directory of [...selection.charts, ...selection.kustomizations]) {
    await renderDirectory(directory).then(
      (rendered) => inputs.push(...rendered),
      (error) => problems.push(toProblem(error, directory)),
    );
  }
  return { inputs, problems };
}

export function serializeAsInput(name: string, resources: Resource[]): Input {
  return { name, content: { bytes: Buffer.from(resources.map(({ value }) => JSON.stringify(value)).join('\n---\n')) } };
}
