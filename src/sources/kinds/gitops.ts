/** The `gitops` source: the CRDs that the roots under a directory install, at their versions and with their values. */

import { relative, resolve } from 'node:path';
import { isDefiningObject } from '../../core/definition/objects.ts';
import { getString } from '../../core/json.ts';
import { SchemacatError } from '../../core/problem.ts';
import { DownloadCache } from '../../fetch/cache.ts';
import { createFetcher } from '../../fetch/fetcher.ts';
import { isInside, tryRealPath } from '../../io/files.ts';
import { collectInputs } from '../../load/arguments.ts';
import { findRepositoryRoot } from '../../load/repository-root.ts';
import { classifyInputs } from '../../render/discovery/classify.ts';
import { isUnchecked, type RenderFailure, toRenderProblem } from '../../render/errors.ts';
import { renderInputs } from '../../render/inputs.ts';
import { serializeAsInput } from '../selection-inputs.ts';
import type { CrawlContext, FetchResult, GitOpsSource, Resolution } from '../source.ts';

/** A chart whose source or submodule is absent may have CRDs, which must not be retired for that. */
const isSourceFailure = (failure: RenderFailure): boolean =>
  !isUnchecked(failure) || failure.code === 'missing-source' || failure.code === 'submodule';

async function readInstalledCrds(
  { gitops, kubeVersion }: GitOpsSource,
  { baseDirectory, outputDirectory, signal }: CrawlContext,
): Promise<FetchResult> {
  const directory = tryRealPath(resolve(baseDirectory, gitops));
  if (!directory) throw new SchemacatError('source', `${gitops}: no such directory, relative to the source list`);
  const repositoryRoot = findRepositoryRoot(directory, baseDirectory);
  const isExcluded = (path: string): boolean => isInside(outputDirectory, path);
  const isLinkConfined = (_: string, target: string): boolean => isInside(repositoryRoot, target);
  const { inputs, problems } = await collectInputs([directory], { signal, isExcluded, isLinkConfined });
  const { defining, indexed } = classifyInputs(inputs);
  using cache = new DownloadCache({ signal });
  const formatPath = (path: string): string => relative(repositoryRoot, path) || '.';
  const options = { fetcher: createFetcher(cache), kubeVersion, signal, repositoryRoot, formatPath, isExcluded };
  const { roots, affectedUnits, roles, failures } = await renderInputs(inputs, indexed, options);

  const installedCrds = roots.flatMap(({ name, units }) =>
    units
      .flatMap((unit) => (affectedUnits.has(unit) ? unit.resources : []))
      .filter(({ value }) => isDefiningObject(value))
      .map((crd) => serializeAsInput(`${name}: ${getString(crd.value, 'metadata.name')}`, [crd])),
  );
  // A CRD that no root includes is assumed to be applied as it is.
  const standaloneCrds = inputs
    .filter((input) => defining.has(input) && (roles.get(input)?.type ?? 'standalone') === 'standalone')
    .map((input) => ({ ...input, name: formatPath(input.name) }));
  const allFailures = [...failures, ...[...affectedUnits].flatMap((unit) => unit.failures)];
  return {
    inputs: [...installedCrds, ...standaloneCrds],
    problems: [...problems, ...allFailures.filter(isSourceFailure).map(toRenderProblem)],
  };
}

/** Only rendering shows which versions its charts and remote bases resolve to, so it is read on every build. */
export const resolveGitOps = async (source: GitOpsSource, context: CrawlContext): Promise<Resolution> => ({
  fetch: () => readInstalledCrds(source, context),
});
