import { createRequire } from 'node:module';

/** Defined by scripts/build.ts. */
declare const BUILD: { version: string; converter: string } | undefined;

const buildInfo = typeof BUILD === 'undefined' ? { version: 'source', converter: 'source' } : BUILD;

export const VERSION: string = buildInfo.version;

/** Includes a hash of the code that reads sources and converts them. A catalog is rebuilt when it changes. */
export const CONVERTER_VERSION: string = buildInfo.converter;

/** Returns the absolute path of `file` in dist/. */
export function resolveDistPath(file: string): string {
  return createRequire(import.meta.url).resolve(`#dist/${file}`);
}
