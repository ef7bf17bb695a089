/** `render --base`: the objects that a change adds to, removes from and alters in each cluster. */

import { structuredPatch } from 'diff';
import { dump } from 'js-yaml';
import { asObject, compareStrings, type JsonObject, toCanonicalJson } from '../core/json.ts';
import type { Unchecked } from '../core/manifest/result.ts';
import { formatForReport } from '../core/manifest/validate-resource.ts';
import type { Problem } from '../core/problem.ts';
import { locateField } from '../core/resource/locate.ts';
import { describeObject, getNamespace, getResourceId, type Resource } from '../core/resource/resource.ts';
import { MASK } from '../core/resource/secrets.ts';
import type { InputArgument } from '../load/arguments.ts';
import { toRealPath } from './base.ts';
import { type Comparison, openComparison } from './comparison.ts';
import { reportRenderFailures } from './failures.ts';
import { listDeployed, maskObject, type RenderOptions, STANDALONE_CLUSTER } from './render.ts';

export interface ObjectChange {
  cluster: string;
  change: 'added' | 'removed' | 'changed';
  /** Such as `Deployment/web`. */
  resource: string;
  namespace?: string;
  /** Where it is defined; for a removed object, where it was. */
  file: string;
  line: number;
  /** The hunks of a unified diff of its YAML, with sorted keys. Empty if only a masked value has changed. */
  diff: string;
}

export interface RenderChanges {
  changes: ObjectChange[];
  problems: Problem[];
  /** What was not rendered in the roots that read a changed file. A change there is not among `changes`. */
  unchecked: Unchecked[];
  /** What could not be rendered in the base. Its objects count as added. */
  notes: string[];
}

type Pair = [previous: Resource | undefined, current: Resource | undefined];

/** The time of a line diff grows with the square of its length. Past this many edits, the whole object is replaced. */
const MAX_EDIT_COUNT = 2000;

/** Returns the masked form of both objects, in which a changed entry of a Secret still differs. */
function maskPair([previous, current]: Pair): (JsonObject | undefined)[] {
  const secrets = [previous, current].flatMap((resource) => resource?.secrets ?? []);
  const [oldObject, object] = [previous, current].map((resource) => resource && maskObject(resource.value, secrets));
  for (const field of object?.kind === 'Secret' ? ['data', 'stringData'] : []) {
    const [oldEntries = {}, entries = {}] = [previous, current].map((resource) => asObject(resource?.value[field]));
    const maskedEntries = asObject(object?.[field]);
    for (const key of Object.keys(maskedEntries))
      if (Object.hasOwn(oldEntries, key) && oldEntries[key] !== entries[key]) maskedEntries[key] = `${MASK} (changed)`;
  }
  return [oldObject, object];
}

function createDiff(pair: Pair): string {
  const [oldText = '', text = ''] = maskPair(pair).map((object) =>
    object ? dump(object, { sortKeys: true, lineWidth: -1 }) : '',
  );
  const patch =
    oldText && text
      ? structuredPatch('', '', oldText, text, '', '', { context: 3, maxEditLength: MAX_EDIT_COUNT })
      : undefined;
  if (!patch) return oldText.replace(/^(?=.)/gms, '-') + text.replace(/^(?=.)/gms, '+');
  return patch.hunks
    .map(
      ({ oldStart, oldLines, newStart, newLines, lines }) =>
        `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@\n${lines.join('\n')}\n`,
    )
    .join('');
}

/** Pairs the copies of one object, of which a cluster can get several. Equal ones are no change, and are left out. */
function pairCopies(previous: Resource[], current: Resource[]): Pair[] {
  const getContent = ({ value }: Resource): string => toCanonicalJson(value);
  const oldGroups = Map.groupBy(previous, getContent);
  const changed = current.filter((resource) => !oldGroups.get(getContent(resource))?.pop());
  const replaced = [...oldGroups.values()].flat();
  return Array.from({ length: Math.max(changed.length, replaced.length) }, (_, index) => [
    replaced[index],
    changed[index],
  ]);
}

/** Returns the current name of each old cluster whose root was renamed: one that is gone, to the new one most like it. */
function findRenamedClusters(previous: Resource[], current: Resource[]): Map<string | undefined, string | undefined> {
  const [oldIds, ids] = [previous, current].map(
    (resources) =>
      new Map(
        [...Map.groupBy(resources, ({ cluster }) => cluster)].map(([name, group]) => [
          name,
          new Set(group.map(getResourceId)),
        ]),
      ),
  ) as [Map<string | undefined, Set<string | undefined>>, Map<string | undefined, Set<string | undefined>>];
  const renames = new Map<string | undefined, string | undefined>();
  const newNames = new Set(ids.keys().filter((name) => name && !oldIds.has(name)));
  for (const [oldName, objectIds] of [...oldIds].filter(([name]) => name && !ids.has(name))) {
    const countShared = (name: string | undefined): number => objectIds.intersection(ids.get(name) ?? new Set()).size;
    const [closest] = [...newNames].sort((left, right) => countShared(right) - countShared(left));
    if (countShared(closest) * 2 > objectIds.size && newNames.delete(closest)) renames.set(oldName, closest);
  }
  return renames;
}

function compareResources(previous: Resource[], current: Resource[]): ObjectChange[] {
  const renames = findRenamedClusters(previous, current);
  const getCluster = ({ cluster }: Resource): string => renames.get(cluster) ?? cluster ?? STANDALONE_CLUSTER;
  const getKey = (resource: Resource): string =>
    `${getCluster(resource)}\n${getResourceId(resource) ?? describeObject(resource.value)}`;
  const [oldGroups, groups] = [Map.groupBy(previous, getKey), Map.groupBy(current, getKey)];
  return [...new Set([...oldGroups.keys(), ...groups.keys()])]
    .sort(compareStrings)
    .flatMap((key) => pairCopies(oldGroups.get(key) ?? [], groups.get(key) ?? []))
    .map((pair): ObjectChange => {
      const resource = (pair[1] ?? pair[0]) as Resource;
      const [{ file, line }, namespace] = [locateField(resource), getNamespace(resource)];
      return {
        cluster: getCluster(resource),
        change: !pair[0] ? 'added' : !pair[1] ? 'removed' : 'changed',
        resource: formatForReport(describeObject(resource.value), resource.secrets),
        ...(namespace && { namespace: formatForReport(namespace, resource.secrets) }),
        file,
        line,
        diff: createDiff(pair),
      };
    });
}

/** The old side is the whole repository, so its standalone files are narrowed to the arguments, and given their names. */
function listPreviousResources(
  { previous, toCurrentPath, isArgument }: Comparison,
  problems: Problem[],
): ReturnType<typeof listDeployed> {
  const standaloneFiles = previous.standaloneFiles
    .filter(({ input }) => isArgument(toCurrentPath(toRealPath(input.name))))
    .map((file) => ({
      ...file,
      input: { ...file.input, name: previous.renderOptions.formatPath?.(file.input.name) ?? file.input.name },
    }));
  return listDeployed({ ...previous, standaloneFiles }, problems);
}

export async function renderChanges(
  inputs: readonly InputArgument[],
  options: RenderOptions & { base: string },
): Promise<RenderChanges> {
  using comparison = await openComparison(inputs, options, options.base);
  const { current, previous } = comparison;
  const { problems, unchecked } = reportRenderFailures(current);
  const oldProblems = reportRenderFailures(previous).problems;
  // Each root is compared whole, also where an argument affects only a part of it.
  const affectedUnits = new Set(current.rendered.roots.flatMap(({ units }) => units));
  const [oldResources = [], resources = []] = [
    listPreviousResources(comparison, oldProblems),
    listDeployed({ ...current, rendered: { ...current.rendered, affectedUnits } }, problems),
  ].map((groups) =>
    groups.filter(({ name }) => options.roots?.includes(name) ?? true).flatMap((group) => group.resources),
  );
  return {
    changes: compareResources(oldResources, resources),
    problems: [...current.diagnostics.problems, ...problems],
    unchecked,
    notes: oldProblems.map(({ message }) => `left out of the base: ${message}`),
  };
}
