import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildCrd, bundleDocuments, string } from '../support/crds.ts';
import { createTestDirectory, ROOT, readFileTree } from '../support/files.ts';
import { commitFiles, runCommand, runGitSync } from '../support/programs.ts';

const CONSUMER_SOURCE = `
import { build, convertToFolder, type ConvertResult, type SchemaSummary } from 'schemacat';
export const converted: ConvertResult<SchemaSummary> = await convertToFolder(['large.yaml'], 'library', { threads: 2 });
export const count: number = (await build({ config: 'sources.yaml', output: 'library-catalog' })).index.schemas.length;
`;

async function runSuccessfully(cwd, program, ...args) {
  const result = await runCommand(program, args, { cwd });
  expect(result, result.stdout + result.stderr).toMatchObject({ code: 0 });
  return result.stdout;
}

test.for(['npm pack', 'a git URL'])(
  'the package installed from %s converts, builds on worker threads, and has types',
  async (method) => {
    const checkout = createTestDirectory();
    for (const file of runGitSync(ROOT, 'ls-files', '--cached', '--others', '--exclude-standard').split('\n'))
      cpSync(join(ROOT, file), join(checkout, file));
    commitFiles(checkout, {});
    let source = `git+file://${checkout}`;
    if (method === 'npm pack') {
      await runSuccessfully(checkout, 'npm', 'ci', '--ignore-scripts', '--prefer-offline');
      source = join(checkout, (await runSuccessfully(checkout, 'npm', 'pack', '--silent')).trim().split('\n').at(-1));
    }
    const large = bundleDocuments(
      ...['A', 'B', 'C'].map((kind) => buildCrd(kind, { spec: { ...string, description: kind.repeat(2_000_000) } })),
    );
    const consumerDirectory = createTestDirectory({
      'package.json': { type: 'module' },
      'crd.yaml': buildCrd(),
      'large.yaml': large,
      'sources.yaml': { sources: [{ name: 'a', path: 'large.yaml' }] },
      'use.ts': CONSUMER_SOURCE,
    });
    await runSuccessfully(consumerDirectory, 'npm', 'install', '--prefer-offline', '--no-audit', source);

    const bin = join(consumerDirectory, 'node_modules/.bin/schemacat');
    expect(
      JSON.parse(await runSuccessfully(consumerDirectory, bin, 'convert', 'crd.yaml')).properties.kind.enum,
    ).toEqual(['Widget']);
    await runSuccessfully(consumerDirectory, bin, 'build', '--threads=2');
    await runSuccessfully(
      consumerDirectory,
      join(ROOT, 'node_modules/.bin/tsc'),
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'esnext',
      '--typeRoots',
      join(ROOT, 'node_modules/@types'),
      '--types',
      'node',
      'use.ts',
    );
    await runSuccessfully(consumerDirectory, process.execPath, 'use.js');
    expect(Object.keys(readFileTree(join(consumerDirectory, 'library')))).toHaveLength(6);
    expect(readFileTree(join(consumerDirectory, 'library-catalog'))).toEqual(
      readFileTree(join(consumerDirectory, 'out')),
    );
  },
);
