/** `.schemacat.yaml`: the options of `validate` that a repository sets for itself. `render` takes those that it shares. */

import { existsSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Command, Option } from 'commander';
import { asList, isObject, type Json } from '../core/json.ts';
import { SchemacatError, toProblem } from '../core/problem.ts';
import { suggestClosestName } from '../core/suggest.ts';
import { readDocuments } from '../core/yaml/documents.ts';
import { Positions } from '../core/yaml/positions.ts';
import { isInside, iterateAncestors, tryRealPath, walkFiles } from '../io/files.ts';
import { isUrl } from '../load/arguments.ts';
import { readInput } from '../load/input.ts';
import { CONFIG_FILE, findRepositoryRoot } from '../load/repository-root.ts';

/** A file in a repository must not start a download or direct a token. */
const FLAG_ONLY_KEYS = ['fetch', 'token-env'];
/** The keys whose values are files or directories. `base` may be a git revision instead. */
const PATH_KEYS = ['catalog', 'crd', 'existing', 'values', 'base'];

interface ConfigLocation {
  /** The directory of the file, which its paths are relative to. */
  directory: string;
  repositoryRoot: string;
}

class ConfigError extends Error {}

const getKey = ({ long = '' }: Option): string => long.slice(2);

/** Throws unless `path`, and each link below it, stays inside the repository. */
function requireConfined(path: string, key: string, { repositoryRoot }: ConfigLocation): void {
  const checkTarget = (entry: string, target: string | undefined): boolean => {
    if (target === undefined || isInside(repositoryRoot, target)) return true;
    throw new ConfigError(`${join(path, entry)} is outside the repository; pass it as --${key}`);
  };
  checkTarget('', tryRealPath(path) ?? resolve(path));
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) walkFiles(path, { shouldFollowLink: checkTarget });
}

/** Rewrites a path or a glob of the file so that it has the same meaning from the working directory. */
function resolveValue(key: string, text: string, location: ConfigLocation): string {
  if (isUrl(text)) return text;
  const path = relative('.', resolve(location.directory, text)) || '.';
  if (PATH_KEYS.includes(key)) {
    // A `base` that is not a path from the file may still be one from the working directory.
    const isRevision = key === 'base' && !existsSync(path);
    if (!isRevision || existsSync(text)) requireConfined(isRevision ? text : path, key, location);
    return isRevision ? text : path;
  }
  const escapedDirectory = location.directory.replaceAll(sep, '/').replace(/[^\w/.:-]/g, '\\$&');
  const isAnchoredGlob = key === 'exclude' && /\/./.test(text) && !isAbsolute(text);
  return isAnchoredGlob ? `${escapedDirectory}/${text.replace(/^\.\//, '')}` : text;
}

/** Sets the option `key` of `command`, unless a flag has set it. */
function applyEntry(command: Command, key: string, value: Json, positions: Positions, location: ConfigLocation): void {
  if (FLAG_ONLY_KEYS.includes(key)) throw new ConfigError(`it can only be given as --${key}`);
  const { options } = command.parent?.commands.find((sibling) => sibling.name() === 'validate') ?? command;
  const option = options.find((candidate) => [key, `no-${key}`].includes(getKey(candidate)));
  if (!option) throw new ConfigError(`unknown key${suggestClosestName(key, options.map(getKey))}`);
  const name = option.attributeName();
  const isShared = command.options.some(
    ({ flags, description }) => flags === option.flags && description === option.description,
  );
  if (value === null || !isShared || command.getOptionValueSource(name) === 'cli') return;
  if (key === 'offline' && command.opts().fetch) return;
  if (!option.required) {
    if (typeof value !== 'boolean') throw new ConfigError('must be true or false');
    command.setOptionValueWithSource(name, key.startsWith('no-') ? !value : value, 'config');
    return;
  }
  const isRepeatable = option.parseArg && !option.argChoices;
  // YAML parses 1.30 as the number 1.3.
  const texts = asList(value).map((item, index) =>
    typeof item === 'number' ? positions.getScalarSource(Array.isArray(value) ? [key, index] : [key]) : item,
  );
  if (!texts.every((text) => typeof text === 'string') || (!isRepeatable && texts.length !== 1))
    throw new ConfigError(isRepeatable ? 'must be a string or a list of strings' : 'must be a string');
  if (option.argChoices?.includes(String(value)) === false)
    throw new ConfigError(`must be one of ${option.argChoices.join(', ')}`);
  const { fetch, tokenEnv } = command.opts();
  // `--offline` reports a URL as a problem. The key does not count, since a later document could unset it.
  if (texts.some(isUrl) && !fetch && command.getOptionValueSource('offline') !== 'cli')
    throw new ConfigError(`a URL in this file is read only with --fetch; or give it as --${key}`);
  if (texts.some(isUrl) && tokenEnv && key === 'catalog')
    throw new ConfigError('--token-env needs its URL given as --catalog');
  const values = texts.map((text) => resolveValue(key, text, location));
  command.setOptionValueWithSource(name, isRepeatable ? values : values[0], 'config');
}

/** Finds the nearest file at or above the first local path of `inputs`, within its repository. */
function findConfig(inputs: string[]): ConfigLocation | undefined {
  const path = inputs.find((input) => existsSync(input) && !input.startsWith('/dev/')) ?? '.';
  const start = tryRealPath(statSync(path).isDirectory() ? path : dirname(path)) ?? resolve('.');
  const repositoryRoot = findRepositoryRoot(start);
  const directory = iterateAncestors(start).find(
    (ancestor) => isInside(repositoryRoot, ancestor) && existsSync(join(ancestor, CONFIG_FILE)),
  );
  return directory ? { directory, repositoryRoot } : undefined;
}

/** Sets the options of `command` that no flag has set. */
export function applyConfig(command: Command, inputs: string[]): void {
  const location = findConfig(inputs);
  if (!location) return;
  const name = relative('.', join(location.directory, CONFIG_FILE));
  if (!isInside(location.repositoryRoot, tryRealPath(name) ?? name))
    throw new SchemacatError('usage', `${name} is a link to a file outside the repository`);
  const errors: string[] = [];
  try {
    for (const document of readDocuments(readInput({ name, content: { path: name } }).text, name)) {
      const positions = new Positions(document);
      if (!isObject(document.value)) errors.push(`${name}: must be a mapping of options`);
      for (const [key, value = null] of isObject(document.value) ? Object.entries(document.value) : []) {
        try {
          applyEntry(command, key, value, positions, location);
        } catch (error) {
          if (!(error instanceof ConfigError)) throw error;
          errors.push(`${name}:${positions.getPosition([key]).line}: ${key}: ${error.message}`);
        }
      }
    }
  } catch (error) {
    errors.push(toProblem(error).message);
  }
  if (errors.length > 0) throw new SchemacatError('usage', errors.join('\n'));
}
