/** Reads the `x-kubernetes-group-version-kind` markers of an OpenAPI document's schemas and operations. */

import { asList, asObject, isObject, type Json, type JsonObject } from '../../json.ts';
import { type Definition, formatApiVersion, type GroupVersionKind } from '../definition.ts';
import { getProperties, getReference } from '../subschemas.ts';
import type { NamedSchema } from './references.ts';

export const KIND_MARKER = 'x-kubernetes-group-version-kind';

export interface DeclaredKind extends GroupVersionKind, Pick<Definition, 'scope'> {
  named: NamedSchema;
}

export const isObjectMeta = (node: Json | undefined): boolean => /ObjectMeta(_v\d)?$/.test(getReference(node) ?? '');

function readKindMarkers(node: JsonObject): GroupVersionKind[] {
  return asList(node[KIND_MARKER]).flatMap((entry) => {
    if (!isObject(entry)) return [];
    return { group: String(entry.group ?? ''), version: String(entry.version ?? ''), kind: String(entry.kind ?? '') };
  });
}

/** Skips lists and `meta.v1` types such as DeleteOptions and Status, which have markers but are not manifests. */
export function findMarkedKinds(named: NamedSchema): DeclaredKind[] {
  if (/\bmeta\.v1(beta1)?\./.test(named.name)) return [];
  const isList = ({ kind }: GroupVersionKind): boolean => kind.endsWith('List') && 'items' in getProperties(named.node);
  return readKindMarkers(named.node).flatMap((id) => (isList(id) ? [] : { ...id, named }));
}

export interface Endpoints extends Pick<Definition, 'scope' | 'subresources'> {
  writable: boolean;
}

export const getEndpointKey = (id: GroupVersionKind): string => `${formatApiVersion(id)}/${id.kind}`;

/** Derives the scope, subresources and writability of each kind from the document's `paths`. */
export function indexEndpoints({ paths }: JsonObject): Map<string, Endpoints> {
  const kinds = new Map<string, Endpoints>();
  for (const [path, operations] of Object.entries(asObject(paths))) {
    for (const [method, operation] of Object.entries(asObject(operations))) {
      for (const id of isObject(operation) ? readKindMarkers(operation) : []) {
        const endpoints = kinds.getOrInsert(getEndpointKey(id), { scope: 'Cluster', writable: false });
        if (path.includes('/namespaces/{namespace}/')) endpoints.scope = 'Namespaced';
        if (path.endsWith('/status')) endpoints.subresources = { status: {} };
        endpoints.writable ||= ['post', 'put', 'patch'].includes(method);
      }
    }
  }
  return kinds;
}
