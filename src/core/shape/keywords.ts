/** Reads the keywords of one schema node, except those that contain subschemas. */

import {
  hasFactor,
  hasMaxSize,
  hasMinSize,
  isOfType,
  type JsonType,
  matchesPattern,
  matchesTrustedPattern,
  satisfiesBound,
  UNIQUE_ITEMS,
} from '../condition/keywords.ts';
import { all, type Condition, not, UNKNOWN } from '../condition/logic.ts';
import { isWellKnownPattern } from '../definition/openapi/well-known.ts';
import { isTyped } from '../definition/structural.ts';
import { asList, isObject, type Json, type JsonObject, toCanonicalJson } from '../json.ts';
import { LIMITS } from '../limits.ts';
import { compileRe2, getRe2SyntaxError } from '../pattern/matcher.ts';
import { rewritePattern } from '../pattern/rewrite.ts';
import { SchemacatError } from '../problem.ts';
import { FLOAT32, getFormatCondition, INT32, INT64 } from './formats.ts';
import { getFullFormatCheck } from './full-formats.ts';
import type { ServerCheck } from './shape.ts';
import { canHaveType, hasOnlyType, isUniqueList, type Rule, type Shape } from './shape.ts';

interface KeywordValueTypes {
  'a string': string;
  'a number': number;
  'an integer': number;
  'a boolean': boolean;
  'a list': Json[];
  'a list of strings': string[];
  'a mapping': JsonObject;
}

const TYPE_PREDICATES: { [Expectation in keyof KeywordValueTypes]: (value: Json) => boolean } = {
  'a string': (value) => typeof value === 'string',
  'a number': (value) => typeof value === 'number',
  'an integer': Number.isInteger,
  'a boolean': (value) => typeof value === 'boolean',
  'a list': Array.isArray,
  'a list of strings': (value) => Array.isArray(value) && value.every(TYPE_PREDICATES['a string']),
  'a mapping': isObject,
};

export function createMalformedSchemaError(path: string, expected: string, value: Json | undefined): SchemacatError {
  const actual = String(JSON.stringify(value)).slice(0, 60);
  return new SchemacatError(
    'invalid',
    `in the schema, ${path.replace(/^[./]/, '')} must be ${expected}, not ${actual}`,
  );
}

/** Returns `node[keyword]`, and throws unless it has the `expected` type. Null counts as absent, as on the API server. */
export function getKeywordValue<Expectation extends keyof KeywordValueTypes>(
  node: JsonObject,
  keyword: string,
  expected: Expectation,
  path: string,
): KeywordValueTypes[Expectation] | undefined {
  const value = node[keyword];
  if (value === undefined || value === null) return undefined;
  if (!TYPE_PREDICATES[expected](value)) throw createMalformedSchemaError(`${path}/${keyword}`, expected, value);
  return value as KeywordValueTypes[Expectation];
}

const TYPES: readonly Json[] = ['array', 'boolean', 'integer', 'number', 'object', 'string'];

const ANNOTATIONS = new Set([
  'title',
  'x-kubernetes-embedded-resource',
  'x-kubernetes-int-or-string',
  'x-kubernetes-list-map-keys',
  'x-kubernetes-list-type',
  'x-kubernetes-map-type',
  'x-kubernetes-preserve-unknown-fields',
  'x-kubernetes-validations',
]);

const NUMBER_KEYWORDS = new Set(['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf']);

export function readKeywords(shape: Shape, node: JsonObject, path: string, notes: string[]): void {
  shape.types = readTypes(node, path);
  const constraints: Condition[] = [];
  let hasBounds = false;
  for (const keyword of Object.keys(node).sort()) {
    if (node[keyword] === null || node[keyword] === undefined) continue;
    const constraint = readKeyword(shape, node, keyword, path, notes);
    if (constraint !== true) constraints.push(constraint);
    hasBounds ||= NUMBER_KEYWORDS.has(keyword);
  }
  if (hasBounds || canHaveType(shape, 'integer')) constraints.push(...readNumberConstraints(shape, node, path));
  if (constraints.length > 0) shape.constraints = all(constraints);
}

/** Stores `keyword` in `shape`, and returns the condition that it imposes on a value. */
function readKeyword(shape: Shape, node: JsonObject, keyword: string, path: string, notes: string[]): Condition {
  const readValue = <Expectation extends keyof KeywordValueTypes>(
    expected: Expectation,
  ): KeywordValueTypes[Expectation] => getKeywordValue(node, keyword, expected, path) as KeywordValueTypes[Expectation];
  if (ANNOTATIONS.has(keyword) && node[keyword]) {
    shape.annotations ??= {};
    shape.annotations[keyword] = keyword === 'title' ? readValue('a string') : node[keyword];
  }
  switch (keyword) {
    case 'required':
      shape.required = new Set(readValue('a list of strings'));
      return true;
    case 'default':
      shape.default = node.default;
      return true;
    case 'nullable':
      shape.nullable = readValue('a boolean');
      return true;
    case 'enum': {
      const members = new Map(readValue('a list').map((value) => [toCanonicalJson(value), value]));
      if (members.size > 0) shape.enum = [...members.values()];
      return true;
    }
    case 'example':
      shape.annotations = { ...shape.annotations, examples: [node.example as Json] };
      return true;
    case 'x-kubernetes-validations':
      shape.rules = readValue('a list').map((rule) => readRule(rule, `${path}/${keyword}`));
      return true;
    case 'minProperties':
    case 'maxProperties':
      shape[keyword] = readValue('an integer');
      return true;
    case 'minItems':
      return hasMinSize('array', readValue('an integer'));
    case 'maxItems':
      shape.maxItems = readValue('an integer');
      return hasMaxSize('array', shape.maxItems);
    case 'uniqueItems':
      return !readValue('a boolean') || UNIQUE_ITEMS;
    case 'x-kubernetes-list-type':
      shape.listType = readValue('a string');
      return !isUniqueList(shape) || UNIQUE_ITEMS;
    case 'x-kubernetes-list-map-keys':
      if (node['x-kubernetes-list-type'] === 'map') shape.listKeys = asList(node[keyword]).map(String);
      return true;
    case 'minLength':
      return hasMinSize('string', readValue('an integer'));
    case 'maxLength':
      return hasMaxSize('string', readValue('an integer'));
    case 'format':
      shape.format = readValue('a string');
      if (isTyped(shape.decoding) || !canHaveType(shape, 'string')) return true;
      addServerCheck(shape, getFullFormatCheck(shape.format));
      return getFormatCondition(shape.format);
    case 'pattern': {
      const { pattern, reason } = rewritePattern(readValue('a string'));
      const createCondition = isWellKnownPattern(readValue('a string')) ? matchesTrustedPattern : matchesPattern;
      if (pattern !== undefined)
        return (
          pattern === '' || createCondition(pattern, getKeywordValue(node, 'patternErrorMessage', 'a string', path))
        );
      notes.push(`the pattern of ${path.replace(/^\./, '')} is not enforced: ${reason}`);
      addServerCheck(shape, createRe2PatternCheck(readValue('a string')));
      return UNKNOWN;
    }
    default:
      return true;
  }
}

function addServerCheck(shape: Shape, check: ServerCheck | undefined): void {
  if (check) shape.serverChecks = [...shape.serverChecks, check];
}

/** Returns a check for a valid RE2 pattern that has no equivalent in the syntax common to RE2 and ECMAScript. */
function createRe2PatternCheck(pattern: string): ServerCheck | undefined {
  // Past the limit, `holds` throws a `PatternLimitError`, which affects only the manifests that have the field.
  if (pattern.length <= LIMITS.patternLength && getRe2SyntaxError(pattern)) return undefined;
  return {
    holds: (value) => typeof value !== 'string' || compileRe2(pattern).test(value),
    message: `must match ${pattern}`,
  };
}

/** Allows a relative error of 1e-9 in the quotient, as kube-openapi's `MultipleOf` does. */
function isMultiple(value: number, factor: number): boolean {
  const quotient = value / factor;
  return Math.abs(quotient - Math.round(quotient)) <= 1e-9 * Math.abs(quotient);
}

function readTypes(node: JsonObject, path: string): JsonType[] | undefined {
  if (node['x-kubernetes-int-or-string'] === true) return ['integer', 'string'];
  if (TYPES.includes(node.type ?? null)) return [node.type as JsonType];
  const types = [...new Set(Array.isArray(node.type) ? node.type : node.type ? [node.type] : [])];
  if (!types.every((type) => TYPES.includes(type))) {
    throw createMalformedSchemaError(`${path}/type`, `one of ${TYPES.join(', ')}`, node.type);
  }
  return types.length > 0 ? (types as JsonType[]) : undefined;
}

function readRule(entry: Json, path: string): Rule {
  const rule = isObject(entry) ? getKeywordValue(entry, 'rule', 'a string', path) : undefined;
  if (!isObject(entry) || rule === undefined)
    throw createMalformedSchemaError(path, 'a list of mappings with a rule', entry);
  const [message, messageExpression, fieldPath] = ['message', 'messageExpression', 'fieldPath'].map((key) =>
    getKeywordValue(entry, key, 'a string', path),
  );
  return { rule, message, messageExpression, fieldPath, optionalOldSelf: entry.optionalOldSelf === true };
}

function readNumberConstraints(shape: Shape, node: JsonObject, path: string): Condition[] {
  const conditions: Condition[] = [];
  const int32 = shape.format === 'int32' && (hasOnlyType(shape, 'integer') || isTyped(shape.decoding));
  let range: readonly [number, number] | undefined;
  if (int32) range = INT32;
  else if (shape.types?.includes('integer')) range = INT64;
  else if (shape.format === 'float' && hasOnlyType(shape, 'number')) range = FLOAT32;

  for (const [keyword, exclusive, rangeIndex] of [
    ['minimum', 'exclusiveMinimum', 0],
    ['maximum', 'exclusiveMaximum', 1],
  ] as const) {
    const limit = getKeywordValue(node, keyword, 'a number', path);
    const isExclusive = getKeywordValue(node, exclusive, 'a boolean', path);
    const rangeLimit = range?.[rangeIndex];
    if (rangeLimit !== undefined && (limit === undefined || (rangeIndex ? limit > rangeLimit : limit < rangeLimit))) {
      conditions.push(satisfiesBound(keyword, rangeLimit));
    } else if (limit !== undefined) {
      conditions.push(satisfiesBound(isExclusive ? exclusive : keyword, limit));
    }
  }

  const factor = getKeywordValue(node, 'multipleOf', 'a number', path);
  if (factor === undefined) return conditions;
  if (factor <= 0) return [not(isOfType('number'))];
  // Validators disagree on factors such as 0.1, which a double cannot represent exactly.
  if (Number.isInteger(factor * 1024)) return [...conditions, hasFactor(factor)];
  addServerCheck(shape, {
    holds: (value) => typeof value !== 'number' || isMultiple(value, factor),
    message: `must be a multiple of ${factor}`,
  });
  return [...conditions, UNKNOWN];
}
