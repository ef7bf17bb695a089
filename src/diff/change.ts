import type { GroupVersionKind } from '../core/definition/definition.ts';

export type ChangeType =
  | 'field-added'
  | 'field-removed'
  | 'required'
  | 'type'
  | 'enum'
  | 'bound'
  | 'constraint'
  | 'default'
  | 'rule'
  | 'scope';

/**
 * `added` and `removed` apply to fields, and `stricter` and `looser` to constraints. `changed` is none of those, such
 * as a new default. A stricter constraint is not breaking if no previously valid manifest can violate it.
 */
export type ChangeEffect = 'added' | 'removed' | 'stricter' | 'looser' | 'changed';

export interface Change {
  /** Such as `spec.ports[].name`; empty for the root. */
  path: string;
  type: ChangeType;
  effect: ChangeEffect;
  /** True if a previously valid manifest may now be invalid. */
  breaking: boolean;
  message: string;
}

export type LocalChange = Omit<Change, 'path'>;

export const createChange = (
  type: ChangeType,
  effect: ChangeEffect,
  message: string,
  breaking: boolean = effect === 'stricter',
): LocalChange => ({ type, effect, breaking, message });

export interface KindChange extends GroupVersionKind {
  /** In the report of `publish`, the release that contains the kind, such as `kubernetes 1.33`. */
  release?: string;
  /** `retired`: removed upstream, but its schema stays in the catalog. `updated` includes changes to descriptions. */
  status: 'added' | 'removed' | 'retired' | 'updated';
  breaking: boolean;
  changes: Change[];
}

export interface Diff {
  breaking: boolean;
  kinds: KindChange[];
}
