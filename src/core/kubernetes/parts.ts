/**
 * Builders for the rule tables in rules/, which declare the server's validation of built-in types. A table maps a type
 * to its rules, with one row per field:
 *
 *   'core.Toleration': {
 *     effect: oneOf('NoSchedule PreferNoSchedule NoExecute'),
 *     tolerationSeconds: onlyWhen('effect', 'NoExecute'),
 *   }
 *
 * A row's key is one or more space-separated paths, relative to the type. `*` matches every list item or map value,
 * `a|b` either field, and `self` the object itself. A path into another type extends that type's rules at that path
 * only. A row is ignored in a release that does not have its field.
 */

import type { Json, JsonObject } from '../json.ts';
import type { Grammar } from '../pattern/names.ts';

/** A CEL rule for each value at its row's path. `it` is the value, `key` its key or index, `self` the object. */
export type CelCheck = {
  rule: string;
  /** The error message. It may presuppose the violation, as "is also in keys" does. */
  message: string;
  /** The rule as documentation of its field, with its condition. Needed unless `message` is true of every valid value. */
  statement?: string;
  isValidateOnly?: true;
  isMissingField?: true;
  isRatcheted?: true;
  isExemption?: true;
};

/** Bounds on how many of `fields` are set. `fields` defaults to all declared fields except those in `except`. */
export type FieldChoice = { min: number; max: number; fields?: string[]; except?: string[]; message?: string };

/** One constraint, default or decoding option of a field. */
export interface RulePart {
  /** OpenAPI keywords, as in a CRD schema. */
  keywords?: JsonObject;
  /** Enum values, used only if the OpenAPI document declares no enum for the field. */
  values?: string[];
  grammar?: Grammar;
  /** The grammar of a map's keys. */
  keys?: Grammar;
  uniqueBy?: string[];
  choice?: FieldChoice;
  check?: CelCheck;
  /** Makes the field immutable except for these relative paths. A change is still allowed if `check` is true. */
  immutableExcept?: string[];
  required?: true;
  /** Whether the zero value counts as absent. Defaults to true for strings, lists and maps. */
  omitsZero?: boolean;
  computedDefault?: { expression: string; merges: boolean };
  /** The server validates only the JSON types within this field. */
  unchecked?: true;
  /** A part of the field's own type that does not apply at this path. */
  disables?: RulePart;
  /** The first and last Kubernetes minor version to which this part applies, inclusive. */
  since?: number;
  until?: number;
}

export type RuleRow = RulePart | RuleRow[];
export type TypeRules = Record<string, RuleRow>;
/** Keyed by one or more space-separated type names, such as `apps.Deployment`. */
export type RuleTable = Record<string, TypeRules>;

export const splitWords = (text: string): string[] => text.split(/\s+/).filter(Boolean);
export const flattenRow = (row: RuleRow): RulePart[] => (Array.isArray(row) ? row.flatMap(flattenRow) : [row]);
export const joinAlternatives = (names: string[]): string => names.join(', ').replace(/, (?=[^,]*$)/, ' or ');

export const since = (release: number, row: RuleRow): RuleRow =>
  flattenRow(row).map((part) => ({ ...part, since: release }));
export const until = (release: number, row: RuleRow): RuleRow =>
  flattenRow(row).map((part) => ({ ...part, until: release }));

// Presence

export const REQUIRED: RulePart = { required: true };
/** For a number or boolean that is not a pointer in Go. */
export const ZERO_IS_ABSENT: RulePart = { omitsZero: true };
/** For a string pointer in Go, or a list for which the server distinguishes empty from absent. */
export const EMPTY_IS_SET: RulePart = { omitsZero: false };
export const UNCHECKED: RulePart = { unchecked: true };
export const byDefault = (value: Json): RulePart => ({ keywords: { default: value } });
/** A default computed from `self` by `expression`, a CEL optional. With `merges`, it adds a map's missing keys. */
export const computedDefault = (expression: string, merges = false): RulePart => ({
  computedDefault: { expression, merges },
});

// Values

export const oneOf = (values: string): RulePart => ({ values: splitWords(values) });
/** Overrides the OpenAPI document's enum with a subset of it. */
export const restrictEnum = (values: string): RulePart => ({ keywords: { enum: splitWords(values) } });
export const between = (minimum: number, maximum: number): RulePart => ({ keywords: { minimum, maximum } });
export const atLeast = (minimum: number): RulePart => ({ keywords: { minimum } });
export const maxItems = (count: number): RulePart => ({ keywords: { maxItems: count } });
export const maxLength = (count: number): RulePart => ({ keywords: { maxLength: count } });
export const NOT_EMPTY: RulePart = { keywords: { minLength: 1 } };
export const NOT_NEGATIVE: RulePart = atLeast(0);
export const POSITIVE: RulePart = atLeast(1);

export const matching = (pattern: string, description: string, length?: number): RulePart => ({
  grammar: { pattern: `^(${pattern})$`, message: `must be ${description}`, maxLength: length },
});
export const keyedBy = ({ grammar }: RulePart): RulePart => ({ keys: grammar });

// Lists

export const UNIQUE: RulePart = { keywords: { uniqueItems: true } };
/** Items must be unique by the values of `fields`, which every item has. */
export const uniqueBy = (fields: string): RulePart => ({ ...UNIQUE, uniqueBy: splitWords(fields) });
/** Like `uniqueBy`, but ignores items that omit one of `fields`. */
export const uniqueWhereSet = (fields: string): RulePart => ({ uniqueBy: splitWords(fields) });

// Fields that depend on each other

export const exactlyOneOf = (fields: string): RulePart => ({ choice: { min: 1, max: 1, fields: splitWords(fields) } });
export const atMostOneOf = (fields: string): RulePart => ({ choice: { min: 0, max: 1, fields: splitWords(fields) } });
export const atLeastOneOf = (fields: string): RulePart => ({ choice: { min: 1, max: 99, fields: splitWords(fields) } });
/** Bounds the number of set fields, not counting `except`. Covers fields added by later releases. */
export const fieldCount = (min: number, max: number, except = '', message?: string): RulePart => ({
  choice: { min, max, except: splitWords(except), message },
});

export const check = (rule: string, message: string, statement?: string): RulePart => ({
  check: { rule, message, statement },
});

/** A check whose failure means that a field is missing. */
export const presenceCheck = (rule: string, message: string, statement?: string): RulePart => ({
  check: { rule, message, statement, isMissingField: true },
});

/**
 * A check that runs in `validate` but is omitted from schemas. Use it for a check that applies to few manifests and
 * would enlarge the schema of every kind that contains a pod spec: kubeconform compiles the whole schema on every run.
 */
export const validateOnlyCheck = (rule: string, message: string, statement?: string): RulePart => ({
  check: { rule, message, statement, isValidateOnly: true },
});

/** A check that an update skips for a value that the old object has at the same row path, as it may predate the rule. */
export const ratcheted = ({ check }: RulePart): RulePart => ({ check: check && { ...check, isRatcheted: true } });

/** Where `rule` is true, the server validates only the JSON types within the value. A schema cannot express this. */
export const exemption = (rule: string, message: string): RulePart => ({
  check: { rule, message, isValidateOnly: true, isExemption: true },
});

/** Returns CEL for the optional value at `path`, relative to `self` unless it starts with `it.` or `oldSelf.`. */
export const selectOptional = (path: string): string =>
  (/^(it|oldSelf)\./.test(path) ? path : `self.${path}`).replaceAll('.', '.?');
export const hasField = (path: string): string => `${selectOptional(path)}.hasValue()`;
export const isOneOf = (path: string, values: string): string =>
  `(${selectOptional(path)}.orValue('') in ${JSON.stringify(splitWords(values))})`;
export const isTrue = (path: string): string => `${selectOptional(path)}.orValue(false)`;
export const selectList = (path: string): string => `${selectOptional(path)}.orValue([])`;
export const selectMap = (path: string): string => `${selectOptional(path)}.orValue({})`;

export const forbidden = (context: string): RulePart => check('false', `cannot be set ${context}`);
export const requiresField = (path: string): RulePart => presenceCheck(hasField(path), `requires ${path} to be set`);
export const excludesField = (path: string, statement?: string): RulePart =>
  check(`!${hasField(path)}`, `cannot be set together with ${path}`, statement);
export const onlyWhen = (path: string, values: string): RulePart =>
  check(isOneOf(path, values), `can be set only when ${path} is ${joinAlternatives(splitWords(values))}`);
/** Requires the field at `path` when this field has one of `values`. */
export const requiresFieldWhen = (values: string, path: string): RulePart =>
  presenceCheck(
    `!(it in ${JSON.stringify(splitWords(values))}) || ${hasField(path)}`,
    `${joinAlternatives(splitWords(values))} requires ${path} to be set`,
  );

/** Rows for a discriminated union: `members[value]` is set if and only if `discriminator` equals `value`. */
export function union(discriminator: string, members: Record<string, string>, ...extraRows: RuleRow[]): TypeRules {
  const entries = Object.entries(members);
  return {
    [discriminator]: [extraRows, entries.map(([value, field]) => requiresFieldWhen(value, field))],
    ...Object.fromEntries(entries.map(([value, field]) => [field, onlyWhen(discriminator, value)])),
  };
}

// Updates. A rule that references `oldSelf` runs only on update, unless it calls `oldSelf.hasValue()`.

export const immutable = ({
  except = '',
  unless = 'false',
  message = 'cannot be changed',
  statement,
}: Partial<Record<'except' | 'unless' | 'message' | 'statement', string>>): RulePart => ({
  immutableExcept: splitWords(except),
  check: { rule: unless, message, statement },
});
export const IMMUTABLE: RulePart = immutable({});
/** `path` is that of the row, relative to the type. */
export const immutableOnceSet = (path: string): RulePart =>
  immutable({ unless: `!${hasField(`oldSelf.${path}`)}`, statement: 'cannot be changed once it is set' });
