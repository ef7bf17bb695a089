/** Finds cycles in Flux's `dependsOn`, in which each resource waits forever for the next. */

import { getString } from '../json.ts';
import type { Path } from '../path.ts';
import type { Resource } from '../resource/resource.ts';
import { formatTruncatedList } from '../text.ts';
import { type Cluster, type ClusterFinding, createReferenceFinding } from './cluster.ts';
import { getGroupKind } from './fields.ts';
import { FLUX_DEPENDENTS } from './reference-table.ts';
import { listReferences } from './references.ts';

/** Reports the entry that closes each cycle. The search is iterative, since a chain can have thousands of resources. */
export function findDependencyCycles({ resources, inventory }: Cluster): ClusterFinding[] {
  const listEdges = (resource: Resource): { path: Path; dependency: Resource }[] =>
    listReferences(resource)
      .filter(({ rule }) => rule.kind === 'self')
      .flatMap(({ field, target }) =>
        inventory.find(target).map((dependency) => ({ path: [...field.path, 'name'], dependency })),
      );
  const findings: ClusterFinding[] = [];
  const states = new Map<Resource, 'open' | 'closed'>();
  for (const start of resources.filter(({ value }) => FLUX_DEPENDENTS.includes(getGroupKind(value)))) {
    const stack = states.has(start) ? [] : [{ resource: start, edges: listEdges(start) }];
    for (let frame = stack.at(-1); frame; frame = stack.at(-1)) {
      const edge = frame.edges.pop();
      states.set(frame.resource, edge ? 'open' : 'closed');
      if (!edge) stack.pop();
      else if (!states.has(edge.dependency))
        stack.push({ resource: edge.dependency, edges: listEdges(edge.dependency) });
      else if (states.get(edge.dependency) === 'open') {
        const cycle = stack
          .slice(stack.findLastIndex(({ resource }) => resource === edge.dependency))
          .map(({ resource }) => resource);
        const names = cycle.map(({ value }) => getString(value, 'metadata.name') ?? '');
        const message = `closes a cycle of dependencies, so none of these is ever applied: ${formatTruncatedList(names, 8)}`;
        findings.push(createReferenceFinding(frame.resource, edge.path, message, cycle));
      }
    }
  }
  return findings;
}
