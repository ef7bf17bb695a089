/** Converts the constraints of a shape to JSON Schema assertions. The caller handles its fields and items. */

import { hasMinSize, matchesPattern } from '../condition/keywords.ts';
import { all, type Condition, ConditionTooLargeError, member, not, unlessNull } from '../condition/logic.ts';
import { formatNotKeywordError } from '../error-messages.ts';
import type { JsonObject } from '../json.ts';
import { asObject } from '../json.ts';
import { getContentAssertions, hasPlainEnum } from '../shape/content.ts';
import { guardByType } from '../shape/observed.ts';
import { type Check, getFieldShape, getSingleType, getZeroValue, type Shape } from '../shape/shape.ts';
import { isInheritedName, mergeInto, type Schema, toJsonSchema } from './conditions.ts';

/** The prefix of the `const` that makes a validator print the message of a failed rule. */
const RULE_PREFIX = 'rule: ';

const NOT_NULL = { not: { type: 'null' } };

function toNullableSchema(shape: Shape, nullable: boolean, condition: Condition): Schema {
  return toJsonSchema(nullable ? unlessNull(condition, true, getSingleType(shape)) : condition);
}

export function addType(body: JsonObject, { types }: Shape, nullable: boolean): void {
  if (types) body.type = nullable ? [...types, 'null'] : types.length === 1 ? types[0] : [...types];
}

/**
 * Converts a pattern that has a `patternErrorMessage` to a check, because kubeconform prints the regular expression
 * for a failed pattern but the message for a failed check. Used for built-in kinds, whose patterns have messages.
 */
function asCheck(term: Condition, mayBeEmpty: boolean): Check | undefined {
  if (typeof term === 'boolean') return undefined;
  const test = term.op === 'not' ? term.of : term;
  if (test.op !== 'keyword' || !test.schema.patternErrorMessage) return undefined;
  const { pattern, patternErrorMessage } = test.schema;
  if (test !== term)
    return { condition: not(matchesPattern(String(pattern))), message: formatNotKeywordError(test.schema) };
  return {
    condition: matchesPattern(mayBeEmpty ? `^$|${pattern}` : String(pattern)),
    message: String(patternErrorMessage),
  };
}

function addBuiltInConstraints(body: JsonObject, shape: Shape, nullable: boolean): void {
  const { constraints, presence, decoding } = shape;
  const omitsZero = decoding === 'built-in' && presence === 'omitted';
  // An empty field counts as absent: valid if the field is optional, invalid if it is required.
  const type = getSingleType(shape);
  if (omitsZero && !nullable && !shape.enum && (type === 'string' || type === 'array' || type === 'object'))
    mergeInto(body, toJsonSchema(hasMinSize(type, 1)));
  const checks: Check[] = [];
  for (const term of typeof constraints !== 'boolean' && constraints.op === 'and' ? constraints.of : [constraints]) {
    const check = asCheck(term, omitsZero);
    if (check) checks.push(check);
    else mergeInto(body, toJsonSchema(term));
  }
  // Validators load and run one combined check faster than several.
  const message = checks.map((check) => check.message).join(', and ');
  addChecks(body, shape, nullable, [{ condition: all(checks.map(({ condition }) => condition)), message }]);
}

/** `inBuiltInKind` is also true for shapes that a built-in kind shares with custom resources, such as ObjectMeta. */
export function addValueAssertions(body: JsonObject, shape: Shape, nullable: boolean, inBuiltInKind: boolean): void {
  if (shape.enum && hasPlainEnum(shape)) {
    const absent = !nullable ? [] : shape.presence === 'omitted' ? [getZeroValue(shape), null] : [null];
    const members = [...shape.enum.filter((value) => value !== null), ...absent];
    mergeInto(body, members.length > 0 && { enum: members });
  }
  if (inBuiltInKind) addBuiltInConstraints(body, shape, nullable);
  else if (shape.constraints !== true) mergeInto(body, toJsonSchema(shape.constraints));
  if (!shape.types && !nullable) mergeInto(body, NOT_NULL);
}

export function addRequired(body: JsonObject, shape: Shape, required: string[]): void {
  // An undeclared field is pruned before `required` is checked.
  const isRetained = (name: string): boolean => shape.decoding !== 'pruned' || getFieldShape(shape, name) !== undefined;
  const isPlain = (name: string): boolean => isRetained(name) && !isInheritedName(name);
  const plain = required.filter(isPlain);
  if (plain.length > 0) body.required = plain;
  if (plain.length === required.length) return;
  const conditions = required.map((name) => isPlain(name) || (isRetained(name) && member(name, true, false)));
  mergeInto(body, toNullableSchema(shape, true, guardByType(shape, 'object', all(conditions))));
}

/** Adds junctors, property counts and non-scalar enums. Returns false if one exceeded the size limit and was omitted. */
export function addContentAssertions(body: JsonObject, shape: Shape, nullable: boolean): boolean {
  let isComplete = true;
  for (const assertion of Object.values(getContentAssertions(shape))) {
    try {
      mergeInto(body, toNullableSchema(shape, nullable, assertion()));
    } catch (error) {
      if (!(error instanceof ConditionTooLargeError)) throw error;
      isComplete = false;
    }
  }
  return isComplete;
}

export function addChecks(body: JsonObject, shape: Shape, nullable: boolean, checks: readonly Check[]): void {
  for (const { condition, message, dependsOn } of checks) {
    const test = toNullableSchema(shape, nullable && !dependsOn, condition);
    if (test === true) continue;
    // kubeconform prints the expected `const`; yaml-language-server prints `errorMessage`.
    const check = { if: test, else: { const: RULE_PREFIX + message, errorMessage: message } };
    if (!dependsOn) mergeInto(body, check);
    else {
      const dependencies = asObject(body.dependencies);
      body.dependencies = { ...dependencies, [dependsOn]: mergeInto(asObject(dependencies[dependsOn]), check) };
    }
  }
}
