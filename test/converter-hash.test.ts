import { appendFileSync, cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { computeConverterHash } from '../scripts/converter-hash.ts';
import { createTestDirectory, ROOT } from './support/files.ts';

const COMMENTS = '\n// line\n/** doc */\n';
const STATEMENT = '\nglobalThis.changed = true;\n';
const SOURCE_FILE = 'src/core/jsonschema/schemas.ts';
const LIBRARY_FILE = 'node_modules/picomatch/index.js';

test.for([
  ['a comment in the converter', false, SOURCE_FILE, COMMENTS],
  ['a comment in a library', false, LIBRARY_FILE, COMMENTS],
  ['code that a build does not run', false, 'src/publish/publish.ts', STATEMENT],
  ['code in the converter', true, SOURCE_FILE, STATEMENT],
  ['code that reads sources', true, 'src/sources/kinds/git.ts', STATEMENT],
  ['code in a library', true, LIBRARY_FILE, STATEMENT],
])('%s changes the converter hash: %s', async ([, expectedChange, file, addedText]) => {
  // The copied library shadows the real one; all others resolve through the link in the parent directory.
  const parent = createTestDirectory();
  const project = join(parent, 'project');
  symlinkSync(join(ROOT, 'node_modules'), join(parent, 'node_modules'));
  for (const path of ['src', 'node_modules/picomatch'])
    cpSync(join(ROOT, path), join(project, path), { recursive: true });

  const originalHash = await computeConverterHash(project);
  appendFileSync(join(project, file), addedText);
  expect((await computeConverterHash(project)) !== originalHash).toBe(expectedChange);
});
