/** Selects the fields of an object by a dotted pattern, and finds the pod template of a workload. */

import { asObject, getOwnProperty, type Json, type JsonObject } from '../json.ts';
import type { Path } from '../path.ts';
import { getGroupVersionKind } from '../resource/resource.ts';

export interface Field {
  path: Path;
  value: Json;
}

/** Returns the fields below `parent` that match `pattern`, in which `*` is any list item and `a|b` is either key. */
export function matchFields(parent: Field, pattern: string): Field[] {
  const matchStep = ({ path, value }: Field, step: string): Field[] => {
    if (step === '*')
      return Array.isArray(value) ? value.map((item, index) => ({ path: [...path, index], value: item })) : [];
    return step.split('|').flatMap((key) => {
      const child = getOwnProperty(asObject(value), key) ?? null;
      return child === null ? [] : { path: [...path, key], value: child };
    });
  };
  return pattern
    .split('.')
    .filter(Boolean)
    .reduce((fields, step) => fields.flatMap((field) => matchStep(field, step)), [parent]);
}

/** Such as `apps/Deployment`, or `/Pod` for the core group. */
export function getGroupKind(object: JsonObject): string {
  const { group, kind } = getGroupVersionKind(object);
  return `${group}/${kind}`;
}

const POD_TEMPLATE_PATTERNS = new Map([
  ['/Pod', ''],
  ['/ReplicationController', 'spec.template'],
  ['apps/DaemonSet', 'spec.template'],
  ['apps/Deployment', 'spec.template'],
  ['apps/ReplicaSet', 'spec.template'],
  ['apps/StatefulSet', 'spec.template'],
  ['batch/Job', 'spec.template'],
  ['batch/CronJob', 'spec.jobTemplate.spec.template'],
]);

/** Returns the field that has the `metadata` and `spec` of the pods of `object`, if it is a built-in workload or a Pod. */
export function findPodTemplate(object: JsonObject): Field | undefined {
  const pattern = POD_TEMPLATE_PATTERNS.get(getGroupKind(object));
  return pattern === undefined ? undefined : matchFields({ path: [], value: object }, pattern)[0];
}
