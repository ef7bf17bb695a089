/**
 * A template can compute with a placeholder and so lose it: `{{ .Values.port | int }}` gives 0. To find the output that
 * depends on an unknown value, the chart is rendered a second time, with a number in place of each such value.
 */

import { asObject, isObject, type Json, type JsonObject, toCanonicalJson } from '../../core/json.ts';
import { createPlaceholder, findPlaceholderPaths, isPlaceholder } from '../../core/resource/placeholders.ts';
import { markPartial, type PartialReason, type Resource } from '../../core/resource/resource.ts';

const UNKNOWN_STRUCTURE: PartialReason = {
  scope: 'values',
  message: 'its fields depend on a value that is known only at deployment',
};

function replacePlaceholders(value: Json): Json {
  if (Array.isArray(value)) return value.map(replacePlaceholders);
  if (!isObject(value)) return isPlaceholder(value) ? 1 : value;
  return Object.fromEntries(Object.entries(value).map(([key, child = null]) => [key, replacePlaceholders(child)]));
}

/** Returns the values for the second rendering, or undefined if no value is a placeholder as a whole. */
export function createProbeValues(values: JsonObject): JsonObject | undefined {
  const probeValues = asObject(replacePlaceholders(values));
  return toCanonicalJson(probeValues) === toCanonicalJson(values) ? undefined : probeValues;
}

function markResource(resource: Resource, probe: Resource | undefined): Resource {
  let hasSameStructure = true;
  const mergeValue = (value: Json, other: Json | undefined, key: string): Json => {
    if (typeof value !== 'object' || value === null) {
      const isKnown = value === other || other === undefined || findPlaceholderPaths(value).length > 0;
      return isKnown ? value : createPlaceholder(key);
    }
    const otherEntries: JsonObject = typeof other === 'object' ? { ...(other as JsonObject) } : {};
    hasSameStructure &&= Object.keys(value).length === Object.keys(otherEntries).length;
    if (Array.isArray(value))
      return value.length === Object.keys(otherEntries).length
        ? value.map((item, index) => mergeValue(item, otherEntries[index], key))
        : value;
    return Object.fromEntries(
      Object.entries(value).map(([name, child = null]) => [name, mergeValue(child, otherEntries[name], name)]),
    );
  };
  const value = asObject(mergeValue(resource.value, probe?.value, 'value'));
  return markPartial({ ...resource, value }, hasSameStructure ? [] : [UNKNOWN_STRUCTURE]);
}

/** Returns `resources` with a placeholder for each scalar that differs in `probes`, the second rendering. */
export function markUnknownFields(resources: Resource[], probes: Resource[]): Resource[] {
  const getKey = ({ origin, value }: Resource): string =>
    `${origin.type === 'template' && origin.templateName} ${value.kind}`;
  const probesByKey = Map.groupBy(probes.toReversed(), getKey);
  return resources.map((resource) => markResource(resource, probesByKey.get(getKey(resource))?.pop()));
}
