/**
 * The entry point of rendering. Most inputs have nothing to render, so this module only searches for a sign of a root,
 * and loads the renderers if it finds one.
 */

import { mkdtempDisposableSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { memoizeByString } from '../core/memo.ts';
import { tryRealPath } from '../io/files.ts';
import type { Input } from '../load/input.ts';
import { findRepositoryRoot } from '../load/repository-root.ts';
import { classifyInputs, isRootFileName, listOtherFiles } from './discovery/classify.ts';
import type { LocalInput, RenderedInputs, RepositoryOptions } from './repository.ts';

export interface RenderOptions extends Omit<RepositoryOptions, 'temporaryDirectory'> {
  /** The root of the repository, if it is not to be detected from the inputs. */
  repositoryRoot?: string;
  /** Returns the default of `kubeVersion`. It is called only if there is something to render. */
  findKubeVersion?(): Promise<string | undefined>;
}

const isLocal = (input: Input): input is LocalInput => input.refScope !== undefined && 'directory' in input.refScope;

/** Such a directory can be the working directory, but it is not a repository whose other files should be searched. */
const isSharedDirectory = (path: string): boolean => [homedir(), tmpdir(), '/'].map(tryRealPath).includes(path);

export const createRenderedInputs = (): RenderedInputs => ({
  repositories: [],
  roots: [],
  affectedUnits: new Set(),
  roles: new Map(),
  fileNames: new Map(),
  failures: [],
});

/** Renders the roots that read any of `inputs`, in each repository. `indexedInputs` comes from `classifyInputs`. */
export async function renderInputs(
  inputs: readonly Input[],
  indexedInputs: ReadonlySet<Input>,
  options: RenderOptions,
): Promise<RenderedInputs> {
  const rendered = createRenderedInputs();
  const findRoot = memoizeByString((directory) => options.repositoryRoot ?? findRepositoryRoot(directory));
  for (const [root, ownInputs] of Map.groupBy(inputs.filter(isLocal), ({ refScope }) => findRoot(refScope.directory))) {
    const directories = new Set(
      ownInputs.flatMap((input) => (input.isExplicitArgument ? [] : input.refScope.directory)),
    );
    const argumentDirectories = [...directories].flatMap((directory) => tryRealPath(directory) ?? []);
    const otherFiles = isSharedDirectory(root) ? [] : listOtherFiles(root, argumentDirectories, options.isExcluded);
    const otherInputs = otherFiles.map((path): Input => ({ name: path, content: { path } }));
    const hasSign =
      ownInputs.some((input) => indexedInputs.has(input) || isRootFileName(input.refScope.path)) ||
      otherFiles.some(isRootFileName) ||
      classifyInputs(otherInputs).indexed.size > 0 ||
      tryRealPath(join(root, '.gitmodules'));
    if (!hasSign) continue;
    const [{ renderRepository }, { RenderCache }] = await Promise.all([
      import('./repository.ts'),
      import('./cache.ts'),
    ]);
    using cache = new RenderCache(options.signal);
    using temporary = mkdtempDisposableSync(join(tmpdir(), 'schemacat-render-'));
    const temporaryDirectory = tryRealPath(temporary.path) ?? temporary.path;
    const kubeVersion = options.kubeVersion ?? (await options.findKubeVersion?.());
    const part = await renderRepository(
      { root, inputs: ownInputs, argumentDirectories, otherFiles },
      { ...options, kubeVersion, temporaryDirectory, cache },
    );
    rendered.roots = rendered.roots.concat(part.roots);
    rendered.repositories.push(...part.repositories);
    rendered.failures.push(...part.failures);
    rendered.affectedUnits = rendered.affectedUnits.union(part.affectedUnits);
    rendered.roles = new Map([...rendered.roles, ...part.roles]);
    rendered.fileNames = new Map([...rendered.fileNames, ...part.fileNames]);
  }
  return rendered;
}
