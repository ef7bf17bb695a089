import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { devNull } from 'node:os';
import { delimiter, join } from 'node:path';
import { createTestDirectory, ROOT, writeFiles } from './files.ts';

export const CLI = join(ROOT, 'dist/cli.cjs');

/** Makes git ignore the user's and the system's configuration, including any identity. */
export const ISOLATED_GIT_ENV = { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };

export const findProgram = (name) =>
  process.env.PATH.split(delimiter)
    .map((directory) => join(directory, name))
    .find(existsSync);

/** Asynchronous, so that a server in the test process can respond to the child. */
export function runCommand(program, args, { input, env, ...options } = {}) {
  const child = spawn(program, args, { env: { ...process.env, ...ISOLATED_GIT_ENV, ...env }, ...options });
  child.stdin.on('error', () => {}).end(input);
  const result = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      result[name] += text;
    });
  }
  const completion = new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => resolve({ ...result, code, signal }));
  });
  return Object.assign(completion, { child });
}

export const runCli = (args, options) => runCommand(process.execPath, [CLI, ...args], options);

export function runGitSync(cwd, ...args) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'init.defaultBranch=main'];
  return execFileSync('git', [...identity, ...args], {
    cwd,
    env: { ...process.env, ...ISOLATED_GIT_ENV },
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();
}

/** Commits `files` to the repository in `directory`, creating it if necessary, and returns the commit id. */
export function commitFiles(directory, files, ...tags) {
  mkdirSync(directory, { recursive: true });
  if (!existsSync(join(directory, '.git'))) runGitSync(directory, 'init');
  runGitSync(writeFiles(directory, files), 'add', '--all');
  runGitSync(directory, 'commit', '--allow-empty', '--message=change');
  for (const tag of tags) runGitSync(directory, 'tag', '--annotate', '--message=release', tag);
  return runGitSync(directory, 'rev-parse', 'HEAD');
}

export function createBareRepository() {
  const directory = createTestDirectory();
  runGitSync(directory, 'init', '--bare');
  return directory;
}

export const hasKubeconform = findProgram('kubeconform') !== undefined;

/** Skips the rest of the test if kubeconform is not installed. */
export function requireKubeconform({ skip }) {
  if (!hasKubeconform) skip('kubeconform is not on PATH');
}

/** Returns kubeconform's result for each manifest, using the catalog at the path or URL `base`. */
export async function runKubeconform(base, manifests, strict = true) {
  const directory = createTestDirectory(
    Object.fromEntries(manifests.map((manifest, index) => [`${index}.json`, manifest])),
  );
  const location = `${base}/standalone{{.StrictSuffix}}/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json`;
  const flags = ['-output', 'json', '-verbose', '-schema-location', location, ...(strict ? ['-strict'] : [])];
  const { resources } = JSON.parse((await runCommand('kubeconform', [...flags, directory])).stdout);
  const byFile = new Map(resources.map((result) => [result.filename, result]));
  return manifests.map((_, index) => {
    const { status, msg } = byFile.get(join(directory, `${index}.json`));
    if (msg.includes('could not find schema')) throw new Error(msg);
    return { valid: status === 'statusValid', message: msg };
  });
}
