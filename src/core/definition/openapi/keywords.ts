import type { JsonObject } from '../../json.ts';
import { asList, isZero } from '../../json.ts';

const PRESERVE_UNKNOWN_FIELDS = 'x-kubernetes-preserve-unknown-fields';

/** Rewrites OpenAPI 3.1 and Swagger keywords to their CRD equivalents. Mutates `node`, which must be a copy. */
export function normalizeKeywords(node: JsonObject): void {
  const types = asList(node.type).filter((type) => type !== 'file');
  node.type = types.length > 0 ? types.filter((type) => type !== 'null') : undefined;
  if (types.length === 1 && types[0] === 'null') node.enum = [null];
  if (node.const !== undefined) node.enum = [node.const];
  for (const [exclusive, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (typeof node[exclusive] === 'number') Object.assign(node, { [bound]: node[exclusive], [exclusive]: true });
  }
  if (node.prefixItems || typeof node.items === 'boolean') node.items = undefined;
  if (node.patternProperties) Object.assign(node, { additionalProperties: undefined, [PRESERVE_UNKNOWN_FIELDS]: true });
  if (typeof node.required === 'boolean') node.required = undefined;
  // Generators emit the zero value of a Go field as its default.
  if (isZero(node.default)) node.default = undefined;
  // The protobuf generator emits the first line of a comment as the title.
  if (typeof node.title === 'string' && node.description === undefined) {
    Object.assign(node, { description: node.title, title: undefined });
  }
}
