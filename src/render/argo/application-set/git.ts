/** The git generator, on the working tree or, with a fetcher, on a download. */

import { posix, resolve } from 'node:path';
import { awaitAllSettled } from '../../../core/collections.ts';
import { asObject, getField, getString, isObject, type JsonObject } from '../../../core/json.ts';
import { type LocatedValue, selectField, selectFileStart, selectItems } from '../../../core/resource/origin.ts';
import { hasPlaceholder } from '../../../core/resource/placeholders.ts';
import { redactUrl } from '../../../io/redact.ts';
import { FETCH_REMEDY } from '../../context.ts';
import type { ConfinedPath } from '../../directory.ts';
import { isRootFileName } from '../../discovery/classify.ts';
import { createFailure } from '../../errors.ts';
import { checkGeneratedCount, createUnknownValue, GenerationError } from '../../generation.ts';
import { findLocalPath, resolveRepositoryPath } from '../../repository-path.ts';
import type { Generator, GeneratorContext } from './context.ts';
import { getPatternBase, matchPattern, type PatternSyntax } from './git-paths.ts';
import { createParameterSet, flattenValues, normalizeName, type ParameterSet } from './parameters.ts';
import { addValues } from './values.ts';

const getPattern = ({ value }: LocatedValue): string => getString(value, 'path') ?? '';

/** Returns the root of the generator's repository, or undefined if that cannot be read. */
async function openRepository(
  settings: LocatedValue,
  entries: LocatedValue[],
  { applicationSet, expansion }: GeneratorContext,
): Promise<ConfinedPath | undefined> {
  const url = getString(settings.value, 'repoURL');
  const source = { url, ref: getString(settings.value, 'revision'), field: selectField(settings, 'repoURL') };
  for (const base of ['.', ...entries.map(getPattern).map(getPatternBase)]) {
    const path = /^(\/|\.\.)/.test(base)
      ? undefined
      : findLocalPath({ ...source, path: base }, applicationSet, expansion);
    const root = path && expansion.repository.findPath(path, posix.relative(resolve('/', base), '/'));
    if (root) return { directory: expansion.repository, path: root };
  }
  if (!expansion.fetcher || [url, source.ref].some(hasPlaceholder)) return undefined;
  return resolveRepositoryPath({ ...source, path: '.' }, applicationSet, expansion);
}

function createPathValues(
  path: string,
  filename: string | undefined,
  settings: LocatedValue,
  isNested: boolean,
): JsonObject {
  const prefix = getString(settings.value, 'pathParamPrefix');
  const basename = posix.basename(path);
  const names = {
    basename,
    basenameNormalized: normalizeName(basename),
    ...(filename && { filename, filenameNormalized: normalizeName(filename) }),
  };
  const segments = path.split('/');
  if (isNested) {
    const values = { path: { path, ...names, segments } };
    return prefix ? { [prefix]: values } : values;
  }
  const key = prefix ? `${prefix}.path` : 'path';
  const segmentEntries = segments.map((segment, index) => [`${key}[${index}]`, segment]);
  return { [key]: path, ...flattenValues({ [key]: names }), ...Object.fromEntries(segmentEntries) };
}

/** A file has one mapping of parameters, or a list of them. */
function readParameterFile(
  root: ConfinedPath,
  entry: string,
  settings: LocatedValue,
  context: GeneratorContext,
): ParameterSet[] {
  const { directory } = root;
  const { renderer, result } = context;
  const filePath = directory.requirePath(root.path, entry, settings);
  const [document = { ...selectFileStart(directory.readFile(filePath)), value: {} }] =
    directory.readDocuments(filePath);
  // A manifest, a kustomization or a chart is checked in its own right too.
  const hasOtherRole = getField(document.value, 'apiVersion') !== undefined || isRootFileName(filePath);
  (hasOtherRole ? result.dependencies : result.inputFiles).push(filePath);
  const pathValues = createPathValues(posix.dirname(entry), posix.basename(entry), settings, renderer.usesGoTemplate);
  return (Array.isArray(document.value) ? selectItems(document) : [document]).map((source) => {
    if (!isObject(source.value))
      throw new GenerationError('a file of a git generator must have a mapping, or a list of mappings', source);
    const values = renderer.usesGoTemplate ? source.value : flattenValues(source.value);
    return createParameterSet({ ...values, ...pathValues }, `the file ${entry}`, { sources: [source] });
  });
}

function listMatches(
  root: ConfinedPath,
  entries: LocatedValue[],
  syntax: PatternSyntax,
  context: GeneratorContext,
): string[] {
  const [included, excluded] = [new Set<string>(), new Set<string>()];
  for (const entry of entries) {
    const isExclusion = asObject(entry.value).exclude === true;
    const matches = matchPattern(root, getPattern(entry), syntax);
    for (const match of matches) (isExclusion ? excluded : included).add(match);
    if (isExclusion) continue;
    const field = selectField(entry, 'path');
    context.patterns.getOrInsert(getPatternKey(field), { field, hasMatch: false }).hasMatch ||= matches.length > 0;
  }
  return [...included.difference(excluded)].sort();
}

/** Equal for the copies of one field that a matrix renders. */
function getPatternKey({ origin, originPath }: LocatedValue): string {
  return origin.type === 'edited' ? `${getPatternKey(origin.base)}/${originPath}` : String(originPath);
}

function getFileSyntax({ expansion }: GeneratorContext): PatternSyntax {
  const settings = expansion.findObject({ kind: 'ConfigMap', name: 'argocd-cmd-params-cm', namespace: undefined });
  const isEnabled = asObject(settings?.value.data)['applicationsetcontroller.enable.new.git.file.globbing'] === 'true';
  return isEnabled ? 'file-globs' : 'files';
}

function createSample(settings: LocatedValue, isOfFiles: boolean, { renderer }: GeneratorContext): ParameterSet {
  const filename = isOfFiles ? createUnknownValue('filename') : undefined;
  const values = createPathValues(createUnknownValue('path'), filename, settings, renderer.usesGoTemplate);
  // The number of segments is unknown too.
  const openPaths = isOfFiles || !renderer.usesGoTemplate ? [[]] : [];
  return createParameterSet(values, 'any path', { openPaths, isSample: true });
}

export const generateFromGit: Generator = async (settings, context) => {
  const directories = selectItems(settings, 'directories');
  const isOfFiles = directories.length === 0;
  const entries = isOfFiles ? selectItems(settings, 'files') : directories;
  if (entries.length === 0) throw new GenerationError('a git generator needs directories or files', settings);
  const hasUnknownPattern = entries.map(getPattern).some(hasPlaceholder);
  const root = hasUnknownPattern ? undefined : await openRepository(settings, entries, context);
  if (!root) {
    const url = getString(settings.value, 'repoURL') ?? '';
    const isUnknown = hasUnknownPattern || hasPlaceholder(url);
    const message = isUnknown
      ? 'the repository or a path of the git generator is known only at deployment'
      : `the git generator reads ${redactUrl(url)}, which is not this repository`;
    const remedy = isUnknown ? 'provide the parameters or variables that it depends on' : FETCH_REMEDY;
    context.result.failures.push(createFailure(isUnknown ? 'generator' : 'remote-source', message, settings, remedy));
    return [await addValues(createSample(settings, isOfFiles, context), settings, context)];
  }
  const matches = listMatches(root, entries, isOfFiles ? getFileSyntax(context) : 'directories', context);
  checkGeneratedCount(matches.length, settings);
  const sets = matches.flatMap((entry) =>
    isOfFiles
      ? readParameterFile(root, entry, settings, context)
      : createParameterSet(
          createPathValues(entry, undefined, settings, context.renderer.usesGoTemplate),
          `the directory ${entry}`,
        ),
  );
  checkGeneratedCount(sets.length, settings);
  return awaitAllSettled(sets.map((parameters) => addValues(parameters, settings, context)));
};
