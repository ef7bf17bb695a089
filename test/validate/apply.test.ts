import { describe, expect, test } from 'vitest';
import { buildCrd, defineObject, defineRules, integer, string } from '../support/crds.ts';
import { createTestDirectory, writeFiles } from '../support/files.ts';
import { commitFiles } from '../support/programs.ts';
import { buildApplication, buildWidget, validateDirectory } from '../support/repository.ts';

const crd = buildCrd('Widget', {
  spec: defineObject({ size: { ...integer, ...defineRules('self == oldSelf') }, color: string }),
});

const createFiles = ({
  spec,
  metadata = { name: 'a' },
  annotations,
  syncOptions,
  destination = { namespace: 'a' },
}) => ({
  'crd.yaml': crd,
  'app.yaml': buildApplication('app', { source: { path: 'app' }, destination, syncPolicy: { syncOptions } }),
  'app/a.yaml': { ...buildWidget(spec), metadata: { ...metadata, annotations } },
});
const listFindings = async (cwd, flags) =>
  (await validateDirectory(cwd, flags)).findings.map(({ code, path }) => `${code} ${path}`.trim());

const HOOK = 'argocd.argoproj.io/hook';
const OPTIONS = 'argocd.argoproj.io/sync-options';
const large = { color: '<'.repeat(50_000) };

describe('Argo CD', () => {
  test.for([
    ['a large object', { spec: large }, ['apply']],
    ['a large object that is replaced', { spec: large, syncOptions: ['Replace=true'] }, []],
    [
      'a large object that opts in',
      { spec: large, annotations: { [OPTIONS]: 'Prune=false, ServerSideApply=true' } },
      [],
    ],
    [
      'a large object that opts out',
      { spec: large, syncOptions: ['ServerSideApply=true'], annotations: { [OPTIONS]: 'ServerSideApply=false' } },
      ['apply'],
    ],
    ['a null', { spec: { color: null } }, []],
    ['a null, server-side', { spec: { color: null }, syncOptions: ['ServerSideApply=true'] }, ['apply spec.color']],
    ['no namespace', { spec: {}, destination: {} }, ['apply metadata.namespace']],
    ['generateName', { spec: {}, metadata: { generateName: 'a-' } }, ['apply metadata.name']],
    ['generateName in a hook', { spec: {}, metadata: { generateName: 'a-' }, annotations: { [HOOK]: 'Sync' } }, []],
    ['a skipped object', { spec: { size: 'a' }, annotations: { [HOOK]: 'Skip' } }, []],
    ['a test hook', { spec: { size: 'a' }, annotations: { 'helm.sh/hook': 'test' } }, []],
  ])('applies %s', async ([, settings, expected]) => {
    expect(await listFindings(createTestDirectory(createFiles(settings)))).toEqual(expected);
  });

  test.for([
    [{ [HOOK]: 'PreSync' }, []],
    [{ 'helm.sh/hook': 'pre-upgrade' }, []],
    [{ [HOOK]: 'PreSync', [`${HOOK}-delete-policy`]: 'HookFailed' }, ['rule spec.size']],
    [{ [OPTIONS]: 'Force=true,Replace=true' }, []],
    [{ [OPTIONS]: 'Replace=true' }, ['rule spec.size']],
  ])('changes an immutable field with %j', async ([annotations, expected]) => {
    const cwd = createTestDirectory();
    commitFiles(cwd, createFiles({ spec: { size: 1 }, annotations }));
    writeFiles(cwd, createFiles({ spec: { size: 2 }, annotations }));
    expect(await listFindings(cwd, ['--base=HEAD'])).toEqual(expected);
  });
});
