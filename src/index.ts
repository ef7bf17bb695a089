export type { AddSourceOptions, AddSourceResult } from './add/add.ts';
export type { BuildOptions } from './catalog/build.ts';
export type { CatalogIndex, ReleaseEntry, SchemaEntry, SourceEntry } from './catalog/index-file.ts';
export type { BuildProgress, BuildResult, SourceOutcome } from './catalog/result.ts';
export {
  type ConvertOptions,
  type ConvertResult,
  type ConvertToFolderOptions,
  convert,
  convertToFolder,
} from './convert/convert.ts';
export type { RuleCounts, SchemaSummary } from './convert/job.ts';
export type { RuleReport, RuleStatus } from './core/cel/compile/rule.ts';
export type { Definition, Dialect, GroupVersionKind } from './core/definition/definition.ts';
export { expandDefinition } from './core/definition/stored.ts';
export type { ExplainedField, ExplainedRule, FieldSummary } from './core/explain/explanation.ts';
export type { FindingCode, UncheckedCode, WarningCode } from './core/finding.ts';
export { type Schemas, toSchemas } from './core/jsonschema/schemas.ts';
export type { SchemaTexts } from './core/jsonschema/write.ts';
export { LIMITS } from './core/limits.ts';
export type {
  CheckedManifest,
  Finding,
  IgnoredFile,
  RootSummary,
  Unchecked,
  ValidateResult,
} from './core/manifest/result.ts';
export { type Problem, type ProblemCode, SchemacatError } from './core/problem.ts';
export type { Change, ChangeEffect, ChangeType, Diff, KindChange } from './diff/change.ts';
export { type DiffFormat, formatDiff } from './diff/report.ts';
export type { ExplainOptions, Explanation } from './explain/explain.ts';
export { type ExplanationFormat, formatExplanation } from './explain/report.ts';
export type { InputArgument } from './load/arguments.ts';
export type { PublishOptions, PublishResult } from './publish/publish.ts';
export type { ObjectChange, RenderChanges } from './validate/changes.ts';
export type { ValidateOptions } from './validate/options.ts';
export type { RenderedResource, RenderOptions, RenderOutput } from './validate/render.ts';
export { type ChangeFormat, formatChanges } from './validate/reports/changes.ts';
export { type FindingFormat, formatFindings } from './validate/reports/report.ts';

// These functions import their modules on first use, which keeps importing the library fast.

/** Finds the CRDs of a project and appends it to a source list. */
export const addSource: typeof import('./add/add.ts').addSource = async (...args) =>
  (await import('./add/add.ts')).addSource(...args);

/** Crawls a source list and updates a catalog and its site. */
export const build: typeof import('./catalog/build.ts').build = async (options) =>
  (await import('./catalog/build.ts')).build(options);

/** Commits a catalog to a git branch and pushes it. */
export const publish: typeof import('./publish/publish.ts').publish = async (options) =>
  (await import('./publish/publish.ts')).publish(options);

/** Compares two catalogs or sets of CRDs, and marks the changes that can break a manifest. */
export const diff: typeof import('./diff/diff.ts').diff = async (...args) =>
  (await import('./diff/diff.ts')).diff(...args);

/** Checks manifests as the API server would. */
export const validate: typeof import('./validate/validate.ts').validate = async (...args) =>
  (await import('./validate/validate.ts')).validate(...args);

/** Returns the objects that `validate` judges, with the values of Secrets masked. */
export const render: typeof import('./validate/render.ts').render = async (...args) =>
  (await import('./validate/render.ts')).render(...args);

/** Returns the objects that each cluster gains, loses or gets in another form, compared with `options.base`. */
export const renderChanges: typeof import('./validate/changes.ts').renderChanges = async (...args) =>
  (await import('./validate/changes.ts')).renderChanges(...args);

/** Returns the type, description, default and rules of a kind or of one of its fields. */
export const explain: typeof import('./explain/explain.ts').explain = async (...args) =>
  (await import('./explain/explain.ts')).explain(...args);
