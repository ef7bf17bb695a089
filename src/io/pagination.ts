import type { Json } from '../core/json.ts';
import { SchemacatError } from '../core/problem.ts';
import { downloadUrl, type HttpOptions, type HttpResponse } from './http.ts';
import { redactUrl } from './redact.ts';

const MAX_PAGES = 200;

export function parseJsonResponse({ bytes, url }: Pick<HttpResponse, 'bytes' | 'url'>): Json {
  try {
    return JSON.parse(Buffer.from(bytes).toString()) as Json;
  } catch {
    throw new SchemacatError('source', `${redactUrl(url)}: the response is not valid JSON`);
  }
}

/** Follows `Link: rel="next"` headers from `url`. Rejects a link to another origin, which would receive the token. */
export async function downloadPages(url: string, options: HttpOptions): Promise<Json[]> {
  const pages: Json[] = [];
  for (let pageUrl = url; pages.length < MAX_PAGES;) {
    // GitHub responds with 422 past its pagination limit.
    const response = await downloadUrl(pageUrl, { ...options, acceptedStatuses: pages.length > 0 ? [422] : [] });
    if (response.status === 422) return pages;
    pages.push(parseJsonResponse(response));
    const link = /<([^>]*)>\s*;\s*rel="?next\b/.exec(String(response.headers.link))?.[1];
    if (link === undefined) return pages;
    const target = URL.parse(link, response.url);
    if (target?.origin !== new URL(url).origin) {
      throw new SchemacatError('source', `${redactUrl(url)}: the link to the next page points to another origin`);
    }
    pageUrl = target.href;
  }
  throw new SchemacatError('limit', `${redactUrl(url)}: the listing exceeds the limit of ${MAX_PAGES} pages`);
}
