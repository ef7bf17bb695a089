/** Generates the CRDs that Crossplane creates for a CompositeResourceDefinition: the composite's and the claim's. */

import { asList, asObject, getField, isObject, type Json, type JsonObject } from '../json.ts';
import {
  defineCrd,
  defineEnum,
  defineList,
  defineMetadata,
  defineObject,
  STRING,
  STRING_MAP,
} from './schema-builders.ts';
import { getProperties } from './subschemas.ts';

export const isXrd = ({ apiVersion, kind, spec }: JsonObject): boolean =>
  kind === 'CompositeResourceDefinition' &&
  String(apiVersion).startsWith('apiextensions.crossplane.io/') &&
  (asObject(spec).group ?? asObject(spec).names) !== undefined;

const TIME = { ...STRING, format: 'date-time' };
const NAME_REFERENCE = defineObject({ name: STRING });
const TYPE_META = { apiVersion: STRING, kind: STRING };

const COMPOSITION_FIELDS = {
  compositionRef: NAME_REFERENCE,
  compositionSelector: defineObject({ matchLabels: STRING_MAP }),
  compositionRevisionRef: NAME_REFERENCE,
  compositionRevisionSelector: defineObject({ matchLabels: STRING_MAP }),
  compositionUpdatePolicy: defineEnum('Automatic', 'Manual'),
};

/** Removed in Crossplane 2, but still accepted because an XRD does not identify the Crossplane release. */
const CONNECTION_PUBLISHING_FIELDS = {
  publishConnectionDetailsTo: defineObject(
    { name: STRING },
    {
      configRef: defineObject({}, { name: STRING }),
      metadata: defineObject({}, { labels: STRING_MAP, annotations: STRING_MAP, type: STRING }),
    },
  ),
};

const defineResourceRefs = (extraFields: JsonObject): JsonObject => ({
  resourceRefs: defineList(defineObject(TYPE_META, { name: STRING, ...extraFields })),
});

/** The fields that Crossplane adds to `spec`, by the composite's scope. */
const COMPOSITE_SPEC_FIELDS: Record<string, JsonObject> = {
  Namespaced: { crossplane: defineObject({}, { ...COMPOSITION_FIELDS, ...defineResourceRefs({}) }) },
  Cluster: { crossplane: defineObject({}, { ...COMPOSITION_FIELDS, ...defineResourceRefs({ namespace: STRING }) }) },
  LegacyCluster: {
    ...COMPOSITION_FIELDS,
    ...CONNECTION_PUBLISHING_FIELDS,
    ...defineResourceRefs({ namespace: STRING }),
    environmentConfigRefs: defineList(defineObject(TYPE_META, { name: STRING })),
    claimRef: defineObject({ ...TYPE_META, namespace: STRING, name: STRING }),
    writeConnectionSecretToRef: defineObject({ name: STRING, namespace: STRING }),
  },
};

const CLAIM_SPEC_FIELDS = {
  ...COMPOSITION_FIELDS,
  ...CONNECTION_PUBLISHING_FIELDS,
  compositeDeletePolicy: defineEnum('Background', 'Foreground'),
  resourceRef: defineObject({ ...TYPE_META, name: STRING }),
  writeConnectionSecretToRef: NAME_REFERENCE,
};

const STATUS_FIELDS = {
  conditions: defineList(
    defineObject(
      { type: STRING, status: STRING, reason: STRING, lastTransitionTime: TIME },
      { message: STRING, observedGeneration: { type: 'integer' } },
    ),
  ),
  connectionDetails: defineObject({}, { lastPublishedTime: TIME }),
  claimConditionTypes: defineList(STRING),
};

/** The only keywords besides `properties` that Crossplane copies from the XRD's `spec` and `status` schemas. */
const RETAINED_KEYWORDS = [
  'description',
  'required',
  'oneOf',
  'x-kubernetes-validations',
  'x-kubernetes-preserve-unknown-fields',
];

function extendSchema(declared: Json | undefined, addedFields: JsonObject): JsonObject {
  const retained = Object.entries(asObject(declared)).filter(([keyword]) => RETAINED_KEYWORDS.includes(keyword));
  return {
    type: 'object',
    ...Object.fromEntries(retained),
    properties: { ...getProperties(asObject(declared)), ...addedFields },
  };
}

function generateCrdVersion(version: JsonObject, addedFields: JsonObject): JsonObject {
  const declared = asObject(getField(version, 'schema.openAPIV3Schema'));
  const { spec, status, metadata } = getProperties(declared);
  // Crossplane uses the name as a label value, which has at most 63 characters.
  const maxNameLength = Math.min(63, Number(getField(metadata, 'properties.name.maxLength') ?? 63));
  const root = defineObject(
    { spec: extendSchema(spec, addedFields) },
    { metadata: defineMetadata(maxNameLength), status: extendSchema(status, STATUS_FIELDS) },
  );
  const { description, 'x-kubernetes-validations': rules } = declared;
  return {
    ...version,
    storage: version.referenceable,
    subresources: { status: {}, scale: getField(version, 'subresources.scale') },
    schema: { openAPIV3Schema: { description, ...root, 'x-kubernetes-validations': rules } },
  };
}

export function generateXrdCrds({ apiVersion, metadata, spec }: JsonObject): JsonObject[] {
  const { group, names, claimNames, versions, scope: declaredScope } = asObject(spec);
  const defaultScope = String(apiVersion).endsWith('/v1') ? 'LegacyCluster' : 'Namespaced';
  const scope = Object.hasOwn(COMPOSITE_SPEC_FIELDS, String(declaredScope)) ? String(declaredScope) : defaultScope;
  const generateCrd = (crdNames: Json | undefined, isNamespaced: boolean, addedFields: JsonObject): JsonObject =>
    defineCrd(metadata, {
      group,
      names: crdNames,
      scope: isNamespaced ? 'Namespaced' : 'Cluster',
      versions: asList(versions).map((version) => generateCrdVersion(asObject(version), addedFields)),
    });
  const composite = generateCrd(names, scope === 'Namespaced', asObject(COMPOSITE_SPEC_FIELDS[scope]));
  return isObject(claimNames) ? [composite, generateCrd(claimNames, true, CLAIM_SPEC_FIELDS)] : [composite];
}
