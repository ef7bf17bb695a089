/** Presents a shape as a tree of fields. Children are created on demand, so recursive types have no depth limit. */

import { type Definition, describeKind } from '../definition/definition.ts';
import { isTyped } from '../definition/structural.ts';
import { formatPath } from '../path.ts';
import { parseResourceShape } from '../shape/definition.ts';
import { type Field, getRequiredFields, type Shape } from '../shape/shape.ts';
import { listCrdRules } from './crd-rules.ts';
import { listScopedRules, type ScopedRule, selectElementRules, selectFieldRules } from './rules.ts';

/** One nesting level of a field's type: the value itself, its list items, or its map values. */
export interface Layer {
  /** `each item` or `each value`; empty for the value itself. */
  label: string;
  shape: Shape;
  /** `shape`, and every `allOf` branch that also applies to it. */
  conjuncts: Shape[];
  /** The built-in rules of this value and its descendants, including those that its ancestors declare. */
  scopedRules: ScopedRule[];
}

export interface FieldNode {
  name: string;
  /** The field names from the root, without list indexes and map keys. */
  segments: string[];
  path: string;
  type: string;
  description: string | undefined;
  /** `choice` means that an `anyOf` or `oneOf` branch of the parent requires the field. */
  requirement: 'required' | 'choice' | undefined;
  layers: Layer[];
}

const MAX_LAYERS = 8;

function collectConjuncts(shapes: Shape[]): Shape[] {
  const conjuncts = new Set(shapes);
  for (const shape of conjuncts) for (const branch of shape.junctors?.allOf ?? []) conjuncts.add(branch.shape);
  return [...conjuncts];
}

const getElementField = ({ items, values, fields }: Shape): Field | undefined =>
  items ?? (fields.size === 0 && typeof values === 'object' ? values : undefined);

/** `inheritedShapes` are the shapes that the `allOf` branches of ancestors declare for this field. */
function toFieldNode(
  field: Field,
  segments: string[],
  requirement: FieldNode['requirement'],
  inheritedShapes: Shape[],
  inheritedRules: ScopedRule[],
): FieldNode {
  let layer: Layer = {
    label: '',
    shape: field.shape,
    conjuncts: collectConjuncts([field.shape, ...inheritedShapes]),
    scopedRules: [...listScopedRules(field.shape), ...inheritedRules],
  };
  let { description } = field;
  let type = '';
  const layers = [layer];
  for (
    let element = getElementField(layer.shape);
    element && layers.length < MAX_LAYERS;
    element = getElementField(layer.shape)
  ) {
    const isList = layer.shape.items !== undefined;
    type += isList ? '[]' : 'map of ';
    description ??= element.description;
    const conjuncts = collectConjuncts(layer.conjuncts.flatMap((shape) => getElementField(shape)?.shape ?? []));
    const scopedRules = [...listScopedRules(element.shape), ...selectElementRules(layer.scopedRules)];
    layer = { label: isList ? 'each item' : 'each value', shape: element.shape, conjuncts, scopedRules };
    layers.push(layer);
  }
  type += layer.shape.types?.join(' | ') ?? (layer.shape.fields.size > 0 ? 'object' : 'any');
  return {
    name: segments.at(-1) ?? '',
    segments,
    path: formatPath(segments),
    type,
    description,
    requirement,
    layers,
  };
}

/** Throws if `definition` is malformed. */
export function createRootField(definition: Definition): FieldNode {
  const isCrdKind = describeKind(definition) === 'apiextensions.k8s.io/v1 CustomResourceDefinition';
  return toFieldNode(parseResourceShape(definition, []), [], undefined, [], isCrdKind ? listCrdRules() : []);
}

/** Returns the number of map keys that a path has between `field` and its child fields. */
export const getMapDepth = ({ layers }: FieldNode): number =>
  layers.filter(({ label }) => label === 'each value').length;

/** Splits `spec.ports[0]["a.b"]` into `spec`, `ports` and `a.b`. */
export const splitFieldPath = (path: string): string[] =>
  Array.from(path.replace(/:$/, '').matchAll(/\[[\d*]*\]|\["((?:[^"\\]|\\.)*)"\]|\['([^']*)'\]|([^.[]+)/g)).flatMap(
    ([, doubleQuoted, singleQuoted, plain]) => doubleQuoted?.replace(/\\(["\\])/g, '$1') ?? singleQuoted ?? plain ?? [],
  );

export function getChildFields({ layers, segments }: FieldNode): FieldNode[] {
  const { shape, conjuncts, scopedRules } = layers.at(-1) as Layer;
  const alternatives = conjuncts
    .flatMap(({ junctors }) => [...(junctors?.anyOf ?? []), ...(junctors?.oneOf ?? [])])
    .map((branch) => branch.shape);
  const required = getRequiredFields({
    ...shape,
    required: new Set(conjuncts.flatMap((branch) => [...branch.required])),
  });
  // In OpenAPI, an `anyOf` or `oneOf` branch may declare additional fields.
  const fields = new Map(
    [...(isTyped(shape.decoding) ? alternatives : []), shape].flatMap((branch) => [...branch.fields]),
  );
  return Array.from(fields, ([name, field]) => {
    const requirement = required.includes(name)
      ? 'required'
      : alternatives.some((branch) => branch.required.has(name))
        ? 'choice'
        : undefined;
    return toFieldNode(
      field,
      [...segments, name],
      requirement,
      conjuncts.flatMap((branch) => branch.fields.get(name)?.shape ?? []),
      selectFieldRules(scopedRules, name),
    );
  });
}
