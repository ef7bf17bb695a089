import type { JsonObject } from '../json.ts';
import { SchemacatError } from '../problem.ts';

/** The core group is `''`. */
export interface GroupVersionKind {
  group: string;
  version: string;
  kind: string;
}

/**
 * How the API server decodes a kind, which determines the semantics of its schema.
 *
 * - `crd`: a structural schema; unknown fields and nulls are pruned, and defaults applied.
 * - `crd-unpruned`: a CRD with `preserveUnknownFields`, the default of v1beta1; the object is checked as sent.
 * - `crd-lossy`: a custom resource from a cluster's Swagger 2.0 document, which omits defaults.
 * - `built-in`: a built-in Kubernetes kind.
 * - `openapi`: any other kind marked with `x-kubernetes-group-version-kind`.
 * - `openapi-unmarked`: a kind that was inferred from a document generated from protobuf or Go types.
 */
export type Dialect = 'crd' | 'crd-unpruned' | 'crd-lossy' | 'built-in' | 'openapi' | 'openapi-unmarked';

export const COMPONENT_PREFIX = '#/components/';

/** One version of one kind, as defined upstream. It is plain JSON, and the only input to schema generation. */
export interface Definition extends GroupVersionKind {
  dialect: Dialect;
  /** Undefined if the CRD has no schema. In the OpenAPI dialects, each `$ref` is `#/components/<key>`. */
  schema?: JsonObject;
  /** The `$ref` targets. The keys need no JSON Pointer escaping. */
  components?: Record<string, JsonObject>;
  scope?: 'Namespaced' | 'Cluster';
  /** For a CRD, the names of `spec.names` that select the kind. */
  names?: { plural?: string; singular?: string; shortNames?: string[] };
  /** For a built-in kind, the Kubernetes minor version, such as 34, if it can be detected from the document. */
  release?: number;
  storage?: boolean;
  deprecated?: boolean;
  /** The warning that the API server returns for a deprecated version. */
  deprecationWarning?: string;
  subresources?: JsonObject;
}

export function formatApiVersion({ group, version }: Omit<GroupVersionKind, 'kind'>): string {
  return group === '' ? version : `${group}/${version}`;
}

/** Formats `id` for messages, such as `apps/v1 Deployment`. */
export function describeKind(id: GroupVersionKind): string {
  return `${formatApiVersion(id)} ${id.kind}`;
}

const LABEL = /^[a-z](?:[-a-z\d]{0,61}[a-z\d])?$/;
const SUBDOMAIN = /^[a-z\d](?:[-a-z\d]*[a-z\d])?(?:\.[a-z\d](?:[-a-z\d]*[a-z\d])?)*$/;

export function isGroupName(group: string): boolean {
  // A group named `v1` would collide with the directory of the core group.
  return group.length <= 253 && SUBDOMAIN.test(group) && group !== 'v1';
}

export function checkGroupOption(group: string | undefined): void {
  if (group !== undefined && !isGroupName(group)) {
    throw new SchemacatError('usage', `group ${JSON.stringify(group)} is not a lower-case DNS subdomain`);
  }
}

/** Throws unless `group`, `version` and `kind` are valid Kubernetes names, which makes them safe in file paths. */
export function checkNames({ group, version, kind }: GroupVersionKind): void {
  const rejectName = (field: string, name: string, expected: string): never => {
    throw new SchemacatError('invalid', `${field} ${JSON.stringify(name)} is not a valid name: it must be ${expected}`);
  };
  if (group !== '' && !isGroupName(group)) rejectName('group', group, 'a lower-case DNS subdomain');
  if (!LABEL.test(version)) rejectName('version', version, 'a lower-case DNS label that starts with a letter');
  if (!LABEL.test(kind.replace(/[A-Z]/g, 'a'))) rejectName('kind', kind, 'a DNS label that starts with a letter');
}
