import { SchemacatError } from './problem.ts';

const MiB = 1024 * 1024;

/** Each is far above what real projects ship; docs/limits.md explains them. */
export const LIMITS = {
  /** Bytes in one file or download, after decompression. */
  fileBytes: 256 * MiB,
  /** Mapping entries and sequence items in one YAML document, or in one batch of a `List`. */
  yamlEntries: 2_000_000,
  /** Entries in a JSON document or a whole `List`, which take less memory to read. */
  documentEntries: 20_000_000,
  /** Levels of nesting in one document. */
  nesting: 250,
  /** Values that YAML aliases and merge keys may add to one file. */
  aliasValues: 1_000_000,
  /** Characters that YAML aliases may add to one file. */
  aliasCharacters: 64 * MiB,
  /** Levels of a schema, counted through `$ref`s. */
  schemaDepth: 400,
  /** Files that one OpenAPI document may reference through `$ref`s. */
  referencedFiles: 2000,
  /** Schemas in one OpenAPI kind after `allOf` is merged, or in a kro kind after its types are expanded. */
  composedNodes: 200_000,
  /** Values in a definition of a catalog, with its shared subtrees expanded. */
  storedValues: 50_000_000,
  /** Characters in a CEL rule. */
  ruleLength: 50_000,
  /** Expressions evaluated to compile one rule. */
  ruleSteps: 10_000,
  /** Steps to evaluate one rule on one value. It equals the server's cost limit, and a cost is at least the step count. */
  evaluationSteps: 1_000_000,
  /** Steps to evaluate all the rules of one manifest. It equals the server's cost budget. */
  manifestSteps: 10_000_000,
  /** Tests in one compiled rule or junctor. */
  conditionSize: 4000,
  /** Characters in a pattern, before and after rewriting. */
  patternLength: 50_000,
  /** Bytes in the cache of rendered output, above which the least recently used entries are evicted. */
  renderCacheBytes: 256 * MiB,
  /** Changes of one kind, above which `diff` lists those of a shared type only at its first use. */
  diffChanges: 10_000,
  /** Kustomizations, charts and objects that may be roots of one repository. */
  roots: 20_000,
  /** Levels of nested kustomizations. */
  kustomizeDepth: 100,
  /** Flux Kustomizations, HelmReleases and Argo CD Applications in one root. */
  rootDeployments: 5000,
  /** Subcharts of one chart, at any depth. */
  subcharts: 200,
  /** Seconds for one run of `kubectl kustomize` or `helm template`. */
  renderSeconds: 300,
  /** Seconds for which a server may send no data. */
  idleSeconds: 30,
  /** Parameter sets of one ApplicationSet, and inputs of one ResourceSet. */
  parameterSets: 4000,
  /** Seconds for one run of helm that evaluates the Go templates of such a set. */
  templateSeconds: 15,
  /** Bytes that one evaluation of one of those templates prints. */
  templateBytes: 4 * MiB,
  /** Files that one Jsonnet file imports, at any depth. */
  jsonnetFiles: 10_000,
  /** Fields in the output of `explain --recursive`. */
  explainedFields: 200_000,
} as const;

export const createFileSizeError = (fileName: string): SchemacatError =>
  new SchemacatError('limit', `${fileName}: larger than the size limit of ${LIMITS.fileBytes / MiB} MiB; split it`);

export function checkFileSize(byteCount: number, fileName: string): void {
  if (byteCount > LIMITS.fileBytes) throw createFileSizeError(fileName);
}
