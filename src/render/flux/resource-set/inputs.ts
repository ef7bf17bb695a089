/** The inputs of a ResourceSet: its own, and those of its ResourceSetInputProviders. */

import { asList, asObject, compareStrings, getField, getString, type JsonObject } from '../../../core/json.ts';
import { matchesSelector } from '../../../core/kubernetes/label-selector.ts';
import type { Path } from '../../../core/path.ts';
import { type LocatedValue, selectField, selectItems } from '../../../core/resource/origin.ts';
import { getNamespace, type Resource } from '../../../core/resource/resource.ts';
import { createFailure } from '../../errors.ts';
import type { ObjectFinder } from '../../expander.ts';
import { checkGeneratedCount, createUnknownValue } from '../../generation.ts';
import type { RenderResult } from '../../result.ts';

const PROVIDER_KIND = 'ResourceSetInputProvider';
const REMEDY = `pass the output of \`kubectl get ${PROVIDER_KIND} -A -o yaml\` as --existing`;

export interface InputSet {
  values: JsonObject;
  /** Such as `input 0`, or `the provider prod`. */
  label: string;
  /** The mappings that `values` are written in, each with its path in `values`. */
  sources: { path: Path; field: LocatedValue }[];
  /** Any key below one of these paths may exist, with a value that is known only at deployment. */
  openPaths: Path[];
}

interface Provider {
  name: string;
  inputs: InputSet[];
}

const getName = ({ value }: Resource): string => getString(value, 'metadata.name') ?? '';

function createInput(field: LocatedValue, label: string, provider: Resource, defaults?: JsonObject): InputSet {
  const { apiVersion, kind } = provider.value;
  const namespace = getNamespace(provider) ?? createUnknownValue('namespace');
  const values = {
    ...defaults,
    ...asObject(field.value),
    provider: { apiVersion, kind, name: getName(provider), namespace },
  };
  return { values, label, sources: [{ path: [], field }], openPaths: [] };
}

function readProvider(provider: Resource, reference: LocatedValue, result: RenderResult): Provider {
  const name = getName(provider);
  const label = `the provider ${name}`;
  const type = getString(provider.value, 'spec.type');
  result.dependencies.push(provider.filePath);
  if (getField(provider.value, 'status.exportedInputs') !== undefined)
    return {
      name,
      inputs: selectItems(provider, 'status', 'exportedInputs').map((item) => createInput(item, label, provider)),
    };
  // The id is a checksum of the provider's UID.
  const input = createInput(selectField(provider, 'spec', 'defaultValues'), label, provider, {
    id: createUnknownValue('id'),
  });
  if (type === 'Static') return { name, inputs: [input] };
  const message = `the inputs of ${label} come from a service (${type}), so what depends on them is not checked`;
  result.failures.push(createFailure('generator', message, reference, REMEDY));
  return { name, inputs: [{ ...input, openPaths: [[]] }] };
}

/** Returns the providers that `reference` names or selects. An object with a status is preferred: it has the inputs. */
function findProviders(reference: LocatedValue, resourceSet: Resource, finder: ObjectFinder): Resource[] {
  const name = getString(reference.value, 'name');
  const namespace = getNamespace(resourceSet);
  const candidates = finder
    .listObjects(PROVIDER_KIND)
    .filter((provider) => !namespace || (getNamespace(provider) ?? namespace) === namespace);
  return Array.from(
    Map.groupBy(candidates, getName).values(),
    (group) => group.find(({ value }) => value.status) ?? (group[0] as Resource),
  ).filter((provider) =>
    name
      ? getName(provider) === name
      : matchesSelector(getField(reference.value, 'selector'), asObject(getField(provider.value, 'metadata.labels'))),
  );
}

function listProviders(resourceSet: Resource, finder: ObjectFinder, result: RenderResult): Provider[] {
  const providersByName = new Map<string, Provider>();
  for (const reference of selectItems(resourceSet, 'spec', 'inputsFrom')) {
    const providers = findProviders(reference, resourceSet, finder);
    for (const provider of providers)
      providersByName.getOrInsertComputed(getName(provider), () => readProvider(provider, reference, result));
    if (providers.length > 0) continue;
    const message = `no ${PROVIDER_KIND} in the repository matches, so what depends on its inputs is not checked`;
    result.failures.push(createFailure('generator', message, reference, REMEDY));
    const name = getString(reference.value, 'name') ?? '';
    providersByName.set(name, { name, inputs: [{ values: {}, label: 'any input', sources: [], openPaths: [[]] }] });
  }
  const ownInputs = selectItems(resourceSet, 'spec', 'inputs').map((item, index) =>
    createInput(item, `input ${index}`, resourceSet),
  );
  const providers = [...providersByName.values()].sort((left, right) => compareStrings(left.name, right.name));
  return [{ name: getName(resourceSet), inputs: ownInputs }, ...providers];
}

function computeAdler32(text: string): number {
  let [sum, sumOfSums] = [1, 0];
  for (const byte of Buffer.from(text)) {
    sum = (sum + byte) % 65521;
    sumOfSums = (sumOfSums + sum) % 65521;
  }
  return sumOfSums * 65536 + sum;
}

/** Returns each combination of one input of each provider. An input is under its provider's name, in snake case. */
function permuteInputs(providers: Provider[], strategy: LocatedValue): InputSet[] {
  const includesEmpty = asObject(strategy.value).includeEmptyProviders === true;
  const factors = providers.filter(({ inputs }) => includesEmpty || inputs.length > 0);
  checkGeneratedCount(
    factors.reduce((count, { inputs }) => count * inputs.length, 1),
    strategy,
  );
  let combinations: { key: string; index: number; input: InputSet }[][] = factors.length > 0 ? [[]] : [];
  for (const { name, inputs } of factors) {
    const key = (name.toLowerCase().match(/[a-z\d]+/g) ?? []).join('_');
    combinations = combinations.flatMap((entries) => inputs.map((input, index) => [...entries, { key, index, input }]));
  }
  return combinations.map((entries) => ({
    values: {
      ...Object.fromEntries(entries.map(({ key, input }) => [key, input.values])),
      id: String(computeAdler32(entries.map(({ key, index }) => `${key}=${index}`).join('/'))),
    },
    label: entries.map(({ input }) => input.label).join(' and '),
    sources: entries.flatMap(({ key, input }) => input.sources.map(({ field }) => ({ path: [key], field }))),
    // The name of a provider that a selector did not find is unknown too.
    openPaths: entries.flatMap(({ key, input }) => input.openPaths.map(() => (key ? [key] : []))),
  }));
}

/** Adds to `result` the providers' files, and the providers whose inputs are unknown. */
export function listInputs(resourceSet: Resource, finder: ObjectFinder, result: RenderResult): InputSet[] {
  const providers = listProviders(resourceSet, finder, result);
  const strategy = selectField(resourceSet, 'spec', 'inputStrategy');
  const inputs =
    getString(strategy.value, 'name') === 'Permute'
      ? permuteInputs(providers, strategy)
      : providers.flatMap((provider) => provider.inputs);
  checkGeneratedCount(inputs.length, selectField(resourceSet, 'spec', 'inputs'));
  // With no source of inputs, the templates are rendered once. With providers that export none, nothing is.
  const hasProviders = asList(getField(resourceSet.value, 'spec.inputsFrom')).length > 0;
  return inputs.length > 0 || hasProviders ? inputs : [{ values: {}, label: 'no input', sources: [], openPaths: [] }];
}
