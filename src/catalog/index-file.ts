import type { RuleCounts } from '../convert/job.ts';
import { checkNames, type GroupVersionKind } from '../core/definition/definition.ts';
import { getSchemaPath, getVariantPath, INDEX_FILE, VARIANTS, type Variant } from '../core/definition/layout.ts';
import { isObject } from '../core/json.ts';
import { SchemacatError } from '../core/problem.ts';
import type { SourceRevision, SourceType } from '../sources/source.ts';

export const FORMAT_VERSION = 2;

/** Format 1 has no releases and does not deduplicate subtrees in definitions. It is read without migration. */
const READABLE_FORMATS = [1, FORMAT_VERSION];

export interface Failure {
  since: string;
  message: string;
}

/** One item of a source's `history`. */
export interface HistoryEntry {
  /** The item, as written in the source list. */
  name: string;
  /** The tag or chart version that it selected. */
  version?: string;
  /** A hash of the settings that it was read with. */
  settings?: string;
  /** The paths of all schemas that this version serves. */
  paths: string[];
  failure?: Failure;
}

/** Signs that a source's entry in the list no longer matches upstream, although it builds. */
export interface Drift {
  /** Groups that upstream has and `groups` excludes. */
  excludedGroups?: string[];
  /** Kinds, as `group/Kind`, of which the source now gives no version. */
  droppedKinds?: string[];
  /** The date of the newest matching tag, if it is over a year old. */
  quietSince?: string;
}

/** `version`, `commit` and `revision` are from the last crawl that had no problems. */
export interface SourceEntry extends SourceRevision {
  name: string;
  type: SourceType;
  location: string;
  license?: string;
  /** A hash of the source's entry in the list. */
  settings?: string;
  /** The paths of schemas that this source defines but an earlier source in the list supplies. */
  shadowed?: string[];
  /** The number of non-retired schemas that it supplies. A mismatch reveals a schema entry missing from the index. */
  supplies?: number;
  failure?: Failure;
  /** Every crawl with the current `settings` has failed. */
  pending?: true;
  history?: HistoryEntry[];
  /** For a `catalog` source, the paths of the schemas that are retired in that catalog. */
  retired?: string[];
  /** The date of `version`, as YYYY-MM-DD. Set for a git tag or a GitHub release. */
  releasedOn?: string;
  drift?: Drift;
  /** The source was removed from the list. Its entry remains because schemas or releases refer to it. */
  removed?: true;
}

export interface SchemaEntry extends GroupVersionKind {
  /** Relative to `standalone/`, `standalone-strict/` and `definitions/`. */
  path: string;
  source: string;
  sourceVersion?: string;
  commit?: string;
  /** The file in the source that defines it. */
  file: string;
  rules: RuleCounts;
  /** The names of a CRD other than its kind and that kind's regular plural, such as its short names. */
  aliases?: string[];
  /** Upstream has deprecated it. */
  deprecated?: true;
  /** Upstream no longer has it. */
  retired?: true;
  /** Its source is failing, so this is the schema from the last successful crawl. */
  stale?: true;
  /** The converter version that generated it. Set only if the current version could not regenerate it. */
  converter?: string;
  sha256: Record<Variant, string>;
}

/** A nested catalog at `releases/<source>/<name>/`. */
export interface ReleaseEntry extends Pick<SourceEntry, 'version' | 'failure'> {
  source: string;
  /** The minor version, such as `1.33`. */
  name: string;
  /** It is no longer among the source's newest `releases` minor versions, and is not updated. */
  retired?: true;
}

export interface CatalogIndex {
  formatVersion: number;
  converter: string;
  /** The schemas have no indentation, and the non-strict ones no descriptions. */
  compact?: true;
  sources: SourceEntry[];
  releases?: ReleaseEntry[];
  schemas: SchemaEntry[];
  /** The hashes of the catalog's other files, by path. */
  files: Record<string, string>;
}

export const EMPTY_INDEX: CatalogIndex = {
  formatVersion: FORMAT_VERSION,
  converter: '',
  sources: [],
  schemas: [],
  files: {},
};

export const formatIndex = (index: CatalogIndex): string => `${JSON.stringify(index, null, '\t')}\n`;

/** Parses and validates an index. File paths are derived from it, so it is treated as untrusted input. */
export function parseIndex(text: string, location: string): CatalogIndex {
  const throwIndexError = (reason: string): never => {
    throw new SchemacatError('catalog', `${location}: ${INDEX_FILE} ${reason}`);
  };
  const invalidReason =
    'is damaged, or was not written by schemacat; restore it, or use another location for the catalog';
  let index: CatalogIndex;
  try {
    index = JSON.parse(text);
  } catch {
    return throwIndexError(invalidReason);
  }
  if (!isObject(index) || typeof index.formatVersion !== 'number') throwIndexError(invalidReason);
  if (!READABLE_FORMATS.includes(index.formatVersion)) {
    throwIndexError(
      `has format version ${index.formatVersion}, and this schemacat reads ${FORMAT_VERSION}; upgrade schemacat`,
    );
  }
  try {
    for (const schema of index.schemas) {
      checkNames(schema);
      if (
        schema.path !== getSchemaPath(schema) ||
        VARIANTS.some((variant) => typeof schema.sha256[variant] !== 'string')
      )
        throwIndexError(invalidReason);
    }
    if (index.sources.some(({ name }) => typeof name !== 'string')) throwIndexError(invalidReason);
    if (index.releases?.some(({ source, name }) => !/^[A-Za-z\d][\w.-]* \d+\.\d+$/.test(`${source} ${name}`)))
      throwIndexError(invalidReason);
    if (!Object.keys(index.files).every((path) => /^(\.nojekyll|index\.html|site\/\w[\w.-]*)$/.test(path)))
      throwIndexError(invalidReason);
  } catch {
    throwIndexError(invalidReason);
  }
  return index;
}

/** Counts the non-retired schemas by source name. */
export function countActiveSchemas(schemas: readonly SchemaEntry[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { source, retired } of schemas) if (!retired) counts.set(source, (counts.get(source) ?? 0) + 1);
  return counts;
}

/** Maps the path of each file that the index lists to its hash. schemacat never modifies any other file. */
export function listOwnedFiles({ schemas, files }: CatalogIndex): Map<string, string> {
  const entries = schemas.flatMap((schema) =>
    VARIANTS.map((variant) => [getVariantPath(variant, schema), schema.sha256[variant]] as const),
  );
  return new Map([...entries, ...Object.entries(files)]);
}
