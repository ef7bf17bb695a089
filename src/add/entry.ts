/** An entry of the source list before it is written, and its trial build. */

import { mkdtempDisposableSync } from 'node:fs';
import { join } from 'node:path';
import { build } from '../catalog/build.ts';
import type { SchemaEntry } from '../catalog/index-file.ts';
import type { JsonObject } from '../core/json.ts';
import type { Problem } from '../core/problem.ts';
import type { FetchContext } from '../fetch/context.ts';
import { writeFile } from '../io/files.ts';

/** The keys of an entry other than `name`, and notes on what they omit. */
export interface Discovery {
  settings: JsonObject;
  notes: string[];
}

export interface Trial {
  /** The tag, branch or chart version that was built. */
  version?: string;
  schemas: SchemaEntry[];
  problems: Problem[];
}

const TRIAL_NAME = 'trial';

/** Builds a temporary catalog from one entry. A local path in `settings` must be absolute. */
export async function buildTrialCatalog(settings: JsonObject, context: FetchContext): Promise<Trial> {
  using directory = mkdtempDisposableSync(join(context.sharedDirectory, 'trial-'));
  const config = join(directory.path, 'sources.yaml');
  writeFile(config, JSON.stringify({ sources: [{ name: TRIAL_NAME, ...settings }] }));
  const { index, sources, problems } = await build({
    config,
    output: join(directory.path, 'out'),
    // `context.signal` has the timeout, so the build's own must not expire first. This is the maximum of `--timeout`.
    timeoutSeconds: 999_999,
    signal: context.signal,
  });
  return {
    version: sources[0]?.version,
    schemas: index.schemas,
    problems: problems.map(({ code, message }) => ({ code, message: message.replace(`source ${TRIAL_NAME}: `, '') })),
  };
}

export const listGroups = (kinds: readonly { group: string }[]): string[] =>
  [...new Set(kinds.map(({ group }) => group))].sort();
