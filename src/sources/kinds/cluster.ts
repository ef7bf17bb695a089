import pLimit from 'p-limit';
import { matchesKindFilter } from '../../core/definition/filter.ts';
import { asList, asObject, isObject, type Json, type JsonObject } from '../../core/json.ts';
import { getValueByPath } from '../../core/pointer.ts';
import { ignoreExpectedError, type Problem, toProblem } from '../../core/problem.ts';
import { computeSha256 } from '../../io/hash.ts';
import { parseJsonResponse } from '../../io/pagination.ts';
import { runSubprocess } from '../../io/subprocess.ts';
import type { Input } from '../../load/input.ts';
import type { ClusterSource, CrawlContext, FetchResult, Resolution } from '../source.ts';

const CRDS_PATH = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions?limit=100';

const API_SERVICES_PATH = '/apis/apiregistration.k8s.io/v1/apiservices';

/**
 * Returns a function that GETs an API path. Rancher and Lens serve a cluster under a path prefix, which `kubectl get
 * --raw` drops before 1.34 and adds from 1.34 on. Passing the origin as `--server`, with the full path, works in both.
 */
async function createClusterClient(context: string, signal: AbortSignal): Promise<(path: string) => Promise<Buffer>> {
  const runKubectl = (...args: string[]): Promise<Buffer> =>
    runSubprocess('kubectl', [`--context=${context}`, ...args], { signal });
  const server = URL.parse(
    String(await runKubectl('config', 'view', '--minify', '--output=jsonpath={.clusters[0].cluster.server}')),
  );
  const prefix = server?.host ? server.pathname.replace(/\/+$/, '') : '';
  if (!prefix) return (path) => runKubectl('get', `--raw=${path}`);
  return (path) =>
    runKubectl(`--server=${server?.origin}`, 'get', `--raw=${path.startsWith(`${prefix}/`) ? '' : prefix}${path}`);
}

/** An unavailable aggregated API is omitted from the OpenAPI documents. Reporting it prevents retiring its kinds. */
function findUnavailableApis(services: JsonObject | undefined, { groups }: ClusterSource): Problem[] {
  return asList(services?.items).flatMap((service): Problem[] => {
    const conditions = asList(getValueByPath(service, ['status', 'conditions'])).map(asObject);
    const isUnavailable = conditions.some(({ type, status }) => type === 'Available' && status === 'False');
    const { group, version } = asObject(asObject(service).spec);
    const isIncluded = matchesKindFilter({ groups }, { group: String(group), kind: '' });
    return isUnavailable && isIncluded
      ? [{ code: 'source', message: `the API ${group}/${version} is not available` }]
      : [];
  });
}

export async function resolveCluster(source: ClusterSource, { signal }: CrawlContext): Promise<Resolution> {
  const getRaw = await createClusterClient(source.cluster, signal);
  const getObject = async (path: string): Promise<JsonObject> =>
    asObject(parseJsonResponse({ bytes: await getRaw(path), url: path }));

  const { gitVersion } = await getObject('/version');
  const crds: Input[] = [];
  const hashes: string[] = [];
  const customGroups = new Set<Json | undefined>();
  let continueToken = '';
  do {
    const page = await getObject(CRDS_PATH + (continueToken && `&continue=${encodeURIComponent(continueToken)}`));
    for (const { metadata, spec } of asList(page.items).filter(isObject)) {
      const { name } = asObject(metadata);
      const text = JSON.stringify({
        apiVersion: page.apiVersion,
        kind: 'CustomResourceDefinition',
        metadata: { name },
        spec,
      });
      crds.push({ name: String(name), content: { bytes: Buffer.from(text) } });
      hashes.push(computeSha256(text));
      customGroups.add(asObject(spec).group);
    }
    continueToken = String(asObject(page.metadata).continue ?? '');
  } while (continueToken);

  // Skip custom groups, since a CRD has more detail than its OpenAPI document. Each document's URL includes its hash.
  const documents = Object.entries(asObject((await getObject('/openapi/v3')).paths)).flatMap(([name, entry]) => {
    const [matched, group = ''] = /^(?:api|apis\/([^/]+))\/[^/]+$/.exec(name) ?? [];
    const isIncluded =
      matched && !customGroups.has(group) && matchesKindFilter({ groups: source.groups }, { group, kind: '' });
    return isIncluded ? { name: `openapi/v3/${name}`, path: String(asObject(entry).serverRelativeURL) } : [];
  });

  // Permission to list CRDs does not imply permission to list APIServices.
  const problems = findUnavailableApis(await ignoreExpectedError(getObject(API_SERVICES_PATH)), source);

  const fetch = async (): Promise<FetchResult> => {
    const builtIn = await pLimit(4).map(documents, ({ name, path }) =>
      getRaw(path).then(
        (bytes): Input[] => [{ name, content: { bytes } }],
        (error: unknown): Input[] => {
          problems.push(toProblem(error, name));
          return [];
        },
      ),
    );
    return { inputs: [...crds, ...builtIn.flat()], problems };
  };
  const revision = computeSha256([...hashes, ...documents.map(({ path }) => path)].sort().join('\n'));
  return { version: String(gitVersion), revision: problems.length > 0 ? undefined : revision, fetch };
}
