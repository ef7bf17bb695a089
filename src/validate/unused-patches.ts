import { matchPatchTargets } from '../core/cluster/patch-targets.ts';
import { toCanonicalJson } from '../core/json.ts';
import type { ValidateResult } from '../core/manifest/result.ts';
import { reportFindings } from '../core/manifest/validate-resource.ts';
import { locateField } from '../core/resource/locate.ts';
import { deriveValue, type Patch } from '../core/resource/origin.ts';
import type { RenderedInputs, RenderedRepository } from '../render/repository.ts';

const getPatchKey = ({ target, value }: Patch): string => toCanonicalJson([target, value]);

/** Warns of each patch whose `target` matches nothing in any build. A shared patch need only match in one of them. */
export function reportUnusedPatches(
  { roots, deferredFiles }: RenderedRepository,
  { affectedUnits }: RenderedInputs,
  result: ValidateResult,
): void {
  const matches = roots.flatMap(({ name, units }) =>
    units.flatMap((unit) => matchPatchTargets(unit.resources).map((match) => ({ ...match, unit, root: name }))),
  );
  // The target may be in a part that was not rendered.
  const { used = [], unused = [] } = Object.groupBy(matches, ({ isMatched, unit }) =>
    isMatched || unit.failures.length > 0 ? 'used' : 'unused',
  );
  const usedKeys = new Set(unused.length > 0 ? used.map(({ patch }) => getPatchKey(patch)) : []);
  const deferredNames = new Set(deferredFiles.map(({ name }) => name));
  for (const { patch, unit, root } of unused) {
    if (!affectedUnits.has(unit) || usedKeys.has(getPatchKey(patch))) continue;
    if (deferredNames.has(locateField(patch).file)) continue;
    const subject = { ...deriveValue(null, patch.targetField ?? patch), name: '', secrets: unit.deployer?.secrets };
    const message = `the patch is not applied: no object matches its target ${JSON.stringify(patch.target)}`;
    reportFindings(subject, [], [{ path: [], code: 'reference', message }], { result, root });
  }
}
