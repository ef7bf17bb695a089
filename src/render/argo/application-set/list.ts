import { asObject, isObject, type JsonObject } from '../../../core/json.ts';
import { type LocatedValue, parseEmbeddedYaml, selectField, selectItems } from '../../../core/resource/origin.ts';
import { hasPlaceholder } from '../../../core/resource/placeholders.ts';
import { GenerationError, parseTemplateOutput } from '../../generation.ts';
import type { Generator } from './context.ts';
import { createParameterSet, type ParameterSet } from './parameters.ts';

/** Without `goTemplate`, an element has only strings, and a map of strings under `values`. */
function flattenElement(element: LocatedValue): JsonObject {
  const paths = Object.entries(asObject(element.value)).flatMap(([key, value]) =>
    key === 'values' && isObject(value) ? Object.keys(value).map((name) => [key, name]) : [[key]],
  );
  return Object.fromEntries(
    paths.map((path) => {
      const field = selectField(element, ...path);
      if (typeof field.value === 'string' && String(path) !== 'values') return [path.join('.'), field.value];
      const expected = String(path) === 'values' ? 'a map of strings' : 'a string';
      throw new GenerationError(`it must be ${expected} unless goTemplate is true`, field);
    }),
  );
}

function toParameterSet(element: LocatedValue, index: number, isFlattened: boolean): ParameterSet {
  if (!isObject(element.value)) throw new GenerationError('an element must be a mapping', element);
  const values = isFlattened ? flattenElement(element) : element.value;
  return createParameterSet(values, `element ${index} of the list`, { sources: [element] });
}

function parseElementsYaml(field: LocatedValue): ParameterSet[] {
  const [elements = []] = parseTemplateOutput(String(field.value ?? ''), field, '');
  // An earlier generator of a matrix provides the text, and is a sample.
  if (hasPlaceholder(elements)) return [createParameterSet({}, 'any element', { openPaths: [[]], isSample: true })];
  if (!Array.isArray(elements)) throw new GenerationError('it must be a list of mappings', field);
  const items =
    elements.length > 0
      ? parseEmbeddedYaml(field)
          .slice(0, 1)
          .flatMap((list) => selectItems(list))
      : [];
  return items.map((element, index) => toParameterSet(element, index, false));
}

export const generateFromList: Generator = async (settings, { renderer }) => [
  ...selectItems(settings, 'elements').map((element, index) =>
    toParameterSet(element, index, !renderer.usesGoTemplate),
  ),
  ...parseElementsYaml(selectField(settings, 'elementsYaml')),
];
