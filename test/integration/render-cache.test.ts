/** The cache of kustomize's and helm's output. */

import { chmodSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { RenderCache } from '../../src/render/cache.ts';
import { createTestDirectory, writeFiles } from '../support/files.ts';
import { buildChartFiles } from '../support/generated-repository.ts';
import { findProgram, runCli } from '../support/programs.ts';
import { buildWidget, buildWidgetCrd, toYaml } from '../support/repository.ts';

const FILES = {
  'crd.yaml': buildWidgetCrd(),
  'base/kustomization.yaml': toYaml({
    resources: ['a.yaml'],
    secretGenerator: [{ name: 'a', literals: ['password=hunter-two'] }],
  }),
  'base/a.yaml': toYaml(buildWidget({ size: 10 })),
  'prod/kustomization.yaml': toYaml({ resources: ['../base'] }),
  ...buildChartFiles('web', '  size: {{ .Values.size }}', { size: 11 }),
};

const listEntries = (cacheHome) =>
  readdirSync(join(cacheHome, 'schemacat/renders')).map((name) => join(cacheHome, 'schemacat/renders', name));

/** The programs are wrapped in scripts that log each subcommand, and that add `$SUFFIX` to their version. */
function createScenario(cacheHome = createTestDirectory()) {
  const home = createTestDirectory();
  const log = join(home, 'log');
  for (const name of ['kustomize', 'kubectl', 'helm'].filter(findProgram)) {
    const script = `#!/bin/sh\n[ $1 = version ] && echo "$SUFFIX" || echo $1 >>${log}\nexec ${findProgram(name)} "$@"\n`;
    chmodSync(join(writeFiles(home, { [name]: script }), name), 0o755);
  }
  const validate = async (cwd, env = {}) => {
    writeFileSync(log, '');
    const { stdout } = await runCli(['validate', '--format=json', '--ignore-missing-schemas', '--verbose'], {
      cwd,
      env: { PATH: home + delimiter + process.env.PATH, XDG_CACHE_HOME: cacheHome, ...env },
    });
    return { stdout, renderCount: readFileSync(log, 'utf8').split('\n').length - 1 };
  };
  return { validate, cacheHome };
}

test('a cached run, in any clone, renders nothing and gives the bytes of a cold run', async () => {
  const { validate } = createScenario();
  const cold = await validate(createTestDirectory(FILES));
  expect([cold.renderCount, JSON.parse(cold.stdout).findings.length]).toEqual([2, 2]);
  expect(await validate(createTestDirectory(FILES))).toEqual({ stdout: cold.stdout, renderCount: 0 });
});

test('a changed file or program renders again', async () => {
  const { validate, cacheHome } = createScenario();
  const directory = createTestDirectory(FILES);
  await validate(directory);
  expect((await validate(directory, { SUFFIX: 'newer' })).renderCount).toBe(2);
  expect((await createScenario(cacheHome).validate(directory)).renderCount).toBe(2);
  for (const [file, text, findingCount] of [
    ['base/a.yaml', toYaml(buildWidget({ size: 1 })), 1],
    ['web/values.yaml', 'size: 1', 0],
  ]) {
    const { stdout, renderCount } = await validate(writeFiles(directory, { [file]: text }));
    expect([renderCount, JSON.parse(stdout).findings.length]).toEqual([1, findingCount]);
  }
});

test('an entry is private, and a damaged or unwritable cache changes no result', async () => {
  const { validate, cacheHome } = createScenario();
  const directory = createTestDirectory(FILES);
  const cold = await validate(directory);
  for (const path of listEntries(cacheHome)) {
    const bytes = readFileSync(path);
    expect([statSync(path).mode & 0o777, bytes.includes(btoa('hunter-two')), bytes.includes('Widget')]).toEqual([
      0o600,
      false,
      false,
    ]);
    writeFileSync(path, bytes.with(-1, bytes.at(-1) ^ 1));
  }
  expect(await validate(directory)).toEqual(cold);
  rmSync(join(cacheHome, 'schemacat'), { recursive: true });
  writeFiles(cacheHome, { schemacat: 'not a directory' });
  expect(await validate(directory)).toEqual(cold);
});

test('the least recently used entries are evicted', async () => {
  const cacheHome = createTestDirectory();
  vi.stubEnv('XDG_CACHE_HOME', cacheHome);
  onTestFinished(() => vi.unstubAllEnvs());
  const renderedInputs = [];
  const renderAll = async (inputs, maxBytes) => {
    using cache = new RenderCache(undefined, maxBytes);
    for (const input of inputs)
      await cache.getOutput('helm', input, async () => Buffer.from(String(renderedInputs.push(input))));
  };
  await renderAll(['a', 'b']);
  for (const path of listEntries(cacheHome)) utimesSync(path, 0, 0);
  await renderAll(['a', 'c'], 2 * statSync(listEntries(cacheHome)[0]).size);
  await renderAll(['a', 'b', 'c']);
  expect(renderedInputs).toEqual(['a', 'b', 'c', 'b']);
});
