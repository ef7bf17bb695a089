import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { summarizeIndex } from '../../src/catalog/summary.ts';
import { LIMITS } from '../../src/core/limits.ts';
import { build, validate } from '../../src/index.ts';
import {
  buildCrd,
  buildManifest,
  bundleDocuments,
  defineList,
  defineMap,
  defineObject,
  defineRules,
  GROUP,
  integer,
  string,
  toInlineInput,
} from '../support/crds.ts';
import { readJson, writeFiles } from '../support/files.ts';
import { createPod, createPodSwagger } from '../support/kubernetes.ts';
import { commitFiles } from '../support/programs.ts';
import { toYaml } from '../support/repository.ts';
import { expectTexts, fillEditor, useSite } from '../support/site.ts';

const MARKUP = '<img src=x onerror="document.title=\'broken\'"><b>bold</b>';
const EXAMPLE = 'matches:\n- path:\n    value: /foo';
const MARKDOWN = '**Note:** `a` ![logo](https://example.com/logo.png) [run](javascript:alert(1))';
const port = defineObject(
  { number: integer },
  { required: ['number'], ...defineRules('self.number > 0', 'self.number == oldSelf.number') },
);
const spec = defineObject(
  {
    mode: { ...string, enum: ['Fast', 'Slow'], default: 'Slow', description: MARKUP },
    flag: { ...string, default: 'true', description: `See https://example.com/a.\n\n${EXAMPLE}` },
    size: { ...integer, description: MARKDOWN },
    kind: { ...string, allOf: [{ enum: ['A', 'B'] }] },
    ports: defineList(port, defineRules('self.all(a, self.exists_one(b, a.number == b.number))')),
    named: defineMap(defineObject({ inner: string })),
    target: defineObject(
      { address: string, secret: string },
      { oneOf: [{ required: ['address'] }, { required: ['secret'] }] },
    ),
    [`long${'Name'.repeat(30)}`]: string,
  },
  defineRules({ rule: 'has(self.ports)', message: 'ports must be set' }),
);
const createWidgetCrd = (versions) => {
  const definition = buildCrd('Widget', { spec, versions });
  Object.assign(definition.spec.versions[1], { deprecated: true, deprecationWarning: 'use v1 instead' });
  return definition;
};
const tree = {
  swagger: '2.0',
  info: { title: 'a', version: '1' },
  definitions: {
    Tree: defineObject(
      { spec: { $ref: '#/definitions/Node' } },
      { 'x-kubernetes-group-version-kind': [{ group: GROUP, version: 'v1', kind: 'Tree' }] },
    ),
    Node: defineObject({ leaf: string, next: { $ref: '#/definitions/Node' } }),
  },
};
const others = [
  buildCrd('WidgetSet'),
  buildCrd('Gadget', { group: 'other.example.com' }),
  buildCrd('Pod', { group: 'a.example.com' }),
  tree,
];

const site = useSite(async (directory, options) => {
  const upstream = join(directory, 'upstream');
  commitFiles(
    upstream,
    { 'swagger.json': createPodSwagger({ version: 'v1.33.0', pullPolicies: ['Always'] }) },
    'v1.33.0',
  );
  commitFiles(upstream, { 'swagger.json': createPodSwagger({ pullPolicies: ['Always', 'Never'] }) }, 'v1.34.0');
  const sources = [
    { name: 'acme-co', path: 'a.yaml', license: 'MIT' },
    { name: 'kubernetes', git: 'upstream', releases: 2 },
    { name: 'late', path: 'late.yaml' },
    { name: 'absent', path: 'absent.yaml' },
  ];
  writeFiles(directory, {
    'sources.yaml': { sources },
    'late.yaml': buildCrd('Late'),
    'a.yaml': bundleDocuments(createWidgetCrd(['v1', 'v1beta2', 'v1beta1']), ...others),
  });
  await build(options);
  writeFiles(directory, { 'a.yaml': bundleDocuments(createWidgetCrd(['v1', 'v1beta2']), ...others) });
  await build(options);
});
const { open } = site;
const WIDGET = `#/${GROUP}/widget_v1`;
const getFieldSelector = (name) =>
  `.field:has(> .heading > [title="${name}"], > details > .heading > [title="${name}"]) > .about`;

describe('the kind page', () => {
  test('a deep link under a sub-path shows the kind, with snippets for the actual URL', async () => {
    const page = await open(WIDGET);
    await expectTexts(page, '.snippet code').toEqual([
      `# yaml-language-server: $schema=${site.base}standalone-strict/${GROUP}/widget_v1.json`,
      expect.stringMatching(/some\/path\/standalone\{\{.*' -schema-location default /),
    ]);
    const pageText = await page.textContent('main');
    for (const text of ['MIT', 'ports must be set', 'FastSlow', 'defaultSlow', 'default"true"', 'one ofAB'])
      expect(pageText).toContain(text);
    await expectTexts(page, getFieldSelector('spec.target')).toEqual(['exactly one ofhas addresshas secret']);
  });

  test("a built-in kind has its metadata and the server's rules", async () => {
    const page = await open('#/v1/pod_v1?field=spec.containers.ports');
    await expectTexts(page, getFieldSelector('spec.containers.imagePullPolicy')).toEqual(['one ofAlwaysNever']);
    await expectTexts(page, getFieldSelector('spec.containers.ports.containerPort')).toEqual([
      expect.stringContaining('at most 65535'),
    ]);
    await expectTexts(page, `${getFieldSelector('spec')} summary`).toEqual(['1 rule']);
    await page.locator('summary', { hasText: 'volumeMounts' }).press('Enter');
    await expectTexts(page, `${getFieldSelector('spec.containers.volumeMounts.name')} .rules li div`).toEqual([
      "must be the name of one of the pod's volumes",
    ]);
    await page.locator('summary', { hasText: 'metadata' }).press('Enter');
    await expectTexts(page, '.name').toContain('labels');
  });

  test('the minimal manifest is generated on request, and is valid in the checker', async () => {
    const page = await open('#/v1/pod_v1');
    await page.click('.example summary');
    await expectTexts(page, '.example code').toEqual([expect.stringContaining('image: example')]);
    await page.click('.example a');
    await expectTexts(page, '.check h2').toEqual([expect.stringContaining('1 valid')]);
  });

  test('an example keeps its line breaks, a URL becomes a link, and HTML is escaped', async () => {
    const page = await open(WIDGET);
    await expectTexts(page, '.about pre').toEqual([`${EXAMPLE}\n`]);
    expect(await page.getAttribute('.about p a', 'href')).toBe('https://example.com/a');
    await expectTexts(page, '.about p').toContain(MARKUP);
    expect(await page.locator('main img, main b').count()).toBe(0);
  });

  test('a description is Markdown, with no image and only HTTP links', async () => {
    const page = await open(WIDGET);
    await expectTexts(page, `${getFieldSelector('spec.size')} :is(strong, code, a, img)`).toEqual([
      'Note:',
      'a',
      'logo',
    ]);
  });

  test('a command wraps only between words', async () => {
    const page = await open(WIDGET);
    const lineEnds = await page.locator('.snippet code', { hasText: 'kubeconform' }).evaluate((code) => {
      const walker = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
      const characters = [];
      for (const range = new Range(); walker.nextNode();)
        for (const [index, text] of [...walker.currentNode.data].entries()) {
          range.setStart(walker.currentNode, index);
          range.setEnd(walker.currentNode, index + 1);
          characters.push({ text, top: range.getBoundingClientRect().top });
        }
      return characters.filter(({ top }, index) => characters[index + 1]?.top > top).map(({ text }) => text);
    });
    expect(lineEnds.join('')).toMatch(/^[ /_]{3,}$/);
  });

  test("version tabs are labelled, and upstream's deprecation warning is shown", async () => {
    const page = await open(`${WIDGET}beta2`);
    await expectTexts(page, '.versions a').toEqual(['v1 (preferred)', 'v1beta2 (deprecated)', 'v1beta1 (retired)']);
    await expectTexts(page, '.notice').toEqual(['deprecated use v1 instead']);
  });

  test('rules are collapsed, and show the value that they apply to and the tools that enforce them, as the legend explains', async () => {
    const page = await open(WIDGET);
    await expectTexts(page, `${getFieldSelector('spec.ports')} .rules`).toEqual(['3 rules']);
    await page.click(`${getFieldSelector('spec.ports')} summary`);
    await expectTexts(page, `${getFieldSelector('spec.ports')} .rules :is(.layer, .badge)`).toEqual([
      'On the list',
      expect.stringMatching(/validate only|in part/),
      'On each item',
      'kubeconform too',
      'on update',
    ]);
    const legendBadges = await page.locator('.legend .badge').allTextContents();
    expect(legendBadges).toEqual(expect.arrayContaining(await page.locator('.tree .badge').allTextContents()));
  });
});

describe('search and navigation', () => {
  test('search finds kinds, groups and projects as you type, and works by keyboard', async () => {
    const page = await open('');
    for (const [query, kinds] of [
      ['other.ex', ['Gadget']],
      ['acmeco get', ['Gadget', 'Widget', 'WidgetSet']],
      ['nothing', []],
    ]) {
      await page.fill('#search', query);
      await expectTexts(page, '.results strong').toEqual(kinds);
    }
    await page.fill('#search', '');
    await page.locator('main').focus();
    await page.keyboard.type('/widget');
    await expectTexts(page, '.results strong').toEqual(['Widget', 'WidgetSet']);
    for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
    await expectTexts(page, 'h1').toEqual(['WidgetSet']);
    await page.goBack();
    await expectTexts(page, '.results strong').toEqual(['Widget', 'WidgetSet']);
  });

  test.for([
    [`apiVersion: ${GROUP}/v1beta2 kind: Widget`, `${WIDGET}beta2`],
    [`apiVersion: "${GROUP}/v1"kind: Widget`, WIDGET],
    [`widgets.${GROUP}`, WIDGET],
    ['widgets', WIDGET],
    ['Pod', '#/v1/pod_v1'],
    ['po', '#/v1/pod_v1'],
    ['a.example.com/v1 Pod', '#/a.example.com/pod_v1'],
  ])('%s opens %s', async ([query, target]) => {
    const page = await open(`#/?q=${encodeURIComponent(query)}`);
    expect(await page.getAttribute('.results a', 'href')).toBe(target);
  });

  test('the URL preserves the field and the filter across a reload, a version change and Back', async () => {
    const page = await open(WIDGET);
    await page.locator('summary', { hasText: 'ports' }).press('Enter');
    await page.getByLabel('Link to spec.ports.number').click();
    const expectTargetField = () => expectTexts(page, '.target .name').toEqual(['number']);
    await expectTargetField();
    await page.reload();
    await expectTargetField();
    await page.click('.versions a:nth-child(2)');
    await expectTexts(page, '.notice .badge').toEqual(['deprecated']);
    await expectTargetField();
    await page.fill('#filter', 'ports.num');
    await page.click('.brand');
    await page.goBack();
    await expectTexts(page, '.name').toEqual(['spec.ports.number']);
  });

  test.for([
    ['widget', 'spec.ports[0].number:', 'spec.ports.number'],
    ['widget', 'spec.named["a.b"].inner', 'spec.named.inner'],
    ['tree', 'spec.next.next.next.leaf', 'spec.next.next.next.leaf'],
  ])('in a %s, the filter accepts the path %s', async ([kind, path, expectedPath]) => {
    const page = await open(`#/${GROUP}/${kind}_v1`);
    await page.fill('#filter', path);
    await expectTexts(page, '.name').toEqual([expectedPath]);
  });

  test('a path with a map key, or that ends in an unknown field, shows its nearest field', async () => {
    const page = await open(WIDGET);
    for (const [path, expectedPath] of [
      ['spec.named.example.com/a.inner', 'spec.named.inner'],
      ['metadata.labels.app.kubernetes.io/name', 'metadata.labels'],
      ['spec.named.inner.inner', 'spec.named.inner'],
      ['spec.ports[0].nmuber: unknown field', 'spec.ports'],
    ]) {
      await page.fill('#filter', path);
      await expectTexts(page, '.tree > ul > li > * > .name, .tree > ul > li > details > * > .name').toEqual([
        expectedPath,
      ]);
    }
  });

  test('a link copied under a filter opens at its field, below the sticky breadcrumb and filter', async () => {
    const page = await open(`${WIDGET}?filter=spec`, { viewport: { width: 1000, height: 400 } });
    await page.locator('summary', { hasText: 'spec' }).click();
    await page.locator('summary', { hasText: 'ports' }).click();
    await page.reload();
    await expectTexts(page, '.target > details > .heading > .name').toEqual(['ports']);
    await expectTexts(page, '.breadcrumb a').toEqual(['Widget v1', 'spec', 'ports']);
    const [header, toolbar, target] = await Promise.all(
      ['header', '.toolbar', '.target'].map((selector) => page.locator(selector).boundingBox()),
    );
    expect(toolbar.y).toBe(header.height);
    expect(target.y - toolbar.y - toolbar.height).toBeCloseTo(8, -1);
  });

  test('the previous page is cleared while a definition loads', async () => {
    const page = await open(WIDGET);
    await page.route('**/definitions/**', () => {});
    await page.click('.versions a:nth-child(2)');
    await expectTexts(page, 'main').toEqual(['Loading…']);
  });

  test('the layout fits a phone, with the modeline above the fields, and supports a dark theme', async () => {
    const page = await open(WIDGET, { viewport: { width: 340, height: 700 }, colorScheme: 'dark' });
    const [width, background] = await page.evaluate(() => [
      document.documentElement.scrollWidth,
      getComputedStyle(document.body).backgroundColor,
    ]);
    expect(width).toBe(340);
    expect(Math.max(...background.match(/\d+/g))).toBeLessThan(50);
    expect((await page.locator('.snippet').first().boundingBox()).y).toBeLessThan(700);
    const smallControls = await page
      .locator(':is(button, select, input, summary, nav a, .anchor):visible')
      .evaluateAll((controls) =>
        controls
          .filter((control) => Math.min(control.offsetWidth, control.offsetHeight) < 32)
          .map(({ outerHTML }) => outerHTML),
      );
    expect(smallControls).toEqual([]);
  });

  test('the summary of 10,000 schemas is small, and search results are ranked, paginated and scrolled to the top', async () => {
    const index = readJson(site.directory, 'out/index.json');
    const schemas = Array.from({ length: 10_000 }, (_, n) => ({
      ...index.schemas[0],
      kind: `${n % 2 ? 'Big' : ''}Kind${n}`,
    }));
    const json = summarizeIndex({ ...index, schemas });
    expect(gzipSync(JSON.stringify(json)).length).toBeLessThan(100_000);
    const requestedUrls = [];
    const page = await open('#/?q=kind1', {}, (newPage) =>
      newPage
        .on('request', (request) => requestedUrls.push(request.url()))
        .route('**/catalog.json', (route) => route.fulfill({ json })),
    );
    await page.getByText('Show more').press('Enter');
    expect(
      await page.evaluate(() => [...document.querySelectorAll('.results a')].indexOf(document.activeElement)),
    ).toBe(100);
    await page.fill('#search', 'kind12');
    await expectTexts(page, 'h1').toEqual(['111 kinds']);
    const kinds = await page.locator('.results strong').allTextContents();
    expect([kinds.length, kinds[0], await page.evaluate(() => scrollY)]).toEqual([100, 'Kind12', 0]);
    expect(requestedUrls.filter((url) => /index\.json|site\/(check|page)/.test(url))).toEqual([]);
  });
});

describe('status', () => {
  test('a project page shows the source and licence, or the error of a source that never built', async () => {
    const page = await open('');
    await page.click('.cards a:has-text("acme-co")');
    await expectTexts(page, 'dd').toEqual(['a.yaml', 'MIT']);
    await expectTexts(page, '.results .warning').toEqual(['v1beta1 (retired)']);
    await page.goBack();
    await page.click('.cards a:has-text("never built")');
    await expectTexts(page, '.notice').toEqual([expect.stringMatching(/since \d{4}.*absent.yaml/)]);
  });

  test('a reload shows a new failure regardless of cache headers', async () => {
    const page = await open('#/-/status');
    await expectTexts(page, 'h2').toEqual(['1 failing source', '0 stale schemas', '1 retired schema']);
    writeFiles(site.directory, { 'late.yaml': 'a: [' });
    await build(site.options);
    await page.reload();
    await expectTexts(page, 'h2').toEqual(['2 failing sources', '1 stale schema', '1 retired schema']);
    await expectTexts(page, '.results strong').toEqual(['Late', 'Widget']);
  });

  test('a kind that a source no longer gives is shown as drift', async () => {
    writeFiles(site.directory, { 'late.yaml': buildCrd('Late', { group: 'late.example.com' }) });
    await build(site.options);
    const page = await open('#/-/status');
    await expectTexts(page, '.notice:has-text("drift")').toEqual([`drift late: it no longer gives ${GROUP}/Late`]);
  });
});

describe('releases', () => {
  test('a kind page shows the selected release, and the changes since another', async () => {
    const page = await open('#/v1/pod_v1?field=spec.containers');
    await page.getByLabel('Changes since').selectOption('1.33');
    await expectTexts(page, '.changes li').toEqual([expect.stringMatching(/imagePullPolicy.*Never/)]);
    await page.getByLabel('Release', { exact: true }).selectOption('1.33');
    await expectTexts(page, getFieldSelector('spec.containers.imagePullPolicy')).toEqual(['alwaysAlways']);
    await expectTexts(page, '.snippet code').toContainEqual(
      expect.stringContaining('releases/kubernetes/1.33/standalone-strict/v1/pod_v1.json'),
    );
  });
});

describe('checking a manifest', () => {
  const never = createPod({ containers: [{ name: 'a', image: 'a', imagePullPolicy: 'Never' }] });

  test('reports the same findings and lines as validate, and does not send the manifest', async () => {
    const text = `${toYaml(buildManifest({ spec: { mode: 'Secret', moed: 1 } }), never, buildCrd('Own'), buildManifest({ spec: { size: 'a' } }, 'Own'), buildManifest({}, 'Other'))}kind: Other\n`;
    const { findings, counts } = await validate([toInlineInput(text)], { catalogs: [site.base] });
    const page = await open('#/-/check');
    await fillEditor(page, text);
    expect(findings.length).toBeGreaterThan(4);
    await expectTexts(page, '.finding p').toEqual(
      findings.map(({ path, message }) => [path, message].filter(Boolean).join(': ')),
    );
    await expectTexts(page, '.finding button').toEqual(findings.map(({ line }) => `Line ${line}`));
    await expectTexts(page, 'h2').toEqual([
      `${counts.valid} valid, ${counts.invalid} invalid, 0 skipped; ${findings.length} findings.`,
    ]);
    expect(JSON.stringify([page.url(), site.requests])).not.toContain('Secret');
  });

  test('validates against the selected release, and reports the line of a syntax error', async () => {
    const page = await open('#/-/check');
    await fillEditor(page, toYaml(never));
    await expectTexts(page, 'h2').toEqual(['1 valid, 0 invalid, 0 skipped.']);
    await page.getByLabel('Release').selectOption({ label: 'kubernetes 1.33' });
    await expectTexts(page, '.cm-lintRange-error').toEqual(['imagePullPolicy: Never']);
    await fillEditor(page, 'kind: Pod\na: b: c');
    await expectTexts(page, '.problem button, .cm-lintRange-error').toEqual(['a: b: c', 'Line 2']);
  });

  test('a byte order mark does not shift lines, and a line button selects its line', async () => {
    const page = await open('#/-/check');
    await fillEditor(page, `\ufeffapiVersion: ${GROUP}/v1\nkind: Widget\nmetadata: {name: a}\nb: 1\nc: 1`);
    await expectTexts(page, '.finding button').toEqual(['Line 4', 'Line 5']);
    await page.getByText('Line 4').click();
    await page.keyboard.type('# a/b');
    await expectTexts(page, '.finding button, .cm-lintRange-error').toEqual(['c: 1', 'Line 5']);
  });

  test('a pattern past the limit is a problem, and the other manifests are still checked', async () => {
    const page = await open('#/-/check');
    const crd = buildCrd('Own', {
      spec: defineObject({ a: { ...string, pattern: 'a'.repeat(LIMITS.patternLength + 1) } }),
    });
    await fillEditor(page, toYaml(buildManifest({ spec: { a: 'a' } }, 'Own'), never, crd));
    await expectTexts(page, '.problem p').toContainEqual(
      expect.stringMatching(/^cannot check Own.*more than the limit/),
    );
    await expectTexts(page, 'h2').toEqual([expect.stringMatching(/^1 valid, 0 invalid, 2 skipped; 2 problems/)]);
  });

  test('the editor is styled under the CSP, and only its page downloads it', async () => {
    const scripts = [];
    const page = await open(WIDGET, {}, (newPage) =>
      newPage.on('response', (response) => response.url().includes('.js') && scripts.push(response.text())),
    );
    const isEditorLoaded = async () => (await Promise.all(scripts)).some((text) => text.includes('cm-scroller'));
    expect(await isEditorLoaded()).toBe(false);
    await page.getByRole('link', { name: 'Check', exact: true }).click();
    await fillEditor(page, 'a: b\nc: d');
    expect(await isEditorLoaded()).toBe(true);
    await expectTexts(page, '.cm-lineNumbers .cm-gutterElement:visible').toEqual(['1', '2']);
    expect(
      await page
        .locator('.cm-line span')
        .first()
        .evaluate((key) => getComputedStyle(key).color),
    ).toBe('rgb(68, 80, 200)');
  });
});
