import { isObject, type Json, type JsonObject } from '../../json.ts';
import { getValueByPath, parsePointer, resolveRefChain } from '../../pointer.ts';
import { SchemacatError } from '../../problem.ts';
import { COMPONENT_PREFIX } from '../definition.ts';
import { mapSubschemas } from '../subschemas.ts';

/** A root document and the files that it references, already loaded. */
export interface DocumentSet {
  /** The URL of the root document. */
  url: string;
  /** The files that loaded successfully, by URL. */
  files: ReadonlyMap<string, Json>;
  /** Returns the value at `url`, whose fragment is a JSON Pointer. Throws if the file or the value is missing. */
  get(url: string): Json | undefined;
}

/** A schema with its name and the URL of its file. */
export interface NamedSchema {
  name: string;
  url: string;
  node: JsonObject;
}

/** Returns the file name without its extension, which names a schema that is an entire file. */
export const getFileStem = (url: string): string => url.replace(/^.*\/|\.\w+$/g, '');

interface Component {
  key: string;
  target: NamedSchema;
  /** The node with each `$ref` rewritten to a component key, and the components that it references. */
  linked?: { node: JsonObject; dependencies: Component[] };
}

/**
 * Collects the schemas that a kind references, one kind at a time.
 *
 * The ref parser only looks up targets. Its `dereference` and `bundle` are unsuitable: they discard schema names, which
 * identify well-known Go types, and one dangling `$ref` would fail every kind in the document.
 */
export class ReferenceResolver {
  private readonly set: DocumentSet;
  private readonly components = new Map<JsonObject, Component>();
  private readonly keys = new Set<string>();

  constructor(set: DocumentSet) {
    this.set = set;
  }

  resolveReference(reference: string, base: string): NamedSchema {
    const createError = (reason = 'no schema exists at that location'): SchemacatError =>
      new SchemacatError('invalid', `cannot resolve $ref ${JSON.stringify(reference)}: ${reason}`);
    const [file = '', pointer = ''] = reference.split('#');
    const url = file === '' ? base : URL.parse(file, base)?.href;
    if (url === undefined || /^[^/]/.test(pointer)) throw createError();
    // Look up the last segment here: given the full pointer, the ref parser would also dereference an alias schema.
    const lastSlashIndex = Math.max(pointer.lastIndexOf('/'), 0);
    let node: Json | undefined;
    let name: string | undefined;
    try {
      const segments = parsePointer(pointer.slice(lastSlashIndex).replace(/(%[\da-f]{2})+/gi, decodeURIComponent));
      name = segments[0];
      node = getValueByPath(this.set.get(`${url}#${pointer.slice(0, lastSlashIndex)}`), segments);
    } catch (error) {
      throw createError(error instanceof SchemacatError ? error.message : undefined);
    }
    if (typeof node === 'boolean') node = node ? {} : { not: {} };
    if (!isObject(node)) throw createError();
    return { name: name ?? getFileStem(file), url, node };
  }

  /** Resolves a chain of schemas that consist of only a `$ref`. */
  resolveAlias(start: NamedSchema): NamedSchema {
    return resolveRefChain(start, (reference, { url }) => this.resolveReference(reference, url));
  }

  /** Returns `root` and its transitive dependencies, with each `$ref` rewritten to a key of `components`. */
  collectComponents(root: NamedSchema): { schema: JsonObject; components: Record<string, JsonObject> } {
    const { node: schema, dependencies } = this.linkComponent(this.getComponent(root));
    const reachable = new Set(dependencies);
    for (const component of reachable)
      for (const dependency of this.linkComponent(component).dependencies) reachable.add(dependency);
    const entries = [...reachable].map((component) => [component.key, this.linkComponent(component).node] as const);
    return { schema, components: Object.fromEntries(entries) };
  }

  private getComponent(target: NamedSchema): Component {
    return this.components.getOrInsertComputed(target.node, () => {
      const stem = target.name.replace(/[^\w.-]/g, '_');
      const key = this.keys.has(stem) ? `${stem}~${this.keys.size}` : stem;
      this.keys.add(key);
      return { key, target };
    });
  }

  private linkComponent(component: Component): NonNullable<Component['linked']> {
    const dependencies: Component[] = [];
    const rewriteReferences = (node: Json): Json => {
      if (!isObject(node)) return node;
      const copy = mapSubschemas(node, rewriteReferences);
      if (typeof node.$ref === 'string') {
        const dependency = this.getComponent(this.resolveReference(node.$ref, component.target.url));
        dependencies.push(dependency);
        copy.$ref = COMPONENT_PREFIX + dependency.key;
      }
      return copy;
    };
    component.linked ??= { node: rewriteReferences(component.target.node) as JsonObject, dependencies };
    return component.linked;
  }
}
