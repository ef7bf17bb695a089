import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { findDefinitions } from '../../src/convert/convert.ts';
import { createStoredObject } from '../../src/core/admission/stored-object.ts';
import { UnknownValue } from '../../src/core/admission/values.ts';
import { formatApiVersion } from '../../src/core/definition/definition.ts';
import { isObject } from '../../src/core/json.ts';
import { parseResourceShapeLazily } from '../../src/core/shape/definition.ts';
import {
  buildGadget,
  buildPolicy,
  CLUSTER_OBJECTS,
  GADGET_CRD,
  POD_SECURITY_CASES,
  POLICY_CASES,
} from '../cases/admission.ts';
import { BUILT_IN_SAMPLES } from '../cases/built-in-samples.ts';
import { createApiClient, waitUntil } from '../support/api-server.ts';
import { toInlineInput } from '../support/crds.ts';

const server = createApiClient(inject('apiServer'));

async function getPath(manifest) {
  const path = await server.discoverCollectionPath(manifest);
  return path.replace('/default/', `/${manifest.metadata.namespace ?? 'default'}/`);
}

const sendDryRun = async (manifest) => server.request(`${await getPath(manifest)}?dryRun=All`, manifest);

async function createObjects(objects) {
  for (const object of objects) {
    const { status, body } = await server.request(await getPath(object), object);
    expect(status, body.message).toBe(201);
  }
}

describe('policies', () => {
  const policies = POLICY_CASES.flatMap(({ objects }) => objects);
  // It is created last, so the others are in force once it is.
  const marker = buildPolicy('marker', 'params.spec.size == 0', {
    rule: { resourceNames: ['marker'] },
    paramKind: { apiVersion: buildGadget().apiVersion, kind: 'Gadget' },
    binding: { paramRef: { name: 'small', parameterNotFoundAction: 'Deny' } },
  });
  beforeAll(async () => {
    await server.installCrds([GADGET_CRD]);
    await createObjects([...CLUSTER_OBJECTS, ...policies, ...marker]);
    await waitUntil('the policies', async () =>
      /failed expression/.test((await sendDryRun(buildGadget('marker'))).body.message),
    );
  });
  afterAll(async () => {
    for (const object of [...policies, ...marker])
      await server.request(`${await getPath(object)}/${object.metadata.name}`, undefined, 'DELETE');
    await server.uninstallCrds([GADGET_CRD]);
  });

  test.for(POLICY_CASES)('the server $title', async ({ manifest, isDenied }) => {
    const { body } = await sendDryRun(manifest);
    expect(body.message).toEqual(isDenied ? expect.stringContaining(`Policy '${manifest.metadata.name}'`) : undefined);
  });
});

test.for(POD_SECURITY_CASES)('on the server, $title', async ({ namespace, pod, pathEnd }) => {
  await createObjects([namespace]);
  const { body } = await sendDryRun(pod);
  expect(body.message).toEqual(pathEnd ? expect.stringContaining('violates PodSecurity') : undefined);
});

/** Returns `actual` as JSON, with each unknown value taken from `expected`. */
function resolveUnknowns(actual, expected) {
  if (actual instanceof UnknownValue) return expected ?? (actual.isPresent ? 'present' : undefined);
  if (Array.isArray(actual)) return actual.map((item, index) => resolveUnknowns(item, expected?.[index]));
  if (!isObject(actual)) return actual;
  return Object.fromEntries(
    Object.entries(actual).map(([key, value]) => [key, resolveUnknowns(value, expected?.[key])]),
  );
}

const COMPARED_KINDS = `ClusterRole ConfigMap CronJob DaemonSet Deployment HorizontalPodAutoscaler LimitRange Namespace
  NetworkPolicy PersistentVolumeClaim PodDisruptionBudget ReplicaSet Role RoleBinding Secret Service ServiceAccount
  StatefulSet StorageClass MutatingWebhookConfiguration ValidatingWebhookConfiguration Lease ControllerRevision`.split(
  /\s+/,
);

test('a policy sees a built-in object as the server returns it from a dry run', async () => {
  const { found } = await findDefinitions([toInlineInput((await server.request('/openapi/v2')).body, 'swagger.json')]);
  const definitions = found.map(({ definition }) => definition);
  const samples = BUILT_IN_SAMPLES.filter(({ kind }) => COMPARED_KINDS.includes(kind));
  expect(samples.length).toBeGreaterThanOrEqual(COMPARED_KINDS.length);
  for (const manifest of samples) {
    const definition = definitions.find(
      (each) => each.kind === manifest.kind && formatApiVersion(each) === manifest.apiVersion,
    );
    const { body } = await sendDryRun(manifest);
    const actual = resolveUnknowns(createStoredObject(manifest, parseResourceShapeLazily(definition), false), body);
    expect.soft(actual).toEqual({ ...body, metadata: { ...body.metadata, namespace: undefined } });
  }
});
