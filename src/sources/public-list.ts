/** Looks up the definitions of an API group in the public source list, which ships in the package. */

import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Definition } from '../core/definition/definition.ts';
import { matchesKindFilter } from '../core/definition/filter.ts';
import { toCanonicalJson } from '../core/json.ts';
import { isBuiltInGroup } from '../core/kubernetes/built-in.ts';
import { SchemacatError } from '../core/problem.ts';
import type { DownloadCache } from '../fetch/cache.ts';
import type { CacheEntry } from '../fetch/cache-store.ts';
import { isExactVersion } from '../fetch/versions.ts';
import { writeFile } from '../io/files.ts';
import { CONVERTER_VERSION, resolveDistPath } from '../io/package.ts';
import { loadDefinitions } from '../load/definitions.ts';
import { applyOverrides } from './overrides.ts';
import { getSourceLocation, resolveSource } from './resolve.ts';
import type { Source, UpstreamSource } from './source.ts';

const DAY_MS = 24 * 60 * 60 * 1000;

export const readPublicList = (): Source[] => JSON.parse(readFileSync(resolveDistPath('public-list.json'), 'utf8'));

/** Returns the sources that may define `group`, in list order. `kubernetes` is the minor version for a built-in group. */
export function findGroupSources(group: string, kubernetes: string | undefined): Source[] {
  const list = readPublicList();
  if (!isBuiltInGroup(group))
    return list.filter(({ groups }) => groups && matchesKindFilter({ groups }, { group, kind: '' }));
  return list
    .filter(({ name }) => name === 'kubernetes')
    .map((source) => ({ ...source, version: kubernetes && `~${kubernetes}.0` }));
}

/** Returns a cache entry with the definitions of `source`'s newest version, each at the path that `getPath` returns. */
export function fetchDefinitions(
  source: Source,
  cache: DownloadCache,
  getPath: (definition: Definition) => string,
): Promise<CacheEntry> {
  // A patch release of Kubernetes changes no API, so its minor version counts as pinned.
  const range = 'version' in source ? source.version : undefined;
  const isPinned = source.name === 'kubernetes' ? range !== undefined : isExactVersion(range);
  return cache.get({
    key: toCanonicalJson([CONVERTER_VERSION, source]),
    name: source.name,
    url: getSourceLocation(source),
    ttlMs: isPinned ? Infinity : DAY_MS,
    async resolve(context) {
      // The public list has no local paths, so an empty directory serves as both the base and the output.
      const directories = { baseDirectory: context.temporaryDirectory, outputDirectory: context.temporaryDirectory };
      const { version, revision, fetch } = await resolveSource(source as UpstreamSource, {
        ...context,
        ...directories,
      });
      const save = async (directory: string): Promise<void> => {
        const { inputs, problems = [] } = await fetch();
        for (const input of inputs) {
          const loaded = await loadDefinitions(input, applyOverrides(source, version));
          problems.push(...loaded.problems);
          for (const { definition } of loaded.found) {
            mkdirSync(dirname(join(directory, getPath(definition))), { recursive: true });
            writeFile(join(directory, getPath(definition)), JSON.stringify(definition));
          }
        }
        if (problems[0]) throw new SchemacatError(problems[0].code, problems[0].message);
        if (readdirSync(directory).length === 0) throw new SchemacatError('empty', 'the source has no definitions');
      };
      return { version: version ?? revision ?? 'latest', revision, save };
    },
  });
}
