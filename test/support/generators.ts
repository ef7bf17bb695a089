/** ApplicationSets and ResourceSets. */

import { createTestDirectory } from './files.ts';
import { runCli, runGitSync } from './programs.ts';
import { buildWidgetCrd } from './repository.ts';

export const REPOSITORY_URL = 'https://git.example.com/team/deploy.git';

/** `info` has the strings to render, since any text is valid there. */
export const buildApplicationSet = ({ generators, name = 'app', source = {}, info = [], ...spec }) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'ApplicationSet',
  metadata: { name: 'set', namespace: 'argocd' },
  spec: {
    generators,
    template: {
      metadata: { name },
      spec: {
        project: 'default',
        destination: { server: 'https://kubernetes.default.svc', namespace: 'default' },
        source: { repoURL: REPOSITORY_URL, path: 'empty', ...source },
        ...(info.length > 0 && { info: info.map((value, index) => ({ name: `item${index}`, value })) }),
      },
    },
    ...spec,
  },
});

export const buildListGenerator = (...elements) => ({ list: { elements } });

export const buildGitGenerator = (settings) => ({ git: { repoURL: REPOSITORY_URL, revision: 'HEAD', ...settings } });

export const buildClusterSecret = (name, labels = {}, annotations = undefined) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: {
    name: `cluster-${name.toLowerCase().replace('_', '-')}`,
    namespace: 'argocd',
    labels: { 'argocd.argoproj.io/secret-type': 'cluster', ...labels },
    annotations,
  },
  stringData: { name, server: `https://${name.toLowerCase()}.example.com`, config: '{"bearerToken": "very-secret"}' },
});

export const buildResourceSet = (spec) => ({
  apiVersion: 'fluxcd.controlplane.io/v1',
  kind: 'ResourceSet',
  metadata: { name: 'tenants', namespace: 'default' },
  spec,
});

export const buildInputProvider = (name, spec, labels = undefined) => ({
  apiVersion: 'fluxcd.controlplane.io/v1',
  kind: 'ResourceSetInputProvider',
  metadata: { name, namespace: 'default', labels },
  spec,
});

/** Creates a git repository of `files` and the CRD of Widget, whose remote is `REPOSITORY_URL`. */
export function createRepository(files) {
  const directory = createTestDirectory({ 'crd.yaml': buildWidgetCrd(), 'empty/README.md': '', ...files });
  runGitSync(directory, 'init');
  runGitSync(directory, 'remote', 'add', 'origin', REPOSITORY_URL);
  return directory;
}

/** Runs `render`, and adds the objects of `kind` to its output. */
export async function renderObjects(cwd, kind, args = ['.']) {
  const { stdout, stderr } = await runCli(['render', '--format=json', ...args], { cwd });
  if (!stdout) throw new Error(stderr);
  const output = JSON.parse(stdout);
  return { ...output, objects: output.resources.map(({ object }) => object).filter((object) => object.kind === kind) };
}

/** Returns `file:line` of the first line of `text` that contains `part`. */
export const findLocation = (file, text, part) =>
  `${file}:${text.split('\n').findIndex((line) => line.includes(part)) + 1}`;

export const formatLocation = ({ file, line }) => `${file}:${line}`;
