/** Conditions for single JSON Schema keywords. As in JSON Schema, each accepts the types that it does not apply to. */
import { type Json, toCanonicalJson } from '../json.ts';
import { createLinearMatcher, getTrustedMatcher, type Matcher } from '../pattern/matcher.ts';
import { type Condition, keyword, not } from './logic.ts';

export type JsonType = 'array' | 'boolean' | 'integer' | 'null' | 'number' | 'object' | 'string';

export function hasType(value: Json, type: JsonType): boolean {
  if (type === 'integer') return Number.isInteger(value);
  return type === (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);
}

export function isOfType(type: JsonType): Condition {
  return keyword({ type }, (value) => hasType(value, type));
}

export type Bound = 'minimum' | 'maximum' | 'exclusiveMinimum' | 'exclusiveMaximum';

export function satisfiesBound(name: Bound, limit: number): Condition {
  return keyword({ [name]: limit }, (value) => {
    if (typeof value !== 'number') return true;
    return value === limit ? !name.startsWith('exclusive') : value > limit === name.endsWith('inimum');
  });
}

export function hasFactor(factor: number): Condition {
  return keyword({ multipleOf: factor }, (value) => typeof value !== 'number' || value % factor === 0);
}

export type SizedType = 'string' | 'array' | 'object';

const SIZE_KEYWORDS = { string: 'Length', array: 'Items', object: 'Properties' } as const;

function getSize(value: Json): number {
  if (typeof value === 'string') return /[\ud800-\udbff]/.test(value) ? [...value].length : value.length;
  return Object.keys(value as object).length;
}

export function hasMinSize(type: SizedType, limit: number): Condition {
  if (limit <= 0) return true;
  const schema = { [`min${SIZE_KEYWORDS[type]}`]: limit };
  return keyword(schema, (value) => !hasType(value, type) || getSize(value) >= limit);
}

export function hasMaxSize(type: SizedType, limit: number): Condition {
  if (limit === Infinity) return true;
  if (limit < 0) return not(isOfType(type));
  const schema = { [`max${SIZE_KEYWORDS[type]}`]: limit };
  return keyword(schema, (value) => !hasType(value, type) || getSize(value) <= limit);
}

/** `pattern` must be portable. Editors and `validate` show `message` instead of the pattern. */
export const matchesPattern = (pattern: string, message?: string): Condition =>
  createPatternTest(createLinearMatcher(pattern), pattern, message);

/** A faster `matchesPattern` for patterns defined in this project, which need no linear-time guarantee. */
export const matchesTrustedPattern = (pattern: string, message?: string): Condition =>
  createPatternTest(getTrustedMatcher(pattern), pattern, message);

function createPatternTest(matcher: Matcher, pattern: string, message: string | undefined): Condition {
  const schema = message === undefined ? { pattern } : { pattern, patternErrorMessage: message };
  return keyword(schema, (value) => typeof value !== 'string' || matcher.test(value));
}

export const UNIQUE_ITEMS: Condition = keyword(
  { uniqueItems: true },
  (value) => !Array.isArray(value) || new Set(value.map(toCanonicalJson)).size === value.length,
);
