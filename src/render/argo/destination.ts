import { asObject, getField, getString } from '../../core/json.ts';
import type { Resource } from '../../core/resource/resource.ts';
import { decodeData } from '../../core/resource/secrets.ts';
import { redactUrl } from '../../io/redact.ts';
import type { ExpansionContext, Target } from '../expander.ts';

export const IN_CLUSTER = { name: 'in-cluster', server: 'https://kubernetes.default.svc' };

const normalizeServer = (server: string | undefined): string | undefined => server?.replace(/\/+$/, '');

export const isClusterSecret = ({ value }: Resource): boolean =>
  asObject(getField(value, 'metadata.labels'))['argocd.argoproj.io/secret-type'] === 'cluster';

type Cluster = Partial<typeof IN_CLUSTER>;

/** Each Application searches all the Secrets, and an ApplicationSet can generate one for each of them. */
const clustersBySecret = new WeakMap<Resource, Cluster | undefined>();

/** Returns the cluster that `secret` registers with Argo CD, if it does. */
function readCluster(secret: Resource): Cluster | undefined {
  if (!isClusterSecret(secret)) return undefined;
  const { name, server } = decodeData(secret.value);
  return { name, server: normalizeServer(server) };
}

/** An Application names its cluster by `name` or by `server`. A cluster Secret shows which are the same cluster. */
export function getApplicationTarget({ value }: Resource, context: ExpansionContext): Target {
  const defaultNamespace = getString(value, 'spec.destination.namespace') || undefined;
  const name = getString(value, 'spec.destination.name') || undefined;
  const server = normalizeServer(getString(value, 'spec.destination.server')) || undefined;
  if (server === IN_CLUSTER.server || !(name ?? server)) return { defaultNamespace };
  const clusters = context
    .listObjects('Secret')
    .map((secret) => clustersBySecret.getOrInsertComputed(secret, readCluster));
  const cluster = [...clusters, IN_CLUSTER].find((known) => (server ? known?.server === server : known?.name === name));
  if (cluster?.server === IN_CLUSTER.server) return { defaultNamespace };
  return { defaultNamespace, destination: cluster?.name ?? name ?? redactUrl(server ?? '') };
}
