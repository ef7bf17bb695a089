import { mkdtempDisposableSync } from 'node:fs';
import { join } from 'node:path';
import type { StagedSchema } from '../convert/job.ts';
import type { Stager } from '../convert/stager.ts';
import { toCanonicalJson } from '../core/json.ts';
import { type Problem, SchemacatError, toProblem } from '../core/problem.ts';
import { computeSha256 } from '../io/hash.ts';
import { removeUserInfo } from '../io/redact.ts';
import { applyOverrides } from '../sources/overrides.ts';
import { createSourceRedactor, getSourceLocation, resolveSource } from '../sources/resolve.ts';
import {
  type CrawlContext,
  type FetchResult,
  getSourceType,
  type Source,
  type SourceRevision,
  type StoredDefinition,
} from '../sources/source.ts';
import { resolveCatalog } from './catalog-source.ts';
import type { Failure, SourceEntry } from './index-file.ts';

export type CrawledSchema = StagedSchema & Partial<Pick<StoredDefinition, 'provenance'>>;

/** The result of crawling one source. */
export interface Crawl {
  source: Source;
  /** An `unchanged` source was not converted. A `failed` source may still have produced some schemas. */
  status: 'updated' | 'unchanged' | 'failed';
  resolved: SourceRevision;
  /** Every version that upstream lists. Unset if no listing was received. */
  versions?: readonly string[];
  releasedOn?: string;
  /** The groups that upstream has and `groups` excludes. */
  excludedGroups?: string[];
  schemas: CrawledSchema[];
  problems: Problem[];
  notes: string[];
}

export interface CrawlOptions extends Pick<CrawlContext, 'baseDirectory' | 'outputDirectory' | 'promiseCache'> {
  workspace: string;
  stager: Stager;
  timeoutSeconds: number;
  signal?: AbortSignal;
}

/** Returns the fields of the index entry that depend only on the source list. */
export function createSourceEntry(source: Source): SourceEntry {
  const { name, license, releases, history, ...settings } = source;
  // The hash is published, and a password could be brute-forced from it. The query stays, as it can select the content.
  const redactedSettings = JSON.stringify(JSON.parse(toCanonicalJson(settings)), (_, value) =>
    typeof value === 'string' ? removeUserInfo(value) : value,
  );
  return {
    name,
    type: getSourceType(source),
    location: getSourceLocation(source),
    license,
    settings: computeSha256(redactedSettings),
  };
}

async function fetchSource(
  source: Source,
  context: CrawlContext,
): Promise<{ resolved: SourceRevision; fetched?: FetchResult }> {
  const { previous } = context;
  const { fetch, ...resolved } = await ('catalog' in source
    ? resolveCatalog(source, context)
    : resolveSource(source, context));
  const isUnchanged =
    resolved.revision !== undefined &&
    resolved.revision === previous?.revision &&
    resolved.version === previous.version;
  return { resolved, fetched: isUnchanged ? undefined : await fetch() };
}

async function stageDefinitions(
  definitions: StoredDefinition[],
  stager: Stager,
): Promise<Pick<Crawl, 'schemas' | 'problems'>> {
  const results = await stager.stageStoredDefinitions(definitions.map(({ path }) => path));
  return {
    schemas: definitions.flatMap(
      ({ file, provenance }, index) =>
        results[index]?.schemas.map((schema) => ({ ...schema, origin: { file, line: 1 }, provenance })) ?? [],
    ),
    problems: results.flatMap(({ problems }) => problems),
  };
}

/** Resolves, fetches and converts `source`. It is skipped if its revision equals that of `history.previous`. */
export async function crawlSource(
  source: Source,
  history: Pick<CrawlContext, 'previous' | 'lastVersion' | 'previousFiles'>,
  options: CrawlOptions,
): Promise<Crawl> {
  const { baseDirectory, outputDirectory, promiseCache, workspace, stager, timeoutSeconds } = options;
  using temporaryDirectory = mkdtempDisposableSync(join(workspace, 'source-'));
  const timeout = new AbortController();
  const timeoutError = new SchemacatError('source', `timed out after ${timeoutSeconds} s; increase --timeout`);
  const timer = setTimeout(() => timeout.abort(timeoutError), timeoutSeconds * 1000);
  const signal = AbortSignal.any([timeout.signal, ...(options.signal ? [options.signal] : [])]);
  const redact = createSourceRedactor(source);
  // Problems are published in the index, so they must contain no credential and no machine-specific path.
  const sanitizeProblem = ({ code, message }: Problem): Problem => ({
    code,
    message: redact(message)
      .replaceAll(temporaryDirectory.path, '.')
      .replaceAll(workspace, '.')
      .replaceAll(`${baseDirectory}/`, ''),
  });
  const crawl: Crawl = { source, status: 'failed', resolved: {}, schemas: [], problems: [], notes: [] };
  const onVersions = (names: readonly string[]): void => void Object.assign(crawl, { versions: names });
  try {
    const outcome = await fetchSource(source, {
      ...history,
      baseDirectory,
      outputDirectory,
      promiseCache,
      temporaryDirectory: temporaryDirectory.path,
      sharedDirectory: workspace,
      signal,
      onVersions,
    }).catch((error: unknown) => {
      options.signal?.throwIfAborted();
      crawl.problems.push(sanitizeProblem(toProblem(timeout.signal.aborted ? timeoutError : error)));
    });
    if (!outcome) return crawl;
    const { resolved, fetched } = outcome;
    if (!fetched) return { ...crawl, status: 'unchanged', resolved };

    const { group, groups, kinds, patches } = applyOverrides(source, resolved.version);
    const { notes, patched, otherGroups, spansFiles, ...staged } = await stager.stageInputs(fetched.inputs, {
      group,
      groups,
      kinds,
      patches,
    });
    const copied = await stageDefinitions(fetched.definitions ?? [], stager);
    const schemas = [...staged.schemas, ...copied.schemas];
    const problems = [...(fetched.problems ?? []), ...staged.problems, ...copied.problems];
    for (const { crd } of problems.length > 0 ? [] : (patches ?? [])) {
      if (!patched.includes(crd))
        problems.push({ code: 'invalid', message: `the patch no longer applies: there is no CRD named ${crd}` });
    }
    if (schemas.length + problems.length === 0) problems.push({ code: 'empty', message: describeEmptySource(source) });
    // Of all revisions, only a commit id covers the files that a document's external `$ref`s point to.
    if (spansFiles && !resolved.commit) resolved.revision = undefined;
    return {
      ...crawl,
      status: problems.length > 0 ? 'failed' : 'updated',
      resolved,
      releasedOn: fetched.releasedOn,
      excludedGroups: otherGroups,
      schemas,
      notes: notes.map(redact),
      problems: problems.map(sanitizeProblem),
    };
  } finally {
    clearTimeout(timer);
    // Cancels any request or subprocess of a failed source that is still running.
    timeout.abort(timeoutError);
  }
}

/** Returns the index record of a failed crawl, or undefined if `problems` is empty. */
export function createFailure(problems: Problem[], previous: Failure | undefined): Failure | undefined {
  if (problems.length === 0) return undefined;
  const messages = problems.map(({ message }) => message);
  return {
    since: previous?.since ?? Temporal.Now.instant().toString({ smallestUnit: 'second' }),
    message: messages.slice(0, 3).join('; ') + (messages.length > 3 ? `; and ${messages.length - 3} more` : ''),
  };
}

function describeEmptySource(source: Source): string {
  if (source.groups || source.kinds) return 'found no CRD or OpenAPI kind that matches `groups` and `kinds`';
  return `found no CRD or OpenAPI kind${'helm' in source ? '; the chart may render its CRDs only with certain `values`' : ''}`;
}
