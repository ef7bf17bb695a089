import type { Path } from './path.ts';

/** The reasons for which the API server rejects a manifest. docs/codes.md lists them. */
export type FindingCode =
  /** The value has the wrong type. */
  | 'type'
  /** The value is outside its enum, bounds, pattern or format, or fails a junctor. */
  | 'value'
  /** A required field is missing. */
  | 'required'
  /** The kind does not have this field. */
  | 'unknown-field'
  /** A key of a mapping, or an item of a set or map list, is duplicated. */
  | 'duplicate'
  /** A CEL rule, or a validation built into the server, fails. */
  | 'rule'
  /** The deployer cannot apply the object, although the server would accept it in a create. */
  | 'apply'
  /** A substitution, or the template of a generator, cannot be evaluated. */
  | 'template'
  /** One cluster gets the same object twice, with different content. */
  | 'conflict'
  /** It names a key or a port that its target does not have, or closes a cycle. */
  | 'reference'
  /** An admission policy denies it. */
  | 'admission'
  /** No schema of this kind was found. */
  | 'missing-schema'
  /** The schema of this kind is invalid, or its catalog is unreachable. */
  | 'unusable-schema';

/** The codes of findings that do not make the server reject the manifest. */
export type WarningCode =
  /** Upstream has deprecated this version. */
  | 'deprecated'
  /** Upstream's newest release no longer has this version. */
  | 'retired'
  /** A cluster serves this version only if it is explicitly enabled. */
  | 'off-by-default'
  /** schemacat cannot evaluate this CEL rule. */
  | 'rule-not-run'
  /** A template's output has a key twice. */
  | 'duplicate'
  /** The controller accepts a generator or a template that is probably wrong. */
  | 'template'
  /** One cluster gets the same object twice, with equal content. */
  | 'conflict'
  /** It names an object that its cluster does not get. */
  | 'reference'
  /** An admission policy warns of it. */
  | 'admission'
  /** It would be a finding, but the resource is partial, or its cluster is not fully known. */
  | 'unconfirmed'
  /** The manifest is in or below a kustomization's directory, and no root includes it. */
  | 'not-deployed';

/** The reasons for which something that is deployed was not followed. */
export const UNCHECKED_CODES = [
  /** A chart is downloaded only with `--fetch`. */
  'remote-chart',
  /** A base, a file or a path is in another repository. */
  'remote-source',
  /** The source of a HelmRelease is not in the repository. */
  'missing-source',
  /** Values or variables are encrypted, or not in the repository. */
  'missing-values',
  /** A chart's values.schema.json refers to another document. */
  'values-schema',
  /** A git submodule is not initialized. */
  'submodule',
  /** schemacat cannot expand this kind of deployer resource. */
  'not-expanded',
  /** The parameters of a generator, or the inputs of a provider, are known only at deployment. */
  'generator',
  /** A deployer resource or its source sets a field that schemacat does not apply. */
  'unsupported-field',
  /** An admission policy is of another engine, mutates objects, or reads what only the cluster knows. */
  'policy',
] as const;

export type UncheckedCode = (typeof UNCHECKED_CODES)[number];

/** A kind that no provider has. `hint` names its other versions, or a kind with a similar name. */
export interface MissingSchema {
  group: string;
  version: string;
  kind: string;
  hint?: string;
}

/** A finding at the field `path` of an object, before it is mapped to a location in a file. */
export interface FieldFinding<Code = FindingCode> {
  path: Path;
  code: Code;
  message: string;
  /** Set if a rule fails because a field is missing, which a patch might add. */
  isMissingField?: true;
  missingSchema?: MissingSchema;
  /** For a CEL rule: its text, and the path of its `self`. */
  source?: { rule: string; path: Path };
  /** The name of the admission policy that reports it, or `PodSecurity`. */
  policy?: string;
  /** Why the cluster may accept the object even if it is rendered in full. */
  uncertainty?: string;
}

export const createMissingFieldFinding = (path: Path): FieldFinding => ({
  path,
  code: 'required',
  message: 'required field is missing',
});

/** The result of validating one manifest, which is valid if `findings` is empty. */
export interface Verdict {
  findings: FieldFinding[];
  warnings: FieldFinding<WarningCode>[];
}
