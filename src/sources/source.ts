import type { Problem } from '../core/problem.ts';
import type { FetchContext } from '../fetch/context.ts';
import type { VersionConstraint, VersionHistory } from '../fetch/versions.ts';
import type { LoadOptions } from '../load/definitions.ts';
import type { Input } from '../load/input.ts';
import type { ChartSettings } from '../render/helm/cli.ts';

interface CommonSettings extends LoadOptions {
  name: string;
  /** An SPDX expression, shown in the index and the site. */
  license?: string;
  /** The number of minor versions to retain, each as a nested catalog. */
  releases?: number;
  /** Earlier versions, each read once for the API versions that only they serve. */
  history?: string[];
  overrides?: VersionOverride[];
}

/** Settings that replace the source's own at the versions in the semver range `version`. */
export type VersionOverride = DirectorySettings & Pick<LoadOptions, 'patches'> & { version: string; assets?: string[] };

/** Selects the parts of a directory or repository to read, and how its charts are rendered. */
export interface DirectorySettings extends ChartSettings {
  paths?: string[];
}

export type PathSource = CommonSettings & DirectorySettings & { path: string };
export type UrlSource = CommonSettings & { url: string; tokenEnv?: string };
export type GitSource = CommonSettings & DirectorySettings & VersionConstraint & { git: string; ref?: string };
export type ReleaseSource = CommonSettings &
  VersionConstraint & { release: string; assets?: string[]; api?: string; tokenEnv?: string };
export type HelmSource = CommonSettings &
  ChartSettings & { helm: string; chart?: string; version?: string; plainHttp?: boolean };
export type GitOpsSource = CommonSettings & Pick<ChartSettings, 'kubeVersion'> & { gitops: string };
export type CatalogSource = CommonSettings & { catalog: string; tokenEnv?: string };
export type ClusterSource = CommonSettings & { cluster: string };

export type UpstreamSource =
  PathSource | UrlSource | GitSource | ReleaseSource | HelmSource | ClusterSource | GitOpsSource;

export type Source = UpstreamSource | CatalogSource;

export const SOURCE_TYPES = ['path', 'url', 'git', 'release', 'helm', 'cluster', 'gitops', 'catalog'] as const;

export type SourceType = (typeof SOURCE_TYPES)[number];

/** Identifies the current content of a source. */
export interface SourceRevision {
  version?: string;
  commit?: string;
  /** Changes whenever the content may have changed. Without it, the source is fetched on every build. */
  revision?: string;
  /** Sent as `If-None-Match` by the next build. */
  etag?: string;
}

/** What every source type returns: a revision that is cheap to compute, and `fetch`, called only if it has changed. */
export interface Resolution extends SourceRevision {
  fetch(): Promise<FetchResult>;
}

export interface FetchResult {
  inputs: Input[];
  /** The parts that could not be read. `inputs` is still converted. */
  problems?: Problem[];
  /** The files of a `catalog` source, which are already in the stored format. */
  definitions?: StoredDefinition[];
  /** The date of the selected tag or release, as YYYY-MM-DD. */
  releasedOn?: string;
}

export interface StoredDefinition {
  /** The path of a local copy. */
  path: string;
  /** Its path in the other catalog. */
  file: string;
  /** What that catalog's index says of it. */
  provenance: { sourceVersion?: string; commit?: string; retired?: true };
}

export interface CrawlContext extends FetchContext, VersionHistory {
  /** The directory of the source list, against which relative paths are resolved. */
  baseDirectory: string;
  /** The catalog's directory, which is excluded from every source. */
  outputDirectory: string;
  /** The revision from the previous build, if the source's settings are unchanged. */
  previous?: SourceRevision;
  /** The files at this location from which the catalog has schemas. One that has become unreadable fails the source. */
  previousFiles?: ReadonlySet<string>;
}

export function getSourceType(source: Source): SourceType {
  return SOURCE_TYPES.find((type) => type in source) as SourceType;
}
