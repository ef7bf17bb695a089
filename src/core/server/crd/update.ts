/** The parts of a CRD's validation that depend on the stored CRD, like `ValidateCustomResourceDefinitionUpdate`. */

import { getProperties } from '../../definition/subschemas.ts';
import type { Json, JsonObject } from '../../json.ts';
import { asList, asObject, getField, isObject, toCanonicalJson } from '../../json.ts';
import type { Reporter } from './context.ts';

export const listVersions = (crd: JsonObject): JsonObject[] => asList(getField(crd, 'spec.versions')).map(asObject);
export const getSchema = (version: Json | undefined): Json | undefined => getField(version, 'schema.openAPIV3Schema');

/** Returns the rules and message expressions of all versions of `crd`. */
export function listExpressions(crd: JsonObject): (Json | undefined)[] {
  const nodes = listVersions(crd).map(getSchema).filter(isObject);
  for (const node of nodes)
    nodes.push(...[node.items, node.additionalProperties, ...Object.values(getProperties(node))].filter(isObject));
  return nodes
    .flatMap((node) => asList(node['x-kubernetes-validations']).map(asObject))
    .flatMap(({ rule, messageExpression }) => [rule, messageExpression]);
}

/** If all versions of `crd` have the same schema, the server validates it once, as that of the first version. */
export function hasUnchangedSchema(crd: JsonObject, old: JsonObject, version: JsonObject): boolean {
  const serializeSchema = (each: Json | undefined): string => toCanonicalJson(getSchema(each) ?? null);
  const [schema, versions] = [serializeSchema(version), listVersions(crd)];
  const name = versions.every((each) => serializeSchema(each) === schema) ? versions[0]?.name : version.name;
  return serializeSchema(listVersions(old).find((each) => each.name === name)) === schema;
}

export function checkUpdate(crd: JsonObject, old: JsonObject, report: Reporter): void {
  for (const path of ['spec.scope', 'spec.names.kind']) {
    const stored = getField(old, path);
    if (stored && getField(crd, path) !== stored) report(path.split('.'), `is immutable, and was ${stored}`);
  }
  const storedName = listVersions(old).find(({ storage }) => storage)?.name;
  if (storedName && !listVersions(crd).some(({ name }) => name === storedName)) {
    report(
      ['spec', 'versions'],
      `must keep the former storage version ${storedName} until a migration removes it from status.storedVersions`,
    );
  }
}
