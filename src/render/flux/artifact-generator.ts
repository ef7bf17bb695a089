/** An ArtifactGenerator copies directories of its sources into an ExternalArtifact. This maps a path back. */

import { posix } from 'node:path';
import { asList, asObject, getField, getString } from '../../core/json.ts';
import { type LocatedValue, selectField, selectItems } from '../../core/resource/origin.ts';
import type { Resource } from '../../core/resource/resource.ts';
import { type ObjectFinder, type ObjectReference, parseReference } from '../expander.ts';

/** A field of `object` that changes the files of an artifact, and that rendering does not apply. */
export interface UnappliedField {
  object: Resource;
  name: string;
  field: LocatedValue;
}

export interface CopiedPath {
  reference: ObjectReference;
  path: string;
  unapplied?: UnappliedField;
}

interface Copy {
  generator: Resource;
  field: LocatedValue;
  alias: string | undefined;
  /** The part of `from` before its first wildcard, and the rest. */
  directory: string;
  glob: string;
  /** Starts with `@artifact/`, and ends with a slash. */
  destination: string;
}

function listCopies(artifactName: string, finder: ObjectFinder): Copy[] {
  for (const generator of finder.listObjects('ArtifactGenerator')) {
    const artifact = selectItems(generator, 'spec', 'artifacts').find(
      ({ value }) => getString(value, 'name') === artifactName,
    );
    if (!artifact) continue;
    return selectItems(artifact, 'copy').map((field) => {
      const [, alias, directory = '', glob = ''] =
        /^@([^/]+)\/([^*]*)(.*)$/.exec(getString(field.value, 'from') ?? '') ?? [];
      const destination = posix.join(getString(field.value, 'to') ?? '', glob ? '' : posix.basename(directory), '/');
      return { generator, field, alias, directory, glob, destination };
    });
  }
  return [];
}

/** Helm takes the top directory of an archive for the chart. */
export function findChartDirectory(artifactName: string, finder: ObjectFinder): string {
  return listCopies(artifactName, finder)[0]?.destination.split('/')[1] || '.';
}

/** Returns the field of `copy` by which it does more than copy a whole directory. */
function findFilter({ field, glob }: Copy): string | undefined {
  const { exclude, strategy = 'Overwrite' } = asObject(field.value);
  if (asList(exclude).length > 0) return 'exclude';
  if (strategy !== 'Overwrite') return 'strategy';
  return /^(\*\*)?$/.test(glob) ? undefined : 'from';
}

export function findCopiedPath(artifactName: string, path: string, finder: ObjectFinder): CopiedPath | undefined {
  const artifactPath = posix.join('@artifact', path, '/');
  const copies = listCopies(artifactName, finder);
  const copy = copies.findLast(({ destination }) => artifactPath.startsWith(destination));
  const source = asList(getField(copy?.generator.value, 'spec.sources')).find(
    (entry) => getString(entry, 'alias') === copy?.alias,
  );
  if (!copy || !source) return undefined;
  const overlay = copies.find((other) => other !== copy && other.destination.startsWith(artifactPath));
  const key = overlay ? 'to' : findFilter(copy);
  const { generator, field } = overlay ?? copy;
  return {
    reference: parseReference(source, generator.value),
    path: posix.join(copy.directory, artifactPath.slice(copy.destination.length)),
    unapplied: key ? { object: generator, name: `artifacts.copy.${key}`, field: selectField(field, key) } : undefined,
  };
}
