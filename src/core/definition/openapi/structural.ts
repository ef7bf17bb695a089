import {
  asList,
  asObject,
  getOwnProperty,
  isObject,
  isZero,
  type Json,
  type JsonObject,
  toCanonicalJson,
} from '../../json.ts';
import { filterRequiredFields, isBuiltInName } from '../../kubernetes/built-in.ts';
import { LIMITS } from '../../limits.ts';
import { memoizeByString } from '../../memo.ts';
import { SchemacatError } from '../../problem.ts';
import { COMPONENT_PREFIX, type Definition } from '../definition.ts';
import type { StructuralSchema } from '../structural.ts';
import { getComponentKey, getProperties, getReference, hasDefault, mapSubschemas } from '../subschemas.ts';
import { type Composer, composeSchema, isAnnotation } from './compose.ts';
import { normalizeKeywords } from './keywords.ts';
import { isObjectMeta } from './kinds.ts';
import { getWellKnownFormatSchema, getWellKnownTypeSchema } from './well-known.ts';

/**
 * The context in which a schema is used. Under `status`, the API server checks only types. A `branch` is an `anyOf` or
 * `oneOf` alternative that declares only some fields of its object, so it must allow additional properties.
 */
type SchemaRole = 'plain' | 'status' | 'branch';

const hasFields = (node: JsonObject): boolean => Object.keys(getProperties(node)).length > 0;

const isComposed = (node: JsonObject): boolean => Boolean(node.allOf || node.$ref);

/** Returns the `$ref` of `node` if all its sibling keywords are annotations. */
const getPlainReference = (node: JsonObject): string | undefined =>
  Object.keys(node).every((key) => isAnnotation(key) || key === '$ref' || key === 'allOf')
    ? getReference(node)
    : undefined;

/** Converts an OpenAPI definition to a structural schema, and corrects known errors of OpenAPI generators. */
export function convertOpenApiSchema({
  schema = {},
  components: published = {},
  dialect,
  kind,
  scope,
}: Definition): StructuralSchema {
  const sources = new Map(Object.entries(published));
  const intersectionKeys = new Map<string, string>();
  const requestedComponents = new Map<string, { key: string; role: SchemaRole }>();
  const isUnmarked = dialect === 'openapi-unmarked';
  // kube-openapi describes the JSON form of Go types, but marks every field without `omitempty` as required.
  const hasGoNames = Object.keys(published).some((key) => key.startsWith('com.github.'));
  const isFromGo = dialect === 'openapi' && hasGoNames;
  const mayBeProtobuf = isUnmarked && !((hasGoNames || scope) && 'kind' in getProperties(schema));
  let nodeCount = 0;

  const composer: Composer = {
    resolveReference: (reference) =>
      getWellKnownTypeSchema(getComponentKey(reference)) ?? sources.get(getComponentKey(reference)) ?? {},
    intersectSchemas(first, second) {
      const node = { allOf: [first, second] };
      const key = intersectionKeys.getOrInsert(toCanonicalJson(node), `~${intersectionKeys.size}`);
      sources.set(key, node);
      return { $ref: COMPONENT_PREFIX + key };
    },
  };

  const isStruct = (node: Json | undefined): boolean => {
    const reference = getReference(node);
    return reference !== undefined && hasFields(composer.resolveReference(reference));
  };

  /** A composition may be recursive, so a nested one is extracted into its own component. */
  function convertChild(child: Json, role: SchemaRole): JsonObject {
    if (!isObject(child) || !isComposed(child) || getPlainReference(child)) return convertNode(child, role);
    return convertNode({ default: child.default, ...composer.intersectSchemas(child, {}) }, role);
  }

  function convertNode(source: Json, role: SchemaRole, type?: string): JsonObject {
    if (!isObject(source)) return source === false ? { not: {} } : { 'x-kubernetes-preserve-unknown-fields': true };
    if (++nodeCount > LIMITS.composedNodes) {
      throw new SchemacatError('limit', `allOf and $ref expand past the limit of ${LIMITS.composedNodes} schemas`);
    }
    const reference = getPlainReference(source);
    if (reference) {
      const key = getComponentKey(reference);
      const name = role === 'plain' ? key : `${key} ${role}`;
      requestedComponents.set(name, { key, role });
      const { description = source.title, default: value } = source;
      return { description, default: isZero(value) ? undefined : value, $ref: COMPONENT_PREFIX + name };
    }

    const composed = isComposed(source) ? composeSchema(source, composer) : source;
    const alternatives = [...asList(composed.anyOf), ...asList(composed.oneOf)].filter(isObject);
    const hasPartialBranches = role === 'branch' || hasFields(composed) || Boolean(composed.anyOf && composed.oneOf);
    const node = mapSubschemas(composed, (child, keyword, name) => {
      if (role === 'status' || (source === schema && name === 'status')) return convertChild(child, 'status');
      if (name === 'metadata' && source === schema && isObjectMeta(child))
        return { description: (child as JsonObject).description };
      return convertChild(
        child,
        hasPartialBranches && (keyword === 'anyOf' || keyword === 'oneOf') ? 'branch' : 'plain',
      );
    });
    Object.assign(node, getWellKnownFormatSchema(node, isUnmarked));
    normalizeKeywords(node);
    // This dialect has no defaults, so a CEL rule would fail on fields that the API server defaults.
    if (dialect === 'crd-lossy') node['x-kubernetes-validations'] = undefined;
    repairRequired(node, role, type);
    if (dialect === 'built-in' && role === 'status') node.enum = undefined;

    const addsFields = alternatives.some((branch) => hasFields(composeSchema(branch, composer)));
    if (addsFields && node.oneOf && !node.anyOf) {
      // Alternatives without `required` would all match, and a Go decoder does not enforce `oneOf`.
      const isExclusive = alternatives.every((branch) => composeSchema(branch, composer).required);
      Object.assign(node, { anyOf: node.oneOf, oneOf: isExclusive ? node.oneOf : undefined });
    }
    // Protobuf describes an inlined Go struct as a nested field, so an object with a struct field may have undeclared keys.
    const mayInline =
      mayBeProtobuf &&
      source !== schema &&
      (role === 'status' || Object.values(composed.properties ?? {}).some(isStruct));
    if (node.additionalProperties === false) node.additionalProperties = undefined;
    const isFreeForm =
      !hasFields(node) && composed.additionalProperties === undefined && !asList(node.type).includes('array');
    if (node.additionalProperties === undefined && (isFreeForm || addsFields || mayInline || role === 'branch')) {
      node.additionalProperties = true;
    }
    return node;
  }

  function repairRequired(node: JsonObject, role: SchemaRole, type: string | undefined): void {
    let required = Array.isArray(node.required) ? node.required.map(String) : [];
    required = required.filter((name) => !hasDefault(getOwnProperty(getProperties(node), name)));
    if (dialect === 'openapi')
      required = required.filter((name) => asObject(getOwnProperty(getProperties(node), name)).default !== '');
    if (type) required = filterRequiredFields(type, required);
    const isTrusted = role !== 'status' && !isUnmarked && !isFromGo && dialect !== 'crd-lossy';
    node.required = isTrusted ? required : undefined;
  }

  function getComponent(name: string): JsonObject | undefined {
    const { key, role } = requestedComponents.get(name) ?? {};
    if (key === undefined || !role) return undefined;
    const source = sources.get(key) ?? {};
    const wellKnown = getWellKnownTypeSchema(key);
    const type = isBuiltInName(key) ? key.slice(key.lastIndexOf('.') + 1) : undefined;
    return wellKnown
      ? { description: getOwnProperty(source, 'description'), ...wellKnown }
      : convertNode(source, role, type);
  }

  const root = convertNode(schema, 'plain', dialect === 'built-in' ? kind : undefined);
  return { root, getComponent: memoizeByString(getComponent, Infinity), decoding: 'typed' };
}
