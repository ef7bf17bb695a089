/** The `catalog` kind of source: the definitions of another catalog. */

import { join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { matchesKindFilter } from '../core/definition/filter.ts';
import { getVariantPath, INDEX_FILE, VARIANT_DIRECTORIES } from '../core/definition/layout.ts';
import { type Problem, SchemacatError, toProblem } from '../core/problem.ts';
import { tryRealPath, writeFile } from '../io/files.ts';
import { computeSha256 } from '../io/hash.ts';
import { isUrl } from '../load/arguments.ts';
import type { CatalogSource, CrawlContext, Resolution, StoredDefinition } from '../sources/source.ts';
import { type CatalogFiles, openDirectory, openUrl, readDefinition } from './files.ts';
import { parseIndex, type SchemaEntry } from './index-file.ts';

const CONCURRENT_DOWNLOADS = 8;

function openCatalog({ catalog, tokenEnv }: CatalogSource, context: CrawlContext): CatalogFiles {
  if (isUrl(catalog)) return openUrl(catalog, tokenEnv, context.signal);
  const directory = resolve(context.baseDirectory, catalog);
  if (tryRealPath(directory) === tryRealPath(context.outputDirectory))
    throw new SchemacatError('source', `${catalog} is the catalog being built; choose another output directory`);
  return openDirectory(directory, VARIANT_DIRECTORIES.definition);
}

/** Copies the definition of `entry` to `path`. Throws unless it is the file that the index describes. */
async function copyDefinition(files: CatalogFiles, entry: SchemaEntry, path: string): Promise<StoredDefinition> {
  const file = getVariantPath('definition', entry);
  const text = (await files.readFile(file))?.replaceAll('\r\n', '\n');
  if (text === undefined || computeSha256(text) !== entry.sha256.definition)
    throw new SchemacatError('catalog', `${file} is missing, or does not match its hash in ${INDEX_FILE}`);
  try {
    readDefinition(text, entry);
  } catch (error) {
    throw new SchemacatError('catalog', `${file} is broken: ${(error as Error).message}`);
  }
  writeFile(path, text);
  const { sourceVersion, commit, retired } = entry;
  return { path, file, provenance: { sourceVersion, commit, retired } };
}

export async function resolveCatalog(source: CatalogSource, context: CrawlContext): Promise<Resolution> {
  const files = openCatalog(source, context);
  const text = await files.readFile(INDEX_FILE);
  if (text === undefined)
    throw new SchemacatError(
      'catalog',
      `${files.locate(INDEX_FILE)} does not exist; expected a catalog written by \`schemacat build\``,
    );
  const entries = parseIndex(text, files.locate('')).schemas.filter((entry) => matchesKindFilter(source, entry));
  const identities = entries.map(({ path, sha256, sourceVersion, retired }) => [
    path,
    sha256.definition,
    sourceVersion,
    retired,
  ]);
  return {
    revision: computeSha256(JSON.stringify(identities)),
    async fetch() {
      const results = await pLimit(CONCURRENT_DOWNLOADS).map(entries, (entry, index) =>
        copyDefinition(files, entry, join(context.temporaryDirectory, String(index))).catch(
          (error: unknown): Problem => {
            context.signal.throwIfAborted();
            return toProblem(error);
          },
        ),
      );
      return {
        inputs: [],
        definitions: results.filter((result) => 'provenance' in result),
        problems: results.filter((result) => 'code' in result),
      };
    },
  };
}
