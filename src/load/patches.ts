import jsonPatch, { type Operation } from 'fast-json-patch';
import type { JsonObject } from '../core/json.ts';
import { SchemacatError } from '../core/problem.ts';

/** A correction to an upstream CRD, applied before conversion. */
export interface Patch {
  /** The CRD's `metadata.name`. */
  crd: string;
  /** A JSON Patch (RFC 6902) on the CRD. */
  operations: { op: string; path: string; from?: string; value?: unknown }[];
}

export function applyPatch(crd: JsonObject, { operations }: Patch): JsonObject {
  const { applyOperation, deepClone } = jsonPatch;
  // Cloned because YAML aliases share one node among several paths.
  let patched = deepClone(crd) as JsonObject;
  for (const operation of operations) {
    try {
      patched = applyOperation(patched, deepClone(operation) as Operation, true).newDocument;
    } catch (error) {
      const reason = (error as Error).message.split('\n')[0];
      const message = `the patch no longer applies: ${operation.op} ${operation.path}: ${reason}. Update or remove it`;
      throw new SchemacatError('invalid', message);
    }
  }
  return patched;
}
