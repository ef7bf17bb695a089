/** Configures got: timeouts, redirects, the proxy and retries. */

import got, { type RequestError, type Response, type RetryObject, TimeoutError } from 'got';
import { createFileSizeError, LIMITS } from '../core/limits.ts';
import { VERSION } from './package.ts';
import { createProxyAgents } from './proxy.ts';
import { redactUrl } from './redact.ts';
import { getBackoffMs, MAX_RETRIES } from './unreachable.ts';

export { RequestError } from 'got';

export interface RequestOptions {
  /** `authorization` is removed on a redirect to another origin. */
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** Reject a redirect to another origin. */
  sameOrigin?: boolean;
}

/** A response that requests a longer delay fails the download. */
const MAX_RETRY_AFTER_MS = 120_000;
/** The delay that GitHub's documentation prescribes for a secondary rate limit with no `Retry-After` header. */
const SECONDARY_RATE_LIMIT_MS = 60_000;
const TIMEOUTS_MS = {
  lookup: 15_000,
  connect: 15_000,
  secureConnect: 15_000,
  socket: LIMITS.idleSeconds * 1000,
  request: 600_000,
};
const TRANSIENT_ERROR_CODES =
  /^(ECONNRESET|ETIMEDOUT|EPIPE|EAI_AGAIN|ERR_READING_RESPONSE_STREAM|ERR_HTTP_CONTENT_LENGTH_MISMATCH)$/;
const CONNECTION_ERROR_CODES = /^(ECONNREFUSED|ENOTFOUND|E(NET|HOST)(UNREACH|DOWN)|EADDRNOTAVAIL)$/;

/** Returns the delay that a response requests with `Retry-After`, or with GitHub's rate limit headers or message. */
export function getRetryAfterMs(response: NonNullable<RequestError['response']>): number | undefined {
  const { statusCode, headers, rawBody } = response;
  if (![403, 429, 503].includes(statusCode)) return undefined;
  const retryAfter = headers['retry-after'];
  if (retryAfter) {
    const delayMs = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
    return Math.max(delayMs || 0, 0);
  }
  if (headers['x-ratelimit-remaining'] === '0')
    return Math.max(Number(headers['x-ratelimit-reset']) * 1000 - Date.now() || 0, 0) + 1000;
  return new TextDecoder().decode(rawBody).includes('secondary rate limit') ? SECONDARY_RATE_LIMIT_MS : undefined;
}

export const isTransientStatus = (statusCode = 0): boolean => statusCode >= 500 || [408, 429].includes(statusCode);

/** A proxy's response to CONNECT is reported as an error, with its status on the cause. */
const isTransientError = ({ code, cause }: RequestError): boolean =>
  code === 'ERR_PROXY_TUNNEL'
    ? isTransientStatus((cause as { statusCode?: number }).statusCode)
    : TRANSIENT_ERROR_CODES.test(code);

/** False for an error that shows a wrong request or server, such as an invalid certificate or a redirect loop. */
export const isConnectionError = (error: RequestError): boolean =>
  isTransientError(error) || CONNECTION_ERROR_CODES.test(error.code);

/** Returns the milliseconds before the next attempt, or 0 to stop retrying. */
function calculateRetryDelay({ attemptCount, error }: RetryObject): number {
  // The attempts that time out take `LIMITS.idleSeconds` together: one on an open connection, or two to connect.
  if (error instanceof TimeoutError && ['socket', 'request'].includes(error.event)) return 0;
  if (attemptCount > (error.code === 'ETIMEDOUT' ? 1 : MAX_RETRIES)) return 0;
  const backoffMs = getBackoffMs(attemptCount);
  if (error.name !== 'HTTPError' || !error.response) return isTransientError(error) ? backoffMs : 0;
  const retryAfterMs = getRetryAfterMs(error.response);
  if (retryAfterMs !== undefined) return retryAfterMs > MAX_RETRY_AFTER_MS ? 0 : retryAfterMs + 1;
  return isTransientStatus(error.response.statusCode) ? backoffMs : 0;
}

export async function sendRequest(
  url: string,
  { headers, signal, sameOrigin }: RequestOptions,
): Promise<Response<Uint8Array>> {
  const { origin } = new URL(url);
  const sizeLimit = new AbortController();
  const initialHeaders = { 'user-agent': `schemacat/${VERSION}`, ...headers };
  using disposables = new DisposableStack();
  return await got(url, {
    headers: initialHeaders,
    agent: createProxyAgents(TIMEOUTS_MS.socket, disposables),
    timeout: TIMEOUTS_MS,
    // got's own rules would never retry a 403, which is how GitHub reports a rate limit.
    retry: { calculateDelay: calculateRetryDelay, enforceRetryRules: false },
    responseType: 'buffer',
    throwHttpErrors: false,
    signal: AbortSignal.any([sizeLimit.signal, ...(signal ? [signal] : [])]),
    hooks: {
      // A redirect target is often a signed URL that expires within minutes, so each retry restarts at `url`.
      beforeRetry: [({ options }): void => void Object.assign(options, { url, headers: initialHeaders })],
      beforeRedirect: [
        (options): void => {
          const targetOrigin = new URL(String(options.url)).origin;
          if (targetOrigin === origin) return;
          if (sameOrigin) throw new Error(`redirected to another origin, ${targetOrigin}`);
          delete options.headers.authorization;
        },
      ],
    },
  })
    .on('downloadProgress', ({ transferred, total = 0 }) => {
      if (Math.max(transferred, total) > LIMITS.fileBytes) sizeLimit.abort(createFileSizeError(redactUrl(url)));
    })
    .finally(() => {
      signal?.throwIfAborted();
      sizeLimit.signal.throwIfAborted();
    });
}
