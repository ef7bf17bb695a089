/** The `render` command: the objects that `validate` judges, with the values of Secrets masked. */

import { dump } from 'js-yaml';
import { asObject, type JsonObject } from '../core/json.ts';
import type { Unchecked } from '../core/manifest/result.ts';
import { type Problem, SchemacatError } from '../core/problem.ts';
import { locateField } from '../core/resource/locate.ts';
import { formatPlaceholders } from '../core/resource/placeholders.ts';
import { getGroupVersionKind, type Resource } from '../core/resource/resource.ts';
import { createSecretMasker, mapScalars, maskSecretData } from '../core/resource/secrets.ts';
import { suggestClosestName } from '../core/suggest.ts';
import { escapeControlCharacters } from '../core/text.ts';
import type { InputArgument } from '../load/arguments.ts';
import { reportRenderFailures } from './failures.ts';
import { readStandaloneFile } from './files.ts';
import { createSkipMatcher, type InputOptions } from './options.ts';
import { openWorkspace, type Workspace } from './workspace.ts';

export interface RenderOptions extends InputOptions {
  /** Only these roots, by name. A standalone file is a root whose name is that of the file. */
  roots?: string[];
}

export interface RenderedResource {
  root: string;
  cluster: string;
  file: string;
  line: number;
  /** A value from a Secret is `***`, and a value that is known only at deployment is `${NAME}`. */
  object: JsonObject;
}

export interface RenderOutput {
  resources: RenderedResource[];
  problems: Problem[];
  unchecked: Unchecked[];
}

export type RenderFormat = 'yaml' | 'json';

/** All standalone files together are one cluster. */
export const STANDALONE_CLUSTER = 'standalone';

/** Returns `object` with the values of any Secret in it, and `secrets`, masked. */
export function maskObject(object: JsonObject, secrets: readonly string[] | undefined): JsonObject {
  const maskSecrets = createSecretMasker(secrets);
  return asObject(mapScalars(maskSecretData(object), (text) => formatPlaceholders(maskSecrets(text))));
}

function toRenderedResource(resource: Resource, root: string): RenderedResource {
  const { value, cluster = STANDALONE_CLUSTER, secrets } = resource;
  const { file, line } = locateField(resource);
  return { root, cluster, file, line, object: maskObject(value, secrets) };
}

/** Returns `workspace` with only the roots and standalone files that have one of `names`. */
function selectRoots(workspace: Workspace, names: string[]): Workspace {
  const { rendered, standaloneFiles } = workspace;
  const knownNames = [...rendered.roots.map(({ name }) => name), ...standaloneFiles.map(({ input }) => input.name)];
  const unknownName = names.find((name) => !knownNames.includes(name));
  if (unknownName !== undefined) {
    const hint = suggestClosestName(unknownName, knownNames) || '; `validate --verbose` lists the roots';
    throw new SchemacatError('usage', `there is no root ${unknownName}${hint}`);
  }
  return {
    ...workspace,
    rendered: { ...rendered, roots: rendered.roots.filter(({ name }) => names.includes(name)), failures: [] },
    standaloneFiles: standaloneFiles.filter(({ input }) => names.includes(input.name)),
  };
}

/** Returns the resources of each standalone file and root of `workspace`. Adds unreadable files to `problems`. */
export function listDeployed(workspace: Workspace, problems: Problem[]): { name: string; resources: Resource[] }[] {
  const { rendered, standaloneFiles, options, isExcluded } = workspace;
  const isSkipped = createSkipMatcher(options.skip);
  return [
    ...standaloneFiles
      .filter(({ omission }) => !omission)
      .map(({ input }) => ({ name: input.name, resources: readStandaloneFile(input, problems) })),
    ...rendered.roots.map(({ name, units }) => ({
      name,
      resources: units
        .flatMap((unit) => (rendered.affectedUnits.has(unit) ? unit.resources : []))
        .filter(({ filePath }) => !isExcluded(filePath)),
    })),
  ].map(({ name, resources }) => ({
    name,
    resources: resources.filter(({ value }) => !isSkipped(getGroupVersionKind(value))),
  }));
}

/** Renders what `inputs` deploy. */
export async function render(inputs: readonly InputArgument[], options: RenderOptions = {}): Promise<RenderOutput> {
  using wholeWorkspace = await openWorkspace(inputs, options);
  const workspace = options.roots ? selectRoots(wholeWorkspace, options.roots) : wholeWorkspace;
  const { problems, unchecked } = reportRenderFailures(workspace);
  const resources = listDeployed(workspace, problems).flatMap((group) =>
    group.resources.map((resource) => toRenderedResource(resource, group.name)),
  );
  return { resources, problems: [...workspace.diagnostics.problems, ...problems], unchecked };
}

/** In YAML, a comment above each object gives its root and its location. Problems and `unchecked` are only in JSON. */
export function formatRendered(output: RenderOutput, format: RenderFormat): string {
  if (format === 'json') return `${JSON.stringify(output, null, 2)}\n`;
  return output.resources
    .map(({ root, file, line, object }) => {
      const comment = escapeControlCharacters(`# ${file}:${line}${root === file ? '' : `, in ${root}`}`);
      return `---\n${comment}\n${dump(object, { lineWidth: -1 })}`;
    })
    .join('');
}
