/**
 * Validates a decoded object against its shape, like `customResourceStrategy.Validate`, or `ValidateUpdate` if there is
 * an old object. Both objects are traversed together. Old values are correlated only by field name or map list key.
 *
 * Ratcheting: the findings within a value are discarded if it equals its old value. After adding `maxLength: 3`:
 *
 *   old { name: long, size: 1 }   new { name: long, size: 2 }     passes
 *   old { name: long, size: 1 }   new { name: longer, size: 1 }   fails
 */

import { evaluateCondition } from '../condition/evaluation.ts';
import { explainFailure } from '../condition/explanation.ts';
import { UNIQUE_ITEMS } from '../condition/keywords.ts';
import type { Condition, Test } from '../condition/logic.ts';
import { isTyped } from '../definition/structural.ts';
import { formatKeywordError } from '../error-messages.ts';
import type { FieldFinding, FindingCode, Verdict } from '../finding.ts';
import { createMissingFieldFinding } from '../finding.ts';
import type { Json, JsonObject } from '../json.ts';
import { containsJsonValue, getOwnProperty, isObject } from '../json.ts';
import type { LinkedPath } from '../path.ts';
import { flattenLinkedPath } from '../path.ts';
import { isRetainedNullValid } from '../shape/junctors.ts';
import type { Junctors, Shape } from '../shape/shape.ts';
import { ANY_SHAPE, getItemShape, getUndeclaredFieldShape } from '../shape/shape.ts';
import { checkBuiltInRules, omitExemptFindings } from './built-in-rules.ts';
import { Decoder } from './decoder.ts';
import { checkJunctors } from './junctors.ts';
import { findDuplicates, isUnchanged, matchOldItems } from './lists.ts';
import { RuleRunner } from './rule-runner.ts';
import { createTypeFinding, matchesType } from './value-type.ts';

class Checker {
  findings: FieldFinding[] = [];
  /** Findings that are reported even if the value is unchanged. */
  readonly unratcheted = new Set<FieldFinding>();
  readonly rules = new RuleRunner();
  private readonly strict: boolean;
  private readonly ratchets: boolean;
  /** The stack of junctor branches being evaluated, each with the path of its value. Used to detect cycles. */
  private readonly activeBranches: [Shape, LinkedPath | undefined][] = [];

  constructor(strict: boolean, ratchets: boolean) {
    this.ratchets = ratchets;
    this.strict = strict;
  }

  check(shape: Shape, value: Json, old: Json | undefined, path: LinkedPath | undefined): void {
    if (shape === ANY_SHAPE) return;
    const start = this.findings.length;
    this.checkValue(shape, value, old, path);
    if (this.ratchets && old !== undefined && this.findings.length > start && isUnchanged(shape, value, old)) {
      for (const finding of this.findings.splice(start)) if (this.unratcheted.has(finding)) this.findings.push(finding);
    }
  }

  private report(path: LinkedPath | undefined, code: FindingCode, message: string): void {
    this.findings.push({ path: flattenLinkedPath(path), code, message });
  }

  private checkValue(shape: Shape, value: Json, old: Json | undefined, path: LinkedPath | undefined): void {
    if (value === null && isRetainedNullValid(shape)) return;
    if ((value !== null || !shape.nullable) && !matchesType(shape, value)) {
      this.findings.push(createTypeFinding(shape, value, path));
      return;
    }
    const start = this.findings.length;
    if (shape.enum && (value === null || !containsJsonValue(shape.enum, value))) {
      this.report(path, 'value', formatKeywordError('enum', { enum: [...shape.enum] }, value));
    }
    if (value === null) return;
    // Skip `uniqueItems`: `checkList` reports duplicates with their indexes.
    const violations = shape.constraints === true ? [] : explainFailure(shape.constraints, value, UNIQUE_ITEMS);
    for (const message of violations) this.report(path, 'value', message);
    for (const { holds, message } of violations.length > 0 ? [] : shape.serverChecks)
      if (!holds(value)) this.report(path, 'value', message);

    if (Array.isArray(value)) this.checkList(shape, value, old, path);
    else if (typeof value === 'object') this.checkObject(shape, value, old, path);
    if (shape.junctors) this.checkJunctors(shape, shape.junctors, value, path);
    for (const { condition, message } of shape.checks)
      if (evaluateCondition(condition, value) === false) this.report(path, 'rule', message);
    if (shape.builtInRules.length > 0) {
      const subject = { shape, value, old, location: path, priorFindings: this.findings.splice(start) };
      for (const finding of omitExemptFindings(subject, this.rules)) this.findings.push(finding);
      for (const finding of checkBuiltInRules(subject, this.rules)) this.findings.push(finding);
    }
    if (shape.rules.length === 0) return;
    for (const { finding, ratchets } of this.rules.run(shape, value, old, path, this.findings.slice(start))) {
      this.findings.push(finding);
      if (!ratchets) this.unratcheted.add(finding);
    }
  }

  private checkList(shape: Shape, items: Json[], old: Json | undefined, path: LinkedPath | undefined): void {
    const correlatedOld = matchOldItems(shape, items, old);
    for (const [step, item] of items.entries())
      this.check(getItemShape(shape), item, correlatedOld[step], { parent: path, step });
    if (items.length < 2) return;
    const isKeyed = shape.uniqueBy.length > 0 || !hasConjunct(shape.constraints, UNIQUE_ITEMS);
    const duplicates = (isKeyed ? shape.uniqueBy : [shape.listKeys]).flatMap((keys) =>
      findDuplicates(shape, items, keys),
    );
    for (const { index, message } of duplicates) this.report({ parent: path, step: index }, 'duplicate', message);
  }

  private checkObject(shape: Shape, object: JsonObject, old: Json | undefined, path: LinkedPath | undefined): void {
    for (const step of shape.required) {
      if (getOwnProperty(object, step) === undefined)
        this.findings.push(createMissingFieldFinding(flattenLinkedPath({ parent: path, step })));
    }
    const undeclared = getUndeclaredFieldShape(shape);
    let propertyCount = 0;
    for (const step in object) {
      propertyCount++;
      const fieldPath = { parent: path, step };
      const child = shape.fields.get(step)?.shape ?? undeclared;
      for (const message of shape.keys ? explainFailure(shape.keys.shape.constraints, step) : [])
        this.report(fieldPath, 'value', `invalid key: ${message}`);
      if (child)
        this.check(child, object[step] ?? null, isObject(old) ? getOwnProperty(old, step) : undefined, fieldPath);
    }
    const { minProperties, maxProperties } = shape;
    if (propertyCount < minProperties)
      this.report(path, 'value', formatKeywordError('minProperties', { minProperties }, object));
    if (propertyCount > maxProperties)
      this.report(path, 'value', formatKeywordError('maxProperties', { maxProperties }, object));
  }

  private checkJunctors(shape: Shape, junctors: Junctors, value: Json, path: LinkedPath | undefined): void {
    const tryBranch = (branch: Shape, isAlternative: boolean): FieldFinding[] => {
      const { findings } = this;
      // In OpenAPI each `anyOf` branch is a complete type with its own fields, so the value is decoded per branch.
      const decoder = isAlternative && isTyped(shape.decoding) ? new Decoder(this.strict) : undefined;
      const decoded = decoder ? decoder.decode(branch, value, path) : value;
      this.findings = decoder?.findings ?? [];
      // A `$ref` cycle can re-enter a branch for the same value, which adds no constraint.
      if (!this.activeBranches.some(([activeBranch, activePath]) => activeBranch === branch && activePath === path)) {
        this.activeBranches.push([branch, path]);
        this.check(branch, decoded, undefined, path);
        this.activeBranches.pop();
      }
      const branchFindings = this.findings;
      this.findings = findings;
      return branchFindings;
    };
    for (const finding of checkJunctors(junctors, flattenLinkedPath(path), tryBranch)) this.findings.push(finding);
  }
}

/** Returns true if `condition` is `conjunct`, or an `and` with `conjunct` as an operand. */
export const hasConjunct = (condition: Condition, conjunct: Condition): boolean =>
  condition === conjunct ||
  (typeof condition !== 'boolean' && condition.op === 'and' && condition.of.includes(conjunct as Test));

/** Validates `value`, as an update if `old` is given. Both must already be decoded. */
export function checkResource(shape: Shape, value: Json, old: Json | undefined, strict: boolean): Verdict {
  // Built-in kinds have no ratcheting: the server cannot have stored an invalid object.
  const ratchets = shape.decoding !== 'built-in';
  const runChecker = (object: Json, oldObject: Json | undefined): Verdict => {
    const checker = new Checker(strict, ratchets);
    checker.check(shape, object, oldObject, undefined);
    return { findings: checker.findings, warnings: checker.rules.warnings };
  };
  const verdict = runChecker(value, old);
  const isDuplicate = ({ code }: FieldFinding): boolean => code === 'duplicate';
  // The server skips the duplicate check for all lists if any list of the old object contains a duplicate.
  if (
    old === undefined ||
    !ratchets ||
    !verdict.findings.some(isDuplicate) ||
    !runChecker(old, undefined).findings.some(isDuplicate)
  )
    return verdict;
  return { ...verdict, findings: verdict.findings.filter((finding) => !isDuplicate(finding)) };
}
