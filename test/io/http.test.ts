import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { downloadUrl } from '../../src/io/http.ts';
import { downloadPages } from '../../src/io/pagination.ts';
import { startTestServer } from '../support/server.ts';

test.for([
  ['a 206', (response) => response.writeHead(206).end('a: 1'), /HTTP 206/],
  ['a 204', (response) => response.writeHead(204).end(), /HTTP 204/],
  [
    'a truncated gzip body',
    (response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('a: 1\n'.repeat(99)).subarray(0, -9)),
    /download failed/,
  ],
])('%s fails the download', async ([, respond, message]) => {
  const { url } = await startTestServer((_, response) => respond(response));
  await expect(downloadUrl(url)).rejects.toThrow(message);
});

test("GitHub's secondary rate limit delays a retry, and any other 403 fails immediately", async () => {
  const { url } = await startTestServer((request, response) =>
    response
      .writeHead(403)
      .end(request.url === '/limited' ? '{"message": "You have exceeded a secondary rate limit."}' : ''),
  );
  await expect(downloadUrl(url)).rejects.toThrow(/HTTP 403$/);
  await expect(downloadUrl(`${url}/limited`, { signal: AbortSignal.timeout(1000) })).rejects.toMatchObject({
    name: 'TimeoutError',
  });
});

test.for([
  ['a header', '', { authorization: 'Bearer token' }, 'Bearer token'],
  ['the URL', 'me:hunter2@', {}, `Basic ${btoa('me:hunter2')}`],
])(
  'a retry after a redirect restarts at the original URL, with the credentials from %s',
  async ([, userInfo, headers, expected]) => {
    const storage = await startTestServer((_, response) =>
      response.writeHead(storage.requests.length > 1 ? 200 : 500).end(),
    );
    const api = await startTestServer((_, response) => response.writeHead(302, { location: storage.url }).end());
    await downloadUrl(api.url.replace('//', `//${userInfo}`), { headers });
    expect([api, storage].map(({ requests }) => requests.map(({ headers }) => headers.authorization))).toEqual([
      [expected, expected],
      [undefined, undefined],
    ]);
  },
);

test('a next-page link to another origin is an error, and is not followed', async () => {
  const otherServer = await startTestServer((_, response) => response.end('[]'));
  const { url } = await startTestServer((_, response) =>
    response.writeHead(200, { link: `<${otherServer.url}>; rel="next"` }).end('[]'),
  );
  await expect(downloadPages(url, {})).rejects.toThrow(/another origin/);
  expect(otherServer.requests).toEqual([]);
});
