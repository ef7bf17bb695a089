/** Evaluates the expressions of a policy for one request and one parameter object. */

import type { Library } from '../cel/evaluate/library/library.ts';
import { createProgramLoader, type Variables } from '../cel/evaluate/program.ts';
import type { CelValue } from '../cel/evaluate/values.ts';
import { asList, getString, type Json, type JsonObject } from '../json.ts';
import { LIMITS } from '../limits.ts';
import type { Path } from '../path.ts';
import { PatternLimitError } from '../pattern/matcher.ts';
import { readEvaluatedMessage } from '../server/rule-runner.ts';
import { toSingleLine } from '../text.ts';
import { LazyMap, throwUnknown, trackReads } from './values.ts';

const AUTHORIZER_REASON = 'the authorizer, which only the cluster has';

const AUTHORIZER_METHODS = `path(string) group(string) serviceAccount(string,string) resource(string) subresource(string)
  namespace(string) name(string) fieldSelector(string) labelSelector(string) check(string) allowed() reason() errored() error()`;

const throwAuthorizerUnknown = (): never => throwUnknown(AUTHORIZER_REASON);

const AUTHORIZER_LIBRARY: Library = {
  functions: Object.fromEntries(
    AUTHORIZER_METHODS.split(/\s+/).map((method) => [`map.${method}: dyn`, throwAuthorizerUnknown]),
  ),
};

const AUTHORIZER = new LazyMap(['requestResource'], throwAuthorizerUnknown);

const loadPolicyProgram = createProgramLoader({
  variables: ['object', 'oldObject', 'request', 'params', 'namespaceObject', 'variables', 'authorizer'],
  libraries: [AUTHORIZER_LIBRARY],
  isSchemaless: true,
});

/** It has one of `value`, `error` and `unknownReason`. */
interface Result {
  value?: CelValue;
  error?: string;
  /** Why the result is not known. It completes "the policy depends on …". */
  unknownReason?: string;
  path?: Path;
}

export interface Failure {
  message: string;
  path: Path;
  /** The server denies the request whatever the actions of the binding are. */
  isAlwaysDenied?: boolean;
}

export interface Evaluation {
  failures: Failure[];
  /** Why there may be other failures. */
  unknownReasons: string[];
}

/** The expressions of one policy share its variables and a step budget. */
export class PolicyEvaluator {
  private readonly spec: JsonObject;
  private readonly variables: Variables;
  private readonly variableResults = new Map<string, Result>();
  private stepCount = 0;

  /** `spec` is that of a ValidatingAdmissionPolicy, or has the same fields. */
  constructor(spec: JsonObject, requestVariables: Variables) {
    this.spec = spec;
    const names = asList(spec.variables).flatMap((variable) => getString(variable, 'name') ?? []);
    const variables = new LazyMap(names, (name) => this.readVariable(name));
    // `has(variables.a)` evaluates the variable too.
    variables.onRead = (name) => names.includes(name) && this.readVariable(name);
    this.variables = { ...requestVariables, variables, authorizer: AUTHORIZER };
  }

  /** Returns a false result if any of `spec.matchConditions` is false, else an unknown, an error or true. */
  matchConditions(overrides: Variables = {}): Result {
    const results = asList(this.spec.matchConditions).map((condition) => this.run(condition, 'expression', overrides));
    return (
      results.find(({ value }) => value === false) ??
      results.find(({ unknownReason }) => unknownReason) ??
      results.find(({ error }) => error) ?? { value: true }
    );
  }

  /** `isSensitive`: an input has the values of a Secret, so no message may be computed from the inputs. */
  validate(isSensitive: boolean, matchOverrides?: Variables): Evaluation {
    const match = this.matchConditions(matchOverrides);
    if (match.value === false) return { failures: [], unknownReasons: [] };
    const failures: Failure[] = [];
    const unknownReasons: string[] = [];
    const addError = (subject: string, { error, path = [] }: Result, isAlwaysDenied = false): void => {
      const message = `${subject} cannot be evaluated${isSensitive ? '' : `: ${error}`}`;
      if (error && this.spec.failurePolicy !== 'Ignore') failures.push({ message, path, isAlwaysDenied });
    };
    addError('a match condition', match);
    if (match.error) return { failures, unknownReasons };

    for (const validation of asList(this.spec.validations)) {
      const result = this.run(validation, 'expression');
      const expression = toSingleLine(getString(validation, 'expression') ?? '').slice(0, 300);
      if (result.unknownReason) unknownReasons.push(result.unknownReason);
      else if (result.error) addError(`the expression ${expression}`, result);
      else if (result.value !== true) {
        const computed = isSensitive ? undefined : this.run(validation, 'messageExpression').value;
        const message = readEvaluatedMessage(computed) ?? getString(validation, 'message');
        failures.push({
          message: toSingleLine(message ?? `failed expression: ${expression}`),
          path: result.path ?? [],
        });
      }
    }
    for (const annotation of asList(this.spec.auditAnnotations))
      addError(`the audit annotation ${getString(annotation, 'key')}`, this.run(annotation, 'valueExpression'), true);

    // Whether the policy matches is relevant only if it would fail.
    const mayFail = failures.length + unknownReasons.length > 0;
    return match.unknownReason && mayFail
      ? { failures: [], unknownReasons: [match.unknownReason] }
      : { failures, unknownReasons };
  }

  private readVariable(name: string): CelValue {
    if (!this.variableResults.has(name)) {
      this.variableResults.set(name, { error: `variables.${name} depends on itself` });
      const variable = asList(this.spec.variables).find((candidate) => getString(candidate, 'name') === name);
      this.variableResults.set(name, this.run(variable));
    }
    const { value, error, unknownReason } = this.variableResults.get(name) as Result;
    if (unknownReason) throwUnknown(unknownReason);
    if (error) throw new Error(error);
    return value;
  }

  /** Evaluates the expression in the field `key` of `parent`. */
  private run(parent: Json | undefined, key = 'expression', overrides?: Variables): Result {
    const expression = getString(parent, key);
    if (!expression) return { unknownReason: `an entry with no ${key}` };
    const program = loadPolicyProgram(expression);
    if (typeof program === 'string') return { unknownReason: `an expression that is not Kubernetes' CEL (${program})` };
    const limit = Math.min(LIMITS.evaluationSteps, LIMITS.manifestSteps - this.stepCount);
    try {
      const { result, unknownReason, path } = trackReads(() => program.run({ ...this.variables, ...overrides }, limit));
      this.stepCount += result.steps;
      if (result.steps > limit)
        return {
          error: `exceeded the limit of ${LIMITS.evaluationSteps} steps per expression or ${LIMITS.manifestSteps} per policy`,
        };
      return result.result.error && unknownReason ? { unknownReason } : { ...result.result, path };
    } catch (error) {
      if (error instanceof PatternLimitError) return { unknownReason: `a pattern past a limit (${error.message})` };
      throw error;
    }
  }
}
