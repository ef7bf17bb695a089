/** Moves staged schemas into the output directory of `convert -o`, which may contain user files and earlier output. */

import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { GroupVersionKind } from '../core/definition/definition.ts';
import { getSchemaPath, getVariantPath, INDEX_FILE, VARIANT_DIRECTORIES } from '../core/definition/layout.ts';
import { DRAFT_07 } from '../core/jsonschema/write.ts';
import type { Problem } from '../core/problem.ts';
import { readFile, walkFiles } from '../io/files.ts';
import type { StagedSchema } from './job.ts';

const SCHEMA_VARIANTS = ['strict', 'nonStrict'] as const;

/**
 * Returns true if `content` is empty or a schema that schemacat generated for `kind`. It is recognized by `$schema`
 * and the `kind` enum rather than by its text, because a formatter may have rewritten the file.
 */
function isGeneratedSchema(content: Buffer, kind: string): boolean {
  try {
    const schema = JSON.parse(content.toString());
    return schema.$schema === DRAFT_07 && String(schema.properties.kind.enum).toLowerCase() === kind.toLowerCase();
  } catch {
    return content.length === 0;
  }
}

/** Overwrites only files written by an earlier `convert -o`. Any other existing file is reported as a problem. */
export function moveStagedSchemas(
  schemas: readonly StagedSchema[],
  outputDirectory: string,
): { written: StagedSchema[]; problems: Problem[] } {
  const isCatalog = existsSync(join(outputDirectory, INDEX_FILE));
  const problems: Problem[] = [];
  const written = schemas.filter((schema) => {
    const files = SCHEMA_VARIANTS.map((variant) => {
      const target = join(outputDirectory, getVariantPath(variant, schema));
      return { target, staged: `${schema.staged}.${variant}`, old: existsSync(target) ? readFile(target) : undefined };
    });
    // Skip identical files: some file systems flush on a replacing rename, which is far slower than a read.
    const changed = files.filter(({ staged, old: existing }) => !existing?.equals(readFile(staged)));
    const isBuilt = isCatalog && existsSync(join(outputDirectory, getVariantPath('definition', schema)));
    const protectedFile = changed.find(
      ({ old: existing }) => existing && (isBuilt || !isGeneratedSchema(existing, schema.kind)),
    );
    if (protectedFile) {
      const reason = isBuilt
        ? 'belongs to a built catalog; add a source to its source list'
        : 'was not written by schemacat; move the file';
      problems.push({
        code: 'catalog',
        message: `${protectedFile.target} ${reason}, or choose another output directory`,
      });
      return false;
    }
    for (const { target, staged, old: existing } of changed) {
      if (!existing) mkdirSync(dirname(target), { recursive: true });
      renameSync(staged, target);
    }
    return true;
  });
  return { written, problems };
}

/** Returns a note for each file in `outputDirectory` whose kind is in `schemas` but whose version is not. */
export function describeStaleVersions(schemas: readonly GroupVersionKind[], outputDirectory: string): string[] {
  const removeVersion = (path: string): string => path.slice(0, path.lastIndexOf('_'));
  const paths = new Set(schemas.map(getSchemaPath));
  const kinds = new Set([...paths].map(removeVersion));
  return walkFiles(join(outputDirectory, VARIANT_DIRECTORIES.strict))
    .filter((path) => kinds.has(removeVersion(path)) && !paths.has(path))
    .map(
      (path) =>
        `${path} is from an earlier run, and the input does not serve that version; delete the file, or manifests of that version will still validate`,
    );
}
