/** The `postBuild` step of a Flux Kustomization: collects its variables, and substitutes them in its output. */

import { asObject } from '../../core/json.ts';
import { type LocatedValue, selectField, selectItems } from '../../core/resource/origin.ts';
import { createPlaceholder, hasPlaceholder } from '../../core/resource/placeholders.ts';
import {
  addSecrets,
  describeObject,
  getNamespace,
  markPartial,
  type PartialReason,
  type Resource,
} from '../../core/resource/resource.ts';
import { containsSecret, decodeData, selectDataField } from '../../core/resource/secrets.ts';
import { hasCiphertext } from '../../core/resource/sops.ts';
import { formatTruncatedList } from '../../core/text.ts';
import { createFailure } from '../errors.ts';
import { describeReference, type ObjectFinder, type ObjectReference, parseReference } from '../expander.ts';
import { createResourceFinding, mergeRenderResults, type RenderResult } from '../result.ts';
import { isFeatureEnabled } from './feature-gates.ts';
import { isSubstitutionDisabled, substituteObject, type Variable, type VariableResolver } from './substitution.ts';

type VariableReference = ObjectReference & { field: LocatedValue };

interface Substitution {
  result: RenderResult;
  /** The variables that the resources refer to, sorted. */
  usedNames: string[];
  /** The subset of `usedNames` whose values are placeholders. */
  unknownNames: string[];
}

/** `uncertainty` is why Flux may not substitute at all. */
function substituteVariables(
  built: RenderResult,
  resolveVariable: VariableResolver,
  uncertainty: readonly PartialReason[] = [],
): Substitution {
  const findings = [...built.findings];
  const [usedNames, unknownNames] = [new Set<string>(), new Set<string>()];
  const resolveAndRecord: VariableResolver = (name, hasDefault) => {
    const variable = resolveVariable(name, hasDefault);
    usedNames.add(name);
    if (hasPlaceholder(variable?.value)) unknownNames.add(name);
    return variable;
  };
  const resources = built.resources.map((resource) => {
    const { value, secrets, findings: errors } = substituteObject(resource.value, resolveAndRecord);
    for (const error of errors) findings.push(createResourceFinding(markPartial(resource, uncertainty), error));
    return value === resource.value ? resource : addSecrets({ ...resource, value }, secrets);
  });
  const result = { ...built, resources, findings };
  return { result, usedNames: [...usedNames].sort(), unknownNames: [...unknownNames].sort() };
}

const resolveUnknownVariable: VariableResolver = (name, hasDefault) =>
  hasDefault ? undefined : { value: createPlaceholder(name) };

const describeUnknownNames = (names: string[]): string =>
  `the ${names.length > 1 ? 'values' : 'value'} of ${formatTruncatedList(names, 5)} ${names.length > 1 ? 'are' : 'is'} not known`;

/** For a kustomization that no Flux Kustomization is known to deploy, in a repository that substitutes variables. */
export function substituteUnknownVariables(built: RenderResult, field: LocatedValue): RenderResult {
  const reason = 'no Flux Kustomization in the repository deploys this directory';
  const { result, unknownNames } = substituteVariables(built, resolveUnknownVariable, [
    { scope: 'values', message: reason },
  ]);
  if (unknownNames.length === 0) return result;
  const remedy = 'add the Kustomization to the repository, or leave the directory out with --exclude';
  const failure = createFailure('missing-values', `${describeUnknownNames(unknownNames)}: ${reason}`, field, remedy);
  return mergeRenderResults([result, { failures: [failure] }]);
}

export function listVariableSources(deployer: Resource): VariableReference[] {
  return selectItems(deployer, 'spec', 'postBuild', 'substituteFrom').map((field) => ({
    ...parseReference(field.value, deployer.value),
    field,
  }));
}

/** A Kustomization can deploy the ConfigMap that it reads. */
function findVariableSource(
  reference: ObjectReference,
  built: RenderResult,
  finder: ObjectFinder,
): Resource | undefined {
  const isReferenced = (resource: Resource): boolean =>
    describeObject(resource.value) === describeReference(reference) &&
    (!reference.namespace || (getNamespace(resource) ?? reference.namespace) === reference.namespace);
  return built.resources.find(isReferenced) ?? finder.findObject(reference);
}

/** Returns the variables of `sources` and of `deployer`, and a finding for each invalid name, which fails the build. */
function collectVariables(
  deployer: Resource,
  sources: Resource[],
): Pick<RenderResult, 'findings'> & { variables: Map<string, Variable> } {
  const variables = new Map<string, Variable>();
  const findings: RenderResult['findings'] = [];
  const addVariable = (name: string, text: string, owner: Resource, field: LocatedValue): void => {
    const value = hasCiphertext(text) ? createPlaceholder(name) : text.replaceAll('\n', '');
    const isSecret = owner.value.kind === 'Secret' || containsSecret(text, owner.secrets);
    variables.set(name, { value, isSecret });
    if (/^[A-Za-z_]\w*$/.test(name)) return;
    const path = field.originPath.slice(owner.originPath.length);
    const message = `${describeObject(deployer.value)} reads this key as a variable, whose name must match ^[A-Za-z_][A-Za-z0-9_]*$`;
    findings.push(createResourceFinding(markPartial(owner, deployer.partial), { path, code: 'template', message }));
  };
  for (const source of sources) {
    for (const [name, text] of Object.entries(decodeData(source.value)))
      addVariable(name, text, source, selectDataField(source, name));
  }
  const inline = selectField(deployer, 'spec', 'postBuild', 'substitute');
  for (const [name, value] of Object.entries(asObject(inline.value)))
    addVariable(name, String(value ?? ''), deployer, selectField(inline, name));
  return { variables, findings };
}

export function applyPostBuild(built: RenderResult, deployer: Resource, finder: ObjectFinder): RenderResult {
  const postBuild = selectField(deployer, 'spec', 'postBuild');
  const { substitute, substituteStrategy } = asObject(postBuild.value);
  const lookups = listVariableSources(deployer).map((reference) => ({
    reference,
    source: findVariableSource(reference, built, finder),
  }));
  const sources = lookups.flatMap(({ source }) => source ?? []);
  const absentSources = lookups.flatMap(({ reference, source }) => (source ? [] : reference));
  const requiredSource = absentSources.find(({ field }) => asObject(field.value).optional !== true);
  const { variables, findings } = collectVariables(deployer, sources);
  const mayLackVariables =
    absentSources.length > 0 || sources.some(({ partial }) => partial?.some(({ scope }) => scope !== 'placeholders'));

  // With no variable, Flux substitutes nothing, not even a default.
  const isCertain = variables.size > 0 || substituteStrategy === 'Always' || requiredSource !== undefined;
  if ((!isCertain && !mayLackVariables) || built.resources.every(({ value }) => isSubstitutionDisabled(value)))
    return built;
  const uncertainty = isCertain ? [] : [{ scope: 'values', message: 'no source of variables is known' } as const];

  let isStrict: boolean | undefined;
  const resolveVariable: VariableResolver = (name, hasDefault) => {
    if (variables.has(name) || hasDefault) return variables.get(name);
    if (mayLackVariables) return resolveUnknownVariable(name, hasDefault);
    isStrict ??= isFeatureEnabled('StrictPostBuildSubstitutions', finder);
    return isStrict ? undefined : { value: '' };
  };
  const { result, usedNames, unknownNames } = substituteVariables(built, resolveVariable, [
    ...(deployer.partial ?? []),
    ...uncertainty,
  ]);

  const failures: RenderResult['failures'] = [];
  const addSourceRemedy = 'add it to the repository, or pass it with --existing';
  // An absent source can also override a default, or the value of an earlier source.
  const overridableNames = usedNames.filter((name) => !Object.hasOwn(asObject(substitute), name));
  if (requiredSource && overridableNames.length > 0) {
    const message = `${describeReference(requiredSource)} is not in the repository, and may define ${formatTruncatedList(overridableNames, 5)}`;
    failures.push(createFailure('missing-values', message, requiredSource.field, addSourceRemedy));
  } else if (unknownNames.length > 0) {
    const isEncrypted = unknownNames.every((name) => variables.has(name));
    const remedy = isEncrypted ? 'validate a decrypted checkout' : 'define each in substitute or substituteFrom';
    failures.push(createFailure('missing-values', describeUnknownNames(unknownNames), postBuild, remedy));
  }
  return mergeRenderResults([result, { failures, findings }]);
}
