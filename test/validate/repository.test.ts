// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Flux's variables

import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hasPlaceholder } from '../../src/core/resource/placeholders.ts';
import { decodeData } from '../../src/core/resource/secrets.ts';
import { LIMITS, validate } from '../../src/index.ts';
import { parseRemoteBase } from '../../src/render/kustomize/remote-base.ts';
import { createProject } from '../support/catalogs.ts';
import { toInlineInput } from '../support/crds.ts';
import { createTestDirectory, readJson, writeFiles } from '../support/files.ts';
import { createPod, createPodSwagger } from '../support/kubernetes.ts';
import { runCli } from '../support/programs.ts';
import { buildWidget, buildWidgetCrd, toYaml, validateFiles } from '../support/repository.ts';

test.for([
  ['https://example.com/a/b//c/d?ref=v1', { url: 'https://example.com/a/b', path: 'c/d', ref: 'v1' }],
  ['github.com/a/b/c?ref=v1', { url: 'https://github.com/a/b', path: 'c', ref: 'v1' }],
  ['git@example.com:a/b.git/c', { url: 'git@example.com:a/b.git', path: 'c' }],
  ['https://example.com/a/b/releases/download/v1/all.yaml', undefined],
])('the remote base %s is parsed', ([entry, parts]) => {
  expect(parseRemoteBase(entry)).toEqual(parts);
});

describe("other tools' files", () => {
  const check = (files) =>
    validate([createTestDirectory({ 'a.yaml': buildWidget({ size: 1 }), ...files })], {
      crds: [toInlineInput(buildWidgetCrd())],
    });

  test.for([
    ['kind.yaml', 'apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster'],
    ['k3d.yaml', 'apiVersion: k3d.io/v1alpha5\nkind: Simple\nmetadata: {name: a}'],
    ['skaffold.yaml', 'apiVersion: skaffold/v4beta11\nkind: Config\nmetadata: {name: a}'],
    ['talos/host.yaml', 'apiVersion: v1alpha1\nkind: HostnameConfig\nhostname: a'],
    ['labels.yaml', 'apiVersion: builtin\nkind: LabelTransformer\nmetadata: {name: a}'],
    ['.vscode/settings.json', '{\n  // a comment\n  "a": [1,],\n  "b": {"c": 1} // more: here\n}'],
    ['roles/a/templates/b.yaml', 'apiVersion: v1\nkind: Pod\nspec:\n  {% for a in b %}'],
  ])('%s is ignored', async ([name, text]) => {
    expect(await check({ [name]: text })).toMatchObject({ valid: true, counts: { valid: 1 } });
  });

  test.for([
    ['values.yaml', 'apiVersion: v1\nkind: Pod\nspec: ['],
    ['values.yaml', toYaml(buildWidget({ size: 10 }))],
    ['broken.yaml', 'a: ['],
    ['unknown.yaml', 'apiVersion: example.com/v1\nkind: Config\nmetadata: {name: a}'],
    ['no-group.yaml', 'apiVersion: v1alpha1\nkind: Widget\nmetadata: {name: a}'],
  ])('%s with %j is not', async ([name, text]) => {
    expect((await check({ [name]: text })).valid).toBe(false);
  });
});

describe('.schemacat.yaml', () => {
  const files = { 'a/bad.yaml': buildWidget({ size: 10 }), 'b/odd.yaml': buildWidget({ size: 1, other: 1 }) };

  test('sets options relative to its directory, and flags win', async () => {
    const config = {
      '.schemacat.yaml': 'crd: crds.txt\nexclude: [a/*.yaml]\nstrict: false',
      'crds.txt': buildWidgetCrd(),
    };
    const cwd = join(createTestDirectory({ ...files, ...config }), 'b');
    expect((await runCli(['validate', '..'], { cwd })).code).toBe(0);
    expect((await runCli(['validate', '..', '--exclude=odd.yaml'], { cwd })).stdout).toMatch(/^..\/a\/bad.yaml/);
  });

  test.for([
    ['fetch: true', 'fetch: it can only be given as --fetch'],
    ['token-env: A', 'token-env: it can only be given as --token-env'],
    ['catalog: http://127.0.0.1:1', 'a URL in this file is read only with --fetch'],
    ['exclud: [a]', 'did you mean "exclude"?'],
    ['strict: maybe', 'must be true or false'],
    ['- a', 'must be a mapping'],
  ])('refuses %s', async ([text, reason]) => {
    await expect(validateFiles({ ...files, '.schemacat.yaml': text })).rejects.toThrow(reason);
  });

  test('keeps the zero of 1.30, and no other release stands in for it', async () => {
    const site = createProject([{ name: 'a', path: 'swagger.json' }], {
      'swagger.json': createPodSwagger({ version: 'v1.34.0' }),
    });
    await site.build();
    const run = (release) =>
      validateFiles(
        {
          'pod.yaml': createPod({ containers: [{ name: 'a', image: 'a' }] }),
          '.schemacat.yaml': `kubernetes: ${release}`,
        },
        [`--catalog=${site.output}`],
      );
    expect((await run('1.30')).messages).toEqual([expect.stringContaining('no catalog has Kubernetes 1.30')]);
    expect(await run('1.34')).toMatchObject({ code: 0, counts: { skipped: 0 } });
  });
});

test("--kubernetes finds a release that is kept under a source's earlier name", async () => {
  const [current, old] = ['v1.34.0', 'v1.30.0'].map((version) =>
    createProject([{ name: 'renamed', path: 'swagger.json' }], { 'swagger.json': createPodSwagger({ version }) }),
  );
  await Promise.all([current.build(), old.build()]);
  cpSync(old.output, join(current.output, 'releases/earlier/1.30'), { recursive: true });
  const index = { ...readJson(current.output, 'index.json'), releases: [{ source: 'earlier', name: '1.30' }] };
  writeFiles(current.output, { 'index.json': index });
  const files = { 'pod.yaml': createPod({ containers: [{ name: 'a', image: 'a' }] }) };
  expect(await validateFiles(files, [`--catalog=${current.output}`, '--kubernetes=1.30'])).toMatchObject({
    code: 0,
    counts: { skipped: 0 },
  });
});

test('a repository with more roots than the limit is refused', async () => {
  const release = (_, index) =>
    `apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: { name: a${index} }\n`;
  const directory = createTestDirectory({
    'all.yaml': Array.from({ length: LIMITS.roots + 1 }, release).join('---\n'),
  });
  await expect(validate([directory])).rejects.toMatchObject({
    code: 'limit',
    message: expect.stringContaining('roots'),
  });
});

test("a Secret's value that is encrypted or not base64 is a placeholder", () => {
  const data = { A: 'b25l', B: 'change_me', C: 'abcde', D: 'ENC[AES256_GCM,data:x]', E: '<path:a#b>' };
  const { A, ...others } = decodeData({ kind: 'Secret', data });
  expect([A, Object.values(others).map(hasPlaceholder)]).toEqual(['one', [true, true, true, true]]);
});
