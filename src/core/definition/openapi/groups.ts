/** Infers the API groups of kinds that have no `x-kubernetes-group-version-kind`. */

import { asList, asObject, getField, type JsonObject } from '../../json.ts';
import type { Definition, GroupVersionKind } from '../definition.ts';
import { getReference } from '../subschemas.ts';
import type { DeclaredKind } from './kinds.ts';

type CollectionEndpoint = Omit<GroupVersionKind, 'kind'> & Pick<Definition, 'scope'>;

const COLLECTION_PATH = /^\/apis\/([^/{]+)\/([^/{]+)\/(namespaces\/\{[^/]+\}\/)?[^/{]+\/?$/;

/** Maps each schema name to the collection endpoints that accept that schema as a POST body. */
export function indexCollectionEndpoints({ paths }: JsonObject): Map<string, CollectionEndpoint[]> {
  const endpoints = new Map<string, CollectionEndpoint[]>();
  for (const [path, operations] of Object.entries(asObject(paths))) {
    const [, group, version = '', namespace] = COLLECTION_PATH.exec(path) ?? [];
    const { parameters, requestBody } = asObject(getField(operations, 'post'));
    const bodies = [...asList(parameters), ...Object.values(asObject(getField(requestBody, 'content')))];
    const name = bodies.flatMap((body) => getReference(getField(body, 'schema'))?.split('/').at(-1) ?? [])[0];
    if (group && name)
      endpoints.getOrInsert(name, []).push({ group, version, scope: namespace ? 'Namespaced' : 'Cluster' });
  }
  return endpoints;
}

/** The packages of openshift/api whose group prefix differs from the package name. */
const OPENSHIFT_GROUP_PREFIXES = new Map(
  Object.entries({
    cloudnetwork: 'cloud.network',
    imageregistry: 'imageregistry.operator',
    kubecontrolplane: 'kubecontrolplane.config',
    networkoperator: 'network.operator',
    openshiftcontrolplane: 'openshiftcontrolplane.config',
    operatorcontrolplane: 'controlplane.operator',
    operatoringress: 'ingress.operator',
    osin: 'osin.config',
    samples: 'samples.operator',
    securityinternal: 'security.internal',
    servicecertsigner: 'servicecertsigner.config',
  }),
);

/** For `com.example.pottery.v1.Kiln`, returns `['com', 'example', 'pottery']`. */
const getPackageSegments = ({ named }: DeclaredKind): string[] => named.name.split('.').slice(0, -2);

/**
 * Sets the group of each kind from its collection endpoints, else from its schema name, else to `defaultGroup`, else
 * to `''`. A package name is rarely the reversed group, so it is used only if two kinds would otherwise collide.
 */
export function assignGroups(
  kinds: DeclaredKind[],
  endpoints: Map<string, CollectionEndpoint[]>,
  defaultGroup: string | undefined,
): DeclaredKind[] {
  const unserved = kinds.filter(({ named }) => !endpoints.has(named.name));
  const hasCollision = new Set(unserved.map(({ kind, version }) => `${kind} ${version}`)).size < unserved.length;
  const inferGroup = (kind: DeclaredKind): string | undefined => {
    const segments = getPackageSegments(kind);
    const last = segments.at(-1) ?? '';
    if (/^(com\.github|github\.com)\.openshift\.api\./.test(kind.named.name))
      return `${OPENSHIFT_GROUP_PREFIXES.get(last) ?? last}.openshift.io`;
    if (!hasCollision || segments.length < 3) return defaultGroup;
    if (defaultGroup) return `${last}.${defaultGroup}`;
    return segments.includes('github') ? undefined : segments.toReversed().join('.');
  };
  return kinds.flatMap(
    (kind) =>
      endpoints.get(kind.named.name)?.map((endpoint) => ({ ...kind, ...endpoint })) ?? {
        ...kind,
        group: inferGroup(kind) ?? '',
      },
  );
}
