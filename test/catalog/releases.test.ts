import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listLatestMinors } from '../../src/fetch/versions.ts';
import { diff, publish, validate } from '../../src/index.ts';
import { formatJobSummary } from '../../src/publish/message.ts';
import { createProject, getIndexKinds, getProblemMessages, getSchemaStates } from '../support/catalogs.ts';
import { buildCrd, buildManifest, bundleDocuments, GROUP, toInlineInput } from '../support/crds.ts';
import { createTestDirectory, readJson, writeFiles } from '../support/files.ts';
import { createPod, createPodSwagger } from '../support/kubernetes.ts';
import { commitFiles, createBareRepository, requireKubeconform, runCommand, runGitSync } from '../support/programs.ts';

/** Builds a catalog from a repository that defines Old up to v1.1.1, and New from v1.1.1 on. */
async function buildReleaseCatalog() {
  const upstream = join(createTestDirectory(), 'upstream');
  const release = (tag, ...kinds) =>
    commitFiles(upstream, { 'crds.yaml': bundleDocuments(...kinds.map((kind) => buildCrd(kind))) }, tag);
  release('v1.0.0', 'Old');
  release('v1.1.0', 'Old');
  release('v1.1.1', 'Old', 'New');
  release('v1.2.0', 'New');
  const project = createProject([{ name: 'a', git: upstream, releases: 2 }]);
  const getReleaseKinds = (minor) => getIndexKinds(readJson(project.output, `releases/a/${minor}/index.json`));
  return { ...project, upstream, release, getReleaseKinds, first: await project.build() };
}

test.for([
  [{}, 3, ['2.0', '1.10', '1.9']],
  [{ version: '^1' }, 5, ['1.10', '1.9']],
  [{ version: '1.9 || 2' }, 5, ['2.0', '1.9']],
  [{ tags: 'chart-*' }, 5, ['0.3']],
])('with %j, the last %i minors are %j', ([constraint, count, expected]) => {
  const tags = ['v1.9.0', 'v1.9.1', 'v1.10.0', 'v2.0.0', 'v2.1.0-rc.1', 'chart-0.3.0'];
  expect(listLatestMinors(tags, constraint, count).map(({ name }) => name)).toEqual(expected);
});

test('each release is a complete catalog with exactly the kinds of its newest patch', async () => {
  const { first, getReleaseKinds, output } = await buildReleaseCatalog();
  expect(first.index.releases).toEqual([
    { source: 'a', name: '1.1', version: 'v1.1.1' },
    { source: 'a', name: '1.2', version: 'v1.2.0' },
  ]);
  expect([getReleaseKinds('1.1'), getReleaseKinds('1.2')]).toEqual([['New', 'Old'], ['New']]);
  const [before, after] = ['1.1', '1.2'].map((minor) => join(output, 'releases/a', minor));
  expect((await diff(before, after)).kinds).toMatchObject([{ kind: 'Old', status: 'removed' }]);
  expect(getSchemaStates(first)).toEqual(['New', 'Old retired']);
  expect((await validate([toInlineInput(buildManifest({}, 'Old'))], { catalogs: [before] })).valid).toBe(true);
});

test('an unchanged release is not fetched again, and a damaged one is repaired', async () => {
  const project = await buildReleaseCatalog();
  const files = project.readFiles();
  // Without this blob, listing the refs succeeds but a fetch would fail.
  const blob = runGitSync(project.upstream, 'rev-parse', 'v1.1.1:crds.yaml');
  rmSync(join(project.upstream, '.git/objects', blob.slice(0, 2), blob.slice(2)));
  expect(await project.build()).toMatchObject({ changed: false, problems: [] });
  writeFiles(project.output, { [`releases/a/1.1/standalone/${GROUP}/old_v1.json`]: '{}' });
  await expect(publish({ folder: project.output, repo: createBareRepository() })).rejects.toThrow(
    'releases/a/1.1/standalone',
  );
  expect([getProblemMessages(await project.build()), project.readFiles()]).toEqual([[], files]);
});

test('a retired release is kept until --prune, and publish requires allowRemovals to remove it', async () => {
  const project = await buildReleaseCatalog();
  const repo = createBareRepository();
  const listPublishedReleases = () => runGitSync(repo, 'ls-tree', '--name-only', 'gh-pages:releases/a').split('\n');
  await publish({ folder: project.output, repo });
  expect((await publish({ folder: project.output, repo })).commit).toBeUndefined();

  project.release('v1.3.0', 'New');
  expect((await project.build()).index.releases[0]).toEqual({
    source: 'a',
    name: '1.1',
    version: 'v1.1.1',
    retired: true,
  });
  expect((await publish({ folder: project.output, repo })).diff.kinds).toMatchObject([
    { release: 'a 1.3', status: 'added' },
  ]);
  expect(listPublishedReleases()).toEqual(['1.1', '1.2', '1.3']);

  await project.build({ prune: true });
  expect(existsSync(join(project.output, 'releases/a/1.1'))).toBe(false);
  await expect(publish({ folder: project.output, repo })).rejects.toThrow(
    /would remove 3 published schemas .*Old in a 1.1/,
  );
  await publish({ folder: project.output, repo, allowRemovals: true });
  expect(listPublishedReleases()).toEqual(['1.2', '1.3']);
});

test('an unreachable source keeps its releases despite --prune, and is reported as new only once', async () => {
  const project = await buildReleaseCatalog();
  const repo = createBareRepository();
  await publish({ folder: project.output, repo });
  renameSync(project.upstream, `${project.upstream}-away`);
  expect((await project.build({ prune: true })).index.releases).toEqual(project.first.index.releases);
  const publishAndSummarize = async () => {
    const { diff: changes, index, newlyFailing } = await publish({ folder: project.output, repo });
    return formatJobSummary(changes, index, newlyFailing);
  };
  expect(await publishAndSummarize()).toMatch(/^### Failing sources, new in this run\n\n- `+ ?a, since/);
  expect(await publishAndSummarize()).toMatch(/^### No changes\n\n### Failing sources, as before/);
});

test("a summary of many failures and changes stays under GitHub's size limit", () => {
  const longMessage = 'é'.repeat(5000);
  const sources = Array.from({ length: 3000 }, (_, index) => ({
    name: `s${index}`,
    failure: { since: 'today', message: longMessage },
  }));
  const kinds = sources.map(() => ({
    group: 'a',
    version: 'v1',
    kind: 'A',
    status: 'updated',
    breaking: true,
    changes: [{ path: 'a', message: longMessage, breaking: true }],
  }));
  const publishAndSummarize = formatJobSummary(
    { kinds },
    { sources },
    sources.slice(0, 1500).map(({ name }) => name),
  );
  expect(Buffer.byteLength(publishAndSummarize)).toBeLessThan(2 ** 20);
  expect(publishAndSummarize).toMatch(/new in this run[\s\S]*3000 breaking[\s\S]*as before/);
});

test('--kubernetes takes built-in kinds from that release of the catalog', async () => {
  const upstream = createTestDirectory();
  commitFiles(
    upstream,
    { 'swagger.json': createPodSwagger({ version: 'v1.33.0', pullPolicies: ['Always'] }) },
    'v1.33.0',
  );
  commitFiles(upstream, { 'swagger.json': createPodSwagger({ version: 'v1.34.0' }) }, 'v1.34.0');
  const project = createProject([{ name: 'k8s', git: upstream, releases: 2 }]);
  await project.build();
  const manifestInput = toInlineInput(createPod({ containers: [{ name: 'a', image: 'a', imagePullPolicy: 'Never' }] }));
  const isValid = async (kubernetes) =>
    (await validate([manifestInput], { catalogs: [project.output], kubernetes })).valid;
  expect([await isValid('1.33'), await isValid('1.34'), await isValid('1.32')]).toEqual([false, true, false]);
});

test('the printed kubeconform command takes built-in kinds from the release that -kubernetes-version names', async (context) => {
  requireKubeconform(context);
  const git = createTestDirectory();
  const serveVersions = (versions) => ({ 'job.yaml': buildCrd('Job', { group: 'batch.k8s.io', versions }) });
  commitFiles(
    git,
    {
      ...serveVersions(['v1beta1']),
      'swagger.json': createPodSwagger({ version: 'v1.33.0', pullPolicies: ['Always'] }),
    },
    'v1.33.0',
  );
  commitFiles(git, { ...serveVersions(['v1']), 'swagger.json': createPodSwagger({ version: 'v1.34.0' }) }, 'v1.34.0');
  const manifests = [
    createPod({ containers: [{ name: 'a', image: 'a', imagePullPolicy: 'Never' }] }),
    buildManifest({ apiVersion: 'batch.k8s.io/v1beta1' }, 'Job'),
    buildManifest({}),
  ];
  const project = createProject(
    [
      { name: 'k8s', git, releases: 2 },
      { name: 'a', path: 'a.yaml' },
    ],
    { 'a.yaml': buildCrd(), 'manifest.yaml': bundleDocuments(...manifests) },
  );
  const command = (await project.run()).stdout.trim().split('\n').at(-1);
  const listValidKinds = async (version) => {
    const script = command.replace('1.34.0', `${version} -verbose -output json`);
    const { resources } = JSON.parse((await runCommand('sh', ['-c', script], { cwd: project.directory })).stdout);
    return resources.flatMap(({ kind, status }) => (status === 'statusValid' ? kind : [])).sort();
  };
  expect([await listValidKinds('1.33.5'), await listValidKinds('1.34.0')]).toEqual([
    ['Job', 'Widget'],
    ['Pod', 'Widget'],
  ]);
});
