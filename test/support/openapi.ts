import { buildManifest, convertSingleSchema, defineObject, GROUP } from './crds.ts';

export const buildReference = (name) => ({
  $ref: name.includes('#') || name.includes('/') ? name : `#/definitions/${name}`,
});
export const buildKindMarker = (kind, group = GROUP) => ({
  'x-kubernetes-group-version-kind': [{ group, version: 'v1', kind }],
});
export const defineResource = (spec, kind = 'Widget') =>
  defineObject({ metadata: { type: 'object' }, spec }, buildKindMarker(kind));
export const buildSwagger = (definitions) => ({
  swagger: '2.0',
  info: { title: 'Test', version: 1 },
  paths: {},
  definitions,
});

/** Returns, for each of `values`, whether the strict schema accepts it as `spec`. */
export async function validateSpecs(document, values, options) {
  const { passesStrict } = await convertSingleSchema(document, options);
  return values.map((spec) => passesStrict(buildManifest({ spec })));
}
