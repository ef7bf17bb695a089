/** Looks up the rules of a built-in type. */

import { memoizeByString } from '../memo.ts';
import { flattenRow, type RulePart, type RuleTable, splitWords, type TypeRules } from './parts.ts';
import { ADMISSION } from './rules/admission.ts';
import { AUTOSCALING } from './rules/autoscaling.ts';
import { BATCH } from './rules/batch.ts';
import { CERTIFICATES } from './rules/certificates.ts';
import { CLUSTER } from './rules/cluster.ts';
import { CONFIG } from './rules/config.ts';
import { CONTAINERS } from './rules/containers.ts';
import { DEVICES } from './rules/devices.ts';
import { EVENTS } from './rules/events.ts';
import { FLOW_CONTROL } from './rules/flow-control.ts';
import { METADATA } from './rules/metadata.ts';
import { NETWORKING } from './rules/networking.ts';
import { POD_GROUPS } from './rules/pod-groups.ts';
import { PODS } from './rules/pods.ts';
import { RBAC } from './rules/rbac.ts';
import { RESOURCE_SLICES } from './rules/resource-slices.ts';
import { RESOURCES } from './rules/resources.ts';
import { SCHEDULING } from './rules/scheduling.ts';
import { SECURITY } from './rules/security.ts';
import { SERVICES } from './rules/services.ts';
import { STORAGE } from './rules/storage.ts';
import { VOLUMES } from './rules/volumes.ts';
import { WORKLOADS } from './rules/workloads.ts';

const TABLES: RuleTable[] = [
  METADATA,
  PODS,
  CONTAINERS,
  RESOURCES,
  SCHEDULING,
  SECURITY,
  VOLUMES,
  WORKLOADS,
  BATCH,
  AUTOSCALING,
  SERVICES,
  NETWORKING,
  CONFIG,
  RBAC,
  STORAGE,
  DEVICES,
  ADMISSION,
  CLUSTER,
  CERTIFICATES,
  EVENTS,
  FLOW_CONTROL,
  POD_GROUPS,
  RESOURCE_SLICES,
];

/** A rule part with one of its row's expanded paths. */
export interface ScopedRulePart {
  path: string[];
  part: RulePart;
}

/** Expands alternatives: `a|b.c` becomes `[a, c]` and `[b, c]`. */
function expandRowPath(name: string): string[][] {
  const steps = name === 'self' ? [] : name.split('.');
  const appendStep = (paths: string[][], step: string): string[][] =>
    paths.flatMap((path) => step.split('|').map((field) => [...path, field]));
  return steps.reduce(appendStep, [[]]);
}

let rulesByType: Map<string, TypeRules[]> | undefined;

/** Returns the entries of all tables, grouped by type name. The index is built on first use. */
export function getRulesByType(): ReadonlyMap<string, TypeRules[]> {
  if (rulesByType) return rulesByType;
  rulesByType = new Map();
  for (const [types, entry] of TABLES.flatMap(Object.entries)) {
    for (const type of splitWords(types)) rulesByType.getOrInsert(type, []).push(entry);
  }
  return rulesByType;
}

/** Returns the rule parts of `type`, such as `apps.Deployment`. All versions of a group share them. */
export const getRuleParts: (type: string) => ScopedRulePart[] = memoizeByString((type) =>
  (getRulesByType().get(type) ?? []).flatMap(Object.entries).flatMap(([names, row]) => {
    const paths = splitWords(names).flatMap(expandRowPath);
    return flattenRow(row).flatMap((part) => paths.map((path) => ({ path, part })));
  }),
);

/** If `release` is unknown, only parts without `since` and `until` are active. */
export function isActiveInRelease(release: number | undefined, { since, until }: RulePart): boolean {
  if (release === undefined) return since === undefined && until === undefined;
  return release >= (since ?? 0) && release <= (until ?? Infinity);
}

/** The tables cover stable versions, and from 1.30 on also alphas and betas, except resource.k8s.io's alphas. */
export function hasRules(group: string, version: string, release = 0): boolean {
  return /^v\d+$/.test(version) || (release >= 30 && !(group === 'resource.k8s.io' && version.includes('alpha')));
}

/** Converts `io.k8s.api.apps.v1.Deployment` to `apps.Deployment`. */
export const getSchemaTypeName = (name: string): string => name.replace(/^.*\.(\w+)\.v\d\w*\.(?=\w+$)/, '$1.');

export const getKindTypeName = (group: string, kind: string): string => `${group.split('.')[0] || 'core'}.${kind}`;
