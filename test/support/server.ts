import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Starts an HTTP server on loopback. `requests` records the URL and headers of each request. */
export async function startServer(handle) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push({ url: request.url, headers: request.headers });
    handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, requests, server, close };
}

/** Starts a server that is closed when the current test ends. */
export async function startTestServer(handle) {
  const server = await startServer(handle);
  onTestFinished(server.close);
  return server;
}

const CONTENT_TYPES = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.json': 'application/json',
};

/** Returns a handler that serves the files in `directory` under the URL path `prefix`. */
export const createStaticHandler =
  (directory, prefix = '') =>
  (request, response) => {
    const { pathname } = new URL(request.url, 'http://host');
    const path = join(directory, decodeURIComponent(pathname).slice(prefix.length).replace(/\/$/, '/index.html'));
    if (!pathname.startsWith(prefix) || !existsSync(path) || !statSync(path).isFile()) response.writeHead(404).end();
    else
      response.writeHead(200, { 'content-type': CONTENT_TYPES[extname(path)] ?? 'text/plain' }).end(readFileSync(path));
  };

export async function findFreePort() {
  const { url, close } = await startServer(() => {});
  close();
  return Number(new URL(url).port);
}
