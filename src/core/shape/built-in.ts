/** Adds to a shape the validation of a built-in kind that CRD keywords cannot express. */

import { countBetween } from '../condition/count.ts';
import { hasMaxSize } from '../condition/keywords.ts';
import { among, and, type Condition, or, some } from '../condition/logic.ts';
import type { ServerRules } from '../definition/openapi/server-rules.ts';
import { type FieldChoice, joinAlternatives } from '../kubernetes/parts.ts';
import { getTrustedMatcher } from '../pattern/matcher.ts';
import type { Grammar } from '../pattern/names.ts';
import { toGrammarCondition } from './formats.ts';
import { translateFieldCondition } from './observed.ts';
import { type Check, createShape, type ServerCheck, type Shape } from './shape.ts';

function createFullGrammarChecks({ inFull, message }: Grammar): ServerCheck[] {
  const matcher = inFull && getTrustedMatcher(inFull);
  return matcher ? [{ holds: (value) => typeof value !== 'string' || matcher.test(value), message }] : [];
}

/**
 * Expresses "at most one of the remaining fields" as `maxProperties`, a far smaller schema for the 30 volume sources.
 * An object with a null or unknown field is accepted, because the API server drops those before it counts.
 */
function limitKeyCount(shape: Shape, maxKeyCount: number): Condition {
  const mayDrop = or(some('values', among([null])), some('keys', among([...shape.fields.keys()], true)));
  return or(hasMaxSize('object', maxKeyCount), mayDrop);
}

/** Returns no check if one of `fields` is missing from `shape`, as it may be in an older Kubernetes release. */
function createChoiceChecks(shape: Shape, { min, max, fields, except = [], message }: FieldChoice): Check[] {
  const names = fields ?? [...shape.fields.keys()].filter((name) => !except.includes(name));
  if (!names.every((name) => shape.fields.has(name))) return [];
  const isSet = (name: string): Condition => translateFieldCondition(shape, name, true, { absent: false, null: false });
  const countsKeys = !fields && min === 0 && except.every((name) => shape.required.has(name));
  const condition = countsKeys ? limitKeyCount(shape, except.length + max) : countBetween(names.map(isSet), min, max);
  const quantity = min === max ? 'exactly' : min === 0 ? 'at most' : 'at least';
  return [
    {
      condition,
      message: message ?? `must set ${quantity} one of ${joinAlternatives(names)}`,
      union: { members: names, min, max },
    },
  ];
}

/** Call this after `shape.fields` is set. */
export function readServerRules(shape: Shape, serverRules: ServerRules): void {
  const { omitsZero, grammars = [], keys, uniqueBy = [], choices = [], rules = [], computedDefault } = serverRules;
  if (omitsZero) shape.presence = 'omitted';
  if (keys) {
    const key = createShape({ decoding: 'built-in', types: ['string'], constraints: toGrammarCondition(keys) });
    shape.keys = { description: undefined, shape: key };
  }
  shape.constraints = and(shape.constraints, ...grammars.map(toGrammarCondition));
  shape.serverChecks = grammars.flatMap(createFullGrammarChecks);
  shape.checks = choices.flatMap((choice) => createChoiceChecks(shape, choice));
  shape.uniqueBy = uniqueBy;
  shape.builtInRules = rules;
  shape.computedDefault = computedDefault;
}
