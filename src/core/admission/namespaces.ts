import { asObject, getField, type JsonObject, toCanonicalJson } from '../json.ts';
import { hasPlaceholder } from '../resource/placeholders.ts';
import type { Resource } from '../resource/resource.ts';
import { type ClusterObjects, findDefinitionUncertainty } from './objects.ts';
import { UnknownValue } from './values.ts';

export const NAME_LABEL = 'kubernetes.io/metadata.name';

export interface Namespace {
  /** Undefined if it is chosen at deployment. */
  name: string | undefined;
  labels: JsonObject;
  annotations: JsonObject;
  /** Why `labels` and `annotations` may differ in the cluster. */
  uncertainty?: string;
}

const getMetadata = ({ value }: Resource): string =>
  toCanonicalJson([getField(value, 'metadata.labels') ?? {}, getField(value, 'metadata.annotations') ?? {}]);

/** Returns what is known of the Namespace `name`. */
export function findNamespace(objects: ClusterObjects, name: string | undefined): Namespace {
  const definitions = name ? objects.find('/Namespace', name) : [];
  const metadata = asObject(definitions[0]?.value.metadata);
  const labels = { ...asObject(metadata.labels), ...(name && { [NAME_LABEL]: name }) };
  const namespace = { name, labels, annotations: asObject(metadata.annotations) };
  if (!name) return { ...namespace, uncertainty: 'the object has no namespace' };
  if (definitions.length === 0) return { ...namespace, uncertainty: `the labels of Namespace ${name} are not known` };
  const hasUnknownKey = Object.keys(namespace.labels).some(hasPlaceholder);
  const uncertainty = hasUnknownKey
    ? `a label key of Namespace ${name} has a variable with no value`
    : findDefinitionUncertainty(definitions, getMetadata);
  return { ...namespace, uncertainty };
}

export const UNKNOWN_NAMESPACE_REASON = 'a Namespace that is not known; give it with --existing';

/** Returns the variable `namespaceObject`. */
export function createNamespaceObject({ name, labels, annotations, uncertainty }: Namespace): JsonObject {
  const [present, optional] = [true, false].map((isPresent) => new UnknownValue(UNKNOWN_NAMESPACE_REASON, isPresent));
  const assigned = new UnknownValue('a field of a Namespace that the server assigns');
  const known = { labels, annotations: Object.keys(annotations).length > 0 ? annotations : undefined };
  return {
    metadata: {
      name: name ?? present,
      ...(uncertainty ? { labels: present, annotations: optional } : known),
      uid: assigned,
      resourceVersion: assigned,
      creationTimestamp: assigned,
    },
    spec: { finalizers: ['kubernetes'] },
    status: { phase: 'Active' },
  };
}
