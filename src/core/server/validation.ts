/**
 * Computes the API server's verdict on a manifest from the shape of its kind, in the server's two steps:
 *
 * 1. `Decoder` prunes unknown fields and nulls, and applies defaults.
 * 2. `checkResource` validates the result against the schema and list types, and evaluates the CEL rules.
 *
 * An update is a server-side apply (`Applier`). The old object is decoded too and is bound to `oldSelf` in rules.
 * Findings in unchanged values are discarded, which Kubernetes calls ratcheting.
 */

import type { Verdict } from '../finding.ts';
import type { JsonObject } from '../json.ts';
import type { Shape } from '../shape/shape.ts';
import { Applier } from './applier.ts';
import { checkResource } from './checker.ts';
import { fillComputedDefaults } from './computed-defaults.ts';
import { Decoder } from './decoder.ts';

export interface ValidateObjectOptions {
  /** Report unknown fields, as `fieldValidation=Strict` does. */
  strict: boolean;
  /** The currently stored object, if this is an update. */
  old?: JsonObject;
  /** The update is a server-side apply. The default is true. */
  isServerSide?: boolean;
}

export function validateObject(shape: Shape, manifest: JsonObject, options: ValidateObjectOptions): Verdict {
  const { strict, old, isServerSide = true } = options;
  const decoder = new Decoder(strict, old !== undefined);
  const applier = new Applier();
  const value = decoder.decode(
    shape,
    applier.apply(shape, manifest, isServerSide ? old : undefined, undefined) ?? manifest,
    undefined,
  );
  const stored = old && new Decoder(false, true).decode(shape, old, undefined);
  if (stored && shape.decoding === 'built-in') {
    fillComputedDefaults(shape, value, stored);
    fillComputedDefaults(shape, stored);
  }
  const { findings, warnings } = checkResource(shape, value, stored, strict);
  return { findings: [...applier.findings, ...decoder.findings, ...findings], warnings };
}
