/** How the matrix and merge generators combine the parameters of the generators in them. */

import { asList, getOwnProperty, type JsonObject, toCanonicalJson } from '../../../core/json.ts';
import { getValueByPath } from '../../../core/pointer.ts';
import type { LocatedValue } from '../../../core/resource/origin.ts';
import { hasPlaceholder } from '../../../core/resource/placeholders.ts';
import { GenerationError } from '../../generation.ts';
import { mergeMappings } from '../../helm/values.ts';
import { combineParameters, describeParameters, flattenValues, type ParameterSet } from './parameters.ts';

/** Under `goTemplate`, the first generator of a matrix wins. Otherwise both must agree on each key that they share. */
export function joinParameters(
  first: ParameterSet,
  second: ParameterSet,
  settings: LocatedValue,
  usesGoTemplate: boolean,
): ParameterSet {
  if (usesGoTemplate) return combineParameters(mergeMappings(second.values, first.values), first, second);
  const [firstValues, secondValues] = [flattenValues(first.values), flattenValues(second.values)];
  const joined = combineParameters({ ...secondValues, ...firstValues }, first, second);
  for (const [key, value] of Object.entries(secondValues)) {
    if (joined.values[key] === value || [joined.values[key], value].some(hasPlaceholder)) continue;
    const remedy = key.startsWith('path') ? '; set pathParamPrefix on a git generator' : '';
    const message = `both generators give the parameter ${key}, with different values${describeParameters(joined)}${remedy}`;
    throw new GenerationError(message, settings);
  }
  return joined;
}

/** The controller looks up a merge key at the top level only, which under `goTemplate` has no dotted names. */
function indexByMergeKeys(
  sets: ParameterSet[],
  mergeKeys: LocatedValue,
  layerIndex: number,
): Map<string, ParameterSet> {
  const names = asList(mergeKeys.value).map(String);
  if (names.length === 0) throw new GenerationError('a merge generator needs at least one merge key', mergeKeys);
  const setsByKey = new Map<string, ParameterSet>();
  for (const parameters of sets) {
    const { values, isSample } = parameters;
    const keyValues: JsonObject = Object.fromEntries(names.map((name) => [name, getOwnProperty(values, name) ?? null]));
    const key = toCanonicalJson(keyValues);
    // An unknown key equals no other.
    const other = setsByKey.getOrInsert(
      isSample || hasPlaceholder(key) ? `${layerIndex} ${setsByKey.size}` : key,
      parameters,
    );
    if (other === parameters) continue;
    const nestedName = names.find(
      (name) => keyValues[name] === null && getValueByPath(values, name.split('.')) !== undefined,
    );
    const message = nestedName
      ? `with goTemplate, a merge key cannot be nested, so ${nestedName} is null in every parameter set, and nothing is generated; merge on a top-level parameter`
      : `the merge key is ${key}${describeParameters(other)} and${describeParameters(parameters)}; it must be unique`;
    throw new GenerationError(message, mergeKeys);
  }
  return setsByKey;
}

/**
 * Returns each set of the first generator, with the values of the later sets that have its merge key. A sample may
 * have any key, so it is replaced by its combination with each later set.
 */
export function mergeParameters(
  [baseSets = [], ...layers]: ParameterSet[][],
  mergeKeys: LocatedValue,
  usesGoTemplate: boolean,
): ParameterSet[] {
  const applyOverride = (base: ParameterSet, override: ParameterSet): ParameterSet => {
    const values = usesGoTemplate
      ? mergeMappings(base.values, override.values)
      : { ...base.values, ...override.values };
    return { ...combineParameters(values, override, base), labels: base.labels };
  };
  const baseIndex = indexByMergeKeys(baseSets, mergeKeys, -1);
  const indexes = layers.map((sets, index) => indexByMergeKeys(sets, mergeKeys, index));
  const listOverrides = (key: string): ParameterSet[] => indexes.flatMap((index) => index.get(key) ?? []);
  const overrideKeys = new Set(indexes.flatMap((index) => [...index.keys()]));
  const overriddenNames = new Set(layers.flat().flatMap(({ values }) => Object.keys(flattenValues(values))));
  return [...baseIndex].flatMap(([key, base]) => {
    if (!base.isSample || overrideKeys.size === 0) return listOverrides(key).reduce(applyOverride, base);
    return Array.from(overrideKeys, (overrideKey) => {
      const merged = listOverrides(overrideKey).reduce(applyOverride, base);
      // Any other override may apply to the sample too.
      const otherNames = overriddenNames.difference(new Set(Object.keys(flattenValues(merged.values))));
      return {
        ...merged,
        isSpeculative: true,
        openPaths: [...merged.openPaths, ...Array.from(otherNames, (name) => name.split('.'))],
      };
    });
  });
}
