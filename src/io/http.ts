import type { IncomingHttpHeaders } from 'node:http';
import { SchemacatError } from '../core/problem.ts';
import { createRedactor, redactUrl } from './redact.ts';
import type { RequestOptions } from './request.ts';
import { UnreachableError } from './unreachable.ts';

export interface HttpOptions extends RequestOptions {
  /** Status codes to return instead of throwing, in addition to 200 and 203. */
  acceptedStatuses?: number[];
}

export interface HttpResponse {
  status: number;
  headers: IncomingHttpHeaders;
  bytes: Uint8Array;
  /** The final URL, after redirects. */
  url: string;
}

/** A response whose status code is neither accepted nor transient. */
export class HttpStatusError extends SchemacatError {
  readonly status: number;

  constructor(status: number, message: string) {
    super('source', message);
    this.status = status;
  }
}

/** Sends a GET request to `url`, with redirects, timeouts, the environment's proxy, and retries of transient errors. */
export async function downloadUrl(url: string, options: HttpOptions = {}): Promise<HttpResponse> {
  const redact = createRedactor([url], [options.headers?.authorization?.replace(/^\w+ /, '')]);
  const formatError = (reason: string): string => `${redactUrl(url)}: ${redact(reason)}`;
  if (!URL.canParse(url)) throw new SchemacatError('source', formatError('not a valid URL'));
  // got is slow to load, and a run that is served from the cache does not need it.
  const { sendRequest, getRetryAfterMs, isConnectionError, isTransientStatus, RequestError } = await import(
    './request.ts'
  );
  const response = await sendRequest(url, options).catch((error: unknown) => {
    if (!(error instanceof RequestError)) throw error;
    const message = formatError(`the download failed: ${error.message || error.code}`);
    throw isConnectionError(error)
      ? new UnreachableError(message, { isTimeout: error.code === 'ETIMEDOUT' })
      : new SchemacatError('source', message);
  });
  const { statusCode: status, headers, body } = response;
  // A proxy may respond with 203. Other 2xx statuses, such as an unrequested 206, do not carry the complete file.
  if ([200, 203, ...(options.acceptedStatuses ?? [])].includes(status))
    return { status, headers, bytes: body, url: response.url };
  const retryAfterMs = getRetryAfterMs(response);
  const detail =
    retryAfterMs === undefined ? '' : `: rate limit exceeded, retry in ${Math.ceil(retryAfterMs / 1000)} s`;
  const message = formatError(`the server returned HTTP ${status}${detail}`);
  const isTransient = isTransientStatus(status) || retryAfterMs !== undefined;
  throw isTransient ? new UnreachableError(message) : new HttpStatusError(status, message);
}
