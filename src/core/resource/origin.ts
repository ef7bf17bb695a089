/** Records where a value was written. An origin is plain data: locate.ts turns it into a line only for a report. */

import { asObject, isObject, type Json, type JsonObject } from '../json.ts';
import type { Path } from '../path.ts';
import { getValueByPath } from '../pointer.ts';
import { SchemacatError } from '../problem.ts';
import { type Document, readDocuments } from '../yaml/documents.ts';
import { findObjects, isList } from '../yaml/objects.ts';

export interface SourceFile {
  /** The name that reports show. */
  name: string;
  text: string;
  /** For a downloaded file: the field in the repository that refers to it, which is what a person can edit. */
  referrer?: LocatedValue;
}

export interface LocatedValue<Value = Json> {
  value: Value;
  origin: Origin;
  /** The path of `value` within `origin`. */
  originPath: Path;
}

/** A strategic merge patch, whose `value` is an object, or a JSON patch, whose `value` is a list of operations. */
export interface Patch extends LocatedValue {
  target: JsonObject | undefined;
  targetField?: LocatedValue;
}

export interface DocumentOrigin {
  type: 'document';
  file: SourceFile;
  document: Document;
}

/** A YAML document inside the string `field`, such as an inline patch. */
export interface EmbeddedOrigin {
  type: 'embedded';
  field: LocatedValue;
  document: Document;
}

/** A value computed from `source`. Each of its fields is located at `source` itself. */
export interface DerivedOrigin {
  type: 'derived';
  source: LocatedValue;
}

/** A copy of `base` in which the field at each `path` was replaced by `source`. */
export interface EditedOrigin {
  type: 'edited';
  base: LocatedValue;
  /** With `isValueOnly`, the key of the field is still the one in `base`. */
  edits: { path: Path; source: LocatedValue; isValueOnly?: boolean }[];
}

/** An object in kustomize's output. */
export interface KustomizeOrigin {
  type: 'kustomize';
  object: JsonObject;
  /** The files, or rendered objects, among which its base is. Empty for a generated object. */
  bases: (SourceFile | LocatedValue<JsonObject>[])[];
  /** In the order of application. */
  patches: Patch[];
  /** Innermost first. */
  kustomizations: LocatedValue[];
  /** The YAML files that a generator may have copied into it. */
  generatorFiles: SourceFile[];
}

/** A document in the output of a chart's template. */
export interface TemplateOrigin {
  type: 'template';
  output: Json;
  /** Such as `web/templates/service.yaml`. */
  templateName: string;
  /** Absent for a template of a packaged subchart. */
  template?: SourceFile;
  /** The path of its `.Values` in the values of the release. It is empty except in a subchart. */
  valuesPath: string[];
  /** The chart's own values, in ascending order of precedence. */
  defaultValues: LocatedValue[];
  /** The values of the release, in ascending order of precedence. */
  values: LocatedValue[];
  /** The field that requests the release. */
  release: LocatedValue;
}

/** A document in the output of the template that is the string `field`. */
export interface InlineTemplateOrigin {
  type: 'inline-template';
  field: LocatedValue;
  output: Json;
}

export type Origin =
  | InlineTemplateOrigin
  | DocumentOrigin
  | EmbeddedOrigin
  | DerivedOrigin
  | EditedOrigin
  | KustomizeOrigin
  | TemplateOrigin;

/** Returns the field of `parent` at `path`. Its value is null if the field is absent. */
export function selectField({ value, origin, originPath }: LocatedValue, ...path: Path): LocatedValue {
  return { value: getValueByPath(value, path) ?? null, origin, originPath: [...originPath, ...path] };
}

/** Returns the items of the list at `path`, or none if there is no list. */
export function selectItems(parent: LocatedValue, ...path: Path): LocatedValue[] {
  const list = selectField(parent, ...path);
  return Array.isArray(list.value) ? list.value.map((_, index) => selectField(list, index)) : [];
}

export function deriveValue<Value>(value: Value, source: LocatedValue): LocatedValue<Value> {
  return { value, origin: { type: 'derived', source }, originPath: [] };
}

export function toLocatedDocument(file: SourceFile, document: Document): LocatedValue {
  return { value: document.value, origin: { type: 'document', file, document }, originPath: [] };
}

/** Returns a value that is located at line 1 of `file`, without parsing the file. */
export function selectFileStart(file: SourceFile): LocatedValue {
  return toLocatedDocument(file, { text: '', line: 1, value: null, hasDuplicateKeys: false });
}

const documentsByFile = new WeakMap<SourceFile, LocatedValue[]>();

/** Returns the documents of `file`, parsed once. Throws if it is not valid YAML. */
export function parseSourceFile(file: SourceFile): LocatedValue[] {
  return documentsByFile.getOrInsertComputed(file, () =>
    Array.from(readDocuments(file.text, file.name), (document) => toLocatedDocument(file, document)),
  );
}

/** Returns the documents in the string `field`. Throws if it is not valid YAML. */
export function parseEmbeddedYaml(field: LocatedValue): LocatedValue[] {
  try {
    return Array.from(readDocuments(String(field.value), 'inline YAML'), (document) => ({
      value: document.value,
      origin: { type: 'embedded', field, document },
      originPath: [],
    }));
  } catch (error) {
    if (!(error instanceof SchemacatError && error.location)) throw error;
    // The line is not one of a file, so the caller locates the error.
    throw new SchemacatError(error.code, `line ${error.location.line} of the inline YAML: ${error.reason}`);
  }
}

/** Returns the objects in `document`. Anything but a list counts as one object, so that a malformed one is reported. */
export function selectObjects({ value, origin, originPath }: LocatedValue): LocatedValue<JsonObject>[] {
  const isCollection = Array.isArray(value) || (isObject(value) && isList(value));
  const entries = isCollection ? [...findObjects(value)] : [{ object: asObject(value), path: [] }];
  return entries.map(({ object, path }) => ({ value: object, origin, originPath: [...originPath, ...path] }));
}

/** Returns the objects in `file`, or none if it does not parse. The caller that deploys the file reports that error. */
export function parseObjectsLeniently(file: SourceFile): LocatedValue<JsonObject>[] {
  try {
    return parseSourceFile(file).flatMap(selectObjects);
  } catch {
    return [];
  }
}
