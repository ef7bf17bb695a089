import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { checkFileSize } from '../../core/limits.ts';
import { ignoreExpectedError, SchemacatError } from '../../core/problem.ts';
import { isInside, iterateAncestors, readFile } from '../../io/files.ts';
import { computeSha256 } from '../../io/hash.ts';
import { listChartContents } from '../../render/helm/local-chart.ts';
import { type PathSelection, selectPaths } from '../path-selection.ts';
import { openSourceDirectory, readSelection } from '../selection-inputs.ts';
import type { CrawlContext, PathSource, Resolution } from '../source.ts';

export async function resolvePath(source: PathSource, context: CrawlContext): Promise<Resolution> {
  const path = resolve(context.baseDirectory, source.path);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats)
    throw new SchemacatError('source', `${source.path}: no such file or directory, relative to the source list`);
  const root = stats.isDirectory() ? path : dirname(realpathSync(path));
  const outputPath = relative(root, context.outputDirectory).replaceAll(sep, '/');
  const outputExclusion = outputPath && isInside(root, context.outputDirectory) ? [`!${outputPath}`] : [];
  const selection = selectPaths(
    root,
    stats.isDirectory() ? [...(source.paths ?? []), ...outputExclusion] : [basename(realpathSync(path))],
    findUninitializedSubmodules(root),
  );
  return {
    revision: await ignoreExpectedError(hashSelection(root, selection)),
    fetch: () => readSelection(root, selection, source, context),
  };
}

/** Returns the empty submodule directories under `root`, relative to it. `.gitmodules` may be in an ancestor. */
function findUninitializedSubmodules(root: string): string[] {
  const repositoryRoot =
    [...iterateAncestors(root)].find((directory) => existsSync(join(directory, '.gitmodules'))) ?? root;
  const gitmodules = existsSync(join(repositoryRoot, '.gitmodules'))
    ? readFileSync(join(repositoryRoot, '.gitmodules'), 'utf8')
    : '';
  return Array.from(gitmodules.matchAll(/^\s*path\s*=\s*(.*\S)/gm), ([, path = '']) => join(repositoryRoot, path))
    .filter((path) => isInside(root, path) && existsSync(path) && readdirSync(path).length === 0)
    .map((path) => relative(root, path).replaceAll(sep, '/'));
}

async function hashSelection(
  root: string,
  { files, charts, kustomizations, problems }: PathSelection,
): Promise<string | undefined> {
  // Only kustomize knows which files a kustomization reads, so it has no revision and is always rebuilt.
  if (kustomizations.length + problems.length > 0) return undefined;
  const hashes: string[] = [];
  const source = openSourceDirectory(root);
  const chartFiles = charts.flatMap((chart) => [...listChartContents(source, join(source.root, chart)).files.values()]);
  for (const file of [...files, ...chartFiles.map(source.formatPath)]) {
    checkFileSize(statSync(join(root, file)).size, file);
    hashes.push(file, computeSha256(readFile(join(root, file))));
  }
  return computeSha256(hashes.join('\n'));
}
