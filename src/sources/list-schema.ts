import type { SourceType } from './source.ts';

const nonEmptyString = { type: 'string', minLength: 1 };
const stringList = { type: 'array', minItems: 1, items: { type: 'string' } };
const variableName = {
  type: 'string',
  pattern: '^[A-Za-z_]\\w*$',
  patternErrorMessage: 'must be the name of an environment variable',
};
const httpUrl = { type: 'string', pattern: '^https?://[^/]', patternErrorMessage: 'must be an http or https URL' };
/** A value that is passed to a subprocess, which must not parse it as a flag. */
const subprocessArgument = {
  type: 'string',
  pattern: '^[^-]',
  patternErrorMessage: "must be a string that does not start with '-'",
};
const paths = {
  ...stringList,
  items: {
    type: 'string',
    pattern: '^(?!!?/)(?!(.*/|!)?\\.\\.(/|$)).',
    patternErrorMessage: 'must be a path inside the source',
  },
};

const patch = {
  type: 'object',
  required: ['crd', 'operations'],
  additionalProperties: false,
  properties: {
    crd: nonEmptyString,
    operations: {
      type: 'array',
      minItems: 1,
      items: {
        type: 'object',
        required: ['op', 'path'],
        additionalProperties: false,
        properties: {
          op: { enum: ['add', 'remove', 'replace', 'move', 'copy', 'test'] },
          path: {
            type: 'string',
            pattern: '^/',
            patternErrorMessage: 'must be a JSON Pointer such as /spec/versions/0',
          },
          from: nonEmptyString,
          value: true,
        },
      },
    },
  },
};

const patches = { type: 'array', items: patch };

const COMMON_PROPERTIES = {
  name: {
    type: 'string',
    pattern: '^[A-Za-z0-9][\\w.-]{0,99}$',
    patternErrorMessage: "must be letters, digits, '.', '_' and '-'",
  },
  license: nonEmptyString,
  group: nonEmptyString,
  groups: stringList,
  kinds: stringList,
  patches,
};

/** The keys of a source that has versions. `contentProperties` are those that `overrides` can replace. */
const getVersionedProperties = (contentProperties: object): object => ({
  version: nonEmptyString,
  releases: { type: 'integer', minimum: 1, maximum: 100 },
  history: { type: 'array', maxItems: 100, uniqueItems: true, items: nonEmptyString },
  ...contentProperties,
  overrides: {
    type: 'array',
    items: {
      type: 'object',
      required: ['version'],
      additionalProperties: false,
      properties: { version: nonEmptyString, ...contentProperties, patches },
    },
  },
});

const CHART_PROPERTIES = { values: { type: 'object' }, kubeVersion: subprocessArgument };

const PROPERTIES_BY_TYPE: Record<SourceType, object> = {
  path: { path: nonEmptyString, paths, ...CHART_PROPERTIES },
  url: { url: httpUrl, tokenEnv: variableName },
  git: {
    git: subprocessArgument,
    tags: nonEmptyString,
    ref: subprocessArgument,
    ...getVersionedProperties({ paths, ...CHART_PROPERTIES }),
  },
  release: {
    release: {
      type: 'string',
      pattern: '^\\w[\\w.-]*/(?!\\.+$)[\\w.-]+$',
      patternErrorMessage: 'must be owner/repository',
    },
    tags: nonEmptyString,
    ...getVersionedProperties({ assets: stringList }),
    api: httpUrl,
    tokenEnv: variableName,
  },
  helm: {
    helm: { type: 'string', pattern: '^(https?|oci)://[^/]', patternErrorMessage: 'must be an http, https or oci URL' },
    chart: { type: 'string', pattern: '^\\w[\\w.-]*$', patternErrorMessage: "must be a chart's name" },
    plainHttp: { type: 'boolean' },
    ...getVersionedProperties(CHART_PROPERTIES),
  },
  cluster: { cluster: nonEmptyString },
  catalog: { catalog: nonEmptyString, tokenEnv: variableName },
  gitops: { gitops: nonEmptyString, kubeVersion: subprocessArgument },
};

/** The JSON Schema of one entry of the source list. */
export function getSourceSchema(type: SourceType): object {
  // A catalog has definitions, and not the CRDs and OpenAPI documents that these keys apply to.
  const { group, patches, ...catalogProperties } = COMMON_PROPERTIES;
  return {
    type: 'object',
    required: ['name'],
    additionalProperties: false,
    properties: { ...(type === 'catalog' ? catalogProperties : COMMON_PROPERTIES), ...PROPERTIES_BY_TYPE[type] },
  };
}
