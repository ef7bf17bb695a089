/** `validate --new-only` and `render --base`. */

import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createTestDirectory, writeFiles } from '../support/files.ts';
import { LAYOUTS } from '../support/generated-repository.ts';
import { commitFiles, runCli } from '../support/programs.ts';
import { buildWidget, buildWidgetCrd, toYaml, validateDirectory } from '../support/repository.ts';
import { SEED } from '../support/seed.ts';

const NEW_ONLY = ['--base=HEAD', '--new-only'];

/** Returns a repository in which `files` are committed, and `changes` are written but not committed. */
function createRepository(files, changes = {}) {
  const directory = createTestDirectory();
  commitFiles(directory, { 'crd.yaml': buildWidgetCrd(), ...files });
  return writeFiles(directory, changes);
}

const buildOverlay = (name, fields = {}) => ({
  [`${name}/kustomization.yaml`]: toYaml({ resources: ['../base'], ...fields }),
});

const buildBase = (...objects) => ({
  'base/kustomization.yaml': toYaml({ resources: ['a.yaml'] }),
  'base/a.yaml': toYaml(...objects),
});

describe('--new-only', () => {
  test('reports the difference between two full runs', async () => {
    const listKeys = (result) =>
      ['findings', 'warnings', 'unchecked']
        .flatMap((list) => result[list].map(({ resource, path, code }) => `${list} ${resource} ${path} ${code}`))
        .sort();
    // A part is absent if its sizes are null.
    const sizes = fc.option(fc.array(fc.constantFrom(1, 10), { minLength: 3, maxLength: 3 }));
    const part = fc.record({ layout: fc.constantFrom(...Object.keys(LAYOUTS)), oldSizes: sizes, newSizes: sizes });
    const buildFiles = (parts, side) =>
      Object.assign(
        { 'a.yaml': toYaml(buildWidget({ size: 1 })) },
        ...parts.map(({ layout, [side]: values }, index) =>
          values ? LAYOUTS[layout](`part${index}`, (file) => values[file.length % values.length]) : {},
        ),
      );
    const property = fc.asyncProperty(fc.array(part, { minLength: 1, maxLength: 3 }), async (parts) => {
      const directory = createRepository(buildFiles(parts, 'oldSizes'));
      const oldKeys = listKeys(await validateDirectory(directory));
      for (const index of parts.keys()) rmSync(join(directory, `part${index}`), { recursive: true, force: true });
      writeFiles(directory, buildFiles(parts, 'newSizes'));
      const expectedKeys = listKeys(await validateDirectory(directory));
      for (const key of oldKeys) if (expectedKeys.includes(key)) expectedKeys.splice(expectedKeys.indexOf(key), 1);
      expect(listKeys(await validateDirectory(directory, NEW_ONLY))).toEqual(expectedKeys);
    });
    await fc.assert(property, { seed: SEED, numRuns: 8 });
  });

  test('leaves out moved lines and renamed files, and counts them', async () => {
    const directory = createRepository({ 'a.yaml': toYaml(buildWidget({ size: 10 })) });
    renameSync(join(directory, 'a.yaml'), join(directory, 'b.yaml'));
    writeFiles(directory, { 'b.yaml': toYaml(buildWidget({ size: 1 }, 'b'), buildWidget({ size: 10 })) });
    expect(await validateDirectory(directory, NEW_ONLY)).toMatchObject({
      code: 0,
      older: { findings: 1 },
      stderr: expect.stringContaining('1 older finding'),
    });
  });

  test('leaves out the older notes', async () => {
    const buildUnknown = (name) => ({ apiVersion: 'unknown.test/v1', kind: 'Gadget', metadata: { name } });
    const directory = createRepository(
      { 'a.yaml': toYaml(buildUnknown('a')) },
      { 'a.yaml': toYaml(buildUnknown('b'), buildUnknown('a')) },
    );
    expect((await validateDirectory(directory, NEW_ONLY)).notes).toEqual([expect.stringContaining('Gadget/b')]);
  });

  test('does not render a root that reads no changed file', async () => {
    const directory = createRepository(
      { ...buildBase(buildWidget({ size: 1 })), ...buildOverlay('prod'), ...buildOverlay('test') },
      buildOverlay('test', { resources: ['../base', 'b.yaml'] }),
    );
    writeFiles(directory, { 'test/b.yaml': toYaml(buildWidget({ size: 10 }, 'b')) });
    expect(await validateDirectory(directory, [...NEW_ONLY, '--verbose'])).toMatchObject({
      locations: ['test/b.yaml:6 spec.size'],
      roots: [{ name: 'test' }],
      older: { unchangedRoots: 1 },
    });
  });

  test('does not report the older finding of a base in a new overlay', async () => {
    const files = { ...buildBase(buildWidget({ size: 10 })), ...buildOverlay('prod') };
    expect(await validateDirectory(createRepository(files, buildOverlay('test')), NEW_ONLY)).toMatchObject({
      code: 0,
      older: { findings: 1 },
    });
  });

  test('reports what a changed CRD breaks in an unchanged root', async () => {
    const files = { ...buildBase(buildWidget({ size: 1, color: 'red' })), ...buildOverlay('prod') };
    const directory = createRepository(files, { 'crd.yaml': buildWidgetCrd({ color: { type: 'integer' } }) });
    expect((await validateDirectory(directory, NEW_ONLY)).locations).toEqual(['base/a.yaml:7 spec.color']);
  });

  test('reports a deleted file that a root still lists, but not an older problem', async () => {
    const directory = createRepository({
      ...buildBase(buildWidget({ size: 1 })),
      'broken/kustomization.yaml': toYaml({ resources: ['absent.yaml'] }),
    });
    rmSync(join(directory, 'base/a.yaml'));
    expect((await validateDirectory(directory, NEW_ONLY)).problems).toMatchObject([
      { file: 'base/kustomization.yaml' },
    ]);
  });

  test('needs --base', async () => {
    expect(await runCli(['validate', '--new-only'], { cwd: createRepository({}) })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('needs --base'),
    });
  });
});

describe('render --base', () => {
  const renderChanges = async (cwd, format) =>
    (await runCli(['render', '--base=HEAD', `--format=${format}`], { cwd })).stdout;
  const listChanges = async (cwd) => JSON.parse(await renderChanges(cwd, 'json')).changes;

  test('lists the objects added, removed and changed in each cluster, whatever the order of keys', async () => {
    const oldObjects = [buildWidget({ size: 1 }), buildWidget({ size: 1, color: 'red' }, 'b'), buildWidget({}, 'c')];
    const objects = [buildWidget({ size: 2 }), buildWidget({ color: 'red', size: 1 }, 'b'), buildWidget({}, 'd')];
    const directory = createRepository({ ...buildBase(...oldObjects), ...buildOverlay('prod') }, buildBase(...objects));
    expect(await listChanges(directory)).toMatchObject([
      {
        cluster: 'prod',
        change: 'changed',
        resource: 'Widget/a',
        diff: expect.stringContaining('-  size: 1\n+  size: 2'),
      },
      { change: 'removed', resource: 'Widget/c', file: 'base/a.yaml' },
      { change: 'added', resource: 'Widget/d', diff: expect.stringMatching(/^(\+.*\n)+$/) },
    ]);
  });

  test('follows a renamed root', async () => {
    const directory = createRepository({ ...buildBase(buildWidget({ size: 1 })), ...buildOverlay('prod') });
    renameSync(join(directory, 'prod'), join(directory, 'production'));
    expect(await listChanges(directory)).toEqual([]);
  });

  test.for(['text', 'markdown', 'json'])(
    "marks a Secret's changed value in %s, and prints neither value",
    async (format) => {
      const buildSecret = (password) => ({
        'a.yaml': toYaml({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, stringData: { password } }),
      });
      const output = await renderChanges(
        createRepository(buildSecret('hunter-one'), buildSecret('hunter-two')),
        format,
      );
      expect(output).toContain('(changed)');
      expect(output).not.toContain('hunter');
    },
  );

  test('writes Markdown that fits a comment, and in which upstream text stays text', async () => {
    const objects = Array.from({ length: 40 }, (_, index) =>
      buildWidget({ color: `\`\`\`\n${'line\n'.repeat(300)}` }, `<b>${index}`),
    );
    const markdown = await renderChanges(createRepository({}, { 'a.yaml': toYaml(...objects) }), 'markdown');
    expect(markdown.length).toBeLessThan(65_536);
    expect(markdown).toMatch(/<details><summary>added <code>Widget\/&#60;b&#62;0<\/code><\/summary>\n\n````diff\n/);
    expect(markdown).toMatch(/\d+ more objects did not fit/);
  });
});
