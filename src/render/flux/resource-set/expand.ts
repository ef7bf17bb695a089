/** Expands a ResourceSet, as the Flux Operator builds it. */

import { awaitAllSettled } from '../../../core/collections.ts';
import { asObject, getField, isZero, type JsonObject } from '../../../core/json.ts';
import { type LocatedValue, selectField, selectItems } from '../../../core/resource/origin.ts';
import { describeObject, getResourceId, markPartial, type Resource } from '../../../core/resource/resource.ts';
import type { ExpansionContext } from '../../expander.ts';
import { captureGenerationError, GenerationError } from '../../generation.ts';
import { createRenderResult, mergeRenderResults, type RenderResult } from '../../result.ts';
import { addCommonMetadata } from '../common-metadata.ts';
import { listInputs } from './inputs.ts';
import { type Template, TemplateRenderer, toTemplate } from './template.ts';

const getAnnotation = (object: JsonObject, name: string): unknown =>
  asObject(getField(object, 'metadata.annotations'))[`fluxcd.controlplane.io/${name}`];

/** `step` is the `spec`, or an item of its `steps`. */
function listTemplates(step: LocatedValue): Template[] {
  const text = selectField(step, 'resourcesTemplate');
  return [...selectItems(step, 'resources'), ...(isZero(text.value) ? [] : [text])].map(toTemplate);
}

function listSteps(spec: LocatedValue): LocatedValue[] {
  const steps = selectItems(spec, 'steps');
  if (steps.length > 0 && listTemplates(spec).length > 0)
    throw new GenerationError(
      'steps cannot be combined with resources or resourcesTemplate',
      selectField(spec, 'steps'),
    );
  const emptyStep = steps.find((step) => listTemplates(step).length === 0);
  if (emptyStep) throw new GenerationError('a step needs resources or resourcesTemplate', emptyStep);
  return steps.length > 0 ? steps : [spec];
}

/** Within a step, the first of several objects with one id is applied. Two steps must not have the same object. */
function removeDuplicates(steps: Resource[][]): Resource[] {
  const stepsById = new Map<string, Resource[]>();
  return steps.flatMap((step) =>
    step.filter((resource) => {
      if (getAnnotation(resource.value, 'reconcile') === 'disabled') return false;
      const id = getResourceId(resource);
      const earlierStep = id && stepsById.get(id);
      if (earlierStep && earlierStep !== step)
        throw new GenerationError(`${describeObject(resource.value)} is also in an earlier step`, resource);
      if (id) stepsById.set(id, step);
      return !earlierStep;
    }),
  );
}

/** The operator fills the data of a ConfigMap or Secret from the object that an annotation names. */
function copyData(resource: Resource, context: ExpansionContext): Resource {
  const { value } = resource;
  const [copySource, convertedSource] = ['copyFrom', 'convertKubeConfigFrom'].map((name) => getAnnotation(value, name));
  if (!(copySource || convertedSource) || !/^(ConfigMap|Secret)$/.test(String(value.kind))) return resource;
  const [namespace, name = ''] = String(copySource).split('/');
  const source = copySource ? context.findObject({ kind: String(value.kind), name, namespace }) : undefined;
  if (!source) {
    const message = `its data is copied from ${copySource ?? convertedSource} at deployment`;
    return markPartial(resource, [{ scope: 'missing-fields', message }]);
  }
  const fields = ['data', 'binaryData', 'stringData', 'type', 'sops'].filter((key) => key in source.value);
  const data = Object.fromEntries(fields.map((key) => [key, source.value[key]]));
  return { ...resource, value: { ...value, ...data, ...(value.type && { type: value.type }) } };
}

export async function expandResourceSet(resourceSet: Resource, context: ExpansionContext): Promise<RenderResult> {
  const result = createRenderResult();
  const generated = await captureGenerationError(resourceSet, async () => {
    const spec = selectField(resourceSet, 'spec');
    const inputs = listInputs(resourceSet, context, result);
    const renderer = new TemplateRenderer(resourceSet, context);
    const renderStep = async (step: LocatedValue): Promise<RenderResult> =>
      mergeRenderResults(
        await awaitAllSettled(
          listTemplates(step).flatMap((template) => inputs.map((input) => renderer.render(template, input))),
        ),
      );
    const steps = await awaitAllSettled(listSteps(spec).map(renderStep));
    const resources = removeDuplicates(steps.map((step) => step.resources))
      .map((resource) => addCommonMetadata(resource, resourceSet))
      .map((resource) => copyData(resource, context));
    return { ...mergeRenderResults(steps), resources };
  });
  return mergeRenderResults([result, generated]);
}
