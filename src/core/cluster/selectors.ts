/** Checks that a Service or a PodDisruptionBudget selects some pod, and that those pods have the Service's named ports. */

import { asObject, getField, getOwnProperty, type Json, type JsonObject } from '../json.ts';
import { hasPlaceholder } from '../resource/placeholders.ts';
import { getNamespace, type Resource } from '../resource/resource.ts';
import { suggestClosestName } from '../suggest.ts';
import {
  type Cluster,
  type ClusterFinding,
  createReferenceFinding,
  createReferenceWarning,
  isMissing,
} from './cluster.ts';
import { findPodTemplate, getGroupKind, matchFields } from './fields.ts';
import type { Inventory } from './inventory.ts';

const SELECTOR_PATTERNS = new Map([
  ['/Service', 'spec.selector'],
  ['policy/PodDisruptionBudget', 'spec.selector.matchLabels'],
]);

/** Kubernetes' controllers add these labels to the pods that they create. */
const CONTROLLER_LABEL = /^((statefulset|apps|batch)\.kubernetes\.io\/|job-name$|pod-template-hash$|controller-)/;

const getPodMetadata = ({ value }: Resource): JsonObject =>
  asObject(getField(findPodTemplate(value)?.value, 'metadata'));

function selectWorkloads(
  inventory: Inventory,
  namespace: string | undefined,
  labels: [string, Json | undefined][],
): Resource[] {
  const [candidates = []] = labels
    .map(([key, value]) => inventory.findWorkloads(namespace, key, value))
    .sort((left, right) => left.length - right.length);
  return candidates.filter((workload) =>
    labels.every(
      ([key, value]) => String(getOwnProperty(asObject(getPodMetadata(workload).labels), key)) === String(value),
    ),
  );
}

function checkTargetPorts(service: Resource, workloads: Resource[]): ClusterFinding[] {
  const portNames = workloads
    .flatMap(({ value }) => findPodTemplate(value) ?? [])
    .flatMap((template) => matchFields(template, 'spec.containers|initContainers.*.ports.*.name'))
    .map(({ value }) => String(value));
  // A webhook, such as a service mesh's, can inject a container with more ports.
  const isInjected = workloads.some((workload) => /inject/.test(JSON.stringify(getPodMetadata(workload))));
  if (isInjected || portNames.some(hasPlaceholder)) return [];
  return matchFields({ path: [], value: service.value }, 'spec.ports.*.targetPort')
    .filter(
      ({ value }) =>
        typeof value === 'string' && /[a-z]/.test(value) && !hasPlaceholder(value) && !portNames.includes(value),
    )
    .map(({ path, value }) => {
      const message = `no container of the selected pods has a port named ${value}${suggestClosestName(String(value), portNames)}`;
      return createReferenceFinding(service, path, message, workloads);
    });
}

export function checkSelectors(cluster: Cluster): ClusterFinding[] {
  return cluster.resources.flatMap((resource) => {
    const { value } = resource;
    const pattern = SELECTOR_PATTERNS.get(getGroupKind(value));
    const [selector] =
      pattern && getField(value, 'spec.type') !== 'ExternalName' ? matchFields({ path: [], value }, pattern) : [];
    const labels = Object.entries(asObject(selector?.value)).filter(([key]) => !CONTROLLER_LABEL.test(key));
    const namespace = getNamespace(resource);
    if (!selector || labels.length === 0 || [namespace, ...labels.flat()].some(hasPlaceholder)) return [];

    const workloads = [cluster.inventory, cluster.existing].flatMap((inventory) =>
      selectWorkloads(inventory, namespace, labels),
    );
    if (workloads.length > 0) return checkTargetPorts(resource, workloads);
    if (!namespace || !isMissing(cluster, { kind: 'Pod', name: '', namespace })) return [];
    const isSelectedIn = (inventory: Inventory): boolean =>
      [namespace, undefined].some((candidate) => selectWorkloads(inventory, candidate, labels).length > 0);
    if (cluster.getOthers().some(isSelectedIn)) return [];
    return createReferenceWarning(
      resource,
      selector.path,
      `matches no pod that the cluster gets in the namespace ${namespace}`,
    );
  });
}
