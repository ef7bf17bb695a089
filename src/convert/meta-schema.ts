import { Ajv, type ValidateFunction } from 'ajv';
import draft07 from 'ajv/dist/refs/json-schema-draft-07.json' with { type: 'json' };
import { isObject, type Json } from '../core/json.ts';
import { resolveLocalRef } from '../core/pointer.ts';

let isDraft07: ValidateFunction | undefined;
/** The schema being validated. The `uri-reference` format resolves each `$ref` against it. */
let currentSchema: Json = null;

function isValidRegExp(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}

/** Returns an error message unless `schema` is valid draft-07 and all its `$ref`s resolve within it. */
export function getSchemaLoadError(schema: Json): string | undefined {
  if (!isObject(schema)) return 'it is not a JSON object';
  if (!isDraft07) {
    const { $id, $schema, ...rest } = draft07;
    const draft = { ...rest, properties: { ...rest.properties, $id: { type: 'string' } } };
    const isResolvable = (reference: string): boolean => resolveLocalRef(currentSchema, reference) !== undefined;
    const formats = { regex: isValidRegExp, 'uri-reference': isResolvable, uri: true } as const;
    isDraft07 = new Ajv({ strict: false, meta: false, validateSchema: false, formats }).compile(draft);
  }
  currentSchema = schema;
  const error = isDraft07(schema) ? undefined : isDraft07.errors?.[0];
  currentSchema = null;
  if (!error) return undefined;
  const reason = error.params.format === 'uri-reference' ? 'does not resolve within the file' : error.message;
  return `${error.instancePath} ${reason}`;
}
