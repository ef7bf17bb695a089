/** Recognizes the objects that define new kinds: CRDs, and the objects from which controllers generate CRDs. */

import type { JsonObject } from '../json.ts';
import { generateConstraintCrd, isConstraintTemplate } from './constraint-template.ts';
import { isCrd } from './crd.ts';
import { generateResourceGraphCrd, isResourceGraphDefinition } from './resource-graph.ts';
import { generateXrdCrds, isXrd } from './xrd.ts';

/** A prefilter: matches the text of every file that contains such an object. */
export const DEFINING_KIND_PATTERN = /C(ustom|omposite)ResourceDefinition|ConstraintTemplate|ResourceGraphDefinition/;

export const isDefiningObject = (object: JsonObject): boolean =>
  [isCrd, isXrd, isResourceGraphDefinition, isConstraintTemplate].some((isKind) => isKind(object));

/** Returns `object` if it is a CRD, the CRDs that a controller generates from it, or otherwise an empty list. */
export function deriveCrds(object: JsonObject): JsonObject[] {
  if (isCrd(object)) return [object];
  if (isXrd(object)) return generateXrdCrds(object);
  if (isResourceGraphDefinition(object)) return [generateResourceGraphCrd(object)];
  return isConstraintTemplate(object) ? [generateConstraintCrd(object)] : [];
}
