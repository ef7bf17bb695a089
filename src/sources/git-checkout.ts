import { existsSync, lstatSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { LIMITS } from '../core/limits.ts';
import { EXTERNAL_REFERENCE, isDocumentFile } from '../io/files.ts';
import { GIT_MODES, type GitTree, listTree, runCheckoutCommand } from '../io/git.ts';
import { canMatchDescendant, createGlobMatcher, scanGlob } from '../io/glob.ts';
import type { SubprocessOptions } from '../io/subprocess.ts';
import { CHART_FILE, DEPENDENCY_FILES } from '../render/helm/local-chart.ts';
import { normalizePattern, type PathSelection, parsePatterns, selectPaths } from './path-selection.ts';

/** Returns the files and directories to check out for `paths`. A glob needs only its matches, and the symlinks on its way. */
function listSparsePaths(paths: string[] | undefined, tree: GitTree): string[] {
  const { inclusions, isExcluded } = parsePatterns(paths);
  return inclusions.flatMap((pattern) => {
    const { base, isGlob } = scanGlob(pattern);
    if (!isGlob) return posix.basename(base) === CHART_FILE ? posix.dirname(base) : base;
    const matchesGlob = createGlobMatcher(pattern);
    const isNeeded = (path: string, mode: string): boolean =>
      (isDocumentFile(path) && matchesGlob(path)) || (mode === GIT_MODES.symlink && canMatchDescendant(pattern, path));
    const matches = [...tree].flatMap(([path, { mode }]) => (isNeeded(path, mode) && !isExcluded(path) ? path : []));
    // A sparse pattern cannot contain a newline. `pattern` itself may be the literal name of a file or directory.
    return matches.some((path) => path.includes('\n')) ? base || '.' : [pattern, ...matches];
  });
}

/** Returns true if a directory above one of `files` is now a file, as when a symlink was committed as text. */
const hasReplacedDirectory = (files: Iterable<string>, tree: GitTree): boolean =>
  [...files].some((file) =>
    [...file.matchAll(/\//g)].some(({ index }) => tree.get(file.slice(0, index))?.mode === GIT_MODES.file),
  );

/** A kustomization, a chart's `file://` dependency or an external `$ref` can refer to any file in the repository. */
function needsFullCheckout(root: string, { files, charts, kustomizations }: PathSelection): boolean {
  const fileContains = (file: string, substring: string, pattern?: RegExp): boolean => {
    const size = statSync(join(root, file), { throwIfNoEntry: false })?.size ?? Infinity;
    const bytes = size > LIMITS.fileBytes ? undefined : readFileSync(join(root, file));
    return Boolean(bytes?.includes(substring) && (pattern?.test(bytes.toString()) ?? true));
  };
  return (
    kustomizations.length > 0 ||
    charts.some((chart) => DEPENDENCY_FILES.some((name) => fileContains(posix.join(chart, name), 'file://'))) ||
    files.some((file) => fileContains(file, '$ref', EXTERNAL_REFERENCE))
  );
}

const isBrokenLink = (path: string): boolean =>
  !existsSync(path) && lstatSync(path, { throwIfNoEntry: false }) !== undefined;

/** Checks out the parts of `commit` that `paths` needs, sparsely if possible, and returns the selection. */
export async function checkoutPaths(
  paths: string[] | undefined,
  commit: string,
  options: SubprocessOptions & { cwd: string },
  previousFiles: Iterable<string> = [],
): Promise<PathSelection> {
  const root = options.cwd;
  const tree = await listTree(commit, options);
  const entries = [...tree];
  const listPathsWithMode = (expectedMode: string): string[] =>
    entries.flatMap(([path, { mode }]) => (mode === expectedMode ? path : []));
  const links = listPathsWithMode(GIT_MODES.symlink);
  const selectFromCheckout = (): PathSelection => selectPaths(root, paths, listPathsWithMode(GIT_MODES.submodule));
  const sparsePaths = new Set(listSparsePaths(paths, tree));
  const isSparse = !sparsePaths.has('.') && !hasReplacedDirectory(previousFiles, tree);
  // Cone mode would also download the files of every parent directory, which can be large.
  const applySparsePaths = (): Promise<Buffer> => {
    const input = [...sparsePaths].map((path) => `/${path.replace(/[\\*?[\] ]/g, '\\$&')}\n`).join('');
    return runCheckoutCommand(['sparse-checkout', 'set', '--no-cone', '--stdin'], { ...options, input });
  };
  if (isSparse) await applySparsePaths();
  await runCheckoutCommand(['checkout', '--quiet', '--detach', commit], options);
  if (!isSparse) return selectFromCheckout();

  // Add the symlinks that are ancestors of a sparse path, and the targets of broken ones, until no path is added.
  for (let appliedCount = 0; appliedCount < sparsePaths.size;) {
    appliedCount = sparsePaths.size;
    for (const link of links) {
      if ([...sparsePaths].some((path) => path.startsWith(`${link}/`))) sparsePaths.add(link);
      if (!isBrokenLink(join(root, link))) continue;
      const target = normalizePattern(posix.join(posix.dirname(link), readlinkSync(join(root, link))));
      if (!/^\.\.(\/|$)|\n/.test(target)) sparsePaths.add(target);
    }
    if (appliedCount < sparsePaths.size) await applySparsePaths();
  }
  const selection = selectFromCheckout();
  if (!needsFullCheckout(root, selection)) return selection;
  await runCheckoutCommand(['sparse-checkout', 'disable'], options);
  return selectFromCheckout();
}
