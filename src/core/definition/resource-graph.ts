/** Generates the CRD that kro creates for a ResourceGraphDefinition. */

import { asList, asObject, getField, getString, type JsonObject } from '../json.ts';
import { defineCrd, defineObject, PRESERVE_UNKNOWN_FIELDS, STRING } from './schema-builders.ts';
import { applyMarkers, convertSimpleSchema } from './simple-schema.ts';

export const isResourceGraphDefinition = (object: JsonObject): boolean =>
  object.kind === 'ResourceGraphDefinition' &&
  String(object.apiVersion).startsWith('kro.run/') &&
  getField(object, 'spec.schema.kind') !== undefined;

/** `version` is `declaration` itself or one of its `previousVersions`, which share its `validation` markers. */
function generateCrdVersion(declaration: JsonObject, version: JsonObject, path: string): JsonObject {
  const applyDeclaredMarkers = (schema: JsonObject, markersPath: string): ReturnType<typeof applyMarkers> =>
    applyMarkers(
      { schema, isRequired: false },
      getString(declaration, markersPath) ?? '',
      `spec.schema.${markersPath}`,
    );
  const fields = convertSimpleSchema(version.spec ?? {}, asObject(version.types), `${path}.spec`);
  const { schema: spec, isRequired } = applyDeclaredMarkers(fields, 'validation.spec');
  const metadata = defineObject({}, { name: applyDeclaredMarkers(STRING, 'metadata.validation.name').schema });
  // kro infers the types in `status` from the schemas of the graph's resources, which are not available here.
  const status = { type: 'object', ...PRESERVE_UNKNOWN_FIELDS };
  const root = isRequired
    ? defineObject({ spec: { ...spec, default: undefined } }, { metadata, status })
    : defineObject({}, { metadata, spec, status });
  const { apiVersion: name, served, deprecated, deprecationWarning } = version;
  const storage = version === declaration;
  return {
    name,
    served,
    storage,
    deprecated,
    deprecationWarning,
    subresources: { status: {} },
    schema: { openAPIV3Schema: root },
  };
}

export function generateResourceGraphCrd(definition: JsonObject): JsonObject {
  const declaration = asObject(getField(definition, 'spec.schema'));
  const { group, kind, scope, previousVersions } = declaration;
  const versions = [
    generateCrdVersion(declaration, declaration, 'spec.schema'),
    ...asList(previousVersions).map((version, index) =>
      generateCrdVersion(declaration, asObject(version), `spec.schema.previousVersions[${index}]`),
    ),
  ];
  return defineCrd(definition.metadata, { group: group ?? 'kro.run', names: { kind }, scope, versions });
}
