/** Distinguishes a project's own API groups from those whose CRDs it has copied from other projects. */

import { findGroupSources } from '../sources/public-list.ts';

/** Labels of a group that identify no project. */
const GENERIC_LABELS = new Set(
  'k8s x-k8s kubernetes api apis app apps cloud cluster config core crd helm operator com dev io org net'.split(' '),
);

const MIN_WILDCARD_GROUP_COUNT = 8;

const getDomain = (group: string): string => group.split('.').slice(-2).join('.');

export const isListedGroup = (group: string): boolean => findGroupSources(group, undefined).length > 0;

/** Returns true if the project name in `group`, such as `velero` in `velero.io`, is a word of `projectPath`. */
function isNamedAfterProject(group: string, projectPath: string): boolean {
  const label = group.split('.').findLast((name) => !GENERIC_LABELS.has(name));
  return label !== undefined && `-${projectPath.toLowerCase().replace(/[^a-z\d]+/g, '-')}-`.includes(`-${label}-`);
}

/**
 * Returns the project's own among `groups`, or all of them if there is no evidence for any. `declaredGroups` are those
 * of its Go packages, and `projectPath` is its owner and name.
 */
export function selectOwnGroups(
  groups: readonly string[],
  declaredGroups: ReadonlySet<string>,
  projectPath: string,
): string[] {
  const ownDomains = new Set(groups.filter((group) => declaredGroups.has(group)).map(getDomain));
  const ownGroups = groups.filter((group) => {
    if (declaredGroups.has(group)) return true;
    if (ownDomains.size === 0) return !isListedGroup(group) || isNamedAfterProject(group, projectPath);
    return !isListedGroup(group) && (ownDomains.has(getDomain(group)) || isNamedAfterProject(group, projectPath));
  });
  return ownGroups.length > 0 ? ownGroups : [...groups];
}

/** Returns `groups` with many subdomains of one domain, as a Crossplane provider has, replaced by a wildcard. */
export function createGroupPatterns(groups: readonly string[], copiedGroups: readonly string[]): string[] {
  return [...Map.groupBy(groups, (group) => group.slice(group.indexOf('.')))].flatMap(([suffix, subdomains]) =>
    subdomains.length >= MIN_WILDCARD_GROUP_COUNT && !copiedGroups.some((group) => group.endsWith(suffix))
      ? `*${suffix}`
      : subdomains,
  );
}

export const describeCopiedGroups = (groups: readonly string[]): string[] =>
  groups.length > 0
    ? [`\`groups\` excludes ${groups.join(', ')}, whose CRDs appear to be copies from other projects`]
    : [];
