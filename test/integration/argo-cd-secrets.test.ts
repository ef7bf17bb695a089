// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Flux's variables

import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { createTestDirectory } from '../support/files.ts';
import { findProgram, runCli } from '../support/programs.ts';
import { buildEchoChart } from '../support/render.ts';
import { buildApplication, buildFluxKustomization, toYaml } from '../support/repository.ts';

test("a Secret's value in an Application reaches the chart, and not helm's command line", async () => {
  const stringData = { PASSWORD: 'opensesame', PIN: '987654' };
  const parameters = [
    { name: 'password', value: '${PASSWORD}' },
    { name: 'pins', value: '{${PIN}}' },
    { name: 'count', value: '3' },
  ];
  const helm = { parameters, releaseName: 'a-${PASSWORD}', namespace: '${PASSWORD}' };
  const cwd = createTestDirectory({
    'sync.yaml': toYaml(
      buildFluxKustomization('apps', { path: 'apps', postBuild: { substituteFrom: [{ kind: 'Secret', name: 'a' }] } }),
      { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, stringData },
    ),
    'apps/a.yaml': toYaml(buildApplication('a', { source: { path: 'chart', helm } })),
    ...buildEchoChart('chart'),
  });
  const bin = createTestDirectory({ helm: `#!/bin/sh\necho "$@" >>"$0.log"\nexec '${findProgram('helm')}' "$@"\n` });
  chmodSync(join(bin, 'helm'), 0o755);
  const { stdout } = await runCli(['render', '.'], {
    cwd,
    env: { PATH: bin + delimiter + process.env.PATH, XDG_CACHE_HOME: createTestDirectory() },
  });
  expect(stdout).toContain('{"count":3,"password":"***","pins":[***]}');
  const commandLines = readFileSync(join(bin, 'helm.log'), 'utf8');
  expect(commandLines).toContain('--set=count=3');
  expect(commandLines).not.toMatch(/opensesame|987654/);
});
