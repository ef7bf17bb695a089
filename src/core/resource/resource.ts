import type { GroupVersionKind } from '../definition/definition.ts';
import { getString, isObject, type JsonObject } from '../json.ts';
import type { Path } from '../path.ts';
import type { Position } from '../yaml/positions.ts';
import type { ApplySettings } from './apply-settings.ts';
import type { LocatedValue } from './origin.ts';

/** Why a resource may differ from the object that its cluster receives. */
export interface PartialReason {
  /**
   * What may differ:
   *
   * - `placeholders`: only the values that are placeholders.
   * - `missing-fields`: fields may be added.
   * - `values`: fields may be added and values replaced, as by a patch or by chart values.
   * - `anything`: field names and types too, as when a plugin produces the object.
   */
  scope: 'placeholders' | 'missing-fields' | 'values' | 'anything';
  message: string;
}

/** Describes a file that is in the directory of a kustomization, and that no root includes. */
export interface Omission {
  kustomization: string;
  /** The kustomization lists the file, but is itself included by no root. */
  isListed: boolean;
  /** The repository substitutes variables, so `${NAME}` in the file is probably one. */
  usesSubstitution: boolean;
}

export interface DuplicateKey {
  path: Path;
  /** The positions of the repeated key and of its first occurrence. Absent in a template's output. */
  positions?: { repeated: Position; first: Position };
}

/** An object as its deployer sends it to a cluster. It is plain data, so it can be cached and sent to a thread. */
export interface Resource extends LocatedValue<JsonObject> {
  /** The name that reports show for the file that defines it. */
  file: string;
  /** The real path of that file, or its name if it is not on disk. */
  filePath: string;
  /** The name of its root, then its remote destination if it has one: `clusters/hub -> prod`. Absent if standalone. */
  cluster?: string;
  /** The namespace that the deployer uses if the object has none. */
  defaultNamespace?: string;
  /** Absent until the schema of its kind has been looked up, and if that does not give the scope. */
  isClusterScoped?: boolean;
  /** Absent if no deployer is known. The resource is then validated as a create. */
  apply?: ApplySettings;
  /** Absent if rendering was complete. */
  partial?: readonly PartialReason[];
  /** Values of Secrets that were inputs to its rendering, and so must be masked in any output about it. */
  secrets?: readonly string[];
  duplicateKeys?: readonly DuplicateKey[];
  omission?: Omission;
  /** Why a field that it does not have may be added before it is deployed, although its rendering is complete. */
  completionReason?: string;
}

export function getGroupVersionKind({ apiVersion, kind }: JsonObject): GroupVersionKind {
  const text = String(apiVersion);
  const slashIndex = text.lastIndexOf('/');
  return { group: text.slice(0, Math.max(slashIndex, 0)), version: text.slice(slashIndex + 1), kind: String(kind) };
}

/** Such as `apps/Deployment`. */
export function getGroupKind(object: JsonObject): string {
  const { group, kind } = getGroupVersionKind(object);
  return `${group}/${kind}`;
}

/** Returns the `group/Kind` that `object` defines, if it is a CRD. */
export function getDefinedKind(object: JsonObject): string | undefined {
  if (getGroupKind(object) !== 'apiextensions.k8s.io/CustomResourceDefinition') return undefined;
  return `${getString(object, 'spec.group')}/${getString(object, 'spec.names.kind')}`;
}

/** The server ignores `metadata.namespace` of a cluster-scoped kind. */
export function getNamespace({ value, defaultNamespace, isClusterScoped }: Resource): string | undefined {
  return isClusterScoped ? undefined : getString(value, 'metadata.namespace') || defaultNamespace;
}

/** Returns a key that is equal for resources that are the same object in one cluster. Undefined without a name. */
export function getResourceId(resource: Resource): string | undefined {
  const name = getString(resource.value, 'metadata.name');
  const { group, kind } = getGroupVersionKind(resource.value);
  return name && JSON.stringify([group, kind, getNamespace(resource) ?? '', name]);
}

/** Such as `Deployment/web`. */
export function describeObject({ kind, metadata }: JsonObject): string {
  const name = isObject(metadata) ? (metadata.name ?? metadata.generateName) : undefined;
  return [kind, name].filter((part) => typeof part === 'string' && part).join('/');
}

export function markPartial(resource: Resource, reasons: readonly PartialReason[] = []): Resource {
  return reasons.length > 0
    ? { ...resource, partial: [...new Set([...(resource.partial ?? []), ...reasons])] }
    : resource;
}

export function addSecrets(resource: Resource, secrets: readonly string[] = []): Resource {
  return secrets.length > 0
    ? { ...resource, secrets: [...new Set([...(resource.secrets ?? []), ...secrets])] }
    : resource;
}
