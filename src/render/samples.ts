/** Adjusts the expansion of a sample, which stands for the deployer resources of a generator with unknown parameters. */

import { describeObject } from '../core/resource/resource.ts';
import type { ConfinedDirectory } from './directory.ts';
import type { RenderFailure } from './errors.ts';
import { joinClusterNames, type RenderUnit } from './result.ts';

/** Returns `unit` as it is, unless its deployer is a sample of its parent. */
export function adjustSampleUnit(unit: RenderUnit, { formatPath }: ConfinedDirectory): RenderUnit {
  const { deployer, parent, inputFiles, dependencies, failures } = unit;
  const index = parent?.samples?.findIndex((sample) => sample.deployer === deployer) ?? -1;
  const sample = parent?.samples?.[index];
  if (!sample) return unit;
  // Samples are alternatives, so each has a cluster of its own.
  const destination = joinClusterNames(
    parent?.destination,
    `sample ${index + 1} of ${describeObject(parent?.deployer?.value ?? {})}`,
  );
  if (!sample.isSpeculative) return { ...unit, destination };
  // A fault in a file that it read is certain. One in its own settings, such as a missing path, is not.
  const readFiles = new Set([...inputFiles, ...dependencies].map(formatPath));
  const markUncertain = (failure: RenderFailure): RenderFailure => {
    if (!['invalid', 'chart-failed'].includes(failure.code) || readFiles.has(failure.location.file)) return failure;
    const message = `${failure.message}; that is a fault only if its override in the merge generator matches`;
    return { ...failure, code: 'generator', message, remedy: 'pass the cluster Secrets as --existing' };
  };
  return { ...unit, destination, failures: failures.map(markUncertain) };
}
