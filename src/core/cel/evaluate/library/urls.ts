/** Kubernetes' URL library. */

import type { GoUrl } from '../../../pattern/url.ts';
import { parseRequestUri } from '../../../pattern/url.ts';
import type { Library } from './library.ts';
import { LibraryValue, throwEvaluationError } from './library.ts';

class Url extends LibraryValue {
  readonly parts: GoUrl;

  constructor(text: string) {
    super();
    // The API server validates `text` as a request URI, then parses it again as a URL, which may have a fragment.
    this.parts =
      (parseRequestUri(text) && parseRequestUri(text.replace(/#.*/s, ''), true)) ??
      throwEvaluationError('invalid URL: expected an absolute URL or an absolute path');
  }

  getIdentity(): string {
    return JSON.stringify(this.parts);
  }
}

function parseQuery({ parts }: Url): Map<string, string[]> {
  // Go drops a key-value pair that contains a semicolon or an invalid percent escape.
  const pairs = parts.query.split('&').filter((pair) => !/;|%(?![\da-f]{2})/i.test(pair));
  const parameters = new URLSearchParams(`?${pairs.join('&')}`);
  return new Map(Array.from(parameters.keys(), (key) => [key, parameters.getAll(key)]));
}

export const URLS: Library = {
  types: { URL: Url },
  functions: {
    'isURL(string): bool': (text: string) => parseRequestUri(text) !== undefined,
    'url(string): URL': (text: string) => new Url(text),
    'URL.getScheme(): string': ({ parts }: Url) => parts.scheme,
    'URL.getHost(): string': ({ parts }: Url) => parts.host,
    'URL.getHostname(): string': ({ parts }: Url) => parts.host.replace(/:\d*$/, '').replace(/^\[(.*)\]$/, '$1'),
    'URL.getPort(): string': ({ parts }: Url) => /:(\d*)$/.exec(parts.host)?.[1] ?? '',
    'URL.getEscapedPath(): string': ({ parts }: Url) =>
      parts.path.replace(/[^\w\-.~!$&'()*+,;=:@[\]/%]+/g, encodeURIComponent),
    'URL.getQuery(): dyn': parseQuery,
  },
};
