/** Compares the output of `render` with the manifests of Argo CD's repo server. */

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { render } from '../../src/index.ts';
import { APPLICATION_COVERAGE } from '../../src/render/argo/field-coverage.ts';
import { FILES, SOURCES } from '../cases/applications.ts';
import { startArgoCd, startArgoServer } from '../support/argo-cd.ts';
import { toInlineInput } from '../support/crds.ts';
import { listUncoveredFields } from '../support/field-coverage.ts';
import { createUnmanagedDirectory, removeDirectory } from '../support/files.ts';
import { commitFiles } from '../support/programs.ts';
import { indexObjects } from '../support/render.ts';
import { buildApplication, toYaml } from '../support/repository.ts';

const directory = createUnmanagedDirectory();
const repository = join(directory, 'deploy');
let argo = null;
let server = null;
let rendered = null;

function buildCase(name) {
  const addUrl = (source) => ({ repoURL: pathToFileURL(repository).href, ...source });
  const source = SOURCES[name];
  const sources = Array.isArray(source) ? { sources: source.map(addUrl) } : { source: addUrl(source) };
  return buildApplication(name, { ...sources, destination: { namespace: 'apps' } });
}

beforeAll(async () => {
  commitFiles(repository, { ...FILES, 'applications.yaml': toYaml(...Object.keys(SOURCES).map(buildCase)) });
  argo = await startArgoCd();
  server = await startArgoServer(argo);
  const crds = [toInlineInput((await argo.client.request('/openapi/v2')).body)];
  rendered = await render([repository], { crds });
});

afterAll(() => {
  argo?.stop();
  removeDirectory(directory);
});

test.for(Object.keys(SOURCES))('%s', async (name) => {
  const { objects, error } = await server.getManifests(buildCase(name));
  const problems = rendered.problems.filter(({ message }) => message.includes(`(Application/${name})`));
  expect(error !== undefined, error).toBe(name.startsWith('error-'));
  expect(problems).toHaveLength(error ? 1 : 0);
  if (error) return;
  const actual = rendered.resources.filter(({ root }) => root.endsWith(`/${name}`)).map(({ object }) => object);
  expect(indexObjects(actual)).toEqual(indexObjects(objects));
  expect(objects).not.toEqual([]);
});

test("each field of an Application in Argo CD's API is accounted for", async () => {
  const { definitions } = await server.getJson('/swagger.json');
  const resolve = ({ $ref, items, properties }) => {
    if ($ref || items) return resolve(items ?? definitions[$ref.split('/').at(-1)]);
    return {
      properties:
        properties && Object.fromEntries(Object.entries(properties).map(([key, field]) => [key, resolve(field)])),
    };
  };
  const spec = resolve(definitions.v1alpha1ApplicationSpec);
  const crd = { spec: { versions: [{ served: true, schema: { openAPIV3Schema: { properties: { spec } } } }] } };
  expect(listUncoveredFields(crd, APPLICATION_COVERAGE)).toEqual([]);
  expect(listUncoveredFields(crd, { ...APPLICATION_COVERAGE, unsupported: [] })).toContain('source.kustomize.version');
});
