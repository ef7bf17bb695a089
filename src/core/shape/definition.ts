import type { Definition } from '../definition/definition.ts';
import { toStructural } from '../definition/dialects.ts';
import type { MetadataRules } from '../kubernetes/built-in.ts';
import { getBuiltInMetadataRules } from '../kubernetes/built-in.ts';
import { parseShape, parseShapeLazily } from './parse.ts';
import { asRootResource } from './resource.ts';
import type { Field, Shape } from './shape.ts';

function getMetadataRules({ dialect, kind, scope }: Definition): MetadataRules {
  const namespaced = scope === 'Namespaced';
  if (dialect === 'built-in') return { ...getBuiltInMetadataRules(kind), namespaced };
  // Review and Request kinds are not persisted, so they need no name.
  if (dialect === 'openapi' || dialect === 'openapi-unmarked')
    return { names: 'segment', namespaced, stored: !/(Review|Request)$/.test(kind) };
  return { names: 'subdomain', namespaced, stored: true };
}

/** Returns the root shape of a kind's manifests. Appends to `notes` each constraint that the shape does not enforce. */
export function parseResourceShape(definition: Definition, notes: string[]): Field {
  if (!definition.schema) notes.push('the CRD has no schema, so all fields are accepted');
  const { description, shape } = parseShape(toStructural(definition), notes);
  return { description, shape: asRootResource(shape, definition, getMetadataRules(definition)) };
}

/** Like `parseResourceShape`, but parses each field on first access. For catalog definitions, already converted once. */
export function parseResourceShapeLazily(definition: Definition): Shape {
  return asRootResource(parseShapeLazily(toStructural(definition)).shape, definition, getMetadataRules(definition));
}
