import { createRedactor, type Redactor, redactUrl } from '../io/redact.ts';
import {
  type CrawlContext,
  getSourceType,
  type ReleaseSource,
  type Resolution,
  type Source,
  type UpstreamSource,
} from './source.ts';

/** A `catalog` source needs the index format, so src/catalog/ resolves it. */
export async function resolveSource(source: UpstreamSource, context: CrawlContext): Promise<Resolution> {
  if ('path' in source) return (await import('./kinds/path.ts')).resolvePath(source, context);
  if ('url' in source) return (await import('./kinds/url.ts')).resolveUrl(source, context);
  if ('git' in source) return (await import('./kinds/git.ts')).resolveGit(source, context);
  if ('release' in source) return (await import('./kinds/release.ts')).resolveRelease(source, context);
  if ('helm' in source) return (await import('./kinds/helm.ts')).resolveHelm(source, context);
  if ('gitops' in source) return (await import('./kinds/gitops.ts')).resolveGitOps(source, context);
  return (await import('./kinds/cluster.ts')).resolveCluster(source, context);
}

const getRawLocation = (source: Source): string => String(source[getSourceType(source) as keyof Source]);

/** Returns the URL, path or name that identifies `source`, without credentials. */
export const getSourceLocation = (source: Source): string => redactUrl(getRawLocation(source));

/** Returns a redactor for the credentials in `source`'s URLs, its `tokenEnv` token and GITHUB_TOKEN. */
export function createSourceRedactor(source: Source): Redactor {
  const { api, tokenEnv } = source as Partial<ReleaseSource>;
  const urls = [getRawLocation(source), api ?? ''];
  return createRedactor(urls, [process.env[tokenEnv ?? ''], process.env.GITHUB_TOKEN]);
}
