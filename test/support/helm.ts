import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { waitUntil } from './api-server.ts';
import { createTestDirectory } from './files.ts';
import { runCommand } from './programs.ts';
import { findFreePort } from './server.ts';

/** Isolates helm's settings and credentials from the user's. `getChartFiles` returns the chart's files for a version. */
export function createHelmHome(getChartFiles) {
  const home = createTestDirectory();
  const env = { HELM_CONFIG_HOME: home, HELM_CACHE_HOME: home, DOCKER_CONFIG: home };
  const helm = async (...args) => {
    const { code, stderr } = await runCommand('helm', args, { env });
    if (code !== 0) throw new Error(stderr);
  };
  const pack = async (directory, versions) => {
    for (const version of versions)
      await helm('package', createTestDirectory(getChartFiles(version)), '--destination', directory);
    return directory;
  };
  return { env, helm, pack };
}

/** Starts an OCI registry on loopback. If `users`, the content of an htpasswd file, is set, it requires a login. */
export async function startRegistry(users) {
  const host = `127.0.0.1:${await findFreePort()}`;
  const auth = users ? { htpasswd: { realm: 'test', path: join(createTestDirectory({ users }), 'users') } } : undefined;
  const settings = { version: 0.1, storage: { inmemory: {} }, http: { addr: host }, auth };
  const child = spawn(
    'docker-registry',
    ['serve', join(createTestDirectory({ 'config.yml': settings }), 'config.yml')],
    {
      stdio: ['ignore', 'pipe', 'ignore'],
    },
  );
  onTestFinished(() => child.kill());
  const log = { text: '' };
  child.stdout.on('data', (text) => {
    log.text += text;
  });
  await waitUntil('the registry', () => fetch(`http://${host}/v2/`));
  return { host, log };
}

/** Pushes the chart `widgets`. */
export async function pushChart({ helm, pack }, host, versions) {
  const directory = await pack(createTestDirectory(), versions);
  for (const version of versions)
    await helm('push', join(directory, `widgets-${version}.tgz`), `oci://${host}/charts`, '--plain-http');
}
