import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { explain, formatExplanation } from '../../src/index.ts';
import { createProject } from '../support/catalogs.ts';
import {
  buildCrd,
  bundleDocuments,
  defineList,
  defineMap,
  defineObject,
  defineRules,
  GROUP,
  integer,
  OPEN,
  string,
  toInlineInput,
} from '../support/crds.ts';
import { createTestDirectory, ROOT, readJson } from '../support/files.ts';
import { createPodSwagger } from '../support/kubernetes.ts';
import { commitFiles, runCli } from '../support/programs.ts';

const spec = defineObject(
  {
    mode: { ...string, enum: ['Fast', 'Slow'], default: 'Slow', description: 'The speed.' },
    ports: defineList(defineObject({ number: { ...integer, minimum: 1 } }, { required: ['number'] })),
    named: defineMap(defineObject({ inner: string, nested: defineObject({ leaf: string }) })),
    'a.b': string,
    values: { type: 'object', ...OPEN },
  },
  { description: 'The settings.', ...defineRules({ rule: 'self.mode == oldSelf.mode', message: 'mode is immutable' }) },
);

function createCactusCrd(options) {
  const crd = buildCrd('Cactus', { spec, versions: ['v1beta1', 'v1', 'v2alpha1'], ...options });
  Object.assign(crd.spec.names, { plural: 'cacti', singular: 'plant', shortNames: ['cac'] });
  return crd;
}
const crds = [toInlineInput(createCactusCrd())];

describe('kinds', () => {
  test.for(['Cactus', 'CACTUS', 'cacti', 'plant', 'cac', `cacti.${GROUP}`, `cacti.v1.${GROUP}`])(
    '%s selects the preferred version',
    async (name) => {
      expect(await explain(`${name}.spec`, { crds })).toMatchObject({ kind: 'Cactus', version: 'v1', path: 'spec' });
    },
  );

  test('a version is selected by apiVersion or in the name', async () => {
    expect((await explain('cac', { crds, apiVersion: `${GROUP}/v1beta1` })).version).toBe('v1beta1');
    expect((await explain(`cac.v2alpha1.${GROUP}`, { crds })).version).toBe('v2alpha1');
    await expect(explain('cac', { crds, apiVersion: 'v1' })).rejects.toThrow(`is not in v1; it exists in ${GROUP}/v1`);
  });

  test('an unknown kind has a suggestion, and an ambiguous one lists its groups', async () => {
    await expect(explain('catcus', { crds })).rejects.toThrow('did you mean "Cactus"?');
    await expect(explain('cactus')).rejects.toThrow('give --crd');
    const both = [...crds, toInlineInput(createCactusCrd({ group: `${GROUP}.au` }), 'other.yaml')];
    await expect(explain('cac.spec', { crds: both })).rejects.toThrow(
      `name one of Cactus.${GROUP}, Cactus.${GROUP}.au`,
    );
    expect((await explain(`cac.${GROUP}.au.spec`, { crds: both })).group).toBe(`${GROUP}.au`);
  });

  test("a catalog has a CRD's names, and a built-in kind precedes a CRD unless crds gives that", async () => {
    const files = {
      'crds.yaml': bundleDocuments(createCactusCrd(), buildCrd('Pod')),
      'swagger.json': createPodSwagger(),
    };
    const project = createProject(
      [
        { name: 'crds', path: 'crds.yaml' },
        { name: 'kubernetes', path: 'swagger.json' },
      ],
      files,
    );
    await project.build();
    const catalogs = [project.output];
    expect(readJson(project.output, `definitions/${GROUP}/cactus_v1.json`).names).toEqual({
      plural: 'cacti',
      singular: 'plant',
      shortNames: ['cac'],
    });
    expect((await explain('cac', { catalogs })).kind).toBe('Cactus');
    expect(await explain('pods', { catalogs })).toMatchObject({ group: '', notes: [`"pods" also names Pod.${GROUP}`] });
    expect((await explain('pod', { catalogs, crds: [toInlineInput(buildCrd('Pod'))] })).group).toBe(GROUP);
    expect((await explain('po', { catalogs, kubernetes: '1.34' })).kind).toBe('Pod');
    await expect(explain('po', { catalogs, kubernetes: '1.33' })).rejects.toThrow('no catalog has Kubernetes 1.33');
    expect((await explain('cac', { catalogs, kubernetes: '1.33' })).problems).toEqual([]);
  });

  test.for([1, 2])('a catalog of format %i has plurals', async (format) => {
    const catalogs = [join(ROOT, `test/fixtures/format-${format}`)];
    expect(await explain('widgets', { catalogs })).toMatchObject({ kind: 'Widget', version: 'v1', notes: [] });
    expect((await explain('gadgets', { catalogs })).notes).toEqual([expect.stringContaining('is retired')]);
  });
});

describe('paths', () => {
  test.for([
    ['spec.ports[0].number', 'spec.ports.number'],
    ['SPEC.Ports[].number:', 'spec.ports.number'],
    ['spec["a.b"]', 'spec["a.b"]'],
    ['spec.named.key', 'spec.named'],
    ['spec.named.key.inner', 'spec.named.inner'],
    ['spec.named.nested.leaf', 'spec.named.nested.leaf'],
    ['spec.named.nested.inner', 'spec.named.inner'],
    [String.raw`spec.named["a/\"][0].b"].inner`, 'spec.named.inner'],
    ['metadata.labels["app.kubernetes.io/name"]', 'metadata.labels'],
    ['spec.values.any.field', 'spec.values'],
  ])('%s is %s', async ([path, expected]) => {
    expect((await explain(`cactus.${path}`, { crds })).path).toBe(expected);
  });

  test.for([
    ['spec.prots', 'Cactus.spec has no field "prots"; did you mean "ports"?'],
    ['spec.ports.unrelated', 'its fields are number'],
    ['spec.mode.x', 'its type is string'],
  ])('%s is an error', ([path, message]) => expect(explain(`cactus.${path}`, { crds })).rejects.toThrow(message));
});

describe('output', () => {
  test("a field has kubectl's layout, with its default and the rules that name it", async () => {
    expect(formatExplanation(await explain('cactus.spec.mode', { crds }))).toBe(`GROUP:      ${GROUP}
KIND:       Cactus
VERSION:    v1

FIELD: mode <string>
DEFAULT: Slow
ENUM:
    Fast
    Slow

DESCRIPTION:
    The speed.

RULES OF THE ENCLOSING OBJECT:
    - on update: mode is immutable
      CEL: self.mode == oldSelf.mode
`);
    expect(formatExplanation(await explain('cactus.spec.ports', { crds }))).toContain(
      'FIELDS:\n  number\t<integer> -required-\n    <no description>\n  rules:\n    - must be at least 1\n',
    );
  });

  test('recursive lists each descendant, and enters a recursive type once', async () => {
    const definitions = {
      Tree: defineObject(
        { spec: { $ref: '#/definitions/Node' } },
        { 'x-kubernetes-group-version-kind': [{ group: GROUP, version: 'v1', kind: 'Tree' }] },
      ),
      Node: defineObject({ next: { $ref: '#/definitions/Node' }, pair: defineObject({ leaf: string }) }),
    };
    const document = toInlineInput({ swagger: '2.0', info: { title: 'a', version: '1' }, paths: {}, definitions });
    const text = formatExplanation(await explain('tree.spec', { crds: [document], recursive: true }));
    expect(text.split('FIELDS:\n')[1]).toBe('  next\t<object>\n  pair\t<object>\n    leaf\t<string>\n');
  });

  test.for(['text', 'json'])('%s has no control characters from upstream', async (format) => {
    const text = 'a\u001b[2J\u009b\u202e\rb';
    const field = {
      ...string,
      description: text,
      enum: [text],
      default: text,
      ...defineRules({ rule: `self != '${text}'`, message: text }),
    };
    const input = toInlineInput(buildCrd('Widget', { spec: defineObject({ [text]: field }) }));
    for (const options of [{}, { recursive: true }])
      for (const query of ['widget.spec', `widget.spec['${text}']`]) {
        const output = formatExplanation(await explain(query, { crds: [input], ...options }), format);
        expect(output).toContain('\\u001b');
        expect(output.replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202e]/u);
      }
  });
});

describe('the command', () => {
  test('takes the schemas of .schemacat.yaml, and exits with 2 for an unknown field', async () => {
    const cwd = createTestDirectory({
      'crd.yaml': createCactusCrd(),
      '.schemacat.yaml': { crd: 'crd.yaml', format: 'junit', skip: 'Pod' },
    });
    const { stdout } = await runCli(['explain', 'cac.spec.mode', '--format', 'json'], { cwd });
    expect(JSON.parse(stdout)).toMatchObject({ name: 'mode', type: 'string', default: 'Slow', enum: ['Fast', 'Slow'] });
    expect(await runCli(['explain', 'cac.sepc'], { cwd })).toMatchObject({ code: 2, stdout: '' });
  });

  test('--fetch downloads Kubernetes, or the source of a group, and --offline reads the cache', async () => {
    const hosts = createTestDirectory();
    commitFiles(
      join(hosts, 'github.com/kubernetes/kubernetes'),
      { 'api/openapi-spec/swagger.json': createPodSwagger() },
      'v1.34.0',
    );
    commitFiles(
      join(hosts, 'github.com/cert-manager/cert-manager'),
      { 'deploy/crds/a.yaml': createCactusCrd({ group: 'cert-manager.io' }) },
      'v1.0.0',
    );
    const env = {
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: `url.file://${hosts}/.insteadOf`,
      GIT_CONFIG_VALUE_0: 'https://',
      XDG_CACHE_HOME: createTestDirectory(),
    };
    const runExplain = (...args) => runCli(['explain', ...args], { env, cwd: hosts });
    expect((await runExplain('po', '--offline')).code).toBe(1);
    for (const flag of ['--fetch', '--offline']) {
      expect((await runExplain('po.spec', flag)).stdout).toContain('KIND:       Pod');
      expect((await runExplain('cac.cert-manager.io.spec', flag)).stdout).toContain('KIND:       Cactus');
    }
  });
});
