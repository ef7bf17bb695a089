import { SchemacatError } from '../core/problem.ts';

/**
 * A server gave no answer about the requested resource: the connection failed or timed out, or the status is 5xx, 408
 * or a rate limit. Only this error lets the cache substitute the server's last answer.
 */
export class UnreachableError extends SchemacatError {
  readonly isTimeout: boolean;

  constructor(message: string, { isTimeout = false }: { isTimeout?: boolean } = {}) {
    super('source', message);
    this.isTimeout = isTimeout;
  }
}

export const MAX_RETRIES = 3;

/** Returns the delay after failed attempt number `attemptCount`, which starts at 1. */
export const getBackoffMs = (attemptCount: number): number => 250 * 2 ** (attemptCount - 1);
