/** Evaluates the CEL checks of a built-in type, each on the values at its path. */

import { Optional } from '@marcbachmann/cel-js';
import { loadBuiltInProgram, type Outcome } from '../cel/evaluate/program.ts';
import { type CelValueConverter, isCelEqual } from '../cel/evaluate/values.ts';
import type { BuiltInRule } from '../definition/openapi/server-rules.ts';
import type { FieldFinding } from '../finding.ts';
import { getOwnProperty, isObject, type Json, toCanonicalJson } from '../json.ts';
import { flattenLinkedPath, type LinkedPath, type Path } from '../path.ts';
import { ANY_SHAPE, getFieldShape, type Shape } from '../shape/shape.ts';
import type { RuleRunner } from './rule-runner.ts';

interface FieldValue {
  shape: Shape;
  value: Json | undefined;
  location: LinkedPath | undefined;
}

export interface RuleSubject extends FieldValue {
  value: Json;
  old: Json | undefined;
  /** Findings already reported within `value`. */
  priorFindings: FieldFinding[];
}

function listChildKeys(value: Json | undefined): Path {
  return Array.isArray(value) ? [...value.keys()] : isObject(value) ? Object.keys(value) : [];
}

function getChildValue(value: Json | undefined, step: string | number): Json | undefined {
  return typeof value === 'object' && value ? getOwnProperty(value as Record<string, Json>, String(step)) : undefined;
}

const getChildField = ({ shape, value, location }: FieldValue, step: string | number): FieldValue => ({
  shape: shape.items?.shape ?? getFieldShape(shape, String(step)) ?? ANY_SHAPE,
  value: getChildValue(value, step),
  location: { parent: location, step },
});

function collectFields(field: FieldValue, path: string[], depth: number, fields: FieldValue[]): FieldValue[] {
  const step = path[depth];
  if (step === undefined) fields.push(field);
  else if (step === '*')
    for (const key of listChildKeys(field.value)) collectFields(getChildField(field, key), path, depth + 1, fields);
  else if (getChildValue(field.value, step) !== undefined)
    collectFields(getChildField(field, step), path, depth + 1, fields);
  return fields;
}

/** Returns the first descendant of `field` that differs from `old`, ignoring the paths in `except`. */
function findFirstChange(
  field: FieldValue,
  old: Json | undefined,
  except: string[][],
  values: CelValueConverter,
): FieldValue | undefined {
  const { shape, value } = field;
  if (value === old || except.some((path) => path.length === 0)) return undefined;
  const isCollection = (json: Json | undefined): json is Json => typeof json === 'object' && json !== null;
  if (!isCollection(value) && !isCollection(old)) {
    // Compare as CEL values, so that the quantities `1Gi` and `1024Mi` are equal.
    return isCelEqual(values.convertValue(value ?? null, shape), values.convertValue(old ?? null, shape))
      ? undefined
      : field;
  }
  if (except.length === 0 && (value === undefined || old === undefined)) return field;
  for (const step of new Set([...listChildKeys(value), ...listChildKeys(old)])) {
    const childExcept = except.filter(([first]) => first === '*' || first === step).map((path) => path.slice(1));
    const change = findFirstChange(getChildField(field, step), getChildValue(old, step), childExcept, values);
    if (change) return change;
  }
  return undefined;
}

/** Returns the fields to evaluate a rule on: those at its `path`, or the first changed one for an immutability rule. */
function findRuleTargets(
  { path, immutableExcept, oldSelf, isRatcheted }: BuiltInRule,
  subject: RuleSubject,
  values: CelValueConverter,
): FieldValue[] {
  if (subject.old === undefined && (immutableExcept || oldSelf === 'required')) return [];
  if (isRatcheted && subject.old !== undefined) {
    const oldFields = collectFields({ ...subject, value: subject.old }, path, 0, []);
    const oldValues = new Set(oldFields.map(({ value }) => toCanonicalJson(value)));
    return collectFields(subject, path, 0, []).filter(({ value }) => !oldValues.has(toCanonicalJson(value)));
  }
  if (!immutableExcept) return collectFields(subject, path, 0, []);
  const except = immutableExcept.map((exceptPath) => exceptPath.split('.'));
  const change = findFirstChange(
    path.reduce(getChildField, subject),
    path.reduce(getChildValue, subject.old),
    except,
    values,
  );
  return change ? [change] : [];
}

function evaluateRule(
  { rule, oldSelf }: BuiltInRule,
  subject: RuleSubject,
  { shape, value, location }: FieldValue,
  runner: RuleRunner,
): Outcome {
  if (rule === 'false') return { value: false };
  const program = loadBuiltInProgram(rule);
  if (typeof program === 'string') return { error: program };
  const old = subject.old === undefined ? undefined : runner.values.convertValue(subject.old, subject.shape);
  return runner.evaluate(program, {
    self: runner.values.convertValue(subject.value, subject.shape),
    oldSelf: oldSelf === 'optional' ? (old ? Optional.of(old) : Optional.none()) : old,
    it: runner.values.convertValue(value ?? null, shape),
    key: typeof location?.step === 'number' ? BigInt(location.step) : location?.step,
  });
}

/** Returns `subject.priorFindings`, except those within an exempt value that are not type errors. */
export function omitExemptFindings(subject: RuleSubject, runner: RuleRunner): FieldFinding[] {
  let findings = subject.priorFindings;
  for (const rule of subject.shape.builtInRules) {
    if (!rule.isExemption || findings.length === 0) continue;
    for (const field of collectFields(subject, rule.path, 0, [])) {
      if (evaluateRule(rule, subject, field, runner).value !== true) continue;
      const prefix = flattenLinkedPath(field.location);
      findings = findings.filter(
        ({ code, path }) => code === 'type' || prefix.some((step, index) => step !== path[index]),
      );
    }
  }
  return findings;
}

export function checkBuiltInRules(subject: RuleSubject, runner: RuleRunner): FieldFinding[] {
  const findings: FieldFinding[] = [];
  for (const rule of subject.shape.builtInRules) {
    if (rule.isExemption) continue;
    for (const field of findRuleTargets(rule, subject, runner.values)) {
      const { value, error } = evaluateRule(rule, subject, field, runner);
      if (value === true) continue;
      const path = flattenLinkedPath(field.location);
      // Report one finding per path. Any prior finding may be the cause of an evaluation error, so it suppresses that.
      const isAlreadyReported = subject.priorFindings.some((prior) => error || String(prior.path) === String(path));
      if (isAlreadyReported) continue;
      const source = { rule: rule.rule, path: flattenLinkedPath(subject.location) };
      if (!error)
        findings.push({ path, code: 'rule', message: rule.message, isMissingField: rule.isMissingField, source });
      else runner.warnings.push({ path, code: 'rule-not-run', message: `"${rule.message}" was not checked: ${error}` });
    }
  }
  return findings;
}
