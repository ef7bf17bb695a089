import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { CASES } from '../cases/index.ts';
import { createProject } from '../support/catalogs.ts';
import { buildCrd, bundleDocuments, defineObject, GROUP, integer, string } from '../support/crds.ts';
import { startEditor } from '../support/editor.ts';
import { requireKubeconform, runKubeconform } from '../support/programs.ts';

async function buildProject(compact, ...crds) {
  const project = createProject([]);
  project.write({
    'sources.yaml': { compact, sources: [{ name: 'a', path: 'a.yaml' }] },
    'a.yaml': bundleDocuments(...crds),
  });
  expect((await project.build()).problems).toEqual([]);
  return project;
}

const defineEndpoint = (description) =>
  defineObject({ host: string, port: integer, path: string, user: string }, { description });

const describedCrd = buildCrd('Widget', {
  spec: defineObject({
    description: { ...string, description: 'Text:\n\tindented with a tab' },
    constructor: { ...string, description: 'Text on an inherited name' },
    labels: defineObject({ description: string }, { default: { description: 'data' } }),
    primary: defineEndpoint('Text on the first use'),
    replica: defineEndpoint('Text on the second use'),
  }),
});

test('compact schemas have one key to a line and no indentation, and only the strict one has descriptions', async () => {
  const [indented, compact] = await Promise.all(
    [false, true].map(async (value) => (await buildProject(value, describedCrd)).readFiles()),
  );
  const [strictPath, nonStrictPath] = ['standalone-strict', 'standalone'].map(
    (variant) => `${variant}/${GROUP}/widget_v1.json`,
  );
  expect(compact[strictPath].split('\n')).toEqual(indented[strictPath].split('\n').map((line) => line.trimStart()));
  const omitDescription = (key, value) =>
    key === 'description' && typeof value === 'string' && value !== 'data' ? undefined : value;
  expect(JSON.parse(compact[nonStrictPath])).toEqual(JSON.parse(indented[nonStrictPath], omitDescription));
  expect(compact[nonStrictPath]).not.toMatch(/^\s/m);
});

test('kubeconform gives the expected verdicts with compact schemas', async (context) => {
  requireKubeconform(context);
  const { output } = await buildProject(true, ...CASES.map(({ crd }) => crd));
  const samples = CASES.flatMap((testCase) => testCase.samples);
  for (const mode of ['strict', 'nonStrict']) {
    const results = await runKubeconform(
      output,
      samples.map(({ manifest }) => manifest),
      mode === 'strict',
    );
    expect(results.map(({ valid }) => valid)).toEqual(samples.map((sample) => sample[mode]));
  }
});

test('yaml-language-server shows the same hover text with compact schemas', async () => {
  const editor = await startEditor();
  onTestFinished(editor.stop);
  const getHoverTexts = async (compact) => {
    const { output } = await buildProject(compact, describedCrd);
    const url = pathToFileURL(join(output, 'standalone-strict', GROUP, 'widget_v1.json')).href;
    const texts = [];
    for (const field of ['des|cription: a', 'con|structor: a', 'pri|mary: {}', 'rep|lica: {}']) {
      const document = await editor.open(`# yaml-language-server: $schema=${url}\nspec:\n  ${field}\n`);
      texts.push((await document.hover()).replace(url, ''));
    }
    return texts;
  };
  const expected = await getHoverTexts(false);
  expect(expected).toEqual(Array(4).fill(expect.stringContaining('Text')));
  expect(await getHoverTexts(true)).toEqual(expected);
});
