import { expect, test } from 'vitest';
import { build } from '../../src/index.ts';
import { buildCrd, bundleDocuments, GROUP } from '../support/crds.ts';
import { writeFiles } from '../support/files.ts';
import { expectTexts, useSite } from '../support/site.ts';

const mouseCrd = buildCrd('Mouse');
Object.assign(mouseCrd.spec.names, { plural: 'mice', shortNames: ['ms'] });

const { open } = useSite(async (directory, options) => {
  const crdsByProject = {
    'mesh-operator': [buildCrd('Mesh', { group: 'operator.example.com' })],
    mesh: [buildCrd('Sidecar', { group: 'mesh.example.com' })],
    acme: [buildCrd('Widget', { versions: ['v1', 'v1beta2'] }), buildCrd('Gadget'), mouseCrd],
    many: Array.from({ length: 130 }, (_, index) => buildCrd(`Item${index}`, { group: 'many.example.com' })),
  };
  for (const [name, crds] of Object.entries(crdsByProject))
    writeFiles(directory, { [`${name}.yaml`]: bundleDocuments(...crds) });
  const sources = Object.keys(crdsByProject).map((name) => ({ name, path: `${name}.yaml` }));
  writeFiles(directory, { 'sources.yaml': { sources } });
  await build(options);
});
const openSearch = (query) => open(`#/?q=${encodeURIComponent(query)}`);

test("a project's name finds the project, and then its own kinds", async () => {
  const page = await openSearch('mesh');
  await expectTexts(page, 'main strong').toEqual(['mesh', 'mesh-operator', 'Sidecar', 'Mesh']);
  await page.press('#search', 'Enter');
  await expectTexts(page, 'h1').toEqual(['mesh']);
});

test.for([`${GROUP}/v1beta1`, 'extensions/v1', 'v2'])(
  'the missing version %s finds the kind and its versions',
  async (version) => {
    const page = await openSearch(`${version} Widget`);
    await expectTexts(page, '.results strong').toEqual(['Widget']);
    await expectTexts(page, '.notice').toEqual([
      `other version This catalog has no ${version} Widget. Widget exists in ${GROUP}/v1, ${GROUP}/v1beta2.`,
    ]);
  },
);

test.for([
  `# kind: Gadget\n---\nspec:\n  ref:\n    kind: Gadget\napiVersion: ${GROUP}/v1beta2 # old\nkind: Widget\nmetadata:\n  name: a`,
  JSON.stringify({ apiVersion: `${GROUP}/v1beta2`, kind: 'Widget', metadata: { name: 'a' } }),
])('pasting %j finds its kind', async (text) => {
  const page = await open('', { permissions: ['clipboard-read', 'clipboard-write'] });
  await page.evaluate((content) => navigator.clipboard.writeText(content), text);
  await page.press('#search', 'ControlOrMeta+V');
  await expectTexts(page, '.results strong').toEqual(['Widget']);
  expect(await page.getAttribute('.results a', 'href')).toBe(`#/${GROUP}/widget_v1beta2`);
});

test.for([`# a comment apiVersion: ${GROUP}/v1 kind: Widget metadata: name: a`, 'kind: Widgetmetadata:', 'Widget # a'])(
  'the single line %j finds its kind',
  async (query) => {
    await expectTexts(await openSearch(query), '.results strong').toEqual(['Widget']);
  },
);

test.for(['ms', `mice.${GROUP}`])('the declared name %s finds its kind first', async (query) => {
  expect(await (await openSearch(query)).textContent('.results strong')).toBe('Mouse');
});

test('search still works if the aliases cannot be downloaded, and says so', async () => {
  const page = await open('#/?q=gadget', {}, (newPage) =>
    newPage.route('**/aliases.json', (route) => route.fulfill({ status: 503 })),
  );
  await expectTexts(page, '.notice .badge, .results strong').toEqual(['incomplete', 'Gadget']);
});

test('Back restores the rows of "Show more", and the scroll position', async () => {
  const page = await open('#/-/project/many');
  await page.getByText('Show more').click();
  await page.locator('.results a').last().click();
  await expectTexts(page, 'h1').toEqual(['Item99']);
  await page.goBack();
  await expectTexts(page, '.results a').toHaveLength(130);
  expect((await page.locator('.results a').last().boundingBox()).y).toBeLessThan(page.viewportSize().height);
});

test('the projects can be filtered, and a reload keeps the filter', async () => {
  const page = await open('');
  await page.getByLabel('Filter projects').fill('MESH op');
  await expectTexts(page, '.cards strong').toEqual(['mesh-operator']);
  await page.reload();
  await expectTexts(page, 'h2, .cards strong').toEqual(['1 matching project', 'mesh-operator']);
});
