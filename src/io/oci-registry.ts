/** Lists an OCI repository's tags. helm has no command for that, and ignores tags that start with `v`. */

import { asList, isObject } from '../core/json.ts';
import { SchemacatError } from '../core/problem.ts';
import { downloadUrl } from './http.ts';
import { downloadPages, parseJsonResponse } from './pagination.ts';
import { UnreachableError } from './unreachable.ts';

/** Returns true if the registry of `reference` is on loopback and responds without TLS, which Docker also allows. */
export async function usesPlainHttp(reference: string, signal: AbortSignal): Promise<boolean> {
  const { host, hostname } = new URL(reference);
  if (!/^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname)) return false;
  try {
    await downloadUrl(`http://${host}/v2/`, { signal, acceptedStatuses: [401, 429, 500, 502, 503, 504] });
    return true;
  } catch (error) {
    // A TLS server rejects a plain request at once, so after a timeout there is no point in trying TLS.
    if (!(error instanceof SchemacatError) || (error instanceof UnreachableError && error.isTimeout)) throw error;
    return false;
  }
}

export interface RegistryOptions {
  plainHttp: boolean;
  /** `user:password` in base64. Without it, requests are anonymous. */
  basicCredentials?: string;
  signal: AbortSignal;
}

export async function listTags(
  reference: string,
  { plainHttp, basicCredentials, signal }: RegistryOptions,
): Promise<string[]> {
  const { host, pathname } = new URL(reference);
  const apiUrl = `${plainHttp ? 'http' : 'https'}://${host === 'docker.io' ? 'registry-1.docker.io' : host}/v2`;
  const challenge = String(
    (await downloadUrl(`${apiUrl}/`, { signal, acceptedStatuses: [401] })).headers['www-authenticate'],
  );
  const getChallengeParameter = (name: string): string =>
    new RegExp(`Bearer .*?\\b${name}="([^"]*)"`, 'i').exec(challenge)?.[1] ?? '';
  const realm = URL.parse(getChallengeParameter('realm'));
  const headers: Record<string, string> = basicCredentials ? { authorization: `Basic ${basicCredentials}` } : {};
  if (realm) {
    if (basicCredentials && realm.protocol !== 'https:' && !plainHttp)
      throw new SchemacatError('source', "refusing to send credentials to the registry's token realm over plain HTTP");
    realm.searchParams.set('service', getChallengeParameter('service'));
    realm.searchParams.set('scope', `repository:${pathname.slice(1)}:pull`);
    const tokenResponse = parseJsonResponse(await downloadUrl(realm.href, { headers, signal }));
    if (isObject(tokenResponse)) headers.authorization = `Bearer ${tokenResponse.token ?? tokenResponse.access_token}`;
  }
  const pages = await downloadPages(`${apiUrl}${pathname}/tags/list?n=1000`, { headers, signal });
  // An OCI tag cannot contain `+`, so helm stores it as `_`.
  return pages
    .flatMap((page) => (isObject(page) ? asList(page.tags) : []))
    .map((tag) => String(tag).replaceAll('_', '+'));
}
