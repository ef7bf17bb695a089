/**
 * Applies the rule tables of kubernetes/rules/ to the schema of a built-in kind. Rules that a CRD can express become
 * standard keywords, and the rest go under the `SERVER_RULES` keyword. With the rules of `core.ContainerPort`,
 * `hostPort: { type: integer }` becomes
 *
 *   { type: integer, minimum: 0, maximum: 65535, x-schemacat-server: { omitsZero: true } }
 *
 * A rule whose path crosses a `$ref` is applied to a copy of the target, so other uses of that type are unaffected.
 */

import { asList, isObject, type Json, type JsonObject } from '../../json.ts';
import type { CelCheck, FieldChoice, RulePart } from '../../kubernetes/parts.ts';
import {
  getKindTypeName,
  getRuleParts,
  getSchemaTypeName,
  hasRules,
  isActiveInRelease,
  type ScopedRulePart,
} from '../../kubernetes/table.ts';
import { memoizeByString } from '../../memo.ts';
import type { Grammar } from '../../pattern/names.ts';
import type { Definition } from '../definition.ts';
import type { StructuralSchema } from '../structural.ts';
import { getComponentKey, getProperties, mapSubschemas } from '../subschemas.ts';

export const SERVER_RULES = 'x-schemacat-server';

/** A CEL check of a built-in type. `path` is relative to that type. */
export type BuiltInRule = CelCheck &
  Pick<RulePart, 'immutableExcept'> & {
    path: string[];
    /** `required`: runs only on update. `optional`: also on create, with an optional `oldSelf`. `unused`: always. */
    oldSelf: 'required' | 'optional' | 'unused';
  };

/** The value of the `SERVER_RULES` keyword. */
export type ServerRules = Pick<RulePart, 'omitsZero' | 'keys' | 'computedDefault'> & {
  grammars?: Grammar[];
  uniqueBy?: string[][];
  choices?: FieldChoice[];
  rules?: BuiltInRule[];
};

const UNCHECKED_SUFFIX = ' unchecked';

/** Returns true if `node` refers to a type within which the server validates only the JSON types. */
export const isUncheckedReference = (node: Json | undefined): boolean =>
  isObject(node) && typeof node.$ref === 'string' && node.$ref.endsWith(UNCHECKED_SUFFIX);

const selectChildParts = (parts: ScopedRulePart[], segment: string): ScopedRulePart[] =>
  parts.filter(({ path }) => path[0] === segment).map(({ path, part }) => ({ path: path.slice(1), part }));

/** Returns true for strings, arrays and maps: these are rarely pointers in Go, so `omitempty` drops their zero value. */
function isOmitEmptyType({ type, additionalProperties }: JsonObject): boolean {
  return ['string', 'array'].includes(String(type)) || isObject(additionalProperties);
}

function classifyOldSelfUse({ rule }: CelCheck): BuiltInRule['oldSelf'] {
  if (rule.includes('oldSelf.hasValue()')) return 'optional';
  return rule.includes('oldSelf') ? 'required' : 'unused';
}

/** Applies `parts` to `node` in order, so that the rules of an enclosing type, which come last, take precedence. */
function applyParts(node: JsonObject, parts: RulePart[], serverRules: ServerRules): void {
  const publishedEnum = node.enum;
  for (const part of parts) {
    const { keywords, values, grammar, keys, uniqueBy, choice, computedDefault } = part;
    Object.assign(node, keywords);
    if (values && !publishedEnum) node.enum = values;
    if (part.required) node.default = undefined;
    if (part.omitsZero !== undefined) serverRules.omitsZero = part.omitsZero;
    if (keys) serverRules.keys = keys;
    if (computedDefault) serverRules.computedDefault = computedDefault;
    if (grammar) serverRules.grammars = [...(serverRules.grammars ?? []), grammar];
    if (uniqueBy) serverRules.uniqueBy = [...(serverRules.uniqueBy ?? []), uniqueBy];
    if (choice) serverRules.choices = [...(serverRules.choices ?? []), choice];
  }
  if (serverRules.omitsZero && Array.isArray(node.enum)) node.enum = node.enum.filter((value) => value !== '');
  node[SERVER_RULES] = Object.keys(serverRules).length > 0 ? (serverRules as JsonObject) : undefined;
}

export function withServerRules(structure: StructuralSchema, definition: Definition): StructuralSchema {
  const { group, version, kind, release } = definition;
  const getPublishedSchema = (name: string): JsonObject => structure.getComponent?.(name) ?? {};

  function stripConstraints(node: Json): Json {
    if (!isObject(node)) return node;
    if (node.$ref) return { ...node, $ref: node.$ref + UNCHECKED_SUFFIX };
    return { ...mapSubschemas(node, stripConstraints), required: undefined, enum: undefined };
  }

  /** `inheritedParts` come from the rules of enclosing types whose paths lead into this type. */
  function applyTypeRules(node: JsonObject, type: string, inheritedParts: ScopedRulePart[]): JsonObject {
    const isDisabled = (part: RulePart): boolean =>
      inheritedParts.some((inherited) => inherited.part.disables === part);
    const ownParts = (hasRules(group, version, release) ? getRuleParts(type) : []).filter(
      ({ part }) => isActiveInRelease(release, part) && !isDisabled(part),
    );
    const rules = ownParts.flatMap(({ path, part: { check, immutableExcept } }) =>
      check ? { ...check, path, immutableExcept, oldSelf: classifyOldSelfUse(check) } : [],
    );
    return refineSchema(
      node,
      [...ownParts.filter(({ part }) => !part.check), ...inheritedParts],
      rules.length > 0 ? { rules } : {},
    );
  }

  function refineSchema(source: JsonObject, parts: ScopedRulePart[], serverRules: ServerRules): JsonObject {
    const nodeParts = parts.filter(({ path }) => path.length === 0).map(({ part }) => part);
    if (nodeParts.some((part) => part.unchecked)) return stripConstraints(source) as JsonObject;
    if (source.$ref) {
      const name = getComponentKey(String(source.$ref));
      if (nodeParts.length === parts.length && nodeParts.every((part) => part.required)) return source;
      const copy = applyTypeRules(getPublishedSchema(name), getSchemaTypeName(name), parts);
      return { ...copy, description: source.description ?? copy.description };
    }
    const node = mapSubschemas(source, (child, keyword, name = '*') => {
      if (!isObject(child)) return child;
      return refineSchema(
        child,
        selectChildParts(parts, name),
        keyword === 'properties' && isOmitEmptyType(child) ? { omitsZero: true } : {},
      );
    });
    const required = parts.filter(({ path, part }) => part.required && path.length === 1).map(({ path }) => path[0]);
    const declared = Object.keys(getProperties(node)).filter((name) => required.includes(name));
    if (declared.length > 0) node.required = [...new Set([...asList(node.required), ...declared])].sort();
    applyParts(node, nodeParts, serverRules);
    return node;
  }

  const getComponent = (name: string): JsonObject =>
    name.endsWith(UNCHECKED_SUFFIX)
      ? (stripConstraints(getPublishedSchema(name.replace(UNCHECKED_SUFFIX, ''))) as JsonObject)
      : applyTypeRules(getPublishedSchema(name), getSchemaTypeName(name), []);
  const root = applyTypeRules(structure.root, getKindTypeName(group, kind), []);
  return { root, getComponent: memoizeByString(getComponent, Infinity), decoding: 'built-in' };
}
