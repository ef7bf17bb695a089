/** What `validate` and `render` work on: the inputs, the roots that read them, and the schemas. */

import { createResult, type IgnoredFile, type ValidateResult } from '../core/manifest/result.ts';
import type { Omission, Resource } from '../core/resource/resource.ts';
import { formatCount } from '../core/text.ts';
import type { DownloadCache } from '../fetch/cache.ts';
import { tryRealPath } from '../io/files.ts';
import { type CollectedInputs, collectInputs, type InputArgument } from '../load/arguments.ts';
import type { Input } from '../load/input.ts';
import { isLinkConfined } from '../load/repository-root.ts';
import { classifyInputs } from '../render/discovery/classify.ts';
import type { FileRole } from '../render/discovery/file-roles.ts';
import { createRenderedInputs, type RenderOptions, renderInputs } from '../render/inputs.ts';
import type { RenderedInputs } from '../render/repository.ts';
import type { Root } from '../render/result.ts';
import { SchemaRegistry } from '../schemas/registry.ts';
import { loadChartValues } from './chart-values.ts';
import { loadExisting } from './existing.ts';
import { removeUrlsIfOffline } from './offline.ts';
import { createExclusionMatcher, type InputOptions, parseReleases } from './options.ts';

/** A file that no root includes. It is plain data, so that it can be sent to a thread. */
export interface StandaloneFile {
  input: Input;
  omission?: Omission;
}

export interface Workspace extends Disposable {
  /** The options, with `kubernetes` normalized to `X.Y`. */
  options: InputOptions & { kubernetes: string | undefined };
  byArgument: CollectedInputs['byArgument'];
  /** Each input is read by one of these roots, or is in `standaloneFiles` or `ignoredFiles`. */
  rendered: RenderedInputs;
  standaloneFiles: StandaloneFile[];
  ignoredFiles: IgnoredFile[];
  /** The standalone files that may contain CRDs. */
  definingInputs: Input[];
  /** The inputs that may contain admission policies. */
  policyInputs: Set<Input>;
  /** The objects of `--existing`. */
  existing: Resource[];
  schemas: SchemaRegistry;
  /** The options with which another revision is rendered in the same way. */
  renderOptions: RenderOptions;
  isExcluded(path: string): boolean;
  /** The problems and notes from opening the workspace and from downloads. */
  diagnostics: ValidateResult;
}

/** How one side of a comparison differs from an ordinary workspace. */
export interface WorkspaceOverrides extends Pick<RenderOptions, 'repositoryRoot' | 'repositoryNames' | 'formatPath'> {
  /** Maps a path in a copy of the repository to the path that `exclude` is matched against. */
  toCurrentPath?(path: string): string;
  /** Returns the keys of the roots to render. `definingInputs` are the inputs that may contain a CRD. */
  selectRoots?(roots: Root[], definingInputs: Input[]): Promise<Set<string>>;
}

const EXISTING_ROLE: FileRole = { type: 'ignored', reason: 'it is given as --existing' };

/** Collects the files of `args`, and renders the roots that read them. */
export async function openWorkspace(
  args: readonly InputArgument[],
  inputOptions: InputOptions,
  { toCurrentPath, selectRoots, ...overrides }: WorkspaceOverrides = {},
): Promise<Workspace> {
  const allowed = removeUrlsIfOffline(args, inputOptions);
  const options = { ...allowed.options, kubernetes: parseReleases(inputOptions.kubernetes)[0] };
  const { render = true, kubernetes, offline, signal, onProgress, onStatus } = options;
  const diagnostics = createResult(false);
  using disposables = new DisposableStack();
  let cache: DownloadCache | undefined;
  if (options.fetch || offline) {
    const { DownloadCache } = await import('../fetch/cache.ts');
    const onNote = (note: string): number => diagnostics.notes.push(note);
    cache = disposables.use(new DownloadCache({ offline, allowsStale: true, signal, onProgress, onNote }));
  }
  const schemas = await SchemaRegistry.open(options, cache);

  const matchesExclusion = await createExclusionMatcher(options.exclude);
  const isExcluded = (path: string): boolean => matchesExclusion(toCurrentPath?.(path) ?? path);
  const ignoredFiles: IgnoredFile[] = [];
  const recordExclusion = (file: string): boolean =>
    isExcluded(file) && ignoredFiles.push({ file, reason: 'it matches --exclude' }) > 0;
  const { inputs, byArgument, problems } = await collectInputs(allowed.args, {
    isExcluded: recordExclusion,
    isLinkConfined: (directory, target) => isLinkConfined(directory, target, overrides.repositoryRoot),
    signal,
  });
  onStatus?.(`Reading ${formatCount(inputs.length, 'file')}`);
  const { defining, indexed, policy: policyInputs } = classifyInputs(inputs);
  const { resources: existing, problems: existingProblems } = await loadExisting(options.existing ?? [], signal);
  const fetcher = cache && (await import('../fetch/fetcher.ts')).createFetcher(cache);
  const renderOptions = {
    ...overrides,
    selectRoots: selectRoots && ((roots: Root[]) => selectRoots(roots, [...defining])),
    valuesFiles: loadChartValues(options.values ?? [], args),
    fetcher,
    offline,
    kubeVersion: kubernetes && `${kubernetes}.0`,
    findKubeVersion: () => schemas.findKubeVersion(),
    installedKinds: schemas.explicitKinds,
    existing,
    isExcluded,
    signal,
    onStatus,
  };
  const rendered = render ? await renderInputs(inputs, indexed, renderOptions) : createRenderedInputs();

  const standaloneFiles: StandaloneFile[] = [];
  // A file of `--existing` can be inside an input directory.
  const existingPaths = new Set(existing.flatMap(({ filePath }) => tryRealPath(filePath) ?? []));
  for (const input of inputs) {
    const isExisting =
      existingPaths.size > 0 && !input.isExplicitArgument && existingPaths.has(tryRealPath(input.name) ?? '');
    const role = isExisting ? EXISTING_ROLE : (rendered.roles.get(input) ?? { type: 'standalone' });
    if (role.type === 'standalone') standaloneFiles.push({ input, omission: role.omission });
    if (role.type === 'ignored') ignoredFiles.push({ file: input.name, reason: role.reason });
  }
  const definingInputs = standaloneFiles.map(({ input }) => input).filter((input) => defining.has(input));
  diagnostics.problems.push(...allowed.problems, ...problems, ...existingProblems);
  const owned = disposables.move();
  return {
    options,
    byArgument,
    rendered,
    standaloneFiles,
    ignoredFiles,
    definingInputs,
    policyInputs,
    existing,
    schemas,
    renderOptions,
    isExcluded,
    diagnostics,
    [Symbol.dispose]: () => owned.dispose(),
  };
}
