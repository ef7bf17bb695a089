/** Finds the files of one commit that define kinds, outside its tests and vendored directories. */

import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { getSchemaPath } from '../core/definition/layout.ts';
import { DEFINING_KIND_PATTERN } from '../core/definition/objects.ts';
import { toProblem } from '../core/problem.ts';
import { isDocumentFile } from '../io/files.ts';
import { GIT_MODES, listTree, runCheckoutCommand, runGit } from '../io/git.ts';
import { computeSha256 } from '../io/hash.ts';
import type { SubprocessOptions } from '../io/subprocess.ts';
import { loadDefinitions } from '../load/definitions.ts';
import { readInput } from '../load/input.ts';

export interface ScannedDefinition {
  group: string;
  kind: string;
  schemaPath: string;
  schemaHash: string;
  schemaLength: number;
}

export interface ScannedFile {
  path: string;
  definitions: ScannedDefinition[];
  /** Set if a source that selects the file would fail, as it does for a template or a partial CRD. */
  error?: string;
  /** With `error`, the number of CRDs that its text appears to have. */
  unloadedCrdCount?: number;
}

export interface Scan {
  /** Every YAML and JSON file that was checked out. */
  documentPaths: string[];
  /** The files that define a kind, or that could and cannot be loaded. */
  files: ScannedFile[];
  /** The API groups that the repository's Go packages declare. */
  declaredGroups: Set<string>;
}

const EXCLUDED_DIRECTORY = new RegExp(
  [
    /^(vendor(ed)?|node_modules|(third|3rd)[-_]?party|externals?|deps|dependenc(y|ies)|upstream)$/,
    /(^|[-_.])(tests?|testing|test-?data|testutils?|e2e|fixtures?|golden|mocks?)([-_.]|$)/,
    /^\./,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
const CRD_KIND = /\bkind"?:\s*["']?CustomResourceDefinition/g;
const API_PACKAGE_FILE = /(^|\/)(doc|register|group_?version(_info)?|zz_groupversion_info)\.go$/;
const GROUP_DECLARATION = /(?:\+groupName=|\bGroup(?:Name)?(?: string)?\s*[:=]\s*")([a-z\d-]+(?:\.[a-z\d-]+)+)/g;

/** Returns the outermost directory of `path` that holds tests or vendored files, other than `scope` and its ancestors. */
function findExcludedDirectory(path: string, scope: string): string | undefined {
  const names = path.split('/').slice(0, -1);
  const getPrefix = (index: number): string => `${names.slice(0, index + 1).join('/')}/`;
  const index = names.findIndex(
    (name, depth) => EXCLUDED_DIRECTORY.test(name) && !`${scope}/`.startsWith(getPrefix(depth)),
  );
  return index < 0 ? undefined : getPrefix(index);
}

async function scanFile(root: string, path: string): Promise<ScannedFile | undefined> {
  const input = { name: path, content: { path: join(root, path) } };
  let text: string;
  try {
    text = readInput(input).text;
  } catch (error) {
    return { path, definitions: [], error: toProblem(error).message };
  }
  if (!DEFINING_KIND_PATTERN.test(text)) return undefined;
  const { found, problems } = await loadDefinitions({ ...input, text }, { onlyCrds: true });
  const definitions = found.map(({ definition }): ScannedDefinition => {
    const schema = JSON.stringify(definition.schema ?? null);
    const { group, kind } = definition;
    const summary = { schemaHash: computeSha256(schema), schemaLength: schema.length };
    // Cloned because V8's sliced strings would keep the text of the entire file in memory.
    return structuredClone({ group, kind, schemaPath: getSchemaPath(definition), ...summary });
  });
  if (!problems[0]) return definitions.length > 0 ? { path, definitions } : undefined;
  return { path, definitions, error: problems[0].message, unloadedCrdCount: text.match(CRD_KIND)?.length };
}

/** Checks out the relevant files of `commit` in `options.cwd`, and scans those under `scope`, a file or a directory. */
export async function scanCommit(
  commit: string,
  scope: string,
  options: SubprocessOptions & { cwd: string },
): Promise<Scan> {
  const relevantPaths = [...(await listTree(commit, options))].flatMap(([path, { mode }]) => {
    const isRegularFile = mode !== GIT_MODES.symlink && mode !== GIT_MODES.submodule;
    return isRegularFile && (isDocumentFile(path) || API_PACKAGE_FILE.test(path)) ? path : [];
  });
  const pathsByExclusion = Map.groupBy(relevantPaths, (path) => findExcludedDirectory(path, scope));
  const paths = pathsByExclusion.get(undefined) ?? [];
  const documentPaths = paths.filter(
    (path) => isDocumentFile(path) && (scope === '.' || `${path}/`.startsWith(`${scope}/`)),
  );
  const apiPaths = paths.filter((path) => API_PACKAGE_FILE.test(path));
  // git matches each path against each sparse pattern, so one pattern for each file would take quadratic time.
  const patterns = new Set([
    ...documentPaths.map((path) => `*${path.slice(path.lastIndexOf('.'))}`),
    ...apiPaths.map((path) => posix.basename(path)),
    ...pathsByExclusion.keys().flatMap((directory) => (/^[\w./-]+$/.test(directory ?? '') ? [`!/${directory}**`] : [])),
  ]);
  await runGit(['sparse-checkout', 'set', '--no-cone', '--stdin'], { ...options, input: [...patterns].join('\n') });
  await runCheckoutCommand(['checkout', '--quiet', '--detach', commit], options);

  const files: ScannedFile[] = [];
  for (const path of documentPaths) {
    options.signal?.throwIfAborted();
    const file = await scanFile(options.cwd, path);
    if (file) files.push(file);
  }
  const declaredGroups = apiPaths.flatMap((path) =>
    Array.from(readFileSync(join(options.cwd, path), 'utf8').matchAll(GROUP_DECLARATION), ([, group = '']) => group),
  );
  return { documentPaths, files, declaredGroups: new Set(declaredGroups) };
}
