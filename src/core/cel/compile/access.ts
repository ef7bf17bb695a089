/** Compiles field selection, indexing, `has`, `size`, `type` and casts. Unsupported operands yield undefined. */

import { countBetween } from '../../condition/count.ts';
import { hasMaxSize, hasMinSize, type JsonType } from '../../condition/keywords.ts';
import { and, type Condition, member, not, UNKNOWN, UNKNOWN_IN_EDGE_CASE } from '../../condition/logic.ts';
import { hasKeyCount, isType, translateFieldCondition, translateItemCondition } from '../../shape/observed.ts';
import { canHaveType, getFieldShape, getItemShape, hasOnlyType, isMap, type Shape } from '../../shape/shape.ts';
import { unescapeFieldName } from '../syntax.ts';
import { asText, countSegments, getTextSize, isDecoded } from './strings.ts';
import {
  ANY_VALUE,
  type Atom,
  type Count,
  createCount,
  createTotalBoolean,
  createValue,
  mergeCases,
  NONE,
  restrictValue,
  type Subject,
  type SymbolicValue,
} from './value.ts';

/** `list[n]` needs a subschema for each preceding item, so higher indexes are not compiled. */
const MAX_INDEX = 16;

/** Returns the manifest key that `parent.name` selects, or undefined if the shape of `parent` has no such key. */
function resolveFieldKey(parent: Subject, name: string): string | undefined {
  if (isMap(parent.shape)) return name;
  const key = unescapeFieldName(name);
  return hasOnlyType(parent.shape, 'object') && parent.shape.fields.has(key) ? key : undefined;
}

/** Selects the field or item `key` of `parent`. `atChild` lifts a condition on the child to one on the parent. */
function selectChild(
  parent: Subject,
  key: string,
  shape: Shape,
  optional: boolean,
  atChild: (condition: Condition) => Condition,
): SymbolicValue {
  const test = (condition: Condition): Condition => parent.test(atChild(condition));
  const child = createValue({ kind: 'subject', shape, path: `${parent.path}\n${key}`, optional, test }, test(true));
  return optional ? mergeCases([child, restrictValue(not(test(true)), NONE)]) : child;
}

export function selectField(atom: Atom, name: string, optional: boolean): SymbolicValue | undefined {
  if (atom.kind === 'none') return NONE;
  if (atom.kind !== 'subject') return undefined;
  const key = resolveFieldKey(atom, name);
  const shape = key === undefined ? undefined : getFieldShape(atom.shape, key);
  if (key === undefined || !shape) return undefined;
  // In CEL, a null object field is absent, whereas a null map value is present.
  const fallbacks = { absent: false, null: isMap(atom.shape) && UNKNOWN_IN_EDGE_CASE };
  return selectChild(atom, key, shape, optional || atom.optional, (condition) =>
    translateFieldCondition(atom.shape, key, condition, fallbacks),
  );
}

export function compileHas(atom: Atom, name: string): SymbolicValue | undefined {
  if (atom.kind === 'none') return createTotalBoolean(false);
  const key = atom.kind === 'subject' ? resolveFieldKey(atom, name) : undefined;
  if (atom.kind !== 'subject' || key === undefined) return undefined;
  return createTotalBoolean(
    atom.test(translateFieldCondition(atom.shape, key, true, { absent: false, null: isMap(atom.shape) })),
  );
}

export function compileIndex(atom: Atom, key: Atom, optional: boolean): SymbolicValue | undefined {
  if (atom.kind === 'none') return NONE;
  if (key.kind !== 'constant') return undefined;
  const { value } = key;
  if (typeof value === 'string' && atom.kind === 'subject' && isMap(atom.shape))
    return selectField(atom, value, optional);
  if (typeof value !== 'number' || !Number.isInteger(value) || value < 0 || value > MAX_INDEX) return undefined;
  if (atom.kind === 'segments' && !optional && value < atom.limit) {
    const { subject, separator, limit } = atom;
    const segment = { separator, index: value, last: value === limit - 1 };
    return createValue({ kind: 'text', subject, segment }, countSegments(atom).between(value + 1, Infinity));
  }
  if (atom.kind !== 'subject' || !hasOnlyType(atom.shape, 'array')) return undefined;
  const atChild = (condition: Condition): Condition =>
    member(value, translateItemCondition(atom.shape, condition, UNKNOWN_IN_EDGE_CASE), false);
  return selectChild(atom, String(value), getItemShape(atom.shape), optional || atom.optional, atChild);
}

/** Returns the number of `terms` that hold. */
export function countConditions(terms: Condition[]): Count {
  return { kind: 'count', terms, between: (min, max) => countBetween(terms, min, max) };
}

export function compileSize(atom: Atom): SymbolicValue | undefined {
  const count = (between: Count['between']): SymbolicValue => createValue({ kind: 'count', between });
  if (atom.kind === 'constant' && typeof atom.value === 'string')
    return createValue({ kind: 'constant', value: [...atom.value].length });
  if (atom.kind === 'list') return createValue({ kind: 'constant', value: atom.items.length });
  if (atom.kind === 'mapped') return compileSize(atom.list);
  if (atom.kind === 'filtered') return createValue(atom.size);
  if (atom.kind === 'segments') return createValue(countSegments(atom));
  if (atom.kind === 'opaque')
    return createValue(createCount((count) => and(not(atom.isEmpty), count === 1 || UNKNOWN)));
  if (atom.kind === 'subject' && isMap(atom.shape))
    return count((min, max) => atom.test(hasKeyCount(atom.shape, min, max)));
  if (atom.kind === 'subject' && hasOnlyType(atom.shape, 'array')) {
    return count((min, max) => atom.test(and(hasMinSize('array', min), hasMaxSize('array', max))));
  }
  const text = asText(atom);
  return text && restrictValue(text.when, createValue(getTextSize(text.atom)));
}

const TYPE_NAMES: [JsonType, string][] = [
  ['array', 'list'],
  ['boolean', 'bool'],
  ['integer', 'int'],
  ['string', 'string'],
];

export function isTypeName(name: string): boolean {
  return TYPE_NAMES.some(([, celName]) => celName === name) || ['double', 'uint', 'bytes', 'map'].includes(name);
}

export function compileType(atom: Atom): SymbolicValue | undefined {
  if (atom.kind !== 'subject') return undefined;
  const { shape } = atom;
  if (isDecoded(shape) || canHaveType(shape, 'object') || shape.types?.includes('number')) return undefined;
  return mergeCases(
    TYPE_NAMES.map(([type, name]) => createValue({ kind: 'type', name }, atom.test(isType(shape, type)))),
  );
}

/** Compiles `int(x)` and `string(x)` for the case that `x` already has the target type. */
export function compileCast(name: string, atom: Atom): SymbolicValue | undefined {
  const type = TYPE_NAMES.find(([, celName]) => celName === name)?.[0];
  if (!type || atom.kind !== 'subject' || !atom.shape.types || isDecoded(atom.shape)) return undefined;
  if (atom.shape.types.includes('number')) return undefined;
  const unchanged = atom.test(isType(atom.shape, type));
  return hasOnlyType(atom.shape, type)
    ? createValue(atom)
    : mergeCases([createValue(atom, unchanged), restrictValue(not(unchanged), ANY_VALUE)]);
}
