import { asObject, getString, type JsonObject } from '../../core/json.ts';
import type { Path } from '../../core/path.ts';
import { SchemacatError } from '../../core/problem.ts';
import {
  type LocatedValue,
  type Patch,
  parseEmbeddedYaml,
  selectField,
  selectItems,
} from '../../core/resource/origin.ts';
import { RenderError } from '../errors.ts';

function parseInlinePatch(field: LocatedValue): LocatedValue[] {
  try {
    return typeof field.value === 'string' && /\n|:\s|^\s*[[{]/.test(field.value) ? parseEmbeddedYaml(field) : [];
  } catch (error) {
    // kustomize reports a syntax error itself, but it would expand aliases past the limit.
    if (error instanceof SchemacatError && error.code === 'limit')
      throw new RenderError('limit', error.reason, { field });
    return [];
  }
}

/** Returns the patches of `kustomization` in order. `readPatchFile` gives the documents of the file that a field names. */
export function listPatches(kustomization: LocatedValue, readPatchFile: (fieldPath: Path) => LocatedValue[]): Patch[] {
  return ['patchesStrategicMerge', 'patches', 'patchesJson6902'].flatMap((key) =>
    selectItems(kustomization, key).flatMap(({ value: entry }, index) => {
      const fieldPaths =
        typeof entry === 'string' ? [[key, index]] : ['path', 'patch'].map((name) => [key, index, name]);
      const { target } = asObject(entry);
      return fieldPaths
        .flatMap((fieldPath) => [
          ...readPatchFile(fieldPath),
          ...parseInlinePatch(selectField(kustomization, ...fieldPath)),
        ])
        .map((document) => ({
          ...document,
          target: target ? asObject(target) : undefined,
          targetField: selectField(kustomization, key, index, 'target'),
        }));
    }),
  );
}

/**
 * Gives each of `patches` a `target` in `kustomization`, some of whose resources are missing. kustomize fails on a patch
 * whose object is missing only if the patch has no `target`.
 */
export function makePatchesOptional(kustomization: JsonObject, patches: Patch[]): void {
  kustomization.patchesStrategicMerge = kustomization.patchesJson6902 = undefined;
  kustomization.patches = patches.map(({ value, target }) => ({
    patch: JSON.stringify(value),
    target: target ?? { kind: asObject(value).kind, name: getString(value, 'metadata.name') },
  }));
}
