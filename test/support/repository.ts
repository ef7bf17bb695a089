/** The pieces of a GitOps repository. */

import { stringify } from 'yaml';
import { buildCrd, defineObject, GROUP, integer, string } from './crds.ts';
import { createTestDirectory } from './files.ts';
import { runCli } from './programs.ts';

export const toYaml = (...documents) => documents.map((document) => stringify(document)).join('---\n');

/** It is cluster-scoped, so that Flux and Argo CD can apply a Widget that has no namespace. */
export const buildWidgetCrd = (fields = {}) =>
  buildCrd('Widget', {
    scope: 'Cluster',
    spec: defineObject({ size: { ...integer, maximum: 9 }, color: string, ...fields }, { required: ['size'] }),
  });

/** Its `spec` is on line 5, and the first field of that on line 6. */
export const buildWidget = (spec, name = 'a') => ({
  apiVersion: `${GROUP}/v1`,
  kind: 'Widget',
  metadata: { name },
  spec,
});

const createBuilder = (apiVersion, kind) => (name, spec) => ({ apiVersion, kind, metadata: { name }, spec });

export const buildFluxKustomization = (name, spec) =>
  createBuilder('kustomize.toolkit.fluxcd.io/v1', 'Kustomization')(name, {
    sourceRef: { kind: 'GitRepository', name: 'flux-system' },
    ...spec,
  });
export const buildHelmRelease = createBuilder('helm.toolkit.fluxcd.io/v2', 'HelmRelease');
export const buildFluxSource = (kind, name, spec) => createBuilder('source.toolkit.fluxcd.io/v1', kind)(name, spec);
export const buildApplication = createBuilder('argoproj.io/v1alpha1', 'Application');

/** Runs `validate .` in a directory. Kinds with no schema, such as Flux's own, are skipped. */
export async function validateDirectory(cwd, flags = [], env = {}) {
  const args = ['validate', '.', '--format=json', '--ignore-missing-schemas', ...flags];
  const { stdout, stderr, code } = await runCli(args, { cwd, env });
  if (!stdout) throw new Error(stderr);
  const result = JSON.parse(stdout);
  const locations = result.findings.map(({ file, line, path }) => `${file}:${line} ${path}`);
  return { ...result, code, stderr, locations, messages: result.problems.map(({ message }) => message) };
}

/** The same, on a repository of these files and the CRD of Widget. */
export const validateFiles = (files, flags, env) =>
  validateDirectory(createTestDirectory({ 'crd.yaml': buildWidgetCrd(), ...files }), flags, env);
