import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { createProject } from '../support/catalogs.ts';
import { buildCrd, bundleDocuments, GROUP } from '../support/crds.ts';
import { createTestDirectory, ROOT } from '../support/files.ts';
import { commitFiles, createBareRepository, runCommand, runGitSync } from '../support/programs.ts';
import { buildWidget, buildWidgetCrd, toYaml } from '../support/repository.ts';
import { startTestServer } from '../support/server.ts';

const readAction = (actionDirectory) => parse(readFileSync(join(actionDirectory, 'action.yml'), 'utf8'));

/** Runs the action's shell steps as a runner would, until one fails. Skips `install`, which .ci/run has done. */
async function runAction(workspace, inputs, actionDirectory = ROOT, event = {}) {
  const action = readAction(actionDirectory);
  const runnerTemp = createTestDirectory({ summary: '' });
  const context = new Map([['github.token', 'run-token']]);
  for (const [name, value] of Object.entries(event)) context.set(`github.event.${name}`, value);
  for (const [name, { default: value }] of Object.entries(action.inputs))
    context.set(`inputs.${name}`, inputs[name] ?? value);
  const expand = (text) => text.replace(/\$\{\{ (.+?) \}\}/g, (_, name) => expand(context.get(name) ?? ''));
  const passed = [];
  let log = '';
  for (const { id, run, env = {} } of action.runs.steps.filter((step) => step.run && step.id !== 'install')) {
    const output = join(createTestDirectory({ output: '' }), 'output');
    const runner = {
      GITHUB_ACTION_PATH: actionDirectory,
      GITHUB_SERVER_URL: 'https://github.invalid',
      RUNNER_TEMP: runnerTemp,
      GITHUB_OUTPUT: output,
      GITHUB_STEP_SUMMARY: join(runnerTemp, 'summary'),
    };
    const variables = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, expand(value)]));
    const { code, stdout } = await runCommand('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', run], {
      cwd: workspace,
      env: { ...runner, ...variables },
    });
    log += stdout;
    if (code !== 0) break;
    passed.push(id);
    for (const [, name, value] of readFileSync(output, 'utf8').matchAll(/^(\w+)=(.*)$/gm))
      context.set(`steps.${id}.outputs.${name}`, value);
  }
  return { passed, log, summary: readFileSync(join(runnerTemp, 'summary'), 'utf8') };
}

const VALIDATE_ACTION = join(ROOT, 'validate');
const ALL_STEPS = ['restore', 'build', 'publish', 'check-status'];

test('the action publishes a first build, no change, a build with a failing source, and a prune', async () => {
  const site = createProject(
    [
      { name: 'a', path: 'a.yaml' },
      { name: 'b', path: 'b.yaml' },
    ],
    { 'a.yaml': buildCrd('A'), 'b.yaml': buildCrd('B') },
  );
  const remote = createBareRepository();
  const run = (inputs) => runAction(site.directory, { repository: `file://${remote}`, tag: 'true', ...inputs });
  const listPublishedFiles = () =>
    runGitSync(remote, 'ls-tree', '--name-only', `gh-pages:standalone/${GROUP}`).split('\n');

  expect(await run()).toMatchObject({ passed: ALL_STEPS, summary: expect.stringContaining('2 schemas added') });
  expect(await run()).toMatchObject({ passed: ALL_STEPS, summary: '### No changes\n' });
  expect([runGitSync(remote, 'rev-list', '--count', 'gh-pages'), runGitSync(remote, 'tag')]).toEqual([
    '1',
    expect.stringMatching(/^catalog-[\d-]+$/),
  ]);

  site.write({ 'a.yaml': bundleDocuments(buildCrd('A'), buildCrd('C')), 'b.yaml': '' });
  expect(await run()).toMatchObject({
    passed: ALL_STEPS.slice(0, 3),
    summary: expect.stringMatching(/Failing sources[\s\S]*`b, since[\s\S]*1 schema added/),
  });
  expect(listPublishedFiles()).toEqual(['a_v1.json', 'b_v1.json', 'c_v1.json']);

  site.writeSourceList([{ name: 'a', path: 'a.yaml' }]);
  expect((await run({ prune: 'true' })).passed).toEqual(ALL_STEPS);
  expect(listPublishedFiles()).toEqual(['a_v1.json', 'c_v1.json']);
});

test('an invalid source list or an unreachable repository publishes nothing', async () => {
  const site = createProject([{ name: 'a' }]);
  expect((await runAction(site.directory, { repository: createBareRepository() })).passed).toEqual(['restore']);
  expect((await runAction(site.directory, { repository: join(site.directory, 'gone') })).passed).toEqual([]);
});

test("git sends only the action's token, even if the runner's config has an Authorization header", async () => {
  const { url, requests } = await startTestServer((_, response) => response.writeHead(404).end());
  const config = join(
    createTestDirectory({ config: '[http]\nextraheader = Authorization: Basic theirs\nextraheader = X-Theirs: 1' }),
    'config',
  );
  const env = { GITHUB_SERVER_URL: url, TOKEN: 'ours', GIT_CONFIG_GLOBAL: config };
  await runCommand('bash', ['-c', `source "${ROOT}/scripts/git-token.sh"; git ls-remote ${url}/a.git`], { env });
  expect([requests[0].headers.authorization, requests[0].headers['x-theirs']]).toEqual([
    `Basic ${btoa('x-access-token:ours')}`,
    undefined,
  ]);
});

test('each run attempt deploys a uniquely named Pages artifact', () => {
  const getStepInputs = (name) => readAction(ROOT).runs.steps.find(({ uses }) => uses?.includes(name)).with;
  expect(getStepInputs('upload-pages-artifact').name).toContain('github.run_attempt');
  expect(getStepInputs('deploy-pages').artifact_name).toBe(getStepInputs('upload-pages-artifact').name);
});

test('the validate action passes each line of an input as one argument', async () => {
  const workspace = createTestDirectory({
    'my apps/crd.yaml': buildWidgetCrd(),
    'my apps/a.yaml': buildWidget({ size: 1 }),
    'bad/a.yaml': buildWidget({ size: 10 }),
  });
  const run = async (inputs) =>
    (await runAction(workspace, { fetch: 'false', ...inputs }, VALIDATE_ACTION)).passed.includes('validate');
  expect(await run({ path: 'my apps\n' })).toBe(true);
  expect(await run({ path: 'my apps\nbad' })).toBe(false);
  expect(await run({ args: '--exclude=bad\n--fail-on-warnings' })).toBe(true);
});

/** The pull request adds one finding to an older one. Returns a shallow checkout of its merge commit, and its event. */
function createPullRequest() {
  const origin = createTestDirectory();
  const buildFile = (name, size) => ({ [`${name}.yaml`]: toYaml(buildWidget({ size }, name)) });
  const base = commitFiles(origin, { 'crd.yaml': buildWidgetCrd(), ...buildFile('old', 10), ...buildFile('new', 1) });
  runGitSync(origin, 'switch', '--create', 'feature');
  const head = commitFiles(origin, buildFile('new', 11));
  runGitSync(origin, 'switch', 'main');
  commitFiles(origin, buildFile('later', 12));
  runGitSync(origin, 'merge', '--no-edit', 'feature');
  const workspace = createTestDirectory();
  runGitSync(workspace, 'clone', '--depth=1', `file://${origin}`, '.');
  const event = { 'pull_request.base.sha': base, 'pull_request.head.sha': head };
  const run = async (inputs, otherEvent = event) => {
    const result = await runAction(workspace, { fetch: 'false', ...inputs }, VALIDATE_ACTION, otherEvent);
    return { ...result, files: Array.from(result.log.matchAll(/^::error file=(.*?),/gm), ([, file]) => file) };
  };
  return { workspace, event, run };
}

test('the validate action compares a shallow checkout with the base of its pull request', async () => {
  const { run } = createPullRequest();
  const args = '--ignore-missing-schemas\n--skip\nSecret\n--format\ngithub';
  const { passed, files, summary } = await run({ 'new-only': 'true', 'fail-on-unchecked': 'true', args });
  expect([passed, files]).toEqual([['base'], ['new.yaml']]);
  expect(summary).toMatch(/Widget\/new[\s\S]*\+ {2}size: 11/);
  expect(summary).not.toContain('later');
});

test('the validate action reports everything if it has no base', async () => {
  const { workspace, event, run } = createPullRequest();
  const expected = { files: ['later.yaml', 'new.yaml', 'old.yaml'], summary: '' };
  expect(await run({ 'new-only': 'true' }, {})).toMatchObject(expected);
  expect(await run({ 'new-only': 'true', base: 'none' })).toMatchObject(expected);
  const generated = createTestDirectory({ 'crd.yaml': buildWidgetCrd() });
  expect(await run({ path: generated })).toMatchObject({ passed: expect.arrayContaining(['validate']), summary: '' });
  runGitSync(workspace, 'remote', 'remove', 'origin');
  expect(await run({ 'new-only': 'true' }, event)).toMatchObject({
    ...expected,
    log: expect.stringContaining('::warning'),
  });
});

test('no script of the validate action has an expression in it', () => {
  expect(readAction(VALIDATE_ACTION).runs.steps.filter(({ run }) => run?.includes('${{'))).toEqual([]);
});
