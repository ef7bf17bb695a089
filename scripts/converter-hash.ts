import { hash } from 'node:crypto';
import { build } from 'esbuild';

/** All the code that `schemacat build` can run, on the main thread and on worker threads. */
const ENTRY_POINTS = ['src/catalog/build.ts', 'src/convert/worker.ts'];

/** Networking and scheduling libraries, which cannot affect a schema. Every other library is hashed. */
const EXCLUDED_LIBRARIES = ['got', 'p-limit', 'tinypool'];

/**
 * Hashes the converter's code in `projectDirectory`, including the libraries that it imports. The hash is taken of a
 * bundle, so comments, type annotations, formatting and unused exports do not affect it.
 */
export async function computeConverterHash(projectDirectory: string): Promise<string> {
  const { outputFiles } = await build({
    absWorkingDir: projectDirectory,
    entryPoints: ENTRY_POINTS,
    external: EXCLUDED_LIBRARIES,
    bundle: true,
    platform: 'node',
    format: 'esm',
    minifyWhitespace: true,
    legalComments: 'none',
    // The bundle names modules by path, which must not depend on where a linked node_modules is stored.
    preserveSymlinks: true,
    outdir: 'dist',
    write: false,
  });
  return hash('sha256', outputFiles.map(({ text }) => text).join('')).slice(0, 12);
}
