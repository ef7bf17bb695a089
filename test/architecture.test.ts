import { dirname, join } from 'node:path/posix';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { toSchemas } from '../src/index.ts';
import { buildCrd } from './support/crds.ts';
import { ROOT, readFileTree } from './support/files.ts';

/** A directory may import only from those after it. */
const LAYERS =
  'cli explain validate site publish diff add schemas catalog convert sources render fetch load io core'.split(' ');
const CORE_LAYERS =
  'explain admission manifest cluster apply resource server jsonschema cel shape condition definition kubernetes pattern yaml'.split(
    ' ',
  );

const sources = readFileTree(join(ROOT, 'src'));
const imports = Object.entries(sources).flatMap(([file, text]) =>
  Array.from(text.matchAll(/(?:from |import\()'(\.[^']+)'/g), ([, target]) => [file, join(dirname(file), target)]),
);

test.for([
  ['src/', LAYERS],
  ['src/core/', CORE_LAYERS.map((directory) => `core/${directory}`)],
])('imports point down the layers of %s', ([, layers]) => {
  const getDepth = (path) => layers.findIndex((layer) => path.startsWith(`${layer}/`));
  const between = imports.filter(
    ([from, to]) => getDepth(from) >= 0 && getDepth(to) >= 0 && getDepth(from) !== getDepth(to),
  );
  expect(between.length).toBeGreaterThan(20);
  expect(between.filter(([from, to]) => getDepth(to) < getDepth(from))).toEqual([]);
});

test('every file is in a layer, and the files at the top of core/ import from none of its directories', () => {
  const isInLayer = (file) => LAYERS.includes(file.split('/')[0]);
  expect(Object.keys(sources).filter((file) => !isInLayer(file))).toEqual(['index.ts']);
  expect(imports.filter(([from, to]) => /^core\/[^/]+$/.test(from) && !/^core\/[^/]+$/.test(to))).toEqual([]);
});

test("all of core/ bundles for a browser, and converts a CRD with none of Node's globals", async () => {
  const files = Object.keys(sources).filter((file) => file.startsWith('core/'));
  const { outputFiles } = await build({
    stdin: { contents: files.map((file) => `export * from './${file}';`).join('\n'), resolveDir: join(ROOT, 'src') },
    bundle: true,
    platform: 'browser',
    globalName: 'core',
    write: false,
  });
  const browser = { TextDecoder, TextEncoder, URL, atob };
  const core = runInNewContext(`${outputFiles[0].text}; core`, browser);
  const [{ value }] = core.readDocuments(`--- # as YAML\n${JSON.stringify(buildCrd())}`, 'crd.yaml');
  const [definition] = core.extractCrdDefinitions(value);
  expect(core.toSchemas(definition).strict).toBe(toSchemas(definition).strict);
  expect(files.filter((file) => /\b(Buffer|process|require)[.(]/.test(sources[file]))).toEqual([]);
});

test('no modules import each other, directly or through others', () => {
  const targetsByFile = Map.groupBy(imports, ([from]) => from);
  const isInCycle = (file) => {
    const reachable = new Set([file]);
    for (const current of reachable) {
      for (const [, target] of targetsByFile.get(current) ?? []) {
        if (target === file) return true;
        reachable.add(target);
      }
    }
    return false;
  };
  expect(targetsByFile.size).toBeGreaterThan(100);
  expect([...targetsByFile.keys()].filter(isInCycle)).toEqual([]);
});
