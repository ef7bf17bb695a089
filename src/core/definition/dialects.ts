import type { Definition } from './definition.ts';
import { withServerRules } from './openapi/server-rules.ts';
import { convertOpenApiSchema } from './openapi/structural.ts';
import type { StructuralSchema } from './structural.ts';

/** Converts `definition` to a structural schema, using the converter for its dialect. */
export function toStructural(definition: Definition): StructuralSchema {
  const { dialect, schema } = definition;
  if (dialect === 'built-in') return withServerRules(convertOpenApiSchema(definition), definition);
  if (dialect !== 'crd' && dialect !== 'crd-unpruned') return convertOpenApiSchema(definition);
  if (!schema) return { root: {}, decoding: 'verbatim' };
  return { root: schema, decoding: dialect === 'crd' ? 'pruned' : 'verbatim' };
}
