/** Interprets the argument of `add`. */

import { existsSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import type { JsonObject } from '../core/json.ts';
import { SchemacatError } from '../core/problem.ts';
import { suggestClosestName } from '../core/suggest.ts';
import { isDocumentFile } from '../io/files.ts';
import { redactUrl } from '../io/redact.ts';
import { findGroupSources, readPublicList } from '../sources/public-list.ts';
import type { Repository } from './commit.ts';

export type Target =
  | { type: 'public'; names: string[] }
  | { type: 'file' | 'chart'; url: string }
  /** An HTTP URL of this type may turn out to be a Helm repository. */
  | ({ type: 'repository' } & Repository);

/** The page of a directory or a file on GitHub or GitLab, whose ref is assumed to have no slash. */
const TREE_PAGE = /^(https?:\/\/[^/]+\/[^/]+\/.+?)(?:\/-)?\/(?:tree|blob)\/[^/]+(?:\/(.+))?$/;
const GITHUB_PAGE = /^(https:\/\/github\.com\/[^/]+\/[^/]+)\/(?:releases(?:\/tag\/.*|\/latest)?|tags)$/;

/** Returns a key that is equal for the HTTP and SSH URLs of one repository. */
const normalizeLocation = (url: string): string =>
  url
    .toLowerCase()
    .replace(/^(?:[\w+]+:\/\/)?(?:[^@/]*@)?(?:www\.)?([^/:]*)(?::(?!\d+\/))?\/?/, '$1/')
    .replace(/(\.git)?\/*$/, '');

/** Returns a key that is equal for entries that read the same repository, chart or file. */
export function getLocationKey({ git, release, helm, chart, url }: JsonObject): string | undefined {
  const location = git ?? url ?? (release ? `github.com/${release}` : helm);
  return typeof location === 'string' ? normalizeLocation(location) + (chart ? `/${chart}` : '') : undefined;
}

function findPublicTarget(nameOrGroup: string): Target {
  const allNames = readPublicList().map(({ name }) => name);
  const key = nameOrGroup.toLowerCase();
  // Any group without a dot counts as built in, but here it is more likely a misspelled name.
  const groupSources = key.includes('.') ? findGroupSources(key, undefined) : [];
  const names = allNames.includes(key) ? [key] : groupSources.map(({ name }) => name);
  if (names.length > 0) return { type: 'public', names };
  const allGroups = readPublicList().flatMap(({ groups }) => groups ?? []);
  const hint =
    suggestClosestName(key, [...allNames, ...allGroups]) || "; specify the project's repository or chart URL";
  throw new SchemacatError('usage', `the public list has no source or API group named ${nameOrGroup}${hint}`);
}

function createRepositoryTarget(url: string, scope = '.'): Target {
  const projectPath = normalizeLocation(url).split('/').slice(-2).join('/');
  return { type: 'repository', url, projectPath, scope: posix.normalize(scope) };
}

function parseUrl(url: string): Target {
  if (url.startsWith('oci://')) return { type: 'chart', url };
  if (!/^https?:/.test(url)) return createRepositoryTarget(url);
  const pageUrl = url.replace(/\/*([?#].*)?$/, '');
  const [, repositoryUrl, scope] = TREE_PAGE.exec(pageUrl) ?? GITHUB_PAGE.exec(pageUrl) ?? [];
  if (repositoryUrl) return createRepositoryTarget(repositoryUrl, scope && decodeURI(scope));
  if (pageUrl.endsWith('/index.yaml')) return { type: 'chart', url: pageUrl.slice(0, -'/index.yaml'.length) };
  return isDocumentFile(pageUrl) ? { type: 'file', url } : createRepositoryTarget(pageUrl);
}

/** `chart` is the name of a chart in the repository at `argument`. */
export function parseTarget(argument: string, chart: string | undefined): Target {
  if (/^[\w.-]+$/.test(argument) && !/^\.+$/.test(argument)) return findPublicTarget(argument);
  if (existsSync(argument)) return createRepositoryTarget(resolve(argument));
  const url = /^[\w-]+(\.[\w-]+)+\//.test(argument) ? `https://${argument}` : argument;
  if (!/^([a-z]+:\/\/|[\w.-]+@[\w.-]+:)/.test(url)) {
    throw new SchemacatError('usage', `${redactUrl(argument)} is neither a URL nor an existing directory`);
  }
  if (/^(https?|oci):\/\/[^/]*@|^\w+:\/\/[^/@]*:[^/]*@/.test(url)) {
    const remedy = 'remove them, and store them with git or helm';
    throw new SchemacatError(
      'usage',
      `${redactUrl(url)} has credentials, which would be written to the list; ${remedy}`,
    );
  }
  const target = parseUrl(url);
  if (target.type === 'public' || ('scope' in target && target.scope !== '.')) return target;
  const key = getLocationKey({ helm: target.url, chart: chart ?? null });
  const names = readPublicList().flatMap((source) =>
    getLocationKey(source as unknown as JsonObject) === key ? source.name : [],
  );
  if (names.length > 0) return { type: 'public', names };
  return chart ? { type: 'chart', url: target.url } : target;
}
