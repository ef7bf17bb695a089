import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { createPathPatterns } from '../../src/add/file-selection.ts';
import { listTagSeries } from '../../src/add/tag-series.ts';
import { addSource, build } from '../../src/index.ts';
import { buildCrd, bundleDocuments, defineObject, GROUP, string } from '../support/crds.ts';
import { createTestDirectory } from '../support/files.ts';
import { commitFiles } from '../support/programs.ts';

const widget = buildCrd('Widget');
const gadget = buildCrd('Gadget');
const outdatedWidget = buildCrd('Widget', { spec: defineObject({ name: string }) });
const certificate = buildCrd('Certificate', { group: 'cert-manager.io' });
const goPackage = { 'api/v1/groupversion_info.go': `// +groupName=${GROUP}\npackage v1\n` };

/** Commits each `[files, ...tags]` in turn, adds the repository to a new list, and builds that list. */
async function addRepository(...commits) {
  const directory = createTestDirectory();
  const repository = join(directory, 'widget-operator');
  for (const commit of commits) typeof commit === 'function' ? commit(repository) : commitFiles(repository, ...commit);
  const config = join(directory, 'sources.yaml');
  const { entries, notes } = await addSource(repository, { config });
  const { index, problems } = await build({ config, output: join(directory, 'out') });
  expect(problems).toEqual([]);
  return { ...entries[0], notes, kinds: index.schemas.map(({ kind }) => kind) };
}

const commitInYear = (year, files, tag) => (repository) => {
  vi.stubEnv('GIT_COMMITTER_DATE', `${year}-01-01T00:00:00Z`);
  commitFiles(repository, files, tag);
  vi.unstubAllEnvs();
};

test("controller-gen's output is selected, and tests, patches, copies and other projects' groups are not", async () => {
  const files = {
    ...goPackage,
    'config/crd/bases/widgets.yaml': widget,
    'config/crd/bases/gadgets.yaml': gadget,
    'config/crd/bases/certificates.yaml': certificate,
    'config/crd/patches/webhook.yaml': { ...widget, spec: { conversion: { strategy: 'Webhook' } } },
    'charts/widgets/crds/widgets.yaml': outdatedWidget,
    'charts/widgets/crds/queues.yaml': buildCrd('Queue', { group: 'broker.example.org' }),
    'test/e2e/crds/mock.yaml': buildCrd('Mock'),
    'vendor/example.com/crds/vendored.yaml': buildCrd('Vendored'),
    'examples/sample.yaml': buildCrd('Sample'),
  };
  expect(await addRepository([files, 'v1.0.0', 'chart-9.0.0'])).toEqual({
    name: 'widget-operator',
    git: './widget-operator',
    tags: 'v*',
    paths: ['config/crd/bases/*.yaml'],
    groups: [GROUP],
    kinds: ['Gadget', 'Widget'],
    notes: [expect.stringContaining('excludes broker.example.org, cert-manager.io,')],
  });
});

test.for([
  [
    'a single file among other manifests',
    { 'deploy/crds.yaml': bundleDocuments(widget, gadget), 'deploy/rbac.yaml': { kind: 'Role' } },
    ['deploy/crds.yaml'],
  ],
  [
    'single files beside a bundle that differs',
    {
      'crds/x_widgets.yaml': widget,
      'crds/x_gadgets.yaml': gadget,
      'crds/all.yaml': bundleDocuments(outdatedWidget, gadget),
    },
    ['crds/x_*.yaml'],
  ],
  [
    'a bundle that has more kinds than the single files',
    { 'crds/widgets.yaml': outdatedWidget, 'install.yaml': bundleDocuments(widget, gadget) },
    ['install.yaml'],
  ],
  [
    'the newest of the directories of past releases',
    { 'olm/1.9.0/crds.yaml': outdatedWidget, 'olm/1.10.0/crds.yaml': bundleDocuments(widget, gadget) },
    ['olm/1.10.0/crds.yaml'],
  ],
  [
    'an example, if the other CRDs are copies',
    { ...goPackage, 'examples/crds.yaml': bundleDocuments(widget, gadget), 'crds/certificates.yaml': certificate },
    ['examples/crds.yaml'],
  ],
  [
    'files with a BOM and an upper-case extension',
    { 'crds/a.YML': `\ufeff${bundleDocuments(widget)}`, 'crds/b.json': gadget },
    ['crds/*.{YML,json}'],
  ],
])('`paths` selects %s', async ([, files, paths]) => {
  expect(await addRepository([files, '1.0.0'])).toMatchObject({ tags: '[0-9]*', paths, kinds: ['Gadget', 'Widget'] });
});

test('a fork keeps the groups that the public list attributes to its upstream', async () => {
  expect(await addRepository([{ 'crds/a.yaml': certificate }, 'v1.0.0'])).toMatchObject({
    groups: ['cert-manager.io'],
  });
});

test('a symlink that leaves the repository is not read', async () => {
  const outside = join(createTestDirectory({ 'crd.yaml': gadget }), 'crd.yaml');
  const addLink = (repository) => symlinkSync(outside, join(repository, 'link.yaml'));
  const { kinds } = await addRepository([{ 'crds/a.yaml': widget }], addLink, [{}, 'v1.0.0']);
  expect(kinds).toEqual(['Widget']);
});

test.for([
  ['only prereleases', [[{ 'crds/a.yaml': widget }, 'v1.0.0-rc.1']], { ref: expect.any(String) }],
  ['no CRD at its tag', [[{ 'README.md': '' }, 'v1.0.0'], [{ 'crds/a.yaml': widget }]], { ref: expect.any(String) }],
  [
    'a series for the directory of the CRDs',
    [[{ 'operator/crds/a.yaml': widget }, 'v3.0.0', 'operator/v0.2.0']],
    { tags: 'operator/v*' },
  ],
  [
    'an abandoned series',
    [commitInYear(2020, { 'crds/a.yaml': outdatedWidget }, 'v9.0.0'), [{ 'crds/a.yaml': widget }, 'widgets-0.1.0']],
    { tags: 'widgets-[0-9]*' },
  ],
  [
    'an old tag that lacks kinds',
    [commitInYear(2020, { 'crds/a.yaml': widget }, 'v1.0.0'), [{ 'crds/b.yaml': gadget }]],
    { ref: expect.any(String), kinds: ['Gadget', 'Widget'] },
  ],
  ['an old tag with every kind', [commitInYear(2020, { 'crds/a.yaml': widget }, 'v1.0.0'), [{}]], { tags: 'v*' }],
])('a repository with %s', async ([, commits, expected]) => {
  expect(await addRepository(...commits)).toMatchObject(expected);
});

test('tag series are ordered by relevance, and omit prereleases', () => {
  const tags = ['ui-2.0.0', 'ui-2.1.0', 'crds-1.0', 'v1.9.0', 'v1.10.0', 'v2.0.0-rc.1', 'v2.0.0-build-1.2', 'latest'];
  expect(listTagSeries(tags, 'widgets').map(({ glob, newestTag }) => [glob, newestTag])).toEqual([
    ['v*', 'v1.10.0'],
    ['crds-[0-9]*', 'crds-1.0'],
    ['ui-[0-9]*', 'ui-2.1.0'],
  ]);
});

test('sibling directories share one glob, unless it would match a forbidden file', () => {
  const paths = ['apis/a/crd.yaml', 'apis/b/crd.yaml', 'apis/c/crd.yaml'];
  expect(createPathPatterns(paths, [])).toEqual(['apis/*/crd.yaml']);
  expect(createPathPatterns(paths, ['apis/old/crd.yaml'])).toEqual(paths);
});
