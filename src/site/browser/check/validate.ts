/** Validates a pasted manifest with the code of `validate`. Definitions are downloaded; the manifest is never sent. */

import { extractCrdDefinitions } from '../../../core/definition/crd.ts';
import { type Definition, describeKind, type GroupVersionKind } from '../../../core/definition/definition.ts';
import { getSchemaPath, getVariantPath, hasAnyVersion } from '../../../core/definition/layout.ts';
import { deriveCrds } from '../../../core/definition/objects.ts';
import { isBuiltInGroup } from '../../../core/kubernetes/built-in.ts';
import { validateFile } from '../../../core/manifest/check.ts';
import {
  createDefinitionProvider,
  createStoredChecker,
  getEntryWarnings,
  type KindChecker,
  type SchemaProvider,
} from '../../../core/manifest/provider.ts';
import { createResult, type ValidateResult } from '../../../core/manifest/result.ts';
import { SchemaStore } from '../../../core/manifest/store.ts';
import { readDocuments } from '../../../core/yaml/documents.ts';
import { findObjects } from '../../../core/yaml/objects.ts';
import { type Catalog, hasBuiltInKinds } from '../catalog.ts';
import { loadDefinition } from '../definitions.ts';

export const INPUT_NAME = 'manifest';

const checkers = new Map<string, KindChecker>();

/** Adds the error of each failed download to `downloadErrors`, by kind. */
function createCatalogProvider(catalog: Catalog, downloadErrors: Map<string, Error>): SchemaProvider {
  const describe = (id: GroupVersionKind): string => catalog.baseUrl + getVariantPath('strict', id);
  async function find(id: GroupVersionKind): Promise<KindChecker | undefined> {
    const entry = catalog.byPath.get(getSchemaPath(id))?.entry;
    if (entry && !checkers.has(describe(id))) {
      const definition = await loadDefinition(catalog, entry).catch((error: Error) => {
        downloadErrors.set(describeKind(id), error);
        throw error;
      });
      checkers.set(describe(id), createStoredChecker(definition, true, getEntryWarnings(entry)));
    }
    return checkers.get(describe(id));
  }
  return { find, describe, list: async () => [...catalog.byPath.keys()] };
}

/** Returns the definitions of the CRDs in `text`. Errors are ignored here, because validation reports them. */
function extractInlineDefinitions(text: string): Definition[] {
  const definitions: Definition[] = [];
  try {
    for (const { value } of readDocuments(text, INPUT_NAME))
      for (const { object } of findObjects(value))
        definitions.push(...deriveCrds(object).flatMap(extractCrdDefinitions));
  } catch {
    return definitions;
  }
  return definitions;
}

/** Returns true if the kind `id` belongs to the project of `release`, whether or not that release serves it. */
function isProjectKind(id: GroupVersionKind, root: Catalog, release: Catalog): boolean {
  if (hasBuiltInKinds(release) && isBuiltInGroup(id.group)) return true;
  const projectPaths = [...root.byPath].flatMap(([path, { entry }]) => (release.sources.has(entry.source) ? path : []));
  return hasAnyVersion([...release.byPath.keys(), ...projectPaths], id);
}

/** `release`, which may be `root`, is the only schema source for its project's kinds. */
export async function validatePastedText(pastedText: string, root: Catalog, release: Catalog): Promise<ValidateResult> {
  // Decoding a file removes its byte order mark, but pasted text is already decoded.
  const text = pastedText.replace(/^\ufeff/, '');
  const definitions = extractInlineDefinitions(text);
  const inlineProviders =
    definitions.length > 0 ? [createDefinitionProvider(definitions, 'the CRDs among the manifests', true)] : [];
  const downloadErrors = new Map<string, Error>();
  const store = new SchemaStore(async (id) => [
    ...inlineProviders,
    createCatalogProvider(isProjectKind(id, root, release) ? release : root, downloadErrors),
  ]);
  async function validateText(skippedKinds: Set<string>): Promise<ValidateResult> {
    const result = createResult(false);
    const isSkipped = (id: GroupVersionKind): boolean => skippedKinds.has(describeKind(id));
    const context = { store, result, strict: true, ignoreMissingSchemas: false, isSkipped };
    await validateFile({ name: INPUT_NAME, text }, context);
    return result;
  }
  const firstResult = await validateText(new Set());
  if (downloadErrors.size === 0) return firstResult;
  // A failed download says nothing about a manifest, so those of its kind are skipped instead of invalid.
  const result = await validateText(new Set(downloadErrors.keys()));
  for (const [kind, { message }] of downloadErrors)
    result.problems.push({ code: 'catalog', message: `cannot download the schema of ${kind}: ${message}` });
  return result;
}
