/** Finds fields by path, as `validate` prints it, or by substrings of their path. */

import { type FieldNode, getChildFields, getMapDepth, splitFieldPath } from '../../../core/explain/fields.ts';

const MAX_VISITED = 60_000;
const MAX_KEY_SEGMENTS = 8;

/** Returns the fields at the path `segments` below `field`. The last segment is matched as a prefix. */
function findFieldsByPath(field: FieldNode, segments: string[], mapDepth = getMapDepth(field)): FieldNode[] {
  const [segment, ...rest] = segments;
  if (segment === undefined) return [field];
  const matchesSegment = ({ name }: FieldNode): boolean =>
    rest.length > 0 ? name.toLowerCase() === segment : name.toLowerCase().startsWith(segment);
  const children = getChildFields(field).filter(matchesSegment);
  // Within a map, a segment that names no field of the values is a map key.
  if (children.length === 0 && mapDepth > 0) return findFieldsByPath(field, rest, mapDepth - 1);
  return children.flatMap((child) => findFieldsByPath(child, rest));
}

/** Returns the deepest field that `segments` lead to. A map key may span several segments, if it has dots. */
export function findNearestField(field: FieldNode, segments: string[]): FieldNode {
  const children = getChildFields(field);
  const candidates = segments.slice(0, getMapDepth(field) > 0 ? MAX_KEY_SEGMENTS + 1 : 1).flatMap((segment, index) => {
    const child = children.find(({ name }) => name === segment);
    return child ? findNearestField(child, segments.slice(index + 1)) : [];
  });
  return candidates.sort((a, b) => b.segments.length - a.segments.length)[0] ?? field;
}

/**
 * Returns up to `limit` matches, breadth-first, without the descendants of a match. The search enters a recursive type
 * only once, but an explicit path is followed through any number of recursions.
 */
export function filterFields(root: FieldNode, query: string, limit: number): FieldNode[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean).map(splitFieldPath);
  const [path = []] = words.length === 1 ? words : [];
  const found = new Map<string, FieldNode>();
  const queue = getChildFields(root).map((field) => ({ field, above: [] as unknown[] }));
  for (const { field, above: ancestorShapes } of queue) {
    const text = field.segments.join('.').toLowerCase();
    const isMatch = words.every((segments) => text.includes(segments.join('.')));
    const matches = isMatch
      ? [field]
      : field.name.toLowerCase() === path[0]
        ? findFieldsByPath(field, path.slice(1))
        : [];
    for (const match of matches) found.set(match.path, found.get(match.path) ?? match);
    if (found.size >= limit) break;
    const shape = field.layers.at(-1)?.shape;
    if (isMatch || ancestorShapes.includes(shape) || queue.length >= MAX_VISITED) continue;
    for (const child of getChildFields(field)) queue.push({ field: child, above: [...ancestorShapes, shape] });
  }
  return [...found.values()].slice(0, limit);
}
