/** Finds the line at which a person wrote a field, by following origins back to a file of the repository. */

import { type Path, startsWithPath } from '../path.ts';
import type { Document } from '../yaml/documents.ts';
import { type Position, Positions } from '../yaml/positions.ts';
import { findFieldOrigin, findGeneratorFile } from './kustomize-trace.ts';
import { type LocatedValue, type SourceFile, selectField, type TemplateOrigin } from './origin.ts';
import { findInTemplate, traceTemplateOutput } from './template-trace.ts';

export interface Location extends Position {
  file: string;
  /** The template that the value at this line went through, or the downloaded file that has the field. */
  via?: string;
}

/** A location, with the file that it is in. */
interface FileLocation extends Position {
  source: SourceFile;
  via?: string;
}

const positionsByDocument = new WeakMap<Document, Positions>();

export const getPositions = (document: Document): Positions =>
  positionsByDocument.getOrInsertComputed(document, () => new Positions(document));

/** Only in a literal block are the lines of an embedded document also lines of the file. */
function locateInString(field: LocatedValue, inner: Position): FileLocation {
  const file = findGeneratorFile(field);
  if (file && !file.referrer) return { source: file, ...inner };
  const outer = locateInFile(field);
  const [keyLine = '', firstLine = ''] = outer.source.text.split('\n', outer.line + 1).slice(outer.line - 1);
  if (outer.via || !/\|[-+\d]*\s*(#.*)?\s*$/.test(keyLine)) return outer;
  return { ...outer, line: outer.line + inner.line, column: Math.max(firstLine.search(/\S/), 0) + inner.column };
}

function locateTemplateOutput(origin: TemplateOrigin, path: Path, isKey: boolean): FileLocation {
  const { template, templateName, release } = origin;
  const localTemplate = template?.referrer ? undefined : template;
  const { position, valuesField } = traceTemplateOutput(origin, path, isKey);
  if (!valuesField && localTemplate) return { source: localTemplate, ...position };
  return { ...locateInFile(valuesField ?? release), via: localTemplate?.name ?? templateName };
}

function locateInFile({ origin, originPath: path }: LocatedValue, hint?: string, isKey = false): FileLocation {
  switch (origin.type) {
    case 'document': {
      const { file, document } = origin;
      if (file.referrer) return { ...locateInFile(file.referrer), via: file.name };
      return { source: file, ...getPositions(document).getPosition(path) };
    }
    case 'embedded':
      return locateInString(origin.field, getPositions(origin.document).getPosition(path));
    case 'inline-template':
      return locateInString(origin.field, findInTemplate(String(origin.field.value), origin.output, path));
    case 'derived':
      return locateInFile(origin.source);
    case 'edited': {
      const edit = origin.edits.findLast(
        (candidate) =>
          startsWithPath(path, candidate.path) &&
          !(isKey && candidate.isValueOnly && path.length === candidate.path.length),
      );
      return locateInFile(selectField(edit?.source ?? origin.base, ...path.slice(edit?.path.length ?? 0)), hint, isKey);
    }
    case 'kustomize':
      return locateInFile(findFieldOrigin(origin, path, hint), hint, isKey);
    case 'template':
      return locateTemplateOutput(origin, path, isKey);
  }
}

/**
 * Returns the location of `field`, or of its nearest ancestor if it is absent. `hint` is a text, such as the message of
 * a rule on a whole object, that may name the child field at fault. With `isKey`, its name is at fault.
 */
export function locateField(field: LocatedValue, hint?: string, isKey = false): Location {
  const { source, line, column, via } = locateInFile(field, hint, isKey);
  return { file: source.name, line, column, ...(via && { via }) };
}
