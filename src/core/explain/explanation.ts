/** Finds a field by its path, and describes it as plain data. */

import type { Json } from '../json.ts';
import { LIMITS } from '../limits.ts';
import { formatPath } from '../path.ts';
import { SchemacatError } from '../problem.ts';
import { getUndeclaredFieldShape, type Shape } from '../shape/shape.ts';
import { suggestClosestName } from '../suggest.ts';
import { formatTruncatedList } from '../text.ts';
import { intersectEnums, listConstraints } from './constraints.ts';
import { type FieldNode, getChildFields, getMapDepth, type Layer } from './fields.ts';
import { type FieldRule, listRules } from './rules.ts';
import { formatYamlValue } from './yaml-value.ts';

export interface ExplainedRule {
  /** For a CEL rule, its message. It is absent if upstream wrote none. */
  statement?: string;
  /** The source of a CRD's CEL rule. */
  expression?: string;
  /** The value that the rule is about, if not the field itself: `each item`, `each value`, or several joined by `of`. */
  appliesTo?: string;
  /** The server checks it only on an update. */
  onUpdate?: true;
}

export interface FieldSummary {
  name: string;
  /** Such as `string`, `[]object`, `map of string` or `integer | string`. */
  type: string;
  required: boolean;
  /** With `recursive`, its own fields. It is absent where a type contains itself. */
  fields?: FieldSummary[];
}

export interface ExplainedField extends FieldSummary {
  description?: string;
  format?: string;
  default?: Json;
  enum?: Json[];
  rules: ExplainedRule[];
}

const MAX_LISTED_FIELDS = 30;

const getInnermostLayer = ({ layers }: FieldNode): Layer => layers.at(-1) as Layer;

/** An exact match precedes one that differs in case. */
function findChildField(field: FieldNode, name: string | undefined): FieldNode | undefined {
  const children = getChildFields(field);
  return (
    children.find((child) => child.name === name) ??
    children.find((child) => child.name.toLowerCase() === name?.toLowerCase())
  );
}

/** Returns true if `segment` is a key of the map `field`. `validate` prints the keys of a path, and kubectl omits them. */
function isMapKey(field: FieldNode, segment: string, nextSegment: string | undefined): boolean {
  const child = findChildField(field, segment);
  if (!child) return true;
  return (
    findChildField(field, nextSegment) !== undefined && (getMapDepth(child) > 0 || !findChildField(child, nextSegment))
  );
}

function createUnknownFieldError(parent: FieldNode, name: string, kind: string): SchemacatError {
  const names = getChildFields(parent).map((child) => child.name);
  const hint =
    names.length === 0
      ? `; its type is ${parent.type}`
      : suggestClosestName(name, names) || `; its fields are ${formatTruncatedList(names, MAX_LISTED_FIELDS)}`;
  return new SchemacatError(
    'usage',
    `${formatPath([kind, ...parent.segments])} has no field ${JSON.stringify(name)}${hint}`,
  );
}

/** Returns the field at `segments` and its parent. The search ends with a note in a value that allows any fields. */
export function findField(
  root: FieldNode,
  segments: string[],
  kind: string,
): { field: FieldNode; parent?: FieldNode; notes: string[] } {
  let [field, mapDepth] = [root, 0];
  let parent: FieldNode | undefined;
  for (const [index, segment] of segments.entries()) {
    if (mapDepth > 0 && isMapKey(field, segment, segments[index + 1])) {
      mapDepth--;
      continue;
    }
    const child = findChildField(field, segment);
    if (!child) {
      const isNearMatch =
        suggestClosestName(
          segment,
          getChildFields(field).map(({ name }) => name),
        ) !== '';
      if (isNearMatch || !getUndeclaredFieldShape(getInnermostLayer(field).shape))
        throw createUnknownFieldError(field, segment, kind);
      const note = `${formatPath([kind, ...field.segments])} does not declare ${JSON.stringify(segment)}, and allows undeclared fields`;
      return { field, parent, notes: [note] };
    }
    [parent, field, mapDepth] = [field, child, getMapDepth(child)];
  }
  return { field, parent, notes: [] };
}

const explainRule = ({ statement, expression, getStatus }: FieldRule): ExplainedRule => ({
  statement,
  expression,
  onUpdate: getStatus() === 'not-on-create' || undefined,
});

function explainLayerRules(layer: Layer, index: number, layers: Layer[]): ExplainedRule[] {
  const appliesTo =
    layers
      .slice(1, index + 1)
      .map(({ label }) => label)
      .reverse()
      .join(' of ') || undefined;
  // The enum and the default of the field itself are properties of `ExplainedField`.
  const members = appliesTo && intersectEnums(layer.conjuncts);
  const elementDefault = appliesTo && layer.shape.default;
  const statements = [
    ...(members ? [`must be one of ${members.map(formatYamlValue).join(', ')}`] : []),
    ...(elementDefault === undefined ? [] : [`defaults to ${formatYamlValue(elementDefault)} if it is null`]),
    ...listConstraints(layer).map(({ text, values }) => {
      const separator = values.some((value) => value.includes(', ')) ? '; ' : ', ';
      return values.length > 0 ? `${text}: ${values.join(separator)}` : text;
    }),
  ];
  return [...statements.map((statement) => ({ statement })), ...listRules(layer).map(explainRule)].map((rule) => ({
    ...rule,
    appliesTo,
  }));
}

const summarizeField = ({ name, type, requirement }: FieldNode): FieldSummary => ({
  name,
  type,
  required: requirement === 'required',
});

export function explainField(field: FieldNode): ExplainedField {
  const { shape, conjuncts } = field.layers[0] as Layer;
  return {
    ...summarizeField(field),
    description: field.description,
    format: shape.format,
    default: shape.default,
    enum: intersectEnums(conjuncts),
    rules: field.layers.flatMap(explainLayerRules),
  };
}

/** Returns the rules of `parent` that name its field `name`: unions, and CEL rules that select it from `self`. */
export function explainParentRules(parent: FieldNode, name: string): ExplainedRule[] {
  const selection = new RegExp(String.raw`\b(self|oldSelf)\.\??${RegExp.escape(name)}\b`);
  return listRules(getInnermostLayer(parent))
    .filter(({ members, expression = '' }) => members?.includes(name) || selection.test(expression))
    .map(explainRule);
}

/** Returns the tree of the fields below `root`. */
export function summarizeDescendants(root: FieldNode): FieldSummary[] {
  let fieldCount = 0;
  const ancestorShapes = new Set<Shape>();
  function summarizeChildren(field: FieldNode): FieldSummary[] | undefined {
    const { shape } = getInnermostLayer(field);
    if (ancestorShapes.has(shape)) return undefined;
    if (++fieldCount > LIMITS.explainedFields)
      throw new SchemacatError(
        'limit',
        `more fields than the limit of ${LIMITS.explainedFields} for --recursive; name a field`,
      );
    ancestorShapes.add(shape);
    const children = getChildFields(field).map((child) => ({
      ...summarizeField(child),
      fields: summarizeChildren(child),
    }));
    ancestorShapes.delete(shape);
    return children;
  }
  return summarizeChildren(root) ?? [];
}
