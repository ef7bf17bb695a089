/** Expands an ApplicationSet to Applications, as Argo CD's ApplicationSet controller does. */

import { awaitAllSettled } from '../../../core/collections.ts';
import { asList, getField, getString } from '../../../core/json.ts';
import { type LocatedValue, selectField, selectItems } from '../../../core/resource/origin.ts';
import { hasPlaceholder } from '../../../core/resource/placeholders.ts';
import type { Resource } from '../../../core/resource/resource.ts';
import type { ExpansionContext } from '../../expander.ts';
import { captureGenerationError, checkGeneratedCount, GenerationError, toTemplateFinding } from '../../generation.ts';
import { createRenderResult, mergeRenderResults, type RenderResult } from '../../result.ts';
import { buildApplication, mergeLocated } from './application.ts';
import type { GeneratorContext } from './context.ts';
import { listGeneratorTypes, runGenerator } from './generators.ts';
import { describeParameters, type ParameterSet } from './parameters.ts';
import { ParameterRenderer } from './renderer.ts';

interface Instance {
  template: LocatedValue;
  parameters: ParameterSet;
}

interface GeneratedApplication extends Instance {
  application: Resource;
}

async function listInstances(spec: LocatedValue, context: GeneratorContext): Promise<Instance[]> {
  const instances: Instance[] = [];
  for (const generator of selectItems(spec, 'generators')) {
    for (const type of listGeneratorTypes(generator)) {
      const template = mergeLocated(
        selectField(spec, 'template'),
        selectField(generator, type, 'template'),
        'template',
      );
      const ownContext = { ...context };
      let sets = await runGenerator(generator, type, ownContext);
      // A generator that selects none of the known clusters is presumably meant for others.
      if (sets.length === 0 && ownContext.hasUnmatchedSelector)
        sets = await runGenerator(generator, type, { ...context, assumesOtherClusters: true });
      for (const parameters of sets) instances.push({ template, parameters });
      checkGeneratedCount(instances.length, generator);
    }
  }
  return instances;
}

/** The controller creates no Application whose name is empty or repeated, and still creates the others. */
function checkNames(generated: GeneratedApplication[], owner: Resource): Partial<RenderResult> {
  const result = createRenderResult();
  const groups = Map.groupBy(generated, ({ application }) => getString(application.value, 'metadata.name') ?? '');
  for (const [name, group] of groups) {
    const [first, second] = group as [GeneratedApplication, GeneratedApplication?];
    if (name && (!second || hasPlaceholder(name))) {
      for (const { application } of group) result.resources.push(application);
      continue;
    }
    const subjects = group.slice(0, 2).map(({ parameters }) => describeParameters(parameters));
    const message = name
      ? `the Application ${name} is generated${subjects.join(', and again')}; its name must be unique`
      : `the Application${subjects[0]} has no name`;
    const field = selectField((second ?? first).application, 'metadata', 'name');
    result.findings.push(toTemplateFinding(new GenerationError(message, field), owner));
  }
  return result;
}

/** Returns true if some source of `application` has a known location. The others would only repeat the cause. */
function hasKnownSource({ value }: Resource): boolean {
  return asList(getField(value, 'spec.sources') ?? getField(value, 'spec.source')).some((source) => {
    const [path, chart] = [getString(source, 'path'), getString(source, 'chart')];
    return (path ?? chart) !== undefined && !hasPlaceholder(path ?? chart);
  });
}

async function generateApplications(
  result: RenderResult,
  applicationSet: Resource,
  expansion: ExpansionContext,
): Promise<Partial<RenderResult>> {
  const spec = selectField(applicationSet, 'spec');
  const renderer = new ParameterRenderer(spec, expansion);
  const context: GeneratorContext = { applicationSet, expansion, renderer, result, patterns: new Map() };
  const generated = await awaitAllSettled(
    (await listInstances(spec, context)).map(async (instance) => ({
      ...instance,
      application: await buildApplication(instance.template, instance.parameters, context),
    })),
  );
  const unmatchedPatterns = [...context.patterns.values()]
    .filter(({ hasMatch }) => !hasMatch)
    .map(({ field }) => new GenerationError(`${field.value} matches nothing, so it generates no Application`, field));
  const { certain = [], sample = [] } = Object.groupBy(generated, ({ parameters }) =>
    parameters.isSample ? 'sample' : 'certain',
  );
  return {
    ...checkNames(certain, applicationSet),
    samples: sample
      .filter(({ application }) => hasKnownSource(application))
      .map(({ application, parameters }) => ({ deployer: application, isSpeculative: parameters.isSpeculative })),
    warnings: [...unmatchedPatterns, ...renderer.warnings.values()].map((warning) =>
      toTemplateFinding(warning, applicationSet),
    ),
  };
}

export async function expandApplicationSet(
  applicationSet: Resource,
  expansion: ExpansionContext,
): Promise<RenderResult> {
  const result = createRenderResult();
  const generated = await captureGenerationError(applicationSet, () =>
    generateApplications(result, applicationSet, expansion),
  );
  // Several generators of a set, and each run of one in a matrix, often lack the same thing.
  const failures = Array.from(Map.groupBy(result.failures, ({ message }) => message).values(), (group) =>
    group.slice(0, 1),
  ).flat();
  return mergeRenderResults([{ ...result, failures }, generated]);
}
