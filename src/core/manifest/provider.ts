import { checkServerSideApply, type ServerSideCheck } from '../apply/server-side.ts';
import type { Definition, GroupVersionKind } from '../definition/definition.ts';
import { describeKind, formatApiVersion } from '../definition/definition.ts';
import { getSchemaPath } from '../definition/layout.ts';
import type { Verdict } from '../finding.ts';
import type { JsonObject } from '../json.ts';
import { memoizeByString } from '../memo.ts';
import { validateObject } from '../server/validation.ts';
import { getVersionWarnings } from '../server/warnings.ts';
import { parseResourceShape, parseResourceShapeLazily } from '../shape/definition.ts';
import type { Shape } from '../shape/shape.ts';

/** Checks the manifests of one version of one kind. */
export interface KindChecker {
  /** Absent if there is only a JSON Schema. */
  definition?: Definition;
  scope?: Definition['scope'];
  /** For a built-in kind, the Kubernetes minor version, if it is known. */
  release?: number;
  /** Absent if the catalog has only a JSON Schema of the kind. */
  shape?: Shape;
  /** `old` is the stored object that `manifest` replaces, if it is an update. By default, by a server-side apply. */
  check(manifest: JsonObject, old: JsonObject | undefined, isServerSide?: boolean): Verdict;
  /** Returns what only a server-side apply rejects. Absent if there is only a JSON Schema. */
  checkServerSideApply?: ServerSideCheck;
  /** Returns true if the kind declares `field` at its root. */
  hasRootField(field: string): boolean;
  /** Returns true if `old`, an object of another version, has only the fields and types of this version. */
  canDecode(old: JsonObject): boolean;
}

/** A source of schemas: local CRDs, or a catalog. */
export interface SchemaProvider {
  /** Resolves to undefined only if the provider was reachable and does not have the kind. */
  find(id: GroupVersionKind): Promise<KindChecker | undefined>;
  /** Returns the paths of its schemas, or at least of those in the group of `id`. Undefined if it has no listing. */
  list(id: GroupVersionKind): Promise<readonly string[] | undefined>;
  /** Returns where the schema of `id` is, or was looked for. */
  describe(id: GroupVersionKind): string;
  /** If it has a kind but not the requested version, later providers are still queried. */
  isPartialListing?: boolean;
}

/** Returns the warnings that a catalog's index entry implies for each manifest of its version. */
export function getEntryWarnings(entry: GroupVersionKind & { source: string; retired?: boolean }): Verdict['warnings'] {
  const message = `${describeKind(entry)} is retired: the source ${entry.source} no longer provides it`;
  return entry.retired ? [{ path: ['apiVersion'], code: 'retired', message }] : [];
}

/** Returns a checker that gives the server's full verdict. Throws if `definition` is malformed. */
export const createDefinitionChecker = (definition: Definition, strict: boolean): KindChecker =>
  createChecker(parseResourceShape(definition, []).shape, definition, strict, []);

/** Like `createDefinitionChecker`, but builds shapes lazily. `extraWarnings` are added to each verdict. */
export const createStoredChecker = (
  definition: Definition,
  strict: boolean,
  extraWarnings: Verdict['warnings'] = [],
): KindChecker => createChecker(parseResourceShapeLazily(definition), definition, strict, extraWarnings);

export function createChecker(
  shape: Shape,
  definition: Definition,
  strict: boolean,
  extraWarnings: Verdict['warnings'],
): KindChecker {
  const commonWarnings = [...extraWarnings, ...getVersionWarnings(definition)];
  return {
    definition,
    scope: definition.scope,
    release: definition.release,
    shape,
    check(manifest, old, isServerSide) {
      const { findings, warnings } = validateObject(shape, manifest, { strict, old, isServerSide });
      return { findings, warnings: [...commonWarnings, ...warnings] };
    },
    checkServerSideApply: (manifest, isNormalized) => checkServerSideApply(shape, manifest, isNormalized),
    hasRootField: (field) => shape.fields.has(field),
    canDecode(old) {
      const { findings } = validateObject(
        shape,
        { ...old, apiVersion: formatApiVersion(definition) },
        { strict: true },
      );
      return !findings.some(({ code }) => code === 'unknown-field' || code === 'type');
    },
  };
}

export function createDefinitionProvider(
  definitions: readonly Definition[],
  name: string,
  strict: boolean,
): SchemaProvider {
  const byPath = new Map(definitions.map((definition) => [getSchemaPath(definition), definition]));
  const paths = [...byPath.keys()];
  const getChecker = memoizeByString((path) => {
    const definition = byPath.get(path);
    return definition && createDefinitionChecker(definition, strict);
  });
  return {
    find: async (id) => getChecker(getSchemaPath(id)),
    list: async () => paths,
    describe: () => name,
  };
}
