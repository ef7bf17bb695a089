/** The parameters that a generator gives for one Application. */

import { iterateFields, type Json, type JsonObject } from '../../../core/json.ts';
import { type Path, startsWithPath } from '../../../core/path.ts';
import type { LocatedValue } from '../../../core/resource/origin.ts';

export interface ParameterSet {
  /** Nested under `goTemplate`. Otherwise flat, with keys such as `path.basename`. */
  values: JsonObject;
  /** Says which set it is, such as `the directory apps/web`. */
  labels: string[];
  /** The list elements and the configuration files that `values` are from, in descending order of precedence. */
  sources: LocatedValue[];
  /** Any key below one of these paths may exist, with a value that is known only at deployment. */
  openPaths: Path[];
  /** It stands for the sets that a service would give, of which there may be any number. */
  isSample?: boolean;
  /** It is a sample with an override of a merge, which may match nothing. */
  isSpeculative?: boolean;
  /** A later generator adds to it, so a tag that it has no value for is no fault. */
  isIncomplete?: boolean;
}

export const createParameterSet = (
  values: JsonObject,
  label: string,
  fields?: Partial<ParameterSet>,
): ParameterSet => ({
  values,
  labels: [label],
  sources: [],
  openPaths: [],
  ...fields,
});

/** Such as ` for the directory apps/web and the cluster east`. */
export const describeParameters = ({ labels }: ParameterSet): string => ` for ${labels.join(' and ')}`;

/** Returns a set with `values`, which were computed from `first` and from `second`, whose precedence is lower. */
export const combineParameters = (values: JsonObject, first: ParameterSet, second: ParameterSet): ParameterSet => ({
  values,
  labels: [...new Set([...first.labels, ...second.labels])],
  sources: [...first.sources, ...second.sources],
  openPaths: [...first.openPaths, ...second.openPaths],
  isSample: first.isSample || second.isSample,
  isSpeculative: first.isSpeculative || second.isSpeculative,
});

export const isOpenPath = ({ openPaths }: ParameterSet, path: Path): boolean =>
  openPaths.some((openPath) => startsWithPath(path, openPath));

/** Formats a scalar as Go's `%v` does, where every number is a float64. */
function formatScalar(value: Json): string {
  const usesExponent = typeof value === 'number' && value !== 0 && !(Math.abs(value) >= 1e-4 && Math.abs(value) < 1e6);
  return usesExponent ? value.toExponential().replace(/(?<=e[+-])\d$/, '0$&') : String(value ?? '<nil>');
}

/** Returns each scalar of `values` as a string, under its dotted path. */
export function flattenValues(values: JsonObject): Record<string, string> {
  const scalars = iterateFields(values).filter(([, value]) => typeof value !== 'object' || value === null);
  return Object.fromEntries(scalars.map(([path, value]) => [path.join('.'), formatScalar(value)]));
}

/** Argo CD's `normalize`. */
export const normalizeName = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^-a-z\d.]/gu, '-')
    .slice(0, 253)
    .replace(/^[-.]+|[-.]+$/g, '');
