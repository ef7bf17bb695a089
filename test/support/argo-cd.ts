/** Runs components of the real Argo CD on loopback, with an API server of their own. */

import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createApiClient, createKubeconfig, startApiServer, waitUntil } from './api-server.ts';
import { createUnmanagedDirectory, removeDirectory, writeFiles } from './files.ts';
import { ISOLATED_GIT_ENV } from './programs.ts';
import { findFreePort } from './server.ts';

export const ARGO_API = '/apis/argoproj.io/v1alpha1/namespaces/argocd';
export const CORE_API = '/api/v1/namespaces/argocd';

const TRACKING_ANNOTATION = 'argocd.argoproj.io/tracking-id';

function buildOpenCrd(kind) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.argoproj.io` },
    spec: {
      group: 'argoproj.io',
      names: { kind, plural },
      scope: 'Namespaced',
      versions: [{ name: 'v1alpha1', served: true, storage: true, schema, subresources: { status: {} } }],
    },
  };
}

async function createObject(client, path, object) {
  const { status, body } = await client.request(path, object);
  if (status !== 201) throw new Error(`POST ${path} returned ${status}: ${body.message}`);
}

async function installArgoCd(client) {
  for (const crd of ['Application', 'ApplicationSet', 'AppProject'].map(buildOpenCrd)) {
    await createObject(client, '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', crd);
    const isServed = async () => (await client.request(`${ARGO_API}/${crd.spec.names.plural}`)).status === 200;
    await waitUntil(crd.metadata.name, isServed);
  }
  const labels = { 'app.kubernetes.io/part-of': 'argocd' };
  const data = { 'kustomize.buildOptions': '--enable-helm' };
  const stringData = { 'server.secretkey': 'unused' };
  await createObject(client, '/api/v1/namespaces', { metadata: { name: 'argocd' } });
  await createObject(client, `${CORE_API}/configmaps`, { metadata: { name: 'argocd-cm', labels }, data });
  await createObject(client, `${CORE_API}/secrets`, { metadata: { name: 'argocd-secret', labels }, stringData });
  await createObject(client, `${ARGO_API}/appprojects`, {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'AppProject',
    metadata: { name: 'default' },
    spec: { sourceRepos: ['*'], destinations: [{ server: '*', namespace: '*' }] },
  });
}

/** Starts the repo server. `startComponent` starts another component, with the flags that connect it to the cluster. */
export async function startArgoCd() {
  const server = await startApiServer();
  const client = createApiClient(server.access);
  const kubeconfig = { ...createKubeconfig(server.access, 'test'), 'current-context': 'test' };
  const directory = writeFiles(createUnmanagedDirectory(), { kubeconfig });
  const children = [];
  const stop = () => {
    for (const child of children) child.kill('SIGKILL');
    server.stop();
    removeDirectory(directory);
  };
  const env = {
    ...process.env,
    ...ISOLATED_GIT_ENV,
    TMPDIR: directory,
    ARGOCD_GPG_ENABLED: 'false',
    KUBECONFIG: join(directory, 'kubeconfig'),
  };
  // One binary is every component of Argo CD.
  const startProcess = (program, name, flags) =>
    children.push(
      spawn(program, flags.split(/\s+/), {
        cwd: directory,
        env: { ...env, ARGOCD_BINARY_NAME: name },
        stdio: 'ignore',
      }),
    );
  const [redisPort, port, metricsPort] = await Promise.all(Array.from({ length: 3 }, findFreePort));
  const redis = `127.0.0.1:${redisPort}`;
  try {
    startProcess('redis-server', '', `--bind 127.0.0.1 --port ${redisPort}`);
    startProcess(
      'argocd',
      'argocd-repo-server',
      `--address=127.0.0.1 --port=${port} --metrics-address=127.0.0.1 --metrics-port=${metricsPort} --redis=${redis} --disable-tls`,
    );
    await installArgoCd(client);
    await waitUntil('the repo server', () => fetch(`http://127.0.0.1:${metricsPort}/healthz`));
  } catch (error) {
    stop();
    throw error;
  }
  return {
    access: server.access,
    client,
    redis,
    repoServer: `127.0.0.1:${port}`,
    stop,
    createObject: (path, object) => createObject(client, path, object),
    startComponent: (name, flags) =>
      startProcess('argocd', name, `--kubeconfig=kubeconfig --namespace=argocd --repo-server-plaintext ${flags}`),
  };
}

function removeTrackingAnnotation(object) {
  const { [TRACKING_ANNOTATION]: _, ...annotations } = object.metadata.annotations ?? {};
  object.metadata.annotations = Object.keys(annotations).length > 0 ? annotations : undefined;
  return object;
}

/** Starts Argo CD's API server in `argo`. Each Application that it is given deploys to the cluster of `argo`. */
export async function startArgoServer(argo) {
  const { url: clusterUrl, token, caFile } = argo.access;
  const config = { bearerToken: token, tlsClientConfig: { caData: readFileSync(caFile).toString('base64') } };
  await argo.createObject(`${CORE_API}/secrets`, {
    metadata: { name: 'test', labels: { 'argocd.argoproj.io/secret-type': 'cluster' } },
    stringData: { name: 'test', server: clusterUrl, config: JSON.stringify(config) },
  });
  const [port, metricsPort] = await Promise.all([findFreePort(), findFreePort()]);
  argo.startComponent(
    'argocd-server',
    `--insecure --disable-auth --address=127.0.0.1 --port=${port} --metrics-address=127.0.0.1
    --metrics-port=${metricsPort} --redis=${argo.redis} --repo-server=${argo.repoServer}`,
  );
  const getJson = async (path) => (await fetch(`http://127.0.0.1:${port}${path}`)).json();
  await waitUntil('argocd-server', () => getJson('/api/v1/applications'));

  /** Returns what `argocd app manifests` prints for `application`, or else Argo CD's error. */
  async function getManifests({ metadata: { name }, spec }) {
    const destination = { server: clusterUrl, namespace: spec.destination?.namespace };
    await argo.createObject(`${ARGO_API}/applications`, {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name },
      spec: { ...spec, project: 'default', destination },
    });
    const applicationPath = `/api/v1/applications/${name}`;
    await waitUntil(name, async () => (await getJson(`/api/v1/applications?name=${name}`)).items?.length > 0);
    const { manifests, message } = await getJson(`${applicationPath}/manifests`);
    return { objects: (manifests ?? []).map((text) => removeTrackingAnnotation(JSON.parse(text))), error: message };
  }
  return { getJson, getManifests };
}
