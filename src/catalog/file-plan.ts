/** Determines which files a build must write. */

import { join } from 'node:path';
import type { Stager } from '../convert/stager.ts';
import { describeKind } from '../core/definition/definition.ts';
import { getVariantPath, VARIANTS } from '../core/definition/layout.ts';
import type { Problem } from '../core/problem.ts';
import { computeSha256 } from '../io/hash.ts';
import { CONVERTER_VERSION } from '../io/package.ts';
import { hashCatalogPath } from './directory.ts';
import { type CatalogIndex, listOwnedFiles, type SchemaEntry } from './index-file.ts';
import { createSchemaEntry, type PlannedSchema } from './merge.ts';
import { ALIASES_FILE, SUMMARY_FILE } from './summary.ts';
import type { NewFile } from './transaction.ts';

/** The state of a catalog before the build. */
export interface ExistingCatalog {
  directory: string;
  index: CatalogIndex;
  damaged: ReadonlySet<string>;
}

/** Regenerates, from its stored definition, each schema that has a different converter version or style, or a damaged file. */
export async function regenerateSchemas(
  planned: PlannedSchema[],
  { directory, index, damaged }: ExistingCatalog,
  { stager, compact }: { stager: Stager; compact: boolean },
): Promise<{ remade: number; problems: Problem[] }> {
  const problems: Problem[] = [];
  const isCatalogOutdated = index.converter !== CONVERTER_VERSION || Boolean(index.compact) !== compact;
  const outdated = planned.filter(({ entry, staged, definitionFile }) => {
    if (staged) return false;
    if (definitionFile) return true;
    if (damaged.has(getVariantPath('definition', entry))) {
      const message = `${getVariantPath('definition', entry)} is damaged or missing, and no source provides it; restore it, or use --prune`;
      problems.push({ code: 'catalog', message });
      if (isCatalogOutdated) entry.converter ??= index.converter;
      return false;
    }
    return (
      isCatalogOutdated ||
      entry.converter !== undefined ||
      VARIANTS.some((variant) => damaged.has(getVariantPath(variant, entry)))
    );
  });
  const results = await stager.stageStoredDefinitions(
    outdated.map(({ entry, definitionFile }) => definitionFile ?? join(directory, getVariantPath('definition', entry))),
  );
  for (const [resultIndex, plan] of outdated.entries()) {
    const staged = results[resultIndex]?.schemas[0];
    problems.push(...(results[resultIndex]?.problems ?? []));
    const regenerated = staged
      ? {
          rules: staged.rules,
          deprecated: staged.deprecated,
          aliases: staged.aliases,
          sha256: staged.sha256 as SchemaEntry['sha256'],
        }
      : {};
    const converter = staged ? undefined : (plan.entry.converter ?? index.converter);
    Object.assign(plan, { staged, entry: createSchemaEntry({ ...plan.entry, ...regenerated, converter }) });
  }
  return { remade: outdated.filter(({ staged, definitionFile }) => staged && !definitionFile).length, problems };
}

export interface FilePlan extends Pick<CatalogIndex, 'schemas' | 'files'> {
  writes: Map<string, NewFile>;
  problems: Problem[];
  notes: string[];
  /** The sources with a schema whose path is occupied by a file that schemacat did not write. */
  blockedSources: Set<string>;
}

/** Plans the writes, omitting files that are up to date and any that would overwrite a file schemacat did not write. */
export function planFiles(
  planned: PlannedSchema[],
  generateSite: (schemas: SchemaEntry[]) => ReadonlyMap<string, Uint8Array>,
  { directory, index, damaged }: ExistingCatalog,
): FilePlan {
  const owned = listOwnedFiles(index);
  const plan: FilePlan = {
    schemas: [],
    files: {},
    writes: new Map(),
    problems: [],
    notes: [],
    blockedSources: new Set(),
  };
  const hasOtherContent = (path: string, hash: string): boolean => (hashCatalogPath(directory, path) ?? hash) !== hash;
  const planWrite = (path: string, hash: string, file: NewFile): void => {
    if (owned.get(path) !== hash || damaged.has(path)) plan.writes.set(path, file);
    if (damaged.has(path)) plan.notes.push(`${path} was missing or modified, and is restored`);
  };

  for (const { entry, staged } of planned) {
    const files = (staged ? VARIANTS : []).map((variant) => ({
      variant,
      path: getVariantPath(variant, entry),
      hash: entry.sha256[variant],
    }));
    const conflictingFile = files.find(({ path, hash }) => !owned.has(path) && hasOtherContent(path, hash));
    if (conflictingFile) {
      const message = `${conflictingFile.path} was not written by schemacat, so ${describeKind(entry)} is omitted; move or delete that file`;
      plan.problems.push({ code: 'catalog', message });
      plan.blockedSources.add(entry.source);
      continue;
    }
    plan.schemas.push(entry);
    for (const { variant, path, hash } of files) planWrite(path, hash, { staged: `${staged?.staged}.${variant}` });
  }
  for (const [path, content] of generateSite(plan.schemas)) {
    const hash = computeSha256(content);
    // A modified summary is restored. Any other modified site file is treated as the user's customization.
    const isSummary = path === SUMMARY_FILE || path === ALIASES_FILE;
    if ((!owned.has(path) || (damaged.has(path) && !isSummary)) && hasOtherContent(path, hash)) {
      plan.notes.push(`${path} was not written by schemacat, and is left unchanged`);
      continue;
    }
    plan.files[path] = hash;
    planWrite(path, hash, { content });
  }
  return plan;
}
