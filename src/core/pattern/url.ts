/** URLs as Go's `net/url` parses them. `URL` repairs, lower-cases and resolves input that Go rejects or preserves. */

export interface GoUrl {
  scheme: string;
  /** Includes the port, and the brackets of an IPv6 address. */
  host: string;
  path: string;
  query: string;
}

const INVALID_ESCAPE = /%(?![\da-f]{2})/i;
const USER = /^[\w\-.:~!$&'()*+,;=%@]*$/;
const HOST = /^(?:\[[^\]]*\]|(?!\[)(?:[\w\-.~!$&'()*+,;=:[\]<>"\u0080-\uffff]|%25|%[89a-f][\da-f])*?)(?::\d*)?$/i;

/**
 * `ParseRequestURI`: an absolute URL or an absolute path, in which `#` is an ordinary character. Returns `undefined`
 * if Go rejects `text`. `hostWithoutScheme` reads `//host/path` as `Parse` does.
 */
export function parseRequestUri(text: string, hostWithoutScheme = false): GoUrl | undefined {
  if (text === '*') return { scheme: '', host: '', path: text, query: '' };
  const [, scheme = '', rest = '', query = ''] = /^(?:([a-z][a-z\d+.-]*):)?([^?]*)(?:\?(.*))?$/is.exec(text) ?? [];
  if (/[^ -~\u0080-\uffff]/.test(text)) return undefined;
  const url = { scheme: scheme.toLowerCase(), host: '', path: '', query };
  // An opaque URL such as `mailto:a`, which Go does not check further.
  if (!rest.startsWith('/')) return scheme ? url : undefined;
  const [, user = '', host = '', path = rest] =
    ((scheme || (hostWithoutScheme && !rest.startsWith('///'))) && /^\/\/(?:([^/]*)@)?([^/]*)(.*)$/s.exec(rest)) || [];
  const hasValidPort = !/:[^\]]*$/.test(host) || /:\d*$/.test(host);
  return USER.test(user) && HOST.test(host) && hasValidPort && !INVALID_ESCAPE.test(user + path)
    ? { ...url, host, path }
    : undefined;
}
