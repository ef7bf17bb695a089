/** Proposes edits of a manifest that may resolve one finding. */

import type { FieldFinding } from '../../finding.ts';
import { asList, asObject, getOwnProperty, isObject, type Json } from '../../json.ts';
import type { Path } from '../../path.ts';
import { getValueByPath } from '../../pointer.ts';
import { ANY_SHAPE, getFieldShape, getItemShape, isMap, type Shape } from '../../shape/shape.ts';
import { createValue, isCollection, iterateScalars } from './values.ts';

/** The values to try, beyond the literals of the rule, for a scalar other than the one that a finding is about. */
const MAX_RELATED_VALUES = 2;

const getChildShape = (shape: Shape, step: Path[0]): Shape =>
  typeof step === 'number' ? getItemShape(shape) : (getFieldShape(shape, step) ?? ANY_SHAPE);

/** Returns a copy of `parent` with `value` at `path`, or without that field if it is undefined. Creates missing ancestors. */
export function setValue(
  shape: Shape,
  parent: Json | undefined,
  [step, ...rest]: Path,
  value: Json | undefined,
): Json | undefined {
  if (step === undefined) return value;
  const container = parent ?? createValue(shape);
  const childShape = getChildShape(shape, step);
  if (typeof step === 'number') {
    const item = setValue(childShape, asList(container)[step], rest, value);
    return asList(container).toSpliced(step, 1, ...(item === undefined ? [] : [item]));
  }
  const child = setValue(childShape, getOwnProperty(asObject(container), step), rest, value);
  return Object.fromEntries(
    Object.entries({ ...asObject(container), [step]: child }).filter(([, field]) => field !== undefined),
  ) as Json;
}

/** Returns the path of the longest prefix of `names` that are nested fields of `shape`. A list stands for its first item. */
function resolveNames(shape: Shape, names: string[]): Path {
  const [name = '', ...rest] = names;
  const field = (shape.items?.shape ?? shape).fields.get(name);
  return field ? [...(shape.items ? [0] : []), name, ...resolveNames(field.shape, rest)] : [];
}

/** Returns the fields that `text` names, and then the children and the siblings of the value at `path`. */
function listRelatedPaths(root: Shape, path: Path, text: string, literals: string[]): Path[] {
  // The first name of a selection may be a variable, such as `self`.
  const selections = (text.replaceAll('.?', '.').match(/[\w$]+(\.[\w$]+)*/g) ?? []).flatMap((selection) => [
    selection.split('.'),
    selection.split('.').slice(1),
  ]);
  const scopes = Array.from({ length: path.length + 1 }, (_, index) => path.slice(0, path.length - index)).map(
    (scope) => ({
      scope,
      shape: scope.reduce(getChildShape, root),
    }),
  );
  const named = scopes.flatMap(({ scope, shape }) =>
    selections
      .map((names) => resolveNames(shape, names))
      .filter((suffix) => suffix.length > 0)
      .map((suffix) => [...scope, ...suffix]),
  );
  const neighbors = scopes
    .slice(0, 2)
    .flatMap(({ scope, shape }) =>
      (isMap(shape) ? literals : [...shape.fields.keys()]).map((name) => [...scope, name]),
    );
  return [...named, ...neighbors];
}

export function* iterateEdits(
  root: Shape,
  manifest: Json,
  { path, message, source }: FieldFinding,
): Generator<Json | undefined> {
  // The message only orders the candidates. Validation decides whether an edit is kept.
  const text = `${source?.rule ?? ''} ${message}`;
  const literals = Array.from(
    (source?.rule ?? '').matchAll(/'([^']+)'|"([^"]+)"/g),
    ([, single, double]) => single ?? double ?? '',
  );
  for (const target of [path, ...listRelatedPaths(root, path, text, literals)]) {
    const shape = target.reduce(getChildShape, root);
    const current = getValueByPath(manifest, target);
    if (!isCollection(shape)) {
      const values = iterateScalars(shape, literals);
      for (const value of target === path ? values : values.take(literals.length + MAX_RELATED_VALUES))
        yield setValue(root, manifest, target, value);
    } else if (!isObject(current))
      yield setValue(root, manifest, target, current === undefined ? createValue(shape) : []);
    if (current !== undefined && target.length > 1) yield setValue(root, manifest, target, undefined);
  }
}
