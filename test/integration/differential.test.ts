import { expect, inject, onTestFinished, test } from 'vitest';
import { convertToFolder } from '../../src/index.ts';
import { FORMAT_SAMPLES } from '../cases/formats.ts';
import { CASES } from '../cases/index.ts';
import { createApiClient } from '../support/api-server.ts';
import { buildCrd, buildManifest, convertSingleSchema, string, toInlineInput } from '../support/crds.ts';
import { createTestDirectory } from '../support/files.ts';
import { hasKubeconform, runKubeconform } from '../support/programs.ts';
import { createSeededRandom, generateSchema, generateValue } from '../support/random-schemas.ts';
import { SEED } from '../support/seed.ts';

const server = createApiClient(inject('apiServer'));

async function installCrds(crds) {
  onTestFinished(() => server.uninstallCrds(crds));
  return server.installCrds(crds);
}

test('the server returns the verdicts that the unit tests expect', async () => {
  const rejections = await installCrds(CASES.map((testCase) => testCase.crd));
  expect(rejections.filter(Boolean)).toEqual([]);
  for (const { name, crd, samples } of CASES) {
    expect
      .soft(await Promise.all(samples.map((sample) => server.getCustomResourceVerdict(crd, sample.manifest))), name)
      .toEqual(samples);
  }
});

/** Compares Ajv's verdicts with the server's, and kubeconform's with Ajv's where it is installed. */
async function compareVerdicts(subjects) {
  const rejections = await installCrds(subjects.map((subject) => subject.crd));
  const served = subjects.filter((_, index) => !rejections[index]);
  expect(served.length / subjects.length, rejections.find(Boolean)).toBeGreaterThan(0.8);
  const outcomes = [];
  for (const { crd, values } of served) {
    const { passesStrict, passesNonStrict, unenforced } = await convertSingleSchema(crd);
    const { spec } = crd.spec.versions[0].schema.openAPIV3Schema.properties;
    for (const serverVerdict of await Promise.all(
      values.map((value) => server.getCustomResourceVerdict(crd, buildManifest({ spec: value }, crd.spec.names.kind))),
    )) {
      const schemaVerdict = {
        strict: passesStrict(serverVerdict.manifest),
        nonStrict: passesNonStrict(serverVerdict.manifest),
      };
      outcomes.push({
        serverVerdict,
        schemaVerdict,
        isEnforced: unenforced.length === 0,
        text: JSON.stringify({ value: serverVerdict.manifest.spec, spec }),
      });
    }
  }
  if (hasKubeconform) {
    const outputDirectory = createTestDirectory();
    await convertToFolder(
      served.map((subject) => toInlineInput(subject.crd)),
      outputDirectory,
    );
    const results = await runKubeconform(
      outputDirectory,
      outcomes.map(({ serverVerdict }) => serverVerdict.manifest),
    );
    expect(
      outcomes
        .filter(({ schemaVerdict }, index) => schemaVerdict.strict !== results[index].valid)
        .map(({ text }) => text),
    ).toEqual([]);
  }
  const filterOutcomes = (predicate) =>
    outcomes.filter((outcome) =>
      ['strict', 'nonStrict'].some((mode) => predicate(outcome.serverVerdict[mode], outcome.schemaVerdict[mode])),
    );
  expect(
    filterOutcomes((serverAccepts, schemaAccepts) => serverAccepts && !schemaAccepts)
      .slice(0, 5)
      .map(({ text }) => text),
    'valid, but rejected',
  ).toEqual([]);
  return {
    accepted: filterOutcomes((serverAccepts) => serverAccepts),
    rejected: filterOutcomes((serverAccepts) => !serverAccepts),
    missed: filterOutcomes((serverAccepts, schemaAccepts) => !serverAccepts && schemaAccepts),
  };
}

test.for([
  ['CEL rules', true, 150],
  ['junctors', false, 80],
])(
  'random schemas with %s have no false rejections, and miss under 15 percent of rejections',
  async ([, withRule, count]) => {
    const random = createSeededRandom(SEED);
    const subjects = Array.from({ length: count }, (_, index) => {
      const spec = generateSchema(random, withRule);
      return {
        crd: buildCrd(`${withRule ? 'Rule' : 'Junctor'}${index}`, { spec }),
        values: Array.from({ length: 25 }, () => generateValue(random, spec)),
      };
    });
    const { accepted, rejected, missed } = await compareVerdicts(subjects);
    expect(Math.min(accepted.length, rejected.length)).toBeGreaterThan(count * 5);
    // A fully enforced schema may miss a rejection only if a null in a map or list makes the condition unknown.
    const unexpectedMisses = missed.filter(
      ({ isEnforced, serverVerdict }) => isEnforced && !JSON.stringify(serverVerdict.manifest).includes('null'),
    );
    expect(unexpectedMisses.slice(0, 5).map(({ text }) => text)).toEqual([]);
    expect(missed.length / rejected.length).toBeLessThan(0.15);
  },
);

test('formats agree with the server on mutated strings', async () => {
  const { pick, times } = createSeededRandom(SEED);
  const mutate = (text) => {
    const index = pick([...Array(text.length + 1).keys()]);
    return (
      text.slice(0, index) +
      pick(['', '', ...'0019afFgZT:.-/@% =é\n', text.slice(index, index + 3)]) +
      text.slice(index + pick([0, 1]))
    );
  };
  const subjects = Object.entries(FORMAT_SAMPLES).map(([format, samples], index) => ({
    crd: buildCrd(`Format${index}`, { spec: { ...string, format } }),
    values: times([120], () =>
      times([1, 1, 2], () => mutate).reduce((text, change) => change(text), pick(samples.flat())),
    ),
  }));
  const { missed } = await compareVerdicts(subjects);
  expect(missed.map(({ text }) => text).filter((text) => !/"(uri|email|isbn|creditcard)"/.test(text))).toEqual([]);
});
