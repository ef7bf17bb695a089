/** Checks the references of `REFERENCE_RULES`, and that each resource's namespace exists. */

import { asList, asObject, getField, getString, type JsonObject } from '../json.ts';
import { getValueByPath } from '../pointer.ts';
import { hasPlaceholder } from '../resource/placeholders.ts';
import { getNamespace, type Resource } from '../resource/resource.ts';
import { suggestClosestName } from '../suggest.ts';
import {
  type Cluster,
  type ClusterFinding,
  createReferenceFinding,
  createReferenceWarning,
  findTargets,
  isMissing,
} from './cluster.ts';
import type { ObjectName } from './controllers.ts';
import { type Field, findPodTemplate, getGroupKind, matchFields } from './fields.ts';
import { REFERENCE_RULES, type ReferenceRule } from './reference-table.ts';

export interface Reference {
  rule: ReferenceRule;
  /** The mapping that holds it. */
  field: Field;
  target: ObjectName;
}

/** A claim template of a StatefulSet replaces the volume that has its name. */
function isShadowedVolume(owner: JsonObject, { path }: Field): boolean {
  const volumeName = path[3] === 'volumes' ? getValueByPath(owner, [...path.slice(0, 5), 'name']) : undefined;
  return asList(getField(owner, 'spec.volumeClaimTemplates')).some(
    (claim) => volumeName && getField(claim, 'metadata.name') === volumeName,
  );
}

/** Returns the references of `resource` that are neither optional nor unknown. */
export function listReferences(resource: Resource): Reference[] {
  const { value: owner } = resource;
  const [groupKind, podTemplate] = [getGroupKind(owner), findPodTemplate(owner)];
  return REFERENCE_RULES.flatMap((rule) => {
    const parent = rule.owners.includes('pod')
      ? podTemplate
      : rule.owners.includes(groupKind) && { path: [], value: owner };
    return (parent ? matchFields(parent, rule.pattern) : []).flatMap((field) => {
      const name = getString(field.value, rule.nameKey ?? 'name');
      const kind = rule.kind === 'self' ? String(owner.kind) : (getString(field.value, 'kind') ?? rule.kind);
      const namespace = getString(field.value, 'namespace') ?? getNamespace(resource);
      // A ClusterRole, or a backend that is not a Service, is usually installed with its controller.
      const isExternal = kind === 'ClusterRole' || (rule.kind === 'Service' && kind !== 'Service');
      const isOptional = asObject(field.value).optional === true || isShadowedVolume(owner, field);
      return name && !isExternal && !isOptional && ![name, namespace].some(hasPlaceholder)
        ? { rule, field, target: { kind, name, namespace } }
        : [];
    });
  });
}

const describeTarget = ({ kind, name, namespace }: ObjectName): string =>
  `${kind}/${name}${namespace ? ` in the namespace ${namespace}` : ''}`;

/** The annotations by which a controller is asked to add keys to a ConfigMap or a Secret. */
const KEY_WRITER_ANNOTATION = /generat|inject|replicat|reflect|service-account\.name/;

/** Returns undefined if the keys are not all known. An object with no data is there for a controller to fill. */
function listDataKeys({ value }: Resource): string[] | undefined {
  const keys = ['data', 'stringData', 'binaryData'].flatMap((field) => Object.keys(asObject(value[field])));
  const annotations = Object.keys(asObject(getField(value, 'metadata.annotations')));
  const isOpen =
    keys.length === 0 || keys.some(hasPlaceholder) || annotations.some((key) => KEY_WRITER_ANNOTATION.test(key));
  return isOpen ? undefined : keys;
}

/** Returns the numbers and names of a Service's ports, or undefined if any port may be reached through it. */
function listServicePorts({ value }: Resource): string[] | undefined {
  const ports = matchFields({ path: [], value }, 'spec.ports.*.port|name').map((field) => String(field.value));
  return getString(value, 'spec.type') === 'ExternalName' || ports.length === 0 || ports.some(hasPlaceholder)
    ? undefined
    : ports;
}

function checkMembers(
  resource: Resource,
  { rule, field, target }: Reference,
  targets: readonly Resource[],
): ClusterFinding[] {
  const [noun, pattern, listMembers] = rule.keys
    ? ['key', rule.keys, listDataKeys]
    : ['port', rule.port, listServicePorts];
  const memberLists = targets.map(listMembers);
  if (!pattern || memberLists.includes(undefined)) return [];
  const members = memberLists.flatMap((list) => list ?? []);
  return matchFields(field, pattern)
    .filter(({ value }) => !hasPlaceholder(value) && !members.includes(String(value)))
    .map(({ path, value }) => {
      const message = `${describeTarget(target)} has no ${noun} ${value}${suggestClosestName(String(value), members)}`;
      return createReferenceFinding(resource, path, message, targets);
    });
}

function checkReference(cluster: Cluster, resource: Resource, reference: Reference): ClusterFinding[] {
  const { rule, field, target } = reference;
  // The AWS Load Balancer Controller takes such a backend from an annotation.
  if (getString(field.value, 'port.name') === 'use-annotation') return [];
  const targets = findTargets(cluster, target);
  if (targets.length > 0) {
    const canGainKeys = target.namespace !== undefined && cluster.inventory.isWrittenByController(target);
    return canGainKeys ? [] : checkMembers(resource, reference, targets);
  }
  if (target.namespace === undefined || !isMissing(cluster, target)) return [];
  const path = [...field.path, rule.nameKey ?? 'name'];
  return [createReferenceWarning(resource, path, `the cluster does not get ${describeTarget(target)}`)];
}

export const checkReferences = (cluster: Cluster): ClusterFinding[] =>
  cluster.resources.flatMap((resource) =>
    listReferences(resource).flatMap((reference) => checkReference(cluster, resource, reference)),
  );

/** Reports each missing namespace once, on the first resource that is known to be namespaced. */
export function checkNamespaces(cluster: Cluster): ClusterFinding[] {
  const namespaced = cluster.resources.filter(({ isClusterScoped }) => isClusterScoped === false);
  return [...Map.groupBy(namespaced, getNamespace)].flatMap(([name, [resource]]) => {
    if (
      !name ||
      !resource ||
      hasPlaceholder(name) ||
      !isMissing(cluster, { kind: 'Namespace', name, namespace: undefined })
    )
      return [];
    return createReferenceWarning(resource, ['metadata', 'namespace'], `the cluster does not get Namespace/${name}`);
  });
}
