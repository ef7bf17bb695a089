/** The clusters generator. It reads the name, server and project of a cluster's Secret, and never its credentials. */

import { awaitAllSettled } from '../../../core/collections.ts';
import { asObject, compareStrings, getField, isZero, type Json, type JsonObject } from '../../../core/json.ts';
import { listRequirements, matchesSelector } from '../../../core/kubernetes/label-selector.ts';
import { LAST_APPLIED_ANNOTATION } from '../../../core/resource/apply-settings.ts';
import { type LocatedValue, selectField } from '../../../core/resource/origin.ts';
import { hasPlaceholder } from '../../../core/resource/placeholders.ts';
import type { Resource } from '../../../core/resource/resource.ts';
import { decodeData } from '../../../core/resource/secrets.ts';
import { createFailure } from '../../errors.ts';
import { createUnknownValue } from '../../generation.ts';
import { IN_CLUSTER, isClusterSecret } from '../destination.ts';
import type { Generator, GeneratorContext } from './context.ts';
import { createParameterSet, flattenValues, normalizeName, type ParameterSet } from './parameters.ts';
import { addValues } from './values.ts';

const METADATA_PATHS = [
  ['metadata', 'labels'],
  ['metadata', 'annotations'],
];

const getLabels = ({ value }: Resource): JsonObject => asObject(getField(value, 'metadata.labels'));

function createCluster(
  { name = '', server = '', project = '' }: Record<string, string>,
  metadata: JsonObject | undefined,
  { renderer }: GeneratorContext,
): ParameterSet {
  const values = { name, nameNormalized: normalizeName(name), server, project, ...(metadata && { metadata }) };
  return createParameterSet(renderer.usesGoTemplate ? values : flattenValues(values), `the cluster ${name}`);
}

function readCluster(secret: Resource, context: GeneratorContext): ParameterSet {
  // kubectl copies the whole Secret into this annotation.
  const { [LAST_APPLIED_ANNOTATION]: _, ...annotations } = asObject(getField(secret.value, 'metadata.annotations'));
  const metadata = { labels: getLabels(secret), ...(!isZero(annotations) && { annotations }) };
  return createCluster(decodeData(secret.value), metadata, context);
}

/** Returns a cluster of which only the labels that `selector` fixes are known. */
function createSample(selector: Json, context: GeneratorContext): ParameterSet {
  const fixed = listRequirements(selector).filter(({ operator, values }) => operator === 'In' && values.length === 1);
  const labels = Object.fromEntries(fixed.map(({ key, values }) => [key, values[0]]));
  const data = Object.fromEntries(['name', 'server', 'project'].map((key) => [key, createUnknownValue(key)]));
  const cluster = createCluster(data, { labels, annotations: {} }, context);
  return { ...cluster, labels: ['any cluster'], openPaths: METADATA_PATHS, isSample: true };
}

/** Of the Secrets for one cluster, the first counts: the finder lists the root's own before those of other files. */
function listClusterSecrets({ expansion }: GeneratorContext): Resource[] {
  const secretsByName = new Map<string, Resource>();
  for (const secret of expansion.listObjects('Secret').filter(isClusterSecret)) {
    const { name = '' } = decodeData(secret.value);
    secretsByName.getOrInsert(hasPlaceholder(name) ? String(getField(secret.value, 'metadata.name')) : name, secret);
  }
  return [...secretsByName].sort(([left], [right]) => compareStrings(left, right)).map(([, secret]) => secret);
}

function listClusters(settings: LocatedValue, context: GeneratorContext): ParameterSet[] {
  const { result, expansion, assumesOtherClusters } = context;
  const { value: selector } = selectField(settings, 'selector');
  const secrets = listClusterSecrets(context);
  const matches = secrets.filter((secret) => matchesSelector(selector, getLabels(secret)));
  for (const { filePath } of secrets) result.dependencies.push(filePath);
  const clusters = matches.map((secret) => readCluster(secret, context));
  const selectsAll = listRequirements(selector).length === 0;
  if (selectsAll && clusters.every(({ values }) => values.server !== IN_CLUSTER.server)) {
    // If the Secrets are elsewhere, one of them may give labels to the local cluster.
    const openPaths = secrets.length === 0 ? METADATA_PATHS : [];
    clusters.push({ ...createCluster(IN_CLUSTER, undefined, context), openPaths });
  }
  if (matches.length > 0 || expansion.existing?.some(isClusterSecret)) return clusters;
  if (secrets.length > 0 && !assumesOtherClusters) {
    context.hasUnmatchedSelector = true;
    return clusters;
  }
  const message =
    'no cluster Secret in the repository matches, so the clusters that are registered elsewhere are unknown';
  const remedy =
    'pass the output of `kubectl get secret -A -l argocd.argoproj.io/secret-type=cluster -o yaml` as --existing';
  result.failures.push(createFailure('generator', message, settings, remedy));
  return selectsAll ? clusters : [createSample(selector, context)];
}

export const generateFromClusters: Generator = async (settings, context) => {
  const clusters = await awaitAllSettled(
    listClusters(settings, context).map((cluster) => addValues(cluster, settings, context)),
  );
  if (asObject(settings.value).flatList !== true) return clusters;
  const isSample = clusters.some(({ openPaths }) => openPaths.length > 0);
  const values = { clusters: clusters.map((cluster) => cluster.values) };
  return [createParameterSet(values, 'the list of clusters', { openPaths: isSample ? [['clusters']] : [] })];
};
