// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Flux's variables

/** A repository cannot make a run print a Secret's value, read outside the repository, download, or exceed a limit. */

import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { LIMITS } from '../../src/index.ts';
import { createTestDirectory, writeFiles } from '../support/files.ts';
import { buildChartFiles, buildLocalRelease } from '../support/generated-repository.ts';
import { commitFiles, findProgram, runCli, runCommand } from '../support/programs.ts';
import {
  buildFluxKustomization,
  buildWidget,
  buildWidgetCrd,
  toYaml,
  validateDirectory,
  validateFiles,
} from '../support/repository.ts';
import { startTestServer } from '../support/server.ts';

const PASSWORD = 'hunter2hunter2';
const buildSecret = (stringData) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'a', namespace: 'a' },
  stringData,
});
const buildReleaseFiles = (template, entry = {}, text = `password: ${PASSWORD}`) => ({
  ...buildChartFiles('web', template),
  'release.yaml': toYaml(
    buildSecret({ 'values.yaml': text }),
    buildLocalRelease('./web', { valuesFrom: [{ kind: 'Secret', name: 'a', ...entry }] }),
  ),
});
const buildSubstitutionFiles = (value, widget) => ({
  'apps.yaml': toYaml(
    buildSecret({ VALUE: value }),
    buildFluxKustomization('a', {
      path: './apps',
      targetNamespace: 'a',
      postBuild: { substituteFrom: [{ kind: 'Secret', name: 'a' }] },
    }),
  ),
  'apps/a.yaml': toYaml(widget),
});

/** Returns an environment in which `helm` runs `script` first. */
function wrapHelm(script) {
  const directory = createTestDirectory({ helm: `#!/bin/sh\n${script}\nexec ${findProgram('helm')} "$@"\n` });
  chmodSync(join(directory, 'helm'), 0o755);
  return { PATH: directory + delimiter + process.env.PATH };
}

describe("a Secret's value", () => {
  test.for([
    ["a chart's error", buildReleaseFiles('  color: {{ fail .Values.password }}')],
    ['a key of the output', buildReleaseFiles('  {{ .Values.password }}: {{ .Values.password | b64enc }}')],
    ['values that do not parse', buildReleaseFiles('  size: 1', {}, `password: *${PASSWORD}`)],
    [
      "a chart's schema",
      { ...buildReleaseFiles('  size: 1'), 'web/values.schema.json': { properties: { password: { pattern: '^a$' } } } },
    ],
    ['a substitution that does not parse', buildSubstitutionFiles(`*${PASSWORD}`, buildWidget({ color: '${VALUE}' }))],
    ['a substituted name', buildSubstitutionFiles(PASSWORD, buildWidget({}, 'a-${VALUE}'))],
    [
      "kustomize's error",
      { 'a/kustomization.yaml': toYaml({ secretGenerator: [{ name: 'a', literals: [`a=${PASSWORD}`, 'b'] }] }) },
    ],
  ])('is masked in %s', async ([, files]) => {
    const cwd = createTestDirectory({ 'crd.yaml': buildWidgetCrd(), ...files });
    const validation = await runCli(['validate', '--verbose', '--ignore-missing-schemas', '--format=json'], { cwd });
    const output = JSON.stringify([validation, await runCli(['render'], { cwd })]);
    expect([validation.code, output.includes(PASSWORD), output.includes(btoa(PASSWORD))]).toEqual([1, false, false]);
  });

  test("is not in helm's command line", async () => {
    const log = join(createTestDirectory(), 'arguments');
    const files = buildReleaseFiles('  size: {{ len .Values.password }}', { targetPath: 'password' }, PASSWORD);
    const { findings } = await validateFiles(files, [], wrapHelm(`echo "$@" >> ${log}`));
    expect(findings).toMatchObject([{ path: 'spec.size', code: 'value' }]);
    expect(readFileSync(log, 'utf8')).not.toContain(PASSWORD);
  });

  test('is not left in the temporary directory after SIGHUP', async () => {
    const [marker, TMPDIR] = [join(createTestDirectory(), 'started'), createTestDirectory()];
    const env = { ...wrapHelm(`touch ${marker}; exec sleep 60`), TMPDIR };
    const run = runCli(['validate'], { cwd: createTestDirectory(buildReleaseFiles('  size: 1')), env });
    await vi.waitUntil(() => existsSync(marker), { timeout: 30_000 });
    run.child.kill('SIGHUP');
    expect([(await run).signal, readdirSync(TMPDIR).filter((name) => name.startsWith('schemacat'))]).toEqual([
      'SIGHUP',
      [],
    ]);
  });
});

test('neither a link nor .schemacat.yaml reads outside the repository', async () => {
  const parent = createTestDirectory({ 'outside/a.yaml': toYaml(buildWidget({}, 'outside')) });
  const directory = join(parent, 'repository');
  commitFiles(directory, { 'crd.yaml': buildWidgetCrd(), 'schemas/a.txt': '' });
  symlinkSync('../outside/a.yaml', join(directory, 'file.yaml'));
  symlinkSync('../../outside', join(directory, 'schemas/link'));
  expect(await validateDirectory(directory)).toMatchObject({
    findings: [],
    problems: [{ file: 'file.yaml' }, { file: 'schemas/link' }],
  });
  for (const config of ['crd: ../outside', 'crd: schemas', `existing: ${parent}/outside`, 'base: ../outside']) {
    writeFiles(directory, { '.schemacat.yaml': config });
    await expect(validateDirectory(directory)).rejects.toThrow('outside the repository');
  }
});

test.for(['$schema', '$ref'])(
  "without --fetch, the %s of a packaged subchart's schema is unchecked and not requested",
  async (keyword) => {
    const { url, requests } = await startTestServer((_, response) => response.end('{}'));
    const subchart = createTestDirectory({
      ...buildChartFiles('sub', '  size: 1'),
      'sub/values.schema.json': { [keyword]: `${url}/a.json` },
    });
    const directory = createTestDirectory({
      'crd.yaml': buildWidgetCrd(),
      ...buildChartFiles('web', '  size: 1'),
      'web/charts/.keep': '',
    });
    await runCommand('tar', ['-czf', join(directory, 'web/charts/sub-1.0.0.tgz'), '-C', subchart, 'sub']);
    expect(await validateDirectory(directory)).toMatchObject({
      counts: { valid: 3 },
      unchecked: [{ code: 'values-schema' }],
    });
    expect(requests).toEqual([]);
  },
);

describe('a limit', () => {
  const levels = Array.from(
    { length: 7 },
    (_, level) => `a${level + 1}: &a${level + 1} [${Array(8).fill(`*a${level}`)}]`,
  );
  const aliases = `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\na0: &a0 x\n${levels.join('\n')}\n`;
  const subcharts = Array.from({ length: LIMITS.subcharts + 1 }, (_, index) =>
    buildChartFiles(`web/charts/s${index}`, '  size: 1'),
  );

  test.for([
    ['aliases in a resource', { 'a/kustomization.yaml': toYaml({ resources: ['a.yaml'] }), 'a/a.yaml': aliases }],
    [
      'aliases in an inline patch',
      { 'a/kustomization.yaml': toYaml({ resources: [], patches: [{ patch: aliases }] }) },
    ],
    ["aliases in a chart's values", { ...buildChartFiles('web', '  size: 1'), 'web/values.yaml': aliases }],
    ['vendored subcharts', Object.assign(buildChartFiles('web', '  size: 1'), ...subcharts)],
  ])('holds for %s', async ([, files]) => {
    expect((await validateFiles(files)).problems).toMatchObject([{ code: 'limit' }]);
  });
});
