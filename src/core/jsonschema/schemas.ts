import type { Definition } from '../definition/definition.ts';
import { expandDefinition } from '../definition/stored.ts';
import { parseResourceShape } from '../shape/definition.ts';
import { buildSchema, type ConversionReport } from './build.ts';
import { type SchemaTexts, writeCompactSchemas, writeSchemas } from './write.ts';

export type Schemas = SchemaTexts & ConversionReport;

export interface SchemaOptions {
  /** Omit indentation, and the descriptions of the non-strict variant. */
  compact?: boolean;
}

/** Generates the strict and non-strict JSON Schemas of `definition`. Equal definitions produce identical text. */
export function toSchemas(definition: Definition, { compact }: SchemaOptions = {}): Schemas {
  const report: ConversionReport = { rules: [], notes: [] };
  const root = buildSchema(parseResourceShape(expandDefinition(definition), report.notes), report);
  return { ...(compact ? writeCompactSchemas(root) : writeSchemas(root)), ...report };
}
