/** JSON Pointer (RFC 6901) and `$ref` resolution. */

import { getOwnProperty, isObject, type Json, type JsonObject } from './json.ts';
import { LIMITS } from './limits.ts';
import { SchemacatError } from './problem.ts';

/** `/a~1b/0` gives `['a/b', '0']`. */
export function parsePointer(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((segment) => segment.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** Returns the value at `path` in `root`, or `undefined` if there is none. */
export function getValueByPath(root: Json | undefined, path: readonly (string | number)[]): Json | undefined {
  return path.reduce<Json | undefined>(
    (node, segment) =>
      typeof node === 'object' && node !== null ? getOwnProperty(node as JsonObject, String(segment)) : undefined,
    root,
  );
}

/** Resolves a same-document `reference` such as `#/definitions/spec`. Returns `undefined` for any other. */
export function resolveLocalRef(root: Json, reference: string): Json | undefined {
  return /^#(\/|$)/.test(reference) ? getValueByPath(root, parsePointer(reference.slice(1))) : undefined;
}

export function checkReferenceChain(length: number): void {
  if (length > LIMITS.schemaDepth) {
    const message = `$refs form a cycle, or exceed the depth limit of ${LIMITS.schemaDepth} levels`;
    throw new SchemacatError('limit', message);
  }
}

/** Resolves `$ref`s from `start` until a node has none. `resolveRef` receives each `$ref` and the target that has it. */
export function resolveRefChain<Target extends { node: Json | undefined }>(
  start: Target,
  resolveRef: (reference: string, referrer: Target) => Target,
): Target {
  let target = start;
  for (let length = 0; isObject(target.node) && typeof target.node.$ref === 'string'; length++) {
    checkReferenceChain(length);
    target = resolveRef(target.node.$ref, target);
  }
  return target;
}
