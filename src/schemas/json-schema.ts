/** Checks manifests against a JSON Schema alone, for a catalog that has no definitions. */

import { Ajv, type ErrorObject, type SchemaValidateFunction, type ValidateFunction } from 'ajv';
import { getSchemaLoadError } from '../convert/meta-schema.ts';
import { getProperties, mapSubschemas } from '../core/definition/subschemas.ts';
import { formatKeywordError, formatNotKeywordError } from '../core/error-messages.ts';
import type { FieldFinding } from '../core/finding.ts';
import { createMissingFieldFinding } from '../core/finding.ts';
import type { Json, JsonObject } from '../core/json.ts';
import { asObject, isObject } from '../core/json.ts';
import type { KindChecker } from '../core/manifest/provider.ts';
import { memoizeByString } from '../core/memo.ts';
import { createLinearMatcher } from '../core/pattern/matcher.ts';
import { getValueByPath, parsePointer, resolveLocalRef, resolveRefChain } from '../core/pointer.ts';
import { suggestClosestName } from '../core/suggest.ts';

/** Ajv deduplicates patterns by `toString()`. */
const regExp = Object.assign((pattern: string) => ({ ...createLinearMatcher(pattern), toString: () => pattern }), {
  code: 'linear',
});

const OPTIONS = {
  strict: false,
  meta: false,
  validateSchema: false,
  validateFormats: false,
  addUsedSchema: false,
  ownProperties: true,
  allErrors: true,
  verbose: true,
  logger: false,
  code: { optimize: false, regExp },
} as const;

/** The errors of their subschemas already describe a failure of these keywords. */
const WRAPPERS = ['if', 'propertyNames'];

function toFindings(errors: ErrorObject[], manifest: JsonObject): FieldFinding[] {
  const choices = errors.filter(({ keyword }) => /^(anyOf|oneOf|contains)$/.test(keyword));
  const isWithinChoice = (error: ErrorObject): boolean =>
    choices.some(
      ({ schemaPath, instancePath }) =>
        error.schemaPath.startsWith(`${schemaPath}/`) && error.instancePath.startsWith(instancePath),
    );
  return errors
    .filter((error) => !WRAPPERS.includes(error.keyword) && !isWithinChoice(error))
    .map(({ keyword, instancePath, params, parentSchema, propertyName }): FieldFinding => {
      const schema = asObject(parentSchema);
      const steps = [...parsePointer(instancePath), ...(propertyName === undefined ? [] : [propertyName])];
      const path = steps.map((step, depth) =>
        Array.isArray(getValueByPath(manifest, steps.slice(0, depth))) ? Number(step) : step,
      );
      if (keyword === 'required') return createMissingFieldFinding([...path, params.missingProperty]);
      if (keyword === 'uniqueItems')
        return {
          path: [...path, Math.max(params.i, params.j)],
          code: 'duplicate',
          message: `duplicate of item ${Math.min(params.i, params.j)}`,
        };
      if (keyword === 'additionalProperties') {
        const hint = suggestClosestName(params.additionalProperty, Object.keys(getProperties(schema)));
        return { path: [...path, params.additionalProperty], code: 'unknown-field', message: `unknown field${hint}` };
      }
      if (schema.errorMessage) return { path, code: 'rule', message: String(schema.errorMessage) };
      // Ajv overwrites the `data` of an error with the value of each enclosing `lazy` keyword.
      const value = propertyName ?? getValueByPath(manifest, steps);
      const message =
        keyword === 'not' ? formatNotKeywordError(schema.not) : formatKeywordError(keyword, schema, value as Json);
      return { path, code: keyword === 'type' ? 'type' : 'value', message };
    });
}

/**
 * Compiling a schema takes Ajv far longer than checking a manifest, which reaches little of it. So each `$ref` and each
 * field is wrapped in the custom keyword `lazy`, which compiles it when a manifest first reaches it.
 */
const validateLazily: SchemaValidateFunction = (load: () => ValidateFunction, data: Json, _, context) => {
  const validate = load();
  const passes = validate(data, context);
  validateLazily.errors = validate.errors ?? [];
  return passes;
};

const ajv = new Ajv({ ...OPTIONS, keywords: [{ keyword: 'lazy', validate: validateLazily }] });

/** Most fields are the same few leaves, such as an optional string. */
const compileLeaf = memoizeByString((text) => ajv.compile(JSON.parse(text)));

const compiled = new WeakMap<JsonObject, ValidateFunction>();

function compileSchema(source: JsonObject, root: JsonObject): ValidateFunction {
  const { node } = resolveRefChain({ node: source as Json | undefined }, (reference) => ({
    node: resolveLocalRef(root, reference),
  }));
  const target = isObject(node) ? node : node === false ? { not: {} } : {};
  const validate = compiled.get(target) ?? compileNode(target, root);
  compiled.set(source, validate).set(target, validate);
  return validate;
}

function compileNode(node: JsonObject, root: JsonObject): ValidateFunction {
  let isLeaf = true;
  const deferFields = (schema: JsonObject): JsonObject =>
    mapSubschemas(schema, (child, keyword) => {
      if (!isObject(child)) return child;
      if (!child.$ref && keyword !== 'properties') return deferFields(child);
      isLeaf = false;
      return { lazy: (() => compiled.get(child) ?? compileSchema(child, root)) as never };
    });
  const schema = { ...deferFields(node), description: undefined };
  const text = isLeaf ? JSON.stringify(schema) : undefined;
  if (text && !text.includes('"$ref"')) return compileLeaf(text);
  // Ajv itself resolves a `$ref` under a keyword that is not deferred, such as `patternProperties`.
  return ajv.compile({ ...schema, definitions: root.definitions, $defs: root.$defs });
}

/** Throws if `text` is not a usable schema. */
export function createJsonSchemaChecker(text: string): KindChecker {
  const schema = JSON.parse(text);
  const reason = getSchemaLoadError(schema);
  if (reason) throw new Error(reason);
  // Any JSON object is a schema that accepts everything, an error page in JSON too.
  if (!['properties', 'type', '$ref', 'allOf', 'anyOf', 'oneOf'].some((keyword) => keyword in schema))
    throw new Error('it is JSON, but no schema');
  const validate = compileSchema(schema, schema);
  return {
    check: (manifest) => ({
      findings: validate(manifest) ? [] : toFindings(validate.errors ?? [], manifest),
      warnings: [],
    }),
    hasRootField: (field) => field in getProperties(schema),
    canDecode: () => false,
  };
}
