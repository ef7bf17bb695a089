/**
 * Removes credentials from messages, the index and commits. They are matched by value, because a subprocess or a
 * server may echo one without the rest of its URL, truncated at a slash, or percent-encoded.
 */
import { SchemacatError, toProblem } from '../core/problem.ts';

/** A dotted host name, `localhost` or an IPv6 literal, with an optional port, at the end of a URL's authority. */
const HOST_PATTERN = /^(?:[\w-]+(?:\.[\w-]+)+\.?|localhost|\[[\da-f:.]+\])(?::\d+)?(?:[/?#]|$)/i;

interface UrlParts {
  scheme: string;
  /** `user` or `user:password`. */
  userInfo: string;
  location: string;
  query: string;
}

/**
 * Splits `url` leniently. Passwords often contain an unescaped `/`, `#` or `@`, which the `URL` class would parse as
 * a port and a path. A string that is not a URL, such as a local path, is returned whole as `location`.
 */
function splitUrl(url: string): UrlParts {
  const [scheme] = /^[a-z][a-z\d+.-]*:\/\/(?!\/)/i.exec(url) ?? [];
  if (!scheme) return { scheme: '', userInfo: '', location: url, query: '' };
  const rest = url.slice(scheme.length);
  const hostCandidates = [0, ...Array.from(rest.matchAll(/@/g), ({ index }) => index + 1)];
  const hostStart = hostCandidates.find((start) => HOST_PATTERN.test(rest.slice(start))) ?? hostCandidates.at(-1) ?? 0;
  const [location = '', ...query] = rest.slice(hostStart).split('?');
  return { scheme, userInfo: rest.slice(0, Math.max(hostStart - 1, 0)), location, query: query.join('?') };
}

/** Returns `url` without its user, password and query, any of which may be a credential. */
export function redactUrl(url: string): string {
  const { scheme, location } = splitUrl(url);
  return scheme + location;
}

/** Returns `url` without its user and password. The query is kept, since it can select the content. */
export function removeUserInfo(url: string): string {
  const { scheme, location, query } = splitUrl(url);
  return scheme + location + (query && `?${query}`);
}

/** Shorter values are not masked on their own, since they would also match ordinary words in a message. */
const MIN_SECRET_LENGTH = { password: 4, other: 6 };

const decodePercentEscapes = (text: string): string =>
  new URLSearchParams(`_=${text.replace(/[&+]/g, encodeURIComponent)}`).get('_') ?? text;

/** Returns a regular expression for `secret` in which each character may be percent-encoded or backslash-escaped. */
function buildSecretPattern(secret: string): string {
  const buildCharacterPattern = (character: string): string => {
    const encoded = Buffer.from(character).toHex().replace(/../g, '%(?:25)?$&');
    const literal = /[\s+]/.test(character) ? '\\s+|\\+|%20' : `\\\\?${RegExp.escape(character)}`;
    return `(?:${literal}|${encoded})`;
  };
  return Array.from(decodePercentEscapes(secret).replace(/\s+/g, ' '), buildCharacterPattern).join('');
}

/** Matches URLs that the caller does not know, such as a redirect target or the result of git's `insteadOf`. */
const URL_PATTERN = /\b[a-z][a-z\d+.-]{0,20}:\/\/[^\s"'`<>]+/gi;

export type Redactor = (text: string) => string;

/** Returns a function that removes `tokens`, and the credentials in `urls` and in proxy variables, from a string. */
export function createRedactor(urls: readonly string[], tokens: readonly (string | undefined)[] = []): Redactor {
  const proxies = Object.entries(process.env).flatMap(([name, value]) =>
    /^(https?|all)_proxy$/i.test(name) ? (value ?? []) : [],
  );
  const removedParts: string[] = [];
  const maskedSecrets = tokens.flatMap((token) => token?.trim() || []);
  for (const { userInfo, query } of [...urls, ...proxies].map(splitUrl)) {
    const [user = '', password = ''] = userInfo.split(/:(.*)/s);
    const values = query.split('&').map((pair) => pair.slice(pair.indexOf('=') + 1));
    if (password) removedParts.push(`${userInfo}@`);
    if (query) removedParts.push(`?${query}`);
    maskedSecrets.push(
      ...[password, ...password.split(/[/@?#:]/)].filter(({ length }) => length >= MIN_SECRET_LENGTH.password),
      ...[user, ...values].filter(({ length }) => length >= MIN_SECRET_LENGTH.other),
      ...(userInfo
        ? [Buffer.from(`${decodePercentEscapes(user)}:${decodePercentEscapes(password)}`).toString('base64')]
        : []),
    );
  }
  const replaceSecrets = (text: string, secrets: string[], replacement: string): string =>
    secrets
      .toSorted((a, b) => b.length - a.length)
      .reduce((rest, secret) => rest.replace(new RegExp(buildSecretPattern(secret), 'giu'), replacement), text);
  return (text) =>
    replaceSecrets(replaceSecrets(text, removedParts, ''), maskedSecrets, '***').replace(URL_PATTERN, redactUrl);
}

/** Awaits `promise` and applies `redact` to the message of its error. */
export async function redactErrors<T>(redact: Redactor, promise: Promise<T>, signal?: AbortSignal): Promise<T> {
  return promise.catch((error: unknown) => {
    signal?.throwIfAborted();
    const { code, message } = toProblem(error);
    throw error instanceof SchemacatError && redact(message) === message
      ? error
      : new SchemacatError(code, redact(message));
  });
}
