/** Why a part of a root was not rendered. Callers branch on `code`, never on the text of a message. */

import { UNCHECKED_CODES, type UncheckedCode } from '../core/finding.ts';
import { formatForReport } from '../core/manifest/validate-resource.ts';
import { type Problem, SchemacatError, toProblem } from '../core/problem.ts';
import { type Location, locateField } from '../core/resource/locate.ts';
import type { LocatedValue } from '../core/resource/origin.ts';

/** An `UncheckedCode` is reported in `unchecked`, and any other code in `problems`. */
export type RenderErrorCode =
  | UncheckedCode
  /** A file, a path or a setting of the repository is wrong, or a download failed. */
  | 'invalid'
  | 'limit'
  /** It needs a plugin, which is never run. */
  | 'unsupported'
  | 'missing-program'
  /** `helm template` failed, which may depend on the APIs of the cluster. */
  | 'chart-failed';

interface RenderErrorDetails {
  /** The field that a person would edit. */
  field?: LocatedValue;
  remedy?: string;
}

export class RenderError extends SchemacatError {
  readonly renderCode: RenderErrorCode;
  readonly details: RenderErrorDetails;

  constructor(code: RenderErrorCode, message: string, details: RenderErrorDetails = {}) {
    super(code === 'limit' ? code : 'invalid', message);
    this.renderCode = code;
    this.details = details;
  }
}

/** A `RenderError` as plain data, with its location resolved. */
export interface RenderFailure {
  code: RenderErrorCode;
  message: string;
  remedy?: string;
  location: Location;
  /** The deployer resource whose expansion failed, such as `HelmRelease/web`. */
  resource?: string;
}

/** Converts `error`, which is located at `field` unless it has a location of its own. Rethrows an `AbortError`. */
export function toRenderFailure(error: unknown, field: LocatedValue): RenderFailure {
  if (error instanceof RenderError) {
    const { renderCode: code, message, details } = error;
    return { code, message, remedy: details.remedy, location: locateField(details.field ?? field) };
  }
  const problem = toProblem(error);
  const code = problem.code === 'limit' ? 'limit' : 'invalid';
  if (error instanceof SchemacatError && error.location)
    return { code, message: error.reason, location: { column: 1, ...error.location } };
  return { code, message: problem.message, location: locateField(field) };
}

export function createFailure(
  code: RenderErrorCode,
  message: string,
  field: LocatedValue,
  remedy?: string,
): RenderFailure {
  return { code, message, remedy, location: locateField(field) };
}

export function maskFailure(failure: RenderFailure, secrets: readonly string[] | undefined): RenderFailure {
  return { ...failure, message: formatForReport(failure.message, secrets) };
}

export const isUnchecked = (failure: RenderFailure): failure is RenderFailure & { code: UncheckedCode } =>
  UNCHECKED_CODES.includes(failure.code as UncheckedCode);

export function describeFailure({ message, remedy, location }: RenderFailure): string {
  return message + (location.via ? ` (in ${location.via})` : '') + (remedy ? `; ${remedy}` : '');
}

export function toRenderProblem(failure: RenderFailure): Problem {
  const { code, location, resource } = failure;
  if (code === 'missing-program') return { code: 'not-rendered', message: describeFailure(failure) };
  const { file, line } = location;
  const message = `${file}:${line}: ${describeFailure(failure)}${resource ? ` (${resource})` : ''}`;
  return { code: code === 'limit' ? code : 'not-rendered', message, file, line };
}
