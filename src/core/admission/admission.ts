/** The validating admission of one cluster: Pod Security, then each policy with each of its bindings. */

import type { Variables } from '../cel/evaluate/program.ts';
import { findPodTemplate, getGroupKind } from '../cluster/fields.ts';
import type { FieldFinding, Verdict } from '../finding.ts';
import { asList, asObject, type Json, type JsonObject } from '../json.ts';
import { formatPath } from '../path.ts';
import { hasPlaceholder } from '../resource/placeholders.ts';
import { describeObject, getGroupVersionKind, getNamespace, type Resource } from '../resource/resource.ts';
import { Decoder } from '../server/decoder.ts';
import { type Evaluation, PolicyEvaluator } from './evaluation.ts';
import { type Attributes, combineMatches, isPossibleMatch, matchRules, matchSelectors } from './match.ts';
import { type ClusterObjects, getName } from './objects.ts';
import { findUnevaluatedReason, listMutators, type Mutator } from './other-policies.ts';
import { type CheckerFinder, findParameters, type Parameter } from './parameters.ts';
import { checkPodSecurity, getModeLabel } from './pod-security.ts';
import { type Binding, listPolicies, type Policy } from './policies.ts';
import { createPodAttributes, createRequest, createVariables, type Request, type View } from './request.ts';
import { PLACEHOLDER_VALUE } from './values.ts';

/** The API server exempts these from policies, so that a policy cannot block its own repair. */
const EXEMPT_KIND = /^admissionregistration\.k8s\.io\/\w+Policy|^auth\w+\.k8s\.io\/\w+Review$/;

/** Kyverno's default configuration excludes these namespaces. */
const KYVERNO_EXCLUDED_NAMESPACES = ['kube-system', 'kube-public', 'kube-node-lease', 'kyverno'];

type AdmissionFinding = FieldFinding<'admission'>;

/** The state of the admission of one resource. */
interface Review extends Request {
  findings: AdmissionFinding[];
  warnings: AdmissionFinding[];
  variablesByView: Map<string, Variables>;
}

export class Admission {
  /** For each policy that was not evaluated in full, the reasons. */
  readonly uncheckedPolicies: Map<Resource, Set<string>> = new Map();
  private readonly objects: ClusterObjects;
  private readonly findChecker: CheckerFinder;
  private readonly existing: ReadonlySet<Resource>;
  private readonly policies: Policy[];
  private readonly mutators: Mutator[];

  /** `existing` are those of `objects` that were exported from the cluster. */
  constructor(objects: ClusterObjects, existing: ReadonlySet<Resource>, findChecker: CheckerFinder) {
    this.objects = objects;
    this.existing = existing;
    this.findChecker = findChecker;
    this.policies = listPolicies(objects);
    this.mutators = listMutators(objects);
    for (const groupKind of objects.listKinds()) {
      const reason = findUnevaluatedReason(groupKind);
      if (reason) for (const policy of objects.list(groupKind).flat()) this.addUnchecked(policy, reason);
    }
  }

  /** `oldObject` is the stored object, if `resource` updates one. */
  async review(resource: Resource, oldObject: JsonObject | undefined): Promise<Verdict | undefined> {
    const { value } = resource;
    const policies = EXEMPT_KIND.test(getGroupKind(value)) ? [] : this.policies;
    if (policies.length === 0 && !findPodTemplate(value)) return undefined;
    const request = createRequest(
      resource,
      oldObject,
      await this.findChecker(getGroupVersionKind(value)),
      this.objects,
    );
    const review: Review = { ...request, findings: [], warnings: [], variablesByView: new Map() };
    for (const policy of policies) await this.applyPolicy(policy, review);
    const findings = this.addMutationUncertainty(review.findings, review, false).map((finding) =>
      this.addLimitRangeUncertainty(finding, review),
    );
    const podSecurity = this.applyPodSecurity(review);
    return {
      findings: [...findings, ...this.addMutationUncertainty(podSecurity.findings, review, true)],
      warnings: [...review.warnings, ...podSecurity.warnings],
    };
  }

  private addUnchecked(policy: Resource, reason: string): void {
    this.uncheckedPolicies.getOrInsertComputed(policy, () => new Set()).add(reason);
  }

  private addUnknown(policy: Resource, unknownReason: string): void {
    this.addUnchecked(policy, `it depends on ${unknownReason}`);
  }

  /** `isAboutPods`: `findings` are about the pods that a workload creates. */
  private addMutationUncertainty(
    findings: AdmissionFinding[],
    { resource, attributes }: Request,
    isAboutPods: boolean,
  ): AdmissionFinding[] {
    if (findings.length === 0) return findings;
    const template = findPodTemplate(resource.value)?.value;
    const pod = template === undefined ? undefined : createPodAttributes(attributes, asObject(template));
    const mutator = this.mutators.find(
      ({ mayMatch, appliesToTemplates }) =>
        mayMatch(attributes) || (pod && (isAboutPods || appliesToTemplates) && mayMatch(pod)),
    );
    const uncertainty = mutator && `${mutator.name} may change the object first`;
    return findings.map((finding) => ({ ...finding, uncertainty: finding.uncertainty ?? uncertainty }));
  }

  /** A LimitRange gives the containers of a Pod default requests and limits. */
  private addLimitRangeUncertainty(finding: AdmissionFinding, { resource, attributes }: Request): AdmissionFinding {
    const mayReadResources = finding.path.length === 0 || finding.path.includes('resources');
    if (getGroupKind(resource.value) !== '/Pod' || !mayReadResources) return finding;
    const ranges = this.objects.list('/LimitRange').flat();
    const range = ranges.find((candidate) => getNamespace(candidate) === attributes.namespace?.name);
    return range ? { ...finding, uncertainty: `${describeObject(range.value)} may add defaults first` } : finding;
  }

  private applyPodSecurity({
    resource,
    checker,
    attributes: { namespace },
  }: Request): Pick<Review, 'findings' | 'warnings'> {
    const isLabelled = Object.keys(namespace?.labels ?? {}).some((key) => key.startsWith(getModeLabel('')));
    if (!isLabelled || !namespace?.name) return { findings: [], warnings: [] };
    // The server drops a field that its release does not have.
    const object = checker?.shape
      ? new Decoder(false).decode(checker.shape, resource.value, undefined)
      : resource.value;
    const template = findPodTemplate(asObject(object));
    if (!template) return { findings: [], warnings: [] };
    if (hasPlaceholder(namespace.labels[getModeLabel('enforce')]))
      for (const definition of this.objects.find('/Namespace', namespace.name))
        this.addUnknown(definition, PLACEHOLDER_VALUE.reason);
    const findings = checkPodSecurity(template, namespace, 'enforce', checker?.release);
    const deniedPaths = new Set(findings.map(({ path }) => formatPath(path)));
    const warnings = checkPodSecurity(template, namespace, 'warn', checker?.release);
    return { findings, warnings: warnings.filter(({ path }) => !deniedPaths.has(formatPath(path))) };
  }

  private readonly matchRules = (constraints: Json | undefined, attributes: Attributes): Promise<string | undefined> =>
    matchRules(
      constraints,
      attributes,
      async (version) => (await this.findChecker({ ...attributes, version })) !== undefined,
    );

  /** Returns how `policy` sees the request, or undefined if its rules do not select it. */
  private async findView(
    { spec, kyverno }: Policy,
    { attributes, checker, resource }: Request,
  ): Promise<View | undefined> {
    if (kyverno?.controllers.includes(attributes.resourceNames[0] ?? '') && findPodTemplate(resource.value)) {
      const pod = { ...createPodAttributes(attributes, {}), operation: attributes.operation };
      return (await this.matchRules(spec.matchConstraints, pod))
        ? { version: attributes.version, checker, isPodTemplate: true }
        : undefined;
    }
    const version = await this.matchRules(spec.matchConstraints, attributes);
    if (!version) return undefined;
    return {
      version,
      checker: version === attributes.version ? checker : await this.findChecker({ ...attributes, version }),
      hasServiceAccount: getGroupKind(resource.value) === '/Pod',
    };
  }

  private async applyPolicy(policy: Policy, review: Review): Promise<void> {
    const { attributes } = review;
    const view = await this.findView(policy, review);
    if (!view) return;
    const policyMatch = matchSelectors(policy.spec.matchConstraints, attributes);
    for (const binding of policy.bindings) {
      const { matchResources } = binding.spec;
      const match = combineMatches([policyMatch, matchSelectors(matchResources, attributes)]);
      if (!isPossibleMatch(match) || !(await this.matchRules(matchResources, attributes))) continue;
      const { findings, warnings, unknownReasons } = await this.applyBinding(policy, binding, view, review);
      if (match.unknownReason && findings.length + warnings.length > 0) unknownReasons.push(match.unknownReason);
      for (const reason of unknownReasons) this.addUnknown(policy.resource, reason);
      if (!match.isMatch) continue;
      const isExcluded = policy.kyverno && KYVERNO_EXCLUDED_NAMESPACES.includes(attributes.namespace?.name ?? '');
      const uncertainty = isExcluded
        ? 'Kyverno excludes this namespace by default'
        : (match.uncertainty ?? binding.uncertainty);
      for (const finding of findings)
        review.findings.push({ ...finding, uncertainty: uncertainty ?? finding.uncertainty });
      for (const warning of warnings) review.warnings.push(warning);
    }
  }

  private async applyBinding(
    policy: Policy,
    binding: Binding,
    view: View,
    review: Review,
  ): Promise<Pick<Review, 'findings' | 'warnings'> & Pick<Evaluation, 'unknownReasons'>> {
    const [findings, warnings]: [AdmissionFinding[], AdmissionFinding[]] = [[], []];
    const name = getName(policy.resource);
    const createFinding = (verb: string, message: string, fields: Partial<AdmissionFinding>): AdmissionFinding => ({
      path: [],
      code: 'admission',
      policy: name,
      message: `${policy.resource.value.kind} ${name} ${verb}: ${message}`,
      isMissingField: true,
      ...fields,
    });
    const lookup = await findParameters(policy, binding, review.attributes, this.objects, this.findChecker);
    if (lookup.error && policy.spec.failurePolicy !== 'Ignore') {
      const uncertainty = this.existing.has(binding.resource) ? undefined : 'the cluster may have other objects';
      findings.push(
        createFinding('denies it', `binding ${getName(binding.resource)}: ${lookup.error}`, { uncertainty }),
      );
    }
    const unknownReasons = lookup.unknownReason ? [lookup.unknownReason] : [];
    const actions = asList(binding.spec.validationActions);
    const pathPrefix = view.isPodTemplate ? (findPodTemplate(review.resource.value)?.path ?? []) : [];
    for (const parameter of lookup.parameters ?? []) {
      const evaluation = evaluatePolicy(policy, parameter, view, review);
      if (actions.includes('Deny') || actions.includes('Warn')) unknownReasons.push(...evaluation.unknownReasons);
      // A cluster may disable the ServiceAccount plugin, and an account may turn off its token.
      const dependsOnAccount =
        view.hasServiceAccount &&
        evaluation.failures.length > 0 &&
        evaluatePolicy(policy, parameter, { ...view, hasServiceAccount: false }, review).failures.length === 0;
      const uncertainty = dependsOnAccount
        ? 'it depends on what the ServiceAccount plugin adds'
        : parameter.uncertainty;
      for (const failure of evaluation.failures) {
        const path = [...pathPrefix, ...failure.path];
        if (failure.isAlwaysDenied || actions.includes('Deny'))
          findings.push(createFinding('denies it', failure.message, { path, uncertainty }));
        else if (actions.includes('Warn')) warnings.push(createFinding('warns', failure.message, { path }));
      }
    }
    return { findings, warnings, unknownReasons };
  }
}

function evaluatePolicy({ spec, kyverno }: Policy, parameter: Parameter, view: View, review: Review): Evaluation {
  const viewKey = `${view.version} ${view.isPodTemplate} ${view.hasServiceAccount}`;
  const shared = review.variablesByView.getOrInsertComputed(viewKey, () => createVariables(review, view));
  const variables = { ...shared, params: parameter.value };
  const exceptions = (kyverno?.exceptions ?? []).map((exception) =>
    new PolicyEvaluator(exception, variables).matchConditions(),
  );
  if (exceptions.some(({ value }) => value === true)) return { failures: [], unknownReasons: [] };
  const { value, secrets } = review.resource;
  const isSensitive = parameter.isSensitive || value.kind === 'Secret' || secrets !== undefined;
  // The API server gives a match condition no Namespace.
  const evaluation = new PolicyEvaluator(spec, variables).validate(
    isSensitive,
    kyverno ? {} : { namespaceObject: null },
  );
  return evaluation.failures.length > 0 && exceptions.some(({ value: isMatch }) => isMatch !== false)
    ? { failures: [], unknownReasons: ['a PolicyException that cannot be evaluated'] }
    : evaluation;
}
