import { Ajv } from 'ajv';
import { convert } from '../../src/index.ts';

export const GROUP = 'test.example.com';

export const string = { type: 'string' };
export const integer = { type: 'integer' };
export const boolean = { type: 'boolean' };
export const defineObject = (properties, overrides) => ({ type: 'object', properties, ...overrides });
export const defineList = (items, overrides) => ({ type: 'array', items, ...overrides });
export const defineMap = (values, overrides) => ({ type: 'object', additionalProperties: values, ...overrides });
export const OPEN = { 'x-kubernetes-preserve-unknown-fields': true };
export const INT_OR_STRING = { 'x-kubernetes-int-or-string': true };
export const defineRules = (...texts) => ({
  'x-kubernetes-validations': texts.map((rule) => (rule.rule ? rule : { rule })),
});

/** Builds a CRD from the schema of its `spec` field, or from the entire schema in `root`. */
export function buildCrd(
  kind = 'Widget',
  {
    spec = defineObject({ size: integer }),
    root = defineObject({ spec }),
    versions = ['v1'],
    group = GROUP,
    scope = 'Namespaced',
    ...overrides
  } = {},
) {
  const plural = `${kind.toLowerCase()}s`;
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: versions.map((name, index) => ({
        name,
        served: true,
        storage: index === 0,
        schema: { openAPIV3Schema: root },
        ...overrides,
      })),
    },
  };
}

export const buildManifest = (body, kind = 'Widget') => ({
  apiVersion: `${GROUP}/v1`,
  kind,
  metadata: { name: 'sample' },
  ...body,
});

export const bundleDocuments = (...documents) => documents.map((document) => JSON.stringify(document)).join('\n---\n');

/** Returns `document` as an in-memory input for the library functions. */
export const toInlineInput = (document, name = 'input.yaml') => ({
  name,
  content: typeof document === 'string' ? document : JSON.stringify(document),
});

/** Compiles the schema `text` with Ajv's default options, except `strict`. */
export const compileWithAjv = (text) => new Ajv({ strict: false }).compile(JSON.parse(text));

/** Converts the only kind in `document`, and returns its schema with a validation function for each variant. */
export async function convertSingleSchema(document, options) {
  const { schemas, problems } = await convert([toInlineInput(document)], options);
  if (problems.length > 0 || schemas.length !== 1)
    throw new Error(JSON.stringify({ schemas: schemas.length, problems }));
  const [schema] = schemas;
  return {
    ...schema,
    json: JSON.parse(schema.strict),
    passesStrict: compileWithAjv(schema.strict),
    passesNonStrict: compileWithAjv(schema.nonStrict),
  };
}
