/** A catalog, in a directory or at a URL, as a schema provider. */

import { type CatalogFiles, openDirectory, openUrl, readDefinition } from '../catalog/files.ts';
import type { ReleaseEntry, SchemaEntry } from '../catalog/index-file.ts';
import { parseIndex } from '../catalog/index-file.ts';
import type { GroupVersionKind } from '../core/definition/definition.ts';
import { describeKind } from '../core/definition/definition.ts';
import {
  getReleaseDirectory,
  getSchemaPath,
  getVariantPath,
  INDEX_FILE,
  VARIANT_DIRECTORIES,
} from '../core/definition/layout.ts';
import type { ListedKind } from '../core/definition/names.ts';
import type { KindChecker, SchemaProvider } from '../core/manifest/provider.ts';
import { createStoredChecker, getEntryWarnings } from '../core/manifest/provider.ts';
import { createPromiseCache } from '../core/memo.ts';
import type { Problem } from '../core/problem.ts';
import { SchemacatError, toProblem } from '../core/problem.ts';
import { isUrl } from '../load/arguments.ts';

const openSubdirectory = ({ locate, readFile: read }: CatalogFiles, directory: string): CatalogFiles => ({
  locate: (path) => locate(`${directory}/${path}`),
  readFile: (path) => read(`${directory}/${path}`),
});

export class CatalogProvider implements SchemaProvider {
  private readonly files: CatalogFiles;
  private readonly variant: 'strict' | 'nonStrict';
  private index: Promise<Map<string, SchemaEntry> | undefined> | undefined;
  private listing: Promise<string[] | undefined> | undefined;
  private releases: ReleaseEntry[] = [];
  private wasQueried = false;
  private hasResponded = false;
  private usedSchemaWithoutDefinition = false;

  /** Each root looks up the same kinds. */
  private readonly promiseCache = createPromiseCache();

  private constructor(files: CatalogFiles, variant: CatalogProvider['variant']) {
    this.files = files;
    this.variant = variant;
  }

  static open(location: string, strict: boolean, tokenEnv?: string): CatalogProvider {
    const variant = strict ? 'strict' : 'nonStrict';
    return new CatalogProvider(
      isUrl(location) ? openUrl(location, tokenEnv) : openDirectory(location, VARIANT_DIRECTORIES[variant]),
      variant,
    );
  }

  find(id: GroupVersionKind): Promise<KindChecker | undefined> {
    return this.promiseCache(describeKind(id), () => this.readFile(id));
  }

  /** Returns the nested catalog of the Kubernetes `release`, or this catalog if its built-in kinds are from that release. */
  async findKubernetesRelease(release: string): Promise<CatalogProvider | undefined> {
    const pod = { group: '', version: 'v1', kind: 'Pod' };
    const { source = 'kubernetes' } = (await this.readIndex())?.get(getSchemaPath(pod)) ?? {};
    // A renamed source's releases stay under its old name until it is read successfully.
    const otherSources = this.releases.flatMap((entry) => (entry.name === release ? entry.source : []));
    for (const name of new Set([source, ...otherSources])) {
      const files = openSubdirectory(this.files, getReleaseDirectory(name, release));
      const releaseCatalog = new CatalogProvider(files, this.variant);
      const entries = await releaseCatalog.readIndex();
      if (entries && (name === source || entries.has(getSchemaPath(pod)))) return releaseCatalog;
    }
    const text = await this.files.readFile(getVariantPath('definition', pod));
    return text && `1.${readDefinition(text, pod).release}` === release ? this : undefined;
  }

  private async readFile(id: GroupVersionKind): Promise<KindChecker | undefined> {
    const entry = (await this.readIndex())?.get(getSchemaPath(id));
    const warnings = entry ? getEntryWarnings(entry) : [];
    const fromDefinition = await (entry &&
      this.loadChecker(getVariantPath('definition', id), (text) =>
        createStoredChecker(readDefinition(text, id), this.variant === 'strict', warnings),
      ));
    if (fromDefinition) return fromDefinition;

    const { createJsonSchemaChecker } = await import('./json-schema.ts');
    const fromSchema = await this.loadChecker(getVariantPath(this.variant, id), createJsonSchemaChecker);
    if (entry && !fromSchema)
      throw new SchemacatError('catalog', `${this.describe(id)} is in the catalog's index, but is missing`);
    this.usedSchemaWithoutDefinition ||= fromSchema !== undefined;
    return fromSchema && { ...fromSchema, check: (...objects) => ({ ...fromSchema.check(...objects), warnings }) };
  }

  list(): Promise<string[] | undefined> {
    this.listing ??= this.readIndex().then((entries) =>
      entries ? [...entries.keys()] : this.files.list?.(VARIANT_DIRECTORIES[this.variant]),
    );
    return this.listing;
  }

  async listKinds(): Promise<ListedKind[]> {
    return [...((await this.readIndex())?.values() ?? [])];
  }

  describe(id: GroupVersionKind): string {
    return this.files.locate(getVariantPath(this.variant, id));
  }

  /** Returns the problems and notes about this catalog. Call it after the last lookup. */
  summarize(): { problems: Problem[]; notes: string[] } {
    const location = this.files.locate('');
    const isUnreachable = this.wasQueried && !this.hasResponded && !this.files.list;
    const message = `${location} has no ${INDEX_FILE} and none of the requested schemas; check its URL, and any token`;
    const schemaOnlyNote = `${location} has schemas but no definitions, so fewer checks ran: no update, and only part of the CEL rules. \`schemacat build\` makes a catalog with them`;
    return {
      problems: isUnreachable ? [{ code: 'catalog', message }] : [],
      notes: this.usedSchemaWithoutDefinition ? [schemaOnlyNote] : [],
    };
  }

  /** The index is read before any schema, so that no verdict depends on the order of the manifests. */
  private readIndex(): Promise<Map<string, SchemaEntry> | undefined> {
    this.wasQueried = true;
    this.index ??= this.files.readFile(INDEX_FILE).then(
      (text) => {
        // Another tool's catalog may have a different index.json, and a server may respond to any path with a page.
        if (!text?.includes('"formatVersion"')) return undefined;
        this.hasResponded = true;
        const { schemas, releases = [] } = parseIndex(text, this.files.locate(''));
        this.releases = releases;
        return new Map(schemas.map((entry) => [entry.path, entry]));
      },
      (error: unknown) => {
        // A storage bucket responds with 403 for a missing file. Reading a schema shows whether access is denied.
        if ((error as { status?: number }).status === 403) return undefined;
        throw toUnreachableError(error);
      },
    );
    return this.index;
  }

  private async loadChecker(path: string, parse: (text: string) => KindChecker): Promise<KindChecker | undefined> {
    const text = await this.files.readFile(path).catch((error: unknown) => Promise.reject(toUnreachableError(error)));
    if (text === undefined) return undefined;
    this.hasResponded = true;
    try {
      return parse(text);
    } catch (error) {
      const reason = error instanceof SyntaxError ? 'it is not JSON' : (error as Error).message;
      throw new SchemacatError('catalog', `the schema ${this.files.locate(path)} is broken: ${reason}`);
    }
  }
}

const toUnreachableError = (error: unknown): SchemacatError =>
  new SchemacatError('catalog', `cannot reach the catalog: ${toProblem(error).message}`);
