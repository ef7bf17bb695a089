import { expect, test } from 'vitest';
import { createRedactor, redactUrl } from '../../src/io/redact.ts';
import { createProject } from '../support/catalogs.ts';
import { buildCrd, bundleDocuments } from '../support/crds.ts';
import { createBareRepository, runCli, runGitSync } from '../support/programs.ts';
import { startTestServer } from '../support/server.ts';

test.for([
  ['https://me:hunter2@example.com/a?token=b', 'https://example.com/a'],
  ['https://example.com/Shared Documents/a.yaml?sig=b c', 'https://example.com/Shared Documents/a.yaml'],
  ['https://me:12/hun@ter#2?@example.com:8443/a', 'https://example.com:8443/a'],
  ['oci://me:hunter2@registry/charts', 'oci://registry/charts'],
  ['https://example.com/pkg@1.0.0/a?mail=a@b.example', 'https://example.com/pkg@1.0.0/a'],
  ['git@example.com:org/repo.git', 'git@example.com:org/repo.git'],
])('%s is redacted to %s', ([url, expected]) => {
  expect(redactUrl(url)).toBe(expected);
});

test.for([
  ['with no scheme', 'invalid reference: me:my hunter/2x4z@example.com/a', 'invalid reference: example.com/a'],
  ['percent-encoded', 'denied for my%20hunter%2F2x4z', 'denied for ***'],
  ['truncated at a slash', 'invalid port ":my hunter" after host', 'invalid port ":***" after host'],
  ['in a header', `sent Basic ${btoa('me:my hunter/2x4z')}`, 'sent Basic ***'],
  ["as a query's value", 'the key abc123xyz has expired', 'the key *** has expired'],
  ['as a token', 'bad token t0ken', 'bad token ***'],
  [
    'in an unknown URL',
    'moved to https://you:pw@cdn.example.com/a?sig=1 now',
    'moved to https://cdn.example.com/a now',
  ],
])('a credential that is echoed %s is removed', ([, text, expected]) => {
  expect(createRedactor(['oci://me:my hunter/2x4z@example.com/a?v=1&key=abc123xyz'], ['t0ken'])(text)).toBe(expected);
});

test('no credential reaches the log, the index, the commit or the summary', async () => {
  const { url } = await startTestServer((request, response) => {
    if (request.url.startsWith('/ok')) response.end(bundleDocuments(buildCrd()));
    else if (request.url === '/echo') response.end(`a: *${request.headers.authorization.slice(7)}`);
    else response.writeHead(404).end();
  });
  const withUserInfo = (userInfo) => url.replace('//', `//${userInfo}@`);
  const project = createProject([
    { name: 'space', url: `${url}/ok/a b.yaml?token=SECRET1` },
    { name: 'quote', url: `${url}/it's?token=SECRET2` },
    { name: 'password', url: `${withUserInfo('me:my SECRET3')}/a` },
    { name: 'git', git: `${withUserInfo('me:SECRET4/SECRET5')}/a.git` },
    { name: 'echo', url: `${url}/echo`, tokenEnv: 'TOKEN' },
  ]);
  const remote = createBareRepository();
  const runPublish = (repo) =>
    runCli(['publish', 'out', '--repo', repo, '--summary=out/summary.md'], { cwd: project.directory });
  const runs = [
    await project.run([], { env: { TOKEN: 'SECRET6' } }),
    await runPublish(remote),
    await runPublish(`${withUserInfo('me:a/SECRET7')}/a.git`),
  ];
  expect(runs.map(({ code }) => code)).toEqual([1, 0, 1]);
  expect(
    JSON.stringify([runs, project.readFiles(), runGitSync(remote, 'log', 'gh-pages')]).match(/SECRET\d/gi),
  ).toBeNull();
});
