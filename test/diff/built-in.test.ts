import { expect, test } from 'vitest';
import { diff } from '../../src/index.ts';
import { defineList, defineObject, integer, string, toInlineInput } from '../support/crds.ts';
import { createPodSwagger } from '../support/kubernetes.ts';

const CORE = 'io.k8s.api.core.v1.';
const createRef = (type) => ({ $ref: `#/definitions/${CORE}${type}` });

/** Returns the pod document of `release`, with `fields` added to its types. A type that it lacks is created. */
function buildSwagger(release, fields = {}) {
  const swagger = createPodSwagger({ version: `v1.${release}.0` });
  for (const [type, properties] of Object.entries(fields)) {
    swagger.definitions[CORE + type] ??= defineObject({});
    Object.assign(swagger.definitions[CORE + type].properties, properties);
  }
  return toInlineInput(swagger);
}

async function listChanges(before, after) {
  const { kinds } = await diff(before, after);
  return kinds[0].changes.map(({ path, effect, breaking }) => `${path} ${effect}${breaking ? ' breaking' : ''}`);
}

test('a rule that a release adds is breaking, and its removal is not', async () => {
  const fields = { PodSpec: { hostUsers: { type: 'boolean' } } };
  const [older, newer] = [buildSwagger(32, fields), buildSwagger(33, fields)];
  expect(await listChanges(older, newer)).toEqual(['spec.hostUsers stricter breaking']);
  expect(await listChanges(newer, older)).toEqual(['spec.hostUsers looser']);
  expect(await listChanges(buildSwagger(32), newer)).toEqual(['spec.hostUsers added']);
});

test('a change in a shared type is listed at each path', async () => {
  const fields = {
    PodSpec: { initContainers: defineList(createRef('Container')) },
    Container: { env: defineList(createRef('EnvVar')) },
    EnvVar: { name: string },
  };
  expect(await listChanges(buildSwagger(31, fields), buildSwagger(32, fields))).toEqual([
    'spec.containers[].env[].name looser',
    'spec.initContainers[].env[].name looser',
  ]);
});

test.for(['LifecycleHandler', 'VolumeProjection', 'Volume'])('a new member of %s is not breaking', async (type) => {
  const buildUnion = (members) => buildSwagger(34, { PodSpec: { union: createRef(type) }, [type]: members });
  const changes = await listChanges(
    buildUnion({ a: integer, b: integer }),
    buildUnion({ a: integer, b: integer, c: integer }),
  );
  expect(changes.filter((change) => change.startsWith('spec.union'))).toEqual(['spec.union.c added']);
});

test('types that are shared exponentially often, and recursively, yield a bounded list', async () => {
  const buildChain = (lastFields) =>
    buildSwagger(34, {
      PodSpec: { chain: createRef('T0') },
      ...Object.fromEntries(
        Array.from({ length: 40 }, (_, index) => [
          `T${index}`,
          { a: createRef(`T${index + 1}`), b: createRef(`T${index + 1}`) },
        ]),
      ),
      T40: { first: createRef('T0'), ...lastFields },
    });
  const { length } = await listChanges(buildChain({}), buildChain({ added: string }));
  expect(length).toBeGreaterThanOrEqual(10_000);
  expect(length).toBeLessThan(20_000);
});
