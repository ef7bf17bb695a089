// Builds dist/: the library as ES modules, the CLI and its workers as one file each, the site, and the public list.
import { globSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { readSourceList } from '../src/sources/list.ts';
import { computeConverterHash } from './converter-hash.ts';

/** Most runs load these libraries, and resolving and compiling them file by file would double the start-up time. */
const INLINED_LIBRARIES = ['@exodus/bytes', '@marcbachmann/cel-js', 'commander', 'js-yaml', 're2js', 'semver'];

/** The first releases that have both Temporal and `Map.prototype.getOrInsert`, which src/core/ uses. */
const BROWSER_TARGETS = ['chrome145', 'firefox144', 'safari27.3'];

const readText = (path: string): string => readFileSync(path, 'utf8').replaceAll('\r\n', '\n');

/**
 * In a `"type": "module"` package, esbuild compiles a default import to the whole result of `require()`, which is wrong
 * for an ES module. Re-exporting from a virtual module, which is in no package, makes it read `default` instead.
 */
const esmDefaultImports: Plugin = {
  name: 'esm-default-imports',
  setup(bundler) {
    bundler.onResolve({ filter: /^(got|p-limit)$/, namespace: 'file' }, ({ path }) => ({ path, namespace: 'esm' }));
    bundler.onLoad({ filter: /./, namespace: 'esm' }, ({ path }) => ({
      contents: `export * from '${path}'; export { default } from '${path}';`,
    }));
  },
};

const { version, dependencies } = manifest;
const BUILD = JSON.stringify({ version, converter: `${version}+${await computeConverterHash(process.cwd())}` });
const licenses = INLINED_LIBRARIES.map((name) => `/*! ${name}\n\n${readText(`node_modules/${name}/LICENSE`)}*/`);

/** Writes the licence of each library that has a file among `inputPaths`, because every catalog redistributes the site. */
function writeSiteLicenses(inputPaths: string[]): void {
  const directories = new Set(inputPaths.flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const sections = globSync([...directories].map((directory) => `${directory}/{LICENSE,license}*`))
    .map((path) => `${path.replaceAll('\\', '/').split('node_modules/').at(-1)}\n\n${readText(path)}`)
    .sort();
  writeFileSync('dist/site/licenses.txt', sections.join('\n\n'));
}

const nodeOptions: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node26',
  outdir: 'dist',
  logLevel: 'warning',
};
/** The CLI starts faster as one CommonJS file than as ES modules. */
const commonJsOptions: BuildOptions = { ...nodeOptions, format: 'cjs', outExtension: { '.js': '.cjs' } };

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  build({
    ...nodeOptions,
    entryPoints: ['src/index.ts'],
    format: 'esm',
    splitting: true,
    packages: 'external',
    chunkNames: 'chunks/[name]-[hash]',
    define: { BUILD },
  }),
  build({ ...commonJsOptions, entryPoints: { cli: 'src/cli/launch.ts' }, external: ['./main.cjs'] }),
  build({
    ...commonJsOptions,
    entryPoints: { main: 'src/cli/main.ts', worker: 'src/convert/worker.ts', checker: 'src/validate/worker.ts' },
    external: Object.keys(dependencies).filter((name) => !INLINED_LIBRARIES.includes(name)),
    supported: { 'dynamic-import': false },
    define: { BUILD, 'import.meta.url': '__filename' },
    plugins: [esmDefaultImports],
    minifyWhitespace: true,
    lineLimit: 160,
    banner: { js: '"use strict";' },
    footer: { js: licenses.join('\n') },
  }),
  build({
    entryPoints: ['app.ts', 'app.css', 'index.html'].map((file) => `src/site/browser/${file}`),
    outdir: 'dist/site',
    format: 'esm',
    splitting: true,
    bundle: true,
    minify: true,
    target: BROWSER_TARGETS,
    loader: { '.html': 'copy' },
    metafile: true,
    logLevel: 'warning',
  }).then(({ metafile }) => writeSiteLicenses(Object.keys(metafile.inputs))),
]);

const { sources } = readSourceList('catalog/sources.yaml');
writeFileSync('dist/public-list.json', JSON.stringify(sources));
