/** Generates the CRD that Gatekeeper creates for a ConstraintTemplate. */

import { asObject, getField, isObject, type Json, type JsonObject } from '../json.ts';
import {
  defineCrd,
  defineEnum,
  defineList,
  defineMetadata,
  defineObject,
  PRESERVE_UNKNOWN_FIELDS,
  STRING,
  STRING_MAP,
} from './schema-builders.ts';
import { mapSubschemas } from './subschemas.ts';

export const isConstraintTemplate = (object: JsonObject): boolean =>
  object.kind === 'ConstraintTemplate' &&
  String(object.apiVersion).startsWith('templates.gatekeeper.sh/') &&
  getField(object, 'spec.crd.spec.names') !== undefined;

/** A name with an optional leading or trailing `*` wildcard. */
const GLOB = { ...STRING, pattern: '^\\*?[-:a-z0-9]*\\*?$' };

const SELECTOR = defineObject(
  {},
  {
    matchLabels: STRING_MAP,
    matchExpressions: defineList(defineObject({ key: STRING, operator: STRING }, { values: defineList(STRING) })),
  },
);

const MATCH = defineObject(
  {},
  {
    kinds: defineList(defineObject({}, { apiGroups: defineList(STRING), kinds: defineList(STRING) })),
    scope: STRING,
    name: GLOB,
    namespaces: defineList(GLOB),
    excludedNamespaces: defineList(GLOB),
    labelSelector: SELECTOR,
    namespaceSelector: SELECTOR,
    source: defineEnum('All', 'Generated', 'Original'),
  },
);

const ENFORCEMENT = {
  enforcementAction: { ...STRING, default: 'deny' },
  scopedEnforcementActions: defineList(
    defineObject({}, { action: STRING, enforcementPoints: defineList(defineObject({}, { name: STRING })) }),
  ),
};

/** A legacy schema need not be structural. Gatekeeper makes it structural by preserving unknown fields at every level. */
function withPreservedUnknownFields(node: Json): Json {
  if (!isObject(node)) return node;
  const copy = mapSubschemas(node, withPreservedUnknownFields);
  if (node.type === 'array') return { ...copy, items: copy.items ?? PRESERVE_UNKNOWN_FIELDS };
  return node.type === undefined || node.type === 'object' ? { ...copy, ...PRESERVE_UNKNOWN_FIELDS } : copy;
}

export function generateConstraintCrd(template: JsonObject): JsonObject {
  const { names, validation } = asObject(getField(template, 'spec.crd.spec'));
  const { openAPIV3Schema: declaredSchema, legacySchema = !String(template.apiVersion).endsWith('/v1') } =
    asObject(validation);
  const parameters = legacySchema ? withPreservedUnknownFields(declaredSchema ?? {}) : declaredSchema;
  const spec = defineObject({}, { match: MATCH, ...ENFORCEMENT, ...(parameters ? { parameters } : {}) });
  const schema = {
    openAPIV3Schema: defineObject({}, { metadata: defineMetadata(63), spec, status: PRESERVE_UNKNOWN_FIELDS }),
  };
  const versions = ['v1beta1', 'v1alpha1'].map((name, index) => ({
    name,
    storage: index === 0,
    subresources: { status: {} },
    schema,
  }));
  return defineCrd(template.metadata, { group: 'constraints.gatekeeper.sh', names, scope: 'Cluster', versions });
}
