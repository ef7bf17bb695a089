/**
 * Compares the assertions that read several fields: CEL rules, junctors, property counts and list uniqueness. A new
 * assertion may be compatible, and an unchanged one may be breaking if the default of a field that it reads changed.
 */

import { compileRule } from '../core/cel/compile/rule.ts';
import type { Condition } from '../core/condition/logic.ts';
import { ConditionTooLargeError, UNKNOWN } from '../core/condition/logic.ts';
import type { JsonObject } from '../core/json.ts';
import { toCanonicalJson } from '../core/json.ts';
import { getContentAssertions } from '../core/shape/content.ts';
import type { Shape } from '../core/shape/shape.ts';
import { isUniqueList } from '../core/shape/shape.ts';
import { formatTruncatedList, toSingleLine } from '../core/text.ts';
import { type ChangeType, createChange, type LocalChange } from './change.ts';
import { isImplied } from './implication.ts';

/** The JSON source of a schema node and its parsed shape. */
export interface SchemaNode {
  node: JsonObject;
  shape: Shape;
}

interface Assertion {
  type: ChangeType;
  /** The name used in change messages. */
  name: string;
  /** The identity of the assertion: equal for assertions with the same source text. */
  source: string;
  /** False if its addition or removal is already reported as a change of a bound, enum or list type. */
  isReported: boolean;
  getCondition(): Condition;
  /** Returns true if the result may depend on a field named `field`. */
  readsField(field: string): boolean;
}

/** Matches a rule that compares an entire variable or uses `oldSelf`. Such a rule may read every nested field. */
const WHOLE_VALUE_USE = /(?<![.\w'"])[a-z]\w*\s*[=!]=\s*[a-z[{]|oldSelf/i;

const JUNCTORS = ['allOf', 'anyOf', 'oneOf', 'not'];

function collectAssertions({ node, shape }: SchemaNode): Assertion[] {
  const assertions = shape.rules.map((rule): Assertion => {
    const source = toSingleLine(rule.rule);
    const getCondition = (): Condition => {
      const compiled = compileRule(rule, shape);
      // A transition rule can fail an update.
      return compiled.status === 'not-on-create' ? UNKNOWN : compiled.condition;
    };
    const readsField = (field: string): boolean =>
      !/^\w+$/.test(field) || source.includes(field) || WHOLE_VALUE_USE.test(source);
    return {
      type: 'rule',
      name: `rule ${source.slice(0, 300)}`,
      source: `${source}${rule.optionalOldSelf ? '?' : ''}`,
      isReported: true,
      getCondition,
      readsField,
    };
  });
  const addConstraint = (
    name: string,
    source: unknown,
    getCondition: () => Condition,
    readsField: Assertion['readsField'] = () => true,
  ): void =>
    void assertions.push({
      type: 'constraint',
      name,
      source: name + toCanonicalJson(source),
      isReported: source !== null,
      getCondition,
      readsField,
    });

  const { junctors, count, enum: members } = getContentAssertions(shape);
  const declaredJunctors = JUNCTORS.filter((keyword) => node[keyword]);
  if (junctors)
    addConstraint(
      declaredJunctors.join(' and '),
      declaredJunctors.map((keyword) => node[keyword]),
      junctors,
    );
  if (count) addConstraint('the property count', null, count);
  if (members) addConstraint('the enum', null, members);
  if (isUniqueList(shape)) {
    const keys = shape.listKeys;
    addConstraint(
      'the uniqueness check',
      null,
      () => UNKNOWN,
      (field) => keys.length === 0 || keys.includes(field),
    );
  }
  // `compareServerRules` compares unions.
  for (const { message, condition } of shape.checks.filter(({ union }) => !union))
    addConstraint(`the check that ${message}`, message, () => condition);
  return assertions;
}

/** `affectedFields` are the nested fields whose processed value may differ, for example because of a new default. */
export function compareAssertions(
  previous: SchemaNode,
  current: SchemaNode,
  affectedFields: readonly string[],
): LocalChange[] {
  const [before, after] = [collectAssertions(previous), collectAssertions(current)];
  const [oldSources, newSources] = [before, after].map(
    (list) => new Map(list.map((assertion) => [assertion.source, assertion])),
  );
  let previousConditions: Condition[] | undefined;
  const isSafe = ({ getCondition }: Assertion): boolean => {
    try {
      previousConditions ??= before.map((assertion) => assertion.getCondition());
      return isImplied(getCondition(), previous.shape, previousConditions);
    } catch (error) {
      if (error instanceof ConditionTooLargeError) return false;
      throw error;
    }
  };
  const describeChange = ({ type, name }: Assertion, action: string): string =>
    type === 'rule' ? name.replace('rule', `rule ${action}:`) : `${name} ${action}`;

  const changes: LocalChange[] = [];
  for (const assertion of after) {
    const { type, name, source, readsField } = assertion;
    if (!oldSources?.has(source)) {
      const action = before.some((oldAssertion) => oldAssertion.name === name) ? 'changed' : 'added';
      if (assertion.isReported)
        changes.push(
          createChange(
            type,
            action === 'added' ? 'stricter' : 'changed',
            describeChange(assertion, action),
            !isSafe(assertion),
          ),
        );
    } else if (affectedFields.some(readsField) && !isSafe(assertion)) {
      const fields = formatTruncatedList(affectedFields.filter(readsField), 3);
      changes.push(createChange(type, 'changed', `${name} may now receive different values for ${fields}`, true));
    }
  }
  for (const assertion of before) {
    const isRemoved = !newSources?.has(assertion.source) && !after.some(({ name }) => name === assertion.name);
    if (isRemoved && assertion.isReported)
      changes.push(createChange(assertion.type, 'looser', describeChange(assertion, 'removed')));
  }
  return changes;
}
