import { getString } from '../../core/json.ts';
import type { Resource } from '../../core/resource/resource.ts';
import type { ObjectReference } from '../expander.ts';

/** Finds resources by reference in constant time. A resource with no namespace matches a reference to any. */
export class ObjectIndex {
  private readonly resourcesByKey = new Map<string, Resource[]>();

  add(resource: Resource): void {
    const { kind, metadata } = resource.value;
    const nameKey = `${kind}/${getString(metadata, 'name')}`;
    for (const key of [`${kind}`, nameKey, `${nameKey}/${getString(metadata, 'namespace') ?? ''}`])
      this.resourcesByKey.getOrInsert(key, []).push(resource);
  }

  /** Returns the matches in the order in which they were added. */
  find({ kind, name, namespace }: ObjectReference): readonly Resource[] {
    const keys = namespace ? [`${kind}/${name}/${namespace}`, `${kind}/${name}/`] : [`${kind}/${name}`];
    return keys.map((key) => this.resourcesByKey.get(key)).find(Boolean) ?? [];
  }

  list(kind: string): readonly Resource[] {
    return this.resourcesByKey.get(kind) ?? [];
  }
}
