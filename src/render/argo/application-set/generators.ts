/** Runs a generator of any type, with its selector. The matrix and merge generators call back into it. */

import { awaitAllSettled } from '../../../core/collections.ts';
import { asObject, getField } from '../../../core/json.ts';
import { matchesSelector } from '../../../core/kubernetes/label-selector.ts';
import type { Path } from '../../../core/path.ts';
import { getValueByPath } from '../../../core/pointer.ts';
import { type LocatedValue, selectField, selectItems } from '../../../core/resource/origin.ts';
import { hasPlaceholder } from '../../../core/resource/placeholders.ts';
import { checkGeneratedCount, GenerationError } from '../../generation.ts';
import { generateFromClusters } from './clusters.ts';
import { joinParameters, mergeParameters } from './combinations.ts';
import type { Generator, GeneratorContext } from './context.ts';
import { generateFromGit } from './git.ts';
import { generateFromList } from './list.ts';
import { flattenValues, isOpenPath, type ParameterSet } from './parameters.ts';
import { isTemplated } from './renderer.ts';
import { createServiceGenerator } from './services.ts';

/** Runs a generator of a matrix or a merge, which must have exactly one type. */
function runChild(generator: LocatedValue, context: GeneratorContext): Promise<ParameterSet[]> {
  const [type, ...otherTypes] = listGeneratorTypes(generator);
  if (!type || otherTypes.length > 0)
    throw new GenerationError('it must have exactly one type of generator', generator);
  return runGenerator(generator, type, context);
}

/** Renders the second generator of a matrix with `parameters`, which the first one gave. */
function interpolateGenerator(
  generator: LocatedValue,
  parameters: ParameterSet,
  { renderer }: GeneratorContext,
): Promise<LocatedValue> {
  const shouldSkip = (field: LocatedValue, path: Path): boolean => {
    if (path[0] === 'selector') return true;
    // One of a generator's `values` may read that generator's own parameters, and is then left for it to render.
    const isOwnValue = path.at(-2) === 'values' && !path.includes('elements') && !path.includes('matchExpressions');
    if (!isOwnValue) return false;
    const { values } = parameters;
    return renderer
      .listReferences(field)
      .some((reference) => renderer.usesGoTemplate && getValueByPath(values, reference) === undefined);
  };
  return renderer.renderValue(generator, { ...parameters, isIncomplete: true }, shouldSkip);
}

const generateMatrix: Generator = async (settings, context) => {
  const [first, second, ...others] = selectItems(settings, 'generators');
  if (!first || !second || others.length > 0)
    throw new GenerationError('a matrix must have exactly two generators', selectField(settings, 'generators'));
  const pending = await runChild(first, context);
  let constantSets: Promise<ParameterSet[]> | undefined;
  const runSecond = async (parameters: ParameterSet): Promise<ParameterSet[]> => {
    if (isTemplated(second.value)) return runChild(await interpolateGenerator(second, parameters, context), context);
    constantSets ??= runChild(second, context);
    return constantSets;
  };
  const joined: ParameterSet[] = [];
  // A batch shares its runs of helm. The batches start small, so that a matrix over the limit is refused early.
  for (let batchSize = 16; pending.length > 0; batchSize *= 4) {
    const runs = pending.splice(0, batchSize).map(async (outer) => ({ outer, sets: await runSecond(outer) }));
    for (const { outer, sets } of await awaitAllSettled(runs)) {
      checkGeneratedCount(joined.length + sets.length, settings);
      for (const inner of sets) joined.push(joinParameters(outer, inner, settings, context.renderer.usesGoTemplate));
    }
  }
  return joined;
};

const generateMerge: Generator = async (settings, context) => {
  const generators = selectItems(settings, 'generators');
  if (generators.length < 2)
    throw new GenerationError('a merge must have at least two generators', selectField(settings, 'generators'));
  const layers = await awaitAllSettled(generators.map(async (generator) => runChild(generator, context)));
  return mergeParameters(layers, selectField(settings, 'mergeKeys'), context.renderer.usesGoTemplate);
};

const GENERATORS = {
  list: generateFromList,
  clusters: generateFromClusters,
  git: generateFromGit,
  matrix: generateMatrix,
  merge: generateMerge,
  pullRequest: createServiceGenerator(
    'pullRequest',
    `number title branch branch_slug target_branch target_branch_slug head_sha head_short_sha head_short_sha_7 author
    labels`,
  ),
  scmProvider: createServiceGenerator(
    'scmProvider',
    'organization repository repository_id url branch sha short_sha short_sha_7 labels branchNormalized',
  ),
  clusterDecisionResource: createServiceGenerator('clusterDecisionResource'),
  plugin: createServiceGenerator('plugin'),
  oci: createServiceGenerator('oci'),
} satisfies Record<string, Generator>;

type GeneratorType = keyof typeof GENERATORS;

export const listGeneratorTypes = ({ value }: LocatedValue): GeneratorType[] =>
  (Object.keys(GENERATORS) as GeneratorType[]).filter((type) => getField(value, type) !== undefined);

export async function runGenerator(
  generator: LocatedValue,
  type: GeneratorType,
  context: GeneratorContext,
): Promise<ParameterSet[]> {
  const sets = await GENERATORS[type](selectField(generator, type), context);
  checkGeneratedCount(sets.length, generator);
  const { selector } = asObject(generator.value);
  if (!selector) return sets;
  return sets.filter((parameters) => {
    const labels = flattenValues(parameters.values);
    const isUnknown = (key: string): boolean =>
      key in labels ? hasPlaceholder(labels[key]) : isOpenPath(parameters, key.split('.'));
    return matchesSelector(selector, labels, isUnknown);
  });
}
