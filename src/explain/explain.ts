/** Looks up a kind and one of its fields in the schemas that `validate` would use. */

import { type Definition, describeKind, type GroupVersionKind } from '../core/definition/definition.ts';
import {
  type ExplainedField,
  type ExplainedRule,
  explainField,
  explainParentRules,
  type FieldSummary,
  findField,
  summarizeDescendants,
} from '../core/explain/explanation.ts';
import { createRootField, getChildFields, splitFieldPath } from '../core/explain/fields.ts';
import type { JsonObject } from '../core/json.ts';
import { type Problem, SchemacatError } from '../core/problem.ts';
import { getVersionWarnings } from '../core/server/warnings.ts';
import { SchemaRegistry } from '../schemas/registry.ts';
import { removeUrlsIfOffline } from '../validate/offline.ts';
import { type InputOptions, parseReleases } from '../validate/options.ts';
import { findKind } from './find-kind.ts';

export interface ExplainOptions
  extends Pick<
    InputOptions,
    'catalogs' | 'crds' | 'group' | 'kubernetes' | 'tokenEnv' | 'fetch' | 'offline' | 'onProgress' | 'signal'
  > {
  /** Such as `autoscaling/v1`. The default is the kind's version of the highest priority. */
  apiVersion?: string;
  /** List the names and types of all descendants, instead of the details of the children. */
  recursive?: boolean;
  /** Add `example` to the result. Throws a `limit` error if none is found. */
  example?: boolean;
}

export interface Explanation extends GroupVersionKind, ExplainedField {
  scope?: Definition['scope'];
  /** Without list indexes and map keys. It is empty for the kind itself. */
  path: string;
  /** The rules of the enclosing object that name this field. */
  parentRules: ExplainedRule[];
  /** With `recursive`, each is only a `FieldSummary`. */
  fields: (ExplainedField | FieldSummary)[];
  /** A minimal manifest of the kind that passes `validate`. */
  example?: JsonObject;
  notes: string[];
  problems: Problem[];
}

async function requireExample(definition: Definition): Promise<JsonObject> {
  const example = (await import('../core/explain/example/example.ts')).createExample(definition);
  if (example) return example;
  throw new SchemacatError(
    'limit',
    `found no valid example of ${describeKind(definition)}; its rules need values that cannot be generated`,
  );
}

/** `query` is `KIND[.GROUP][.FIELD...]`. Throws a `usage` error if it names no field, or kinds of several groups. */
export async function explain(query: string, explainOptions: ExplainOptions = {}): Promise<Explanation> {
  const [name, ...segments] = splitFieldPath(query.trim());
  if (name === undefined) throw new SchemacatError('usage', 'name a kind, as in deployment.spec.replicas');
  const { apiVersion, recursive, fetch, offline, signal, onProgress } = explainOptions;
  const { options, problems } = removeUrlsIfOffline([], explainOptions);
  const [kubernetes] = parseReleases(explainOptions.kubernetes);
  const notes: string[] = [];
  const onNote = (note: string): number => notes.push(note);
  using cache =
    fetch || offline
      ? new (await import('../fetch/cache.ts')).DownloadCache({
          offline,
          allowsStale: true,
          signal,
          onProgress,
          onNote,
        })
      : undefined;
  const registry = await SchemaRegistry.open({ ...options, kubernetes }, cache);

  const selection = await findKind(registry, { name, segments, apiVersion }, problems);
  const lookup = await registry.createStore(undefined).find(selection.kind);
  if (!('checker' in lookup)) throw new SchemacatError('catalog', lookup.message);
  const { definition } = lookup.checker;
  if (!definition)
    throw new SchemacatError('catalog', `${lookup.origin} has no definition; run \`schemacat build\` on its catalog`);

  const { group, version, kind, scope } = definition;
  const { field, parent, notes: fieldNotes } = findField(createRootField(definition), selection.fieldSegments, kind);
  if (explainOptions.example && field.path)
    throw new SchemacatError('usage', `--example prints a whole manifest; name only the kind, without ${field.path}`);
  const summary = registry.summarize();
  if (selection.kind.retired) notes.push(`${describeKind(definition)} is retired: its source no longer provides it`);
  notes.push(...getVersionWarnings(definition).map(({ message }) => message));
  return {
    group,
    version,
    kind,
    scope,
    path: field.path,
    ...explainField(field),
    parentRules: parent ? explainParentRules(parent, field.name) : [],
    fields: recursive ? summarizeDescendants(field) : getChildFields(field).map(explainField),
    example: explainOptions.example ? await requireExample(definition) : undefined,
    notes: [...selection.notes, ...fieldNotes, ...notes, ...summary.notes],
    problems: [...problems, ...summary.problems],
  };
}
