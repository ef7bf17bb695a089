/** Decides whether `matchConstraints`, or the `matchResources` of a binding, select a request. */

import type { GroupVersionKind } from '../definition/definition.ts';
import { asList, asObject, getField, getOwnProperty, type Json, type JsonObject } from '../json.ts';
import { listRequirements, matchesSelector } from '../kubernetes/label-selector.ts';
import { hasPlaceholder } from '../resource/placeholders.ts';
import { NAME_LABEL, type Namespace, UNKNOWN_NAMESPACE_REASON } from './namespaces.ts';
import { PLACEHOLDER_VALUE, UnknownValue } from './values.ts';

/** The attributes of a request that are matched. */
export interface Attributes extends GroupVersionKind {
  /** The plural name of the kind. If its CRD is not known, each regular plural, with the most probable first. */
  resourceNames: string[];
  name: string;
  operation: 'CREATE' | 'UPDATE';
  /** Undefined for a cluster-scoped kind. */
  namespace: Namespace | undefined;
  /** The labels of the object, and those of the old object on update. */
  labelSets: JsonObject[];
}

/** `isMatch` is only the most probable answer if there is an `uncertainty` or an `unknownReason`. */
export interface Match {
  isMatch: boolean;
  /** Why a match may not hold. */
  uncertainty?: string;
  /** What a probable mismatch depends on. */
  unknownReason?: string;
}

export const isPossibleMatch = ({ isMatch, unknownReason }: Match): boolean => isMatch || unknownReason !== undefined;

/** Returns the conjunction of `matches`. */
export const combineMatches = (matches: Match[]): Match =>
  matches.find((match) => !isPossibleMatch(match)) ??
  matches.find(({ isMatch }) => !isMatch) ??
  matches.find(({ uncertainty }) => uncertainty) ?? { isMatch: true };

/** Returns the plurals that a kind may have. Only its CRD, or the server's discovery, has the actual one. */
export function listPlurals(kind: string): string[] {
  const name = kind.toLowerCase();
  const plurals = [`${name}s`, `${name}es`, name.replace(/y$/, 'ies'), name];
  const probableIndex = [/(ss|us|x|ch|sh)$/, /[^aeiou]y$/, /s$/].findIndex((ending) => ending.test(name)) + 1;
  return [...new Set([plurals[probableIndex] as string, ...plurals])];
}

const includesValue = (list: Json | undefined, value: string): boolean =>
  asList(list).some((item) => item === '*' || item === value);

function matchesRuleInAnyVersion(rule: JsonObject, attributes: Attributes): boolean {
  const { group, resourceNames, name, operation, namespace } = attributes;
  const names = asList(rule.resourceNames);
  // `pods/*` matches the resource too, since its subresource is the empty string.
  const resources = asList(rule.resources).map((resource) => String(resource).replace(/\/\*?$/, ''));
  return (
    includesValue(rule.apiGroups, group) &&
    resourceNames.some((resource) => includesValue(resources, resource)) &&
    includesValue(rule.operations, operation) &&
    rule.scope !== (namespace ? 'Cluster' : 'Namespaced') &&
    (names.length === 0 || names.includes(name))
  );
}

/** Returns the API versions in which `rules` match. Under the `Equivalent` policy, they may differ from the request's. */
export function listMatchedVersions(rules: Json | undefined, attributes: Attributes, matchPolicy?: Json): string[] {
  const versions = asList(rules)
    .map(asObject)
    .flatMap((rule) => (matchesRuleInAnyVersion(rule, attributes) ? asList(rule.apiVersions) : []));
  if (includesValue(versions, attributes.version)) return [attributes.version];
  return matchPolicy === 'Exact' ? [] : versions.map(String);
}

function matchLabels(selector: Json | undefined, labels: JsonObject, isUnknownKey?: (key: string) => boolean): Match {
  const findUnknown = (key: string): UnknownValue | undefined => {
    const label = getOwnProperty(labels, key);
    if (label instanceof UnknownValue) return label;
    if (isUnknownKey?.(key)) return new UnknownValue(UNKNOWN_NAMESPACE_REASON);
    return hasPlaceholder(label) ? PLACEHOLDER_VALUE : undefined;
  };
  if (!matchesSelector(selector, labels, (key) => findUnknown(key) !== undefined)) return { isMatch: false };
  const key = listRequirements(selector).find((requirement) => findUnknown(requirement.key))?.key;
  if (key === undefined) return { isMatch: true };
  return matchesSelector(selector, labels)
    ? { isMatch: true, uncertainty: `the label ${key} is known only at deployment` }
    : { isMatch: false, unknownReason: findUnknown(key)?.reason };
}

function matchNamespace(selector: Json | undefined, { group, kind, namespace, labelSets }: Attributes): Match {
  if (group === '' && kind === 'Namespace') return matchLabels(selector, labelSets[0] ?? {});
  if (!namespace) return { isMatch: true };
  const { name, labels, uncertainty } = namespace;
  const match = matchLabels(selector, labels, (key) => uncertainty !== undefined && (key !== NAME_LABEL || !name));
  return match.uncertainty && uncertainty ? { ...match, uncertainty } : match;
}

/** Matches the `namespaceSelector` and `objectSelector` of `constraints`. */
export function matchSelectors(constraints: Json | undefined, attributes: Attributes): Match {
  const matches = attributes.labelSets.map((labels) => matchLabels(getField(constraints, 'objectSelector'), labels));
  const objectMatch = matches.find(({ isMatch }) => isMatch) ?? matches.find(isPossibleMatch) ?? { isMatch: false };
  return combineMatches([objectMatch, matchNamespace(getField(constraints, 'namespaceSelector'), attributes)]);
}

/**
 * Returns the API version in which the rules of `constraints` select the request, or undefined if they do not. With no
 * `resourceRules` they select any. `isServed` tells whether the kind has another version.
 */
export async function matchRules(
  constraints: Json | undefined,
  attributes: Attributes,
  isServed: (version: string) => Promise<boolean>,
): Promise<string | undefined> {
  const { resourceRules, excludeResourceRules, matchPolicy } = asObject(constraints);
  const findVersion = async (rules: Json | undefined): Promise<string | undefined> => {
    for (const version of listMatchedVersions(rules, attributes, matchPolicy))
      if (version === attributes.version || (await isServed(version))) return version;
    return undefined;
  };
  const version = asList(resourceRules).length === 0 ? attributes.version : await findVersion(resourceRules);
  return version && !(await findVersion(excludeResourceRules)) ? version : undefined;
}
