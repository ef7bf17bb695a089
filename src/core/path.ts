/** The keys and indexes that lead to a value. */
export type Path = readonly (string | number)[];

/** A path as a linked list, which a traversal extends in constant time. The root is `undefined`. */
export interface LinkedPath {
  parent: LinkedPath | undefined;
  step: string | number;
}

export function flattenLinkedPath(linkedPath: LinkedPath | undefined): Path {
  const segments: (string | number)[] = [];
  for (let node = linkedPath; node; node = node.parent) segments.push(node.step);
  return segments.reverse();
}

/** Formats `path` as in `spec.ports[0].name` or `metadata.labels["a/b"]`. */
export function formatPath(path: Path): string {
  const formatSegment = (segment: string | number): string =>
    typeof segment === 'string' && /^[\w$-]+$/.test(segment) ? `.${segment}` : `[${JSON.stringify(segment)}]`;
  return path.map(formatSegment).join('').replace(/^\./, '');
}

/** Counts the leading segments that the file paths `a` and `b` share. */
export function countCommonSegments(a: string, b: string): number {
  const [left, right] = [a.split(/[\\/]/), b.split(/[\\/]/)];
  const firstDifference = left.findIndex((segment, index) => segment !== right[index]);
  return firstDifference < 0 ? left.length : firstDifference;
}

export const startsWithPath = (path: Path, prefix: Path): boolean =>
  prefix.every((step, index) => step === path[index]);
