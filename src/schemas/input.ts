/** The CRDs among the manifests, as schema providers. Each root may install its own version of a CRD. */

import { extractCrdDefinitions } from '../core/definition/crd.ts';
import type { Definition, GroupVersionKind } from '../core/definition/definition.ts';
import { getSchemaPath } from '../core/definition/layout.ts';
import { deriveCrds } from '../core/definition/objects.ts';
import type { JsonObject } from '../core/json.ts';
import { createDefinitionChecker, type KindChecker, type SchemaProvider } from '../core/manifest/provider.ts';
import { countCommonSegments } from '../core/path.ts';
import type { Problem } from '../core/problem.ts';
import type { Resource } from '../core/resource/resource.ts';
import { type LoadedDefinition, loadDefinitions } from '../load/definitions.ts';
import type { Input } from '../load/input.ts';
import type { Root } from '../render/result.ts';

/** One version of a kind, with the file of its CRD and the root that installs it, if one does. */
interface InstalledVersion {
  definition: Definition;
  file: string;
  root?: Root;
}

const getKindKey = ({ group, kind }: GroupVersionKind): string => `${group}/${kind.toLowerCase()}`;

export class InputSchemas {
  private readonly strict: boolean;
  private readonly standaloneVersions = new Map<string, InstalledVersion[]>();
  private readonly rootVersions = new Map<string, InstalledVersion[]>();
  /** Clusters that install the same CRD share its value. */
  private readonly definitionsByCrd = new WeakMap<JsonObject, Definition[]>();
  private readonly checkers = new Map<Definition, KindChecker>();

  constructor(strict: boolean) {
    this.strict = strict;
  }

  /** Returns the conflicts between `inputs`. Any other fault in them is reported when they are validated. */
  async addFiles(inputs: Input[]): Promise<Problem[]> {
    if (inputs.length === 0) return [];
    const { deduplicateDefinitions } = await import('../convert/convert.ts');
    const loaded: LoadedDefinition[] = [];
    for (const input of inputs) loaded.push(...(await loadDefinitions(input, { onlyCrds: true })).found);
    const { kept, problems } = deduplicateDefinitions(loaded);
    for (const { definition, origin } of kept)
      this.standaloneVersions.getOrInsert(getKindKey(definition), []).push({ definition, file: origin.file });
    return problems;
  }

  /** Adds the CRDs among `resources`. Without `root`, every cluster has them. */
  addInstalled(resources: readonly Resource[], root?: Root): void {
    for (const { value, file } of resources) {
      try {
        for (const definition of this.definitionsByCrd.getOrInsertComputed(value, () =>
          deriveCrds(value).flatMap(extractCrdDefinitions),
        ))
          this.rootVersions.getOrInsert(getKindKey(definition), []).push({ definition, file, root });
      } catch {
        // Validating the CRD reports the error.
      }
    }
  }

  /** Returns the providers for the resources of `root`, or for those of standalone files, in order of precedence. */
  listProviders(root: Root | undefined): SchemaProvider[] {
    const rankRoot = (other: Root | undefined): number =>
      other === root
        ? Infinity
        : other
          ? countCommonSegments(root?.filePath ?? '', other.filePath)
          : Number.MAX_SAFE_INTEGER;
    const ofRoots = this.createProvider(this.rootVersions, (versions) => {
      const nearest = versions.reduce((best, version) =>
        rankRoot(version.root) > rankRoot(best.root) ? version : best,
      );
      return versions.filter((version) => version.root === nearest.root);
    });
    const standalone = this.createProvider(this.standaloneVersions, (versions) => versions);
    // No root deploys a standalone CRD, so it says nothing about the versions that a root's cluster lacks.
    return root
      ? [...ofRoots, ...standalone.map((provider) => ({ ...provider, isPartialListing: true }))]
      : [...standalone, ...ofRoots];
  }

  private createProvider(
    versionsByKind: Map<string, InstalledVersion[]>,
    selectVersions: (versions: InstalledVersion[]) => InstalledVersion[],
  ): SchemaProvider[] {
    const findVersion = (id: GroupVersionKind): InstalledVersion | undefined => {
      const versions = versionsByKind.get(getKindKey(id));
      return versions && selectVersions(versions).findLast(({ definition }) => definition.version === id.version);
    };
    let paths: string[] | undefined;
    const provider: SchemaProvider = {
      find: async (id) => {
        const definition = findVersion(id)?.definition;
        return (
          definition &&
          this.checkers.getOrInsertComputed(definition, () => createDefinitionChecker(definition, this.strict))
        );
      },
      list: async () =>
        (paths ??= [...versionsByKind.values()].flat().map(({ definition }) => getSchemaPath(definition))),
      describe: (id) => findVersion(id)?.file ?? 'the CRDs among the manifests',
    };
    return versionsByKind.size > 0 ? [provider] : [];
  }
}
