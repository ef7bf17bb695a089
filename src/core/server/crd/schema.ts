/** Validates a CRD's schema: it must be structural, and its defaults, patterns and rules must be valid. */

import type { SchemaType } from '../../cel/check/schema-types.ts';
import { readBound } from '../../cel/check/schema-types.ts';
import { escapeFieldName } from '../../cel/syntax.ts';
import { getProperties } from '../../definition/subschemas.ts';
import type { Json, JsonObject } from '../../json.ts';
import { asList, asObject, getOwnProperty, isObject, isZero } from '../../json.ts';
import type { Path } from '../../path.ts';
import { getRe2SyntaxError } from '../../pattern/matcher.ts';
import { getValueByPath } from '../../pointer.ts';
import { parseShape } from '../../shape/parse.ts';
import { asEmbeddedResource } from '../../shape/resource.ts';
import type { Shape } from '../../shape/shape.ts';
import { ANY_SHAPE, getUndeclaredFieldShape } from '../../shape/shape.ts';
import { checkResource } from '../checker.ts';
import { Decoder } from '../decoder.ts';
import type { Reporter, RuleOptions, SchemaNodeContext } from './context.ts';
import { prefixReporter } from './context.ts';
import { checkRules, checkTotalCost, getRuleType } from './rules.ts';

const PRESERVE_UNKNOWN_FIELDS = 'x-kubernetes-preserve-unknown-fields';
const INT_OR_STRING = 'x-kubernetes-int-or-string';
const EMBEDDED = 'x-kubernetes-embedded-resource';

const FORBIDDEN_KEYWORDS = ['id', '$schema', 'definitions', 'dependencies', 'patternProperties', 'additionalItems'];
const FORBIDDEN_IN_JUNCTORS = /^(type|title|description|default|nullable|additionalProperties|x-kubernetes-.*)$/;

/** A keyword with a Go zero value (false, `""`, `[]`, `{}`) is unset, except `default`, which is set unless null. */
const isSet = (node: JsonObject, keyword: string): boolean =>
  keyword === 'default' ? (node.default ?? null) !== null : !isZero(node[keyword]);

function checkKeywords(node: JsonObject, report: Reporter): void {
  for (const keyword of FORBIDDEN_KEYWORDS) if (isSet(node, keyword)) report([keyword], 'is not allowed in a CRD');
  if (node.uniqueItems) report(['uniqueItems'], 'is not allowed in a CRD; use x-kubernetes-list-type: set');
  if (Array.isArray(node.type) || Array.isArray(node.items))
    report([Array.isArray(node.type) ? 'type' : 'items'], 'must not be a list');
  if (node[PRESERVE_UNKNOWN_FIELDS] === false) report([PRESERVE_UNKNOWN_FIELDS], 'must be true or omitted');
  if (isSet(node, 'properties') && (node.additionalProperties ?? true) !== true)
    report(['additionalProperties'], 'cannot be set together with properties');
  const syntaxError = typeof node.pattern === 'string' && getRe2SyntaxError(node.pattern);
  if (syntaxError) report(['pattern'], `must be a Go regular expression: ${syntaxError}`);
}

/** Returns the branches of all junctors of `node`, each with its path relative to `node`. */
function listBranches(node: JsonObject): [Path, JsonObject][] {
  const listed = ['allOf', 'anyOf', 'oneOf'].flatMap((keyword) =>
    asList(node[keyword]).map((branch, index): [Path, JsonObject] => [[keyword, index], asObject(branch)]),
  );
  return isObject(node.not) ? [...listed, [['not'], node.not]] : listed;
}

/** A branch may contain only value validations. If `declared` is given (root junctors), its fields must exist there. */
function checkBranch(node: JsonObject, declared: JsonObject | undefined, report: Reporter): void {
  checkKeywords(node, report);
  for (const keyword of Object.keys(node)) {
    if (FORBIDDEN_IN_JUNCTORS.test(keyword) && isSet(node, keyword))
      report([keyword], 'cannot be set inside allOf, anyOf, oneOf or not');
  }
  const children: [Path, Json | undefined][] = Object.entries(getProperties(node)).map(([name, child]) => [
    ['properties', name],
    child,
  ]);
  for (const [path, child] of isObject(node.items) ? [...children, [['items'], node.items] as const] : children) {
    const declaredChild = declared && (getValueByPath(declared, path) ?? declared.additionalProperties);
    if (declared && !declaredChild) report(path, 'must also be declared outside allOf, anyOf, oneOf and not');
    checkBranch(asObject(child), isObject(declaredChild) ? declaredChild : undefined, prefixReporter(report, ...path));
  }
  checkBranches(node, declared, report);
}

function checkBranches(node: JsonObject, declared: JsonObject | undefined, report: Reporter): void {
  for (const [path, branch] of listBranches(node)) checkBranch(branch, declared, prefixReporter(report, ...path));
}

/** Removes the one `anyOf` that may contain `type`: the int-or-string pattern, on `node` or in `allOf[0]`. */
function stripIntOrString(node: JsonObject): JsonObject {
  const serializeSetKeywords = (branch: Json): string =>
    Object.entries(asObject(branch))
      .filter(([, value]) => !isZero(value))
      .join();
  const stripAnyOf = (schema: JsonObject): JsonObject =>
    asList(schema.anyOf).map(serializeSetKeywords).join(' ') === 'type,integer type,string'
      ? { ...schema, anyOf: undefined }
      : schema;
  return {
    ...stripAnyOf(node),
    allOf: asList(node.allOf).map((branch, index) => (index === 0 ? stripAnyOf(asObject(branch)) : branch)),
  };
}

function checkListType(node: JsonObject, report: Reporter): void {
  const [listType, mapType, keys] = ['x-kubernetes-list-type', 'x-kubernetes-map-type', 'x-kubernetes-list-map-keys'];
  const items = asObject(node.items);
  const names = asList(node[keys]).map(String);
  if (node[mapType] && (node.type !== 'object' || !/^(atomic|granular)$/.test(String(node[mapType]))))
    report([mapType], 'must be atomic or granular, on an object');
  if (node[listType] && (node.type !== 'array' || !/^(atomic|set|map)$/.test(String(node[listType]))))
    report([listType], 'must be atomic, set or map, on an array');
  if ((node[listType] === 'map') !== names.length > 0) report([listType], `must be map if and only if ${keys} is set`);
  if (/^(set|map)$/.test(String(node[listType])) && items.nullable)
    report(['items', 'nullable'], 'cannot be set in a set or a map list');
  const isAtomic = items.type === 'object' ? items[mapType] === 'atomic' : (items[listType] ?? 'atomic') === 'atomic';
  if (node[listType] === 'set' && !isAtomic) report(['items'], 'must be scalars, or atomic, in a set');
  for (const name of names) {
    const key = getOwnProperty(getProperties(items), name);
    if (!isObject(key) || key.type === 'object' || key.type === 'array' || key.nullable)
      report([keys], `${name} must be a scalar field of the items, and not nullable`);
    else if (!isSet(key, 'default') && !asList(items.required).includes(name))
      report([keys], `${name} must be required, or have a default`);
  }
}

function checkType(node: JsonObject, isRoot: boolean, report: Reporter): void {
  if (isRoot || node[EMBEDDED]) {
    if (node.type !== 'object' && (node.type || node[EMBEDDED] || !node[PRESERVE_UNKNOWN_FIELDS]))
      report(['type'], 'must be object');
    if (isRoot && node.nullable) report(['nullable'], 'cannot be set at the root');
    if ((node.additionalProperties ?? null) !== null) report(['additionalProperties'], 'cannot be set on a resource');
    if (node[EMBEDDED] && !node[PRESERVE_UNKNOWN_FIELDS] && !isSet(node, 'properties'))
      report([EMBEDDED], `requires properties or ${PRESERVE_UNKNOWN_FIELDS}`);
    for (const [name, type] of Object.entries({ apiVersion: 'string', kind: 'string', metadata: 'object' })) {
      if (asObject(getProperties(node)[name] ?? { type }).type !== type)
        report(['properties', name, 'type'], `must be ${type}`);
    }
  } else if (!node.type && !node[INT_OR_STRING] && !node[PRESERVE_UNKNOWN_FIELDS])
    report(['type'], 'required field is missing');
  if (node[INT_OR_STRING] && node[PRESERVE_UNKNOWN_FIELDS])
    report([PRESERVE_UNKNOWN_FIELDS], `cannot be set together with ${INT_OR_STRING}`);
  if (node.type === 'array' && !node.items) report(['items'], 'required field is missing');
}

function checkRootMetadata({ type, default: value, properties, ...otherKeywords }: JsonObject, report: Reporter): void {
  const fields = Object.keys(asObject(properties)).filter((name) => name !== 'name' && name !== 'generateName');
  if (
    fields.length > 0 ||
    Object.keys(otherKeywords).some((keyword) => isSet(otherKeywords, keyword) || keyword === 'additionalProperties')
  )
    report([], 'may constrain only name and generateName');
}

/** Validates the `default` of a node as written, without applying the defaults of nested fields. */
function checkDefault({ node, shape, isInMap }: SchemaNodeContext, report: Reporter): void {
  if (!isSet(node, 'default') || shape.decodedEarly || isInMap || (node[INT_OR_STRING] && node.type)) return;
  const value = node.default ?? null;
  const decoder = new Decoder(true);
  decoder.decode(shape, value, undefined);
  for (const { path, message } of [...decoder.findings, ...checkResource(shape, value, undefined, true).findings])
    report(['default', ...path], message);
}

/** Returns the maximum number of values of each child of a node in one object, or undefined if it is unbounded. */
function getChildCardinality({ node, cardinality }: SchemaNodeContext): number | undefined {
  const isMap = (node.additionalProperties ?? null) !== null;
  if (cardinality === undefined || (node.type !== 'array' && !isMap)) return cardinality;
  return readBound(isMap ? node.maxProperties : node.maxItems, cardinality);
}

/** Returns the estimated cost of the rules of the node and its descendants. */
function checkNode(context: SchemaNodeContext, report: Reporter): number {
  const { node, shape, isRoot, isCorrelated } = context;
  checkKeywords(node, report);
  checkType(node, isRoot, report);
  checkListType(node, report);
  checkDefault(context, report);
  const type = getRuleType(context);
  let totalCost = checkRules(context, type, prefixReporter(report, 'x-kubernetes-validations'));
  if (listBranches(node).length > 0) checkBranches(stripIntOrString(node), isRoot ? node : undefined, report);

  const checkChild = (path: Path, child: Shape | undefined, inheritedType?: SchemaType, correlates = true): void => {
    const childContext = {
      node: asObject(getValueByPath(node, path)),
      shape: child ?? ANY_SHAPE,
      isRoot: false,
      isCorrelated: isCorrelated && correlates,
      isInMap: context.isInMap || path[0] === 'additionalProperties',
      cardinality: getChildCardinality(context),
      inheritedType,
      options: context.options,
    };
    totalCost += checkNode(childContext, prefixReporter(report, ...path));
  };
  for (const name of Object.keys(getProperties(node)))
    checkChild(['properties', name], shape.fields.get(name)?.shape, type?.getField?.(escapeFieldName(name) ?? ''));
  if (isObject(node.items)) checkChild(['items'], shape.items?.shape, type?.element, shape.listType === 'map');
  if (isObject(node.additionalProperties))
    checkChild(['additionalProperties'], getUndeclaredFieldShape(shape), type?.element);
  return totalCost;
}

/** The status subresource is validated separately, so root keywords that couple it to other fields are forbidden. */
const FORBIDDEN_AT_ROOT_WITH_STATUS =
  /^(allOf|anyOf|oneOf|not|enum|default|m(in|ax)Properties|x-kubernetes-(embedded-resource|map-type))$/;

export function checkSchema(schema: JsonObject, hasStatus: boolean, options: RuleOptions, report: Reporter): void {
  for (const keyword of hasStatus ? Object.keys(schema) : []) {
    if (FORBIDDEN_AT_ROOT_WITH_STATUS.test(keyword) && isSet(schema, keyword))
      report([keyword], 'cannot be set at the root when the status subresource is enabled');
  }
  for (const name of ['apiVersion', 'kind', 'metadata']) {
    if (isSet(asObject(getProperties(schema)[name]), 'default'))
      report(['properties', name, 'default'], 'cannot be set at the root');
  }
  const { shape } = parseShape({ root: schema, decoding: 'pruned' }, []);
  const totalCost = checkNode(
    {
      node: schema,
      shape: asEmbeddedResource(shape),
      isRoot: true,
      isCorrelated: true,
      isInMap: false,
      cardinality: 1,
      options,
    },
    report,
  );
  checkTotalCost(totalCost, report);
  checkRootMetadata(asObject(getProperties(schema).metadata), prefixReporter(report, 'properties', 'metadata'));
}
