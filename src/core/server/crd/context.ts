import type { SchemaType } from '../../cel/check/schema-types.ts';
import type { Json, JsonObject } from '../../json.ts';
import type { Path } from '../../path.ts';
import type { Shape } from '../../shape/shape.ts';

/** Records a finding at `path` within a CRD. */
export type Reporter = (path: Path, message: string) => void;

/** Returns a reporter that prepends `base` to each path. */
export const prefixReporter =
  (report: Reporter, ...base: Path): Reporter =>
  (path, message) =>
    report([...base, ...path], message);

/** What the validation of a CRD's rules depends on, besides the CRD. */
export interface RuleOptions {
  /** The Kubernetes minor version. If it is undefined, a rule is valid if any release accepts it. */
  release?: number;
  /** The rules and message expressions of the stored CRD. */
  storedExpressions: ReadonlySet<Json | undefined>;
  /** True if the stored CRD has the same schema. The server then waives the cost limit of each expression. */
  isSchemaUnchanged: boolean;
}

/** A node of a CRD's schema, with the properties of its position. */
export interface SchemaNodeContext {
  node: JsonObject;
  shape: Shape;
  isRoot: boolean;
  /** True if an old value can be correlated, that is, every ancestor list is a map list. */
  isCorrelated: boolean;
  /** True under `additionalProperties`, where the server does not validate defaults. */
  isInMap: boolean;
  /** The maximum number of values of this node in one object, or undefined if an ancestor is unbounded. */
  cardinality: number | undefined;
  /** The CEL type of this node, if it is part of the type of an ancestor that has rules. */
  inheritedType?: SchemaType;
  options: RuleOptions;
}
