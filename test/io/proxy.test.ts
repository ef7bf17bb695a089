import dns from 'node:dns';
import { once } from 'node:events';
import { afterEach, expect, test, vi } from 'vitest';
import { downloadUrl } from '../../src/io/http.ts';
import { startTestServer } from '../support/server.ts';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

/** Replaces all proxy variables with `variables`. */
function mockProxyEnv(variables) {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

const startTextServer = (text) => startTestServer((_, response) => response.end(text));
const downloadText = async (url) => new TextDecoder().decode((await downloadUrl(url)).bytes);

test.for([
  ['HTTP_PROXY', 'http://'],
  ['http_proxy', 'http://'],
  ['ALL_PROXY', 'http://'],
  ['HTTP_PROXY', ''],
])('%s with the scheme "%s" receives plain HTTP as a GET request, not CONNECT', async ([name, scheme]) => {
  const [origin, proxy] = [await startTextServer('direct'), await startTextServer('proxied')];
  mockProxyEnv({ [name]: proxy.url.replace('http://', scheme) });
  expect(await downloadText(`${origin.url}/a`)).toBe('proxied');
  expect([proxy.requests[0].url, origin.requests]).toEqual([`${origin.url}/a`, []]);
});

test('HTTPS_PROXY receives CONNECT with its credentials, which the error omits, and only a 5xx is retried', async () => {
  const [origin, proxy] = [await startTextServer('direct'), await startTextServer('proxied')];
  const tunnels = [];
  proxy.server.on('connect', ({ url, headers }, socket) => {
    tunnels.push([url, headers['proxy-authorization']]);
    socket.end(`HTTP/1.1 ${tunnels.length === 1 ? '502 Bad Gateway' : '403 Forbidden'}\r\n\r\n`);
  });
  mockProxyEnv({ HTTPS_PROXY: proxy.url.replace('//', '//me:hunter2@') });
  const { host } = new URL(origin.url);
  const { message } = await downloadUrl(`https://${host}/a`).catch((error) => error);
  expect(tunnels).toEqual(Array(2).fill([host, `Basic ${btoa('me:hunter2')}`]));
  expect(message).toContain('403 Forbidden');
  expect(message).not.toContain('hunter2');
  expect(await downloadText(origin.url)).toBe('direct');
});

test.for(['rejected', 'pending'])('the connection to the proxy is closed after a %s CONNECT', async (state) => {
  const proxy = await startTextServer('proxied');
  mockProxyEnv({ HTTPS_PROXY: proxy.url });
  const controller = new AbortController();
  const download = downloadUrl(proxy.url.replace('http:', 'https:'), { signal: controller.signal });
  const [, socket] = await once(proxy.server, 'connect');
  const ended = once(socket.resume(), 'end');
  if (state === 'rejected') socket.write('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
  else controller.abort();
  await expect(download).rejects.toThrow(/407|aborted/);
  await ended;
  socket.destroy();
});

test.for([
  ['corp.test', 'corp.test', 'direct'],
  ['corp.test', 'a.b.corp.test', 'direct'],
  ['corp.test', 'notcorp.test', 'proxied'],
  ['other.test, .corp.test', 'a.corp.test', 'direct'],
  ['other.test corp.test', 'corp.test', 'direct'],
  ['127.0.0.1', '127.0.0.1', 'direct'],
  ['*', 'corp.test', 'direct'],
])('with NO_PROXY=%s, a request to %s is %s', async ([noProxy, hostname, expected]) => {
  const [origin, proxy] = [await startTextServer('direct'), await startTextServer('proxied')];
  const { lookup } = dns;
  vi.spyOn(dns, 'lookup').mockImplementation((_, ...args) => lookup('127.0.0.1', ...args));
  mockProxyEnv({ HTTP_PROXY: proxy.url, NO_PROXY: noProxy });
  expect(await downloadText(origin.url.replace('127.0.0.1', hostname))).toBe(expected);
});

test("NO_PROXY applies to each redirect, and the proxy's credentials do not reach the origin", async () => {
  const origin = await startTextServer('direct');
  const proxy = await startTestServer((_, response) => response.writeHead(302, { location: origin.url }).end());
  mockProxyEnv({ HTTP_PROXY: proxy.url.replace('//', '//me:hunter2@'), NO_PROXY: new URL(origin.url).host });
  expect(await downloadText(`${proxy.url}/a`)).toBe('direct');
  expect([proxy, origin].map(({ requests }) => requests.map(({ headers }) => headers['proxy-authorization']))).toEqual([
    [`Basic ${btoa('me:hunter2')}`],
    [undefined],
  ]);
});

test('an invalid proxy URL is an error, not a direct connection', async () => {
  const origin = await startTextServer('direct');
  mockProxyEnv({ HTTP_PROXY: 'http://127.0.0.1:port' });
  await expect(downloadUrl(origin.url)).rejects.toThrow('HTTP_PROXY, HTTPS_PROXY or ALL_PROXY is not a valid URL');
});
