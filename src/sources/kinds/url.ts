import { computeSha256 } from '../../io/hash.ts';
import { downloadUrl } from '../../io/http.ts';
import { createBearerHeader } from '../../io/token.ts';
import { convertResponseToInput, downloadInput } from '../../load/download.ts';
import type { CrawlContext, Resolution, UrlSource } from '../source.ts';

export async function resolveUrl(
  { url, tokenEnv }: UrlSource,
  { signal, previous }: CrawlContext,
): Promise<Resolution> {
  const headers = tokenEnv ? createBearerHeader(tokenEnv) : {};
  const condition = previous?.revision && previous.etag ? { 'if-none-match': previous.etag } : undefined;
  const response = await downloadUrl(url, {
    headers: { ...headers, ...condition },
    signal,
    acceptedStatuses: condition && [304],
  });
  if (response.status === 304) {
    const fetch: Resolution['fetch'] = async () => ({ inputs: [await downloadInput(url, { headers, signal })] });
    return { revision: previous?.revision, etag: previous?.etag, fetch };
  }
  const input = convertResponseToInput(url, response, { headers });
  const revision = computeSha256(response.bytes);
  // Load-balanced servers can return different ETags for the same content. Keep the old one, so the index is unchanged.
  const etag = revision === previous?.revision ? previous.etag : response.headers.etag;
  return { revision, etag, fetch: async () => ({ inputs: [input] }) };
}
