/** Adds the fields and checks that the API server applies to every Kubernetes resource. */

import { isOfType, matchesPattern, satisfiesBound } from '../condition/keywords.ts';
import { among, and, type Condition, or, UNKNOWN } from '../condition/logic.ts';
import { type Definition, formatApiVersion } from '../definition/definition.ts';
import { compareStrings, isObject, type Json } from '../json.ts';
import type { MetadataRules } from '../kubernetes/built-in.ts';
import { INT32 } from './formats.ts';
import { createDecodedShape, getObjectMetaShape } from './metadata.ts';
import { guardByType, translateFieldCondition } from './observed.ts';
import { type Check, createShape, type Field, getFieldShape, type Shape } from './shape.ts';

const DESCRIPTIONS = {
  apiVersion: 'The API group and version of the object.',
  kind: 'The kind of the object.',
  metadata: "The object's name, labels and other standard metadata.",
};

/** Returns the `standard` shape of a header field, combined with the constraints that the schema `declared` for it. */
function narrowShape(standard: Shape, declared: Shape | undefined): Shape {
  if (!declared) return standard;
  const fields = new Map(standard.fields);
  for (const [name, field] of declared.fields) {
    const base = standard.fields.get(name);
    if (base)
      fields.set(name, {
        description: field.description ?? base.description,
        shape: narrowShape(base.shape, field.shape),
      });
  }
  const enumCondition = declared.enum === undefined || among(declared.enum);
  const declaredCondition = and(declared.constraints, enumCondition);
  // The API server drops an empty name or namespace, or generates a name, before it applies the schema's constraints.
  const constraints = and(
    standard.constraints,
    standard.presence ? or(among(['']), declaredCondition) : declaredCondition,
  );
  const required = [...declared.required].filter((name) => standard.fields.get(name)?.shape.presence !== 'generated');
  return createShape({
    ...standard,
    fields,
    constraints,
    required: new Set([...standard.required, ...required]),
    default: declared.default,
    rules: declared.rules,
    serverChecks: [...standard.serverChecks, ...declared.serverChecks],
    annotations: declared.annotations,
  });
}

/** Adds `apiVersion`, `kind` and `metadata`, which are known whether or not the schema declares them. */
function withHeader(shape: Shape, header: Record<keyof typeof DESCRIPTIONS, Shape>, required: string[]): Shape {
  const fields: [string, Field][] = [];
  for (const name of ['apiVersion', 'kind', 'metadata'] as const) {
    const declared = shape.fields.get(name);
    const description = declared?.description ?? DESCRIPTIONS[name];
    fields.push([name, { description, shape: narrowShape(header[name], declared?.shape) }]);
  }
  const others = [...shape.fields].filter(([name]) => !Object.hasOwn(header, name));
  return createShape({
    ...shape,
    types: ['object'],
    fields: new Map([...fields, ...others].sort(([a], [b]) => compareStrings(a, b))),
    required: new Set([...required, ...shape.required]),
  });
}

const EMBEDDED_HEADER = {
  apiVersion: createDecodedShape('string', {
    constraints: matchesPattern('^([^/]*/[^/]*|[^/]+)$', 'must be a version or group/version'),
  }),
  kind: createDecodedShape('string', {
    constraints: matchesPattern('^[A-Za-z]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?$', 'must be a kind'),
  }),
  metadata: getObjectMetaShape({ names: 'segment', namespaced: true, stored: false }),
};

/** Applies `x-kubernetes-embedded-resource`, as `objectmeta.Validate` does. */
export function asEmbeddedResource(shape: Shape): Shape {
  return withHeader(shape, EMBEDDED_HEADER, ['apiVersion', 'kind']);
}

/** Returns the shape of a top-level object, as `customResourceStrategy` prepares and validates it. */
export function asRootResource(declared: Shape, definition: Definition, metadata: MetadataRules): Shape {
  const header = {
    apiVersion: createShape({ types: ['string'], enum: [formatApiVersion(definition)] }),
    kind: createShape({ types: ['string'], enum: [definition.kind] }),
    metadata: getObjectMetaShape(metadata),
  };
  const required = ['apiVersion', 'kind', ...(metadata.stored ? ['metadata'] : [])];
  const root = withHeader({ ...declared, nullable: false, default: undefined }, header, required);
  const fields = new Map(root.fields);
  for (const name of required) {
    // The API server needs these fields to route the request, before it applies defaults.
    const field = fields.get(name) as Field;
    fields.set(name, { description: field.description, shape: createShape({ ...field.shape, default: undefined }) });
  }
  root.fields = fields;

  const { status, scale } = definition.subresources ?? {};
  const statusShape = getFieldShape(root, 'status');
  if (isObject(status) && statusShape) {
    const description = fields.get('status')?.description;
    fields.set('status', { description, shape: createShape({ ...statusShape, presence: 'discarded' }) });
  }
  const checks: Check[] = [];
  if (isObject(status) && root.required.has('status')) {
    root.required = new Set([...root.required].filter((name) => name !== 'status'));
    checks.push({ condition: false, message: 'the CRD requires status, which the server drops on create' });
  }
  if (isObject(scale))
    checks.push(
      ...[scale.specReplicasPath, scale.statusReplicasPath].flatMap((path) => createReplicasChecks(root, path)),
    );
  root.checks = [...root.checks, ...checks];
  return root;
}

/** `ValidateScaleSpec`: the field that the scale subresource reads must fit an int32. */
function createReplicasChecks(root: Shape, path: Json | undefined): Check[] {
  if (typeof path !== 'string') return [];
  const buildCondition = (shape: Shape, [name, ...rest]: string[]): Condition => {
    if (name === undefined)
      return and(isOfType('integer'), satisfiesBound('minimum', 0), satisfiesBound('maximum', INT32[1]));
    const child = getFieldShape(shape, name);
    return (
      !child ||
      guardByType(
        shape,
        'object',
        translateFieldCondition(shape, name, buildCondition(child, rest), { absent: true, null: UNKNOWN }),
      )
    );
  };
  const names = path.split('.').slice(1, 32);
  return [{ condition: buildCondition(root, names), message: `${names.join('.')} must be from 0 to ${INT32[1]}` }];
}
