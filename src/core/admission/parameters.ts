/** Finds the parameter objects that a binding selects. */

import type { CelValue } from '../cel/evaluate/values.ts';
import { getGroupKind } from '../cluster/fields.ts';
import type { GroupVersionKind } from '../definition/definition.ts';
import { asObject, getField, getString, isObject } from '../json.ts';
import { matchesSelector } from '../kubernetes/label-selector.ts';
import type { KindChecker } from '../manifest/provider.ts';
import { getGroupVersionKind, getNamespace, type Resource } from '../resource/resource.ts';
import { isEncrypted } from '../resource/sops.ts';
import type { Attributes } from './match.ts';
import { type ClusterObjects, findDefinitionUncertainty } from './objects.ts';
import type { Binding, Policy } from './policies.ts';
import { createStoredObject } from './stored-object.ts';
import { toCelValue, UnknownValue } from './values.ts';

export type CheckerFinder = (id: GroupVersionKind) => Promise<KindChecker | undefined>;

export interface Parameter {
  value: CelValue;
  /** It has the values of a Secret. */
  isSensitive?: boolean;
  uncertainty?: string;
}

/** It has one of its properties. */
export interface ParameterLookup {
  parameters?: Parameter[];
  /** The binding is misconfigured for this request. */
  error?: string;
  unknownReason?: string;
}

const MISSING_DEFAULT = new UnknownValue('a default of a parameter that has no schema; give --crd', false);

const valuesByParameter = new WeakMap<Resource, CelValue>();

function convertParameter(resource: Resource, checker: KindChecker | undefined): CelValue {
  const object = createStoredObject(resource.value, checker?.shape, true);
  asObject(object.metadata).namespace = checker?.scope === 'Cluster' ? undefined : getNamespace(resource);
  return toCelValue(object, { absentField: checker?.shape ? undefined : MISSING_DEFAULT });
}

export async function findParameters(
  { spec: { paramKind } }: Policy,
  { spec: { paramRef } }: Binding,
  { namespace: requestNamespace }: Attributes,
  objects: ClusterObjects,
  findChecker: CheckerFinder,
): Promise<ParameterLookup> {
  if (!isObject(paramKind) || !isObject(paramRef)) return { parameters: [{ value: null }] };
  const checker = await findChecker(getGroupVersionKind(paramKind));
  const [name, declaredNamespace] = [getString(paramRef, 'name'), getString(paramRef, 'namespace')];
  if (checker?.scope === 'Cluster' && declaredNamespace)
    return { error: `paramRef.namespace must not be set, because ${paramKind.kind} is cluster-scoped` };
  if (checker?.scope === 'Namespaced' && !declaredNamespace && !requestNamespace)
    return { error: 'paramRef.namespace must be set for a cluster-scoped object' };

  const namespace = declaredNamespace ?? requestNamespace?.name;
  const isInNamespace = (resource: Resource): boolean =>
    checker?.scope === 'Cluster' || !namespace || (getNamespace(resource) ?? namespace) === namespace;
  const isSelected = (resource: Resource): boolean =>
    isInNamespace(resource) &&
    matchesSelector(paramRef.selector, asObject(getField(resource.value, 'metadata.labels')));
  const selected = objects.list(getGroupKind(paramKind), name).filter((definitions) => definitions.some(isSelected));
  if (selected.flat().some(({ value }) => isEncrypted(value))) return { unknownReason: 'an encrypted parameter' };

  const parameters = selected.map((definitions): Parameter => {
    const [resource] = definitions as [Resource];
    const isNamespaceKnown = checker?.scope !== 'Namespaced' || (namespace && getNamespace(resource));
    return {
      value: valuesByParameter.getOrInsertComputed(resource, () => convertParameter(resource, checker)),
      isSensitive: resource.value.kind === 'Secret' || resource.secrets !== undefined,
      uncertainty: isNamespaceKnown
        ? findDefinitionUncertainty(definitions)
        : 'the object or its parameter has no namespace',
    };
  });
  if (parameters.length > 0) return { parameters };
  return paramRef.parameterNotFoundAction === 'Deny'
    ? { error: `its parameter, ${paramKind.kind}${name ? `/${name}` : ' by selector'}, is not found` }
    : { parameters };
}
