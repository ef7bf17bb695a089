import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { appendEntries } from '../../src/add/list-file.ts';
import { parseTarget } from '../../src/add/target.ts';
import { buildCrd } from '../support/crds.ts';
import { createTestDirectory, readFileTree } from '../support/files.ts';
import { commitFiles, runCli } from '../support/programs.ts';
import { createStaticHandler, startTestServer } from '../support/server.ts';

const ENTRY = { name: 'on', path: 'b' };

function appendToList(content) {
  const file = join(createTestDirectory({ 'sources.yaml': content }), 'sources.yaml');
  appendEntries(file, [ENTRY]);
  return readFileSync(file);
}

/** Each case marks the appended text with `«»`. */
test.for([
  '«sources:\n  - name: "on"\n    path: b\n»',
  '# comment\n«sources:\n  - name: "on"\n    path: b\n»',
  'sources: # comment«\n  - name: "on"\n    path: b»\n',
  'sources:\n- {name: a, path: a} # comment«\n- name: "on"\n  path: b»',
  'sources:\r\n    -   name: a\r\n        path: a\r\n        # kinds: [A]«\r\n    - name: "on"\r\n      path: b»\r\n# end\r\nx-a: 1\r\n',
  'sources:\n  - {name: a, path: a}\n\n  # comment\n  - name: c\n    path: |-\n      c«\n\n  - name: "on"\n    path: b»\n',
  '---\nx-a: &a {path: a}\nsources: [{<<: *a, name: a}«, {name: "on", path: b}»] # comment\n',
  '{"sources": [{"name": "a", "path": "a"}«, {"name":"on","path":"b"}»]}',
])('appending changes no existing text in %j', (marked) => {
  expect(appendToList(marked.replace(/«.*»/s, '')).toString()).toBe(marked.replace(/[«»]/g, ''));
});

test('an empty flow sequence becomes a block sequence', () => {
  expect(appendToList('sources: [] # comment\n').toString()).toBe('sources: # comment\n  - name: "on"\n    path: b\n');
});

test.for([
  ['UTF-8', (text) => Buffer.from(text)],
  ['UTF-16LE', (text) => Buffer.from(text, 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(text, 'utf16le').swap16()],
])('%s with a BOM keeps its encoding', ([, encode]) => {
  const text = '\ufeffsources: # é\n  - {name: a, path: a}\n';
  expect(appendToList(encode(text))).toEqual(encode(`${text}  - name: "on"\n    path: b\n`));
});

test("a symlink and the file's mode are kept", () => {
  const directory = createTestDirectory({ 'real.yaml': 'sources:\n' });
  chmodSync(join(directory, 'real.yaml'), 0o600);
  symlinkSync('real.yaml', join(directory, 'link.yaml'));
  appendEntries(join(directory, 'link.yaml'), [ENTRY]);
  expect(lstatSync(join(directory, 'link.yaml')).isSymbolicLink()).toBe(true);
  expect(statSync(join(directory, 'real.yaml')).mode & 0o777).toBe(0o600);
  expect(readFileSync(join(directory, 'real.yaml'), 'utf8')).toContain('path: b');
});

test.for([
  ['cert-manager', { names: ['cert-manager'] }],
  ['acme.cert-manager.io', { names: ['cert-manager'] }],
  ['argoproj.io', { names: expect.arrayContaining(['argo-cd', 'argo-rollouts']) }],
  ['git@github.com:Cert-Manager/trust-manager.git', { names: ['trust-manager'] }],
  ['github.com/cert-manager/trust-manager/releases', { names: ['trust-manager'] }],
  ['https://github.com/a/b/tree/main/config/crd/', { url: 'https://github.com/a/b', scope: 'config/crd' }],
  ['https://git.example.com/a/b/c/-/blob/main/crds.yaml', { url: 'https://git.example.com/a/b/c', scope: 'crds.yaml' }],
  ['https://example.com/crds.yaml?v=1', { type: 'file', url: 'https://example.com/crds.yaml?v=1' }],
  ['https://example.com/charts/index.yaml', { type: 'chart', url: 'https://example.com/charts' }],
])('the target %s', ([target, expected]) => {
  expect(parseTarget(target, undefined)).toMatchObject(expected);
});

test('the command creates the list, and adds a project only once', async () => {
  const cwd = createTestDirectory();
  const { url } = await startTestServer(createStaticHandler(createTestDirectory({ 'widgets.yaml': buildCrd() })));
  const entries = ['- use: cert-manager\n', `- name: widgets\n  url: ${url}/widgets.yaml\n`];
  expect(await runCli(['add', 'cert-manager', '--dry-run'], { cwd })).toMatchObject({ code: 0, stdout: entries[0] });
  expect(readdirSync(cwd)).toEqual([]);
  for (const [index, target] of ['cert-manager.io', `${url}/widgets.yaml`].entries()) {
    expect(await runCli(['add', target], { cwd })).toMatchObject({ code: 0, stdout: entries[index] });
    expect(await runCli(['add', target], { cwd })).toMatchObject({
      code: 0,
      stdout: '',
      stderr: expect.stringContaining('the list already has'),
    });
  }
  expect(readFileTree(cwd)).toEqual({ 'sources.yaml': `sources:\n${entries.join('').replace(/^(?=.)/gm, '  ')}` });
});

test.for([
  [['cert-manger'], {}, 2, /did you mean "cert-manager"/],
  [['owner/repository'], {}, 2, /neither a URL nor an existing directory/],
  [['https://user:password@127.0.0.1/a.git'], {}, 2, /^error: (?!.*password).*has credentials/],
  [['cert-manager', '--name', 'a'], {}, 2, /already has a source named a/],
  [['cert-manager', '--name', 'a b'], {}, 2, /which is unchanged.*name: must be letters/],
  [['cert-manager'], { 'sources.yaml': 'sources:\n  - {name: a}\n' }, 2, /sources.yaml:2:/],
  [['cert-manager'], { 'sources.yaml.lock': '' }, 1, /sources.yaml.lock exists/],
  [['../repository'], {}, 1, /found no usable CRD/],
  [['URL/invalid.yaml'], {}, 1, /does not build/],
  [['URL/hangs.yaml', '--timeout', '1'], {}, 1, /timed out after 1 s/],
])('add %j fails and changes no file', async ([args, extraFiles, code, message]) => {
  const files = { 'sources.yaml': 'sources:\n  - {name: a, path: a} # comment\n', ...extraFiles };
  const parent = createTestDirectory(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`list/${name}`, text])),
  );
  commitFiles(join(parent, 'repository'), { 'testdata/crd.yaml': buildCrd() }, 'v1.0.0');
  const { url } = await startTestServer((request, response) => request.url === '/invalid.yaml' && response.end('a: ['));
  const cwd = join(parent, 'list');
  const result = await runCli(['add', ...args.map((arg) => arg.replace('URL', url))], { cwd });
  expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringMatching(message) });
  expect(readFileTree(cwd)).toEqual(files);
});
