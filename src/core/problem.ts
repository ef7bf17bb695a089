/** The reasons for which an input cannot be read, fetched, converted or written. docs/codes.md lists them. */
export type ProblemCode =
  /** The arguments or the source list are invalid. */
  | 'usage'
  /** A file or directory could not be read or written. */
  | 'io'
  /** A file is not YAML or JSON as kubectl reads it. */
  | 'syntax'
  /** An input exceeds one of `LIMITS`. */
  | 'limit'
  /** A CRD, an OpenAPI document or a patch cannot be used. */
  | 'invalid'
  /** Two inputs define one kind differently. */
  | 'conflict'
  /** An input contains no definition or manifest. */
  | 'empty'
  /** A server or a program that a source needs failed. */
  | 'source'
  /** A catalog is corrupt, unreachable, or in a state that forbids the change. */
  | 'catalog'
  /** A root of a repository could not be rendered in full. */
  | 'not-rendered'
  /** A bug in schemacat. */
  | 'internal';

/** An error as plain data, which can be sent between threads and returned beside partial results. */
export interface Problem {
  code: ProblemCode;
  /** Names the file and the line too, if there is one. */
  message: string;
  file?: string;
  line?: number;
  /** The roots that it was found in, if it was found by rendering. */
  roots?: string[];
  /** The releases that have it, if several were checked and not all do. */
  kubernetes?: string[];
}

export interface ErrorLocation {
  file: string;
  line: number;
}

/** An error that the user can fix. The message names the file, the location and the remedy. */
export class SchemacatError extends Error implements Problem {
  override readonly name = 'SchemacatError';
  readonly code: ProblemCode;
  readonly location: ErrorLocation | undefined;
  /** The message without `location`. */
  readonly reason: string;

  constructor(
    code: ProblemCode,
    reason: string,
    { location, ...options }: ErrorOptions & { location?: ErrorLocation } = {},
  ) {
    super(location ? `${location.file}:${location.line}: ${reason}` : reason, options);
    this.code = code;
    this.location = location;
    this.reason = reason;
  }
}

/**
 * Converts `error` to a `Problem`, so that other inputs can still be processed. An `AbortError` is rethrown, to cancel
 * the whole job. An abort reason can be any value, so a caller that has a signal must also check the signal.
 */
export function toProblem(error: unknown, location?: string): Problem {
  const prefix = location === undefined ? '' : `${location}: `;
  if (error instanceof SchemacatError) return { code: error.code, message: prefix + error.message, ...error.location };
  if (error instanceof Error && error.name === 'AbortError') throw error;
  if (error instanceof Error && 'syscall' in error) return { code: 'io', message: prefix + error.message };
  return { code: 'internal', message: `${prefix}a bug in schemacat, please report it with this input: ${error}` };
}

/** Resolves to `undefined` if `promise` rejects with an expected error. Bugs and cancellations are rethrown. */
export async function ignoreExpectedError<T>(promise: Promise<T>): Promise<T | undefined> {
  return promise.catch((error: unknown) => {
    if (toProblem(error).code === 'internal') throw error;
    return undefined;
  });
}
