import { existsSync } from 'node:fs';
import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import validRange from 'semver/ranges/valid.js';
import { isGroupName } from '../core/definition/definition.ts';
import { formatKeywordError } from '../core/error-messages.ts';
import { asList, asObject, isObject, type Json, type JsonObject } from '../core/json.ts';
import { formatPath, type Path } from '../core/path.ts';
import { parsePointer } from '../core/pointer.ts';
import { SchemacatError, toProblem } from '../core/problem.ts';
import { suggestClosestName } from '../core/suggest.ts';
import { escapeControlCharacters } from '../core/text.ts';
import { type Document, readDocuments } from '../core/yaml/documents.ts';
import { Positions } from '../core/yaml/positions.ts';
import { readInput } from '../load/input.ts';
import { getSourceSchema } from './list-schema.ts';
import { readPublicList } from './public-list.ts';
import { SOURCE_TYPES, type Source, type SourceType } from './source.ts';
import { mergePublicEntry } from './use.ts';

export interface SourceList {
  sources: Source[];
  /** Write schemas without indentation, and the non-strict ones without descriptions. */
  compact: boolean;
}

type ConfigError = [path: Path, message: string];

/** Keys whose values are always strings, although YAML parses `1.10` and `0123456` as numbers and `no` as a boolean. */
const STRING_KEYS = [
  'name',
  'version',
  'ref',
  'tags',
  'chart',
  'cluster',
  'kubeVersion',
  'path',
  'gitops',
  'catalog',
  'use',
];
/** Keys that accept a string as shorthand for a one-element list. */
const LIST_KEYS = ['paths', 'assets', 'groups', 'kinds'];
const TOP_LEVEL_KEYS = ['sources', 'compact'];

function normalizeEntry(entry: JsonObject, path: Path, positions: Positions): JsonObject {
  const source = Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== null));
  const restoreText = (value: Json, ...keys: Path): Json =>
    ['number', 'boolean'].includes(typeof value) ? (positions.getScalarSource([...path, ...keys]) ?? value) : value;
  for (const key of STRING_KEYS) if (source[key] !== undefined) source[key] = restoreText(source[key], key);
  for (const key of LIST_KEYS) if (typeof source[key] === 'string') source[key] = [source[key]];
  if (Array.isArray(source.history)) {
    source.history = source.history.map((version, index) => restoreText(version, 'history', index));
  }
  if (Array.isArray(source.overrides)) {
    source.overrides = source.overrides.map((override, index) =>
      isObject(override) ? normalizeEntry(override, [...path, 'overrides', index], positions) : override,
    );
  }
  return source;
}

function toConfigError(
  { instancePath, keyword, params, parentSchema, data }: ErrorObject,
  type: SourceType,
): ConfigError {
  const path = parsePointer(instancePath).map((segment) => (/^\d+$/.test(segment) ? Number(segment) : segment));
  if (keyword === 'additionalProperties') {
    const key = String(params.additionalProperty);
    const knownKeys = Object.keys(parentSchema?.properties);
    const hint =
      suggestClosestName(key, knownKeys) ||
      `; the keys ${path.length ? 'here' : `of a ${type} source`} are ${knownKeys.join(', ')}`;
    return [[...path, key], `unknown key${hint}`];
  }
  if (keyword === 'required') return [path, `\`${params.missingProperty}\` is missing`];
  return [path, formatKeywordError(keyword, asObject(parentSchema), data as Json)];
}

function* checkEntryConstraints(source: JsonObject): Generator<ConfigError> {
  const { ref, tags, version, group, helm, chart } = source;
  if (ref && (tags || version)) yield [['ref'], '`ref` cannot be combined with `tags` or `version`'];
  if (ref && source.releases) yield [['releases'], '`releases` cannot be combined with `ref`'];
  const ranges: [Path, Json | undefined][] = [
    [['version'], version],
    ...asList(source.history).map((range, index): [Path, Json] => [['history', index], range]),
    ...asList(source.overrides).map((override, index): [Path, Json | undefined] => [
      ['overrides', index, 'version'],
      asObject(override).version,
    ]),
  ];
  for (const [path, range] of ranges) {
    if (typeof range === 'string' && validRange(range, { loose: true }) === null)
      yield [path, 'must be a version or a semver range such as ^3'];
  }
  if (typeof group === 'string' && !isGroupName(group)) yield [['group'], 'must be a lower-case DNS subdomain'];
  if (/^http/.test(String(helm)) && !chart) yield [[], '`chart` is missing: it is required for a Helm repository'];
}

function validateSourceList(document: Document, positions: Positions): { sources: Source[]; errors: ConfigError[] } {
  const list = asObject(document.value);
  const errors = positions.findDuplicateKeys().map(({ path }): ConfigError => [path, 'duplicate key']);
  for (const key of Object.keys(list)) {
    // `x-` keys are reserved for defining YAML anchors.
    if (!TOP_LEVEL_KEYS.includes(key) && !key.startsWith('x-'))
      errors.push([[key], `unknown key${suggestClosestName(key, TOP_LEVEL_KEYS)}`]);
  }
  if (typeof (list.compact ?? false) !== 'boolean') errors.push([['compact'], 'must be true or false']);
  if (!Array.isArray(list.sources) || list.sources.length === 0) {
    return { sources: [], errors: [...errors, [['sources'], 'must be a list of at least one source']] };
  }
  const ajv = new Ajv({
    allErrors: true,
    verbose: true,
    keywords: ['patternErrorMessage'],
    meta: false,
    validateSchema: false,
  });
  const validators: Partial<Record<SourceType, ValidateFunction>> = {};
  const names = new Set<Json | undefined>();
  let publicEntries: Map<string, Source> | undefined;
  const sources = list.sources.flatMap((entry, index) => {
    const reportError = ([path, message]: ConfigError): void =>
      void errors.push([['sources', index, ...path], message]);
    let source = isObject(entry) ? normalizeEntry(entry, ['sources', index], positions) : {};
    if (source.use !== undefined) {
      publicEntries ??= new Map(readPublicList().map((publicEntry) => [publicEntry.name, publicEntry]));
      const name = typeof source.use === 'string' ? source.use : JSON.stringify(source.use);
      if (!publicEntries.has(name)) {
        reportError([
          ['use'],
          `the public list has no source named ${name}${suggestClosestName(name, [...publicEntries.keys()])}`,
        ]);
        return [];
      }
      source = mergePublicEntry(asObject(publicEntries.get(name)), source, Object.keys(asObject(entry)));
    }
    const [type, second] = SOURCE_TYPES.filter((key) => key in source);
    if (!type || second) {
      const hint =
        type && second && [type, second].includes('path') ? '; to choose files within a source, use `paths`' : '';
      reportError([[], `needs exactly one of use, ${SOURCE_TYPES.join(', ')}${hint}`]);
      return [];
    }
    validators[type] ??= ajv.compile(getSourceSchema(type));
    validators[type](source);
    for (const error of validators[type].errors ?? []) reportError(toConfigError(error, type));
    for (const error of checkEntryConstraints(source)) reportError(error);
    if (source.name && names.has(source.name)) reportError([['name'], `another source is named ${source.name}`]);
    names.add(source.name);
    return source as unknown as Source;
  });
  return { sources, errors };
}

function readSingleDocument(file: string): Document {
  if (!existsSync(file)) throw new SchemacatError('usage', `${file}: no such file; specify the source list with -c`);
  try {
    const { text } = readInput({ name: file, content: { path: file } });
    const [document = { text, line: 1, value: null, hasDuplicateKeys: false }, second] = readDocuments(text, file);
    if (second) throw new SchemacatError('usage', `${file}:${second.line}: the source list must be one document`);
    return document;
  } catch (cause) {
    throw new SchemacatError('usage', toProblem(cause).message, { cause });
  }
}

/** Reads and validates a source list. Throws one `usage` error with a line for each violation. */
export function readSourceList(file: string): SourceList {
  const document = readSingleDocument(file);
  const positions = new Positions(document);
  const { sources, errors } = validateSourceList(document, positions);
  if (errors.length === 0) return { sources, compact: asObject(document.value).compact === true };
  const lines = errors.map(([path, message]) => {
    const { line, column } = positions.getPosition(path);
    return `${file}:${line}:${column}: ${formatPath(path)}: ${message}`;
  });
  throw new SchemacatError('usage', lines.map(escapeControlCharacters).join('\n'));
}
