/** Checks each Argo CD Application against its AppProject. */

import { asList, getField, getString, type Json, type JsonObject } from '../json.ts';
import { createLinearMatcher } from '../pattern/matcher.ts';
import { escapeText } from '../pattern/rewrite.ts';
import { findPlaceholderPaths, hasPlaceholder } from '../resource/placeholders.ts';
import { getNamespace, type Resource } from '../resource/resource.ts';
import {
  type Cluster,
  type ClusterFinding,
  createReferenceFinding,
  createReferenceWarning,
  isMissing,
} from './cluster.ts';
import { type Field, getGroupKind, matchFields } from './fields.ts';

const IN_CLUSTER = { server: 'https://kubernetes.default.svc', name: 'in-cluster' };

/** A leading `!` negates the glob. One with a character class or alternatives is assumed to match. */
function matchesGlob(glob: string, text: string): boolean {
  if (/[[{]/.test(glob)) return true;
  const isNegated = glob.startsWith('!');
  const pattern = Array.from(
    glob.slice(Number(isNegated)),
    (character) => ({ '*': '.*', '?': '.' })[character] ?? escapeText(character),
  );
  return createLinearMatcher(`^${pattern.join('')}$`).test(text) !== isNegated;
}

/** Argo CD completes a destination's `name` or `server` from the cluster's Secret. One that is unknown here may match. */
function isDestinationPermitted(project: JsonObject, destination: Json): boolean {
  const isInCluster = Object.entries(IN_CLUSTER).some(([key, value]) => getString(destination, key) === value);
  const namespace = getString(destination, 'namespace') ?? '';
  const matchesKey = (entry: Json, key: 'server' | 'name'): boolean => {
    const [glob, text] = [
      getString(entry, key),
      getString(destination, key) ?? (isInCluster && key === 'server' ? IN_CLUSTER.server : undefined),
    ];
    return glob !== undefined && (text === undefined || matchesGlob(glob, text));
  };
  const entries = asList(getField(project, 'spec.destinations'));
  const isDenied = entries.some((entry) => {
    const glob = getString(entry, 'namespace') ?? '';
    return (
      glob.startsWith('!') &&
      !matchesGlob(glob, namespace) &&
      getString(destination, 'server') &&
      matchesKey(entry, 'server')
    );
  });
  const isAllowed = (entry: Json): boolean =>
    (matchesKey(entry, 'server') || matchesKey(entry, 'name')) &&
    matchesGlob(getString(entry, 'namespace') ?? '', namespace);
  return !isDenied && entries.some(isAllowed);
}

/** Argo CD compares repository URLs without case, `ssh://` and `.git`. */
const normalizeUrl = (url: Json): string =>
  String(url)
    .trim()
    .toLowerCase()
    .replace(/^(!?)ssh:\/\//, '$1')
    .replace(/(\.git)?\/*$/, '')
    .replace(/(?<=@[^/:]+):(?!\d+\/)/, '/');

function checkPermissions(application: Resource, project: Resource): ClusterFinding[] {
  const root: Field = { path: [], value: application.value };
  const description = `AppProject/${getString(project.value, 'metadata.name')}`;
  const isKnown = ({ value }: Field): boolean => findPlaceholderPaths([value, project.value.spec ?? null]).length === 0;
  const destinations = matchFields(root, 'spec.destination')
    .filter((field) => isKnown(field) && !isDestinationPermitted(project.value, field.value))
    .map(({ path }) =>
      createReferenceFinding(application, path, `is not among the destinations of ${description}`, [project]),
    );
  // A repository's Secret can also add it to a project, so this is a warning.
  const globs = asList(getField(project.value, 'spec.sourceRepos')).map(normalizeUrl);
  const sources = [...matchFields(root, 'spec.source.repoURL'), ...matchFields(root, 'spec.sources.*.repoURL')]
    .filter((field) => isKnown(field) && !globs.some((glob) => matchesGlob(glob, normalizeUrl(field.value))))
    .map(({ path }) => createReferenceWarning(application, path, `is not among the sourceRepos of ${description}`));
  return [...destinations, ...sources];
}

export function checkProjects(cluster: Cluster): ClusterFinding[] {
  // Projects are in Argo CD's own namespace, which need not be that of the Application.
  const projects = [...cluster.existing.list('AppProject'), ...cluster.inventory.list('AppProject')];
  const projectsByName = new Map(projects.map((project) => [getString(project.value, 'metadata.name'), project]));
  const [firstProject] = projects;
  // A repository that defines no project manages them elsewhere.
  if (!firstProject) return [];
  return cluster.resources.flatMap((resource) => {
    const name =
      getGroupKind(resource.value) === 'argoproj.io/Application' && getString(resource.value, 'spec.project');
    if (!name || hasPlaceholder(name)) return [];
    const project = projectsByName.get(name);
    if (project) return checkPermissions(resource, project);
    const isAbsent =
      name !== 'default' && isMissing(cluster, { kind: 'AppProject', name, namespace: getNamespace(firstProject) });
    return isAbsent
      ? createReferenceWarning(resource, ['spec', 'project'], `the cluster does not get AppProject/${name}`)
      : [];
  });
}
