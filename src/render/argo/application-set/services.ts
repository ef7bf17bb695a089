/** The generators whose parameters come from a service. Each gives one sample, whose values are placeholders. */

import { createFailure } from '../../errors.ts';
import { createUnknownValue } from '../../generation.ts';
import type { Generator } from './context.ts';
import { createParameterSet } from './parameters.ts';
import { addValues } from './values.ts';

/** Without `names`, the service chooses the names of the parameters too. */
export function createServiceGenerator(type: string, names?: string): Generator {
  return async (settings, context) => {
    const message = `the parameters of the ${type} generator come from a service, so what depends on them is not checked`;
    const remedy =
      'pass the output of `argocd appset generate -o yaml` to `schemacat validate`, as a file of the repository';
    context.result.failures.push(createFailure('generator', message, settings, remedy));
    const values = Object.fromEntries(names?.split(/\s+/).map((name) => [name, createUnknownValue(name)]) ?? []);
    const sample = createParameterSet(values, `any result of ${type}`, {
      openPaths: names ? [] : [[]],
      isSample: true,
    });
    return [await addValues(sample, settings, context)];
  };
}
