import { expect, test } from 'vitest';
import { validate } from '../../src/index.ts';
import { createProject } from '../support/catalogs.ts';
import { createTestDirectory } from '../support/files.ts';
import { createPod, createPodSwagger } from '../support/kubernetes.ts';
import { commitFiles, runCli } from '../support/programs.ts';
import { toYaml, validateDirectory } from '../support/repository.ts';

/** Only 1.34 allows the pull policy `Never`. */
function buildCatalogs() {
  const policiesByVersion = { 'v1.30.0': ['Always'], 'v1.34.0': ['Always', 'Never'] };
  return Promise.all(
    Object.entries(policiesByVersion).map(async ([version, pullPolicies]) => {
      const project = createProject([{ name: 'a', path: 'swagger.json' }], {
        'swagger.json': createPodSwagger({ version, pullPolicies }),
      });
      await project.build();
      return project.output;
    }),
  );
}

const buildPod = (name, fields) => createPod({ containers: [{ name: 'a', image: 'a', ...fields }] }, name);
const PODS = toYaml(buildPod('old', { imagePullPolicy: 'Never' }), buildPod('both', { extra: 1 }), buildPod('none'));
const EXPECTED = {
  counts: { valid: 1, invalid: 2 },
  findings: [
    { resource: 'Pod/old', kubernetes: ['1.30'], message: expect.stringMatching(/ \(in Kubernetes 1\.30\)$/) },
    { resource: 'Pod/both', message: expect.not.stringContaining('Kubernetes') },
  ],
  problems: [],
};

test('a finding is reported once, and names its releases unless all have it', async () => {
  const catalogs = await buildCatalogs();
  const run = (kubernetes) => validate([{ name: 'a.yaml', content: PODS }], { catalogs, kubernetes });
  const result = await run(['1.34', 'v1.30.2', '1.30']);
  expect(result).toMatchObject(EXPECTED);
  expect(Object.keys(result)).toEqual(Object.keys(await run('1.34')));
  expect(await run(['1.30', '1.34'])).toEqual(result);
  expect((await run(['1.31', '1.34'])).problems).toMatchObject([{ code: 'catalog', kubernetes: ['1.31'] }]);
});

test('each release gets all of standard input, and .schemacat.yaml may list the releases', async () => {
  const flags = (await buildCatalogs()).map((catalog) => `--catalog=${catalog}`);
  const cwd = createTestDirectory({ '.schemacat.yaml': 'kubernetes: [1.34, 1.30]' });
  const { stdout } = await runCli(['validate', '-', '--format=json', ...flags], { cwd, input: PODS });
  expect(JSON.parse(stdout)).toMatchObject(EXPECTED);
});

test('with --new-only, each release is compared with the base', async () => {
  const flags = (await buildCatalogs()).map((catalog) => `--catalog=${catalog}`);
  const directory = createTestDirectory();
  commitFiles(directory, { 'a.yaml': toYaml(buildPod('both', { extra: 1 })) });
  commitFiles(directory, { 'a.yaml': PODS });
  flags.push('--base=HEAD~', '--new-only', '--kubernetes=1.30', '--kubernetes=1.34');
  expect(await validateDirectory(directory, flags)).toMatchObject({
    code: 1,
    findings: [EXPECTED.findings[0]],
    older: { findings: 1 },
  });
});
