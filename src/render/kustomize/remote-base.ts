/** Parses and downloads the remote entries of a kustomization. */

import { basename, dirname } from 'node:path';
import type { LocatedValue } from '../../core/resource/origin.ts';
import type { GitRequest } from '../../fetch/fetcher.ts';
import { redactUrl } from '../../io/redact.ts';
import { type RenderContext, requireFetcher } from '../context.ts';
import { ConfinedDirectory, type ConfinedPath, openDownload } from '../directory.ts';

/** Returns true if kustomize would download or clone `entry`. */
export const isRemoteEntry = (entry: string): boolean =>
  /(^|=)([a-z][a-z+]*:(\/\/|:)|[\w.-]+@[\w.-]+[:/]|github\.com[:/])/i.test(entry);

/**
 * Splits a remote base into a repository and a path in it. Returns undefined for the URL of a single file. The
 * repository ends at `//`, at `.git`, or else after an owner and a name:
 *
 *   https://example.com/a/b//config/crd?ref=v1      github.com/a/b/config/crd?ref=v1      git@example.com:a/b.git/config
 */
export function parseRemoteBase(entry: string): (GitRequest & { path: string }) | undefined {
  const [url = '', query] = entry
    .replace(/^git::/, '')
    .replace(/^(?=github\.com\/)/i, 'https://')
    .split('?');
  const parameters = new URLSearchParams(query);
  const ref = parameters.get('ref') ?? parameters.get('version') ?? undefined;
  const [, host = '', pathname = ''] = /^([a-z+]+:\/\/[^/]*\/|[^:/]+[:/])(.*)$/i.exec(url) ?? [];
  const explicitSplit = /^(.*?_git\/[^/]+|.*?(?=\/\/)|.*?\.git(?=\/|$))(.*)$/.exec(pathname);
  const isFileUrl = /^https?:/i.test(host) && /\.(ya?ml|json)$|\/releases\/.*download\//i.test(pathname);
  if (!explicitSplit && !ref && isFileUrl) return undefined;
  const [, repository = '', path = ''] = explicitSplit ?? /^([^/]*\/?[^/]*)(.*)$/.exec(pathname) ?? [];
  return { url: host + repository, ref, path: path.replace(/^\/+/, '') || '.' };
}

/** Downloads the file at `url`. Findings in it are located at `referrer`. */
export async function downloadFile(url: string, referrer: LocatedValue, context: RenderContext): Promise<ConfinedPath> {
  const file = await requireFetcher(context, 'remote-source', redactUrl(url)).fetchFile(url);
  const directory = new ConfinedDirectory(dirname(file), { formatPath: () => redactUrl(url), referrer });
  return { directory, path: directory.requirePath(directory.root, basename(file)) };
}

/** Downloads `entry`, which is a remote base or the URL of a file. */
export async function downloadEntry(
  entry: string,
  referrer: LocatedValue,
  context: RenderContext,
): Promise<ConfinedPath> {
  const base = parseRemoteBase(entry);
  if (!base) return downloadFile(entry, referrer, context);
  const checkout = await requireFetcher(context, 'remote-source', redactUrl(entry)).fetchRepository(base);
  const directory = openDownload(checkout, base.url, referrer);
  return { directory, path: directory.requirePath(directory.root, base.path) };
}
