/** Applies `helm.parameters` and `helm.fileParameters`, which Argo CD passes to helm as `--set` flags. */

import { asList, asObject, getField, type Json } from '../../core/json.ts';
import { getValueByPath } from '../../core/pointer.ts';
import { deriveValue, type LocatedValue, selectField, selectItems } from '../../core/resource/origin.ts';
import { RenderError } from '../errors.ts';
import { type Assignment, applyAssignment, parseAssignments } from '../helm/set-values.ts';
import { mergeValues, setValue, type ValuesLayer } from '../helm/values.ts';
import { type ChartContext, resolveChartFile } from './value-files.ts';

export interface Parameters {
  /** One for each parameter, to follow the other layers. */
  layers: ValuesLayer[];
  /** helm reads a number in a values file as a float, so an integer is also set by a flag. */
  flags: string[];
}

/** A comma is literal, except in a list such as `{a,b}`. */
const escapeCommas = (text: string): string => (/^\{.*\}$/s.test(text) ? text : text.replace(/(?<!\\),/g, '\\,'));

const isStringParameter = ({ value }: LocatedValue): boolean => getField(value, 'forceString') === true;

function parseParameter(parameter: LocatedValue, text: string): Assignment[] {
  const assignments = parseAssignments(text, isStringParameter(parameter));
  if (assignments) return assignments;
  throw new RenderError('invalid', 'the parameter does not have the syntax of helm --set', { field: parameter });
}

/** `values` are the layers that precede the parameters. */
export async function applyParameters(values: ValuesLayer[], context: ChartContext): Promise<Parameters> {
  const { source, substitute, application } = context;
  const result: Parameters = { layers: [], flags: [] };
  let merged = mergeValues(values);
  function addLayer(assignment: Assignment, field: LocatedValue, filePath?: string): void {
    const assigned = applyAssignment(merged, assignment);
    if (!assigned)
      throw new RenderError('invalid', `${assignment.key} leads through a value of another type`, { field });
    merged = asObject(assigned);
    // A layer replaces a list, so it needs all the items.
    const listDepth = assignment.path.findIndex((step) => typeof step === 'number');
    const path = listDepth < 0 ? assignment.path : assignment.path.slice(0, listDepth);
    result.layers.push({ ...deriveValue(setValue({}, path, getValueByPath(merged, path) ?? null), field), filePath });
  }
  const isSecret = (text: string): boolean =>
    (application.secrets ?? []).some((secret) => secret !== '' && text.includes(secret));
  const isPartOfSecret = (value: Json): boolean =>
    asList(value).some((item) => application.secrets?.some((secret) => secret.includes(String(item))));

  // Of two parameters with one name, the last counts. helm applies `--set-string` after `--set`.
  const getKey = (parameter: LocatedValue): string =>
    `${isStringParameter(parameter)} ${getField(parameter.value, 'name')}`;
  const parameters = [
    ...new Map(selectItems(source, 'helm', 'parameters').map((item) => [getKey(item), item])).values(),
  ];
  const flagsByKey = new Map<string, string>();
  for (const parameter of parameters.sort((left, right) => +isStringParameter(left) - +isStringParameter(right))) {
    const field = selectField(parameter, 'value');
    const text = `${getField(parameter.value, 'name')}=${escapeCommas(substitute(String(field.value ?? '')))}`;
    for (const assignment of parseParameter(parameter, text)) {
      const { key, value } = assignment;
      addLayer(assignment, field);
      const hasInteger = asList(value).some((item) => typeof item === 'number');
      if (hasInteger && !isSecret(text) && !isPartOfSecret(value)) flagsByKey.set(key, `--set=${text}`);
      else flagsByKey.delete(key);
    }
  }
  for (const parameter of selectItems(source, 'helm', 'fileParameters')) {
    const field = selectField(parameter, 'path');
    const { directory, path } = await resolveChartFile(field, context);
    for (const assignment of parseParameter(parameter, `${getField(parameter.value, 'name')}=`)) {
      addLayer({ ...assignment, value: directory.readFile(path).text }, field, path);
      flagsByKey.delete(assignment.key);
    }
  }
  return { ...result, flags: [...flagsByKey.values()] };
}
