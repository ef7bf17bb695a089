import { asObject, isZero } from '../../../core/json.ts';
import { type LocatedValue, selectField } from '../../../core/resource/origin.ts';
import type { GeneratorContext } from './context.ts';
import { flattenValues, type ParameterSet } from './parameters.ts';

/** Returns `parameters` with the `values` of a generator, which are templates of those parameters. */
export async function addValues(
  parameters: ParameterSet,
  settings: LocatedValue,
  { renderer }: GeneratorContext,
): Promise<ParameterSet> {
  const field = selectField(settings, 'values');
  if (isZero(field.value)) return parameters;
  const added = { values: asObject((await renderer.renderValue(field, parameters)).value) };
  return {
    ...parameters,
    values: { ...parameters.values, ...(renderer.usesGoTemplate ? added : flattenValues(added)) },
    sources: [{ ...settings, value: added }, ...parameters.sources],
  };
}
