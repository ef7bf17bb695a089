import { spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { openSync, readFileSync } from 'node:fs';
import { Agent } from 'node:https';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import got from 'got';
import { createUnmanagedDirectory, removeDirectory, writeFiles } from './files.ts';
import { findFreePort } from './server.ts';

export const CRD_COLLECTION_PATH = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';

export async function waitUntil(description, isReady, timeoutSeconds = 90) {
  for (const deadline = Date.now() + timeoutSeconds * 1000; Date.now() < deadline; await sleep(250)) {
    if (await isReady().catch(() => false)) return;
  }
  throw new Error(`timed out after ${timeoutSeconds} s waiting for ${description}`);
}

/** Starts etcd from PATH and the kube-apiserver `executable` on loopback, with `gates` and `apiVersions` enabled. */
export async function startApiServer(executable = 'kube-apiserver', gates = [], apiVersions = []) {
  const [port, clientPort, peerPort] = await Promise.all([findFreePort(), findFreePort(), findFreePort()]);
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const directory = writeFiles(createUnmanagedDirectory(), {
    'tokens.csv': `${token},admin,1,system:masters\n`,
    key: privateKey.export({ type: 'sec1', format: 'pem' }),
  });
  const log = openSync(join(directory, 'log'), 'a');
  const startProcess = (program, flags) =>
    spawn(
      program,
      Object.entries(flags).map(([name, value]) => `--${name}=${value}`),
      { cwd: directory, stdio: ['ignore', log, log] },
    );
  const [clientUrl, peerUrl] = [clientPort, peerPort].map((etcdPort) => `http://127.0.0.1:${etcdPort}`);
  const children = [
    startProcess('etcd', {
      'unsafe-no-fsync': true,
      'listen-client-urls': clientUrl,
      'advertise-client-urls': clientUrl,
      'listen-peer-urls': peerUrl,
      'initial-advertise-peer-urls': peerUrl,
      'initial-cluster': `default=${peerUrl}`,
    }),
    startProcess(executable, {
      'feature-gates': gates.map((gate) => `${gate}=true`),
      'runtime-config': apiVersions.map((apiVersion) => `${apiVersion}=true`),
      'allow-privileged': true,
      'etcd-servers': clientUrl,
      'cert-dir': 'certs',
      'bind-address': '127.0.0.1',
      'advertise-address': '127.0.0.1',
      'secure-port': port,
      'endpoint-reconciler-type': 'none',
      'service-cluster-ip-range': '10.96.0.0/24',
      'token-auth-file': 'tokens.csv',
      'authorization-mode': 'RBAC',
      'service-account-issuer': 'https://localhost',
      'service-account-key-file': 'key',
      'service-account-signing-key-file': 'key',
      'enable-priority-and-fairness': false,
      'disable-admission-plugins': 'ServiceAccount',
    }),
  ];
  const stop = () => {
    for (const child of children) child.kill('SIGKILL');
    removeDirectory(directory);
  };
  const caFile = join(directory, 'certs/apiserver.crt');
  const access = { url: `https://127.0.0.1:${port}`, token, caFile };
  await waitUntil(
    'kube-apiserver',
    async () => (await createApiClient(access).request('/api/v1/namespaces/default')).status === 200,
  ).catch((error) => {
    error.message += `\n${readFileSync(join(directory, 'log'), 'utf8').slice(-2000)}`;
    stop();
    throw error;
  });
  return { access, stop };
}

export function createKubeconfig({ url, token, caFile }, context) {
  return {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: 'test', cluster: { server: url, 'certificate-authority': caFile } }],
    users: [{ name: 'test', user: { token } }],
    contexts: [{ name: context, context: { cluster: 'test', user: 'test' } }],
  };
}

/** Returns the API path of a CRD's `v1` objects, in the default namespace if they are namespaced. */
export const getCollectionPath = ({ spec }) =>
  `/apis/${spec.group}/v1/${spec.scope === 'Cluster' ? '' : 'namespaces/default/'}${spec.names.plural}`;

export function createApiClient({ url, token, caFile }) {
  const agent = { https: new Agent({ keepAlive: true, maxSockets: 8, ca: readFileSync(caFile) }) };
  async function request(path, json, method = json ? 'POST' : 'GET', extraHeaders = {}) {
    const headers = { authorization: `Bearer ${token}`, ...extraHeaders };
    const response = await got(url + path, {
      method,
      json,
      agent,
      headers,
      throwHttpErrors: false,
      responseType: 'json',
    });
    return { status: response.statusCode, body: response.body };
  }

  const resourcesByApiPath = new Map();

  /** Returns the collection path of a manifest's kind, from API discovery. */
  async function discoverCollectionPath({ apiVersion, kind }) {
    const apiPath = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
    const { body } = await resourcesByApiPath.getOrInsertComputed(apiPath, request);
    const { name, namespaced } = body.resources.find(
      (resource) => resource.kind === kind && !resource.name.includes('/'),
    );
    return `${apiPath}/${namespaced ? 'namespaces/default/' : ''}${name}`;
  }

  /** Creates `manifest` in the collection `path` as a dry run. Returns whether each validation mode accepts it. */
  async function getVerdict(path, manifest) {
    const isAccepted = async (mode) => {
      const { status, body } = await request(`${path}?dryRun=All&fieldValidation=${mode}`, manifest);
      if (![201, 400, 422].includes(status)) throw new Error(`POST ${path} returned ${status}: ${body.message}`);
      return status === 201;
    };
    const strict = await isAccepted('Strict');
    return { manifest, strict, nonStrict: strict || (await isAccepted('Ignore')) };
  }

  /** Applies `manifest` server-side to the collection `path`. Returns the error message, or undefined on success. */
  async function apply(path, manifest, { dryRun = false } = {}) {
    const query = `fieldManager=test&force=true&fieldValidation=Strict${dryRun ? '&dryRun=All' : ''}`;
    const headers = { 'content-type': 'application/apply-patch+yaml' };
    const { status, body } = await request(`${path}/${manifest.metadata.name}?${query}`, manifest, 'PATCH', headers);
    return status < 300 ? undefined : body.message;
  }

  /** Creates `crds` and waits until they are served. Returns the error message of each, or undefined on success. */
  async function installCrds(crds) {
    const responses = await Promise.all(crds.map((crd) => request(CRD_COLLECTION_PATH, crd)));
    const served = crds.filter((_, index) => responses[index].status === 201);
    for (const crd of served)
      await waitUntil(crd.metadata.name, async () => (await request(getCollectionPath(crd))).status === 200);
    // The server delays every create request for a CRD that was established less than five seconds ago.
    await sleep(5000);
    return responses.map(({ status, body }) => (status === 201 ? undefined : body.message));
  }

  async function uninstallCrds(crds) {
    const paths = crds.map(({ metadata }) => `${CRD_COLLECTION_PATH}/${metadata.name}`);
    await Promise.all(paths.map((path) => request(path, undefined, 'DELETE')));
    for (const path of paths)
      await waitUntil(`the deletion of ${path}`, async () => (await request(path)).status === 404);
    // The server updates its OpenAPI documents asynchronously.
    await sleep(2000);
  }

  return {
    request,
    discoverCollectionPath,
    apply,
    getVerdict,
    installCrds,
    uninstallCrds,
    getCustomResourceVerdict: (crd, manifest) => getVerdict(getCollectionPath(crd), manifest),
  };
}
