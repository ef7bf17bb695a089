import { asList, asObject, isObject, type Json, type JsonObject } from '../json.ts';
import { SchemacatError } from '../problem.ts';
import { checkNames, type Definition } from './definition.ts';

const V1 = 'apiextensions.k8s.io/v1';
const V1BETA1 = 'apiextensions.k8s.io/v1beta1';

/** Returns false for kustomize patches and owner references, which have the same `kind` but no group or names. */
export function isCrd(object: JsonObject): boolean {
  const { apiVersion, kind, spec } = object;
  if (kind !== 'CustomResourceDefinition' || !isObject(spec)) return false;
  if (typeof apiVersion === 'string' && !apiVersion.startsWith('apiextensions.k8s.io/')) return false;
  return spec.group !== undefined || spec.names !== undefined;
}

function throwInvalid(message: string): never {
  throw new SchemacatError('invalid', message);
}

function requireString(value: Json | undefined, path: string): string {
  if (typeof value === 'string' && value !== '') return value;
  return throwInvalid(value ? `${path} must be a string, not ${JSON.stringify(value)}` : `${path} is missing`);
}

function readMapping(value: Json | undefined, path: string): JsonObject | undefined {
  if (value === undefined || value === null) return undefined;
  return isObject(value) ? value : throwInvalid(`${path} must be a mapping`);
}

function readBoolean(value: Json | undefined, path: string): boolean | undefined {
  if (value === undefined || value === null) return undefined;
  return typeof value === 'boolean'
    ? value
    : throwInvalid(`${path} must be true or false, not ${JSON.stringify(value)}`);
}

function listVersions(spec: JsonObject): Json[] {
  if (Array.isArray(spec.versions) && spec.versions.length > 0) return spec.versions;
  if (spec.version !== undefined) return [{ name: spec.version, served: true, storage: true }];
  return throwInvalid('spec.versions must list at least one version');
}

/** A name that is not a string is omitted, because it has no effect on the schema. */
function readNames({ plural, singular, shortNames }: JsonObject): Definition['names'] {
  const readName = (name: Json | undefined): string | undefined => (typeof name === 'string' && name) || undefined;
  const validShortNames = asList(shortNames).flatMap((name) => readName(name) ?? []);
  return {
    plural: readName(plural),
    singular: readName(singular),
    shortNames: validShortNames.length > 0 ? validShortNames : undefined,
  };
}

/** Returns a definition for each served version of `crd`. */
export function extractCrdDefinitions(crd: JsonObject): Definition[] {
  if (crd.apiVersion !== V1 && crd.apiVersion !== V1BETA1) throwInvalid(`apiVersion must be ${V1} or ${V1BETA1}`);
  const spec = readMapping(crd.spec, 'spec') ?? throwInvalid('spec is missing');
  const group = requireString(spec.group, 'spec.group');
  const kind = requireString(readMapping(spec.names, 'spec.names')?.kind, 'spec.names.kind');
  const unpruned = readBoolean(spec.preserveUnknownFields, 'spec.preserveUnknownFields') ?? crd.apiVersion === V1BETA1;

  return listVersions(spec).flatMap((entry, index): Definition[] => {
    const path = `spec.versions[${index}]`;
    const version = readMapping(entry, path) ?? throwInvalid(`${path} is empty`);
    if (readBoolean(version.served, `${path}.served`) === false) return [];
    const id = { group, version: requireString(version.name, `${path}.name`), kind };
    checkNames(id);
    const validation = readMapping(version.schema ?? spec.validation, `${path}.schema`);
    return [
      {
        ...id,
        dialect: unpruned ? 'crd-unpruned' : 'crd',
        scope: spec.scope === 'Cluster' ? 'Cluster' : 'Namespaced',
        names: readNames(asObject(spec.names)),
        storage: version.storage === true,
        deprecated: version.deprecated === true || undefined,
        deprecationWarning: typeof version.deprecationWarning === 'string' ? version.deprecationWarning : undefined,
        subresources: readMapping(version.subresources ?? spec.subresources, `${path}.subresources`),
        schema: readMapping(validation?.openAPIV3Schema, `${path}.schema.openAPIV3Schema`),
      },
    ];
  });
}
