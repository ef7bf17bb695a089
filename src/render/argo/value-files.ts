/** Resolves the files of `helm.valueFiles` and `helm.fileParameters`. */

import { posix } from 'node:path';
import { compareStrings, getField, getString } from '../../core/json.ts';
import { type LocatedValue, selectItems } from '../../core/resource/origin.ts';
import { hasPlaceholder } from '../../core/resource/placeholders.ts';
import { walkFiles } from '../../io/files.ts';
import { createGlobMatcher, scanGlob } from '../../io/glob.ts';
import { redactUrl } from '../../io/redact.ts';
import { type ConfinedPath, isDirectory } from '../directory.ts';
import { RenderError, type RenderFailure, toRenderFailure } from '../errors.ts';
import { readValuesFile, type ValuesLayer } from '../helm/values.ts';
import { resolveRepositoryPath } from '../repository-path.ts';
import { getRepositoryPath, listSources, type SourceContext } from './source.ts';

export interface ChartContext extends SourceContext {
  /** Returns the directory of the chart, which it downloads if necessary. */
  openChart(): Promise<ConfinedPath>;
}

/** Returns the path that an entry names, and a function that resolves that path or a leading part of it. */
function parseEntry(
  field: LocatedValue,
  { application, substitute, expansion, openChart }: ChartContext,
): { entry: string; resolveEntry(entry: string): Promise<ConfinedPath> } {
  const text = String(field.value);
  const [, sourceName, pathInSource = ''] = /^\$([^/]+)\/+(.*)/s.exec(text) ?? [];
  const source = listSources(application).find(({ value }) => sourceName && getString(value, 'ref') === sourceName);
  const entry = substitute(source ? pathInSource : text);
  if (entry.includes('://')) {
    const message = `the remote values file ${redactUrl(entry)} is not applied`;
    throw new RenderError('missing-values', message, { remedy: 'move the values into the repository' });
  }
  if (hasPlaceholder(entry))
    throw new RenderError('missing-values', `the name of the values file ${entry} is known only at deployment`, {
      remedy: 'provide the parameters or variables that it depends on',
    });
  const resolveEntry = async (part: string): Promise<ConfinedPath> => {
    if (source) return resolveRepositoryPath(getRepositoryPath(source, field, part), application, expansion);
    const { directory, path } = await openChart();
    const base = entry.startsWith('/') ? directory.root : path;
    return { directory, path: directory.requirePath(base, part.replace(/^\/+/, ''), field) };
  };
  return { entry, resolveEntry };
}

/** A path is relative to the chart, to the root with `/`, or to another source with `$name/`. */
export function resolveChartFile(field: LocatedValue, context: ChartContext): Promise<ConfinedPath> {
  const { entry, resolveEntry } = parseEntry(field, context);
  return resolveEntry(entry);
}

const isGlob = ({ value }: LocatedValue): boolean => /[*?[]/.test(String(value));

/** The files of a directory come before those of its subdirectories. */
const getSortKey = (path: string): string => `${posix.dirname(`/${path}`).replaceAll('/', '\x01')}\x00${path}`;

async function expandGlob(field: LocatedValue, context: ChartContext): Promise<ConfinedPath[]> {
  const { entry, resolveEntry } = parseEntry(field, context);
  const glob = posix.normalize(entry);
  const { base } = scanGlob(glob);
  const { directory, path } = await resolveEntry(base || '.');
  const isMatch = createGlobMatcher(glob.slice(base.length).replace(/^\/+/, ''));
  const shouldFollowLink = (link: string): boolean => directory.findPath(path, link) !== undefined;
  const matches = (isDirectory(path) ? walkFiles(path, { shouldFollowLink }) : []).filter(isMatch);
  if (matches.length === 0) throw new RenderError('invalid', `no file matches ${entry}`, { field });
  return matches
    .sort((left, right) => compareStrings(getSortKey(left), getSortKey(right)))
    .map((match) => ({ directory, path: directory.requirePath(path, match, field) }));
}

/** Each file is applied once: at its first entry, where an entry that names it takes precedence over a glob. */
export async function readValueFiles(
  context: ChartContext,
): Promise<{ layers: ValuesLayer[]; failures: RenderFailure[] }> {
  const ignoresMissing = getField(context.source.value, 'helm.ignoreMissingValueFiles') === true;
  const failures: RenderFailure[] = [];
  const files: (ConfinedPath & { field: LocatedValue })[] = [];
  for (const field of selectItems(context.source, 'helm', 'valueFiles')) {
    try {
      const paths = isGlob(field) ? await expandGlob(field, context) : [await resolveChartFile(field, context)];
      for (const path of paths) files.push({ ...path, field });
    } catch (error) {
      const isMissing = error instanceof RenderError && error.renderCode === 'invalid';
      if (!(isMissing && ignoresMissing)) failures.push(toRenderFailure(error, field));
    }
  }
  const entriesByPath = Map.groupBy(files, ({ path }) => path);
  const layers = files.flatMap((file) => {
    const entries = entriesByPath.get(file.path) ?? [];
    if (file !== (entries.find(({ field }) => !isGlob(field)) ?? entries[0])) return [];
    try {
      return readValuesFile(file, '.', file.field);
    } catch (error) {
      failures.push(toRenderFailure(error, file.field));
      return [];
    }
  });
  return { layers, failures };
}
