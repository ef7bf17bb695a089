/** The identity renderer: reads the resources of a file that is applied as it is written. */

import { asObject } from '../json.ts';
import { formatPath } from '../path.ts';
import { getPositions } from '../resource/locate.ts';
import type { SourceFile } from '../resource/origin.ts';
import { findPlaceholderPaths, hasPlaceholder } from '../resource/placeholders.ts';
import { type DuplicateKey, markPartial, type Resource } from '../resource/resource.ts';
import { type Document, readDocuments } from '../yaml/documents.ts';
import type { ObjectAtPath } from '../yaml/objects.ts';
import { rejectStringDocument } from '../yaml/placeholder-files.ts';
import { findManifests, isKnownNonManifest } from './find.ts';

/** Returns the duplicate keys of each of `manifests`. A key outside all of them, as in a map of names, goes to the first. */
export function groupDuplicateKeys(document: Document, manifests: Pick<ObjectAtPath, 'path'>[]): DuplicateKey[][] {
  const groups = manifests.map((): DuplicateKey[] => []);
  const indexByPath = new Map(manifests.map(({ path }, index) => [formatPath(path), index]));
  for (const { path, at: repeated, first } of getPositions(document).findDuplicateKeys()) {
    const depth = path.findIndex((_, length) => indexByPath.has(formatPath(path.slice(0, length))));
    const index = indexByPath.get(formatPath(path.slice(0, Math.max(depth, 0)))) ?? 0;
    groups[index]?.push({ path: path.slice(Math.max(depth, 0)), positions: { repeated, first } });
  }
  return groups;
}

/** Marks `resource` as partial if it contains a placeholder. */
export function markPlaceholders(resource: Resource): Resource {
  const [path, ...otherPaths] = findPlaceholderPaths(resource.value);
  if (!path) return resource;
  const others = otherPaths.length > 0 ? ` and ${otherPaths.length} more` : '';
  const message = `the value of ${formatPath(path)}${others} is known only at deployment`;
  return markPartial(resource, [{ scope: 'placeholders', message }]);
}

/**
 * Yields the manifests of `file` one document at a time, so that a large stream needs little memory. Throws a
 * `SchemacatError` at the first document that does not parse. Returns true if the file has a manifest, an empty list or
 * a configuration of kustomize or Helm.
 */
export function* readResources(file: SourceFile, filePath: string, strict: boolean): Generator<Resource, boolean> {
  const canHavePlaceholders = hasPlaceholder(file.text);
  function* createResources(document: Document, manifests: ObjectAtPath[]): Generator<Resource> {
    const origin = { type: 'document', file, document } as const;
    const duplicateKeys = document.hasDuplicateKeys ? groupDuplicateKeys(document, manifests) : undefined;
    for (const [index, { object, path }] of manifests.entries()) {
      const resource = {
        value: object,
        origin,
        originPath: path,
        file: file.name,
        filePath,
        duplicateKeys: duplicateKeys?.[index],
      };
      yield canHavePlaceholders ? markPlaceholders(resource) : resource;
    }
  }

  let hasManifests = false;
  let isRecognized = false;
  // kubectl rejects any other document in a file of manifests. Usually a misplaced `---` has cut it from one.
  const otherDocuments: Document[] = [];
  for (const document of readDocuments(file.text, file.name, { findDuplicateKeys: strict })) {
    rejectStringDocument(document, file.name);
    const manifests = findManifests(document);
    if (manifests.length > 0) hasManifests = true;
    else if (isKnownNonManifest(document, file.name)) isRecognized = true;
    else otherDocuments.push(document);
    for (const other of hasManifests ? otherDocuments.splice(0) : [])
      yield* createResources(other, [{ object: asObject(other.value), path: [] }]);
    yield* createResources(document, manifests);
  }
  return hasManifests || isRecognized;
}
