/** Validates a CRD's CEL rules: their types, their estimated costs and their other fields. */

import { compileExpression } from '../../cel/check/compile.ts';
import { estimateCost } from '../../cel/check/cost.ts';
import { NEWEST_RELEASE } from '../../cel/check/functions.ts';
import type { SchemaType } from '../../cel/check/schema-types.ts';
import { deriveSchemaType, MAX_REQUEST_BYTES } from '../../cel/check/schema-types.ts';
import { containsIdentifier } from '../../cel/check/tree.ts';
import { createType } from '../../cel/check/types.ts';
import { formatKeywordError } from '../../error-messages.ts';
import { asList, asObject } from '../../json.ts';
import type { Shape } from '../../shape/shape.ts';
import { getUndeclaredFieldShape, isMap } from '../../shape/shape.ts';
import { parseFieldPath } from '../rule-runner.ts';
import type { Reporter, SchemaNodeContext } from './context.ts';

const REASONS = ['Duplicate', 'Forbidden', 'Invalid', 'Required'].map((reason) => `FieldValue${reason}`);

const MAX_EXPRESSION_COST = 10_000_000;
const MAX_SCHEMA_COST = 100_000_000;

/** A cost this high usually results from an operand whose size the server cannot bound. */
const UNBOUNDED_COST = 1e17;

function formatCostError(cost: number, limit: number): string {
  const excess = `exceeds the limit of ${limit.toLocaleString('en-US')}; set or lower maxItems, maxProperties and maxLength`;
  return cost < UNBOUNDED_COST
    ? `of ${cost.toLocaleString('en-US')} ${excess}`
    : `${excess}, and avoid operands of unknown size, such as the result of string() or orValue()`;
}

export function checkTotalCost(cost: number, report: Reporter): void {
  if (cost > MAX_SCHEMA_COST) report([], `the rules' total estimated cost ${formatCostError(cost, MAX_SCHEMA_COST)}`);
}

/** Returns the CEL type of a node, if it has one and it or an ancestor has rules. */
export function getRuleType({
  node,
  shape,
  isRoot,
  inheritedType,
  options,
}: SchemaNodeContext): SchemaType | undefined {
  if (inheritedType || shape.rules.length === 0) return inheritedType;
  return deriveSchemaType(node, options.release ?? NEWEST_RELEASE, isRoot);
}

/** `type` is the CEL type of the node. Returns the estimated cost of those of its rules that have no finding. */
export function checkRules(context: SchemaNodeContext, type: SchemaType | undefined, report: Reporter): number {
  const { node, shape, isCorrelated } = context;
  const { release, storedExpressions, isSchemaUnchanged } = context.options;
  if (shape.rules.length === 0) return 0;
  if (!type) {
    report([], 'cannot be set where the value, or its items or values, has no type');
    return 0;
  }
  const cardinality = context.cardinality ?? Math.floor(MAX_REQUEST_BYTES / (type.minJsonLength + 1));
  const declaredRules = asList(node['x-kubernetes-validations']);
  let totalCost = 0;
  for (const [index, { rule, message, messageExpression, fieldPath }] of shape.rules.entries()) {
    const { reason, optionalOldSelf = null } = asObject(declaredRules[index]);
    const oldSelf = optionalOldSelf ? createType('optional', type) : type;
    const variables = new Map(Object.entries({ self: type, oldSelf }));
    const checkExpression = (key: string, expression: string, resultType: string, runCount: number) => {
      const environment = { variables, release, isStored: storedExpressions.has(expression) };
      const { tree, error } = compileExpression(expression, environment, [resultType]);
      if (error) report([index, key], error);
      const cost = tree ? estimateCost(tree, type, release) * runCount : 0;
      if (cost > MAX_EXPRESSION_COST && !isSchemaUnchanged)
        report([index, key], `the estimated cost ${formatCostError(cost, MAX_EXPRESSION_COST)}`);
      else totalCost += cost;
      return tree;
    };
    const tree = checkExpression('rule', rule, 'bool', cardinality);
    // The server counts a message expression once, however many values the node has.
    if (messageExpression) checkExpression('messageExpression', messageExpression, 'string', 1);
    if (tree && containsIdentifier(tree, 'oldSelf')) {
      if (!isCorrelated)
        report([index, 'rule'], 'cannot use oldSelf inside a list unless its x-kubernetes-list-type is map');
    } else if (tree && optionalOldSelf !== null)
      report([index, 'optionalOldSelf'], 'requires a rule that uses oldSelf');
    if (message && !/^.+$/.test(message.trim())) report([index, 'message'], 'must be a single non-blank line');
    if (!message && /[\n\r]/.test(rule.trim())) report([index, 'message'], 'required if the rule has line breaks');
    if (reason && !REASONS.includes(String(reason)))
      report([index, 'reason'], formatKeywordError('enum', { enum: REASONS }, reason));
    const getChildShape = (parent: Shape | undefined, name: string): Shape | undefined =>
      parent && (isMap(parent) ? getUndeclaredFieldShape(parent) : parent.fields.get(name)?.shape);
    if (!parseFieldPath(fieldPath).reduce(getChildShape, shape))
      report([index, 'fieldPath'], 'must refer to a declared field');
  }
  return totalCost;
}
