import { randomUUID } from 'node:crypto';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { getRuleParts, getRulesByType, isActiveInRelease } from '../../src/core/kubernetes/table.ts';
import { compareDefinitions } from '../../src/diff/fields.ts';
import { FIELD_GATES, GATED_VERSIONS, LATER_GATES } from '../cases/built-in-gated.ts';
import { selector } from '../cases/built-in-pod.ts';
import { BUILT_IN_SAMPLES } from '../cases/built-in-samples.ts';
import { createApiClient, startApiServer } from '../support/api-server.ts';
import { CaseFinder } from '../support/built-in-cases.ts';

const RELEASES = [30, 31, 32, 33, 34, 35, 36, 37];

async function startGatedServer(gates) {
  const { access, stop } = await startApiServer('kube-apiserver', gates, GATED_VERSIONS);
  afterAll(stop);
  return createApiClient(access);
}

const server = await startGatedServer(FIELD_GATES);
const laterServer = await startGatedServer([...FIELD_GATES, ...LATER_GATES]);
const finder = await CaseFinder.from((await server.request('/openapi/v2')).body, BUILT_IN_SAMPLES);

/** Returns false for a part that only sets a default or relaxes validation. */
const canReject = ({ keywords, ...part }) =>
  (part.check && !part.check.isExemption) ||
  ['values', 'grammar', 'keys', 'uniqueBy', 'choice', 'required'].some((key) => key in part) ||
  Object.keys(keywords ?? {}).some((keyword) => keyword !== 'default');

/** Returns the `[type, scopedPart]` occurrences of each selected rule. A CEL check counts once for all its paths. */
function selectRules(isIncluded) {
  const rules = new Map();
  for (const type of getRulesByType().keys()) {
    const included = getRuleParts(type).filter(({ part }) => canReject(part) && isIncluded(part));
    for (const scopedPart of included) {
      const { path, part } = scopedPart;
      // The last enum of a field overrides the earlier ones.
      if (
        part.values &&
        scopedPart !== included.findLast((other) => other.part.values && `${other.path}` === `${path}`)
      )
        continue;
      const key =
        part.check && !part.immutableExcept ? part.check.rule + part.check.message : `${path} ${JSON.stringify(part)}`;
      rules.getOrInsert(key, []).push([type, scopedPart]);
    }
  }
  return [...rules.values()];
}

/** Returns the server's error for a dry run of `manifest`, or undefined. `old` is first stored under a unique name. */
async function getRejectionMessage(client, { manifest, old }) {
  const path = await client.discoverCollectionPath(manifest);
  if (!old) return (await client.request(`${path}?dryRun=All&fieldValidation=Strict`, manifest)).body.message;
  // An IPAddress is named by its address.
  const name = old.kind === 'IPAddress' ? old.metadata.name : `a${randomUUID()}`;
  const withName = (object) => ({ ...object, metadata: { ...object.metadata, name } });
  expect(await client.apply(path, withName(old))).toBeUndefined();
  const message = await client.apply(path, withName(manifest), { dryRun: true });
  await client.request(`${path}/${name}`, undefined, 'DELETE');
  return message;
}

const describeRule = ([[type, { path, part }]]) =>
  `${type} ${path.join('.')}: ${part.check?.message ?? part.grammar?.message ?? JSON.stringify(part).slice(0, 80)}`;

const findCase = (caseFinder, occurrences) =>
  occurrences
    .values()
    .map((occurrence) => caseFinder.findCase(...occurrence))
    .find(Boolean);

/** Expects `client` to reject the case of each of `rules`. Returns the rules for which `caseFinder` has no case. */
async function expectRejections(client, caseFinder, rules) {
  const rulesWithoutCase = [];
  for (const occurrences of rules) {
    const testCase = findCase(caseFinder, occurrences);
    if (!testCase) rulesWithoutCase.push(occurrences);
    else expect.soft(await getRejectionMessage(client, testCase), describeRule(occurrences)).toBeDefined();
  }
  return rulesWithoutCase;
}

test('validateObject and the server accept every sample', async () => {
  for (const manifest of BUILT_IN_SAMPLES) {
    expect
      .soft([await getRejectionMessage(server, { manifest }), finder.getFindings({ manifest })], manifest.kind)
      .toEqual([undefined, []]);
  }
});

test('for each rule, the server rejects a manifest that violates only that rule', async () => {
  const rules = selectRules((part) => isActiveInRelease(finder.release, part));
  expect(rules.length).toBeGreaterThan(650);
  const remainingRules = await expectRejections(server, finder, rules);
  // A rule may be hidden by a stricter one that a later release removes.
  const rulesWithoutCase = await expectRejections(laterServer, finder.withRelease(RELEASES.at(-1)), remainingRules);
  expect(rulesWithoutCase.map(describeRule)).toEqual([]);
});

/** Rules of later releases that have no gate in the server under test. */
const UNGATED_RULES = /image\.reference|RestartContainer|sharedCounters|consumesCounters/;

test('with their gates enabled, the server enforces the rules that later releases add', async () => {
  let confirmedCount = 0;
  for (const release of RELEASES.filter((release) => release > finder.release)) {
    const laterFinder = finder.withRelease(release);
    const rules = selectRules((part) => part.since === release).filter(
      (rule) => !UNGATED_RULES.test(describeRule(rule)),
    );
    // A rule has no case if this server's OpenAPI document lacks its field.
    confirmedCount += rules.length - (await expectRejections(laterServer, laterFinder, rules)).length;
  }
  expect(confirmedCount).toBeGreaterThanOrEqual(4);
});

test.for(RELEASES.slice(1))('diff agrees with the verdicts of 1.%i and the release before it', (release) => {
  const finders = [release - 1, release].map((minor) => finder.withRelease(minor));
  // Both directions: what one release adds, the other lacks.
  for (const [from, to] of [finders, finders.toReversed()]) {
    const listBreakingChanges = (manifest) =>
      compareDefinitions(from.findDefinition(manifest), to.findDefinition(manifest)).filter(({ breaking }) => breaking);
    const confirmedMessages = new Set();
    const rules = selectRules((part) => isActiveInRelease(to.release, part) && !isActiveInRelease(from.release, part));
    for (const occurrence of rules.flat()) {
      const testCase = to.findCase(...occurrence);
      if (!testCase || from.getFindings(testCase).length > 0) continue;
      const path = to
        .getFindings(testCase)[0]
        .path.map((step) => (typeof step === 'number' ? '[]' : `.${step}`))
        .join('')
        .slice(1);
      const changes = listBreakingChanges(testCase.manifest).filter((change) =>
        path.startsWith(change.path.replace(/\.\*$/, '')),
      );
      expect.soft(changes, describeRule([occurrence])).not.toEqual([]);
      for (const { message } of changes) confirmedMessages.add(message);
    }
    if (from.release > to.release) continue;
    const kindSamples = new Map(BUILT_IN_SAMPLES.map((sample) => [`${sample.apiVersion} ${sample.kind}`, sample]));
    const messages = [...kindSamples.values()].flatMap(listBreakingChanges).map(({ message }) => message);
    expect([...new Set(messages).difference(confirmedMessages)]).toEqual([]);
  }
});

test("an update that sets the server's defaults explicitly has no findings", async () => {
  for (const old of BUILT_IN_SAMPLES.filter(({ metadata }) => metadata.name)) {
    const { body } = await server.request(`${await server.discoverCollectionPath(old)}?dryRun=All`, old);
    const manifest = { ...body, metadata: old.metadata };
    // The generated selector and template labels contain the Job's uid.
    if (old.kind === 'Job')
      [manifest.spec.selector, manifest.spec.template.metadata] = [null, old.spec.template.metadata];
    expect.soft(finder.getFindings({ manifest, old }), old.kind).toEqual([]);
  }
});

const oldestExecutable = process.env.OLDEST_KUBE_APISERVER;

test.skipIf(!oldestExecutable)('the oldest server enforces the rules that later releases removed', async () => {
  const { access, stop } = await startApiServer(oldestExecutable, ['ServiceTrafficDistribution']);
  onTestFinished(stop);
  const container = { name: 'a', image: 'a', env: [{ name: 'A' }], envFrom: [{ secretRef: { name: 'a' } }] };
  const containers = [{ ...container, lifecycle: { preStop: { sleep: { seconds: 1 } } } }];
  const topologySpreadConstraints = [
    { maxSkew: 1, topologyKey: 'a', whenUnsatisfiable: 'DoNotSchedule', labelSelector: selector },
  ];
  const samples = [
    { kind: 'Pod', spec: { containers, dnsConfig: {}, hostAliases: [{ ip: '192.0.2.1' }], topologySpreadConstraints } },
    { kind: 'Service', spec: { ports: [{ port: 80 }] } },
  ].map((body) => ({ apiVersion: 'v1', metadata: { name: 'a' }, ...body }));
  const client = createApiClient(access);
  const { body: document } = await client.request('/openapi/v2');
  // As in 1.30.0, whose document lacks this requirement.
  delete document.definitions['io.k8s.api.core.v1.HostAlias'].required;
  const oldestFinder = await CaseFinder.from(document, samples);
  const rules = selectRules(
    (part) => isActiveInRelease(oldestFinder.release, part) && !isActiveInRelease(finder.release, part),
  );
  expect(rules.length).toBeGreaterThan(2);
  expect(await expectRejections(client, oldestFinder, rules)).toEqual([]);
});
