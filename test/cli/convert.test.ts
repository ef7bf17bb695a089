import { existsSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { LIMITS } from '../../src/index.ts';
import { createProject } from '../support/catalogs.ts';
import { buildCrd, bundleDocuments, defineObject, defineRules, GROUP, integer, string } from '../support/crds.ts';
import { createTestDirectory, readFileTree } from '../support/files.ts';
import { CLI, runCli, runCommand } from '../support/programs.ts';
import { startTestServer } from '../support/server.ts';

const convertStdin = (text, ...flags) => runCli(['convert', '-', ...flags], { input: text });
const getTypeMeta = ({ stdout }) => ['apiVersion', 'kind'].map((key) => JSON.parse(stdout).properties[key].enum[0]);

describe('to standard output', () => {
  const multipleKinds = bundleDocuments(buildCrd('Widget', { versions: ['v2', 'v1'] }), buildCrd('Gadget'));

  test("it prints the strict schema of a CRD's storage version, and nothing else", async () => {
    const text = bundleDocuments(buildCrd('Widget', { versions: ['v2', 'v1'] }));
    const [strict, nonStrict] = [await convertStdin(text), await convertStdin(text, '--no-strict')];
    expect([strict.code, strict.stderr, getTypeMeta(strict)]).toEqual([0, '', [`${GROUP}/v2`, 'Widget']]);
    expect([strict, nonStrict].map(({ stdout }) => JSON.parse(stdout).additionalProperties)).toEqual([
      false,
      undefined,
    ]);
  });

  test('a short write to standard output is an error', async () => {
    // With SIGXFSZ ignored, the file size limit causes a short write, as a full disk does.
    const script = `trap '' XFSZ; ulimit -f 1; "$0" "$1" convert - > schema.json`;
    const result = await runCommand('bash', ['-c', script, process.execPath, CLI], {
      cwd: createTestDirectory(),
      input: bundleDocuments(buildCrd()),
    });
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('standard output') });
  });

  test('input with several kinds requires --kind', async () => {
    expect(await convertStdin(multipleKinds)).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(/3 schemas.*Gadget.*--kind/),
    });
    expect(getTypeMeta(await convertStdin(multipleKinds, '--kind=widget', '--api-version=v1'))).toEqual([
      `${GROUP}/v1`,
      'Widget',
    ]);
    expect(await convertStdin(multipleKinds, '--kind=Nope')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('matches Nope'),
    });
  });

  test('it prints the count of enforced rules, and --list-unenforced lists the others', async () => {
    const text = bundleDocuments(
      buildCrd('Widget', {
        spec: defineObject({ a: integer, b: integer }, defineRules('self.a > 0', 'self.a < self.b')),
      }),
    );
    expect((await convertStdin(text)).stderr).toBe(
      'CEL rules: 1 of 2 enforced, 1 more in part; --list-unenforced shows the rest.\n',
    );
    expect((await convertStdin(text, '--list-unenforced')).stderr).toContain(
      `partial: ${GROUP}/v1 Widget spec: self.a < self.b`,
    );
  });

  test.for([[['convert']], [['convert', '-', '--nope']], [['convert', '-', '--group=A_b']], [['nope']]])(
    '%j is a usage error',
    async ([args]) => {
      expect(await runCli(args)).toMatchObject({ code: 2, stdout: '' });
    },
  );
});

describe('to a directory', () => {
  test('it writes both variants, continues after invalid files, and prints the kubeconform command', async () => {
    const cwd = createTestDirectory({
      'in/a.YAML': Buffer.from(`\ufeff${stringify(buildCrd('Widget')).replaceAll('\n', '\r\n')}`, 'utf16le'),
      'in/deep/b.json': { apiVersion: 'v1', kind: 'List', items: [buildCrd('Gadget')] },
      'in/chart.yaml': `${bundleDocuments(buildCrd('Half'))}\n---\nname: {{ .Values.name }}\n`,
      'in/README.md': '{{ not read',
      'in/huge.yaml': '',
    });
    truncateSync(join(cwd, 'in/huge.yaml'), LIMITS.fileBytes + 1);
    const { code, stdout, stderr } = await runCli(['convert', 'in', 'gone.yaml', '-o', 'out'], { cwd });
    expect(code).toBe(1);
    expect(Object.keys(readFileTree(join(cwd, 'out')))).toEqual(
      ['standalone-strict', 'standalone'].flatMap((variant) =>
        ['gadget', 'widget'].map((kind) => `${variant}/${GROUP}/${kind}_v1.json`),
      ),
    );
    expect(stderr).toMatch(
      /gone.yaml: no such file[\s\S]*in\/chart.yaml:3: .*Helm template[\s\S]*huge.yaml: .*size limit of 256 MiB/,
    );
    expect(stdout).toBe(
      "kubeconform -strict -schema-location 'out/standalone{{.StrictSuffix}}/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json' manifest.yaml\n",
    );
  });

  test('it overwrites its own output, reports stale versions, and preserves catalog and user files', async () => {
    const project = createProject([{ name: 'a', path: 'a.yaml' }], {
      'a.yaml': buildCrd(),
      [`mine/standalone/${GROUP}/widget_v1.json`]: '{}',
    });
    const convertInto = (outputDirectory, versions) =>
      runCli(['convert', '-', '-o', outputDirectory], {
        cwd: project.directory,
        input: bundleDocuments(buildCrd('Widget', { spec: string, versions })),
      });
    await project.run();
    const built = project.readFiles();
    expect([await convertInto('out'), project.readFiles()]).toMatchObject([
      { code: 1, stderr: expect.stringContaining('belongs to a built catalog') },
      built,
    ]);
    expect(await convertInto('mine')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not written by schemacat'),
    });
    await convertInto('own', ['v1', 'v2']);
    expect(await convertInto('own', ['v2'])).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/note: .*widget_v1.json is from an earlier run/),
    });
  });

  test('input without a CRD is an error, and creates no output directory', async () => {
    const cwd = createTestDirectory({ 'in/a.yaml': 'kind: ConfigMap' });
    expect(await runCli(['convert', 'in', '-o', 'out'], { cwd })).toMatchObject({
      code: 1,
      stderr: 'error: found no CRD or OpenAPI kind in in\n',
    });
    expect(existsSync(join(cwd, 'out'))).toBe(false);
  });

  test('output is independent of threads, bundling and order, and errors in a large bundle have the correct line', async () => {
    const crds = Array.from({ length: 12 }, (_, index) =>
      buildCrd(`Kind${index}`, { spec: { ...string, description: `é${index}`.repeat(200_000) } }),
    );
    const cwd = createTestDirectory({
      ...Object.fromEntries(crds.map((crd, index) => [`files/${index}.json`, crd])),
      'all.yaml': bundleDocuments(...crds.toReversed()),
      'bad.yaml': `${bundleDocuments(...crds)}\n---\n]`,
    });
    await runCli(['convert', 'files', '-o', 'one', '--threads=1'], { cwd });
    await runCli(['convert', 'all.yaml', '-o', 'three', '--threads=3'], { cwd });
    expect(Object.keys(readFileTree(join(cwd, 'one')))).toHaveLength(24);
    expect(readFileTree(join(cwd, 'three'))).toEqual(readFileTree(join(cwd, 'one')));
    expect((await runCli(['convert', 'bad.yaml', '-o', 'bad', '--threads=2'], { cwd })).stderr).toMatch(
      /^error: bad.yaml:25: [^\n]*\n$/,
    );
  });
});

describe('from a URL', () => {
  test('it follows redirects, and retries after a transient error', async () => {
    const { url, requests } = await startTestServer((request, response) => {
      if (request.url === '/old') response.writeHead(301, { location: '/new' }).end();
      else if (requests.length === 2) response.writeHead(503).end();
      else response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(bundleDocuments(buildCrd())));
    });
    expect(getTypeMeta(await runCli(['convert', `${url}/old`]))).toEqual([`${GROUP}/v1`, 'Widget']);
    expect(requests).toHaveLength(4);
  });

  test('errors do not include credentials', async () => {
    const { url } = await startTestServer((_, response) => response.writeHead(404).end());
    const { code, stderr } = await runCli(['convert', `${url.replace('//', '//me:secret@')}/a.yaml?token=secret`]);
    expect([code, stderr]).toEqual([1, `error: ${url}/a.yaml: the server returned HTTP 404\n`]);
  });

  test('the size limit applies after decompression', async () => {
    const megabyte = gzipSync(Buffer.alloc(2 ** 20, ' '));
    const { url } = await startTestServer((_, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(Buffer.concat(Array(2000).fill(megabyte))),
    );
    expect(await runCli(['convert', url])).toMatchObject({ code: 1, stderr: expect.stringContaining('size limit') });
  });
});
