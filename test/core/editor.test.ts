import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { convertToFolder } from '../../src/index.ts';
import {
  buildCrd,
  defineList,
  defineObject,
  defineRules,
  GROUP,
  integer,
  string,
  toInlineInput,
} from '../support/crds.ts';
import { startEditor } from '../support/editor.ts';
import { createUnmanagedDirectory, removeDirectory } from '../support/files.ts';

const buildEndpointSchema = (description) =>
  defineObject({ host: string, port: integer, path: string, user: string }, { description });
const spec = defineObject(
  {
    mode: { ...string, enum: ['Fast', 'Slow'], description: 'How to go.' },
    user: { ...string, ...defineRules({ rule: "self != 'root'", message: 'must not be root' }) },
    zone: string,
    title: { ...string, pattern: '[^.]$' },
    limit: integer,
    wait: { ...string, format: 'duration' },
    tags: defineList(string, defineRules({ rule: "self.all(t, t != 'old')", message: 'no old tags' })),
    primary: buildEndpointSchema('Where to write.'),
    replica: buildEndpointSchema('Where to read.'),
  },
  defineRules({ rule: "!has(self.zone) || self.zone != 'edge' || has(self.limit)", message: 'the edge needs a limit' }),
);

const outputDirectory = createUnmanagedDirectory();
let editor: Awaited<ReturnType<typeof startEditor>>;
beforeAll(async () => {
  await convertToFolder([toInlineInput(buildCrd('Widget', { spec }))], outputDirectory);
  editor = await startEditor();
});
afterAll(() => {
  editor.stop();
  removeDirectory(outputDirectory);
});

const schema = pathToFileURL(join(outputDirectory, `standalone-strict/${GROUP}/widget_v1.json`));
const openManifest = (body) =>
  editor.open(
    `# yaml-language-server: $schema=${schema}\napiVersion: ${GROUP}/v1\nkind: Widget\nmetadata: {name: a}\nspec:\n  ${body}\n`,
  );

test('a valid manifest has no diagnostic, and a field has its description, also where its type is shared', async () => {
  const document = await openManifest('mode: Fast\n  rep|lica: {host: a}');
  expect(document.messages).toEqual([]);
  expect(await document.hover()).toContain('Where to read');
});

test('an end-anchored character class matches a character outside the BMP', async () => {
  expect((await openManifest('title: Done 🎉')).messages).toEqual([]);
  expect((await openManifest('title: Done.')).messages).toEqual([expect.stringMatching(/pattern/)]);
});

test.for([
  ['zone: edge', /^the edge needs a limit$/],
  ['user: root', /^must not be root$/],
  ['tags: [old]', /^no old tags$/],
  ['wait: soon', /^must be a duration such as/],
  ['mood: Fast', /mood is not allowed/],
])('%s gets one diagnostic with its custom message', async ([body, message]) => {
  expect((await openManifest(body)).messages).toEqual([expect.stringMatching(message)]);
});

test.for([
  ['mode: |', ['Fast', 'Slow']],
  ['user: |', []],
  ['user: root|', []],
  ['zone: |', []],
  ['tags:\n    - |', []],
  ['zone: edge\n  |', ['limit', 'mode', 'primary', 'replica', 'tags', 'title', 'user', 'wait']],
])('no rule adds to the completions of %j', async ([body, labels]) => {
  const completions = await (await openManifest(body)).completions();
  expect(completions.filter((label) => !['null', '- (array item) string'].includes(label))).toEqual(labels);
});
