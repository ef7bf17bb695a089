/** Resolves a path in a Flux source to a path in a repository. */

import { posix } from 'node:path';
import { getString, type JsonObject } from '../../core/json.ts';
import { type LocatedValue, selectItems } from '../../core/resource/origin.ts';
import { describeObject, markPartial, type Resource } from '../../core/resource/resource.ts';
import { createFailure, type RenderFailure } from '../errors.ts';
import { type ObjectFinder, type ObjectReference, parseReference, type RepositoryPath } from '../expander.ts';
import type { RenderResult } from '../result.ts';
import { type CopiedPath, findCopiedPath, type UnappliedField } from './artifact-generator.ts';

/** The source that `flux bootstrap` and the Flux Operator create for the repository that they deploy. */
const BOOTSTRAP_SOURCE = 'flux-system';

function getGitRequest(source: JsonObject | undefined): Pick<RepositoryPath, 'url' | 'ref' | 'version'> {
  const getSetting = (key: string): string | undefined => getString(source, `spec.${key}`);
  const exactRef = getSetting('ref.commit') ?? getSetting('ref.name');
  const version = exactRef ? undefined : getSetting('ref.semver');
  const ref = exactRef ?? (version ? undefined : (getSetting('ref.tag') ?? getSetting('ref.branch')));
  return { url: getSetting('url'), version, ref };
}

const getIncludePath = ({ value }: LocatedValue): string =>
  posix.join('/', getString(value, 'toPath') ?? getString(value, 'repository.name') ?? '', '/');

/** A GitRepository's `include` copies a directory of another one into its artifact. This maps `path` back. */
function findIncludedPath(source: Resource | undefined, path: string): CopiedPath | undefined {
  const absolutePath = posix.join('/', path, '/');
  const include =
    source &&
    selectItems(source, 'spec', 'include').findLast((field) => absolutePath.startsWith(getIncludePath(field)));
  if (!include) return undefined;
  const name = getString(include.value, 'repository.name');
  return {
    reference: parseReference({ kind: 'GitRepository', name }, source.value),
    path: posix.join(getString(include.value, 'fromPath') ?? '.', absolutePath.slice(getIncludePath(include).length)),
  };
}

export interface SourcePath extends RepositoryPath {
  /** The GitRepository, OCIRepository or Bucket that has the path, if it was found. */
  source: Resource | undefined;
  unapplied?: UnappliedField;
}

/**
 * Returns the path that `field` gives in the source `reference`. A Bucket or an OCIRepository is often this repository,
 * pushed there, so its path is looked for here. It has no `url`, since it cannot be fetched.
 */
export function getSourcePath(reference: ObjectReference, field: LocatedValue, finder: ObjectFinder): SourcePath {
  const writtenPath = String(field.value || '.');
  const copiedPath =
    reference.kind === 'ExternalArtifact'
      ? findCopiedPath(reference.name, writtenPath, finder)
      : findIncludedPath(finder.findObject(reference), writtenPath);
  const { reference: sourceReference, path, unapplied }: CopiedPath = copiedPath ?? { reference, path: writtenPath };
  const sourcePath = { path, field, source: finder.findObject(sourceReference), unapplied };
  if (sourceReference.kind !== 'GitRepository') return sourcePath;
  const isOwnRepository = sourceReference.name === BOOTSTRAP_SOURCE;
  return {
    ...getGitRequest(sourcePath.source?.value),
    ...sourcePath,
    isOwnRepository,
    secrets: sourcePath.source?.secrets,
  };
}

const isRenderError = ({ code }: RenderFailure): boolean => code === 'invalid' || code === 'chart-failed';

/**
 * Rendering does not assemble an artifact from several copies. If `result`, the rendering of `sourcePath`, may need
 * files that a copy adds, this makes it partial and its errors unchecked.
 */
export function markMissingCopies(result: RenderResult, sourcePath: SourcePath): RenderResult {
  const { source, path } = sourcePath;
  const hasFailed = result.failures.some(isRenderError);
  const include = (source ? selectItems(source, 'spec', 'include') : []).find(
    (field) => hasFailed || getIncludePath(field).startsWith(posix.join('/', path, '/')),
  );
  const unapplied = sourcePath.unapplied ?? (source && include && { object: source, name: 'include', field: include });
  if (!unapplied) return result;
  const message = `spec.${unapplied.name} of ${describeObject(unapplied.object.value)} is not applied`;
  const failures = result.failures.map(
    (failure): RenderFailure =>
      isRenderError(failure)
        ? { ...failure, code: 'unsupported-field', message: `${message}: ${failure.message}` }
        : failure,
  );
  const remedy = 'validate a directory that has the assembled files';
  return {
    ...result,
    resources: result.resources.map((resource) => markPartial(resource, [{ scope: 'values', message }])),
    failures: hasFailed
      ? failures
      : [...failures, createFailure('unsupported-field', message, unapplied.field, remedy)],
  };
}
