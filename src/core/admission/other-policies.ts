/** Policies that are not evaluated, and the requests that the mutating ones may change. */

import { type Field, getGroupKind, matchFields } from '../cluster/fields.ts';
import { asList, asObject, getField, getString, type Json, type JsonObject } from '../json.ts';
import { describeObject, getNamespace, type Resource } from '../resource/resource.ts';
import { type Attributes, isPossibleMatch, listMatchedVersions, matchSelectors } from './match.ts';
import { type ClusterObjects, getName } from './objects.ts';

const GROUP = 'admissionregistration.k8s.io';

/** Each pattern is for `getGroupKind`. */
const UNEVALUATED_KINDS: [pattern: RegExp, reason: string][] = [
  [/^admissionregistration\.k8s\.io\/MutatingAdmissionPolicy$/, 'schemacat does not apply mutations'],
  [
    /^kyverno\.io\/(Cluster)?Policy$|^policies\.kyverno\.io\/(Namespaced)?(Mutating|ImageValidating)Policy$/,
    'only Kyverno evaluates it; run `kyverno apply` on the output of `schemacat render`',
  ],
  [
    /^(constraints|mutations)\.gatekeeper\.sh\//,
    'only Gatekeeper evaluates it; run `gator test` on the output of `schemacat render`',
  ],
  [/^policies\.kubewarden\.io\/(Cluster)?AdmissionPolicy(Group)?$/, 'only Kubewarden evaluates it'],
  [/^policy\.jspolicy\.com\/JsPolicy$/, 'only jsPolicy evaluates it'],
];

/** Returns why policies of `groupKind` are not evaluated, or undefined if it is not such a kind. */
export const findUnevaluatedReason = (groupKind: string): string | undefined =>
  UNEVALUATED_KINDS.find(([pattern]) => pattern.test(groupKind))?.[1];

type Matcher = (attributes: Attributes) => boolean;

/** Exclusions by rule or by condition are ignored, so the result errs towards a match. */
function createRuleMatcher(constraints: Json | undefined, rules = getField(constraints, 'resourceRules')): Matcher {
  return (attributes) =>
    (rules === undefined || listMatchedVersions(rules, attributes).length > 0) &&
    isPossibleMatch(matchSelectors(constraints, attributes));
}

/** An empty list of `patterns`, or one with a wildcard, matches any `value`. */
function mayInclude(patterns: Json[], value: string | undefined): boolean {
  return (
    patterns.length === 0 || !value || patterns.some((pattern) => pattern === value || /[*?]/.test(String(pattern)))
  );
}

/** `filter` has `namespaces` and selectors. One of `kinds` may have a prefix, as in `apps/v1/Deployment`. */
function createKindMatcher(kinds: Json[], filter: Json | undefined): Matcher {
  const { namespaces, namespaceSelector, selector, labelSelector } = asObject(filter);
  const matchesSelectors = createRuleMatcher({ namespaceSelector, objectSelector: selector ?? labelSelector });
  const names = kinds.map((kind) => String(kind).replace(/.*\//, ''));
  return (attributes) =>
    mayInclude(names, attributes.kind) &&
    mayInclude(asList(namespaces), attributes.namespace?.name) &&
    matchesSelectors(attributes);
}

const selectValues = (value: Json, pattern: string): Json[] =>
  matchFields({ path: [], value }, pattern).map((field: Field) => field.value);

/** A rule with `mutate.targets` changes other objects. One with `verifyImages` adds digests to images. */
function listKyvernoMatchers(policy: JsonObject): Matcher[] {
  return selectValues(policy, 'spec.rules.*')
    .filter((rule) => getField(rule, 'verifyImages') ?? (getField(rule, 'mutate') && !getField(rule, 'mutate.targets')))
    .flatMap((rule) => [...selectValues(rule, 'match.resources'), ...selectValues(rule, 'match.any|all.*.resources')])
    .map((filter) => createKindMatcher(selectValues(filter, 'kinds.*'), filter));
}

function listBoundMatchers(policy: Resource, objects: ClusterObjects): Matcher[] {
  const matchesPolicy = createRuleMatcher(getField(policy.value, 'spec.matchConstraints'));
  return objects
    .list(`${GROUP}/MutatingAdmissionPolicyBinding`)
    .flat()
    .filter(({ value }) => getString(value, 'spec.policyName') === getName(policy))
    .map(({ value }) => createRuleMatcher(getField(value, 'spec.matchResources')))
    .map((matchesBinding) => (attributes) => matchesPolicy(attributes) && matchesBinding(attributes));
}

/** Each pattern is for `getGroupKind`. */
const MUTATING_KINDS: [pattern: RegExp, listMatchers: (policy: Resource, objects: ClusterObjects) => Matcher[]][] = [
  [/^admissionregistration\.k8s\.io\/MutatingAdmissionPolicy$/, listBoundMatchers],
  [
    /^admissionregistration\.k8s\.io\/MutatingWebhookConfiguration$/,
    ({ value }) =>
      asList(value.webhooks).map((webhook) => createRuleMatcher(webhook, getField(webhook, 'rules') ?? [])),
  ],
  [/^kyverno\.io\/(Cluster)?Policy$/, ({ value }) => listKyvernoMatchers(value)],
  [
    /^policies\.kyverno\.io\/(Namespaced)?(Mutating|ImageValidating)Policy$/,
    ({ value }) => [createRuleMatcher(getField(value, 'spec.matchConstraints'))],
  ],
  [
    /^mutations\.gatekeeper\.sh\//,
    ({ value }) => {
      const kinds = ['spec.applyTo.*.kinds.*', 'spec.match.kinds.*.kinds.*'].flatMap((path) =>
        selectValues(value, path),
      );
      return [createKindMatcher(kinds, getField(value, 'spec.match'))];
    },
  ],
  [
    /^policies\.kubewarden\.io\/(Cluster)?AdmissionPolicy$/,
    ({ value: { spec } }) => (getField(spec, 'mutating') ? [createRuleMatcher(spec, getField(spec, 'rules'))] : []),
  ],
  [
    /^policy\.jspolicy\.com\/JsPolicy$/,
    ({ value: { spec } }) =>
      getField(spec, 'type') === 'Mutating'
        ? [createRuleMatcher(spec, [{ apiGroups: ['*'], apiVersions: ['*'], ...asObject(spec) }])]
        : [],
  ],
];

export const isMutatingKind = (groupKind: string): boolean =>
  MUTATING_KINDS.some(([pattern]) => pattern.test(groupKind));

export interface Mutator {
  /** Such as `ClusterPolicy/add-labels`. */
  name: string;
  /** Kyverno also applies a policy on pods to the pod templates of workloads. */
  appliesToTemplates: boolean;
  mayMatch: Matcher;
}

const NAMESPACED_KIND = /^(Namespaced\w+|Policy|AdmissionPolicy)$/;

export function listMutators(objects: ClusterObjects): Mutator[] {
  return objects.listKinds().flatMap((groupKind) => {
    const listMatchers = MUTATING_KINDS.find(([pattern]) => pattern.test(groupKind))?.[1];
    if (!listMatchers) return [];
    return objects
      .list(groupKind)
      .flat()
      .map((policy): Mutator => {
        const matchers = listMatchers(policy, objects);
        const namespaces = NAMESPACED_KIND.test(String(policy.value.kind)) ? asList(getNamespace(policy)) : [];
        return {
          name: describeObject(policy.value),
          appliesToTemplates: getGroupKind(policy.value).includes('kyverno.io/'),
          mayMatch: (attributes) =>
            mayInclude(namespaces, attributes.namespace?.name) && matchers.some((matcher) => matcher(attributes)),
        };
      });
  });
}
