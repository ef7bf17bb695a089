/** Runs kustomize on a staged kustomization, or takes its output from the cache. */

import { basename, dirname, sep } from 'node:path';
import { findProgram } from '../../io/subprocess.ts';
import { runRenderer } from '../context.ts';
import type { KustomizeSandbox, StagedKustomization } from './sandbox.ts';
import { DIRECTORY_REFERENCE } from './sandbox-files.ts';

/** YAML cannot contain NUL. */
const NUMBERED_REFERENCE = /\0(\d+)\0/g;

export async function buildStaged(
  { path, originals }: StagedKustomization,
  { context: { cache, signal }, files }: KustomizeSandbox,
): Promise<string> {
  // `kustomize` starts several times faster than `kubectl`, which embeds it.
  const [program, subcommand] = findProgram('kustomize')
    ? (['kustomize', 'build'] as const)
    : (['kubectl', 'kustomize'] as const);
  const runProgram = async (): Promise<string> => {
    files.writeToDisk(originals.keys());
    return String(await runRenderer(program, [subcommand, path], { signal, env: { GIT_ALLOW_PROTOCOL: 'none' } }));
  };
  if (!cache) return runProgram();

  // A directory's name depends on the other builds of the run, so the cache has its index in this build instead.
  const names = [...originals].flatMap(([file, { type }]) => (type === 'kustomization' ? basename(dirname(file)) : []));
  const numbers = new Map(names.map((name, index) => [name, `\0${index}\0`]));
  const replaceNames = (text: string): string => text.replace(DIRECTORY_REFERENCE, (name) => numbers.get(name) ?? name);
  const rootLength = (dirname(path) + sep).length;
  const input = [...originals].map(([file, { type }]) => [
    replaceNames(`../${file.slice(rootLength)}`),
    type === 'kustomization' ? replaceNames(files.getText(file)) : files.getHash(file),
  ]);
  const output = await cache.getOutput(program, JSON.stringify(input), async () =>
    Buffer.from(replaceNames(await runProgram())),
  );
  return String(output).replace(NUMBERED_REFERENCE, (_, index) => names[Number(index)] ?? '');
}
