/** Infers the kinds of an OpenAPI document that has no `x-kubernetes-group-version-kind` markers. */

import { isObject, type Json, type JsonObject } from '../../json.ts';
import { isBuiltInName, isCommonBuiltInKind } from '../../kubernetes/built-in.ts';
import { getProperties, getReference, mapSubschemas } from '../subschemas.ts';
import { assignGroups, indexCollectionEndpoints } from './groups.ts';
import { type DeclaredKind, isObjectMeta, KIND_MARKER } from './kinds.ts';
import type { NamedSchema } from './references.ts';

/** Matches both `v1alpha1Application` and `io.argoproj.events.v1alpha1.Sensor`. */
const VERSIONED_NAME = /(v\d+(?:(?:alpha|beta)\d+)?)[._]?([A-Z][A-Za-z\d]*)$/;
/** The prefix that KubeVirt's generator gives to built-in Kubernetes types. */
const COPY_OF_BUILT_IN = /^k8s\.io\./;
const VERSION = /^v\d+((alpha|beta)\d+)?$/;

/**
 * Returns the schemas without a marker that are top-level resources. Those have object metadata, and also have an
 * endpoint, a list type or a `kind` field, or are not embedded in another schema.
 */
export function inferUnmarkedKinds(
  schemas: NamedSchema[],
  document: JsonObject,
  group: string | undefined,
): DeclaredKind[] {
  const collectionEndpoints = indexCollectionEndpoints(document);
  const apiVersion = isObject(document.info) ? String(document.info.version) : '';
  const names = new Set(schemas.map(({ name }) => name));
  const embeddedNames = new Set<string>();
  const collectReferences = (node: Json): Json => {
    const reference = getReference(node);
    if (reference) embeddedNames.add(reference.slice(reference.lastIndexOf('/') + 1));
    return isObject(node) ? mapSubschemas(node, collectReferences) : node;
  };
  const candidates = schemas.flatMap((named): DeclaredKind[] => {
    const { name, node } = named;
    if (node[KIND_MARKER] || isBuiltInName(name) || COPY_OF_BUILT_IN.test(name) || name.endsWith('List')) return [];
    const fields = getProperties(node);
    const hasHeader = ['apiVersion', 'kind', 'metadata'].every((key) => key in fields);
    if (!hasHeader && !isObjectMeta(fields.metadata)) return [];
    const [, version = apiVersion, kind = name] = VERSIONED_NAME.exec(name) ?? [];
    // Protobuf flattens the names of built-in types, as in `v1Event`.
    if (
      !(VERSION.test(version) || collectionEndpoints.has(name)) ||
      !/^[A-Z]\w*$/.test(kind) ||
      (name === `v1${kind}` && !hasHeader && isCommonBuiltInKind(kind))
    )
      return [];
    return [{ group: '', version, kind, named }];
  });
  if (candidates.length === 0) return [];
  for (const { name, node } of schemas)
    if (!/(List|Request|Response|Event)$/.test(name)) mapSubschemas(node, collectReferences);
  const kinds = candidates.filter(
    ({ named: { name, node } }) =>
      collectionEndpoints.has(name) ||
      names.has(`${name}List`) ||
      'kind' in getProperties(node) ||
      !embeddedNames.has(name),
  );
  return assignGroups(kinds, collectionEndpoints, group);
}
