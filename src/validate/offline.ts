import type { Problem } from '../core/problem.ts';
import { redactUrl } from '../io/redact.ts';
import { type InputArgument, isUrl } from '../load/arguments.ts';
import type { InputOptions } from './options.ts';

/** With `offline`, replaces each URL in `args` and `options` with a problem: the cache holds no catalog and no input. */
export function removeUrlsIfOffline(
  args: readonly InputArgument[],
  options: InputOptions,
): { args: readonly InputArgument[]; options: InputOptions; problems: Problem[] } {
  const problems: Problem[] = [];
  if (!options.offline) return { args, options, problems };
  const keepLocal = (argument: InputArgument): boolean => {
    if (typeof argument !== 'string' || !isUrl(argument)) return true;
    const message = `${redactUrl(argument)} is not read with --offline; pass a local copy, or use --fetch`;
    problems.push({ code: 'source', message });
    return false;
  };
  const localOptions = {
    catalogs: options.catalogs?.filter(keepLocal),
    crds: options.crds?.filter(keepLocal),
    existing: options.existing?.filter(keepLocal),
  };
  return { args: args.filter(keepLocal), options: { ...options, ...localOptions }, problems };
}
