/**
 * Converts shapes to a tree of subschemas, which write.ts serializes as both variants. An optional
 * `size: { type: integer, minimum: 1 }` becomes
 *
 *   { "type": ["integer", "null"], "minimum": 1, "maximum": 9223372036854776000 }
 *
 * Null is allowed because the API server prunes it, and the maximum is the largest int64 as a double. A required
 * `size` rejects null, so a shape is built once for each kind of use.
 */

import { compileBuiltInRules } from '../cel/compile/built-in.ts';
import { compileRule, type RuleReport } from '../cel/compile/rule.ts';
import { resolveUnknowns } from '../condition/approximation.ts';
import { isTyped } from '../definition/structural.ts';
import type { JsonObject } from '../json.ts';
import { isNullAllowed, isRetainedNullValid } from '../shape/junctors.ts';
import {
  type Check,
  canHaveType,
  FIELDLESS_SHAPE,
  type Field,
  getRequiredFields,
  getRuleMessage,
  getUndeclaredFieldShape,
  type Shape,
} from '../shape/shape.ts';
import { addChecks, addContentAssertions, addRequired, addType, addValueAssertions } from './assertions.ts';
import { isInheritedName, toExactPattern } from './conditions.ts';
import {
  CLOSED_IF_STRICT,
  createAnnotation,
  estimateWeight,
  type Keywords,
  type SchemaValue,
  type Subschema,
  SubschemaUse,
} from './subschema.ts';

export interface ConversionReport {
  /** The compilation status of each CEL rule. A rule that repeats in equal subtrees is listed once. */
  rules: RuleReport[];
  /** Describes the upstream constraints that the schemas do not enforce. */
  notes: string[];
}

/** The location of the first use of a shape. */
interface SchemaLocation {
  path: string;
  name: string;
  /** The API server discards the value on create, and checks it only for unknown fields. */
  discarded: boolean;
}

class SchemaBuilder {
  private readonly report: ConversionReport;
  private readonly isBuiltIn: boolean;
  /** Subschema caches: index 0 for uses that reject null, 1 for those that accept it, 2 for discarded values. */
  private readonly subschemas = [0, 1, 2].map(() => new Map<Shape, Subschema>());
  private readonly checks = new Map<Shape, Check[]>();

  constructor(report: ConversionReport, isBuiltIn: boolean) {
    this.isBuiltIn = isBuiltIn;
    this.report = report;
  }

  useSubschema(
    { description, shape }: Field,
    parent: SchemaLocation,
    segment: string,
    name: string,
    optional: boolean,
  ): SubschemaUse {
    const discarded = parent.discarded || shape.presence === 'discarded';
    const nullable = discarded || isNullAllowed(shape, optional);
    const subschemas = this.subschemas[discarded ? 2 : Number(nullable)] as Map<Shape, Subschema>;
    let subschema = subschemas.get(shape);
    if (subschema) {
      subschema.useCount++;
      subschema.cyclic ||= subschema.weight === Infinity;
    } else {
      const isLeaf = !discarded && !canHaveType(shape, 'object') && !shape.items && !shape.junctors;
      subschema = { body: {}, name, useCount: 1, weight: Infinity, cyclic: false, isLeaf, lines: undefined };
      subschemas.set(shape, subschema);
      const path = parent.path + (segment === '.' ? (parent.path && '.') + name : segment);
      this.fillBody(subschema.body, shape, { path, name, discarded }, nullable);
      subschema.weight = estimateWeight(subschema.body);
    }
    return new SubschemaUse(description, subschema);
  }

  private fillBody(body: Keywords, shape: Shape, location: SchemaLocation, nullable: boolean): void {
    const keywords = body as JsonObject;
    const { discarded, path, name } = location;
    if (!discarded || shape.decodedEarly) addType(keywords, shape, nullable);
    if (shape.default !== undefined) body.default = shape.default;
    if (!discarded) addValueAssertions(keywords, shape, nullable, this.isBuiltIn);
    if (shape.annotations) Object.assign(body, shape.annotations);
    // A built-in list with `maxItems: 0` has no items to validate.
    const isAlwaysEmpty = this.isBuiltIn && shape.maxItems === 0;
    if (shape.items && !isAlwaysEmpty)
      body.items = this.useSubschema(
        shape.items,
        location,
        '[]',
        `${name}Item`,
        isRetainedNullValid(shape.items.shape),
      );
    const mayHaveKeys = discarded || canHaveType(shape, 'object');
    if (mayHaveKeys) this.addFields(body, shape, location);
    if (discarded) {
      for (const { rule } of shape.rules) this.report.rules.push({ path, rule, status: 'not-on-create' });
    } else {
      this.addAssertions(body, shape, location, nullable);
    }
    // Must be the last keyword, so that the non-strict variant can omit its line and the preceding comma.
    if (mayHaveKeys) body.additionalProperties = this.buildAdditionalProperties(shape, location);
  }

  private addFields(body: Keywords, shape: Shape, location: SchemaLocation): void {
    const required = location.discarded || shape.required.size === 0 ? undefined : new Set(getRequiredFields(shape));
    if (required) addRequired(body as JsonObject, shape, [...required]);
    const properties = new Map<string, SchemaValue>();
    for (const [name, field] of shape.fields) {
      const schema = this.useSubschema(field, location, '.', name, !required?.has(name));
      if (isInheritedName(name))
        body.patternProperties = { ...(body.patternProperties as Keywords), [toExactPattern(name)]: schema };
      properties.set(name, isInheritedName(name) ? createAnnotation(field.description) : schema);
    }
    // The key is set even when it is undefined. That makes `mergeInto` put a condition's `properties` under `allOf`,
    // where they do not count as known fields for `additionalProperties`.
    body.properties = properties.size > 0 ? properties : undefined;
    if (shape.keys && !location.discarded)
      body.propertyNames = this.useSubschema(shape.keys, location, '.*', `${location.name}Key`, false);
  }

  private buildAdditionalProperties(shape: Shape, location: SchemaLocation): SchemaValue | undefined {
    const { values } = shape;
    if (values === false) return location.discarded ? undefined : false;
    const undeclaredShape = getUndeclaredFieldShape(shape);
    if (!undeclaredShape) return CLOSED_IF_STRICT;
    if (typeof values !== 'object' && undeclaredShape !== FIELDLESS_SHAPE) return undefined;
    const field = typeof values === 'object' ? values : { description: undefined, shape: undeclaredShape };
    return this.useSubschema(field, location, '.*', `${location.name}Value`, true);
  }

  private addAssertions(body: Keywords, shape: Shape, location: SchemaLocation, nullable: boolean): void {
    if (isTyped(shape.decoding) && shape.junctors?.anyOf.length) {
      // In OpenAPI, the alternatives are complete types, which have descriptions and may be recursive.
      body.anyOf = shape.junctors.anyOf.map((branch) =>
        this.useSubschema(branch, location, '', `${location.name}Option`, true),
      );
    }
    if (!addContentAssertions(body as JsonObject, shape, nullable)) {
      this.report.notes.push(
        `a constraint on ${location.path || 'the root'} exceeds the size limit and is not enforced`,
      );
    }
    addChecks(
      body as JsonObject,
      shape,
      nullable,
      shape.rules.length + shape.builtInRules.length > 0 ? this.compileChecks(shape, location.path) : shape.checks,
    );
  }

  private compileChecks(shape: Shape, path: string): Check[] {
    return this.checks.getOrInsertComputed(shape, () => {
      const checks = [...shape.checks, ...compileBuiltInRules(shape)];
      for (const rule of shape.rules) {
        const { condition, ...outcome } = compileRule(rule, shape);
        this.report.rules.push({ path, rule: rule.rule, ...outcome });
        checks.push({ condition: resolveUnknowns(condition), message: getRuleMessage(rule) });
      }
      return checks;
    });
  }
}

export function buildSchema(root: Field, report: ConversionReport): SubschemaUse {
  return new SchemaBuilder(report, root.shape.decoding === 'built-in').useSubschema(
    root,
    { path: '', name: '', discarded: false },
    '',
    'root',
    false,
  );
}
