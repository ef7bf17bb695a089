import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { GroupVersionKind } from '../core/definition/definition.ts';
import { matchesKindPattern } from '../core/definition/filter.ts';
import { SchemacatError } from '../core/problem.ts';
import { isInside } from '../io/files.ts';
import type { InputArgument } from '../load/arguments.ts';
import type { SchemaOptions } from '../schemas/registry.ts';

/** The options that `validate` and `render` share. */
export interface InputOptions extends Omit<SchemaOptions, 'kubernetes'> {
  /**
   * Such as `1.33`: the release that built-in kinds are taken from, and that charts are rendered for. Of a list,
   * `validate` checks each, and `render` takes the first.
   */
  kubernetes?: string | string[];
  /** Render kustomizations and charts, and expand Flux's and Argo CD's resources. The default is true. */
  render?: boolean;
  /** Download what the input installs, and the schemas that no other provider has. */
  fetch?: boolean;
  /** As `fetch`, from the cache alone: no request is sent, and a cache miss is a problem. */
  offline?: boolean;
  /** Objects that each cluster already has, as from `kubectl get -o yaml`. They are used, and not validated. */
  existing?: InputArgument[];
  /** Files of values for the charts that are inputs. Each is one rendering. */
  values?: string[];
  /** Globs of files to leave out. A glob with no slash matches a name at any depth. */
  exclude?: string[];
  /** Kinds to leave out: a kind, a group, or `group/Kind`, in which `*` matches any text. */
  skip?: string[];
  /** Called when a download starts. */
  onProgress?(line: string): void;
  /** Called often, with the current step of the run. */
  onStatus?(status: string): void;
  /** Cancels the downloads and kills the subprocesses that are running. */
  signal?: AbortSignal;
}

export interface ValidateOptions extends InputOptions {
  /** What is deployed now: a directory, or a git revision of the inputs. An object found there is validated as an update. */
  base?: string;
  /** With `base`: report only what that does not have, and render only the roots that read a changed file. */
  newOnly?: boolean;
  /** Skip a manifest whose API group has no schemas at all. */
  ignoreMissingSchemas?: boolean;
  /** A warning makes the result invalid. */
  failOnWarnings?: boolean;
  /** An `unchecked` entry makes the result invalid. */
  failOnUnchecked?: boolean;
  /** Add `manifests` to the result, which a JUnit report needs. */
  listManifests?: boolean;
  /** Add `roots`, `resources` and `ignored` to the result. */
  verbose?: boolean;
  /** Add `sourceLine` to each finding and warning whose line cannot hold a Secret's value. */
  sourceLines?: boolean;
}

/** Returns the distinct releases of the `kubernetes` option, as `X.Y`. */
export function parseReleases(option: string | string[] = []): string[] {
  const releases = [option].flat().map((text) => {
    const release = /^v?(1\.\d+)(\.\d+)?$/.exec(text)?.[1];
    if (release) return release;
    throw new SchemacatError('usage', `--kubernetes must be a release such as 1.33, and not "${text}"`);
  });
  return [...new Set(releases)];
}

/** Returns a predicate for the paths that the `exclude` option leaves out. */
export async function createExclusionMatcher(globs: string[] = []): Promise<(path: string) => boolean> {
  if (globs.length === 0) return () => false;
  const { createGlobMatcher } = await import('../io/glob.ts');
  const normalizedGlobs = globs.map((glob) => (/\/./.test(glob) ? '' : '**/') + glob.replace(/^\.\/|\/$/g, ''));
  const { absolute = [], local = [] } = Object.groupBy(normalizedGlobs, (glob) =>
    isAbsolute(glob) ? 'absolute' : 'local',
  );
  const createMatcher = (patterns: string[]): ((path: string) => boolean) => {
    const matchesGlob = createGlobMatcher(patterns.flatMap((glob) => [glob, `${glob}/**`]));
    return (path) => matchesGlob(path.replaceAll(sep, '/'));
  };
  const [matchesAbsolute, matchesLocal] = [createMatcher(absolute), createMatcher(local)];
  // `**` does not match `..`, so a file outside the working directory is matched by its absolute path.
  return (path) =>
    matchesAbsolute(resolve(path)) || matchesLocal(isInside('.', path) ? relative('.', path) : resolve(path));
}

/** Returns a predicate for the kinds that the `skip` option leaves out. */
export const createSkipMatcher =
  (patterns: string[] = []): ((id: GroupVersionKind) => boolean) =>
  (id) =>
    patterns.some((pattern) => matchesKindPattern(pattern, id));
