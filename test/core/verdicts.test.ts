import { describe, expect, test } from 'vitest';
import { convertToFolder, validate } from '../../src/index.ts';
import { CASES } from '../cases/index.ts';
import { convertSingleSchema, toInlineInput } from '../support/crds.ts';
import { createTestDirectory } from '../support/files.ts';
import { requireKubeconform, runKubeconform } from '../support/programs.ts';

describe.for(CASES)('$name', ({ crd, samples }) => {
  test('in Ajv', async () => {
    const { passesStrict, passesNonStrict } = await convertSingleSchema(crd);
    const verdicts = samples.map(({ manifest }) => ({
      manifest,
      strict: passesStrict(manifest),
      nonStrict: passesNonStrict(manifest),
    }));
    expect(verdicts).toEqual(samples);
  });

  test('in validate', async () => {
    const isAccepted = async (manifest, strict) =>
      (await validate([toInlineInput(manifest)], { crds: [toInlineInput(crd)], strict })).valid;
    for (const sample of samples) {
      const { manifest } = sample;
      expect({
        manifest,
        strict: await isAccepted(manifest, true),
        nonStrict: await isAccepted(manifest, false),
      }).toEqual(sample);
    }
  });
});

test('kubeconform gives the same verdicts', async (context) => {
  requireKubeconform(context);
  const outputDirectory = createTestDirectory();
  await convertToFolder(
    CASES.map(({ crd }) => toInlineInput(crd)),
    outputDirectory,
  );
  const samples = CASES.flatMap((testCase) => testCase.samples);
  const manifests = samples.map(({ manifest }) => manifest);
  const [strict, nonStrict] = await Promise.all([
    runKubeconform(outputDirectory, manifests),
    runKubeconform(outputDirectory, manifests, false),
  ]);
  expect(
    manifests.map((manifest, index) => ({ manifest, strict: strict[index].valid, nonStrict: nonStrict[index].valid })),
  ).toEqual(samples);
});
