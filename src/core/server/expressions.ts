/** Type-checks the CEL expressions of webhooks, admission policies and device selectors. */

import type { Environment } from '../cel/check/checker.ts';
import { compileExpression } from '../cel/check/compile.ts';
import { UndecidedError } from '../cel/check/errors.ts';
import type { Type } from '../cel/check/types.ts';
import { createObjectType, createType, DYN, STRING } from '../cel/check/types.ts';
import type { FieldFinding } from '../finding.ts';
import type { Json, JsonObject } from '../json.ts';
import { asList, asObject, getField, getString } from '../json.ts';
import type { Path } from '../path.ts';

type Variables = Record<string, Type>;

/** Checks the expressions at the dotted `pattern`, in which `*` is any index. `onResult` receives the type of each. */
type ExpressionChecker = (
  pattern: string,
  environment: Omit<Environment, 'variables'> & { variables: Variables },
  resultTypes?: string[],
  onResult?: (path: Path, type: Type | undefined) => void,
) => void;

const defineStrings = (names: string): Variables => Object.fromEntries(names.split(' ').map((name) => [name, STRING]));

function createAdmissionVariables(): Variables {
  const kind = createObjectType('GroupVersionKind', defineStrings('group version kind'));
  const resource = createObjectType('GroupVersionResource', defineStrings('group version resource'));
  const condition = createObjectType('NamespaceCondition', {
    ...defineStrings('status type message reason'),
    lastTransitionTime: 'timestamp',
  });
  return {
    object: DYN,
    oldObject: DYN,
    request: createObjectType('AdmissionRequest', {
      ...defineStrings('subResource requestSubResource name namespace operation'),
      kind,
      requestKind: kind,
      resource,
      requestResource: resource,
      userInfo: createObjectType('UserInfo', {
        ...defineStrings('username uid'),
        groups: 'list<string>',
        extra: 'map<string, list<string>>',
      }),
      dryRun: 'bool',
      options: DYN,
    }),
    namespaceObject: createObjectType('Namespace', {
      metadata: createObjectType('NamespaceMetadata', {
        ...defineStrings('name generateName namespace UID resourceVersion'),
        labels: 'map<string, string>',
        annotations: 'map<string, string>',
        creationTimestamp: 'timestamp',
        deletionTimestamp: 'timestamp',
        deletionGracePeriodSeconds: 'int',
        generation: 'int',
        finalizers: 'list<string>',
      }),
      spec: createObjectType('NamespaceSpec', { finalizers: 'list<string>' }),
      status: createObjectType('NamespaceStatus', { conditions: createType('list', condition), phase: STRING }),
    }),
  };
}

const AUTHORIZER: Variables = {
  authorizer: createType('Authorizer'),
  'authorizer.requestResource': createType('ResourceCheck'),
};

/** A policy's variable keeps only primitive, list and map types. */
function eraseVariableType({ name, parameters }: Type): Type {
  const isKept = /^(bool|bytes|double|duration|u?int|null_type|string|timestamp|list|map)$/.test(name);
  return isKept ? createType(name, ...parameters.map(eraseVariableType)) : DYN;
}

function checkAdmission(manifest: JsonObject, release: number | undefined, check: ExpressionChecker): void {
  const common = { ...createAdmissionVariables(), ...(getField(manifest, 'spec.paramKind') ? { params: DYN } : {}) };
  for (const parent of ['webhooks.*', 'spec'])
    check(`${parent}.matchConditions.*.expression`, { release, variables: { ...common, ...AUTHORIZER } }, ['bool']);

  // Each variable is visible to the expressions after it.
  const fields = new Map<string | undefined, Type | undefined>();
  const getVariableType = (name: string): Type | undefined => {
    const type = fields.get(name);
    if (!type && fields.has(name)) throw new UndecidedError();
    return type && eraseVariableType(type);
  };
  const variables = { ...createType('variables'), getField: getVariableType };
  const environment = { release, variables: { ...common, ...AUTHORIZER, variables } };
  check('spec.variables.*.expression', environment, undefined, ([, , index], type) =>
    fields.set(getString(asList(getField(manifest, 'spec.variables'))[Number(index)], 'name'), type),
  );
  check('spec.validations.*.expression', environment, ['bool']);
  check('spec.validations.*.messageExpression', { release, variables: { ...common, variables } }, ['string']);
  check('spec.auditAnnotations.*.valueExpression', environment, ['string', 'null_type']);
  check('spec.mutations.*.applyConfiguration.expression', environment);
  check('spec.mutations.*.jsonPatch.expression', environment, ['list']);
}

const SELECTOR_PARENTS = [
  'spec',
  'spec.deviceSelector',
  ...['spec', 'spec.spec'].flatMap((spec) =>
    ['', '.exactly', '.firstAvailable.*'].map((request) => `${spec}.devices.requests.*${request}`),
  ),
];

/** The release from which a feature gate makes attributes `dyn`, and adds functions for lists of them. */
const LIST_ATTRIBUTES_RELEASE = 36;

function checkDevices(_: JsonObject, release: number | undefined, check: ExpressionChecker): void {
  const hasLists = (release ?? Infinity) >= LIST_ATTRIBUTES_RELEASE;
  const attribute = hasLists ? 'dyn' : 'any';
  const device = createObjectType('Device', {
    driver: STRING,
    allowMultipleAllocations: 'bool',
    attributes: `map<string, map<string, ${attribute}>>`,
    capacity: 'map<string, map<string, Quantity>>',
  });
  // Selectors had the semver functions before 1.34 gave them to every expression.
  const environment = {
    variables: { device },
    hasBind: true,
    release: hasLists ? undefined : Math.max(release ?? 0, 34),
  };
  for (const parent of SELECTOR_PARENTS)
    check(`${parent}.selectors.*.cel.expression`, environment, ['bool', attribute]);
}

const CHECKS_BY_GROUP = new Map([
  ['admissionregistration.k8s.io', checkAdmission],
  ['resource.k8s.io', checkDevices],
]);

/** Returns the non-empty strings in `value` at `steps`, each with its path. */
function findExpressions(value: Json | undefined, [step, ...steps]: string[], path: Path = []): [Path, string][] {
  if (step === undefined) return typeof value === 'string' && value !== '' ? [[path, value]] : [];
  if (step !== '*') return findExpressions(asObject(value)[step], steps, [...path, step]);
  return asList(value).flatMap((item, index) => findExpressions(item, steps, [...path, index]));
}

/** Returns the findings for the expressions in `manifest`, on Kubernetes minor version `release`. */
export function checkExpressions(manifest: JsonObject, old?: JsonObject, release?: number): FieldFinding[] {
  const findings: FieldFinding[] = [];
  const checkGroup = CHECKS_BY_GROUP.get(String(manifest.apiVersion).replace(/\/.*/, ''));
  checkGroup?.(manifest, release, (pattern, environment, resultTypes, onResult) => {
    const steps = pattern.split('.');
    const stored = new Set(findExpressions(old, steps).map(([, expression]) => expression));
    const variables = new Map(Object.entries(environment.variables));
    for (const [path, expression] of findExpressions(manifest, steps)) {
      const isStored = stored.has(expression);
      const { tree, error } = compileExpression(expression, { ...environment, variables, isStored }, resultTypes);
      if (error) findings.push({ path, code: 'value', message: error });
      onResult?.(path, tree?.type);
    }
  });
  return findings;
}
