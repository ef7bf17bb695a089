/**
 * Converts a condition to a draft-07 schema. For example:
 *
 *   and(member('mode', among(['On']), false), member('rate', true, false))
 *
 *   { "required": ["mode", "rate"], "properties": { "mode": { "const": "On" } } }
 */

import { resolveUnknowns } from '../condition/approximation.ts';
import { type Condition, not, type Test } from '../condition/logic.ts';
import { asObject, isObject, type Json, type JsonObject } from '../json.ts';
import { suppressEndAnchorBug } from '../pattern/end-anchor.ts';
import { escapeText } from '../pattern/rewrite.ts';

export type Schema = boolean | JsonObject;

/** Returns a schema that accepts every value for which `condition` is true or unknown. */
export function toJsonSchema(condition: Condition): Schema {
  return emitCondition(resolveUnknowns(condition));
}

/**
 * Returns true for the property names of `Object.prototype`. Ajv finds those on every object and skips `__proto__`,
 * so such a field is declared with `patternProperties` instead.
 */
export function isInheritedName(name: string): boolean {
  return name in Object.prototype;
}

export const toExactPattern = (name: string): string => `^${escapeText(name)}$`;

function emitCondition(condition: Condition): Schema {
  if (typeof condition === 'boolean') return condition;
  switch (condition.op) {
    case 'unknown':
      return true;
    case 'and':
      return emitAll(condition.of.map(emitCondition));
    case 'or':
      return { anyOf: condition.of.map(emitCondition) };
    case 'one':
      return { oneOf: condition.of.map(emitCondition) };
    case 'not':
      return emitNot(condition.of);
    case 'values': {
      const { values, negated } = condition;
      const schema = values.length === 1 ? { const: values[0] } : { enum: values };
      return negated ? { not: schema } : schema;
    }
    case 'keyword': {
      const { schema } = condition;
      return typeof schema.pattern === 'string' ? { ...schema, pattern: suppressEndAnchorBug(schema.pattern) } : schema;
    }
    case 'null':
      return withNull(emitCondition(condition.of), condition.otherwise === true, condition.type);
    case 'member':
      return emitMember(condition.name, emitCondition(condition.of), condition.otherwise === true);
    case 'every': {
      const schema = emitCondition(condition.of);
      if (condition.from > 0) return { items: Array(condition.from).fill(true), additionalItems: schema };
      return { [{ items: 'items', values: 'additionalProperties', keys: 'propertyNames' }[condition.over]]: schema };
    }
  }
}

/** Merges `schemas` into their conjunction. Constraints on different fields share one `properties` keyword. */
function emitAll(schemas: Schema[]): Schema {
  const merged: JsonObject = {};
  const fields: JsonObject = {};
  for (const schema of schemas) {
    const { properties, ...rest } = asObject(schema);
    if (isObject(properties) && Object.keys(properties).every((name) => !Object.hasOwn(fields, name))) {
      Object.assign(fields, properties);
      mergeInto(merged, rest);
    } else {
      mergeInto(merged, schema);
    }
  }
  return Object.keys(fields).length > 0 ? mergeInto(merged, { properties: fields }) : merged;
}

function emitNot(test: Test): Schema {
  const isAllItems = test.op === 'every' && test.over === 'items' && test.from === 0;
  return isAllItems ? { contains: emitCondition(not(test.of)) } : { not: emitCondition(test) };
}

function emitMember(name: string | number, schema: Schema, optional: boolean): Schema {
  let value: JsonObject;
  let presence: JsonObject;
  if (typeof name === 'number') {
    value = { items: [...Array(name).fill(true), schema] };
    presence = { minItems: name + 1 };
  } else if (isInheritedName(name)) {
    value = { patternProperties: { [toExactPattern(name)]: schema } };
    presence = { not: { type: 'object', propertyNames: { not: { const: name } } } };
  } else {
    value = { properties: { [name]: schema } };
    presence = { required: [name] };
  }
  return { ...(optional ? {} : presence), ...(schema === true ? {} : value) };
}

function isNullValid(schema: Json | undefined): boolean {
  if (!isObject(schema)) return schema !== false;
  const countAcceptingNull = (terms: Json | undefined): number => (terms as Json[]).filter(isNullValid).length;
  return (
    (schema.type === undefined || schema.type === 'null') &&
    (schema.const === undefined || schema.const === null) &&
    (schema.enum === undefined || (schema.enum as Json[]).includes(null)) &&
    (schema.not === undefined || !isNullValid(schema.not)) &&
    (schema.if === undefined || isNullValid(schema.if) || isNullValid(schema.else)) &&
    (schema.allOf === undefined || (schema.allOf as Json[]).every(isNullValid)) &&
    (schema.anyOf === undefined || countAcceptingNull(schema.anyOf) > 0) &&
    (schema.oneOf === undefined || countAcceptingNull(schema.oneOf) === 1)
  );
}

/** Makes `schema` accept null if `accepted`, and reject it otherwise. Adds a guard only if the result would differ. */
function withNull(schema: Schema, accepted: boolean, type: string | undefined): Schema {
  if (isNullValid(schema) === accepted) return schema;
  if (!accepted) return mergeInto(type ? { type } : { not: { type: 'null' } }, schema);
  if (!isObject(schema)) return { type: 'null' };
  // `not: { pattern }` rejects null, because null satisfies `pattern`. `not: { type: 'string', pattern }` accepts it.
  const negated =
    Object.keys(schema).length === 1 && isObject(schema.not) && type ? { not: { type, ...schema.not } } : false;
  if (negated && isNullValid(negated)) return negated;
  const { const: value, enum: values, ...rest } = schema;
  const members = value === undefined ? (values as Json[] | undefined) : values === undefined && [value];
  if (members && isNullValid(rest)) return { enum: [...members, null], ...rest };
  // Unlike `anyOf`, this adds no error about null to a validator's output.
  return { if: { type: 'null' }, else: schema };
}

/** Maps each keyword to the sibling that it depends on. Keywords of one group must come from the same schema. */
const KEYWORD_GROUPS: Record<string, string> = {
  additionalProperties: 'properties',
  patternProperties: 'properties',
  additionalItems: 'items',
  patternErrorMessage: 'pattern',
  else: 'if',
};

/** Adds the assertions of `schema` to `target`: as sibling keywords if none conflicts, otherwise under `allOf`. */
export function mergeInto(target: JsonObject, schema: Schema): JsonObject {
  if (schema === true) return target;
  const { allOf, required, ...keywords } = schema === false ? ({ not: {} } as JsonObject) : schema;
  const appendUnique = (key: 'allOf' | 'required', values: Json | undefined): void => {
    if (values !== undefined) target[key] = [...new Set([...((target[key] ?? []) as Json[]), ...(values as Json[])])];
  };
  appendUnique('required', required);
  const usedGroups = new Set(Object.keys(target).map((key) => KEYWORD_GROUPS[key] ?? key));
  if (Object.keys(keywords).some((key) => usedGroups.has(KEYWORD_GROUPS[key] ?? key)))
    appendUnique('allOf', [keywords]);
  else Object.assign(target, keywords);
  appendUnique('allOf', allOf);
  return target;
}
