/** Reads the policies that are evaluated: ValidatingAdmissionPolicies with their bindings, and Kyverno's equivalent. */

import { asList, asObject, getField, getString, isZero, type Json, type JsonObject } from '../json.ts';
import { findPlaceholderPaths } from '../resource/placeholders.ts';
import { describeObject, getNamespace, type Resource } from '../resource/resource.ts';
import { NAME_LABEL } from './namespaces.ts';
import { type ClusterObjects, findDefinitionUncertainty, getName } from './objects.ts';

const POLICY_KIND = 'admissionregistration.k8s.io/ValidatingAdmissionPolicy';
const BINDING_KIND = `${POLICY_KIND}Binding`;
const KYVERNO_KINDS = ['policies.kyverno.io/ValidatingPolicy', 'policies.kyverno.io/NamespacedValidatingPolicy'];

export interface Binding {
  /** Has `validationActions`, and may have `matchResources` and `paramRef`. */
  spec: JsonObject;
  /** Why the cluster may have another form of the binding or its policy. */
  uncertainty?: string;
  resource: Resource;
}

export interface Policy {
  resource: Resource;
  spec: JsonObject;
  bindings: Binding[];
  kyverno?: {
    /** The specs of the PolicyExceptions that name it. */
    exceptions: JsonObject[];
    /** The plural names of the workloads whose pod templates it applies to. */
    controllers: Json[];
  };
}

function findUncertainty(definitions: Resource[]): string | undefined {
  const [{ value, partial }] = definitions as [Resource];
  const hasVariable = partial && findPlaceholderPaths(value.spec).length > 0;
  return hasVariable ? `${describeObject(value)} has a variable with no value` : findDefinitionUncertainty(definitions);
}

/** Returns each distinct definition of each object of `groupKind`. */
function listDefinitions(objects: ClusterObjects, groupKind: string, name?: string): Binding[] {
  return objects.list(groupKind, name).flatMap((definitions) => {
    const uncertainty = findUncertainty(definitions);
    return definitions
      .slice(0, uncertainty ? undefined : 1)
      .map((resource) => ({ resource, spec: asObject(resource.value.spec), uncertainty }));
  });
}

function listBoundPolicies(objects: ClusterObjects): Policy[] {
  const bindingsByPolicy = Map.groupBy(listDefinitions(objects, BINDING_KIND), ({ spec }) => spec.policyName);
  return listDefinitions(objects, POLICY_KIND).flatMap(({ resource, spec, uncertainty }) => {
    const bindings = (bindingsByPolicy.get(getName(resource)) ?? []).map((binding) => ({
      ...binding,
      uncertainty: uncertainty ?? binding.uncertainty,
    }));
    return bindings.length > 0 ? { resource, spec, bindings } : [];
  });
}

const POD_CONTROLLERS = ['cronjobs', 'daemonsets', 'deployments', 'jobs', 'replicasets', 'statefulsets'];

/** Kyverno generates rules for workloads from a policy that selects pods alone, and not by name or label. */
function listControllers({ matchConstraints, autogen }: JsonObject): Json[] {
  const { resourceRules, excludeResourceRules, objectSelector } = asObject(matchConstraints);
  const [rule, ...otherRules] = asList(resourceRules).map(asObject);
  const resources = asList(rule?.resources).filter((resource) => resource !== 'pods/ephemeralcontainers');
  const isForPods = JSON.stringify([rule?.apiGroups, rule?.apiVersions, resources]) === '[[""],["v1"],["pods"]]';
  const filters = [otherRules, rule?.resourceNames, excludeResourceRules, ...Object.values(asObject(objectSelector))];
  if (!isForPods || !filters.every(isZero) || getField(autogen, 'podControllers.enabled') === false) return [];
  return asList(getField(autogen, 'podControllers.controllers') ?? POD_CONTROLLERS);
}

const isEnforcedOnAdmission = (spec: JsonObject): boolean =>
  getField(spec, 'evaluation.admission.enabled') !== false &&
  (getString(spec, 'evaluation.mode') ?? 'Kubernetes') === 'Kubernetes';

function listKyvernoPolicies(objects: ClusterObjects): Policy[] {
  const allExceptions = listDefinitions(objects, 'policies.kyverno.io/PolicyException').map(({ spec }) => spec);
  const definitions = KYVERNO_KINDS.flatMap((kind) => listDefinitions(objects, kind));
  return definitions
    .filter(({ spec }) => isEnforcedOnAdmission(spec))
    .map(({ resource, spec, uncertainty }) => {
      const { kind } = resource.value;
      const exceptions = allExceptions.filter(({ policyRefs }) =>
        asList(policyRefs)
          .map(asObject)
          .some((reference) => reference.name === getName(resource) && reference.kind === kind),
      );
      const isNamespaced = kind === 'NamespacedValidatingPolicy';
      const namespace = isNamespaced ? getNamespace(resource) : undefined;
      const rule = { apiGroups: ['*'], apiVersions: ['*'], resources: ['*'], operations: ['*'], scope: 'Namespaced' };
      const namespaceSelector = namespace ? { matchLabels: { [NAME_LABEL]: namespace } } : undefined;
      const binding: Binding = {
        resource,
        spec: {
          validationActions: isZero(spec.validationActions) ? ['Deny'] : spec.validationActions,
          matchResources: isNamespaced ? { resourceRules: [rule], namespaceSelector } : undefined,
        },
        uncertainty: isNamespaced && !namespace ? `${describeObject(resource.value)} has no namespace` : uncertainty,
      };
      // An audit annotation does not affect Kyverno's verdict.
      const kyverno = { exceptions, controllers: listControllers(spec) };
      return { resource, spec: { ...spec, auditAnnotations: [] }, bindings: [binding], kyverno };
    });
}

/** A policy with no `resourceRules` matches nothing. */
export const listPolicies = (objects: ClusterObjects): Policy[] =>
  [...listBoundPolicies(objects), ...listKyvernoPolicies(objects)].filter(
    ({ spec }) => !isZero(getField(spec, 'matchConstraints.resourceRules')),
  );
