import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readCatalogFile, readIndex } from '../catalog/directory.ts';
import type { CatalogIndex, SchemaEntry } from '../catalog/index-file.ts';
import { type ConvertOptions, findDefinitions } from '../convert/convert.ts';
import type { Definition, GroupVersionKind } from '../core/definition/definition.ts';
import { getSchemaPath, getVariantPath, VARIANT_DIRECTORIES } from '../core/definition/layout.ts';
import { formatDefinition, parseDefinition } from '../core/definition/stored.ts';
import { compareStrings, toCanonicalJson } from '../core/json.ts';
import { ignoreExpectedError, SchemacatError } from '../core/problem.ts';
import { computeSha256 } from '../io/hash.ts';
import type { InputArgument } from '../load/arguments.ts';
import type { Diff, KindChange } from './change.ts';
import { compareDefinitions } from './fields.ts';

/** One side of a comparison, keyed by schema path. A definition is loaded only if the two hashes differ. */
export type Snapshot = Map<
  string,
  GroupVersionKind & { hash: string; retired?: boolean; release?: string; load(): Promise<Definition> }
>;

/** `readFile` returns the text of a file, given its path within the catalog. */
export function createCatalogSnapshot(
  index: CatalogIndex,
  readFile: (path: string) => string | Promise<string>,
): Snapshot {
  const loadEntry = async (entry: SchemaEntry): Promise<Definition> => {
    const path = getVariantPath('definition', entry);
    const text = await readFile(path);
    if (computeSha256(text) !== entry.sha256.definition)
      throw new SchemacatError('catalog', `${path} is damaged; run \`schemacat build\``);
    return parseDefinition(text);
  };
  return new Map(
    index.schemas.map((entry) => [
      entry.path,
      { ...entry, hash: entry.sha256.definition, load: () => loadEntry(entry) },
    ]),
  );
}

async function loadSnapshot(input: InputArgument, options: ConvertOptions): Promise<Snapshot> {
  if (typeof input === 'string' && existsSync(join(input, VARIANT_DIRECTORIES.strict))) {
    const index = readIndex(input);
    if (index) return createCatalogSnapshot(index, (path) => readCatalogFile(join(input, path)).toString());
    throw new SchemacatError(
      'catalog',
      `${input} has schemas but no index.json; pass the output directory of \`build\`, or the CRDs`,
    );
  }
  const { found, problems } = await findDefinitions([input], options);
  // Fail rather than report a kind that did not load as added or removed.
  if (problems[0]) throw new SchemacatError(problems[0].code, problems.map(({ message }) => message).join('; '));
  return new Map(
    found.map(({ definition }) => [
      getSchemaPath(definition),
      {
        ...definition,
        release: undefined,
        hash: computeSha256(formatDefinition(definition)),
        load: async () => definition,
      },
    ]),
  );
}

/** With `lenient`, a kind whose definition cannot be loaded is reported as updated, with no changes. */
export async function compareSnapshots(before: Snapshot, after: Snapshot, lenient = false): Promise<Diff> {
  const kinds: KindChange[] = [];
  for (const path of [...new Set([...before.keys(), ...after.keys()])].sort(compareStrings)) {
    const [previous, current] = [before.get(path), after.get(path)];
    const { group, version, kind, release } = (current ?? previous) as NonNullable<typeof previous>;
    const addChange = (status: KindChange['status'], breaking: boolean, changes: KindChange['changes'] = []): void =>
      void kinds.push({ group, version, kind, ...(release && { release }), status, breaking, changes });
    if (!previous || (previous.retired && current && !current.retired)) addChange('added', false);
    else if (!current) addChange('removed', !previous.retired);
    else if (current.retired && !previous.retired) addChange('retired', true);
    else if (previous.hash !== current.hash) {
      const comparison = Promise.all([previous.load(), current.load()]).then(
        ([a, b]) => toCanonicalJson(a) !== toCanonicalJson(b) && compareDefinitions(a, b),
      );
      const changes = (await (lenient ? ignoreExpectedError(comparison) : comparison)) ?? [];
      if (changes)
        addChange(
          'updated',
          changes.some(({ breaking }) => breaking),
          changes,
        );
    }
  }
  return { breaking: kinds.some(({ breaking }) => breaking), kinds };
}

/** Compares two catalogs, or files, directories or URLs with CRDs, and marks the changes that are breaking. */
export async function diff(
  before: InputArgument,
  after: InputArgument,
  options: Pick<ConvertOptions, 'group'> = {},
): Promise<Diff> {
  return compareSnapshots(await loadSnapshot(before, options), await loadSnapshot(after, options));
}
