/** Applies a source's `paths` to a directory, without reading outside it. */

import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, extname, join, posix, resolve } from 'node:path';
import type { Problem } from '../core/problem.ts';
import { isDocumentFile, isInside, tryRealPath, walkFiles } from '../io/files.ts';
import { canMatchDescendant, createGlobMatcher, scanGlob } from '../io/glob.ts';
import { CHART_FILE } from '../render/helm/local-chart.ts';
import { isKustomization, KUSTOMIZATION_FILES } from '../render/kustomize/kustomization.ts';

/** All paths are relative to the source's root directory. */
export interface PathSelection {
  files: string[];
  /** The subset of `files` that no entry names or matches: they were found by walking a directory. */
  discoveredFiles: Set<string>;
  charts: string[];
  kustomizations: string[];
  problems: Problem[];
}

export const normalizePattern = (pattern: string): string => posix.normalize(pattern).replace(/\/$/, '');

/** Splits `paths` into its inclusions, by default the root, and a predicate for its `!` entries. */
export function parsePatterns(paths: readonly string[] = []): {
  inclusions: string[];
  isExcluded(path: string): boolean;
} {
  const exclusions = paths.filter((path) => path.startsWith('!')).map((path) => normalizePattern(path.slice(1)));
  const inclusions = paths.filter((path) => !path.startsWith('!')).map(normalizePattern);
  return {
    inclusions: inclusions.length > 0 ? inclusions : ['.'],
    isExcluded: createGlobMatcher(exclusions.flatMap((path) => [path, `${path}/**`])),
  };
}

/** Detects a symlink to a directory that git checked out as a text file, as it does with `core.symlinks=false`. */
function isSymlinkStoredAsText(path: string): boolean {
  if (extname(path) !== '' || statSync(path).size > 256) return false;
  const target = /^[\w./-]+$/.exec(readFileSync(path, 'utf8'))?.[0];
  return target !== undefined && tryRealPath(resolve(dirname(path), target)) !== undefined;
}

/** Reports every path that a pattern selects but that cannot be read, so that its kinds are not retired. */
class PathSelector {
  readonly selected = { files: new Set<string>(), charts: new Set<string>(), kustomizations: new Set<string>() };
  /** The files that an entry names or matches. */
  readonly namedFiles = new Set<string>();
  readonly problems: Problem[] = [];
  private readonly root: string;
  private readonly isExcluded: (path: string) => boolean;
  private readonly submodules: readonly string[];
  /** Counts selected and reported paths, including those that an earlier pattern has already selected. */
  private matchCount = 0;

  constructor(root: string, isExcluded: (path: string) => boolean, submodules: readonly string[]) {
    this.root = tryRealPath(root) ?? root;
    this.isExcluded = isExcluded;
    this.submodules = submodules.filter((path) => !this.isExcluded(path));
  }

  addPattern(pattern: string): void {
    const previousMatchCount = this.matchCount;
    const { base, isGlob } = existsSync(join(this.root, pattern))
      ? { base: pattern, isGlob: false }
      : scanGlob(pattern);
    const glob = isGlob ? pattern : posix.join(base, '**');
    const target = tryRealPath(join(this.root, base));
    const isDirectory = target !== undefined && statSync(target).isDirectory();
    const directory = isDirectory ? base : posix.dirname(base);
    const hasMarkerFile = (name: string): boolean =>
      !isGlob && (isDirectory ? this.containsFile(base, name) : posix.basename(base) === name);

    for (const path of this.submodules) {
      if (canMatchDescendant(glob, path))
        this.reportUnreadable(path, 'it is a git submodule, which needs a source of its own');
    }
    if (target !== undefined && this.checkLinkTarget(base, target, true)) {
      if (hasMarkerFile(CHART_FILE)) this.selectPath('charts', directory);
      else if (
        KUSTOMIZATION_FILES.some((name) => hasMarkerFile(name) && isKustomization(join(this.root, directory, name)))
      ) {
        this.selectPath('kustomizations', directory);
      } else if (isDirectory) this.addFiles(base, isGlob ? pattern : undefined);
      else if (!isGlob) this.selectFile(base, true);
    }
    if (this.matchCount === previousMatchCount)
      this.problems.push({ code: 'empty', message: `no YAML or JSON file matches ${pattern}` });
  }

  /** Selects the files under `directory` that match `glob`. Without `glob`, selects all of its files and charts. */
  private addFiles(directory: string, glob: string | undefined): void {
    const toRootRelative = (path: string): string => posix.join(directory, path);
    const matches = glob === undefined ? () => true : createGlobMatcher(glob);
    const isIncluded = (path: string): boolean => isDocumentFile(path) && matches(path) && !this.isExcluded(path);
    const canContainIncluded = (path: string): boolean =>
      !this.isExcluded(path) && (glob === undefined || canMatchDescendant(glob, path));
    const shouldEnter = (path: string): boolean => {
      const isChart =
        glob === undefined &&
        canContainIncluded(toRootRelative(path)) &&
        this.containsFile(toRootRelative(path), CHART_FILE);
      if (isChart) this.selectPath('charts', toRootRelative(path));
      return !isChart && canContainIncluded(toRootRelative(path));
    };
    const shouldFollowLink = (path: string, target: string | undefined): boolean => {
      const mayBeDirectory = target === undefined ? extname(path) === '' : statSync(target).isDirectory();
      return this.checkLinkTarget(
        toRootRelative(path),
        target,
        mayBeDirectory ? canContainIncluded(toRootRelative(path)) : isIncluded(toRootRelative(path)),
      );
    };
    for (const path of walkFiles(join(this.root, directory), { shouldEnter, shouldFollowLink }).map(toRootRelative)) {
      if (isIncluded(path)) this.selectFile(path, glob !== undefined);
      else if (canContainIncluded(path) && isSymlinkStoredAsText(join(this.root, path))) {
        this.reportUnreadable(path, 'it looks like a symbolic link that git checked out as text');
      }
    }
  }

  private containsFile(directory: string, name: string): boolean {
    return existsSync(join(this.root, directory, name));
  }

  /** Returns true if the real path `target` is inside the root. Otherwise reports `path` if `isRequired` is set. */
  private checkLinkTarget(path: string, target: string | undefined, isRequired: boolean): boolean {
    if (target !== undefined && isInside(this.root, target)) return true;
    if (isRequired) this.reportUnreadable(path, 'it is a symbolic link whose target is missing or outside the source');
    return false;
  }

  private selectPath(kind: keyof PathSelector['selected'], path: string): void {
    this.matchCount++;
    this.selected[kind].add(path);
  }

  private selectFile(path: string, isNamed: boolean): void {
    this.selectPath('files', path);
    if (isNamed) this.namedFiles.add(path);
  }

  private reportUnreadable(path: string, reason: string): void {
    this.matchCount++;
    this.problems.push({
      code: 'invalid',
      message: `cannot read "${path}": ${reason}. To exclude it, add "!${path}" to \`paths\``,
    });
  }
}

/**
 * Resolves `paths` against `root`. A directory that is a kustomization or a chart is selected for rendering. Any other
 * directory contributes its files and the charts under it. `submodules` lists the directories that are not checked out.
 */
export function selectPaths(
  root: string,
  paths: readonly string[] = [],
  submodules: readonly string[] = [],
): PathSelection {
  const { inclusions, isExcluded } = parsePatterns(paths);
  const selector = new PathSelector(root, isExcluded, submodules);
  for (const pattern of inclusions) selector.addPattern(pattern);
  const { selected, problems } = selector;
  return {
    files: [...selected.files],
    discoveredFiles: selected.files.difference(selector.namedFiles),
    charts: [...selected.charts],
    kustomizations: [...selected.kustomizations],
    problems,
  };
}
