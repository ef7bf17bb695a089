import type { Cluster, ClusterFinding } from './cluster.ts';
import { findDependencyCycles } from './dependencies.ts';
import { checkProjects } from './projects.ts';
import { checkNamespaces, checkReferences } from './references.ts';
import { checkSelectors } from './selectors.ts';

const CHECKS = [checkNamespaces, checkReferences, checkSelectors, findDependencyCycles, checkProjects];

/** Checks the references between the objects of `cluster`. */
export const checkCluster = (cluster: Cluster): ClusterFinding[] => CHECKS.flatMap((check) => check(cluster));
