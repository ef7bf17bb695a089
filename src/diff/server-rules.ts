/** Compares the rules that the tables in core/kubernetes/ add to a built-in type, where they are not CRD keywords. */

import { SERVER_RULES, type ServerRules } from '../core/definition/openapi/server-rules.ts';
import { asObject, toCanonicalJson } from '../core/json.ts';
import { type Check, getFieldShape, type Shape } from '../core/shape/shape.ts';
import type { SchemaNode } from './assertions.ts';
import { createChange, type LocalChange } from './change.ts';

interface ServerRule {
  /** Relative to the node. `*` is every list item or map value. */
  path: string[];
  /** Equal for rules that reject the same manifests. */
  identity: string;
  message: string;
}

/** Returns `path` in the notation of `Change.path`, such as `.ports[].name`, or undefined if `shape` lacks it. */
function formatRelativePath(shape: Shape | undefined, [step, ...rest]: string[]): string | undefined {
  if (!shape || step === undefined) return shape && '';
  const suffix = formatRelativePath(shape.items?.shape ?? getFieldShape(shape, step), rest);
  return suffix === undefined ? undefined : (shape.items ? '[]' : `.${step}`) + suffix;
}

/** A union's identity has only the members that `otherShape` declares, because the rest are added or removed fields. */
function listUnionRules({ union, message }: Check, otherShape: Shape): ServerRule[] {
  if (!union) return [];
  const members = union.members.filter((name) => otherShape.fields.has(name));
  if (union.min === 0 && members.length <= union.max) return [];
  return [{ path: [], identity: toCanonicalJson({ ...union, members }), message }];
}

function listServerRules({ node, shape }: SchemaNode, otherShape: Shape): ServerRule[] {
  const { grammars = [], keys } = asObject(node[SERVER_RULES]) as ServerRules;
  const createRule = (source: unknown, message: string, path: string[] = []): ServerRule => ({
    path,
    identity: toCanonicalJson(source),
    message,
  });
  return [
    ...grammars.map((grammar) => createRule(grammar, grammar.message)),
    ...(keys ? [createRule({ keys }, `each key ${keys.message}`)] : []),
    ...shape.uniqueBy.map((fields) => createRule(fields, `items must be unique by ${fields.join(' and ')}`)),
    ...shape.checks.flatMap((check) => listUnionRules(check, otherShape)),
    ...shape.builtInRules.map((rule) => createRule(rule, rule.message, rule.path)),
  ];
}

/** Yields each change with its path relative to the node. A rule of an added or removed field is not a change. */
export function* compareServerRules(previous: SchemaNode, current: SchemaNode): Generator<[string, LocalChange]> {
  const [before, after] = [listServerRules(previous, current.shape), listServerRules(current, previous.shape)];
  for (const [rules, otherRules, effect, action] of [
    [after, before, 'stricter', 'added'],
    [before, after, 'looser', 'removed'],
  ] as const) {
    const otherIdentities = new Set(otherRules.map(({ identity }) => identity));
    for (const { path, identity, message } of rules) {
      if (otherIdentities.has(identity) || formatRelativePath(previous.shape, path) === undefined) continue;
      const relativePath = formatRelativePath(current.shape, path);
      if (relativePath !== undefined) yield [relativePath, createChange('rule', effect, `rule ${action}: ${message}`)];
    }
  }
}
