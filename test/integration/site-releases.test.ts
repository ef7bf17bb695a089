import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { build } from '../../src/index.ts';
import { buildCrd, buildManifest, bundleDocuments, defineObject, GROUP, integer, string } from '../support/crds.ts';
import { writeFiles } from '../support/files.ts';
import { createPod, createPodSwagger } from '../support/kubernetes.ts';
import { commitFiles } from '../support/programs.ts';
import { toYaml } from '../support/repository.ts';
import { expectTexts, fillEditor, useSite } from '../support/site.ts';

const oldSpec = defineObject({ dropped: string, size: integer, name: { ...string, maxLength: 5 } });
const newSpec = defineObject({ added: string, size: { ...integer, minimum: 1 }, name: string });
const novelty = buildCrd('Novelty', { group: 'new.example.com' });

/** The project `acme` has the releases 1.0, which is no longer updated, 1.1 and 1.2. The source `gone` was removed. */
const site = useSite(async (directory, options) => {
  const commitRelease = (tag, ...crds) =>
    commitFiles(join(directory, 'acme'), { 'a.yaml': bundleDocuments(...crds) }, tag);
  for (const tag of ['v1.0.0', 'v1.1.0'])
    commitRelease(tag, buildCrd('Widget', { spec: oldSpec, versions: ['v1beta1'] }), buildCrd(`Only${tag[3]}`));
  for (const [version, pullPolicies] of [
    ['v1.33.0', ['Always']],
    ['v1.34.0', ['Always', 'Never']],
  ])
    commitFiles(
      join(directory, 'kubernetes'),
      { 'swagger.json': createPodSwagger({ version, pullPolicies, containerLists: ['containers', 'initContainers'] }) },
      version,
    );
  const sources = [
    ...['acme', 'kubernetes'].map((name) => ({ name, git: name, releases: 2 })),
    { name: 'other', path: 'other.yaml' },
  ];
  writeFiles(directory, {
    'sources.yaml': { sources: [...sources, { name: 'gone', path: 'gone.yaml' }] },
    'other.yaml': buildCrd('Other'),
    'gone.yaml': buildCrd('Gone'),
  });
  await build(options);
  commitRelease('v1.2.0', buildCrd('Widget', { spec: newSpec, versions: ['v1', 'v1beta1'] }), novelty);
  writeFiles(directory, { 'sources.yaml': { sources } });
  await build(options);
});
const { open } = site;
const WIDGET = `#/${GROUP}/widget_v1beta1`;
const selectRelease = (page, option) => page.getByLabel('Release', { exact: true }).selectOption(option);
const failRequests = (pattern) => (page) => page.route(pattern, (route) => route.fulfill({ status: 503 }));

describe('the selected release', () => {
  test("a project page lists the release's kinds, and its links keep the release", async () => {
    const page = await open('#/-/project/acme');
    await selectRelease(page, '1.1');
    await expectTexts(page, '.results strong').toEqual(['Only1', 'Widget']);
    await expectTexts(page, '.snippet code').toEqual([expect.stringContaining('releases/acme/1.1/standalone{{')]);
    await page.click('.results a:has-text("Widget")');
    await expectTexts(page, '.versions a').toEqual(['v1beta1 (preferred)', 'v1 (not in 1.1)']);
    await expectTexts(page, '.snippet code').toContainEqual(
      expect.stringContaining(`${site.base}releases/acme/1.1/standalone-strict/${GROUP}/widget_v1beta1.json`),
    );
    await page.click('.versions a:nth-child(2)');
    await expectTexts(page, '.notice').toEqual(['absent 1.1 does not serve this version.']);
  });

  test.for([
    `${WIDGET}?release=9.9`,
    `${WIDGET}?since=9.9`,
    '#/-/project/acme?release=9.9',
    '#/-/check?project=acme&release=9.9',
  ])('%s reports the unknown release', async (fragment) => {
    const page = await open(fragment);
    await expectTexts(page, '.notice').toEqual(['unavailable This catalog has no release 9.9 of acme.']);
    await expectTexts(page, 'option:checked').toContainEqual(expect.stringContaining('9.9 (unavailable)'));
    if (fragment.includes('release=')) expect(await page.locator('.snippet, .field, .results').count()).toBe(0);
  });

  test.for([
    [`${WIDGET}?release=1.1`, 'Widget'],
    [`${WIDGET}?since=1.1`, 'Widget'],
    ['#/-/project/acme?release=1.1', 'acme'],
  ])('%s keeps its heading and menu if the release cannot be downloaded', async ([fragment, heading]) => {
    const page = await open(fragment, {}, failRequests('**/releases/acme/1.1/**'));
    await expectTexts(page, 'h1').toEqual([heading]);
    await expectTexts(page, '.notice').toEqual([expect.stringMatching(/Release 1.1 of acme .* HTTP 503/)]);
    await selectRelease(page, '1.0');
    await expectTexts(page, '.notice').toEqual([]);
  });

  test('changes are grouped by effect, and only earlier releases are offered', async () => {
    const page = await open(WIDGET);
    const sinceOptions = '[aria-label="Changes since"] option';
    await expectTexts(page, sinceOptions).toEqual(['Choose a release', '1.1', '1.0']);
    await page.getByLabel('Changes since').selectOption('1.1');
    await expectTexts(page, '.changes :is(h3, code)').toEqual([
      'Added (1)',
      'spec.added',
      'Removed (1)',
      'spec.dropped',
      'Stricter (1)',
      'spec.size',
      'Looser (1)',
      'spec.name',
    ]);
    await expectTexts(page, '.changes li:has(.badge) code').toEqual(['spec.dropped', 'spec.size']);
    await selectRelease(page, '1.1');
    await expectTexts(page, sinceOptions).toEqual(['Choose a release', '1.0']);
    await page.goto(`${site.base}${WIDGET}?release=1.1&since=1.2`);
    await expectTexts(page, '.notice, .changes').toEqual(['not compared 1.2 is not earlier than the release shown.']);
  });

  test("a shared type's change is listed at each path", async () => {
    const page = await open('#/v1/pod_v1?since=1.33');
    await expectTexts(page, '.changes code').toEqual(
      expect.arrayContaining(['spec.containers[].imagePullPolicy', 'spec.initContainers[].imagePullPolicy']),
    );
  });

  test("a release's own site is labelled, and links back", async () => {
    const page = await open('releases/acme/1.1/');
    await expectTexts(page, '.banner strong').toEqual(['acme 1.1']);
    await page.click('.banner a');
    await expectTexts(page, 'h1, .banner').toEqual(['acme']);
    expect(page.url()).toBe(`${site.base}#/-/project/acme?release=1.1`);
  });

  test("the checker rejects a group that the release lacks, accepts other projects' kinds, and survives a reload", async () => {
    const page = await open('#/-/check');
    const text = toYaml(
      { ...buildManifest({}, 'Novelty'), apiVersion: 'new.example.com/v1' },
      buildManifest({}, 'Other'),
    );
    await fillEditor(page, text);
    await expectTexts(page, 'h2').toEqual(['2 valid, 0 invalid, 0 skipped.']);
    await selectRelease(page, { label: 'acme 1.1' });
    await expectTexts(page, '.finding p').toEqual([
      expect.stringMatching(/^no schema for new.example.com\/v1 Novelty/),
    ]);
    await page.reload();
    await fillEditor(page, text);
    await expectTexts(page, 'h2').toEqual(['1 valid, 1 invalid, 0 skipped; 1 finding.']);
  });

  test('the checker skips, and does not reject, the manifests whose schema cannot be downloaded', async () => {
    const page = await open('#/-/check', {}, failRequests('**/definitions/v1/**'));
    await fillEditor(page, toYaml(createPod({ containers: [] }), buildManifest({}, 'Other')));
    await expectTexts(page, 'h2').toEqual(['1 valid, 0 invalid, 1 skipped; 1 problem.']);
    await expectTexts(page, '.problem p').toEqual([expect.stringMatching(/v1 Pod: .* HTTP 503/)]);
  });
});

test('status separates removed sources from dropped versions, and lists the releases that are not updated', async () => {
  const page = await open('#/-/status');
  await expectTexts(page, 'section:has-text("no longer ship") strong').toEqual(['Only0', 'Only1']);
  await expectTexts(page, 'section:has-text("removed from the source list") strong').toEqual(['Gone']);
  await expectTexts(page, 'section:has-text("1 retired release") a').toEqual(['acme 1.0']);
  await page.click('.results a:has-text("Gone")');
  await expectTexts(page, '.notice').toEqual([expect.stringContaining('removed from the source list')]);
});
