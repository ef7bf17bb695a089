import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fetchCommit, resolveGitTarget } from '../../fetch/git.ts';
import { readGitOutput, resolveRemoteUrl } from '../../io/git.ts';
import { checkoutPaths } from '../git-checkout.ts';
import { applyOverrides } from '../overrides.ts';
import { readSelection } from '../selection-inputs.ts';
import type { CrawlContext, GitSource, Resolution } from '../source.ts';

export async function resolveGit(source: GitSource, context: CrawlContext): Promise<Resolution> {
  const { ref, tags, version } = source;
  const url = resolveRemoteUrl(source.git, context.baseDirectory);
  const options = { cwd: join(context.temporaryDirectory, 'tree'), signal: context.signal };
  mkdirSync(options.cwd);
  const target = await resolveGitTarget({ url, ref, tags, version }, options, context);
  return {
    version: target.version,
    commit: target.commit,
    revision: target.commit,
    async fetch() {
      const settings = applyOverrides(source, target.version);
      const commit = await fetchCommit(target, options);
      const selection = await checkoutPaths(settings.paths, commit, options, context.previousFiles);
      const releasedOn = ref
        ? undefined
        : await readGitOutput(['log', '-1', '--no-show-signature', '--format=%cs', commit], options);
      // .git/config contains the URL with its credentials, and a symlink or `$ref` could otherwise read it.
      rmSync(join(options.cwd, '.git'), { recursive: true });
      return { ...(await readSelection(options.cwd, selection, settings, context)), releasedOn };
    },
  };
}
