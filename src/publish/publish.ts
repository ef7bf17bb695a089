import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { getLastCrawlTime, readCatalogFile } from '../catalog/directory.ts';
import { type CatalogIndex, EMPTY_INDEX, parseIndex } from '../catalog/index-file.ts';
import { INDEX_FILE } from '../core/definition/layout.ts';
import { memoizeByString } from '../core/memo.ts';
import { SchemacatError } from '../core/problem.ts';
import type { Diff } from '../diff/change.ts';
import { compareSnapshots, type Snapshot } from '../diff/diff.ts';
import { GIT_MODES, listRefs, resolveRemoteUrl } from '../io/git.ts';
import { computeSha256 } from '../io/hash.ts';
import { createRedactor, redactErrors } from '../io/redact.ts';
import { BareRepository } from './bare-repository.ts';
import { collectCatalogs, createCombinedSnapshot, getSiteFileHashes, type PublishedCatalog } from './catalogs.ts';
import { type LocalBuild, readLocalCatalogs, scanLocalBuild } from './local.ts';
import { CRAWLED_AT_TRAILER, describeFailures, formatCommitMessage } from './message.ts';
import { type Branch, planCommit } from './plan.ts';
import { type Build, getRollbackReason } from './rollback.ts';

export interface PublishOptions {
  /** The catalog's directory. */
  folder: string;
  /** The URL or path of a git repository. */
  repo: string;
  /** The default is `gh-pages`. */
  branch?: string;
  /** Also tag a new commit as `catalog-<date>`. */
  tag?: boolean;
  allowRemovals?: boolean;
  allowDamaged?: boolean;
  /** Publish even if the branch has a newer build. */
  allowRollback?: boolean;
  signal?: AbortSignal;
}

export interface PublishResult {
  /** The id of the new commit. Undefined if nothing changed. */
  commit?: string;
  tag?: string;
  diff: Diff;
  index: CatalogIndex;
  /** The names of the sources and releases that are failing now, and were not in the previously published catalog. */
  newlyFailing: string[];
  notes: string[];
}

const MAX_PUSH_ATTEMPTS = 8;

const getRootIndex = (catalogs: PublishedCatalog[]): CatalogIndex => catalogs[0]?.index ?? EMPTY_INDEX;

async function readBranch(repository: BareRepository, tip: string | undefined, name: string): Promise<Branch> {
  const tree = await repository.readTree(tip);
  const readIndex = async (prefix: string): Promise<CatalogIndex | undefined> => {
    const entry = tree.get(prefix + INDEX_FILE);
    return entry && parseIndex(await repository.readBlob(entry.id), `the branch ${name}${prefix && `, ${prefix}`}`);
  };
  const catalogs = await collectCatalogs((await readIndex('')) ?? EMPTY_INDEX, readIndex);
  // The index lists every site file, even one that a user has replaced on the branch, so the hashes must be compared.
  const foreignPaths = new Set(
    [...tree].flatMap(([path, { mode }]) => (mode === GIT_MODES.symlink || mode === GIT_MODES.submodule ? path : [])),
  );
  const getBlobHash = memoizeByString(async (id) => computeSha256(await repository.readBlob(id)));
  for (const [path, hash] of getSiteFileHashes(catalogs)) {
    const id = foreignPaths.has(path) ? undefined : tree.get(path)?.id;
    if (id && (await getBlobHash(id)) !== hash) foreignPaths.add(path);
  }
  return { tree, catalogs, foreignPaths };
}

async function findUnusedTag(repository: BareRepository): Promise<string> {
  const baseName = `catalog-${new Date().toISOString().slice(0, 10)}`;
  const existingTags = await repository.listRemoteRefs(`refs/tags/${baseName}*`);
  let tag = baseName;
  for (let count = 2; existingTags.has(`refs/tags/${tag}`); count++) tag = `${baseName}-${count}`;
  return tag;
}

/** A damaged definition on either side does not block publishing: its kind is reported without field changes. */
function diffAgainstBranch(repository: BareRepository, branch: Branch, local: Snapshot): Promise<Diff> {
  const read = (path: string): Promise<string> => repository.readBlob(branch.tree.get(path)?.id ?? path);
  return compareSnapshots(createCombinedSnapshot(branch.catalogs, read), local, true);
}

async function assertNoRollback(
  repository: BareRepository,
  ref: string,
  tip: string,
  branch: Branch,
  local: Build,
): Promise<void> {
  const index = getRootIndex(branch.catalogs);
  const time = index === EMPTY_INDEX ? undefined : await repository.findLatestTrailer(ref, tip, CRAWLED_AT_TRAILER);
  const reason = getRollbackReason(local, { index, crawledAt: time ? new Date(time) : undefined });
  if (reason) {
    const remedy = 'build on a checkout of the branch, or pass --allow-rollback';
    throw new SchemacatError('catalog', `this would undo a newer build: ${reason}; ${remedy}`);
  }
}

/** If a concurrent push moves the branch first, retries on the new tip, up to MAX_PUSH_ATTEMPTS times. */
async function commitAndPush(
  repository: BareRepository,
  build: LocalBuild,
  options: PublishOptions,
): Promise<PublishResult> {
  const { branch: name = 'gh-pages', allowRemovals = false } = options;
  const { catalogs, blobIds: files } = build;
  const index = getRootIndex(catalogs);
  const directory = resolve(options.folder);
  const ref = `refs/heads/${name}`;
  let tip = await repository.fetch(ref);
  const crawledAt = getLastCrawlTime(directory);
  const local = createCombinedSnapshot(catalogs, (path) => readCatalogFile(join(directory, path)).toString());

  for (let attempt = 1; ; attempt++) {
    const branch = await readBranch(repository, tip, name);
    const { changes, notes } = planCommit(branch, catalogs, files, allowRemovals);
    if (tip && changes.size > 0 && !options.allowRollback)
      await assertNoRollback(repository, ref, tip, branch, { index, crawledAt });
    const diff = await diffAgainstBranch(repository, branch, local);
    const previousFailures = describeFailures(getRootIndex(branch.catalogs));
    const newlyFailing = [...describeFailures(index).keys()].filter((source) => !previousFailures.has(source));
    const result = { diff, index, newlyFailing, notes };
    if (changes.size === 0) return result;
    await repository.storeBlobs(build.readContents([...changes.keys()].filter((path) => changes.get(path))));
    const commit = await repository.commit(tip, changes, formatCommitMessage(diff, index, crawledAt));
    const tag = options.tag ? await findUnusedTag(repository) : undefined;
    try {
      await repository.push(commit, tag ? [ref, `refs/tags/${tag}`] : [ref], !tip);
      return { commit, tag, ...result };
    } catch (error) {
      const newTip = await repository.fetch(ref);
      if (newTip === tip || attempt === MAX_PUSH_ATTEMPTS) throw error;
      tip = newTip;
    }
  }
}

async function publishCatalogs(
  temporaryDirectory: string,
  catalogs: PublishedCatalog[],
  options: PublishOptions,
): Promise<PublishResult> {
  const { signal } = options;
  const remote = resolveRemoteUrl(options.repo, '.');
  async function publishWithObjectFormat(id: string | undefined): Promise<PublishResult> {
    const ref = `refs/heads/${options.branch ?? 'gh-pages'}`;
    const probe = await BareRepository.create(temporaryDirectory, remote, id, signal);
    await probe.checkRefName(ref);
    const build = scanLocalBuild(
      options.folder,
      catalogs,
      id?.length === 64 ? 'sha256' : 'sha1',
      options.allowDamaged ?? false,
    );
    // Most runs change nothing, and comparing blob ids detects that without downloading the branch's files.
    const tree = await probe.listBranch(ref);
    if ([...build.blobIds].every(([path, blobId]) => tree.get(path)?.id === blobId))
      return { diff: { breaking: false, kinds: [] }, index: getRootIndex(catalogs), newlyFailing: [], notes: [] };
    return commitAndPush(await BareRepository.create(temporaryDirectory, remote, id, signal), build, options);
  }
  const [sampleId] = (await listRefs(remote, ['--heads'], { cwd: temporaryDirectory, signal })).values();
  return publishWithObjectFormat(sampleId).catch((error: Error) => {
    // An empty repository has no object id to reveal that it uses SHA-256; only the failed push does.
    if (sampleId || !error.message.includes('hash algorithm')) throw error;
    return publishWithObjectFormat('0'.repeat(64));
  });
}

/** Commits a catalog to a branch and pushes it. */
export async function publish(options: PublishOptions): Promise<PublishResult> {
  const catalogs = await readLocalCatalogs(options.folder);
  using temporaryDirectory = mkdtempDisposableSync(join(tmpdir(), 'schemacat-publish-'));
  const result = publishCatalogs(temporaryDirectory.path, catalogs, options);
  return await redactErrors(createRedactor([options.repo]), result, options.signal);
}
