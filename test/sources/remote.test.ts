import { describe, expect, test } from 'vitest';
import { createProject, getIndexKinds, getSourceStatuses } from '../support/catalogs.ts';
import { buildCrd, bundleDocuments } from '../support/crds.ts';
import { startTestServer } from '../support/server.ts';

const TOKEN = 'very-secret';

const containsToken = (project, { stdout, stderr }) =>
  JSON.stringify([project.readFiles(), stdout, stderr]).includes(TOKEN);

describe('url', () => {
  test('a URL with an unchanged ETag is not downloaded again', async () => {
    const { url, requests } = await startTestServer(({ headers }, response) => {
      if (headers['if-none-match'] === '"1"') response.writeHead(304).end();
      else response.writeHead(200, { etag: '"1"' }).end(bundleDocuments(buildCrd()));
    });
    const project = createProject([{ name: 'a', url }]);
    await project.build();
    expect(await project.build()).toMatchObject({ changed: false, sources: [{ status: 'unchanged' }] });
    expect(requests.map(({ headers }) => headers['if-none-match'])).toEqual([undefined, '"1"']);
  });

  test('a credential is sent only to its own origin, and is written to no file or log', async () => {
    const redirectTarget = await startTestServer((_, response) => response.end(bundleDocuments(buildCrd())));
    const originServer = await startTestServer((_, response) =>
      response.writeHead(302, { location: `${redirectTarget.url}/signed` }).end(),
    );
    const withPassword = originServer.url.replace('//', `//me:${TOKEN}@`);
    const project = createProject([
      { name: 'a', url: originServer.url, tokenEnv: 'MY_TOKEN' },
      { name: 'b', url: `${withPassword}/?key=${TOKEN}` },
      { name: 'c', git: `${withPassword}/repo.git` },
      { name: 'e', url: originServer.url.replace('//', `//me:${TOKEN}/x@`) },
      { name: 'd', url: originServer.url, tokenEnv: 'UNSET_TOKEN' },
    ]);
    const result = await project.run([], { env: { MY_TOKEN: TOKEN } });
    expect(originServer.requests.map(({ headers }) => headers.authorization)).toContain(`Bearer ${TOKEN}`);
    expect(redirectTarget.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
    expect(result.stderr).toContain('source d: the environment variable UNSET_TOKEN is not set');
    expect([getIndexKinds(project.readIndex()), containsToken(project, result)]).toEqual([['Widget'], false]);
  });
});

describe('release', () => {
  /** Mocks GitHub's REST API: paginated releases, and assets that redirect to another host. */
  async function startGitHubMock(releases, interceptRequest = () => false) {
    const store = await startTestServer(({ url }, response) => response.end(bundleDocuments(buildCrd(url.slice(1)))));
    const api = await startTestServer((request, response) => {
      const { pathname, searchParams } = new URL(request.url, api.url);
      const kind = /^\/repos\/acme\/widgets\/releases\/assets\/(\w+)$/.exec(pathname)?.[1];
      if (interceptRequest(api.requests.length, response)) return;
      if (kind && request.headers.accept === 'application/octet-stream')
        return response.writeHead(302, { location: `${store.url}/${kind}` }).end();
      if (pathname !== '/repos/acme/widgets/releases') return response.writeHead(404).end('{"message": "Not Found"}');
      const [page, size] = [
        Number(searchParams.get('page') ?? 1),
        Math.min(Number(searchParams.get('per_page') ?? 30), 100),
      ];
      const createAsset = (name) => ({
        id: name,
        name: `${name}.yaml`,
        url: `${api.url}${pathname}/assets/${name}`,
        browser_download_url: `${store.url}/${name}`,
      });
      const items = releases
        .slice((page - 1) * size, page * size)
        .map(({ kinds = [], ...release }) => ({ ...release, assets: kinds.map(createAsset) }));
      const link =
        page * size < releases.length
          ? { link: `<${api.url}${pathname}?per_page=${size}&page=${page + 1}>; rel="next"` }
          : {};
      response.writeHead(200, link).end(JSON.stringify(items));
    });
    return { api, store };
  }

  const releases = [
    { tag_name: 'v9.0.0', draft: true },
    { tag_name: 'v8.0.0', prerelease: true, kinds: ['Widget'] },
    ...Array.from({ length: 120 }, (_, minor) => ({ tag_name: `chart-7.${minor}.0` })),
    { tag_name: 'v2.0.0', kinds: ['Widget', 'Gadget'] },
  ];
  const source = { name: 'a', release: 'acme/widgets', tags: 'v*', assets: ['W*.yaml'] };

  test("paginates, filters tags, and sends GITHUB_TOKEN only to GitHub's API", async () => {
    const { api, store } = await startGitHubMock(releases);
    const project = createProject([source]);
    const env = { GITHUB_API_URL: api.url, GITHUB_TOKEN: TOKEN };
    const result = await project.run([], { env });
    expect([result.code, containsToken(project, result)]).toEqual([0, false]);
    expect(project.readIndex().schemas).toMatchObject([
      { kind: 'Widget', sourceVersion: 'v2.0.0', file: 'Widget.yaml' },
    ]);
    expect(api.requests.map(({ headers }) => headers.authorization)).toEqual(Array(3).fill(`Bearer ${TOKEN}`));
    await project.run([], { env });
    expect(store.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  test('an API at another origin does not receive GITHUB_TOKEN', async () => {
    const { api } = await startGitHubMock(releases);
    expect(
      (await createProject([{ ...source, api: api.url }]).run([], { env: { GITHUB_TOKEN: TOKEN, GITHUB_API_URL: '' } }))
        .code,
    ).toBe(0);
    expect(api.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  });

  test('an exact version is selected even if it is flagged as a prerelease, and each glob must match an asset', async () => {
    const { api } = await startGitHubMock(releases);
    const result = await createProject([
      { ...source, api: api.url, version: '8.0.0' },
      { ...source, name: 'b', api: api.url, assets: ['G*.yaml', 'crds.yaml'] },
    ]).build();
    expect(result).toMatchObject({
      sources: [{ version: 'v8.0.0' }, { status: 'failed' }],
      problems: [{ message: expect.stringContaining('no asset that matches crds.yaml') }],
    });
  });

  test('retries after a short rate limit, and reports a long one', async () => {
    const rateLimitFirstRequest = (headers) => (count, response) =>
      count === 1 && response.writeHead(403, headers).end();
    const reset = String(Math.floor(Date.now() / 1000) + 3000);
    const short = await startGitHubMock(releases, rateLimitFirstRequest({ 'retry-after': '1' }));
    const long = await startGitHubMock(
      releases,
      rateLimitFirstRequest({ 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset }),
    );
    const result = await createProject([
      { ...source, api: short.api.url },
      { ...source, name: 'b', api: long.api.url },
    ]).build();
    expect(getSourceStatuses(result)).toEqual(['updated', 'failed']);
    expect([result.problems[0].message, long.api.requests.length]).toEqual([
      expect.stringContaining('rate limit exceeded'),
      1,
    ]);
  });
});
