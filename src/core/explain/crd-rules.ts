/** States the checks that server/crd/ makes of a CustomResourceDefinition, which are code and not rows of a table. */

import type { ScopedRule } from './rules.ts';

const LABEL = 'must be a lower-case DNS label that starts with a letter';
const VERSION = 'spec.versions.*';
const SCHEMA = `${VERSION}.schema.openAPIV3Schema`;
const FORBIDDEN = 'cannot be set, at any depth';

/** Keyed by one or more space-separated paths. */
const CREATE_STATEMENTS: Record<string, string | string[]> = {
  'metadata.name': 'must be <spec.names.plural>.<spec.group>',
  'spec.group': [
    'must be a lower-case DNS subdomain with at least one dot',
    'in k8s.io or kubernetes.io, requires the annotation api-approved.kubernetes.io with a URL or "unapproved"',
  ],
  [`spec.names.plural spec.names.singular spec.names.shortNames.* spec.names.categories.* ${VERSION}.name`]: LABEL,
  'spec.names.kind': 'must be a DNS label that starts with a letter, in any case',
  'spec.names.listKind': 'must differ from kind',
  'spec.scope': 'must be Cluster or Namespaced',
  'spec.preserveUnknownFields': 'must be false',
  'spec.conversion.strategy': 'must be None or Webhook',
  'spec.conversion.webhook': 'can be set only when strategy is Webhook, and is then required',
  'spec.conversion.webhook.clientConfig': 'must set exactly one of url or service',
  'spec.conversion.webhook.conversionReviewVersions': 'must include v1 or v1beta1',
  'spec.versions': ['must have exactly one version whose storage is true', 'must have unique names'],
  [VERSION]: 'requires schema.openAPIV3Schema to be set',
  [`${VERSION}.deprecationWarning`]: 'can be set only when deprecated is true',
  [`${VERSION}.additionalPrinterColumns.*.type`]: 'must be integer, number, string, boolean or date',
  [`${VERSION}.additionalPrinterColumns.*.jsonPath`]: "must start with '.'",
  [`${VERSION}.subresources.scale.specReplicasPath`]: 'must be a path under .spec',
  [`${VERSION}.subresources.scale.statusReplicasPath`]: 'must be a path under .status',
  [SCHEMA]: [
    'must be structural: each field and item requires a type, unless it has x-kubernetes-int-or-string or x-kubernetes-preserve-unknown-fields',
    'may constrain only name and generateName in the metadata of the object',
    'with the status subresource, cannot have allOf, anyOf, oneOf, not, enum, default, minProperties or maxProperties at its root',
  ],
  [['id', '$schema', 'definitions', 'dependencies', 'patternProperties', 'additionalItems']
    .map((keyword) => `${SCHEMA}.${keyword}`)
    .join(' ')]: FORBIDDEN,
  [`${SCHEMA}.type`]: 'at the root, must be object if it is set',
  [`${SCHEMA}.uniqueItems`]: 'cannot be true, at any depth',
  [`${SCHEMA}.items`]: 'is required when type is array, and must not be a list',
  [`${SCHEMA}.additionalProperties`]: 'cannot be set at the root, and beside properties can only be true',
  [`${SCHEMA}.pattern`]: 'must be a Go regular expression',
  [`${SCHEMA}.default`]: 'must be valid for its schema, and have no unknown fields',
  [`${SCHEMA}.x-kubernetes-preserve-unknown-fields`]: 'must be true or omitted',
  [`${SCHEMA}.x-kubernetes-map-type`]: 'must be atomic or granular, and requires the type object',
  [`${SCHEMA}.x-kubernetes-list-type`]: [
    'must be atomic, set or map, and requires the type array',
    'must be map if and only if x-kubernetes-list-map-keys is set',
  ],
  [`${SCHEMA}.x-kubernetes-list-map-keys.*`]:
    'must name a scalar field of the items that is not nullable, and is required or has a default',
  [`${SCHEMA}.x-kubernetes-validations.*.rule`]:
    'must be a CEL expression of type bool that compiles, with an estimated cost within the limit',
};

const UPDATE_STATEMENTS: Record<string, string> = {
  'spec.scope spec.names.kind': 'cannot be changed',
  'spec.versions': 'must keep each version that is in status.storedVersions',
};

const toScopedRules = (table: typeof CREATE_STATEMENTS, status: 'unenforced' | 'not-on-create'): ScopedRule[] =>
  Object.entries(table).flatMap(([paths, statements]) =>
    paths
      .split(' ')
      .flatMap((path) =>
        [statements]
          .flat()
          .map((statement) => ({ path: path.split('.'), getStatement: () => statement, getStatus: () => status })),
      ),
  );

export const listCrdRules = (): ScopedRule[] => [
  ...toScopedRules(CREATE_STATEMENTS, 'unenforced'),
  ...toScopedRules(UPDATE_STATEMENTS, 'not-on-create'),
];
