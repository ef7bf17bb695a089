/** What each code means and how to fix it, for the reports that describe their rules. docs/codes.md has the details. */

import type { FindingCode, UncheckedCode, WarningCode } from '../../core/finding.ts';
import type { ProblemCode } from '../../core/problem.ts';

export type RuleCode = FindingCode | WarningCode | UncheckedCode | ProblemCode;

// biome-ignore format: one rule per line
export const RULES: Record<RuleCode, [description: string, help: string]> = {
  type: ['A value has the wrong type', 'Use the type that the message names. Quote a string that looks like a number or a boolean.'],
  value: ['A value is outside its enum, bounds, pattern or format', 'Use a value that the constraint in the message allows.'],
  required: ['A required field is missing', 'Add the field to the manifest, or to a patch that applies to it.'],
  'unknown-field': ['The kind does not have this field', 'Check the spelling and the indentation of the field, and the apiVersion.'],
  duplicate: ['A key, or an item of a set or map list, is repeated', 'Remove or rename one of the two.'],
  rule: ['A CEL rule or a built-in validation fails', 'Change the object so that it meets the condition in the message.'],
  admission: ['An admission policy denies the object', 'Change the object, or exempt it in the policy that the message names.'],
  apply: ['The deployer cannot apply the object', 'Change the object or the setting of its deployer that the message names.'],
  template: ['A substitution or a template cannot be evaluated', 'Fix the expression, or define the variable that it uses.'],
  conflict: ['An object or a kind is defined twice', 'Remove or rename one of the two definitions.'],
  reference: ['The target of a reference is missing', 'Fix the name, add the target, or pass it as --existing if the cluster has it.'],
  'missing-schema': ['There is no schema for the kind', 'Check the apiVersion and the kind. Pass its CRD as --crd, or add --catalog or --fetch.'],
  'unusable-schema': ['The schema of the kind is invalid or unreachable', 'Check the CRD or the catalog that the message names.'],
  deprecated: ['The API version is deprecated', 'Migrate to a newer version of the API.'],
  retired: ["Upstream's newest release no longer has the API version", 'Migrate to a current version before you upgrade the project.'],
  'off-by-default': ['The API version is disabled by default', 'Use a stable version, or enable this one in the API server.'],
  'rule-not-run': ['A CEL rule was not evaluated', 'Check the object with a server-side dry run.'],
  unconfirmed: ['A partially rendered resource is probably invalid', 'Fix the field, or supply the missing input that the message names.'],
  'not-deployed': ['No root includes the manifest', 'List the file in its kustomization, or remove it.'],
  'remote-chart': ['A remote chart was not checked', 'Add --fetch.'],
  'remote-source': ['A base, a file or a path outside the repository was not checked', 'Add --fetch, or validate that repository too.'],
  'missing-source': ['The source of a HelmRelease is not in the repository', 'Add the source to the repository, or pass it as --existing.'],
  'missing-values': ['Values or variables are encrypted or not in the repository', 'Pass the ConfigMap or the Secret as --existing.'],
  'values-schema': ["A chart's values.schema.json was not applied", 'Inline the documents that the schema refers to.'],
  submodule: ['A git submodule is not initialized', 'Run git submodule update --init.'],
  'not-expanded': ['A deployer resource was not expanded', 'Render it with its own tool, and validate the output.'],
  generator: ['The parameters of a generator are known only at deployment', 'Supply the objects that the message names, or validate the generated output.'],
  'unsupported-field': ['A field of a deployer resource was not applied', 'Render the resource with its own tool, and validate the output.'],
  policy: ['An admission policy was not evaluated', 'Check the objects with a server-side dry run, or with the tool of its engine.'],
  usage: ['The arguments are invalid', 'See schemacat validate --help.'],
  io: ['A file or directory cannot be read', 'Check its path and its permissions, or leave it out with --exclude.'],
  syntax: ['A file is not YAML or JSON as kubectl reads it', 'Fix the syntax, or leave the file out with --exclude if it is not a manifest.'],
  limit: ['An input exceeds a limit', 'Split the input, or leave it out with --exclude.'],
  invalid: ['A CRD, an OpenAPI document or a patch cannot be used', 'Fix the part that the message names.'],
  empty: ['An input has no manifest', 'Check the path, or the command that produced the input.'],
  source: ['A server or a program failed', 'Check the URL and the credentials, and run again.'],
  catalog: ['A catalog is damaged or unreachable', 'Check its location, or build it again.'],
  'not-rendered': ['A kustomization, a chart or a deployer resource cannot be rendered', 'Fix the path or the setting that the message names.'],
  internal: ['schemacat has a bug', 'Report it, with this input.'],
};
