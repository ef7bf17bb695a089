import { asObject, getField, getString, type Json } from '../json.ts';
import { hasPlaceholder } from '../resource/placeholders.ts';
import { getNamespace, type Resource } from '../resource/resource.ts';
import { listScalars } from '../resource/secrets.ts';
import { hasUnknownOperator, listCreatedObjects, type ObjectName } from './controllers.ts';
import { findPodTemplate } from './fields.ts';

const ANY = '*';

const getKey = (kind: string, name: string, namespace = ''): string => `${kind}\n${name}\n${namespace}`;

/** A set of objects, indexed by what they are, and by what they may create. */
export class Inventory {
  private readonly resourcesByKey = new Map<string, Resource[]>();
  /** The keys of objects that may exist. The kind, the name or the namespace may be `ANY`, and a name may end in it. */
  private readonly possibleKeys = new Set<string>();
  private readonly workloadsByLabel = new Map<string, Resource[]>();

  constructor(resources: Iterable<Resource> = []) {
    for (const resource of resources) this.addResource(resource);
  }

  /** Records a part that was not rendered. It may create any object in `namespace`, and any that `settings` names. */
  addUnknown(namespace: string | undefined, settings?: Json): void {
    this.possibleKeys.add(getKey(ANY, ANY, namespace === undefined || hasPlaceholder(namespace) ? ANY : namespace));
    this.addMentions(settings);
  }

  find({ kind, name, namespace }: ObjectName): readonly Resource[] {
    return this.resourcesByKey.get(getKey(kind, name, namespace)) ?? [];
  }

  list(kind: string): readonly Resource[] {
    return this.resourcesByKey.get(kind) ?? [];
  }

  /** Returns the workloads in `namespace` whose pods have the label `key` with `value`. */
  findWorkloads(namespace: string | undefined, key: string, value: Json | undefined): readonly Resource[] {
    return this.workloadsByLabel.get(getKey(key, String(value), namespace)) ?? [];
  }

  /** Returns true if a controller or a part that was not rendered may create `target`. */
  canCreate({ kind, name, namespace }: ObjectName): boolean {
    return [kind, ANY].some((candidateKind) =>
      [name, ANY, name.replace(/\d+$/, ANY)].some((candidateName) =>
        [namespace, ANY].some((candidateNamespace) =>
          this.possibleKeys.has(getKey(candidateKind, candidateName, candidateNamespace)),
        ),
      ),
    );
  }

  /** Returns true if a controller is known to write `target`, and so may add keys to it. */
  isWrittenByController({ kind, name, namespace }: ObjectName): boolean {
    return [namespace, ANY].some((candidate) => this.possibleKeys.has(getKey(kind, name, candidate)));
  }

  /** Records that an object may exist. Without `namespace`, it may be in any. */
  addPossible(kind: string, name: string, namespace: string | undefined): void {
    const isAnywhere = kind === 'Namespace' || namespace === undefined || hasPlaceholder(namespace);
    this.possibleKeys.add(getKey(kind, hasPlaceholder(name) ? ANY : name, isAnywhere ? ANY : namespace));
  }

  private addMentions(settings: Json | undefined): void {
    for (const name of listScalars(settings))
      if (/^[\w.:-]{1,253}$/.test(name)) this.possibleKeys.add(getKey(ANY, name, ANY));
  }

  private addResource(resource: Resource): void {
    const { value } = resource;
    const [kind, name, namespace] = [
      String(value.kind),
      getString(value, 'metadata.name') ?? '',
      getNamespace(resource),
    ];
    const isNamespace = kind === 'Namespace';
    for (const key of [kind, getKey(kind, name, isNamespace ? undefined : namespace)])
      this.resourcesByKey.getOrInsert(key, []).push(resource);
    // An object with no namespace goes to the one that is current when it is applied.
    if (hasPlaceholder(name) || (!isNamespace && (namespace === undefined || hasPlaceholder(namespace))))
      this.addPossible(kind, name, namespace);
    for (const created of listCreatedObjects(value))
      this.addPossible(created.kind, created.name, created.namespace ?? namespace);

    if (hasUnknownOperator(value)) {
      if (namespace === undefined) this.addMentions([name, value.spec ?? null]);
      else this.addUnknown(namespace, [name, value.spec ?? null]);
    }
    for (const [key, label] of Object.entries(asObject(getField(findPodTemplate(value)?.value, 'metadata.labels')))) {
      this.workloadsByLabel.getOrInsert(getKey(key, String(label), namespace), []).push(resource);
      if (hasPlaceholder(label) || hasPlaceholder(namespace)) this.addPossible('Pod', ANY, namespace);
    }
  }
}
