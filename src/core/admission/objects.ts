import { getGroupKind } from '../cluster/fields.ts';
import { getString, toCanonicalJson } from '../json.ts';
import { describeObject, getNamespace, type Resource } from '../resource/resource.ts';

export const getName = ({ value }: Resource): string => getString(value, 'metadata.name') ?? '';

/** The objects of one cluster, by `getGroupKind` and name. */
export class ClusterObjects {
  private readonly definitionsByKind = new Map<string, Map<string, Resource[][]>>();

  /** An object of one of `layers` replaces that of the same namespace and name in any later one. */
  constructor(...layers: (readonly Resource[])[]) {
    const definitionsById = new Map<string, Resource[]>();
    const getId = (resource: Resource): string =>
      JSON.stringify([getGroupKind(resource.value), getName(resource), getDeclaredNamespace(resource)]);
    for (const layer of layers)
      for (const [id, definitions] of Map.groupBy(layer, getId)) definitionsById.getOrInsert(id, definitions);
    for (const definitions of definitionsById.values()) {
      const [first] = definitions as [Resource];
      const byName = this.definitionsByKind.getOrInsertComputed(getGroupKind(first.value), () => new Map());
      byName.getOrInsert(getName(first), []).push(definitions);
    }
  }

  listKinds(): string[] {
    return [...this.definitionsByKind.keys()];
  }

  /** Returns the definitions of each object of `groupKind`, or of each that has `name`. */
  list(groupKind: string, name?: string): Resource[][] {
    const byName = this.definitionsByKind.get(groupKind);
    return name === undefined ? [...(byName?.values() ?? [])].flat() : (byName?.get(name) ?? []);
  }

  /** Returns the definitions of a cluster-scoped object. Standalone files may have several. */
  find(groupKind: string, name: string): Resource[] {
    return this.list(groupKind, name).flat();
  }
}

/** The scope of an object of `--existing` or of a standalone file is not resolved, and these kinds have no namespace. */
const CLUSTER_SCOPED_KIND = /^(\/Namespace$|admissionregistration\.k8s\.io\/)/;

export function getDeclaredNamespace(resource: Resource): string | undefined {
  return CLUSTER_SCOPED_KIND.test(getGroupKind(resource.value)) ? undefined : getNamespace(resource);
}

const getContent = ({ value: { metadata, status, ...content } }: Resource): string => toCanonicalJson(content);

/** Returns why the cluster's object may differ from the first of its `definitions`, in what `serialize` selects. */
export function findDefinitionUncertainty(
  definitions: readonly Resource[],
  serialize: (resource: Resource) => string = getContent,
): string | undefined {
  const [first] = definitions;
  if (!first) return undefined;
  const name = describeObject(first.value);
  if (definitions.length > 1 && new Set(definitions.map(serialize)).size > 1) return `${name} has several definitions`;
  return first.partial?.some(({ scope }) => scope !== 'placeholders') ? `${name} is not rendered in full` : undefined;
}
